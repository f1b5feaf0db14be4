//! Statements, other than loops.

use super::expression::slot_of;
use super::memory::Use;
use super::names::{Local, Meaning};
use super::types::{Owner, Shape};
use super::{Failed, Lowering, Outcome};
use crate::program::{Entity, Role};
use crate::value::{Declared, Range, Scalar, Slot, Ty, Value};
use msxc_syntax::ast::{
    self, Arithmetic, BinaryOp, Binder, Block, Comparison, Expr, ExprKind, Item, ItemKind, Name,
    Sequence,
};

/// A variable that goes up by this much at a time is taken for a score.
const POINTS: i64 = 10;

impl<'a> Lowering<'a> {
    /// With `last`, a value on the last line is the function's result.
    pub fn block(&mut self, items: impl IntoIterator<Item = &'a Item>, last: bool) {
        self.scoped(|this| {
            let mut items = items.into_iter().peekable();
            while let Some(item) = items.next().filter(|_| this.code.reachable()) {
                let last = last && items.peek().is_none();
                this.reads_before_statement = this.reads;
                if this.within_expression(item.span, |this| this.statement(item, last)).is_err() {
                    this.recover(item, last);
                }
            }
        });
    }

    /// Goes on after a mistake, so as to find the next.
    fn recover(&mut self, item: &'a Item, last: bool) {
        if !self.code.reachable() {
            let block = self.code.builder.block();
            self.code.builder.switch_to(block);
        }
        match &item.kind {
            ItemKind::Variable(variable) => self.bind(&variable.name.text, Value::Poison),
            _ if last || self.folding || matches!(item.kind, ItemKind::Return(_)) => {
                self.leave(Value::Poison)
            }
            _ => {}
        }
    }

    fn statement(&mut self, item: &'a Item, last: bool) -> Outcome<()> {
        match &item.kind {
            ItemKind::Variable(variable) => self.declare(variable),
            ItemKind::Assign(target, operator, value) => self.assignment(target, *operator, value),
            ItemKind::Do(expr) if last => self.give_back(Some(expr)),
            ItemKind::Do(expr) => self.perform(expr),
            ItemKind::If(arms, otherwise) => self.branches(arms, otherwise, last),
            ItemKind::Match(subject, arms) => self.cases(subject, arms, last),
            ItemKind::While(condition, body) => self.repeat_while(condition.as_ref(), body),
            ItemKind::For(name, sequence, body) => self.repeat_for(name, sequence, body),
            ItemKind::Repeat(count, body) => self.repeat_times(count, body),
            ItemKind::Break | ItemKind::Continue => {
                let Some(&labels) = self.frame().loops.last() else {
                    return Err(self.fail("this is outside any loop", ""));
                };
                self.code.goto(labels[usize::from(matches!(item.kind, ItemKind::Continue))]);
                Ok(())
            }
            ItemKind::Return(value) => self.give_back(value.as_ref()),
            ItemKind::Wait(wait) => self.wait(wait),
            ItemKind::Go(target) => self.go(target),
            ItemKind::Rule(rule) => {
                let hint = "rules stand at the top of the file, or directly in a scene, an actor or a state; here, test with `if`";
                Err(self.fail_at(rule.head, "a rule cannot stand among statements", hint))
            }
            ItemKind::Steer(_) => Err(self.fail(
                "`steer` belongs directly in an actor or a state",
                "here, just make the call",
            )),
            ItemKind::State(name, _) => {
                Err(self.fail_at(name.span, "a state belongs directly in an actor", ""))
            }
            _ => Err(self.fail(
                "this cannot be declared here",
                "move it to the top of the file; or is a `}` missing above it?",
            )),
        }
    }

    pub fn perform(&mut self, expr: &'a Expr) -> Outcome<()> {
        let acts = match &expr.kind {
            ExprKind::Call(..) | ExprKind::Spawn(_) | ExprKind::Member(..) => true,
            ExprKind::Name(name) => {
                name.starts_with('@')
                    || matches!(self.meaning(name)?, Meaning::Entity(Entity::Function(_)))
            }
            _ => false,
        };
        if !acts {
            let compares =
                matches!(expr.kind, ExprKind::Binary(BinaryOp::Compare(Comparison::Equal), ..));
            return Err(self.fail(
                "this does nothing",
                if compares { "`==` compares; `=` gives a variable its value" } else { "" },
            ));
        }
        self.within_expression(expr.span, |this| this.evaluate(expr, None)).map(drop)
    }

    pub fn give_back(&mut self, expr: Option<&'a Expr>) -> Outcome<()> {
        let value = match (expr, self.frame().test, self.frame().result) {
            (Some(expr), Some([yes, no]), _) => return self.condition(expr, yes, no),
            (Some(expr), _, Some(declared @ Declared::Exactly(ty, limits))) => {
                let slot = Slot { key: self.frame().key, name: "the result".into(), declared };
                let scalar = self.number(expr, self.goal(&slot))?;
                self.fitted(scalar, ty, limits, &slot.name)?.into()
            }
            (Some(expr), ..) => self.value(expr)?,
            (None, ..) => Value::Nothing,
        };
        self.leave(value);
        Ok(())
    }

