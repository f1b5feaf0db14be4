//! Guesses how often each block runs and each edge is taken.

use crate::flow::{Flow, Loop, LoopId, Loops};
use crate::{Block, BlockId, Function, Op, Operand, Table, Terminator, Test, Unary};

const COLD_ODDS: f32 = 0.001;
const SELDOM_ODDS: f32 = 0.08;
const LOOP_EXIT_ODDS: f32 = 0.08;
const EQUAL_ODDS: f32 = 0.4;
const OVERFLOW_ODDS: f32 = 0.02;
const FEWEST_TURNS: f32 = 6.0;
const MOST_TURNS: f32 = 64.0;
/// What runs only once a frame matters less than its size.
const MOST_FRAMES: f32 = 16.0;
const MOST_COUNTED_TURNS: f32 = 256.0;
/// Keeps deep nests of loops within what costs can tell apart.
const CEILING: f32 = 1e9;

#[derive(Clone, Default)]
pub struct Frequencies {
    /// Runs of each block in one run of the program.
    pub blocks: Table<BlockId, f32>,
    /// The chance of each of a block's edges.
    pub edges: Table<BlockId, Vec<f32>>,
}

impl Frequencies {
    pub fn of(function: &Function, calls: f32) -> Self {
        Self::with_frames(function, calls, |_| false)
    }

    /// `waits` tells which operations wait for the next frame.
    pub fn with_frames(function: &Function, calls: f32, waits: impl Fn(&Op) -> bool) -> Self {
        let flow = Flow::of(function);
        let loops = Loops::of(&flow);
        let doomed = doomed_blocks(function, &flow);
        let edges =
            function.blocks.ids().map(|id| chances(function, &loops, &doomed, id)).collect();
        let mut found = Self { blocks: Table::filled(0.0, function.blocks.len()), edges };
        let mut turns = Table::<BlockId, f32>::filled(1.0, function.blocks.len());
        for each in loops.loops.values() {
            let returning = found.spread(function, &flow, &each.blocks, &turns, 1.0);
            let mut ops = each.blocks.iter().flat_map(|&id| &function.blocks[id].instructions);
            let most = match function.blocks[each.header].turns {
                Some(_) => CEILING,
                None if ops.any(|instruction| waits(&instruction.op)) => MOST_FRAMES,
                None => MOST_TURNS,
            };
            turns[each.header] = 1.0 / (1.0 - returning).max(1.0 / most);
        }
        // A loop with many exits still loops. Its exits are not scaled, so as to conserve the flow.
        found.spread(function, &flow, &flow.order, &turns, calls);
        let boost = |id: LoopId| {
            let header = loops.loops[id].header;
            let fewest = function.blocks[header]
                .turns
                .map_or(FEWEST_TURNS, |turns| f32::from(turns).min(MOST_TURNS) / 2.0);
            (fewest / turns[header]).max(1.0)
        };
        for (id, frequency) in found.blocks.iter_mut() {
            *frequency =
                loops.around(id).fold(*frequency, |sum, id| (sum * boost(id)).min(CEILING));
        }
        found
    }

    /// Sends `entries` through `region` from its first block, and gives how much comes back there.
    fn spread(
        &mut self,
        function: &Function,
        flow: &Flow,
        region: &[BlockId],
        turns: &Table<BlockId, f32>,
        entries: f32,
    ) -> f32 {
        region.iter().for_each(|&block| self.blocks[block] = 0.0);
        self.blocks[region[0]] = entries;
        let mut returning = 0.0;
        for &block in region {
            self.blocks[block] = (self.blocks[block] * turns[block]).min(CEILING);
            let successors = function.blocks[block].terminator.successors();
            for (successor, chance) in successors.zip(&self.edges[block]) {
                let taken = self.blocks[block] * chance;
                if successor == region[0] {
                    returning += taken;
                } else if flow.rank[successor] > flow.rank[block] {
                    self.blocks[successor] += taken;
                }
            }
        }
        returning
    }
}

