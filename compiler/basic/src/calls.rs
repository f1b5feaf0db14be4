//! What subroutines change, and which of them can be functions.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use msxc_ir::{Id, Table};

use crate::expr::{Expr, Op};
use crate::flow::{Exit, SubroutineId};
use crate::graph::{Action, Graph, NodeId};

/// A function gets its own copy of code that it shares with others, up to this many nodes.
const MOST_SHARED_NODES: usize = 24;

/// The variables that may differ when control comes back.
pub struct Changes {
    pub by_subroutine: Table<SubroutineId, FixedBitSet>,
    pub by_fetch: FixedBitSet,
    /// Some subroutine can call itself and then return.
    pub recurses: bool,
}

impl Changes {
    pub fn of(graph: &Graph) -> Self {
        let can_return = can_return(graph);
        let bodies: Table<SubroutineId, Vec<NodeId>> = (graph.subroutines.values())
            .map(|subroutine| graph.walk([subroutine.entry], |id| can_return[id]))
            .collect();
        let callees: Table<SubroutineId, _> = bodies.values().map(|b| callees(graph, b)).collect();
        let mut by_subroutine: Table<SubroutineId, _> =
            bodies.values().map(|body| written(graph, body)).collect();
        let order = callees_first(&callees);
        let (mut recurses, mut grew) = (false, true);
        let mut is_done = Table::<SubroutineId, bool>::filled(false, order.len());
        while std::mem::take(&mut grew) {
            for &id in &order {
                for &callee in &callees[id] {
                    recurses |= !is_done[callee];
                    let more = by_subroutine[callee].clone();
                    grew |= recurses && !more.is_subset(&by_subroutine[id]);
                    by_subroutine[id].union_with(&more);
                }
                is_done[id] = true;
            }
        }
        let by_fetch = written(graph, &graph.body(graph.macro_fetch));
        for (id, body) in bodies.iter() {
            if !by_fetch.is_clear() && !body.is_empty() {
                by_subroutine[id].union_with(&by_fetch);
            }
        }
        Self { by_subroutine, by_fetch, recurses }
    }
}

/// Whether each node leads to a `RETURN`, or to an error handler that may.
fn can_return(graph: &Graph) -> Table<NodeId, bool> {
    let order = graph.order();
    let predecessors = graph.predecessors(&order);
    let returns = |&id: &NodeId| {
        graph.nodes[id].caught || matches!(graph.nodes[id].action, Action::Return { .. })
    };
    let before = |id: NodeId| predecessors[id].iter().copied();
    let mut can = Table::filled(false, graph.nodes.len());
    let found = msxc_ir::flow::postorder(can.len(), order.into_iter().filter(returns), before);
    found.into_iter().for_each(|id| can[id] = true);
    can
}

fn written(graph: &Graph, body: &[NodeId]) -> FixedBitSet {
    let mut written = FixedBitSet::with_capacity(graph.variables.len());
    for node in body.iter().map(|&id| &graph.nodes[id]) {
        if node.caught || matches!(node.action, Action::Clear) {
            written.insert_range(..);
            break;
        }
        let variable = match &node.action {
            Action::Assign(Expr { op: Op::Element(array), .. }, _) => graph.arrays[*array].escaped,
            action => action.written(),
        };
        written.extend(variable.map(Id::index));
    }
    written
}

fn callees(graph: &Graph, body: &[NodeId]) -> BTreeSet<SubroutineId> {
    body.iter().filter_map(|&id| graph.nodes[id].action.callee()).collect()
}

fn callees_first(callees: &Table<SubroutineId, BTreeSet<SubroutineId>>) -> Vec<SubroutineId> {
    msxc_ir::flow::postorder(callees.len(), callees.ids(), |id| callees[id].iter().copied())
}

/// A subroutine that the Z80 can call and return from.
pub struct Function {
    /// If there are several, it returns the index of the one taken.
    pub exits: Vec<Exit>,
    /// It keeps loops on the run-time stack, which must know where its own begin.
    pub marks_stack: bool,
}

/// The subroutines that can be functions, callees first. The rest use the run-time stack.
pub fn functions(graph: &Graph) -> Vec<(SubroutineId, Function)> {
    let called = callees(graph, &graph.order());
    let body_of = |id| match id == SubroutineId::MAIN || called.contains(&id) {
        true => graph.body([graph.subroutines[id].entry]),
        false => Vec::new(),
    };
    let bodies: Table<SubroutineId, _> = graph.subroutines.ids().map(body_of).collect();
    let mut owners = Table::<NodeId, u32>::filled(0, graph.nodes.len());
    bodies.values().flatten().for_each(|&id| owners[id] += 1);
    let callees: Table<SubroutineId, _> = bodies.values().map(|b| callees(graph, b)).collect();

    let mut is_function = Table::<SubroutineId, bool>::filled(false, bodies.len());
    let mut functions = Vec::new();
    for id in callees_first(&callees).into_iter().filter(|id| called.contains(id)) {
        let nodes = || bodies[id].iter().map(|&node| &graph.nodes[node]);
        is_function[id] = callees[id].iter().all(|&callee| is_function[callee])
            && bodies[id].iter().filter(|&&node| owners[node] > 1).count() <= MOST_SHARED_NODES
            && !nodes().any(|node| node.caught || matches!(node.action, Action::Clear));
        if is_function[id] {
            let exits = nodes().filter_map(|node| match node.action {
                Action::Return { exit, .. } => Some(exit),
                _ => None,
            });
            let exits = exits.collect::<BTreeSet<_>>().into_iter().collect();
            let marks_stack =
                nodes().any(|node| node.action.calls(|name| name.starts_with("loop_")));
            functions.push((id, Function { exits, marks_stack }));
        }
    }
    functions
}
