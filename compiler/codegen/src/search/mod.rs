//! Chooses instructions and registers together.
//!
//! The function is cut into traces, the busiest first. Along each, a beam search follows the
//! cheapest states of the registers. A node's entry state is settled by the first trace through
//! it, and every other edge into it gets the moves that make it so. A trace that is a loop is
//! searched from several entry states, and keeps the cheapest.

mod arrange;
mod beam;
mod forms;
mod loops;
mod offer;
mod outlook;
mod pen;
mod refuge;
mod state;

use std::collections::BinaryHeap;

use msxc_ir::Table;
use msxc_source::Span;
use rustc_hash::FxHashMap;

use crate::code::{Block, Blocks};
use crate::cost::is_hot;
use crate::frequency::Ranking;
use crate::homes::Homes;
use crate::liveness::Liveness;
use crate::steps::{Byte, Exit, Graph, Local, NodeId};
use beam::{Detour, Path, Trail};
use outlook::Outlook;
use pen::{Recording, Setting};
pub use state::REGISTERS;
use state::State;

#[derive(Clone, Copy)]
struct Effort {
    /// How many states are followed at once.
    width: usize,
    /// How many registers are tried for one value.
    breadth: usize,
    /// How many steps may be searched in trying entry states for a loop, and how widely.
    trial_steps: usize,
    trial_width: usize,
}

const GREATEST_EFFORT: Effort = Effort { width: 10, breadth: 3, trial_steps: 900, trial_width: 4 };
const GREAT_EFFORT: Effort = Effort { width: 6, breadth: 3, trial_steps: 400, trial_width: 2 };
const FAIR_EFFORT: Effort = Effort { width: 3, breadth: 2, trial_steps: 80, trial_width: 2 };
const LEAST_EFFORT: Effort = Effort { width: 2, breadth: 2, trial_steps: 0, trial_width: 1 };

/// A program of up to this many instructions compiles quickly whatever the effort.
const SHORT_PROGRAM: usize = 500;
/// How many of the program's instructions, the busiest first, get its best effort, and a fair one.
const RATIONS: [usize; 2] = [160, 400];
/// Code that runs this much less often than the busiest does not get the best effort.
const NEGLIGIBLE: f32 = 0.01;

/// Efforts, each with the frequency above which code earns it.
pub struct Rationing([(f32, Effort); 2]);

impl Rationing {
    pub fn of(ranking: &Ranking) -> Self {
        let best =
            if ranking.instructions() <= SHORT_PROGRAM { GREATEST_EFFORT } else { GREAT_EFFORT };
        let [busiest, busy] = RATIONS.map(|instructions| ranking.frequency_at(instructions));
        Self([(busiest.max(ranking.frequency_at(0) * NEGLIGIBLE), best), (busy, FAIR_EFFORT)])
    }

    fn effort(&self, frequency: f32) -> Effort {
        let earned = self.0.iter().find(|&&(least, _)| frequency > least && is_hot(frequency));
        earned.map_or(LEAST_EFFORT, |&(_, effort)| effort)
    }
}

/// The outcome of searching a trace from one entry state.
struct Attempt {
    cost: f64,
    /// Last first.
    choices: Vec<u16>,
    /// The state in which the trace would end if nothing came after it.
    freest: State,
}

struct Search<'a> {
    graph: &'a Graph,
    setting: Setting<'a>,
    liveness: Liveness,
    predecessors: Table<NodeId, Vec<NodeId>>,
    rank: Table<NodeId, usize>,
    outlook: Outlook,
    effort: Effort,
    /// Of the current trace, by the node where they rejoin it.
    detours: FxHashMap<NodeId, Vec<Detour>>,
    entries: Table<NodeId, Option<State>>,
    exits: Table<NodeId, Option<State>>,
    blocks: Blocks,
}

