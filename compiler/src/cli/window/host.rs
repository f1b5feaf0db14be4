//! The user's side of a play: the window, the keys, the speaker and the terminal.

use std::any::Any;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use msxc_emu::{Key, WIDTH};
use msxc_workbench::picture::png;

use super::devices::gamepads::Gamepads;
use super::devices::speaker;
use super::keyboard::{Command, Keyboard};
use super::pad;
use super::screen::{Caption, RED, Screen};
use super::watch::Watcher;
use crate::cli::arguments::Run;
use crate::cli::capture::file_scale;
use crate::cli::files;
use crate::cli::terminal::{Failure, Outcome, Terminal};

const DEFAULT_SCALE: usize = 3;
/// More sound than this many frames' is dropped rather than heard late.
const SOUND_BACKLOG: usize = 4;
pub const IDLE_INTERVAL: Duration = Duration::from_millis(30);

/// Ctrl-C closes the window, so that what was recorded is still written.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Quit,
    Restart,
}

pub struct Host<'a> {
    arguments: &'a Run,
    pub terminal: &'a Terminal,
    pub screen: Screen,
    pub keyboard: Keyboard,
    pub watcher: Watcher,
    gamepads: Gamepads,
    had_focus: bool,
    sound: SyncSender<Vec<i16>>,
    _speaker: Box<dyn Any>,
}

impl<'a> Host<'a> {
    pub fn open(arguments: &'a Run, terminal: &'a Terminal, watcher: Watcher) -> Outcome<Self> {
        let name = arguments.file.file_name().unwrap_or_default().display();
        let (keyboard, listener) = Keyboard::new();
        let scale = arguments.scale.map_or(DEFAULT_SCALE, usize::from);
        let screen = Screen::open(&format!("{name} - msxc"), scale, listener)?;
        let (sound, samples) = sync_channel(SOUND_BACKLOG);
        let speaker = speaker::start(samples).inspect_err(|why| {
            terminal.warn(&format!("playing without sound: {why}"), speaker::ADVICE);
        });
        _ = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        Ok(Self {
            arguments,
            terminal,
            screen,
            keyboard,
            watcher,
            gamepads: Gamepads::new(),
            had_focus: false,
            sound,
            _speaker: Box::new(speaker),
        })
    }

    /// Draws the window, and returns what the user has asked for since the last time.
    pub fn refresh(&mut self, caption: Option<&Caption>) -> Result<Vec<Command>, Ending> {
        self.screen.present(caption);
        let commands = self.keyboard.poll();
        let has_focus = self.screen.has_focus();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            self.keyboard.release_all();
        }
        if !self.screen.is_open() || IS_INTERRUPTED.load(Ordering::Relaxed) {
            Err(Ending::Quit)
        } else if commands.contains(&Command::Restart)
            || self.arguments.watch && self.watcher.saw_a_save()
        {
            Err(Ending::Restart)
        } else {
            Ok(commands)
        }
    }

    pub fn keys_for_next_frame(&mut self) -> Vec<Key> {
        let mut keys = [self.keyboard.next_frame(), pad::keys(&self.gamepads.read())].concat();
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn sound(&self, samples: Vec<i16>) {
        _ = self.sound.try_send(samples);
    }

    /// Over the last picture, until there is a reason to build again.
    pub fn show_failure(&mut self, failure: &Failure) -> Ending {
        self.terminal.failure(failure);
        let next = if self.arguments.watch { "Save" } else { "Press F6" };
        let caption = Caption(format!("{}\n{next} to try again.", failure.headline()), RED);
        loop {
            if let Err(ending) = self.refresh(Some(&caption)) {
                self.keyboard.forget_taps();
                return ending;
            }
            std::thread::sleep(IDLE_INTERVAL);
        }
    }

    /// Into the current folder, under the first number that is free.
    pub fn save_screenshot(&self) -> Outcome<PathBuf> {
        let stem = self.arguments.file.file_stem().unwrap_or_default().display();
        let mut paths = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.png")));
        let path = paths.find(|path| !path.exists()).expect("the numbers never end");
        files::write(&path, &png(&self.screen.picture.0, WIDTH, file_scale(self.arguments)))?;
        self.terminal.wrote(&path);
        Ok(path)
    }
}
