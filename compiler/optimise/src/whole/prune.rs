//! Drops the functions that are never called, and the blocks that are never reached.

use msxc_ir::{Callee, Function, FunctionId, Module, Op, Table};

pub fn run(module: &mut Module) {
    module.functions.values_mut().for_each(Function::remove_unreachable_blocks);
    let mut renamed = Table::<FunctionId, Option<FunctionId>>::filled(None, module.functions.len());
    module.callees_first().into_iter().for_each(|id| renamed[id] = Some(id));
    for (function, new) in
        std::mem::take(&mut module.functions).into_values().zip(renamed.values_mut())
    {
        *new = new.map(|_| module.functions.push(function));
    }
    let blocks = module.functions.values_mut().flat_map(|function| function.blocks.values_mut());
    for instruction in blocks.flat_map(|block| &mut block.instructions) {
        if let Op::Call(Callee::Function(callee), _) = &mut instruction.op {
            *callee = renamed[*callee].expect("what a live function calls is live");
        }
    }
}
