//! Loops: run by the compiler, unrolled over a list of constants, or written out.

use super::knowledge::Held;
use super::names::Meaning;
use super::number::Goal;
use super::{Failed, Lowering, Outcome};
use crate::value::{Range, Scalar, Ty, Value, Width};
use msxc_syntax::ast::{Arithmetic, Comparison, Expr, ExprKind, Item, Name, Sequence, assigns};

/// The values of a counter.
#[derive(Clone, Copy)]
pub struct Steps {
    first: Scalar,
    end: Scalar,
    inclusive: bool,
    step: Scalar,
}

impl Steps {
    pub fn below(end: Scalar) -> Self {
        Self { first: Scalar::integer(0), end, inclusive: false, step: Scalar::integer(1) }
    }

    /// What holds between the counter and the end while the loop goes on.
    fn comparison(self) -> Comparison {
        match (self.step.range.signed(), self.inclusive) {
            (false, false) => Comparison::Less,
            (false, true) => Comparison::AtMost,
            (true, false) => Comparison::Greater,
            (true, true) => Comparison::AtLeast,
        }
    }

    fn range(self) -> Range {
        let short = i64::from(!self.inclusive);
        let (first, end) = (self.first.range, self.end.range);
        match self.step.range.signed() {
            false => Range::new(first.low, (end.high - short).max(first.low)),
            true => Range::new((end.low + short).min(first.high), first.high),
        }
    }

    fn constants(self) -> Option<impl Iterator<Item = Scalar>> {
        let (first, step) = self.first.as_constant().zip(self.step.as_constant())?;
        let (end, range, ty) = (self.end.as_constant()?, self.range(), self.first.ty);
        let numbers = (0..).map(move |count| first + count * step);
        let goes_on = move |&number: &i64| {
            Range::only(number).within(range) && (number - end) * step < i64::from(self.inclusive)
        };
        Some(numbers.take_while(goes_on).map(move |number| Scalar::constant(ty, number)))
    }
}

type Turn<'t, 'a> = &'t mut dyn FnMut(&mut Lowering<'a>, Scalar) -> Outcome<()>;

impl<'a> Lowering<'a> {
    /// Starts a loop, in which the locals that `body` sets may hold anything.
    fn head_of(&mut self, body: &[Item]) -> super::flow::Label {
        let head = self.code.loop_head();
        let top = self.frames.len() - 1;
        for (name, meaning) in &self.frames[top].bindings {
            if let Meaning::Local(local) = meaning
                && assigns(body, name)
            {
                self.code.knowledge.set_local(local.number, Held::Unknown);
            }
        }
        head
    }

    /// One turn, which `break` leaves for `end`.
    fn turn(
        &mut self,
        end: super::flow::Label,
        work: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        self.scoped(|this| {
            let next = this.code.label();
            this.frame_mut().loops.push([end, next]);
            let outcome = this.within_expression(this.frame().span, work);
            this.frame_mut().loops.pop();
            this.code.enter(next);
            outcome
        })
    }

    pub fn repeat_while(&mut self, condition: Option<&'a Expr>, body: &'a [Item]) -> Outcome<()> {
        let end = self.code.label();
        let head = (!self.folding).then(|| self.head_of(body));
        while self.code.reachable() {
            if let Some(condition) = condition {
                self.scoped(|this| {
                    let inside = this.code.label();
                    this.condition(condition, inside, end).map(|()| this.code.enter(inside))
                })?;
            }
            self.turn(end, |this| {
                this.block(body, false);
                Ok(())
            })?;
            head.into_iter().for_each(|head| self.code.goto(head));
        }
        self.code.enter(end);
        Ok(())
    }

    pub fn repeat_times(&mut self, count: &'a Expr, body: &'a [Item]) -> Outcome<()> {
        let count = self.number(count, None)?;
        self.count_down(count, body, &mut |this, _| {
            this.block(body, false);
            Ok(())
        })
    }

    pub fn count_down(&mut self, count: Scalar, body: &[Item], turn: Turn<'_, 'a>) -> Outcome<()> {
        if !count.ty.is_number() {
            return Err(self.mismatch("a number", &count.into()));
        }
        let first = self.rescaled(count, Ty::Int);
        self.counted(
            Steps { first, end: Scalar::integer(0), inclusive: false, step: Scalar::integer(-1) },
            body,
            turn,
        )
    }

