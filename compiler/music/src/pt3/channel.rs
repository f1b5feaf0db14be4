//! One channel of a PT3 module: its rows, and the sample and ornament that shape its note.

use super::tuning::HIGHEST_NOTE;
use super::{Module, ORNAMENTS, SAMPLES, Shared, Slide};
use crate::reader::Reader;
use crate::{Error, Result};

/// Far more than the tracker writes, so that a damaged file cannot make each row read all of it.
const MOST_CODES_IN_A_ROW: usize = 64;

#[derive(Default)]
pub struct Output {
    pub period: u16,
    pub volume: u8,
    /// Placed as channel A's.
    pub mixer: u8,
}

/// A place in a sample or an ornament: a line to loop to, a count of lines, then the lines.
#[derive(Clone, Copy, Default)]
struct Cursor {
    number: u8,
    line: u8,
}

impl Cursor {
    fn next<const N: usize>(&mut self, module: &Module, table: usize) -> Result<[u8; N]> {
        let mut reader = module.follow(table, self.number.into())?;
        let [loop_line, lines] = reader.take()?;
        reader.at += N * usize::from(self.line);
        self.line = self.line.checked_add(1).filter(|&next| next < lines).unwrap_or(loop_line);
        reader.take()
    }
}

/// What builds up during a note, and starts afresh with the next.
#[derive(Default)]
struct Drift {
    volume: i8,
    noise: u8,
    envelope: i8,
    period: i16,
    slide: Slide,
    /// The note at which the slide stops, and the total that reaches it.
    target: Option<(u8, i16)>,
    /// Ticks until the note is next switched off or on; 0 for never.
    stutter_wait: u8,
    stutter_on_and_off: [u8; 2],
}

pub struct Channel<'a> {
    module: &'a Module<'a>,
    pattern: Reader<'a>,
    rows_between_codes: u8,
    rows_left: u8,
    sample: Cursor,
    ornament: Cursor,
    note: u8,
    volume: u8,
    sounds: bool,
    follows_envelope: bool,
    drift: Drift,
}

