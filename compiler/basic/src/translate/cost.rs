//! Microseconds that the interpreter takes, fitted to timings of single statements and whole
//! loops. The runtime adds what grows with size, such as a line's pixels.

use crate::syntax::ast::{Expr, Kind, Operator, Statement as S};
use crate::syntax::keyword::Keyword as K;
use crate::syntax::{Part, Token};

pub const NEW_LINE: u32 = 150;
pub const STATEMENT: u32 = 140;
const SKIPPED_REMARK_BYTE: u32 = 49;
const SKIPPED_TOKEN: u32 = 65;

pub const VARIABLE: u32 = 330;
/// For each variable that was made before the one sought.
pub const VARIABLE_PASSED: u32 = 45;
pub const ARRAY: u32 = 330;
pub const DIMENSION: u32 = 600;
pub const PARENTHESES: u32 = 460;
pub const UNARY: u32 = 290;
pub const TO_DECIMAL: u32 = 500;
pub const TO_INTEGER: u32 = 340;
pub const FN: u32 = 3400;
pub const USR: u32 = 700;
pub const POINT: u32 = 1350;
pub const DATUM: u32 = 1500;
pub const PRINTED_TEXT: u32 = 600;
pub const PRINTED_NUMBER: u32 = 2600;
pub const FORMATTED: u32 = 5400;

pub fn literal(kind: Kind) -> u32 {
    match kind {
        Kind::Integer => 130,
        Kind::Single | Kind::Double => 320,
        Kind::Text => 400,
    }
}

/// Of fetching or storing a value.
pub fn moving(kind: Kind) -> u32 {
    match kind {
        Kind::Integer => 0,
        Kind::Single | Kind::Double => 65,
        Kind::Text => 30,
    }
}

pub fn next(kind: Kind) -> u32 {
    if kind == Kind::Integer { 380 } else { 1400 }
}

/// Conversions aside.
pub fn operator(operator: Operator, kind: Kind, right: &Expr) -> u32 {
    let by_kind = |integer, decimal| if kind == Kind::Integer { integer } else { decimal };
    // A quotient that comes out exactly takes less time.
    let is_round =
        matches!(right, Expr::Number(divisor, _) if divisor.exact_reciprocal().is_some());
    match operator {
        Operator::Add if kind == Kind::Text => 1500,
        Operator::Add => by_kind(460, 1065),
        Operator::Subtract => by_kind(500, 1255),
        Operator::Multiply => by_kind(900, 2600),
        Operator::Divide if is_round => 4000,
        Operator::Divide => 7500,
        Operator::Power if matches!(right, Expr::Number(_, Kind::Single | Kind::Double)) => 210_000,
        Operator::Power => by_kind(1540, 4500),
        Operator::Quotient | Operator::Remainder => 1190,
        Operator::Compare(_) if kind == Kind::Text => 560,
        Operator::Compare(_) => by_kind(545, 585),
        _ => 525,
    }
}

pub fn function(keyword: K) -> u32 {
    match keyword {
        K::Sqr | K::Log => 114_500,
        K::Sin | K::Cos | K::Atn => 81_000,
        K::Tan => 183_000,
        K::Exp => 90_000,
        K::Rnd => 8600,
        K::Str => 2700,
        K::Mid | K::Left | K::Right | K::String | K::Space | K::Hex | K::Oct | K::Bin => 1600,
        K::Val | K::Instr => 1350,
        K::Stick | K::Strig | K::Len | K::Asc | K::Chr | K::Time | K::Vpeek => 660,
        K::Inkey => 150,
        _ => 540,
    }
}

/// Its expressions aside.
pub fn statement(statement: &S) -> u32 {
    match statement {
        S::Remark(text) | S::Data(text) => text.len() as u32 * SKIPPED_REMARK_BYTE,
        S::Let(..) | S::Swap(..) => 290,
        S::If(_) => 380,
        S::Goto(_) => 220,
        S::Gosub(_) | S::Return(_) => 245,
        S::On { .. } => 1300,
        S::For { .. } => 1400,
        S::Next(_) => 0,
        S::PutSprite { position, looks, .. } => {
            600 + 1350 * u32::from(position.is_some()) + 620 * looks.len() as u32
        }
        S::Plot(K::Circle | K::Paint, ..) | S::Line { .. } => 3000,
        S::Plot(..) => 2200,
        S::Command(K::Screen, _) => 300_000,
        S::Command(K::Play, voices) => 8000 * voices.len() as u32,
        S::Command(K::Locate, _) => 2450,
        S::Command(K::Sprite | K::Draw, _) => 1200,
        S::Command(K::Poke | K::Vpoke | K::Sound | K::Out, _) => 850,
        _ => 500,
    }
}

/// Of passing over a statement after a false `IF`.
pub fn skipping(part: &Part) -> u32 {
    let length = |token: &Token| match token {
        Token::Text(text) | Token::Raw(text) => text.len() as u32,
        Token::Name(name) => 1 + u32::from(name.letters[1] != 0),
        _ => 1,
    };
    (part.tokens.iter().map(length).sum::<u32>() + 1) * SKIPPED_TOKEN
}
