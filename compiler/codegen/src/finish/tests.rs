//! Runs code before and after finishing, from random processor states.

use std::collections::BTreeSet;

use fastrand::Rng;
use msxc_emu::{Config, Machine, Registers};
use msxc_source::Span;
use msxc_z80::{RegSet, assemble};

use super::{Pages, finish, tidy};
use crate::code::{Block, Code, Piece};
use crate::steps::{Exit, Graph};

const ORIGIN: u16 = 0xC000;
const ALL_REGISTERS: RegSet = RegSet(RegSet::A.0 | RegSet::BC.0 | RegSet::DE.0 | RegSet::HL.0);

/// Code, and what finishing makes of it where all registers are wanted afterwards.
const RULES: [(&str, &str); 15] = [
    ("ld a,0", "xor a"),
    ("ld a,0 / adc a,b", "ld a,0 / adc a,b"),
    ("and 7 / and 9", "and 1"),
    ("add a,200 / add a,100", "add a,44"),
    ("ld b,c / ld b,d", "ld b,d"),
    ("ex de,hl / inc b / ex de,hl", "inc b"),
    ("ex de,hl / inc e / ex de,hl", "ex de,hl / inc e / ex de,hl"),
    (
        "push bc / inc b / ld d,b / pop bc / inc e / push bc / ld bc,1 / add hl,bc / pop bc",
        "push bc / inc b / ld d,b / inc e / ld bc,1 / add hl,bc / pop bc",
    ),
    ("ld b,7 / add a,b / ld b,7", "ld b,7 / add a,b"),
    ("ld b,7 / ld c,7", "ld b,7 / ld c,b"),
    ("ld b,7 / add a,b / ld b,8", "ld b,7 / add a,b / inc b"),
    ("ld b,7 / add a,b / ld b,6", "ld b,7 / add a,b / dec b"),
    ("ld de,7 / add hl,de / ld de,9", "ld de,7 / add hl,de / ld e,9"),
    ("ld de,255 / add hl,de / ld de,256", "ld de,255 / add hl,de / inc de"),
    ("ld de,256 / add hl,de / ld de,255", "ld de,256 / add hl,de / dec de"),
];

fn parsed(text: &str) -> Vec<Code> {
    let piece = |line: &str| Piece::Instruction(line.parse().unwrap());
    text.split(" / ").map(|line| Code { piece: piece(line), span: Span::NONE }).collect()
}

fn lines(code: &[Code]) -> Vec<String> {
    code.iter().flat_map(|code| code.piece.instructions()).map(ToString::to_string).collect()
}

fn run(code: &[Code], start: Registers, machine: &mut Machine) -> Registers {
    let text = format!(" org {ORIGIN}\n {}\n ret\n", lines(code).join("\n "));
    machine.poke(ORIGIN, &assemble("test", &text).unwrap().bytes);
    machine.set_registers(start);
    machine.call(ORIGIN, 1000).unwrap();
    machine.registers()
}

/// Gives the finished code, having checked that it leaves the same in the `live` registers.
fn checked(text: &str, live: RegSet, dice: &mut Rng) -> Vec<String> {
    let mut machine = Machine::new(&Config::default(), b"AB\x10\x40____________\x18\xFE").unwrap();
    let before = parsed(text);
    let block = Block { code: before.clone(), exit: Exit::Return(live), ..Block::default() };
    let pages = Pages::choose(&mut [], &BTreeSet::new());
    let after =
        finish(tidy([block].into_iter().collect()), &pages).blocks[Graph::ENTRY].code.clone();
    for _ in 0..12 {
        let [bc, de, hl] = std::array::from_fn(|_| dice.u16(..));
        let start = Registers { a: dice.u8(..), f: dice.u8(..), bc, de, hl, ..machine.registers() };
        let [expected, found] = [&before, &after].map(|code| {
            let Registers { a, f, bc, de, hl, .. } = run(code, start, &mut machine);
            // Sign, zero, overflow and carry.
            let flags = (RegSet::FLAGS, (f & 0xC5).into());
            [flags, (RegSet::A, a.into()), (RegSet::BC, bc), (RegSet::DE, de), (RegSet::HL, hl)]
                .map(|(set, bits)| live.contains(set).then_some(bits))
        });
        assert_eq!(found, expected, "{text} became {:?}", lines(&after));
    }
    lines(&after)
}

#[test]
fn each_rule_fires_and_keeps_what_is_live() {
    for (text, expected) in RULES {
        assert_eq!(checked(text, ALL_REGISTERS, &mut Rng::with_seed(1)), lines(&parsed(expected)));
    }
}

#[test]
fn random_mixtures_of_the_rules_keep_what_is_live() {
    let plain = RULES.iter().flat_map(|(text, _)| text.split(" / "));
    let others = ["ld a,d", "ld l,a", "xor a", "sbc hl,bc", "dec de", "ld hl,256", "cp 7"];
    let pool: Vec<_> = plain.filter(|line| !line.starts_with('p')).chain(others).collect();
    let mut dice = Rng::with_seed(2);
    for _ in 0..300 {
        let piece = |_| {
            let line = pool[dice.usize(..pool.len())];
            if dice.u8(..5) == 0 { format!("push bc / {line} / pop bc") } else { line.into() }
        };
        let text = (0..8).map(piece).collect::<Vec<_>>().join(" / ");
        let sets = [RegSet::FLAGS, RegSet::A, RegSet::BC, RegSet::DE, RegSet::HL];
        let live =
            sets.into_iter().filter(|_| dice.bool()).fold(RegSet::NONE, |all, set| all | set);
        checked(&text, live, &mut dice);
    }
}
