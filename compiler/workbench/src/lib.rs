//! Plays, checks, profiles and records a cartridge in the terms of its source. It does no I/O.

pub mod capture;
mod console;
mod ear;
pub mod junit;
pub mod machines;
pub mod picture;
pub mod play;
pub mod profile;
mod program;
pub mod script;
mod session;
pub mod verify;

pub use console::Console;
pub use program::Program;
pub use session::Session;
