//! The sound that the PSG's registers make.

use crate::CYCLES_PER_SECOND;
use crate::sound::{ENVELOPE_SHAPE, Sound};

pub const SAMPLE_RATE: u32 = 44_100;
/// A tone's output flips once in as many steps as its period.
const CYCLES_PER_STEP: u64 = 16;
const LOUDEST: f32 = 8_000.0;
/// Takes the steady part out, as the capacitor on the machine's output does.
const HIGH_PASS: f32 = 0.998;

#[derive(Clone)]
pub(crate) struct Synth {
    now: u64,
    levels: [f32; 16],
    tones: [Counter; 3],
    tone_high: [bool; 3],
    noise: Counter,
    noise_bits: u32,
    envelope: Counter,
    envelope_step: u32,
    /// The key click, a one-bit output of the PPI.
    pub click: bool,
    sum: f32,
    summed: f32,
    sample_phase: u64,
    offset: f32,
    pub samples: Vec<i16>,
}

#[derive(Clone, Copy, Default)]
struct Counter(u32);

impl Counter {
    fn expires(&mut self, period: u32) -> bool {
        self.0 += 1;
        let expired = self.0 >= period;
        if expired {
            self.0 = 0;
        }
        expired
    }
}

impl Synth {
    pub fn new(now: u64) -> Self {
        // Each step of volume is 3 dB.
        let level = |n| if n == 0 { 0.0 } else { LOUDEST * 0.5f32.sqrt().powi(15 - n as i32) };
        Self {
            now,
            levels: std::array::from_fn(level),
            tones: Default::default(),
            tone_high: [false; 3],
            noise: Counter(0),
            noise_bits: 1,
            envelope: Counter(0),
            envelope_step: 0,
            click: false,
            sum: 0.0,
            summed: 0.0,
            sample_phase: 0,
            offset: 0.0,
            samples: Vec::new(),
        }
    }

    pub fn restart_envelope(&mut self) {
        self.envelope = Counter(0);
        self.envelope_step = 0;
    }

    pub fn advance(&mut self, sound: &Sound, until: u64) {
        let channels = sound.channels();
        let noise_period = 2 * u32::from(sound.0[6].max(1));
        let envelope_period = 2 * u32::from(u16::from_le_bytes([sound.0[11], sound.0[12]]).max(1));
        while self.now + CYCLES_PER_STEP <= until {
            self.now += CYCLES_PER_STEP;
            if self.noise.expires(noise_period) {
                let feedback = (self.noise_bits ^ self.noise_bits >> 3) & 1;
                self.noise_bits = self.noise_bits >> 1 | feedback << 16;
            }
            if self.envelope.expires(envelope_period) {
                self.envelope_step =
                    if self.envelope_step == 47 { 16 } else { self.envelope_step + 1 };
            }
            let envelope = envelope_volume(sound.0[ENVELOPE_SHAPE], self.envelope_step);
            let mut level = if self.click { LOUDEST / 2.0 } else { 0.0 };
            for (n, channel) in channels.iter().enumerate() {
                self.tone_high[n] ^= self.tones[n].expires(channel.period.into());
                if (self.tone_high[n] || !channel.tone)
                    && (self.noise_bits & 1 == 1 || !channel.noise)
                {
                    let volume = if channel.envelope { envelope } else { channel.volume };
                    level += self.levels[usize::from(volume)];
                }
            }
            self.resample(level);
        }
    }

    fn resample(&mut self, level: f32) {
        self.sum += level;
        self.summed += 1.0;
        self.sample_phase += CYCLES_PER_STEP * u64::from(SAMPLE_RATE);
        if self.sample_phase >= CYCLES_PER_SECOND {
            self.sample_phase -= CYCLES_PER_SECOND;
            let mean = self.sum / self.summed;
            self.offset = self.offset * HIGH_PASS + mean * (1.0 - HIGH_PASS);
            self.samples.push((mean - self.offset) as i16);
            (self.sum, self.summed) = (0.0, 0.0);
        }
    }
}

/// Steps 0 to 15 are the first ramp; 16 to 47 then repeat.
fn envelope_volume(shape: u8, step: u32) -> u8 {
    let [hold, alternate, attack, repeat] = [1, 2, 4, 8].map(|bit| shape & bit != 0);
    let ramp = |rising| if rising { step as u8 % 16 } else { 15 - step as u8 % 16 };
    match step / 16 {
        0 => ramp(attack),
        _ if !repeat => 0,
        _ if hold => 15 * u8::from(attack != alternate),
        pass => ramp(attack != (alternate && pass == 1)),
    }
}
