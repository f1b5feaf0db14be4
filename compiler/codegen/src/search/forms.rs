//! The instructions that can do each kind of step.

use msxc_z80::{Alu, BitOp, Instruction, Operand, Plain, Reg8, Reg16, RegSet, Shift};

use super::offer::{Form, Offers};
use super::pen::Pen;
use super::state::{Flags, Pair, members};
use crate::code::Piece;
use crate::debug::Note;
use crate::steps::{Action, Byte, Cell, Exact, Spot, Word};
use Reg8::A;

const AT_HL: Operand = Operand::At(Reg16::Hl);

fn nothing(_: &mut Pen) {}

fn bump(pen: &mut Pen, operand: Operand, by: i8) {
    for _ in 0..by.unsigned_abs() {
        let operand = operand.clone();
        pen.emit(if by > 0 { Instruction::Inc(operand) } else { Instruction::Dec(operand) });
    }
}

impl Offers<'_> {
    pub fn offer_all(&mut self) {
        let step = self.step;
        match (&step.action, &step.inputs[..], &step.outputs[..]) {
            (Action::Copy, &[byte], &[cell]) => {
                for register in members(self.places_for(byte, cell) | A) {
                    self.offer(Form::NEW.want(register, byte).give(&[register], &[cell]), &nothing);
                }
            }
            (Action::Copy, &[low, high], cells) => self.copy_word([low, high], cells),
            (Action::Copy | Action::Adopt, ..) => self.offer(Form::NEW, &nothing),
            (Action::Flush, ..) => self.offer(Form::NEW.flush(step.uses()), &nothing),
            (&Action::Load(spot), _, cells) => self.load(spot, cells),
            (&Action::Store(spot), bytes, _) => self.store(spot, bytes),
            (Action::LoadPointed, &[low, high], &[cell]) => self.load_pointed([low, high], cell),
            (Action::StorePointed, &[byte, low, high], _) => self.store_pointed(byte, [low, high]),
            (&Action::BumpPointed(by), &[low, high], _) => {
                let form = Form::NEW.want_word(Pair::HL, [low, high]).flags(Flags::Unknown);
                self.offer(form, &|pen| bump(pen, AT_HL, by));
            }
            (&Action::Alu(alu), &[left, right], _) => self.alu(alu, left, right),
            (&Action::AluPointed(alu), &[left, low, high], _) => {
                let form = self.alu_form(alu, left).want_word(Pair::HL, [low, high]);
                self.offer(form, &|pen| pen.emit(Instruction::Alu(alu, AT_HL)));
            }
            (Action::Equal, &[left, right], _) => self.equal(left, right),
            (Action::Test, &[byte], _) => self.test(byte),
            (&Action::Bit(bit), &[byte], _) => {
                let register = members(self.state().holds.with(byte)).next().unwrap_or(A);
                let test = Instruction::Bit(BitOp::Bit, bit.into(), register.into());
                let form = Form::NEW.want(register, byte).flags(Flags::Unknown);
                self.offer(form, &|pen| pen.emit(test.clone()));
            }
            (&Action::Bump(by), &[byte], &[cell]) => self.bump_byte(byte, cell, by),
            (&Action::Bump(by), &[low, high], cells) => {
                for pair in self.pairs_for([low, high], true) {
                    let form = Form::NEW.want_word(pair, [low, high]).give(&pair.halves, cells);
                    self.offer(form, &|pen| bump(pen, pair.name.into(), by));
                }
            }
            (&Action::Shift(shift), &[byte], &[cell]) => self.shift(shift, byte, cell),
            (Action::AddWords, &[a, b, c, d], _) => self.words(Alu::Add, [a, b], [c, d]),
            (&Action::FlaggedWords(alu), &[a, b, c, d], _) => self.words(alu, [a, b], [c, d]),
            (Action::Exact(exact), ..) => self.exact(exact),
            (Action::Observe(observation), inputs, _) => {
                self.offer(Form::NEW, &|pen| pen.observe(observation, inputs));
            }
            (&Action::Mark(mark), ..) => {
                let note = || Piece::Note(Note::Mark(mark), RegSet::NONE);
                self.offer(Form::NEW, &|pen| pen.record(note));
            }
            _ => unreachable!("malformed step {step:?}"),
        }
    }

    /// A few registers outside `except` for a new value; an occupied one only if none is spare.
    fn vacancies(&self, cell: Option<Cell>, except: RegSet) -> RegSet {
        let best = self.refuges.ranked(cell, self.spare - except).take(self.refuges.breadth);
        let found = best.fold(RegSet::NONE, |set, register| set | register);
        let wait = |&r: &Reg8| self.state().cell(r).map(|cell| self.refuges.outlook.distance(cell));
        let last_wanted = || members(RegSet::ALL - except).max_by_key(wait).map(RegSet::from);
        if found.is_empty() { last_wanted().unwrap_or(found) } else { found }
    }

    /// Where `cell` might be made from `byte` in place.
    fn places_for(&self, byte: Byte, cell: Cell) -> RegSet {
        let holders = self.state().holds.with(byte);
        let is_reusable =
            !holders.is_empty() && byte.as_cell().is_some_and(|old| !self.survives(old));
        let goal = self.refuges.outlook.goal.holders(cell);
        holders
            | goal
            | if is_reusable { RegSet::NONE } else { self.vacancies(Some(cell), A.into()) }
    }

    /// `hl`, and the other pairs that hold some of the word already or may be worth using.
    fn pairs_for(&self, word: Word, is_changed: bool) -> impl Iterator<Item = Pair> + use<> {
        let (state, spare) = (self.state(), self.spare);
        let is_in_hl = state.matches(Pair::HL, word) == 2;
        let is_kept = word.iter().filter_map(|byte| byte.as_cell()).any(|cell| self.survives(cell));
        let explores = if is_changed {
            !is_in_hl || is_kept
        } else {
            !is_in_hl && !spare.contains(RegSet::HL)
        };
        let suits = |pair: Pair| {
            pair == Pair::HL
                || state.matches(pair, word) > 0
                || explores && spare.contains(pair.set())
        };
        Pair::ALL.map(|pair| suits(pair).then_some(pair)).into_iter().flatten()
    }

    fn copy_word(&mut self, word: Word, cells: &[Cell]) {
        for pair in self.pairs_for(word, true) {
            self.offer(Form::NEW.want_word(pair, word).give(&pair.halves, cells), &nothing);
        }
        if let [Some(low), Some(high)] =
            word.map(|byte| members(self.state().holds.with(byte)).last())
            && low != high
        {
            let form = Form::NEW.want(low, word[0]).want(high, word[1]);
            self.offer(form.give(&[low, high], cells), &nothing);
        }
    }

    fn load(&mut self, spot: Spot, cells: &[Cell]) {
        let mut into = |registers: &[Reg8], target: Operand| {
            self.offer(Form::NEW.give(registers, cells), &|pen| {
                let source = pen.at(spot);
                pen.emit(Instruction::Ld(target.clone(), source));
            });
        };
        match cells.len() {
            1 => into(&[A], A.into()),
            _ => Pair::ALL.iter().for_each(|pair| into(&pair.halves, pair.name.into())),
        }
    }

    fn store(&mut self, spot: Spot, bytes: &[Byte]) {
        let from = |this: &mut Self, form: Form, source: Operand| {
            this.offer(form, &|pen| {
                let target = pen.at(spot);
                pen.emit(Instruction::Ld(target, source.clone()));
            });
        };
        if let &[low, high] = bytes {
            for pair in self.pairs_for([low, high], false) {
                from(self, Form::NEW.want_word(pair, [low, high]), pair.name.into());
            }
            return;
        }
        from(self, Form::NEW.want(A, bytes[0]), A.into());
        if !self.spare.contains(A) && self.state().holds.get(A) != Some(bytes[0]) {
            self.store_pointed(bytes[0], spot.word());
        }
    }

    fn load_pointed(&mut self, address: Word, cell: Cell) {
        for pair in self.pairs_for(address, false) {
            let others =
                if pair == Pair::HL { self.vacancies(Some(cell), A.into()) } else { RegSet::NONE };
            for register in members(others | A) {
                let form = Form::NEW.want_word(pair, address).give(&[register], &[cell]);
                self.offer(form, &|pen| {
                    pen.emit(Instruction::ld(register, Operand::At(pair.name)))
                });
            }
        }
    }

    fn store_pointed(&mut self, byte: Byte, address: Word) {
        let by_hl = Form::NEW.want_word(Pair::HL, address);
        if byte.as_cell().is_none() {
            self.offer(by_hl, &|pen| {
                let value = pen.immediate(byte);
                pen.emit(Instruction::ld(AT_HL, value));
            });
        }
        for register in members(self.state().holds.with(byte) - A) {
            self.offer(by_hl.want(register, byte), &|pen| {
                pen.emit(Instruction::ld(AT_HL, register))
            });
        }
        for pair in self.pairs_for(address, false) {
            let form = Form::NEW.want_word(pair, address).want(A, byte);
            self.offer(form, &|pen| pen.emit(Instruction::ld(Operand::At(pair.name), A)));
        }
    }

    fn alu_form(&self, alu: Alu, left: Byte) -> Form {
        let (form, outputs) = (Form::NEW.want(A, left), &self.step.outputs);
        let form = if alu == Alu::Cp { form } else { form.give(&[A], outputs) };
        form.flags(outputs.first().map_or(Flags::Unknown, |&cell| Flags::Of(cell)))
    }

    fn alu(&mut self, alu: Alu, left: Byte, right: Byte) {
        if alu == Alu::Cp && self.state().flags == Flags::Compared(left, right) {
            return self.offer(Form::NEW, &nothing);
        }
        if (alu, left) == (Alu::Sub, Byte::ZERO) {
            self.offer(self.alu_form(alu, right), &|pen| pen.emit(Plain::Neg));
        }
        let commutes = !matches!(alu, Alu::Sub | Alu::Sbc | Alu::Cp);
        self.alu_either_way(alu, left, right, commutes);
    }

    fn alu_either_way(&mut self, alu: Alu, left: Byte, right: Byte, commutes: bool) {
        let is_in_a = |byte| self.state().holds.get(A) == Some(byte);
        let is_in_place = |a: Byte, other: Byte| {
            is_in_a(a) && (other.as_cell().is_none() || !self.state().holds.with(other).is_empty())
        };
        let (forwards, backwards) = (is_in_place(left, right), is_in_place(right, left));
        if !commutes || !backwards || forwards {
            self.alu_in_order(alu, left, right);
        }
        if commutes && !forwards {
            self.alu_in_order(alu, right, left);
        }
    }

    fn alu_in_order(&mut self, alu: Alu, left: Byte, right: Byte) {
        let mut form = self.alu_form(alu, left);
        if alu == Alu::Cp {
            form = form.flags(Flags::Compared(left, right));
        }
        let holders = if left == right { A.into() } else { self.state().holds.with(right) - A };
        let registers = match (members(holders).next(), right) {
            (Some(register), _) => register.into(),
            (None, Byte::Cell(cell)) => {
                self.vacancies(Some(cell), self.state().holds.with(left) | A)
            }
            (None, _) => {
                return self.offer(form, &|pen| {
                    let value = pen.immediate(right);
                    pen.emit(Instruction::alu(alu, value));
                });
            }
        };
        for register in members(registers) {
            self.offer(form.want(register, right), &|pen| {
                pen.emit(Instruction::alu(alu, register))
            });
        }
        if let Some(cell) =
            right.as_cell().filter(|&cell| !self.state().is_dirty(cell) && holders.is_empty())
        {
            let form = form.want_word(Pair::HL, self.setting.home(cell).word());
            self.offer(form, &|pen| pen.emit(Instruction::Alu(alu, AT_HL)));
        }
    }

    fn equal(&mut self, left: Byte, right: Byte) {
        if [Flags::Compared(left, right), Flags::Compared(right, left)]
            .contains(&self.state().flags)
        {
            return self.offer(Form::NEW, &nothing);
        }
        self.alu_either_way(Alu::Cp, left, right, true);
        if let Byte::Constant(number @ (1 | 255)) = right {
            let register = members(self.state().holds.with(left)).next().unwrap_or(A);
            let form = Form::NEW.want(register, left).clobber(register).flags(Flags::Unknown);
            self.offer(form, &|pen| bump(pen, register.into(), -(number as i8)));
        }
    }

    fn test(&mut self, byte: Byte) {
        let flags = byte.as_cell().map_or(Flags::Unknown, Flags::Of);
        if flags != Flags::Unknown && self.state().flags == flags {
            return self.offer(Form::NEW, &nothing);
        }
        self.offer(Form::NEW.want(A, byte).flags(flags), &|pen| {
            pen.emit(Instruction::alu(Alu::Or, A))
        });
        if let Some(register @ (Reg8::B | Reg8::C | Reg8::D | Reg8::E | Reg8::H | Reg8::L)) =
            members(self.state().holds.with(byte)).next()
        {
            self.offer(Form::NEW.want(register, byte).flags(flags), &|pen| {
                bump(pen, register.into(), 1);
                bump(pen, register.into(), -1);
            });
        }
    }

    fn bump_byte(&mut self, byte: Byte, cell: Cell, by: i8) {
        let flagged = Form::NEW.flags(Flags::Of(cell));
        let counts_down =
            if by == -1 && self.spare.contains(Reg8::B) { RegSet::B } else { RegSet::NONE };
        for register in members(self.places_for(byte, cell) | A | counts_down) {
            self.offer(flagged.want(register, byte).give(&[register], &[cell]), &|pen| match (
                register, by,
            ) {
                (A, 2 | -2) => pen.emit(Instruction::alu(Alu::Add, by as u8)),
                (Reg8::B, -1) => {
                    bump(pen, register.into(), by);
                    // A jump after it becomes `djnz`.
                    pen.favour(2);
                }
                _ => bump(pen, register.into(), by),
            });
        }
        let home = self.setting.home(cell);
        if byte
            .as_cell()
            .is_some_and(|old| self.setting.home(old) == home && !self.state().is_dirty(old))
        {
            self.offer(flagged.want_word(Pair::HL, home.word()), &|pen| bump(pen, AT_HL, by));
        }
    }

    fn shift(&mut self, shift: Shift, byte: Byte, cell: Cell) {
        for register in members(self.places_for(byte, cell) | A) {
            let (instruction, flags) = match (register, shift) {
                (A, Shift::Sla) => (Instruction::alu(Alu::Add, A), Flags::Of(cell)),
                (A, Shift::Rl) => (Plain::Rla.into(), Flags::Unknown),
                (A, Shift::Rr) => (Plain::Rra.into(), Flags::Unknown),
                _ => (Instruction::Shift(shift, register.into()), Flags::Of(cell)),
            };
            let form = Form::NEW.want(register, byte).give(&[register], &[cell]).flags(flags);
            self.offer(form, &|pen| pen.emit(instruction.clone()));
        }
    }

    fn words(&mut self, alu: Alu, left: Word, right: Word) {
        let orders = if alu == Alu::Sbc || left == right { 1 } else { 2 };
        for (first, second) in [(left, right), (right, left)].into_iter().take(orders) {
            let pairs: &[Pair] = if first == second { &[Pair::HL] } else { &[Pair::DE, Pair::BC] };
            for &pair in pairs {
                let form = Form::NEW.want_word(Pair::HL, first).want_word(pair, second);
                self.offer(
                    form.give(&Pair::HL.halves, &self.step.outputs).flags(Flags::Unknown),
                    &|pen| {
                        if alu != Alu::Add {
                            pen.emit(Instruction::alu(Alu::Or, A));
                        }
                        pen.emit(Instruction::Alu16(alu, Reg16::Hl, pair.name));
                    },
                );
            }
        }
    }

    fn exact(&mut self, exact: &Exact) {
        let inputs = exact.inputs.iter().zip(&self.step.inputs);
        let form = inputs.fold(Form::NEW, |form, (&register, &byte)| form.want(register, byte));
        let form = form.give(&exact.outputs, &self.step.outputs).clobber(exact.writes);
        self.offer(form, &|pen| pen.emit_exact(exact));
    }
}
