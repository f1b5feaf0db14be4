//! Arithmetic on bytes and words.

use msxc_ir::{Binary, BlockId, Condition, Operand, Place, Test, Type, Unary};

use super::Lowerer;
use super::storage::Form;
use crate::expr::{Expr, Op};
use crate::fault::Fault;
use crate::range::Range;
use crate::runtime::Gives;

impl Lowerer<'_> {
    /// The low bits of an expression that is modular.
    pub(super) fn integer(&mut self, expr: &Expr, wanted: Type) -> Operand {
        let ty = if expr.range.is_word() { expr.range.ty().min(wanted) } else { wanted };
        let value = self.compute(expr, ty);
        let value = self.code.convert(value, ty, expr.range.low < 0.0);
        self.code.convert(value, wanted, expr.range.low < 0.0)
    }

    /// At least as many of its bits as `ty` has, or else a byte that holds all of it.
    fn compute(&mut self, expr: &Expr, ty: Type) -> Operand {
        match (&expr.op, &expr.args[..]) {
            (Op::Constant(value), _) => {
                Operand::constant(ty, value.as_integer().unwrap_or(0) as i32)
            }
            (Op::Variable(_) | Op::Element(_), _) => self.load_integer(expr, ty),
            (Op::System(system), _) => {
                let place = self.system(system);
                self.code.load(system.ty, place)
            }
            (Op::Add, [a, b]) if expr.is_sum_of_words() => self.binary(Binary::Add, a, b, ty),
            (Op::Subtract, [a, b]) if expr.is_sum_of_words() => {
                self.binary(Binary::Subtract, a, b, ty)
            }
            (Op::Multiply, [a, b]) if expr.is_sum_of_words() => {
                self.binary(Binary::Multiply, a, b, ty)
            }
            (Op::Negate, [a]) if a.is_modular() => self.binary(Binary::Subtract, &0.into(), a, ty),
            (Op::And, [a, b]) => self.binary(Binary::And, a, b, ty),
            (Op::Or, [a, b]) => self.binary(Binary::Or, a, b, ty),
            (Op::Xor, [a, b]) => self.binary(Binary::Xor, a, b, ty),
            (Op::Quotient | Op::Remainder, [a, b]) => self.divide(expr, a, b, ty),
            (Op::FloorQuotient, [a, b]) => self.floor_quotient(a, b, ty),
            (Op::Power, [a, b])
                if a.constant() == Some(2.into()) && b.range.within(Range::BYTE) =>
            {
                let count = self.integer(b, Type::Byte);
                self.code.binary(Binary::ShiftLeft, Operand::constant(ty, 1), count)
            }
            (Op::Abs, [a]) if a.range.is_integer() => self.absolute(a),
            (Op::Sign, [a]) => self.sign(a),
            (Op::Compare(_) | Op::CompareText(_), _) => {
                let condition = self.condition(expr);
                let holds = self.code.compare(condition);
                self.code.binary(Binary::Subtract, Operand::Byte(0), holds)
            }
            (Op::ToInteger, [a]) => self.truncate(expr, a),
            (Op::ToAddress, [a]) if a.range.within(Range::ADDRESS) && a.is_modular() => {
                self.integer(a, ty)
            }
            (Op::ToAddress, [a]) => {
                let number = self.number_address(a);
                self.note_line_for(expr);
                self.ask("number_to_address", &[number])
            }
            (&Op::Below(fault), [a, limit]) => self.below(a, limit, fault, ty),
            (&Op::Guess(range), [a]) => self.guess(a, range),
            (&Op::Estimate(verdict), [a]) => self.verdict(verdict, a),
            (Op::Index | Op::Wrap, [a]) if a.is_modular() => self.integer(a, ty),
            (Op::AddressOf, [place]) => {
                let cell = self.cell(place);
                self.address_in(cell, 0)
            }
            (Op::Length, [text]) => {
                let address = self.descriptor(text);
                self.code.load(Type::Byte, Place::pointer(address))
            }
            (Op::Datum, _) if self.graph.data.range().is_integer() => {
                self.note_line();
                self.ask("data_integer", &[])
            }
            (Op::Peek | Op::Vpeek | Op::Inp, [address]) => self.sense(&expr.op, address),
            (&Op::Call(routine, Gives::Integer(_)), _) => self.call(routine, expr)[0],
            _ => {
                let number = self.decimal(expr);
                self.word_of(number, expr.range)
            }
        }
    }

    fn binary(&mut self, operator: Binary, a: &Expr, b: &Expr, ty: Type) -> Operand {
        let (a, b) = (self.integer(a, ty), self.integer(b, ty));
        self.code.binary(operator, a, b)
    }

    /// A sum as its varying part and its constant, so that neighbouring elements share an index.
    pub(super) fn split_constant(&mut self, expr: &Expr) -> (Operand, i16) {
        let (mut terms, mut constant) = (Vec::new(), 0);
        collect_terms(expr, 1, &mut terms, &mut constant);
        let scaled =
            |&(term, factor): &(&Expr, i32)| term.range.times(Range::whole(factor, factor));
        let range = terms.iter().map(scaled).fold(Range::ZERO, Range::plus);
        let is_natural = range.within(Range::BYTE);
        if constant == 0 || !is_natural && expr.range.within(Range::BYTE) {
            let ty = if expr.range.within(Range::BYTE) { Type::Byte } else { Type::Word };
            return (self.integer(expr, ty), 0);
        }
        let ty = if is_natural { Type::Byte } else { Type::Word };
        let mut sum = None;
        for (term, factor) in terms {
            let mut value = self.integer(term, ty);
            if factor != 1 {
                value = self.code.binary_with(Binary::Multiply, value, factor);
            }
            sum = Some(sum.map_or(value, |sum| self.code.binary(Binary::Add, sum, value)));
        }
        (sum.unwrap_or(Operand::Byte(0)), constant as i16)
    }

    fn absolute(&mut self, a: &Expr) -> Operand {
        let ty = if a.range.within(Range::SIGNED_BYTE) { Type::Byte } else { Type::Word };
        let (value, result) = (self.integer(a, ty), self.code.variable(ty));
        let zero = Operand::constant(ty, 0);
        self.code.set(result, value);
        self.code.when(Condition::less(value, zero), |code| {
            let negated = code.binary(Binary::Subtract, zero, value);
            code.set(result, negated);
        });
        self.code.get(result)
    }

    pub(super) fn sign(&mut self, a: &Expr) -> Operand {
        if !a.range.is_word() {
            let number = self.number_address(a);
            return self.ask("number_sign", &[number]);
        }
        let (value, sign) = (self.integer(a, a.range.ty()), self.code.variable(Type::Byte));
        let zero = Operand::constant(a.range.ty(), 0);
        self.code.set(sign, Operand::Byte(0));
        self.code.when(self.code.nonzero(value), |code| {
            code.set(sign, Operand::Byte(1));
            if a.range.low < 0.0 {
                code.when(Condition::less(value, zero), |code| {
                    code.set(sign, Operand::Byte(u8::MAX))
                });
            }
        });
        self.code.get(sign)
    }

    fn truncate(&mut self, expr: &Expr, a: &Expr) -> Operand {
        if a.range.is_word() || a.is_checkable() {
            let overflow = self.failure(Fault::Overflow);
            return self.checked(a, overflow);
        }
        let number = self.number_address(a);
        self.note_line_for(expr);
        self.ask("number_to_integer", &[number])
    }

    /// The value of a word or a checkable operation, unless it is not an integer.
    fn checked(&mut self, expr: &Expr, overflow: BlockId) -> Operand {
        if expr.range.is_word() {
            let value = self.integer(expr, Type::Word);
            self.confine(value, expr.range, Range::INTEGER, overflow);
            return value;
        }
        let zero = Expr::from(0);
        let (a, b) = match &expr.args[..] {
            [a, b] => (a, b),
            negated => (&zero, &negated[0]),
        };
        let (left, right) = (self.integer(a, Type::Word), self.integer(b, Type::Word));
        let (operator, test) = match expr.op {
            Op::Add => (Binary::Add, Test::AddOverflows),
            Op::Multiply => (Binary::Multiply, Test::MultiplyOverflows),
            Op::Quotient => {
                self.check_divisor(b, right);
                self.code.when(Condition::equal(left, Operand::Word(0x8000)), |code| {
                    code.jump_if(Condition::equal(right, Operand::Word(u16::MAX)), overflow);
                });
                return self.code.binary(Binary::DivideSigned, left, right);
            }
            _ => (Binary::Subtract, Test::SubtractOverflows),
        };
        match (operator, [a, b].map(|side| side.range.constant())) {
            (Binary::Multiply, [_, Some(factor @ 1..)]) => {
                self.confine(
                    left,
                    a.range,
                    Range::whole(-32768 / factor, 32767 / factor),
                    overflow,
                );
            }
            (Binary::Multiply, [Some(factor @ 1..), _]) => {
                self.confine(
                    right,
                    b.range,
                    Range::whole(-32768 / factor, 32767 / factor),
                    overflow,
                );
            }
            _ => self.code.jump_if(Condition::new(test, left, right), overflow),
        }
        self.code.binary(operator, left, right)
    }

    /// Leaves for `outside` unless `value`, which lies in `known`, is also in `wanted`.
    fn confine(&mut self, value: Operand, known: Range, wanted: Range, outside: BlockId) {
        let (ty, both) = (self.code.type_of(value), known.meet(wanted));
        if known.within(wanted) {
            return;
        }
        if both.is_empty() {
            return self.code.jump_if(Condition::ALWAYS, outside);
        }
        let low = if both.low > 0.0 && wanted.low <= 0.0 { 0 } else { both.low as i32 };
        let moved =
            if low == 0 { value } else { self.code.binary_with(Binary::Subtract, value, low) };
        let count = Operand::constant(ty, both.high as i32 - low + 1);
        self.code.jump_if(!Condition::below(moved, count), outside);
    }

    fn below(&mut self, a: &Expr, limit: &Expr, fault: Fault, wanted: Type) -> Operand {
        let fixed = limit.constant().and_then(|limit| limit.as_integer());
        let are_bytes = a.range.join(limit.range).within(Range::BYTE);
        let ty = if fixed.is_some() || are_bytes { a.range.ty() } else { Type::Word };
        let value = self.integer(a, ty);
        let failure = match fault {
            Fault::Subscript if a.range.low < 0.0 => self.bad_subscript(value),
            _ => self.failure(fault),
        };
        match fixed {
            Some(limit) => self.confine(value, a.range, Range::whole(0, limit as i32 - 1), failure),
            None => {
                let limit = self.integer(limit, ty);
                self.code.jump_if(!Condition::below(value, limit), failure);
            }
        }
        self.code.convert(value, wanted, false)
    }

    /// A negative subscript is an illegal function call.
    fn bad_subscript(&mut self, value: Operand) -> BlockId {
        self.aside(|lowerer| {
            let is_word = lowerer.code.type_of(value) == Type::Word;
            let top = if is_word { lowerer.code.unary(Unary::High, value) } else { value };
            let line = lowerer.line_to_blame();
            lowerer.run("signed_subscript_at", &[line, top]);
        })
    }

    fn guess(&mut self, a: &Expr, range: Range) -> Operand {
        let fallback = self.fallback();
        let is_untested =
            !a.is_small && matches!(self.home(a).map(|home| home.form), Some(Form::Number(_)));
        let (value, known) = if is_untested {
            let cell = self.cell(a);
            (self.load_small(cell, fallback), a.range.meet(Range::INTEGER))
        } else if a.range.is_word() {
            (self.integer(a, a.range.ty()), a.range)
        } else if let Some(count) = a.halvings().filter(|_| a.args[0].range.is_integer()) {
            (self.halved(&a.args[0], count, fallback), a.range.meet(Range::INTEGER))
        } else if a.is_checkable() {
            (self.checked(a, fallback), a.range.meet(Range::INTEGER))
        } else {
            let number = self.number_address(a);
            let results = self.run("number_as_small", &[number]);
            self.code.jump_if(self.code.nonzero(results[1]), fallback);
            (results[0], a.range.meet(Range::INTEGER))
        };
        self.confine(value, known, range, fallback);
        value
    }

    /// Evaluates an expression for its effects and errors alone.
    pub(super) fn discard(&mut self, expr: &Expr) {
        match expr.op {
            Op::Call(routine, _) => drop(self.call(routine, expr)),
            _ if expr.range.is_word() => drop(self.integer(expr, Type::Byte)),
            _ => drop(self.number(expr)),
        }
    }
}

fn collect_terms<'a>(
    expr: &'a Expr,
    factor: i32,
    terms: &mut Vec<(&'a Expr, i32)>,
    constant: &mut i32,
) {
    let small = |expr: &Expr| expr.constant()?.as_i16().map(i32::from);
    let scaled = |by: i32| i32::from(factor.wrapping_mul(by) as i16);
    match (&expr.op, &expr.args[..]) {
        _ if let Some(value) = small(expr) => *constant = constant.wrapping_add(scaled(value)),
        (Op::Index, [inner]) if inner.is_modular() => collect_terms(inner, factor, terms, constant),
        (Op::Add | Op::Subtract, [a, b]) if expr.is_sum_of_words() => {
            collect_terms(a, factor, terms, constant);
            collect_terms(b, scaled(if expr.op == Op::Add { 1 } else { -1 }), terms, constant);
        }
        (Op::Multiply, [a, b])
            if expr.is_sum_of_words()
                && let Some(by) = small(b) =>
        {
            collect_terms(a, scaled(by), terms, constant);
        }
        _ => terms.push((expr, factor)),
    }
}
