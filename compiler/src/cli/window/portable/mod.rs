//! Sound and gamepads on every system but Linux.

pub mod gamepads;
pub mod speaker;
