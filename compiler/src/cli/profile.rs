//! `msxc profile`.

use std::path::PathBuf;

use msxc_emu::Config;
use msxc_workbench::Session;
use msxc_workbench::play::{self, NoSnapshots};
use msxc_workbench::profile::{Measures, Profile, Recorder, html};
use serde_json::json;

use super::suite::{self, TestFile};
use super::terminal::{Failure, Outcome, Terminal};
use super::{arguments, files, load};

pub fn profile(arguments: &arguments::Profile, terminal: &Terminal) -> Outcome {
    let config = arguments.machine.config()?;
    let mut inputs = Vec::from_iter(arguments.machine.bios.file.clone());
    let profile = match files::has_extension(&arguments.file, "test") {
        true => of_tests(arguments, &config, &mut inputs, terminal)?,
        false => left_alone(arguments, &config, &mut inputs, terminal)?,
    };
    let tables = profile.tables.iter().map(|table| {
        let rows = table
            .rows
            .iter()
            .map(|row| json!({ "name": row.name, "text": row.text, "amount": row.amount }));
        json!({ "title": table.title, "unit": table.unit, "rows": rows.collect::<Vec<_>>() })
    });
    let crowded = profile.crowded.iter().map(
        |(lines, frames)| json!({ "first": lines.start(), "last": lines.end(), "frames": frames }),
    );
    terminal.say(
        &profile.text(arguments.rows),
        json!({
            "type": "profile",
            "frames": profile.frames.len(),
            "budget": profile.budget,
            "mean": profile.mean(),
            "worst": profile.worst().1,
            "crowded_lines": crowded.collect::<Vec<_>>(),
            "tables": tables.collect::<Vec<_>>(),
        }),
    );
    if let Some(path) = &arguments.html {
        files::check_output(path, &inputs)?;
        files::write(path, html(&profile).as_bytes())?;
        terminal.wrote(path);
    }
    Ok(())
}

fn left_alone(
    arguments: &arguments::Profile,
    config: &Config,
    inputs: &mut Vec<PathBuf>,
    terminal: &Terminal,
) -> Outcome<Profile> {
    let loaded =
        load::program(&arguments.file, &arguments.compile, inputs)?.show_warnings(terminal);
    let program = &loaded.it;
    let mut measures = Measures::new(program, config.rate);
    let mut session =
        Session::new(program, Recorder::new(program.boot(config)?, program, &mut measures));
    let progress = terminal.progress("Measuring", Some(arguments.frames as usize));
    while session.frames() < arguments.frames && session.advance() {
        progress.inc(1);
    }
    drop(progress);
    terminal.as_warnings(session.take_diagnostics(), &loaded.sources);
    Ok(Profile::new(&arguments.file.display().to_string(), measures, program, &loaded.sources))
}

fn of_tests(
    arguments: &arguments::Profile,
    config: &Config,
    inputs: &mut Vec<PathBuf>,
    terminal: &Terminal,
) -> Outcome<Profile> {
    let mut suite = TestFile::read(&arguments.file)?.build(&arguments.compile)?;
    inputs.append(&mut suite.inputs);
    let (program, sources) = (&suite.program.it, &suite.program.sources);
    // Dropped frames are why one profiles, so they must not end the play.
    suite.script.allow_dropped_frames();
    let mut tests: Vec<_> = suite.script.tests.iter().collect();
    tests.retain(|test| suite::is_chosen(&suite.path, test, arguments.filter.as_deref()));
    if tests.is_empty() {
        return Err(Failure::new("no test has that in its name"));
    }
    let mut measures = Measures::new(program, config.rate);
    let progress = terminal.progress("Measuring", Some(tests.len()));
    for test in tests {
        let mut session =
            Session::new(program, Recorder::new(program.boot(config)?, program, &mut measures));
        if let Err(failure) = play::play(&suite.script, test, &mut session, &mut NoSnapshots) {
            progress.suspend(|| terminal.as_warnings(failure.diagnostics, sources));
        }
        progress.inc(1);
    }
    Ok(Profile::new(&arguments.file.display().to_string(), measures, program, sources))
}
