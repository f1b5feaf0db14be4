//! A user's folder, and what `msxc` says in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use msxc_emu::{Picture, SAMPLE_RATE, WIDTH};
use msxc_workbench::picture::read_png;
use serde_json::Value;
use tempfile::TempDir;

use crate::cartridge::cartridge;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("it is in a folder")).expect("a new folder");
        fs::write(path, contents).expect("a new file");
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).expect("it is text")
    }

    #[track_caller]
    pub fn picture(&self, name: &str) -> Picture {
        read_png(&self.read(name)).expect("it is a screen")
    }

    pub fn command(&self, arguments: &str) -> Command {
        command_in(self.0.path(), arguments)
    }

    pub fn msxc(&self, arguments: &str) -> Said {
        Said::by(&mut self.command(arguments))
    }
}

pub fn command_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_msxc"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("DISPLAY");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub struct Said {
    status: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
}

impl Said {
    pub fn by(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().expect("it starts");
        let text = String::from_utf8([stdout, stderr].concat()).expect("it says text");
        Self { status: status.code(), text }
    }

    #[track_caller]
    pub fn ends_with(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text);
        for words in words {
            assert!(self.text.contains(words), "`{words}` is not in\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn succeeds(self, words: &[&str]) -> Self {
        self.ends_with(0, words)
    }

    #[track_caller]
    pub fn fails(self, words: &[&str]) -> Self {
        self.ends_with(1, words)
    }

    pub fn json(&self) -> Vec<Value> {
        self.text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// A white square that moves a pixel a frame while `right` is held, over an A of 440 Hz.
pub fn walker(backdrop: u8) -> Vec<u8> {
    cartridge(&format!(
        "ld a,{backdrop} / ld (0F3EAh),a / ld (0F3EBh),a / call 62h
         xor a / ld e,254 / call 93h / ld a,8 / ld e,15 / call 93h
         ld hl,3800h / ld bc,8 / ld a,255 / call 56h / ld hl,1B00h / ld a,99 / call 4Dh / ld d,0
         again: halt / ld a,8 / call 141h / rla / jr c,still / inc d
         still: ld hl,1B01h / ld a,d / call 4Dh / jr again"
    ))
}

pub fn walker_x(picture: &Picture) -> Option<usize> {
    const WHITE: u8 = 15;
    (0..WIDTH).find(|&x| picture.pixel(x, 100) == WHITE)
}

/// The pitch in the last half second of 16-bit samples.
pub fn hertz(bytes: &[u8]) -> usize {
    let end = bytes[bytes.len() - SAMPLE_RATE as usize..].as_chunks().0;
    let samples: Vec<_> = end.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    2 * samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count()
}
