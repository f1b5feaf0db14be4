//! Removes instructions and block parameters whose results nothing needs.

use msxc_ir::{Callee, Effect, Function, Op, Operand, Table, Terminator, Value};

use crate::analysis::needs::Needs;
use crate::edit::retain_parameters;
use crate::scalar::Symbols;

pub fn run(function: &mut Function, symbols: &Symbols) {
    let needed = needed_values(function, symbols);
    let is_present = |operand: Operand| operand.as_value().is_none_or(|value| needed[value]);
    for block in function.blocks.values_mut() {
        block.instructions.retain(|instruction| match instruction.op {
            Op::Check(condition, _) | Op::Assume(condition) => {
                is_present(condition.left) && is_present(condition.right)
            }
            ref op => {
                !is_removable(op, symbols) || instruction.results.iter().any(|&value| needed[value])
            }
        });
    }
    retain_parameters(function, |parameter| needed[parameter]);
}

fn is_removable(op: &Op, symbols: &Symbols) -> bool {
    match *op {
        Op::Load(place) => place.global().is_some_and(|global| !symbols.globals[global].volatile),
        _ => is_pure(op, symbols),
    }
}

/// Whether `op` does nothing but give results, which depend on its operands alone.
pub fn is_pure(op: &Op, symbols: &Symbols) -> bool {
    match *op {
        Op::Call(Callee::Routine(id), _) => {
            symbols.routines[id].effect == Effect::Pure && symbols.routines[id].returns
        }
        _ => op.is_arithmetic(),
    }
}

fn needed_values(function: &Function, symbols: &Symbols) -> Table<Value, bool> {
    let mut needs = Needs::new(function.types.len());
    let mut link = |value: Value, input: Operand| {
        input.as_value().into_iter().for_each(|input| needs.link(value, input))
    };
    let mut pending: Vec<Operand> = function.parameters().iter().map(|&p| p.into()).collect();
    for block in function.blocks.values() {
        for instruction in block.instructions.iter().filter(|i| !i.op.is_observer()) {
            if is_removable(&instruction.op, symbols) {
                for &result in &instruction.results {
                    instruction.op.each_operand(|operand| link(result, operand));
                }
            } else {
                instruction.op.each_operand(|operand| pending.push(operand));
                pending.extend(instruction.results.iter().map(|&result| Operand::from(result)));
            }
        }
        match &block.terminator {
            Terminator::Branch(condition, _) => pending.extend([condition.left, condition.right]),
            Terminator::Switch(index, _) => pending.push(*index),
            Terminator::Return(results) => pending.extend(results),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        for edge in block.terminator.edges() {
            let parameters = &function.blocks[edge.to].parameters;
            parameters.iter().zip(&edge.arguments).for_each(|(&p, &argument)| link(p, argument));
        }
    }
    needs.spread(pending.into_iter().filter_map(Operand::as_value).collect())
}
