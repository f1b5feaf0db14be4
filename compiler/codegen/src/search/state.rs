//! What the registers hold at one point of the code.

use msxc_z80::{Reg8, Reg16, RegSet};

use crate::steps::{Byte, Cell, Spot, Word};

pub const REGISTERS: [Reg8; 7] = [Reg8::A, Reg8::B, Reg8::C, Reg8::D, Reg8::E, Reg8::H, Reg8::L];

/// A byte for some of the registers. They are packed, since searching is mostly comparing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByRegister {
    packed: [u32; 8],
    taken: RegSet,
}

const KIND_BITS: u32 = 2;

fn packed(byte: Byte) -> u32 {
    match byte {
        Byte::Constant(number) => (u32::from(number) + 1) << KIND_BITS,
        Byte::Cell(cell) => cell.0 << KIND_BITS | 1,
        Byte::Low(spot) => spot.0 << KIND_BITS | 2,
        Byte::High(spot) => spot.0 << KIND_BITS | 3,
    }
}

impl ByRegister {
    pub const EMPTY: Self = Self { packed: [0; 8], taken: RegSet::NONE };

    pub fn get(&self, register: Reg8) -> Option<Byte> {
        let packed = self.packed[register as usize % 8];
        let number = packed >> KIND_BITS;
        Some(match packed % (1 << KIND_BITS) {
            0 => Byte::Constant(number.checked_sub(1)? as u8),
            1 => Byte::Cell(Cell(number)),
            2 => Byte::Low(Spot(number)),
            _ => Byte::High(Spot(number)),
        })
    }

    pub fn set(&mut self, register: Reg8, byte: Option<Byte>) {
        self.packed[register as usize % 8] = byte.map_or(0, packed);
        self.taken = if byte.is_some() { self.taken | register } else { self.taken - register };
    }

    /// The registers that have `byte`.
    pub fn with(&self, byte: Byte) -> RegSet {
        self.agreeing(&[packed(byte); 8])
    }

    /// The registers for which this has a byte, and `other` has another or none.
    pub fn lacking_in(&self, other: &Self) -> RegSet {
        self.taken - self.agreeing(&other.packed)
    }

    fn agreeing(&self, other: &[u32; 8]) -> RegSet {
        RegSet((0..8).fold(0, |set, at| set | u32::from(self.packed[at] == other[at]) << at))
    }

    pub fn taken(&self) -> RegSet {
        self.taken
    }
}

pub fn members(set: RegSet) -> impl Iterator<Item = Reg8> + Clone {
    let mut bits = set.0 & ((1 << REGISTERS.len()) - 1);
    std::iter::from_fn(move || {
        let register = *REGISTERS.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(register)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub name: Reg16,
    /// Low, then high.
    pub halves: [Reg8; 2],
}

impl Pair {
    pub const HL: Self = Self { name: Reg16::Hl, halves: [Reg8::L, Reg8::H] };
    pub const DE: Self = Self { name: Reg16::De, halves: [Reg8::E, Reg8::D] };
    pub const BC: Self = Self { name: Reg16::Bc, halves: [Reg8::C, Reg8::B] };
    pub const ALL: [Self; 3] = [Self::HL, Self::DE, Self::BC];

    /// The pair that a register is part of, and which half it is.
    pub fn of(register: Reg8) -> Option<(Self, usize)> {
        let index = (register as usize).checked_sub(1)?;
        Some((Self::ALL[2 - index / 2], 1 - index % 2))
    }

    pub fn set(self) -> RegSet {
        RegSet::from(self.halves[0]) | self.halves[1]
    }
}

/// What the flags are known to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Unknown,
    /// Zero and sign describe this cell.
    Of(Cell),
    /// As `cp` leaves them.
    Compared(Byte, Byte),
}

/// A live cell that is in no register is in its home in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub holds: ByRegister,
    /// The registers whose cell is not in its home.
    pub dirty: RegSet,
    pub flags: Flags,
}

impl State {
    pub const EMPTY: Self =
        Self { holds: ByRegister::EMPTY, dirty: RegSet::NONE, flags: Flags::Unknown };

    pub fn cell(&self, register: Reg8) -> Option<Cell> {
        self.holds.get(register)?.as_cell()
    }

    pub fn holders(&self, cell: Cell) -> RegSet {
        self.holds.with(Byte::Cell(cell))
    }

    pub fn is_dirty(&self, cell: Cell) -> bool {
        self.dirty.intersects(self.holders(cell))
    }

    /// How many of the word's bytes are in their places in the pair.
    pub fn matches(&self, pair: Pair, word: Word) -> usize {
        (0..2).filter(|&lane| self.holds.get(pair.halves[lane]) == Some(word[lane])).count()
    }

    pub fn set(&mut self, register: Reg8, byte: Option<Byte>, dirty: bool) {
        self.holds.set(register, byte);
        self.dirty = if dirty { self.dirty | register } else { self.dirty - register };
    }

    pub fn copy(&mut self, to: Reg8, from: &Self, source: Reg8) {
        self.set(to, from.holds.get(source), from.dirty.contains(source));
    }

    pub fn forget(&mut self, registers: RegSet) {
        members(registers).for_each(|register| self.set(register, None, false));
    }

    pub fn keep_only(&mut self, is_live: impl Fn(Cell) -> bool) {
        for register in REGISTERS {
            if self.cell(register).is_some_and(|cell| !is_live(cell)) {
                self.set(register, None, false);
            }
        }
        let is_dead = |byte: Byte| byte.as_cell().is_some_and(|cell| !is_live(cell));
        match self.flags {
            Flags::Of(cell) if !is_live(cell) => self.flags = Flags::Unknown,
            Flags::Compared(a, b) if is_dead(a) || is_dead(b) => self.flags = Flags::Unknown,
            _ => {}
        }
    }

    pub fn forget_constants(&mut self) {
        for register in REGISTERS {
            if self.cell(register).is_none() {
                self.holds.set(register, None);
            }
        }
    }
}
