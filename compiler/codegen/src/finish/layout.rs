//! Orders the blocks so that the busiest jumps are not needed.

use msxc_ir::Table;

use crate::code::{Blocks, postorder};
use crate::cost::cost;
use crate::steps::{Exit, Graph, NodeId};

pub fn order(blocks: &Blocks) -> Vec<NodeId> {
    let mut reached = postorder(blocks);
    reached.reverse();
    let mut edges: Vec<(f32, NodeId, NodeId)> = Vec::new();
    for (id, block) in reached.iter().map(|&id| (id, &blocks[id])) {
        let rarer = block.successors.iter().map(|way| way.1).fold(1.0, f32::min);
        for &(to, chance) in &block.successors {
            // A branch needs a second jump only if neither way follows it, and then on the rarer.
            let saving = match block.exit {
                Exit::Jump => cost(11.0, 2.5, block.frequency),
                Exit::Branch(_) => cost(11.0 * rarer + 3.0 * chance, 2.0, block.frequency),
                _ => continue,
            };
            edges.push((saving, id, to));
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut next = Table::<NodeId, Option<NodeId>>::filled(None, blocks.len());
    let mut is_followed = Table::<NodeId, bool>::filled(false, blocks.len());
    // For the first and last block of each chain, the one at its other end.
    let mut far_end: Table<NodeId, NodeId> = blocks.ids().collect();
    for (_, from, to) in edges {
        if next[from].is_none() && !is_followed[to] && far_end[from] != to && to != Graph::ENTRY {
            (next[from], is_followed[to]) = (Some(to), true);
            let (first, last) = (far_end[from], far_end[to]);
            (far_end[first], far_end[last]) = (last, first);
        }
    }
    let chain = |first: NodeId| std::iter::successors(Some(first), |&id| next[id]);
    let mut rank = Table::<NodeId, usize>::filled(0, blocks.len());
    reached.iter().enumerate().for_each(|(at, &id)| rank[id] = at);
    // A side path then comes soon after the chain that it leaves, within reach of a short jump.
    reached.retain(|&id| !is_followed[id]);
    reached.sort_by_cached_key(|&first| chain(first).map(|id| rank[id]).min());
    reached.into_iter().flat_map(chain).collect()
}
