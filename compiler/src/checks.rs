//! Makes a program work out its checks itself, for a build that never ships.
//!
//! In a build that ships, a check costs no code, so it is lost wherever the optimiser finds that
//! the value to be judged need not exist: `row[n + 1]` never has an `n + 1`.

use msxc_ir::{Condition, Global, Instruction, Module, Op, Operand, Place, Type};

pub fn compute(module: &mut Module) {
    let verdict = Global { volatile: true, ..Global::ram("check_verdict", Type::Byte, 1) };
    let verdict = Place::scalar(module.globals.push(verdict));
    for function in module.functions.values_mut() {
        for block in function.blocks.values_mut() {
            for instruction in std::mem::take(&mut block.instructions) {
                let Op::Check(condition, fault) = instruction.op else {
                    block.instructions.push(instruction);
                    continue;
                };
                // No pass can see through a volatile global, nor drop what is stored in it.
                let [found, kept] = [(); 2].map(|()| function.types.push(Type::Byte));
                let steps = [
                    (Op::Compare(condition), vec![found]),
                    (Op::Store(verdict, found.into()), vec![]),
                    (Op::Load(verdict), vec![kept]),
                    (Op::Check(Condition::below(Operand::Byte(0), kept.into()), fault), vec![]),
                    (Op::Store(verdict, kept.into()), vec![]),
                ];
                let span = instruction.span;
                block.instructions.extend(steps.map(|(op, results)| Instruction {
                    op,
                    results,
                    span,
                }));
            }
        }
    }
}
