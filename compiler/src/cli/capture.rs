//! The files that `msxc run` makes of a play.

use std::path::{Path, PathBuf};

use msxc_emu::{Key, Machine, Picture, WIDTH};
use msxc_workbench::capture::{Gif, Recording, wav};
use msxc_workbench::picture::png;
use msxc_workbench::script::Allowance;

use super::arguments::Run;
use super::terminal::{Failure, Outcome, Terminal};
use super::{files, snapshots};

const LAST_SNAPSHOT: &str = "end";

pub struct Capture<'a> {
    arguments: &'a Run,
    gif: Option<Gif>,
    samples: Vec<i16>,
    recording: Recording,
    /// At the end of the last frame recorded.
    recorded_picture: Option<Picture>,
}

impl<'a> Capture<'a> {
    /// Refuses at once what could not be written after the play.
    pub fn new(arguments: &'a Run, inputs: &[PathBuf]) -> Outcome<Self> {
        let Run { screenshot, gif, wav, record, .. } = arguments;
        let inputs = [inputs, arguments.machine.bios.file.as_slice()].concat();
        [screenshot, gif, wav, record]
            .into_iter()
            .flatten()
            .try_for_each(|path| files::check_output(path, &inputs))?;
        if let Some(path) = record.as_ref().filter(|path| !files::has_extension(path, "test")) {
            return Err(Failure::with_hint(
                format!("cannot record to {}", path.display()),
                "a play test's name ends in .test",
            ));
        }
        Ok(Self {
            arguments,
            gif: gif.is_some().then(|| Gif::new(file_scale(arguments))),
            samples: Vec::new(),
            recording: Recording::default(),
            recorded_picture: None,
        })
    }

    /// At the end of each picture, with the sound since the one before.
    pub fn add_picture(&mut self, machine: &Machine, samples: &[i16]) {
        if let Some(gif) = &mut self.gif {
            gif.show(machine.video().picture(), machine.rate().frame_cycles());
        }
        if self.arguments.wav.is_some() {
            self.samples.extend(samples);
        }
    }

    /// At the end of each frame of a play test, with the keys that were held in it.
    pub fn add_frame(&mut self, machine: &Machine, held: &[Key]) {
        if self.arguments.record.is_some() {
            self.recording.add_frame(held);
            self.recorded_picture = Some(machine.video().picture());
        }
    }

    pub fn allow(&mut self, allowances: impl Iterator<Item = Allowance>) {
        allowances.for_each(|allowance| self.recording.allow(allowance));
    }

    pub fn finish(self, last: &Picture, terminal: &Terminal) -> Outcome {
        let Run { file, screenshot, gif, wav: sound, record, .. } = self.arguments;
        let mut outputs = Vec::new();
        outputs.extend(
            screenshot.clone().map(|path| (path, png(&last.0, WIDTH, file_scale(self.arguments)))),
        );
        outputs.extend(gif.clone().zip(self.gif.map(Gif::finish)));
        outputs.extend(sound.clone().map(|path| (path, wav(&self.samples))));
        if let Some((path, picture)) = record.as_ref().zip(self.recorded_picture) {
            outputs.push((
                path.clone(),
                self.recording.script(&seen_from(path, file), LAST_SNAPSHOT).into(),
            ));
            outputs.push((snapshots::path(path, LAST_SNAPSHOT), png(&picture.0, WIDTH, 1)));
        }
        // One that fails must not cost the others.
        let written: Vec<_> = outputs
            .iter()
            .map(|(path, bytes)| files::write(path, bytes).map(|()| terminal.wrote(path)))
            .collect();
        written.into_iter().collect()
    }
}

pub fn file_scale(arguments: &Run) -> usize {
    arguments.scale.map_or(1, usize::from)
}

/// The program's path as a `play` line of `test` names it.
fn seen_from(test: &Path, program: &Path) -> String {
    let absolute = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned())
    };
    let program = absolute(program);
    let path = pathdiff::diff_paths(&program, absolute(files::folder_of(test))).unwrap_or(program);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
