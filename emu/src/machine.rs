//! The whole computer, as tests and tools drive it.

use std::mem::discriminant;

use z80emu::{BreakCause, Cpu, CpuDebugFn, Z80NMOS};

use crate::bus::{Bus, Clock, FETCH_CYCLES};
use crate::keyboard::Keyboard;
use crate::memory::{Memory, flag};
use crate::synth::Synth;
use crate::vdp::Vdp;
use crate::{
    CYCLES_PER_SECOND, Cartridge, Config, Fault, FaultKind, Key, LoadError, Place, PortWrite, Rate,
    Registers, Sound, Video, firmware,
};

/// A real BIOS shows its logo for up to five seconds.
const BOOT_SECONDS: u64 = 20;
const RESET: u16 = 0;
const MAX_FAULTS: usize = 100;
const STACK_WORDS_SEARCHED: u16 = 24;
/// Where [`Machine::call`] has a routine return to: data of the system ROM, never executed.
const RETURN_ADDRESS: u16 = 0x0006;

/// Why [`Machine::run_until`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Limit,
    /// Before the instruction there.
    Breakpoint(Place),
    /// After a write to a watched address.
    Write(u16),
    /// After a write to a watched port.
    Out(PortWrite),
}

#[derive(Clone)]
pub struct Machine {
    cpu: Z80NMOS,
    bus: Bus,
    clock: Clock,
    rate: Rate,
    own_firmware: bool,
    /// The next instruction was reached already: neither a trap nor an interrupt comes before it.
    resuming: bool,
    /// A second stop on the same instruction.
    queued: Option<Stop>,
    /// The system ROM has begun again, and has not yet reached the cartridge.
    is_booting: bool,
    starts: u32,
    idle_cycles: u64,
    faults: Vec<Fault>,
}

impl Machine {
    /// Powers on with `rom` in the cartridge slot, and runs up to the first instruction of its
    /// INIT. If the system ROM never gets there, [`Machine::starts`] is 0.
    pub fn new(config: &Config, rom: &[u8]) -> Result<Self, LoadError> {
        let cartridge = Cartridge::new(rom, config.mapper)?;
        let init = cartridge.offset(cartridge.init).ok_or(LoadError::NoInit)?;
        let mut memory = Memory::new(config, &firmware::system_rom(config)?, rom, cartridge);
        if config.bios.is_none() {
            firmware::holes().for_each(|address| *memory.cell_mut(address) |= flag::LANDMARK);
        }
        *memory.cell_mut(RESET) |= flag::LANDMARK;
        memory.set_rom_flags(init, flag::LANDMARK | flag::BREAKPOINT, true);
        let mut machine = Self {
            cpu: Z80NMOS::new(),
            bus: Bus::new(memory, Vdp::new(config.rate)),
            clock: Clock(config.rate.power_on_cycle()),
            rate: config.rate,
            own_firmware: config.bios.is_none(),
            resuming: false,
            queued: None,
            is_booting: true,
            starts: 0,
            idle_cycles: 0,
            faults: Vec::new(),
        };
        machine.run_until(BOOT_SECONDS * CYCLES_PER_SECOND);
        machine.bus.memory.set_rom_flags(init, flag::BREAKPOINT, false);
        Ok(machine)
    }

    /// Runs whole instructions until the clock reaches `cycle`, or something watched happens.
    pub fn run_until(&mut self, cycle: u64) -> Stop {
        if let Some(stop) = self.queued.take() {
            return stop;
        }
        while self.clock.0 < cycle || self.cpu.is_after_prefix() {
            let breakpoint = self.execute(cycle.max(self.clock.0 + 1));
            self.bus.request_stop(false);
            if let Some((kind, address)) = self.bus.fault.take() {
                self.record(kind, address);
            }
            let write = self.bus.watched_write.take().map(Stop::Write);
            if let Some(stop) = self.bus.watched_out.take().map(Stop::Out).or(write) {
                self.queued = breakpoint;
                return stop;
            }
            if let Some(stop) = breakpoint {
                return stop;
            }
        }
        Stop::Limit
    }

    /// Runs, past any breakpoint, to the end of the picture, `frames` times.
    pub fn run_frames(&mut self, frames: u64) {
        let end = (self.frame() + frames) * self.rate.frame_cycles();
        while self.run_until(end) != Stop::Limit {}
    }

    /// Runs one instruction or accepts an interrupt. A halt lasts to the end of the frame.
    pub fn step(&mut self) -> Stop {
        let asleep = self.is_halted() && !self.is_interrupt_due();
        self.run_until(if asleep { self.frame_end() } else { self.clock.0 + 1 })
    }

