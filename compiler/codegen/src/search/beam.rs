//! Follows the cheapest few states along a trace, then writes the code of the one that wins.

use super::Search;
use super::arrange::{Demand, arrange};
use super::offer::{Offers, Outcome, Purpose};
use super::pen::{Pen, Recording};
use super::refuge::Refuges;
use super::state::{Flags, State};
use crate::code::Block;
use crate::cost::cost;
use crate::steps::{NodeId, Step};

/// A state this many cycles behind the best is not expected to catch up.
const HOPELESS: f32 = 28.0;
/// A path that joins others keeps its constants only if it is this much of the traffic.
const DOMINANT: f32 = 0.7;

/// The choices at a step that can replace the ones after it.
const BYTEWISE: u16 = 0;
const WHOLE: u16 = 1;

#[derive(Clone, Copy)]
pub struct Path {
    pub state: State,
    pub cost: f32,
    /// Its latest choice, and the state in which it last left a node, as places in the trail.
    tip: u32,
    latest_exit: u32,
}

/// A way off the trace that soon comes back. It is taken to leave the registers as they were.
pub struct Detour {
    pub from: NodeId,
    pub aside: NodeId,
    pub traffic: f32,
}

/// The history of every path. Each entry has the place of the one before it.
pub struct Trail {
    width: usize,
    choices: Vec<(u32, u16)>,
    exits: Vec<(u32, NodeId, State)>,
    /// Taken off every path's cost, where small differences would drown in a long total.
    pub shared_cost: f64,
}

impl Trail {
    const START: u32 = u32::MAX;
    /// Detours longer than this many nodes of the trace are not accounted for.
    const MEMORY: usize = 16;

    pub fn new(width: usize) -> Self {
        Self { width, choices: Vec::new(), exits: Vec::new(), shared_cost: 0.0 }
    }

    fn extend(&mut self, tip: u32, choice: u16) -> u32 {
        self.choices.push((tip, choice));
        self.choices.len() as u32 - 1
    }

    /// Last first.
    pub fn choices(&self, path: &Path) -> Vec<u16> {
        let entry = |place: u32| self.choices.get(place as usize);
        let entries = std::iter::successors(entry(path.tip), |&&(before, _)| entry(before));
        entries.map(|&(_, choice)| choice).collect()
    }

    fn state_leaving(&self, path: &Path, node: NodeId) -> Option<&State> {
        let entry = |place: u32| self.exits.get(place as usize);
        let entries =
            std::iter::successors(entry(path.latest_exit), |&&(before, ..)| entry(before));
        entries.take(Self::MEMORY).find(|exit| exit.1 == node).map(|exit| &exit.2)
    }
}

/// A path, its rank, and the choice that has yet to be put on its trail.
type Candidate = (Path, f32, Option<u16>);

