//! Numbers in memory.
//!
//! A decimal is a byte of sign (bit 7) and exponent plus 64, then seven bytes of BCD. A first byte
//! of 0 marks a small integer, whose value is the signed word that follows.

use crate::{DIGITS, Decimal};

const SIGN: u8 = 0x80;
const BIAS: i32 = 64;
const SMALL_LENGTH: usize = 3;

impl Decimal {
    /// What a variable holds: the small form if there is one.
    pub fn to_bytes(self) -> [u8; 8] {
        match self.as_i16().map(i16::to_le_bytes) {
            Some([low, high]) => [0, low, high, 0, 0, 0, 0, 0],
            None => self.to_bcd(),
        }
    }

    /// The bytes that a constant needs: three if it is small.
    pub fn constant_bytes(self) -> Vec<u8> {
        let bytes = self.to_bytes();
        bytes[..if bytes[0] == 0 { SMALL_LENGTH } else { bytes.len() }].to_vec()
    }

    /// The interpreter's form. It is a valid operand too, and the faster beside a fraction.
    pub fn to_bcd(self) -> [u8; 8] {
        let digits = (0..DIGITS).map(|at| (self.mantissa / 10u64.pow(at) % 10) << (4 * at));
        let mut bytes = digits.sum::<u64>().to_be_bytes();
        if !self.is_zero() {
            bytes[0] = (self.exponent + BIAS) as u8 | if self.negative { SIGN } else { 0 };
        }
        bytes
    }

    /// Reads the interpreter's single (4 bytes) or double (8). A nibble above 9 counts as 9.
    pub fn from_bcd(bytes: &[u8]) -> Self {
        let Some((&head, pairs)) = bytes.split_first().filter(|(head, _)| **head & !SIGN != 0)
        else {
            return Self::ZERO;
        };
        let nibbles = pairs.iter().flat_map(|pair| [pair >> 4, pair & 15]).chain([0; 14]);
        let digits = nibbles.take(14).fold(0, |sum, digit| sum * 10 + u128::from(digit.min(9)));
        let power = i32::from(head & !SIGN) - BIAS - DIGITS as i32;
        Self::rounded(head & SIGN != 0, digits, power).in_range().unwrap_or(Self::ZERO)
    }

    /// Reads a variable, in either form.
    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        match bytes {
            [0, low, high, ..] => i32::from(i16::from_le_bytes([low, high])).into(),
            _ => Self::from_bcd(&bytes),
        }
    }
}
