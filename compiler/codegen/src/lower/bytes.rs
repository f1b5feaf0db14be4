//! Arithmetic on single bytes, with constants folded away.

use msxc_ir::{Binary, Operand, Type};
use msxc_z80::{Alu, Instruction, Line, Plain, Reg8};

use super::{Lowering, exact, lines};
use crate::steps::{Action, Byte, Cell};

impl Lowering<'_> {
    /// Folds a load into the operation where one of the operands is still in memory.
    pub(super) fn alu_on(&mut self, alu: Alu, left: Operand, right: Operand) -> Byte {
        let swap = alu != Alu::Sub && self.deferred_load(right).is_none();
        let (kept, loaded) = if swap { (right, left) } else { (left, right) };
        match self.deferred_load(loaded).filter(|_| kept.as_constant().is_none()) {
            Some(place) => {
                let (left, [cell, _]) = (self.byte(kept), self.fresh());
                self.alu_pointed(alu, left, place, &[cell]);
                Byte::Cell(cell)
            }
            None => {
                let (left, right) = (self.byte(left), self.byte(right));
                self.alu(alu, left, right)
            }
        }
    }

    /// `add`, `sub`, `and`, `or` or `xor`, for its result alone.
    pub(super) fn alu(&mut self, alu: Alu, left: Byte, right: Byte) -> Byte {
        let [cell, _] = self.fresh();
        self.alu_into(cell, alu, left, right)
    }

    /// Gives `cell`, unless the result is at hand without it.
    pub(super) fn alu_into(&mut self, cell: Cell, alu: Alu, left: Byte, right: Byte) -> Byte {
        use Byte::Constant;
        let (action, inputs) = match (alu, left, right) {
            (_, Constant(a), Constant(b)) => {
                return Constant(operator(alu).evaluate(Type::Byte, a.into(), b.into()) as u8);
            }
            (Alu::Sub, _, Constant(b)) => {
                return self.alu_into(cell, Alu::Add, left, Constant(b.wrapping_neg()));
            }
            (Alu::Sub, Constant(0xFF), _) => return self.alu_into(cell, Alu::Xor, right, left),
            (Alu::Sub, ..) => (Action::Alu(alu), vec![left, right]),
            (_, Constant(_), _) => return self.alu_into(cell, alu, right, left),
            (Alu::And, _, Constant(0)) | (Alu::Or, _, Constant(0xFF)) => return right,
            (Alu::And, _, Constant(0xFF)) | (Alu::Add | Alu::Or | Alu::Xor, _, Constant(0)) => {
                return left;
            }
            (Alu::Xor, _, Constant(0xFF)) => (on_a(lines![Plain::Cpl]), vec![left]),
            (Alu::Add, _, Constant(by @ (1 | 2 | 254 | 255))) => {
                (Action::Bump(by as i8), vec![left])
            }
            _ => (Action::Alu(alu), vec![left, right]),
        };
        self.push(action, &inputs, &[cell]);
        Byte::Cell(cell)
    }

    /// A sum that the block may well want again, as the index of neighbouring elements is.
    pub(super) fn shared_sum(&mut self, left: Byte, right: Byte) -> Byte {
        if let Some(&sum) = self.nearby.sums.get(&(left, right)) {
            return sum;
        }
        let sum = self.alu(Alu::Add, left, right);
        self.nearby.sums.insert((left, right), sum);
        sum
    }

    /// 0 or 255, by the byte's top bit.
    pub(super) fn sign_into(&mut self, cell: Cell, byte: Byte) -> Byte {
        if let Byte::Constant(number) = byte {
            return Byte::Constant((number as i8 >> 7) as u8);
        }
        self.push(
            on_a(lines![Instruction::alu(Alu::Add, Reg8::A), Instruction::alu(Alu::Sbc, Reg8::A)]),
            &[byte],
            &[cell],
        );
        Byte::Cell(cell)
    }
}

pub fn on_a(lines: Vec<Line>) -> Action {
    exact(&[Reg8::A], &[Reg8::A], lines)
}

fn operator(alu: Alu) -> Binary {
    match alu {
        Alu::Add | Alu::Adc => Binary::Add,
        Alu::Sub | Alu::Sbc | Alu::Cp => Binary::Subtract,
        Alu::And => Binary::And,
        Alu::Or => Binary::Or,
        Alu::Xor => Binary::Xor,
    }
}
