//! Estimates the fractions of which only a whole part or a comparison is wanted.
//!
//! `PSET(128+R*COS(A),Y)` needs no more digits than settle the pixel. Where an estimate cannot
//! tell, the node falls back to the decimals. An assignment that only such nodes read is deferred:
//! it keeps its inputs and an estimate, and is worked out in full by whichever node falls back.

mod readers;
mod saving;

use std::collections::{BTreeMap, BTreeSet};

use super::likely::Likely;
use crate::expr::{Expr, Op, VariableId, Verdict};
use crate::graph::{Action, Graph, Node, NodeId, Variable};
use crate::range::Range;
use crate::syntax::ast::Kind;
use saving::{WORTHWHILE, saving};

/// Each takes ROM.
const MOST_DEFERRED: usize = 24;
const MOST_NODES: usize = 32;

/// The deferred assignment that gives a node's variable its value.
type Sources = BTreeMap<(NodeId, VariableId), NodeId>;

/// Gives the nodes that it has added to fall back to.
pub fn run(graph: &mut Graph, hot: &[NodeId]) -> BTreeSet<NodeId> {
    let likely = Likely::of(graph, &graph.order(), false);
    let mut sources = Sources::new();
    for (assignment, readers) in readers::deferrable(graph, &likely, hot) {
        let variable = graph.nodes[assignment].action.written();
        sources.extend(readers.into_iter().filter_map(|id| Some(((id, variable?), assignment))));
    }
    let chosen = worth_deferring(graph, &likely, &sources);
    sources.retain(|_, assignment| chosen.contains(assignment));
    let own = |&id: &NodeId| (id, temporary(graph, "deferred"));
    let variables: BTreeMap<_, _> = chosen.iter().map(own).collect();
    let readers: BTreeSet<_> = sources.keys().map(|&(reader, _)| reader).collect();
    for &id in &readers {
        let source = |variable| Some(variables[sources.get(&(id, variable))?]);
        graph.nodes[id].action.visit(&mut |part| {
            if let Some(kept) = part.variable().and_then(source) {
                part.op = Op::Kept(kept);
            }
        });
    }

    let mut rewriter = Rewriter { graph, likely, deferred: BTreeMap::new(), rare: BTreeSet::new() };
    let mut count = 0;
    let others = readers.iter().filter(|id| !hot.contains(id));
    for &id in hot.iter().chain(others) {
        match variables.get(&id) {
            Some(&variable) => rewriter.defer(id, variable),
            None if count < MOST_NODES || readers.contains(&id) => {
                count += usize::from(rewriter.decide(id));
            }
            None => {}
        }
    }
    rewriter.rare
}

fn temporary(graph: &mut Graph, purpose: &str) -> VariableId {
    let name = format!("{purpose} {}", graph.variables.len());
    graph.variables.push(Variable::new(name, Kind::Double))
}

/// What `expr` asks of its arguments, if an estimate could answer.
fn verdict_of(expr: &Expr) -> Option<Verdict> {
    let verdict = match expr.op {
        Op::Floor => Verdict::Floor,
        Op::Fix | Op::ToInteger => Verdict::Fix,
        Op::Sign | Op::Compare(_) => Verdict::Sign,
        _ => return None,
    };
    expr.args.iter().any(|argument| !argument.range.whole).then_some(verdict)
}

/// Assignments that meet in an estimate are deferred together or not at all.
fn worth_deferring(graph: &Graph, likely: &Likely, sources: &Sources) -> BTreeSet<NodeId> {
    let assignments: BTreeSet<_> = sources.values().copied().collect();
    let nodes: BTreeSet<_> = sources.keys().map(|key| key.0).chain(assignments.clone()).collect();
    let mut groups: Vec<(BTreeSet<NodeId>, i32)> = Vec::new();
    for id in nodes {
        let (action, own) = (&graph.nodes[id].action, assignments.get(&id).copied());
        let source = |input: &Expr| sources.get(&(id, input.variable()?)).copied();
        let values = action.operands().filter(|_| own.is_some());
        for root in action.reads().filter(|part| verdict_of(part).is_some()).chain(values) {
            let inputs = root.args.iter().flat_map(Expr::inputs);
            let mut members: BTreeSet<_> = inputs.filter_map(source).collect();
            members.extend(own.filter(|_| root.is_estimable()));
            let mut total = saving(likely, root, &|input| source(input).is_some());
            let met: Vec<_> =
                groups.extract_if(.., |group| !group.0.is_disjoint(&members)).collect();
            for (more, gain) in met {
                members.extend(more);
                total += gain;
            }
            groups.push((members, total));
        }
    }
    groups.sort_by_key(|&(_, total)| std::cmp::Reverse(total));
    let mut chosen = BTreeSet::new();
    for (members, total) in groups {
        if total >= WORTHWHILE && chosen.len() + members.len() <= MOST_DEFERRED {
            chosen.extend(members);
        }
    }
    chosen
}

