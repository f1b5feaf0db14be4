//! The ways in which one MSX1 differs from another.

use crate::Mapper;

pub const CYCLES_PER_SECOND: u64 = 3_579_545;
pub(crate) const CYCLES_PER_LINE: u64 = 228;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rate {
    Hz50,
    #[default]
    Hz60,
}

impl Rate {
    pub const fn frame_cycles(self) -> u64 {
        match self {
            Self::Hz50 => 313 * CYCLES_PER_LINE,
            Self::Hz60 => 262 * CYCLES_PER_LINE,
        }
    }

    /// How far through a frame the VDP is at power-on. With openMSX's figure, a system ROM counts
    /// the same interrupts in both emulators.
    pub(crate) const fn power_on_cycle(self) -> u64 {
        let lines_to_interrupt = match self {
            Self::Hz50 => 261,
            Self::Hz60 => 234,
        };
        self.frame_cycles() - lines_to_interrupt * CYCLES_PER_LINE - 34
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ram {
    Kb16,
    #[default]
    Kb64,
}

/// The default is a 60 Hz machine with 64 KB in slot 3, the cartridge in slot 1 and our firmware.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    pub rate: Rate,
    pub ram: Ram,
    /// Puts the cartridge in slot 1-2 and the RAM in slot 3-2.
    pub subslots: bool,
    /// The seed of what RAM holds at power-on. Without one it holds FFh.
    pub noise: Option<u32>,
    /// A system ROM to boot instead of our firmware.
    pub bios: Option<Vec<u8>>,
    /// Without one, the mapper is guessed as openMSX guesses it.
    pub mapper: Option<Mapper>,
}