    /// Calls a routine with the registers as they are, and returns its cycles up to and including
    /// its `ret`; `None` if it has not returned after `patience` cycles.
    pub fn call(&mut self, address: u16, patience: u64) -> Option<u64> {
        let start = self.clock.0;
        let sp = self.cpu.get_sp().wrapping_sub(2);
        self.poke(sp, &RETURN_ADDRESS.to_le_bytes());
        self.set_registers(Registers { sp, pc: address, ..self.registers() });
        self.break_at(RETURN_ADDRESS);
        loop {
            match self.run_until(start.saturating_add(patience)) {
                Stop::Limit => return None,
                Stop::Breakpoint(place) if place.address == RETURN_ADDRESS => {
                    return Some(self.clock.0 - start);
                }
                _ => {}
            }
        }
    }

    /// Returns the breakpoint that it stopped at, if it did.
    fn execute(&mut self, limit: u64) -> Option<Stop> {
        if self.cpu.is_halt() && !self.is_interrupt_due() {
            let wake = if self.cpu.get_iffs().0 { self.bus.vdp.interrupt_at } else { limit };
            let fetches = (wake.min(limit) - self.clock.0).div_ceil(FETCH_CYCLES);
            self.cpu.add_r(fetches as i32);
            self.clock.0 += fetches * FETCH_CYCLES;
            self.idle_cycles += fetches * FETCH_CYCLES;
            return None;
        }
        self.bus.trapped = None;
        let outcome = if std::mem::take(&mut self.resuming) {
            let pc = self.cpu.get_pc();
            self.clock.0 += FETCH_CYCLES;
            self.cpu.inc_r();
            self.cpu.set_pc(pc.wrapping_add(1));
            let opcode = self.bus.fetch_untrapped(pc);
            self.execute_opcode(opcode)
        } else {
            self.cpu.execute_with_limit(&mut self.bus, &mut self.clock, limit)
        };
        let pc = self.cpu.get_pc();
        match outcome {
            Err(BreakCause::Halt) if self.bus.trapped == Some(pc) => return self.trap(pc),
            Err(BreakCause::Halt)
                if !self.cpu.get_iffs().0 || self.bus.vdp.interrupt_at == u64::MAX =>
            {
                self.record(FaultKind::EndlessHalt, pc);
            }
            _ => {}
        }
        None
    }

    fn execute_opcode(&mut self, opcode: u8) -> Result<(), BreakCause<(), ()>> {
        self.cpu.execute_instruction(&mut self.bus, &mut self.clock, None::<CpuDebugFn>, opcode)
    }

    /// Ends a halt without an interrupt, which z80emu does for any instruction that it is handed.
    fn wake(&mut self) {
        const NOP: u8 = 0;
        self.execute_opcode(NOP).ok();
    }

    /// Takes back the `halt` that the bus put in place of the instruction at `pc`.
    fn trap(&mut self, pc: u16) -> Option<Stop> {
        self.wake();
        self.clock.0 -= FETCH_CYCLES;
        self.cpu.add_r(-1);
        self.resuming = true;
        let cell = self.bus.memory.cell(pc);
        if cell & flag::LANDMARK != 0 {
            match (self.bus.memory.is_system(pc), pc) {
                (true, RESET) => self.is_booting = true,
                (true, _) => self.record(FaultKind::MissingBios(pc), pc),
                (false, _) => self.starts += u32::from(std::mem::take(&mut self.is_booting)),
            }
        }
        (cell & flag::BREAKPOINT != 0).then(|| Stop::Breakpoint(self.place(pc)))
    }

    fn record(&mut self, kind: FaultKind, address: u16) {
        let place = self.place(address);
        let is_repeat =
            |seen: &Fault| seen.place == place && discriminant(&seen.kind) == discriminant(&kind);
        // The timing and the variables of somebody else's system ROM are not ours to judge.
        let is_excused = !self.own_firmware
            && self.bus.memory.is_system(address)
            && matches!(
                kind,
                FaultKind::VramTooFast { .. }
                    | FaultKind::AddressTooSoon { .. }
                    | FaultKind::UninitialisedRead(_)
            );
        if self.starts > 0
            && !is_excused
            && self.faults.len() < MAX_FAULTS
            && !self.faults.iter().any(is_repeat)
        {
            self.faults.push(Fault { kind, cycle: self.clock.0, place, callers: self.callers() });
        }
    }

    /// The `call` instructions that words on the stack return past, innermost first.
    pub fn callers(&self) -> Vec<Place> {
        (0..STACK_WORDS_SEARCHED)
            .filter_map(|depth| self.cpu.get_sp().checked_add(2 * depth))
            .map(|at| self.peek_word(at).wrapping_sub(3))
            .filter(|&call| self.peek(call) == 0xCD || self.peek(call) & 0xC7 == 0xC4)
            .map(|call| self.place(call))
            .collect()
    }

