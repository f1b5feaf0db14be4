//! Arithmetic by the runtime's routines, on numbers of any size.

use msxc_decimal::Decimal;
use msxc_ir::{Global, Operand, Type};

use super::Lowerer;
use super::storage::{Form, NUMBER_SIZE};
use crate::expr::{Expr, Op};
use crate::range::Range;
use crate::runtime::Gives;

#[derive(Clone, Copy)]
pub enum Number {
    Constant(Decimal),
    /// An integer.
    Word(Operand),
    /// The address of a number that stays put.
    Stored(Operand),
    /// An address that may be the accumulator's.
    Result(Operand),
}

impl Number {
    fn as_word(self) -> Option<Operand> {
        match self {
            Self::Constant(value) => value.as_i16().map(|word| Operand::Word(word as u16)),
            Self::Word(word) => Some(word),
            Self::Stored(_) | Self::Result(_) => None,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Number {
        match expr.constant() {
            Some(value) => Number::Constant(value),
            None if self.is_stored_number(expr) || !expr.range.is_word() => self.decimal(expr),
            None if expr.range.is_integer() => Number::Word(self.integer(expr, Type::Word)),
            None => {
                let word = self.integer(expr, Type::Word);
                Number::Result(self.ask("number_from_unsigned", &[word]))
            }
        }
    }

    fn is_stored_number(&self, expr: &Expr) -> bool {
        self.home(expr).is_some_and(|home| matches!(home.form, Form::Number(_)))
    }

    pub(super) fn number_address(&mut self, expr: &Expr) -> Operand {
        let number = self.number(expr);
        self.left_operand(number, true)
    }

    /// The word of a number that is known to lie in `range`.
    pub(super) fn word_of(&mut self, number: Number, range: Range) -> Operand {
        number.as_word().unwrap_or_else(|| {
            let address = self.left_operand(number, true);
            self.ask(
                if range.is_integer() { "number_to_integer" } else { "number_to_address" },
                &[address],
            )
        })
    }

    /// A constant is stored small if it meets whole numbers, and in decimal if it meets fractions.
    fn left_operand(&mut self, number: Number, is_whole: bool) -> Operand {
        match number {
            Number::Constant(value) => {
                let bytes = if is_whole { value.constant_bytes() } else { value.to_bcd().into() };
                Operand::Address(self.constant("number", bytes, false), 0)
            }
            Number::Word(word) => self.ask("number_from_integer", &[word]),
            Number::Stored(address) | Number::Result(address) => address,
        }
    }

    /// The same, leaving the accumulator alone.
    pub(super) fn right_operand(&mut self, number: Number, is_whole: bool) -> Operand {
        match number {
            Number::Word(word) => self.ask("number_operand", &[word]),
            _ => self.left_operand(number, is_whole),
        }
    }

    fn pair(&mut self, a: &Expr, b: &Expr) -> [Number; 2] {
        let (mut left, held) = (self.number(a), self.numbers_held);
        if let Number::Result(address) = left
            && !self.spares_accumulator(b)
        {
            let aside = self.hold();
            self.run("number_store", &[address, aside]);
            left = Number::Stored(aside);
        }
        let right = self.number(b);
        self.numbers_held = held;
        [left, right]
    }

    /// The address of one more place to keep a number or an estimate aside.
    pub(super) fn hold(&mut self) -> Operand {
        let suffix = if self.body.keeps_line { "_in_fetch" } else { "" };
        let name = format!("held_{}{suffix}", self.numbers_held);
        self.numbers_held += 1;
        Operand::Address(self.global(&name, |name| Global::ram(name, Type::Byte, NUMBER_SIZE)), 0)
    }

    fn spares_accumulator(&self, expr: &Expr) -> bool {
        let is_plain = |part: &Expr| match part.op {
            Op::Constant(_) => true,
            Op::Variable(_) | Op::Element(_) => {
                self.home(part).is_some_and(|home| home.form.size() != super::storage::SINGLE_SIZE)
                    && (self.is_stored_number(part) || part.range.is_integer())
            }
            Op::Add | Op::Subtract | Op::Multiply | Op::Negate => {
                part.range.is_integer() && part.args.iter().all(|each| each.range.is_integer())
            }
            Op::Below(_) | Op::Index => true,
            _ => false,
        };
        expr.parts().all(is_plain)
    }

    fn addresses(&mut self, [left, right]: [Number; 2], is_whole: bool) -> [Operand; 2] {
        match right {
            Number::Result(address) => [self.right_operand(left, is_whole), address],
            _ => [self.left_operand(left, is_whole), self.right_operand(right, is_whole)],
        }
    }

    pub(super) fn operands(&mut self, a: &Expr, b: &Expr) -> [Operand; 2] {
        let pair = self.pair(a, b);
        self.addresses(pair, true)
    }

    /// Carries out the operation at the root of `expr` in full precision.
    pub(super) fn decimal(&mut self, expr: &Expr) -> Number {
        let routine = match (&expr.op, &expr.args[..]) {
            (Op::Variable(_) | Op::Element(_), _) if self.is_stored_number(expr) => {
                let cell = self.cell(expr);
                return self.load_number(cell);
            }
            // The last round of inference has narrowed the place, but not yet this use of it.
            (Op::Variable(_) | Op::Element(_), _) => {
                let is_signed = matches!(
                    self.home(expr).map(|home| home.form),
                    Some(Form::Integer { signed: true, .. })
                );
                let range = if is_signed { Range::INTEGER } else { Range::UNSIGNED };
                return self.number(&Expr { range, ..expr.clone() });
            }
            (Op::Add, _) => return self.arithmetic(expr, "number_add", "integer_add"),
            (Op::Subtract, _) => {
                return self.arithmetic(expr, "number_subtract", "integer_subtract");
            }
            (Op::Multiply, _) => {
                return self.arithmetic(expr, "number_multiply", "integer_multiply");
            }
            (Op::Divide, _) => return self.arithmetic(expr, "number_divide", "integer_divide"),
            (Op::Floor, [inner]) if inner.op == Op::Divide => {
                let operands = self.operands(&inner.args[0], &inner.args[1]);
                self.note_line_for(inner);
                return Number::Result(self.ask("number_int_divide", &operands));
            }
            (Op::Quotient, [a, b]) => {
                let words = [self.integer(a, Type::Word), self.integer(b, Type::Word)];
                self.check_divisor(b, words[1]);
                return Number::Result(self.ask("integer_quotient", &words));
            }
            (Op::Power, [a, b]) => return self.power(expr, a, b),
            (&Op::Call(routine, Gives::Number(_)), _) => {
                return Number::Result(self.call(routine, expr)[0]);
            }
            (Op::Index | Op::Wrap, [inner]) => return self.number(inner),
            (Op::Negate, _) => "number_negate",
            (Op::Abs, _) => "number_abs",
            (Op::Floor, _) => "number_int",
            (Op::Fix, _) => "number_fix",
            (Op::Single, _) => "number_single",
            (Op::Random, _) => "number_random",
            (Op::Datum, _) => "data_number",
            (op, _) => unreachable!("{op:?} always gives a word"),
        };
        let operands: Vec<_> =
            expr.args.iter().map(|argument| self.number_address(argument)).collect();
        self.note_line_for(expr);
        Number::Result(self.ask(routine, &operands))
    }

    fn arithmetic(&mut self, expr: &Expr, on_numbers: &str, on_words: &str) -> Number {
        let pair = self.pair(&expr.args[0], &expr.args[1]);
        self.note_line_for(expr);
        let result = match pair.map(Number::as_word) {
            [Some(a), Some(b)] => self.ask(on_words, &[a, b]),
            _ => {
                let operands =
                    self.addresses(pair, expr.range.whole || !expr.parts().any(is_fraction));
                self.ask(on_numbers, &operands)
            }
        };
        Number::Result(result)
    }

    fn power(&mut self, expr: &Expr, base: &Expr, exponent: &Expr) -> Number {
        let pair = self.pair(base, exponent);
        self.note_line_for(expr);
        let (routine, operands) = match pair[1].as_word() {
            Some(word) => ("number_power_integer", [self.left_operand(pair[0], true), word]),
            None => ("number_power", self.addresses(pair, true)),
        };
        Number::Result(self.ask(routine, &operands))
    }
}

/// Whether it is all but sure to be in the decimal form.
fn is_fraction(expr: &Expr) -> bool {
    match expr.op {
        Op::Constant(_) => !expr.range.whole,
        Op::Call(_, Gives::Number(range)) => range != Range::ANY,
        _ => expr.op == Op::Random,
    }
}
