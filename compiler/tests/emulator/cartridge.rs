//! Small cartridges from assembly.

/// A cartridge whose INIT is `code`, in which ` / ` also ends a line.
pub fn cartridge(code: &str) -> Vec<u8> {
    let text = format!("org 4000h\ndb \"AB\"\ndw init\nds 12\ninit:\n{code}\n");
    let mut rom = msxc_z80::assemble("test", &text.replace(" / ", "\n")).expect("assembles").bytes;
    rom.resize(0x4000, 0xFF);
    rom
}
