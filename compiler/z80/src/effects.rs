//! What an instruction reads, writes and does to the flow of control.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::{Deserialize, Serialize};

use crate::{Condition, Reg8, Reg16};

/// A set of byte registers and single flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegSet(pub u32);

impl RegSet {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self::byte(Reg8::A);
    pub const B: Self = Self::byte(Reg8::B);
    pub const C: Self = Self::byte(Reg8::C);
    pub const D: Self = Self::byte(Reg8::D);
    pub const E: Self = Self::byte(Reg8::E);
    pub const H: Self = Self::byte(Reg8::H);
    pub const L: Self = Self::byte(Reg8::L);
    pub const SP: Self = Self(1 << 13);
    /// The whole second register file.
    pub const SHADOW: Self = Self(1 << 14);
    pub const CARRY: Self = Self(1 << 15);
    pub const SUBTRACT: Self = Self(1 << 16);
    pub const PARITY: Self = Self(1 << 17);
    pub const HALF_CARRY: Self = Self(1 << 18);
    pub const ZERO: Self = Self(1 << 19);
    pub const SIGN: Self = Self(1 << 20);
    pub const FLAGS: Self = Self(0x3F << 15);
    pub const ALL: Self = Self((1 << 21) - 1);
    pub const AF: Self = Self(Self::A.0 | Self::FLAGS.0);
    pub const BC: Self = Self(Self::B.0 | Self::C.0);
    pub const DE: Self = Self(Self::D.0 | Self::E.0);
    pub const HL: Self = Self(Self::H.0 | Self::L.0);

    const fn byte(register: Reg8) -> Self {
        Self(1 << register as u32)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, other: impl Into<Self>) -> bool {
        (other.into() - self).is_empty()
    }

    pub fn intersects(self, other: impl Into<Self>) -> bool {
        !(self & other).is_empty()
    }
}

impl From<Reg8> for RegSet {
    #[inline]
    fn from(register: Reg8) -> Self {
        Self::byte(register)
    }
}

impl From<Reg16> for RegSet {
    fn from(register: Reg16) -> Self {
        match register.halves() {
            Some((high, low)) => Self::byte(high) | low,
            None if register == Reg16::Af => Self::AF,
            None => Self::SP,
        }
    }
}

/// The flag that a condition tests.
impl From<Condition> for RegSet {
    fn from(condition: Condition) -> Self {
        [Self::ZERO, Self::CARRY, Self::PARITY, Self::SIGN][condition as usize / 2]
    }
}

impl<T: Into<Self>> BitOr<T> for RegSet {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Self>> BitOrAssign<T> for RegSet {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<Self>> BitAnd<T> for RegSet {
    type Output = Self;

    fn bitand(self, other: T) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl<T: Into<Self>> Sub<T> for RegSet {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Next,
    Jump,
    /// Jumps or goes on.
    Branch,
    /// With or without a condition.
    Call,
    Return,
    ReturnOrNext,
}

/// Of the instruction alone: what a called routine does is not included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: RegSet,
    pub writes: RegSet,
    pub reads_memory: bool,
    pub writes_memory: bool,
    /// Touches a port or the interrupt state, so it matters even when its results do not.
    pub external: bool,
    pub flow: Flow,
}
