//! From a path to something that can be played.

use std::path::{Path, PathBuf};

use msxc::{Build, Input, Language, Mapper, Options};
use msxc_emu::Config;
use msxc_source::{Diagnostic, Diagnostics, Sources};
use msxc_workbench::{Program, machines};

use super::arguments::{Bios, Compile, OneMachine};
use super::files::{self, Folder};
use super::terminal::{Failure, Outcome, Terminal};

pub struct Loaded<T> {
    pub it: T,
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
}

impl<T> Loaded<T> {
    pub fn show_warnings(self, terminal: &Terminal) -> Self {
        terminal.diagnostics(&self.warnings, &self.sources);
        self
    }
}

/// Adds to `inputs` every file that it reads or looks for, even if it then fails.
pub fn compile(
    path: &Path,
    arguments: &Compile,
    inputs: &mut Vec<PathBuf>,
) -> Outcome<Loaded<Build>> {
    rayon::scope(|_| compile_on_this_thread(path, arguments, inputs))
}

fn compile_on_this_thread(
    path: &Path,
    arguments: &Compile,
    inputs: &mut Vec<PathBuf>,
) -> Outcome<Loaded<Build>> {
    inputs.push(path.to_owned());
    let (name, bytes) = (path.display().to_string(), files::read(path)?);
    let language = Language::of(&name).ok_or_else(|| {
        let hint = "a game's name ends in .game, and an MSX-BASIC listing's in .bas";
        Failure::with_hint(format!("cannot tell what language {name} is in"), hint)
    })?;
    let folder = Folder { root: files::folder_of(path), asked_for: Vec::new().into() };
    let Compile { speed, mapper, deny_warnings, every_check } = *arguments;
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let build = msxc::compile(
        &Input { name: &name, language, bytes: &bytes, files: &folder },
        &Options { speed, mapper, deny_warnings, every_check, compact: false },
        &mut sources,
        &mut diagnostics,
    );
    inputs.extend(folder.asked_for.take());
    match build {
        Some(build) => Ok(Loaded { it: build, sources, warnings: diagnostics.0 }),
        None => Err(Failure { diagnostics: diagnostics.0, sources }),
    }
}

/// Compiles a source; any other file is taken for a ROM.
pub fn program(
    path: &Path,
    arguments: &Compile,
    inputs: &mut Vec<PathBuf>,
) -> Outcome<Loaded<Program>> {
    if Language::of(&path.to_string_lossy()).is_none() {
        inputs.push(path.to_owned());
        let program = Program {
            rom: files::read(path)?,
            mapper: arguments.mapper.map(emulated),
            ..Program::default()
        };
        return Ok(Loaded { it: program, sources: Sources::default(), warnings: Vec::new() });
    }
    let Loaded { it: Build { cartridge, debug, .. }, sources, warnings } =
        compile(path, arguments, inputs)?;
    Ok(Loaded { it: Program::compiled(cartridge, debug), sources, warnings })
}

fn emulated(mapper: Mapper) -> msxc_emu::Mapper {
    match mapper {
        Mapper::Ascii8 => msxc_emu::Mapper::Ascii8,
        Mapper::Ascii16 => msxc_emu::Mapper::Ascii16,
        Mapper::Konami => msxc_emu::Mapper::Konami,
        Mapper::KonamiScc => msxc_emu::Mapper::KonamiScc,
    }
}

impl Bios {
    pub fn read(&self) -> Outcome<Option<Vec<u8>>> {
        self.file.as_deref().map(files::read).transpose()
    }
}

impl OneMachine {
    pub fn config(&self) -> Outcome<Config> {
        Ok(Config { bios: self.bios.read()?, ..machines::named(&self.name).unwrap_or_default() })
    }
}
