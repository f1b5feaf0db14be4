//! The assembly of every sample and benchmark gives the cartridge's bytes when pasmo assembles it.
#![expect(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::Path;

use msxc::{Language, Mapper, Options};
use msxc_link::Cartridge;
use walkdir::WalkDir;

use crate::compile::compile_file;
use crate::pasmo::reassemble;

/// Nothing if the file is not a program.
fn build(path: &Path, mapper: Option<Mapper>) -> Option<Cartridge> {
    let language = Language::of(path.to_str()?)?;
    let text = std::fs::read(path).expect("it can be read");
    let has_start = text
        .split(|&byte| byte == b'\n')
        .any(|line| line.starts_with(b"game ") || line.starts_with(b"scene start"));
    let options = Options { mapper, ..Options::default() };
    (language == Language::Basic || has_start)
        .then(|| compile_file(path, None, &options).unwrap_or_else(|why| panic!("{why}")))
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
