//! Numbers as text: literals, `VAL`, `DATA` items and `STR$`.

use std::fmt;

use crate::{DIGITS, Decimal, Error, MAX_EXPONENT, SINGLE_DIGITS};

/// The type that a literal's spelling gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Integer,
    Single,
    Double,
}

/// A number read from the start of some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub value: Decimal,
    pub kind: Kind,
    /// The bytes read, up to the number's last character; 0 if no number is there.
    pub length: usize,
}

impl Decimal {
    /// Reads as `VAL` does: blanks are skipped anywhere, and the first stray character ends it.
    pub fn read(text: &[u8]) -> Result<Reading, Error> {
        let mut cursor = Cursor { text, at: 0 };
        let (value, kind) = if cursor.eat(b"&").is_some() {
            (i32::from(cursor.word()? as i16).into(), Kind::Integer)
        } else {
            cursor.decimal()?
        };
        Ok(Reading { value, kind, length: cursor.at })
    }

    /// Reads a whole `DATA` item; `None` if it is not a number. An empty item is zero.
    pub fn read_field(text: &[u8]) -> Result<Option<Self>, Error> {
        let reading = Self::read(text)?;
        Ok(Cursor { text, at: reading.length }.peek().is_none().then_some(reading.value))
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    /// The next character that is not blank, in upper case, and the place after it.
    fn peek(self) -> Option<(u8, usize)> {
        let mut rest = self.text.iter().zip(1..).skip(self.at);
        let (character, after) = rest.find(|(character, _)| !b" \t\n".contains(character))?;
        Some((character.to_ascii_uppercase(), after))
    }

    fn eat(&mut self, wanted: &[u8]) -> Option<u8> {
        let (character, after) = self.peek().filter(|(next, _)| wanted.contains(next))?;
        self.at = after;
        Some(character)
    }

    fn digit(&mut self) -> Option<u8> {
        self.eat(b"0123456789").map(|digit| digit - b'0')
    }

    fn minus(&mut self) -> bool {
        self.eat(b"+-") == Some(b'-')
    }

    /// What follows `&`. Blanks end these digits.
    fn word(&mut self) -> Result<u16, Error> {
        let radix = match self.eat(b"BOH").ok_or(Error::Syntax)? {
            b'B' => 2,
            b'O' => 8,
            _ => 16,
        };
        let mut word = 0u16;
        while let Some(digit) = self.text.get(self.at).and_then(|&c| char::from(c).to_digit(radix))
        {
            word = word.checked_mul(radix as u16).ok_or(Error::Overflow)? + digit as u16;
            self.at += 1;
        }
        Ok(word)
    }

    fn decimal(&mut self) -> Result<(Decimal, Kind), Error> {
        let negative = self.minus();
        let (mut digits, mut power, mut significant, mut point) = (0u128, 0i32, 0u32, false);
        loop {
            if let Some(digit) = self.digit() {
                significant += u32::from(significant > 0 || digit > 0);
                // The fifteenth digit decides the rounding; later ones only hold their places.
                if significant <= DIGITS + 1 {
                    digits = digits * 10 + u128::from(digit);
                } else {
                    power += 1;
                }
                power -= i32::from(point);
            } else if !point && self.eat(b".").is_some() {
                point = true;
            } else {
                break;
            }
        }
        let mark = self.exponent_mark();
        let suffix = if mark.is_some() { None } else { self.eat(b"%!#") };
        power += mark.map_or(0, |_| self.exponent());
        let value = Decimal::rounded(negative, digits, power);
        // The interpreter calls it an overflow when the exponent's byte wraps round below zero.
        if value.exponent < -MAX_EXPONENT - 1 {
            return Err(Error::Overflow);
        }
        let value = value.in_range()?;
        Ok(match suffix.or(mark) {
            Some(b'%') => (i32::from(value.to_i16()?).into(), Kind::Integer),
            Some(b'!') => (value.to_single()?, Kind::Single),
            Some(b'#' | b'D') => (value, Kind::Double),
            None if !point && value.as_i16().is_some() => (value, Kind::Integer),
            _ if significant <= SINGLE_DIGITS => (value, Kind::Single),
            _ => (value, Kind::Double),
        })
    }

    /// `D` or `E`, unless that begins `ELSE` or `EQV`.
    fn exponent_mark(&mut self) -> Option<u8> {
        let mut ahead = *self;
        let mark = ahead.eat(b"DE")?;
        if mark == b'E' && matches!(ahead.peek(), Some((b'L' | b'Q', _))) {
            return None;
        }
        *self = ahead;
        Some(mark)
    }

    fn exponent(&mut self) -> i32 {
        const FAR_OUT_OF_RANGE: i32 = 1000;
        let negative = self.minus();
        let digits = std::iter::from_fn(|| self.digit());
        let size = digits.fold(0, |size, digit| FAR_OUT_OF_RANGE.min(size * 10 + i32::from(digit)));
        if negative { -size } else { size }
    }
}

/// As `STR$`, without the space before a positive number.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return f.write_str("0");
        }
        let all = self.mantissa.to_string();
        let (digits, power) = match self.exponent {
            -1 => (format!("0{all}"), None),
            0..=14 => (all, None),
            exponent => (all, Some(exponent - 1)),
        };
        let point = if power.is_some() { 1 } else { self.exponent.max(0) as usize };
        let (whole, fraction) = digits.split_at(point);
        let fraction = fraction.trim_end_matches('0');
        let sign = if self.negative { "-" } else { "" };
        write!(f, "{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })?;
        power.map_or(Ok(()), |power| write!(f, "E{power:+03}"))
    }
}
