//! The instruction set. Not every pairing of operands exists: ask `Instruction::is_valid`.

use serde::{Deserialize, Serialize};

use crate::Expr;

/// An enum whose variants each have a spelling in assembly.
macro_rules! spelt {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

spelt!(Reg8 {
    A "a", B "b", C "c", D "d", E "e", H "h", L "l",
    Ixh "ixh", Ixl "ixl", Iyh "iyh", Iyl "iyl", I "i", R "r",
});
spelt!(Reg16 { Bc "bc", De "de", Hl "hl", Sp "sp", Af "af", Ix "ix", Iy "iy" });

// The next four are in the order of their field in an opcode.
spelt!(Condition { Nz "nz", Z "z", Nc "nc", C "c", Po "po", Pe "pe", P "p", M "m" });
spelt!(Alu { Add "add", Adc "adc", Sub "sub", Sbc "sbc", And "and", Xor "xor", Or "or", Cp "cp" });
spelt!(Shift { Rlc "rlc", Rrc "rrc", Rl "rl", Rr "rr", Sla "sla", Sra "sra", Srl "srl" });
spelt!(BitOp { Bit "bit", Res "res", Set "set" });

spelt!(
    /// Instructions with nothing to choose.
    Plain {
        Nop "nop", Halt "halt", Di "di", Ei "ei", Daa "daa", Cpl "cpl", Neg "neg",
        Scf "scf", Ccf "ccf", Rlca "rlca", Rrca "rrca", Rla "rla", Rra "rra",
        Rld "rld", Rrd "rrd", Exx "exx", ExDeHl "ex de,hl", ExAf "ex af,af'",
        Reti "reti", Retn "retn", Im0 "im 0", Im1 "im 1", Im2 "im 2",
        Ldi "ldi", Ldd "ldd", Ldir "ldir", Lddr "lddr",
        Cpi "cpi", Cpd "cpd", Cpir "cpir", Cpdr "cpdr",
        Ini "ini", Ind "ind", Inir "inir", Indr "indr",
        Outi "outi", Outd "outd", Otir "otir", Otdr "otdr",
    }
);

impl Reg16 {
    /// The high and the low register.
    pub fn halves(self) -> Option<(Reg8, Reg8)> {
        match self {
            Self::Bc => Some((Reg8::B, Reg8::C)),
            Self::De => Some((Reg8::D, Reg8::E)),
            Self::Hl => Some((Reg8::H, Reg8::L)),
            Self::Ix => Some((Reg8::Ixh, Reg8::Ixl)),
            Self::Iy => Some((Reg8::Iyh, Reg8::Iyl)),
            Self::Sp | Self::Af => None,
        }
    }
}

impl Condition {
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Whether `jr` can test it.
    pub fn is_relative(self) -> bool {
        self <= Self::C
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Byte(Reg8),
    Word(Reg16),
    Value(Expr),
    /// `(bc)`, `(de)` or `(hl)`.
    At(Reg16),
    /// `(ix+d)` or `(iy+d)`.
    Indexed(Reg16, Expr),
    /// `(address)`.
    Absolute(Expr),
}

impl From<Reg8> for Operand {
    fn from(register: Reg8) -> Self {
        Self::Byte(register)
    }
}

impl From<Reg16> for Operand {
    fn from(register: Reg16) -> Self {
        Self::Word(register)
    }
}

impl<T: Into<Expr>> From<T> for Operand {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    C,
    /// Only to and from `a`.
    Fixed(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Destination, then source.
    Ld(Operand, Operand),
    Push(Reg16),
    Pop(Reg16),
    /// On `a`.
    Alu(Alu, Operand),
    /// `add`, `adc` or `sbc` on a pair.
    Alu16(Alu, Reg16, Reg16),
    Inc(Operand),
    Dec(Operand),
    Shift(Shift, Operand),
    Bit(BitOp, Expr, Operand),
    Jp(Option<Condition>, Expr),
    /// Assembled as `jp` unless the target is near, in the same section, and `jr` has the condition.
    Jr(Option<Condition>, Expr),
    /// Assembled as `dec b` and `jp nz` when out of reach, so of the flags only carry survives it.
    Djnz(Expr),
    /// `jp (hl)`, `jp (ix)` or `jp (iy)`.
    JpAt(Reg16),
    Call(Option<Condition>, Expr),
    Ret(Option<Condition>),
    Rst(u8),
    In(Reg8, Port),
    Out(Port, Reg8),
    /// `ex (sp),hl`, or an index register.
    ExSp(Reg16),
    Plain(Plain),
}

/// Lists the expressions of an instruction, shared or mutable alike.
macro_rules! expressions {
    ($instruction:expr, $operand:ty) => {{
        let of = |operand| match std::convert::identity::<$operand>(operand) {
            Operand::Value(value) | Operand::Indexed(_, value) | Operand::Absolute(value) => {
                Some(value)
            }
            _ => None,
        };
        match $instruction {
            Self::Ld(to, from) => [of(to), of(from)],
            Self::Alu(_, operand)
            | Self::Inc(operand)
            | Self::Dec(operand)
            | Self::Shift(_, operand) => [of(operand), None],
            Self::Bit(_, bit, operand) => [Some(bit), of(operand)],
            Self::Jp(_, value)
            | Self::Jr(_, value)
            | Self::Djnz(value)
            | Self::Call(_, value)
            | Self::In(_, Port::Fixed(value))
            | Self::Out(Port::Fixed(value), _) => [Some(value), None],
            _ => [None, None],
        }
    }};
}

impl Instruction {
    pub fn ld(to: impl Into<Operand>, from: impl Into<Operand>) -> Self {
        Self::Ld(to.into(), from.into())
    }

    pub fn alu(op: Alu, operand: impl Into<Operand>) -> Self {
        Self::Alu(op, operand.into())
    }

    /// Where a jump or call goes.
    pub fn target(&self) -> Option<&Expr> {
        match self {
            Self::Jp(_, to) | Self::Jr(_, to) | Self::Djnz(to) | Self::Call(_, to) => Some(to),
            _ => None,
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        expressions!(self, &Operand).into_iter().flatten()
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        expressions!(self, &mut Operand).into_iter().flatten()
    }
}

impl From<Plain> for Instruction {
    fn from(plain: Plain) -> Self {
        Self::Plain(plain)
    }
}
