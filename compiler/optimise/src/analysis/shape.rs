//! A function's loops, with estimates of how large its parts are and how often they run.

use msxc_ir::flow::{Flow, LoopId, Loops};
use msxc_ir::frequency::Frequencies;
use msxc_ir::{Binary, Block, BlockId, Function, Op, Table, Terminator, Unary, Video};

/// A program above this size is near the end of a plain cartridge, and is hardly let grow.
pub const ROOMY_PROGRAM: usize = 5000;

pub struct Shape {
    pub flow: Flow,
    pub loops: Loops,
    /// Marked cold, reached only through such blocks, or a dead end.
    pub cold: Table<BlockId, bool>,
}

impl Shape {
    pub fn of(function: &Function) -> Self {
        let flow = Flow::of(function);
        let mut cold = Table::filled(true, function.blocks.len());
        cold[Function::ENTRY] = false;
        for &id in &flow.order[1..] {
            let block = &function.blocks[id];
            cold[id] = block.cold
                || block.terminator == Terminator::Unreachable
                || flow.predecessors[id].iter().all(|&predecessor| cold[predecessor]);
        }
        Self { loops: Loops::of(&flow), flow, cold }
    }

    /// Whether `block` runs on every turn of the loop that goes round again.
    pub fn runs_every_turn(&self, id: LoopId, block: BlockId) -> bool {
        self.loops.loops[id].latches.iter().all(|&latch| self.flow.dominates(block, latch))
    }

    /// How many calls and block transfers a turn of the loop is likely to make.
    pub fn calls_within(&self, function: &Function, frequencies: &Frequencies, id: LoopId) -> f32 {
        let (found, often) = (&self.loops.loops[id], &frequencies.blocks);
        let calls = |&block: &BlockId| {
            let ops = function.blocks[block].instructions.iter().map(|instruction| &instruction.op);
            ops.filter(|op| matches!(op, Op::Call(..) | Op::Fill { .. } | Op::Copy { .. })).count()
                as f32
                * often[block]
        };
        found.blocks.iter().map(calls).sum::<f32>() / often[found.header]
    }

    /// The size of those of `blocks` that are not cold.
    pub fn warm_size(&self, function: &Function, blocks: &[BlockId]) -> usize {
        blocks.iter().filter(|&&id| !self.cold[id]).map(|&id| size(&function.blocks[id])).sum()
    }

    /// Whether the edge goes back against the order of the blocks, so closing a cycle.
    pub fn retreats(&self, from: BlockId, to: BlockId) -> bool {
        self.flow.rank[from] >= self.flow.rank[to]
    }
}

/// Code size, in units of about three bytes.
pub fn op_size(op: &Op) -> usize {
    match op {
        Op::Check(..) | Op::Assume(_) | Op::Mark(_) | Op::Join(..) | Op::Get(_) | Op::Set(..) => 0,
        Op::Unary(operator, _) => usize::from(*operator == Unary::SignExtend),
        Op::Binary(Binary::Add | Binary::Subtract | Binary::And | Binary::Or | Binary::Xor, ..) => {
            1
        }
        Op::Binary(..) | Op::Compare(_) => 2,
        Op::Load(place) | Op::Store(place, _) => {
            1 + usize::from(place.operand().as_value().is_some())
        }
        Op::Call(_, arguments) => 1 + arguments.len(),
        Op::Fill { .. } | Op::Copy { .. } => 4,
        Op::Video(Video::Read | Video::Write(_) | Video::Rush(_))
        | Op::In { .. }
        | Op::Out { .. }
        | Op::Halt => 1,
        Op::Video(_) => 4,
    }
}

pub fn size(block: &Block) -> usize {
    let ending = match &block.terminator {
        Terminator::Branch(..) => 2,
        Terminator::Switch(_, edges) => 4 + edges.len(),
        Terminator::Jump(_) | Terminator::Return(_) | Terminator::Unreachable => 0,
    };
    ending + block.instructions.iter().map(|instruction| op_size(&instruction.op)).sum::<usize>()
}

pub fn function_size(function: &Function) -> usize {
    function.blocks.values().map(size).sum()
}
