//! Words and expressions within one line.

use crate::{BinaryOp, Expr, Symbol, UnaryOp};

pub type Parsed<T> = Result<T, String>;

/// Keeps recursion over an expression shallow.
const MOST_TERMS: u32 = 200;

/// Longer spellings stand before their prefixes. A higher number binds tighter.
const OPERATORS: &[(&str, BinaryOp, u8)] = &[
    ("+", BinaryOp::Add, 6),
    ("-", BinaryOp::Subtract, 6),
    ("*", BinaryOp::Multiply, 7),
    ("/", BinaryOp::Divide, 7),
    ("%", BinaryOp::Remainder, 7),
    ("mod", BinaryOp::Remainder, 7),
    ("<<", BinaryOp::ShiftLeft, 7),
    ("shl", BinaryOp::ShiftLeft, 7),
    (">>", BinaryOp::ShiftRight, 7),
    ("shr", BinaryOp::ShiftRight, 7),
    ("==", BinaryOp::Equal, 5),
    ("=", BinaryOp::Equal, 5),
    ("!=", BinaryOp::NotEqual, 5),
    ("<=", BinaryOp::LessOrEqual, 5),
    ("<", BinaryOp::Less, 5),
    (">=", BinaryOp::GreaterOrEqual, 5),
    (">", BinaryOp::Greater, 5),
    ("&&", BinaryOp::Both, 2),
    ("||", BinaryOp::Either, 1),
    ("&", BinaryOp::And, 4),
    ("and", BinaryOp::And, 4),
    ("|", BinaryOp::Or, 3),
    ("or", BinaryOp::Or, 3),
    ("^", BinaryOp::Xor, 3),
    ("xor", BinaryOp::Xor, 3),
];

const PREFIXES: &[(&str, UnaryOp)] = &[
    ("-", UnaryOp::Negate),
    ("~", UnaryOp::Complement),
    ("not", UnaryOp::Complement),
    ("!", UnaryOp::Not),
    ("high", UnaryOp::High),
    ("low", UnaryOp::Low),
];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'
}

/// `name`, or `scope.name` for a local `.name`.
pub fn qualify(scope: &str, name: &str) -> Symbol {
    if name.starts_with('.') { format!("{scope}{name}").into() } else { name.into() }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    scope: &'a str,
    terms: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, scope: &'a str) -> Self {
        Self { rest: line.trim_ascii_start(), scope, terms: 0 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        taken
    }

    /// Empty where no word stands.
    pub fn word(&mut self) -> &'a str {
        self.take(self.rest.bytes().take_while(|&byte| is_word_byte(byte)).count())
    }

    /// Takes a word that `meaning` knows.
    pub fn word_as<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        meaning(ahead.word()).inspect(|_| *self = ahead)
    }

    pub fn name(&mut self) -> Parsed<Symbol> {
        match self.rest.bytes().next() {
            Some(first) if is_word_byte(first) && !first.is_ascii_digit() => {
                Ok(qualify(self.scope, self.word()))
            }
            _ => Err(self.expected("a name")),
        }
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let Some(after) = self.rest.strip_prefix(token) else { return false };
        let splits_word = [token, after].iter().all(|s| s.bytes().next().is_some_and(is_word_byte));
        if !splits_word {
            self.take(token.len());
        }
        !splits_word
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(';')
    }

    pub fn at_operand_end(&self) -> bool {
        self.at_end() || self.rest.starts_with(',')
    }

    pub fn end(&self) -> Parsed<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> String {
        match self.at_end() {
            true => format!("expected {what} before the end of the line"),
            false => format!("expected {what} at `{}`", self.rest.trim_end()),
        }
    }

    /// Text in either kind of quotes, which has no escapes.
    pub fn string(&mut self) -> Option<&'a str> {
        let quote = self.rest.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        let length = self.rest[1..].find(quote)?;
        Some(&self.take(length + 2)[1..=length])
    }

    pub fn expression(&mut self) -> Parsed<Expr> {
        self.terms = 0;
        self.operation(0)
    }

    fn operation(&mut self, looser: u8) -> Parsed<Expr> {
        let mut left = self.term()?;
        while !self.at_operand_end() {
            let mut ahead = *self;
            match OPERATORS.iter().find(|(spelling, ..)| ahead.eat(spelling)) {
                Some(&(_, op, binding)) if binding > looser => {
                    *self = ahead;
                    left = Expr::binary(op, left, self.operation(binding)?);
                }
                _ => break,
            }
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed<Expr> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return Err(format!("an expression may have at most {MOST_TERMS} terms"));
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number();
        }
        if let Some(&(_, op)) = PREFIXES.iter().find(|(spelling, _)| self.eat(spelling)) {
            return Ok(Expr::unary(op, self.term()?));
        }
        if self.eat("+") {
            self.term()
        } else if self.eat("$") {
            Ok(Expr::Here)
        } else if self.eat("(") {
            let inner = self.operation(0)?;
            self.expect(")").map(|()| inner)
        } else if let Some(text) = self.string() {
            match text.as_bytes() {
                [code] => Ok((*code).into()),
                _ => Err(format!("`{text}` is not one character")),
            }
        } else {
            self.name().map(Expr::Symbol).map_err(|_| self.expected("a value"))
        }
    }

    fn number(&mut self) -> Parsed<Expr> {
        let word = self.word();
        let (digits, radix) = if let Some(digits) = word.strip_suffix('h') {
            (digits, 16)
        } else if let Some(digits) = word.strip_suffix('b') {
            (digits, 2)
        } else {
            (word, 10)
        };
        let value = i32::from_str_radix(digits, radix);
        value.map(Expr::Number).map_err(|_| format!("`{word}` is not like 12, 0F3h or 101b"))
    }
}
