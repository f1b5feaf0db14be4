//! What the sound chip's registers say.

use crate::CYCLES_PER_SECOND;

pub(crate) const MIXER: usize = 7;
pub(crate) const ENVELOPE_SHAPE: usize = 13;

/// The sixteen registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sound(pub [u8; 16]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub period: u16,
    pub tone: bool,
    pub noise: bool,
    pub volume: u8,
    /// The envelope sets the volume.
    pub envelope: bool,
}

impl Channel {
    pub fn is_audible(self) -> bool {
        (self.volume > 0 || self.envelope) && (self.noise || self.tone && self.period > 0)
    }

    pub fn hertz(self) -> f64 {
        CYCLES_PER_SECOND as f64 / 32.0 / f64::from(self.period.max(1))
    }
}

impl Sound {
    pub fn channels(&self) -> [Channel; 3] {
        let registers = &self.0;
        [0, 1, 2].map(|n| Channel {
            period: u16::from_le_bytes([registers[2 * n], registers[2 * n + 1] & 15]),
            tone: registers[MIXER] >> n & 1 == 0,
            noise: registers[MIXER] >> n & 8 == 0,
            volume: registers[8 + n] & 15,
            envelope: registers[8 + n] & 16 != 0,
        })
    }
}
