//! Bounds what a loop adds up by how often the loop can go round.

use msxc_ir::flow::LoopId;
use msxc_ir::{Binary, Operand, Table, Type};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind, Node};
use super::range::Range;

/// The most nodes that are searched for the steps of one sum.
const PATIENCE: u32 = 60;

/// Pairs of a gate and what comes through it.
type Sources = Vec<(Node, Node)>;

/// A number that a loop carries from turn to turn: the meet of a merge and of its bound.
#[derive(Clone, Copy)]
struct Carried {
    merge: Node,
    bound: Node,
    node: Node,
}

/// The merges of one function.
pub struct Cycles {
    carried: Table<LoopId, Vec<Carried>>,
    entries: FxHashMap<Node, Sources>,
    returns: FxHashMap<Node, Sources>,
    /// How far a carried number may get from its value at the loop's entry.
    drifts: FxHashMap<Node, Node>,
}

impl Cycles {
    pub fn new(loops: usize) -> Self {
        let (entries, returns, drifts) = Default::default();
        Self { carried: Table::filled(Vec::new(), loops), entries, returns, drifts }
    }

    /// A merge of `entries`, and the node that stands for its number. `back` is given if more
    /// will come back to it, and holds the loop if that is the only way.
    pub fn merge(
        &mut self,
        graph: &mut Graph,
        ty: Type,
        entries: Sources,
        back: Option<Option<LoopId>>,
    ) -> (Node, Node) {
        let merge = merged(graph, ty, &entries);
        let node = match back {
            None => merge,
            Some(None) => return (merge, merge),
            Some(Some(id)) => {
                let bound = merged(graph, ty, &entries);
                let node = graph.add(Kind::Meet(merge, bound), ty);
                self.carried[id].push(Carried { merge, bound, node });
                self.returns.insert(merge, Vec::new());
                node
            }
        };
        self.entries.insert(node, entries);
        (merge, node)
    }

    pub fn come_back(&mut self, graph: &mut Graph, gate: Node, from: Node, merge: Node) {
        graph.flow(gate, from, merge);
        if let Some(returns) = self.returns.get_mut(&merge) {
            returns.push((gate, from));
        }
    }

    /// Inner loops come first, so that a sum can be followed through them.
    pub fn bound(&mut self, graph: &mut Graph) {
        let open = graph.open();
        for all in std::mem::take(&mut self.carried).into_values() {
            let steps: Vec<_> = all
                .iter()
                .map(|carried| {
                    let returns = &self.returns[&carried.merge];
                    self.merged_steps(graph, returns, carried.node, &mut { PATIENCE })
                })
                .collect();
            let turns = all.iter().zip(&steps).fold(None, |fewest, (carried, &step)| {
                let ty = graph.ty(carried.node);
                let size = step
                    .and_then(|step| graph.number(step))
                    .map_or(0, |step| ty.signed(step).abs());
                if size == 0 {
                    return fewest;
                }
                let turns = graph.add(Kind::Turns(carried.merge, size as u16), Type::Word);
                Some(fewest.map_or(turns, |other| graph.add(Kind::Meet(other, turns), Type::Word)))
            });
            for (carried, step) in all.into_iter().zip(steps) {
                let ty = graph.ty(carried.node);
                let limit = if let (Some(turns), Some(step)) = (turns, step) {
                    let drift = graph.add(Kind::Drift(turns, step), ty);
                    self.drifts.insert(carried.node, drift);
                    let first = merged(graph, ty, &self.entries[&carried.node]);
                    graph.binary(Binary::Add, first, drift)
                } else {
                    graph.given(Range::full(ty))
                };
                graph.flow(open, limit, carried.bound);
            }
        }
    }

    fn merged_steps(
        &self,
        graph: &mut Graph,
        sources: &Sources,
        origin: Node,
        patience: &mut u32,
    ) -> Option<Node> {
        let steps = sources
            .iter()
            .map(|&(gate, from)| Some((gate, self.step(graph, from, origin, patience)?)));
        let steps: Sources = steps.collect::<Option<_>>()?;
        let first = steps.first()?.1;
        let is_uniform = steps.iter().all(|&(_, step)| step == first);
        Some(if is_uniform { first } else { merged(graph, graph.ty(origin), &steps) })
    }

    /// A node for `node - origin`, if `node` is made by adding things to `origin`.
    fn step(
        &self,
        graph: &mut Graph,
        node: Node,
        origin: Node,
        patience: &mut u32,
    ) -> Option<Node> {
        *patience = patience.checked_sub(1)?;
        let (node, ty) = (graph.bases[node], graph.ty(origin));
        if node <= origin {
            return (node == origin).then(|| graph.literal(Operand::constant(ty, 0)));
        }
        let (operator, before, added) = match graph.kinds[node] {
            Kind::Binary(operator @ (Binary::Add | Binary::Subtract), a, b) => {
                match self.step(graph, a, origin, patience) {
                    Some(before) => (operator, before, b),
                    None if operator == Binary::Add => {
                        (operator, self.step(graph, b, origin, patience)?, a)
                    }
                    None => return None,
                }
            }
            Kind::Merge => {
                return self.merged_steps(graph, self.entries.get(&node)?, origin, patience);
            }
            _ => {
                let drift = *self.drifts.get(&node)?;
                (
                    Binary::Add,
                    self.merged_steps(graph, &self.entries[&node], origin, patience)?,
                    drift,
                )
            }
        };
        Some(match (graph.number(before), graph.number(added)) {
            (Some(a), Some(b)) => {
                graph.literal(Operand::constant(ty, operator.evaluate(ty, a, b).into()))
            }
            _ => graph.binary(operator, before, added),
        })
    }
}

fn merged(graph: &mut Graph, ty: Type, sources: &Sources) -> Node {
    let merge = graph.add(Kind::Merge, ty);
    sources.iter().for_each(|&(gate, from)| graph.flow(gate, from, merge));
    merge
}
