//! Turns one way of doing a step into the states that can follow it.

use msxc_z80::{Instruction, Reg8, RegSet};

use super::arrange::{Cells, Demand, arrange};
use super::outlook::Outlook;
use super::pen::{Pen, Recording, Setting};
use super::refuge::Refuges;
use super::state::{ByRegister, Flags, Pair, State, members};
use crate::steps::{Byte, Cell, Step, Word};

/// One way of doing a step: where its inputs must be, and where its outputs end up.
#[derive(Clone, Copy)]
pub struct Form {
    demand: Demand,
    results: ByRegister,
    /// `None` leaves them to the code, which most often leaves them alone.
    flags: Option<Flags>,
    /// Two inputs were asked for in one register.
    is_impossible: bool,
}

impl Form {
    pub const NEW: Self = Self {
        demand: Demand::NONE,
        results: ByRegister::EMPTY,
        flags: None,
        is_impossible: false,
    };

    pub fn want(mut self, register: Reg8, byte: Byte) -> Self {
        self.is_impossible |= self.demand.wanted.get(register).is_some_and(|other| other != byte);
        self.demand.wanted.set(register, Some(byte));
        self
    }

    pub fn want_word(self, pair: Pair, word: Word) -> Self {
        self.want(pair.halves[0], word[0]).want(pair.halves[1], word[1])
    }

    pub fn flush(mut self, cells: impl Iterator<Item = Cell>) -> Self {
        cells.for_each(|cell| self.demand.stored.add(cell));
        self
    }

    pub fn clobber(mut self, registers: impl Into<RegSet>) -> Self {
        self.demand.doomed |= registers;
        self
    }

    /// Overwrites the registers, with the cells as far as there are any.
    pub fn give(mut self, registers: &[Reg8], cells: &[Cell]) -> Self {
        for (at, &register) in registers.iter().enumerate() {
            self.results.set(register, cells.get(at).copied().map(Byte::Cell));
            self.demand.doomed |= register;
        }
        self
    }

    pub fn flags(self, flags: Flags) -> Self {
        Self { flags: Some(flags), ..self }
    }
}

/// A state that can follow, what getting there costs, and its number among the offers.
pub struct Outcome {
    pub state: State,
    pub cost: f32,
    pub choice: u16,
}

pub enum Purpose<'a> {
    Explore(&'a mut dyn FnMut(Outcome)),
    /// Writes the code of one choice, and leaves the state that follows it.
    Replay {
        choice: u16,
        recording: &'a mut Recording,
        state: &'a mut State,
    },
}

pub struct Offers<'a> {
    pub setting: &'a Setting<'a>,
    pub refuges: Refuges<'a>,
    pub step: &'a Step,
    /// The registers with nothing in them that is wanted after the step.
    pub spare: RegSet,
    /// What the others hold.
    kept: Cells,
    purpose: Purpose<'a>,
    count: u16,
}

impl<'a> Offers<'a> {
    pub fn new(
        setting: &'a Setting<'a>,
        refuges: Refuges<'a>,
        step: &'a Step,
        purpose: Purpose<'a>,
    ) -> Self {
        let spare = RegSet::BC | RegSet::DE | RegSet::HL | Reg8::A;
        let mut offers =
            Self { setting, refuges, step, spare, kept: Cells::NONE, purpose, count: 0 };
        for (register, cell) in offers.state().cells() {
            if offers.survives(cell) {
                offers.spare = offers.spare - register;
                offers.kept.add(cell);
            }
        }
        offers
    }

