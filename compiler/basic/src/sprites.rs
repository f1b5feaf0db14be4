//! Writes a hot `PUT SPRITE` out as one `VPOKE` of four bytes, where the screen's set-up is known.
//!
//! The translator passes the screen mode and the sprites' size as two further arguments, from
//! variables of its own. Those that inference has not made constants are of no use.

use crate::expr::{Expr, Op, VariableId};
use crate::graph::{Action, Graph, NodeId, Variable};
use crate::loops::Loops;
use crate::runtime;
use crate::syntax::ast::{Kind, Relation};

pub const ATTRIBUTES: i32 = 0x1B00;
const PLANES: i32 = 32;
const COLOURS: i32 = 16;
const LARGE_PATTERNS: i32 = 64;
/// The bit of the colour that moves a sprite 32 pixels to the left.
const EARLY_CLOCK: i32 = 0x80;
const MOST_WRITTEN_OUT: usize = 12;

pub fn specialise(graph: &mut Graph) {
    let (mut order, loops) = (graph.order(), Loops::of(graph));
    let uses = |is_wanted: fn(&Op) -> bool| {
        order.iter().flat_map(|&id| graph.nodes[id].action.parts()).any(|part| is_wanted(&part.op))
    };
    let hides_set_up = uses(|op| match op {
        Op::Call(name, _) => name.starts_with("usr_") || name.starts_with("basic_set_"),
        _ => matches!(op, Op::Poke | Op::Peek),
    });
    let reads_last_point = uses(|op| match op {
        Op::Call(name, _) => name.ends_with("_to") || matches!(*name, "basic_draw" | "file_select"),
        _ => *op == Op::System(runtime::GRAPHICS_X),
    });
    order.sort_by_key(|&id| std::cmp::Reverse(loops.depths[id]));
    let mut budget = if hides_set_up { 0 } else { MOST_WRITTEN_OUT };
    for id in order {
        let node = &mut graph.nodes[id];
        let Action::Do(Expr { op: Op::Call("put_sprite", _), args, .. }) = &mut node.action else {
            continue;
        };
        let set_up = args.split_off(5);
        let (mode, size) = (set_up[0].range, set_up[1].range);
        let is_large = size.low >= 2.0;
        let is_known = mode.low >= 1.0 && (is_large || size.high < 2.0);
        if is_known && !node.paced && !node.caught && loops.depths[id] > 0 && budget > 0 {
            budget -= 1;
            let arguments = args.clone();
            write_out(graph, id, arguments, is_large, reads_last_point);
        }
    }
}

fn write_out(
    graph: &mut Graph,
    id: NodeId,
    arguments: Vec<Expr>,
    is_large: bool,
    keeps_point: bool,
) {
    let [plane, x, y, colour, pattern] = ["plane", "x", "y", "colour", "pattern"]
        .map(|name| graph.variables.push(Variable::new(format!("sprite {name}"), Kind::Integer)));
    let set = |variable: VariableId, value: Expr| Action::Assign(variable.into(), value);
    let limits = [Some(PLANES), None, None, Some(COLOURS), is_large.then_some(LARGE_PATTERNS)];
    let checked = arguments.into_iter().zip(limits).map(|(value, limit)| match limit {
        Some(limit) => value.below(limit),
        None => value,
    });
    let mut before: Vec<_> = [plane, x, y, colour, pattern]
        .into_iter()
        .zip(checked)
        .map(|(to, value)| set(to, value))
        .collect();
    if keeps_point {
        let pairs = [(runtime::GRAPHICS_X, x), (runtime::GRAPHICS_Y, y)];
        before.extend(pairs.map(|(to, from)| Action::Assign(to.into(), from.into())));
    }
    let times =
        |variable: VariableId, factor: i32| Op::Multiply.of([variable.into(), factor.into()]);
    let bytes = [y.into(), x.into(), times(pattern, if is_large { 4 } else { 1 }), colour.into()];
    let mut write = Op::Vpoke.of([times(plane, 4).plus(ATTRIBUTES)]);
    write.args.extend(bytes.map(|byte| Op::And.of([byte, 255.into()])));

    let original = graph.nodes[id].clone();
    let mut chain = |actions: Vec<Action>, next: Vec<NodeId>| {
        let link = |next, action| vec![graph.nodes.push(original.companion(action, next))];
        actions.into_iter().rev().fold(next, link)
    };
    let write = chain(vec![Action::Do(write)], original.next.clone());
    let shifts =
        vec![set(x, Expr::from(x).plus(32)), set(colour, Expr::from(colour).plus(EARLY_CLOCK))];
    let shift = chain(shifts, write.clone());
    before.push(Action::Branch(Expr::from(x).is(Relation::LESS, 0)));
    let next = chain(before, [shift, write].concat());
    (graph.nodes[id].action, graph.nodes[id].next) = (Action::Skip, next);
}
