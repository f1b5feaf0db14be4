//! The Z80 routines agree with the compiler's folding.

use fastrand::Rng;
use msxc_decimal::{Decimal, Error};

use crate::bench::{Bench, any_number, number};

type Operator = fn(Decimal, Decimal) -> Result<Decimal, Error>;

/// Puts a number in a cell or the accumulator, in either of its forms.
fn place(bench: &mut Bench, random: &mut Rng, cell: &str, value: Decimal) -> u16 {
    bench.rig.write(cell, &if random.u8(..4) == 0 { value.to_bcd() } else { value.to_bytes() })
}

fn agrees(routine: &str, twin: Operator, right_of: fn(&mut Rng, Decimal) -> Decimal) {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(7));
    for round in 0..6000 {
        let left = any_number(&mut random);
        let right = right_of(&mut random, left);
        let cells = [["left", "right"], ["number_result", "right"], ["left", "number_result"]];
        let [first, second] = cells[round % 3];
        let first = place(&mut bench, &mut random, first, left);
        let second = place(&mut bench, &mut random, second, right);
        let expected = twin(left, right).map_err(Error::code);
        assert_eq!(bench.number(routine, &[first, second]), expected, "{routine} {left}, {right}");
    }
}

/// Often close to the left operand, so that digits cancel.
fn partner(random: &mut Rng, left: Decimal) -> Decimal {
    let other = any_number(random);
    match random.u8(..8) {
        0 => left,
        1 => left.add(other).unwrap_or(other),
        2 => other.subtract(left).unwrap_or(other),
        _ => other,
    }
}

#[test]
fn sums_and_differences() {
    agrees("number_add", Decimal::add, partner);
    agrees("number_subtract", Decimal::subtract, partner);
}

#[test]
fn products() {
    agrees("number_multiply", Decimal::multiply, partner);
}

#[test]
fn quotients() {
    agrees("number_divide", Decimal::divide, partner);
    agrees("number_int_divide", |left, right| Ok(left.divide(right)?.floor()), partner);
}

#[test]
fn whole_powers() {
    let power: Operator = |base, exponent| Ok(base.power(exponent)?.unwrap());
    agrees("number_power", power, |random, _| random.i32(-6..12).into());
    let mut bench = Bench::new();
    let two = bench.put("left", 2.into());
    assert_eq!(bench.number("number_power_integer", &[two, -2i16 as u16]), Ok(number(".25")));
}

#[test]
fn comparisons_and_loops() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(8));
    for _ in 0..4000 {
        let (value, step) = (any_number(&mut random), any_number(&mut random));
        let limit = partner(&mut random, value);
        let variable = place(&mut bench, &mut random, "left", value);
        let frame = bench.rig.write("right", &[step.to_bytes(), limit.to_bytes()].concat());
        let order = bench.word("number_compare", &[variable, frame + 8]).unwrap();
        assert_eq!(order as i8, value.cmp(&limit) as i8, "{value} against {limit}");
        let Ok(next) = value.add(step) else { continue };
        let again = next.cmp(&limit) != step.cmp(&Decimal::ZERO);
        assert_eq!(bench.word("number_next", &[variable, frame]), Ok(again.into()));
        assert_eq!(bench.number_at(variable), next, "{value} + {step}");
    }
}

#[test]
fn whole_parts_words_and_singles() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(9));
    let edges = ["32767.9", "-32768.9", "-32767.5", "32768.5", "65535.5", "9.999999E62", "-1E-9"];
    for value in (0..4000).map(|_| any_number(&mut random)).chain(edges.map(number)) {
        let single = value.to_single().map_err(Error::code);
        for (routine, expected) in [
            ("number_int", Ok(value.floor())),
            ("number_fix", Ok(value.trunc())),
            ("number_abs", Ok(value.abs())),
            ("number_negate", Ok(-value)),
            ("number_single", single),
        ] {
            assert_eq!(bench.apply(routine, &[value]), expected, "{routine} {value}");
        }
        let (cell, store) = (bench.put("left", value), bench.rig.address("right"));
        for (routine, expected) in [
            ("number_to_integer", value.to_i16().map(|word| word as u16)),
            ("number_floor_integer", value.floor().to_i16().map(|word| word as u16)),
            ("number_to_address", value.to_address()),
        ] {
            let expected = expected.map_err(Error::code);
            assert_eq!(bench.word(routine, &[cell]), expected, "{routine} {value}");
        }
        let small = bench.call("number_as_small", &[cell]).unwrap();
        assert_eq!((small[1] == 0).then_some(small[0] as i16), value.as_i16(), "{value}");
        let stored = bench.call("number_store_single", &[cell, store]);
        assert_eq!(stored.and_then(|_| bench.number("number_load_single", &[store])), single);
    }
    for word in [0, 32767, 32768, 65535] {
        assert_eq!(bench.number("number_from_unsigned", &[word]), Ok(i32::from(word).into()));
    }
}

#[test]
fn cycles_stay_within_their_records() {
    let (mut bench, mut over) = (Bench::new(), Vec::new());
    for line in include_str!("cycles.txt").lines().skip(1) {
        let words: Vec<_> = line.split_whitespace().collect();
        let operands: Vec<_> = words[2..].iter().map(|text| number(text)).collect();
        bench.apply(words[1], &operands).unwrap();
        if bench.cycles > words[0].parse().unwrap() {
            over.push(format!("{} {}", bench.cycles, words[1..].join(" ")));
        }
    }
    assert!(over.is_empty(), "\n{}", over.join("\n"));
}