    pub fn state(&self) -> &'a State {
        self.refuges.state
    }

    fn outlook(&self) -> &'a Outlook {
        self.refuges.outlook
    }

    /// Whether the value that the cell has now is wanted after the step.
    pub fn survives(&self, cell: Cell) -> bool {
        self.outlook().is_live(cell) && !self.step.outputs.contains(&cell)
    }

    pub fn offer(&mut self, mut form: Form, code: &dyn Fn(&mut Pen)) {
        if form.is_impossible {
            return;
        }
        let state = self.state();
        form.demand.kept = self.kept;
        let endangered = self.refuges.endangered(&form.demand);
        self.with_refuges(&form, &endangered, RegSet::NONE, code);
        let overwritten = form.demand.doomed | form.demand.wanted.taken();
        let is_worth_pushing = |pair: &Pair| {
            let mut cells = pair.halves.iter().filter_map(|&register| state.cell(register));
            !form.results.taken().intersects(pair.set())
                && cells.any(|cell| endangered.contains(&cell))
        };
        let pushed = Pair::ALL.iter().filter(|pair| is_worth_pushing(pair));
        let pushed = pushed.fold(RegSet::NONE, |set, pair| set | pair.set());
        // Popping would undo a form that only sets registers up for the node's exit.
        if pushed.intersects(overwritten) && !form.demand.doomed.is_empty() {
            let on_stack = |cell: &Cell| state.holders(*cell).intersects(pushed);
            let kept = std::mem::replace(&mut form.demand.kept, Cells::NONE);
            kept.iter().filter(|cell| !on_stack(cell)).for_each(|&cell| form.demand.kept.add(cell));
            form.demand.doomed |= pushed;
            self.with_refuges(&form, &self.refuges.endangered(&form.demand), pushed, code);
        }
    }

    fn with_refuges(
        &mut self,
        form: &Form,
        endangered: &[Cell],
        pushed: RegSet,
        code: &dyn Fn(&mut Pen),
    ) {
        let Self { setting, refuges, step, purpose, count, .. } = self;
        refuges.each(&form.demand, endangered, &mut |demand| {
            let choice = std::mem::replace(count, *count + 1);
            let perform = |pen: &mut Pen| {
                perform(pen, form, demand, pushed, step, code);
                pen.state.keep_only(|cell| refuges.outlook.is_live(cell));
            };
            match purpose {
                Purpose::Explore(visit) => {
                    let mut pen = Pen::new(setting, *refuges.state, None);
                    perform(&mut pen);
                    visit(Outcome {
                        state: pen.state,
                        cost: pen.cost(refuges.outlook.frequency),
                        choice,
                    });
                }
                Purpose::Replay { choice: chosen, recording, state } if *chosen == choice => {
                    let mut pen = Pen::new(setting, *refuges.state, Some(recording));
                    perform(&mut pen);
                    **state = pen.state;
                }
                Purpose::Replay { .. } => {}
            }
        });
    }
}

fn perform(
    pen: &mut Pen,
    form: &Form,
    demand: &Demand,
    pushed: RegSet,
    step: &Step,
    code: &dyn Fn(&mut Pen),
) {
    let before = pen.state;
    let pairs = Pair::ALL.into_iter().filter(|pair| pushed.contains(pair.set()));
    pairs.clone().for_each(|pair| pen.emit(Instruction::Push(pair.name)));
    arrange(pen, demand);
    code(pen);
    pen.state.forget(demand.doomed);
    pairs.rev().for_each(|pair| pen.emit(Instruction::Pop(pair.name)));
    for register in members(pushed) {
        pen.state.copy(register, &before, register);
        // Copies of one cell must agree on whether it is dirty.
        if let Some(cell) = before.cell(register).filter(|_| before.dirty.contains(register)) {
            let is_stored = demand.stored.contains(&cell);
            let holders = pen.state.holders(cell);
            pen.state.dirty =
                if is_stored { pen.state.dirty - holders } else { pen.state.dirty | holders };
        }
    }
    let flags = form.flags.unwrap_or(pen.state.flags);
    pen.state.flags = flags;
    pen.state.overwrite(&step.outputs);
    if matches!(form.flags, Some(Flags::Of(_))) {
        pen.state.flags = flags;
    }
    for register in members(form.results.taken()) {
        pen.state.set(register, form.results.get(register), true);
    }
}
