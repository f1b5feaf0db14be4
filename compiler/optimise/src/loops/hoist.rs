//! Moves what is the same on every turn out of a loop.

use msxc_ir::Binary::{Add, Divide, DivideSigned, Multiply, Remainder, RemainderSigned, Subtract};
use msxc_ir::flow::LoopId;
use msxc_ir::frequency::Frequencies;
use msxc_ir::{Binary, BlockId, Function, Instruction, Module, Op, Operand, Place, Table, Value};

use super::{add_preheaders, preheader};
use crate::analysis::effects::{Access, Effects, each_function, is_timed};
use crate::analysis::shape::Shape;
use crate::analysis::values::{Definitions, Uses, homes};

/// In a larger loop, a value would be kept in memory at about the cost of working it out.
const LARGEST_LOOP: usize = 140;

/// What runs on fewer of the turns than this stays where it is.
const FEWEST_RUNS: f32 = 0.45;

struct Hoister<'a> {
    shape: &'a Shape,
    effects: &'a Effects,
    definitions: Definitions,
    uses: Uses,
    frequencies: Frequencies,
    homes: Table<Value, BlockId>,
}

pub fn run(module: &mut Module) {
    each_function(module, |function, effects| {
        add_preheaders(function);
        let shape = Shape::of(function);
        let (definitions, uses) = (Definitions::of(function), Uses::of(function));
        let mut hoister = Hoister {
            shape: &shape,
            effects,
            definitions,
            uses,
            frequencies: Frequencies::of(function, 1.0),
            homes: homes(function),
        };
        for (id, found) in shape.loops.loops.iter() {
            if !shape.cold[found.header] && shape.warm_size(function, &found.blocks) <= LARGEST_LOOP
            {
                hoister.out_of(function, id);
            }
        }
    });
}

fn is_slow(op: &Op) -> bool {
    matches!(op, Op::Binary(Multiply | Divide | DivideSigned | Remainder | RemainderSigned, ..))
}

impl Hoister<'_> {
    fn is_fixed(&self, id: LoopId, operand: Operand) -> bool {
        operand.as_value().is_none_or(|value| !self.shape.loops.contains(id, self.homes[value]))
    }

    fn out_of(&mut self, function: &mut Function, id: LoopId) {
        let (shape, found) = (self.shape, &self.shape.loops.loops[id]);
        let mut access = Access::default();
        for instruction in found.blocks.iter().flat_map(|&b| &function.blocks[b].instructions) {
            if is_timed(&instruction.op) {
                return;
            }
            self.effects.include(&mut access, &instruction.op);
        }
        // What is kept through a call has to be saved and fetched.
        let calls = shape.calls_within(function, &self.frequencies, id) >= FEWEST_RUNS;
        let leaves = |&&block: &&BlockId| {
            function.blocks[block].terminator.successors().any(|to| !shape.loops.contains(id, to))
        };
        let exits: Vec<_> = found.blocks.iter().filter(leaves).copied().collect();
        let (before, mut hoisted) = (preheader(shape, found), Vec::new());
        let often = &self.frequencies.blocks;
        let is_busy = |&block: &BlockId| {
            !shape.cold[block] && often[block] >= FEWEST_RUNS * often[found.header]
        };
        for block in found.blocks.iter().copied().filter(is_busy).collect::<Vec<_>>() {
            // An index may be out of range on a turn that never uses it.
            let is_sure = shape.runs_every_turn(id, block)
                && exits.iter().all(|&exit| shape.flow.dominates(block, exit));
            for mut instruction in std::mem::take(&mut function.blocks[block].instructions) {
                let mut is_fixed = true;
                instruction.op.each_operand(|operand| is_fixed &= self.is_fixed(id, operand));
                let may_move = match instruction.op {
                    Op::Load(place @ Place::Element { global, index, .. }) => {
                        self.effects.steady(place).is_some()
                            && !access.writes.contains(global)
                            && (is_sure
                                || self.effects.scalars.contains(global)
                                    && index == Operand::Byte(0))
                    }
                    Op::Compare(_) => false,
                    ref op => op.is_arithmetic(),
                };
                if is_fixed && may_move && (!calls || is_slow(&instruction.op)) {
                    self.homes[instruction.results[0]] = before;
                    hoisted.push(instruction);
                } else {
                    hoisted.extend(
                        (!calls).then(|| self.regroup(function, id, &mut instruction)).flatten(),
                    );
                    function.blocks[block].instructions.push(instruction);
                }
            }
        }
        function.blocks[before].instructions.append(&mut hoisted);
    }

    /// Splits a sum into what varies and what does not, each with whether it is subtracted.
    fn split(&self, id: LoopId, op: &Op) -> Option<[(Operand, bool); 2]> {
        let &Op::Binary(operator @ (Add | Subtract), a, b) = op else { return None };
        let (a, b) = ((a, false), (b, operator == Subtract));
        match (self.is_fixed(id, a.0), self.is_fixed(id, b.0)) {
            (false, true) => Some([a, b]),
            (true, false) => Some([b, a]),
            _ => None,
        }
    }

    /// Turns `(x + a) + b` into `x + c`, and gives the instruction that makes `c` of `a` and `b`.
    fn regroup(
        &mut self,
        function: &mut Function,
        id: LoopId,
        sum: &mut Instruction,
    ) -> Option<Instruction> {
        let [(inner, is_negated), b] = self.split(id, &sum.op)?;
        let inner = self.definitions.op(inner).filter(|_| self.uses.is_single(inner))?;
        let [x, a] = self.split(id, inner)?.map(|(operand, minus)| (operand, minus != is_negated));
        let joined = |a: (Operand, bool), b: (Operand, bool)| {
            let (a, b) = if a.1 { (b, a) } else { (a, b) };
            let operator: Binary = if a.1 == b.1 { Add } else { Subtract };
            (Op::Binary(operator, a.0, b.0), a.1)
        };
        let (op, is_subtracted) = joined(a, b);
        if is_subtracted && x.1 {
            return None;
        }
        let fixed = function.types.push(function.type_of(x.0));
        self.homes.push(preheader(self.shape, &self.shape.loops.loops[id]));
        sum.op = joined(x, (fixed.into(), is_subtracted)).0;
        self.definitions.insert(sum.results[0], sum.op.clone());
        Some(Instruction { op, results: vec![fixed], span: sum.span })
    }
}
