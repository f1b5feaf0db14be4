//! The Z80 as data: typed instructions, one table of their encodings, costs and effects, the
//! sections that hold them, and an assembler. It knows nothing of cartridges.

mod assemble;
mod display;
mod effects;
mod error;
mod expr;
mod instruction;
mod parse;
mod section;
mod table;

pub use assemble::{Image, Symbols, assemble};
pub use effects::{Effects, Flow, RegSet};
pub use error::{Error, Origin};
pub use expr::{BinaryOp, Expr, Symbol, UnaryOp};
pub use instruction::{
    Alu, BitOp, Condition, Instruction, Operand, Plain, Port, Reg8, Reg16, Shift,
};
pub use parse::{Carrier, Draft, Outline, Signature, signatures};
pub use section::{Hook, Kind, Line, Section};