impl Search<'_> {
    fn offer_all(&self, step: &Step, state: &State, purpose: Purpose) {
        let refuges = Refuges { state, outlook: &self.outlook, breadth: self.effort.breadth };
        let purpose = match purpose {
            Purpose::Explore(visit) => Purpose::Explore(visit),
            Purpose::Replay { choice, recording, state } => {
                Purpose::Replay { choice, recording, state }
            }
        };
        Offers::new(&self.setting, refuges, step, purpose).offer_all();
    }

    fn expand(&self, step: &Step, beam: &[Path]) -> Vec<Candidate> {
        let mut candidates = Vec::with_capacity(8 * beam.len());
        for path in beam {
            let mut visit = |Outcome { state, cost, choice }| {
                let next = Path { state, cost: path.cost + cost, ..*path };
                candidates.push((next, next.cost + self.outlook.handicap(&state), Some(choice)));
            };
            self.offer_all(step, &path.state, Purpose::Explore(&mut visit));
        }
        candidates
    }

    fn select(&self, mut candidates: Vec<Candidate>, trail: &mut Trail) -> Vec<Path> {
        let best = |candidates: &[Candidate]| {
            (0..candidates.len())
                .min_by(|&a, &b| candidates[a].1.total_cmp(&candidates[b].1))
                .expect("a step has a form")
        };
        let (Path { cost: least, .. }, rank, _) = candidates[best(&candidates)];
        let limit = rank + cost(HOPELESS, HOPELESS / 5.0, self.outlook.frequency);
        let mut beam: Vec<Path> = Vec::with_capacity(trail.width);
        while beam.len() < trail.width {
            let chosen = best(&candidates);
            let (mut path, rank, choice) = candidates[chosen];
            if rank > limit {
                break;
            }
            candidates[chosen].1 = f32::INFINITY;
            if beam.iter().all(|better| better.state != path.state) {
                path.tip = choice.map_or(path.tip, |choice| trail.extend(path.tip, choice));
                path.cost -= least;
                beam.push(path);
            }
        }
        trail.shared_cost += f64::from(least);
        beam
    }

    /// The best ways through `trace` from `entry`.
    pub(super) fn explore(
        &mut self,
        trace: &[NodeId],
        entry: State,
        trail: &mut Trail,
    ) -> Vec<Path> {
        let mut beam =
            vec![Path { state: entry, cost: 0.0, tip: Trail::START, latest_exit: Trail::START }];
        for (at, &id) in trace.iter().enumerate() {
            let node = &self.graph.nodes[id];
            let mut appointments = self.outlook.enter(id, node, &self.liveness);
            let mut steps = node.steps.iter();
            while let Some(step) = steps.next() {
                self.outlook.pass(step, &mut appointments);
                if step.replaces == 0 {
                    beam = self.select(self.expand(step, &beam), trail);
                    continue;
                }
                let mut tag =
                    |path: &Path, choice| Path { tip: trail.extend(path.tip, choice), ..*path };
                let mut whole: Vec<_> = beam.iter().map(|path| tag(path, WHOLE)).collect();
                beam = beam.iter().map(|path| tag(path, BYTEWISE)).collect();
                let before = trail.shared_cost;
                for part in steps.by_ref().take(step.replaces) {
                    self.outlook.pass(part, &mut appointments);
                    beam = self.select(self.expand(part, &beam), trail);
                }
                whole.iter_mut().for_each(|path| path.cost -= (trail.shared_cost - before) as f32);
                let mut candidates = self.expand(step, &whole);
                let ranked =
                    |path: &Path| (*path, path.cost + self.outlook.handicap(&path.state), None);
                candidates.extend(beam.iter().map(ranked));
                beam = self.select(candidates, trail);
            }
            if let Some(&next) = trace.get(at + 1) {
                for path in &mut beam {
                    path.cost += self.exit_cost(id, &path.state, Some(next));
                    trail.exits.push((path.latest_exit, id, path.state));
                    path.latest_exit = trail.exits.len() as u32 - 1;
                    path.state = self.carried_into(next, id, &path.state);
                    path.cost += self.detour_cost(next, path, trail);
                }
            }
        }
        beam
    }

    fn detour_cost(&self, join: NodeId, path: &Path, trail: &Trail) -> f32 {
        let cost = |detour: &Detour| {
            let (mut from, mut to) = (*trail.state_leaving(path, detour.from)?, path.state);
            let lasts = |cell| {
                self.liveness.is_live(cell, detour.aside) && self.liveness.is_live(cell, join)
            };
            from.keep_only(lasts);
            to.keep_only(lasts);
            to.forget_constants();
            let mut pen = Pen::new(&self.setting, from, None);
            arrange(&mut pen, &Demand::between(&from, &to));
            Some(pen.cost(detour.traffic))
        };
        self.detours.get(&join).into_iter().flatten().filter_map(cost).sum()
    }

    /// What it costs to meet the known entry states of a node's successors, `except` aside.
    pub(super) fn exit_cost(&self, id: NodeId, state: &State, except: Option<NodeId>) -> f32 {
        let node = &self.graph.nodes[id];
        let others = node.successors.iter().filter(|&&(to, _)| Some(to) != except);
        let cost = |&(to, chance): &(NodeId, f32)| {
            self.entries[to]
                .map_or(0.0, |_| self.conform(state, to, None).cost(node.frequency * chance))
        };
        others.map(cost).sum()
    }

    /// Brings `state` to the entry state of `to`.
    pub(super) fn conform<'p>(
        &'p self,
        state: &State,
        to: NodeId,
        recording: Option<&'p mut Recording>,
    ) -> Pen<'p> {
        let mut pen = Pen::new(&self.setting, *state, recording);
        pen.state.keep_only(|cell| self.liveness.is_live(cell, to));
        let demand =
            Demand::between(&pen.state, &self.entries[to].expect("its entry state is known"));
        arrange(&mut pen, &demand);
        pen
    }

    /// The entry state that `to` takes over from the end of `from`.
    pub(super) fn carried_into(&self, to: NodeId, from: NodeId, state: &State) -> State {
        let mut state = *state;
        state.keep_only(|cell| self.liveness.is_live(cell, to));
        if self.predecessors[to].len() > 1 {
            state.flags = Flags::Unknown;
            if self.traffic(from, to) < DOMINANT * self.graph.nodes[to].frequency {
                state.forget_constants();
            }
        }
        state
    }

    /// Writes the trace's code by `choices`, which are last first.
    pub(super) fn replay(
        &mut self,
        trace: &[NodeId],
        mut state: State,
        mut choices: Vec<u16>,
        recording: &mut Recording,
    ) {
        for (at, &id) in trace.iter().enumerate() {
            self.entries[id] = Some(state);
            let node = &self.graph.nodes[id];
            let mut appointments = self.outlook.enter(id, node, &self.liveness);
            let mut steps = node.steps.iter();
            let mut next_choice = || choices.pop().expect("a choice for each step");
            while let Some(step) = steps.next() {
                self.outlook.pass(step, &mut appointments);
                if step.replaces > 0 {
                    if next_choice() == BYTEWISE {
                        continue;
                    }
                    let parts = steps.by_ref().take(step.replaces);
                    parts.for_each(|part| self.outlook.pass(part, &mut appointments));
                }
                recording.span = step.span;
                let before = state;
                self.offer_all(
                    step,
                    &before,
                    Purpose::Replay { choice: next_choice(), recording, state: &mut state },
                );
            }
            self.exits[id] = Some(state);
            self.blocks[id] = Block::for_node(node, std::mem::take(&mut recording.code));
            if let Some(&next) = trace.get(at + 1) {
                state = self.carried_into(next, id, &state);
            }
        }
    }
}
