//! `msxc run`.

use msxc_workbench::{Program, Session};

use super::arguments::Run;
use super::capture::Capture;
use super::terminal::{Failure, Outcome, Terminal};
use super::{load, openmsx, window};

const HEADLESS_FRAMES: u64 = 300;

pub fn run(arguments: &Run, terminal: &Terminal) -> Outcome {
    if !arguments.headless && !arguments.openmsx {
        return window::run(arguments, terminal);
    }
    let mut inputs = Vec::new();
    let loaded =
        load::program(&arguments.file, &arguments.compile, &mut inputs)?.show_warnings(terminal);
    if arguments.openmsx {
        return in_openmsx(&loaded.it);
    }
    let mut capture = Capture::new(arguments, &inputs)?;
    let mut session = Session::new(&loaded.it, loaded.it.boot(&arguments.machine.config()?)?);
    let frames = arguments.frames.unwrap_or(HEADLESS_FRAMES);
    let progress = terminal.progress("Playing", Some(frames as usize));
    let listen = |session: &mut Session<msxc_emu::Machine>| match arguments.wav {
        Some(_) => session.console.take_samples(),
        None => Vec::new(),
    };
    listen(&mut session);
    for _ in 0..frames {
        let picture = session.picture();
        while session.picture() == picture {
            session.proceed();
        }
        let samples = listen(&mut session);
        capture.add_picture(&session.console, &samples);
        progress.inc(1);
    }
    drop(progress);
    let problems = session.take_diagnostics();
    capture.finish(&session.console.video().picture(), terminal)?;
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Failure { diagnostics: problems, sources: loaded.sources.clone() })
    }
}

fn in_openmsx(program: &Program) -> Outcome {
    let folder = tempfile::tempdir().map_err(|why| Failure::new(why.to_string()))?;
    let status = openmsx::command(program, folder.path()).and_then(|mut command| command.status());
    match status.map_err(|why| Failure::new(openmsx::cannot_start(&why)))? {
        status if status.success() => Ok(()),
        status => Err(Failure::new(format!("openMSX ended with {status}"))),
    }
}
