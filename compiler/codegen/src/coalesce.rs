//! Gives a block's parameter and its arguments one local, so that the copy between them vanishes.

use msxc_ir::Table;

use crate::ranges::Ranges;
use crate::steps::{Action, Byte, Cell, Graph, Local};

fn root(merged_into: &mut Table<Local, Local>, mut local: Local) -> Local {
    while merged_into[local] != local {
        merged_into[local] = merged_into[merged_into[local]];
        local = merged_into[local];
    }
    local
}

/// Leaves each vanished copy in place with nothing to copy, so that `ranges` stays true.
pub fn coalesce(graph: &mut Graph, ranges: &mut Ranges) {
    let mut copies: Vec<(f32, Cell, Cell)> = Vec::new();
    for node in graph.nodes.values() {
        for step in node.steps.iter().filter(|step| matches!(step.action, Action::Copy)) {
            let pairs = step.outputs.iter().zip(&step.inputs);
            copies.extend(
                pairs.filter_map(|(&to, from)| Some((node.frequency, to, from.as_cell()?))),
            );
        }
    }
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut merged_into: Table<Local, Local> = (0..graph.locals as u32).map(Local).collect();
    for (_, to, from) in copies.into_iter().filter(|(_, to, from)| to.lane() == from.lane()) {
        let [kept, gone] = [to, from].map(|cell| root(&mut merged_into, cell.local()));
        let lanes = kept.cells().into_iter().zip(gone.cells());
        if kept != gone && !lanes.clone().any(|(a, b)| ranges.lives[a].overlaps(&ranges.lives[b])) {
            merged_into[gone] = kept;
            for (a, b) in lanes {
                let life = std::mem::take(&mut ranges.lives[b]);
                ranges.lives[a].absorb(life);
            }
        }
    }
    let mut rename =
        |cell: &mut Cell| *cell = root(&mut merged_into, cell.local()).cells()[cell.lane()];
    graph.parameters.iter_mut().for_each(|(_, cell)| rename(cell));
    for step in graph.nodes.values_mut().flat_map(|node| &mut node.steps) {
        step.outputs.iter_mut().for_each(&mut rename);
        for byte in &mut step.inputs {
            if let Byte::Cell(cell) = byte {
                rename(cell);
            }
        }
        if matches!(step.action, Action::Copy) {
            let pairs = step.outputs.iter().copied().zip(step.inputs.iter().copied());
            (step.outputs, step.inputs) =
                pairs.filter(|&(to, from)| Byte::Cell(to) != from).unzip();
        }
    }
}
