//! `msxc verify`.

use msxc_emu::Config;
use msxc_source::{Diagnostic, Severity};
use msxc_workbench::{machines, verify};
use rayon::prelude::*;
use serde_json::json;

use super::terminal::{Failure, Outcome, Terminal, Verdict};
use super::{arguments, load};

pub fn verify(arguments: &arguments::Verify, terminal: &Terminal) -> Outcome {
    let loaded = load::program(&arguments.file, &arguments.compile, &mut Vec::new())?
        .show_warnings(terminal);
    let (program, bios) = (&loaded.it, arguments.bios.read()?);
    let (cartridge, mut shown) = verify::shape(program)?;
    let (file, size) = (arguments.file.display().to_string(), program.rom.len());
    terminal.say(
        &format!("{file}: {} KB, {}, starts at {:04X}h", size.div_ceil(1024), cartridge.mapper, cartridge.init),
        json!({ "type": "cartridge", "file": file, "size": size, "mapper": cartridge.mapper.to_string(), "init": cartridge.init }),
    );
    terminal.diagnostics(&shown, &loaded.sources);
    let progress = terminal.progress("Playing", Some(machines::NAMES.len()));
    let trial = |name: &&'static str| {
        let config = Config { bios: bios.clone(), ..machines::named(name)? };
        let fits = program.fits(&config);
        let findings = fits.then(|| verify::trial(program, &config, arguments.frames));
        progress.inc(1);
        Some((*name, findings))
    };
    let trials: Vec<_> = machines::NAMES.par_iter().filter_map(trial).collect();
    drop(progress);
    let is_fatal = |finding: &Diagnostic| {
        finding.severity == Severity::Error || arguments.compile.deny_warnings
    };
    for (machine, findings) in trials {
        let verdict = match &findings {
            None => Verdict::Skipped,
            Some(findings) if findings.iter().any(is_fatal) => Verdict::Failed,
            Some(_) => Verdict::Passed,
        };
        terminal.verdict(verdict, machine, json!({ "type": "trial", "machine": machine }));
        let fresh: Vec<_> =
            findings.into_iter().flatten().filter(|finding| !shown.contains(finding)).collect();
        terminal.diagnostics(&fresh, &loaded.sources);
        shown.extend(fresh);
    }
    if shown.iter().any(is_fatal) { Err(Failure::default()) } else { Ok(()) }
}