    pub fn leave(&mut self, value: Value) {
        let value = self.code.knowledge.refined(value);
        if let Some(open) = self.code.suspend() {
            self.frame_mut().returns.push((open, value));
        }
    }

    fn declare(&mut self, variable: &'a ast::Variable) -> Outcome<()> {
        let name = &variable.name;
        if let Some(id) = self.scene_variable(name).filter(|_| self.frame().role == Role::Scene) {
            return self.initialise(id, None);
        }
        let value = match (variable.binder, &variable.ty, &variable.value) {
            (Binder::Field, ..) => {
                return Err(self.fail("a `field` belongs at the top of the file", ""));
            }
            (Binder::Keep | Binder::Static, ..) => self.lasting_variable(variable)?,
            (Binder::Const, _, Some(value)) => self.fold_here(value)?,
            (Binder::Let, None, Some(value)) => self.value(value)?,
            (_, None, None) => return Err(self.needs_first_value(name)),
            (_, written, value) => {
                let written =
                    written.as_ref().map(|written| self.written_shape(written)).transpose()?;
                let value = value
                    .as_ref()
                    .map(|value| self.value_for(value, written.as_ref().and_then(Shape::goal)))
                    .transpose()?;
                return self.declare_local(name, written, value);
            }
        };
        self.bind(&name.text, value);
        Ok(())
    }

    pub fn needs_first_value(&mut self, name: &Name) -> Failed {
        self.fail(
            format!("`{}` needs a first value or a type", name.text),
            &format!("`var {} = 0`", name.text),
        )
    }

    pub fn declare_local(
        &mut self,
        name: &'a Name,
        written: Option<Shape>,
        value: Option<Value>,
    ) -> Outcome<()> {
        let shape = match written {
            Some(shape) => shape,
            None => self.shape_of(value.as_ref().unwrap_or(&Value::Nothing))?,
        };
        let key = self.frame().key.with((name.span, self.folding));
        if let Shape::Scalar(declared, _) = shape {
            let slot = Slot { key, name: name.text.as_str().into(), declared };
            let first = match (value, declared) {
                (Some(value), _) => self.scalar(value)?,
                (None, Declared::Exactly(ty, _)) => Scalar::constant(ty, 0),
                (None, _) => Scalar::integer(0),
            };
            self.facts.locals.entry(key).or_default();
            let first = self.admit(&slot, first)?;
            let (ty, range) = self.held(&slot);
            let local =
                Local { register: self.register(ty, range), slot, number: self.code.locals };
            self.code.locals += 1;
            self.write_local(&local, first)?;
            self.frame_mut().bindings.push((&name.text, Meaning::Local(local)));
            return Ok(());
        }
        // The actors of a pool are each at their own point of a script.
        let slot = self.code.script.map_or(Scalar::integer(0), |actor| actor.typed(Ty::Int));
        let owner = Owner {
            key,
            name: name.text.clone(),
            span: name.span,
            copies: slot.range.high as usize + 1,
        };
        let store = self.store(&shape, owner)?;
        match value {
            Some(value) => self.assign(&store, slot, value)?,
            None => self.clear(&store, slot, 1)?,
        }
        self.bind(&name.text, Value::Place(store, slot));
        Ok(())
    }

    fn assignment(
        &mut self,
        target: &'a Expr,
        operator: Option<Arithmetic>,
        source: &'a Expr,
    ) -> Outcome<()> {
        let local = self.local_named(target);
        let place = match &local {
            Some(_) => Value::Nothing,
            None => self.within_expression(target.span, |this| this.assignable(target))?,
        };
        let slot = local.as_ref().map(|local| &local.slot).or(slot_of(&place)).cloned();
        let goal = slot.as_ref().and_then(|slot| self.goal(slot));
        let like = slot.as_ref().and_then(|slot| {
            self.symbol_like(source, &Scalar::constant(self.held(slot).0, 0).into())
        });
        let mut value = match like {
            Some(symbol) => symbol,
            None => self
                .value_for(source, goal.filter(|goal| operator.is_none() || goal.ty == Ty::Long))?,
        };
        if let Some(operator) = operator {
            let old = match &local {
                Some(local) => self.read_local(local)?,
                None => self.scalar(place.clone())?,
            };
            let change = self.scalar(value)?;
            if let Some(slot) =
                slot.as_ref().filter(|_| matches!(operator, Arithmetic::Add | Arithmetic::Subtract))
            {
                self.keep_fraction(slot, change)?;
                if local.is_none()
                    && operator == Arithmetic::Add
                    && change.ty != Ty::Fixed
                    && change.range.low >= POINTS
                {
                    self.note_use(slot, Use::Scored);
                }
            }
            value = self.operate(operator, old, change, goal)?.into();
        }
        if let Some(slot) = slot_of(&place).filter(|slot| self.facts.has((Use::Tracked, slot.key)))
        {
            self.facts.raise((Use::Assigned, slot.key));
        }
        let step = operator.or_else(|| stepped(target, source));
        if let Some((slot, step)) = slot.as_ref().zip(step) {
            self.note_use(slot, if step == Arithmetic::Add { Use::Grown } else { Use::Checked });
            self.counting = Some(slot.key);
        }
        let outcome = match (&local, &place) {
            (Some(local), _) => {
                self.scalar(value).and_then(|scalar| self.write_local(local, scalar))
            }
            (_, Value::Place(store, index)) => self.assign(store, *index, value),
            _ => Ok(()),
        };
        self.counting = None;
        outcome
    }

