//! Uses the ranges one last time, for forms that suit the Z80 and would confuse other passes.

use msxc_ir::Binary::{Add, Divide, Multiply, ShiftRight, Subtract};
use msxc_ir::Unary::{High, Low, ZeroExtend};
use msxc_ir::{Condition, Module, Op, Operand, Terminator, Test, Type};

use rustc_hash::FxHashSet;

use crate::analysis::effects::Effects;
use crate::analysis::ranges::{Facts, Known, Point, Range, transfer};
use crate::analysis::values::{Definitions, Uses};
use crate::edit::{Writer, append, rewrite};

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let facts = Facts::of(module, &effects);
    for &id in &effects.order {
        let (function, known) = (&mut module.functions[id], facts.function(id));
        let (definitions, uses) = (Definitions::of(function), &Uses::of(function));
        // A sum that is tested for overflow comes free with its test.
        let tested_sums: FxHashSet<Op> = (function.blocks.values())
            .filter_map(|block| match block.terminator {
                Terminator::Branch(
                    Condition { test: Test::AddOverflows | Test::AddCarries, left, right, .. },
                    _,
                ) => Some(Op::Binary(Add, left, right)),
                _ => None,
            })
            .collect();
        for block in function.blocks.ids() {
            let end = (block, function.blocks[block].instructions.len());
            rewrite(function, block, |writer, position, mut instruction| {
                if !tested_sums.contains(&instruction.op) {
                    Site { writer, known, uses, point: (block, position) }
                        .op(&mut instruction.op, &definitions);
                }
                writer.code.push(instruction);
            });
            let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
            if let Terminator::Branch(condition, _) = &mut terminator {
                append(function, block, |writer| {
                    Site { writer, known, uses, point: end }.condition(condition, &definitions)
                });
            }
            function.blocks[block].terminator = terminator;
        }
    }
}

struct Site<'a, 'b> {
    writer: &'a mut Writer<'b>,
    known: Known<'a>,
    uses: &'a Uses,
    point: Point,
}

impl Site<'_, '_> {
    fn range(&self, operand: Operand) -> Range {
        self.known.at(self.point, operand, self.writer.type_of(operand))
    }

    fn op(&mut self, op: &mut Op, definitions: &Definitions) {
        match *op {
            Op::Compare(ref mut condition) => self.condition(condition, definitions),
            Op::Binary(Add, a, b) if self.writer.type_of(a) == Type::Word => {
                let has_constant_half = |x: Operand| {
                    definitions.unary(x, ZeroExtend).is_some()
                        || x.as_constant().is_some_and(|n| n > 3)
                };
                let [low_a, low_b] =
                    [a, b].map(|x| transfer::unary(Low, self.range(x)).unsigned().high);
                if low_a + low_b < 256 && (has_constant_half(a) || has_constant_half(b)) {
                    let [low, high] = [Low, High].map(|half| {
                        let [a, b] = [a, b].map(|x| self.writer.unary(half, x));
                        self.writer.binary(Add, a, b)
                    });
                    *op = Op::Join(low, high);
                }
            }
            Op::Binary(Divide, x, Operand::Word(divisor @ 2..)) => {
                if let Some((factor, shift)) =
                    reciprocal(divisor.into(), self.range(x).unsigned().high)
                {
                    *op = Op::Binary(
                        ShiftRight,
                        self.writer.binary_with(Multiply, x, factor),
                        Operand::Byte(shift),
                    );
                }
            }
            _ => {}
        }
    }

    fn condition(&mut self, condition: &mut Condition, definitions: &Definitions) {
        let Condition { test, left, right, .. } = *condition;
        if let (Test::Below, Some((x, added)), Some(limit)) =
            (test, definitions.with_constant(left, Add), right.as_constant())
        {
            let ty = self.writer.type_of(x);
            let never_wraps =
                self.known.of(x, ty).unsigned().high + i64::from(added) <= ty.mask().into();
            if never_wraps && added <= limit.into() && self.uses.is_single(left) {
                (condition.left, condition.right) =
                    (x, Operand::constant(ty, i32::from(limit) - added));
            }
        }
        // The sign of a difference is quicker to find than the order of signed numbers.
        if test != Test::Less || right.as_constant() == Some(0) {
            return;
        }
        let (a, b) = (self.range(left), self.range(right));
        if transfer::compare(Test::SubtractOverflows, a, b).as_constant() == Some(0) {
            condition.left = self.writer.binary(Subtract, left, right);
            condition.right = Operand::constant(a.ty, 0);
        }
    }
}

/// A factor and a shift that divide every number up to `greatest`, within a word.
fn reciprocal(divisor: i64, greatest: i64) -> Option<(i32, u8)> {
    (8..16).find_map(|shift| {
        let factor = ((1 << shift) + divisor - 1) / divisor;
        let error = factor * divisor - (1 << shift);
        (greatest * factor < 1 << 16 && greatest * error < 1 << shift)
            .then_some((factor as i32, shift))
    })
}
