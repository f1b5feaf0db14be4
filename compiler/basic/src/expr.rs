//! Typed expressions, in which every conversion and every check is written out.

use msxc_decimal::Decimal;
use msxc_ir::ids;

use crate::fault::Fault;
use crate::range::Range;
use crate::runtime::{Gives, System};
use crate::syntax::ast::Relation;

ids!(ArrayId, BlobId, VariableId);

/// What is made of an estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Floor,
    Fix,
    Sign,
    /// It stands in for a variable. If that is checked, it must show that there was no error.
    Keep {
        variable: VariableId,
        is_checked: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Constant(Decimal),
    Literal(Vec<u8>),
    Variable(VariableId),
    /// Its argument is the element's index, counted through all dimensions.
    Element(ArrayId),
    System(&'static System),

    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Abs,
    Sign,
    Floor,
    Fix,
    /// Rounds to six digits.
    Single,
    /// `RND` of a positive number.
    Random,
    /// The next `DATA` item as a number.
    Datum,
    Compare(Relation),
    CompareText(Relation),
    Length,

    // These take integers.
    Quotient,
    Remainder,
    /// Division by a natural number, rounded down.
    FloorQuotient,
    And,
    Or,
    Xor,

    /// Truncates to -32768..=32767, or overflows.
    ToInteger,
    /// Truncates to -32768..=65535, or overflows, and gives the same bits as 0..=65535.
    ToAddress,
    /// Its first argument if that is at least 0 and under the second; otherwise a fault.
    Below(Fault),
    /// Its argument if that is an integer in the range; otherwise the node falls back.
    Guess(Range),
    /// The verdict on its argument if an estimate settles it; otherwise the node falls back.
    Estimate(Verdict),
    /// The estimate that stands in for a variable.
    Kept(VariableId),
    /// Sums and products that checks on their operands keep within 0..=32767.
    Index,
    /// The low sixteen bits of a sum of words, as an integer.
    Wrap,

    Peek,
    Vpeek,
    Inp,
    /// Of the variable or element that is its argument.
    AddressOf,

    /// Numbers are passed as words, unless wrapped in one of the next three.
    Call(&'static str, Gives),
    ByAddress,
    Descriptor,
    /// A string as an address and a length.
    Bytes,

    // These have no value.
    Poke,
    /// An address, and the bytes that go there.
    Vpoke,
    Out,
    /// Makes room for as many elements as its argument says.
    Allocate(ArrayId),
    Erase(ArrayId),
    /// Copies a file to the address that is its argument.
    Load {
        blob: BlobId,
        to_video: bool,
    },
    /// Makes `READ` go on from a line.
    Restore(u16),
    /// Leaves the memory from an address up to the program.
    Reserve,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    /// Filled in by inference.
    pub range: Range,
    /// Of a variable or element that can hold any number: it is known to hold the small form.
    pub is_small: bool,
}

impl Op {
    pub fn of<const N: usize>(self, args: [Expr; N]) -> Expr {
        Expr { op: self, args: args.into(), range: Range::ANY, is_small: false }
    }
}

impl From<Decimal> for Expr {
    fn from(value: Decimal) -> Self {
        Self { range: Range::of(value), ..Op::Constant(value).of([]) }
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Decimal::from(value).into()
    }
}

impl From<VariableId> for Expr {
    fn from(variable: VariableId) -> Self {
        Op::Variable(variable).of([])
    }
}

impl From<&'static System> for Expr {
    fn from(system: &'static System) -> Self {
        Op::System(system).of([])
    }
}

pub fn call<const N: usize>(routine: &'static str, gives: Gives, args: [Expr; N]) -> Expr {
    Op::Call(routine, gives).of(args)
}

impl Expr {
    pub fn is(self, relation: Relation, other: impl Into<Self>) -> Self {
        Op::Compare(relation).of([self, other.into()])
    }

    pub fn plus(self, other: impl Into<Self>) -> Self {
        Op::Add.of([self, other.into()])
    }

    pub fn below(self, limit: i32) -> Self {
        Op::Below(Fault::IllegalFunctionCall).of([self, limit.into()])
    }

    pub fn by_address(self) -> Self {
        Op::ByAddress.of([self])
    }

    pub fn descriptor(self) -> Self {
        Op::Descriptor.of([self])
    }

    pub fn bytes(self) -> Self {
        Op::Bytes.of([self])
    }

    pub fn constant(&self) -> Option<Decimal> {
        match self.op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<VariableId> {
        match self.op {
            Op::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Itself and everything inside it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.args.iter().rev());
            Some(next)
        })
    }

    /// Changes each part, after those inside it.
    pub fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.args.iter_mut().for_each(|argument| argument.visit(change));
        change(self);
    }

    /// Whether this operation alone can be carried out on estimates, and is not on words.
    pub fn is_estimable(&self) -> bool {
        let has_routine = match self.op {
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide => true,
            Op::Negate | Op::Abs | Op::Single | Op::ByAddress => true,
            Op::Power => self.args[1].constant() == Some(2.into()),
            Op::Call(routine, _) => crate::runtime::estimator(routine).is_some(),
            _ => false,
        };
        has_routine && (self.range.is_empty() || !self.range.is_word())
    }

    /// The parts that an estimate of it starts from.
    pub fn inputs(&self) -> Vec<&Self> {
        match self.is_estimable() {
            true => self.args.iter().flat_map(Self::inputs).collect(),
            false => vec![self],
        }
    }

    /// Whether the two are written alike, whatever is known about their values.
    pub fn same(&self, other: &Self) -> bool {
        let is_written = |op: &&Op| !matches!(op, Op::Guess(_));
        let [a, b] = [self, other].map(|each| each.parts().map(|part| &part.op).filter(is_written));
        a.eq(b)
    }

    /// Whether this operation alone changes something.
    pub fn acts(&self) -> bool {
        match self.op {
            Op::Call(routine, _) => !crate::runtime::only_reads(routine),
            Op::Random | Op::Datum | Op::Inp | Op::Poke | Op::Vpoke | Op::Out => true,
            Op::Allocate(_) | Op::Erase(_) | Op::Load { .. } | Op::Restore(_) | Op::Reserve => true,
            Op::Estimate(verdict) => matches!(verdict, Verdict::Keep { .. }),
            _ => false,
        }
    }

    /// Whether this operation alone can stop the program, going by its arguments' ranges.
    pub fn may_fail(&self) -> bool {
        let is_huge = self.range.abs().high > 1e60;
        match self.op {
            _ if self.range.is_empty() => true,
            // Beside the largest number, anything much smaller is rounded away.
            Op::Add | Op::Subtract => {
                is_huge && self.args.iter().all(|term| term.range.abs().high > 1e40)
            }
            Op::Multiply => is_huge && self.args.iter().all(|factor| factor.range.abs().high > 1.0),
            Op::Single => is_huge,
            Op::Power => is_huge || !self.range.whole,
            Op::Divide => {
                is_huge && self.args[1].range.abs().low < 1.0 || self.args[1].range.contains(0)
            }
            Op::Quotient | Op::FloorQuotient | Op::Remainder => self.args[1].range.contains(0),
            Op::ToInteger => !self.args[0].range.stepped(f64::trunc).is_integer(),
            Op::ToAddress => !self.args[0].range.stepped(f64::ceil).within(Range::ADDRESS),
            Op::Below(_) => {
                self.args[0].range.low < 0.0 || self.args[0].range.high >= self.args[1].range.low
            }
            Op::Call(routine, _) => {
                crate::runtime::may_fail(routine, self.args.first().map(|first| first.range))
            }
            Op::Datum | Op::Allocate(_) => true,
            _ => self.may_fall_back(),
        }
    }

    pub fn may_fall_back(&self) -> bool {
        match self.op {
            Op::Estimate(Verdict::Keep { is_checked, .. }) => is_checked,
            Op::Guess(_) | Op::Estimate(_) => true,
            _ => false,
        }
    }

    /// Whether its low sixteen bits can be had from those of words.
    pub fn is_modular(&self) -> bool {
        self.range.is_word() || self.is_sum_of_words()
    }

    pub fn is_sum_of_words(&self) -> bool {
        matches!(self.op, Op::Add | Op::Subtract | Op::Multiply | Op::Negate)
            && self.args.iter().all(Self::is_modular)
    }

    /// Whether it is a word, whatever the sums on the way to it come to.
    pub fn is_word_arithmetic(&self) -> bool {
        self.range.is_word() && self.is_sum_of_words()
    }

    /// Whether it is one operation on integers, whose overflow the Z80 can detect.
    pub fn is_checkable(&self) -> bool {
        matches!(self.op, Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Quotient)
            && self.args.iter().all(|argument| argument.range.is_integer())
    }

    /// How many times it halves its first argument, up to four.
    pub fn halvings(&self) -> Option<i32> {
        let divisor = match self.op {
            Op::Divide => self.args[1].constant()?,
            Op::Multiply => Decimal::ONE.divide(self.args[1].constant()?).ok()?,
            _ => return None,
        };
        let factor = divisor.exact_reciprocal();
        let is_exact = self.op == Op::Divide || factor == self.args[1].constant();
        (1..=4).find(|count| is_exact && divisor == (1 << count).into())
    }

    /// Whether evaluating it twice is the same as once.
    pub fn is_repeatable(&self) -> bool {
        !self.parts().any(Self::acts)
    }

    /// Whether evaluating it is the same as not doing so.
    pub fn is_harmless(&self) -> bool {
        !self.parts().any(|part| part.acts() || part.may_fail())
    }
}