/// The blocks that are marked cold, or that lead only to such or to a dead end.
fn doomed_blocks(function: &Function, flow: &Flow) -> Table<BlockId, bool> {
    let mut doomed = Table::filled(false, function.blocks.len());
    for &id in flow.order.iter().rev() {
        let block = &function.blocks[id];
        let returns = matches!(block.terminator, Terminator::Return(_));
        doomed[id] =
            block.cold || !returns && block.terminator.successors().all(|next| doomed[next]);
    }
    doomed
}

fn chances(
    function: &Function,
    loops: &Loops,
    doomed: &Table<BlockId, bool>,
    id: BlockId,
) -> Vec<f32> {
    let terminator = &function.blocks[id].terminator;
    if let Some(chances) =
        loops.innermost[id].and_then(|inner| counted(function, &loops.loops[inner], id))
    {
        return chances;
    }
    let weigh = |(index, successor): (usize, BlockId)| {
        let leaves = loops.innermost[id].is_some_and(|inner| !loops.contains(inner, successor));
        let marked = function.blocks[successor].cold
            || function.blocks[successor].terminator == Terminator::Unreachable;
        match terminator {
            _ if marked => COLD_ODDS,
            _ if leaves => LOOP_EXIT_ODDS * if doomed[successor] { 0.25 } else { 1.0 },
            _ if doomed[successor] => OVERFLOW_ODDS,
            _ if function.blocks[successor].seldom => SELDOM_ODDS,
            Terminator::Branch(condition, _) if (index == 0) != condition.negated => {
                match condition.test {
                    Test::Equal if asks_if_small(&function.blocks[id]) => 1.0 / LOOP_EXIT_ODDS,
                    Test::Equal => EQUAL_ODDS,
                    Test::Below if let Operand::Byte(limit) = condition.right => odds_below(limit),
                    Test::Below if let Operand::Byte(floor) = condition.left => {
                        1.0 / odds_below(floor)
                    }
                    Test::Below | Test::Less => 1.0,
                    _ => OVERFLOW_ODDS,
                }
            }
            _ => 1.0,
        }
    };
    let mut weights: Vec<f32> = terminator.successors().enumerate().map(weigh).collect();
    // Staying in a loop is likely whatever the test is.
    if weights.iter().any(|&weight| weight <= LOOP_EXIT_ODDS) {
        weights
            .iter_mut()
            .filter(|weight| **weight > LOOP_EXIT_ODDS)
            .for_each(|weight| *weight = 1.0);
    }
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The chances at the bottom of a loop whose turns are known.
fn counted(function: &Function, around: &Loop, id: BlockId) -> Option<Vec<f32>> {
    let Terminator::Branch(_, edges) = &function.blocks[id].terminator else { return None };
    let turns = function.blocks[around.header].turns.filter(|_| around.latches.contains(&id))?;
    // A latch that another leads to counts the high byte.
    let leads_here = |&latch: &BlockId| {
        function.blocks[latch].terminator.successors().any(|to| to == id && latch != id)
    };
    let turns =
        if around.latches.iter().any(leads_here) && id != around.header { 2 } else { turns };
    let leaving = 1.0 / f32::from(turns).clamp(2.0, MOST_COUNTED_TURNS);
    Some(
        edges
            .iter()
            .map(|edge| if edge.to == around.header { 1.0 - leaving } else { leaving })
            .collect(),
    )
}

/// Whether the block ends by testing a high byte for zero.
fn asks_if_small(block: &Block) -> bool {
    block.instructions.last().is_some_and(|last| {
        matches!((&last.op, &block.terminator), (Op::Unary(Unary::High, _), Terminator::Branch(test, _))
            if test.left == last.results[0].into() && test.right == Operand::Byte(0))
    })
}

/// A byte is taken to be anything, as the difference in a test of nearness is.
fn odds_below(limit: u8) -> f32 {
    ((f32::from(limit) + 24.0) / (280.0 - f32::from(limit))).clamp(0.2, 5.0)
}
