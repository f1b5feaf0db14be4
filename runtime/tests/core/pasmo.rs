//! Assembles a cartridge's listing with an assembler that is not ours.
#![expect(clippy::disallowed_methods, reason = "runs pasmo")]

use std::process::Command;

use msxc_link::Cartridge;

pub fn reassemble(cartridge: &Cartridge) -> Vec<u8> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    std::fs::write(folder.path().join("game.asm"), cartridge.assembly()).expect("it is written");
    let bank = |number| {
        let arguments = ["--equ", &format!("BANK={number}"), "--bin", "game.asm", "bank.bin"];
        let status = Command::new("pasmo").args(arguments).current_dir(&folder).status();
        assert!(status.expect("pasmo runs").success());
        std::fs::read(folder.path().join("bank.bin")).expect("pasmo wrote the bank")
    };
    (0..cartridge.banks()).flat_map(bank).collect()
}
