//! Help, completions and the forms of messages.

use crate::folder::{Folder, Said, walker};

fn commands() -> Vec<String> {
    let help = Folder::new().msxc("--help").succeeds(&["Examples:"]).text;
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = list.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(str::to_owned).collect()
}

#[test]
fn every_command_has_examples_and_every_option_is_in_the_manual() {
    let manual = std::fs::read_to_string(crate::in_project("docs/commands.md")).unwrap();
    assert!(commands().len() >= 8);
    for command in commands() {
        let examples = ["Examples:", &format!("msxc {command} ")];
        let help = Folder::new().msxc(&format!("{command} --help")).succeeds(&examples).text;
        assert!(manual.contains(&format!("## msxc {command}")), "{command}");
        for option in help.split([' ', ',', '\n']).filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::new().msxc(&format!("completions {shell}")).succeeds(&["verify", "headless"]);
    }
}

#[test]
fn a_misspelt_option_gets_a_suggestion() {
    Folder::new().msxc("run a.rom --headles").ends_with(2, &["'--headless'"]);
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let folder = Folder::new().with("a.rom", walker(4)).with("a.test", "expect 1 == 2");
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command("test");
        Said::by(command.envs(variables.iter().map(|name| (name, "1")))).text.contains('\x1B')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&[]));
}

#[test]
fn json_is_one_object_a_line_with_places() {
    let test = "test \"a \\\"b\\\" <c>\"\n  expect mode == 3";
    let folder = Folder::new().with("a.rom", walker(4)).with("a.test", test);
    let messages = folder.msxc("test --message-format json").fails(&[]).json();
    let types: Vec<_> = messages.iter().map(|message| &message["type"]).collect();
    assert_eq!(types, ["test", "diagnostic", "wrote", "tested"]);
    assert_eq!(messages[0]["name"], "a \"b\" <c>");
    let place = &messages[1]["place"];
    assert_eq!([&place["line"], &place["column"], &place["end_column"]], [2, 10, 19]);
}
