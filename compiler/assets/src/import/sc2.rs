//! SCREEN 2 as BASIC's BSAVE writes it: a header, then video memory.

use crate::{Error, Picture, Result, Tile};

const NAMES: usize = 0x1800;
const COLOURS: usize = 0x2000;
const END_OF_COLOURS: usize = 0x3800;

pub fn read(bytes: &[u8]) -> Result<Picture> {
    let [0xFE, 0, 0, _, _, _, _, vram @ ..] = bytes else {
        return Err(Error::new("this is not a screen saved from address 0 by BSAVE"));
    };
    if vram.len() < END_OF_COLOURS {
        return Err(Error::new(format!(
            "the screen is cut short: it has {} of {END_OF_COLOURS} bytes",
            vram.len()
        )));
    }
    let rows = vram.as_chunks::<8>().0;
    Ok(Picture::from_fn(256, 192, |x, y| {
        let number = y / 64 * 256 + usize::from(vram[NAMES + y / 8 * 32 + x / 8]);
        Tile { pattern: rows[number], colours: rows[COLOURS / 8 + number] }.pixel(x % 8, y % 8)
    }))
}
