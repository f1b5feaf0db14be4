//! What a beginner is told about each kind of mistake.

use msxc::Options;

/// Each case of `mistakes.txt` is a `=== title` line and a game. Those that build are played.
#[test]
fn each_mistake_is_explained() {
    let mut told = String::new();
    for case in include_str!("mistakes.txt").split("=== ").skip(1) {
        let (title, game) = case.split_once('\n').unwrap();
        let reported =
            crate::report(game, "wait 5", &Options { every_check: true, ..Options::default() });
        assert!(
            reported.contains("a.game:"),
            "`{title}` is not reported at a line of the game:\n{reported}"
        );
        told += &format!("=== {title}\n{reported}");
    }
    // The count of cycles changes with every improvement to the engine.
    let lines = told.lines().map(|line| line.split(" took ").next().unwrap_or(line));
    insta::assert_snapshot!("each_mistake_is_explained", lines.collect::<Vec<_>>().join("\n"));
}
