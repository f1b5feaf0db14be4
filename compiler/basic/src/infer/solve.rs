//! Runs the program on ranges until they cover every run.
//!
//! Ranges are widened where they are assigned, not where paths meet, so a test that bounds a
//! variable is never undone by a loop that leaves the variable alone.

use std::collections::{BTreeMap, BTreeSet};

use msxc_ir::{Id, Table};

use super::evaluate::Evaluator;
use super::state::{Known, State};
use crate::calls::Changes;
use crate::expr::{ArrayId, Expr, Op, VariableId};
use crate::flow::{Exit, SubroutineId};
use crate::graph::{Action, Graph, NodeId};
use crate::range::Range;

/// How often an assignment's range grows before it is widened, and before the bounds that the
/// program compares its variable with are no longer tried.
const EXACT_GROWTHS: u32 = 2;
const GUIDED_GROWTHS: u32 = 8;
const THOROUGH_VISITS: u32 = 60;
const USUAL_BOUNDS: [i32; 7] = [-32768, -128, -1, 0, 1, 255, 32767];

/// What has been found at a node.
#[derive(Clone)]
struct Finding {
    state: Option<State>,
    /// With the ranges of the latest visit.
    action: Action,
    /// Which of the next nodes it can go on to.
    taken: Vec<bool>,
    assigned: Range,
    growths: u32,
    visits: u32,
    position: usize,
    entrances: u32,
}

struct Solver<'a> {
    graph: &'a Graph,
    changes: Changes,
    order: Vec<NodeId>,
    findings: Table<NodeId, Finding>,
    /// Positions in `order`.
    pending: BTreeSet<usize>,
    contents: Table<ArrayId, Range>,
    readers: Table<ArrayId, Vec<NodeId>>,
    callers: Table<SubroutineId, Vec<NodeId>>,
    returned: BTreeMap<(SubroutineId, Exit), State>,
    /// The state after a fetch for `PLAY` or `DRAW`, and the nodes that cause one.
    fetched: Option<State>,
    fetchers: BTreeSet<NodeId>,
    compared_with: Table<VariableId, Vec<i32>>,
    data: Range,
}

/// Fills in every range, and cuts the edges that are never taken.
pub fn run(graph: &mut Graph) {
    let mut solver = Solver::new(graph);
    solver.reach(graph.start(), &State::zeros(graph.variables.len()));
    let mut position = 0;
    while let Some(&next) = solver.pending.range(position..).next().or(solver.pending.first()) {
        solver.pending.remove(&next);
        solver.visit(solver.order[next]);
        position = next + 1;
    }
    let findings = solver.findings;
    for (node, finding) in graph.nodes.values_mut().zip(findings.into_values()) {
        match finding.state {
            Some(_) => {
                node.action = finding.action;
                super::prune::keep_edges(node, &finding.taken);
            }
            None => (node.action, node.next, node.fallback) = (Action::Skip, Vec::new(), None),
        }
    }
}

impl<'a> Solver<'a> {
    fn new(graph: &'a Graph) -> Self {
        let finding = Finding {
            state: None,
            action: Action::Skip,
            taken: Vec::new(),
            assigned: Range::EMPTY,
            growths: 0,
            visits: 0,
            position: 0,
            entrances: 0,
        };
        let mut solver = Self {
            graph,
            changes: Changes::of(graph),
            order: graph.order(),
            findings: Table::filled(finding, graph.nodes.len()),
            pending: BTreeSet::new(),
            contents: Table::filled(Range::ZERO, graph.arrays.len()),
            readers: Table::filled(Vec::new(), graph.arrays.len()),
            callers: Table::filled(Vec::new(), graph.subroutines.len()),
            returned: BTreeMap::new(),
            fetched: None,
            fetchers: BTreeSet::new(),
            compared_with: Table::filled(Vec::new(), graph.variables.len()),
            data: graph.data.range(),
        };
        solver.findings[graph.start()].entrances = 1;
        for (position, id) in solver.order.clone().into_iter().enumerate() {
            solver.index(position, id);
        }
        solver
    }

