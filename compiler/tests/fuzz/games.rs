//! Games: those of the manual, the templates and the samples, damaged.

use std::cell::Cell;
use std::collections::BTreeMap;

use msxc::{Input, Language, Options};
use msxc_emu::{Config, Key};
use msxc_source::{Diagnostics, Sources, Span, render};
use msxc_workbench::{Program, Session};

use crate::examples::examples;
use crate::for_each_seed;
use crate::mutate::mutant;

const GAMES: [&str; 6] = [
    include_str!("../../src/cli/templates/collect.game"),
    include_str!("../../src/cli/templates/platform.game"),
    include_str!("../../src/cli/templates/shooter.game"),
    include_str!("../../../samples/breakout.game"),
    include_str!("../../../samples/crates.game"),
    include_str!("../../../samples/snake.game"),
];
/// With these a game may do as it likes to the hardware.
const WAYS_OUT: [&str; 5] = ["asm", "port_", "peek", "poke", "vram_"];

/// `None` if it is refused, at a place in its text.
fn compile(text: &str) -> Option<Program> {
    let files = &BTreeMap::new();
    let input = Input { name: "a.game", language: Language::Game, bytes: text.as_bytes(), files };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let module = msxc::translate(&input, &Options::default(), &mut sources, &mut diagnostics);
    let shown = render(&diagnostics.0, &sources, false);
    assert_eq!(module.is_none(), diagnostics.has_errors(), "{shown}");
    let is_placed = diagnostics.0.iter().all(|each| each.span != Span::NONE);
    assert!(is_placed || shown.contains("declares nothing"), "{shown}");
    msxc_ir::verify(module.as_ref()?).expect("the front end makes sound IR");
    match msxc::build(module?, &Options::default(), &sources) {
        Ok(build) => Some(Program::compiled(build.cartridge, build.debug)),
        Err(why) => {
            let is_too_large = ["RAM", "ROM"].iter().any(|word| why.message.contains(word));
            assert!(is_too_large || text.contains("asm"), "{}", why.message);
            None
        }
    }
}

#[test]
fn a_damaged_game_is_refused_or_keeps_the_rules_of_the_hardware() {
    let mut games: Vec<_> = examples().into_iter().map(|(_, game)| game).collect();
    games.extend(GAMES.map(String::from));
    let played = Cell::new(0);
    for_each_seed(60, |random| {
        let text = mutant(&games, random);
        println!("{text}");
        let Some(program) = compile(&text) else { return };
        let mut session = Session::new(&program, program.boot(&Config::default()).unwrap());
        for key in ["", "space", "right", "up", "space"] {
            session.console.hold(Key::named(key).as_slice());
            (0..30).for_each(|_| _ = session.proceed());
        }
        let has_strayed = session.take_diagnostics().iter().any(|it| it.message.contains("index"));
        if !has_strayed && !WAYS_OUT.iter().any(|word| text.contains(word)) {
            assert_eq!(session.console.faults(), []);
        }
        played.set(played.get() + 1);
    });
    assert!(played.get() > 5, "too few were well formed");
}
