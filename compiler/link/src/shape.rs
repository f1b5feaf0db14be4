//! The kinds of cartridge, from the smallest up.
//!
//! A MegaROM shows its first 16 or 24 KB all the time, and one bank in the window that is left.

use std::fmt;
use std::ops::Range;

use crate::Location;

const ROM_START: u32 = 0x4000;
const PAGE: u32 = 0x4000;
const HALF_PAGE: u32 = 0x2000;
const VISIBLE: u32 = 2 * PAGE;
/// The BIOS's work area starts here.
pub const RAM_END: u32 = 0xF380;
pub const LARGEST_ROM: u32 = 2 << 20;
/// openMSX takes anything smaller for a plain ROM.
const SMALLEST_MEGAROM: u32 = 0x10000;
/// A handle counts these from the start of the file, so it stays below any address of ours.
pub const HANDLE_UNIT: u32 = LARGEST_ROM / ROM_START;

pub const BANK_CALL: &str = "bank_call";
pub const BANK_JUMP: &str = "bank_jump";
pub const FAR_SEEK: &str = "far_seek";
pub const FAR_READ: &str = "far_read";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapper {
    Ascii8,
    Ascii16,
    Konami,
    KonamiScc,
}

impl fmt::Display for Mapper {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Ascii8 => "ASCII8",
            Self::Ascii16 => "ASCII16",
            Self::Konami => "Konami",
            Self::KonamiScc => "Konami SCC",
        })
    }
}

impl Mapper {
    pub const ALL: [Self; 4] = [Self::Ascii8, Self::Ascii16, Self::Konami, Self::KonamiScc];

    /// Those that choose what 6000h, 8000h and A000h show; 0 where there is none to write.
    fn registers(self) -> [i32; 3] {
        match self {
            Self::Ascii8 => [0x6800, 0x7000, 0x7800],
            Self::Ascii16 => [0, 0x77FF, 0],
            Self::Konami => [0x6000, 0x8000, 0xA000],
            Self::KonamiScc => [0x7000, 0x9000, 0xB000],
        }
    }

    /// The stores that openMSX counts for it, the first for it alone.
    fn telling_addresses(self) -> &'static [u16] {
        match self {
            Self::Ascii8 => &[0x6800, 0x6000, 0x7000, 0x7800],
            Self::Ascii16 => &[0x77FF, 0x6000, 0x7000],
            Self::Konami => &[0x8000, 0x4000, 0x6000, 0xA000],
            Self::KonamiScc => &[0x9000, 0x5000, 0x7000, 0xB000],
        }
    }

    /// Emulators guess the mapper by counting what looks like `ld (register),a` in the whole file,
    /// data included. These are the further ones that make this mapper win.
    pub(crate) fn missing_votes(self, rom: &[u8]) -> Vec<u8> {
        const STORE_A: u8 = 0x32;
        // One to break a tie, and one that openMSX takes away from ASCII8.
        const LEAD: usize = 2;
        let stores = rom.windows(3).filter(|code| code[0] == STORE_A);
        let stores: Vec<_> = stores.map(|code| u16::from_le_bytes([code[1], code[2]])).collect();
        let votes = |mapper: Self| {
            stores.iter().filter(|address| mapper.telling_addresses().contains(address)).count()
        };
        let rival = Self::ALL.into_iter().filter(|&other| other != self).map(votes).max();
        let [low, high] = self.telling_addresses()[0].to_le_bytes();
        [STORE_A, low, high].repeat((rival.unwrap_or(0) + LEAD).saturating_sub(votes(self)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub mapper: Option<Mapper>,
    /// How much ROM is always visible.
    pub fixed: u32,
}

impl Shape {
    pub fn smallest(mapper: Option<Mapper>) -> Self {
        Self { mapper, fixed: PAGE }
    }

    pub fn larger(self) -> Option<Self> {
        match (self.mapper, self.fixed) {
            (None, PAGE) => Some(Self { fixed: VISIBLE, ..self }),
            (None, _) => Some(Self::smallest(Some(Mapper::Ascii8))),
            (Some(Mapper::Ascii16), _) => None,
            (Some(_), PAGE) => Some(Self { fixed: PAGE + HALF_PAGE, ..self }),
            (Some(_), _) => None,
        }
    }

    pub fn uses_page_2(self) -> bool {
        self.mapper.is_some() || self.fixed > PAGE
    }

    /// The size of a MegaROM's banks.
    pub fn window(self) -> u32 {
        VISIBLE - self.fixed
    }

    pub fn padded(self, size: u32) -> u32 {
        size.next_power_of_two().max(self.mapper.map_or(HALF_PAGE, |_| SMALLEST_MEGAROM))
    }

    pub fn location(self, offset: u32) -> Location {
        let shown = offset
            .checked_sub(self.fixed)
            .map_or(offset, |beyond| self.fixed + beyond % self.window());
        Location { address: (ROM_START + shown) as u16, offset }
    }

    /// The parts of a file of this size, the fixed one first.
    pub fn banks(self, size: u32) -> impl Iterator<Item = Range<u32>> {
        let later =
            move |bank: &Range<u32>| (bank.end < size).then(|| bank.end..bank.end + self.window());
        std::iter::successors(Some(0..self.fixed), later)
    }

    /// What the runtime's assembly is told.
    pub fn constants(self) -> [(&'static str, i32); 6] {
        let [at_6000h, at_8000h, at_a000h] = self.mapper.map_or([0; 3], Mapper::registers);
        [
            ("rom_in_page_2", self.uses_page_2().into()),
            ("banked", self.mapper.is_some().into()),
            ("window_size", self.mapper.map_or(0, |_| self.window() as i32)),
            ("mapper_at_6000h", at_6000h),
            ("mapper_at_8000h", at_8000h),
            ("mapper_at_a000h", at_a000h),
        ]
    }

    /// The routines that the linker's own code calls.
    pub fn routines(self) -> &'static [&'static str] {
        self.mapper.map_or(&[], |_| &[BANK_CALL, BANK_JUMP, FAR_SEEK, FAR_READ])
    }
}
