//! Removes the instructions whose results nothing reads, such as moves made only to fit a state.

use msxc_ir::Table;
use msxc_z80::{Alu, Effects, Instruction, Operand, Plain, Reg8, RegSet};

use crate::code::{Blocks, Piece, postorder};
use crate::steps::NodeId;

/// What `ex de,hl` moves: to, and from.
pub const EXCHANGED: [(Reg8, Reg8); 4] =
    [(Reg8::D, Reg8::H), (Reg8::E, Reg8::L), (Reg8::H, Reg8::D), (Reg8::L, Reg8::E)];

/// What is live before a piece, unless the piece is dead.
fn live_before_needed(piece: &Piece, live: RegSet) -> Option<RegSet> {
    let is_dead = |effects: Effects| {
        !effects.external && !effects.writes_memory && !effects.writes.intersects(live | RegSet::SP)
    };
    match piece {
        Piece::Instruction(instruction) if is_dead(instruction.effects()) => None,
        _ => Some(live_before(piece, live)),
    }
}

/// What is live before a piece, given what is live after it.
pub fn live_before(piece: &Piece, live: RegSet) -> RegSet {
    match piece {
        Piece::Instruction(Instruction::Plain(Plain::ExDeHl)) => {
            let sources = EXCHANGED.into_iter().filter(|&(to, _)| live.contains(to));
            sources.fold(live - RegSet::DE - RegSet::HL, |set, (_, from)| set | from)
        }
        // These two give the same whatever `a` was.
        Piece::Instruction(Instruction::Alu(Alu::Xor, Operand::Byte(Reg8::A))) => live - RegSet::AF,
        Piece::Instruction(Instruction::Alu(Alu::Sbc, Operand::Byte(Reg8::A))) => {
            (live - RegSet::AF) | RegSet::CARRY
        }
        Piece::Instruction(instruction) => {
            let Effects { reads, writes, .. } = instruction.effects();
            (live - writes) | reads
        }
        _ => (live - piece.writes()) | piece.reads(),
    }
}

/// What each block's successors need. Dead instructions do not count as readers.
pub fn live_out(blocks: &Blocks) -> Table<NodeId, RegSet> {
    let order = postorder(blocks);
    let mut live_in = Table::<NodeId, RegSet>::filled(RegSet::NONE, blocks.len());
    let mut live_out = Table::<NodeId, Option<RegSet>>::filled(None, blocks.len());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &id in &order {
            let block = &blocks[id];
            let out = block.successors.iter().fold(RegSet::NONE, |set, &(to, _)| set | live_in[to]);
            if live_out[id].replace(out) != Some(out) {
                live_in[id] =
                    block.code.iter().rev().fold(out | block.exit_reads(), |live, code| {
                        live_before_needed(&code.piece, live).unwrap_or(live)
                    });
                changed = true;
            }
        }
    }
    live_out.values().map(|live| live.unwrap_or_default()).collect()
}

pub fn remove(blocks: &mut Blocks) {
    let live_out = live_out(blocks);
    for (id, block) in blocks.iter_mut() {
        let mut live = live_out[id] | block.exit_reads();
        block.code.reverse();
        block.code.retain(|code| {
            live_before_needed(&code.piece, live).map(|before| live = before).is_some()
        });
        block.code.reverse();
    }
}
