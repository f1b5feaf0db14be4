//! Seeded programs.

use std::collections::BTreeMap;

use crate::compare::optimised;

/// `MSXC_SEEDS=1000..50000` makes a long run of it.
fn seeds() -> std::ops::Range<u64> {
    let asked = std::env::var("MSXC_SEEDS").unwrap_or_else(|_| "0..150".into());
    let (first, end) = asked.split_once("..").expect("MSXC_SEEDS is FIRST..END");
    first.parse().expect("a number")..end.parse().expect("a number")
}

#[test]
fn each_pass_keeps_what_a_random_program_does() {
    let mut changes = BTreeMap::<String, u32>::new();
    for seed in seeds() {
        let (_, passes) =
            optimised(&format!("seed {seed}"), msxc_ir::random::program(seed), &[seed, !seed]);
        passes
            .into_iter()
            .for_each(|(pass, changed)| *changes.entry(pass).or_default() += u32::from(changed));
    }
    assert!(changes.values().all(|&count| count > 0), "a pass had nothing to do: {changes:?}");
}
