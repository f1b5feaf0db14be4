//! The loops that the program's jumps make, whether or not they were written with `FOR`.

use msxc_ir::{Table, ids};

use crate::flow::SubroutineId;
use crate::graph::{Graph, NodeId};

ids!(LoopId);

pub struct Loop {
    pub header: NodeId,
    /// Without those of the loops inside it.
    pub nodes: Vec<NodeId>,
    pub inner: Vec<LoopId>,
}

pub struct Loops {
    /// Each comes after those inside it.
    pub all: Table<LoopId, Loop>,
    /// How many loops are around each node, counting those around the calls that lead to it.
    pub depths: Table<NodeId, u32>,
}

impl Loops {
    pub fn of(graph: &Graph) -> Self {
        let order = graph.order();
        let predecessors = graph.predecessors(&order);
        let entries = graph.subroutines.values().map(|subroutine| subroutine.entry);
        let local_order = graph.body(entries.chain(graph.recovery));
        let mut positions = Table::<NodeId, usize>::filled(0, graph.nodes.len());
        local_order.iter().enumerate().for_each(|(position, &id)| positions[id] = position);

        let mut all = Table::<LoopId, Loop>::default();
        let mut innermost = Table::<NodeId, Option<LoopId>>::filled(None, graph.nodes.len());
        let mut parents = Table::<LoopId, Option<LoopId>>::default();
        for &header in local_order.iter().rev() {
            let is_later = |id: &NodeId| positions[*id] >= positions[header];
            let mut pending: Vec<_> =
                predecessors[header].iter().copied().filter(is_later).collect();
            if pending.is_empty() {
                continue;
            }
            let id = all.push(Loop { header, nodes: vec![header], inner: Vec::new() });
            parents.push(None);
            innermost[header] = Some(id);
            while let Some(mut node) = pending.pop() {
                match std::iter::successors(innermost[node], |&inner| parents[inner]).last() {
                    Some(outermost) if outermost == id => continue,
                    Some(inner) => {
                        parents[inner] = Some(id);
                        all[id].inner.push(inner);
                        node = all[inner].header;
                    }
                    None => {
                        innermost[node] = Some(id);
                        all[id].nodes.push(node);
                    }
                }
                pending.extend(predecessors[node].iter().copied().filter(is_later));
            }
            all[id].nodes.sort_by_key(|&node| positions[node]);
        }

        let mut nesting = Table::<LoopId, u32>::filled(0, all.len());
        for id in all.ids().rev() {
            nesting[id] = parents[id].map_or(1, |parent| nesting[parent] + 1);
        }
        let own = innermost.values().map(|inner| inner.map_or(0, |id| nesting[id])).collect();
        Self { all, depths: with_callers(graph, &order, &own) }
    }
}

fn with_callers(graph: &Graph, order: &[NodeId], own: &Table<NodeId, u32>) -> Table<NodeId, u32> {
    /// Deeper chains of calls are taken to be no hotter.
    const CALL_LEVELS: usize = 4;
    let mut depths = own.clone();
    for _ in 0..CALL_LEVELS {
        let mut called_at = Table::<SubroutineId, u32>::filled(0, graph.subroutines.len());
        for &id in order {
            if let Some(callee) = graph.nodes[id].action.callee() {
                called_at[callee] = called_at[callee].max(depths[id]);
            }
        }
        let mut deepest_first: Vec<_> = called_at.iter().filter(|(_, depth)| **depth > 0).collect();
        deepest_first.sort_by_key(|&(_, &depth)| std::cmp::Reverse(depth));
        let mut is_seen = Table::<NodeId, bool>::filled(false, own.len());
        for (callee, &depth) in deepest_first {
            for id in graph.walk([graph.subroutines[callee].entry], |id| !is_seen[id]) {
                (is_seen[id], depths[id]) = (true, own[id] + depth);
            }
        }
    }
    depths
}
