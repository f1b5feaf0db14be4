//! Instructions and their operands.

use msxc_source::Span;

use crate::{Binary, FaultId, FunctionId, GlobalId, RoutineId, Test, Type, Unary, Value, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operand {
    Value(Value),
    Byte(u8),
    Word(u16),
    /// The address of a global plus so many bytes. Routines and pointers without a `within` may
    /// reach a global whose address is taken, so prefer [`Place::Element`].
    Address(GlobalId, i16),
}

impl Operand {
    /// `number`, wrapped to `ty`.
    pub fn constant(ty: Type, number: i32) -> Self {
        match ty {
            Type::Byte => Self::Byte(number as u8),
            Type::Word => Self::Word(number as u16),
        }
    }

    pub fn as_constant(self) -> Option<u16> {
        match self {
            Self::Byte(byte) => Some(byte.into()),
            Self::Word(word) => Some(word),
            Self::Value(_) | Self::Address(..) => None,
        }
    }

    pub fn as_value(self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Element `index + offset` (in 16 bits, wrapping), which must lie within the global.
    /// The index is an unsigned byte or a word.
    Element { global: GlobalId, index: Operand, offset: i16 },
    /// With `within`, the address lies in that global. Without, it lies in no global of the
    /// program's other than exported ones and those whose address is taken.
    Pointer { address: Operand, within: Option<GlobalId> },
}

impl Place {
    pub fn scalar(global: GlobalId) -> Self {
        Self::element(global, Operand::Byte(0))
    }

    pub fn element(global: GlobalId, index: Operand) -> Self {
        Self::Element { global, index, offset: 0 }
    }

    pub fn pointer(address: Operand) -> Self {
        Self::Pointer { address, within: None }
    }

    pub fn global(self) -> Option<GlobalId> {
        match self {
            Self::Element { global, .. } => Some(global),
            Self::Pointer { within, .. } => within,
        }
    }

    /// The index or the address.
    pub fn operand(self) -> Operand {
        *self.operand_ref()
    }

    fn operand_ref(&self) -> &Operand {
        let (Self::Element { index: operand, .. } | Self::Pointer { address: operand, .. }) = self;
        operand
    }

    pub fn operand_mut(&mut self) -> &mut Operand {
        let (Self::Element { index: operand, .. } | Self::Pointer { address: operand, .. }) = self;
        operand
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub test: Test,
    pub left: Operand,
    pub right: Operand,
    pub negated: bool,
}

impl Condition {
    pub const ALWAYS: Self = Self::equal(Operand::Byte(0), Operand::Byte(0));

    pub const fn new(test: Test, left: Operand, right: Operand) -> Self {
        Self { test, left, right, negated: false }
    }

    pub const fn equal(left: Operand, right: Operand) -> Self {
        Self::new(Test::Equal, left, right)
    }

    /// Unsigned `left < right`; swap and negate with `!` for the other orders.
    pub const fn below(left: Operand, right: Operand) -> Self {
        Self::new(Test::Below, left, right)
    }

    /// Signed `left < right`.
    pub const fn less(left: Operand, right: Operand) -> Self {
        Self::new(Test::Less, left, right)
    }

    pub fn holds(self, ty: Type, left: u16, right: u16) -> bool {
        self.test.evaluate(ty, left, right) != self.negated
    }

    /// The answer, if both operands are numbers.
    pub fn as_constant(self) -> Option<bool> {
        let ty = if matches!(self.left, Operand::Byte(_)) { Type::Byte } else { Type::Word };
        Some(self.holds(ty, self.left.as_constant()?, self.right.as_constant()?))
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    Routine(RoutineId),
}

/// Access to VRAM through the video chip's address counter, which each byte advances.
/// A read or write must follow a seek of its own kind, and not one in a loop that has ended.
/// The code generator spaces them safely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Video {
    /// The address is a word under 16384.
    SeekRead(Operand),
    SeekWrite(Operand),
    Read,
    Write(Operand),
    /// A write that is only made between two frames, when the chip needs less time.
    Rush(Operand),
    /// `count` is a word, at least 1.
    ReadBlock {
        to: Place,
        count: Operand,
    },
    WriteBlock {
        from: Place,
        count: Operand,
    },
}

/// A point in the program that the emulator is told about. It costs no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// A game's tick is over and drawn, and the controls are about to be read. Every watched
    /// global holds its current value here.
    TickEnd,
    /// The current tick loads a scene, and may take longer than a frame.
    Loading,
    /// The current tick is about to be drawn. At 50 Hz, one in six is not.
    Drawing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(Binary, Operand, Operand),
    Unary(Unary, Operand),
    /// A word from its low and its high byte.
    Join(Operand, Operand),
    /// A byte: 1 if the condition holds, else 0.
    Compare(Condition),
    Load(Place),
    Store(Place, Operand),
    /// `count` is a word and counts bytes, at least 1.
    Fill {
        to: Place,
        byte: Operand,
        count: Operand,
    },
    /// Copies `count` bytes, at least 1, one at a time from the lowest address up.
    Copy {
        to: Place,
        from: Place,
        count: Operand,
    },
    Call(Callee, Vec<Operand>),
    In {
        port: Operand,
    },
    Out {
        port: Operand,
        byte: Operand,
    },
    Video(Video),
    /// Sleeps until the next interrupt has been handled.
    Halt,
    /// The emulator reports the fault if the condition holds. It costs no code and keeps no
    /// value alive: where an operand is otherwise dead, the check is dropped.
    Check(Condition, FaultId),
    /// A promise that the condition holds, for the optimiser. It keeps no value alive either.
    Assume(Condition),
    Mark(Mark),
    Get(Variable),
    Set(Variable, Operand),
}

/// Calls `visit` with each operand of an operation, shared or mutable alike.
macro_rules! each_operand {
    ($op:expr, $visit:ident, $of_place:ident) => {
        match $op {
            Op::Binary(_, a, b)
            | Op::Join(a, b)
            | Op::Out { port: a, byte: b }
            | Op::Compare(Condition { left: a, right: b, .. })
            | Op::Check(Condition { left: a, right: b, .. }, _)
            | Op::Assume(Condition { left: a, right: b, .. }) => {
                $visit(a);
                $visit(b);
            }
            Op::Unary(_, a)
            | Op::In { port: a }
            | Op::Set(_, a)
            | Op::Video(
                Video::SeekRead(a) | Video::SeekWrite(a) | Video::Write(a) | Video::Rush(a),
            ) => {
                $visit(a);
            }
            Op::Load(place) => $visit(place.$of_place()),
            Op::Store(place, a)
            | Op::Video(
                Video::ReadBlock { to: place, count: a }
                | Video::WriteBlock { from: place, count: a },
            ) => {
                $visit(place.$of_place());
                $visit(a);
            }
            Op::Fill { to, byte, count } => {
                [to.$of_place(), byte, count].into_iter().for_each($visit)
            }
            Op::Copy { to, from, count } => {
                [to.$of_place(), from.$of_place(), count].into_iter().for_each($visit);
            }
            Op::Call(_, arguments) => arguments.into_iter().for_each($visit),
            Op::Video(Video::Read) | Op::Halt | Op::Mark(_) | Op::Get(_) => {}
        }
    };
}

impl Op {
    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        each_operand!(self, visit, operand_mut);
    }

    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        let mut visit = |operand: &Operand| visit(*operand);
        each_operand!(self, visit, operand_ref);
    }

    /// The place that this reads, calls aside.
    pub fn place_read(&self) -> Option<Place> {
        match *self {
            Self::Load(from)
            | Self::Copy { from, .. }
            | Self::Video(Video::WriteBlock { from, .. }) => Some(from),
            _ => None,
        }
    }

    /// The place that this writes, calls aside.
    pub fn place_written(&self) -> Option<Place> {
        match *self {
            Self::Store(to, _)
            | Self::Fill { to, .. }
            | Self::Copy { to, .. }
            | Self::Video(Video::ReadBlock { to, .. }) => Some(to),
            _ => None,
        }
    }

    /// Whether the result depends on the operands alone.
    pub fn is_arithmetic(&self) -> bool {
        matches!(self, Self::Binary(..) | Self::Unary(..) | Self::Join(..) | Self::Compare(_))
    }

    /// Whether the operands are only observed, and so not kept alive.
    pub fn is_observer(&self) -> bool {
        matches!(self, Self::Check(..) | Self::Assume(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    /// Only a call can have more than one.
    pub results: Vec<Value>,
    pub span: Span,
}
