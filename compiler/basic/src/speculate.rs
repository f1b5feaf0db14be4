//! Runs hot code on words where its numbers are probably, but not provably, small integers.
//!
//! A node gets a quick copy, whose guesses fall back to the original before anything has changed.
//! An innermost loop is copied whole, so that what one turn has checked is known in the next.

use std::collections::BTreeMap;

use msxc_ir::Table;

use crate::expr::{ArrayId, Expr, Op, VariableId};
use crate::graph::{Action, Graph, NodeId, Variable};
use crate::loops::Loops;
use crate::range::Range;
use crate::syntax::ast::Kind;

/// Copies take ROM, so a program gets this many nodes of them less a share of its own size.
const MOST_COPIES: usize = 400;
const LEAST_COPIES: usize = 40;
const LONGEST_LOOP: usize = 80;
/// Mirrors take two bytes for each element.
const MOST_MIRRORED: u32 = 600;
/// Inference knows next to nothing of a range that spans more than this.
const WIDE: f64 = 16384.0;
const TILE_COORDINATE: Range = Range::whole(0, 63);

/// Tells whether it changed anything.
pub fn run(graph: &mut Graph) -> bool {
    let (loops, order) = (Loops::of(graph), graph.order());
    let likely = Likely::of(graph, &order);
    let mut regions: Vec<(Vec<NodeId>, bool)> = Vec::new();
    let mut is_placed = Table::<NodeId, bool>::filled(false, graph.nodes.len());
    for each in loops.all.values() {
        // A loop that waits for the clock gains nothing from being quicker.
        let waits = each.nodes.iter().any(|&id| graph.nodes[id].felt);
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
    let mut changed = false;
    for (nodes, is_loop) in regions {
        let quick = |&id: &NodeId| Some((id, likely.quick_action(&graph.nodes[id].action)?));
        let quick: BTreeMap<_, _> = nodes.iter().filter_map(quick).collect();
        if !quick.is_empty() && nodes.len() <= budget {
            budget -= nodes.len();
            changed = true;
            let guards = guards(graph, &quick);
            copy(graph, &nodes, quick, if is_loop { guards } else { Vec::new() });
        }
    }
    changed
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

/// Gives the wide places in a sum the `guesses`, last first. Any others are taken to be steps.
fn guess_terms(sum: &mut Expr, row: Range, guesses: &mut Vec<Range>) {
    match (&sum.op, &mut sum.args[..]) {
        (Op::Variable(_) | Op::Element(_), _) if sum.range.high - sum.range.low > WIDE => {
            *sum = guess(sum.clone(), guesses.pop().unwrap_or(Range::SIGNED_BYTE));
        }
        (Op::Add | Op::Subtract, [a, b]) => {
            guess_terms(a, row, guesses);
            guess_terms(b, row, guesses);
            let range =
                if sum.op == Op::Add { a.range.plus(b.range) } else { a.range.minus(b.range) };
            sum.range = sum.range.meet(range);
        }
        (Op::Multiply, [a, b]) => {
            guess_terms(a, row, &mut vec![row]);
            guess_terms(b, row, &mut vec![row]);
            sum.range = sum.range.meet(a.range.times(b.range));
        }
        _ => {}
    }
}

/// Which of the variables and arrays that can hold any number probably hold small integers.
struct Likely {
    variables: Table<VariableId, Option<bool>>,
    arrays: Table<ArrayId, Option<bool>>,
}

impl Likely {
    fn of(graph: &Graph, order: &[NodeId]) -> Self {
        let hope = |variable: &Variable| {
            (variable.kind != Kind::Text && !variable.range.is_word()).then_some(!variable.pinned)
        };
        let mut likely = Self {
            variables: graph.variables.values().map(hope).collect(),
            arrays: graph.arrays.values().map(|array| hope(&array.elements)).collect(),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in order {
                let Action::Assign(target, value) = &graph.nodes[id].action else { continue };
                if likely.of_place(target) == Some(true) && !likely.is_integer(value, true) {
                    match target.op {
                        Op::Variable(id) => likely.variables[id] = Some(false),
                        Op::Element(id) => likely.arrays[id] = Some(false),
                        _ => {}
                    }
                    changed = true;
                }
            }
        }
        likely
    }

    /// `None` for what is not a place, or is never anything but a word or a string.
    fn of_place(&self, place: &Expr) -> Option<bool> {
        match place.op {
            Op::Variable(id) => *self.variables.get(id)?,
            Op::Element(id) => self.arrays[id],
            _ => None,
        }
    }

    /// `trusts_input` takes what is typed or read to be whole.
    fn is_integer(&self, expr: &Expr, trusts_input: bool) -> bool {
        if expr.range.is_integer() || expr.range.meet(Range::INTEGER).is_empty() {
            return expr.range.is_integer();
        }
        match expr.op {
            Op::Variable(_) | Op::Element(_) => {
                expr.range.whole || self.of_place(expr) == Some(true)
            }
            Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Abs | Op::Single => {
                expr.args.iter().all(|argument| self.is_integer(argument, trusts_input))
            }
            Op::Call("string_value" | "input_number" | "usr_integer", _) => trusts_input,
            _ => expr.range.whole,
        }
    }

    fn quick_action(&self, action: &Action) -> Option<Action> {
        let mut quick = action.clone();
        match &mut quick {
            Action::Assign(target, value) => {
                self.rewrite_arguments(target);
                self.rewrite(value, self.of_place(target).is_some());
            }
            Action::Do(expr) => self.rewrite(expr, false),
            Action::Branch(expr) | Action::Switch(expr) => self.rewrite(expr, true),
            _ => {}
        }
        let can_start_again =
            action.parts().skip(matches!(action, Action::Do(_)).into()).all(|part| !part.acts());
        let guesses = quick.parts().any(|part| matches!(part.op, Op::Guess(_)));
        (can_start_again && guesses).then_some(quick)
    }

    /// Adds guesses to `expr`. Its own value is guessed only if a word is `wanted`.
    fn rewrite(&self, expr: &mut Expr, wanted: bool) {
        let is_sum = matches!(
            expr.op,
            Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Abs | Op::Single
        );
        if matches!(expr.op, Op::Guess(_)) {
            return;
        }
        if !wanted || !self.is_integer(expr, false) {
            return self.rewrite_arguments(expr);
        }
        match is_sum {
            true if expr.is_word_arithmetic()
                && !expr.parts().any(|part| self.is_untested(part)) =>
            {
                return expr.args.iter_mut().for_each(|argument| self.rewrite(argument, false));
            }
            true => {
                for argument in &mut expr.args {
                    self.rewrite(argument, true);
                    if !argument.range.is_integer() {
                        *argument = guess(argument.clone(), Range::INTEGER);
                    }
                }
            }
            false => self.rewrite_arguments(expr),
        }
        if self.is_untested(expr) || !expr.range.is_word() {
            *expr = guess(expr.clone(), Range::INTEGER);
        }
    }

    /// In an address such as `6144+Y*32+X`, takes `X` and `Y` for bytes: then no sum can overflow.
    fn guess_row_and_column(&self, address: &mut Expr) {
        if matches!(address.op, Op::Below(_) | Op::ToInteger) {
            return self.guess_row_and_column(&mut address.args[0]);
        }
        let has_rows = address.parts().any(|part| part.op == Op::Multiply && !part.range.is_word());
        if has_rows && self.is_integer(address, false) {
            let has_base =
                address.parts().any(|part| part.constant().is_some() && part.range.low > 1000.0);
            let is_tile =
                address.parts().any(|part| matches!(part.range.constant(), Some(32 | 40)));
            let coordinate = if is_tile { TILE_COORDINATE } else { Range::BYTE };
            let mut guesses = vec![coordinate];
            guesses.extend((!has_base).then_some(Range::whole(0, 0x3FFF)));
            guess_terms(address, coordinate, &mut guesses);
        }
    }

    /// Takes the variable in a coordinate such as `X+DX` to be one that keeps it `on_screen`.
    fn guess_pixel(&self, coordinate: &mut Expr, on_screen: Range) {
        let is_wide = coordinate.range.high - coordinate.range.low > WIDE;
        if !is_wide || !self.is_integer(coordinate, false) {
            return;
        }
        match (&coordinate.op, &mut coordinate.args[..]) {
            (Op::Variable(_), _) => *coordinate = guess(coordinate.clone(), on_screen),
            (Op::ToInteger, [inner]) => self.guess_pixel(inner, on_screen),
            (Op::Add, [a, b]) if b.range.within(Range::whole(-16, 16)) => {
                self.guess_pixel(a, on_screen.between(-b.range.low, on_screen.high - b.range.high));
            }
            _ => {}
        }
    }

    /// Whether it is a place that is not known to hold the small form.
    fn is_untested(&self, expr: &Expr) -> bool {
        self.of_place(expr).is_some() && !expr.is_small
    }

    fn rewrite_arguments(&self, expr: &mut Expr) {
        let all_integers = |expr: &Expr| expr.args.iter().all(|each| self.is_integer(each, false));
        match expr.op {
            Op::Floor | Op::Fix | Op::ToInteger
                if expr.args[0].op == Op::Divide && all_integers(&expr.args[0]) =>
            {
                expr.args[0].args.iter_mut().for_each(|argument| self.rewrite(argument, true));
            }
            Op::ToInteger => {
                let inner = &mut expr.args[0];
                self.rewrite(inner, true);
                // One operation on words fails just where this conversion would.
                if matches!(inner.op, Op::Guess(_)) && inner.args[0].is_checkable() {
                    *inner = inner.args.remove(0);
                }
            }
            Op::Vpoke | Op::Vpeek => {
                self.guess_row_and_column(&mut expr.args[0]);
                expr.args.iter_mut().for_each(|argument| self.rewrite(argument, true));
            }
            Op::Call("point_is" | "basic_point", _) => {
                for coordinate in &mut expr.args {
                    self.guess_pixel(coordinate, Range::BYTE);
                    self.rewrite(coordinate, true);
                }
            }
            Op::AddressOf => {}
            Op::Compare(_) | Op::Sign | Op::ToAddress | Op::Floor | Op::Fix => {
                let wanted = all_integers(expr);
                expr.args.iter_mut().for_each(|argument| self.rewrite(argument, wanted));
            }
            _ => {
                let takes_words =
                    matches!(expr.op, Op::Below(_) | Op::Element(_) | Op::And | Op::Or | Op::Xor);
                expr.args.iter_mut().for_each(|argument| self.rewrite(argument, takes_words));
            }
        }
    }
}
