//! Runs hot code on words where its numbers are probably, but not provably, small integers.
//!
//! A node gets a quick copy, whose guesses fall back to the original before anything has changed.
//! An innermost loop is copied whole, so that what one turn has checked is known in the next.

mod coordinates;
mod estimate;
mod likely;

use std::collections::{BTreeMap, BTreeSet};

use msxc_ir::Table;

use crate::expr::{ArrayId, Expr, Op, VariableId};
use crate::graph::{Action, Graph, NodeId, Variable};
use crate::loops::{Loop, Loops};
use crate::range::Range;
use crate::syntax::ast::Kind;
use likely::Likely;

/// Copies take ROM, so a program gets this many nodes of them less a share of its own size.
const MOST_COPIES: usize = 400;
const LEAST_COPIES: usize = 40;
const LONGEST_LOOP: usize = 80;
/// Mirrors take two bytes for each element.
const MOST_MIRRORED: u32 = 600;

/// Tells whether it changed anything.
pub fn run(graph: &mut Graph) -> bool {
    let (mut loops, count) = (Loops::of(graph), graph.nodes.len());
    let waiting = loops.all.values().filter(|each| waits(graph, each));
    let waiting: BTreeSet<_> = waiting.flat_map(|each| &each.nodes).collect();
    let mut hot = graph.order();
    hot.retain(|id| loops.depths[*id] > 0 && !waiting.contains(id));
    let rare = estimate::run(graph, &hot);
    if graph.nodes.len() > count {
        loops = Loops::of(graph);
    }
    guess_words(graph, &loops, &rare);
    graph.nodes.len() > count
}

/// A loop that waits for the clock gains nothing from being quicker.
fn waits(graph: &Graph, each: &Loop) -> bool {
    each.nodes.iter().any(|&id| graph.nodes[id].felt)
}

fn guess_words(graph: &mut Graph, loops: &Loops, rare: &BTreeSet<NodeId>) {
    let order = graph.order();
    let likely = Likely::of(graph, &order, true);
    let mut regions: Vec<(Vec<NodeId>, bool)> = Vec::new();
    let mut is_placed = Table::<NodeId, bool>::filled(false, graph.nodes.len());
    for each in loops.all.values() {
        let waits = waits(graph, each);
        let is_whole = !waits && each.inner.is_empty() && each.nodes.len() <= LONGEST_LOOP;
        each.nodes.iter().for_each(|&id| is_placed[id] = waits || is_whole);
        regions.extend(is_whole.then(|| (each.nodes.clone(), true)));
    }
    let is_hot = |&id: &NodeId| loops.depths[id] > u32::from(graph.nodes[id].paced) * 2;
    regions.extend(
        order
            .iter()
            .filter(|&&id| !is_placed[id])
            .filter(|id| is_hot(id))
            .map(|&id| (vec![id], false)),
    );
    regions.sort_by_key(|(nodes, is_loop)| std::cmp::Reverse((loops.depths[nodes[0]], *is_loop)));

    let mut budget = MOST_COPIES.saturating_sub(order.len() / 8).max(LEAST_COPIES);
    for (nodes, is_loop) in regions {
        let quick = |&id: &NodeId| Some((id, likely.quick_action(&graph.nodes[id].action)?));
        let quick: BTreeMap<_, _> =
            nodes.iter().filter(|id| !rare.contains(id)).filter_map(quick).collect();
        if !quick.is_empty() && nodes.len() <= budget {
            budget -= nodes.len();
            let guards = guards(graph, &quick);
            copy(graph, &nodes, quick, if is_loop { guards } else { Vec::new() });
        }
    }
}

/// The tests that a loop can make once, before it starts. Gives arrays their mirrors on the way.
fn guards(graph: &mut Graph, quick: &BTreeMap<NodeId, Action>) -> Vec<Expr> {
    let mut tested = BTreeMap::new();
    for part in quick.values().flat_map(Action::parts) {
        match (&part.op, part.args.first().map(|argument| &argument.op)) {
            (&Op::Guess(range), Some(&Op::Variable(id))) => {
                tested.entry(id).or_insert(range);
            }
            (Op::Guess(_), Some(&Op::Element(id))) => {
                tested.extend(mirror(graph, id).map(|flag| (flag, Range::ZERO)));
            }
            _ => {}
        }
    }
    tested.into_iter().map(|(variable, range)| guess(variable.into(), range)).collect()
}

fn mirror(graph: &mut Graph, id: ArrayId) -> Option<VariableId> {
    let mirrored = graph.arrays.values().filter(|array| array.escaped.is_some());
    let taken: u32 = mirrored.map(|array| array.length.high as u32).sum();
    let array = &mut graph.arrays[id];
    if array.escaped.is_none() && array.length.high <= MOST_MIRRORED.saturating_sub(taken).into() {
        let flag = Variable::new(format!("{} escaped", array.elements.name), Kind::Integer);
        array.escaped = Some(graph.variables.push(flag));
    }
    array.escaped
}

/// Puts a copy of `nodes` in front of them. The first is the way in.
fn copy(
    graph: &mut Graph,
    nodes: &[NodeId],
    mut quick: BTreeMap<NodeId, Action>,
    guards: Vec<Expr>,
) {
    let entry = nodes[0];
    let copies: BTreeMap<_, _> =
        nodes.iter().map(|&id| (id, graph.nodes.push(graph.nodes[id].clone()))).collect();
    let original_entry = graph.nodes.push(graph.nodes[entry].clone());
    for (&id, &copy) in &copies {
        let node = &mut graph.nodes[copy];
        node.next.iter_mut().for_each(|next| *next = *copies.get(next).unwrap_or(next));
        if let Some(action) = quick.remove(&id) {
            node.action = action;
            node.fallback = Some(if id == entry { original_entry } else { id });
        }
    }
    graph.nodes[entry] = graph.nodes[entry].companion(Action::Skip, vec![copies[&entry]]);
    for guard in guards.into_iter().rev() {
        graph.insert_before(entry, Action::Do(guard));
        graph.nodes[entry].fallback = Some(original_entry);
    }
}

fn guess(expr: Expr, range: Range) -> Expr {
    Expr { range: expr.range.meet(range), ..Op::Guess(range).of([expr]) }
}
