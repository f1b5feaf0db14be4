//! Removes the writes to globals that nothing reads afterwards.

use msxc_ir::{Module, Op, Place};

use super::alias::observes;
use crate::analysis::effects::Effects;
use crate::analysis::liveness::Liveness;
use crate::edit::retain_marked;

/// How many later stores of a block are compared with each one.
const MOST_REMEMBERED: usize = 16;

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let liveness = Liveness::of(module, &effects);
    for &id in &effects.order {
        let function = &mut module.functions[id];
        for block in function.blocks.ids() {
            let mut live = liveness.at_end(id, function, block);
            let instructions = &mut function.blocks[block].instructions;
            let mut needed = vec![true; instructions.len()];
            let mut replaced: Vec<Place> = Vec::new();
            for (instruction, needed) in instructions.iter().zip(&mut needed).rev() {
                let op = &instruction.op;
                let global = op.place_written().and_then(Place::global);
                *needed = matches!(op, Op::Video(_))
                    || global.is_none_or(|global| {
                        live.contains(global) || effects.exposed.contains(global)
                    });
                replaced.retain(|&place| !observes(&effects, op, place));
                if let Op::Store(place @ Place::Element { .. }, _) = *op
                    && effects.steady(place).is_some()
                {
                    *needed &= !replaced.contains(&place);
                    replaced.truncate(MOST_REMEMBERED);
                    replaced.insert(0, place);
                }
                if *needed {
                    liveness.step_back(&mut live, op);
                }
            }
            retain_marked(instructions, &needed);
        }
    }
}
