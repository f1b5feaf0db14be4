//! The five operators. Where the interpreter's last digit is not the correctly rounded one, the
//! rule here was fitted to its output.

use crate::{DIGITS, Decimal, Error, LEAST_MANTISSA, MAX_EXPONENT};

const GUARD_DIGITS: u32 = 2;
const GUARD: u128 = 10u128.pow(GUARD_DIGITS);

impl Decimal {
    #[expect(clippy::should_implement_trait, reason = "it can fail, as its fellows can")]
    pub fn add(self, other: Self) -> Result<Self, Error> {
        let (large, small) = if self.abs() < other.abs() { (other, self) } else { (self, other) };
        let shift = large.exponent.abs_diff(small.exponent);
        if small.is_zero() || shift >= DIGITS + GUARD_DIGITS {
            return Ok(large);
        }
        let base = u128::from(large.mantissa) * GUARD;
        let aligned = u128::from(small.mantissa) * GUARD / 10u128.pow(shift);
        let digits = if large.negative == small.negative {
            base + aligned
        } else {
            // Guard digits of exactly 50 take away 51: 1E13-9999999999999.5 is .49.
            base - aligned - u128::from(aligned % GUARD == GUARD / 2)
        };
        Self::rounded(large.negative, digits, large.unit() - GUARD_DIGITS as i32).in_range()
    }

    pub fn subtract(self, other: Self) -> Result<Self, Error> {
        self.add(-other)
    }

    pub fn multiply(self, other: Self) -> Result<Self, Error> {
        // The exponent is judged before the product is normalised, so 1E31*1E31 overflows.
        if self.exponent + other.exponent > MAX_EXPONENT {
            return Err(Error::Overflow);
        }
        let digits = u128::from(self.mantissa) * u128::from(other.mantissa);
        Self::rounded(self.negative != other.negative, digits, self.unit() + other.unit())
            .in_range()
    }

    pub fn divide(self, divisor: Self) -> Result<Self, Error> {
        if divisor.is_zero() {
            return Err(Error::DivisionByZero);
        }
        if self.is_zero() {
            return Ok(self);
        }
        let exponent = self.exponent - divisor.exponent + 1;
        if exponent > MAX_EXPONENT {
            return Err(Error::Overflow);
        }
        let leading_zero = self.mantissa < divisor.mantissa;
        let mut remainder = self.mantissa * if leading_zero { 10 } else { 1 };
        let mut digits = 0;
        for place in 0..=DIGITS {
            digits = digits * 10 + remainder / divisor.mantissa;
            remainder %= divisor.mantissa;
            // With every second digit, two more of the remainder's last digits stop moving up.
            let stuck = remainder % 10u64.pow(place / 2 * 2);
            remainder = (remainder - stuck) * 10 + stuck;
        }
        let power = exponent - i32::from(leading_zero) - DIGITS as i32 - 1;
        Self::rounded(self.negative != divisor.negative, digits.into(), power).in_range()
    }

    /// `None` where the result needs a logarithm, which only the Z80 routines compute.
    pub fn power(self, exponent: Self) -> Result<Option<Self>, Error> {
        if self.is_zero() && exponent.negative {
            return Err(Error::DivisionByZero);
        }
        let Some(count) = exponent.as_i16() else {
            return if self.negative { Err(Error::IllegalFunctionCall) } else { Ok(None) };
        };
        let (mut product, mut square, mut bits) = (Self::ONE, self, count.unsigned_abs());
        loop {
            if bits & 1 == 1 {
                product = product.multiply(square)?;
            }
            bits >>= 1;
            if bits == 0 {
                break;
            }
            square = square.multiply(square)?;
        }
        if count < 0 {
            product = Self::ONE.divide(product).map_err(|_| Error::Overflow)?;
        }
        Ok(Some(product))
    }

    /// A short factor by which multiplying always gives what dividing by `self` gives, sooner.
    pub fn exact_reciprocal(self) -> Option<Self> {
        // Only a divisor of one or two digits always gives the correctly rounded quotient.
        let scale = LEAST_MANTISSA / 10;
        let exact = self.abs() > Self::ONE
            && self.mantissa.is_multiple_of(scale)
            && 10_000u64.is_multiple_of(self.mantissa / scale);
        Self::ONE.divide(self).ok().filter(|_| exact)
    }
}
