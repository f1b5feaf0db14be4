//! VGM and VGZ logs of the AY-3-8910, brought to ticks and to the MSX's clock.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::reader::Reader;
use crate::{Error, Level, Rate, Result, Sound, Tick};

const MOST_UNPACKED_BYTES: u64 = 16 << 20;
const MSX_CLOCK: f64 = 1_789_772.5;
const SAMPLES_AT_SIXTY: i64 = 735;
const SAMPLES_AT_FIFTY: i64 = 882;
const OTHER_CHIP_HINT: &str = "every MSX has only the AY-3-8910 (PSG): export for that chip alone";

enum Event {
    Write { register: u8, value: u8 },
    Loop,
    End,
}

/// Events with their times, in samples of 44,100 a second.
type Log = Vec<(i64, Event)>;

pub fn read(bytes: &[u8]) -> Result<Sound> {
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return read_unpacked(bytes);
    }
    let mut unpacked = Vec::new();
    let size = GzDecoder::new(bytes).take(MOST_UNPACKED_BYTES + 1).read_to_end(&mut unpacked);
    match size {
        Ok(size) if size as u64 <= MOST_UNPACKED_BYTES => read_unpacked(&unpacked),
        Ok(_) => Err(Error::new("it unpacks to more than the limit of 16 MB")),
        Err(error) => Err(Error::new(format!("it cannot be unpacked: {error}"))),
    }
}

fn read_unpacked(bytes: &[u8]) -> Result<Sound> {
    if !bytes.starts_with(b"Vgm ") {
        return Err(Error::new("this is not a VGM file"));
    }
    let field = |at| Reader::new(bytes, at).long();
    let start = if field(0x08)? >= 0x150 { 0x34 + field(0x34)? } else { 0x40 };
    let clock = if start >= 0x78 { field(0x74)? & 0x3FFF_FFFF } else { 0 };
    if clock == 0 {
        return Err(Error::new("this VGM has no music for the PSG").hint(OTHER_CHIP_HINT));
    }
    let is_halved = start > 0x79 && Reader::new(bytes, 0x79).byte()? & 0x10 != 0;
    let mut sound = sample(&read_log(Reader::new(bytes, start), 0x1C + field(0x1C)?)?)?;
    retune(&mut sound, MSX_CLOCK / clock as f64 * if is_halved { 2.0 } else { 1.0 });
    Ok(sound)
}

fn read_log(mut reader: Reader, loop_at: usize) -> Result<Log> {
    let (mut log, mut time) = (Log::new(), 0);
    loop {
        if reader.at == loop_at {
            log.push((time, Event::Loop));
        }
        match reader.byte()? {
            0xA0 => match reader.take()? {
                [0x80..=0xFF, _] => return Err(other_chip("a second PSG")),
                [register, value] => log.push((time, Event::Write { register, value })),
            },
            0x61 => time += i64::from(reader.word()?),
            0x62 => time += SAMPLES_AT_SIXTY,
            0x63 => time += SAMPLES_AT_FIFTY,
            0x66 => break,
            short @ 0x70..=0x7F => time += i64::from(short - 0x6F),
            // The stereo placing of the PSG's channels.
            0x31 => reader.at += 1,
            0x51 => return Err(other_chip("MSX-MUSIC (YM2413)")),
            0x5C => return Err(other_chip("MSX-AUDIO (Y8950)")),
            0xD2 => return Err(other_chip("the SCC")),
            other => return Err(other_chip(&format!("another chip (command {other:02X}h)"))),
        }
    }
    log.push((time, Event::End));
    join_bursts(&mut log);
    Ok(log)
}

fn other_chip(name: &str) -> Error {
    Error::new(format!("this VGM also plays {name}")).hint(OTHER_CHIP_HINT)
}

/// A player writes a frame's changes in one burst, which takes time. This gives all of a burst the
/// time of its start, so that no tick catches it half done.
fn join_bursts(log: &mut Log) {
    let (mut start, mut last) = (i64::MIN / 2, 0);
    for (time, _) in log {
        if *time - last > SAMPLES_AT_SIXTY / 4 || *time - start > SAMPLES_AT_SIXTY * 3 / 4 {
            start = *time;
        }
        last = std::mem::replace(time, start);
    }
}

/// The rate that the log was played at: its bursts are a whole number of frames apart.
fn rate(log: &Log) -> (Rate, i64) {
    let mut bursts: Vec<i64> = log.iter().map(|(time, _)| *time).collect();
    bursts.dedup();
    let misfit = |frame: i64| -> i64 {
        let remainders = bursts.windows(2).map(|pair| (pair[1] - pair[0]) % frame);
        remainders.map(|remainder| remainder.min(frame - remainder)).sum()
    };
    if misfit(SAMPLES_AT_FIFTY) < misfit(SAMPLES_AT_SIXTY) {
        (Rate::Fifty, SAMPLES_AT_FIFTY)
    } else {
        (Rate::Sixty, SAMPLES_AT_SIXTY)
    }
}

fn sample(log: &Log) -> Result<Sound> {
    let (rate, frame) = rate(log);
    let mut sound = Sound::new(3, rate);
    let (mut registers, mut restart, mut tick_time) = ([0; 13], None, 0);
    for (time, event) in log {
        let ticks = (time - tick_time + frame / 2) / frame;
        for _ in 0..ticks {
            sound.push(&Tick::from_registers(&registers, restart.take()))?;
        }
        // Real machines run up to 0.3% off their nominal rate: follow the log's own frames.
        tick_time += ticks * frame;
        tick_time += (time - tick_time).clamp(-3 * ticks, 3 * ticks);
        match *event {
            Event::Write { register: 13, value } => restart = Some(value),
            Event::Write { register: register @ ..13, value } => {
                registers[usize::from(register)] = value;
            }
            Event::Loop => sound.loop_start = sound.ticks(),
            Event::Write { .. } | Event::End => {}
        }
    }
    Ok(sound)
}

/// Multiplies every period by `ratio`, unless that is too near 1 to be worth the rounding.
fn retune(sound: &mut Sound, ratio: f64) {
    if (ratio - 1.0).abs() < 0.01 {
        return;
    }
    let scaled = |period: u16, most: u16| ((f64::from(period) * ratio).round() as u16).min(most);
    for tick in sound.channels.iter_mut().flatten() {
        tick.tone = tick.tone.map(|period| scaled(period, 0xFFF));
        tick.noise = tick.noise.map(|period| scaled(period.into(), 31) as u8);
        if let Level::Envelope { period } = &mut tick.level {
            *period = scaled(*period, u16::MAX);
        }
    }
}
