//! What an emulator needs to see a running cartridge in the source's terms.

use msxc_ir::notes::{Meaning, Notes, Stored, Watch};
use msxc_ir::{FaultId, GlobalId, Mark, Narrowed, Table, Test, Type};
use msxc_source::Span;
use msxc_z80::{Expr, Reg8, Symbol};

/// A stopped machine running the linked cartridge.
pub trait Machine {
    fn register(&self, register: Reg8) -> u8;
    fn peek(&self, address: u16) -> u8;
    fn symbol(&self, name: &str) -> Option<u16>;
}

/// Where one byte is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    Register(Reg8),
    Constant(Expr),
    /// In memory, at the address that these two give, low byte first.
    Memory(Box<[Probe; 2]>),
}

impl Probe {
    fn read(&self, machine: &dyn Machine) -> Option<u8> {
        match self {
            Self::Register(register) => Some(machine.register(*register)),
            Self::Constant(expr) => {
                let value_of = |name: &Symbol| {
                    machine.symbol(name.as_str()).map(i32::from).ok_or_else(String::new)
                };
                expr.evaluate(0, &value_of).ok().map(|value| value as u8)
            }
            Self::Memory(address) => Some(machine.peek(number(&address[..], machine)?)),
        }
    }
}

fn number(bytes: &[Probe], machine: &dyn Machine) -> Option<u16> {
    bytes.iter().rev().try_fold(0, |high, byte| Some(high << 8 | u16::from(byte.read(machine)?)))
}

/// A test to make just before the instruction at the note's address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub fault: FaultId,
    pub span: Span,
    pub(crate) test: Test,
    pub(crate) negated: bool,
    /// The left operand's bytes and then the right's, each low byte first.
    pub(crate) operands: Vec<Probe>,
}

impl Check {
    pub fn fails(&self, machine: &dyn Machine) -> bool {
        let (left, right) = self.operands.split_at(self.operands.len() / 2);
        let ty = if left.len() == 1 { Type::Byte } else { Type::Word };
        let operands = number(left, machine).zip(number(right, machine));
        operands.is_some_and(|(left, right)| self.test.evaluate(ty, left, right) != self.negated)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// The code from here to the next such note comes from this span.
    Source(Span),
    Mark(Mark),
    Check(Check),
}

/// Where a global's elements are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobalLayout {
    pub symbol: Symbol,
    /// The second array, where the high bytes of words are kept apart from the low ones.
    pub high_bytes: Option<Symbol>,
    pub element: Type,
    pub length: u32,
    pub narrowed: Option<Narrowed>,
}

impl GlobalLayout {
    /// The element's bits, and how many of them the source declared.
    fn read(&self, index: u32, machine: &dyn Machine) -> Option<(u16, u16)> {
        let byte = |symbol: &Symbol, offset: u32| {
            let address = machine.symbol(symbol.as_str())?.wrapping_add(offset as u16);
            (index < self.length).then(|| machine.peek(address))
        };
        let low =
            byte(&self.symbol, if self.high_bytes.is_some() { index } else { self.at(index) })?;
        let high = match (&self.high_bytes, self.element, self.narrowed) {
            (Some(high_bytes), ..) => byte(high_bytes, index)?,
            (_, Type::Word, _) => byte(&self.symbol, self.at(index) + 1)?,
            (.., Some(Narrowed::Signed)) => (low as i8 >> 7) as u8,
            (.., Some(Narrowed::Unsigned)) => 0,
            (.., None) => return Some((low.into(), 8)),
        };
        Some((u16::from_le_bytes([low, high]), 16))
    }

    fn at(&self, index: u32) -> u32 {
        index * u32::from(self.element.size())
    }
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// By the number that each `Line::Note` carries.
    pub notes: Vec<Note>,
    /// `None` for the globals that the program turned out not to need.
    pub globals: Table<GlobalId, Option<GlobalLayout>>,
    /// Each function's section, source name and span.
    pub functions: Vec<(Symbol, String, Span)>,
    pub program: Notes,
}

impl DebugInfo {
    /// An element of a watched variable, in units of its least bit. `None` if there is no such.
    pub fn read(&self, watch: &Watch, index: u32, machine: &dyn Machine) -> Option<i64> {
        let parts = match &watch.stored {
            Stored::Constant(value) => return Some(*value),
            Stored::Globals(parts) => parts,
        };
        let (mut value, mut width) = (0, 0);
        for &part in parts {
            let (bits, count) = self.globals[part].as_ref()?.read(index, machine)?;
            value |= i64::from(bits) << width;
            width += count;
        }
        let signed = matches!(watch.meaning, Meaning::Number { signed: true, .. });
        Some(if signed { value << (64 - width) >> (64 - width) } else { value })
    }
}
