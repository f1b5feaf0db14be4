//! Compiles a program that is a file.
#![expect(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::Path;

use msxc::{Input, Language, Options};
use msxc_link::Cartridge;
use msxc_source::{Diagnostics, Files, Sources, render};

struct Beside<'a> {
    program: &'a Path,
    amount: Option<u32>,
}

impl Files for Beside<'_> {
    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        match self.amount.filter(|_| path == "amount.game") {
            Some(amount) => Ok(format!("const amount = {amount}").into()),
            None => std::fs::read(self.program.with_file_name(path)),
        }
    }

    fn neighbours(&self) -> Vec<String> {
        Vec::new()
    }
}

/// An `amount` takes the place of the one in `amount.game`.
pub fn compile_file(
    path: &Path,
    amount: Option<u32>,
    options: &Options,
) -> Result<Cartridge, String> {
    let name = path.file_name().and_then(|name| name.to_str()).ok_or("it has no name")?;
    let language = Language::of(name).ok_or("it is not a source")?;
    let bytes = std::fs::read(path).map_err(|why| why.to_string())?;
    let input = Input { name, language, bytes: &bytes, files: &Beside { program: path, amount } };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let build = msxc::compile(&input, options, &mut sources, &mut diagnostics);
    Ok(build.ok_or_else(|| render(&diagnostics.0, &sources, false))?.cartridge)
}