    fn is_interrupt_due(&self) -> bool {
        self.cpu.get_iffs().0 && self.clock.0 >= self.bus.vdp.interrupt_at
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// Cycles since the start of the frame in which the power came on.
    pub fn cycles(&self) -> u64 {
        self.clock.0
    }

    /// The cycles spent in `halt`.
    pub fn idle_cycles(&self) -> u64 {
        self.idle_cycles
    }

    /// Pictures finished since power-on.
    pub fn frame(&self) -> u64 {
        self.clock.0 / self.rate.frame_cycles()
    }

    /// The cycle at which the picture ends and the VDP interrupts.
    pub fn frame_end(&self) -> u64 {
        (self.frame() + 1) * self.rate.frame_cycles()
    }

    /// Interrupts accepted since power-on.
    pub fn interrupts(&self) -> u64 {
        self.bus.interrupts
    }

    /// How often the system ROM has started the cartridge: more than once after a reset.
    pub fn starts(&self) -> u32 {
        self.starts
    }

    pub fn is_halted(&self) -> bool {
        self.cpu.is_halt()
    }

    /// The faults since the cartridge started: each kind once for each place, in order of time.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub fn registers(&self) -> Registers {
        Registers::of(&self.cpu)
    }

    /// Changing `pc` also ends a halt.
    pub fn set_registers(&mut self, registers: Registers) {
        if registers.pc != self.cpu.get_pc() {
            self.wake();
            (self.resuming, self.queued) = (false, None);
        }
        registers.store(&mut self.cpu);
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.bus.memory.peek(address)
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    pub fn peek_bytes(&self, address: u16, length: usize) -> Vec<u8> {
        (0..length).map(|n| self.peek(address.wrapping_add(n as u16))).collect()
    }

    /// Writes as the Z80 would, unseen by watches.
    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        for (n, &byte) in bytes.iter().enumerate() {
            self.bus.memory.write(address.wrapping_add(n as u16), byte);
        }
    }

    pub fn place(&self, address: u16) -> Place {
        Place { address, rom_offset: self.bus.memory.rom_offset(address) }
    }

    pub fn cartridge(&self) -> &Cartridge {
        &self.bus.memory.cartridge
    }

    pub fn video(&self) -> &Video {
        &self.bus.vdp.video
    }

    /// For setting a scene; the interrupt's enable bit only takes effect through the ports.
    pub fn video_mut(&mut self) -> &mut Video {
        &mut self.bus.vdp.video
    }

    pub fn sound(&self) -> Sound {
        self.bus.psg.sound
    }

    /// Holds exactly these keys, letting go of all others.
    pub fn hold(&mut self, keys: &[Key]) {
        self.bus.keyboard = Keyboard::holding(keys);
    }

    /// The sound since the last call, at [`crate::SAMPLE_RATE`]. The first call starts listening.
    pub fn take_samples(&mut self) -> Vec<i16> {
        let synth = self.bus.psg.synth.get_or_insert_with(|| Synth::new(self.clock.0));
        synth.advance(&self.bus.psg.sound, self.clock.0);
        std::mem::take(&mut synth.samples)
    }

    /// `address` must start an instruction. In a MegaROM it means the bank now selected.
    pub fn break_at(&mut self, address: u16) {
        *self.bus.memory.intended_cell_mut(address) |= flag::BREAKPOINT;
    }

    /// Breaks at the instruction that starts at `offset` of the image, wherever that is mapped.
    pub fn break_in_rom(&mut self, offset: usize) {
        self.bus.memory.set_rom_flags(offset, flag::BREAKPOINT, true);
    }

    pub fn watch_writes(&mut self, address: u16) {
        *self.bus.memory.intended_cell_mut(address) |= flag::WATCHED;
    }

    pub fn watch_port(&mut self, port: u8) {
        self.bus.watched_ports[usize::from(port)].stop = true;
    }

    /// Keeps the writes to `port`, from now on, in [`Machine::port_log`].
    pub fn log_port(&mut self, port: u8) {
        self.bus.watched_ports[usize::from(port)].log = true;
    }

    pub fn port_log(&self) -> &[PortWrite] {
        &self.bus.port_log
    }

    /// Makes it a fault for the stack to grow below `limit`.
    pub fn guard_stack(&mut self, limit: u16) {
        self.bus.stack_limit = limit;
        for address in limit.saturating_sub(3)..=limit {
            *self.bus.memory.intended_cell_mut(address) |= flag::STACK_GUARD;
        }
    }
}
