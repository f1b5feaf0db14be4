//! Programs too large for 32 KB, under every mapper, which each emulator must guess.

#![allow(clippy::disallowed_methods, reason = "these tests drive other programs")]
#![allow(clippy::unwrap_used, reason = "their helpers fail as tests do")]

mod game;
mod listing;
#[allow(dead_code, reason = "only its stock machines are used here")]
#[path = "../../src/cli/openmsx/mod.rs"]
mod openmsx;
#[path = "../../../runtime/tests/core/pasmo.rs"]
mod pasmo;

use std::collections::BTreeMap;

use msxc::{Build, Input, Language, Mapper, Options};
use msxc_source::{Diagnostics, Sources, render};
use msxc_workbench::play::{NoSnapshots, play};
use msxc_workbench::{Console, Program, Session, machines, script};
use msxc_z80::Kind;
use rayon::prelude::*;

use crate::openmsx::{Model, OpenMsx};

/// A program built for each mapper, and the play test that it must pass.
struct Trial {
    builds: Vec<(Mapper, Build)>,
    sources: Sources,
    test: String,
}

impl Trial {
    fn new(name: &str, source: &str, test: String) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let (language, files) = (Language::of(name).unwrap(), BTreeMap::new());
        let input = Input { name, language, bytes: source.as_bytes(), files: &files };
        let module = msxc::translate(&input, &Options::default(), &mut sources, &mut diagnostics)
            .unwrap_or_else(|| panic!("{}", render(&diagnostics.0, &sources, false)));
        let build = |mapper| {
            let options = Options { mapper: Some(mapper), ..Options::default() };
            (mapper, msxc::build(module.clone(), &options, &sources).unwrap())
        };
        let builds = Mapper::ALL.into_par_iter().map(build).collect();
        Self { builds, sources, test }
    }

    fn has_more_code_than(&self, bytes: u32) {
        for (mapper, build) in &self.builds {
            let sections = build.cartridge.map.sections.iter();
            let code = sections.filter(|section| section.is_compiled && section.kind == Kind::Code);
            let size: u32 = code.map(|section| section.size).sum();
            assert!(size > bytes, "{mapper}: only {size} bytes of code");
        }
    }

    fn passes_in_our_emulator(&self) {
        for (mapper, program) in self.programs() {
            assert_eq!(program.cartridge().unwrap().mapper.to_string(), mapper.to_string());
            for name in ["60hz", "harshest"] {
                let machine = program.boot(&machines::named(name).unwrap()).unwrap();
                self.passes(&program, machine, &format!("{mapper} on {name}"));
            }
        }
    }

    fn passes_in_openmsx(&self) {
        for (mapper, program) in self.programs() {
            let openmsx = OpenMsx::start(&program, &Model::Stock("C-BIOS_MSX1".into())).unwrap();
            let guess = openmsx.ask("dict get [machine_info device cartridge.rom] mappertype");
            assert_eq!(guess, mapper.to_string().replace(' ', ""));
            self.passes(&program, openmsx, &mapper.to_string());
        }
    }

    fn reassembles(&self) {
        for (mapper, Build { cartridge, .. }) in &self.builds {
            assert!(pasmo::reassemble(cartridge) == cartridge.rom, "{mapper}");
        }
    }

    fn programs(&self) -> impl Iterator<Item = (Mapper, Program)> {
        self.builds.iter().map(|(mapper, build)| {
            (*mapper, Program::compiled(build.cartridge.clone(), build.debug.clone()))
        })
    }

    fn passes(&self, program: &Program, console: impl Console, place: &str) {
        let (mut sources, mut diagnostics) = (self.sources.clone(), Diagnostics::default());
        let script =
            script::parse("test", self.test.as_bytes(), &mut sources, &mut diagnostics).unwrap();
        let mut session = Session::new(program, console);
        if let Err(failure) = play(&script, &script.tests[0], &mut session, &mut NoSnapshots) {
            panic!("{place}: {}", render(&failure.diagnostics, &sources, false));
        }
    }
}
