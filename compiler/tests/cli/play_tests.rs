//! `msxc test`.

use crate::folder::{Folder, walker};

const WALK: &str = r#"wait 5

test "stands"
    expect sprite(0).x == 0 for 10
    expect heard "A4" and sprites == 1

test "walks"
    hold right until sprite(0).x == 20
    expect pixel(22, 100) == white
"#;

fn with_test(test: &str) -> Folder {
    Folder::new().with("walker.rom", walker(4)).with("walker.test", test)
}

#[test]
fn tests_are_found_filtered_and_played_on_every_machine() {
    let folder = with_test(WALK).with("more/other.test", "play \"../walker.rom\"\nwait 1");
    folder.msxc("test").succeeds(&["ok    walker.test: walks", "3 passed, 0 failed"]);
    folder.msxc("test walker.rom walker.test").succeeds(&["2 passed"]);
    folder.msxc("test --filter WALKS --machines all -j 2").succeeds(&["[harshest]", "6 passed"]);
    folder.msxc("test --filter flies").fails(&["no test has `flies`"]);
    folder.msxc("test --machines msx3").fails(&["no machine called `msx3`", "50hz"]);
    Folder::new().msxc("test").fails(&["no .test file"]);
}

#[test]
#[ignore = "needs openMSX"]
fn the_same_tests_play_in_openmsx() {
    let folder = with_test(WALK);
    folder.msxc("test --on openmsx --machines all").succeeds(&["12 passed"]);
    folder.write("walker.test", "wait 5\nexpect sprite(0).x == 1");
    folder.msxc("test --on openmsx").fails(&["is 0"]);
    folder.msxc("test --on openmsx --machines nonesuch").fails(&["nonesuch"]);
}

#[test]
fn a_failure_shows_its_line_its_values_and_a_picture() {
    let folder =
        with_test("test \"far\"\n  wait 5\n  hold right for 10\n  expect sprite(0).x > 50");
    folder.msxc("test").fails(&["walker.test:4:10", "is 10", "walker.far.failed.png"]);
    assert!(folder.path("snapshots/walker.far.failed.png").exists());
    folder.write("walker.test", "test \"far\"\n  wait 5");
    folder.msxc("test").succeeds(&[]);
    assert!(!folder.path("snapshots/walker.far.failed.png").exists());
}

#[test]
fn snapshots_are_written_only_on_request() {
    let folder = with_test("wait 5\nsnapshot \"start\"");
    folder.msxc("test").fails(&["no snapshot", "--update"]);
    folder.msxc("test --update").succeeds(&["Wrote snapshots/walker.start.png"]);
    folder.msxc("test").succeeds(&["1 passed"]);
    folder.write("walker.rom", walker(2));
    folder.msxc("test").fails(&["differs from its snapshot in 49088 pixels"]);
    assert_eq!(folder.picture("snapshots/walker.start.png").pixel(0, 0), 4);
}

#[test]
fn junit_keeps_names_as_text() {
    let folder = with_test("test \"<a> & \\\"b\\\"\"\n  wait 1\ntest \"]]>\"\n  expect false");
    folder.msxc("test --junit out/results.xml").fails(&["1 passed, 1 failed"]);
    let report = folder.text("out/results.xml");
    for words in [r#"tests="2" failures="1""#, "&lt;a&gt; &amp; &quot;b&quot;", "]]&gt;"] {
        assert!(report.contains(words), "{words}\n{report}");
    }
    folder.msxc("test --junit walker.rom").fails(&["it is an input"]);
}

#[test]
fn a_test_saved_on_windows_plays_the_same() {
    let saved = format!("\u{FEFF}// ação\n{}", WALK.trim_end().replace("    ", "\t"));
    let folder = Folder::new()
        .with("ação ü/a.rom", walker(4))
        .with("ação ü/a.test", saved.replace('\n', "  \r\n"));
    folder.msxc("test").succeeds(&["2 passed"]);
}

#[test]
fn mistakes_in_a_test_are_explained() {
    let cases = [
        ("hold rigth", "did you mean `right`?"),
        ("wiat 3", "did you mean `wait`?"),
        ("expect score == 1", "only a game's variables can be read"),
        ("expect 3", "where a condition is needed"),
        ("expect tile(40, 0) == 1", "must be from 0 to 31"),
        ("wait until false within 5", "did not happen within 5 frames"),
        ("wait 9000 seconds", "this test is too long"),
        ("snapshot \"../up\"", "name"),
        ("play \"gone.rom\"\nwait 1", "there is no file gone.rom"),
        (&format!("expect {}1", "(".repeat(100_000)), "more than 200 words"),
        (&"wait 1\n".repeat(200_000), "1 MB"),
    ];
    for (test, words) in cases {
        with_test(test).msxc("test").fails(&[words, "1 failed"]);
    }
}
