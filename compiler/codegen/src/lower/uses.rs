//! Finds the instructions that are best lowered inside their only user.

use msxc_ir::flow::Flow;
use msxc_ir::{Binary, Block, Function, GlobalId, Instruction, Module, Op, Operand, Place, Table};
use msxc_ir::{Terminator, Test, Type, Value};
use rustc_hash::FxHashMap;

/// Loads wait no further than this for their user, which keeps the scan linear.
const LONGEST_WAIT: usize = 12;

pub struct Uses<'a> {
    counts: Table<Value, u32>,
    /// How many of a value's uses are as an index into each array.
    as_index: FxHashMap<(Operand, GlobalId), u32>,
    deferred: Table<Value, Option<&'a Instruction>>,
}

impl<'a> Uses<'a> {
    pub fn of(module: &Module, function: &'a Function, flow: &Flow) -> Self {
        let values = function.types.len();
        let mut uses = Self {
            counts: Table::filled(0, values),
            as_index: FxHashMap::default(),
            deferred: Table::filled(None, values),
        };
        let blocks = flow.order.iter().map(|&id| &function.blocks[id]);
        for block in blocks.clone() {
            let mut count =
                |operand: Operand| operand.as_value().into_iter().for_each(|v| uses.counts[v] += 1);
            let ops = block.instructions.iter().map(|instruction| &instruction.op);
            ops.clone().filter(|op| !op.is_observer()).for_each(|op| op.each_operand(&mut count));
            block.terminator.each_operand(count);
            for op in ops {
                if let Op::Load(place) | Op::Store(place, _) = *op
                    && let Place::Element { global, index, .. } = place
                {
                    *uses.as_index.entry((index, global)).or_default() += 1;
                }
            }
        }
        for block in blocks {
            // Backwards, so that it is known where a deferred user itself ends up.
            let mut lowered_at: Vec<usize> = (0..=block.instructions.len()).collect();
            for (at, instruction) in block.instructions.iter().enumerate().rev() {
                if let Some(until) = uses.can_wait(module, function, block, at, &lowered_at) {
                    uses.deferred[instruction.results[0]] = Some(instruction);
                    lowered_at[at] = until;
                }
            }
        }
        uses
    }

    pub fn is_deferred(&self, value: Value) -> bool {
        self.deferred[value].is_some()
    }

    pub fn definition(&self, value: Value) -> Option<&'a Instruction> {
        self.deferred[value]
    }

    pub fn is_used_once(&self, operand: Operand) -> bool {
        operand.as_value().is_some_and(|value| self.counts[value] == 1)
    }

    pub fn only_indexes(&self, operand: Operand, global: GlobalId) -> bool {
        let count = operand.as_value().map(|value| self.counts[value]);
        count.is_some() && self.as_index.get(&(operand, global)).copied() == count
    }

    /// The place in the block until which the instruction at `at` should wait.
    fn can_wait(
        &self,
        module: &Module,
        function: &Function,
        block: &Block,
        at: usize,
        lowered_at: &[usize],
    ) -> Option<usize> {
        let Instruction { op, results, .. } = &block.instructions[at];
        let &[result] = &results[..] else { return None };
        let end = block.instructions.len();
        let first_user = || {
            let later = block.instructions.iter().enumerate().skip(at + 1).take(LONGEST_WAIT);
            let mut users = later.filter(|(_, i)| !i.op.is_observer() && mentions(&i.op, result));
            users.next().map(|(at, _)| at)
        };
        if is_tested_sum(op, &block.terminator) {
            return (end - at <= LONGEST_WAIT && first_user().is_none()).then_some(end);
        }
        if self.counts[result] != 1 || function.types[result] != Type::Byte {
            return None;
        }
        let tested = matches!(block.terminator,
            Terminator::Branch(test, _) if [test.left, test.right].contains(&result.into()));
        let user = first_user().or((tested && end - at <= LONGEST_WAIT).then_some(end))?;
        let user_op = block.instructions.get(user).map(|instruction| &instruction.op);
        let until = lowered_at[user];
        let waits = match (op, user_op) {
            (&Op::Load(place), None | Some(Op::Binary(..) | Op::Compare(_))) => {
                let is_volatile = place.global().is_none_or(|id| module.globals[id].volatile);
                let between = &block.instructions[at + 1..until];
                place.operand().as_value().is_some()
                    && !is_volatile
                    && !between.iter().any(|other| may_change(&other.op, place))
            }
            (Op::Binary(Binary::Add | Binary::Subtract, _, by), Some(Op::Store(_, stored))) => {
                matches!(by, Operand::Byte(1 | 255)) && *stored == result.into()
            }
            (Op::Binary(Binary::And, _, Operand::Byte(mask)), None) => mask.is_power_of_two(),
            _ => false,
        };
        waits.then_some(until)
    }
}

fn mentions(op: &Op, value: Value) -> bool {
    let mut found = false;
    op.each_operand(|operand| found |= operand == value.into());
    found
}

fn may_change(op: &Op, place: Place) -> bool {
    let overlaps = |written: Place| written.global().is_none_or(|id| Some(id) == place.global());
    matches!(op, Op::Call(..)) || op.place_written().is_some_and(overlaps)
}

/// The operation whose overflow a test asks about, if testing it yields its result too.
pub fn tested_operation(test: Test) -> Option<Binary> {
    match test {
        Test::AddOverflows | Test::AddCarries => Some(Binary::Add),
        Test::SubtractOverflows => Some(Binary::Subtract),
        _ => None,
    }
}

fn is_tested_sum(op: &Op, terminator: &Terminator) -> bool {
    let Terminator::Branch(test, _) = terminator else { return false };
    tested_operation(test.test).is_some_and(|sum| *op == Op::Binary(sum, test.left, test.right))
}
