//! The routines that both languages share, and the cartridges that the linker makes of them.

mod arithmetic;
mod banks;
mod devices;
mod linking;
mod pasmo;
#[path = "../rig/mod.rs"]
mod rig;
mod unpack;
