//! A sound as the bytes that `sound_play` takes. They work at any address.

use std::collections::HashMap;

use crate::commands::{CALL, END, JUMP, RETURN, commands};
use crate::phrases::{Item, Symbol, find_phrases};
use crate::{Error, Rate, Result, Sound, Tick};

/// One page of a cartridge.
const MOST_BYTES: usize = 0x4000;
const SLOW: u8 = 0x80;
const LAST_EFFECT_VOICE: usize = 5;

/// One voice of the engine: what it plays once, then what it repeats.
struct Voice<'a> {
    number: usize,
    once: &'a [Tick],
    repeated: &'a [Tick],
}

impl Sound {
    /// Music replaces the music before it, on all three channels.
    pub fn music(&self, looping: bool) -> Result<Vec<u8>> {
        let ticks = self.ticks();
        let mut channels = self.channels.clone();
        channels.resize(3, Vec::new());
        for channel in channels.iter_mut().filter(|channel| looping && !channel.is_empty()) {
            channel.resize(ticks, Tick::SILENT);
        }
        let voices = channels.iter().enumerate().map(|(number, channel)| {
            let start = if looping { self.loop_start } else { usize::MAX };
            let (once, repeated) = channel.split_at(start.min(channel.len()));
            Voice { number, once, repeated }
        });
        encode(&voices.collect::<Vec<_>>(), self.rate, 0)
    }

    /// An effect borrows channel C, then B, then A, each unless an effect of a higher priority has it.
    pub fn effect(&self, priority: u8) -> Result<Vec<u8>> {
        let heard = self.channels.iter().filter(|ticks| ticks.iter().any(|t| *t != Tick::SILENT));
        let voices = heard.enumerate().map(|(at, once)| Voice {
            number: LAST_EFFECT_VOICE - at,
            once,
            repeated: &[],
        });
        encode(&voices.collect::<Vec<_>>(), self.rate, priority)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Start(usize),
    Repeat(usize),
    Phrase(Symbol),
}

#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    labels: HashMap<Label, usize>,
    /// The end of each word that holds the distance to a label.
    references: Vec<(usize, Label)>,
}

fn encode(voices: &[Voice], rate: Rate, priority: u8) -> Result<Vec<u8>> {
    let streams: Vec<_> = voices.iter().flat_map(|v| [v.once, v.repeated]).map(commands).collect();
    let phrased = find_phrases(&streams);

    let mut output = Output::default();
    for voice in voices {
        let slow = if rate == Rate::Fifty { SLOW } else { 0 };
        output.refer(&[slow | 1 << voice.number, priority], Label::Start(voice.number));
    }
    output.bytes.push(0);
    for (voice, parts) in voices.iter().zip(phrased.streams.chunks(2)) {
        output.write(Label::Start(voice.number), &parts[0]);
        output.write(Label::Repeat(voice.number), &parts[1]);
        if voice.repeated.is_empty() {
            output.bytes.push(END);
        } else {
            output.refer(&[JUMP], Label::Repeat(voice.number));
        }
    }
    for (&symbol, items) in &phrased.phrases {
        output.write(Label::Phrase(symbol), items);
        output.bytes.push(RETURN);
    }
    output.finish()
}

impl Output {
    fn refer(&mut self, before: &[u8], label: Label) {
        self.bytes.extend(before.iter().chain(&[0, 0]));
        self.references.push((self.bytes.len(), label));
    }

    fn write(&mut self, label: Label, items: &[Item]) {
        self.labels.insert(label, self.bytes.len());
        for item in items {
            match *item {
                Item::Command(command) => self.bytes.extend(command),
                Item::Call(symbol) => self.refer(&[CALL], Label::Phrase(symbol)),
            }
        }
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        if self.bytes.len() > MOST_BYTES {
            let size = self.bytes.len();
            return Err(Error::new(format!(
                "this sound takes {size} bytes, and the limit for one is {MOST_BYTES}"
            ))
            .hint("shorten it, or split it into pieces that play one after the other"));
        }
        for (end, label) in self.references {
            let distance = self.labels[&label].wrapping_sub(end) as u16;
            self.bytes[end - 2..end].copy_from_slice(&distance.to_le_bytes());
        }
        Ok(self.bytes)
    }
}
