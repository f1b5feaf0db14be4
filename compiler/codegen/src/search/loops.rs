//! Chooses what a loop keeps in registers, by trying a few likely choices and their neighbours.

use msxc_z80::{Alu, Reg8, RegSet};
use rustc_hash::FxHashMap;

use super::Search;
use super::state::{Pair, REGISTERS, State, members};
use crate::cost::cost;
use crate::steps::{Action, Byte, Cell, NodeId, Step};

/// Cycles that one mention of a cell saves if it is in a register.
const SAVING: f32 = 11.0;
/// Cycles that a call costs for each register that has to outlast it.
const CALL_BURDEN: f32 = 12.0;
const BYTE_PLACES: [Reg8; 6] = [Reg8::C, Reg8::B, Reg8::E, Reg8::D, Reg8::L, Reg8::H];

/// How a loop treats a cell that is live at its head, weighted by frequency.
#[derive(Clone, Copy, Default)]
struct Role {
    mentions: f32,
    /// Those that are not on the trace, and so not seen by searching it.
    mentions_aside: f32,
    wants_hl: f32,
    counts_down: bool,
    changes: bool,
}

struct Survey {
    roles: FxHashMap<Cell, Role>,
    /// Bytes and words, the most mentioned first.
    items: Vec<Vec<Cell>>,
    calls_aside: f32,
}

/// The inputs of a step that are best in `hl`.
fn pointer_of(step: &Step) -> &[Byte] {
    match step.action {
        Action::LoadPointed | Action::BumpPointed(_) => &step.inputs,
        Action::StorePointed | Action::AluPointed(_) => &step.inputs[1..],
        Action::AddWords | Action::FlaggedWords(Alu::Adc) if !step.outputs.is_empty() => {
            &step.inputs[..2]
        }
        _ => &[],
    }
}

impl Survey {
    /// Fills at most `room` registers. `hl` is left as scratch unless `with_hl`.
    fn seed(&self, with_hl: bool, room: usize) -> State {
        let mut state = State::EMPTY;
        let affinity =
            |item: &&Vec<Cell>| item.iter().map(|cell| self.roles[cell].wants_hl).sum::<f32>();
        let keenest = self.items.iter().max_by(|a, b| affinity(a).total_cmp(&affinity(b)));
        if let Some(item) = keenest.filter(|item| with_hl && affinity(item) > 0.0) {
            self.put(&mut state, item, &Pair::HL.halves);
        }
        let reserved = if with_hl && state == State::EMPTY { RegSet::NONE } else { RegSet::HL };
        for item in &self.items {
            if members(state.holds.taken() - reserved).count() + item.len() <= room {
                self.add(&mut state, item, reserved);
            }
        }
        state
    }

    /// Gives the item free registers, if it has none and there are any.
    fn add(&self, state: &mut State, item: &[Cell], reserved: RegSet) {
        let taken = state.holds.taken() | reserved;
        if !state.holders(item[0]).is_empty() {
        } else if let [cell] = item {
            let counter = self.roles[cell].counts_down.then_some(Reg8::B);
            let mut free = counter.into_iter().chain(BYTE_PLACES).filter(|&r| !taken.contains(r));
            free.next().into_iter().for_each(|register| self.put(state, item, &[register]));
        } else if let Some(pair) =
            [Pair::DE, Pair::BC, Pair::HL].iter().find(|p| !taken.intersects(p.set()))
        {
            self.put(state, item, &pair.halves);
        }
    }

    fn put(&self, state: &mut State, item: &[Cell], registers: &[Reg8]) {
        for (cell, &register) in item.iter().zip(registers) {
            state.set(register, Some(Byte::Cell(*cell)), self.roles[cell].changes);
        }
    }

    fn neighbours(&self, state: State) -> Vec<State> {
        let is_held = |item: &&Vec<Cell>| !state.holders(item[0]).is_empty();
        let mut found = Vec::new();
        for item in self.items.iter().filter(|item| !is_held(item)).take(2) {
            let mut more = state;
            self.add(&mut more, item, RegSet::NONE);
            found.push(more);
        }
        for item in self.items.iter().rev().filter(is_held) {
            let mut fewer = state;
            item.iter().for_each(|&cell| fewer.forget(state.holders(cell)));
            found.push(fewer);
        }
        let pairs = [(Pair::HL, Pair::DE), (Pair::DE, Pair::BC)]
            .map(|(a, b)| a.halves.into_iter().zip(b.halves).collect());
        let singles = [Reg8::C, Reg8::E, Reg8::B, Reg8::D].map(|other| vec![(Reg8::L, other)]);
        for swaps in pairs
            .into_iter()
            .chain(singles)
            .chain([vec![(Reg8::B, Reg8::E)], vec![(Reg8::C, Reg8::D)]])
        {
            let mut swapped = state;
            for (a, b) in swaps {
                swapped.copy(a, &state, b);
                swapped.copy(b, &state, a);
            }
            found.push(swapped);
        }
        found
    }

