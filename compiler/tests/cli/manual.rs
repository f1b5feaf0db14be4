//! The manual's examples work.

use rayon::prelude::*;

use crate::examples::examples;
use crate::folder::Folder;

#[test]
fn every_game_compiles_and_runs_without_a_fault() {
    examples().par_iter().with_max_len(1).for_each(|(name, game)| {
        let run = format!("run {name} --headless --deny-warnings");
        Folder::new().with(name, game).msxc(&run).succeeds(&[]);
    });
}
