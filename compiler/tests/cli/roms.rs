//! `msxc run --headless`, `verify` and `profile`, on ROMs that come without a source.

use crate::cartridge::cartridge;
use crate::folder::{Folder, hertz, walker, walker_x};

fn with_walker() -> Folder {
    Folder::new().with("walker.rom", walker(4))
}

#[test]
fn a_headless_run_saves_its_picture_its_film_and_its_sound() {
    let folder = with_walker();
    let run = "run walker.rom --headless --frames 60 --screenshot a.png --gif a.gif --wav a.wav";
    folder.msxc(run).succeeds(&["Wrote a.png", "Wrote a.gif", "Wrote a.wav"]);
    assert_eq!(walker_x(&folder.picture("a.png")), Some(0));
    assert!(folder.read("a.gif").starts_with(b"GIF89a\x00\x01\xC0\x00"));
    assert!((438..=444).contains(&hertz(&folder.read("a.wav"))));
}

#[test]
fn no_capture_replaces_an_input() {
    let folder = with_walker().with("notes.game", "// mine");
    folder.msxc("run walker.rom --headless --gif ./walker.rom").fails(&["it is an input"]);
    folder.msxc("run walker.rom --headless --wav notes.game").fails(&["it is a source file"]);
    folder.msxc("profile walker.rom --frames 1 --html walker.rom").fails(&["it is an input"]);
    assert_eq!(folder.read("walker.rom"), walker(4));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_or_openmsx_it_says_what_to_do() {
    let folder = with_walker();
    folder.msxc("run walker.rom").fails(&["cannot open a window", "--headless"]);
    let mut command = folder.command("run walker.rom --openmsx");
    crate::folder::Said::by(command.env("PATH", "")).fails(&["put it on the PATH"]);
}

#[test]
fn what_is_no_cartridge_is_refused() {
    let cases: [(&[u8], &str); 4] = [
        (b"", "no cartridge header"),
        (b"10 PRINT", "no cartridge header"),
        (b"AB\0\0\0\0\0\0\x10\x80", "no INIT address"),
        (&vec![0; 5 << 20], "more than its mapper can reach"),
    ];
    for (rom, words) in cases {
        Folder::new().with("a.rom", rom).msxc("verify a.rom").fails(&[words]);
    }
    with_walker().msxc("verify gone.rom").fails(&["cannot read gone.rom"]);
    with_walker().with("b", "AB").msxc("verify walker.rom --bios b").fails(&["has 2 bytes"]);
}

#[test]
fn verify_tries_every_machine_and_warns_of_odd_shapes() {
    let verify = |rom: &[u8], options: &str| {
        Folder::new().with("a.rom", rom).msxc(&format!("verify a.rom --frames 30{options}"))
    };
    let good = verify(&walker(4), "").succeeds(&["16 KB, no mapper", "ok    harshest"]);
    assert!(!good.text.contains("Warning"), "{}", good.text);
    verify(&walker(4)[..1000], "").succeeds(&["not the size of a ROM chip"]);
    verify(&walker(4)[..1000], " --deny-warnings").fails(&["not the size of a ROM chip"]);
    verify(&walker(4), " --mapper konami").succeeds(&["emulators will take its mapper for"]);
    verify(&cartridge("rest: jr rest"), "").succeeds(&["the screen stayed blank"]);
    verify(&cartridge("rst 0"), "").fails(&["the machine was reset"]);
}

#[test]
fn a_profile_counts_the_cycles_of_a_frame() {
    let mean = |turns: u8| {
        let code = format!("ei / again: halt / ld b,{turns} / spin: djnz spin / jr again");
        let folder = Folder::new().with("a.rom", cartridge(&code));
        let said = folder.msxc("profile a.rom --frames 600 --message-format json").succeeds(&[]);
        said.json()[0]["mean"].as_u64().unwrap()
    };
    const DJNZ_CYCLES: u64 = 14;
    assert!((mean(110) - mean(10)).abs_diff(100 * DJNZ_CYCLES) <= 5);
}

#[test]
fn the_profile_page_stands_alone_and_keeps_names_as_text() {
    let folder = Folder::new().with("a&b.rom", walker(4));
    folder.msxc("profile a&b.rom --frames 30 --html a.html").succeeds(&["Wrote a.html"]);
    let page = folder.text("a.html");
    assert!(page.contains("a&amp;b.rom") && page.contains("<svg") && page.contains("data:image"));
    assert!(!page.contains("a&b") && !page.contains("<script") && !page.contains("://"));
}
