//! Rewrites the graph once its ranges are known.

use msxc_ir::Table;

use super::simplify::simplify;
use crate::expr::{Expr, Op, VariableId};
use crate::graph::{Action, Graph, Node, NodeId, Variable};
use crate::range::Range;
use crate::syntax::ast::Kind;

pub fn run(graph: &mut Graph) {
    for id in graph.order() {
        simplify_node(&mut graph.nodes[id]);
        split_condition(graph, id);
    }
    drop_unread_assignments(graph);
    super::limits::round_down(graph);
    summarise(graph);
    graph.bypass_skips();
}

/// Leaves a node with only the edges that are `taken`.
pub fn keep_edges(node: &mut Node, taken: &[bool]) {
    let kept: Vec<_> = (0..taken.len()).filter(|&edge| taken[edge]).collect();
    let next: Vec<_> = kept.iter().map(|&edge| node.next[edge]).collect();
    match &mut node.action {
        Action::Branch(expr) | Action::Switch(expr) if next.len() < 2 => {
            node.action = Action::Do(expr.clone());
        }
        Action::Switch(_) => {
            let last = kept[kept.len() - 1];
            node.next.truncate(last + 1);
            let default = node.next[last];
            (0..last).filter(|&edge| !taken[edge]).for_each(|edge| node.next[edge] = default);
            return;
        }
        Action::Gosub { exits, .. } => *exits = kept.iter().map(|&edge| exits[edge]).collect(),
        _ => {}
    }
    node.next = next;
}

fn simplify_node(node: &mut Node) {
    node.action.operands_mut().into_iter().for_each(simplify);
    if matches!(&node.action, Action::Do(expr) if expr.is_harmless()) {
        node.action = Action::Skip;
    }
    if !node.action.parts().any(Expr::may_fall_back) {
        node.fallback = None;
    }
}

/// Tests the sides of an `AND` or `OR` in turn, if nobody can tell that the second was left out.
fn split_condition(graph: &mut Graph, id: NodeId) {
    let node = &graph.nodes[id];
    let (Action::Branch(Expr { op, args, .. }), &[yes, no]) = (&node.action, &node.next[..]) else {
        return;
    };
    let is_truth = |expr: &Expr| expr.range.within(Range::TRUTH);
    let (first, second, is_and) = match (op, &args[..]) {
        (Op::Xor, [a, b]) if is_truth(a) && b.range.constant() == Some(-1) && b.is_harmless() => {
            let action = Action::Branch(a.clone());
            graph.nodes[id] = Node { action, next: vec![no, yes], ..node.clone() };
            return split_condition(graph, id);
        }
        (Op::And, [a, b]) if !is_truth(a) && !is_truth(b) => return,
        (Op::And | Op::Or, [a, b]) if b.is_harmless() => (a.clone(), b.clone(), *op == Op::And),
        (Op::And | Op::Or, [a, b]) if a.is_harmless() && b.is_repeatable() => {
            (b.clone(), a.clone(), *op == Op::And)
        }
        _ => return,
    };
    let rest = graph.nodes.push(node.companion(Action::Branch(second), vec![yes, no]));
    graph.nodes[id].action = Action::Branch(first);
    graph.nodes[id].next = if is_and { vec![rest, no] } else { vec![yes, rest] };
    [id, rest].into_iter().for_each(|id| split_condition(graph, id));
}

fn drop_unread_assignments(graph: &mut Graph) {
    let order = graph.order();
    // FRE can tell whether a string was replaced.
    let is_seen = |variable: &Variable| variable.pinned || variable.kind == Kind::Text;
    let mut is_read: Table<VariableId, bool> = graph.variables.values().map(is_seen).collect();
    let reads = order.iter().flat_map(|&id| graph.nodes[id].action.reads());
    reads.filter_map(Expr::variable).for_each(|variable| is_read[variable] = true);
    for id in order {
        let action = &mut graph.nodes[id].action;
        if let Action::Assign(target, value) = action
            && target.variable().is_some_and(|variable| !is_read[variable])
            && value.is_harmless()
        {
            *action = Action::Skip;
        }
    }
}

/// Gives each variable and array the range of all that is put in it.
fn summarise(graph: &mut Graph) {
    let order = graph.order();
    let Graph { variables, arrays, nodes, .. } = graph;
    arrays.values_mut().filter(|array| array.is_declared).for_each(|a| a.length = Range::EMPTY);
    let all = variables.values_mut().chain(arrays.values_mut().map(|array| &mut array.elements));
    all.filter(|variable| !variable.pinned).for_each(|variable| variable.range = Range::ZERO);
    arrays
        .values()
        .filter_map(|a| a.escaped)
        .for_each(|id| variables[id].range = Range::whole(0, 1));
    for id in order {
        let (range, value) = match &nodes[id].action {
            Action::Assign(Expr { op: Op::Variable(id), .. }, value) => {
                (&mut variables[*id].range, value)
            }
            Action::Assign(Expr { op: Op::Element(id), .. }, value) => {
                (&mut arrays[*id].elements.range, value)
            }
            Action::Do(Expr { op: Op::Allocate(id), args, .. }) => {
                (&mut arrays[*id].length, &args[0])
            }
            _ => continue,
        };
        *range = range.join(value.range);
    }
}
