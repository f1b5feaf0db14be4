//! Writes out a small loop that makes a known, small number of turns.

use msxc_ir::flow::{Loop, LoopId};
use msxc_ir::{BlockId, Function, Module, Operand, Terminator};
use rustc_hash::FxHashMap;

use super::entrances;
use crate::analysis::shape::{ROOMY_PROGRAM, Shape, function_size, size};
use crate::analysis::values::Definitions;
use crate::duplicate::Duplicator;
use crate::edit::redirect;

const MOST_TURNS: usize = 8;
/// By how much a loop may grow: on its own, and inside another loop.
const GROWTH: [usize; 2] = [4, 40];
/// What the counter and its test take, and no copy keeps.
const OVERHEAD: usize = 3;

pub fn run(module: &mut Module) {
    let is_roomy = module.functions.values().map(function_size).sum::<usize>() <= ROOMY_PROGRAM;
    module.functions.values_mut().for_each(|function| within(function, is_roomy));
}

fn within(function: &mut Function, is_roomy: bool) {
    let (shape, definitions) = (Shape::of(function), Definitions::of(function));
    let chosen = shape.loops.loops.iter().filter_map(|(id, found)| {
        let turns = turns(function, &shape, &definitions, id)?;
        let body: usize = found.blocks.iter().map(|&block| size(&function.blocks[block])).sum();
        let is_busy = is_roomy && found.depth > 1 && !shape.cold[found.header];
        let is_innermost = found.blocks.iter().all(|&b| shape.loops.innermost[b] == Some(id));
        let fits = body.saturating_sub(OVERHEAD) * turns <= body + GROWTH[usize::from(is_busy)];
        // Each copy of a search would need its own way out.
        let leaves = |&&block: &&BlockId| {
            function.blocks[block].terminator.successors().any(|to| !shape.loops.contains(id, to))
        };
        let is_search = turns > 4 && found.blocks.iter().filter(leaves).count() > 1;
        (is_innermost && fits && !is_search).then_some((found, turns))
    });
    let chosen: Vec<_> = chosen.collect();
    if chosen.is_empty() {
        return;
    }
    let blocks = chosen.iter().flat_map(|(found, _)| found.blocks.iter().copied());
    let duplicator = Duplicator::new(function, blocks);
    for (found, turns) in chosen {
        let mut entrances = entrances(&shape.flow, found);
        for _ in 0..turns {
            entrances = peel(function, &duplicator, found, &entrances);
        }
    }
    duplicator.finish(function);
}

/// Puts a copy of one turn before the loop, and gives the new ways in. Once every turn is peeled,
/// tidying finds that the loop itself is never reached.
fn peel(
    function: &mut Function,
    duplicator: &Duplicator,
    found: &Loop,
    entrances: &[BlockId],
) -> Vec<BlockId> {
    let copies: FxHashMap<_, _> =
        found.blocks.iter().map(|&id| (id, duplicator.copy(function, id))).collect();
    for &copy in copies.values() {
        for edge in function.blocks[copy].terminator.edges_mut() {
            edge.to = copies
                .get(&edge.to)
                .copied()
                .filter(|_| edge.to != found.header)
                .unwrap_or(edge.to);
        }
    }
    entrances
        .iter()
        .for_each(|&from| redirect(function, from, found.header, copies[&found.header]));
    found.latches.iter().map(|latch| copies[latch]).collect()
}

/// How often the loop runs at most, found by stepping its counter.
fn turns(
    function: &Function,
    shape: &Shape,
    definitions: &Definitions,
    id: LoopId,
) -> Option<usize> {
    let found = &shape.loops.loops[id];
    let (&[latch], &[entrance]) = (&found.latches[..], &entrances(&shape.flow, found)[..]) else {
        return None;
    };
    let Terminator::Branch(condition, edges) = &function.blocks[latch].terminator else {
        return None;
    };
    let stays = if edges[0].to == found.header { *condition } else { !*condition };
    let argument = |from: BlockId, position: usize| {
        let mut edges = function.blocks[from].terminator.edges().iter();
        edges.find(|edge| edge.to == found.header).map(|edge| edge.arguments[position])
    };
    let (counter, ahead) = definitions.displaced(stays.left);
    let parameters = &function.blocks[found.header].parameters;
    let position = parameters.iter().position(|&parameter| counter == Operand::Value(parameter))?;
    let (stepped, step) = definitions.displaced(argument(latch, position)?);
    let (first, limit) = (argument(entrance, position)?.as_constant()?, stays.right.as_constant()?);
    let ty = function.type_of(counter);
    let tested =
        |turn: usize| (i32::from(first) + ahead + step * (turn as i32 - 1)) as u16 & ty.mask();
    (1..=MOST_TURNS).find(|&turn| stepped == counter && !stays.holds(ty, tested(turn), limit))
}
