//! Jumps. A label gets a block only when two ways lead to it, so that code whose conditions are
//! constant stays straight and the values that it makes stay known.

use msxc_ir::{BlockId, Builder, Condition, Table, Terminator, Type, ids};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::knowledge::Knowledge;
use super::{Lowering, Outcome};
use crate::value::{Key, Range, Scalar, Ty, Value};

ids! { Label }

#[derive(Default)]
pub struct Target {
    block: Option<BlockId>,
    /// Blocks that end here, and can still be written to.
    arrivals: SmallVec<[BlockId; 4]>,
    /// What holds on every way here so far.
    knowledge: Option<Knowledge>,
}

/// A block left open, to be finished later.
pub struct Open(BlockId, Knowledge);

/// The function being written.
pub struct Code {
    pub builder: Builder,
    pub knowledge: Knowledge,
    pub labels: Table<Label, Target>,
    /// How many frames lie under the function's own.
    pub root: usize,
    /// How many locals are in scope.
    pub locals: usize,
    /// Where the function returns early because its scene or state has ended.
    pub unwinding: Vec<Open>,
    /// The actor, if this is its script.
    pub script: Option<Scalar>,
    /// The tracked fields that it, or what it calls, has so far written to.
    pub changes: FxHashSet<Key>,
}

impl Code {
    pub fn new(name: &str, parameters: &[Type], root: usize) -> Self {
        let (builder, knowledge) = (Builder::new(name, parameters, &[]), Knowledge::default());
        Self {
            builder,
            knowledge,
            labels: Table::default(),
            root,
            locals: 0,
            unwinding: Vec::new(),
            script: None,
            changes: FxHashSet::default(),
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(Target::default())
    }

    /// Whether `block` is the last to have gone to `label`, and is still open.
    pub fn awaits(&self, label: Label, block: BlockId) -> bool {
        self.labels[label].arrivals.last() == Some(&block)
    }

    pub fn reachable(&self) -> bool {
        self.builder.current().is_some()
    }

    pub fn suspend(&mut self) -> Option<Open> {
        let block = self.builder.current()?;
        self.builder.unreachable();
        Some(Open(block, std::mem::take(&mut self.knowledge)))
    }

    pub fn resume(&mut self, Open(block, knowledge): Open) {
        self.builder.switch_to(block);
        self.knowledge = knowledge;
    }

    fn block_of(&mut self, label: Label) -> BlockId {
        *self.labels[label].block.get_or_insert_with(|| self.builder.block())
    }

    fn bring(&mut self, label: Label, knowledge: Knowledge) {
        match &mut self.labels[label].knowledge {
            Some(known) => known.intersect(&knowledge),
            unknown => *unknown = Some(knowledge),
        }
    }

    pub fn goto(&mut self, label: Label) {
        let Some(Open(block, knowledge)) = self.suspend() else { return };
        self.bring(label, knowledge);
        match self.labels[label].block {
            Some(target) => {
                self.builder.switch_to(block);
                self.builder.jump(target);
            }
            None => self.labels[label].arrivals.push(block),
        }
    }

    /// Branches, even on a constant. `learnt` is what is known of scalars on each of the two ways.
    pub fn fork(&mut self, condition: Condition, to: [Label; 2], learnt: [&[(Scalar, Range)]; 2]) {
        if !self.reachable() {
            return;
        }
        for (label, learnt) in to.into_iter().zip(learnt) {
            let mut knowledge = self.knowledge.clone();
            learnt.iter().for_each(|&(scalar, range)| knowledge.narrow(scalar, range));
            self.bring(label, knowledge);
        }
        let edges = to.map(|label| self.block_of(label).into());
        self.builder.terminate(Terminator::Branch(condition, edges));
    }

    /// Goes to `taken`, but has `dead` compiled too.
    pub fn fork_never(&mut self, dead: Label, taken: Label) {
        let never = self.label();
        self.fork(Condition::ALWAYS, [taken, never], [&[], &[]]);
        self.enter(never);
        self.knowledge.dead = true;
        self.goto(dead);
    }

    pub fn in_dead_code(&self) -> bool {
        self.knowledge.dead
    }

    /// Goes on at `label`, and tells whether anything leads there.
    pub fn enter(&mut self, label: Label) -> bool {
        if self.labels[label].knowledge.is_none() && self.labels[label].block.is_none() {
            if !self.reachable() {
                self.knowledge = Knowledge::default();
            }
            return self.reachable();
        }
        self.goto(label);
        let arrivals = std::mem::take(&mut self.labels[label].arrivals);
        self.knowledge = self.labels[label].knowledge.take().unwrap_or_default();
        if let (None, ..=1) = (self.labels[label].block, arrivals.len()) {
            arrivals.iter().for_each(|&only| self.builder.switch_to(only));
        } else {
            let block = self.block_of(label);
            for arrival in arrivals {
                self.builder.switch_to(arrival);
                self.builder.jump(block);
            }
            self.builder.switch_to(block);
        }
        self.reachable()
    }

    /// A label here, for later code to jump back to.
    pub fn loop_head(&mut self) -> Label {
        let head = self.label();
        if self.reachable() {
            self.block_of(head);
            self.enter(head);
            self.knowledge.forget_memory();
        }
        head
    }
}

/// Open blocks, each with the value that it brings to the place where they meet.
pub type Arrivals = Vec<(Open, Value)>;

impl Lowering<'_> {
    pub fn arrive(&mut self, value: Value, arrivals: &mut Arrivals) {
        let value = self.code.knowledge.refined(value);
        arrivals.extend(self.code.suspend().map(|open| (open, value)));
    }

