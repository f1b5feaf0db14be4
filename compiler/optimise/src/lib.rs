//! Whole-program optimisation of the IR.

use msxc_ir::Module;

/// Improves `module` in place. `observe` is called after each pass, with the pass's name.
pub fn optimise(module: &mut Module, observe: &mut dyn FnMut(&str, &Module)) {
    module.functions.values_mut().for_each(msxc_ir::Function::remove_unreachable_blocks);
    observe("flow", module);
}
