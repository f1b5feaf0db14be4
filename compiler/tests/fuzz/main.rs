//! Damaged input must get an answer, never a panic. `MSXC_SEEDS=1000..50000` makes a long run of it.

#![allow(clippy::disallowed_methods, reason = "the manual is read from its files")]

#[path = "../emulator/cartridge.rs"]
mod cartridge;
#[path = "../cli/examples.rs"]
mod examples;
mod games;
mod listings;
mod mutate;
mod play_tests;
mod roms;
#[path = "../back_end/seeds.rs"]
mod seeds;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

/// Tries every seed, and then names those that panicked.
fn for_each_seed(count: u64, try_one: impl Fn(&mut Rng)) {
    let seeds = seeds::seeds("MSXC_SEEDS", count);
    let fails = |&seed: &u64| {
        let attempt = AssertUnwindSafe(|| try_one(&mut Rng::with_seed(seed)));
        catch_unwind(attempt).inspect_err(|_| eprintln!("that was seed {seed}")).is_err()
    };
    assert_eq!(seeds.filter(fails).collect::<Vec<_>>(), [0; 0]);
}
