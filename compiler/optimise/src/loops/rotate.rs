//! Turns a loop that tests at its top into a test, and a loop that tests at its bottom.

use msxc_ir::{Function, Module, Terminator};

use super::entrances;
use crate::analysis::shape::{Shape, size};
use crate::duplicate::Duplicator;
use crate::edit::redirect;

const LARGEST_HEADER: usize = 6;

pub fn run(module: &mut Module) {
    module.functions.values_mut().for_each(within);
}

fn within(function: &mut Function) {
    let shape = Shape::of(function);
    let chosen = shape.loops.loops.iter().filter(|&(id, found)| {
        let header = &function.blocks[found.header];
        let jumps_back =
            |&latch: &_| matches!(function.blocks[latch].terminator, Terminator::Jump(_));
        !shape.cold[found.header]
            && size(header) <= LARGEST_HEADER
            && matches!(header.terminator, Terminator::Branch(..))
            && header
                .terminator
                .successors()
                .any(|to| !shape.loops.contains(id, to) && !shape.cold[to])
            && found.latches.iter().any(jumps_back)
    });
    let chosen: Vec<_> = chosen.map(|(_, found)| found).collect();
    if chosen.is_empty() {
        return;
    }
    let duplicator = Duplicator::new(function, chosen.iter().map(|found| found.header));
    // Later headers first: an earlier one's copy must lead to theirs.
    for found in chosen {
        let guard = duplicator.copy(function, found.header);
        for from in entrances(&shape.flow, found) {
            redirect(function, from, found.header, guard);
        }
    }
    duplicator.finish(function);
}
