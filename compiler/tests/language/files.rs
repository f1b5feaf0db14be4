//! Aseprite, SC2 and tracker files, seen and heard in a game.

#[path = "../../assets/tests/built/mod.rs"]
mod art;
#[path = "../../music/tests/built/mod.rs"]
mod tunes;

use msxc::Options;

use crate::report_with;

#[track_caller]
fn passes(name: &str, bytes: Vec<u8>, game: &str, test: &str) {
    let reported = report_with(&[(name.into(), bytes)].into(), game, test, &Options::default());
    assert!(reported.is_empty(), "{reported}");
}

#[test]
fn an_aseprite_tag_animates_a_sprite() {
    let game = "sprite dots from \"a.ase\" tag \"walk\"\nactor walker { look dots; at 10, 20 }";
    let test = "expect pixel(10, 20) == white and pixel(11, 20) == black
        wait until pixel(11, 20) == red within 10
        wait until pixel(10, 20) == red within 10";
    passes("a.ase", art::aseprite(), game, test);
}

#[test]
fn an_sc2_file_is_a_picture() {
    let game = "picture view from \"a.sc2\"\nscene start { show view }";
    let test =
        "expect pixel(8, 64) == red and pixel(12, 64) == dark_blue and pixel(8, 65) == black";
    passes("a.sc2", art::sc2(), game, test);
}

#[test]
fn tracker_files_are_heard() {
    let game = |declaration: &str| format!("{declaration}\nscene start {{ play tune }}");
    let vgm = tunes::two_notes(1_789_772, 0x62);
    passes("a.vgm", vgm, &game("music tune from \"a.vgm\""), "wait until heard \"C#5\" within 30");
    let pt3 = tunes::pt3(&[0x74, 0x74, 0]);
    passes("a.pt3", pt3, &game("music tune from \"a.pt3\""), "wait until heard \"C4\" within 30");
    let effect = game("sound tune from \"a.afb\" effect 1");
    passes("a.afb", tunes::BANK.into(), &effect, "wait until heard \"noise\" within 30");
}
