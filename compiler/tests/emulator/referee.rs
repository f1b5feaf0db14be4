//! Every sample and benchmark, played in both emulators.

use std::path::{Path, PathBuf};
use std::{fs, io};

use msxc::{Input, Language, Options, Speed};
use msxc_emu::{Config, Rate};
use msxc_source::{Diagnostics, Files, Sources, render};
use msxc_workbench::Program;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::film::{Film, Play, script};
use crate::on_c_bios;
use crate::openmsx::Model;

/// For a program that has no play test.
const IDLE_PLAY: &[u8] = b"allow dropped frames\nwait 400\ntap space\nhold joy1-right up for 60";
const CLOCK_PORT: u8 = 47;

struct Folder<'a>(&'a Path);

impl Files for Folder<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.0.join(path))
    }

    fn neighbours(&self) -> Vec<String> {
        Vec::new()
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn load(path: &Path, options: &Options) -> Result<Program, String> {
    let (name, bytes) = (&path.to_string_lossy(), fs::read(path).map_err(|why| why.to_string())?);
    let Some(language) = Language::of(name) else {
        return Ok(Program { rom: bytes, ..Program::default() });
    };
    let input = Input { name, language, bytes: &bytes, files: &Folder(path.parent().unwrap()) };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let build = msxc::compile(&input, options, &mut sources, &mut diagnostics);
    let build = build.ok_or_else(|| render(&diagnostics.0, &sources, false))?;
    Ok(Program::compiled(build.cartridge, build.debug))
}

/// Judges each of the play tests beside a program.
fn each_play(
    path: &Path,
    options: &Options,
    stride: usize,
    judge: impl Fn(&Play) -> Result<(), String>,
) -> Result<(), String> {
    let program = &load(path, options)?;
    let mut script = script(&fs::read(path.with_extension("test")).unwrap_or(IDLE_PLAY.to_vec()));
    script.allow_dropped_frames();
    script.tests.iter().try_for_each(|test| {
        judge(&Play { program, script: &script, test, stride })
            .map_err(|why| format!("{} {}: {why}", path.display(), test.name))
    })
}

fn timed_cycles(film: &Film) -> Option<u64> {
    let mut clock = film.writes.iter().filter(|write| write.port == CLOCK_PORT);
    clock.next().zip(clock.next()).map(|(start, end)| end.cycle - start.cycle)
}

fn compare_folder(folder: &Path, options: &Options) {
    let is_program = |path: &PathBuf| match path.extension().and_then(|ending| ending.to_str()) {
        Some("rom") => !["game", "bas"].iter().any(|source| path.with_extension(source).exists()),
        // The parts of a larger game lie in its folder, and have no test of their own.
        Some("game" | "bas") => {
            !folder.ends_with("samples") || path.with_extension("test").exists()
        }
        _ => false,
    };
    let entries = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = entries.filter(is_program).collect();
    assert!(!paths.is_empty(), "{} has no programs", folder.display());
    let compare = |path: &PathBuf| {
        let judge = |play: &Play| {
            let films = play.compare(&on_c_bios("60hz"))?;
            let (writes, cycles) = (films[0].writes.len(), films.each_ref().map(timed_cycles));
            println!("{} {}: {writes} writes, cycles {cycles:?}", path.display(), play.test.name);
            Ok(())
        };
        each_play(path, options, 7, judge).err()
    };
    let failures: Vec<_> = paths.par_iter().filter_map(compare).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs openMSX"]
fn samples_agree() {
    compare_folder(&in_project("samples"), &Options::default());
}

/// `MSXC_COMPARE` names another folder of sources or ROMs to compare instead.
#[test]
#[ignore = "needs openMSX"]
fn benchmarks_agree() {
    let folder =
        std::env::var_os("MSXC_COMPARE").map_or(in_project("compiler/benches"), Into::into);
    compare_folder(&folder, &Options { speed: Some(Speed::Max), ..Options::default() });
}

#[test]
#[ignore = "needs openMSX"]
fn the_maze_looks_the_same_on_every_machine() {
    let ours = ["60hz", "16k", "subslots"].map(|name| (name, Model::Ours(on_c_bios(name))));
    let stock = ["C-BIOS_MSX1", "C-BIOS_MSX2+"].map(|name| (name, Model::Stock(name.into())));
    let judge = |play: &Play| {
        let at = |rate| play.on_ours(&Config { rate, ..Config::default() });
        let expected = [at(Rate::Hz50)?, at(Rate::Hz60)?];
        ours.iter().chain(&stock).try_for_each(|(name, model)| {
            let same =
                |seen: Film| expected[usize::from(seen.rate == Rate::Hz60)].same_screens(&seen);
            play.on_openmsx(model).and_then(same).map_err(|why| format!("on {name}, {why}"))
        })
    };
    each_play(&in_project("samples/maze.game"), &Options::default(), 1, judge).unwrap();
}
