//! Reuses what was just stored or loaded, and drops stores of what is there already.
//!
//! Memory is forgotten soon, and at calls and loops: a value held for long costs more in spills
//! than loading it again would.

use msxc_ir::flow::Flow;
use msxc_ir::{BlockId, Function, Module, Op, Operand, Place, Table};

use super::alias::overwrites;
use crate::analysis::effects::{Effects, each_function, is_timed};
use crate::edit::Renaming;

/// In instructions since the last use.
const OLDEST_SCALAR: u32 = 24;
const OLDEST_ELEMENT: u32 = 60;

#[derive(Clone, Copy)]
struct Held {
    place: Place,
    value: Operand,
    age: u32,
}

pub fn run(module: &mut Module) {
    each_function(module, within);
}

fn within(function: &mut Function, effects: &Effects) {
    let flow = Flow::of(function);
    let mut renaming = Renaming::new(function);
    let mut at_end = Table::<BlockId, Vec<Held>>::filled(Vec::new(), function.blocks.len());
    for &id in &flow.order {
        let mut predecessors = flow.predecessors[id].iter();
        let mut held = predecessors.next().map_or(Vec::new(), |&first| at_end[first].clone());
        for &other in predecessors {
            held.retain(|a| at_end[other].iter().any(|b| (a.place, a.value) == (b.place, b.value)));
        }
        let mut instructions = std::mem::take(&mut function.blocks[id].instructions);
        instructions.retain_mut(|instruction| {
            instruction.op.each_operand_mut(|operand| renaming.rename(operand));
            let op = &instruction.op;
            let access = match *op {
                Op::Load(place) => Some((place, instruction.results[0].into())),
                Op::Store(place, value) => Some((place, value)),
                _ => None,
            };
            let access = access.filter(|&(place, _)| effects.steady(place).is_some());
            if let Some((place, value)) = access
                && let Some(known) = held.iter_mut().find(|known| known.place == place)
                && function.type_of(known.value) == function.type_of(value)
            {
                known.age = 0;
                if let [result] = instruction.results[..] {
                    renaming.insert(result, known.value);
                    return false;
                } else if known.value == value {
                    return false;
                }
            }
            let takes_registers =
                matches!(op, Op::Call(..) | Op::Fill { .. } | Op::Copy { .. }) || is_timed(op);
            held.retain_mut(|known| {
                known.age += u32::from(!op.is_observer());
                let is_scalar = known.place.operand().as_value().is_none();
                known.age <= if is_scalar { OLDEST_SCALAR } else { OLDEST_ELEMENT }
                    && !(takes_registers && known.value.as_value().is_some())
                    && !overwrites(effects, op, known.place)
            });
            held.extend(access.map(|(place, value)| Held { place, value, age: 0 }));
            true
        });
        function.blocks[id].instructions = instructions;
        at_end[id] = held;
    }
    renaming.apply(function);
}
