//! Sums of multiples of values, in the wrapping arithmetic of one type.

use msxc_ir::Binary::{Add, Multiply, ShiftLeft, Subtract};
use msxc_ir::Unary::{Low, SignExtend, ZeroExtend};
use msxc_ir::{Op, Operand, Table, Type, Unary, Value};

use crate::analysis::ranges::{Interval, Known, Range};
use crate::analysis::values::Definitions;
use crate::edit::{Writer, type_of};

/// The most definitions that are followed for one sum.
const PATIENCE: u32 = 30;

/// An operand, converted if it is of the other type.
pub type Term = (Operand, Option<Unary>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    pub ty: Type,
    /// In the order of their operands, each with a factor that is not 0. All numbers are signed.
    pub terms: Vec<(Term, i32)>,
    pub constant: i32,
}

impl Linear {
    pub fn number(ty: Type, number: i32) -> Self {
        Self { ty, terms: Vec::new(), constant: ty.signed(number as u16) }
    }

    pub fn term(ty: Type, term: Term) -> Self {
        Self { ty, terms: vec![(term, 1)], constant: 0 }
    }

    pub fn as_number(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus_times(mut self, other: &Self, factor: i32) -> Self {
        let ty = self.ty;
        let sum =
            |own: i32, added: i32| ty.signed(own.wrapping_add(added.wrapping_mul(factor)) as u16);
        for &(term, added) in &other.terms {
            match self.terms.iter_mut().find(|(known, _)| *known == term) {
                Some((_, own)) => *own = sum(*own, added),
                None => self.terms.push((term, sum(0, added))),
            }
        }
        self.terms.retain(|&(_, factor)| factor != 0);
        self.terms.sort_by_key(|&((operand, _), _)| operand);
        self.constant = sum(self.constant, other.constant);
        self
    }

    pub fn plus(self, number: i32) -> Self {
        let one = Self::number(self.ty, 1);
        self.plus_times(&one, number)
    }

    pub fn times(&self, factor: i32) -> Self {
        Self::number(self.ty, 0).plus_times(self, factor)
    }

    /// `self - other`, if that is a number.
    pub fn distance_from(&self, other: &Self) -> Option<i32> {
        (self.ty == other.ty).then(|| self.clone().plus_times(other, -1).as_number())?
    }

    pub fn low(&self) -> Self {
        let byte = |(operand, conversion): Term| {
            (operand, conversion.xor(Some(Low)).filter(|&c| c == Low))
        };
        if self.ty == Type::Byte {
            return self.clone();
        }
        self.terms.iter().fold(Self::number(Type::Byte, self.constant), |sum, &(term, factor)| {
            sum.plus_times(&Self::term(Type::Byte, byte(term)), factor)
        })
    }

    pub fn write(&self, writer: &mut Writer) -> Operand {
        let mut terms = self.terms.clone();
        terms.sort_by_key(|&((operand, _), factor)| (operand.as_value().is_none(), factor < 0));
        let mut constant = self.constant;
        let mut sum = None;
        for ((operand, conversion), factor) in terms {
            let operand =
                conversion.map_or(operand, |conversion| writer.unary(conversion, operand));
            let product = writer.binary_with(Multiply, operand, factor.abs());
            sum = Some(match sum {
                None if factor > 0 => product,
                None => writer.binary(
                    Subtract,
                    Operand::constant(self.ty, std::mem::take(&mut constant)),
                    product,
                ),
                Some(sum) => writer.binary(if factor > 0 { Add } else { Subtract }, sum, product),
            });
        }
        sum.map_or(Operand::constant(self.ty, constant), |sum| {
            writer.binary_with(Add, sum, constant)
        })
    }
}

/// Reads values as sums.
pub struct Reader<'a> {
    pub types: &'a Table<Value, Type>,
    pub definitions: &'a Definitions,
    pub known: Known<'a>,
    /// Whether a value's definition may be looked into.
    pub is_open: &'a dyn Fn(Value) -> bool,
}

