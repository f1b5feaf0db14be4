//! Simplifies conditions. Constants go on the right, and a decided one compares two numbers.

use msxc_ir::Binary::{Add, And, Subtract, Xor};
use msxc_ir::Unary::{SignExtend, ZeroExtend};
use msxc_ir::{Condition, Function, Op, Operand, Terminator, Test, Type};

use super::Simplifier;

fn decided(holds: bool) -> Condition {
    Condition { negated: !holds, ..Condition::ALWAYS }
}

/// The least and greatest number, as `test` reads them.
fn limits(test: Test, ty: Type) -> (i32, i32) {
    let mask = i32::from(ty.mask());
    if matches!(test, Test::Below | Test::AddCarries | Test::MultiplyCarries) {
        (0, mask)
    } else {
        (-mask / 2 - 1, mask / 2)
    }
}

impl Simplifier<'_> {
    pub(super) fn learn_from_entry(&mut self, function: &Function) {
        if let [from] = self.flow.predecessors[self.block][..]
            && let Terminator::Branch(condition, [then, _]) = &function.blocks[from].terminator
        {
            let holds = (then.to == self.block) != condition.negated;
            self.decided.insert(Condition { negated: false, ..*condition }, (holds, self.block));
        }
    }

    /// Notes the parameters that are `-x` where `x < 0` and `x` elsewhere.
    pub(super) fn find_magnitudes(&mut self, function: &Function) {
        let fork = self.flow.dominator[self.block];
        let Terminator::Branch(condition, edges) = &function.blocks[fork].terminator else {
            return;
        };
        let is_sign_test = condition.test == Test::Less && condition.right.as_constant() == Some(0);
        if !is_sign_test || self.flow.predecessors[self.block].len() != 2 {
            return;
        }
        let arriving = |side: usize| {
            let edge = &edges[side ^ usize::from(condition.negated)];
            let is_arm = edge.to != self.block && self.flow.predecessors[edge.to].len() == 1;
            let edge = match &function.blocks[edge.to].terminator {
                Terminator::Jump(onward) if is_arm => onward,
                _ => edge,
            };
            (edge.to == self.block).then_some(&edge.arguments)
        };
        let (Some(negative), Some(positive)) = (arriving(0), arriving(1)) else { return };
        for (position, &parameter) in function.blocks[self.block].parameters.iter().enumerate() {
            if positive[position] == condition.left
                && self.definitions.negation(negative[position]) == Some(condition.left)
            {
                self.magnitudes.insert(parameter.into(), condition.left);
            }
        }
    }

    pub(super) fn condition(&mut self, condition: Condition) -> Condition {
        if let Some(holds) = condition.as_constant() {
            return decided(holds);
        }
        let plain = Condition { negated: false, ..condition };
        let simpler = match self.decided.get(&plain) {
            Some(&(holds, block)) if self.flow.dominates(block, self.block) => Some(decided(holds)),
            _ => self.simpler(plain),
        };
        match simpler {
            Some(simpler) => self.condition(if condition.negated { !simpler } else { simpler }),
            None => condition,
        }
    }

    fn simpler(&mut self, condition: Condition) -> Option<Condition> {
        let Condition { test, left, right, .. } = condition;
        let ty = self.type_of(left);
        let (least, greatest) = limits(test, ty);
        let read = |bits: u16| if least < 0 { ty.signed(bits) } else { bits.into() };
        match (test, left.as_constant().map(read), right.as_constant().map(read)) {
            (Test::Equal, _, Some(number)) => self.equal_to(left, number, ty),
            (Test::Below | Test::Less, _, Some(number)) => self.under(test, left, number, ty),
            (Test::Below | Test::Less, Some(number), _) if number == greatest => {
                Some(decided(false))
            }
            (Test::Below | Test::Less, Some(number), _) => {
                Some(!Condition::new(test, right, Operand::constant(ty, number + 1)))
            }
            (Test::SubtractOverflows, Some(0), _) => {
                Some(Condition::equal(right, Operand::constant(ty, least)))
            }
            (Test::SubtractOverflows, _, Some(number)) if number != least => {
                Some(Condition::new(Test::AddOverflows, left, Operand::constant(ty, -number)))
            }
            (Test::SubtractOverflows, ..) => None,
            (_, Some(_), _) => Some(Condition::new(test, right, left)),
            (Test::MultiplyOverflows | Test::MultiplyCarries, _, Some(number)) if number != 0 => {
                let ends = [least / number, greatest / number];
                let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]).min(greatest));
                Some(!self.between(left, low, high, ty))
            }
            (_, _, Some(0)) => Some(decided(false)),
            (Test::Equal | Test::Below | Test::Less, ..) if left == right => {
                Some(decided(test == Test::Equal))
            }
            (Test::Equal | Test::Below | Test::Less, ..) => self.unextended(condition),
            _ => None,
        }
    }

    fn between(&mut self, x: Operand, low: i32, high: i32, ty: Type) -> Condition {
        if high - low >= ty.mask().into() {
            return decided(true);
        }
        Condition::below(self.binary_with(Subtract, x, low), Operand::constant(ty, high - low + 1))
    }

    fn unextended(&self, condition: Condition) -> Option<Condition> {
        [ZeroExtend, SignExtend].into_iter().find_map(|extension| {
            let left = self.definitions.unary(condition.left, extension)?;
            let right = self.definitions.unary(condition.right, extension)?;
            let is_unsigned = extension == ZeroExtend && condition.test == Test::Less;
            Some(Condition::new(
                if is_unsigned { Test::Below } else { condition.test },
                left,
                right,
            ))
        })
    }

    fn equal_to(&mut self, x: Operand, number: i32, ty: Type) -> Option<Condition> {
        let equal = |x, number| Condition::equal(x, Operand::constant(ty, number));
        let byte_equal = |byte, fits: bool| {
            if fits { Condition::equal(byte, Operand::Byte(number as u8)) } else { decided(false) }
        };
        let single = self.uses.is_single(x);
        match *self.definitions.op(x)? {
            Op::Compare(inner) => Some(match number {
                0 => !inner,
                1 => inner,
                _ => decided(false),
            }),
            Op::Unary(ZeroExtend, byte) => Some(byte_equal(byte, u8::try_from(number).is_ok())),
            Op::Unary(SignExtend, byte) => Some(byte_equal(byte, i8::try_from(number).is_ok())),
            Op::Binary(Add, y, added) if single => {
                Some(equal(y, number - i32::from(added.as_constant()?)))
            }
            Op::Binary(Subtract, from, y) if single && from.as_constant().is_some() => {
                Some(equal(y, i32::from(from.as_constant()?) - number))
            }
            Op::Binary(Subtract | Xor, a, b) if single && number == 0 => {
                Some(Condition::equal(a, b))
            }
            Op::Binary(And, _, mask) if mask == Operand::constant(ty, number) => {
                mask.as_constant()?.is_power_of_two().then(|| !equal(x, 0))
            }
            _ => None,
        }
    }

    fn under(&mut self, test: Test, x: Operand, number: i32, ty: Type) -> Option<Condition> {
        let (least, greatest) = limits(test, ty);
        if number == least {
            return Some(decided(false));
        } else if number == least + 1 {
            return Some(Condition::equal(x, Operand::constant(ty, least)));
        } else if number == greatest {
            return Some(!Condition::equal(x, Operand::constant(ty, greatest)));
        }
        if let Some(&signed) = self.magnitudes.get(&x)
            && test == Test::Below
            && number <= greatest / 2
        {
            return Some(self.between(signed, 1 - number, number - 1, ty));
        }
        let (byte, test) = match *self.definitions.op(x)? {
            Op::Binary(Add, y, by)
                if test == Test::Below
                    && by == Operand::constant(ty, number)
                    && self.uses.is_single(x) =>
            {
                return Some(!Condition::below(y, Operand::constant(ty, -number)));
            }
            Op::Unary(ZeroExtend, byte) => (byte, Test::Below),
            Op::Unary(SignExtend, byte) if test == Test::Less => (byte, test),
            Op::Unary(SignExtend, byte) if number <= 128 => (byte, test),
            _ => return None,
        };
        let (least, greatest) = limits(test, Type::Byte);
        Some(if (least..=greatest).contains(&number) {
            Condition::new(test, byte, Operand::Byte(number as u8))
        } else {
            decided(number > greatest)
        })
    }
}
