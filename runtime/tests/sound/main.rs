//! The sound engine, heard through the emulator's PSG.
#![allow(clippy::unwrap_used)]

mod compiled;
mod play;
#[path = "../rig/mod.rs"]
mod rig;

use msxc_music::Tick;

/// Lets so many interrupts come, and stops when the last is over.
fn wait(rig: &mut rig::Rig, frames: u64) {
    rig.run_frames(frames);
    let later = rig.machine.cycles() + 20_000;
    while rig.machine.run_until(later) != msxc_emu::Stop::Limit {}
}

/// Runs one frame's interrupt, and tells what each channel is then doing.
fn listen(rig: &mut rig::Rig) -> [Tick; 3] {
    wait(rig, 1);
    Tick::from_registers(rig.machine.sound().0.first_chunk().unwrap(), None)
}
