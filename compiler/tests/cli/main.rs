//! The `msxc` command, run as a user runs it.

#![allow(clippy::disallowed_methods, reason = "these tests drive other programs")]
#![allow(clippy::unwrap_used, reason = "their helpers fail as tests do")]

mod building;
#[path = "../emulator/cartridge.rs"]
mod cartridge;
mod examples;
mod faults;
mod folder;
mod help;
mod limits;
mod manual;
mod new;
mod play_tests;
mod roms;
mod samples;
#[cfg(target_os = "linux")]
mod window;

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
