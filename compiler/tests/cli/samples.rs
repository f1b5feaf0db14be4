//! The play tests of `samples`. `msxc test samples --update` renews their snapshots.

use crate::folder::{Said, command_in};
use crate::in_project;

fn play(options: &str) {
    Said::by(&mut command_in(&in_project("samples"), &format!("test {options}"))).succeeds(&[]);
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
