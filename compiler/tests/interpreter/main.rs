//! Listings, with what MSX-BASIC 1.0 showed and played for them. `cases/README.md` has the format.
#![expect(clippy::disallowed_methods, clippy::unwrap_used, reason = "it reads its own cases")]

mod features;
mod forms;
mod generator;
mod notes;
mod player;
mod random;
#[path = "../../../runtime/tests/rig/mod.rs"]
mod rig;
mod screen;
#[path = "../back_end/seeds.rs"]
mod seeds;
mod speed;
mod statements;

use std::collections::BTreeMap;
use std::{env, fs};

use msxc::{Build, Input, Language, Options, Speed};
use msxc_emu::{Config, Ram};
use msxc_source::{Diagnostics, Sources};

use player::Player;

const PACE_TOLERANCE: f64 = 0.15;

/// Builds a listing that has these files beside it, or gives the diagnostics.
fn compile(bytes: &[u8], files: &[(&str, &[u8])], options: &Options) -> Result<Build, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let files: BTreeMap<_, _> =
        files.iter().map(|&(name, file)| (name.into(), file.into())).collect();
    let input = Input { name: "test.bas", language: Language::Basic, bytes, files: &files };
    msxc::compile(&input, options, &mut sources, &mut diagnostics)
        .ok_or_else(|| msxc_source::render(&diagnostics.0, &sources, false))
}

fn at_full_speed() -> Options {
    Options { speed: Some(Speed::Max), ..Options::default() }
}

struct Case<'a> {
    name: &'a str,
    listing: &'a str,
    steps: &'a str,
    expected: &'a str,
}

impl<'a> Case<'a> {
    fn parse(text: &'a str) -> Self {
        let (name, rest) = text.split_once('\n').unwrap();
        let (given, expected) = rest.split_once("--- expect\n").unwrap();
        let (listing, steps) = given.split_once("--- play\n").unwrap_or((given, ""));
        Self { name, listing, steps, expected }
    }

    /// What follows `word` on the lines of the expectation that begin with it.
    fn all(&self, word: &'a str) -> impl Iterator<Item = &'a str> {
        self.expected.lines().filter_map(move |line| line.strip_prefix(word)?.strip_prefix(' '))
    }

    fn check(&self, config: &Config) -> Result<(), String> {
        let speed = self.all("seconds").next().is_none().then_some(Speed::Max);
        let options = Options { speed, ..Options::default() };
        let build = compile(self.listing.as_bytes(), &[], &options)?;
        let mut player = Player::new(config, &build.cartridge);
        self.steps.lines().try_for_each(|step| player.play(step))?;
        let error = self.all("error").next();
        let video = player.finish(error)?;

        let is_about_screen =
            |line: &&str| ["mode ", "picture ", "|"].iter().any(|start| line.starts_with(start));
        let wanted: Vec<_> = self.expected.lines().filter(is_about_screen).collect();
        let seen = screen::describe(&video, error, self.all("picture").next().is_some());
        if seen != wanted {
            return Err(format!("expected\n{}\ngot\n{}", wanted.join("\n"), seen.join("\n")));
        }
        for seconds in self.all("seconds").map(|text| text.parse::<f64>().unwrap()) {
            if (player.seconds_timed() - seconds).abs() > seconds * PACE_TOLERANCE {
                return Err(format!("took {:.2} seconds, not {seconds}", player.seconds_timed()));
            }
        }
        match self.all("note").next() {
            Some(_) => notes::compare(self.all("note"), &player.psg_writes(), player.end()),
            None => Ok(()),
        }
    }
}

/// `CASES=circle cargo test` runs only the cases whose names begin so.
#[test]
fn listings_do_what_the_interpreter_does() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/interpreter/cases");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    paths.sort();
    let texts = paths.iter().map(|path| fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    let all = format!("\n{}", texts.collect::<String>());
    let filter = env::var("CASES").unwrap_or_default();
    let mut cases: Vec<_> = all.split("\n=== ").skip(1).map(Case::parse).collect();
    cases.retain(|case| case.name.starts_with(&filter));
    assert!(!cases.is_empty(), "no case is called {filter}");

    let config = Config { ram: Ram::Kb16, subslots: true, ..Config::default() };
    let failure =
        |case: &Case| case.check(&config).err().map(|why| format!("{}: {why}", case.name));
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    let (failed, count) = (failures.len(), cases.len());
    assert!(failed == 0, "{}\n\n{failed} of {count} cases failed", failures.join("\n\n"));
}
