//! Quotients and remainders: shifts or a product for a constant divisor, else the narrowest routine.

use msxc_ir::{Binary, Operand, Type};
use msxc_z80::{Alu, Condition as Flag, Instruction, Reg8};

use super::{Label, Lowering, lines};
use crate::steps::{Action, Byte, Exact, Word, as_number};

/// The least `shift`, and a factor, such that `byte * factor >> shift` is `byte / divisor`.
fn reciprocal(divisor: u8) -> Option<(u16, u8)> {
    (8..16).find_map(|shift| {
        let factor = (1u32 << shift).div_ceil(divisor.into());
        let is_exact = (0..256).all(|byte| (byte * factor) >> shift == byte / u32::from(divisor));
        (factor <= 256 && is_exact).then_some((factor as u16, shift))
    })
}

impl Lowering<'_> {
    /// What needs no routine.
    fn divide_by_number(&mut self, operator: Binary, dividend: Word, divisor: u16) -> Option<Word> {
        let [cell, _] = self.fresh();
        match (operator, dividend) {
            (Binary::DivideSigned, _) if divisor.is_power_of_two() && divisor <= 256 => {
                // A shift rounds down, so a negative dividend is first moved up.
                let sign = self.sign_into(cell, dividend[1]);
                let bias = self.alu(Alu::And, sign, Byte::Constant((divisor - 1) as u8));
                let moved = self.add_words(dividend, [bias, Byte::ZERO]);
                Some(self.shift_right(Binary::ShiftRightSigned, moved, divisor.ilog2() as u8))
            }
            (Binary::Divide, [_, Byte::ZERO]) if self.is_hot() => {
                let (factor, shift) = reciprocal(u8::try_from(divisor).ok().filter(|&by| by > 1)?)?;
                let [_, high] = self.scale(dividend, factor, Type::Word);
                Some([self.shift_byte(cell, Binary::ShiftRight, high, shift - 8), Byte::ZERO])
            }
            (Binary::Remainder, [byte, Byte::ZERO]) if self.is_hot() => {
                let divisor = u8::try_from(divisor).ok().filter(|&by| by > 1)?;
                Some([self.reduce(byte, divisor), Byte::ZERO])
            }
            _ => None,
        }
    }

    /// Takes away each doubling of `divisor` that fits, the largest first.
    fn reduce(&mut self, byte: Byte, divisor: u8) -> Byte {
        let mut code = Vec::new();
        for multiple in (0..=divisor.leading_zeros()).rev().map(|times| i32::from(divisor) << times)
        {
            let less = Label(self.fresh_label());
            code.extend(lines![
                Instruction::alu(Alu::Cp, multiple),
                Instruction::Jr(Some(Flag::C), less.target()),
                Instruction::alu(Alu::Sub, multiple),
                &less,
            ]);
        }
        let exact = Exact::new(&[Reg8::A], &[Reg8::A], code);
        self.produce(Action::Exact(Box::new(exact)), &[byte])
    }

    /// Gives the result that `operator` asks for, and keeps the other for whoever wants it next.
    pub(super) fn divide(&mut self, operator: Binary, left: Operand, right: Operand) -> Word {
        let signed = matches!(operator, Binary::DivideSigned | Binary::RemainderSigned);
        let is_byte = self.function.type_of(left) == Type::Byte;
        let (mut dividend, mut divisor) = (self.word(left), self.word(right));
        if signed && is_byte {
            (dividend, divisor) = (self.sign_extend(dividend[0]), self.sign_extend(divisor[0]));
        }
        if let Some(result) =
            as_number(&divisor).and_then(|by| self.divide_by_number(operator, dividend, by))
        {
            return result;
        }
        // Dividing by zero gives all ones and the whole dividend, which a byte cannot hold.
        let never_zero = as_number(&divisor).is_some_and(|number| number != 0);
        let ([low, high], [by, by_high]) = (dividend, divisor);
        let results = if operator == Binary::DivideSigned && by_high == Byte::ZERO {
            return self.call_helper("divide_signed_16_8", &[low, high, by])[0];
        } else if signed {
            self.call_helper("divide_signed_16", &[dividend, divisor].concat())
        } else if high == Byte::ZERO && by_high == Byte::ZERO && (is_byte || never_zero) {
            self.call_helper("divide_8", &[low, by])
        } else if by_high == Byte::ZERO && (never_zero || operator == Binary::Divide) {
            let results = self.call_helper("divide_16_8", &[low, high, by]);
            if !never_zero {
                return results[0];
            }
            results
        } else {
            self.call_helper("divide_16", &[dividend, divisor].concat())
        };
        let operators = match signed {
            true => [Binary::DivideSigned, Binary::RemainderSigned],
            false => [Binary::Divide, Binary::Remainder],
        };
        for (each, result) in operators.into_iter().zip(&results) {
            self.computed.insert((each, left, right), (*result, self.block));
        }
        results[usize::from(operator == operators[1])]
    }
}
