//! Quicker ways to the same results.

use msxc_decimal::Decimal;

use crate::expr::{Expr, Op, call};
use crate::range::Range;
use crate::runtime::Gives;
use crate::syntax::ast::Relation;

/// Folding `STRING$` past this length would cost more ROM than it saves.
const LONGEST_REPEAT: usize = 32;

/// The caller narrows the result to the range of `expr`.
pub fn rewritten(expr: &Expr) -> Option<Expr> {
    match (&expr.op, &expr.args[..]) {
        (Op::Floor, [inner]) => whole_part(inner, true),
        (Op::Fix, [inner]) => whole_part(inner, false),
        (Op::ToInteger | Op::ToAddress, [inner])
            if inner.range.low >= 0.0 || expr.op == Op::ToInteger =>
        {
            let range = inner.range.stepped(f64::trunc);
            let is_safe = expr.op == Op::ToInteger || range.is_integer();
            let whole = whole_part(inner, false).filter(|_| is_safe)?;
            Some(expr.op.clone().of([Expr { range, ..whole }]))
        }
        (Op::Subtract, [a, b]) if !expr.is_sum_of_words() => Some(a.clone().plus(-b.constant()?)),
        // A variable may well hold a small integer, which dividing keeps small if it can.
        (Op::Divide, [a, b])
            if !a.range.whole && !matches!(a.op, Op::Variable(_) | Op::Element(_)) =>
        {
            Some(Op::Multiply.of([a.clone(), b.constant()?.exact_reciprocal()?.into()]))
        }
        (Op::Power, [a, b]) if b.range.constant() == Some(2) && b.is_harmless() => {
            a.variable().map(|_| Op::Multiply.of([a.clone(), a.clone()]))
        }
        (&Op::Compare(relation), [a, b]) if relation.less == relation.greater => {
            colour_test(relation, a, b).or_else(|| {
                let operands = divisibility(a, b)
                    .filter(|both| both.iter().all(|each| each.range.is_integer()))?;
                let range = operands[0].range.remainder(operands[1].range);
                Some(with_range(Op::Remainder.of(operands.map(Expr::clone)), range).is(relation, 0))
            })
        }
        (&Op::CompareText(relation), [a, b]) => compare_text(relation, a, b),
        (Op::Length, [text]) => Some((literal(text)?.len() as i32).into()),
        (&Op::Call(routine, gives), arguments) => {
            folded_text(routine, arguments).or_else(|| better_call(routine, gives, arguments))
        }
        _ => None,
    }
}

/// `inner` without its fraction, which goes downwards if `floors`, and otherwise towards zero.
fn whole_part(inner: &Expr, floors: bool) -> Option<Expr> {
    let is_natural = |expr: &Expr| expr.range.within(Range::NATURAL);
    let scale = |product: &Expr| match (&product.op, &product.args[..]) {
        (Op::Multiply, [Expr { op: Op::Random, .. }, n]) if is_natural(n) && n.is_harmless() => {
            Some(n.clone())
        }
        (Op::Multiply, [n, Expr { op: Op::Random, .. }]) if is_natural(n) => Some(n.clone()),
        _ => None,
    };
    let natural = Gives::Integer(Range::NATURAL);
    match (&inner.op, &inner.args[..]) {
        (Op::Divide, [a, b]) => quotient(a, b, floors),
        (Op::Multiply, [a, b]) => match scale(inner) {
            Some(n) => Some(call("random_below", natural, [n])),
            None => {
                let factor = b.constant()?;
                let divisor = Decimal::ONE.divide(factor).ok()?;
                let is_exact = divisor.exact_reciprocal() == Some(factor);
                let divisor = Some(Expr::from(divisor)).filter(|_| is_exact)?;
                quotient(a, &divisor, floors).or_else(|| {
                    let ratio =
                        Expr { range: inner.range, ..Op::Divide.of([a.clone(), divisor.clone()]) };
                    (floors && is_natural(&divisor)).then(|| Op::Floor.of([ratio]))
                })
            }
        },
        (Op::Add, [a, b]) if inner.range.high < 32767.0 => {
            let (n, base) = scale(a).map(|n| (n, b)).or_else(|| Some((scale(b)?, a)))?;
            let is_fit = is_natural(base) || floors && base.range.is_integer();
            let gives =
                Gives::Integer(base.range.plus(n.range.join(Range::ZERO)).meet(Range::INTEGER));
            (is_fit && base.is_harmless() && n.is_harmless())
                .then(|| call("random_between", gives, [n, base.clone()]))
        }
        _ => None,
    }
}

/// A quotient of integers is never so near a whole number that its last digits matter.
fn quotient(a: &Expr, b: &Expr, floors: bool) -> Option<Expr> {
    let is_unsigned = |expr: &Expr| expr.range.within(Range::UNSIGNED);
    let are_integers = a.range.is_integer() && b.range.is_integer();
    let op = match floors {
        _ if is_unsigned(a) && is_unsigned(b) => Op::Quotient,
        false if are_integers => Op::Quotient,
        true if are_integers && b.range.low >= 0.0 => {
            return Some(with_range(Op::FloorQuotient.of([a.clone(), b.clone()]), Range::INTEGER));
        }
        _ => return None,
    };
    Some(op.of([a.clone(), b.clone()]))
}

