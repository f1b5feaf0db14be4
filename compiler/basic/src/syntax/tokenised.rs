//! Lists a program that was saved in the interpreter's own form.

use msxc_decimal::Decimal;

use super::keyword::Keyword;

pub const MARK: u8 = 0xFF;
const REMARK_SIGN: &[u8] = &[b':', 0x8F, 0xE6];
const FIRST_OPERATOR: u8 = 0xEE;
const OPERATORS: &[u8] = b">=<+-*/^";

/// The text of each line, number first, or the offset at which the file stops making sense.
pub fn list(file: &[u8]) -> Result<Vec<Vec<u8>>, usize> {
    let mut lister = Lister { rest: &file[1..], text: Vec::new() };
    let mut lines = Vec::new();
    while !matches!(lister.rest, [] | [0] | [0, 0, ..] | [0x1A]) {
        lister.line().ok_or(file.len() - lister.rest.len())?;
        lines.push(std::mem::take(&mut lister.text));
    }
    Ok(lines)
}

struct Lister<'a> {
    rest: &'a [u8],
    text: Vec<u8>,
}

impl<'a> Lister<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    fn write(&mut self, text: impl ToString) {
        self.text.extend(text.to_string().bytes());
    }

    fn line(&mut self) -> Option<()> {
        let (_link, number) = (self.word()?, self.word()?);
        self.write(format!("{number} "));
        while *self.rest.first()? != 0 {
            self.token()?;
        }
        self.byte().map(drop)
    }

    /// Copies text that is stored as it was typed, up to the line's end or a byte that `ends` it.
    fn copy_until(&mut self, mut ends: impl FnMut(u8) -> bool) {
        let length = self.rest.iter().take_while(|&&byte| byte != 0 && !ends(byte)).count();
        self.text.extend(&self.rest[..length]);
        self.rest = &self.rest[length..];
    }

    fn token(&mut self) -> Option<()> {
        if let Some(rest) = self.rest.strip_prefix(REMARK_SIGN) {
            self.rest = rest;
            self.write('\'');
            self.copy_until(|_| false);
            return Some(());
        }
        let code = self.byte()?;
        match code {
            b':' if self.rest.first().and_then(|&c| Keyword::from_code(c))
                == Some(Keyword::Else) => {}
            b'"' => {
                self.write('"');
                let mut closed = false;
                self.copy_until(|byte| std::mem::replace(&mut closed, byte == b'"'));
            }
            0x0B => self.word().map(|value| self.write(format!("&O{value:o}")))?,
            0x0C => self.word().map(|value| self.write(format!("&H{value:X}")))?,
            0x0E | 0x1C => self.word().map(|value| self.write(value))?,
            0x0F => self.byte().map(|value| self.write(value))?,
            0x11..=0x1A => self.write(code - 0x11),
            0x1D => self.take(4).map(|bytes| self.decimal(bytes, 'E', '!'))?,
            0x1F => self.take(8).map(|bytes| self.decimal(bytes, 'D', '#'))?,
            b'\t' | b' '..=0x7F => self.text.push(code),
            FIRST_OPERATOR..=0xF5 => self.text.push(OPERATORS[usize::from(code - FIRST_OPERATOR)]),
            0xFC => self.write('\\'),
            MARK => Keyword::from_code(self.byte()? & 0x7F).map(|word| self.keyword(word))?,
            0x80.. => self.keyword(Keyword::from_code(code)?),
            _ => return None,
        }
        Some(())
    }

    fn decimal(&mut self, bytes: &[u8], exponent: char, suffix: char) {
        let digits = Decimal::from_bcd(bytes).to_string();
        match digits.split_once('E') {
            Some((mantissa, power)) => self.write(format!("{mantissa}{exponent}{power}")),
            None => self.write(format!("{digits}{suffix}")),
        }
    }

    fn keyword(&mut self, keyword: Keyword) {
        // Crunched files can hold `T AND` with no space, which would read back as `TAN D`.
        if self.text.last().is_some_and(u8::is_ascii_alphanumeric) {
            self.write(' ');
        }
        self.write(keyword.text());
        let mut quoted = false;
        match keyword {
            Keyword::Rem => self.copy_until(|_| false),
            Keyword::Data => self.copy_until(|byte| {
                quoted ^= byte == b'"';
                byte == b':' && !quoted
            }),
            _ => {}
        }
    }
}
