//! `msxc build` and `msxc check`.

use std::path::{Path, PathBuf};

use msxc::Build;
use serde_json::json;

use super::arguments::{self, Compile, Emit};
use super::terminal::{Failure, Outcome, Terminal};
use super::{files, load};

fn compile(
    path: &Path,
    options: &Compile,
    inputs: &mut Vec<PathBuf>,
    terminal: &Terminal,
) -> Outcome<Build> {
    let progress = terminal.progress("Compiling", None);
    let loaded = load::compile(path, options, inputs);
    drop(progress);
    Ok(loaded?.show_warnings(terminal).it)
}

pub fn check(arguments: &arguments::Check, terminal: &Terminal) -> Outcome {
    compile(&arguments.file, &arguments.compile, &mut Vec::new(), terminal)?;
    let file = arguments.file.display().to_string();
    terminal.say(&format!("No errors in {file}"), json!({ "type": "checked", "file": file }));
    Ok(())
}

pub fn build(arguments: &arguments::Build, terminal: &Terminal) -> Outcome {
    let mut inputs = Vec::new();
    let build = compile(&arguments.file, &arguments.compile, &mut inputs, terminal)?;
    let outputs = outputs(arguments, &build)?;
    outputs.iter().try_for_each(|(path, _)| files::check_output(path, &inputs))?;
    // The ROM goes last, so that any failure leaves the previous one.
    outputs.iter().rev().try_for_each(|(path, bytes)| files::write(path, bytes))?;
    let names: Vec<_> = outputs.iter().map(|(path, _)| path.display().to_string()).collect();
    summarise(&names, &build, terminal);
    Ok(())
}

fn outputs(arguments: &arguments::Build, build: &Build) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
    let main = arguments.output.clone().unwrap_or_else(|| arguments.file.with_extension("rom"));
    let mut outputs = vec![(main.clone(), build.cartridge.rom.clone())];
    if !files::is_device(&main) && !files::has_extension(&main, "sym") {
        outputs.push((main.with_extension("sym"), build.cartridge.symbol_file().into()));
    }
    for emit in &arguments.emit {
        let (extension, text) = match emit {
            Emit::Asm => ("asm", build.cartridge.assembly()),
            Emit::Ir => ("ir", build.module.to_string()),
        };
        if files::has_extension(&main, extension) || files::is_device(&main) {
            return Ok(vec![(main, text.into())]);
        }
        let path = main.with_extension(extension);
        if matches!(emit, Emit::Asm) && is_hand_written(&path, &text) {
            let hint = "move it, or name another file with `-o`";
            return Err(Failure::with_hint(
                format!("will not write over {}: msxc did not make it", path.display()),
                hint,
            ));
        }
        outputs.push((path, text.into()));
    }
    Ok(outputs)
}

/// Our assembly always starts with the same comment.
fn is_hand_written(path: &Path, ours: &str) -> bool {
    let signature = ours.split_inclusive('.').next().unwrap_or_default();
    files::read(path).is_ok_and(|existing| !existing.starts_with(signature.as_bytes()))
}

fn summarise(names: &[String], build: &Build, terminal: &Terminal) {
    let (budget, notes) = (build.cartridge.budget, &build.debug.program);
    let mut lines: Vec<_> = budget.to_string().lines().map(str::to_owned).collect();
    lines.extend(
        notes
            .usage
            .iter()
            .map(|usage| format!("{} of {} {}", usage.used, usage.available, usage.what)),
    );
    lines.extend(notes.summary.iter().cloned());
    let usage = notes.usage.iter().map(
        |usage| json!({ "what": usage.what, "used": usage.used, "available": usage.available }),
    );
    terminal.say(
        &format!("Wrote {}\n  {}", names.join(", "), lines.join("\n  ")),
        json!({
            "type": "built",
            "files": names,
            "rom": { "used": budget.rom_used, "size": budget.rom_size },
            "ram": { "variables": budget.variables, "stack": budget.stack, "heap": budget.heap, "size": budget.ram_size },
            "usage": usage.collect::<Vec<_>>(),
            "notes": notes.summary,
        }),
    );
}