    fn index(&mut self, position: usize, id: NodeId) {
        let node = &self.graph.nodes[id];
        let finding = &mut self.findings[id];
        (finding.position, finding.action) = (position, node.action.clone());
        finding.taken = vec![false; node.next.len()];
        self.graph.leads_to(id).for_each(|next| self.findings[next].entrances += 1);
        if let Some(callee) = node.action.callee() {
            self.callers[callee].push(id);
        }
        if self.graph.fetch_from(id).is_some() {
            self.fetchers.insert(id);
        }
        for part in node.action.reads() {
            match (&part.op, &part.args[..]) {
                (&Op::Element(array), _) => self.readers[array].push(id),
                (Op::Compare(_), [a, b]) => {
                    let bound = b.constant().and_then(|bound| bound.as_i16());
                    if let Some((variable, bound)) = a.variable().zip(bound) {
                        self.compared_with[variable].push(bound.into());
                    }
                }
                _ => {}
            }
        }
    }

    fn reach(&mut self, id: NodeId, state: &State) {
        let finding = &mut self.findings[id];
        // Every loop has a node with several ways in, so only those need test for growth.
        if finding.entrances == 1 {
            finding.state = Some(state.clone());
        } else if !absorb(&mut finding.state, state) {
            return;
        }
        self.pending.insert(finding.position);
    }

    fn revisit(&mut self, nodes: Vec<NodeId>) {
        let reached = nodes.into_iter().map(|id| &self.findings[id]).filter(|f| f.state.is_some());
        self.pending.extend(reached.map(|finding| finding.position));
    }

    fn take(&mut self, id: NodeId, edge: usize, state: &State) {
        if let Some(&next) = self.graph.nodes[id].next.get(edge) {
            self.findings[id].taken[edge] = true;
            self.reach(next, state);
        }
    }

