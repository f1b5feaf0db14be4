//! The meaning of every operator, shared by constant folding and the interpreter.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Byte,
    Word,
}

impl Type {
    pub fn size(self) -> u16 {
        match self {
            Self::Byte => 1,
            Self::Word => 2,
        }
    }

    pub fn bits(self) -> u16 {
        self.size() * 8
    }

    pub fn mask(self) -> u16 {
        u16::MAX >> (16 - self.bits())
    }

    /// Reads `bits` as a two's complement number of this type.
    pub fn signed(self, bits: u16) -> i32 {
        match self {
            Self::Byte => (bits as i8).into(),
            Self::Word => (bits as i16).into(),
        }
    }
}

/// Operands and result have one type and wrap, except that a shift count is always a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Division by zero gives all ones, signed or not.
    Divide,
    /// The remainder of a division by zero is the dividend, signed or not.
    Remainder,
    /// Rounds towards zero.
    DivideSigned,
    RemainderSigned,
    And,
    Or,
    Xor,
    /// A count past the type's width shifts every bit out.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
}

impl Binary {
    pub fn evaluate(self, ty: Type, left: u16, right: u16) -> u16 {
        let (a, b) = (i32::from(left), i32::from(right));
        let (signed_a, signed_b) = (ty.signed(left), ty.signed(right));
        let exact = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b).unwrap_or(-1),
            Self::Remainder => a.checked_rem(b).unwrap_or(a),
            Self::DivideSigned => signed_a.checked_div(signed_b).unwrap_or(-1),
            Self::RemainderSigned => signed_a.checked_rem(signed_b).unwrap_or(a),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << b.min(16),
            Self::ShiftRight => a >> b.min(16),
            Self::ShiftRightSigned => signed_a >> b.min(16),
        };
        exact as u16 & ty.mask()
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply | Self::And | Self::Or | Self::Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightSigned)
    }
}

/// Conversions between bytes and words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    ZeroExtend,
    SignExtend,
    Low,
    High,
}

impl Unary {
    pub fn evaluate(self, operand: u16) -> u16 {
        match self {
            Self::ZeroExtend | Self::Low => operand & 0xFF,
            Self::SignExtend => operand as i8 as u16,
            Self::High => operand >> 8,
        }
    }

    pub fn result(self) -> Type {
        match self {
            Self::ZeroExtend | Self::SignExtend => Type::Word,
            Self::Low | Self::High => Type::Byte,
        }
    }
}

/// A question about two operands of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Equal,
    /// Unsigned `<`, which is also whether a subtraction borrows.
    Below,
    /// Signed `<`.
    Less,
    /// The signed result does not fit the type.
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
    /// The unsigned result does not fit the type.
    AddCarries,
    MultiplyCarries,
}

impl Test {
    pub fn evaluate(self, ty: Type, left: u16, right: u16) -> bool {
        let (a, b) = (ty.signed(left), ty.signed(right));
        let overflows = |exact: i32| ty.signed(exact as u16) != exact;
        match self {
            Self::Equal => left == right,
            Self::Below => left < right,
            Self::Less => a < b,
            Self::AddOverflows => overflows(a + b),
            Self::SubtractOverflows => overflows(a - b),
            Self::MultiplyOverflows => overflows(a * b),
            Self::AddCarries => u32::from(left) + u32::from(right) > ty.mask().into(),
            Self::MultiplyCarries => u32::from(left) * u32::from(right) > ty.mask().into(),
        }
    }
}
