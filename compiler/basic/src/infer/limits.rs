//! Drops the fraction of a limit that only whole numbers are tested against, as in `FOR D=1 TO N/2`.

use std::collections::BTreeMap;

use crate::expr::{Expr, Op, VariableId};
use crate::graph::{Action, Graph};
use crate::syntax::ast::Relation;

pub fn round_down(graph: &mut Graph) {
    let order = graph.order();
    let actions = || order.iter().map(|&id| &graph.nodes[id].action);
    let fractions = actions().filter_map(|action| match action {
        Action::Assign(target, value) if makes_fraction(value) => target.variable(),
        _ => None,
    });
    // How often each is read, and how often that is as a limit.
    let mut counts: BTreeMap<VariableId, [u32; 2]> =
        fractions.filter(|&id| !graph.variables[id].pinned).map(|id| (id, [0; 2])).collect();
    for part in actions().flat_map(Action::reads) {
        for (kind, variable) in [part.variable(), limit_in(part)].into_iter().enumerate() {
            if let Some(count) = variable.and_then(|id| counts.get_mut(&id)) {
                count[kind] += 1;
            }
        }
    }
    counts.retain(|_, &mut [reads, tests]| tests > 0 && tests == reads);
    let is_limit = |place: &Expr| place.variable().is_some_and(|id| counts.contains_key(&id));
    for id in order.into_iter().filter(|_| !counts.is_empty()) {
        let action = &mut graph.nodes[id].action;
        action.visit(&mut |part| {
            if is_limit(part) {
                part.range = part.range.stepped(f64::floor);
            }
        });
        if let Action::Assign(target, value) = action
            && is_limit(target)
        {
            *value =
                Expr { range: value.range.stepped(f64::floor), ..Op::Floor.of([value.clone()]) };
        }
    }
}

fn makes_fraction(value: &Expr) -> bool {
    let is_source = |part: &Expr| matches!(part.op, Op::Divide | Op::Call(..) | Op::Constant(_));
    !value.range.whole && value.parts().any(|part| is_source(part) && !part.range.whole)
}

/// The variable in a test of whether a whole number is over it.
fn limit_in(test: &Expr) -> Option<VariableId> {
    match (&test.op, &test.args[..]) {
        (Op::Compare(Relation::GREATER | Relation::AT_MOST), [counter, limit]) => limit
            .variable()
            .filter(|_| counter.range.whole && counter.variable() != limit.variable()),
        _ => None,
    }
}