    fn evaluator(&self, id: NodeId, state: State) -> Evaluator<'_> {
        let thorough = self.findings[id].visits < THOROUGH_VISITS;
        Evaluator { graph: self.graph, contents: &self.contents, data: self.data, state, thorough }
    }

    fn visit(&mut self, id: NodeId) {
        let Some(mut state) = self.findings[id].state.clone() else { return };
        self.findings[id].visits += 1;
        if let Some(fetched) = self.fetched.as_ref().filter(|_| self.fetchers.contains(&id)) {
            for variable in self.changes.by_fetch.ones().map(VariableId::new) {
                state.set(variable, state.get(variable).join(fetched.get(variable)));
            }
        }
        let node = &self.graph.nodes[id];
        for aside in self.graph.asides(id).chain(node.fallback) {
            self.reach(aside, &state);
        }
        let mut action = std::mem::take(&mut self.findings[id].action);
        match (&mut action, &node.action) {
            (Action::Assign(target, value), Action::Assign(earlier_target, earlier)) => {
                let mut evaluator = self.evaluator(id, state);
                evaluator.evaluate_arguments(target, earlier_target);
                evaluator.evaluate(value, earlier);
                target.is_small = evaluator.is_small(target);
                let state = evaluator.state;
                self.assign(id, target, value, earlier.range, state);
            }
            (
                Action::Do(expr) | Action::Branch(expr) | Action::Switch(expr),
                Action::Do(earlier) | Action::Branch(earlier) | Action::Switch(earlier),
            ) => {
                let mut evaluator = self.evaluator(id, state);
                evaluator.evaluate(expr, earlier);
                let state = evaluator.state;
                if !expr.range.is_empty() {
                    self.go_on(id, expr, &state);
                }
            }
            _ => self.transfer_control(id, &state),
        }
        self.findings[id].action = action;
    }

    fn go_on(&mut self, id: NodeId, expr: &Expr, state: &State) {
        let node = &self.graph.nodes[id];
        for edge in 0..node.next.len() {
            let mut evaluator = self.evaluator(id, state.clone());
            let is_possible = match node.action {
                Action::Branch(_) => evaluator.assume(expr, edge == 0),
                Action::Switch(_) if edge + 1 < node.next.len() => expr.range.contains(edge as i32),
                Action::Switch(_) => expr.range.low < 0.0 || expr.range.high >= edge as f64,
                _ => true,
            };
            if is_possible {
                let state = evaluator.state;
                self.take(id, edge, &state);
            }
        }
    }

    fn transfer_control(&mut self, id: NodeId, state: &State) {
        let (graph, node) = (self.graph, &self.graph.nodes[id]);
        match &node.action {
            Action::Gosub { callee, exits, held } => {
                self.reach(graph.subroutines[*callee].entry, state);
                for (edge, &exit) in exits.iter().enumerate() {
                    let Some(returned) = self.returned.get(&(*callee, exit)) else { continue };
                    let mut after = state.clone();
                    for variable in self.changes.by_subroutine[*callee].ones().map(VariableId::new)
                    {
                        let mut known = returned.get(variable);
                        if held.contains(&variable) {
                            known = state.get(variable);
                        }
                        after.set(variable, known);
                    }
                    self.take(id, edge, &after);
                }
            }
            Action::Return { exit, from } => {
                for &subroutine in from {
                    let mut returned = self.returned.remove(&(subroutine, *exit));
                    if absorb(&mut returned, state) {
                        self.revisit(self.callers[subroutine].clone());
                    }
                    self.returned.extend(returned.map(|state| ((subroutine, *exit), state)));
                }
            }
            Action::Leave if absorb(&mut self.fetched, state) => {
                self.revisit(self.fetchers.iter().copied().collect());
            }
            Action::Clear => {
                let mut cleared = State::zeros(graph.variables.len());
                let lasting = graph.variables.iter().filter(|(_, variable)| variable.lasting);
                lasting.for_each(|(variable, _)| cleared.set(variable, state.get(variable)));
                self.take(id, 0, &cleared);
            }
            _ => (0..node.next.len()).for_each(|edge| self.take(id, edge, state)),
        }
    }

    fn assign(&mut self, id: NodeId, target: &Expr, value: &Expr, limit: Range, mut state: State) {
        if target.args.iter().chain([value]).any(|part| part.range.is_empty()) {
            return;
        }
        let range = self.widened(id, target, value).meet(limit);
        let is_small = value.range.is_integer();
        match target.op {
            Op::Variable(variable) => state.set(variable, Known { range, is_small }),
            Op::Element(array) => {
                if let Some(flag) = self.graph.arrays[array].escaped.filter(|_| !is_small) {
                    state.set(flag, Known { range: Range::whole(0, 1), is_small: true });
                }
                if !range.within(self.contents[array]) {
                    self.contents[array] = self.contents[array].join(range);
                    self.revisit(self.readers[array].clone());
                }
            }
            _ => {}
        }
        self.take(id, 0, &state);
    }

    fn widened(&mut self, id: NodeId, target: &Expr, value: &Expr) -> Range {
        let finding = &mut self.findings[id];
        let (old, mut new) = (finding.assigned, finding.assigned.join(value.range));
        finding.growths += u32::from(new != old);
        if finding.growths > EXACT_GROWTHS && !only_copies(value) {
            let guides = target.variable().filter(|_| finding.growths <= GUIDED_GROWTHS);
            let guides = guides.iter().flat_map(|&variable| &self.compared_with[variable]);
            let bounds = guides.chain(&USUAL_BOUNDS).map(|&bound| f64::from(bound));
            if new.low < old.low {
                new.low =
                    bounds.clone().filter(|&b| b <= new.low).fold(f64::NEG_INFINITY, f64::max);
            }
            if new.high > old.high {
                new.high = bounds.filter(|&b| b >= new.high).fold(f64::INFINITY, f64::min);
            }
        }
        finding.assigned = new;
        new
    }
}

/// Such a value cannot make a range creep upwards.
fn only_copies(value: &Expr) -> bool {
    match value.op {
        Op::Negate | Op::ToInteger | Op::Abs | Op::Guess(_) => only_copies(&value.args[0]),
        Op::Variable(_) | Op::Element(_) => true,
        _ => false,
    }
}

fn absorb(known: &mut Option<State>, more: &State) -> bool {
    match known {
        Some(known) => known.absorb(more),
        None => known.replace(more.clone()).is_none(),
    }
}
