//! The TMS9918's ports, status and timing. It catches up with the clock only when accessed.
//!
//! A frame starts with its interrupt, so each multiple of the frame's length ends a picture.

use crate::config::CYCLES_PER_LINE;
use crate::video::{HEIGHT, Mode, VRAM_SIZE, Video};
use crate::{FaultKind, Rate, sprites};

const FRAME: u8 = 0x80;
const FIFTH: u8 = 0x40;
const COLLISION: u8 = 0x20;
const PLANE: u8 = 0x1F;

const PICTURE_CYCLES: u64 = HEIGHT as u64 * CYCLES_PER_LINE;
/// openMSX loses a fast write this long before the first line.
const EARLY_FETCH_CYCLES: u64 = 13;

#[derive(Clone)]
pub(crate) struct Vdp {
    pub video: Video,
    /// When the interrupt line goes, or went, active.
    pub interrupt_at: u64,
    frame_cycles: u64,
    frame_end: u64,
    lines_scanned: usize,
    status: u8,
    address: u16,
    first_byte: Option<u8>,
    buffer: u8,
    last_access: u64,
    last_write: u64,
}

impl Vdp {
    pub fn new(rate: Rate) -> Self {
        Self {
            video: Video::default(),
            interrupt_at: u64::MAX,
            frame_cycles: rate.frame_cycles(),
            frame_end: rate.frame_cycles(),
            lines_scanned: 0,
            status: 0,
            address: 0,
            first_byte: None,
            buffer: 0,
            last_access: 0,
            last_write: 0,
        }
    }

    pub fn awaits_second_byte(&self) -> bool {
        self.first_byte.is_some()
    }

    #[inline]
    pub fn write_data(&mut self, value: u8, now: u64) -> Option<FaultKind> {
        let fault = self.access(now);
        if self.video.sprite_table().contains(&usize::from(self.address)) {
            self.scan_sprites(now);
        }
        self.last_write = now;
        self.buffer = value;
        *self.next_byte() = value;
        fault
    }

    pub fn read_data(&mut self, now: u64) -> (u8, Option<FaultKind>) {
        let fault = self.access(now);
        let next = *self.next_byte();
        (std::mem::replace(&mut self.buffer, next), fault)
    }

    pub fn write_control(&mut self, value: u8, now: u64) -> Option<FaultKind> {
        self.end_frames(now);
        let (gap, needed) = (now - self.last_write, self.needed_gap(now));
        if let Some(first) = self.first_byte.take() {
            // On a TMS, a register write moves the address too.
            self.address = u16::from_le_bytes([first, value & 0x3F]);
            if value & 0x80 != 0 {
                self.scan_sprites(now);
                self.video.registers[usize::from(value & 7)] = first;
                self.schedule_interrupt();
            } else if value & 0x40 == 0 {
                self.last_access = now;
                self.buffer = *self.next_byte();
            }
        } else {
            self.first_byte = Some(value);
            self.address = self.address & 0x3F00 | u16::from(value);
        }
        (gap < needed).then_some(FaultKind::AddressTooSoon { gap, needed })
    }

    pub fn read_status(&mut self, now: u64) -> u8 {
        self.end_frames(now);
        self.scan_sprites(now);
        let status = self.status;
        self.status &= PLANE;
        self.first_byte = None;
        self.schedule_interrupt();
        status
    }

    #[inline]
    fn next_byte(&mut self) -> &mut u8 {
        let address = usize::from(self.address) % VRAM_SIZE;
        self.address = ((address + 1) % VRAM_SIZE) as u16;
        &mut self.video.vram[address]
    }

    #[inline]
    fn access(&mut self, now: u64) -> Option<FaultKind> {
        self.end_frames(now);
        self.first_byte = None;
        let (gap, needed) = (now - self.last_access, self.needed_gap(now));
        self.last_access = now;
        (gap < needed).then_some(FaultKind::VramTooFast { gap, needed })
    }

    /// The least cycles between two accesses that both a real TMS99xx and a V99x8 accept.
    #[inline]
    fn needed_gap(&self, now: u64) -> u64 {
        let drawing = self.frame_end - now <= PICTURE_CYCLES + EARLY_FETCH_CYCLES;
        match self.video.mode() {
            Mode::Text => 20,
            _ if drawing && self.video.is_enabled() => 29,
            _ => 15,
        }
    }

    fn schedule_interrupt(&mut self) {
        self.interrupt_at = match (self.video.registers[1] & 0x20, self.status & FRAME) {
            (0, _) => u64::MAX,
            (_, 0) => self.frame_end,
            _ => 0,
        };
    }

    #[inline]
    fn end_frames(&mut self, now: u64) {
        while now >= self.frame_end {
            self.scan_sprites(self.frame_end);
            self.status |= FRAME;
            self.frame_end += self.frame_cycles;
            self.lines_scanned = 0;
        }
    }

    #[inline]
    fn scan_sprites(&mut self, now: u64) {
        let drawn = (now + PICTURE_CYCLES).saturating_sub(self.frame_end) / CYCLES_PER_LINE;
        if drawn as usize > self.lines_scanned {
            self.scan_lines(drawn as usize);
        }
    }

    fn scan_lines(&mut self, drawn: usize) {
        let events = sprites::events(&self.video, &(self.lines_scanned..drawn));
        self.lines_scanned = drawn;
        if events.collision {
            self.status |= COLLISION;
        }
        if self.status & FIFTH == 0 {
            self.status = self.status & !PLANE
                | match events.fifth {
                    Some(plane) if self.status & FRAME == 0 => FIFTH | plane,
                    _ => (self.video.sprites().count() as u8).min(PLANE),
                };
        }
    }
}