impl Reader<'_> {
    pub fn read(&self, operand: Operand) -> Linear {
        self.expand(operand, &mut { PATIENCE })
    }

    /// `operand` through a conversion.
    pub fn converted(&self, operand: Operand, conversion: Option<Unary>) -> Linear {
        let sum = self.read(operand);
        match conversion {
            None => sum,
            Some(Low) => sum.low(),
            Some(extension) => self
                .extended(&sum, extension)
                .unwrap_or_else(|| Linear::term(Type::Word, (operand, conversion))),
        }
    }

    fn expand(&self, operand: Operand, patience: &mut u32) -> Linear {
        let ty = type_of(self.types, operand);
        if let Some(bits) = operand.as_constant() {
            return Linear::number(ty, bits.into());
        }
        let whole = || Linear::term(ty, (operand, None));
        let is_open = *patience > 0 && operand.as_value().is_some_and(self.is_open);
        let Some(op) = self.definitions.op(operand).filter(|_| is_open) else { return whole() };
        *patience -= 1;
        match *op {
            Op::Binary(operator @ (Add | Subtract), a, b) => {
                let sign = if operator == Add { 1 } else { -1 };
                self.expand(a, patience).plus_times(&self.expand(b, patience), sign)
            }
            Op::Binary(Multiply, a, by) if let Some(by) = by.as_constant() => {
                self.expand(a, patience).times(by.into())
            }
            Op::Binary(ShiftLeft, a, Operand::Byte(by @ ..16)) => {
                self.expand(a, patience).times(1 << by)
            }
            Op::Unary(Low, a) => self.expand(a, patience).low(),
            Op::Unary(extension @ (ZeroExtend | SignExtend), a) => {
                let exact = self.extended(&self.expand(a, patience), extension);
                exact.unwrap_or_else(|| Linear::term(ty, (a, Some(extension))))
            }
            _ => whole(),
        }
    }

    /// The word that a sum of bytes extends to, if the ranges show that the sum never wraps.
    fn extended(&self, sum: &Linear, extension: Unary) -> Option<Linear> {
        let mut word = Linear::number(Type::Word, 0);
        let mut reach = Interval::new(sum.constant.into(), sum.constant.into());
        for &((operand, conversion), factor) in &sum.terms {
            let range = self.range(operand);
            let is_signed = range.tightest() != range.unsigned()
                || extension == SignExtend && !range.is_natural();
            let widening = Some(if is_signed { SignExtend } else { ZeroExtend });
            let term = (operand, widening.filter(|_| conversion.is_none()));
            word = word.plus_times(&Linear::term(Type::Word, term), factor);
            reach = scaled_sum(
                reach,
                if is_signed { range.signed() } else { range.unsigned() },
                factor,
            );
        }
        let least = if extension == SignExtend { -128 } else { 0 };
        let shift = (reach.low - least).rem_euclid(256) + least - reach.low;
        reach
            .shifted(shift)
            .within(least, least + 255)
            .then(|| word.plus(sum.constant + shift as i32))
    }

    pub fn range(&self, operand: Operand) -> Range {
        self.known.of(operand, type_of(self.types, operand))
    }

    pub fn range_of_sum(&self, sum: &Linear) -> Range {
        let start = Interval::new(sum.constant.into(), sum.constant.into());
        let reach = sum.terms.iter().fold(start, |reach, &((operand, conversion), factor)| {
            let range = self.range(operand);
            let read = match conversion {
                Some(ZeroExtend) => range.unsigned(),
                Some(SignExtend) => range.signed(),
                _ => range.tightest(),
            };
            scaled_sum(reach, read, factor)
        });
        if reach.span() > sum.ty.mask().into() {
            Range::full(sum.ty)
        } else {
            Range::wrapped(sum.ty, reach)
        }
    }
}

fn scaled_sum(sum: Interval, added: Interval, factor: i32) -> Interval {
    sum.combine(added, |a, b| a + b * i64::from(factor))
}
