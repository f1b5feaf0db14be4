//! The emulator against openMSX.

#![allow(clippy::disallowed_methods, reason = "these tests drive another program")]
#![allow(clippy::unwrap_used, reason = "their helpers fail as tests do")]

mod cartridge;
mod chips;
mod film;
#[path = "../../src/cli/openmsx/mod.rs"]
mod openmsx;
mod referee;

use msxc_emu::Config;

const C_BIOS: &str = "/usr/share/cbios/cbios_main_msx1.rom";

fn on_c_bios(machine: &str) -> Config {
    let bios = std::fs::read(C_BIOS).expect("the package cbios is installed");
    Config { bios: Some(bios), ..msxc_workbench::machines::named(machine).expect("a machine") }
}
