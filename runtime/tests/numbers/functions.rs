//! RND, and the functions that are held to so many digits rather than to the interpreter's last.

use fastrand::Rng;
use msxc_decimal::Decimal;

use crate::bench::{Bench, any_number, number};

fn between(random: &mut Rng, low: f64, high: f64) -> Decimal {
    number(&format!("{:.*E}", random.usize(1..20), low + random.f64() * (high - low)))
}

/// Half of the twelfth digit of a number that begins with 1 is 5E-12 of it; with 9, 5E-13.
const TOLERANCE: f64 = 5e-13;

fn assert_close(bench: &mut Bench, routine: &str, operands: &[Decimal], truth: f64, scale: f64) {
    let ours = bench.apply(routine, operands).unwrap();
    let error = (ours.to_f64() - truth).abs();
    assert!(error <= TOLERANCE * scale.abs(), "{routine} {operands:?} is {truth}, not {ours}");
}

#[test]
fn roots_logarithms_and_powers_have_twelve_digits() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(3));
    for _ in 0..600 {
        let x = any_number(&mut random).abs().max(number("1E-40"));
        let (root, angle) = (x.to_f64().sqrt(), x.to_f64().atan());
        assert_close(&mut bench, "number_sqr", &[x], root, root / 9.0);
        assert_close(&mut bench, "number_atn", &[-x], -angle, angle);
        let run = between(&mut random, -3.0, 3.0).multiply(x.min(1000.into())).unwrap();
        let angle = (x.to_f64() / run.to_f64()).atan();
        assert_close(&mut bench, "number_atn_ratio", &[x, run], angle, angle);
        let near_one = Decimal::ONE.add(x.min(number(".5"))).unwrap();
        for x in [x, near_one] {
            let less_one = x.subtract(Decimal::ONE).unwrap().to_f64();
            let log = if less_one.abs() < 0.1 { less_one.ln_1p() } else { x.to_f64().ln() };
            assert_close(&mut bench, "number_log", &[x], log, log);
        }
        let reach = *random.choice(&[1e-6, 1.0, 10.0, 145.0]).unwrap();
        let y = between(&mut random, -reach, reach);
        assert_close(&mut bench, "number_exp", &[y], y.to_f64().exp(), y.to_f64().exp());
        let (x, y) = (between(&mut random, 0.01, 1000.0), between(&mut random, -9.0, 9.0));
        let power = x.to_f64().powf(y.to_f64());
        assert_close(&mut bench, "number_power", &[x, y], power, power);
    }
}

#[test]
fn circular_functions_have_twelve_digits() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(4));
    for _ in 0..1500 {
        let reach = *random.choice(&[1e-9, 0.02, 1.0, 1.0]).unwrap();
        let x = between(&mut random, -reach, reach);
        let (sin, cos) = x.to_f64().sin_cos();
        assert_close(&mut bench, "number_sin", &[x], sin, sin);
        assert_close(&mut bench, "number_cos", &[x], cos, cos);
        assert_close(&mut bench, "number_tan", &[x], sin / cos, sin / cos);
        assert_close(&mut bench, "number_atn", &[x], x.to_f64().atan(), x.to_f64().atan());
        // A larger angle is itself known only to 14 digits.
        let x = between(&mut random, -100.0, 100.0);
        let (sin, cos) = x.to_f64().sin_cos();
        assert_close(&mut bench, "number_sin", &[x], sin, x.to_f64().abs().max(1.0));
        assert_close(&mut bench, "number_cos", &[x], cos, x.to_f64().abs().max(1.0));
    }
}

#[test]
fn exact_answers_are_exact_and_bad_arguments_fail() {
    let mut bench = Bench::new();
    for (routine, operands, expected) in [
        ("number_sqr", "0", Ok("0")),
        ("number_sqr", "1.522756E-20", Ok("1.234E-10")),
        ("number_sqr", "99999980000001", Ok("9999999")),
        ("number_sqr", "-1", Err(5)),
        ("number_sin", "0", Ok("0")),
        ("number_sin", "1.5707963267949", Ok("1")),
        ("number_sin", "1E20", Ok("0")),
        ("number_cos", "0", Ok("1")),
        ("number_cos", "3.1415926535898", Ok("-1")),
        ("number_tan", "0", Ok("0")),
        ("number_atn", "1", Ok(".78539816339745")),
        ("number_atn", "-9E62", Ok("-1.5707963267949")),
        ("number_atn_ratio", "-7 7", Ok("-.78539816339745")),
        ("number_atn_ratio", "0 7", Ok("0")),
        ("number_atn_ratio", "7 0", Err(11)),
        ("number_log", "1", Ok("0")),
        ("number_log", "10", Ok("2.302585092994")),
        ("number_log", "0", Err(5)),
        ("number_log", "-2", Err(5)),
        ("number_exp", "0", Ok("1")),
        ("number_exp", "145.1", Err(6)),
        ("number_exp", "1E40", Err(6)),
        ("number_exp", "-148", Ok("0")),
        ("number_exp", "-199", Ok("0")),
        ("number_exp", "-1E40", Ok("0")),
        ("number_power", "9 .5", Ok("3")),
        ("number_power", "100 1.5", Ok("1000")),
        ("number_power", "16 -.25", Ok(".5")),
        ("number_power", "1 40000", Ok("1")),
        ("number_power", "0 .5", Ok("0")),
        ("number_power", "0 -.5", Err(11)),
        ("number_power", "-8 .5", Err(5)),
        ("number_power", "2 300.5", Err(6)),
    ] {
        let values: Vec<_> = operands.split(' ').map(number).collect();
        assert_eq!(bench.apply(routine, &values), expected.map(number), "{routine} {operands}");
    }
    for root in 1..300 {
        assert_eq!(bench.apply("number_sqr", &[(root * root).into()]), Ok(root.into()));
    }
}

#[test]
fn rnd_follows_the_interpreter() {
    let mut bench = Bench::new();
    for (argument, expected) in [
        ("0", ".40649651372358"),
        ("1", ".59521943994623"),
        (".1", ".10658628050158"),
        ("0", ".10658628050158"),
        ("-1", ".04389820420821"),
        ("1", ".0962486816692"),
        ("-1.2345678901234", ".11291560521267"),
    ] {
        assert_eq!(bench.apply("number_rnd", &[number(argument)]), Ok(number(expected)));
    }
}

#[test]
fn random_below_is_int_of_rnd_times_n() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(5));
    for _ in 0..5000 {
        let count = random.u16(..32768) >> random.u8(..15);
        let below = bench.word("random_below", &[count]).unwrap();
        let drawn = bench.apply("number_rnd", &[Decimal::ZERO]).unwrap();
        let product = drawn.multiply(i32::from(count).into()).unwrap();
        assert_eq!(Ok(below as i16), product.to_i16(), "{drawn} * {count}");
        let start = random.i32(-32768..32768 - i32::from(count)) >> random.u8(..16);
        let between = bench.word("random_between", &[count, start as u16]).unwrap();
        let drawn = bench.apply("number_rnd", &[Decimal::ZERO]).unwrap();
        let sum = drawn.multiply(i32::from(count).into()).unwrap().add(start.into()).unwrap();
        assert_eq!(Ok(between as i16), sum.floor().to_i16(), "{drawn} * {count} + {start}");
    }
}
