//! Prints `asm/number/curves.asm`, the tables behind SIN and ATN.

use std::f64::consts::PI;

const DEGREE: usize = 5;
const ROWS: u32 = 51;
const UNITS_IN_ONE: f64 = 1e15;

/// The polynomial in `u`, lowest power first, that meets `curve` at Chebyshev points from 0 to 1.
fn fit(curve: impl Fn(f64) -> f64) -> [f64; DEGREE + 1] {
    let nodes: [f64; DEGREE + 1] =
        std::array::from_fn(|k| (1.0 - (PI * k as f64 / DEGREE as f64).cos()) / 2.0);
    let mut differences = nodes.map(curve);
    for order in 1..=DEGREE {
        for k in (order..=DEGREE).rev() {
            differences[k] = (differences[k] - differences[k - 1]) / (nodes[k] - nodes[k - order]);
        }
    }
    let mut powers = [0.0; DEGREE + 1];
    for (node, difference) in nodes.into_iter().zip(differences).rev() {
        let raised = |k: usize| if k == 0 { difference } else { powers[k - 1] };
        powers = std::array::from_fn(|k| raised(k) - node * powers[k]);
    }
    powers
}

/// A row as `curve_evaluate` reads it.
fn row(powers: [f64; DEGREE + 1]) -> String {
    let units = powers.map(|coefficient| (coefficient * UNITS_IN_ONE).round() as i64);
    let sign_changes = (0..DEGREE).map(|k| u8::from((units[k] < 0) != (units[k + 1] < 0)));
    let mut bytes = vec![sign_changes.fold(0, |flags, flag| flags * 2 + flag).to_string()];
    for (value, length) in units.into_iter().rev().zip(3..) {
        assert!(value.abs() < 100i64.pow(length), "{value} needs more than {length} bytes");
        let pairs = (0..length).rev().map(|place| value.abs() / 100i64.pow(place) % 100);
        bytes.extend(pairs.map(|pair| format!("{pair:02}h")));
    }
    bytes.join(",")
}

fn table(name: &str, meaning: &str, curve: fn(f64) -> f64) {
    println!("\n; {meaning}\ndata {name}");
    for hundredths in (0..ROWS).map(f64::from) {
        println!("        db {}", row(fit(|u| curve((hundredths + u) / 100.0))));
    }
}

fn main() {
    println!("; Written by `cargo run -p msxc-runtime --example curves`; read by curve_evaluate.");
    table("sine_curve", "sin (pi * x)", |x| (PI * x).sin());
    table("arctangent_curve", "atan (2 * x)", |x| (2.0 * x).atan());
}
