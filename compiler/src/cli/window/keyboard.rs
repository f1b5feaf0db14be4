//! The host's keyboard, as keys of the MSX and commands to the window.

use std::sync::mpsc::{Receiver, Sender, channel};

use minifb::{InputCallback, Key as HostKey};
use msxc_emu::Key;

/// A BIOS reads the keyboard in every third frame, and would miss a shorter tap.
const SHORTEST_PRESS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Restart,
    Step,
    Pause,
    Screenshot,
}

pub struct Listener(Sender<(HostKey, bool)>);

impl InputCallback for Listener {
    fn add_char(&mut self, _letter: u32) {}

    fn set_key_state(&mut self, key: HostKey, is_down: bool) {
        _ = self.0.send((key, is_down));
    }
}

struct Press {
    key: HostKey,
    is_down: bool,
    frames: u8,
}

pub struct Keyboard {
    events: Receiver<(HostKey, bool)>,
    presses: Vec<Press>,
}

impl Keyboard {
    pub fn new() -> (Self, Listener) {
        let (sender, events) = channel();
        (Self { events, presses: Vec::new() }, Listener(sender))
    }

    /// Takes in what has happened to the keys, and returns the commands given.
    pub fn poll(&mut self) -> Vec<Command> {
        let mut commands = Vec::new();
        for (key, is_down) in self.events.try_iter() {
            let is_repeat = self.presses.iter().any(|press| press.key == key && press.is_down);
            if !is_down {
                let same = self.presses.iter_mut().filter(|press| press.key == key);
                same.for_each(|press| press.is_down = false);
            } else if !is_repeat {
                self.presses.push(Press { key, is_down, frames: 0 });
                commands.extend(command(key));
            } else {
                commands.extend(command(key).filter(|&command| command == Command::Step));
            }
        }
        commands
    }

    /// A window that has lost the focus never hears of the keys' release.
    pub fn release_all(&mut self) {
        self.presses.clear();
    }

    pub fn forget_taps(&mut self) {
        self.presses.retain(|press| press.is_down);
    }

    pub fn wants_speed(&self) -> bool {
        self.presses.iter().any(|press| press.key == HostKey::F9 && press.is_down)
    }

    /// The keys to hold for the next frame.
    pub fn next_frame(&mut self) -> Vec<Key> {
        self.presses.retain(|press| press.is_down || press.frames < SHORTEST_PRESS);
        self.presses.iter_mut().for_each(|press| press.frames = press.frames.saturating_add(1));
        self.presses.iter().filter_map(|press| msx_key(press.key)).collect()
    }
}

fn command(key: HostKey) -> Option<Command> {
    match key {
        HostKey::F6 => Some(Command::Restart),
        HostKey::F10 => Some(Command::Step),
        HostKey::F11 | HostKey::Pause => Some(Command::Pause),
        HostKey::F12 => Some(Command::Screenshot),
        _ => None,
    }
}

fn msx_key(key: HostKey) -> Option<Key> {
    let own_name = format!("{key:?}");
    Key::named(match key {
        HostKey::Apostrophe => "quote",
        HostKey::Backspace => "bs",
        HostKey::CapsLock => "caps",
        HostKey::Delete => "del",
        HostKey::Enter | HostKey::NumPadEnter => "return",
        HostKey::Equal => "equals",
        HostKey::Escape => "esc",
        HostKey::F7 => "select",
        HostKey::F8 => "stop",
        HostKey::Insert => "ins",
        HostKey::LeftAlt => "graph",
        HostKey::LeftCtrl | HostKey::RightCtrl => "ctrl",
        HostKey::LeftShift | HostKey::RightShift => "shift",
        HostKey::NumPadDot => "period",
        HostKey::RightAlt => "code",
        _ => own_name.trim_start_matches("Key").trim_start_matches("NumPad"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_frames_lasts_three() {
        let (mut keyboard, mut listener) = Keyboard::new();
        for (key, is_down) in [(HostKey::Key7, true), (HostKey::Key7, false), (HostKey::Up, true)] {
            listener.set_key_state(key, is_down);
        }
        keyboard.poll();
        let names = |keys: Vec<Key>| keys.iter().map(|key| key.name()).collect::<String>();
        assert_eq!([(); 4].map(|()| names(keyboard.next_frame())), ["7up", "7up", "7up", "up"]);
    }

    #[test]
    fn only_a_step_repeats() {
        let (mut keyboard, mut listener) = Keyboard::new();
        for key in [HostKey::F11, HostKey::F11, HostKey::F10, HostKey::F10] {
            listener.set_key_state(key, true);
        }
        assert_eq!(keyboard.poll(), [Command::Pause, Command::Step, Command::Step]);
    }
}
