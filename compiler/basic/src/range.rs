//! What is known about a number.

use msxc_decimal::Decimal;
use msxc_ir::Type;

use crate::syntax::ast::Relation;

/// Whole numbers under this have all their digits, so arithmetic on them is exact.
const EXACT: f64 = 1e14;
/// Covers the rounding of a result to 14 digits, and of its bounds to an `f64`.
const ROUNDING: f64 = 1e-12;

/// The numbers from `low` to `high`, which may be infinite; only the integers if `whole`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

impl Range {
    /// Of what is never computed, or always fails.
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, whole: true };
    pub const ANY: Self = Self::real(f64::NEG_INFINITY, f64::INFINITY);
    pub const ZERO: Self = Self::whole(0, 0);
    pub const TRUTH: Self = Self::whole(-1, 0);
    pub const BYTE: Self = Self::whole(0, 255);
    pub const SIGNED_BYTE: Self = Self::whole(-128, 127);
    pub const INTEGER: Self = Self::whole(-32768, 32767);
    pub const NATURAL: Self = Self::whole(0, 32767);
    pub const UNSIGNED: Self = Self::whole(0, 65535);
    pub const ADDRESS: Self = Self::whole(-32768, 65535);
    pub const SIX_DIGITS: Self = Self::whole(-999_999, 999_999);
    pub const RANDOM: Self = Self::real(0.0, 0.999_999_999_999_991);

    pub const fn whole(low: i32, high: i32) -> Self {
        Self { low: low as f64, high: high as f64, whole: true }
    }

    pub const fn real(low: f64, high: f64) -> Self {
        Self { low, high, whole: false }
    }

    pub fn of(value: Decimal) -> Self {
        match value.as_integer() {
            Some(integer) => {
                Self { low: integer as f64, high: integer as f64, whole: true }.rounded()
            }
            None => Self::real(value.to_f64(), value.to_f64()).rounded(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn constant(self) -> Option<i32> {
        (self.whole && self.low == self.high && self.low.abs() < 2e9).then_some(self.low as i32)
    }

    pub fn contains(self, value: i32) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    pub fn within(self, other: Self) -> bool {
        self.join(other) == other
    }

    pub fn is_integer(self) -> bool {
        self.within(Self::INTEGER)
    }

    /// Whether sixteen bits tell its members apart, read as signed or as unsigned.
    pub fn is_word(self) -> bool {
        self.is_integer() || self.within(Self::UNSIGNED)
    }

    /// The narrowest type that tells a word's members apart.
    pub fn ty(self) -> Type {
        if self.within(Self::BYTE) || self.within(Self::SIGNED_BYTE) {
            Type::Byte
        } else {
            Type::Word
        }
    }

    pub fn is_exact(self) -> bool {
        self.whole && -EXACT < self.low && self.high < EXACT
    }

    pub fn join(self, other: Self) -> Self {
        let whole = self.whole && other.whole;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), whole }
    }

    pub fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let met = match self.whole || other.whole {
            true => Self { low: low.ceil(), high: high.floor(), whole: true },
            false => Self::real(low, high),
        };
        if met.is_empty() { Self::EMPTY } else { met }
    }

    /// Its members that lie between two bounds, whole or not.
    pub fn between(self, low: f64, high: f64) -> Self {
        self.meet(Self::real(low, high))
    }

    /// Without `value`, as far as a range can say so.
    pub fn without(self, value: i32) -> Self {
        let trim = |bound: f64| f64::from(u8::from(self.whole && bound == f64::from(value)));
        self.between(self.low + trim(self.low), self.high - trim(self.high))
    }

    /// Its members that stand in a relation to some member of `other`.
    pub fn related(self, relation: Relation, other: Self) -> Self {
        let below = self.between(f64::NEG_INFINITY, other.high.next_down());
        let above = self.between(other.low.next_up(), f64::INFINITY);
        let parts =
            [(relation.less, below), (relation.equal, self.meet(other)), (relation.greater, above)];
        parts.into_iter().filter(|part| part.0).map(|part| part.1).fold(Self::EMPTY, Self::join)
    }

    /// Covers every number whose whole part is a member.
    pub fn before_truncation(self) -> Self {
        Self::real((self.low - 1.0).next_up(), (self.high + 1.0).next_down())
    }

    /// The addresses that its members stand for. A fraction over 32767 counts from the top.
    pub fn as_address(self) -> Self {
        let high = if self.high >= 32768.0 { self.high.ceil() } else { self.high };
        match (Self { high, ..self }).stepped(f64::trunc).meet(Self::ADDRESS) {
            range if range.is_empty() || range.low >= 0.0 && high < 65536.0 => range,
            range if range.high < 0.0 => range.plus(Self::whole(65536, 65536)),
            _ => Self::UNSIGNED,
        }
    }

    /// Widened by a relative error.
    pub fn blurred(self, error: f64) -> Self {
        let outwards = |bound: f64, side: f64| bound * (1.0 + side * error * bound.signum());
        Self { low: outwards(self.low, -1.0), high: outwards(self.high, 1.0), ..self }
    }

    fn rounded(self) -> Self {
        let blurred = self.blurred(ROUNDING);
        let pick =
            |bound: f64, blurred| if self.whole && bound.abs() < EXACT { bound } else { blurred };
        // A result too small to hold becomes zero.
        let low = if (0.0..1e-60).contains(&self.low) { 0.0 } else { pick(self.low, blurred.low) };
        let high =
            if (-1e-60..=0.0).contains(&self.high) { 0.0 } else { pick(self.high, blurred.high) };
        Self { low, high, ..self }
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let mut result = Self { whole: self.whole && other.whole, ..Self::EMPTY };
        for a in [self.low, self.high] {
            for b in [other.low, other.high] {
                let corner = Some(operation(a, b)).filter(|x| !x.is_nan()).unwrap_or(0.0);
                (result.low, result.high) = (result.low.min(corner), result.high.max(corner));
            }
        }
        result
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = self.corners(other, |a, b| a + b);
        if self.is_exact() && other.is_exact() || sum.whole {
            return sum.rounded();
        }
        // An operand can lose digits as it is aligned with a larger one.
        let lost = |a: f64, b: f64| {
            if a == 0.0 || b == 0.0 { 0.0 } else { a.abs().max(b.abs()) * ROUNDING }
        };
        Self::real(sum.low - lost(self.low, other.low), sum.high + lost(self.high, other.high))
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, |a, b| a * b).rounded()
    }

    /// The parts above and below zero.
    fn sides(self) -> impl Iterator<Item = Self> {
        let least = f64::MIN_POSITIVE;
        let sides = [self.between(least, f64::INFINITY), self.between(f64::NEG_INFINITY, -least)];
        sides.into_iter().filter(|side| !side.is_empty())
    }

    pub fn over(self, divisor: Self) -> Self {
        let quotients = divisor.sides().map(|side| self.corners(side, |a, b| a / b));
        quotients.map(|q| Self { whole: false, ..q }.rounded()).fold(Self::EMPTY, Self::join)
    }

    /// Of a division of integers, before it is rounded towards zero or down.
    pub fn ratio(self, divisor: Self) -> Self {
        divisor.sides().map(|side| self.corners(side, |a, b| a / b)).fold(Self::EMPTY, Self::join)
    }

    pub fn remainder(self, divisor: Self) -> Self {
        let most = divisor.abs().high - 1.0;
        Self { low: self.low.min(0.0), high: self.high.max(0.0), whole: true }.between(-most, most)
    }

    pub fn power(self, exponent: Self) -> Self {
        let is_repeated_product = self.whole && exponent.within(Self::NATURAL);
        let largest = self.abs().high.max(1.0).powf(exponent.high);
        match () {
            () if !is_repeated_product || largest >= EXACT => Self::ANY,
            () if self.low >= 1.0 => self.corners(exponent, f64::powf),
            () if self.low >= 0.0 || exponent.constant().is_some_and(|n| n % 2 == 0) => {
                Self { low: 0.0, high: largest, whole: true }
            }
            () => Self { low: -largest, high: largest, whole: true },
        }
    }

    pub fn abs(self) -> Self {
        self.join(self.negated()).between(self.low.max(-self.high).max(0.0), f64::INFINITY)
    }

    /// Through a function that never decreases and gives whole numbers.
    pub fn stepped(self, function: fn(f64) -> f64) -> Self {
        if self.is_empty() {
            return self;
        }
        Self { low: function(self.low), high: function(self.high), whole: true }
    }

    /// From 0, or from the negative of a power of two, up to just under that power.
    fn bits(self) -> Self {
        let size = (self.high.max(-self.low - 1.0).max(0.0) as u32 + 1).next_power_of_two() as i32;
        Self::whole(if self.low < 0.0 { -size } else { 0 }, size - 1)
    }

    pub fn and(self, other: Self) -> Self {
        let masks = [self, other].into_iter().filter(|mask| mask.low >= 0.0);
        masks.fold(self.xor(other), |result, mask| result.between(0.0, mask.high))
    }

    pub fn or(self, other: Self) -> Self {
        let surely_negative = self.high < 0.0 || other.high < 0.0;
        let high = if surely_negative { -1.0 } else { f64::INFINITY };
        self.xor(other).between(self.low.min(other.low), high)
    }

    pub fn xor(self, other: Self) -> Self {
        self.join(other).bits()
    }
}
