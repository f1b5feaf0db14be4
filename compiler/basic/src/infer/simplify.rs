//! Folds constants, and drops the conversions and checks that change nothing.

use msxc_decimal::Decimal;

use super::idioms;
use crate::expr::{Expr, Op};
use crate::range::Range;

pub fn simplify(expr: &mut Expr) {
    expr.args.iter_mut().for_each(simplify);
    if expr.range.is_empty() || expr.constant().is_some() {
        return;
    }
    if let Some(value) = folded(expr) {
        *expr = value.into();
    } else if let Some(index) = passed_through(expr) {
        let range = expr.range;
        *expr = expr.args.swap_remove(index);
        expr.range = expr.range.meet(range);
    } else if let Some(better) = idioms::rewritten(expr) {
        *expr = Expr { range: expr.range.meet(better.range), ..better };
    }
}

fn folded(expr: &Expr) -> Option<Decimal> {
    if let Some(value) = expr.range.constant() {
        return expr.is_harmless().then(|| value.into());
    }
    let a = expr.args.first()?.constant()?;
    let b = expr.args.get(1).and_then(Expr::constant);
    let bits = |operation: fn(i32, i32) -> Option<i32>| {
        operation(a.as_i16()?.into(), b?.as_i16()?.into()).map(Decimal::from)
    };
    match expr.op {
        Op::Add => a.add(b?).ok(),
        Op::Subtract => a.subtract(b?).ok(),
        Op::Multiply => a.multiply(b?).ok(),
        Op::Divide => a.divide(b?).ok(),
        Op::Power => a.power(b?).ok()?,
        Op::Negate => Some(-a),
        Op::Abs => Some(a.abs()),
        Op::Floor => Some(a.floor()),
        Op::Fix => Some(a.trunc()),
        Op::Single => a.to_single().ok(),
        Op::ToInteger => a.to_i16().ok().map(|integer| i32::from(integer).into()),
        Op::ToAddress => a.to_address().ok().map(|address| i32::from(address).into()),
        Op::Wrap => a.as_integer().map(|sum| i32::from(sum as i16).into()),
        Op::Remainder => bits(i32::checked_rem),
        Op::And => bits(|a, b| Some(a & b)),
        Op::Or => bits(|a, b| Some(a | b)),
        Op::Xor => bits(|a, b| Some(a ^ b)),
        _ => None,
    }
}

/// The argument that is the expression's value, if the rest can be left out.
fn passed_through(expr: &Expr) -> Option<usize> {
    let first = expr.args.first()?;
    let is = |index: usize, value: i32| expr.args[index].constant() == Some(value.into());
    let passes_first = match expr.op {
        Op::Add if is(0, 0) => return Some(1),
        Op::Multiply if is(0, 1) => return Some(1),
        Op::Add | Op::Subtract | Op::Or | Op::Xor => is(1, 0),
        Op::Multiply | Op::Divide | Op::Quotient | Op::FloorQuotient => is(1, 1),
        Op::ToInteger | Op::Wrap => first.range.is_integer(),
        Op::ToAddress => first.range.within(Range::UNSIGNED),
        Op::Index => first.range.within(Range::NATURAL),
        Op::Floor | Op::Fix => first.range.whole,
        Op::Single => first.range.within(Range::SIX_DIGITS),
        Op::Abs => first.range.low >= 0.0,
        Op::Below(_) => !expr.may_fail() && expr.args[1].is_harmless(),
        Op::Guess(range) => {
            let is_place = matches!(first.op, Op::Variable(_) | Op::Element(_));
            first.range.within(range) && (first.is_small || !is_place)
        }
        _ => false,
    };
    passes_first.then_some(0)
}
