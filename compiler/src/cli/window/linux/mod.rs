//! Sound and gamepads on Linux, where building must need no system package.

pub mod gamepads;
pub mod speaker;
