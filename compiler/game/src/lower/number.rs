//! Arithmetic and comparison, each done in the fewest bytes that the ranges allow.

use msxc_ir::{Binary, Condition, Op, Operand, Test, Type};
use smallvec::{SmallVec, smallvec};

use super::{Lowering, Outcome};
use crate::value::{Range, Scalar, Ty, Width};
use msxc_syntax::ast::{Arithmetic, Comparison};

/// The range of an operation's exact result.
fn exact(operator: Arithmetic, a: Range, b: Range) -> Range {
    let corners = |apply: fn(i64, i64) -> i64, b: Range| {
        Range::around(
            [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .map(|(a, b)| apply(a, b)),
        )
    };
    let count = Range::new(b.low.clamp(0, 32), b.high.clamp(0, 32));
    let mask =
        |range: Range| ((range.high.max(!range.low) + 1) as u64).next_power_of_two() as i64 - 1;
    let bits = Range::new(if a.hull(b).signed() { !mask(a.hull(b)) } else { 0 }, mask(a.hull(b)));
    match (operator, a.constant().zip(b.constant())) {
        (Arithmetic::Add, _) => corners(|a, b| a + b, b),
        (Arithmetic::Subtract, _) => corners(|a, b| a - b, b),
        (Arithmetic::Multiply, _) => corners(|a, b| a * b, b),
        (Arithmetic::ShiftLeft, _) => {
            corners(|a, b| a.saturating_mul(1 << b).clamp(-(1 << 62), 1 << 62), count)
        }
        (Arithmetic::ShiftRight, _) => corners(|a, b| a >> b, count),
        (Arithmetic::Divide, _) if b.low >= 0 => {
            corners(i64::div_euclid, Range::new(b.low.max(1), b.high.max(1)))
        }
        (Arithmetic::Divide, Some((a, b))) => Range::only((-a).div_euclid(-b)),
        (Arithmetic::Divide, _) => Range::new(-a.magnitude(), a.magnitude()),
        (Arithmetic::Remainder, Some((a, b))) if b != 0 => Range::only(((a % b) + b) % b),
        (Arithmetic::Remainder, _) if !a.signed() && b.low >= 0 => {
            Range::new(0, a.high.min((b.high - 1).max(0)))
        }
        (Arithmetic::Remainder, _) => Range::new((b.low + 1).min(0), (b.high - 1).max(0)),
        (Arithmetic::And, Some((a, b))) => Range::only(a & b),
        (Arithmetic::Or, Some((a, b))) => Range::only(a | b),
        (Arithmetic::Xor, Some((a, b))) => Range::only(a ^ b),
        (Arithmetic::And, _) => {
            let highest =
                [a, b].into_iter().filter(|range| !range.signed()).map(|range| range.high).min();
            highest.map_or(bits, |high| Range::new(0, high))
        }
        (Arithmetic::Or | Arithmetic::Xor, _) => bits,
    }
}

/// Whether the result's low bits follow from those of the operands.
pub fn keeps_low_bits(operator: Arithmetic) -> bool {
    !matches!(operator, Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::ShiftRight)
}

/// Where a result is going.
#[derive(Clone, Copy)]
pub struct Goal {
    pub ty: Ty,
    pub limits: Range,
    /// What does not fit is dropped on purpose.
    pub wraps: bool,
}

impl Lowering<'_> {
    pub fn part(&mut self, scalar: Scalar, ty: Type) -> Operand {
        self.code.builder.convert(scalar.low, ty, scalar.range.signed())
    }

    /// The number's bits, cut or extended to `width`.
    pub fn parts(&mut self, scalar: Scalar, width: Width) -> SmallVec<[Operand; 2]> {
        let low = self.part(scalar, width.parts()[0]);
        match (width, scalar.high) {
            (Width::Pair, Some(high)) => [low, high].into(),
            (Width::Pair, None) if scalar.range.signed() => {
                [low, self.code.builder.binary_with(Binary::ShiftRightSigned, low, 15)].into()
            }
            (Width::Pair, None) => [low, Operand::Word(0)].into(),
            _ => smallvec![low],
        }
    }

    /// Keeps the bits that `limits` has room for.
    pub fn wrapped(&mut self, scalar: Scalar, ty: Ty, limits: Range) -> Scalar {
        match scalar.as_constant() {
            _ if scalar.range.within(limits) => scalar.typed(ty),
            Some(number) => Scalar::constant(ty, limits.wrap(number)),
            None => Scalar::new(ty, limits, &self.parts(scalar, limits.width())),
        }
    }

    /// Changes between whole numbers and 256ths, rounding down.
    pub fn rescaled(&mut self, scalar: Scalar, ty: Ty) -> Scalar {
        let operator = match (scalar.ty == Ty::Fixed, ty == Ty::Fixed) {
            (false, true) => Arithmetic::ShiftLeft,
            (true, false) => Arithmetic::ShiftRight,
            _ => return scalar,
        };
        let range = exact(operator, scalar.range, Range::only(8));
        let ty = if ty == Ty::Fixed {
            ty
        } else if range.within(Range::INT) {
            Ty::Int
        } else {
            Ty::Long
        };
        self.shift(
            operator,
            scalar,
            Scalar::integer(8),
            ty,
            if range.within(Range::LONG) { range } else { Range::LONG },
        )
    }

    pub fn arithmetic(
        &mut self,
        operator: Arithmetic,
        a: Scalar,
        b: Scalar,
        goal: Option<Goal>,
    ) -> Outcome<Scalar> {
        let Some(mut ty) = a.ty.common(b.ty).filter(|ty| ty.is_number()) else {
            let odd = if a.ty.is_number() { b } else { a };
            let hint = if odd.ty == Ty::Bool {
                "conditions are joined by `and` and `or`"
            } else {
                "`int(...)` turns a name into its number; to put a value in a text, write \"SCORE {score}\""
            };
            return Err(self.fail(
                format!("arithmetic needs numbers, and this has {}", self.describe(&odd.into())),
                hint,
            ));
        };
        if ty == Ty::Fixed {
            return self.fixed(operator, a, b);
        }
        if matches!(operator, Arithmetic::Divide | Arithmetic::Remainder) {
            self.check_divisor(b)?;
        }
        let range = exact(operator, a.range, b.range);
        if let Some(goal) =
            goal.filter(|goal| goal.wraps && keeps_low_bits(operator) && !range.within(goal.limits))
        {
            return match range.constant() {
                Some(number) => Ok(Scalar::constant(goal.ty, goal.limits.wrap(number))),
                None => self.whole(operator, a, b, goal.ty, goal.limits),
            };
        }
        let mut limits = ty.limits();
        match goal {
            Some(Goal { ty: Ty::Long | Ty::Fixed, .. }) => (ty, limits) = (Ty::Long, Range::LONG),
            _ if range.within(limits) && ty != Ty::Long => {}
            Some(goal)
                if !goal.wraps
                    && range.constant().is_none()
                    && a.range.hull(b.range).within(goal.limits) =>
            {
                (ty, limits) = (goal.ty, goal.limits);
            }
            _ if ty != Ty::Long && !a.range.is_open() && !b.range.is_open() => {
                ty = if range.within(Range::INT) { Ty::Int } else { Ty::Long };
                limits = ty.limits();
            }
            _ => {}
        }
        match range.constant() {
            Some(number) if range.within(limits) => Ok(Scalar::constant(ty, number)),
            Some(_) if self.checks() => {
                Err(self.fail("this is too large: numbers have at most 32 bits", ""))
            }
            Some(number) => Ok(Scalar::constant(ty, limits.wrap(number))),
            None if range.within(limits) => self.whole(operator, a, b, ty, range),
            None => {
                self.check_overflow(operator, a, b, limits);
                self.whole(operator, a, b, ty, limits)
            }
        }
    }

    fn check_divisor(&mut self, divisor: Scalar) -> Outcome<()> {
        if divisor.as_constant() == Some(0) && self.folding {
            return Err(self.fail("this divides by zero", ""));
        }
        self.check(Comparison::Equal, divisor, 0, "division by zero");
        Ok(())
    }

    fn check_overflow(&mut self, operator: Arithmetic, a: Scalar, b: Scalar, limits: Range) {
        if !self.checks() || !a.range.hull(b.range).within(limits) {
            return;
        }
        let test = match (operator, limits.signed()) {
            (Arithmetic::Add, true) => Test::AddOverflows,
            (Arithmetic::Add, false) => Test::AddCarries,
            (Arithmetic::Subtract, true) => Test::SubtractOverflows,
            (Arithmetic::Subtract, false) => Test::Below,
            (Arithmetic::Multiply, true) if limits != Range::LONG => Test::MultiplyOverflows,
            (Arithmetic::Multiply, false) => Test::MultiplyCarries,
            _ => return,
        };
        let (a, b) = (self.parts(a, limits.width()), self.parts(b, limits.width()));
        let message = format!("overflow: the result is outside {} to {}", limits.low, limits.high);
        let fault = self.module.notes.faults.push(message);
        if let (&[low_a, high_a], &[low_b, high_b]) = (&a[..], &b[..]) {
            let carry = self.carry(operator, low_a, low_b);
            let moved = self.code.builder.binary(Binary::Add, high_b, carry);
            self.code.builder.effect(Op::Check(Condition::new(test, high_a, moved), fault));
        } else {
            self.code.builder.effect(Op::Check(Condition::new(test, a[0], b[0]), fault));
        }
    }

    fn fixed(&mut self, operator: Arithmetic, a: Scalar, b: Scalar) -> Outcome<Scalar> {
        let both = a.ty == b.ty;
        let (a, b) = match operator {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Remainder => {
                (self.rescaled(a, Ty::Fixed), self.rescaled(b, Ty::Fixed))
            }
            Arithmetic::Divide if b.ty == Ty::Fixed => {
                let a = self.rescaled(a, Ty::Fixed).typed(Ty::Long);
                (self.rescaled(a, Ty::Fixed), b)
            }
            Arithmetic::Multiply | Arithmetic::Divide => (a, b),
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight if b.ty != Ty::Fixed => (a, b),
            _ => {
                return Err(self.fail(
                    "this works on whole numbers only",
                    "`int(...)` rounds a fraction down",
                ));
            }
        };
        let result =
            self.arithmetic(operator, a.typed(Ty::Long), b.typed(Ty::Long), None)?.typed(Ty::Fixed);
        Ok(if both && operator == Arithmetic::Multiply {
            self.rescaled(result, Ty::Long).typed(Ty::Fixed)
        } else {
            result
        })
    }

    /// The operation on whole numbers, whose result is known to be in `range` or is wrapped to it.
    fn whole(
        &mut self,
        operator: Arithmetic,
        a: Scalar,
        b: Scalar,
        ty: Ty,
        range: Range,
    ) -> Outcome<Scalar> {
        let power = b.as_constant().filter(|&n| n > 0 && n & (n - 1) == 0);
        let log = power.map(|power| Scalar::integer(power.trailing_zeros().into()));
        let binary = match (operator, b.as_constant(), log) {
            (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Or, Some(0), _) => {
                return Ok(self.wrapped(a, ty, range));
            }
            (Arithmetic::Add | Arithmetic::Multiply, None, _) if a.as_constant().is_some() => {
                return self.whole(operator, b, a, ty, range);
            }
            (Arithmetic::Multiply, Some(-1), _) => {
                return self.whole(Arithmetic::Subtract, Scalar::integer(0), a, ty, range);
            }
            (Arithmetic::Multiply, _, Some(log)) => {
                return Ok(self.shift(Arithmetic::ShiftLeft, a, log, ty, range));
            }
            (Arithmetic::Divide, _, Some(log)) => {
                return Ok(self.shift(Arithmetic::ShiftRight, a, log, ty, range));
            }
            (Arithmetic::Remainder, Some(n), Some(_)) => {
                return self.whole(Arithmetic::And, a, Scalar::integer(n - 1), ty, range);
            }
            (Arithmetic::Divide | Arithmetic::Remainder, ..) => {
                return self.divide(operator, a, b, ty, range);
            }
            (Arithmetic::ShiftLeft | Arithmetic::ShiftRight, None, _)
                if if operator == Arithmetic::ShiftLeft { range } else { a.range }.width()
                    == Width::Pair =>
            {
                let name = if operator == Arithmetic::ShiftLeft {
                    "long_shift_left"
                } else {
                    "long_shift_right"
                };
                return self.helper(name, a, b, ty, range);
            }
            (Arithmetic::ShiftLeft | Arithmetic::ShiftRight, ..) => {
                return Ok(self.shift(operator, a, b, ty, range));
            }
            (Arithmetic::Multiply, ..) if range.width() == Width::Pair => {
                return self.helper("long_multiply", a, b, ty, range);
            }
            (Arithmetic::Multiply, ..) => Binary::Multiply,
            (Arithmetic::Add, ..) => Binary::Add,
            (Arithmetic::Subtract, ..) => Binary::Subtract,
            (Arithmetic::And, ..) => Binary::And,
            (Arithmetic::Or, ..) => Binary::Or,
            (Arithmetic::Xor, ..) => Binary::Xor,
        };
        let (a, mut b) = (self.parts(a, range.width()), self.parts(b, range.width()));
        if let (Binary::Add | Binary::Subtract, Width::Pair) = (binary, range.width()) {
            let carry = self.carry(operator, a[0], b[0]);
            b[1] = self.code.builder.binary(Binary::Add, b[1], carry);
        }
        let parts: Vec<_> =
            a.into_iter().zip(b).map(|(a, b)| self.code.builder.binary(binary, a, b)).collect();
        Ok(Scalar::new(ty, range, &parts))
    }

    /// What adding or subtracting two low words passes on to the high ones.
    fn carry(&mut self, operator: Arithmetic, a: Operand, b: Operand) -> Operand {
        let test = if operator == Arithmetic::Add { Test::AddCarries } else { Test::Below };
        let carry = self.code.builder.compare(Condition::new(test, a, b));
        self.code.builder.convert(carry, Type::Word, false)
    }

    fn helper(
        &mut self,
        name: &str,
        a: Scalar,
        b: Scalar,
        ty: Ty,
        range: Range,
    ) -> Outcome<Scalar> {
        let result = self.call_library(name, vec![a.into(), b.into()])?;
        let result = self.scalar(result)?;
        if let Some(number) = result.as_constant() {
            return Ok(Scalar::constant(ty, number));
        }
        Ok(Scalar::new(ty, range, &self.parts(result, range.width())))
    }

    fn divide(
        &mut self,
        operator: Arithmetic,
        a: Scalar,
        b: Scalar,
        ty: Ty,
        range: Range,
    ) -> Outcome<Scalar> {
        let operands = a.range.hull(b.range);
        if operands.signed() || operands.width() == Width::Pair {
            let name = match (operator == Arithmetic::Divide, operands.signed()) {
                (true, true) => "divide_down",
                (true, false) => "long_divide",
                (false, _) => "remainder_up",
            };
            return self.helper(name, a, b, ty, range);
        }
        let (a, b) = (self.parts(a, operands.width())[0], self.parts(b, operands.width())[0]);
        let binary =
            if operator == Arithmetic::Divide { Binary::Divide } else { Binary::Remainder };
        Ok(Scalar::new(ty, range, &[self.code.builder.binary(binary, a, b)]))
    }

    /// Division that rounds towards zero.
    pub fn quotient(&mut self, a: Scalar, b: Scalar) -> Outcome<Scalar> {
        self.check_divisor(b)?;
        let ty = a.ty.common(b.ty).unwrap_or(Ty::Long);
        if let Some((a, b)) = a.as_constant().zip(b.as_constant()) {
            return Ok(Scalar::integer(Range::LONG.wrap(a.checked_div(b).unwrap_or(0))));
        }
        let range = match b.range.low {
            least @ 0.. => {
                Range::new(a.range.low.min(0) / least.max(1), a.range.high.max(0) / least.max(1))
            }
            _ => Range::new(-a.range.magnitude(), a.range.magnitude())
                .meet(ty.limits())
                .unwrap_or(ty.limits()),
        };
        let operands = a.range.hull(b.range);
        if operands.width() == Width::Pair {
            return self.helper("divide_towards_zero", a, b, Ty::Long, range);
        }
        let (a, b) = (self.part(a, Type::Word), self.part(b, Type::Word));
        let binary = if operands.signed() { Binary::DivideSigned } else { Binary::Divide };
        let range = if range.width() == Width::Pair { Range::INT } else { range };
        Ok(Scalar::new(ty, range, &[self.code.builder.binary(binary, a, b)]))
    }

    /// A 32-bit shift must be by a constant.
    fn shift(
        &mut self,
        operator: Arithmetic,
        a: Scalar,
        count: Scalar,
        ty: Ty,
        range: Range,
    ) -> Scalar {
        let left = operator == Arithmetic::ShiftLeft;
        let right = if a.range.signed() { Binary::ShiftRightSigned } else { Binary::ShiftRight };
        let width = if left { range.width() } else { a.range.width() };
        let parts = self.parts(a, width);
        let &[low, high] = &parts[..] else {
            let count = self.part(count, Type::Byte);
            let shifted = match count {
                Operand::Byte(0) => parts[0],
                _ => self.code.builder.binary(
                    if left { Binary::ShiftLeft } else { right },
                    parts[0],
                    count,
                ),
            };
            return Scalar::new(ty, range, &[shifted]);
        };
        let (count, code) = (count.range.low.clamp(0, 32) as i32, &mut self.code.builder);
        let parts = match (left, count) {
            (true, 16..) => {
                [Operand::Word(0), code.binary_with(Binary::ShiftLeft, low, count - 16)]
            }
            (false, 16..) => {
                [code.binary_with(right, high, count - 16), code.binary_with(right, high, 16)]
            }
            _ => {
                let up = if left { count } else { 16 - count };
                let (upper, lower) = (
                    code.binary_with(Binary::ShiftLeft, high, up),
                    code.binary_with(Binary::ShiftRight, low, 16 - up),
                );
                let middle = code.binary(Binary::Or, upper, lower);
                if left {
                    [code.binary_with(Binary::ShiftLeft, low, count), middle]
                } else {
                    [middle, code.binary_with(right, high, count)]
                }
            }
        };
        Scalar::new(ty, range, &parts)
    }
}
