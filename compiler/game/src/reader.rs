//! Reads and parses a game and the files that it uses.

use std::path::{Component, Path, PathBuf};

use msxc_source::{Diagnostic, Diagnostics, Files, Sources, Span};

use msxc_syntax::ast::{Block, ItemKind};
use msxc_syntax::parse;

const LARGEST_FILE: usize = 4 << 20;
const MOST_FILES: usize = 256;
const MOST_DECLARATIONS: usize = 10_000;

/// The main file, then each that is used. A file that is used again, even by itself, counts once.
pub fn game(
    name: &str,
    bytes: &[u8],
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Block>> {
    let folder = Path::new(name).parent().unwrap_or(Path::new(""));
    let mut paths = vec![PathBuf::from(Path::new(name).file_name().unwrap_or_default())];
    let mut parsed = vec![read(name, bytes, Span::NONE, sources, diagnostics)?];
    let mut next = 0;
    while let Some(items) = parsed.get(next) {
        let used = items.iter().filter_map(|item| match &item.kind {
            ItemKind::Use(path) => {
                Some((beside(&paths[next], path.as_text().unwrap_or("")), path.span))
            }
            _ => None,
        });
        for (path, span) in used.collect::<Vec<_>>() {
            if paths.contains(&path) {
                continue;
            }
            let bytes = match paths.len() {
                MOST_FILES => Err(format!("a game has at most {MOST_FILES} files")),
                _ => files
                    .read(&path.to_string_lossy().replace('\\', "/"))
                    .map_err(|why| format!("cannot read `{}`: {why}", path.display())),
            };
            let bytes = bytes.map_err(|why| diagnostics.push(Diagnostic::error(span, why))).ok()?;
            parsed.push(read(
                &folder.join(&path).to_string_lossy(),
                &bytes,
                span,
                sources,
                diagnostics,
            )?);
            paths.push(path);
        }
        next += 1;
    }
    if parsed[0].is_empty() {
        let error = Diagnostic::error(Span::NONE, format!("`{name}` declares nothing"));
        diagnostics.push(error.hint("`msxc new` makes a small game to start from"));
        return None;
    }
    if let Some(excess) = parsed.iter().flatten().nth(MOST_DECLARATIONS) {
        let message = format!("a game has at most {MOST_DECLARATIONS} declarations");
        diagnostics.push(Diagnostic::error(excess.span, message));
        return None;
    }
    Some(parsed)
}

/// `path`, as seen from the folder of `file`.
fn beside(file: &Path, path: &str) -> PathBuf {
    let mut whole = file.with_file_name("");
    for part in Path::new(&path.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() => drop(whole.pop()),
            _ => whole.push(part),
        }
    }
    whole
}

fn read(
    name: &str,
    bytes: &[u8],
    named_at: Span,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Block> {
    if bytes.len() > LARGEST_FILE {
        diagnostics.push(Diagnostic::error(
            named_at,
            format!("`{name}` is larger than {} MB", LARGEST_FILE >> 20),
        ));
        return None;
    }
    // Each way to end a line becomes one, and every offset stays as it was.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", " \n").replace('\r', "\n");
    let file = sources.add(name, text);
    if let Err(why) = str::from_utf8(bytes) {
        let at = why.valid_up_to();
        let error = Diagnostic::error(
            Span::new(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8()),
            "this file is not in UTF-8",
        );
        diagnostics.push(error.hint("save it again, choosing UTF-8 as its encoding"));
        return None;
    }
    parse(file, &sources[file].text, diagnostics)
}
