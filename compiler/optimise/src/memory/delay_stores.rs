//! Turns "store, test, perhaps store again" into one store of the final value.
//!
//! Besides saving a store, this keeps a value that is about to be clamped out of memory, where it
//! would widen the range of the whole array.

use msxc_ir::flow::{Flow, Neighbours};
use msxc_ir::{Block, BlockId, Function, Instruction, Module, Op, Place, Table, Terminator};

use super::alias::{observes, overwrites};
use crate::analysis::effects::{Effects, each_function, is_timed};
use crate::edit::block_before;

/// How many instructions from either end of a block are searched.
const REACH: usize = 24;

pub fn run(module: &mut Module) {
    each_function(module, within);
}

fn within(function: &mut Function, effects: &Effects) {
    let flow = Flow::of(function);
    let mut predecessors = flow.predecessors.clone();
    for &id in &flow.order {
        if flow.predecessors[id].iter().all(|&from| flow.rank[from] < flow.rank[id]) {
            merge(function, effects, id, &predecessors[id]);
        }
        for (position, place) in last_stores(&function.blocks[id], effects) {
            let edges = function.blocks[id].terminator.edges();
            // Round a loop, the same index names another element.
            let is_onward =
                |to: BlockId| flow.rank.get(to).is_none_or(|&rank| rank > flow.rank[id]);
            let overwritten = |edge: usize| {
                is_onward(edges[edge].to)
                    && replaces(&function.blocks[edges[edge].to], place, effects)
            };
            let kept = match function.blocks[id].terminator {
                Terminator::Branch(..) => {
                    (0..2).find(|&edge| overwritten(edge)).map(|edge| 1 - edge)
                }
                _ => None,
            };
            if let Some(kept) = kept {
                let store = function.blocks[id].instructions.remove(position);
                move_onto_edge(function, &mut predecessors, (id, kept), store);
            }
        }
    }
}

fn passes(effects: &Effects, op: &Op, place: Place) -> bool {
    !observes(effects, op, place)
        && !overwrites(effects, op, place)
        && !is_timed(op)
        && !matches!(op, Op::Call(..))
}

/// The stores that could as well be made at the end of the block, last first.
fn last_stores(block: &Block, effects: &Effects) -> Vec<(usize, Place)> {
    let stores = block.instructions.iter().enumerate().rev().take(REACH).filter_map(
        |(position, instruction)| {
            let Op::Store(place @ Place::Element { .. }, _) = instruction.op else { return None };
            effects.steady(place)?;
            let mut later = block.instructions[position + 1..].iter();
            later.all(|later| passes(effects, &later.op, place)).then_some((position, place))
        },
    );
    stores.collect()
}

/// Whether the block stores to `place` before anything can see what was there.
fn replaces(block: &Block, place: Place, effects: &Effects) -> bool {
    let mut ops = block.instructions.iter().take(REACH).map(|instruction| &instruction.op);
    matches!(ops.find(|op| !passes(effects, op, place)), Some(&Op::Store(other, _)) if other == place)
}

fn move_onto_edge(
    function: &mut Function,
    predecessors: &mut Table<BlockId, Neighbours>,
    (from, edge): (BlockId, usize),
    store: Instruction,
) {
    let mut to = function.blocks[from].terminator.edges()[edge].to;
    if predecessors[to].len() > 1 {
        let between = block_before(function, to, store.span);
        function.blocks[from].terminator.edges_mut()[edge].to = between;
        predecessors[to]
            .iter_mut()
            .filter(|block| **block == from)
            .take(1)
            .for_each(|block| *block = between);
        to = predecessors.push(Neighbours::from_slice(&[from]));
    }
    function.blocks[to].instructions.insert(0, store);
}

/// Moves a store that every way into `join` ends with into `join` itself.
fn merge(function: &mut Function, effects: &Effects, join: BlockId, predecessors: &[BlockId]) {
    let jumps = |&from: &BlockId| matches!(function.blocks[from].terminator, Terminator::Jump(_));
    if predecessors.len() < 2 || !predecessors.iter().all(jumps) {
        return;
    }
    for (_, place) in last_stores(&function.blocks[predecessors[0]], effects) {
        let find = |&from: &BlockId| {
            let stores = last_stores(&function.blocks[from], effects);
            stores.into_iter().find(|&(_, other)| other == place).map(|(position, _)| position)
        };
        let Some(positions) = predecessors.iter().map(find).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let mut merged = None;
        for (&from, position) in predecessors.iter().zip(positions) {
            let store = function.blocks[from].instructions.remove(position);
            if let Op::Store(_, value) = store.op {
                function.blocks[from].terminator.edges_mut()[0].arguments.push(value);
                merged = Some((function.type_of(value), store));
            }
        }
        if let Some((ty, store)) = merged {
            let value = function.types.push(ty);
            function.blocks[join].parameters.push(value);
            function.blocks[join]
                .instructions
                .insert(0, Instruction { op: Op::Store(place, value.into()), ..store });
        }
    }
}
