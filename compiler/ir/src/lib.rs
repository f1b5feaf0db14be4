//! The SSA form that both languages lower to, with its verifier and interpreter.

mod arithmetic;
mod builder;
pub mod flow;
pub mod frequency;
mod function;
mod ids;
mod instruction;
pub mod interpret;
mod module;
pub mod notes;
pub mod random;
pub mod ssa;
mod text;
mod verify;

pub use arithmetic::{Binary, Test, Type, Unary};
pub use builder::Builder;
pub use function::{Block, Edge, Function, Inlining, Terminator};
pub use ids::{BlockId, FaultId, FunctionId, GlobalId, Id, RoutineId, Table, Value, Variable};
pub use instruction::{Callee, Condition, Instruction, Mark, Op, Operand, Place, Video};
pub use module::{Contents, Effect, Global, Module, Narrowed, Routine, Routines, Storage};
pub use text::parse;
pub use verify::verify;
