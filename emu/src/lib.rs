//! An MSX1 that is deterministic and stricter than the hardware: whatever could fail on some
//! real machine is recorded as a [`Fault`]. It does no I/O and knows nothing of the compiler.

mod bus;
mod cartridge;
mod config;
mod fault;
mod firmware;
mod keyboard;
mod machine;
mod memory;
mod psg;
mod registers;
mod sound;
mod sprites;
mod synth;
mod vdp;
mod video;

pub use bus::PortWrite;
pub use cartridge::{Cartridge, LoadError, MAX_ROM_BYTES, Mapper};
pub use config::{CYCLES_PER_SECOND, Config, Ram, Rate};
pub use fault::{Fault, FaultKind, Place};
pub use firmware::{font, system_rom};
pub use keyboard::Key;
pub use machine::{Machine, Stop};
pub use registers::Registers;
pub use sound::{Channel, Sound};
pub use sprites::Sprite;
pub use synth::SAMPLE_RATE;
pub use video::{HEIGHT, Mode, PALETTE, Picture, Video, WIDTH};
