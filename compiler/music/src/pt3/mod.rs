//! Pro Tracker 3 and Vortex Tracker II modules, played through once at 50 ticks a second.

mod channel;
mod tuning;

use crate::reader::Reader;
use crate::{Error, Rate, Result, Sound, Tick};
use channel::Channel;
use tuning::Tuning;

const VERSION_DIGIT: usize = 13;
const SECOND_CHIP: usize = 98;
const TUNING: usize = 99;
const SPEED: usize = 100;
const LOOP_POSITION: usize = 102;
const PATTERNS: usize = 103;
const SAMPLES: usize = 105;
const ORNAMENTS: usize = 169;
const POSITIONS: usize = 201;
const END_OF_POSITIONS: u8 = 0xFF;

const MOST_BYTES: usize = 0x10000;

struct Module<'a> {
    bytes: &'a [u8],
    /// The x of 3.x.
    version: u8,
    tuning: Tuning,
}

impl<'a> Module<'a> {
    fn at(&self, offset: usize) -> Reader<'a> {
        Reader::new(self.bytes, offset)
    }

    /// Follows entry `index` of the table of offsets at `table`.
    fn follow(&self, table: usize, index: usize) -> Result<Reader<'a>> {
        Ok(self.at(self.at(table + 2 * index).word()?.into()))
    }
}

/// Adds `step` to `total` every `interval` ticks, or never if that is 0.
#[derive(Clone, Copy, Default)]
struct Slide {
    total: i16,
    step: i16,
    interval: u8,
    wait: u8,
}

impl Slide {
    /// Whether it moved.
    fn advance(&mut self) -> bool {
        let is_due = self.wait == 1;
        self.wait = if is_due { self.interval } else { self.wait.saturating_sub(1) };
        if is_due {
            self.total = self.total.wrapping_add(self.step);
        }
        is_due
    }
}

/// What the three channels have in common.
#[derive(Default)]
struct Shared {
    ticks_per_row: u8,
    noise_base: u8,
    noise_offset: u8,
    envelope_base: u16,
    envelope_offset: i8,
    envelope_slide: Slide,
    restart: Option<u8>,
}

pub fn read(bytes: &[u8]) -> Result<Sound> {
    let module = open(bytes)?;
    let patterns = usize::from(module.at(PATTERNS).word()?);
    let mut shared = Shared { ticks_per_row: module.at(SPEED).byte()?, ..Shared::default() };
    let mut channels = [Channel::new(&module), Channel::new(&module), Channel::new(&module)];
    let mut sound = Sound::new(3, Rate::Fifty);

    let loop_position = usize::from(module.at(LOOP_POSITION).byte()?);
    for position in 0.. {
        // A position holds three times its pattern's number.
        let first_entry = match module.at(POSITIONS + position).byte()? {
            END_OF_POSITIONS => break,
            entry => usize::from(entry),
        };
        if position == loop_position {
            sound.loop_start = sound.ticks();
        }
        for (entry, channel) in (first_entry..).zip(&mut channels) {
            channel.start_pattern(module.follow(patterns, entry)?);
        }
        shared.noise_base = 0;
        while !channels[0].is_at_pattern_end()? {
            for channel in &mut channels {
                channel.row(&mut shared)?;
            }
            for _ in 0..=shared.ticks_per_row.wrapping_sub(1) {
                sound.push(&tick(&mut channels, &mut shared)?)?;
            }
        }
    }
    Ok(sound)
}

fn open(bytes: &[u8]) -> Result<Module<'_>> {
    if !bytes.starts_with(b"ProTracker 3") && !bytes.starts_with(b"Vortex Tracker") {
        return Err(Error::new("this is not a PT3 module")
            .hint("in Vortex Tracker, save as a Pro Tracker 3 compiled module (.pt3)"));
    }
    if bytes.len() > MOST_BYTES {
        return Err(Error::new("a PT3 module cannot be larger than 64 KB"));
    }
    let byte = |offset| Reader::new(bytes, offset).byte();
    if bytes.ends_with(b"02TS") || bytes.ends_with(b"03TS") || byte(SECOND_CHIP)? != b' ' {
        return Err(Error::new("this TurboSound module needs more than one sound chip")
            .hint("an MSX has three channels: save one half as a module of its own"));
    }
    let version = char::from(byte(VERSION_DIGIT)?).to_digit(10).unwrap_or(6) as u8;
    Ok(Module { bytes, version, tuning: Tuning::new(byte(TUNING)?, version) })
}

fn tick(channels: &mut [Channel; 3], shared: &mut Shared) -> Result<[Tick; 3]> {
    let mut registers = [0; 13];
    shared.envelope_offset = 0;
    for (number, channel) in channels.iter_mut().enumerate() {
        let output = channel.tick(shared)?;
        registers[number * 2..][..2].copy_from_slice(&output.period.to_le_bytes());
        registers[7] |= output.mixer << number;
        registers[8 + number] = output.volume;
    }
    registers[6] = shared.noise_base.wrapping_add(shared.noise_offset);
    let change = shared.envelope_slide.total.wrapping_add(shared.envelope_offset.into());
    let envelope_period = shared.envelope_base.wrapping_add_signed(change);
    registers[11..].copy_from_slice(&envelope_period.to_le_bytes());
    shared.envelope_slide.advance();
    Ok(Tick::from_registers(&registers, shared.restart.take()))
}
