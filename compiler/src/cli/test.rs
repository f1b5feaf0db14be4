//! `msxc test`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use msxc_emu::Config;
use msxc_source::render;
use msxc_workbench::junit::{self, Case};
use msxc_workbench::play::{self, Album, NoSnapshots};
use msxc_workbench::script::Test;
use msxc_workbench::{Session, machines};
use rayon::prelude::*;
use serde_json::json;

use super::arguments::{self, Emulator};
use super::files;
use super::openmsx::{Model, OpenMsx};
use super::snapshots::{self, Snapshots, Updates};
use super::suite::{self, Suite, TestFile};
use super::terminal::{Failure, Outcome, Terminal, Verdict};

const LONGEST_PICTURE_NAME: usize = 80;

/// A suite, and its twin for finding bad indices and overflows.
type Suites = (Suite, Option<Suite>);

/// One test on one machine.
struct Job<'a> {
    suite: &'a Suite,
    test: &'a Test,
    /// With the same test. It would find the same on every machine, so only the first has it.
    twin: Option<(&'a Suite, &'a Test)>,
    machine: &'a (String, Model),
}

struct Report {
    file: PathBuf,
    name: String,
    machine: String,
    seconds: f64,
    /// The reason, if it was skipped.
    outcome: Outcome<Option<&'static str>>,
    written: Vec<PathBuf>,
}

pub fn test(arguments: &arguments::Test, terminal: &Terminal) -> Outcome {
    let machines = chosen_machines(arguments)?;
    let paths = suite::find(&arguments.paths)?;
    let (suites, mut reports) = build_suites(&paths, arguments, terminal);
    let mut inputs: Vec<_> = suites.iter().flat_map(|(suite, _)| suite.inputs.clone()).collect();
    inputs.extend(arguments.bios.file.clone());
    arguments.junit.iter().try_for_each(|path| files::check_output(path, &inputs))?;
    let mut jobs = Vec::new();
    for (suite, twin) in &suites {
        terminal.diagnostics(&suite.program.warnings, &suite.program.sources);
        for (number, test) in suite.script.tests.iter().enumerate() {
            if suite::is_chosen(&suite.path, test, arguments.filter.as_deref()) {
                let mut twin =
                    twin.as_ref().and_then(|it| Some((it, it.script.tests.get(number)?)));
                jobs.extend(machines.iter().map(|machine| Job {
                    suite,
                    test,
                    twin: twin.take(),
                    machine,
                }));
            }
        }
    }
    if jobs.is_empty() && reports.is_empty() {
        return Err(match &arguments.filter {
            Some(filter) if !paths.is_empty() => {
                Failure::new(format!("no test has `{filter}` in its name"))
            }
            _ => Failure::with_hint("no .test file was found", "`msxc new` makes a game with one"),
        });
    }
    let updates = arguments.update.then(Updates::default);
    let progress = terminal.progress("Playing", Some(jobs.len()));
    let run = |job: &Job| {
        let report = job.run(arguments.on, updates.as_ref());
        progress.inc(1);
        report
    };
    reports.par_extend(jobs.par_iter().with_max_len(1).map(run));
    drop(progress);
    conclude(&reports, arguments.junit.as_deref(), terminal)
}

fn chosen_machines(arguments: &arguments::Test) -> Outcome<Vec<(String, Model)>> {
    let bios = arguments.bios.read()?;
    let names = arguments.machines.iter().flat_map(|name| match name.as_str() {
        "all" => machines::NAMES.to_vec(),
        name => vec![name],
    });
    let model = |name: &str| match machines::named(name) {
        Some(config) => Ok(Model::Ours(Config { bios: bios.clone(), ..config })),
        None if arguments.on == Emulator::Openmsx => Ok(Model::Stock(name.to_owned())),
        None => {
            let hint = format!("choose `all`, or from {}", machines::NAMES.join(", "));
            Err(Failure::with_hint(format!("there is no machine called `{name}`"), hint))
        }
    };
    let is_default = arguments.machines == machines::NAMES[..1];
    names.map(|name| Ok((if is_default { "" } else { name }.to_owned(), model(name)?))).collect()
}

/// A file that cannot be played counts as a failed test.
fn build_suites(
    paths: &[PathBuf],
    arguments: &arguments::Test,
    terminal: &Terminal,
) -> (Vec<Suites>, Vec<Report>) {
    let progress = terminal.progress("Compiling", Some(paths.len()));
    let build = |path: &Path| {
        let file = TestFile::read(path)?;
        let is_wanted = file
            .script
            .tests
            .iter()
            .any(|test| suite::is_chosen(path, test, arguments.filter.as_deref()));
        let options = &arguments.compile;
        let both = || rayon::join(|| file.build(options), || file.build_checked(options));
        is_wanted.then(both).map(|(suite, twin)| Ok((suite?, twin))).transpose()
    };
    let built = paths.par_iter().filter_map(|path| {
        let suite = build(path).transpose();
        progress.inc(1);
        Some(suite?.map_err(|failure| Report {
            file: path.clone(),
            name: String::new(),
            machine: String::new(),
            seconds: 0.0,
            outcome: Err(failure),
            written: Vec::new(),
        }))
    });
    built.partition_map(|suite| {
        suite.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left)
    })
}

