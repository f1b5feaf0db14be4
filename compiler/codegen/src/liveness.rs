//! Which cells are still wanted at each point, and how soon.

use msxc_ir::Table;

use crate::steps::{Action, Cell, Graph, Node, NodeId, Step};

/// Roughly, in steps.
pub type Distance = u32;

/// Uses further off than this are all alike, which lets the analysis settle quickly.
const HORIZON: Distance = 400;
const CALL_LENGTH: Distance = 12;

/// Sorted by cell.
pub type Wanted = Vec<(Cell, Distance)>;

pub struct Liveness {
    pub on_entry: Table<NodeId, Wanted>,
}

pub fn length_of(step: &Step) -> Distance {
    match &step.action {
        Action::Observe(_) | Action::Mark(_) | Action::Adopt => 0,
        _ if step.replaces > 0 => 0,
        Action::Exact(exact) if exact.writes.contains(msxc_z80::RegSet::DE) => CALL_LENGTH,
        _ => 1,
    }
}

/// What one node does, whatever comes after it.
struct Summary {
    used_first: Wanted,
    defined: Vec<Cell>,
    length: Distance,
}

impl Summary {
    fn of(node: &Node, defined_in: &mut Table<Cell, Option<NodeId>>, id: NodeId) -> Self {
        let mut summary = Self { used_first: Vec::new(), defined: Vec::new(), length: 0 };
        for step in &node.steps {
            let outside = step.uses().filter(|&cell| defined_in[cell] != Some(id));
            summary.used_first.extend(outside.map(|cell| (cell, summary.length.min(HORIZON))));
            step.defines().iter().for_each(|&cell| defined_in[cell] = Some(id));
            summary.defined.extend(step.defines());
            summary.length += length_of(step);
        }
        summary.defined.sort_unstable();
        summary
    }
}

fn nearest(mut wanted: Wanted) -> Wanted {
    // The stable sort merges the sorted runs that it is given in linear time.
    wanted.sort();
    wanted.dedup_by_key(|&mut (cell, _)| cell);
    wanted
}

impl Liveness {
    pub fn of(graph: &Graph, order: &[NodeId]) -> Self {
        let mut defined_in = Table::filled(None, graph.cells());
        let summaries: Table<NodeId, Summary> =
            graph.nodes.iter().map(|(id, node)| Summary::of(node, &mut defined_in, id)).collect();
        let predecessors = graph.predecessors();
        let mut liveness = Self { on_entry: Table::filled(Vec::new(), graph.nodes.len()) };
        let mut stale = Table::<NodeId, bool>::filled(true, graph.nodes.len());
        while order.iter().any(|&id| stale[id]) {
            for &id in order.iter().rev() {
                if !std::mem::take(&mut stale[id]) {
                    continue;
                }
                let summary = &summaries[id];
                let mut wanted = liveness.on_exit(&graph.nodes[id]);
                wanted.retain_mut(|(cell, distance)| {
                    *distance = (*distance + summary.length).min(HORIZON);
                    summary.defined.binary_search(cell).is_err()
                });
                wanted.extend(&summary.used_first);
                let wanted = nearest(wanted);
                if wanted != liveness.on_entry[id] {
                    liveness.on_entry[id] = wanted;
                    predecessors[id].iter().for_each(|&earlier| stale[earlier] = true);
                }
            }
        }
        liveness
    }

    /// An unlikely edge makes what lies beyond it seem far.
    pub fn on_exit(&self, node: &Node) -> Wanted {
        let beyond = node.successors.iter().flat_map(|&(to, chance)| {
            let detour = ((1.0 / chance - 1.0) * 5.0).min(HORIZON as f32) as Distance;
            self.on_entry[to].iter().map(move |&(cell, distance)| (cell, distance + detour))
        });
        nearest(beyond.collect())
    }

    pub fn is_live(&self, cell: Cell, entering: NodeId) -> bool {
        self.on_entry[entering].binary_search_by_key(&cell, |&(cell, _)| cell).is_ok()
    }
}
