//! What the registers hold at one point of the code.

use msxc_z80::{Reg8, Reg16, RegSet};
use wide::u32x8;

use crate::steps::{Byte, Cell, Spot, Word};

pub const REGISTERS: [Reg8; 7] = [Reg8::A, Reg8::B, Reg8::C, Reg8::D, Reg8::E, Reg8::H, Reg8::L];

/// A byte for some of the registers. They are packed, since searching is mostly comparing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByRegister(u32x8);

const KIND_BITS: u32 = 2;
const KIND_MASK: u32 = (1 << KIND_BITS) - 1;
const LANES: u32x8 = u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);

fn packed(byte: Byte) -> u32 {
    match byte {
        Byte::Constant(number) => (u32::from(number) + 1) << KIND_BITS,
        Byte::Cell(cell) => cell.0 << KIND_BITS | 1,
        Byte::Low(spot) => spot.0 << KIND_BITS | 2,
        Byte::High(spot) => spot.0 << KIND_BITS | 3,
    }
}

fn agreeing(a: u32x8, b: u32x8) -> RegSet {
    RegSet(a.simd_eq(b).to_bitmask())
}

impl ByRegister {
    pub const EMPTY: Self = Self(u32x8::from_array([0; 8]));

    fn lane(&self, register: Reg8) -> u32 {
        self.0.as_array()[register as usize % 8]
    }

    pub fn get(&self, register: Reg8) -> Option<Byte> {
        let packed = self.lane(register);
        let number = packed >> KIND_BITS;
        Some(match packed & KIND_MASK {
            0 => Byte::Constant(number.checked_sub(1)? as u8),
            1 => Byte::Cell(Cell(number)),
            2 => Byte::Low(Spot(number)),
            _ => Byte::High(Spot(number)),
        })
    }

    pub fn cell(&self, register: Reg8) -> Option<Cell> {
        let packed = self.lane(register);
        (packed & KIND_MASK == 1).then_some(Cell(packed >> KIND_BITS))
    }

    pub fn has(&self, register: Reg8, byte: Byte) -> bool {
        self.lane(register) == packed(byte)
    }

    pub fn set(&mut self, register: Reg8, byte: Option<Byte>) {
        self.fill(register.into(), byte.map_or(0, packed));
    }

    /// A vector that is written whole is read back much sooner than one written in part.
    fn fill(&mut self, registers: RegSet, packed: u32) {
        let chosen = (u32x8::splat(registers.0) & LANES).simd_eq(LANES);
        self.0 ^= (self.0 ^ u32x8::splat(packed)) & chosen;
    }

    /// The registers that have `byte`.
    pub fn with(&self, byte: Byte) -> RegSet {
        agreeing(self.0, u32x8::splat(packed(byte)))
    }

    pub fn with_cells(&self) -> RegSet {
        agreeing(self.0 & u32x8::splat(KIND_MASK), u32x8::splat(1))
    }

    /// The pairs that have both cells of a local, the right way round.
    pub fn with_whole_locals(&self) -> RegSet {
        const LANE_BIT: u32 = 1 << KIND_BITS;
        let is_whole = |pair: &Pair| {
            let [low, high] = pair.halves.map(|register| self.lane(register));
            (low & (LANE_BIT | KIND_MASK) == 1) & (high == low | LANE_BIT)
        };
        Pair::ALL.into_iter().filter(is_whole).fold(RegSet::NONE, |set, pair| set | pair.set())
    }

    /// The registers for which this has a byte, and `other` has another or none.
    pub fn lacking_in(&self, other: &Self) -> RegSet {
        self.taken() - agreeing(self.0, other.0)
    }

    pub fn taken(&self) -> RegSet {
        RegSet(agreeing(self.0, Self::EMPTY.0).0 ^ 0xFF)
    }

    /// As `ex de,hl` leaves them.
    pub fn exchanged(&self) -> Self {
        let [a, b, c, d, e, h, l, unused] = self.0.to_array();
        Self(u32x8::from_array([a, b, c, h, l, d, e, unused]))
    }
}

pub fn members(set: RegSet) -> impl Iterator<Item = Reg8> + Clone {
    let mut bits = set.0 & ((1 << REGISTERS.len()) - 1);
    std::iter::from_fn(move || {
        let first = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(match first {
            0 => Reg8::A,
            1 => Reg8::B,
            2 => Reg8::C,
            3 => Reg8::D,
            4 => Reg8::E,
            5 => Reg8::H,
            _ => Reg8::L,
        })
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
        self.holds.cell(register)
    }

    /// Each register that holds a cell, with the cell.
    pub fn cells(&self) -> impl Iterator<Item = (Reg8, Cell)> + use<> {
        let holds = self.holds;
        members(holds.with_cells())
            .map(move |register| (register, Cell(holds.lane(register) >> KIND_BITS)))
    }

    pub fn holders(&self, cell: Cell) -> RegSet {
        self.holds.with(Byte::Cell(cell))
    }

    pub fn is_dirty(&self, cell: Cell) -> bool {
        self.dirty.intersects(self.holders(cell))
    }

    /// How many of the word's bytes are in their places in the pair.
    pub fn matches(&self, pair: Pair, word: Word) -> usize {
        (0..2).filter(|&lane| self.holds.has(pair.halves[lane], word[lane])).count()
    }

    pub fn set(&mut self, register: Reg8, byte: Option<Byte>, dirty: bool) {
        self.holds.set(register, byte);
        self.dirty = if dirty { self.dirty | register } else { self.dirty - register };
    }

    pub fn copy(&mut self, to: Reg8, from: &Self, source: Reg8) {
        self.holds.fill(to.into(), from.holds.lane(source));
        self.dirty = if from.dirty.contains(source) { self.dirty | to } else { self.dirty - to };
    }

    pub fn forget(&mut self, registers: RegSet) {
        self.holds.fill(registers, 0);
        self.dirty = self.dirty - registers;
    }

    pub fn keep_only(&mut self, is_live: impl Fn(Cell) -> bool) {
        let gone = self.cells().filter(|&(_, cell)| !is_live(cell));
        self.forget(gone.fold(RegSet::NONE, |set, (register, _)| set | register));
        self.keep_flags_of(is_live);
    }

    /// Forgets the old values of cells that are being given new ones.
    pub fn overwrite(&mut self, cells: &[Cell]) {
        cells.iter().for_each(|&cell| self.forget(self.holders(cell)));
        self.keep_flags_of(|cell| !cells.contains(&cell));
    }

    fn keep_flags_of(&mut self, is_live: impl Fn(Cell) -> bool) {
        let is_dead = |byte: Byte| byte.as_cell().is_some_and(|cell| !is_live(cell));
        match self.flags {
            Flags::Of(cell) if !is_live(cell) => self.flags = Flags::Unknown,
            Flags::Compared(a, b) if is_dead(a) || is_dead(b) => self.flags = Flags::Unknown,
            _ => {}
        }
    }

    pub fn forget_constants(&mut self) {
        self.holds.fill(RegSet::ALL - self.holds.with_cells(), 0);
    }
}
