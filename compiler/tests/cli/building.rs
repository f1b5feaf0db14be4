//! `msxc build`, `check` and `profile`, on sources.

use std::process::Command;

use crate::folder::{Folder, Said};

const GAME: &str = r#"// Olá </script> & "friends"
var total = 0

fn work() {
    for n in 0..100 { total = (total + port_in(45)) & 255 }
}

every tick { work() }

scene start { print "AÇÃO <b>" at 1, 1 }
"#;
const LISTING: &str = "10 PRINT \"HELLO\"\n20 GOTO 20\n";

fn with_sources() -> Folder {
    Folder::new().with("a.game", GAME).with("b.bas", LISTING)
}

#[test]
fn a_build_is_a_sound_cartridge_and_always_the_same() {
    let folder = with_sources();
    for (source, name) in [("a.game", "a"), ("b.bas", "b")] {
        folder.msxc(&format!("check {source}")).succeeds(&["No errors"]);
        assert!(!folder.path(&format!("{name}.rom")).exists());
        folder.msxc(&format!("build {source}")).succeeds(&["ROM", "RAM"]);
        folder.msxc(&format!("build ./{source} -o out/again.rom")).succeeds(&["out/again.sym"]);
        assert_eq!(folder.read(&format!("{name}.rom")), folder.read("out/again.rom"));
        assert!(folder.text("out/again.sym").contains(" equ "));
        folder.msxc("verify out/again.rom --frames 120 --deny-warnings").succeeds(&[]);
    }
}

#[test]
fn a_failed_build_leaves_the_previous_rom() {
    let folder = with_sources().with("a.rom", "previous");
    folder.write("a.game", GAME.replace("{ work() }", "{ wrok(); totl = 1 }"));
    folder.msxc("build a.game").fails(&["a.game:8:14", "`work`", "`total`"]);
    folder.write("a.game", "");
    folder.msxc("build a.game").fails(&["declares nothing"]);
    assert_eq!(folder.text("a.rom"), "previous");
}

#[test]
fn no_output_replaces_a_source() {
    let folder = with_sources().with("a.asm", "mine").with("notes.txt", "");
    folder.msxc("build a.game -o a.game").fails(&["it is an input"]);
    folder.msxc("build a.game -o b.bas").fails(&["it is a source file"]);
    folder.msxc("build a.game --emit asm").fails(&["msxc did not make it"]);
    folder.msxc("build notes.txt").fails(&["cannot tell what language"]);
    assert_eq!(["a.game", "b.bas", "a.asm"].map(|name| folder.text(name)), [GAME, LISTING, "mine"]);
}

#[test]
fn a_game_saved_on_another_system_gives_the_same_rom() {
    let saved = format!("\u{FEFF}{}", GAME.trim_end().replace("    ", "\t").replace('\n', " \r\n"));
    let folder = with_sources().with("ação/A.GAME", saved);
    folder.msxc("build a.game").succeeds(&[]);
    folder.msxc("build ação/A.GAME").succeeds(&[]);
    assert_eq!(folder.read("a.rom"), folder.read("ação/A.rom"));
    folder.write("mac.game", GAME.replace('\n', "\r"));
    folder.msxc("build mac.game").succeeds(&[]);
    assert_eq!(folder.read("a.rom"), folder.read("mac.rom"));
}

#[test]
#[ignore = "needs pasmo"]
fn pasmo_makes_the_same_rom_of_the_assembly() {
    let folder = with_sources();
    for source in ["a.game", "b.bas"] {
        folder.msxc(&format!("build {source} -o ours.rom --emit asm")).succeeds(&[]);
        let mut pasmo = Command::new("pasmo");
        Said::by(pasmo.arg("--bin").args(["ours.asm", "theirs.rom"].map(|name| folder.path(name))))
            .succeeds(&[]);
        assert_eq!(folder.read("ours.rom"), folder.read("theirs.rom"));
    }
}

#[test]
fn a_profile_blames_the_busy_line_and_keeps_it_as_text() {
    let folder = Folder::new().with("a.game", GAME.replace("255 }", "255 } // <i>"));
    let said = folder.msxc("profile a.game --frames 60 --html a.html --message-format json");
    let tables = said.succeeds(&[]).json()[0]["tables"].take();
    let tops: Vec<_> = (0..3).map(|table| tables[table]["rows"][0].to_string()).collect();
    assert!(tops.iter().any(|name| name.contains("a.game:5")), "{tops:?}");
    assert!(tops.iter().any(|name| name.contains("work")), "{tops:?}");
    let page = folder.text("a.html");
    assert!(page.contains("&lt;i&gt;") && !page.contains("// <i>"));
}

#[test]
fn a_listing_is_not_charged_for_keeping_its_pace() {
    let folder =
        Folder::new().with("b.bas", "5 SCREEN 1\n10 PUT SPRITE 0,(X%,9):X%=X%+1 AND 127:GOTO 10");
    let mean = |speed: &str| {
        let said = folder
            .msxc(&format!("profile b.bas --frames 200 --speed {speed} --message-format json"));
        said.succeeds(&[]).json()[0]["mean"].as_u64().unwrap()
    };
    assert!(3 * mean("1") < mean("max"));
}
