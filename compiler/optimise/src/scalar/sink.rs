//! Moves work past a branch, into the only arm that needs it.

use msxc_ir::flow::Flow;
use msxc_ir::{BlockId, Function, Instruction, Module, Op, Operand};

use crate::analysis::effects::{Effects, each_function, is_timed};
use crate::analysis::values::users;
use crate::memory::alias::overwrites;

/// How many instructions from the end of a block are looked at.
const REACH: usize = 40;

pub fn run(module: &mut Module) {
    each_function(module, within);
}

fn within(function: &mut Function, effects: &Effects) {
    for block in function.blocks.values_mut() {
        block.instructions.retain(|instruction| !matches!(instruction.op, Op::Assume(_)));
    }
    let (flow, mut users) = (Flow::of(function), users(function));
    for &id in &flow.order {
        let mut arms: Vec<_> = function.blocks[id].terminator.successors().collect();
        arms.retain(|&arm| flow.predecessors[arm].len() == 1);
        let count = function.blocks[id].instructions.len();
        for position in (count.saturating_sub(REACH)..count).rev() {
            let (instruction, later) =
                function.blocks[id].instructions[position..].split_first().expect("it is there");
            if is_timed(&instruction.op) {
                break;
            }
            if !can_wait(instruction, later, effects) {
                continue;
            }
            // A check must cost no code, so it gives way.
            let value = instruction.results[0];
            let is_check = |other: &Instruction| matches!(other.op, Op::Check(test, _) if [test.left, test.right].contains(&value.into()));
            let checks = later.iter().filter(|other| is_check(other)).count();
            let needs = |&&arm: &&BlockId| {
                users[value].iter().filter(|&&user| !flow.dominates(arm, user)).count() == checks
            };
            if let Some(&arm) = arms.iter().find(needs) {
                function.blocks[id].instructions.retain(|other| !is_check(other));
                let instruction = function.blocks[id].instructions.remove(position);
                instruction.op.each_operand(|operand| {
                    let Operand::Value(value) = operand else { return };
                    users[value]
                        .iter_mut()
                        .filter(|at| **at == id)
                        .take(1)
                        .for_each(|at| *at = arm);
                });
                function.blocks[arm].instructions.insert(0, instruction);
            }
        }
    }
}

fn can_wait(instruction: &Instruction, later: &[Instruction], effects: &Effects) -> bool {
    match instruction.op {
        Op::Load(place) => {
            effects.steady(place).is_some()
                && !later.iter().any(|other| overwrites(effects, &other.op, place))
        }
        // Its operands would have to be kept through a call.
        ref op => op.is_arithmetic() && !later.iter().any(|other| matches!(other.op, Op::Call(..))),
    }
}