fn literal(expr: &Expr) -> Option<&[u8]> {
    match &expr.op {
        Op::Literal(text) => Some(text),
        Op::Descriptor => literal(&expr.args[0]),
        _ => None,
    }
}

fn with_range(expr: Expr, range: Range) -> Expr {
    Expr { range, ..expr }
}

fn integer_call<const N: usize>(routine: &'static str, range: Range, arguments: [Expr; N]) -> Expr {
    with_range(call(routine, Gives::Integer(range), arguments), range)
}

/// `POINT(X,Y)=C`, which seldom needs to look at the pixel itself.
fn colour_test(relation: Relation, point: &Expr, colour: &Expr) -> Option<Expr> {
    let (Op::Call("basic_point", _), [x, y]) = (&point.op, &point.args[..]) else { return None };
    let both_nibbles = with_range(Op::Multiply.of([colour.clone(), 17.into()]), Range::BYTE);
    let test = integer_call("point_is", Range::whole(0, 1), [x.clone(), y.clone(), both_nibbles]);
    colour.range.within(Range::whole(0, 15)).then(|| test.is(relation.negated(), 0))
}

/// `A` and `B` as the left side has them, if the two sides are `A/B` and its whole part.
pub fn divisibility<'a>(left: &'a Expr, right: &'a Expr) -> Option<[&'a Expr; 2]> {
    let operands = |side: &'a Expr| {
        let ratio = if matches!(side.op, Op::Floor | Op::Fix) { &side.args[0] } else { side };
        let divides = matches!(ratio.op, Op::Divide | Op::Quotient | Op::FloorQuotient);
        divides.then(|| [&ratio.args[0], &ratio.args[1]])
    };
    let ([a, b], [c, d]) = (operands(left)?, operands(right)?);
    let one_is_exact = (left.op == Op::Divide) != (right.op == Op::Divide);
    (one_is_exact && a.same(c) && b.same(d) && left.is_repeatable()).then_some([a, b])
}

/// The code of the first character of a `MID$`, or -1, and the length that it asks for.
fn first_code(text: &Expr) -> Option<(Expr, i16)> {
    let (Op::Call("string_mid", _), [whole, start, length]) = (&text.op, &text.args[..]) else {
        return None;
    };
    let code = integer_call("string_byte", Range::whole(-1, 255), [whole.clone(), start.clone()]);
    Some((code, length.constant()?.as_i16().filter(|&length| length > 0)?))
}

fn compare_text(relation: Relation, a: &Expr, b: &Expr) -> Option<Expr> {
    match literal(b)? {
        [] => Some(with_range(Op::Length.of([a.clone()]), Range::BYTE).is(relation, 0)),
        &[wanted] => {
            if let Some((code, 1)) = first_code(a) {
                return Some(code.is(relation, i32::from(wanted)));
            }
            let operands = [a.clone().descriptor(), i32::from(wanted).into()];
            let test = integer_call("string_is", Range::whole(0, 1), operands);
            (relation.less == relation.greater).then(|| test.is(relation.negated(), 0))
        }
        _ => None,
    }
}

fn folded_text(routine: &str, arguments: &[Expr]) -> Option<Expr> {
    let number = |index: usize| u8::try_from(arguments[index].constant()?.as_i16()?).ok();
    let text = match routine {
        "string_chr" => vec![number(0)?],
        "string_repeat" => {
            Some(vec![number(0)?; number(1)?.into()]).filter(|text| text.len() <= LONGEST_REPEAT)?
        }
        "string_concat" => [literal(&arguments[0])?, literal(&arguments[1])?].concat(),
        "string_asc" => return Some(i32::from(*literal(&arguments[0])?.first()?).into()),
        _ => return None,
    };
    (text.len() <= u8::MAX.into()).then(|| Op::Literal(text).of([]))
}

fn better_call(routine: &str, gives: Gives, arguments: &[Expr]) -> Option<Expr> {
    let first = arguments.first()?;
    let inner = first.args.first().filter(|_| matches!(first.op, Op::ByAddress | Op::Descriptor));
    let integer = || inner.filter(|number| number.range.is_integer()).cloned();
    Some(match (routine, inner.map(|inner| (&inner.op, &inner.args[..]))) {
        ("print_number", _) => call("print_integer", gives, [integer()?]),
        ("number_text", _) => call("integer_text", gives, [integer()?]),
        ("number_rnd", _) if inner.is_some_and(|n| n.range.low > 0.0 && n.is_harmless()) => {
            Op::Random.of([])
        }
        ("number_atn", Some((Op::Divide, [a, b]))) if !a.range.whole || !b.range.whole => {
            call("number_atn_ratio", gives, [a.clone().by_address(), b.clone().by_address()])
        }
        ("print_string", Some((Op::Call("string_chr", _), [code]))) => {
            call("print_char", gives, [code.clone()])
        }
        ("string_asc", _) => first_code(inner?)?.0.below(256),
        ("basic_screen", _) => {
            let modes = ["basic_screen_0", "basic_screen_1", "basic_screen_2", "basic_screen_3"];
            call(modes.get(usize::try_from(first.constant()?.as_i16()?).ok()?)?, gives, [])
        }
        _ => return None,
    })
}
