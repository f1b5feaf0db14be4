//! The command line: the only code that touches files, the terminal or other programs.

mod arguments;
mod build;
mod capture;
mod files;
mod load;
mod new;
mod openmsx;
mod profile;
mod run;
mod snapshots;
mod suite;
mod terminal;
mod test;
mod verify;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};
use terminal::{Failure, Outcome, Terminal};

pub fn main() -> ExitCode {
    let Arguments { command, message_format } = Arguments::parse();
    let terminal = Terminal::new(message_format);
    match execute(command, &terminal) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            terminal.failure(&failure);
            ExitCode::FAILURE
        }
    }
}

fn start_threads(command: &Command) -> Outcome {
    /// The compiler recurses as deeply as a source nests, and Windows gives `main` just 1 MB.
    const STACK_BYTES: usize = 64 << 20;
    /// More would take longer to start than they save one build.
    const MOST_FOR_A_BUILD: usize = 4;
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    let count = match command {
        Command::Test(arguments) => arguments.jobs.map_or(processors, usize::from),
        Command::Verify(_) => processors,
        _ => processors.min(MOST_FOR_A_BUILD),
    };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
    threads.build_global().map_err(|why| Failure::new(format!("cannot start a thread: {why}")))
}

fn execute(command: Command, terminal: &Terminal) -> Outcome {
    start_threads(&command)?;
    match command {
        Command::New(arguments) => new::new(&arguments, terminal),
        Command::Build(arguments) => build::build(&arguments, terminal),
        Command::Check(arguments) => build::check(&arguments, terminal),
        Command::Run(arguments) => run::run(&arguments, terminal),
        Command::Test(arguments) => test::test(&arguments, terminal),
        Command::Profile(arguments) => profile::profile(&arguments, terminal),
        Command::Verify(arguments) => verify::verify(&arguments, terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "msxc", &mut script);
            terminal.print(&String::from_utf8_lossy(&script));
            Ok(())
        }
    }
}