/// The function's code, and which of its locals need room in memory.
pub fn search(
    graph: &Graph,
    order: &[NodeId],
    homes: &Homes,
    label: &str,
    rationing: &Rationing,
) -> (Blocks, Table<Local, bool>) {
    let count = graph.nodes.len();
    let mut search = Search {
        graph,
        setting: Setting { label, spots: &graph.spots, homes },
        liveness: Liveness::of(graph, order),
        predecessors: graph.predecessors(),
        rank: Table::filled(0, count),
        outlook: Outlook::new(graph.cells()),
        effort: LEAST_EFFORT,
        detours: FxHashMap::default(),
        entries: Table::filled(None, count),
        exits: Table::filled(None, count),
        blocks: Table::filled(Block::default(), count),
    };
    order.iter().enumerate().for_each(|(rank, &id)| search.rank[id] = rank);
    let spilt = Table::filled(false, graph.locals);
    let mut recording = Recording { code: Vec::new(), span: Span::NONE, spilt };
    search.all_traces(order, rationing, &mut recording);
    order.iter().for_each(|&id| search.mend_edges(id, &mut recording));
    (search.blocks, recording.spilt)
}

impl Search<'_> {
    fn traffic(&self, from: NodeId, to: NodeId) -> f32 {
        let node = &self.graph.nodes[from];
        node.successors.iter().filter(|way| way.0 == to).map(|way| way.1 * node.frequency).sum()
    }

    fn is_loop_head(&self, id: NodeId) -> bool {
        self.predecessors[id].iter().any(|&from| self.rank[from] >= self.rank[id])
    }

    fn all_traces(&mut self, order: &[NodeId], rationing: &Rationing, recording: &mut Recording) {
        // Of two equally busy starts, the one whose state is known goes first.
        let priority = |this: &Self, id: NodeId, weight: f32| {
            (
                (this.graph.nodes[id].frequency * weight).to_bits(),
                std::cmp::Reverse(this.rank[id]),
                id,
            )
        };
        let heads = order.iter().filter(|&&id| id == Graph::ENTRY || self.is_loop_head(id));
        let mut starts: BinaryHeap<_> = heads.map(|&id| priority(self, id, 0.9)).collect();
        let mut on_a_trace = Table::<NodeId, bool>::filled(false, self.graph.nodes.len());

        while let Some((.., start)) = starts.pop() {
            if on_a_trace[start] {
                continue;
            }
            let trace = self.grow(start, &mut on_a_trace);
            self.effort = rationing.effort(self.graph.nodes[start].frequency);
            self.settle(&trace, recording);
            for node in trace.iter().map(|&id| &self.graph.nodes[id]) {
                let waiting = node.successors.iter().filter(|&&(to, _)| !on_a_trace[to]);
                starts.extend(waiting.map(|&(to, _)| priority(self, to, 1.0)));
            }
        }
    }

    /// Follows the likeliest edges, but leaves a loop that it meets to be a trace of its own.
    fn grow(&self, start: NodeId, on_a_trace: &mut Table<NodeId, bool>) -> Vec<NodeId> {
        let mut trace = Vec::new();
        let mut next = Some(start);
        while let Some(id) = next {
            on_a_trace[id] = true;
            trace.push(id);
            let enters_loop = |to: NodeId| self.rank[to] > self.rank[id] && self.is_loop_head(to);
            next = self.likeliest(id).filter(|&to| !on_a_trace[to] && !enters_loop(to));
        }
        trace
    }

    fn likeliest(&self, id: NodeId) -> Option<NodeId> {
        let ways = self.graph.nodes[id].successors.iter().rev();
        ways.max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(to, _)| to)
    }

    /// The state that the busiest finished predecessor offers.
    fn inherited(&self, id: NodeId) -> State {
        let mut state = State::EMPTY;
        if id == Graph::ENTRY {
            for &(register, cell) in &self.graph.parameters {
                state.set(register, Some(Byte::Cell(cell)), true);
            }
            state.keep_only(|cell| self.liveness.is_live(cell, id));
        }
        let finished =
            self.predecessors[id].iter().filter_map(|&from| Some((from, self.exits[from]?)));
        let busiest =
            finished.max_by(|a, b| self.traffic(a.0, id).total_cmp(&self.traffic(b.0, id)));
        busiest.map_or(state, |(from, exit)| self.carried_into(id, from, &exit))
    }

    fn settle(&mut self, trace: &[NodeId], recording: &mut Recording) {
        let (first, last) = (trace[0], trace[trace.len() - 1]);
        let loops = self.graph.nodes[last].successors.iter().any(|&(to, _)| to == first);
        self.find_detours(trace);
        let entry = if loops { self.best_loop_entry(trace) } else { self.inherited(first) };
        let Attempt { choices, .. } = self.attempt(trace, entry, self.effort.width);
        self.replay(trace, entry, choices, recording);
    }

    fn attempt(&mut self, trace: &[NodeId], entry: State, width: usize) -> Attempt {
        let last = trace[trace.len() - 1];
        self.entries[trace[0]] = Some(entry);
        let goal = self.likeliest(last).and_then(|to| self.entries[to]);
        self.outlook.goal = goal.unwrap_or(State::EMPTY);
        let mut trail = Trail::new(width);
        let beam = self.explore(trace, entry, &mut trail);
        let handicap = |path: &Path| self.outlook.handicap(&path.state);
        let (cost, winner) = cheapest(&beam, |path| {
            self.exit_cost(last, &path.state, None)
                + if goal.is_none() { handicap(path) } else { 0.0 }
        });
        let freest = cheapest(&beam, handicap).1.state;
        Attempt {
            cost: trail.shared_cost + f64::from(cost),
            choices: trail.choices(&winner),
            freest,
        }
    }

    /// Finds where each path that leaves the trace is likely to come back to it.
    fn find_detours(&mut self, trace: &[NodeId]) {
        const LONGEST_DETOUR: usize = 8;
        let place: FxHashMap<NodeId, usize> = trace.iter().copied().zip(0..).collect();
        self.detours.clear();
        for (at, pair) in trace.windows(2).enumerate() {
            let node = &self.graph.nodes[pair[0]];
            for &(aside, chance) in node.successors.iter().filter(|way| way.0 != pair[1]) {
                let onward =
                    |&id: &NodeId| self.likeliest(id).filter(|_| self.entries[id].is_none());
                let mut way = std::iter::successors(Some(aside), onward).take(LONGEST_DETOUR);
                if let Some(join) =
                    way.find(|id| place.contains_key(id)).filter(|id| place[id] > at)
                {
                    let detour = Detour { from: pair[0], aside, traffic: node.frequency * chance };
                    self.detours.entry(join).or_default().push(detour);
                }
            }
        }
    }

    /// Puts the moves that an edge needs into a block of their own.
    fn mend_edges(&mut self, id: NodeId, recording: &mut Recording) {
        let (node, exit) =
            (&self.graph.nodes[id], self.exits[id].expect("every node is on a trace"));
        recording.span = node.span;
        for (index, &(to, chance)) in node.successors.iter().enumerate() {
            self.conform(&exit, to, Some(recording));
            let mut code = std::mem::take(&mut recording.code);
            if node.exit == Exit::Jump {
                self.blocks[id].code.append(&mut code);
            } else if !code.is_empty() {
                let (successors, frequency) = (vec![(to, 1.0)], node.frequency * chance);
                let block =
                    Block { code, exit: Exit::Jump, successors, frequency, span: node.span };
                self.blocks[id].successors[index].0 = self.blocks.push(block);
            }
        }
    }
}

fn cheapest(beam: &[Path], extra: impl Fn(&Path) -> f32) -> (f32, Path) {
    let costs = beam.iter().map(|path| (path.cost + extra(path), *path));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a beam is never empty")
}
