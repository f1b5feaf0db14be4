//! What the operators and tests do to ranges.

use msxc_ir::{Binary, Test, Type, Unary};

use super::range::{Interval, Range, modulus};

fn by_parts(ty: Type, a: Range, b: Range, operation: impl Fn(Range, Range) -> Range) -> Range {
    if a.has_one_sign() && b.has_one_sign() {
        return operation(a, b);
    }
    let pairs = a.parts().flat_map(|a| b.parts().map(move |b| (a, b)));
    pairs.fold(Range::empty(ty), |all, (a, b)| all.join(operation(a, b)))
}

pub fn binary(operator: Binary, a: Range, b: Range) -> Range {
    if let (Some(left), Some(right)) = (a.as_constant(), b.as_constant()) {
        return Range::constant(a.ty, operator.evaluate(a.ty, left, right));
    }
    by_parts(a.ty, a, b, |a, b| match operator {
        Binary::Add => sum(a, b, false),
        Binary::Subtract => sum(a, b, true),
        Binary::Multiply => product(a, b),
        Binary::And | Binary::Or | Binary::Xor => bitwise(operator, a, b),
        Binary::Divide | Binary::Remainder => division(operator, a, a.unsigned(), b.unsigned()),
        Binary::DivideSigned | Binary::RemainderSigned => {
            division(operator, a, a.signed(), b.signed())
        }
        Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftRightSigned => shift(operator, a, b),
    })
}

fn sum(a: Range, b: Range, subtract: bool) -> Range {
    let exact = a.unsigned().combine(b.unsigned(), |a, b| if subtract { a - b } else { a + b });
    let known = ((a.zeros | a.ones) & (b.zeros | b.ones)).trailing_ones();
    let known = ((1u32 << known) - 1) as u16;
    let low = if subtract { a.ones.wrapping_sub(b.ones) } else { a.ones.wrapping_add(b.ones) };
    Range::loosely_wrapped(a.ty, exact).with_bits(!low & known, low & known)
}

fn product(a: Range, b: Range) -> Range {
    let zeros = (1u64 << (a.zeros.trailing_ones() + b.zeros.trailing_ones())) - 1;
    Range::wrapped(a.ty, a.signed().combine(b.signed(), |a, b| a * b)).with_bits(zeros as u16, 0)
}

fn bitwise(operator: Binary, a: Range, b: Range) -> Range {
    let (x, y, top) = (a.unsigned(), b.unsigned(), modulus(a.ty) - 1);
    let (low, high, zeros, ones) = match operator {
        Binary::And => (0, x.high.min(y.high), a.zeros | b.zeros, a.ones & b.ones),
        Binary::Or => (x.low.max(y.low), x.high + y.high, a.zeros & b.zeros, a.ones | b.ones),
        _ => (
            0,
            x.high + y.high,
            a.zeros & b.zeros | a.ones & b.ones,
            a.zeros & b.ones | a.ones & b.zeros,
        ),
    };
    Range::between(a.ty, low, high.min(top)).with_bits(zeros, ones)
}

/// Neither interval holds numbers of both signs.
fn division(operator: Binary, dividend: Range, a: Interval, b: Interval) -> Range {
    let ty = dividend.ty;
    let divisor = if b.low == 0 { Interval::new(1, b.high) } else { b };
    let (proper, by_zero) = if matches!(operator, Binary::Divide | Binary::DivideSigned) {
        (a.combine(divisor, |a, b| a / b), Range::constant(ty, ty.mask()))
    } else {
        let most = divisor.low.abs().max(divisor.high.abs()) - 1;
        (a.hull(Interval::new(0, 0)).meet(Interval::new(-most, most)), dividend)
    };
    Range::wrapped(ty, proper).join(if b.low == 0 { by_zero } else { Range::empty(ty) })
}