    /// Refuses to add a fraction where only its whole part could be kept.
    fn keep_fraction(&mut self, slot: &Slot, change: Scalar) -> Outcome<()> {
        let hint = match slot.declared {
            _ if change.ty != Ty::Fixed => return Ok(()),
            Declared::Position => {
                "an actor moves by fractions of a pixel through its speed: `vx = 0.5`"
            }
            Declared::Exactly(Ty::Int | Ty::Word | Ty::Long, _) => {
                "give it the type `fixed`, or none"
            }
            _ => return Ok(()),
        };
        Err(self.fail(
            format!("`{}` holds whole numbers, so the fraction would be lost", slot.name),
            hint,
        ))
    }

    fn assignable(&mut self, target: &'a Expr) -> Outcome<Value> {
        if let Some(name) = target.as_name().filter(|name| !name.starts_with('@'))
            && self.find(name)?.is_none()
        {
            self.unknown(name);
            if let Some(error) =
                self.diagnostics.0.last_mut().filter(|error| error.span == target.span)
            {
                error
                    .hint
                    .get_or_insert(format!("a new variable is declared with `var {name} = ...`"));
            }
            return Err(Failed);
        }
        match self.evaluate(target, None)? {
            place @ Value::Place(..) => Ok(place),
            Value::Poison => Err(Failed),
            Value::Nothing if crate::program::root_name(target) == Some("look") => {
                Err(self.fail("this actor has no look to change", "give it a `look` line"))
            }
            _ => Err(self.fail("this cannot be changed", "only what is declared with `var` can")),
        }
    }

    fn branches(
        &mut self,
        arms: &'a [(Expr, Block)],
        otherwise: &'a Block,
        last: bool,
    ) -> Outcome<()> {
        let end = self.code.label();
        for (test, body) in arms {
            let (yes, no) = (self.code.label(), self.code.label());
            if self.condition(test, yes, no).is_err() {
                if self.frame().home.library || self.folding {
                    return Err(Failed);
                }
                self.code.fork_never(yes, no);
            }
            if self.code.enter(yes) {
                self.block(body, last);
                self.code.goto(end);
            }
            if !self.code.enter(no) {
                break;
            }
        }
        self.block(otherwise, last);
        self.code.enter(end);
        Ok(())
    }

    fn cases(
        &mut self,
        subject: &'a Expr,
        arms: &'a [(Vec<Sequence>, Block)],
        last: bool,
    ) -> Outcome<()> {
        let reads = self.reads;
        let subject = self.used_as(subject, Use::Checked)?;
        let end = self.code.label();
        for (patterns, body) in arms {
            let yes = self.code.label();
            for pattern in patterns {
                let no = self.code.label();
                match pattern {
                    Sequence::Of(expr) => {
                        let wanted = self
                            .symbol_like(expr, &subject)
                            .map_or_else(|| self.value(expr), Ok)?;
                        let compare = |this: &mut Self| {
                            this.compare_values(
                                Comparison::Equal,
                                subject.clone(),
                                wanted,
                                [yes, no],
                                reads,
                            )
                        };
                        self.within_expression(expr.span, compare)?;
                    }
                    Sequence::Range { first, last, inclusive, .. } => {
                        let (first, last, second) =
                            (self.value(first)?, self.value(last)?, self.code.label());
                        self.compare_values(
                            Comparison::AtLeast,
                            subject.clone(),
                            first,
                            [second, no],
                            reads,
                        )?;
                        self.code.enter(second);
                        let under = if *inclusive { Comparison::AtMost } else { Comparison::Less };
                        self.compare_values(under, subject.clone(), last, [yes, no], reads)?;
                    }
                }
                self.code.enter(no);
            }
            let unmatched = self.code.label();
            self.code.goto(if patterns.is_empty() { yes } else { unmatched });
            if self.code.enter(yes) {
                self.block(body, last);
                self.code.goto(end);
            }
            if !self.code.enter(unmatched) {
                break;
            }
        }
        self.code.enter(end);
        Ok(())
    }
}

impl Shape {
    pub fn goal(&self) -> Option<super::number::Goal> {
        let &Self::Scalar(Declared::Exactly(ty, limits), _) = self else { return None };
        Some(super::number::Goal {
            ty,
            limits: if ty.is_number() { limits } else { Range::INT },
            wraps: false,
        })
    }
}

/// The operator of `n = n + 1` and its like.
fn stepped(target: &Expr, source: &Expr) -> Option<Arithmetic> {
    match &source.kind {
        ExprKind::Binary(BinaryOp::Arithmetic(operator), left, _)
            if left.as_name().is_some_and(|name| target.as_name() == Some(name)) =>
        {
            Some(*operator)
        }
        _ => None,
    }
}