struct Rewriter<'a> {
    graph: &'a mut Graph,
    likely: Likely,
    /// The node that works out each deferred variable in full, after how many others were found.
    deferred: BTreeMap<VariableId, (usize, Node)>,
    rare: BTreeSet<NodeId>,
}

impl Rewriter<'_> {
    /// Tells whether the node has a decision that is worth an estimate.
    fn decide(&mut self, id: NodeId) -> bool {
        let exact = self.graph.nodes[id].clone();
        let (mut quick, mut changed) = (exact.action.clone(), false);
        let is_kept = |input: &Expr| matches!(input.op, Op::Kept(_));
        quick.visit(&mut |part| {
            if let Some(verdict) = verdict_of(part)
                && (part.args.iter().flat_map(Expr::inputs).any(is_kept)
                    || saving(&self.likely, part, &is_kept) >= WORTHWHILE)
            {
                estimate(part, verdict);
                changed = true;
            }
        });
        changed &= exact.action.can_start_again();
        if changed {
            let fallback = Some(self.in_full(exact));
            self.graph.nodes[id] = Node { action: quick, fallback, ..self.graph.nodes[id].clone() };
        }
        changed
    }

    fn defer(&mut self, mut id: NodeId, variable: VariableId) {
        let Action::Assign(_, mut value) = self.graph.nodes[id].action.clone() else { return };
        self.set_inputs_aside(&mut value, &mut id);
        let node = &self.graph.nodes[id];
        let exact =
            node.companion(Action::Assign(variable.into(), value.clone()), node.next.clone());
        self.deferred.insert(variable, (self.deferred.len(), exact.clone()));
        let is_checked = !value.is_harmless();
        let fallback = is_checked.then(|| self.in_full(exact));
        let keep = Op::Estimate(Verdict::Keep { variable, is_checked }).of([value]);
        (self.graph.nodes[id].action, self.graph.nodes[id].fallback) = (Action::Do(keep), fallback);
    }

    /// Copies the inputs ahead of node `id`, since they may have changed when a reader falls back.
    fn set_inputs_aside(&mut self, expr: &mut Expr, id: &mut NodeId) {
        if expr.is_estimable() {
            expr.args.iter_mut().for_each(|argument| self.set_inputs_aside(argument, id));
        } else if !matches!(expr.op, Op::Constant(_) | Op::Kept(_)) {
            let copy = temporary(self.graph, "input");
            let input = std::mem::replace(expr, Expr { range: expr.range, ..copy.into() });
            self.graph.insert_before(*id, Action::Assign(copy.into(), input));
            let before = std::mem::replace(id, self.graph.nodes[*id].next[0]);
            self.decide(before);
        }
    }

    /// Adds the deferred assignments that `node` depends on, then itself, all in decimals.
    fn in_full(&mut self, node: Node) -> NodeId {
        let (mut needed, mut unread) = (BTreeMap::new(), vec![&node]);
        while let Some(reader) = unread.pop() {
            for part in reader.action.parts() {
                if let Op::Kept(variable) = part.op {
                    let (rank, source) = &self.deferred[&variable];
                    unread.extend(needed.insert(*rank, source.clone()).is_none().then_some(source));
                }
            }
        }
        let last = self.add_exact(node);
        (needed.into_values().rev())
            .fold(last, |next, source| self.add_exact(Node { next: vec![next], ..source }))
    }

    fn add_exact(&mut self, mut node: Node) -> NodeId {
        node.action.visit(&mut |part| {
            if let Op::Kept(variable) = part.op {
                part.op = Op::Variable(variable);
            }
        });
        let id = self.graph.nodes.push(node);
        self.rare.insert(id);
        id
    }
}

fn estimate(decision: &mut Expr, verdict: Verdict) {
    let args = std::mem::take(&mut decision.args);
    if let Op::Compare(_) = decision.op {
        let range = args[0].range.minus(args[1].range);
        let difference = Expr { range, args, ..Op::Subtract.of([]) };
        let sign = Expr { range: Range::whole(-1, 1), ..Op::Estimate(verdict).of([difference]) };
        decision.args = vec![sign, 0.into()];
    } else {
        let range = decision.range.meet(Range::INTEGER);
        *decision = Expr { range, args, ..Op::Estimate(verdict).of([]) };
    }
}
