//! Prints `asm/number/estimate/tables.asm`.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};
use std::ops::RangeInclusive;

use msxc_decimal::estimate_bytes;

/// How many digits a number may have before its point, or zeros after it.
const DIGITS: RangeInclusive<i32> = -6..=9;
const DIGITS_READ: i32 = 7;
const STEPS: u32 = 128;

fn constants(name: &str, values: impl IntoIterator<Item = f64>) {
    println!("\ndata estimate_{name}");
    for value in values {
        println!("        db {}", estimate_bytes(value).map(|byte| byte.to_string()).join(","));
    }
}

fn curve(name: &str, first: u32, curve: fn(f64) -> f64) {
    println!("\ndata estimate_{name}_curve");
    let point = |step| (curve(f64::from(step) / f64::from(STEPS)) * 65536.0).round() as u16;
    let points: Vec<_> = (first..=STEPS).map(|step| point(step).to_string()).collect();
    points.chunks(16).for_each(|row| println!("        dw {}", row.join(",")));
}

fn main() {
    println!("; Written by `cargo run -p msxc-runtime --example estimates`.\n");
    println!("least_estimated_digits equ {}", DIGITS.start());
    println!("estimated_powers equ {}", DIGITS.count());
    constants("powers", DIGITS.map(|digits| 10f64.powi(digits - DIGITS_READ)));
    constants("unity", [1f64.next_down()]);
    constants("quarters_in_a_radian", [FRAC_2_PI]);
    constants("right_angle", [FRAC_PI_2]);
    constants("doublings_in_e", [LOG2_E]);
    constants("log_of_two", [LN_2]);
    curve("sine", 0, |x| (x * FRAC_PI_2).sin());
    curve("arctangent", 0, f64::atan);
    curve("root", STEPS / 4, f64::sqrt);
    curve("doubling", 0, |x| x.exp2() / 2.0);
    curve("logarithm", 0, |x| (1.0 + x).log2());
}
