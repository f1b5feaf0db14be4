//! Narrower guesses, for variables that are used as places on the screen.

use super::guess;
use crate::expr::{Expr, Op};
use crate::range::Range;

const ROWS: Range = Range::whole(0, 31);
const VRAM: Range = Range::whole(0, 0x3FFF);
/// What may be added to a row or a column and is still likely to leave it on the screen.
const STEP: Range = Range::whole(-2, 2);
/// A constant past this is taken for the start of a table.
const LEAST_BASE: f64 = 1000.0;

/// Whether inference knows next to nothing of it.
fn is_wide(expr: &Expr) -> bool {
    expr.range.high - expr.range.low > VRAM.high
}

/// Takes the variable in a coordinate such as `X+DX` to be one that keeps it `on_screen`.
pub fn guess_pixel(coordinate: &mut Expr, on_screen: Range) {
    match (is_wide(coordinate), &coordinate.op, &mut coordinate.args[..]) {
        (true, Op::Variable(_), _) => *coordinate = guess(coordinate.clone(), on_screen),
        (true, Op::Add, [a, b]) if b.range.within(Range::whole(-16, 16)) => {
            guess_pixel(a, on_screen.between(-b.range.low, on_screen.high - b.range.high));
        }
        _ => {}
    }
}

/// In an address such as `6144+Y*32+X`, takes `X` and `Y` for bytes: then no sum can overflow.
pub fn guess_address(address: &mut Expr) {
    if let Some(tile) = as_tile(address) {
        *address = tile;
    } else if address.parts().any(|part| part.op == Op::Multiply && !part.range.is_word()) {
        let has_base = address.parts().any(is_base);
        let guesses = [Some(Range::BYTE), (!has_base).then_some(VRAM)];
        guess_terms(address, &mut guesses.into_iter().flatten().collect());
    }
}

fn is_base(term: &Expr) -> bool {
    term.constant().is_some() && term.range.low > LEAST_BASE
}

fn terms(sum: &Expr) -> Vec<&Expr> {
    match sum.op {
        Op::Add => sum.args.iter().flat_map(terms).collect(),
        _ => vec![sum],
    }
}

fn sum(a: Expr, b: Expr) -> Expr {
    Expr { range: a.range.plus(b.range), ..a.plus(b) }
}

/// A place in a name table, as its start, its row and its column, each with its step.
fn as_tile(address: &Expr) -> Option<Expr> {
    let (constants, rest): (Vec<_>, Vec<_>) =
        terms(address).into_iter().partition(|term| term.constant().is_some());
    let (products, columns): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|term| term.op == Op::Multiply);
    let [Expr { args: factors, .. }] = products[..] else { return None };
    let (row, width) = [(0, 1), (1, 0)].into_iter().find_map(|(row, width)| {
        let width = factors[width].constant()?.as_i16().filter(|width| [32, 40].contains(width));
        Some((&factors[row], i32::from(width?)))
    })?;
    let can_reorder = address.parts().filter(|part| part.may_fail()).count() <= 1;
    if !can_reorder || !is_wide(address) || !constants.iter().any(|term| is_base(term)) {
        return None;
    }
    let row = coordinate(&terms(row), ROWS)?;
    let rows = Expr {
        range: ROWS.times(Range::whole(width, width)),
        ..Op::Multiply.of([row, width.into()])
    };
    let column = coordinate(&columns, Range::whole(0, width - 1))?;
    Some(constants.into_iter().cloned().fold(sum(rows, column), sum))
}

fn coordinate(terms: &[&Expr], range: Range) -> Option<Expr> {
    let (steps, places): (Vec<&Expr>, Vec<_>) =
        terms.iter().partition(|term| term.range.within(STEP));
    let [place] = places[..] else { return None };
    let stepped = steps.into_iter().cloned().fold(guess(place.clone(), range), sum);
    Some(if terms.len() > 1 { guess(stepped, range) } else { stepped })
}

/// Gives the wide places in a sum the `guesses`, last first. Any others are taken to be steps.
fn guess_terms(sum: &mut Expr, guesses: &mut Vec<Range>) {
    let range = match (is_wide(sum), &sum.op, &mut sum.args[..]) {
        (true, Op::Variable(_) | Op::Element(_), _) => {
            return *sum = guess(sum.clone(), guesses.pop().unwrap_or(Range::SIGNED_BYTE));
        }
        (_, Op::Add | Op::Subtract, [a, b]) => {
            guess_terms(a, guesses);
            guess_terms(b, guesses);
            a.range.plus(if sum.op == Op::Add { b.range } else { b.range.negated() })
        }
        (_, Op::Multiply, [a, b]) => {
            guess_terms(a, &mut vec![Range::BYTE]);
            guess_terms(b, &mut vec![Range::BYTE]);
            a.range.times(b.range)
        }
        _ => return,
    };
    sum.range = sum.range.meet(range);
}
