//! What lies ahead of the step being chosen, and how well a state is placed for it.

use msxc_ir::Table;
use msxc_z80::{Reg8, RegSet};

use super::state::{REGISTERS, State};
use crate::cost::cost;
use crate::liveness::{Distance, Liveness, length_of};
use crate::steps::{Cell, Node, NodeId, Step};

const NEVER: Distance = Distance::MAX;

/// When a cell is next used after a step, counted from the start of the node.
pub type Appointment = (Cell, Distance);

pub struct Outlook {
    /// True of the cells that are live or that the current step mentions.
    next_use: Table<Cell, Distance>,
    now: Distance,
    pub frequency: f32,
    /// Where the end of the trace wants things.
    pub goal: State,
}

impl Outlook {
    pub fn new(cells: usize) -> Self {
        Self { next_use: Table::filled(NEVER, cells), now: 0, frequency: 1.0, goal: State::EMPTY }
    }

    /// Gives the appointments of each step's cells, last step first, for `pass` to pop.
    pub fn enter(&mut self, id: NodeId, node: &Node, liveness: &Liveness) -> Vec<Appointment> {
        let mut time: Distance = node.steps.iter().map(length_of).sum();
        let mentioned = node.steps.iter().flat_map(mentioned);
        let entering = liveness.on_entry[id].iter().map(|&(cell, _)| cell);
        mentioned.chain(entering).for_each(|cell| self.next_use[cell] = NEVER);
        for (cell, distance) in liveness.on_exit(node) {
            self.next_use[cell] = time + distance;
        }
        let mut appointments = Vec::new();
        for step in node.steps.iter().rev() {
            appointments.extend(self::mentioned(step).map(|cell| (cell, self.next_use[cell])));
            time -= length_of(step);
            step.defines().iter().for_each(|&cell| self.next_use[cell] = NEVER);
            step.uses().for_each(|cell| self.next_use[cell] = time);
        }
        (self.now, self.frequency) = (0, node.frequency);
        appointments
    }

    /// Moves on to just after `step`.
    pub fn pass(&mut self, step: &Step, appointments: &mut Vec<Appointment>) {
        for (cell, time) in appointments.drain(appointments.len() - mentioned(step).count()..) {
            self.next_use[cell] = time;
        }
        self.now += length_of(step);
    }

    pub fn is_live(&self, cell: Cell) -> bool {
        self.next_use[cell] != NEVER
    }

    pub fn distance(&self, cell: Cell) -> Distance {
        self.next_use[cell].saturating_sub(self.now)
    }

    /// A guess at what the state will cost later, which lets unlike states be ranked.
    pub fn handicap(&self, state: &State) -> f32 {
        let mut cycles = 0.0;
        let mut counted = RegSet::NONE;
        let (taken, astray) = (state.holds.taken(), state.holds.lacking_in(&self.goal.holds));
        let paired = state.holds.with_whole_locals();
        for register in REGISTERS {
            if !taken.contains(register) {
                continue;
            }
            let in_goal = !astray.contains(register);
            let Some(cell) = state.cell(register) else {
                cycles -= if in_goal { 2.0 } else { 0.25 };
                continue;
            };
            let distance = self.distance(cell) as f32;
            let is_awaited = !self.goal.holders(cell).is_empty();
            let nearness = if is_awaited { 1.0 } else { 1.0 / (1.0 + distance / 40.0) };
            let is_paired = paired.contains(register);
            cycles -= f32::from(in_goal) * 5.0 + f32::from(is_paired) * 2.0 * nearness;
            if counted.contains(register) {
                continue;
            }
            let holders = state.holders(cell);
            counted |= holders;
            cycles -= 16.0 * nearness;
            if state.dirty.contains(register) {
                cycles += 2.0 + 12.0 * (1.0 - nearness);
            }
            // Nearly everything passes through `a`, and much through `hl`.
            if distance > 1.0 && holders == Reg8::A.into() {
                cycles += 4.5;
            } else if distance > 3.0 && RegSet::HL.contains(holders) {
                cycles += 0.5;
            }
        }
        cost(cycles, cycles / 5.0, self.frequency)
    }
}

fn mentioned(step: &Step) -> impl Iterator<Item = Cell> {
    step.uses().chain(step.defines().iter().copied())
}
