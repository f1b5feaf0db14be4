//! Tests, which go to one of two labels, and the checks that the emulator makes.

use msxc_ir::{Binary, Condition, Op, Operand};

use super::flow::Label;
use super::memory::Use;
use super::{Lowering, Outcome};
use crate::value::{Range, Scalar, Ty, Value, Width};
use msxc_syntax::ast::{BinaryOp, Comparison, Expr, ExprKind, UnaryOp};

/// The part of `a` for which it can hold against `b`.
fn confine(comparison: Comparison, a: Range, b: Range) -> Option<Range> {
    a.meet(match comparison {
        Comparison::Equal => b,
        Comparison::Unequal if b.constant() == Some(a.low) => Range::new(a.low + 1, a.high),
        Comparison::Unequal if b.constant() == Some(a.high) => Range::new(a.low, a.high - 1),
        Comparison::Unequal => a,
        Comparison::Less => Range::new(a.low, b.high - 1),
        Comparison::AtMost => Range::new(a.low, b.high),
        Comparison::Greater => Range::new(b.low + 1, a.high),
        Comparison::AtLeast => Range::new(b.low, a.high),
    })
}

/// The answer, if the ranges leave no doubt.
fn decided(comparison: Comparison, a: Range, b: Range) -> Option<bool> {
    let can = |comparison| confine(comparison, a, b).is_some();
    (can(comparison) != can(comparison.opposite())).then(|| can(comparison))
}

fn on_operands(comparison: Comparison, a: Operand, b: Operand, signed: bool) -> Condition {
    let less = if signed { Condition::less } else { Condition::below };
    match comparison {
        Comparison::Equal => Condition::equal(a, b),
        Comparison::Unequal => !Condition::equal(a, b),
        Comparison::Less => less(a, b),
        Comparison::AtLeast => !less(a, b),
        Comparison::Greater => less(b, a),
        Comparison::AtMost => !less(b, a),
    }
}

impl<'a> Lowering<'a> {
    pub fn condition(&mut self, expr: &'a Expr, yes: Label, no: Label) -> Outcome<()> {
        self.within_expression(expr.span, |this| {
            let reads = this.reads;
            match &expr.kind {
                ExprKind::Unary(UnaryOp::Not, operand) => this.condition(operand, no, yes),
                ExprKind::Binary(operator @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                    let second = this.code.label();
                    match operator {
                        BinaryOp::And => this.condition(left, second, no)?,
                        _ => this.condition(left, yes, second)?,
                    }
                    if this.code.enter(second) { this.condition(right, yes, no) } else { Ok(()) }
                }
                ExprKind::Binary(BinaryOp::Compare(comparison), left, right) => {
                    let a = this.used_as(left, Use::Checked)?;
                    let b = match this.symbol_like(right, &a) {
                        Some(symbol) => symbol,
                        None => this.used_as(right, Use::Checked)?,
                    };
                    this.compare_values(*comparison, a, b, [yes, no], reads)
                }
                ExprKind::Binary(BinaryOp::Is, left, right) => {
                    let operands = vec![this.value(left)?, this.value(right)?];
                    let answer = this.call_library("is_a", operands)?;
                    this.test(answer, [yes, no], reads)
                }
                ExprKind::Name(_) | ExprKind::Call(..)
                    if this.frame().home.library || this.calls_between(expr) =>
                {
                    let answer = this.call_or_name(expr, Some([yes, no]))?;
                    let answer = this.loaded(answer)?;
                    this.test(answer, [yes, no], reads)
                }
                _ => {
                    let answer = this.value(expr)?;
                    this.test(answer, [yes, no], reads)
                }
            }
        })
    }