    /// What holding the state's cells is likely to cost on the paths beside the trace.
    fn cost_aside(&self, state: &State) -> f64 {
        let held =
            REGISTERS.into_iter().filter_map(|register| self.roles.get(&state.cell(register)?));
        let cycles: f32 =
            held.map(|role| self.calls_aside * CALL_BURDEN - role.mentions_aside * SAVING).sum();
        cost(cycles, 0.0, 1.0).into()
    }
}

impl Search<'_> {
    fn survey(&self, trace: &[NodeId]) -> Survey {
        let head = trace[0];
        let live = self.liveness.on_entry[head].iter();
        let mut roles: FxHashMap<Cell, Role> =
            live.map(|&(cell, _)| (cell, Role::default())).collect();
        let mut calls_aside = 0.0;
        for id in self.loop_body(head) {
            let (node, is_aside) = (&self.graph.nodes[id], !trace.contains(&id));
            for step in &node.steps {
                let is_call = matches!(&step.action, Action::Exact(exact) if exact.writes.contains(RegSet::DE));
                calls_aside += f32::from(is_call && is_aside) * node.frequency;
                for cell in step.uses().chain(step.defines().iter().copied()) {
                    let Some(role) = roles.get_mut(&cell) else { continue };
                    let weight = if step.replaces == 0 { node.frequency } else { 0.0 };
                    role.mentions += weight;
                    role.mentions_aside += f32::from(is_aside) * weight;
                    role.wants_hl +=
                        f32::from(pointer_of(step).contains(&Byte::Cell(cell))) * node.frequency;
                    role.counts_down |=
                        matches!(step.action, Action::Bump(-1)) && step.outputs == [cell];
                    role.changes |= step.outputs.contains(&cell);
                }
            }
        }
        let mentioned = self.liveness.on_entry[head].iter().map(|&(cell, _)| cell);
        let mentioned: Vec<Cell> = mentioned.filter(|cell| roles[cell].mentions > 0.0).collect();
        let mut items: Vec<Vec<Cell>> =
            mentioned.chunk_by(|a, b| a.local() == b.local()).map(Vec::from).collect();
        items.sort_by(|a, b| roles[&b[0]].mentions.total_cmp(&roles[&a[0]].mentions));
        Survey { roles, items, calls_aside }
    }

    /// The nodes after `head` from which it is reached again.
    fn loop_body(&self, head: NodeId) -> Vec<NodeId> {
        let mut body = vec![head];
        let mut seen = rustc_hash::FxHashSet::from_iter([head]);
        let mut done = 0;
        while let Some(&id) = body.get(done) {
            let inside =
                self.predecessors[id].iter().filter(|&&from| self.rank[from] > self.rank[head]);
            body.extend(inside.filter(|&&from| seen.insert(from)));
            done += 1;
        }
        body
    }

    /// The state in which each turn of a trace that loops should start.
    pub(super) fn best_loop_entry(&mut self, trace: &[NodeId]) -> State {
        let survey = self.survey(trace);
        let steps: usize = trace.iter().map(|&id| self.graph.nodes[id].steps.len()).sum();
        let trials = (self.effort.trial_steps / (steps + 4)).clamp(2, 30);
        let seeds = [(true, 4), (false, 4), (true, 6), (true, 2), (false, 2), (false, 0)];
        let mut pending: Vec<State> =
            seeds.iter().rev().map(|&(hl, room)| survey.seed(hl, room)).collect();
        let mut tried = Vec::new();
        let mut best = (f64::INFINITY, State::EMPTY, State::EMPTY);
        while tried.len() < trials {
            if pending.iter().all(|state| tried.contains(state)) {
                pending = survey.neighbours(best.1);
                pending.reverse();
                pending.push(best.2);
            }
            pending.retain(|state| !tried.contains(state));
            let Some(entry) = pending.pop() else { break };
            tried.push(entry);
            let attempt = self.attempt(trace, entry, self.effort.trial_width);
            let cost = attempt.cost + survey.cost_aside(&entry);
            if cost < best.0 {
                best = (
                    cost,
                    entry,
                    self.carried_into(trace[0], trace[trace.len() - 1], &attempt.freest),
                );
            }
        }
        // What never leaves its register need not be stored before the loop.
        let unstored = self.all_dirty(best.1);
        let is_free = |this: &mut Self| {
            this.attempt(trace, unstored, this.effort.trial_width).cost
                + survey.cost_aside(&unstored)
                <= best.0
        };
        if unstored != best.1 && survey.calls_aside == 0.0 && is_free(self) {
            unstored
        } else {
            best.1
        }
    }

    fn all_dirty(&self, mut state: State) -> State {
        let may_be = |cell| self.setting.homes[cell].is_none_or(|home| !home.is_source);
        let registers = REGISTERS.into_iter().filter(|&r| state.cell(r).is_some_and(may_be));
        state.dirty = registers.fold(RegSet::NONE, |set, register| set | register);
        state
    }
}
