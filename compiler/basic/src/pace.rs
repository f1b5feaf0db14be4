//! Makes the program keep the interpreter's time, and wait for it wherever time is felt.

use std::collections::BTreeSet;

use msxc_ir::Table;

use crate::expr::{Expr, Op, VariableId, call};
use crate::graph::{Action, Graph, NodeId};
use crate::loops::{Loop, LoopId, Loops};
use crate::range::Range;
use crate::runtime::{self, Gives};
use crate::sprites::ATTRIBUTES;

/// The clock's unit is 1/256 of a 60 Hz frame.
const UNITS_PER_SECOND: u64 = 60 * 256;
const MOST_UNITS: u64 = 16_000;
/// In microseconds: less than the first is not worth charging, and two waits that are less than
/// the second apart feel like one.
const LEAST_CHARGE: u32 = 150;
const LEAST_WAIT: u32 = 6000;
const SPRITE_ATTRIBUTES: Range = Range::whole(ATTRIBUTES, ATTRIBUTES + 127);

pub fn keep_time(graph: &mut Graph) {
    let loops = Loops::of(graph);
    let mut only_counts = Table::<LoopId, bool>::default();
    for each in loops.all.values() {
        let counts = each.inner.iter().all(|&inner| only_counts[inner]) && counts(graph, each);
        only_counts.push(counts);
        let is_felt = each.nodes.iter().any(|&id| graph.nodes[id].felt);
        if counts || animates(graph, each) {
            graph.nodes[each.header].felt = graph.nodes[each.header].paced;
        } else if !is_felt && each.inner.is_empty() && actions(graph, each).any(reads_data) {
            each.nodes.iter().for_each(|&id| graph.nodes[id].cost = 0);
        }
    }
    place_calls(graph);
}

fn actions<'a>(graph: &'a Graph, of: &'a Loop) -> impl Iterator<Item = &'a Action> {
    of.nodes.iter().map(|&id| &graph.nodes[id].action)
}

fn reads_data(action: &Action) -> bool {
    action.parts().any(|part| matches!(part.op, Op::Datum | Op::Call("data_text", _)))
}

fn changed_in(graph: &Graph, each: &Loop) -> BTreeSet<VariableId> {
    actions(graph, each).filter_map(Action::written).collect()
}

/// Whether a loop does nothing but count, which makes it a delay.
fn counts(graph: &Graph, each: &Loop) -> bool {
    let changed = changed_in(graph, each);
    let is_plain = |part: &Expr, counter| match part.op {
        Op::Variable(variable) => counter == Some(variable) || !changed.contains(&variable),
        Op::Constant(_) | Op::Add | Op::Subtract | Op::ToInteger | Op::Single => true,
        _ => false,
    };
    actions(graph, each).all(|action| match action {
        Action::Skip => true,
        Action::Branch(test) => test.parts().all(|part| {
            matches!(part.op, Op::Compare(_) | Op::Variable(_) | Op::System(_))
                || is_plain(part, None)
        }),
        Action::Assign(target, value) => {
            target.variable().is_some()
                && value.parts().all(|part| is_plain(part, target.variable()))
        }
        Action::Do(Expr { op: Op::Call(routine, _), .. }) => routine.starts_with("loop_"),
        Action::Gosub { callee, .. } => graph.subroutines[*callee].serves_traps,
        _ => false,
    })
}

/// Something put on the screen: how, where, and in what colour or as what byte.
struct Stroke<'a> {
    tool: &'a Op,
    place: &'a [Expr],
    ink: &'a Expr,
}

fn stroke(action: &Action) -> Option<Stroke<'_>> {
    const PENS: [&str; 5] =
        ["basic_pset", "basic_line_to", "basic_box_to", "basic_fill_to", "basic_circle"];
    let Action::Do(Expr { op, args, .. }) = action else { return None };
    let (ink, place) = args.split_last()?;
    let draws = *op == Op::Vpoke || matches!(op, Op::Call(routine, _) if PENS.contains(routine));
    draws.then_some(Stroke { tool: op, place, ink })
}

/// What a `DRAW` is given, as its colour commands and all the rest.
fn figure(action: &Action) -> Option<(Vec<u8>, Vec<Op>)> {
    let Action::Do(Expr { op: Op::Call("basic_draw", _), args, .. }) = action else { return None };
    let mut colours = Vec::new();
    let mut without_colours = |op: &Op| {
        let Op::Literal(text) = op else { return op.clone() };
        let (mut rest, mut is_colour) = (Vec::new(), false);
        for &byte in text {
            is_colour = byte.eq_ignore_ascii_case(&b'C') || is_colour && byte.is_ascii_digit();
            if is_colour { &mut colours } else { &mut rest }.push(byte);
        }
        Op::Literal(rest)
    };
    let shape = args[0].parts().map(|part| without_colours(&part.op)).collect();
    Some((colours, shape))
}

