//! Games past a limit are refused, and long ones below it are not.

use rayon::prelude::*;

use crate::folder::Folder;

/// The line so many times, with `$0` counting from 0 and `$1` from 1.
fn lines(count: usize, line: &str) -> String {
    let numbered =
        |n: usize| line.replace("$0", &n.to_string()).replace("$1", &(n + 1).to_string());
    (0..count).map(|n| numbered(n) + "\n").collect()
}

#[test]
fn a_game_past_a_limit_is_refused_in_few_words() {
    let cases = [
        (format!("var a = {}", "(".repeat(20_000)), "more than 250 brackets"),
        (lines(10_001, "var a$0 = 0"), "at most 10000 declarations"),
        (
            lines(50, "const a$1 = [a$0, a$0]")
                + "const a0 = 1\nevery tick { vpoke(0, a50.length) }",
            "over a million elements",
        ),
        (
            lines(70, "fn f$0() { f$1() }") + "fn f70() {}\nevery tick { f0() }",
            "more than 64 calls",
        ),
        (
            "const a = [n for n in 0..2000000000]\nevery tick { vpoke(0, a[0]) }".into(),
            "at most 65535 elements",
        ),
        (
            "var a: long[65535][65535]\nevery tick { a[0][0] = 1 }".into(),
            "more than 65535 elements",
        ),
        ("actor a[129] {}".into(), "from 1 to 128"),
        ("//\n".repeat(1_500_000), "larger than 4 MB"),
        (lines(2000, "?"), "and 1900 more"),
        (format!("every tick {{\n{}}}", lines(2000, "n$0 = 1")), "nothing is called `n0`"),
    ];
    cases.par_iter().with_max_len(1).for_each(|(game, words)| {
        let said = Folder::new().with("a.game", game).msxc("check a.game").fails(&[words]);
        assert!(said.text.len() < 50_000, "{words}");
    });
}

#[test]
fn a_long_chain_of_scenes_compiles() {
    let game = lines(210, "scene s$0 { go s$1 }") + "scene s210 {}";
    let folder = Folder::new().with("a.game", game).with("a.test", "wait until scene == s210");
    folder.msxc("test").succeeds(&["1 passed"]);
}
