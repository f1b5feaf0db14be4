//! Finds the fractions whose digits nobody looks at.

use std::collections::BTreeMap;

use msxc_ir::Table;

use super::verdict_of;
use crate::expr::{Expr, VariableId};
use crate::flow::SubroutineId;
use crate::graph::{Action, Graph, NodeId};
use crate::speculate::likely::Likely;

/// Each takes a search of the whole program.
const MOST_CANDIDATES: usize = 100;
const MOST_READERS: usize = 6;
const LONGEST_STRETCH: usize = 64;

/// The assignments that an estimate can stand in for, with the nodes that read each.
pub fn deferrable(graph: &Graph, likely: &Likely, hot: &[NodeId]) -> BTreeMap<NodeId, Vec<NodeId>> {
    let candidates = hot.iter().filter_map(|&id| {
        let Action::Assign(target, value) = &graph.nodes[id].action else { return None };
        let variable = target.variable().filter(|&id| !graph.variables[id].pinned)?;
        let is_fraction = !value.range.whole && !likely.is_integer(value, false);
        let can_wait = graph.asides(id).next().is_none() && inputs_can_go_first(value, &mut false);
        (value.is_estimable() && is_fraction && can_wait).then_some((id, variable))
    });
    let candidates: Vec<_> = candidates.take(MOST_CANDIDATES).collect();
    let mut found = BTreeMap::new();
    if candidates.is_empty() {
        return found;
    }
    let paths = Paths::of(graph);
    for (id, variable) in candidates.into_iter().rev() {
        let is_content = |reader: &NodeId| {
            let (action, is_deferred) = (&graph.nodes[*reader].action, found.contains_key(reader));
            (action.can_start_again() || is_deferred && !reads_through_input(action, variable))
                && !action.operands().any(|operand| needs_digits(operand, variable, is_deferred))
        };
        if let Some(readers) = paths.readers(id, variable)
            && (1..=MOST_READERS).contains(&readers.len())
            && readers.iter().all(is_content)
        {
            found.insert(id, readers);
        }
    }
    found
}

/// Whether working out all its inputs before any of its operations gives the same error.
fn inputs_can_go_first(expr: &Expr, may_have_failed: &mut bool) -> bool {
    if !expr.is_estimable() {
        return !*may_have_failed || expr.is_harmless();
    }
    let can = expr.args.iter().all(|argument| inputs_can_go_first(argument, may_have_failed));
    *may_have_failed |= expr.may_fail();
    can
}

/// Whether an input of a deferred assignment, such as `INT(X)`, reads the variable.
fn reads_through_input(action: &Action, variable: VariableId) -> bool {
    let inputs = action.operands().flat_map(Expr::inputs);
    let mut within = inputs.flat_map(|input| input.parts().skip(1));
    within.any(|part| part.variable() == Some(variable))
}

fn needs_digits(expr: &Expr, variable: VariableId, is_estimated: bool) -> bool {
    if expr.variable() == Some(variable) {
        return !is_estimated || expr.range.whole;
    }
    let is_estimated = is_estimated && expr.is_estimable() || verdict_of(expr).is_some();
    expr.args.iter().any(|argument| needs_digits(argument, variable, is_estimated))
}

struct Paths<'a> {
    graph: &'a Graph,
    entrances: Table<NodeId, usize>,
    /// Where each subroutine comes back to.
    returns: Table<SubroutineId, Vec<NodeId>>,
}

impl<'a> Paths<'a> {
    fn of(graph: &'a Graph) -> Self {
        let mut entrances = Table::<NodeId, usize>::filled(0, graph.nodes.len());
        let mut returns = Table::<SubroutineId, Vec<_>>::filled(vec![], graph.subroutines.len());
        entrances[graph.start()] = 1;
        for id in graph.order() {
            graph.leads_to(id).for_each(|next| entrances[next] += 1);
            if let Some(callee) = graph.nodes[id].action.callee() {
                returns[callee].extend(&graph.nodes[id].next);
            }
        }
        Self { graph, entrances, returns }
    }

    fn reads(&self, id: NodeId, variable: VariableId) -> bool {
        let action = &self.graph.nodes[id].action;
        matches!(action, Action::Gosub { held, .. } if held.contains(&variable))
            || action.reads().any(|part| part.variable() == Some(variable))
    }

    /// The nodes that read what `assignment` gives `variable`, if all lie in a stretch without
    /// loops that is entered only from there.
    fn readers(&self, assignment: NodeId, variable: VariableId) -> Option<Vec<NodeId>> {
        let (mut readers, mut arrivals) = (Vec::new(), BTreeMap::<NodeId, usize>::new());
        let (mut pending, mut length) = (self.graph.nodes[assignment].next.clone(), 0);
        while let Some(id) = pending.pop() {
            let node = &self.graph.nodes[id];
            let onward = match &node.action {
                _ if self.graph.asides(id).next().is_some() => None,
                Action::Gosub { callee, held, .. } if !held.contains(&variable) => {
                    Some(vec![self.graph.subroutines[*callee].entry])
                }
                action if action.written() == Some(variable) => Some(Vec::new()),
                Action::Skip => Some(node.next.clone()),
                action => action.operands().next().map(|_| node.next.clone()),
            };
            let arrived = arrivals.entry(id).or_default();
            *arrived += 1;
            if let Some(onward) = onward
                && *arrived == self.entrances[id]
                && length < LONGEST_STRETCH
            {
                arrivals.remove(&id);
                length += 1;
                readers.extend(self.reads(id, variable).then_some(id));
                pending.extend(onward);
            }
        }
        (!self.is_read_from(arrivals.into_keys(), variable)).then_some(readers)
    }

    fn is_read_from(&self, starts: impl Iterator<Item = NodeId>, variable: VariableId) -> bool {
        let onward = |id: NodeId| {
            let mut next: Vec<_> = self.graph.asides(id).collect();
            match &self.graph.nodes[id].action {
                Action::Return { from, .. } => {
                    next.extend(from.iter().flat_map(|&subroutine| &self.returns[subroutine]));
                }
                action if action.written() == Some(variable) => {}
                _ => next.extend(self.graph.leads_to(id)),
            }
            next.into_iter()
        };
        let reached = msxc_ir::flow::postorder(self.graph.nodes.len(), starts, onward);
        reached.into_iter().any(|id| self.reads(id, variable))
    }
}
