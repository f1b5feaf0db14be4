//! Removes the writes to globals that nothing reads afterwards.

use msxc_ir::{Module, Op, Place};

use crate::analysis::effects::Effects;
use crate::analysis::liveness::Liveness;
use crate::edit::retain_marked;

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let liveness = Liveness::of(module, &effects);
    for &id in &effects.order {
        let function = &mut module.functions[id];
        for block in function.blocks.ids() {
            let mut live = liveness.at_end(id, function, block);
            let instructions = &mut function.blocks[block].instructions;
            let mut needed = vec![true; instructions.len()];
            for (instruction, needed) in instructions.iter().zip(&mut needed).rev() {
                let op = &instruction.op;
                let global = op.place_written().and_then(Place::global);
                *needed = matches!(op, Op::Video(_))
                    || global.is_none_or(|global| {
                        live.contains(global) || effects.exposed.contains(global)
                    });
                if *needed {
                    liveness.step_back(&mut live, op);
                }
            }
            retain_marked(instructions, &needed);
        }
    }
}
