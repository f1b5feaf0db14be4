//! Splits a line as the interpreter does: keywords first, even inside names, and spaces ignored.

use std::ops::Range;

use msxc_decimal::Decimal;

use super::ast::{Kind, Name};
use super::keyword::Keyword;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Keyword(Keyword),
    /// The `AS` of `OPEN`, which is not reserved elsewhere.
    As,
    Name(Name),
    Number(Decimal, Kind),
    TooLarge,
    Text(Vec<u8>),
    /// What follows `REM`, `DATA` or `CALL`.
    Raw(Vec<u8>),
    Symbol(u8),
}

/// The tokens of a line, and the bytes that each came from.
#[derive(Default)]
pub struct Tokens {
    pub tokens: Vec<Token>,
    pub ranges: Vec<Range<usize>>,
}

pub fn lex(line: &[u8]) -> Tokens {
    let mut lexer = Lexer { line, at: 0, found: Tokens::default(), awaits_as: false };
    while let Some(start) = lexer.next_visible() {
        lexer.at = start;
        let token = lexer.token();
        let raw = lexer.raw_length(&token);
        lexer.push(token, start);
        if let Some(length) = raw {
            lexer.at += length;
            lexer.push(Token::Raw(line[lexer.at - length..lexer.at].to_vec()), lexer.at - length);
        }
    }
    lexer.found
}

struct Lexer<'a> {
    line: &'a [u8],
    at: usize,
    found: Tokens,
    awaits_as: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.line[self.at..]
    }

    /// Outside strings the interpreter drops bytes from 80h up, as it does spaces.
    fn next_visible(&self) -> Option<usize> {
        self.rest().iter().position(|byte| (b'!'..0x80).contains(byte)).map(|gap| self.at + gap)
    }

    fn push(&mut self, token: Token, start: usize) {
        self.found.tokens.push(token);
        self.found.ranges.push(start..self.at);
    }

    fn raw_length(&self, token: &Token) -> Option<usize> {
        let mut quoted = false;
        let in_statement = |&&byte: &&u8| {
            quoted ^= byte == b'"';
            quoted || byte != b':'
        };
        match token {
            Token::Keyword(Keyword::Rem) => Some(self.rest().len()),
            Token::Keyword(Keyword::Data) => {
                Some(self.rest().iter().take_while(in_statement).count())
            }
            Token::Keyword(Keyword::Call) => {
                Some(self.rest().iter().take_while(|byte| !b":('".contains(byte)).count())
            }
            _ => None,
        }
    }

    fn token(&mut self) -> Token {
        let rest = self.rest();
        let follows_open = self.found.tokens.last() == Some(&Token::Keyword(Keyword::Open));
        if let Some((keyword, length)) = Keyword::starting(rest) {
            self.at += length;
            self.awaits_as |= keyword == Keyword::Open;
            return Token::Keyword(keyword);
        }
        let (token, length) = match rest {
            [b'A' | b'a', b'S' | b's', ..] if self.awaits_as && !follows_open => (Token::As, 2),
            [letter, ..] if letter.is_ascii_alphabetic() => return self.name(),
            [b'0'..=b'9' | b'.', ..] => decimal(rest),
            [b'&', base, digits @ ..] if b"HhOoBb".contains(base) => based(*base, digits),
            [b'"', text @ ..] => {
                let length = text.iter().take_while(|&&byte| byte != b'"').count();
                (Token::Text(text[..length].to_vec()), rest.len().min(length + 2))
            }
            [b'?', ..] => (Token::Keyword(Keyword::Print), 1),
            [b'\'', ..] => (Token::Keyword(Keyword::Rem), 1),
            [b'_', ..] => (Token::Keyword(Keyword::Call), 1),
            _ => (Token::Symbol(rest[0]), 1),
        };
        self.awaits_as &= !matches!(token, Token::As | Token::Symbol(b':'));
        self.at += length;
        token
    }

    fn name(&mut self) -> Token {
        let mut name = Name { letters: [self.line[self.at].to_ascii_uppercase(), 0], suffix: None };
        self.at += 1;
        while let Some(at) = self.next_visible() {
            let byte = self.line[at];
            name.suffix = Kind::of_suffix(byte);
            if name.suffix.is_some() {
                self.at = at + 1;
            }
            if !byte.is_ascii_alphanumeric() || Keyword::starting(&self.line[at..]).is_some() {
                break;
            }
            if name.letters[1] == 0 {
                name.letters[1] = byte.to_ascii_uppercase();
            }
            self.at = at + 1;
        }
        Token::Name(name)
    }
}

fn decimal(text: &[u8]) -> (Token, usize) {
    let may_belong = |&at: &usize| {
        b"0123456789. EeDd+-%!#".contains(&text[at]) && Keyword::starting(&text[at..]).is_none()
    };
    let text = &text[..(0..text.len()).take(255).take_while(may_belong).count()];
    match Decimal::read(text) {
        Ok(reading) => {
            let kind = match reading.kind {
                msxc_decimal::Kind::Integer => Kind::Integer,
                msxc_decimal::Kind::Single => Kind::Single,
                msxc_decimal::Kind::Double => Kind::Double,
            };
            let length = text[..reading.length].trim_ascii_end().len();
            (Token::Number(reading.value, kind), length.max(1))
        }
        Err(_) => (Token::TooLarge, text.len()),
    }
}

fn based(base: u8, digits: &[u8]) -> (Token, usize) {
    let radix = match base.to_ascii_uppercase() {
        b'H' => 16,
        b'O' => 8,
        _ => 2,
    };
    // Binary numbers are read as the program runs, when spaces do not count.
    let belongs = |&&byte: &&u8| char::from(byte).is_digit(radix) || (radix == 2 && byte == b' ');
    let digits = &digits[..digits.iter().take_while(belongs).count()];
    let mut values = digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix));
    let word =
        values.try_fold(0u16, |word, digit| (u32::from(word) * radix + digit).try_into().ok());
    let number = |word: u16| Token::Number(i32::from(word as i16).into(), Kind::Integer);
    (word.map_or(Token::TooLarge, number), digits.len() + 2)
}
