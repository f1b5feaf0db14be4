//! The `msxc` command.

#![expect(clippy::disallowed_methods, reason = "this is the layer that does the I/O")]

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
