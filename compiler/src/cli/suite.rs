//! Test files: finding them, and loading each with the program that it plays.

use std::path::{Path, PathBuf};

use msxc::Language;
use msxc_source::{Diagnostic, Diagnostics, Sources};
use msxc_workbench::Program;
use msxc_workbench::script::{self, Script, Test};
use walkdir::WalkDir;

use super::arguments::Compile;
use super::files;
use super::load::{self, Loaded};
use super::terminal::{Failure, Outcome};

const PROGRAM_EXTENSIONS: [&str; 6] = ["game", "bas", "BAS", "asc", "rom", "ROM"];

/// The test files that `paths` mean, each once.
pub fn find(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(if path.exists() && !files::has_extension(path, "test") {
                path.with_extension("test")
            } else {
                path.clone()
            });
            continue;
        }
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && name != "target"
        };
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            let path = entry.map_err(|why| Failure::new(why.to_string()))?.into_path();
            if files::has_extension(&path, "test") && path.is_file() {
                found.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            }
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|path| seen.insert(path.clone()));
    Ok(found)
}

/// A test file whose program has not been built yet.
pub struct TestFile {
    pub path: PathBuf,
    pub program: PathBuf,
    pub script: Script,
    bytes: Vec<u8>,
}

/// The sources are the program's, and then the test's own.
pub struct Suite {
    pub path: PathBuf,
    pub script: Script,
    pub program: Loaded<Program>,
    pub inputs: Vec<PathBuf>,
}

fn parse(path: &Path, bytes: &[u8], sources: &mut Sources) -> Outcome<Script> {
    let mut diagnostics = Diagnostics::default();
    let script = script::parse(&path.display().to_string(), bytes, sources, &mut diagnostics);
    script.ok_or_else(|| Failure { diagnostics: diagnostics.0, sources: sources.clone() })
}

/// Whether `--filter` lets a test of the file at `path` play.
pub fn is_chosen(path: &Path, test: &Test, filter: Option<&str>) -> bool {
    let title = format!("{}: {}", path.display(), test.name).to_lowercase();
    filter.is_none_or(|filter| title.contains(&filter.to_lowercase()))
}

impl TestFile {
    pub fn read(path: &Path) -> Outcome<Self> {
        let (bytes, mut sources) = (files::read(path)?, Sources::default());
        let script = parse(path, &bytes, &mut sources)?;
        let program = match &script.program {
            Some((name, span)) => {
                let program = path.with_file_name(name.replace('\\', "/"));
                if !program.is_file() {
                    let error =
                        Diagnostic::error(*span, format!("there is no file {}", program.display()));
                    return Err(Failure { diagnostics: vec![error], sources });
                }
                program
            }
            None => {
                let mut beside =
                    PROGRAM_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
                beside.find(|program| program.is_file()).ok_or_else(|| {
                    let message = format!(
                        "{} has no .game, .bas or .rom of the same name beside it",
                        path.display()
                    );
                    Failure::with_hint(
                        message,
                        "name the file on its first line: play \"maze.game\"",
                    )
                })?
            }
        };
        Ok(Self { path: path.to_owned(), program, script, bytes })
    }

    pub fn build(&self, options: &Compile) -> Outcome<Suite> {
        let mut inputs = vec![self.path.clone()];
        let mut program = load::program(&self.program, options, &mut inputs)?;
        let script = parse(&self.path, &self.bytes, &mut program.sources)?;
        Ok(Suite { path: self.path.clone(), script, program, inputs })
    }

    /// A game's twin in which every check can be made, unless that makes it too large.
    pub fn build_checked(&self, options: &Compile) -> Option<Suite> {
        let is_game = Language::of(&self.program.to_string_lossy()) == Some(Language::Game);
        let options = Compile { every_check: true, ..options.clone() };
        let mut twin = is_game.then(|| self.build(&options))?.ok()?;
        twin.script.allow_dropped_frames();
        Some(twin)
    }
}
