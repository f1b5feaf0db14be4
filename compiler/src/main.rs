//! The `msxc` command.

#![expect(clippy::disallowed_methods, reason = "this is the layer that does the I/O")]

mod cli;

/// Compiling makes and drops many small lists, which this does faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
