//! The routines that both languages share, and the cartridges that the linker makes of them.

mod arithmetic;
mod devices;
#[path = "../rig/mod.rs"]
mod rig;
