//! Sound as what each channel of the PSG does on each tick.

use crate::{Error, Result};

/// Twenty minutes.
const MOST_TICKS: usize = 72_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Fifty,
    Sixty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// From 0, which is silence, to 15.
    Fixed(u8),
    Envelope {
        period: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tick {
    pub level: Level,
    /// The period, from 0 to 4095, if the tone is on.
    pub tone: Option<u16>,
    /// The period, from 0 to 31, if the noise is on.
    pub noise: Option<u8>,
    /// The shape that the chip's one envelope starts over with.
    pub restart: Option<u8>,
}

impl Tick {
    pub const SILENT: Self =
        Self { level: Level::Fixed(0), tone: None, noise: None, restart: None };

    /// The three channels as the chip's registers 0 to 12 describe them, with nothing that cannot
    /// be heard. A restart goes to the first channel that follows the envelope, or else to A.
    pub fn from_registers(registers: &[u8; 13], restart: Option<u8>) -> [Self; 3] {
        let word = |at: usize| u16::from_le_bytes([registers[at], registers[at + 1]]);
        let mut ticks = [0, 1, 2].map(|channel| {
            let level = match registers[8 + channel] & 31 {
                0 => return Self::SILENT,
                16.. => Level::Envelope { period: word(11) },
                volume => Level::Fixed(volume),
            };
            let is_on = |bit: u8| registers[7] & bit << channel == 0;
            let tone = is_on(1).then_some(word(channel * 2) & 0xFFF);
            Self { level, tone, noise: is_on(8).then_some(registers[6] & 31), restart: None }
        });
        let follower = ticks.iter().position(|tick| matches!(tick.level, Level::Envelope { .. }));
        ticks[follower.unwrap_or(0)].restart = restart.map(|shape| shape & 15);
        ticks
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// One to three.
    pub channels: Vec<Vec<Tick>>,
    pub rate: Rate,
    /// The tick that looping music goes back to.
    pub loop_start: usize,
}

impl Sound {
    pub(crate) fn new(channels: usize, rate: Rate) -> Self {
        Self { channels: vec![Vec::new(); channels], rate, loop_start: 0 }
    }

    pub fn ticks(&self) -> usize {
        self.channels.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Adds a tick to each channel.
    pub(crate) fn push(&mut self, ticks: &[Tick]) -> Result<()> {
        check_length(self.ticks() + 1)?;
        self.channels.iter_mut().zip(ticks).for_each(|(channel, &tick)| channel.push(tick));
        Ok(())
    }
}

pub(crate) fn check_length(ticks: usize) -> Result<()> {
    if ticks > MOST_TICKS {
        return Err(Error::new("this lasts longer than the limit of 20 minutes")
            .hint("music loops by itself: keep one time through"));
    }
    Ok(())
}
