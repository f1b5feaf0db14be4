//! The game language's guarantees, its arithmetic and its diagnostics.
//! Its features are tried by the play tests of `tests/games`.

#![allow(clippy::unwrap_used, reason = "their helpers fail as tests do")]

mod arithmetic;
mod files;
mod mistakes;
mod names;
mod pairs;
#[path = "../back_end/seeds.rs"]
mod seeds;
mod walls;
mod world;

use std::collections::BTreeMap;

use msxc::{Input, Language, Options};
use msxc_emu::Config;
use msxc_source::{Diagnostics, Sources, render};
use msxc_workbench::play::{NoSnapshots, play};
use msxc_workbench::{Program, Session, script};

/// Builds a game and plays a test on it. Gives all that was reported on the way.
fn report(game: &str, test: &str, options: &Options) -> String {
    report_with(&Folder::new(), game, test, options)
}

type Folder = BTreeMap<String, Vec<u8>>;

fn report_with(files: &Folder, game: &str, test: &str, options: &Options) -> String {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let input = Input { name: "a.game", language: Language::Game, bytes: game.as_bytes(), files };
    if let Some(build) = msxc::compile(&input, options, &mut sources, &mut diagnostics) {
        let program = Program::compiled(build.cartridge, build.debug);
        let script = script::parse("a.test", test.as_bytes(), &mut sources, &mut diagnostics);
        for (script, test) in
            script.iter().flat_map(|script| script.tests.iter().map(move |test| (script, test)))
        {
            let mut session = Session::new(&program, program.boot(&Config::default()).unwrap());
            if let Err(failure) = play(script, test, &mut session, &mut NoSnapshots) {
                diagnostics.0.extend(failure.diagnostics);
            }
        }
    }
    render(&diagnostics.0, &sources, false)
}

#[track_caller]
fn passes(game: &str, test: &str) {
    let reported = report(game, test, &Options::default());
    assert!(reported.is_empty(), "{game}\n{reported}");
}

/// `MSXC_SEEDS` asks for a longer run.
fn for_each_seed(usual: u64, check: impl Fn(&mut fastrand::Rng)) {
    seeds::seeds("MSXC_SEEDS", usual).for_each(|seed| check(&mut fastrand::Rng::with_seed(seed)));
}

/// In 256ths of a pixel: up to `most` pixels, often whole and often none.
fn speed(random: &mut fastrand::Rng, most: i32, fractional: bool) -> i32 {
    match random.u8(0..5) {
        0 => 0,
        1..=2 if fractional => random.i32(-most * 256..=most * 256),
        _ => random.i32(-most..=most) * 256,
    }
}

fn written(speed: i32) -> String {
    (f64::from(speed) / 256.0).to_string()
}

/// The whole pixels that a speed gives in a tick, and what it leaves over.
fn pixels(speed: i32, earned: &mut i32) -> i32 {
    let total = *earned + speed.abs();
    *earned = total % 256;
    total / 256 * speed.signum()
}
