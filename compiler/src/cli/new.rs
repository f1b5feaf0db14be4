//! `msxc new`.

use serde_json::json;

use super::arguments::{New, Template};
use super::files;
use super::terminal::{Failure, Outcome, Terminal};

const IGNORED: &str = "*.rom\n*.sym\n*.failed.png\n";

impl Template {
    /// The ending of the program's name, the program, and its play test.
    fn files(self) -> [&'static str; 3] {
        macro_rules! files {
            ($name:literal, $ending:literal) => {
                [
                    $ending,
                    include_str!(concat!("templates/", $name, ".", $ending)),
                    include_str!(concat!("templates/", $name, ".test")),
                ]
            };
        }
        match self {
            Self::Collect => files!("collect", "game"),
            Self::Platform => files!("platform", "game"),
            Self::Shooter => files!("shooter", "game"),
            Self::Basic => files!("basic", "bas"),
        }
    }
}

pub fn new(New { folder, template }: &New, terminal: &Terminal) -> Outcome {
    let whole = std::path::absolute(folder).unwrap_or_default();
    let name = whole.file_name().ok_or_else(|| {
        let message = format!("cannot name a game after {}", folder.display());
        Failure::with_hint(message, "give it a name: `msxc new hello`")
    })?;
    let [ending, program, test] = template.files();
    let [program_path, test_path] =
        [ending, "test"].map(|ending| folder.join(name).with_added_extension(ending));
    let mut outputs = vec![(&program_path, program), (&test_path, test)];
    if let Some((path, _)) = outputs.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let message = format!("will not write over {}", path.display());
        return Err(Failure::with_hint(message, "choose another name"));
    }
    let ignore_path = folder.join(".gitignore");
    if ignore_path.symlink_metadata().is_err() {
        outputs.push((&ignore_path, IGNORED));
    }
    for (path, text) in outputs {
        files::write(path, text.as_bytes())?;
        terminal.wrote(path);
    }
    let (program, test) = (program_path.display(), test_path.display());
    terminal.say(
        &format!("\nPlay it:  msxc run {program} --watch\nTest it:  msxc test {test}"),
        json!({ "type": "created", "file": program.to_string() }),
    );
    Ok(())
}
