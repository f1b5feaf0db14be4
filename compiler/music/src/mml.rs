//! The music macro language of games: BASIC's, with ties, repeats and instruments.

use std::ops::RangeInclusive;

use msxc_source::closest;

use crate::instruments::{HIGHEST_NOTE, INSTRUMENTS, Instrument};
use crate::sound::check_length;
use crate::{Error, Level, Rate, Result, Sound, Tick};

/// Repeats included.
const MOST_COMMANDS: usize = 1_000_000;
const TICKS_IN_FOUR_MINUTES: f64 = 14_400.0;

/// Compiles one to three voices that play together. Each starts at the tempo of the first.
pub fn mml(voices: &[impl AsRef<str>]) -> Result<Sound> {
    if let Some(fourth) = voices.get(3) {
        let error = Error::new("the sound chip has only three channels");
        return Err(Error { place: Some((3, 0..fourth.as_ref().len())), ..error });
    }
    let (mut sound, mut tempo) = (Sound::new(0, Rate::Sixty), None);
    for (number, text) in voices.iter().enumerate() {
        let mut voice = Voice::new(text.as_ref(), tempo.unwrap_or(120));
        voice.play().map_err(|error| Error {
            place: Some((number, voice.command_start..voice.text[..voice.read].trim_end().len())),
            ..error
        })?;
        tempo = tempo.or(voice.first_tempo);
        sound.loop_start = sound.loop_start.max(voice.loop_start);
        sound.channels.push(voice.ticks);
    }
    Ok(sound)
}

struct Repeat {
    /// Just after the `[`.
    start: usize,
    times_played: u32,
}

struct Voice<'a> {
    text: &'a str,
    read: usize,
    command_start: usize,
    repeats: Vec<Repeat>,

    octave: i32,
    length: u32,
    tempo: u32,
    first_tempo: Option<u32>,
    volume: u8,
    /// The hardware envelope, which replaces the volume.
    shape: Option<u8>,
    envelope_period: u16,
    /// The eighths of a note's length that it sounds for.
    gate: usize,
    instrument: &'static Instrument,

    /// Exact, so that voices with different note lengths stay together.
    time: f64,
    ticks: Vec<Tick>,
    loop_start: usize,
    /// The last note, and the ticks it has lasted.
    last: Option<(i32, usize)>,
    tied: bool,
}

impl<'a> Voice<'a> {
    fn new(text: &'a str, tempo: u32) -> Self {
        Self {
            text,
            read: 0,
            command_start: 0,
            repeats: Vec::new(),
            octave: 4,
            length: 4,
            tempo,
            first_tempo: None,
            volume: 12,
            shape: None,
            envelope_period: 255,
            gate: 8,
            instrument: &INSTRUMENTS[0],
            time: 0.0,
            ticks: Vec::new(),
            loop_start: 0,
            last: None,
            tied: false,
        }
    }

    fn play(&mut self) -> Result<()> {
        for _ in 0..MOST_COMMANDS {
            let Some(letter) = self.peek() else {
                let Some(open) = self.repeats.pop() else { return Ok(()) };
                (self.command_start, self.read) = (open.start - 1, open.start);
                return Err(Error::new("this `[` has no `]`"));
            };
            self.command_start = self.read;
            self.read += letter.len_utf8();
            self.command(letter.to_ascii_uppercase())?;
        }
        Err(Error::new("these repeats come to more than a million commands"))
    }

    fn command(&mut self, letter: char) -> Result<()> {
        match letter {
            'A'..='G' => {
                let semitone = [9, 11, 0, 2, 4, 5, 7][letter as usize - 'A' as usize];
                let sign = i32::from(self.take('#') || self.take('+')) - i32::from(self.take('-'));
                let length = self.optional("a length", 1..=64)?;
                self.note(Some((self.octave - 1) * 12 + semitone + sign), length)?;
            }
            'R' => self.optional("a length", 1..=64).and_then(|length| self.note(None, length))?,
            'N' => {
                let note = self.number("a note number", 0..=HIGHEST_NOTE as u32)?;
                self.note((note > 0).then_some(note as i32), None)?;
            }
            'O' => self.octave = self.number("an octave", 1..=8)? as i32,
            '>' | '<' => {
                self.octave += if letter == '>' { 1 } else { -1 };
                if !(1..=8).contains(&self.octave) {
                    return Err(Error::new("this leaves the octaves, which go from 1 to 8"));
                }
            }
            'L' => self.length = self.number("a length", 1..=64)?,
            'T' => self.tempo = self.number("a tempo", 32..=255)?,
            'V' => (self.volume, self.shape) = (self.number("a volume", 0..=15)? as u8, None),
            'S' => self.shape = Some(self.number("an envelope shape", 0..=15)? as u8),
            'M' => self.envelope_period = self.number("an envelope period", 1..=65_535)? as u16,
            'Q' => self.gate = self.number("the eighths that a note sounds for", 1..=8)? as usize,
            '@' => self.instrument = self.instrument()?,
            '&' if self.last.is_none() => return Err(Error::new("`&` must follow a note")),
            '&' => self.tied = true,
            '[' => self.repeats.push(Repeat { start: self.read, times_played: 0 }),
            ']' => self.repeat()?,
            '$' => self.loop_start = self.ticks.len(),
            '|' | ';' => {}
            _ => {
                return Err(Error::new(format!("`{letter}` is not a music command")).hint(
                    "notes are A to G and a rest is R; O sets the octave, L the length, \
                     T the tempo and V the volume",
                ));
            }
        }
        Ok(())
    }

