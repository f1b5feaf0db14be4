//! The SSA form that both languages lower to, with its verifier and interpreter.

mod arithmetic;
mod builder;
pub mod flow;
mod function;
mod ids;
mod instruction;
mod module;
pub mod notes;
pub mod ssa;

pub use arithmetic::{Binary, Test, Type, Unary};
pub use builder::Builder;
pub use function::{Block, Edge, Function, Inlining, Terminator};
pub use ids::{BlockId, FaultId, FunctionId, GlobalId, Id, RoutineId, Table, Value, Variable};
pub use instruction::{Callee, Condition, Instruction, Mark, Op, Operand, Place, Video};
pub use module::{Contents, Effect, Global, Module, Narrowed, Routine, Routines, Storage};
