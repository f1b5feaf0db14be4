//! Compiles a program that is a file.
#![expect(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::Path;

use msxc::{Input, Language, Options};
use msxc_link::Cartridge;
use msxc_source::{Diagnostics, Files, Sources, render};

struct Beside<'a>(&'a Path);

impl Files for Beside<'_> {
    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        std::fs::read(self.0.with_file_name(path))
    }

    fn neighbours(&self) -> Vec<String> {
        Vec::new()
    }
}

pub fn compile_file(path: &Path, options: &Options) -> Result<Cartridge, String> {
    let name = path.file_name().and_then(|name| name.to_str()).ok_or("it has no name")?;
    let language = Language::of(name).ok_or("it is not a source")?;
    let bytes = std::fs::read(path).map_err(|why| why.to_string())?;
    let input = Input { name, language, bytes: &bytes, files: &Beside(path) };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let build = msxc::compile(&input, options, &mut sources, &mut diagnostics);
    Ok(build.ok_or_else(|| render(&diagnostics.0, &sources, false))?.cartridge)
}
