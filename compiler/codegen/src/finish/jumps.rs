//! Simplifies the graph of blocks.

use msxc_ir::Table;
use msxc_z80::{Instruction, Line};
use rustc_hash::FxHashMap;

use crate::code::{Block, Blocks, Code, Piece, postorder};
use crate::cost::cost;
use crate::steps::{Exact, Exit, NodeId};

fn entrances(blocks: &Blocks, order: &[NodeId]) -> Table<NodeId, usize> {
    let mut counts = Table::filled(0, blocks.len());
    order.iter().flat_map(|&id| &blocks[id].successors).for_each(|&(to, _)| counts[to] += 1);
    counts
}

/// Skips empty blocks, and joins each block to a successor that has no other way in.
pub fn shorten(blocks: &mut Blocks) {
    let mut destination: Table<NodeId, NodeId> = blocks.ids().collect();
    for id in postorder(blocks) {
        let block = &mut blocks[id];
        block.successors.iter_mut().for_each(|(to, _)| *to = destination[*to]);
        if matches!(block.exit, Exit::Branch(_)) && block.successors[0].0 == block.successors[1].0 {
            (block.exit, block.successors) = (Exit::Jump, vec![(block.successors[0].0, 1.0)]);
        }
        if block.code.is_empty() && block.exit == Exit::Jump {
            destination[id] = block.successors[0].0;
        }
    }
    let order = postorder(blocks);
    let entrances = entrances(blocks, &order);
    for &id in order.iter().rev() {
        while let (Exit::Jump, &[(next, _)]) = (&blocks[id].exit, &blocks[id].successors[..])
            && next != id
            && entrances[next] == 1
        {
            let mut rest = std::mem::take(&mut blocks[next]);
            let block = &mut blocks[id];
            block.code.append(&mut rest.code);
            (block.exit, block.successors, block.span) = (rest.exit, rest.successors, rest.span);
        }
    }
}

/// The instructions of a piece that can stand for another with the same ones.
fn shareable(code: &Code) -> Option<Vec<&Instruction>> {
    (!matches!(code.piece, Piece::Note(..))).then(|| code.piece.instructions().collect())
}

/// Where blocks end alike and go the same way, keeps that ending once.
pub fn share_tails(blocks: &mut Blocks) {
    let mut endings: FxHashMap<(Exit, Option<NodeId>, Vec<Instruction>), Vec<NodeId>> =
        FxHashMap::default();
    for id in postorder(blocks) {
        let block = &blocks[id];
        let Some(last) =
            block.code.last().and_then(shareable).filter(|_| block.successors.len() < 2)
        else {
            continue;
        };
        let key = (
            block.exit.clone(),
            block.successors.first().map(|way| way.0),
            last.into_iter().cloned().collect(),
        );
        let alike = endings.entry(key).or_default();
        // Looking at a few recent ones keeps this linear.
        let shared =
            alike.iter().rev().take(8).map(|&other| (common_tail(block, &blocks[other]), other));
        match shared.max_by_key(|&((_, bytes), _)| bytes) {
            Some(((pieces, bytes), other)) if pays(block, &blocks[other], pieces, bytes) => {
                let tail = split_off(blocks, other, pieces);
                alike.push(tail);
                blocks[tail].frequency += blocks[id].frequency;
                let block = &mut blocks[id];
                block.code.truncate(block.code.len() - pieces);
                (block.exit, block.successors) = (Exit::Jump, vec![(tail, 1.0)]);
            }
            _ => alike.push(id),
        }
    }
}

/// How many pieces, of how many bytes, two blocks end in alike.
fn common_tail(a: &Block, b: &Block) -> (usize, u32) {
    if a.exit != b.exit
        || a.successors.first().map(|way| way.0) != b.successors.first().map(|way| way.0)
    {
        return (0, 0);
    }
    let pairs = a.code.iter().rev().zip(b.code.iter().rev());
    let same =
        pairs.map_while(|(a, b)| shareable(a).filter(|own| Some(own) == shareable(b).as_ref()));
    same.fold((0, 0), |(pieces, bytes), each| {
        (pieces + 1, bytes + each.iter().map(|i| i.size()).sum::<u32>())
    })
}

fn pays(block: &Block, other: &Block, pieces: usize, bytes: u32) -> bool {
    let jump = Instruction::Jp(None, 0.into());
    let is_whole = pieces == block.code.len();
    let extra_bytes = if is_whole || block.exit == Exit::Jump { 0 } else { jump.size() };
    let frequency = if is_whole { 0.0 } else { block.frequency.max(other.frequency) };
    pieces > 0 && cost(jump.cycles() as f32, extra_bytes as f32 - bytes as f32, frequency) < 0.0
}

/// The block that holds just the last `pieces` of `id`.
fn split_off(blocks: &mut Blocks, id: NodeId, pieces: usize) -> NodeId {
    let block = &mut blocks[id];
    if pieces == block.code.len() {
        return id;
    }
    let code = block.code.split_off(block.code.len() - pieces);
    let (exit, successors) =
        (std::mem::replace(&mut block.exit, Exit::Jump), std::mem::take(&mut block.successors));
    let tail = Block { code, exit, successors, frequency: block.frequency, span: block.span };
    let tail = blocks.push(tail);
    blocks[id].successors = vec![(tail, 1.0)];
    tail
}

/// Turns a branch around a lone call into a call with a condition.
pub fn make_calls_conditional(blocks: &mut Blocks) {
    for id in postorder(blocks) {
        let Exit::Branch(condition) = blocks[id].exit else { continue };
        for (side, condition) in [(0, condition), (1, condition.inverse())] {
            let [aside, onward] = [side, 1 - side].map(|side| blocks[id].successors[side].0);
            let [Code { piece: piece @ Piece::Whole(call), span }] = &blocks[aside].code[..] else {
                continue;
            };
            let rejoins =
                blocks[aside].exit == Exit::Jump && blocks[aside].successors[0].0 == onward;
            let Some(callee) = piece.callee().filter(|_| rejoins && call.outputs.is_empty()) else {
                continue;
            };
            let lines = vec![Line::Instruction(Instruction::Call(Some(condition), callee.clone()))];
            let code = Code {
                piece: Piece::Whole(Box::new(Exact { lines, reads_flags: true, ..*call.clone() })),
                span: *span,
            };
            let block = &mut blocks[id];
            block.code.push(code);
            (block.exit, block.successors) = (Exit::Jump, vec![(onward, 1.0)]);
            break;
        }
    }
}
