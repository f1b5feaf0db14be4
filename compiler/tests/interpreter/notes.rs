//! What a listener makes of the writes to the sound chip. Times are in frames.

use crate::player::PsgWrite;

const REST: &str = "rest";
/// Anything briefer is a program between two register writes.
const SHORTEST_NOTE: f64 = 1.5;
/// Anything briefer is a program between two PLAY statements.
const SHORTEST_REST: f64 = 5.0;
const MIXER: usize = 7;
const ENVELOPE_SHAPE: usize = 13;

#[derive(Debug)]
struct Note {
    voice: String,
    /// Tells apart equal notes whose envelope was restarted.
    attack: u32,
    start: f64,
    end: f64,
}

fn voice(registers: &[u8; 16], channel: usize) -> String {
    let word = |at: usize| u16::from_le_bytes([registers[at], registers[at + 1]]);
    let mut parts = Vec::new();
    if registers[MIXER] & 1 << channel == 0 {
        parts.push(format!("tone {}", word(2 * channel) & 0xFFF));
    }
    if registers[MIXER] & 8 << channel == 0 {
        parts.push(format!("noise {}", registers[6] & 31));
    }
    parts.push(match registers[8 + channel] & 31 {
        volume if volume == 0 || parts.is_empty() => return REST.into(),
        16.. => format!("envelope {}/{}", registers[ENVELOPE_SHAPE] & 15, word(11)),
        volume => format!("volume {volume}"),
    });
    parts.join(" ")
}

fn join(notes: &mut Vec<Note>) {
    notes.dedup_by(|next, last| {
        let is_same = (&next.voice, next.attack) == (&last.voice, last.attack);
        last.end = if is_same { next.end } else { last.end };
        is_same
    });
}

/// One channel, from its first sound to its last.
fn hear(writes: &[PsgWrite], end: f64, channel: usize) -> Vec<Note> {
    let (mut registers, mut attacks, mut notes) = ([0; 16], 0, Vec::new());
    registers[MIXER] = 0xB8;
    let ends = writes.iter().skip(1).map(|write| write.frame).chain([end]);
    for (write, end) in writes.iter().zip(ends) {
        registers[write.register] = write.value;
        attacks += u32::from(write.register == ENVELOPE_SHAPE);
        let voice = voice(&registers, channel);
        let attack = if voice.contains("envelope") { attacks } else { 0 };
        notes.push(Note { voice, attack, start: write.frame, end });
    }
    join(&mut notes);
    notes.retain(|note| note.end - note.start >= SHORTEST_NOTE);
    join(&mut notes);
    notes.retain(|note| note.voice != REST || note.end - note.start >= SHORTEST_REST);
    join(&mut notes);
    notes.pop_if(|note| note.voice == REST);
    notes.into_iter().skip_while(|note| note.voice == REST).collect()
}

/// Each expected note is its channel, its length or `any`, and its voice.
pub fn compare<'a>(
    expected: impl Iterator<Item = &'a str>,
    writes: &[PsgWrite],
    end: f64,
) -> Result<(), String> {
    let expected: Vec<Vec<_>> = expected.map(|line| line.splitn(3, ' ').collect()).collect();
    let channels = [0, 1, 2].map(|channel| hear(writes, end, channel));
    let starts = channels.iter().filter_map(|notes| notes.first()).map(|note| note.start);
    let first = starts.fold(end, f64::min);
    let mut heard = Vec::new();
    for (name, notes) in ["A", "B", "C"].into_iter().zip(&channels) {
        let delay = notes.first().map(|note| note.start - first);
        heard
            .extend(delay.filter(|&delay| delay >= SHORTEST_REST).map(|delay| (name, delay, REST)));
        heard.extend(notes.iter().map(|note| (name, note.end - note.start, note.voice.as_str())));
    }
    if expected[0][1] == "any" {
        heard.retain(|&(_, _, voice)| voice != REST);
    }
    let agrees = |(wanted, &(name, length, voice)): (&Vec<&str>, &(&str, f64, &str))| {
        let slack = if voice == REST { SHORTEST_REST } else { 2.0 };
        let is_near = |frames: f64| (frames - length.round()).abs() <= slack + frames / 25.0;
        (wanted[0], wanted[2]) == (name, voice) && wanted[1].parse().ok().is_none_or(is_near)
    };
    match expected.len() == heard.len() && expected.iter().zip(&heard).all(agrees) {
        true => Ok(()),
        false => Err(format!("expected {expected:?}\nheard {heard:.1?}")),
    }
}
