//! Names and the arithmetic on them that only the linker can finish.

use std::borrow::Borrow;
use std::ops::{Add, Sub};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Any text will do: `Display` spells it so that pasmo accepts it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol(Arc<str>);

impl Symbol {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<String> for Symbol {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl Borrow<str> for Symbol {
    fn borrow(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UnaryOp {
    Negate,
    Complement,
    Not,
    High,
    Low,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Xor,
    Both,
    Either,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expr {
    Number(i32),
    Symbol(Symbol),
    /// `$`, the address of the line that holds it.
    Here,
    Unary(UnaryOp, Arc<Expr>),
    Binary(BinaryOp, Arc<(Expr, Expr)>),
}

/// As in pasmo, truth has every bit set.
fn truth(holds: bool) -> i32 {
    -i32::from(holds)
}

impl UnaryOp {
    fn apply(self, value: i32) -> i32 {
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Complement => !value,
            Self::Not => truth(value == 0),
            Self::High => (value >> 8) & 0xFF,
            Self::Low => value & 0xFF,
        }
    }
}

impl BinaryOp {
    fn apply(self, left: i32, right: i32) -> Option<i32> {
        Some(match self {
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::ShiftLeft => left.checked_shl(right as u32)?,
            Self::ShiftRight => left.checked_shr(right as u32)?,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Equal => truth(left == right),
            Self::NotEqual => truth(left != right),
            Self::Less => truth(left < right),
            Self::LessOrEqual => truth(left <= right),
            Self::Greater => truth(left > right),
            Self::GreaterOrEqual => truth(left >= right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Both => truth(left != 0 && right != 0),
            Self::Either => truth(left != 0 || right != 0),
        })
    }
}

impl Expr {
    pub fn symbol(name: impl Into<Symbol>) -> Self {
        Self::Symbol(name.into())
    }

    pub fn unary(op: UnaryOp, operand: Self) -> Self {
        match operand {
            Self::Number(value) => Self::Number(op.apply(value)),
            _ => Self::Unary(op, Arc::new(operand)),
        }
    }

    /// Folds numbers and merges offsets, so `(a + 1) + 1` equals `a + 2`.
    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        let (base, offset) = match (op, &left, &right) {
            (_, &Self::Number(a), &Self::Number(b)) if let Some(value) = op.apply(a, b) => {
                return Self::Number(value);
            }
            (BinaryOp::Add, base, &Self::Number(offset))
            | (BinaryOp::Add, &Self::Number(offset), base) => (base, offset),
            (BinaryOp::Subtract, base, &Self::Number(offset)) => (base, offset.wrapping_neg()),
            _ => return Self::Binary(op, Arc::new((left, right))),
        };
        let (base, earlier) = base.split_offset();
        match earlier.wrapping_add(offset) {
            0 => base.clone(),
            sum => Self::Binary(BinaryOp::Add, Arc::new((base.clone(), Self::Number(sum)))),
        }
    }

    #[must_use]
    pub fn high(self) -> Self {
        Self::unary(UnaryOp::High, self)
    }

    #[must_use]
    pub fn low(self) -> Self {
        Self::unary(UnaryOp::Low, self)
    }

    pub fn as_number(&self) -> Option<i32> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    pub fn as_symbol(&self) -> Option<&Symbol> {
        if let Self::Symbol(name) = self { Some(name) } else { None }
    }

    /// `table + 3` as `table` and 3.
    pub fn split_offset(&self) -> (&Self, i32) {
        match self {
            Self::Binary(BinaryOp::Add, pair) if let Self::Number(offset) = pair.1 => {
                (&pair.0, offset)
            }
            _ => (self, 0),
        }
    }

    /// Visits each symbol, number and `$`.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Unary(_, operand) => operand.for_each_leaf(visit),
            Self::Binary(_, pair) => {
                pair.0.for_each_leaf(visit);
                pair.1.for_each_leaf(visit);
            }
            _ => visit(self),
        }
    }

    pub fn for_each_symbol<'a>(&'a self, visit: &mut impl FnMut(&'a Symbol)) {
        self.for_each_leaf(&mut |leaf| leaf.as_symbol().into_iter().for_each(&mut *visit));
    }

    /// A copy with each part that `replacement` answers for replaced, outermost first.
    #[must_use]
    pub fn replace(&self, replacement: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        replacement(self).unwrap_or_else(|| match self {
            Self::Unary(op, operand) => Self::unary(*op, operand.replace(replacement)),
            Self::Binary(op, pair) => {
                Self::binary(*op, pair.0.replace(replacement), pair.1.replace(replacement))
            }
            _ => self.clone(),
        })
    }

    pub fn evaluate(
        &self,
        here: i32,
        value_of: &impl Fn(&Symbol) -> Result<i32, String>,
    ) -> Result<i32, String> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Symbol(name) => value_of(name),
            Self::Here => Ok(here),
            Self::Unary(op, operand) => Ok(op.apply(operand.evaluate(here, value_of)?)),
            Self::Binary(op, pair) => op
                .apply(pair.0.evaluate(here, value_of)?, pair.1.evaluate(here, value_of)?)
                .ok_or_else(|| format!("`{self}` has no value")),
        }
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Expr {
            fn from(value: $number) -> Self {
                Self::Number(value.into())
            }
        }
    )*};
}
from_numbers!(u8, u16, i32);

impl From<Symbol> for Expr {
    fn from(name: Symbol) -> Self {
        Self::Symbol(name)
    }
}

impl From<&str> for Expr {
    fn from(name: &str) -> Self {
        Self::symbol(name)
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self::binary(BinaryOp::Add, self, other.into())
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self::binary(BinaryOp::Subtract, self, other.into())
    }
}
