//! Arithmetic on the runtime's estimates.

use msxc_decimal::estimate_bytes;
use msxc_ir::{Global, Id, Operand, Type};

use super::Lowerer;
use super::storage::NUMBER_SIZE;
use crate::expr::{Expr, Op, VariableId, Verdict};
use crate::runtime::estimator;

impl Lowerer<'_> {
    pub(super) fn verdict(&mut self, verdict: Verdict, value: &Expr) -> Operand {
        self.estimate(value);
        let routine = match verdict {
            Verdict::Floor => "estimated_floor",
            Verdict::Fix => "estimated_fix",
            Verdict::Sign => "estimated_sign",
            Verdict::Keep { variable, is_checked } => {
                let cell = self.kept(variable);
                let is_sound = self.ask("estimate_keep", &[cell]);
                if is_checked {
                    let fallback = self.fallback();
                    self.code.jump_if(!self.code.nonzero(is_sound), fallback);
                }
                return is_sound;
            }
        };
        let (results, fallback) = (self.run(routine, &[]), self.fallback());
        self.code.jump_if(self.code.nonzero(results[1]), fallback);
        results[0]
    }

    /// Leaves an estimate in the accumulator.
    fn estimate(&mut self, expr: &Expr) {
        if !expr.is_estimable() {
            let (routine, operand) = match self.ready_estimate(expr) {
                Some(address) => ("estimate_load", address),
                None if expr.range.is_integer() => {
                    ("estimate_word", self.integer(expr, Type::Word))
                }
                None => ("estimate_number", self.number_address(expr)),
            };
            self.run(routine, &[operand]);
            return;
        }
        let routine = match (&expr.op, &expr.args[..]) {
            (Op::Add, [a, b]) => return self.estimate_both("estimate_add", a, b, true),
            (Op::Subtract, [a, b]) => return self.estimate_both("estimate_subtract", a, b, false),
            (Op::Multiply, [a, b]) => return self.estimate_both("estimate_multiply", a, b, true),
            (Op::Divide, [a, b]) => return self.estimate_quotient(a, b),
            (Op::Call(routine, _), _) if let Some(estimator) = estimator(routine) => estimator,
            (Op::Power, _) => "estimate_square",
            (Op::Negate, _) => "estimate_negate",
            (Op::Abs, _) => "estimate_abs",
            (Op::Single, _) => "estimate_single",
            _ => return self.estimate(&expr.args[0]),
        };
        match (&expr.op, &expr.args[..]) {
            (Op::Call(..), [a, b]) => self.estimate_quotient(&a.args[0], &b.args[0]),
            _ => self.estimate(&expr.args[0]),
        }
        self.run(routine, &[]);
    }

    fn estimate_quotient(&mut self, a: &Expr, b: &Expr) {
        let Some(divisor) = b.constant() else {
            return self.estimate_both("estimate_divide", a, b, false);
        };
        self.estimate(a);
        let factor = self.constant_estimate(divisor.to_f64().recip());
        self.run("estimate_multiply", &[factor]);
    }

    fn estimate_both(&mut self, routine: &str, a: &Expr, b: &Expr, commutes: bool) {
        let held = self.numbers_held;
        let (left, right) = if commutes && let Some(address) = self.ready_estimate(b) {
            (address, a)
        } else if let Some(address) = self.ready_estimate(a) {
            (address, b)
        } else {
            self.estimate(a);
            let aside = self.hold();
            self.run("estimate_keep", &[aside]);
            (aside, b)
        };
        self.estimate(right);
        self.numbers_held = held;
        self.run(routine, &[left]);
    }

    /// The address of an estimate that takes no working out.
    fn ready_estimate(&mut self, expr: &Expr) -> Option<Operand> {
        match expr.op {
            Op::Constant(value) => Some(self.constant_estimate(value.to_f64())),
            Op::Kept(variable) => Some(self.kept(variable)),
            _ => None,
        }
    }

    fn constant_estimate(&mut self, value: f64) -> Operand {
        Operand::Address(self.constant("estimate", estimate_bytes(value).into(), false), 0)
    }

    fn kept(&mut self, variable: VariableId) -> Operand {
        let name = format!("kept_{}", variable.index());
        Operand::Address(self.global(&name, |name| Global::ram(name, Type::Byte, NUMBER_SIZE)), 0)
    }
}
