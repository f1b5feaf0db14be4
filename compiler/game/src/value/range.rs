//! The types of scalars, and what is known of their size.

use msxc_ir::Type;

use crate::program::{Family, KindId};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

/// How many bytes hold a number. They are signed if its range has negative numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Byte,
    Word,
    Pair,
}

impl Width {
    /// From the least significant part up.
    pub fn parts(self) -> &'static [Type] {
        match self {
            Self::Byte => &[Type::Byte],
            Self::Word => &[Type::Word],
            Self::Pair => &[Type::Word, Type::Word],
        }
    }
}

impl Range {
    pub const BOOL: Self = Self::new(0, 1);
    pub const BYTE: Self = Self::new(0, 255);
    pub const SBYTE: Self = Self::new(-128, 127);
    pub const WORD: Self = Self::new(0, 65535);
    pub const INT: Self = Self::new(-32768, 32767);
    pub const LONG: Self = Self::new(i32::MIN as i64, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(number: i64) -> Self {
        Self::new(number, number)
    }

    pub fn around(numbers: impl IntoIterator<Item = i64>) -> Self {
        numbers.into_iter().map(Self::only).reduce(Self::hull).unwrap_or(Self::only(0))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|r| r.low <= r.high)
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn signed(self) -> bool {
        self.low < 0
    }

    pub fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn width(self) -> Width {
        if self.within(Self::BYTE) || self.within(Self::SBYTE) {
            Width::Byte
        } else if self.within(Self::WORD) || self.within(Self::INT) {
            Width::Word
        } else {
            Width::Pair
        }
    }

    /// Whether it is so large that it stands for "no bound was found".
    pub fn is_open(self) -> bool {
        self.constant().is_none() && self.magnitude() >= 16384
    }

    /// Whether numbers of the two ranges are stored, and worked out, in the same way.
    pub fn is_stored_like(self, other: Self) -> bool {
        let build =
            |range: Self| (range.width(), range.signed(), range.is_open(), range.constant());
        build(self) == build(other)
    }

    pub fn wrap(self, number: i64) -> i64 {
        (number - self.low).rem_euclid(self.high - self.low + 1) + self.low
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Bool,
    Int,
    Word,
    Long,
    /// Counted in 256ths.
    Fixed,
    Symbol(Family),
    /// Counted in slots.
    Actor(KindId),
}

impl Ty {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Word | Self::Long | Self::Fixed)
    }

    /// Where arithmetic wraps.
    pub fn limits(self) -> Range {
        match self {
            Self::Bool => Range::BOOL,
            Self::Int => Range::INT,
            Self::Word | Self::Symbol(_) => Range::WORD,
            Self::Long | Self::Fixed => Range::LONG,
            Self::Actor(_) => Range::BYTE,
        }
    }

    /// The type that holds values of both.
    pub fn common(self, other: Self) -> Option<Self> {
        if self.is_number() && other.is_number() {
            [Self::Fixed, Self::Long, Self::Word, Self::Int]
                .into_iter()
                .find(|&ty| self == ty || other == ty)
        } else {
            (self == other).then_some(self)
        }
    }
}
