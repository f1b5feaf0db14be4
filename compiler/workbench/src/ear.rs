//! The notes that the PSG has played.

use std::fmt;

use msxc_emu::{Channel, Sound};

const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const A4: f64 = 57.0;
const NOTES_RECALLED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// In semitones above C0.
    Tone(i32),
    Noise,
}

impl Note {
    /// Reads a list such as `C4 F#4 noise`. An error's second line is a hint.
    pub(crate) fn list(text: &str) -> Result<Vec<Self>, String> {
        let hint = "write notes like \"C4 F#4 Bb5\", or \"noise\"";
        if text.trim().is_empty() {
            return Err(format!("no note is named\n{hint}"));
        }
        let note =
            |name| Self::named(name).ok_or_else(|| format!("`{name}` is not a note\n{hint}"));
        text.split_whitespace().map(note).collect()
    }

    fn named(name: &str) -> Option<Self> {
        if name == "noise" {
            return Some(Self::Noise);
        }
        let (letter, rest) = name.split_at_checked(1)?;
        let step = NAMES.iter().position(|known| known.eq_ignore_ascii_case(letter))? as i32;
        let (shift, octave) = match rest.split_at_checked(1)? {
            ("#" | "+", octave) => (1, octave),
            ("b" | "-", octave) => (-1, octave),
            _ => (0, rest),
        };
        Some(Self::Tone(i32::from(octave.parse::<u8>().ok()?) * 12 + step + shift))
    }

    fn of(channel: Channel) -> Option<Self> {
        let semitones = (A4 + 12.0 * (channel.hertz() / 440.0).log2()).round() as i32;
        let pitched = channel.tone && channel.period > 0;
        channel.is_audible().then_some(if pitched { Self::Tone(semitones) } else { Self::Noise })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Tone(n) => write!(f, "{}{}", NAMES[n.rem_euclid(12) as usize], n / 12),
            Self::Noise => f.write_str("noise"),
        }
    }
}

/// A note repeated counts once, as a listener cannot always tell it from a long one.
#[derive(Clone, Default)]
pub(crate) struct Ear {
    channels: [Vec<Note>; 3],
    noise: bool,
}

impl Ear {
    pub fn listen(&mut self, sound: Sound) {
        for (heard, channel) in self.channels.iter_mut().zip(sound.channels()) {
            heard.extend(Note::of(channel).filter(|note| heard.last() != Some(note)));
            self.noise |= channel.is_audible() && channel.noise;
        }
    }

    pub fn has_heard(&self, notes: &[Note]) -> bool {
        let mut notes = notes.to_vec();
        notes.dedup();
        let played = |heard: &Vec<Note>| heard.windows(notes.len()).rev().any(|run| run == notes);
        notes == [Note::Noise] && self.noise || self.channels.iter().any(played)
    }
}

impl fmt::Display for Ear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let recalled = |(name, heard): (char, &Vec<Note>)| {
            let skipped = heard.len().saturating_sub(NOTES_RECALLED);
            let notes: Vec<_> = heard[skipped..].iter().map(Note::to_string).collect();
            let earlier = if skipped > 0 { "... " } else { "" };
            (!heard.is_empty())
                .then(|| format!("channel {name} played {earlier}{}", notes.join(" ")))
        };
        let channels: Vec<_> = ('A'..).zip(&self.channels).filter_map(recalled).collect();
        f.write_str(&if channels.is_empty() {
            "nothing was played".into()
        } else {
            channels.join("; ")
        })
    }
}
