//! The assembly of every sample and benchmark gives the cartridge's bytes when pasmo assembles it.
#![expect(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::Path;

use msxc::{Input, Language, Mapper, Options};
use msxc_link::Cartridge;
use msxc_source::{Diagnostics, Files, Sources, render};
use walkdir::WalkDir;

use crate::pasmo::reassemble;

struct Beside<'a>(&'a Path);

impl Files for Beside<'_> {
    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        std::fs::read(self.0.with_file_name(path))
    }

    fn neighbours(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Nothing if the file is not a program.
fn build(path: &Path, mapper: Option<Mapper>) -> Option<Cartridge> {
    let name = path.file_name()?.to_str()?;
    let (language, bytes) = (Language::of(name)?, std::fs::read(path).expect("it can be read"));
    let mut lines = bytes.split(|&byte| byte == b'\n');
    if language == Language::Game && !lines.any(|line| line.starts_with(b"game ")) {
        return None;
    }
    let input = Input { name, language, bytes: &bytes, files: &Beside(path) };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let options = Options { mapper, ..Options::default() };
    let build = msxc::compile(&input, &options, &mut sources, &mut diagnostics);
    Some(build.unwrap_or_else(|| panic!("{}", render(&diagnostics.0, &sources, false))).cartridge)
}

#[test]
#[ignore = "needs pasmo"]
fn every_program_reassembles_plain_and_under_a_mapper() {
    let folders =
        ["benches", "../samples"].map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it));
    let files = folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let mut mappers = Mapper::ALL.into_iter().cycle();
    let mut checked = 0;
    for path in files.map(|entry| entry.unwrap().into_path()) {
        let Some(plain) = build(&path, None) else { continue };
        for cartridge in [plain, build(&path, mappers.next()).unwrap()] {
            assert!(reassemble(&cartridge) == cartridge.rom, "{}", path.display());
        }
        checked += 1;
    }
    assert!(checked > Mapper::ALL.len());
}
