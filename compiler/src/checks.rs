//! Keeps alive what the emulator needs to make a program's checks.

use msxc_ir::{Global, Instruction, Module, Op, Place, Type};

/// Stores the operands of each check where the optimiser must leave them.
pub fn keep_operands(module: &mut Module) {
    let [bytes, words] = [Type::Byte, Type::Word]
        .map(|ty| module.globals.push(Global { volatile: true, ..Global::ram("checked", ty, 1) }));
    for function in module.functions.values_mut() {
        for block in function.blocks.values_mut() {
            for instruction in std::mem::take(&mut block.instructions) {
                let (span, operands) = match instruction.op {
                    Op::Check(condition, _) => (
                        instruction.span,
                        [condition.left, condition.right].map(|operand| operand.as_value()),
                    ),
                    _ => (instruction.span, [None; 2]),
                };
                block.instructions.push(instruction);
                block.instructions.extend(operands.into_iter().flatten().map(|value| {
                    let sink = if function.types[value] == Type::Byte { bytes } else { words };
                    Instruction {
                        op: Op::Store(Place::scalar(sink), value.into()),
                        results: Vec::new(),
                        span,
                    }
                }));
            }
        }
    }
}
