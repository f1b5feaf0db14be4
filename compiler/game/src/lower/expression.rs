//! Expressions.

use std::rc::Rc;

use super::knowledge::Held;
use super::memory::{Register, Use};
use super::names::{Frame, Local, Meaning};
use super::number::{Goal, keeps_low_bits};
use super::{Lowering, Outcome};
use crate::program::Family;
use crate::value::{Range, Scalar, Slot, Store, Ty, Value, record};
use msxc_syntax::ast::{Arithmetic, BinaryOp, Expr, ExprKind, Name, Sequence, TextPart, UnaryOp};

const TICKS_A_SECOND: i64 = 60;
const LONGEST_TABLE: usize = 65535;

impl<'a> Lowering<'a> {
    pub fn value(&mut self, expr: &'a Expr) -> Outcome<Value> {
        self.value_for(expr, None)
    }

    pub fn value_for(&mut self, expr: &'a Expr, goal: Option<Goal>) -> Outcome<Value> {
        self.within_expression(expr.span, |this| {
            let value = this.evaluate(expr, goal)?;
            this.loaded(value)
        })
    }

    pub fn number(&mut self, expr: &'a Expr, goal: Option<Goal>) -> Outcome<Scalar> {
        self.within_expression(expr.span, |this| {
            let value = this.evaluate(expr, goal)?;
            this.scalar(value)
        })
    }

    /// Evaluates a constant that may use the names in scope.
    pub fn fold_here(&mut self, expr: &'a Expr) -> Outcome<Value> {
        self.folded_with(|this| this.value(expr))
    }

    fn folded_with(&mut self, work: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if self.folding {
            return work(self);
        }
        let outer = self.frame();
        let frame = Frame {
            bindings: outer.bindings.clone(),
            actor: outer.actor,
            ..Frame::new(outer.home, outer.key, outer.span)
        };
        let locals = self.code.locals;
        self.aside(frame, true, |this| {
            this.code.locals = locals;
            let value = work(this)?;
            this.frozen(value)
        })
    }

    /// The value with all that lies in the compiler's own memory read out.
    pub fn frozen(&mut self, value: Value) -> Outcome<Value> {
        let Value::Place(store, _) = &value else {
            return if value.is_constant() {
                Ok(value)
            } else {
                Err(self.fail("this must be a constant", ""))
            };
        };
        match (&**store, self.members(&value)?) {
            (_, Some((id, members))) => {
                let members =
                    members.into_iter().map(|(name, member)| Ok((name, self.frozen(member)?)));
                Ok(Value::Record(id, Rc::new(members.collect::<Outcome<_>>()?)))
            }
            (Store::Array(length, _), _) => (0..*length as i64)
                .map(|number| {
                    self.index(value.clone(), Scalar::integer(number), true)
                        .and_then(|element| self.frozen(element))
                })
                .collect(),
            _ => self.loaded(value),
        }
    }

    /// Evaluates `expr`, and notes the use if it is a variable.
    pub fn used_as(&mut self, expr: &'a Expr, usage: Use) -> Outcome<Value> {
        self.within_expression(expr.span, |this| {
            let value = this.evaluate(expr, None)?;
            if this.frame().home.library {
                return this.loaded(value);
            }
            let local = this.local_named(expr);
            if let Some(slot) = local.as_ref().map(|local| &local.slot).or(slot_of(&value)) {
                this.note_use(slot, usage);
            }
            this.loaded(value)
        })
    }

    pub fn note_use(&mut self, slot: &Slot, usage: Use) {
        if !self.frame().home.library && !self.folding {
            self.facts.raise((usage, slot.key));
        }
    }

    pub fn local_named(&self, expr: &Expr) -> Option<Local> {
        let name = expr.as_name()?;
        match self.frame().bindings.iter().rev().find(|(known, _)| *known == name)? {
            (_, Meaning::Local(local)) => Some(local.clone()),
            _ => None,
        }
    }

    pub fn read_local(&mut self, local: &Local) -> Outcome<Scalar> {
        self.reads += 1;
        let scalar = match self.code.knowledge.local(local.number) {
            Held::Exactly(scalar) => return Ok(scalar),
            _ if self.folding => return Err(self.needs_running(&local.slot.name)),
            Held::Within(ty, range) => self.get(&local.register).typed(ty).known(range),
            Held::Unknown => {
                self.facts.locals.insert(local.slot.key, true);
                self.facts.changed |= self.held(&local.slot).1 != local.register.range;
                self.get(&local.register)
            }
        };
        self.code.knowledge.set_local(local.number, Held::Exactly(scalar));
        Ok(scalar)
    }

    pub fn write_local(&mut self, local: &Local, scalar: Scalar) -> Outcome<()> {
        let changed = self.facts.changed;
        let scalar = self.admit(&local.slot, scalar)?;
        if !self.folding {
            let (&Register { ty, range, .. }, held) = (&local.register, self.held(&local.slot));
            // A wider range comes in time if the code so far would have been the same with it.
            if ty == held.0
                && range.is_stored_like(held.1)
                && self.facts.is_followed(local.slot.key)
            {
                self.facts.changed = changed;
            }
            self.set(&local.register, scalar);
        }
        self.code.knowledge.set_local(local.number, Held::Exactly(scalar));
        Ok(())
    }

