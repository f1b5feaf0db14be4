//! Recordings of a play: its pictures as a GIF, its sound as a WAV and its keys as a play test.

use std::collections::BTreeSet;
use std::io::Cursor;

use msxc_emu::{CYCLES_PER_SECOND, HEIGHT, Key, PALETTE, Picture, SAMPLE_RATE, WIDTH};

use crate::picture::enlarged;
use crate::script::Allowance;

/// Browsers slow down a GIF whose pictures last less, in hundredths of a second.
const SHORTEST_DELAY: u64 = 2;
const IN_MEMORY: &str = "memory takes any write";

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    scale: usize,
    /// The picture whose length is not known yet, and when it appeared.
    pending: Option<(Picture, u64)>,
    /// In cycles.
    length: u64,
}

impl Gif {
    pub fn new(scale: usize) -> Self {
        let (width, height) = ((WIDTH * scale) as u16, (HEIGHT * scale) as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, PALETTE.as_flattened()).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        Self { encoder, scale, pending: None, length: 0 }
    }

    /// Shows `picture` for so many cycles.
    pub fn show(&mut self, picture: Picture, cycles: u64) {
        let now = self.now();
        let is_due =
            |(shown, since): &(Picture, u64)| *shown != picture && now - since >= SHORTEST_DELAY;
        if self.pending.as_ref().is_none_or(is_due) {
            self.flush();
            self.pending = Some((picture, now));
        }
        self.length += cycles;
    }

    fn now(&self) -> u64 {
        self.length * 100 / CYCLES_PER_SECOND
    }

    fn flush(&mut self) {
        if let Some((picture, since)) = self.pending.take() {
            let frame = gif::Frame {
                width: (WIDTH * self.scale) as u16,
                height: (HEIGHT * self.scale) as u16,
                delay: (self.now() - since).clamp(SHORTEST_DELAY, u16::MAX.into()) as u16,
                buffer: enlarged(&picture.0, WIDTH, self.scale).into(),
                ..gif::Frame::default()
            };
            self.encoder.write_frame(&frame).expect(IN_MEMORY);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

pub fn wav(samples: &[i16]) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).expect(IN_MEMORY);
    samples.iter().try_for_each(|&sample| writer.write_sample(sample)).expect(IN_MEMORY);
    writer.finalize().expect(IN_MEMORY);
    file.into_inner()
}

#[derive(Default)]
pub struct Recording {
    /// The keys held, and for how many frames.
    runs: Vec<(Vec<Key>, u64)>,
    allowed: BTreeSet<&'static str>,
}

impl Recording {
    pub fn add_frame(&mut self, held: &[Key]) {
        match self.runs.last_mut() {
            Some((keys, frames)) if keys == held => *frames += 1,
            _ => self.runs.push((held.to_vec(), 1)),
        }
    }

    /// The play met this, and its test must pass all the same.
    pub fn allow(&mut self, allowance: Allowance) {
        self.allowed.insert(match allowance {
            Allowance::DroppedFrames => "dropped frames",
            Allowance::UninitialisedReads => "uninitialised reads",
            Allowance::FastVram => "fast vram",
        });
    }

    /// A test that plays `program` the same way, and ends with a snapshot of that name.
    pub fn script(&self, program: &str, snapshot: &str) -> String {
        let step = |(keys, frames): &(Vec<Key>, u64)| {
            let names: Vec<_> = keys.iter().map(|key| key.name()).collect();
            match keys.len() {
                0 => format!("    wait {frames}\n"),
                _ => format!("    hold {} for {frames}\n", names.join(" ")),
            }
        };
        let program = program.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        let allowed = self.allowed.iter().map(|words| format!("    allow {words}\n"));
        let steps: String = allowed.chain(self.runs.iter().map(step)).collect();
        format!(
            "play \"{program}\"\n\ntest \"a recorded play\"\n{steps}    snapshot \"{snapshot}\"\n"
        )
    }
}
