//! Products and quotients: shifts and adds for a constant factor, else the narrowest routine.

use msxc_ir::{Binary, Operand, Type};
use msxc_z80::Alu;

use super::Lowering;
use crate::steps::{Byte, Word, as_number};

/// Outside hot code, a longer run of shifts and adds gives way to a call.
const MOST_COLD_TERMS: usize = 7;

/// What to add after each doubling, from the top digit down. A run of ones becomes a subtraction.
fn signed_digits(factor: u16, ty: Type) -> Vec<i8> {
    let mut digits = Vec::new();
    let mut rest = u32::from(factor);
    while rest != 0 && digits.len() < ty.bits().into() {
        // Subtracting words costs twice as much as adding them, so short runs stay.
        let run = if ty == Type::Byte { 0b111 } else { 0b1111 };
        let digit = if rest & run == run { -1 } else { (rest & 1) as i8 };
        digits.push(digit);
        rest = rest.wrapping_add_signed(-i32::from(digit)) >> 1;
    }
    digits.into_iter().rev().skip_while(|&digit| digit == 0).collect()
}

impl Lowering<'_> {
    pub(super) fn multiply(&mut self, left: Operand, right: Operand) -> Word {
        let ty = self.function.type_of(left);
        let (mut left, mut right) = (self.word(left), self.word(right));
        if as_number(&left).is_some() || (left[1] == Byte::ZERO && as_number(&right).is_none()) {
            (left, right) = (right, left);
        }
        if let Some(factor) = as_number(&right) {
            let digits = signed_digits(factor, ty);
            let terms = digits.len() + digits.iter().filter(|&&digit| digit != 0).count();
            if self.is_hot() || terms <= MOST_COLD_TERMS + 2 || factor.is_power_of_two() {
                return self.scale(left, &digits, ty);
            }
        }
        let product = match (left, right) {
            ([a, Byte::ZERO], [b, Byte::ZERO]) => self.call_helper("multiply_8", &[a, b]),
            ([byte, Byte::ZERO], word) | (word, [byte, Byte::ZERO]) => {
                self.call_helper("multiply_16_8", &[word[0], word[1], byte])
            }
            _ => self.call_helper("multiply_16", &[left, right].concat()),
        };
        product[0]
    }

    fn scale(&mut self, word: Word, digits: &[i8], ty: Type) -> Word {
        let mut product = Byte::word(0);
        let mut doublings = 0;
        for &digit in digits {
            doublings += 1;
            if digit == 0 {
                continue;
            }
            product = self.doubled(product, std::mem::take(&mut doublings), ty);
            product = match (ty, digit) {
                (Type::Word, 1) => self.add_words(product, word),
                (Type::Word, _) => self.subtract_words(product, word),
                (Type::Byte, 1) => [self.alu(Alu::Add, product[0], word[0]), Byte::ZERO],
                (Type::Byte, _) => [self.alu(Alu::Sub, product[0], word[0]), Byte::ZERO],
            };
        }
        self.doubled(product, doublings, ty)
    }

    fn doubled(&mut self, word: Word, times: u8, ty: Type) -> Word {
        match (ty, as_number(&word)) {
            (_, Some(number)) => Byte::word(Binary::ShiftLeft.evaluate(ty, number, times.into())),
            (Type::Word, _) => self.shift_left(word, times),
            (Type::Byte, _) => {
                let [cell, _] = self.fresh();
                [self.shift_byte(cell, Binary::ShiftLeft, word[0], times), Byte::ZERO]
            }
        }
    }

    /// Gives the result that `operator` asks for, and keeps the other for whoever wants it next.
    pub(super) fn divide(&mut self, operator: Binary, left: Operand, right: Operand) -> Word {
        let signed = matches!(operator, Binary::DivideSigned | Binary::RemainderSigned);
        let is_byte = self.function.type_of(left) == Type::Byte;
        let (mut dividend, mut divisor) = (self.word(left), self.word(right));
        if signed && is_byte {
            (dividend, divisor) = (self.sign_extend(dividend[0]), self.sign_extend(divisor[0]));
        }
        // Dividing by zero gives all ones and the whole dividend, which a byte cannot hold.
        let never_zero = as_number(&divisor).is_some_and(|number| number != 0);
        let ([low, high], [by, by_high]) = (dividend, divisor);
        let results = if signed {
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
