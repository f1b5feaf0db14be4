//! The identities of arithmetic. Constants go on the right, and `x - 1` is written `x + -1`.

use msxc_ir::Binary::{
    Add, And, Divide, DivideSigned, Multiply, Or, Remainder, RemainderSigned, ShiftLeft,
    ShiftRight, ShiftRightSigned, Subtract, Xor,
};
use msxc_ir::Unary::{High, Low, SignExtend, ZeroExtend};
use msxc_ir::{Binary, Op, Operand, Test, Type, Unary};

use super::Simplifier;

impl Simplifier<'_> {
    /// Puts `op` in its usual form, and gives something simpler that it equals.
    pub(super) fn reduce(&mut self, op: &mut Op, ty: Type) -> Option<Operand> {
        match op {
            Op::Binary(operator, left, right) => {
                if operator.commutes() && left.as_value().is_none() && right.as_constant().is_none()
                {
                    std::mem::swap(left, right);
                }
                match (left.as_constant(), right.as_constant()) {
                    (Some(a), Some(b)) => {
                        Some(Operand::constant(ty, operator.evaluate(ty, a, b).into()))
                    }
                    (_, Some(number)) => self.with_number(*operator, *left, number, ty),
                    _ => self.with_operand(*operator, *left, *right, ty),
                }
            }
            Op::Unary(operator, operand) => self.conversion(*operator, *operand),
            Op::Join(low, high) => self.join(*low, *high),
            Op::Compare(condition) => {
                *condition = self.condition(*condition);
                if let Some(holds) = condition.as_constant() {
                    return Some(Operand::Byte(holds.into()));
                }
                let is_nonzero = condition.test == Test::Equal
                    && condition.negated
                    && condition.right == Operand::Byte(0);
                let (_, mask) = self.definitions.with_constant(condition.left, And)?;
                (is_nonzero && mask == 1).then_some(condition.left)
            }
            _ => None,
        }
    }

    fn with_number(
        &mut self,
        operator: Binary,
        x: Operand,
        bits: u16,
        ty: Type,
    ) -> Option<Operand> {
        let (number, zero) = (i32::from(bits), Operand::constant(ty, 0));
        let power = bits.is_power_of_two().then(|| bits.trailing_zeros() as i32);
        match operator {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned if bits == 0 => {
                Some(x)
            }
            Multiply | Divide | DivideSigned if bits == 1 => Some(x),
            And if bits == ty.mask() => Some(x),
            Or if bits == ty.mask() => Some(Operand::constant(ty, -1)),
            Multiply | And if bits == 0 => Some(zero),
            Remainder | RemainderSigned if bits == 1 => Some(zero),
            Multiply | DivideSigned if bits == ty.mask() => Some(self.binary(Subtract, zero, x)),
            Subtract => Some(self.binary_with(Add, x, -number)),
            Multiply if power.is_some() => Some(self.binary_with(ShiftLeft, x, power?)),
            Divide => Some(self.binary_with(ShiftRight, x, power?)),
            Remainder => power.map(|_| self.binary_with(And, x, number - 1)),
            ShiftLeft | ShiftRight | ShiftRightSigned => self.shift(operator, x, number, ty),
            Add | Multiply | And | Or | Xor => self.gather_constants(operator, x, bits, ty),
            DivideSigned | RemainderSigned => None,
        }
    }

    fn gather_constants(
        &mut self,
        operator: Binary,
        x: Operand,
        bits: u16,
        ty: Type,
    ) -> Option<Operand> {
        let number = i32::from(bits);
        if let (Add, Operand::Address(global, offset)) = (operator, x) {
            return Some(Operand::Address(global, offset.wrapping_add(bits as i16)));
        }
        match (operator, self.definitions.op(x)?.clone()) {
            (_, Op::Binary(inner, y, first)) if inner == operator && first.as_value().is_none() => {
                if first.as_constant().is_none() && operator != Add {
                    return None;
                }
                let both = self.binary_with(operator, first, number);
                Some(self.binary(operator, y, both))
            }
            (Add, Op::Binary(Subtract, first, y)) if self.uses.is_single(x) => {
                let both = Operand::constant(ty, i32::from(first.as_constant()?) + number);
                Some(self.binary(Subtract, both, y))
            }
            // Under a mask of low bits, adding the mask is subtracting 1.
            (And, Op::Binary(Add, y, added))
                if added.as_constant() == Some(bits)
                    && bits & bits.wrapping_add(1) == 0
                    && bits > 3
                    && self.uses.is_single(x) =>
            {
                let less = self.binary_with(Add, y, -1);
                Some(self.binary_with(And, less, number))
            }
            (Xor, Op::Compare(condition)) if bits == 1 => {
                Some(self.emit(Op::Compare(!condition), ty))
            }
            (And, Op::Compare(_)) if bits & 1 == 1 => Some(x),
            (And, Op::Unary(ZeroExtend, _)) if bits & 0xFF == 0xFF => Some(x),
            _ => None,
        }
    }

    fn shift(&mut self, operator: Binary, x: Operand, count: i32, ty: Type) -> Option<Operand> {
        let width = i32::from(ty.bits());
        if count >= width {
            return Some(match operator {
                ShiftRightSigned => self.binary_with(operator, x, width - 1),
                _ => Operand::constant(ty, 0),
            });
        }
        if let Some((y, first)) = self.definitions.with_constant(x, operator)
            && self.uses.is_single(x)
        {
            return Some(self.binary_with(operator, y, first + count));
        }
        if operator != ShiftLeft || !self.uses.is_single(x) {
            return None;
        }
        // A shift right and back is a mask, and the Z80 shifts one bit at a time.
        let inner = self.definitions.unary(x, ZeroExtend).unwrap_or(x);
        let (y, right) = self.definitions.with_constant(inner, ShiftRight)?;
        if (count >= 8 && right != count) || !self.uses.is_single(inner) {
            return None;
        }
        if right > count {
            let nearer = self.binary_with(ShiftRight, y, right - count);
            let masked = self.binary_with(And, nearer, -1 << count);
            return Some(if inner == x { masked } else { self.unary(ZeroExtend, masked) });
        }
        let masked = self.binary_with(And, y, -1 << right);
        let masked = if inner == x { masked } else { self.unary(ZeroExtend, masked) };
        Some(self.binary_with(ShiftLeft, masked, count - right))
    }

    fn with_operand(
        &mut self,
        operator: Binary,
        a: Operand,
        b: Operand,
        ty: Type,
    ) -> Option<Operand> {
        match operator {
            Subtract | Xor if a == b => Some(Operand::constant(ty, 0)),
            And | Or if a == b => Some(a),
            Subtract => self.difference(a, b, ty),
            Add => self.sum(a, b).or_else(|| self.sum(b, a)),
            Or => self.bytes_side_by_side(a, b).or_else(|| self.bytes_side_by_side(b, a)),
            _ => None,
        }
    }

    fn sum(&mut self, a: Operand, b: Operand) -> Option<Operand> {
        if let Some(negated) = self.definitions.negation(b) {
            return Some(self.binary(Subtract, a, negated));
        }
        match self.definitions.binary(a, Subtract) {
            Some((whole, part)) if part == b => Some(whole),
            _ => self.bytes_side_by_side(a, b),
        }
    }

    fn bytes_side_by_side(&mut self, high: Operand, low: Operand) -> Option<Operand> {
        let (high, 8) = self.definitions.with_constant(high, ShiftLeft)? else { return None };
        let low = self.definitions.unary(low, ZeroExtend)?;
        let high = self.unary(Low, high);
        Some(self.emit(Op::Join(low, high), Type::Word))
    }

    fn difference(&mut self, a: Operand, b: Operand, ty: Type) -> Option<Operand> {
        if let Some(negated) = self.definitions.negation(b) {
            return Some(self.binary(Add, a, negated));
        }
        let ((x, first), (y, second)) =
            (self.definitions.displaced(a), self.definitions.displaced(b));
        if x == y {
            return Some(Operand::constant(ty, first - second));
        }
        if a.as_constant().is_some() && second != 0 && self.uses.is_single(b) {
            let less = self.binary_with(Subtract, a, second);
            return Some(self.binary(Subtract, less, y));
        }
        match self.definitions.binary(a, Add)? {
            (x, rest) | (rest, x) if x == b => Some(rest),
            _ => None,
        }
    }

    fn conversion(&mut self, operator: Unary, x: Operand) -> Option<Operand> {
        if let Some(bits) = x.as_constant() {
            return Some(Operand::constant(operator.result(), operator.evaluate(bits).into()));
        }
        match (operator, self.definitions.op(x)?.clone()) {
            (Low, Op::Unary(ZeroExtend | SignExtend, byte) | Op::Join(byte, _))
            | (High, Op::Join(_, byte)) => Some(byte),
            (High, Op::Unary(ZeroExtend, _)) => Some(Operand::Byte(0)),
            (Low, Op::Binary(ShiftRight | ShiftRightSigned, word, Operand::Byte(8))) => {
                Some(self.unary(High, word))
            }
            (Low, Op::Binary(ShiftLeft, _, Operand::Byte(8..))) => Some(Operand::Byte(0)),
            (High, Op::Binary(ShiftLeft, word, Operand::Byte(8))) => Some(self.unary(Low, word)),
            (Low, Op::Binary(And, word, Operand::Word(mask))) if mask & 0xFF == 0xFF => {
                Some(self.unary(Low, word))
            }
            (SignExtend, Op::Compare(_)) => Some(self.unary(ZeroExtend, x)),
            _ => None,
        }
    }

    fn join(&mut self, low: Operand, high: Operand) -> Option<Operand> {
        match (low, high) {
            (Operand::Byte(low), Operand::Byte(high)) => {
                Some(Operand::Word(u16::from_le_bytes([low, high])))
            }
            (_, Operand::Byte(0)) => Some(self.unary(ZeroExtend, low)),
            _ => self
                .definitions
                .unary(low, Low)
                .filter(|&w| self.definitions.unary(high, High) == Some(w)),
        }
    }
}
