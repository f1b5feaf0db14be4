//! ROM images: where a plain one appears, and how the four MegaROM mappers switch banks.

use std::fmt;

pub(crate) const BANK: usize = 0x2000;
const KONAMI_BANKS: usize = 32;
/// All that the eight bits of an ASCII16 bank register can select.
pub const MAX_ROM_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapper {
    Plain,
    Ascii8,
    Ascii16,
    Konami,
    KonamiScc,
}

impl Mapper {
    /// openMSX's guess: each `ld (nn),a` to a bank register, in code or data, is a vote.
    pub fn guess(rom: &[u8]) -> Self {
        if rom.len() < 0x10000 || (rom.len() == 0x10000 && !rom.starts_with(b"AB")) {
            return Self::Plain;
        }
        let votes = |targets: &[u16]| {
            let is_vote = |code: &&[u8]| {
                code[0] == 0x32 && targets.contains(&u16::from_le_bytes([code[1], code[2]]))
            };
            rom.windows(3).filter(is_vote).count()
        };
        // A tie goes to the later one.
        [
            (Self::Ascii8, votes(&[0x6000, 0x6800, 0x7000, 0x7800]).saturating_sub(1)),
            (Self::Ascii16, votes(&[0x6000, 0x7000, 0x77FF])),
            (Self::Konami, votes(&[0x4000, 0x6000, 0x8000, 0xA000])),
            (Self::KonamiScc, votes(&[0x5000, 0x7000, 0x9000, 0xB000])),
        ]
        .into_iter()
        .max_by_key(|&(_, votes)| votes)
        .map_or(Self::Plain, |(mapper, _)| mapper)
    }
}

impl fmt::Display for Mapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain => "no mapper",
            Self::Ascii8 => "ASCII8",
            Self::Ascii16 => "ASCII16",
            Self::Konami => "Konami",
            Self::KonamiScc => "Konami SCC",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    TooLarge(usize),
    NoHeader,
    NoInit,
    BiosSize(usize),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge(size) => {
                write!(f, "its {size} bytes are more than its mapper can reach")
            }
            Self::NoHeader => f.write_str("it has no cartridge header (`AB` at 4000h or 8000h)"),
            Self::NoInit => {
                f.write_str("its header has no INIT address; a cartridge in BASIC cannot be run")
            }
            Self::BiosSize(size) => {
                write!(f, "the system ROM has {size} bytes, and an MSX1's has 16,384 or 32,768")
            }
        }
    }
}

impl std::error::Error for LoadError {}

/// Which 8 KB bank of an image is seen in each 8 KB window of its slot.
#[derive(Clone, Debug)]
pub struct Cartridge {
    pub mapper: Mapper,
    /// Where the BIOS starts it.
    pub init: u16,
    bank_count: usize,
    windows: [Option<usize>; 8],
    scc_visible: bool,
}

impl Cartridge {
    pub fn new(rom: &[u8], mapper: Option<Mapper>) -> Result<Self, LoadError> {
        if rom.len() > MAX_ROM_BYTES {
            return Err(LoadError::TooLarge(rom.len()));
        }
        let mapper = mapper.unwrap_or_else(|| Mapper::guess(rom));
        let reach = match mapper {
            Mapper::Plain => 8 * BANK,
            Mapper::Ascii16 => MAX_ROM_BYTES,
            Mapper::Ascii8 | Mapper::Konami | Mapper::KonamiScc => 256 * BANK,
        };
        if rom.len() > reach {
            return Err(LoadError::TooLarge(rom.len()));
        }
        let bank_count = rom.len().div_ceil(BANK);
        let mut this = Self { mapper, init: 0, bank_count, windows: [None; 8], scc_visible: false };
        match mapper {
            Mapper::Plain => {
                let first = first_window(rom);
                (0..8).for_each(|window| this.select(window, (window + 8 - first) % 8));
            }
            Mapper::Ascii8 => (2..6).for_each(|window| this.select(window, 0)),
            Mapper::Ascii16 => (2..6).for_each(|window| this.select(window, window % 2)),
            Mapper::Konami | Mapper::KonamiScc => (0..4).for_each(|n| this.select(n + 2, n)),
        }
        let mut headers = [0x4000, 0x8000]
            .into_iter()
            .filter_map(|address| init_at(rom, this.offset(address)?))
            .peekable();
        headers.peek().ok_or(LoadError::NoHeader)?;
        this.init = headers.find(|&init| init != 0).ok_or(LoadError::NoInit)?;
        Ok(this)
    }

    /// The offset in the image of the byte now seen at `address`.
    pub fn offset(&self, address: u16) -> Option<usize> {
        let address = usize::from(address);
        Some(self.windows[address / BANK]? * BANK + address % BANK)
    }

    /// Whether the sound chip's registers hide 9800h to 9FFFh.
    pub(crate) fn scc_visible(&self) -> bool {
        self.scc_visible
    }

    pub(crate) fn write(&mut self, address: u16, value: u8) {
        let (window, bank) = (usize::from(address) / BANK, usize::from(value));
        match (self.mapper, address) {
            (Mapper::Ascii8, 0x6000..0x8000) => {
                self.select(2 + usize::from(address >> 11 & 3), bank)
            }
            (Mapper::Ascii16, 0x6000..0x6800 | 0x7000..0x7800) => {
                let window = if address < 0x7000 { 2 } else { 4 };
                self.select(window, 2 * bank);
                self.select(window + 1, 2 * bank + 1);
            }
            (Mapper::Konami, 0x6000..0xC000) => self.select(window, bank),
            (Mapper::KonamiScc, 0x5000..0xC000) if address & 0x1800 == 0x1000 => {
                if window == 4 {
                    self.scc_visible = value & 0x3F == 0x3F;
                }
                self.select(window, bank);
            }
            _ => {}
        }
    }

    fn select(&mut self, window: usize, bank: usize) {
        // A number past the image loses the bits that the board has no wires for.
        let wired = match self.mapper {
            Mapper::Konami if bank >= self.bank_count => KONAMI_BANKS,
            _ => self.bank_count.next_power_of_two(),
        };
        let bank = Some(bank % wired).filter(|&n| n < self.bank_count);
        self.windows[window] = bank;
        // Konami's mappers leave an address line undecoded, so pages 0 and 3 are mirrors.
        match self.mapper {
            Mapper::Konami => self.windows[if window < 4 { window - 2 } else { window + 2 }] = bank,
            Mapper::KonamiScc => self.windows[window ^ 4] = bank,
            _ => {}
        }
    }
}

fn init_at(rom: &[u8], offset: usize) -> Option<u16> {
    match rom.get(offset..offset + 4)? {
        &[b'A', b'B', low, high] => Some(u16::from_le_bytes([low, high])),
        _ => None,
    }
}

/// A plain image starts at 4000h unless its header says that it belongs elsewhere.
fn first_window(rom: &[u8]) -> usize {
    match (init_at(rom, 0), init_at(rom, 0x4000)) {
        (None, Some(0x4000..0x8000)) => 0,
        (None, _) if rom.len() > 0x8000 => 0,
        (Some(0x8000..0xC000), None) if rom.len() <= 0x4000 => 4,
        _ => 2,
    }
}