    /// Gives `Value::Nothing` unless all bring the same kind of value.
    pub fn join(&mut self, mut arrivals: Arrivals) -> Value {
        if arrivals.len() == 1
            && let Some((open, only)) = arrivals.pop()
        {
            self.code.resume(open);
            return only;
        }
        let met = self.code.label();
        let Some((_, first)) = arrivals.first() else { return Value::Poison };
        let first = first.clone();
        if arrivals.iter().all(|(_, value)| *value == first) {
            for (open, _) in arrivals {
                self.code.resume(open);
                self.code.goto(met);
            }
            self.code.enter(met);
            return first;
        }
        let mut settled = Vec::new();
        for (open, value) in arrivals {
            self.code.resume(open);
            let value = self.settled(value);
            self.arrive(value, &mut settled);
        }
        let shape = settled[0].1.clone();
        let poisoned = settled.iter().any(|(_, value)| *value == Value::Poison);
        let held = common_scalars(&shape, settled.iter().map(|(_, value)| value));
        let registers: Vec<_> =
            held.iter().flatten().map(|&(ty, range)| self.register(ty, range)).collect();
        for (open, value) in settled {
            self.code.resume(open);
            for (register, scalar) in registers.iter().zip(value.scalars()) {
                self.set(register, scalar);
            }
            self.code.goto(met);
        }
        self.code.enter(met);
        match held {
            Some(_) => shape.with_scalars(&mut registers.iter().map(|register| self.get(register))),
            None if poisoned => Value::Poison,
            None => Value::Nothing,
        }
    }

    /// Turns a test into a value.
    pub fn truth_of(
        &mut self,
        test: impl FnOnce(&mut Self, Label, Label) -> Outcome<()>,
    ) -> Outcome<Value> {
        let (yes, no) = (self.code.label(), self.code.label());
        test(self, yes, no)?;
        let mut arrivals = Vec::new();
        for (label, holds) in [(yes, true), (no, false)] {
            self.code.enter(label);
            self.arrive(holds.into(), &mut arrivals);
        }
        Ok(self.join(arrivals))
    }
}

/// For each scalar of `shape`, the type and range that hold it in all the values.
fn common_scalars<'v>(
    shape: &Value,
    values: impl Iterator<Item = &'v Value>,
) -> Option<Vec<(Ty, Range)>> {
    let mut held: Vec<_> = shape.scalars().iter().map(|scalar| (scalar.ty, scalar.range)).collect();
    for value in values {
        let scalars = value.scalars();
        if scalars.len() != held.len() || shape.with_scalars(&mut scalars.iter().copied()) != *value
        {
            return None;
        }
        held = held
            .into_iter()
            .zip(scalars)
            .map(|(held, scalar)| union(held, scalar))
            .collect::<Option<_>>()?;
    }
    Some(held)
}

/// The type and range that hold both.
pub fn union((ty, range): (Ty, Range), other: Scalar) -> Option<(Ty, Range)> {
    let common = ty.common(other.ty)?;
    let scaled = |ty, range: Range| match common {
        Ty::Fixed if ty != Ty::Fixed => Range::new(range.low * 256, range.high * 256),
        _ => range,
    };
    let range = scaled(ty, range).hull(scaled(other.ty, other.range));
    let common = if common == Ty::Word && range.signed() { Ty::Long } else { common };
    Some((common, if range.within(Range::LONG) { range } else { Range::LONG }))
}
