//! Comparisons.

use msxc_ir::{Binary, Condition, Operand, Test, Type};

use super::Lowerer;
use crate::expr::{Expr, Op};
use crate::range::Range;
use crate::syntax::ast::Relation;

impl Lowerer<'_> {
    /// Whether an expression is other than 0.
    pub(super) fn condition(&mut self, expr: &Expr) -> Condition {
        match (&expr.op, &expr.args[..]) {
            (&Op::Compare(relation), [a, b]) => self.comparison(relation, a, b),
            (&Op::CompareText(relation), [a, b]) => {
                let texts = [self.descriptor(a), self.descriptor(b)];
                if relation.less == relation.greater {
                    let is_equal = self.ask("string_equal", &texts);
                    return related(relation.negated(), Test::Below, is_equal, Operand::Byte(0));
                }
                let order = self.ask("string_compare", &texts);
                by_sign(relation, order)
            }
            _ => self.comparison(Relation::UNEQUAL, expr, &0.into()),
        }
    }

    fn comparison(&mut self, relation: Relation, a: &Expr, b: &Expr) -> Condition {
        if let Some(condition) = self.nearness(relation, a, b) {
            return condition;
        }
        let both = a.range.join(b.range);
        let only_equality = relation.less == relation.greater;
        let width = both.high - both.low;
        if both.is_word() || only_equality && width < 65536.0 && a.is_modular() && b.is_modular() {
            let ty = if width < 256.0 && (only_equality || both.ty() == Type::Byte) {
                Type::Byte
            } else {
                Type::Word
            };
            let test = if both.low < 0.0 { Test::Less } else { Test::Below };
            return related(relation, test, self.integer(a, ty), self.integer(b, ty));
        }
        let order = match b.constant().is_some_and(|value| value.is_zero()) {
            true => self.sign(a),
            false => {
                let operands = self.operands(a, b);
                self.ask("number_compare", &operands)
            }
        };
        by_sign(relation, order)
    }

    /// `ABS(d) < n` is one unsigned comparison of `d + n - 1`.
    fn nearness(&mut self, relation: Relation, a: &Expr, b: &Expr) -> Option<Condition> {
        let difference = a.args.first().filter(|d| a.op == Op::Abs && d.is_modular())?;
        let bound = i32::from(b.constant()?.as_i16()?);
        let (reach, is_inside) = match relation {
            Relation::LESS | Relation::AT_LEAST => (bound - 1, relation.less),
            Relation::AT_MOST | Relation::GREATER => (bound, relation.less),
            _ => return None,
        };
        let fits = |ty: &Type| {
            let most = i32::from(ty.mask()) - reach;
            (0..most).contains(&reach) && difference.range.within(Range::whole(-most, most))
        };
        let ty = [Type::Byte, Type::Word].into_iter().find(fits)?;
        let value = self.integer(difference, ty);
        let moved = self.code.binary_with(Binary::Add, value, reach);
        let inside = Condition::below(moved, Operand::constant(ty, 2 * reach + 1));
        Some(if is_inside { inside } else { !inside })
    }
}

/// `order` is -1, 0 or 1.
fn by_sign(relation: Relation, order: Operand) -> Condition {
    let is = |sign: i8| Condition::equal(order, Operand::Byte(sign as u8));
    match relation {
        Relation::LESS => is(-1),
        Relation::EQUAL => is(0),
        Relation::GREATER => is(1),
        Relation { less: true, equal: true, greater: true } => Condition::ALWAYS,
        _ => !by_sign(relation.negated(), order),
    }
}

fn related(relation: Relation, order: Test, a: Operand, b: Operand) -> Condition {
    match relation {
        Relation::LESS => Condition::new(order, a, b),
        Relation::EQUAL => Condition::equal(a, b),
        Relation::GREATER => Condition::new(order, b, a),
        Relation { less: true, equal: true, greater: true } => Condition::ALWAYS,
        _ => !related(relation.negated(), order, a, b),
    }
}
