//! BASIC's numbers and strings, run on the emulator.
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod arithmetic;
mod bench;
mod estimates;
mod functions;
#[path = "../rig/mod.rs"]
mod rig;
mod strings;
mod text;
