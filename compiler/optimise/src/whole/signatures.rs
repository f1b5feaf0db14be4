//! Drops the parameters that a function does not use and the results that no caller does.

use msxc_ir::{Callee, Function, FunctionId, Module, Op, Table, Terminator};

use crate::analysis::values::Uses;
use crate::edit::retain_marked;

pub fn run(module: &mut Module) {
    let order = module.callees_first();
    let signature = |count: usize, function: &Function| vec![function.exported; count];
    let mut parameters: Table<FunctionId, _> =
        module.functions.values().map(|f| signature(f.parameters().len(), f)).collect();
    let mut results: Table<FunctionId, _> =
        module.functions.values().map(|f| signature(f.results.len(), f)).collect();
    for &id in &order {
        let function = &module.functions[id];
        let uses = Uses::with_observers(function);
        for (used, &parameter) in parameters[id].iter_mut().zip(function.parameters()) {
            *used |= uses.count(parameter.into()) > 0;
        }
        for instruction in function.instructions() {
            let Op::Call(Callee::Function(callee), _) = instruction.op else { continue };
            for (used, &result) in results[callee].iter_mut().zip(&instruction.results) {
                *used |= uses.count(result.into()) > 0;
            }
        }
    }
    for &id in &order {
        let function = &mut module.functions[id];
        retain_marked(&mut function.blocks[Function::ENTRY].parameters, &parameters[id]);
        retain_marked(&mut function.results, &results[id]);
        for block in function.blocks.values_mut() {
            for instruction in &mut block.instructions {
                if let Op::Call(Callee::Function(callee), arguments) = &mut instruction.op {
                    retain_marked(arguments, &parameters[*callee]);
                    retain_marked(&mut instruction.results, &results[*callee]);
                }
            }
            if let Terminator::Return(returned) = &mut block.terminator {
                retain_marked(returned, &results[id]);
            }
        }
    }
}
