//! The games that the manual shows.

use std::fs;
use std::path::Path;

/// Each block that is fenced as `game`, named after its page and line.
pub fn examples() -> Vec<(String, String)> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("docs");
    let folders = [&docs, &docs.join("..")].map(|it| fs::read_dir(it).expect("it is there"));
    let entries = folders.into_iter().flatten().flatten();
    let mut pages: Vec<_> = entries.map(|entry| entry.path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.sort();
    let mut examples = Vec::new();
    for page in pages {
        let text = fs::read_to_string(&page).expect("a page is text");
        for (fence, _) in (1..).zip(text.lines()).filter(|(_, line)| *line == "```game") {
            let lines: Vec<_> =
                text.lines().skip(fence).take_while(|line| *line != "```").collect();
            let name = format!("{}-{fence}.game", page.file_stem().unwrap_or_default().display());
            examples.push((name, lines.join("\n")));
        }
    }
    assert!(!examples.is_empty());
    examples
}
