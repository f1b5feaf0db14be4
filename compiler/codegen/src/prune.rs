//! Drops the steps whose bytes nobody wants, such as the high half of a sum that is truncated.

use msxc_ir::Table;

use crate::steps::{Action, Cell, Exit, Graph, NodeId, Spots, Step};

pub fn prune(graph: &mut Graph) {
    let mut reached = Table::<NodeId, bool>::filled(false, graph.nodes.len());
    graph.reverse_postorder().into_iter().for_each(|id| reached[id] = true);
    for (id, node) in graph.nodes.iter_mut() {
        if !reached[id] {
            *node = Default::default();
        }
    }
    let (needed, live) = mark(graph);
    graph.parameters.retain(|&(_, cell)| live[cell]);
    for (id, node) in graph.nodes.iter_mut() {
        let needed = &needed[id];
        let steps = std::mem::take(&mut node.steps).into_iter().enumerate();
        node.steps.extend(steps.filter_map(|(at, mut step)| {
            let keep = if step.replaces == 0 {
                narrow(&mut step, &live, &mut graph.spots);
                needed[at]
            } else {
                let replaced = &needed[at + 1..=at + step.replaces];
                step.replaces = replaced.iter().filter(|&&needed| needed).count();
                let mut cells = step.uses().chain(step.outputs.iter().copied());
                replaced.last() == Some(&true) && cells.all(|cell| live[cell])
            };
            keep.then_some(step)
        }));
    }
}

fn mark(graph: &Graph) -> (Table<NodeId, Vec<bool>>, Table<Cell, bool>) {
    let mut definitions = Table::<Cell, Vec<_>>::filled(Vec::new(), graph.cells());
    let mut pending = Vec::new();
    for (id, node) in graph.nodes.iter() {
        for (at, step) in node.steps.iter().enumerate() {
            for (lane, &cell) in step.defines().iter().enumerate() {
                definitions[cell].push((id, at, lane));
            }
            let steers = matches!(node.exit, Exit::Branch(_) | Exit::Table(_));
            if step.has_effect() || steers && at + 1 == node.steps.len() {
                pending.push((id, at, 0));
            }
        }
    }
    let mut needed: Table<NodeId, Vec<bool>> =
        graph.nodes.values().map(|node| vec![false; node.steps.len()]).collect();
    let mut live = Table::filled(false, graph.cells());
    while let Some((id, at, lane)) = pending.pop() {
        let step = &graph.nodes[id].steps[at];
        let is_copy = matches!(step.action, Action::Copy);
        if std::mem::replace(&mut needed[id][at], true) && !is_copy {
            continue;
        }
        if step.reads_flags() {
            pending.push((id, at - 1, 0));
        }
        for cell in
            step.uses().filter(|&cell| !is_copy || step.inputs[lane].as_cell() == Some(cell))
        {
            live[cell] = true;
            pending.append(&mut definitions[cell]);
        }
    }
    (needed, live)
}

/// Makes a copy or load of a word into one of a byte, if only one is wanted.
fn narrow(step: &mut Step, live: &Table<Cell, bool>, spots: &mut Spots) {
    let [low, high] = step.outputs[..] else { return };
    let lane = usize::from(live[high]);
    match &mut step.action {
        _ if live[low] == live[high] => return,
        Action::Copy => step.inputs = vec![step.inputs[lane]],
        Action::Load(spot) => *spot = spots.plus(*spot, lane as i32),
        _ => return,
    }
    step.outputs = vec![step.outputs[lane]];
}
