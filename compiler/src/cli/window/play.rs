//! One play from power-on, at the machine's own pace.

use std::time::{Duration, Instant};

use msxc_emu::{CYCLES_PER_SECOND, Key, Machine};
use msxc_source::Sources;
use msxc_workbench::{Program, Session};

use super::host::{Ending, Host, IDLE_INTERVAL};
use super::keyboard::Command;
use super::screen::{BLACK, Caption, RED};
use crate::cli::arguments::Run;
use crate::cli::capture::Capture;
use crate::cli::load::Loaded;
use crate::cli::terminal::Failure;

const FAST_FORWARD: u32 = 8;
/// A host that has fallen further behind, in frames, lets the rest go.
const MAX_CATCH_UP: u32 = 6;
const CAPTION_TIME: Duration = Duration::from_secs(5);

pub struct Play<'a, 'c> {
    arguments: &'a Run,
    session: Session<'a, Machine>,
    sources: &'a Sources,
    capture: &'a mut Capture<'c>,
    held: Vec<Key>,
    pictures: u64,
    is_paused: bool,
    /// With the time at which it goes.
    caption: Option<(Caption, Instant)>,
}

impl<'a, 'c> Play<'a, 'c> {
    pub fn new(
        program: &'a Loaded<Program>,
        mut machine: Machine,
        capture: &'a mut Capture<'c>,
        arguments: &'a Run,
    ) -> Self {
        machine.take_samples();
        Self {
            arguments,
            session: Session::new(&program.it, machine),
            sources: &program.sources,
            capture,
            held: Vec::new(),
            pictures: 0,
            is_paused: false,
            caption: None,
        }
    }

    pub fn run(mut self, host: &mut Host) -> Ending {
        let frame_cycles = self.session.console.rate().frame_cycles();
        let period = Duration::from_secs_f64(frame_cycles as f64 / CYCLES_PER_SECOND as f64);
        let mut due = Instant::now();
        while !self.is_over() {
            match host.refresh(self.caption().as_ref()) {
                Ok(commands) => commands.into_iter().for_each(|command| self.obey(command, host)),
                Err(ending) => return ending,
            }
            if self.is_paused {
                std::thread::sleep(IDLE_INTERVAL);
                due = Instant::now();
                continue;
            }
            let behind = due.elapsed().div_duration_f64(period) as u32;
            let frames = 1 + behind.min(MAX_CATCH_UP);
            due += period * (1 + behind);
            match host.keyboard.wants_speed() {
                true => _ = self.advance(frames * FAST_FORWARD, host),
                false => self.advance(frames, host).into_iter().for_each(|part| host.sound(part)),
            }
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        Ending::Quit
    }

    fn is_over(&self) -> bool {
        self.arguments.frames.is_some_and(|frames| self.pictures >= frames)
    }

    fn caption(&self) -> Option<Caption> {
        let recent = self.caption.as_ref().filter(|(_, until)| Instant::now() < *until);
        recent.map(|(caption, _)| caption.clone()).or_else(|| {
            let text = format!("Paused in frame {}. F10 steps, F11 plays", self.session.frames());
            self.is_paused.then_some(Caption(text, BLACK))
        })
    }

    fn say(&mut self, text: String, paper: u8) {
        self.caption = Some((Caption(text, paper), Instant::now() + CAPTION_TIME));
    }

    fn obey(&mut self, command: Command, host: &mut Host) {
        self.caption = None;
        match command {
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Step => {
                self.is_paused = true;
                self.advance(1, host);
            }
            Command::Screenshot => match host.save_screenshot() {
                Ok(path) => self.say(format!("Wrote {}", path.display()), BLACK),
                Err(failure) => {
                    host.terminal.failure(&failure);
                    self.say(failure.headline(), RED);
                }
            },
            Command::Restart => {}
        }
    }

    /// Runs so many pictures, leaves the last on the screen, and returns the sound of each.
    fn advance(&mut self, pictures: u32, host: &mut Host) -> Vec<Vec<i16>> {
        let sound = (0..pictures)
            .map_while(|_| (!self.is_over()).then(|| self.run_picture(host.keys_for_next_frame())))
            .collect();
        let video = self.session.console.video();
        (host.screen.picture, host.screen.border) = (video.picture(), video.backdrop());
        self.capture.allow(self.session.allowances());
        let problems = self.session.take_diagnostics();
        if !problems.is_empty() {
            let failure = Failure { diagnostics: problems, sources: self.sources.clone() };
            self.say(failure.headline(), RED);
            host.terminal.as_warnings(failure.diagnostics, self.sources);
        }
        sound
    }

    fn run_picture(&mut self, keys: Vec<Key>) -> Vec<i16> {
        // A test changes keys only between its frames, and not before the first has ended.
        if self.arguments.record.is_none() {
            self.session.console.hold(&keys);
        }
        let picture = self.session.picture();
        while self.session.picture() == picture {
            if self.session.proceed() {
                if self.session.frames() > 1 {
                    self.capture.add_frame(&self.session.console, &self.held);
                }
                self.held.clone_from(&keys);
                self.session.console.hold(&keys);
            }
        }
        self.pictures += 1;
        let samples = self.session.console.take_samples();
        self.capture.add_picture(&self.session.console, &samples);
        samples
    }
}