fn shift(operator: Binary, a: Range, count: Range) -> Range {
    let counts = Interval::new(count.unsigned().low.min(16), count.unsigned().high.min(16));
    let exact = match operator {
        Binary::ShiftLeft => a.signed().combine(counts, |a, count| a << count),
        Binary::ShiftRight => a.unsigned().combine(counts, |a, count| a >> count),
        _ => a.signed().combine(counts, |a, count| a >> count),
    };
    let range = Range::wrapped(a.ty, exact);
    let Some(count) = count.as_constant() else { return range };
    let shifted = |bits| operator.evaluate(a.ty, bits, count);
    range.with_bits(!shifted(!a.zeros & a.ty.mask()), shifted(a.ones))
}

pub fn unary(operator: Unary, a: Range) -> Range {
    let ty = operator.result();
    a.parts().fold(Range::empty(ty), |all, a| {
        let exact = match operator {
            Unary::ZeroExtend | Unary::Low => a.unsigned(),
            Unary::SignExtend => a.signed(),
            Unary::High => Interval::new(a.unsigned().low >> 8, a.unsigned().high >> 8),
        };
        all.join(
            Range::wrapped(ty, exact)
                .with_bits(!operator.evaluate(!a.zeros), operator.evaluate(a.ones)),
        )
    })
}

pub fn join(low: Range, high: Range) -> Range {
    by_parts(Type::Word, low, high, |low, high| {
        let exact = low.unsigned().combine(high.unsigned(), |low, high| high << 8 | low);
        Range::wrapped(Type::Word, exact)
            .with_bits(high.zeros << 8 | low.zeros, high.ones << 8 | low.ones)
    })
}

/// The operator whose result an overflow test asks about.
pub fn tested_operator(test: Test) -> Option<Binary> {
    match test {
        Test::Equal | Test::Below | Test::Less => None,
        Test::AddOverflows | Test::AddCarries => Some(Binary::Add),
        Test::SubtractOverflows => Some(Binary::Subtract),
        Test::MultiplyOverflows | Test::MultiplyCarries => Some(Binary::Multiply),
    }
}

/// How `test` reads a range, and the numbers that the type then holds.
fn reading(test: Test, range: Range) -> (Interval, Interval) {
    let full = Range::full(range.ty);
    match test {
        Test::Below | Test::AddCarries | Test::MultiplyCarries => {
            (range.unsigned(), full.unsigned())
        }
        _ => (range.signed(), full.signed()),
    }
}

/// The unwrapped results that an overflow test asks about, and those of them that fit.
fn exact_results(test: Test, a: Range, b: Range) -> (Interval, Interval) {
    let ((a, limits), (b, _)) = (reading(test, a), reading(test, b));
    let exact = match tested_operator(test) {
        Some(Binary::Add) => a.combine(b, |a, b| a + b),
        Some(Binary::Subtract) => a.combine(b, |a, b| a - b),
        _ => a.combine(b, |a, b| a * b),
    };
    (exact, exact.meet(limits))
}

/// The result of the operator that `test` asks about, where it does not overflow.
pub fn without_overflow(test: Test, a: Range, b: Range) -> Range {
    Range::wrapped(a.ty, exact_results(test, a, b).1)
}

/// A range within 0 and 1.
pub fn compare(test: Test, a: Range, b: Range) -> Range {
    if a.is_empty() || b.is_empty() {
        return Range::empty(Type::Byte);
    }
    let (may_fail, may_hold) = match test {
        Test::Equal => {
            (a.as_constant().is_none() || a.as_constant() != b.as_constant(), !a.meet(b).is_empty())
        }
        Test::Below | Test::Less => {
            let (a, b) = (reading(test, a).0, reading(test, b).0);
            (a.high >= b.low, a.low < b.high)
        }
        _ => {
            let (exact, fitting) = exact_results(test, a, b);
            (!fitting.is_empty(), exact != fitting)
        }
    };
    Range::between(Type::Byte, (!may_fail).into(), may_hold.into())
}

/// How one operand of a comparison stands to the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relation {
    pub test: Test,
    pub holds: bool,
    pub on_left: bool,
}

