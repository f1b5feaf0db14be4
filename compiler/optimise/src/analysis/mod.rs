//! Facts about a program, which change nothing.

pub mod effects;
pub mod linear;
pub mod liveness;
pub mod needs;
pub mod ranges;
pub mod shape;
pub mod values;
