//! The emulator, driven by small cartridges.

mod checker;
mod chips;
mod control;
mod firmware;
mod mappers;

use msxc_emu::{Config, Machine, Ram, Rate};

/// A cartridge whose INIT is `code`, and which then idles with interrupts as they are.
fn cartridge(code: &str) -> Vec<u8> {
    let text = format!("org 4000h\ndb \"AB\"\ndw init\nds 12\ninit:\n{code}\nrest: jr rest\n");
    let mut rom = msxc_z80::assemble("test", &text.replace(" / ", "\n")).expect("assembles").bytes;
    rom.resize(0x4000, 0xFF);
    rom
}

fn boot(config: &Config, code: &str) -> Machine {
    Machine::new(config, &cartridge(code)).expect("a good cartridge")
}

fn run(code: &str, frames: u64) -> Machine {
    let mut machine = boot(&Config::default(), code);
    machine.run_frames(frames);
    machine
}

fn every_config() -> [Config; 4] {
    let plain = Config::default;
    [
        plain(),
        Config { rate: Rate::Hz50, noise: Some(1), ..plain() },
        Config { ram: Ram::Kb16, ..plain() },
        Config { subslots: true, noise: Some(2), ..plain() },
    ]
}