/// Whether a loop takes away what it has shown, rather than building up a picture.
fn animates(graph: &Graph, each: &Loop) -> bool {
    /// A longer one has left by `GOTO` for the rest of the program.
    const LONGEST_SUBROUTINE: usize = 200;
    /// Longer loops are only looked at this far.
    const MOST_STROKES: usize = 40;
    let callees: BTreeSet<_> = actions(graph, each).filter_map(Action::callee).collect();
    let callees = callees.into_iter().map(|callee| &graph.subroutines[callee]);
    let bodies =
        callees.filter(|callee| !callee.serves_traps).map(|callee| graph.body([callee.entry]));
    let called: Vec<_> = bodies.filter(|body| body.len() <= LONGEST_SUBROUTINE).flatten().collect();
    let all = || each.nodes.iter().chain(&called).map(|&id| &graph.nodes[id].action);
    if all().any(reads_data) {
        return false;
    }
    let strokes: Vec<_> = all().filter_map(stroke).take(MOST_STROKES).collect();
    let moves_sprite =
        |a: &Stroke| *a.tool == Op::Vpoke && a.place[0].range.within(SPRITE_ATTRIBUTES);
    let flashes =
        |a: &Stroke| a.place.iter().all(|at| at.constant().is_some()) && a.ink.constant().is_none();
    let is_blank = |a: &Stroke| match a.ink.op {
        Op::System(system) => system == runtime::BACKGROUND,
        _ => *a.tool == Op::Vpoke && a.ink.range.constant() == Some(b' '.into()),
    };
    let undoes = |a: &Stroke, b: &Stroke| {
        let is_same_place = a.place.iter().zip(b.place).all(|(a, b)| a.same(b));
        a.tool == b.tool && !a.ink.same(b.ink) && (is_same_place || is_blank(a))
    };
    let figures: Vec<_> = all().filter_map(figure).take(MOST_STROKES).collect();
    if figures.iter().any(|a| figures.iter().any(|b| a.1 == b.1 && a.0 != b.0)) {
        return true;
    }
    let clears = all().any(|action| action.calls(|routine| routine == "basic_cls"));
    strokes
        .iter()
        .any(|a| clears || moves_sprite(a) || flashes(a) || strokes.iter().any(|b| undoes(a, b)))
}

/// Time that the program has taken but has not yet told the clock about.
#[derive(Clone, Copy, Default)]
struct Owed {
    microseconds: u32,
    /// Nothing has been charged since the last wait.
    since_wait: bool,
}

/// Carries time along each path for as long as it is known, so that few calls are needed.
fn place_calls(graph: &mut Graph) {
    let order = graph.order();
    let predecessors = graph.predecessors(&order);
    let mut entries: BTreeSet<_> = graph.subroutines.values().map(|each| each.entry).collect();
    entries.extend(graph.recovery);
    let mut before = Table::<NodeId, Owed>::filled(Owed::default(), graph.nodes.len());
    let mut after = Table::<NodeId, Option<Owed>>::filled(None, graph.nodes.len());
    let mut calls = Vec::new();
    for &id in &order {
        let arriving = || predecessors[id].iter().map(|&from| after[from].unwrap_or_default());
        let mut owed = Owed::default();
        if !entries.contains(&id) {
            owed.microseconds = arriving().map(|each| each.microseconds).min().unwrap_or(0);
            owed.since_wait = predecessors[id].len() == 1 && arriving().all(|each| each.since_wait);
        }
        before[id] = owed;
        let node = &graph.nodes[id];
        if node.felt && (!owed.since_wait || owed.microseconds >= LEAST_WAIT) {
            calls.push((id, clock("pace_wait", owed.microseconds)));
            owed = Owed { microseconds: 0, since_wait: true };
        }
        owed.microseconds = owed.microseconds.saturating_add(node.cost);
        owed.since_wait &=
            !matches!(node.action, Action::Gosub { .. } | Action::Do(_)) || is_brief(&node.action);
        if matches!(node.action, Action::Return { .. }) && owed.microseconds >= LEAST_CHARGE {
            calls.push((id, clock("pace_charge", owed.microseconds)));
        }
        after[id] = Some(owed);
    }
    for &id in &order {
        for (edge, to) in graph.nodes[id].next.clone().into_iter().enumerate() {
            let excess = after[id].unwrap_or_default().microseconds - before[to].microseconds;
            if excess >= LEAST_CHARGE {
                let charge = graph.nodes[id].companion(clock("pace_charge", excess), vec![to]);
                graph.nodes[id].next[edge] = graph.nodes.push(charge);
            }
        }
    }
    calls.into_iter().rev().for_each(|(id, action)| graph.insert_before(id, action));
    graph.nodes.values_mut().for_each(|node| node.cost = 0);
    graph.bypass_skips();
}

/// Whether the runtime charges little or nothing of its own for an action.
fn is_brief(action: &Action) -> bool {
    !action.calls(|routine| routine.starts_with("basic_") && routine != "basic_locate")
}

fn clock(routine: &'static str, microseconds: u32) -> Action {
    let units = (u64::from(microseconds) * UNITS_PER_SECOND + 500_000) / 1_000_000;
    Action::Do(call(routine, Gives::Nothing, [(units.min(MOST_UNITS) as i32).into()]))
}
