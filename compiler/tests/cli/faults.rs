//! A deliberately faulty program for each check.

use rayon::prelude::*;

use crate::cartridge::cartridge;
use crate::folder::Folder;

/// Waits until the VDP is drawing the picture, when VRAM is slowest.
const DRAWING: &str = "ei / halt / di / ld b,0 / pause: ex (sp),hl / ex (sp),hl / ex (sp),hl / ex (sp),hl / djnz pause";

fn faulty_rom(code: &str) -> Folder {
    let code = code.replace("DRAWING", DRAWING) + " / rest: jr rest";
    Folder::new().with("faulty.rom", cartridge(&code)).with("faulty.test", "wait 20")
}

#[test]
fn each_faulty_rom_fails_its_test_and_its_verification() {
    let cases = [
        ("DRAWING / ld hl,0 / ld bc,0898h / otir", "VRAM accessed too fast"),
        ("DRAWING / out (98h),a / out (99h),a", "address set too soon"),
        ("ei / xor a / out (99h),a / halt / out (99h),a", "an interrupt split"),
        ("ld a,7 / out (0A0h),a / ld a,38h / out (0A1h),a", "PSG register 7: 00111000, at 4016h"),
        ("ld a,(0C123h)", "uninitialised RAM at C123h"),
        ("di / halt", "halt with interrupts off, at 4011h"),
        ("call 0120h", "does not have SETC"),
    ];
    for (code, words) in cases {
        let folder = faulty_rom(code);
        folder.msxc("test").fails(&[words, "faulty.test:1", "0 passed, 1 failed"]);
        folder.msxc("verify faulty.rom --frames 20").fails(&[words, "FAIL  60hz"]);
        folder.msxc("run faulty.rom --headless --frames 20").fails(&[words]);
    }
}

#[test]
fn a_test_may_allow_a_fault() {
    let folder = faulty_rom("ld a,(0C123h)");
    folder.write("faulty.test", "allow uninitialised reads\nwait 20");
    folder.msxc("test").succeeds(&["1 passed"]);
    folder.write("faulty.test", "allow fast vram\nwait 20");
    folder.msxc("test").fails(&["uninitialised"]);
}

#[test]
fn other_machines_catch_what_the_first_lets_by() {
    let cases = [
        ("ld a,5 / ld (8000h),a / ld a,(8000h) / cp 5", "16k"),
        ("ld a,(2Bh) / and 80h", "50hz"),
        ("ld a,(0FCC2h) / and 80h", "subslots"),
    ];
    for (assumption, machine) in cases {
        let folder = faulty_rom(&format!("{assumption} / jr z,rest / di / halt"));
        let said = folder.msxc("test --machines all");
        said.fails(&["ok    faulty.test: [60hz]", &format!("FAIL  faulty.test: [{machine}]")]);
    }
}

#[test]
#[ignore = "needs openMSX"]
fn openmsx_reports_the_faults_that_it_knows() {
    let cases = [
        ("DRAWING / ld hl,0 / ld bc,0098h / outi / outi / outi / outi / outi", "too fast"),
        ("ei / halt / ld a,7 / out (0A0h),a / ld a,78h / out (0A1h),a", "PSG register 7"),
        ("di / halt", "halted with interrupts off"),
    ];
    for (code, words) in cases {
        faulty_rom(code).msxc("test --on openmsx").fails(&["in openMSX", words]);
    }
}

/// In each, the last declaration is at fault.
#[test]
fn each_faulty_game_fails_at_its_line() {
    let in_assembly = |code: &str| {
        format!(
            "every tick {{ bad() }}\nasm fn bad() {{\n {}\n ret\n}}",
            code.replace(" / ", "\n ")
        )
    };
    let cases = [
        (
            "var row: byte[4]\nvar n = 0\nevery tick { n += 1; port_out(46, byte(row[n])); row[0] = 1 }"
                .into(),
            "index",
        ),
        ("var row: byte[4]\nvar n: byte = 0\nevery tick { n += 1; row[n + 1] = n; port_out(46, row[2]) }".into(), "index"),
("var r: byte[4]\nevery tick { r[port_in(45) & 3] += 100 }".into(), "overflow"),
("var n: byte = 250\nevery tick { n += 1; port_out(46, n) }".into(), "overflow"),
        ("after 5 ticks { repeat 9000 { port_out(46, 0) } }".into(), "dropped frame"),
        ("after 5 ticks { loop { port_out(46, 0) } }".into(), "has not ended"),
        ("every tick { port_out(46, peek(0xE000)) }".into(), "uninitialised RAM at E000h"),
        ("every tick { port_out(0xA0, 7); port_out(0xA1, 0x38) }".into(), "PSG register 7"),
        (in_assembly("out (98h),a / out (98h),a"), "VRAM accessed too fast"),
        (in_assembly("out (98h),a / out (99h),a / out (99h),a"), "address set too soon"),
        (in_assembly("out (99h),a / ei / halt / out (99h),a"), "an interrupt split"),
        (in_assembly("di / halt"), "halt with interrupts off"),
(in_assembly(".again: push hl / jr .again"), "the stack ran into data"),
    ];
    cases.par_iter().with_max_len(1).for_each(|(game, words)| {
        let line = format!(
            "faulty.game:{}:",
            game.lines().filter(|line| !line.starts_with([' ', '}'])).count()
        );
        Folder::new()
            .with("faulty.game", game)
            .with("faulty.test", "wait 20")
            .msxc("test")
            .fails(&[words, &line]);
    });
}

#[test]
fn the_bytes_that_ship_are_checked_too() {
    let game = "var n: byte = 250\nevery tick { n += 1; port_out(46, n) }";
    Folder::new()
        .with("a.game", game)
        .msxc("run a.game --headless")
        .fails(&["overflow", "a.game:2:"]);
}
