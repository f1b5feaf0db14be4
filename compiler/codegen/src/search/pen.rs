//! Writes instructions while following their effect on the state and adding up their cost.

use std::sync::LazyLock;

use msxc_ir::Table;
use msxc_source::Span;
use msxc_z80::{Expr, Instruction, Line, Operand, Reg8, RegSet};

use super::state::{Flags, State, members};
use crate::code::{Code, Piece};
use crate::cost::cost;
use crate::debug::{Check, Note, Probe};
use crate::frames::slot_label;
use crate::homes::Homes;
use crate::steps::{Byte, Cell, Exact, Local, Observation, Spot, Spots, VideoUse, Word, as_number};

/// What stays the same while one function is searched.
pub struct Setting<'a> {
    pub label: &'a str,
    pub spots: &'a Spots,
    pub homes: &'a Homes,
}

impl Setting<'_> {
    pub fn home(&self, cell: Cell) -> Spot {
        self.homes[cell].map_or(Spot::slot_of(cell), |home| home.spot)
    }
}

pub struct Recording {
    pub code: Vec<Code>,
    pub span: Span,
    /// The locals that need room in the frame.
    pub spilt: Table<Local, bool>,
}

/// The search only counts; the sequence that wins is then written again with a recording.
pub struct Pen<'a> {
    pub setting: &'a Setting<'a>,
    pub state: State,
    pub recording: Option<&'a mut Recording>,
    cycles: u32,
    bytes: u32,
}

impl<'a> Pen<'a> {
    pub fn new(setting: &'a Setting, state: State, recording: Option<&'a mut Recording>) -> Self {
        Self { setting, state, recording, cycles: 0, bytes: 0 }
    }

    pub fn cost(&self, frequency: f32) -> f32 {
        cost(self.cycles as f32, self.bytes as f32, frequency)
    }

    pub fn record(&mut self, piece: impl FnOnce() -> Piece) {
        if let Some(recording) = &mut self.recording {
            recording.code.push(Code { piece: piece(), span: recording.span });
        }
    }

    #[inline(always)]
    fn count(&mut self, instruction: &Instruction) {
        let (cycles, bytes) = instruction.cycles_and_size();
        self.cycles += cycles;
        self.bytes += bytes;
    }

    /// The caller brings the state up to date. Inlined, most prices are worked out in advance.
    #[inline(always)]
    pub fn emit(&mut self, instruction: impl Into<Instruction>) {
        let instruction = instruction.into();
        self.count(&instruction);
        self.record(|| Piece::Instruction(instruction));
    }

    pub fn emit_exact(&mut self, exact: &Exact) {
        let is_plain =
            |line: &Line| matches!(line, Line::Instruction(each) if each.target().is_none());
        if exact.video == VideoUse::None && exact.lines.iter().all(is_plain) {
            exact.instructions().for_each(|instruction| self.emit(instruction.clone()));
        } else {
            exact.instructions().for_each(|instruction| self.count(instruction));
            self.record(|| Piece::Whole(Box::new(exact.clone())));
        }
        if exact.writes.intersects(RegSet::FLAGS) {
            self.state.flags = Flags::Unknown;
        }
    }

    /// Allows for cycles that finishing is likely to save.
    pub fn favour(&mut self, cycles: u32) {
        self.cycles -= cycles;
    }

    pub fn address(&mut self, spot: Spot) -> Expr {
        match (&mut self.recording, spot.as_slot()) {
            (None, _) => Expr::Number(0),
            (Some(_), None) => self.setting.spots.address(spot).clone(),
            (Some(recording), Some(cell)) => {
                recording.spilt[cell.local()] = true;
                Expr::from(slot_label(self.setting.label, cell.local())) + cell.lane() as i32
            }
        }
    }

    pub fn at(&mut self, spot: Spot) -> Operand {
        Operand::Absolute(self.address(spot))
    }

    pub fn at_home(&mut self, cell: Cell) -> Operand {
        self.at(self.setting.home(cell))
    }

    /// Of a byte that is not a cell.
    pub fn immediate(&mut self, byte: Byte) -> Expr {
        match byte {
            Byte::Constant(number) => number.into(),
            Byte::Low(spot) => self.address(spot).low(),
            Byte::High(spot) => self.address(spot).high(),
            Byte::Cell(_) => unreachable!("a cell is not known in advance"),
        }
    }

    /// Of a word that holds no cell.
    pub fn immediate_word(&mut self, word: Word) -> Expr {
        match (word, as_number(&word)) {
            (_, Some(number)) => number.into(),
            ([Byte::Low(spot), Byte::High(same)], _) if spot == same => self.address(spot),
            _ if self.recording.is_none() => Expr::Number(0),
            ([low, high], _) => {
                let page =
                    Expr::binary(msxc_z80::BinaryOp::Multiply, self.immediate(high), 256.into());
                page + self.immediate(low)
            }
        }
    }

    pub fn copy(&mut self, to: Reg8, from: Reg8) {
        // Most of what the search tries is moves, and they all cost the same.
        static PRICE: LazyLock<(u32, u32)> =
            LazyLock::new(|| Instruction::ld(Reg8::A, Reg8::B).cycles_and_size());
        (self.cycles, self.bytes) = (self.cycles + PRICE.0, self.bytes + PRICE.1);
        self.record(|| Piece::Instruction(Instruction::ld(to, from)));
        self.state.copy(to, &{ self.state }, from);
    }

    pub fn observe(&mut self, observation: &Observation, inputs: &[Byte]) {
        let Some(span) = self.recording.as_ref().map(|recording| recording.span) else { return };
        let mut reads = RegSet::NONE;
        let probes: Vec<Probe> = inputs.iter().map(|&byte| self.probe(byte, &mut reads)).collect();
        let mut probes = probes.into_iter();
        let mut next = || probes.next().expect("an input for each byte");
        let operands = (observation.pointed.iter())
            .map(
                |&pointed| if pointed { Probe::Memory(Box::new([next(), next()])) } else { next() },
            )
            .collect();
        let Observation { test, negated, fault, .. } = *observation;
        self.record(|| {
            Piece::Note(Note::Check(Check { fault, span, test, negated, operands }), reads)
        });
    }

    fn probe(&mut self, byte: Byte, reads: &mut RegSet) -> Probe {
        let Byte::Cell(cell) = byte else { return Probe::Constant(self.immediate(byte)) };
        match members(self.state.holders(cell)).next() {
            Some(register) => {
                *reads |= register;
                Probe::Register(register)
            }
            None => {
                let home = self.setting.home(cell).word();
                Probe::Memory(Box::new(home.map(|byte| Probe::Constant(self.immediate(byte)))))
            }
        }
    }
}
