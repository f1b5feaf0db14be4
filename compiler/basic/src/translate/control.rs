//! Jumps, subroutines, loops and traps.

use super::variables::kind_of;
use super::{Attempt, Translator, Typed, cost};
use crate::expr::{Expr, Op, call};
use crate::fault::Fault;
use crate::flow::{Exit, FrameId, StepId, Task};
use crate::graph::{Action, NodeId};
use crate::range::Range;
use crate::runtime::{self, Gives};
use crate::syntax::ast::{self, Kind, Name, Relation, Statement, Trap};
use crate::syntax::keyword::Keyword as K;

/// The stack has one byte to tell a loop's counter from another, and from a `GOSUB`.
const MOST_STACKED_COUNTERS: usize = 200;

impl Translator<'_> {
    pub(super) fn line(&self, number: u16) -> Attempt<StepId> {
        self.flow.steps.lines.get(&number).copied().ok_or(Fault::UndefinedLine)
    }

    pub(super) fn go_to(&mut self, step: StepId) {
        self.jump(self.node_at(step, self.types()));
    }

    fn following(&self) -> StepId {
        self.flow.sites[self.site].step.next()
    }

    pub(super) fn test(&mut self, condition: &ast::Expr) -> Attempt {
        let condition = self.number(condition)?.expr;
        let step = self.here();
        let passed =
            (self.following().0..step.otherwise.0).map(|id| self.flow.steps.all[StepId(id)].task);
        let skipping = passed
            .map(|task| if let Task::Statement(part) = task { cost::skipping(part) } else { 0 });
        let otherwise = self.aside(|translator| translator.go_to(step.otherwise));
        self.graph.nodes[otherwise].cost = if step.paced { skipping.sum() } else { 0 };
        let then = self.node();
        self.close(Action::Branch(condition), vec![then, otherwise]);
        self.open = then;
        Ok(())
    }

    pub(super) fn on(&mut self, selector: &ast::Expr, calls: bool, lines: &[u16]) -> Attempt {
        let selector = self.byte(selector)?;
        let after = self.node();
        let mut cases = vec![after];
        for &line in lines {
            cases.push(self.aside(|translator| match translator.line(line) {
                Ok(step) if calls => translator.gosub(step),
                Ok(step) => translator.go_to(step),
                Err(fault) => translator.fail(fault),
            }));
        }
        cases.push(after);
        self.close(Action::Switch(selector), cases);
        self.open = after;
        Ok(())
    }

    pub(super) fn gosub(&mut self, entry: StepId) {
        let flow = self.flow;
        let Some(callee) = flow.subroutine(entry, self.types()) else { return self.jump(None) };
        let onward = |exit: Exit| {
            Some((exit, self.node_at(exit.to.unwrap_or(self.following()), exit.types)?))
        };
        let (exits, next) = flow.subroutines[callee].exits().filter_map(onward).unzip();
        let running = flow.frames.active(flow.loops_at(self.site));
        let bounds = running.into_iter().flat_map(|frame| self.loop_bounds(frame));
        let held = bounds.filter_map(|bound| bound.variable()).collect();
        self.close(Action::Gosub { callee, exits, held }, next);
    }

    pub(super) fn leave(&mut self, to: Option<StepId>) {
        let from = self.flow.sites[self.site].subroutines().collect();
        self.close(Action::Return { exit: Exit { to, types: self.types() }, from }, Vec::new());
    }

    pub(super) fn clear(&mut self) {
        self.act(Action::Clear);
    }

    pub(super) fn run(&mut self, line: Option<u16>) -> Attempt {
        let start = line.map_or(Ok(StepId::default()), |line| self.line(line))?;
        self.clear();
        self.jump(self.node_at(start, self.flow.types_after(self.site)));
        Ok(())
    }

    fn counter_of(&self, frame: FrameId) -> Name {
        self.flow.frames.0[frame].counter.unwrap_or(Name { letters: *b"A\0", suffix: None })
    }

    /// A loop's limit and step: constants if they are written as such, or else variables.
    fn loop_bounds(&mut self, frame: FrameId) -> [Expr; 2] {
        let (counter, flow) = (self.counter_of(frame), self.flow);
        let written = match flow.steps.all[flow.sites[flow.frames.0[frame].site].step].statement() {
            Some(Statement::For { limit, step, .. }) => {
                [literal_integer(limit), step.as_ref().map_or(Some(1), literal_integer)]
            }
            _ => [None; 2],
        };
        [0, 1].map(|index| match written[index] {
            Some(value) => value.into(),
            None => {
                let name = format!("FOR {counter} {} {}", ["limit", "step"][index], frame.0);
                self.named(name, kind_of(counter)).into()
            }
        })
    }

    /// The number by which the run-time stack knows a counter, from 1.
    fn counter_number(&mut self, counter: Name) -> Expr {
        let stacked = self.flow.frames.0.values().filter(|frame| frame.stacked);
        let counters: std::collections::BTreeSet<_> = stacked.map(|frame| frame.counter).collect();
        if counters.len() > MOST_STACKED_COUNTERS {
            let message = format!("over {MOST_STACKED_COUNTERS} variables count tangled loops");
            self.report(msxc_source::Diagnostic::error(msxc_source::Span::NONE, message));
        }
        (counters.range(..Some(counter)).count() as i32 + 1).into()
    }

    pub(super) fn open_loop(
        &mut self,
        counter: Name,
        start: &ast::Expr,
        limit: &ast::Expr,
        step: Option<&ast::Expr>,
    ) -> Attempt {
        let (frames, counter) = (&self.flow.frames, self.resolve(counter));
        let frame = frames.of_site(self.site).ok_or(Fault::Syntax)?;
        let (target, start) = (self.scalar(counter), self.number(start)?);
        let kind = target.kind;
        self.store(target, start)?;
        for (bound, value) in self.loop_bounds(frame).into_iter().zip([Some(limit), step]) {
            let value = self.number(value.unwrap_or(&ast::Expr::integer(1)))?;
            let value = self.converted(value, kind)?;
            if bound.variable().is_some() {
                self.set(bound, value.expr);
            }
        }
        if frames.0[frame].stacked {
            let counter = self.counter_number(counter);
            self.run_routine("loop_push", [counter, (frame.0 as i32).into()]);
        }
        Ok(())
    }

    pub(super) fn close_loop(&mut self, counter: Option<Name>) {
        let mut frames = self.flow.loops_for_next(self.site, counter);
        frames.retain(|&frame| frame != FrameId::BOTTOM);
        let counter = counter.map(|name| self.resolve(name));
        // Only a NEXT that names its counter has to look it up.
        counter.into_iter().for_each(|name| drop(self.scalar(name)));
        let Some(last) = frames.pop() else { return self.fail(Fault::NextWithoutFor) };
        self.cost += cost::next(kind_of(self.counter_of(last)));
        let after = self.node();
        if self.flow.frames.0[last].stacked {
            let number = counter.map_or(0.into(), |name| self.counter_number(name));
            let found = call("loop_find", Gives::Integer(Range::NATURAL), [number]);
            let found = self.keep("loop", Typed { expr: found, kind: Kind::Integer }).expr;
            for frame in frames {
                let path = self.aside(|translator| translator.count(frame, after));
                self.jump_if(found.clone().is(Relation::EQUAL, frame.0 as i32), path);
            }
        }
        self.count(last, after);
        self.open = after;
    }

    /// Steps a loop's counter, and goes round again or on to `after`.
    fn count(&mut self, frame: FrameId, after: NodeId) {
        let (name, cost) = (self.counter_of(frame), self.cost);
        let [limit, step] = self.loop_bounds(frame);
        let counter = self.scalar(name);
        let sum = Typed { expr: counter.expr.clone().plus(step.clone()), kind: counter.kind };
        if let Err(fault) = self.store(counter.clone(), sum) {
            return self.fail(fault);
        }
        self.cost = cost;
        let frame = &self.flow.frames.0[frame];
        let body = self.aside(|translator| translator.go_to(frame.body));
        let out = self.aside(|translator| {
            if frame.stacked {
                translator.run_routine("loop_pop", []);
            }
            translator.jump(after);
        });
        if let Some(step) = step.constant().filter(|step| !step.is_zero()) {
            let relation = if step.is_negative() { Relation::AT_LEAST } else { Relation::AT_MOST };
            return self.close(Action::Branch(counter.expr.is(relation, limit)), vec![body, out]);
        }
        // A loop with a step of 0 never ends.
        let mut test = |relation| {
            let goes_on = counter.expr.clone().is(relation, limit.clone());
            self.aside(|translator| translator.close(Action::Branch(goes_on), vec![body, out]))
        };
        let [up, down] = [Relation::AT_MOST, Relation::AT_LEAST].map(&mut test);
        self.jump_if(step.clone().is(Relation::GREATER, 0), up);
        self.close(Action::Branch(step.is(Relation::LESS, 0)), vec![down, body]);
    }

    pub(super) fn on_trap(
        &mut self,
        trap: Trap,
        period: Option<&ast::Expr>,
        lines: &[Option<u16>],
    ) -> Attempt {
        if let Some(period) = period {
            let period = self.address(period)?;
            self.run_routine("trap_interval", [period]);
        }
        for (number, line) in trap.numbers().zip(lines) {
            let handler = line.filter(|&line| line != 0).map(|line| self.line(line)).transpose()?;
            let handlers = &self.flow.steps.trap_handlers;
            let id = handler.map_or(0, |step| handlers.range(..=step).count());
            if line.is_some() {
                self.run_routine("trap_handler", [i32::from(number).into(), (id as i32).into()]);
            }
        }
        Ok(())
    }

    pub(super) fn switch_trap(
        &mut self,
        trap: Trap,
        index: Option<&ast::Expr>,
        switch: K,
    ) -> Attempt {
        let numbers = trap.numbers();
        let first = i32::from(trap.first_index());
        let index = self.byte_or(index, first)?;
        let index = Op::Subtract.of([index, first.into()]).below(numbers.len() as i32);
        let routine = match switch {
            K::On => "trap_on",
            K::Off => "trap_off",
            _ => "trap_stop",
        };
        self.run_routine(routine, [index.plus(i32::from(numbers.start))]);
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        if self.flow.polls(self.site) {
            let serve = self.aside(|translator| translator.gosub(translator.flow.steps.dispatch));
            self.jump_if(runtime::TRAP_PENDING.into(), serve);
        }
        self.go_to(self.following());
    }

    pub(super) fn dispatch(&mut self) {
        let none = self.aside(|translator| translator.leave(None));
        let handlers = self.flow.steps.trap_handlers.keys();
        let handlers = handlers.map(|&step| self.flow.served(self.site, step).then_some(step));
        let cases = handlers.map(|step| step.and_then(|step| self.node_at(step, self.types())));
        let next = [none].into_iter().chain(cases.map(|case| case.unwrap_or(none))).collect();
        self.close(Action::Dispatch, next);
    }

    pub(super) fn end_of_listing(&mut self) {
        if self
            .flow
            .steps
            .statements()
            .any(|statement| matches!(statement, Statement::OnError(1..)))
        {
            let is_handling = Expr::from(runtime::ERROR_ACTIVE);
            self.require(is_handling.is(Relation::EQUAL, 0), Fault::NoResume);
        }
        self.halt("basic_end", []);
    }
}

fn literal_integer(expr: &ast::Expr) -> Option<i32> {
    match expr {
        ast::Expr::Number(value, _) => value.as_i16().filter(|&n| n != i16::MIN).map(i32::from),
        ast::Expr::Negate(inner) => literal_integer(inner).map(|value| -value),
        _ => None,
    }
}