    fn steps_of(&mut self, sequence: &'a Sequence) -> Outcome<Result<Steps, Value>> {
        let (first, last, inclusive, step) = match sequence {
            Sequence::Of(list) => return self.value(list).map(Err),
            Sequence::Range { first, last, inclusive, step } => (first, last, *inclusive, step),
        };
        let (first, end) = (self.number(first, None)?, self.number(last, None)?);
        let step = step.as_ref().map_or(Ok(Scalar::integer(1)), |step| self.number(step, None))?;
        let ty = first
            .ty
            .common(end.ty)
            .and_then(|ty| if ty.is_number() { ty.common(step.ty) } else { Some(ty) });
        let Some(ty) = ty else { return Err(self.mismatch("two ends of one kind", &end.into())) };
        if step.as_constant() == Some(0) && self.reads == self.reads_before_statement {
            return Err(self.fail("a step of 0 never ends", ""));
        }
        let [first, end, step] =
            [first, end, step].map(|scalar| self.rescaled(scalar, ty).typed(ty));
        Ok(Ok(Steps { first, end, inclusive, step }))
    }

    pub fn constant_sequence(
        &mut self,
        sequence: &'a Sequence,
        most: usize,
    ) -> Outcome<Vec<Value>> {
        let elements: Vec<Value> = match self.steps_of(sequence)? {
            Ok(steps) => {
                let constants = steps
                    .constants()
                    .ok_or_else(|| self.fail("the ends of a table must be constants", ""))?;
                constants.take(most + 1).map(Value::from).collect()
            }
            Err(list) => self.elements(&list)?,
        };
        if elements.len() > most {
            return Err(self.fail(format!("a table has at most {most} elements"), ""));
        }
        Ok(elements)
    }

    fn elements(&mut self, list: &Value) -> Outcome<Vec<Value>> {
        let Some(length) = self.length(list) else {
            return Err(self.mismatch("a range, an array or a pool", list));
        };
        (0..length as i64)
            .map(|number| {
                self.index(list.clone(), Scalar::integer(number), true)
                    .and_then(|element| self.loaded(element))
            })
            .collect()
    }

    pub fn repeat_for(
        &mut self,
        name: &'a Name,
        sequence: &'a Sequence,
        body: &'a [Item],
    ) -> Outcome<()> {
        let run = |this: &mut Self, value: Value| {
            this.bind(&name.text, value);
            this.block(body, false);
            Ok(())
        };
        let list = match self.steps_of(sequence)? {
            Ok(steps) => {
                return self.counted(steps, body, &mut |this, counter| run(this, counter.into()));
            }
            Err(list) => list,
        };
        if let Some(kind) = list.kind() {
            let used = self.call_library("slots_used", vec![Value::Kind(kind)])?;
            let steps = Steps::below(self.scalar(used)?);
            return self.counted(steps, body, &mut |this, slot| {
                let (actor, live, dead) = (
                    Value::from(slot.typed(Ty::Actor(kind))),
                    this.code.label(),
                    this.code.label(),
                );
                let is_live = this.call_library("is_live", vec![actor.clone()])?;
                this.test(is_live, [live, dead], this.reads)?;
                this.code.enter(live);
                run(this, actor)?;
                this.code.enter(dead);
                Ok(())
            });
        }
        if is_unrolled(sequence, &list, self.frame().home.library) {
            let (end, key) = (self.code.label(), self.frame().key);
            for (number, element) in self.elements(&list)?.into_iter().enumerate() {
                self.frame_mut().key = key.with(number);
                if self.code.reachable() {
                    self.turn(end, |this| run(this, element))?;
                }
            }
            self.frame_mut().key = key;
            self.code.enter(end);
            return Ok(());
        }
        let Some(length) = self.length(&list) else {
            return Err(self.mismatch("a range, an array or a pool", &list));
        };
        self.counted(Steps::below(Scalar::integer(length as i64)), body, &mut |this, number| {
            let element = this.index(list.clone(), number, false)?;
            // An array's element stays a place, so that the loop can change it.
            let element =
                if matches!(element, Value::Place(..)) { element } else { this.loaded(element)? };
            run(this, element)
        })
    }