    /// `between` is worth its direct jumps in a game too, since they confine its first argument.
    fn calls_between(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Call(callee, _) if callee.as_name() == Some("between"))
    }

    /// `reads` is the count of variables read before the value was worked out.
    pub fn test(&mut self, value: Value, to: [Label; 2], reads: u32) -> Outcome<()> {
        if !self.code.reachable() {
            return Ok(());
        }
        let value = if value.kind().is_some() {
            self.call_library("is_present", vec![value])?
        } else {
            value
        };
        let scalar = self.scalar(value)?;
        if scalar.ty != Ty::Bool {
            let hint = if scalar.ty.is_number() { "compare it: `count != 0`" } else { "" };
            return Err(self.fail(
                format!("this must be true or false, but is {}", self.describe(&scalar.into())),
                hint,
            ));
        }
        self.compare_values(Comparison::Unequal, scalar.into(), false.into(), to, reads)
    }

    pub fn compare_values(
        &mut self,
        comparison: Comparison,
        a: Value,
        b: Value,
        to: [Label; 2],
        reads: u32,
    ) -> Outcome<()> {
        let is_static =
            |value: &Value| matches!(value, Value::Text(_) | Value::Nothing | Value::Kind(_));
        let equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        if equality
            && (is_static(&a) && is_static(&b) || a == Value::Nothing || b == Value::Nothing)
        {
            self.code.goto(to[usize::from((a == b) != (comparison == Comparison::Equal))]);
            return Ok(());
        }
        let (a, b) = (self.scalar(a)?, self.scalar(b)?);
        // Both ways of a game's test on a variable are compiled, so that mistakes in either are found.
        let keeps_both = reads != self.reads && !self.frame().home.library && !self.folding;
        self.branch(comparison, a, b, to, keeps_both)
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        a: Scalar,
        b: Scalar,
        to: [Label; 2],
    ) -> Outcome<()> {
        self.branch(comparison, a, b, to, false)
    }

    fn branch(
        &mut self,
        comparison: Comparison,
        a: Scalar,
        b: Scalar,
        to: [Label; 2],
        keeps_both: bool,
    ) -> Outcome<()> {
        let Some(ty) = a.ty.common(b.ty) else {
            let message = format!(
                "{} cannot be compared with {}",
                self.describe(&a.into()),
                self.describe(&b.into())
            );
            return Err(self.fail(message, ""));
        };
        let (a, b) = (self.code.knowledge.scalar(a), self.code.knowledge.scalar(b));
        let (a, b) = (self.rescaled(a, ty), self.rescaled(b, ty));
        if let Some(holds) = decided(comparison, a.range, b.range) {
            let (taken, dead) = (to[usize::from(!holds)], to[usize::from(holds)]);
            match keeps_both {
                true => self.code.fork_never(dead, taken),
                false => self.code.goto(taken),
            }
            return Ok(());
        }
        let learnt = [comparison, comparison.opposite()].map(|holding| {
            [
                (a, confine(holding, a.range, b.range).unwrap_or(a.range)),
                (b, confine(holding.swapped(), b.range, a.range).unwrap_or(b.range)),
            ]
        });
        let learnt = [&learnt[0][..], &learnt[1][..]];
        let range = a.range.hull(b.range);
        let (a, b) = (self.parts(a, range.width()), self.parts(b, range.width()));
        if range.width() == Width::Pair {
            let (same, different) = (self.code.label(), self.code.label());
            self.code.fork(Condition::equal(a[1], b[1]), [same, different], [&[], &[]]);
            self.code.enter(different);
            self.code.fork(on_operands(comparison, a[1], b[1], true), to, learnt);
            self.code.enter(same);
        }
        self.code.fork(
            on_operands(comparison, a[0], b[0], range.signed() && range.width() != Width::Pair),
            to,
            learnt,
        );
        Ok(())
    }

    /// Tests both ends of a constant range at once.
    pub fn test_within(&mut self, value: Scalar, bounds: Range, to: [Label; 2]) -> Outcome<()> {
        let value = self.code.knowledge.scalar(value);
        let (low, high) =
            (Scalar::constant(value.ty, bounds.low), Scalar::constant(value.ty, bounds.high));
        let span = Range::new(0, value.range.high - value.range.low);
        if bounds.low <= value.range.low
            || bounds.high >= value.range.high
            || bounds.low > bounds.high
            || span.width() == Width::Pair
        {
            let second = self.code.label();
            self.compare(Comparison::AtLeast, value, low, [second, to[1]])?;
            self.code.enter(second);
            return self.compare(Comparison::AtMost, value, high, to);
        }
        let bits = self.parts(value, span.width())[0];
        let offset = self.code.builder.binary_with(Binary::Subtract, bits, bounds.low as i32);
        let count =
            Operand::constant(span.width().parts()[0], (bounds.high - bounds.low + 1) as i32);
        self.code.fork(Condition::below(offset, count), to, [&[(value, bounds)], &[]]);
        Ok(())
    }

    /// Has the emulator report `message` whenever the comparison holds.
    pub fn check(&mut self, comparison: Comparison, value: Scalar, bound: i64, message: &str) {
        let bound = Scalar::constant(value.ty, bound);
        let range = value.range.hull(bound.range);
        if !self.checks() || decided(comparison, value.range, bound.range) == Some(false) {
            return;
        }
        let (a, b) = (self.parts(value, range.width()), self.parts(bound, range.width()));
        let holds = match (&a[..], &b[..]) {
            (&[low_a, high_a], &[low_b, high_b]) => {
                // The low words decide only where the high ones are alike.
                let code = &mut self.code.builder;
                let alike = code.compare(Condition::equal(high_a, high_b));
                let [by_low, by_high] = [
                    on_operands(comparison, low_a, low_b, false),
                    on_operands(comparison, high_a, high_b, true),
                ]
                .map(|test| code.compare(test));
                let differ = code.binary_with(Binary::Xor, alike, 1);
                let [by_low, by_high] = [(alike, by_low), (differ, by_high)]
                    .map(|(applies, holds)| code.binary(Binary::And, applies, holds));
                let holds = code.binary(Binary::Or, by_low, by_high);
                code.nonzero(holds)
            }
            _ => on_operands(comparison, a[0], b[0], range.signed()),
        };
        let fault = self.module.notes.faults.push(message.into());
        self.code.builder.effect(Op::Check(holds, fault));
    }

    /// Tells the optimiser the range of a number.
    pub fn assume(&mut self, scalar: Scalar) {
        if scalar.as_constant().is_some() || scalar.high.is_some() || self.code.in_dead_code() {
            return;
        }
        let ty = self.code.builder.type_of(scalar.low);
        for (comparison, bound) in
            [(Comparison::AtLeast, scalar.range.low), (Comparison::AtMost, scalar.range.high)]
        {
            let holds = on_operands(
                comparison,
                scalar.low,
                Operand::constant(ty, bound as i32),
                scalar.range.signed(),
            );
            self.code.builder.effect(Op::Assume(holds));
        }
    }
}
