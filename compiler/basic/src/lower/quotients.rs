//! Quotients and remainders of bytes and words.

use msxc_ir::{Binary, BlockId, Condition, Operand, Type, Unary};

use super::Lowerer;
use crate::expr::{Expr, Op};
use crate::fault::Fault;

/// Up to this divisor, a remainder is found sooner by folding a word into a byte.
const LARGEST_FOLDED: u16 = 30;

impl Lowerer<'_> {
    pub(super) fn divide(&mut self, expr: &Expr, a: &Expr, b: &Expr, wanted: Type) -> Operand {
        let both = a.range.join(b.range);
        let signed = both.low < 0.0;
        let ty = if signed { Type::Word } else { both.ty() };
        let (dividend, divisor) = (self.integer(a, ty), self.integer(b, ty));
        self.check_divisor(b, divisor);
        let is_mask = divisor.as_constant().is_some_and(u16::is_power_of_two);
        if expr.op == Op::Remainder && !signed && !is_mask && a.range.high < 2.0 * b.range.low {
            return self.wrapped(dividend, divisor);
        }
        if let Some(divisor @ ..=LARGEST_FOLDED) = divisor.as_constant()
            && expr.op == Op::Remainder
            && !signed
            && ty == Type::Word
            && divisor.count_ones() > 1
        {
            let byte = self.folded(dividend, a.range.high as i32, divisor.into());
            return self.code.binary_with(Binary::Remainder, byte, divisor.into());
        }
        let operator = match (expr.op == Op::Quotient, signed) {
            (true, false) => Binary::Divide,
            (true, true) => Binary::DivideSigned,
            (false, false) => Binary::Remainder,
            (false, true) => Binary::RemainderSigned,
        };
        let result = self.code.binary(operator, dividend, divisor);
        self.code.convert(result, wanted, signed)
    }

    /// A byte with the same remainder as a word of at most `most`: each 256 counts as what it leaves.
    fn folded(&mut self, mut word: Operand, mut most: i32, divisor: i32) -> Operand {
        let weight = 256 % divisor;
        while most > 255 {
            let [low, high] = [Unary::Low, Unary::High].map(|half| self.code.unary(half, word));
            let ty = if most / 256 * weight > 255 { Type::Word } else { Type::Byte };
            let high = self.code.convert(high, ty, false);
            let worth = self.code.binary_with(Binary::Multiply, high, weight);
            let [worth, low] = [worth, low].map(|part| self.code.convert(part, Type::Word, false));
            word = self.code.binary(Binary::Add, worth, low);
            most = (most / 256 * weight + most % 256).max((most / 256 - 1) * weight + 255);
        }
        self.code.unary(Unary::Low, word)
    }

    pub(super) fn check_divisor(&mut self, divisor: &Expr, value: Operand) {
        if divisor.range.contains(0) {
            let failure = self.failure(Fault::DivisionByZero);
            self.code.jump_if(!self.code.nonzero(value), failure);
        }
    }

    pub(super) fn floor_quotient(&mut self, a: &Expr, b: &Expr, wanted: Type) -> Operand {
        let signed = a.range.low < 0.0;
        if let Some(divisor) = b.range.constant().filter(|n| n.count_ones() == 1 && b.is_harmless())
        {
            let value = self.integer(a, a.range.ty());
            let shift = if signed { Binary::ShiftRightSigned } else { Binary::ShiftRight };
            let shifted = self.code.binary_with(shift, value, divisor.ilog2() as i32);
            return self.code.convert(shifted, wanted, signed);
        }
        let (dividend, divisor) = (self.integer(a, Type::Word), self.integer(b, Type::Word));
        self.check_divisor(b, divisor);
        // The complement of a negative dividend gives the complement of its quotient.
        let sign = self.code.binary_with(Binary::ShiftRightSigned, dividend, 15);
        let size = self.code.binary(Binary::Xor, dividend, sign);
        let quotient = self.code.binary(Binary::Divide, size, divisor);
        self.code.binary(Binary::Xor, quotient, sign)
    }

    /// The integer `a` halved `count` times, unless that leaves a fraction.
    pub(super) fn halved(&mut self, a: &Expr, count: i32, otherwise: BlockId) -> Operand {
        let value = self.integer(a, Type::Word);
        let lost = self.code.binary_with(Binary::And, value, (1 << count) - 1);
        self.code.jump_if(self.code.nonzero(lost), otherwise);
        self.code.binary_with(Binary::ShiftRightSigned, value, count)
    }

    /// `value`, less `limit` if it has reached that.
    fn wrapped(&mut self, value: Operand, limit: Operand) -> Operand {
        let result = self.code.variable(self.code.type_of(value));
        self.code.set(result, value);
        self.code.when(!Condition::below(value, limit), |code| {
            let less = code.binary(Binary::Subtract, value, limit);
            code.set(result, less);
        });
        self.code.get(result)
    }
}
