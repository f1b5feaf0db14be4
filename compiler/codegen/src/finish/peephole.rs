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
            if let Some(both) = combined(&code[..=at], live) {
                code.remove(at);
                code[at - 1].piece = Piece::Instruction(both);
                continue;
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

/// One instruction for the last two.
fn combined(code: &[Code], live: RegSet) -> Option<Instruction> {
    let with_number = |code: &Code| match code.piece {
        Piece::Instruction(Instruction::Alu(alu, Operand::Value(Expr::Number(number)))) => {
            Some((alu, number))
        }
        _ => None,
    };
    let [.., first, second] = code else { return None };
    if let [
        Piece::Instruction(logic @ Instruction::Alu(Alu::And | Alu::Or | Alu::Xor, _)),
        Piece::Instruction(Instruction::Alu(Alu::Or, Operand::Byte(Reg8::A))),
    ] = [&first.piece, &second.piece]
    {
        return Some(logic.clone());
    }
    match (with_number(first)?, with_number(second)?) {
        ((Alu::And, a), (Alu::And, b)) => Some(Instruction::alu(Alu::And, a & b)),
        ((Alu::Add, a), (Alu::Add, b)) if !live.intersects(RegSet::FLAGS) => {
            Some(Instruction::alu(Alu::Add, (a + b) & 0xFF))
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