    /// Gives a variable as its place, unread.
    pub fn evaluate(&mut self, expr: &'a Expr, goal: Option<Goal>) -> Outcome<Value> {
        Ok(match &expr.kind {
            ExprKind::Integer(number) => (*number).into(),
            ExprKind::Fraction(number) => Scalar::constant(Ty::Fixed, *number).into(),
            ExprKind::Bool(holds) => (*holds).into(),
            ExprKind::Character(character) => self.character(*character)?,
            ExprKind::Text(parts) => self.text(expr, parts)?,
            ExprKind::Name(_) | ExprKind::Call(..) => self.call_or_name(expr, None)?,
            ExprKind::Member(whole, name) => {
                let whole = self.value(whole)?;
                match whole.member(&name.text) {
                    Some(member) => member.clone(),
                    None => {
                        self.within_expression(name.span, |this| this.member(whole, &name.text))?
                    }
                }
            }
            ExprKind::Index(whole, index) => {
                let whole = self.value(whole)?;
                let reads = self.reads;
                let index = self.number(index, None)?;
                let index = if index.ty == Ty::Fixed { index } else { index.typed(Ty::Int) };
                self.index(whole, index, reads == self.reads && self.checks())?
            }
            ExprKind::Unary(UnaryOp::Not, _)
            | ExprKind::Binary(
                BinaryOp::And | BinaryOp::Or | BinaryOp::Is | BinaryOp::Compare(_),
                ..,
            ) => self.truth_of(|this, yes, no| this.condition(expr, yes, no))?,
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, goal)?.into(),
            ExprKind::Binary(BinaryOp::Arithmetic(operator), left, right) => {
                self.binary(*operator, left, right, goal)?
            }
            ExprKind::Choice(parts) => self.choice(parts, goal)?,
            ExprKind::List(elements) => {
                let list =
                    elements.iter().map(|element| self.value(element)).collect::<Outcome<_>>()?;
                self.weighed(list)?
            }
            ExprKind::Table(element, name, sequence) if self.frame().home.library => {
                self.table(element, name, sequence)?
            }
            ExprKind::Table(element, name, sequence) => {
                let table = self.folded_with(|this| this.table(element, name, sequence))?;
                self.weighed(table)?
            }
            ExprKind::Spawn(spawn) => self.spawn(spawn)?,
        })
    }

    /// Lists share their parts, so a few lines could stand for more than can ever be walked.
    fn weighed(&mut self, list: Value) -> Outcome<Value> {
        const MOST_PARTS: usize = 1 << 20;
        if self.frame().home.library || list.room_left(MOST_PARTS).is_some() {
            return Ok(list);
        }
        Err(self.fail("this list and those inside it have over a million elements", ""))
    }

    pub fn character(&mut self, character: char) -> Outcome<Value> {
        match u8::try_from(character) {
            Ok(code) => Ok(Value::symbol(Family::Char, code.into())),
            Err(_) => Err(self.fail(
                format!("a `char` cannot hold `{character}`"),
                "it holds the first 256 characters of Unicode",
            )),
        }
    }

    fn text(&mut self, expr: &Expr, parts: &'a [TextPart]) -> Outcome<Value> {
        if let Some(plain) = expr.as_text() {
            return Ok(plain.into());
        }
        let part = |part: &'a TextPart| match part {
            TextPart::Plain(text) => Ok(text.as_str().into()),
            TextPart::Hole { value, width, zeros } => Ok(
                record! { value: self.used_as(value, Use::Scored)?, width: usize::from(*width), zeros: *zeros },
            ),
        };
        Ok(record! { parts: parts.iter().map(part).collect::<Outcome<Value>>()? })
    }

    fn unary(
        &mut self,
        operator: UnaryOp,
        operand: &'a Expr,
        goal: Option<Goal>,
    ) -> Outcome<Scalar> {
        if let (UnaryOp::Seconds, &ExprKind::Fraction(scaled)) = (operator, &operand.kind) {
            return Ok(Scalar::integer((scaled * TICKS_A_SECOND + 128) >> 8));
        }
        let operand = self.number(operand, goal.filter(|goal| goal.wraps))?;
        match operator {
            UnaryOp::Seconds => {
                let ticks = self.arithmetic(
                    Arithmetic::Multiply,
                    operand,
                    Scalar::integer(TICKS_A_SECOND),
                    None,
                )?;
                Ok(self.rescaled(ticks, Ty::Int))
            }
            UnaryOp::Complement if operand.ty == Ty::Word => self.arithmetic(
                Arithmetic::Xor,
                operand,
                Scalar::constant(Ty::Word, Range::WORD.high),
                None,
            ),
            UnaryOp::Complement => self.arithmetic(
                Arithmetic::Subtract,
                Scalar::integer(-1),
                operand,
                goal.filter(|goal| goal.wraps),
            ),
            _ => self.arithmetic(Arithmetic::Subtract, Scalar::integer(0), operand, goal),
        }
    }

    fn binary(
        &mut self,
        operator: Arithmetic,
        left: &'a Expr,
        right: &'a Expr,
        goal: Option<Goal>,
    ) -> Outcome<Value> {
        let inner = goal.filter(|goal| {
            if goal.ty == Ty::Long { true } else { goal.wraps && keeps_low_bits(operator) }
        });
        if let (Arithmetic::And | Arithmetic::Remainder, &ExprKind::Integer(number)) =
            (operator, &right.kind)
        {
            let mask = number - i64::from(operator == Arithmetic::Remainder);
            if Range::only(mask).within(Range::WORD)
                && (operator == Arithmetic::And || number & mask == 0)
            {
                // The bits above the mask are dropped on purpose.
                let (ty, limits) = if mask <= Range::BYTE.high {
                    (Ty::Int, Range::BYTE)
                } else {
                    (Ty::Word, Range::WORD)
                };
                let a = self.number(left, Some(Goal { ty, limits, wraps: true }))?;
                let masked = self.arithmetic(operator, a, Scalar::integer(number), None)?;
                return Ok(if a.ty == Ty::Fixed {
                    masked
                } else {
                    masked.typed(if mask <= Range::INT.high { Ty::Int } else { Ty::Word })
                }
                .into());
            }
        }
        let a = self.value_for(left, inner)?;
        let b = self.value_for(right, inner.filter(|_| operator != Arithmetic::ShiftLeft))?;
        match (operator, &a, &b) {
            (Arithmetic::Add, Value::Text(a), Value::Text(b)) => {
                self.steps += (a.len() + b.len()) as u32;
                Ok(format!("{a}{b}").as_str().into())
            }
            (Arithmetic::Add, Value::List(a), Value::List(b)) => {
                self.steps += (a.len() + b.len()) as u32;
                Ok(a.iter().chain(b.iter()).cloned().collect())
            }
            _ => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Ok(self.operate(operator, a, b, goal)?.into())
            }
        }
    }

    /// Arithmetic, in which a character and a number give a character.
    pub fn operate(
        &mut self,
        operator: Arithmetic,
        a: Scalar,
        b: Scalar,
        goal: Option<Goal>,
    ) -> Outcome<Scalar> {
        const CHAR: Ty = Ty::Symbol(Family::Char);
        match (operator, a.ty, b.ty) {
            (Arithmetic::Subtract, CHAR, CHAR) => {
                self.arithmetic(operator, a.typed(Ty::Int), b.typed(Ty::Int), None)
            }
            (Arithmetic::Add | Arithmetic::Subtract, CHAR, Ty::Int) => {
                let wraps = Goal { ty: Ty::Int, limits: Range::BYTE, wraps: true };
                Ok(self.arithmetic(operator, a.typed(Ty::Int), b, Some(wraps))?.typed(CHAR))
            }
            _ => self.arithmetic(operator, a, b, goal.filter(|goal| goal.ty.is_number())),
        }
    }

    fn choice(
        &mut self,
        [test, chosen, otherwise]: &'a [Expr; 3],
        goal: Option<Goal>,
    ) -> Outcome<Value> {
        let (yes, no) = (self.code.label(), self.code.label());
        self.condition(test, yes, no)?;
        let mut arrivals = Vec::new();
        for (label, expr) in [(yes, chosen), (no, otherwise)] {
            if self.code.enter(label) {
                let value = self.value_for(expr, goal)?;
                self.arrive(value, &mut arrivals);
            }
        }
        Ok(self.join(arrivals))
    }

    fn table(
        &mut self,
        element: &'a Expr,
        name: &'a Name,
        sequence: &'a Sequence,
    ) -> Outcome<Value> {
        let mut elements = Vec::new();
        for each in self.constant_sequence(sequence, LONGEST_TABLE)? {
            elements.push(self.scoped(|this| {
                this.bind(&name.text, each);
                let value = this.value(element)?;
                if this.folding { this.frozen(value) } else { Ok(value) }
            })?);
        }
        Ok(Value::List(elements.into()))
    }

    pub fn scalar(&mut self, value: Value) -> Outcome<Scalar> {
        match self.loaded(value)? {
            Value::Scalar(scalar) => Ok(scalar),
            Value::Text(text) => {
                Ok(Scalar::constant(Ty::Symbol(Family::Text), self.facts.text(&text) as i64))
            }
            record if matches!(self.type_name(&record), "Control" | "Cell") => {
                let plain = self.call_library("plain_value", vec![record])?;
                self.scalar(plain)
            }
            other => Err(self.mismatch("a number or a truth", &other)),
        }
    }

    /// A whole number, a truth or a symbol that is known while compiling.
    pub fn constant(&mut self, value: &Value) -> Outcome<i64> {
        let scalar = self.scalar(value.clone())?;
        let number = self.rescaled(scalar, Ty::Int).as_constant();
        number.ok_or_else(|| self.fail("this must be a constant", ""))
    }
}

pub fn slot_of(value: &Value) -> Option<&Slot> {
    match value {
        Value::Place(store, _) if let Store::Leaf(leaf) = &**store => Some(&leaf.slot),
        _ => None,
    }
}
