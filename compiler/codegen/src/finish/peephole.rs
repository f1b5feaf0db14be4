//! Shorter spellings of a few neighbouring instructions.

use msxc_z80::{Alu, Expr, Instruction, Operand, Plain, Reg8, RegSet};

use super::dead::live_before;
use crate::code::{Code, Piece};

/// How far apart a `pop` and the `push` that undoes it may be.
const LONGEST_GAP: usize = 6;

/// `live` is what is read after the code.
pub fn rewrite(code: &mut Vec<Code>, mut live: RegSet) {
    let mut at = code.len();
    while at > 0 {
        at -= 1;
        if let Piece::Instruction(instruction) = &mut code[at].piece {
            if let Some(shorter) = shorter(instruction, live) {
                *instruction = shorter;
            }
            if let Some(earlier) = undone(&code[..=at], live) {
                code.remove(at);
                code.remove(earlier);
                at -= 1;
                continue;
            }
        }
        live = live_before(&code[at].piece, live);
    }
}

fn shorter(instruction: &Instruction, live: RegSet) -> Option<Instruction> {
    const A: Operand = Operand::Byte(Reg8::A);
    match instruction {
        Instruction::Ld(A, Operand::Value(Expr::Number(0))) if !live.intersects(RegSet::FLAGS) => {
            Some(Instruction::Alu(Alu::Xor, A))
        }
        _ => None,
    }
}

/// The earlier instruction that the last one undoes, so that both can go.
fn undone(code: &[Code], live: RegSet) -> Option<usize> {
    let (last, before) = code.split_last()?;
    let (opposite, involved) = match &last.piece {
        Piece::Instruction(swap @ Instruction::Plain(Plain::ExDeHl)) => {
            (swap.clone(), RegSet::DE | RegSet::HL)
        }
        &Piece::Instruction(Instruction::Push(pair)) if !live.intersects(pair) => {
            (Instruction::Pop(pair), RegSet::SP | pair)
        }
        _ => return None,
    };
    let touches = |piece: &Piece| {
        piece.callee().is_some() || (piece.reads() | piece.writes()).intersects(involved)
    };
    let (at, found) =
        before.iter().enumerate().rev().take(LONGEST_GAP).find(|(_, code)| touches(&code.piece))?;
    matches!(&found.piece, Piece::Instruction(instruction) if *instruction == opposite)
        .then_some(at)
}

#[cfg(test)]
mod tests {
    use msxc_emu::{Config, Machine, Registers};
    use msxc_source::Span;
    use msxc_z80::assemble;

    use super::*;

    const ORIGIN: u16 = 0xC000;

    fn run(code: &[Code], registers: Registers, machine: &Machine) -> Registers {
        let lines = code.iter().map(|code| match &code.piece {
            Piece::Instruction(instruction) => format!(" {instruction}\n"),
            _ => unreachable!(),
        });
        let text = format!(" org {ORIGIN}\n{} ret\n", lines.collect::<String>());
        let mut machine = machine.clone();
        machine.poke(ORIGIN, &assemble("test", &text).unwrap().bytes);
        machine.set_registers(registers);
        machine.call(ORIGIN, 1000).unwrap();
        machine.registers()
    }

    #[test]
    fn each_rule_fires_only_where_it_keeps_what_is_live() {
        let machine = Machine::new(&Config::default(), b"AB\x10\x40____________\x18\xFE").unwrap();
        let pairs = RegSet::BC | RegSet::DE | RegSet::HL;
        for (text, live, fires) in [
            ("ld a,0", pairs | RegSet::A, true),
            ("ld a,0 / adc a,b", pairs | RegSet::A, false),
            ("ex de,hl / inc b / ex de,hl", pairs, true),
            ("ex de,hl / inc e / ex de,hl", pairs, false),
            (
                "push bc / inc b / pop bc / inc e / push bc / ld bc,1 / add hl,bc / pop bc",
                pairs,
                true,
            ),
            ("push bc / inc b / pop bc / push bc / add hl,bc / pop bc", pairs, false),
            ("push bc / inc b / pop bc / ld e,b / push bc / ld bc,1 / pop bc", pairs, false),
        ] {
            let piece = |line: &str| Piece::Instruction(line.parse().unwrap());
            let before: Vec<_> = text
                .split(" / ")
                .map(|line| Code { piece: piece(line), span: Span::NONE })
                .collect();
            let mut after = before.clone();
            rewrite(&mut after, live);
            assert_eq!(format!("{before:?}") != format!("{after:?}"), fires, "{text}");
            let mut dice = fastrand::Rng::with_seed(1);
            for _ in 0..50 {
                let [bc, de, hl] = std::array::from_fn(|_| dice.u16(..));
                let (a, f) = (dice.u8(..), dice.u8(..));
                let start = Registers { a, f, bc, de, hl, ..machine.registers() };
                let [expected, found] = [&before, &after].map(|code| {
                    let Registers { a, bc, de, hl, .. } = run(code, start, &machine);
                    (live.contains(RegSet::A).then_some(a), bc, de, hl)
                });
                assert_eq!(found, expected, "{text}");
            }
        }
    }
}
