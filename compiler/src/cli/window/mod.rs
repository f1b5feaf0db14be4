//! `msxc run` in a window: builds, plays, and builds again when a file is saved.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable/mod.rs")]
mod devices;
mod host;
mod keyboard;
mod pad;
mod play;
mod screen;
mod watch;

use msxc_emu::Machine;
use msxc_workbench::Program;

use super::arguments::{Compile, Run};
use super::capture::Capture;
use super::load::{self, Loaded};
use super::terminal::{Outcome, Terminal};
use host::{Ending, Host};
use play::Play;
use watch::Watcher;

/// All that a play starts from.
struct Start<'a> {
    program: Loaded<Program>,
    machine: Machine,
    capture: Capture<'a>,
}

pub fn run(arguments: &Run, terminal: &Terminal) -> Outcome {
    let mut watcher = Watcher::new();
    let mut start = build(arguments, terminal, &mut watcher);
    if !arguments.watch || !arguments.file.exists() {
        start = Ok(start?);
    }
    let mut host = Host::open(arguments, terminal, watcher)?;
    let mut last_capture = None;
    loop {
        let ending = match start {
            Ok(Start { program, machine, capture }) => {
                Play::new(&program, machine, last_capture.insert(capture), arguments).run(&mut host)
            }
            Err(failure) => host.show_failure(&failure),
        };
        if ending == Ending::Quit {
            return last_capture.map_or(Ok(()), |it| it.finish(&host.screen.picture, terminal));
        }
        start = build(arguments, terminal, &mut host.watcher);
    }
}

fn build<'a>(arguments: &'a Run, terminal: &Terminal, watcher: &mut Watcher) -> Outcome<Start<'a>> {
    let mut inputs = Vec::new();
    watcher.add(&arguments.file);
    let mut load = |every_check| {
        let options = Compile { every_check, ..arguments.compile.clone() };
        load::program(&arguments.file, &options, &mut inputs)
    };
    // The checks may be what makes it too large.
    let program = load(true).or_else(|_| load(false));
    inputs.iter().for_each(|path| watcher.add(path));
    let program = program?.show_warnings(terminal);
    let machine = program.it.boot(&arguments.machine.config()?)?;
    Ok(Start { program, machine, capture: Capture::new(arguments, &inputs)? })
}