pub fn refine(value: Range, relation: Relation, other: Range) -> Range {
    let Relation { test, holds, on_left } = relation;
    if other.is_empty() {
        return other;
    } else if test == Test::Equal && holds {
        return value.meet(other);
    } else if test == Test::Equal {
        return other.as_constant().map_or(value, |bits| value.without(bits));
    }
    let (other, limits) = reading(test, other);
    let strict = i64::from(holds);
    let allowed = if holds == on_left {
        Interval::new(limits.low, other.high - strict)
    } else {
        Interval::new(other.low + strict, limits.high)
    };
    value.meet(Range::loosely_wrapped(value.ty, allowed))
}

/// The most steps of this size that can be taken without leaving `counter`; full if there is no end.
pub fn turns(counter: Range, step: i64) -> Range {
    let span = counter.tightest().span();
    if counter.is_empty() {
        Range::empty(Type::Word)
    } else if span + step < modulus(counter.ty) {
        Range::between(Type::Word, 0, span / step)
    } else {
        Range::full(Type::Word)
    }
}

/// The sum of up to `turns` numbers from `step`.
pub fn drift(turns: Range, step: Range) -> Range {
    let total = turns.unsigned().combine(step.signed(), |turns, step| turns * step);
    Range::wrapped(step.ty, total.hull(Interval::new(0, 0)))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use msxc_ir::Binary::*;
    use msxc_ir::Test::*;

    use super::*;

    /// A range, and a number in it.
    fn sample(dice: &mut Rng, ty: Type) -> (Range, u16) {
        let mut number = || {
            let centre = [0, 0, 128, 256, 0x8000, dice.u16(..)][dice.usize(..6)];
            centre.wrapping_add_signed(dice.i16(-9..9) << dice.u8(..3)) & ty.mask()
        };
        let members = [number(), number(), number()];
        let members = &members[..dice.usize(1..=3)];
        let range =
            members.iter().fold(Range::empty(ty), |all, &n| all.join(Range::constant(ty, n)));
        (range, members[0])
    }

    fn holds(range: Range, bits: u16) -> bool {
        range.join(Range::constant(range.ty, bits)) == range
    }

    #[test]
    fn every_result_lies_in_its_range() {
        let mut dice = Rng::with_seed(1);
        for ty in [Type::Byte, Type::Word].repeat(3000) {
            let ((a, x), (b, y)) = (sample(&mut dice, ty), sample(&mut dice, ty));
            let (byte, count) = sample(&mut dice, Type::Byte);
            for op in [
                Add,
                Subtract,
                Multiply,
                Divide,
                Remainder,
                DivideSigned,
                RemainderSigned,
                And,
                Or,
                Xor,
            ] {
                assert!(holds(binary(op, a, b), op.evaluate(ty, x, y)), "{op:?} {a:?} {b:?}");
            }
            for op in [ShiftLeft, ShiftRight, ShiftRightSigned] {
                assert!(
                    holds(binary(op, a, byte), op.evaluate(ty, x, count)),
                    "{op:?} {a:?} {byte:?}"
                );
            }
            for op in [Unary::ZeroExtend, Unary::SignExtend, Unary::Low, Unary::High] {
                assert!(op.result() == ty || holds(unary(op, a), op.evaluate(x)), "{op:?} {a:?}");
            }
            for test in [Equal, Below, Less] {
                let relation = |on_left| Relation { test, holds: test.evaluate(ty, x, y), on_left };
                assert!(holds(compare(test, a, b), relation(true).holds.into()));
                assert!(
                    holds(refine(a, relation(true), b), x)
                        && holds(refine(b, relation(false), a), y)
                );
            }
            for test in
                [AddOverflows, SubtractOverflows, MultiplyOverflows, AddCarries, MultiplyCarries]
            {
                let (overflows, op) = (test.evaluate(ty, x, y), tested_operator(test).unwrap());
                assert!(holds(compare(test, a, b), overflows.into()));
                assert!(overflows || holds(without_overflow(test, a, b), op.evaluate(ty, x, y)));
            }
            assert!(holds(a.join(b).widened(b, &[7, -3]), x));
        }
    }
}
