//! Seeded programs.

use crate::compare::optimised;

/// `MSXC_SEEDS=1000..50000` makes a long run of it.
fn seeds() -> std::ops::Range<u64> {
    let asked = std::env::var("MSXC_SEEDS").unwrap_or_else(|_| "0..150".into());
    let (first, end) = asked.split_once("..").expect("MSXC_SEEDS is FIRST..END");
    first.parse().expect("a number")..end.parse().expect("a number")
}

#[test]
fn each_pass_keeps_what_a_random_program_does() {
    for seed in seeds() {
        optimised(&format!("seed {seed}"), msxc_ir::random::program(seed), &[seed, !seed]);
    }
}
