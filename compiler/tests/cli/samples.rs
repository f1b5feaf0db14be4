//! The play tests of `samples` and `tests/games`. `msxc test --update` renews their snapshots.

use walkdir::WalkDir;

use crate::folder::{Said, command_in};
use crate::in_project;

fn play(options: &str) {
    Said::by(&mut command_in(&in_project("samples"), &format!("test {options}"))).succeeds(&[]);
}

#[test]
fn every_sample_has_a_play_test() {
    for entry in WalkDir::new(in_project("samples")).min_depth(1).max_depth(1) {
        let path = entry.unwrap().into_path();
        if msxc::Language::of(&path.to_string_lossy()).is_some() {
            assert!(path.with_extension("test").exists(), "{}", path.display());
        }
    }
}

#[test]
fn they_pass() {
    play("--machines 60hz");
}

#[test]
#[ignore = "needs a minute or two"]
fn they_pass_on_every_machine() {
    play("--machines all");
}

#[test]
#[ignore = "needs openMSX"]
fn they_pass_in_openmsx() {
    play("--on openmsx --machines 60hz,harshest");
}

#[test]
fn the_games_that_try_the_language_pass() {
    let folder = in_project("compiler/tests/games");
    Said::by(&mut command_in(&folder, "test --machines 60hz")).succeeds(&[]);
}
