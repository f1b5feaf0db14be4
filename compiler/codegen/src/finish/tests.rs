//! Runs code before and after finishing, from random processor states.

use std::collections::BTreeSet;

use fastrand::Rng;
use msxc_emu::{Config, Machine, PortWrite, Registers};
use msxc_source::Span;
use msxc_z80::{Instruction, Port, Reg8, RegSet, assemble};

use super::{Pages, finish, tidy};
use crate::code::{Block, Code, Piece};
use crate::steps::{Exact, Exit, Graph, VideoUse};

const ORIGIN: u16 = 0xC000;
const VRAM_PORT: u8 = 0x98;
/// They lie as `Pages` asks for two arrays that are used in turn.
const ARRAYS: &str = "one equ 0D000h\ntwo equ 0D100h";
const ALL_REGISTERS: RegSet = RegSet(RegSet::A.0 | RegSet::BC.0 | RegSet::DE.0 | RegSet::HL.0);

/// Code, and what finishing makes of it where all registers are wanted afterwards.
const RULES: [(&str, &str); 22] = [
    ("ld a,0", "xor a"),
    ("ld a,0 / adc a,b", "ld a,0 / adc a,b"),
    ("and 7 / and 9", "and 1"),
    ("and 7 / or a", "and 7"),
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
    ("ld h,high one / ld b,h / ld h,high two", "ld h,high one / ld b,h / inc h"),
    ("ld h,high two / ld b,h / ld h,high one", "ld h,high two / ld b,h / dec h"),
    ("write / ld a,b / write / inc c / inc d", "write / ld a,b / inc c / inc d / nop / write"),
    ("write / ld a,b / write / inc a", "write / ld a,b / nop / nop / nop / write / inc a"),
    ("rush / ld a,b / rush / inc c", "rush / ld a,b / rush / inc c"),
    ("rush / rush", "rush / nop / rush"),
];

/// `write` and `rush` stand for the two ways of sending `a` to VRAM.
fn piece(line: &str) -> Piece {
    let video = match line {
        "write" => VideoUse::Write,
        "rush" => VideoUse::Rush,
        _ => return Piece::Instruction(line.parse().unwrap()),
    };
    let out = Instruction::Out(Port::Fixed(VRAM_PORT.into()), Reg8::A);
    Piece::Whole(Box::new(Exact { video, ..Exact::new(&[Reg8::A], &[], vec![out.into()]) }))
}

fn parsed(text: &str) -> Vec<Code> {
    text.split(" / ").map(|line| Code { piece: piece(line), span: Span::NONE }).collect()
}

fn lines(code: &[Code]) -> Vec<String> {
    code.iter().flat_map(|code| code.piece.instructions()).map(ToString::to_string).collect()
}

/// Gives the registers, and what was sent to VRAM.
fn run(code: &[Code], start: Registers, machine: &mut Machine) -> (Registers, Vec<PortWrite>) {
    let text = format!("{ARRAYS}\n org {ORIGIN}\n {}\n ret\n", lines(code).join("\n "));
    let earlier = machine.port_log().len();
    machine.poke(ORIGIN, &assemble("test", &text).unwrap().bytes);
    machine.set_registers(start);
    machine.call(ORIGIN, 2000).unwrap();
    (machine.registers(), machine.port_log()[earlier..].to_vec())
}

fn assert_spaced(code: &[Code], sent: &[PortWrite]) {
    let least_gaps = code.iter().filter_map(|code| match &code.piece {
        Piece::Whole(exact) => Some(if exact.video == VideoUse::Rush { 15 } else { 29 }),
        _ => None,
    });
    for (pair, least) in sent.windows(2).zip(least_gaps.skip(1)) {
        assert!(pair[1].cycle - pair[0].cycle >= least, "{:?}", lines(code));
    }
}

/// Gives the finished code, having checked that it leaves the same in the `live` registers.
fn checked(text: &str, live: RegSet, dice: &mut Rng) -> Vec<String> {
    let mut machine = Machine::new(&Config::default(), b"AB\x10\x40____________\x18\xFE").unwrap();
    let before = parsed(text);
    let block = Block { code: before.clone(), exit: Exit::Return(live), ..Block::default() };
    let mut function = [tidy([block].into_iter().collect())];
    let pages = Pages::choose(&mut function, &BTreeSet::from(["one".into(), "two".into()]));
    let [function] = function;
    let after = finish(function, &pages).blocks[Graph::ENTRY].code.clone();
    machine.log_port(VRAM_PORT);
    for _ in 0..12 {
        let [bc, de, hl] = std::array::from_fn(|_| dice.u16(..));
        let start = Registers { a: dice.u8(..), f: dice.u8(..), bc, de, hl, ..machine.registers() };
        let [expected, found] = [&before, &after].map(|code| {
            let (Registers { a, f, bc, de, hl, .. }, sent) = run(code, start, &mut machine);

            // Sign, zero, overflow and carry.
            let flags = (RegSet::FLAGS, (f & 0xC5).into());
            let kept = [
                flags,
                (RegSet::A, a.into()),
                (RegSet::BC, bc),
                (RegSet::DE, de),
                (RegSet::HL, hl),
            ]
            .map(|(set, bits)| live.contains(set).then_some(bits));
            (kept, sent.iter().map(|write| write.value).collect::<Vec<_>>())
        });
        assert_spaced(&after, &run(&after, start, &mut machine).1);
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
    for _ in 0..600 {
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
