//! An estimate's bound holds the decimal that it stands for, and its verdicts are the decimal's.

use fastrand::Rng;
use msxc_decimal::{Decimal, estimate_bytes};

use crate::bench::{Bench, Failure, any_number, number};

const UNARY: [&str; 11] =
    ["sin", "cos", "tan", "atn", "sqr", "exp", "log", "negate", "abs", "single", "square"];
const BINARY: [&str; 4] = ["add", "subtract", "multiply", "divide"];

/// The least and most that the accumulator may stand for, unless it is lost.
fn bounds(bench: &Bench) -> Option<[f64; 2]> {
    let bytes = bench.rig.read("estimate", 8);
    let size = f64::from(u32::from_le_bytes([bytes[5], bytes[6], bytes[7], 0]));
    let error = f64::from(u16::from_le_bytes([bytes[3], bytes[4]]));
    assert!(error < 16384.0, "{bytes:02X?}");
    let middle = if bytes[2] < 0x80 { size } else { -size };
    let unit = 2f64.powi(i32::from(bytes[1] as i8) - 24);
    (bytes[0] == 0).then_some([(middle - error) * unit, (middle + error) * unit])
}

fn load(bench: &mut Bench, random: &mut Rng) -> Decimal {
    let value = match random.u8(..4) {
        0 => any_number(random),
        1 => random.i32(-300..300).into(),
        _ => number(&format!("{:E}", (random.f64() - 0.4) * 4f64.powi(random.i32(-2..6)))),
    };
    let (routine, bytes) = match random.u8(..4) {
        0 => ("estimate_load", estimate_bytes(value.to_f64())),
        _ => ("estimate_number", value.to_bytes()),
    };
    let cell = bench.rig.write("left", &bytes);
    bench.call(routine, &[cell]).unwrap();
    value
}

/// Leaves an estimate of a random formula in the accumulator, and gives the formula's decimal.
fn formula(bench: &mut Bench, random: &mut Rng, depth: u16) -> Result<Decimal, Failure> {
    let (name, exact) = match random.u8(..5) {
        kind if kind == 0 || depth == 0 => ("load", Ok(load(bench, random))),
        1 | 2 => {
            let (name, x) = (*random.choice(&UNARY).unwrap(), formula(bench, random, depth - 1));
            bench.call(&format!("estimate_{name}"), &[]).unwrap();
            let exact = x.and_then(|x| match name {
                "square" => bench.apply("number_multiply", &[x, x]),
                _ => bench.apply(&format!("number_{name}"), &[x]),
            });
            (name, exact)
        }
        _ => {
            let (name, a) = (*random.choice(&BINARY).unwrap(), formula(bench, random, depth - 1));
            let kept = bench.rig.read("estimate", 8);
            let b = formula(bench, random, depth - 1);
            let cell = bench.rig.write("left", &kept);
            bench.call(&format!("estimate_{name}"), &[cell]).unwrap();
            (name, a.and_then(|a| bench.apply(&format!("number_{name}"), &[a, b?])))
        }
    };
    if let Some([least, most]) = bounds(bench) {
        let value = |exact: Decimal| exact.as_i16().map_or(exact.to_f64(), f64::from);
        let holds = exact.is_ok_and(|exact| (least..=most).contains(&value(exact)));
        assert!(holds, "{name} gives {exact:?}, not {least} to {most}");
    }
    exact
}

#[test]
fn bounds_hold_and_verdicts_are_right() {
    const ROUNDS: usize = 4000;
    let (mut bench, mut random, mut settled) = (Bench::new(), Rng::with_seed(11), 0);
    for _ in 0..ROUNDS {
        let exact = formula(&mut bench, &mut random, 3).ok();
        for (routine, verdict) in [
            ("estimated_floor", exact.and_then(|x| x.floor().as_i16())),
            ("estimated_fix", exact.and_then(|x| x.trunc().as_i16())),
            ("estimated_sign", exact.map(|x| i16::from(x.cmp(&Decimal::ZERO) as u8))),
        ] {
            if let [result, 0] = bench.call(routine, &[]).unwrap()[..] {
                assert_eq!(Some(result as i16), verdict, "{routine} {exact:?}");
                settled += 1;
            }
        }
    }
    assert!(settled > 3 * ROUNDS / 2, "only {settled} verdicts");
}

/// The worst places are between the points of a table, so each step is tried at its middle.
#[test]
fn curves_are_within_their_bounds_and_close() {
    type Curve = fn(f64) -> f64;
    let mut bench = Bench::new();
    let curves: [(&str, Curve, f64); 6] = [
        ("sin", f64::sin, std::f64::consts::FRAC_PI_2),
        ("cos", f64::cos, std::f64::consts::FRAC_PI_2),
        ("atn", f64::atan, 1.0),
        ("sqr", f64::sqrt, 1.0),
        ("exp", f64::exp, -std::f64::consts::LN_2),
        ("log", f64::ln, 1.0),
    ];
    for (name, curve, span) in curves {
        for x in (1..2048).map(|step| f64::from(step) / 512.0 * span) {
            bench.rig.write("estimate", &estimate_bytes(x));
            bench.call(&format!("estimate_{name}"), &[]).unwrap();
            let [least, most] = bounds(&bench).unwrap();
            let is_good = (least..=most).contains(&curve(x)) && most - least < 4e-4;
            assert!(is_good, "{name} {x} is {}, not {least} to {most}", curve(x));
        }
    }
}