impl<'a> Channel<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self {
            module,
            pattern: module.at(0),
            rows_between_codes: 1,
            rows_left: 1,
            sample: Cursor { number: 1, line: 0 },
            ornament: Cursor::default(),
            note: 0,
            volume: 15,
            sounds: false,
            follows_envelope: false,
            drift: Drift::default(),
        }
    }

    pub fn start_pattern(&mut self, pattern: Reader<'a>) {
        self.pattern = pattern;
    }

    pub fn is_at_pattern_end(&self) -> Result<bool> {
        Ok(self.rows_left == 1 && { self.pattern }.byte()? == 0)
    }

    /// A row is settings and effect numbers, a code that ends it, then the effects' arguments.
    pub fn row(&mut self, shared: &mut Shared) -> Result<()> {
        self.rows_left = self.rows_left.wrapping_sub(1);
        if self.rows_left > 0 {
            return Ok(());
        }
        let before = (self.note, self.drift.slide.total);
        let mut effects = Vec::new();
        for _ in 0..MOST_CODES_IN_A_ROW {
            match self.pattern.byte()? {
                effect @ ..0x10 => {
                    effects.push(effect);
                    continue;
                }
                note @ 0x50..0xB0 => self.strike(Some(note - 0x50)),
                0xC0 => self.strike(None),
                0xD0 => {}
                setting => {
                    self.set(setting, shared)?;
                    continue;
                }
            }
            self.rows_left = self.rows_between_codes;
            return effects.into_iter().rev().try_for_each(|it| self.effect(it, before, shared));
        }
        Err(Error::new(format!("the pattern at byte {} is damaged", self.pattern.at)))
    }

    fn strike(&mut self, note: Option<u8>) {
        (self.sample.line, self.ornament.line) = (0, 0);
        self.drift = Drift::default();
        self.sounds = note.is_some();
        self.note = note.unwrap_or(self.note);
    }

    fn set(&mut self, code: u8, shared: &mut Shared) -> Result<()> {
        let low = code & 15;
        match code {
            0x10..0x20 => {
                self.set_envelope(low, shared)?;
                self.sample.number = self.pattern.byte()? / 2;
            }
            0x20..0x40 => shared.noise_base = code - 0x20,
            0x40..0x50 => self.ornament = Cursor { number: low, line: 0 },
            0xB1 => self.rows_between_codes = self.pattern.byte()?,
            0xB0..0xC0 => self.set_envelope(low.saturating_sub(1), shared)?,
            0xC0..0xD0 => self.volume = low,
            0xD0..0xF0 => self.sample.number = code - 0xD0,
            _ => {
                self.ornament = Cursor { number: low, line: 0 };
                self.sample.number = self.pattern.byte()? / 2;
                self.follows_envelope = false;
            }
        }
        Ok(())
    }

    /// Shape 0 turns the envelope off.
    fn set_envelope(&mut self, shape: u8, shared: &mut Shared) -> Result<()> {
        self.ornament.line = 0;
        self.follows_envelope = shape != 0;
        if self.follows_envelope {
            shared.restart = Some(shape);
            shared.envelope_base = u16::from_be_bytes(self.pattern.take()?);
            shared.envelope_slide = Slide::default();
        }
        Ok(())
    }

    fn read_slide(&mut self, total: i16, unused_bytes: usize) -> Result<Slide> {
        let interval = self.pattern.byte()?;
        self.pattern.at += unused_bytes;
        Ok(Slide { total, step: self.pattern.word()? as i16, interval, wait: interval })
    }

    /// `before` is the note and its slide as they were before this row.
    fn effect(&mut self, effect: u8, before: (u8, i16), shared: &mut Shared) -> Result<()> {
        let Module { version, tuning, .. } = *self.module;
        match effect {
            1 => {
                let mut slide = self.read_slide(self.drift.slide.total, 0)?;
                slide.wait = slide.wait.max(u8::from(version >= 7));
                self.drift = Drift { slide, target: None, stutter_wait: 0, ..self.drift };
            }
            2 => {
                let from = if version >= 6 { before.1 } else { self.drift.slide.total };
                let mut slide = self.read_slide(from, 2)?;
                let distance = tuning.period(self.note) - tuning.period(before.0);
                let direction = if distance < from { -1 } else { 1 };
                slide.step = slide.step.wrapping_abs().wrapping_mul(direction);
                let target = Some((std::mem::replace(&mut self.note, before.0), distance));
                self.drift = Drift { slide, target, stutter_wait: 0, ..self.drift };
            }
            3 => self.sample.line = self.pattern.byte()?,
            4 => self.ornament.line = self.pattern.byte()?,
            5 => {
                self.drift.stutter_on_and_off = self.pattern.take()?;
                self.drift.stutter_wait = self.drift.stutter_on_and_off[0];
                self.drift.slide = Slide::default();
            }
            8 => shared.envelope_slide = self.read_slide(shared.envelope_slide.total, 0)?,
            9 => shared.ticks_per_row = self.pattern.byte()?,
            _ => {}
        }
        Ok(())
    }

    pub fn tick(&mut self, shared: &mut Shared) -> Result<Output> {
        let output = if self.sounds { self.sample_line(shared)? } else { Output::default() };
        let drift = &mut self.drift;
        if drift.stutter_wait == 1 {
            drift.stutter_wait = drift.stutter_on_and_off[usize::from(self.sounds)];
            self.sounds = !self.sounds;
        } else {
            drift.stutter_wait = drift.stutter_wait.saturating_sub(1);
        }
        Ok(output)
    }

    fn sample_line(&mut self, shared: &mut Shared) -> Result<Output> {
        let [shaping, levels, low, high] = self.sample.next(self.module, SAMPLES)?;
        let (keeps_detune, keeps_offset) = (levels & 0x40 != 0, levels & 0x20 != 0);
        let detune = i16::from_le_bytes([low, high]).wrapping_add(self.drift.period);
        if keeps_detune {
            self.drift.period = detune;
        }
        let period = self.note_period()?.wrapping_add(detune) as u16;

        // Five bits shift the noise's period or, on a line without noise, the envelope's.
        if levels & 0x80 == 0 {
            shared.noise_offset = (shaping >> 1).wrapping_add(self.drift.noise);
            if keeps_offset {
                self.drift.noise = shared.noise_offset;
            }
        } else {
            let offset = ((shaping << 2) as i8 >> 3).wrapping_add(self.drift.envelope);
            shared.envelope_offset = shared.envelope_offset.wrapping_add(offset);
            if keeps_offset {
                self.drift.envelope = offset;
            }
        }

        self.drift.volume =
            (self.drift.volume + [0, 0, -1, 1][usize::from(shaping >> 6)]).clamp(-15, 15);
        let level = ((levels & 15) as i8 + self.drift.volume).clamp(0, 15) as u8;
        let volume = match self.module.version {
            _ if self.follows_envelope && shaping & 1 == 0 => 16,
            ..=4 => (self.volume + 1) * level / 16,
            _ => (self.volume * level + 7) / 15,
        };
        Ok(Output { period, volume, mixer: levels >> 4 & 9 })
    }

    fn note_period(&mut self) -> Result<i16> {
        let [step] = self.ornament.next(self.module, ORNAMENTS)?;
        let note = (self.note.wrapping_add(step) as i8).clamp(0, HIGHEST_NOTE as i8) as u8;
        let slide = &mut self.drift.slide;
        let period = self.module.tuning.period(note).wrapping_add(slide.total);
        if slide.advance()
            && let Some((target, distance)) = self.drift.target
            && if slide.step < 0 { slide.total <= distance } else { slide.total >= distance }
        {
            self.note = target;
            *slide = Slide::default();
        }
        Ok(period)
    }
}
