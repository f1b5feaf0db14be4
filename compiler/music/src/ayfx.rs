//! Effects from the AY Sound FX Editor: one channel, 50 ticks a second.

use crate::reader::Reader;
use crate::{Error, Level, Rate, Result, Sound, Tick};

const NO_TONE: u8 = 0x10;
const NEW_TONE: u8 = 0x20;
const NEW_NOISE: u8 = 0x40;
const NO_NOISE: u8 = 0x80;
const END_NOISE: u8 = 0x20;

pub fn read(bytes: &[u8]) -> Result<Sound> {
    read_effect(Reader::new(bytes, 0))
}

pub fn read_bank(bytes: &[u8], effect: usize) -> Result<Sound> {
    let last = Reader::new(bytes, 0).byte()?.wrapping_sub(1);
    if effect > last.into() {
        return Err(Error::new(format!("there is no effect {effect}: the bank has 0 to {last}")));
    }
    let entry = 1 + 2 * effect;
    let distance = Reader::new(bytes, entry).word()?;
    read_effect(Reader::new(bytes, entry + 1 + usize::from(distance)))
}

fn read_effect(mut reader: Reader) -> Result<Sound> {
    let (mut sound, mut tone, mut noise) = (Sound::new(1, Rate::Fifty), 0, 0);
    loop {
        let flags = reader.byte()?;
        if flags & NEW_TONE != 0 {
            tone = reader.word()? & 0xFFF;
        }
        if flags & NEW_NOISE != 0 {
            noise = reader.byte()?;
            if noise >= END_NOISE {
                return Ok(sound);
            }
        }
        sound.push(&[match flags & 15 {
            0 => Tick::SILENT,
            volume => Tick {
                level: Level::Fixed(volume),
                tone: (flags & NO_TONE == 0).then_some(tone),
                noise: (flags & NO_NOISE == 0).then_some(noise),
                restart: None,
            },
        }])?;
    }
}
