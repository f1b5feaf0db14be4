//! Shifts, by the shortest of the Z80's many ways.

use msxc_ir::{Binary, Operand, Type};
use msxc_z80::{Alu, Instruction, Line, Plain, Reg8, Reg16, Shift};

use super::bytes::on_a;
use super::{Label, Lowering, exact, lines};
use crate::steps::{Action, Byte, Cell, Word, as_number};

fn repeated(lines: Vec<Line>, times: u8) -> Vec<Line> {
    (0..times).flat_map(|_| lines.iter().cloned()).collect()
}

fn rotation_left(by: u8) -> Vec<Line> {
    if by <= 4 { repeated(lines![Plain::Rlca], by) } else { repeated(lines![Plain::Rrca], 8 - by) }
}

fn masked(mut lines: Vec<Line>, mask: u8) -> Vec<Line> {
    lines.extend(lines![Instruction::alu(Alu::And, mask)]);
    lines
}

fn shift_of(shift: Shift, register: Reg8) -> Instruction {
    Instruction::Shift(shift, register.into())
}

const DOUBLE_HL: Instruction = Instruction::Alu16(Alu::Add, Reg16::Hl, Reg16::Hl);
const HL: [Reg8; 2] = [Reg8::L, Reg8::H];

impl Lowering<'_> {
    pub(super) fn shift(&mut self, operator: Binary, operand: Operand, count: Operand) -> Word {
        let (ty, word, count) =
            (self.function.type_of(operand), self.word(operand), self.byte(count));
        let Byte::Constant(by) = count else {
            return self.shift_in_loop(operator, ty, word, count);
        };
        if let Some(number) = as_number(&word) {
            return Byte::word(operator.evaluate(ty, number, by.into()));
        }
        let [cell, _] = self.fresh();
        match (ty, operator) {
            (Type::Byte, _) => [self.shift_byte(cell, operator, word[0], by), Byte::ZERO],
            (Type::Word, Binary::ShiftLeft) => self.shift_left(word, by),
            (Type::Word, _) => self.shift_right(operator, word, by),
        }
    }

    pub(super) fn shift_byte(&mut self, cell: Cell, operator: Binary, byte: Byte, by: u8) -> Byte {
        let double = lines![Instruction::alu(Alu::Add, Reg8::A)];
        let action = match (operator, byte, by) {
            (_, _, 0) => return byte,
            (_, Byte::Constant(number), _) => {
                return Byte::Constant(
                    operator.evaluate(Type::Byte, number.into(), by.into()) as u8
                );
            }
            (Binary::ShiftRightSigned, _, 7..) => return self.sign_into(cell, byte),
            (_, _, 8..) => return Byte::ZERO,
            (Binary::ShiftLeft, _, 1) => Action::Shift(Shift::Sla),
            (Binary::ShiftLeft, _, ..6) => on_a(repeated(double, by)),
            (Binary::ShiftLeft, ..) => on_a(masked(rotation_left(by), 0xFF << by)),
            (Binary::ShiftRight, _, 1) => Action::Shift(Shift::Srl),
            (Binary::ShiftRight, ..) => on_a(masked(rotation_left(8 - by), 0xFF >> by)),
            (_, _, 1) => Action::Shift(Shift::Sra),
            _ => on_a(repeated(lines![shift_of(Shift::Sra, Reg8::A)], by)),
        };
        self.push(action, &[byte], &[cell]);
        Byte::Cell(cell)
    }

    fn rotate_left_into(&mut self, cell: Cell, byte: Byte, by: u8) -> Byte {
        self.push(on_a(rotation_left(by)), &[byte], &[cell]);
        Byte::Cell(cell)
    }

    pub(super) fn shift_left(&mut self, word: Word, by: u8) -> Word {
        let ([low, high], cells) = (word, self.fresh());
        match by {
            0 => return word,
            8.. => return [Byte::ZERO, self.shift_byte(cells[1], Binary::ShiftLeft, low, by - 8)],
            _ if low == Byte::ZERO => {
                return [low, self.shift_byte(cells[1], Binary::ShiftLeft, high, by)];
            }
            _ => {}
        }
        let doublings = exact(&HL, &HL, repeated(lines![DOUBLE_HL], by));
        if by == 1 {
            self.either(doublings, &word, &cells, |this| {
                this.push(Action::Shift(Shift::Sla), &[low], &cells[..1]);
                this.push(Action::Shift(Shift::Rl), &[high], &cells[1..]);
            });
        } else if high == Byte::ZERO {
            self.either(doublings, &word, &cells, |this| {
                let [spare, _] = this.fresh();
                let rotated = this.rotate_left_into(spare, low, by);
                this.alu_into(cells[0], Alu::And, rotated, Byte::Constant(0xFF << by));
                this.alu_into(cells[1], Alu::And, rotated, Byte::Constant(!(0xFF << by)));
            });
        } else {
            self.push(doublings, &word, &cells);
        }
        cells.map(Byte::Cell)
    }

    pub(super) fn shift_right(&mut self, operator: Binary, word: Word, by: u8) -> Word {
        let ([low, high], cells) = (word, self.fresh());
        let signed = operator == Binary::ShiftRightSigned;
        let top = if signed { Shift::Sra } else { Shift::Srl };
        match by {
            0 => return word,
            8.. => {
                let fill = if signed { self.sign_into(cells[1], high) } else { Byte::ZERO };
                return [self.shift_byte(cells[0], operator, high, by - 8), fill];
            }
            _ if high == Byte::ZERO => {
                return [self.shift_byte(cells[0], Binary::ShiftRight, low, by), high];
            }
            1 => {
                self.push(Action::Shift(top), &[high], &cells[1..]);
                self.push(Action::Shift(Shift::Rr), &[low], &cells[..1]);
            }
            _ if matches!(high, Byte::Constant(_)) || matches!(low, Byte::Constant(_)) => {
                let low = self.funnel(cells[0], word, by);
                return [low, self.shift_byte(cells[1], operator, high, by)];
            }
            _ => {
                let registers = [Reg8::A, Reg8::H];
                let halvings = repeated(lines![shift_of(top, Reg8::H), Plain::Rra], by);
                self.either(exact(&registers, &registers, halvings), &word, &cells, |this| {
                    this.funnel(cells[0], word, by);
                    this.shift_byte(cells[1], operator, high, by);
                });
            }
        }
        cells.map(Byte::Cell)
    }

    /// The low byte of a word shifted right by 1 to 7.
    fn funnel(&mut self, cell: Cell, [low, high]: Word, by: u8) -> Byte {
        let difference = self.alu(Alu::Xor, low, high);
        let kept = self.alu(Alu::And, difference, Byte::Constant(0xFF << by));
        let mixed = self.alu(Alu::Xor, kept, high);
        self.rotate_left_into(cell, mixed, 8 - by)
    }

    fn shift_in_loop(&mut self, operator: Binary, ty: Type, word: Word, count: Byte) -> Word {
        let top = if operator == Binary::ShiftRight { Shift::Srl } else { Shift::Sra };
        let (registers, body) = match (ty, operator) {
            (Type::Byte, Binary::ShiftLeft) => {
                (&[Reg8::A][..], lines![Instruction::alu(Alu::Add, Reg8::A)])
            }
            (Type::Byte, _) => (&[Reg8::A][..], lines![shift_of(top, Reg8::A)]),
            (Type::Word, Binary::ShiftLeft) => (&HL[..], lines![DOUBLE_HL]),
            (Type::Word, _) => {
                (&HL[..], lines![shift_of(top, Reg8::H), shift_of(Shift::Rr, Reg8::L)])
            }
        };
        let (again, test) = (Label(self.fresh_label()), Label(self.fresh_label()));
        let enter =
            lines![Instruction::Inc(Reg8::B.into()), Instruction::Jr(None, test.target()), &again];
        let lines = [enter, body, lines![&test, Instruction::Djnz(again.target())]].concat();
        let (size, cells) = (registers.len(), self.fresh());
        let action = exact(&[registers, &[Reg8::B]].concat(), registers, lines);
        self.push(action, &[&word[..size], &[count]].concat(), &cells[..size]);
        cells.map(Byte::Cell)
    }
}
