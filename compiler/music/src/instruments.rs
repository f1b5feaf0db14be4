//! How a note of MML sounds from tick to tick.

use crate::{Level, Tick};

/// The periods of octave 1, as BASIC has them.
const PERIODS: [u16; 12] = [3421, 3228, 3047, 2876, 2715, 2562, 2419, 2283, 2155, 2034, 1920, 1812];

pub const HIGHEST_NOTE: i32 = 96;

pub struct Instrument {
    pub name: &'static str,
    /// How far below the volume the first ticks are.
    attack: &'static [u8],
    /// After those, the ticks for each step down, and how far down it stops.
    decay: (usize, u8),
    source: Source,
}

enum Source {
    Steady,
    Vibrato,
    Chord([i32; 3]),
    /// Semitones a tick.
    Sweep(i32),
    Noise,
    Drums,
}

const fn instrument(
    name: &'static str,
    attack: &'static [u8],
    decay: (usize, u8),
    source: Source,
) -> Instrument {
    Instrument { name, attack, decay, source }
}

pub static INSTRUMENTS: [Instrument; 13] = [
    instrument("plain", &[], (1, 0), Source::Steady),
    instrument("piano", &[0, 0, 1, 1], (4, 15), Source::Steady),
    instrument("pluck", &[0, 1], (1, 15), Source::Steady),
    instrument("bell", &[0, 1, 2], (8, 15), Source::Steady),
    instrument("bass", &[0, 0], (2, 3), Source::Steady),
    instrument("lead", &[0, 0, 0], (4, 2), Source::Vibrato),
    instrument("flute", &[4, 2, 1, 0], (16, 1), Source::Vibrato),
    instrument("major", &[0], (4, 15), Source::Chord([0, 4, 7])),
    instrument("minor", &[0], (4, 15), Source::Chord([0, 3, 7])),
    instrument("rise", &[0], (3, 15), Source::Sweep(1)),
    instrument("fall", &[0], (3, 15), Source::Sweep(-2)),
    instrument("noise", &[0], (3, 15), Source::Noise),
    instrument("drums", &[], (1, 0), Source::Drums),
];

/// Note 0 is the C of octave 1.
fn period(note: i32) -> u16 {
    let note = note.clamp(0, HIGHEST_NOTE) as usize;
    ((PERIODS[note % 12] * 2) >> (note / 12)).div_ceil(2)
}

impl Instrument {
    pub fn tick(&self, note: i32, volume: u8, age: usize) -> Tick {
        let mut fade = self.attack.get(age).map_or_else(
            || {
                let from = usize::from(self.attack.last().copied().unwrap_or(0));
                let steps = from + 1 + (age - self.attack.len()) / self.decay.0;
                steps.min(self.decay.1.into())
            },
            |&fade| fade.into(),
        );
        let (tone, noise) = match self.source {
            Source::Steady => (Some(period(note)), None),
            Source::Vibrato => {
                let swing = if age < 12 { 0 } else { [1, 0, -1, 0][age / 2 % 4] };
                let depth = (period(note) / 100).max(1) as i16;
                (Some(period(note).saturating_add_signed(swing * depth)), None)
            }
            Source::Chord(steps) => (Some(period(note + steps[age / 2 % 3])), None),
            Source::Sweep(step) => (Some(period(note + step * age as i32)), None),
            Source::Noise => (None, Some(((HIGHEST_NOTE - note) / 3).clamp(1, 31) as u8)),
            Source::Drums => {
                let (steepness, tone, noise) = drum(note, age);
                fade = age * steepness / 2;
                (tone, noise)
            }
        };
        match usize::from(volume).saturating_sub(fade) {
            0 => Tick::SILENT,
            volume => Tick { level: Level::Fixed(volume as u8), tone, noise, restart: None },
        }
    }
}

/// C is the bass drum, D the snare, E to G toms, A the hi-hat and B a cymbal. Gives the steps
/// that the volume falls in two ticks, the tone and the noise.
fn drum(note: i32, age: usize) -> (usize, Option<u16>, Option<u8>) {
    let falling = |from: i32, step: i32| Some(period(from - step * age as i32));
    match note % 12 {
        0..2 => (5, falling(26, 6), None),
        2..4 => (3, falling(36, 4).filter(|_| age < 2), Some(9)),
        4..9 => (3, falling(22 + 2 * (note % 12), 2), None),
        9..11 => (12, None, Some(1)),
        _ => (1, None, Some(2)),
    }
}
