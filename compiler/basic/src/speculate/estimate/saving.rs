//! Roughly how many cycles an estimate saves.

use crate::expr::{Expr, Op};
use crate::speculate::likely::Likely;

/// A smaller gain is not worth the ROM.
pub const WORTHWHILE: i32 = 7000;

const CONVERSION: i32 = 2500;
const SUM: i32 = 800;
const SHORT_PRODUCT: i32 = 2500;
const LONG_PRODUCT: i32 = 6000;
const SHORT_QUOTIENT: i32 = 5000;
const LONG_QUOTIENT: i32 = 13_000;
const ROOT: i32 = 14_000;
const CURVE: i32 = 22_000;

/// For `decision`, such as `INT(X)` or `X<Y`, or for the value of an assignment.
pub fn saving(likely: &Likely, decision: &Expr, is_kept: &impl Fn(&Expr) -> bool) -> i32 {
    let below = |expr: &Expr| expr.args.iter().map(|each| of_value(likely, each, is_kept)).sum();
    match (&decision.op, &decision.args[..]) {
        _ if decision.is_estimable() => of_value(likely, decision, is_kept),
        // The whole part of this quotient needs no decimal division.
        (Op::Floor | Op::Fix | Op::ToInteger, [ratio])
            if ratio.op == Op::Divide && likely.is_integer(&ratio.args[1], false) =>
        {
            below(ratio)
        }
        _ => below(decision),
    }
}

fn of_value(likely: &Likely, expr: &Expr, is_kept: &impl Fn(&Expr) -> bool) -> i32 {
    let is_short = |expr: &Expr| expr.constant().is_some() || likely.is_integer(expr, false);
    let own = match (&expr.op, &expr.args[..]) {
        _ if is_kept(expr) || is_short(expr) => return 0,
        _ if !expr.is_estimable() => return -CONVERSION,
        (Op::Add | Op::Subtract, _) => SUM,
        (Op::Multiply, [a, b]) if is_short(a) || is_short(b) => SHORT_PRODUCT,
        (Op::Multiply | Op::Power, _) => LONG_PRODUCT,
        (Op::Divide, [_, b]) if is_short(b) => SHORT_QUOTIENT,
        (Op::Divide, _) => LONG_QUOTIENT,
        (Op::Call("number_sqr", _), _) => ROOT,
        (Op::Call(..), _) => CURVE,
        _ => 0,
    };
    own + expr.args.iter().map(|argument| of_value(likely, argument, is_kept)).sum::<i32>()
}
