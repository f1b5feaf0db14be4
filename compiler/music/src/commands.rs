//! The engine's commands. `runtime/asm/sound` reads these same encodings.

use crate::{Level, Tick};

const TONE: u16 = 0x0000;
const ENVELOPE: u8 = 0x10;
const WAIT: u16 = 0x2000;
const VOLUME: u8 = 0x40;
pub const END: u8 = 0x51;
const ENVELOPE_PERIOD: u8 = 0x52;
pub const JUMP: u8 = 0x53;
pub const CALL: u8 = 0x54;
pub const RETURN: u8 = 0x55;
const MIXER: u8 = 0x56;
const NOISE: u8 = 0x60;
const NO_SLIDE: u8 = 0x90;
const SHORT_WAIT: u8 = 0xA0;
const VOLUME_WAIT: u8 = 0xC0;

const FOLLOWS_ENVELOPE: u8 = 16;
const LONGEST_WAIT: usize = 0x2000;

pub type Command = Vec<u8>;

pub fn is_wait(command: &Command) -> bool {
    (WAIT.to_be_bytes()[0]..VOLUME).contains(&command[0]) || command[0] >= SHORT_WAIT
}

/// What a voice is known to have set. Noise and envelope periods belong to the whole chip, so a
/// voice forgets them whenever it is not using them.
#[derive(Default)]
struct Known {
    tone: Option<u16>,
    volume: Option<u8>,
    mixer: Option<u8>,
    noise: Option<u8>,
    envelope_period: Option<u16>,
}

/// The commands that play `ticks`, whatever was playing before.
pub fn commands(ticks: &[Tick]) -> Vec<Command> {
    let (mut known, mut commands) = (Known::default(), Vec::new());
    for run in ticks.chunk_by(|a, b| *b == Tick { restart: None, ..*a }) {
        let volume = known.set_up(run[0], &mut commands);
        let changed = known.volume.replace(volume) != Some(volume);
        if changed && volume < FOLLOWS_ENVELOPE && run.len() <= 4 {
            commands.push(vec![VOLUME_WAIT + 16 * (run.len() as u8 - 1) + volume]);
            continue;
        }
        if changed {
            commands.push(vec![VOLUME + volume]);
        }
        commands.extend(run.chunks(LONGEST_WAIT).map(|wait| match wait.len() as u16 - 1 {
            more @ ..32 => vec![SHORT_WAIT + more as u8],
            more => (WAIT + more).to_be_bytes().to_vec(),
        }));
    }
    commands
}

impl Known {
    /// Sets all of `tick` but its volume, which it returns.
    fn set_up(&mut self, tick: Tick, commands: &mut Vec<Command>) -> u8 {
        let (volume, period) = match tick.level {
            Level::Fixed(volume) => (volume, None),
            Level::Envelope { period } => (FOLLOWS_ENVELOPE, Some(period)),
        };
        let mixer = u8::from(tick.tone.is_none()) + 8 * u8::from(tick.noise.is_none());
        if volume > 0 && self.mixer.replace(mixer) != Some(mixer) {
            commands.push(vec![MIXER + mixer]);
        }
        if let Some(tone) = tick.tone {
            match self.tone.replace(tone).map(|old| tone as i16 - old as i16) {
                Some(0) => {}
                Some(change @ -16..16) => {
                    commands.push(vec![NO_SLIDE.wrapping_add_signed(change as i8)]);
                }
                _ => commands.push((TONE + tone).to_be_bytes().to_vec()),
            }
        }
        if std::mem::replace(&mut self.noise, tick.noise) != tick.noise {
            commands.extend(tick.noise.map(|noise| vec![NOISE + noise]));
        }
        if std::mem::replace(&mut self.envelope_period, period) != period {
            let bytes = period.map(u16::to_le_bytes);
            commands.extend(bytes.map(|[low, high]| vec![ENVELOPE_PERIOD, low, high]));
        }
        if let Some(shape) = tick.restart {
            commands.push(vec![ENVELOPE + shape]);
            self.volume = Some(FOLLOWS_ENVELOPE);
        }
        volume
    }
}