impl Job<'_> {
    fn run(&self, on: Emulator, updates: Option<&Updates>) -> Report {
        let (started, (machine, model)) = (Instant::now(), self.machine);
        let program = &self.suite.program.it;
        let mut snapshots = Snapshots { test_file: &self.suite.path, updates, written: Vec::new() };
        let mut written = Vec::new();
        let album: &mut dyn Album = match model {
            // A listing prints in the machine's font, which on these is not the snapshots'.
            Model::Stock(_) if !program.counts_ticks() => &mut NoSnapshots,
            _ => &mut snapshots,
        };
        let outcome = match model {
            Model::Ours(config) if !program.fits(config) => Ok(Some("it needs 32 KB of RAM")),
            _ => self.judge(on, album, &mut written).map(|()| None),
        };
        written.extend(snapshots.written);
        Report {
            file: self.suite.path.clone(),
            name: self.test.name.clone(),
            machine: machine.clone(),
            seconds: started.elapsed().as_secs_f64(),
            outcome,
            written,
        }
    }

    /// Plays, and saves the picture of a failure.
    fn judge(&self, on: Emulator, album: &mut dyn Album, written: &mut Vec<PathBuf>) -> Outcome {
        let title = format!("{} {}", self.test.name, self.machine.0);
        let words: Vec<_> = title
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let name = words.join("-");
        let name =
            &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_PICTURE_NAME))..];
        let path =
            snapshots::path(&self.suite.path, format!("{name}.failed").trim_start_matches('.'));
        _ = std::fs::remove_file(&path);
        let Err(play::Failure { mut diagnostics, picture }) = self.play(on, album)? else {
            return Ok(());
        };
        match files::write(&path, &picture) {
            Ok(()) => written.push(path),
            Err(failure) => diagnostics.extend(failure.diagnostics),
        }
        Err(Failure { diagnostics, sources: self.suite.program.sources.clone() })
    }

    /// Whatever else goes wrong in the twin is for the real cartridge to show.
    fn failed_check(&self) -> Option<play::Failure> {
        let (Suite { script, program, .. }, test) = self.twin?;
        let mut session = Session::new(&program.it, program.it.boot(&Config::default()).ok()?);
        let played = play::play(script, test, &mut session, &mut NoSnapshots);
        played.err().filter(|_| session.has_failed_a_check())
    }

    fn play(&self, on: Emulator, album: &mut dyn Album) -> Outcome<Result<(), play::Failure>> {
        if let Some(failure) = self.failed_check() {
            return Ok(Err(failure));
        }
        let (script, program) = (&self.suite.script, &self.suite.program.it);
        if let (Emulator::BuiltIn, Model::Ours(config)) = (on, &self.machine.1) {
            return Ok(play::play(
                script,
                self.test,
                &mut Session::new(program, program.boot(config)?),
                album,
            ));
        }
        let mut session =
            Session::new(program, OpenMsx::start(program, &self.machine.1).map_err(Failure::new)?);
        let played = play::play(script, self.test, &mut session, album);
        session.console.trouble().map_or(Ok(played), |trouble| Err(Failure::new(trouble)))
    }
}

impl Report {
    fn title(&self) -> String {
        let machine =
            if self.machine.is_empty() { String::new() } else { format!("[{}]", self.machine) };
        format!("{} {machine}", self.name).trim().to_owned()
    }

    fn show(&self, terminal: &Terminal) {
        let (file, title) = (self.file.display().to_string(), self.title());
        let (verdict, reason) = match &self.outcome {
            Ok(None) => (Verdict::Passed, String::new()),
            Ok(Some(why)) => (Verdict::Skipped, format!(" ({why})")),
            Err(_) => (Verdict::Failed, String::new()),
        };
        terminal.verdict(
            verdict,
            &format!("{file}{}{title}{reason}", if title.is_empty() { "" } else { ": " }),
            json!({ "type": "test", "file": file, "name": self.name, "machine": self.machine }),
        );
    }

    fn case(&self) -> Case {
        let verdict = match &self.outcome {
            Ok(None) => junit::Verdict::Passed,
            Ok(Some(why)) => junit::Verdict::Skipped((*why).to_owned()),
            Err(failure) => junit::Verdict::Failed {
                message: failure.headline(),
                details: render(&failure.diagnostics, &failure.sources, false),
            },
        };
        let file = self.file.display().to_string();
        Case {
            name: Some(self.title()).filter(|title| !title.is_empty()).unwrap_or(file.clone()),
            file,
            seconds: self.seconds,
            verdict,
        }
    }
}

fn conclude(reports: &[Report], junit: Option<&Path>, terminal: &Terminal) -> Outcome {
    let mut last_shown = None;
    for report in reports {
        report.show(terminal);
        // The same failure on the next machine is not spelt out again.
        if let Err(failure) = &report.outcome
            && last_shown.replace((&report.file, &failure.diagnostics))
                != Some((&report.file, &failure.diagnostics))
        {
            terminal.failure(failure);
        }
        report.written.iter().for_each(|path| terminal.wrote(path));
    }
    if let Some(path) = junit {
        files::write(
            path,
            junit::report(&reports.iter().map(Report::case).collect::<Vec<_>>()).as_bytes(),
        )?;
        terminal.wrote(path);
    }
    let failed = reports.iter().filter(|report| report.outcome.is_err()).count();
    let passed = reports.iter().filter(|report| matches!(report.outcome, Ok(None))).count();
    let skipped = reports.len() - failed - passed;
    let skips = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
    terminal.say(
        &format!("{passed} passed, {failed} failed{skips}"),
        json!({ "type": "tested", "passed": passed, "failed": failed, "skipped": skipped }),
    );
    if failed == 0 { Ok(()) } else { Err(Failure::default()) }
}
