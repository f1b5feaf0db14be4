//! The half of BASIC's runtime that touches the machine.

mod canvas;
mod clock;
mod drawing;
#[path = "../rig/mod.rs"]
mod rig;

use rig::{Rig, Setup};

/// Links `routines` with these constants, and starts as a listing does.
fn started(routines: &[&str], constants: &[(&str, i32)]) -> Rig {
    let keep = [routines, &["basic_start"]].concat();
    let mut rig = Setup { keep: &keep, constants, ..Setup::default() }.boot();
    rig.interrupts = true;
    rig.call("basic_start", &[]);
    rig
}
