//! The sound engine, heard through the emulator's PSG.
#![allow(clippy::unwrap_used)]

mod compiled;
mod play;
#[path = "../rig/mod.rs"]
mod rig;

use msxc_music::Tick;

/// Runs one frame's interrupt, and tells what each channel is then doing.
fn listen(rig: &mut rig::Rig) -> [Tick; 3] {
    rig.run_frames(1);
    Tick::from_registers(rig.machine.sound().0.first_chunk().unwrap(), None)
}
