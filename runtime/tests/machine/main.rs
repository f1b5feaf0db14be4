//! The half of BASIC's runtime that touches the machine.

mod canvas;
mod clock;
mod drawing;
#[path = "../rig/mod.rs"]
mod rig;
mod stack;

use rig::{Rig, Setup};

/// Links `routines` with these constants, and starts as a listing does.
fn started(routines: &[&str], constants: &[(&str, i32)]) -> Rig {
    let keep = [routines, &["basic_start"]].concat();
    let mut rig = Setup { keep: &keep, constants, ..Setup::default() }.boot();
    rig.interrupts = true;
    rig.call("basic_start", &[]);
    rig
}

#[test]
fn every_routine_links_whatever_a_listing_asks_for() {
    const COMPILED: &str =
        "data macro_names\n db 0\nroutine macro_fetch\n ret\nroutine basic_error_handler\n ret\n";
    let ours = msxc_runtime::ASSEMBLY.iter().filter(|(file, _)| file.contains("basic/"));
    let signatures = ours.flat_map(|(file, text)| msxc_z80::signatures(file, text).unwrap());
    let names: Vec<_> = signatures.map(|signature| signature.name).collect();
    let keep: Vec<_> = names.iter().map(|name| name.as_str()).collect();
    let constants = &[
        ("basic_speed", 1),
        ("basic_peeks", 1),
        ("basic_handles_errors", 1),
        ("control_depth", 8),
    ];
    for mapper in [None, Some(msxc_link::Mapper::Ascii8)] {
        let setup =
            Setup { keep: &keep, assembly: COMPILED, constants, mapper, ..Setup::default() };
        assert!(setup.link().value_of("data_text").is_some());
    }
}
