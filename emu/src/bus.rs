//! The chips, wired to the Z80.
//!
//! z80emu runs fastest when left alone, and leaves its loop at a `halt`. So to stop before an
//! instruction, the bus answers its fetch with that opcode, and the machine takes it back.

use std::cell::Cell;
use std::num::{NonZeroU8, NonZeroU16};

use crate::FaultKind;
use crate::keyboard::Keyboard;
use crate::memory::{Memory, flag};
use crate::psg::Psg;
use crate::vdp::Vdp;

/// Four cycles, and the wait state that an MSX adds.
pub(crate) const FETCH_CYCLES: u64 = 5;
const MEMORY_CYCLES: u64 = 3;
const HALT: u8 = 0x76;
const TRAPS: u16 = flag::BREAKPOINT | flag::LANDMARK;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortWrite {
    pub cycle: u64,
    pub port: u8,
    pub value: u8,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PortWatch {
    pub log: bool,
    pub stop: bool,
}

#[derive(Clone)]
pub(crate) struct Bus {
    pub memory: Memory,
    pub vdp: Vdp,
    pub psg: Psg,
    pub keyboard: Keyboard,
    /// The PPI's port C: the keyboard's row, and the key click.
    port_c: u8,
    pub watched_ports: [PortWatch; 256],
    pub port_log: Vec<PortWrite>,
    pub stack_limit: u16,
    last_guarded_write: (u16, u64),
    pub interrupts: u64,

    last_fetch: u16,
    /// The flags of the cells whose fetch is not simply a read.
    fetch_flags: Cell<u16>,
    /// The address whose fetch was answered with `halt`.
    pub trapped: Option<u16>,
    pub fault: Cell<Option<(FaultKind, u16)>>,
    pub watched_write: Option<u16>,
    pub watched_out: Option<PortWrite>,
}

impl Bus {
    pub fn new(memory: Memory, vdp: Vdp) -> Self {
        Self {
            memory,
            vdp,
            psg: Psg::default(),
            keyboard: Keyboard::default(),
            port_c: 0,
            watched_ports: [PortWatch::default(); 256],
            port_log: Vec::new(),
            stack_limit: 0,
            last_guarded_write: (0, 0),
            interrupts: 0,
            last_fetch: 0,
            fetch_flags: Cell::new(TRAPS | flag::UNINITIALISED),
            trapped: None,
            fault: Cell::new(None),
            watched_write: None,
            watched_out: None,
        }
    }

    /// Stops before the next instruction, or no longer.
    pub fn request_stop(&self, stop: bool) {
        self.fetch_flags.set(if stop { flag::ANY } else { TRAPS | flag::UNINITIALISED });
    }

    /// An opcode, past any trap.
    pub fn fetch_untrapped(&mut self, pc: u16) -> u8 {
        self.last_fetch = pc;
        self.memory.peek(pc)
    }

    #[inline(always)]
    fn report(&self, fault: Option<FaultKind>) {
        if let Some(fault) = fault {
            self.fault.set(self.fault.get().or(Some((fault, self.last_fetch))));
            self.request_stop(true);
        }
    }

    #[cold]
    fn fetch_flagged(&mut self, pc: u16) -> u8 {
        if self.memory.cell(pc) & self.fetch_flags.get() == flag::UNINITIALISED {
            // This may be an instruction's second opcode, where it cannot be stopped.
            self.fault.set(self.fault.get().or(Some((FaultKind::UninitialisedRead(pc), pc))));
            return self.fetch_untrapped(pc);
        }
        self.trapped = Some(pc);
        HALT
    }

    #[cold]
    fn read_flagged(&self, address: u16) -> u8 {
        // FFFFh is read to find out whether a slot is expanded.
        let unset = self.memory.cell(address) & flag::UNINITIALISED != 0 && address != 0xFFFF;
        self.report(unset.then_some(FaultKind::UninitialisedRead(address)));
        self.memory.peek(address)
    }

    #[cold]
    fn write_flagged(&mut self, address: u16, value: u8, now: u64) {
        let cell = self.memory.cell(address);
        if cell & flag::WATCHED != 0 {
            self.watched_write = Some(address);
            self.request_stop(true);
        }
        if cell & flag::STACK_GUARD != 0 {
            // Only the stack is written downwards within one instruction.
            let pushed = self.last_guarded_write == (address.wrapping_add(1), now - MEMORY_CYCLES);
            self.report(
                (pushed && address < self.stack_limit).then_some(FaultKind::StackInData(address)),
            );
            self.last_guarded_write = (address, now);
        }
        self.memory.write(address, value);
    }

    fn write_port_c(&mut self, value: u8, now: u64) {
        self.port_c = value;
        if let Some(synth) = &mut self.psg.synth {
            synth.advance(&self.psg.sound, now);
            synth.click = value & 0x80 != 0;
        }
    }

    #[inline(never)]
    fn read_port(&mut self, port: u8, now: u64) -> u8 {
        match port {
            0x98 => {
                let (value, fault) = self.vdp.read_data(now);
                self.report(fault);
                value
            }
            0x99 => self.vdp.read_status(now),
            0xA2 => self.psg.read(self.keyboard.joysticks()),
            0xA8 => self.memory.primary_slots(),
            0xA9 => self.keyboard.row(self.port_c & 15),
            0xAA => self.port_c,
            _ => 0xFF,
        }
    }

    #[inline(never)]
    fn write_port(&mut self, port: u8, value: u8, now: u64) {
        let mut fault = None;
        match port {
            0x98 => fault = self.vdp.write_data(value, now),
            0x99 => fault = self.vdp.write_control(value, now),
            0xA0 => self.psg.select(value),
            0xA1 => fault = self.psg.write(value, now),
            0xA8 => self.memory.select_primary_slots(value),
            0xAA => self.write_port_c(value, now),
            0xAB if value < 0x80 => {
                let bit = value >> 1 & 7;
                self.write_port_c(self.port_c & !(1 << bit) | (value & 1) << bit, now);
            }
            _ => {}
        }
        self.report(fault);
        let (watch, write) =
            (self.watched_ports[usize::from(port)], PortWrite { cycle: now, port, value });
        if watch.log {
            self.port_log.push(write);
        }
        if watch.stop {
            self.watched_out = Some(write);
            self.request_stop(true);
        }
    }
}

impl z80emu::Memory for Bus {
    type Timestamp = u64;

    #[inline(always)]
    fn read_opcode(&mut self, pc: u16, _refresh: u16, _now: u64) -> u8 {
        let cell = self.memory.cell(pc);
        if cell & self.fetch_flags.get() != 0 {
            return self.fetch_flagged(pc);
        }
        self.last_fetch = pc;
        cell as u8
    }

    #[inline(always)]
    fn read_mem(&self, address: u16, _now: u64) -> u8 {
        let cell = self.memory.cell(address);
        let plain = cell & (flag::UNINITIALISED | flag::LAST) == 0;
        if plain { cell as u8 } else { self.read_flagged(address) }
    }

    #[inline(always)]
    fn read_mem16(&self, address: u16, now: u64) -> u16 {
        u16::from_le_bytes([
            self.read_mem(address, now),
            self.read_mem(address.wrapping_add(1), now),
        ])
    }

    #[inline(always)]
    fn write_mem(&mut self, address: u16, value: u8, now: u64) {
        let cell = self.memory.cell_mut(address);
        if *cell & 0xFF00 & !flag::UNINITIALISED == flag::ANY {
            *cell = flag::ANY | u16::from(value);
        } else {
            self.write_flagged(address, value, now);
        }
    }
}

impl z80emu::Io for Bus {
    type Timestamp = u64;
    type WrIoBreak = ();
    type RetiBreak = ();

    #[inline(always)]
    fn read_io(&mut self, port: u16, now: u64) -> (u8, Option<NonZeroU16>) {
        (self.read_port(port as u8, now), None)
    }

    #[inline(always)]
    fn write_io(&mut self, port: u16, value: u8, now: u64) -> (Option<()>, Option<NonZeroU16>) {
        self.write_port(port as u8, value, now);
        (None, None)
    }

    #[inline(always)]
    fn is_irq(&mut self, now: u64) -> bool {
        now >= self.vdp.interrupt_at
    }

    fn irq_data(&mut self, _pc: u16, _now: u64) -> (u8, Option<NonZeroU16>) {
        self.interrupts += 1;
        self.report(self.vdp.awaits_second_byte().then_some(FaultKind::AddressSplit));
        (0xFF, None)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Clock(pub u64);

impl Clock {
    #[inline(always)]
    fn spend(&mut self, cycles: u64) -> u64 {
        self.0 += cycles;
        self.0
    }
}

impl z80emu::Clock for Clock {
    type Limit = u64;
    type Timestamp = u64;

    #[inline(always)]
    fn is_past_limit(&self, limit: u64) -> bool {
        self.0 >= limit
    }

    #[inline(always)]
    fn add_irq(&mut self, _pc: u16) -> u64 {
        self.spend(6)
    }

    #[inline(always)]
    fn add_no_mreq(&mut self, _address: u16, cycles: NonZeroU8) {
        self.spend(cycles.get().into());
    }

    #[inline(always)]
    fn add_m1(&mut self, _address: u16) -> u64 {
        self.spend(FETCH_CYCLES)
    }

    #[inline(always)]
    fn add_mreq(&mut self, _address: u16) -> u64 {
        self.spend(MEMORY_CYCLES)
    }

    #[inline(always)]
    fn add_io(&mut self, _port: u16) -> u64 {
        self.spend(4)
    }

    #[inline(always)]
    fn add_wait_states(&mut self, _bus: u16, cycles: NonZeroU16) {
        self.spend(cycles.get().into());
    }

    #[inline(always)]
    fn as_timestamp(&self) -> u64 {
        self.0
    }
}
