//! The machines that a cartridge is tried on.

use msxc_emu::{Config, Ram, Rate};

/// The first is the default.
pub const NAMES: [&str; 6] = ["60hz", "50hz", "16k", "subslots", "noise", "harshest"];

pub fn named(name: &str) -> Option<Config> {
    let plain = Config::default();
    Some(match name {
        "60hz" => plain,
        "50hz" => Config { rate: Rate::Hz50, ..plain },
        "16k" => Config { ram: Ram::Kb16, ..plain },
        "subslots" => Config { subslots: true, ..plain },
        "noise" => Config { noise: Some(1), ..plain },
        "harshest" => {
            Config { rate: Rate::Hz50, ram: Ram::Kb16, subslots: true, noise: Some(2), ..plain }
        }
        _ => return None,
    })
}
