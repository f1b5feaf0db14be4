//! Decides what to guess, and writes the guesses into expressions.

use msxc_ir::Table;

use super::{coordinates, guess};
use crate::expr::{ArrayId, Expr, Op, VariableId};
use crate::graph::{Action, Graph, NodeId, Variable};
use crate::infer::divisibility;
use crate::range::Range;
use crate::syntax::ast::Kind;

/// Which of the variables and arrays that can hold any number probably hold small integers.
pub struct Likely {
    variables: Table<VariableId, Option<bool>>,
    arrays: Table<ArrayId, Option<bool>>,
    /// An integer that is halved is taken to stay one.
    trusts_halves: bool,
}

impl Likely {
    pub fn of(graph: &Graph, order: &[NodeId], trusts_halves: bool) -> Self {
        let hope = |variable: &Variable| {
            (variable.kind != Kind::Text && !variable.range.is_word()).then_some(!variable.pinned)
        };
        let mut likely = Self {
            variables: graph.variables.values().map(hope).collect(),
            arrays: graph.arrays.values().map(|array| hope(&array.elements)).collect(),
            trusts_halves,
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
    pub fn is_integer(&self, expr: &Expr, trusts_input: bool) -> bool {
        if expr.range.is_integer() || expr.range.meet(Range::INTEGER).is_empty() {
            return expr.range.is_integer();
        }
        match expr.op {
            _ if self.trusts_halves && expr.halvings().is_some() => {
                self.is_integer(&expr.args[0], trusts_input)
            }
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

    pub fn quick_action(&self, action: &Action) -> Option<Action> {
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
        let guesses = quick.parts().any(|part| matches!(part.op, Op::Guess(_)));
        (action.can_start_again() && guesses).then_some(quick)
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
        let halvings = expr.halvings();
        if let Some(count) = halvings {
            (expr.op, expr.args[1]) = (Op::Divide, (1 << count).into());
        }
        match is_sum || halvings.is_some() {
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
                let divisor = &mut expr.args[0].args[1];
                if expr.op == Op::Floor && divisor.range.low < 0.0 {
                    *divisor = guess(divisor.clone(), Range::NATURAL);
                }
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
                if self.is_integer(unchecked(&mut expr.args[0]), false) {
                    coordinates::guess_address(unchecked(&mut expr.args[0]));
                }
                expr.args.iter_mut().for_each(|argument| self.rewrite(argument, true));
            }
            Op::Call("point_is" | "basic_point", _) => {
                for coordinate in &mut expr.args {
                    if self.is_integer(unchecked(coordinate), false) {
                        coordinates::guess_pixel(unchecked(coordinate), Range::BYTE);
                    }
                    self.rewrite(coordinate, true);
                }
            }
            // What is tested for divisibility is whole, whatever else it may be divided by.
            Op::Compare(_) if divisibility(&expr.args[0], &expr.args[1]).is_some() => {
                for side in &mut expr.args {
                    let ratio = if matches!(side.op, Op::Floor | Op::Fix) {
                        &mut side.args[0]
                    } else {
                        side
                    };
                    for operand in ratio.args.iter_mut().filter(|each| !each.range.is_integer()) {
                        *operand = guess(operand.clone(), Range::INTEGER);
                    }
                }
            }
            Op::AddressOf | Op::Estimate(_) => {}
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

/// The value under an argument's checks.
fn unchecked(argument: &mut Expr) -> &mut Expr {
    match argument.op {
        Op::Below(_) | Op::ToInteger => unchecked(&mut argument.args[0]),
        _ => argument,
    }
}
