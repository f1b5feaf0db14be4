//! Works out the range of each part of an expression, and what its checks prove about variables.

use msxc_ir::Table;

use super::state::{Known, State};
use crate::expr::{ArrayId, Expr, Op, Verdict};
use crate::graph::Graph;
use crate::range::Range;
use crate::runtime::Gives;
use crate::syntax::ast::{Kind, Relation};

/// The relative error of rounding to six digits.
const SINGLE_ROUNDING: f64 = 1e-5;

pub struct Evaluator<'a> {
    pub graph: &'a Graph,
    pub contents: &'a Table<ArrayId, Range>,
    pub data: Range,
    pub state: State,
    /// Learns through sums too. Two such tests can raise each other's bounds without end.
    pub thorough: bool,
}

impl Evaluator<'_> {
    /// Fills in `expr`, from left to right. `earlier` is the same as the last round left it.
    pub fn evaluate(&mut self, expr: &mut Expr, earlier: &Expr) {
        self.evaluate_arguments(expr, earlier);
        let fails = expr.args.iter().any(|argument| argument.range.is_empty());
        expr.is_small = self.is_small(expr);
        expr.range = if fails { Range::EMPTY } else { self.range_of(expr).meet(earlier.range) };
        match expr.op {
            Op::ToInteger => self.narrow(&expr.args[0], Range::INTEGER.before_truncation()),
            Op::Below(_) => self.narrow(&expr.args[0], expr.range),
            Op::Guess(range) => self.confirm(&expr.args[0], range),
            _ => {}
        }
    }

    pub fn evaluate_arguments(&mut self, expr: &mut Expr, earlier: &Expr) {
        for (argument, earlier) in expr.args.iter_mut().zip(&earlier.args) {
            self.evaluate(argument, earlier);
        }
    }

    pub fn is_small(&self, place: &Expr) -> bool {
        match place.op {
            Op::Variable(id) => !self.graph.variables[id].pinned && self.state.get(id).is_small,
            Op::Element(id) => (self.graph.arrays[id].escaped)
                .is_some_and(|flag| self.state.get(flag).range == Range::ZERO),
            _ => false,
        }
    }

    fn range_of(&self, expr: &Expr) -> Range {
        let argument = |index: usize| expr.args.get(index).map_or(Range::ANY, |each| each.range);
        let (a, b) = (argument(0), argument(1));
        let form = if expr.is_small { Range::INTEGER } else { Range::ANY };
        match expr.op {
            Op::Constant(value) => Range::of(value),
            Op::Variable(id) => match &self.graph.variables[id] {
                variable if variable.kind == Kind::Text => Range::ANY,
                variable if variable.pinned => variable.range,
                variable => self.state.get(id).range.meet(variable.range).meet(form),
            },
            Op::Element(id) => match &self.graph.arrays[id].elements {
                elements if elements.kind == Kind::Text => Range::ANY,
                elements if elements.pinned => elements.range,
                elements => self.contents[id].meet(elements.range).meet(form),
            },
            Op::System(system) => system.range,
            Op::Add => a.plus(b),
            Op::Subtract => a.minus(b),
            Op::Multiply if expr.args[0].is_repeatable() && expr.args[0].same(&expr.args[1]) => {
                a.abs().times(b.abs())
            }
            Op::Multiply => a.times(b),
            Op::Divide => a.over(b),
            Op::Power => a.power(b),
            Op::Negate => a.negated(),
            Op::Abs => a.abs(),
            Op::Sign | Op::Estimate(Verdict::Sign) => {
                a.stepped(|x| if x == 0.0 { 0.0 } else { x.signum() })
            }
            Op::Floor => a.stepped(f64::floor),
            Op::Fix => a.stepped(f64::trunc),
            Op::Single if a.within(Range::SIX_DIGITS) => a,
            Op::Single => a.blurred(SINGLE_ROUNDING).meet(Range { whole: a.whole, ..Range::ANY }),
            Op::Random => Range::RANDOM,
            Op::Datum => self.data,
            Op::Compare(relation) => truth(relation, a, b),
            Op::CompareText(_) => Range::TRUTH,
            Op::Length | Op::Peek | Op::Vpeek | Op::Inp => Range::BYTE,
            Op::Quotient => a.ratio(b).stepped(f64::trunc),
            Op::FloorQuotient => a.ratio(b).stepped(f64::floor),
            Op::Remainder if b == Range::ZERO => Range::EMPTY,
            Op::Remainder => a.remainder(b),
            Op::And => a.and(b),
            Op::Or => a.or(b),
            Op::Xor => a.xor(b),
            Op::ToInteger | Op::Estimate(Verdict::Fix) => {
                a.stepped(f64::trunc).meet(Range::INTEGER)
            }
            Op::Estimate(Verdict::Floor) => a.stepped(f64::floor).meet(Range::INTEGER),
            Op::ToAddress => a.as_address(),
            Op::Below(_) => a.between(0.0, b.high - 1.0),
            Op::Guess(range) => a.meet(range),
            Op::Index => a.meet(Range::NATURAL),
            Op::Wrap if a.is_integer() => a,
            Op::Wrap | Op::AddressOf => Range::INTEGER,
            Op::Call("random_below", _) => a.join(Range::ZERO),
            Op::Call(_, Gives::Integer(range) | Gives::Number(range)) => range,
            _ => Range::ANY,
        }
    }

    /// Goes on knowing that `expr` gave a member of `range`.
    fn narrow(&mut self, expr: &Expr, range: Range) {
        match (&expr.op, &expr.args[..]) {
            (&Op::Variable(id), _) => {
                let known = self.state.get(id);
                self.state.set(id, Known { range: known.range.meet(range), ..known });
            }
            (Op::ToInteger, [inner]) if inner.range.whole => self.narrow(inner, range),
            (Op::Below(_) | Op::Guess(_), [inner, ..]) => self.narrow(inner, range),
            (Op::Add | Op::Subtract, [a, b]) if self.thorough && expr.range.whole => {
                let range = expr.range.meet(range);
                if range.is_exact() && b.range.is_exact() && !range.is_empty() {
                    let undone = if expr.op == Op::Add { b.range.negated() } else { b.range };
                    self.narrow(a, range.plus(undone));
                }
            }
            _ => {}
        }
    }

    /// Goes on knowing that a guess was right.
    fn confirm(&mut self, expr: &Expr, range: Range) {
        self.narrow(expr, range);
        match expr.op {
            Op::Variable(id) => self.state.set(id, Known { is_small: true, ..self.state.get(id) }),
            Op::Element(id) => {
                self.graph.arrays[id].escaped.inspect(|&flag| self.state.set(flag, Known::ZERO));
            }
            _ => {}
        }
    }

    /// Goes on knowing whether `condition` held. Tells whether that can be.
    pub fn assume(&mut self, condition: &Expr, held: bool) -> bool {
        let is_truth = |expr: &Expr| expr.range.within(Range::TRUTH);
        let wanted = if held { condition.range.without(0) } else { Range::ZERO };
        if condition.range.meet(wanted).is_empty() || held && condition.range == Range::ZERO {
            return false;
        }
        match (&condition.op, &condition.args[..]) {
            (&Op::Compare(relation), [a, b]) => {
                let relation = if held { relation } else { relation.negated() };
                for (side, relation, other) in [(a, relation, b), (b, relation.swapped(), a)] {
                    if self.thorough || other.args.is_empty() {
                        self.narrow(side, side.range.related(relation, other.range));
                    }
                }
                true
            }
            (Op::ToInteger, [inner]) if inner.range.whole => self.assume(inner, held),
            (Op::And, [a, b]) if held => self.assume(a, true) && self.assume(b, true),
            (Op::Or, [a, b]) if !held => self.assume(a, false) && self.assume(b, false),
            (Op::Xor, [a, b]) if is_truth(a) && b.range.constant() == Some(-1) => {
                self.assume(a, !held)
            }
            _ => {
                self.narrow(condition, wanted);
                true
            }
        }
    }
}

fn truth(relation: Relation, a: Range, b: Range) -> Range {
    let can = |relation| !a.related(relation, b).is_empty();
    Range::whole(-i32::from(can(relation)), -i32::from(!can(relation.negated())))
}
