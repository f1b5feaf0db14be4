//! Finds the words of the whole program whose high byte something needs.

use msxc_ir::Binary::{Add, And, Multiply, Or, ShiftLeft, Subtract, Xor};
use msxc_ir::{
    Callee, FunctionId, GlobalId, Id, Instruction, Module, Op, Operand, Place, Table, Terminator,
    Type, Unary, Value,
};

use super::Fits;
use crate::analysis::effects::Effects;
use crate::analysis::needs::Needs;

msxc_ir::ids!(Slot);

/// Numbers the globals, then each function's results and values.
struct Slots(Table<FunctionId, (usize, usize)>);

impl Slots {
    fn global(global: GlobalId) -> Slot {
        Slot(global.0)
    }

    fn result(&self, id: FunctionId, index: usize) -> Slot {
        Slot::new(self.0[id].0 + index)
    }

    fn value(&self, id: FunctionId, value: Value) -> Slot {
        Slot::new(self.0[id].1 + value.index())
    }
}

pub struct Demand {
    slots: Slots,
    is_wide: Table<Slot, bool>,
}

impl Demand {
    pub fn of(module: &Module, effects: &Effects, fits: &Fits) -> Self {
        let mut count = module.globals.len();
        let starts = module.functions.values().map(|function| {
            let starts = (count, count + function.results.len());
            count = starts.1 + function.types.len();
            starts
        });
        let slots = Slots(starts.collect());
        let unfit = module.notes.watched_globals().filter(|&global| fits[global].is_none());
        let linked = module
            .globals
            .iter()
            .filter(|(_, global)| global.contents().is_some_and(|c| !c.addresses.is_empty()));
        let fixed = effects.exposed.iter().chain(unfit).chain(linked.map(|(id, _)| id));
        let mut survey = Survey {
            module,
            slots: &slots,
            needs: Needs::new(count),
            wide: fixed.map(Slots::global).collect(),
            id: FunctionId(0),
        };
        module.functions.ids().for_each(|id| survey.function(id));
        Self { is_wide: survey.needs.spread(survey.wide), slots }
    }

    pub fn keeps_global(&self, global: GlobalId) -> bool {
        self.is_wide[Slots::global(global)]
    }

    pub fn keeps_result(&self, id: FunctionId, index: usize) -> bool {
        self.is_wide[self.slots.result(id, index)]
    }

    pub fn keeps_value(&self, id: FunctionId, value: Value) -> bool {
        self.is_wide[self.slots.value(id, value)]
    }
}

/// Whether the low byte of the result depends on the low bytes of the operands alone.
pub fn is_bytewise(op: &Op) -> bool {
    matches!(op, Op::Binary(Add | Subtract | Multiply | And | Or | Xor | ShiftLeft, ..))
}

struct Survey<'a> {
    module: &'a Module,
    slots: &'a Slots,
    needs: Needs<Slot>,
    wide: Vec<Slot>,
    id: FunctionId,
}

impl Survey<'_> {
    fn slot(&self, operand: Operand) -> Option<Slot> {
        Some(self.slots.value(self.id, operand.as_value()?))
    }

    fn want(&mut self, operand: Operand) {
        self.wide.extend(self.slot(operand));
    }

    fn feed(&mut self, operand: Operand, into: Slot) {
        self.slot(operand).into_iter().for_each(|slot| self.needs.link(into, slot));
    }

    fn tie(&mut self, a: Slot, b: Slot) {
        self.needs.link(a, b);
        self.needs.link(b, a);
    }

    fn function(&mut self, id: FunctionId) {
        let (function, slots) = (&self.module.functions[id], self.slots);
        self.id = id;
        if function.exported {
            function.parameters().iter().for_each(|&parameter| self.want(parameter.into()));
            self.wide.extend((0..function.results.len()).map(|index| slots.result(id, index)));
        }
        for block in function.blocks.values() {
            block.instructions.iter().for_each(|instruction| self.instruction(instruction));
            match &block.terminator {
                Terminator::Branch(condition, _) => [condition.left, condition.right]
                    .into_iter()
                    .for_each(|tested| self.want(tested)),
                Terminator::Switch(index, _) => self.want(*index),
                Terminator::Return(results) => {
                    results
                        .iter()
                        .enumerate()
                        .for_each(|(index, &result)| self.feed(result, slots.result(id, index)));
                }
                Terminator::Jump(_) | Terminator::Unreachable => {}
            }
            for edge in block.terminator.edges() {
                for (&argument, &parameter) in
                    edge.arguments.iter().zip(&function.blocks[edge.to].parameters)
                {
                    self.feed(argument, slots.value(id, parameter));
                }
            }
        }
    }

    fn instruction(&mut self, Instruction { op, results, .. }: &Instruction) {
        let (slots, id) = (self.slots, self.id);
        let result = |index: usize| slots.value(id, results[index]);
        let is_whole = |count: Operand| count.as_constant().is_some_and(|count| count % 2 == 0);
        let holds_words = |global: GlobalId| self.module.globals[global].element == Type::Word;
        match *op {
            Op::Unary(Unary::Low | Unary::ZeroExtend | Unary::SignExtend, _)
            | Op::Join(..)
            | Op::Check(..)
            | Op::Assume(_) => {}
            _ if is_bytewise(op) => op.each_operand(|operand| self.feed(operand, result(0))),
            Op::Load(Place::Element { global, index, .. }) => {
                self.want(index);
                self.tie(result(0), Slots::global(global));
            }
            Op::Store(Place::Element { global, index, .. }, stored) => {
                self.want(index);
                self.feed(stored, Slots::global(global));
            }
            Op::Fill { to: Place::Element { index, .. }, count, .. } if is_whole(count) => {
                self.want(index)
            }
            Op::Copy {
                to: Place::Element { global: to, index: i, .. },
                from: Place::Element { global: from, index: j, .. },
                count,
            } if is_whole(count) && holds_words(to) && holds_words(from) => {
                [i, j].into_iter().for_each(|index| self.want(index));
                self.tie(Slots::global(to), Slots::global(from));
            }
            Op::Call(Callee::Function(callee), ref arguments) => {
                for (&argument, &parameter) in
                    arguments.iter().zip(self.module.functions[callee].parameters())
                {
                    self.feed(argument, slots.value(callee, parameter));
                }
                (0..results.len())
                    .for_each(|index| self.tie(result(index), slots.result(callee, index)));
            }
            _ => {
                op.each_operand(|operand| self.want(operand));
                self.wide.extend((0..results.len()).map(result));
                let places = op.place_read().into_iter().chain(op.place_written());
                self.wide.extend(places.filter_map(Place::global).map(Slots::global));
            }
        }
    }
}
