//! Products: shifts and adds for a constant factor, else the narrowest routine.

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
                return self.scale(left, factor, ty);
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

    pub(super) fn scale(&mut self, word: Word, factor: u16, ty: Type) -> Word {
        let mut product = Byte::word(0);
        let mut doublings = 0;
        for digit in signed_digits(factor, ty) {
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
}