    pub fn counted(&mut self, steps: Steps, body: &[Item], turn: Turn<'_, 'a>) -> Outcome<()> {
        let end = self.code.label();
        if self.folding {
            for counter in steps.constants().ok_or(Failed)? {
                if !self.code.reachable() {
                    break;
                }
                self.turn(end, |this| turn(this, counter))?;
            }
        } else if steps.step.range.low < 0 && steps.step.range.high > 0 {
            let ways = [self.code.label(), self.code.label()];
            self.compare(Comparison::Less, steps.step, Scalar::constant(steps.step.ty, 0), ways)?;
            for way in ways {
                self.code.enter(way);
                self.counted(
                    Steps { step: self.code.knowledge.scalar(steps.step), ..steps },
                    body,
                    turn,
                )?;
                self.code.goto(end);
            }
        } else {
            let (inside, reads) = (self.code.label(), self.reads_before_statement);
            self.compare_values(
                steps.comparison(),
                steps.first.into(),
                steps.end.into(),
                [inside, end],
                reads,
            )?;
            if self.code.enter(inside) {
                self.write_loop(steps, body, end, turn)?;
            }
        }
        self.code.enter(end);
        Ok(())
    }

    fn write_loop(
        &mut self,
        steps: Steps,
        body: &[Item],
        end: super::flow::Label,
        turn: Turn<'_, 'a>,
    ) -> Outcome<()> {
        let (ty, range) = (steps.first.ty, steps.range());
        if let Some(only) = range.constant() {
            return self.turn(end, |this| turn(this, Scalar::constant(ty, only)));
        }
        let numeric = |scalar: Scalar| scalar.typed(if ty == Ty::Word { ty } else { Ty::Long });
        let by_ones = steps.step.as_constant().is_some_and(|step| step.abs() == 1)
            && range.width() != Width::Pair;
        // Counting by ones, the value after the last may wrap: it is only ever tested for equality.
        let limits = if range.width() == Width::Byte { Range::BYTE } else { Range::WORD };
        let wraps = Some(Goal { ty: Ty::Word, limits, wraps: true });
        let past = if steps.inclusive && by_ones {
            self.arithmetic(Arithmetic::Add, numeric(steps.end), numeric(steps.step), wraps)?
        } else {
            steps.end
        };
        let register = self.register(ty, range);
        self.set(&register, steps.first);
        let head = self.head_of(body);
        let counter = self.get(&register);
        self.assume(counter);
        self.turn(end, |this| turn(this, counter))?;
        if by_ones {
            let next =
                self.arithmetic(Arithmetic::Add, numeric(counter), numeric(steps.step), wraps)?;
            self.set(&register, next.typed(ty));
            let (next, past) =
                (self.parts(next, range.width())[0], self.parts(past, range.width())[0]);
            self.code.fork(msxc_ir::Condition::equal(next, past), [end, head], [&[], &[]]);
            return Ok(());
        }
        let [counter, step, past] =
            [counter, steps.step, past].map(|scalar| scalar.typed(Ty::Long));
        let next = self.arithmetic(Arithmetic::Add, counter, step, None)?;
        self.set(&register, next.typed(ty));
        self.compare(steps.comparison(), next, past, [head, end])
    }
}

/// A list is gone through at run time if it can be a table.
fn is_unrolled(sequence: &Sequence, list: &Value, in_library: bool) -> bool {
    let Value::List(elements) = list else { return false };
    let asked = matches!(sequence, Sequence::Of(Expr { kind: ExprKind::Call(callee, _), .. }) if callee.as_name() == Some("@each"));
    let fits_a_table = |element: &Value| match element {
        Value::Scalar(scalar) => {
            matches!(elements[0], Value::Scalar(first) if first.ty.common(scalar.ty).is_some())
        }
        Value::Record(..) | Value::List(_) => !in_library,
        _ => false,
    };
    asked || elements.is_empty() || !list.is_constant() || !elements.iter().all(fits_a_table)
}
