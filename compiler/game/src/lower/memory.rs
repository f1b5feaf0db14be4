//! Variables: in registers, and in RAM as one array for each scalar field.

use msxc_ir::{Global, GlobalId, Op, Operand, Place, Type, Variable};

use super::facts::{Fact, Growth};
use super::flow::union;
use super::number::Goal;
use super::{Lowering, Outcome};
use crate::value::{Declared, Key, Leaf, Range, Scalar, Slot, Store, Ty};
use msxc_syntax::ast::{Arithmetic, Comparison};

/// What the program somewhere does with a variable.
#[derive(Clone, Copy, Hash)]
pub enum Use {
    Grown,
    /// Printed, or raised in large steps.
    Scored,
    /// Compared or reduced.
    Checked,
    Raw,
    /// A field whose changes the library asks about.
    Tracked,
    /// Such a field, changed after its actor's birth.
    Assigned,
}

/// A scalar that the code generator places.
#[derive(Clone)]
pub struct Register {
    pub ty: Ty,
    pub range: Range,
    parts: Vec<Variable>,
}

impl Lowering<'_> {
    pub fn register(&mut self, ty: Ty, range: Range) -> Register {
        let parts =
            range.width().parts().iter().map(|&part| self.code.builder.variable(part)).collect();
        Register { ty, range, parts }
    }

    pub fn set(&mut self, register: &Register, scalar: Scalar) {
        let scalar = self.rescaled(scalar, register.ty);
        for (&variable, part) in
            register.parts.iter().zip(self.parts(scalar, register.range.width()))
        {
            self.code.builder.set(variable, part);
        }
    }

    pub fn get(&mut self, register: &Register) -> Scalar {
        let parts: Vec<_> =
            register.parts.iter().map(|&variable| self.code.builder.get(variable)).collect();
        Scalar::new(register.ty, register.range, &parts)
    }

    /// The type and the range of all that a variable is known to be given.
    pub fn held(&self, slot: &Slot) -> (Ty, Range) {
        match (self.facts.get(slot.key), self.seeds.get(&slot.key), slot.declared) {
            (Some(fact), ..) => (fact.ty, fact.range),
            (None, Some(&seed), _) => seed,
            (None, None, Declared::Exactly(ty, _)) => (ty, Range::only(0)),
            (None, None, _) => (Ty::Int, Range::only(0)),
        }
    }

    /// The type and the limits that arithmetic for this variable should keep to.
    pub fn goal(&self, slot: &Slot) -> Option<Goal> {
        let (ty, limits) = match (slot.declared, self.held(slot)) {
            (Declared::Exactly(ty, limits), _) => (ty, limits),
            (_, (Ty::Int, range)) if range.is_open() && self.is_tally(slot) => {
                (Ty::Long, Range::LONG)
            }
            (_, (Ty::Long, _)) => (Ty::Long, Range::LONG),
            _ => return None,
        };
        Some(Goal { ty, limits, wraps: false })
    }

    /// A count that the player reads, or that nothing holds back, must not wrap at 32767.
    fn is_tally(&self, slot: &Slot) -> bool {
        let has = |usage| self.facts.has((usage, slot.key));
        slot.declared == Declared::Any
            && has(Use::Grown)
            && (has(Use::Scored) || !has(Use::Checked))
    }

    /// Converts `scalar` to a written type.
    pub fn fitted(&mut self, scalar: Scalar, ty: Ty, limits: Range, name: &str) -> Outcome<Scalar> {
        if scalar.ty.common(ty).is_none() {
            return Err(self.wrong_type(name, ty, scalar));
        }
        let scalar = self.rescaled(scalar, ty);
        if !scalar.range.within(limits) && self.checks() {
            let scale = if ty == Ty::Fixed { 256 } else { 1 };
            let holds = format!("`{name}` holds {} to {}", limits.low / scale, limits.high / scale);
            if let Some(number) =
                scalar.as_constant().filter(|_| self.reads == self.reads_before_statement)
            {
                let hint =
                    "give it a wider type, or none; `byte(...)` and `word(...)` wrap on purpose";
                self.fail(format!("{holds}, so {} does not fit", number / scale), hint);
            }
            self.check(Comparison::Less, scalar, limits.low, &format!("overflow: {holds}"));
            self.check(Comparison::Greater, scalar, limits.high, &format!("overflow: {holds}"));
        }
        Ok(self.wrapped(scalar, ty, limits))
    }

    fn wrong_type(&mut self, name: &str, held: Ty, given: Scalar) -> super::Failed {
        let (held, given) =
            (self.describe(&Scalar::constant(held, 0).into()), self.describe(&given.into()));
        self.fail(format!("`{name}` holds {held}, but this is {given}"), "")
    }

    /// Notes that `slot` is given `scalar`, and converts it to the slot's type.
    pub fn admit(&mut self, slot: &Slot, scalar: Scalar) -> Outcome<Scalar> {
        self.dealings += 1;
        let old =
            self.facts.get(slot.key).map(|fact| (fact.ty, fact.range)).filter(|_| !self.folding);
        let fraction = scalar.ty == Ty::Fixed || old.is_some_and(|(ty, _)| ty == Ty::Fixed);
        let written = match slot.declared {
            Declared::Any => None,
            Declared::Position => Some((Ty::Int, Range::INT)),
            Declared::Speed if fraction => Some((Ty::Fixed, Range::new(-127 << 8, 127 << 8))),
            Declared::Speed => Some((Ty::Int, Range::SBYTE)),
            Declared::Exactly(ty, limits) => Some((ty, limits)),
        };
        let scalar = match written {
            Some((ty, limits)) => self.fitted(scalar, ty, limits, &slot.name)?,
            None => scalar,
        };
        if self.folding {
            return Ok(scalar);
        }
        if let Some(&(seeded, _)) =
            self.seeds.get(&slot.key).filter(|seed| seed.0.common(scalar.ty).is_none())
        {
            return Err(self.wrong_type(&slot.name, seeded, scalar));
        }
        let old = old.unwrap_or((scalar.ty, scalar.range));
        let Some((ty, range)) = union(old, scalar) else {
            return Err(self.wrong_type(&slot.name, old.0, scalar));
        };
        let scalar = self.rescaled(scalar, ty).typed(ty);
        if self.counting == Some(slot.key) && self.code.in_dead_code() && ty == old.0 {
            return Ok(scalar);
        }
        let limits = written.map_or(ty.limits(), |(_, limits)| limits);
        let (low, high) = (old.1.low, old.1.high);
        let growth = match slot.declared {
            _ if self.facts.is_followed(slot.key) => Growth::Borrowed,
            _ if self.counting == Some(slot.key) => Growth::Count,
            Declared::Position => Growth::Position,
            _ if low < high && scalar.range == Range::new(low + 1, high + 1) => Growth::Count,
            _ => Growth::Other,
        };
        self.facts.widen(slot.key, Fact::new(ty, range, scalar.range), limits, growth);
        Ok(scalar)
    }

    /// The arrays that hold a leaf, from the least significant part up.
    pub fn globals_of(&mut self, leaf: &Leaf) -> Vec<GlobalId> {
        let parts = self.held(&leaf.slot).1.width().parts();
        let global = |(index, &part)| {
            *self.globals.entry(leaf.slot.key.with((index, part))).or_insert_with(|| {
                let name = leaf.slot.name.replace('.', "_") + ["", "_high"][index];
                self.module
                    .globals
                    .push(Global { span: leaf.span, ..Global::ram(name, part, leaf.count as u32) })
            })
        };
        parts.iter().enumerate().map(global).collect()
    }

    pub fn element(&mut self, global: GlobalId, index: Scalar) -> Place {
        let index =
            self.part(index, if index.range.within(Range::BYTE) { Type::Byte } else { Type::Word });
        Place::element(global, index)
    }

    pub fn load_parts(
        &mut self,
        globals: &[GlobalId],
        index: Scalar,
        ty: Ty,
        range: Range,
    ) -> Scalar {
        let load = |&global: &GlobalId| {
            let place = self.element(global, index);
            self.code.builder.load(self.module.globals[global].element, place)
        };
        Scalar::new(ty, range, &globals.iter().map(load).collect::<Vec<_>>())
    }

    pub fn read(&mut self, leaf: &Leaf, index: Scalar) -> Outcome<Scalar> {
        let key = leaf.slot.key;
        if self.folding {
            let value = self
                .folded
                .get(&key)
                .and_then(|values| values.get(index.range.low as usize).copied());
            return value.ok_or_else(|| self.needs_running(&leaf.slot.name));
        }
        self.reads += 1;
        let (ty, range) = self.held(&leaf.slot);
        if let Some(number) = range.constant() {
            return Ok(Scalar::constant(ty, number));
        }
        self.dealings += 1;
        if let Some(known) = self.code.knowledge.recall(key, index) {
            return Ok(known);
        }
        let globals = self.globals_of(leaf);
        let scalar = self.load_parts(&globals, index, ty, range);
        if !self.shared_with_assembly(key) {
            self.code.knowledge.remember(key, index, scalar);
        }
        Ok(scalar)
    }

    pub fn write(&mut self, leaf: &Leaf, index: Scalar, scalar: Scalar) -> Outcome<()> {
        let key = leaf.slot.key;
        let scalar = self.admit(&leaf.slot, scalar)?;
        if self.folding {
            let place = self
                .folded
                .get_mut(&key)
                .and_then(|values| values.get_mut(index.range.low as usize));
            return place
                .map(|place| *place = scalar)
                .ok_or_else(|| self.needs_running(&leaf.slot.name));
        }
        if self.facts.has((Use::Tracked, key)) {
            self.code.changes.insert(key);
        }
        let range = self.held(&leaf.slot).1;
        if range.constant().is_none() && !(self.ram_is_clear && scalar.as_constant() == Some(0)) {
            for (global, part) in
                self.globals_of(leaf).into_iter().zip(self.parts(scalar, range.width()))
            {
                let place = self.element(global, index);
                self.code.builder.store(place, part);
            }
        }
        self.code.knowledge.forget(key);
        if !self.shared_with_assembly(key) {
            self.code.knowledge.remember(key, index, scalar);
        }
        Ok(())
    }

    fn shared_with_assembly(&self, key: Key) -> bool {
        self.facts.has((Use::Raw, key))
    }

    /// Lets assembly, or a block transfer, put any bits in a leaf that has a written type.
    pub fn expose(&mut self, leaf: &Leaf) -> GlobalId {
        if let Declared::Exactly(ty, limits) = leaf.slot.declared {
            self.facts.widen(leaf.slot.key, Fact::new(ty, limits, limits), limits, Growth::Other);
        }
        self.facts.raise((Use::Raw, leaf.slot.key));
        self.globals_of(leaf)[0]
    }

    /// Sets all that `place` holds to zero, false or the first of its kind.
    pub fn clear(&mut self, store: &Store, index: Scalar, copies: usize) -> Outcome<()> {
        match store {
            Store::Array(length, element) => {
                let index = self.scaled_index(index, *length, Scalar::integer(0))?;
                self.clear(element, index, copies * length)
            }
            Store::Record(_, fields) => {
                fields.iter().try_for_each(|(_, field)| self.clear(field, index, copies))
            }
            Store::Leaf(leaf) => {
                let zero = Scalar::constant(self.held(&leaf.slot).0, 0);
                if copies == 1 || self.folding {
                    return self.write(leaf, index, zero);
                }
                self.admit(&leaf.slot, zero)?;
                self.code.knowledge.forget(leaf.slot.key);
                if self.held(&leaf.slot).1.constant().is_some() || self.ram_is_clear {
                    return Ok(());
                }
                for global in self.globals_of(leaf) {
                    let count =
                        Operand::Word(copies as u16 * self.module.globals[global].element.size());
                    let to = self.element(global, index);
                    self.code.builder.effect(Op::Fill { to, byte: Operand::Byte(0), count });
                }
                Ok(())
            }
        }
    }

    /// `outer * length + inner`, where both are taken to be within bounds.
    pub fn scaled_index(&mut self, outer: Scalar, length: usize, inner: Scalar) -> Outcome<Scalar> {
        let start = self.arithmetic(
            Arithmetic::Multiply,
            outer.typed(Ty::Long),
            Scalar::integer(length as i64),
            None,
        )?;
        Ok(self.arithmetic(Arithmetic::Add, start, inner.typed(Ty::Long), None)?.typed(Ty::Int))
    }

    /// Reports an index outside `0..length`: now if it is sure to be, else when it happens.
    pub fn bounded(&mut self, index: Scalar, length: usize, literal: bool) -> Outcome<Scalar> {
        // A conversion excuses an overflow inside it, but no bad index.
        let outer = std::mem::take(&mut self.frame_mut().wrapping);
        let index = self.checked_index(index, length, literal);
        self.frame_mut().wrapping = outer;
        index
    }

    fn checked_index(&mut self, index: Scalar, length: usize, literal: bool) -> Outcome<Scalar> {
        let valid = Range::new(0, length as i64 - 1);
        let index = if index.ty == Ty::Fixed { self.rescaled(index, Ty::Int) } else { index };
        let Some(range) = index.range.meet(valid) else {
            if self.folding || literal {
                let message = format!("there is no element {} among {length}", index.range.low);
                return Err(
                    self.fail(message, &format!("they are numbered from 0 to {}", valid.high))
                );
            }
            self.check(
                Comparison::Equal,
                Scalar::integer(0),
                0,
                &format!("the index is outside 0 to {}", valid.high),
            );
            return Ok(Scalar::integer(0));
        };
        if range != index.range && self.checks() {
            let bits = if index.range.width() == crate::value::Width::Byte && length <= 128 {
                Range::BYTE
            } else {
                Range::WORD
            };
            let unsigned = self.wrapped(index, Ty::Word, bits);
            self.check(
                Comparison::Greater,
                unsigned,
                valid.high,
                &format!("the index is outside 0 to {}", valid.high),
            );
        }
        Ok(Scalar::new(Ty::Int, range, &self.parts(index, range.width())))
    }
}