    fn peek(&mut self) -> Option<char> {
        self.read = self.text.len() - self.text[self.read..].trim_start().len();
        self.text[self.read..].chars().next()
    }

    fn take(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.read += usize::from(found);
        found
    }

    fn take_while(&mut self, wanted: fn(&u8) -> bool) -> &'a str {
        self.peek();
        let start = self.read;
        self.read += self.text[start..].bytes().take_while(wanted).count();
        &self.text[start..self.read]
    }

    fn number(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.take_while(u8::is_ascii_digit).parse().ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            Error::new(format!("this needs {what}, from {} to {}", range.start(), range.end()))
        })
    }

    fn optional(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let is_given = self.peek().is_some_and(|next| next.is_ascii_digit());
        is_given.then(|| self.number(what, range)).transpose()
    }

    fn instrument(&mut self) -> Result<&'static Instrument> {
        let name = self.take_while(u8::is_ascii_alphanumeric).to_ascii_lowercase();
        INSTRUMENTS.iter().find(|instrument| instrument.name == name).ok_or_else(|| {
            let names = INSTRUMENTS.each_ref().map(|instrument| instrument.name);
            let hint = match closest(&name, names) {
                Some(meant) => format!("did you mean `@{meant}`, with a space after it?"),
                None => format!("the instruments are {}", names.join(", ")),
            };
            Error::new(format!("there is no instrument `@{name}`")).hint(hint)
        })
    }

    fn repeat(&mut self) -> Result<()> {
        let times = self.optional("a number of times", 1..=255)?.unwrap_or(2);
        let repeat = self.repeats.last_mut().ok_or_else(|| Error::new("this `]` has no `[`"))?;
        repeat.times_played += 1;
        if repeat.times_played < times {
            self.read = repeat.start;
        } else {
            self.repeats.pop();
        }
        Ok(())
    }

    /// Reads the dots after a note, and gives its ticks.
    fn duration(&mut self, length: Option<u32>) -> Result<usize> {
        self.first_tempo.get_or_insert(self.tempo);
        let mut part =
            TICKS_IN_FOUR_MINUTES / f64::from(self.tempo * length.unwrap_or(self.length));
        self.time += part;
        while self.take('.') {
            part /= 2.0;
            self.time += part;
        }
        // The nudge makes halves round alike however their sums were reached.
        let end = ((self.time + 1e-6).round() as usize).max(self.ticks.len() + 1);
        check_length(end)?;
        Ok(end - self.ticks.len())
    }

    /// `None` is a rest.
    fn note(&mut self, note: Option<i32>, length: Option<u32>) -> Result<()> {
        let duration = self.duration(length)?;
        let (last, tied) = (self.last.take(), std::mem::take(&mut self.tied));
        let end = self.ticks.len() + duration;
        if let Some(note) = note {
            let age = last.filter(|_| tied).map_or(0, |(_, age)| age);
            let is_held = self.peek() == Some('&');
            let sounding = if is_held { duration } else { (duration * self.gate).div_ceil(8) };
            // Two equal notes would run into one without a gap.
            if !tied && last.is_some_and(|(_, age)| age > 2) {
                let first = self.tick(note, 0);
                if let Some(before) = self.ticks.last_mut().filter(|before| **before == first) {
                    *before = Tick::SILENT;
                }
            }
            for age in age..age + sounding {
                self.ticks.push(self.tick(note, age));
            }
            self.last = Some((note, age + duration));
        }
        self.ticks.resize(end, Tick::SILENT);
        Ok(())
    }

    fn tick(&self, note: i32, age: usize) -> Tick {
        match self.shape {
            None => self.instrument.tick(note, self.volume, age),
            Some(shape) => Tick {
                level: Level::Envelope { period: self.envelope_period },
                restart: (age == 0).then_some(shape),
                ..self.instrument.tick(note, u8::MAX, age)
            },
        }
    }
}
