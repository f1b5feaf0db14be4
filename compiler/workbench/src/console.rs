//! What a play needs of an MSX, be it ours or another emulator.

use msxc_emu::{Key, Machine, Place, Rate, Sound, Stop, Video};

/// A machine stopped at its cartridge's INIT. Its pictures end at multiples of the frame's cycles.
pub trait Console {
    /// Returns the breakpoint that it stopped at, or `None` at `cycle`.
    fn run_until(&mut self, cycle: u64) -> Option<Place>;
    fn break_at(&mut self, place: Place);
    fn hold(&mut self, keys: &[Key]);

    fn rate(&self) -> Rate;
    fn cycles(&self) -> u64;
    fn peek(&self, address: u16) -> u8;
    fn video(&self) -> &Video;
    fn sound(&self) -> Sound;
    /// Our own emulator, if that is what runs: only there are faults and a game's checks seen.
    fn machine(&self) -> Option<&Machine>;
}

impl Console for Machine {
    fn run_until(&mut self, cycle: u64) -> Option<Place> {
        loop {
            match self.run_until(cycle) {
                Stop::Limit => return None,
                Stop::Breakpoint(place) => return Some(place),
                Stop::Write(_) | Stop::Out(_) => {}
            }
        }
    }

    fn break_at(&mut self, place: Place) {
        match place.rom_offset {
            Some(offset) => self.break_in_rom(offset),
            None => self.break_at(place.address),
        }
    }

    fn hold(&mut self, keys: &[Key]) {
        self.hold(keys);
    }

    fn rate(&self) -> Rate {
        self.rate()
    }

    fn cycles(&self) -> u64 {
        self.cycles()
    }

    fn peek(&self, address: u16) -> u8 {
        self.peek(address)
    }

    fn video(&self) -> &Video {
        self.video()
    }

    fn sound(&self) -> Sound {
        self.sound()
    }

    fn machine(&self) -> Option<&Machine> {
        Some(self)
    }
}
