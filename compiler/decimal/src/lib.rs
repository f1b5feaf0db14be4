//! The 14-digit decimal numbers of MSX-BASIC.
//!
//! This is the compile-time twin of `runtime/asm/number`: a constant folded here has the digits
//! that the Z80 routines, and the interpreter, would give at run time.

mod arithmetic;
mod bytes;
mod estimate;
mod text;

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

pub use estimate::estimate_bytes;
pub use text::{Kind, Reading};

const DIGITS: u32 = 14;
const SINGLE_DIGITS: u32 = 6;
const LEAST_MANTISSA: u64 = 10u64.pow(DIGITS - 1);
const MAX_EXPONENT: i32 = 63;

/// The value `±0.mantissa × 10^exponent`. Each value has one representation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Decimal {
    negative: bool,
    exponent: i32,
    /// Exactly 14 digits, or 0 for zero.
    mantissa: u64,
}

/// A run-time error of BASIC that arithmetic can raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Error {
    Syntax,
    IllegalFunctionCall,
    Overflow,
    DivisionByZero,
}

impl Error {
    /// The number that `ERR` holds.
    pub fn code(self) -> u8 {
        match self {
            Self::Syntax => 2,
            Self::IllegalFunctionCall => 5,
            Self::Overflow => 6,
            Self::DivisionByZero => 11,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Syntax => "Syntax error",
            Self::IllegalFunctionCall => "Illegal function call",
            Self::Overflow => "Overflow",
            Self::DivisionByZero => "Division by zero",
        })
    }
}

impl std::error::Error for Error {}

impl Decimal {
    pub const ZERO: Self = Self { negative: false, exponent: 0, mantissa: 0 };
    pub const ONE: Self = Self { negative: false, exponent: 1, mantissa: LEAST_MANTISSA };

    /// `±digits × 10^power`, rounded half up to 14 digits, whatever its exponent.
    fn rounded(negative: bool, digits: u128, power: i32) -> Self {
        let Some(length) = digits.checked_ilog10().map(|log| log + 1) else {
            return Self::ZERO;
        };
        let mantissa = match length.checked_sub(DIGITS) {
            Some(excess) => divide_rounding(digits, 10u128.pow(excess)),
            None => digits * 10u128.pow(DIGITS - length),
        } as u64;
        let exponent = power + length as i32;
        if mantissa == LEAST_MANTISSA * 10 {
            Self { negative, exponent: exponent + 1, mantissa: LEAST_MANTISSA }
        } else {
            Self { negative, exponent, mantissa }
        }
    }

    /// Too large is an error; too small is zero.
    fn in_range(self) -> Result<Self, Error> {
        if self.exponent > MAX_EXPONENT {
            Err(Error::Overflow)
        } else if self.exponent < -MAX_EXPONENT {
            Ok(Self::ZERO)
        } else {
            Ok(self)
        }
    }

    /// The power of ten of the mantissa's last digit.
    fn unit(self) -> i32 {
        self.exponent - DIGITS as i32
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    pub fn is_negative(self) -> bool {
        self.negative
    }

    pub fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    /// `FIX`.
    pub fn trunc(self) -> Self {
        if self.exponent <= 0 {
            return Self::ZERO;
        }
        let one = 10u64.pow((-self.unit()).max(0) as u32);
        Self { mantissa: self.mantissa / one * one, ..self }
    }

    /// `INT`.
    pub fn floor(self) -> Self {
        let whole = self.trunc();
        match whole.as_integer() {
            Some(value) if self.negative && whole != self => {
                Self::rounded(true, u128::from(value.unsigned_abs()) + 1, 0)
            }
            _ => whole,
        }
    }

    /// `CSNG`: rounded to six digits.
    pub fn to_single(self) -> Result<Self, Error> {
        let dropped = DIGITS - SINGLE_DIGITS;
        let digits = divide_rounding(self.mantissa.into(), 10u128.pow(dropped));
        Self::rounded(self.negative, digits, self.unit() + dropped as i32).in_range()
    }

    /// The value, if it is a whole number that fits.
    pub fn as_integer(self) -> Option<i64> {
        if self.trunc() != self {
            return None;
        }
        let scale = 10i64.checked_pow(self.unit().unsigned_abs())?;
        let mantissa = self.mantissa as i64;
        let size = if self.unit() < 0 { mantissa / scale } else { mantissa.checked_mul(scale)? };
        Some(if self.negative { -size } else { size })
    }

    /// The value, if it is a whole number that fits a signed word.
    pub fn as_i16(self) -> Option<i16> {
        self.as_integer()?.try_into().ok()
    }

    /// `CINT`, which truncates.
    pub fn to_i16(self) -> Result<i16, Error> {
        self.trunc().as_i16().ok_or(Error::Overflow)
    }

    /// The word that `PEEK`, `POKE` and `HEX$` make of -32768 to 65535. From 32768 up, 65536 is
    /// subtracted before truncating, so fractions there round up.
    pub fn to_address(self) -> Result<u16, Error> {
        let high = Self::from(0x8000)..Self::from(0x10000);
        let signed = if high.contains(&self) { self.subtract(high.end)? } else { self };
        Ok(signed.to_i16()? as u16)
    }

    /// The nearest binary number, for estimates such as a loop's length.
    pub fn to_f64(self) -> f64 {
        let size = self.mantissa as f64 * 10f64.powi(self.unit());
        if self.negative { -size } else { size }
    }
}

fn divide_rounding(dividend: u128, divisor: u128) -> u128 {
    (dividend + divisor / 2) / divisor
}

impl From<i32> for Decimal {
    fn from(value: i32) -> Self {
        Self::rounded(value < 0, value.unsigned_abs().into(), 0)
    }
}

impl Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |number: &Self| (!number.is_zero(), number.exponent, number.mantissa);
        let by_size = size(self).cmp(&size(other));
        let by_sign = other.negative.cmp(&self.negative);
        by_sign.then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
