//! Pictures as hardware sprites, which have one colour each.

use std::cmp::Reverse;

use crate::tiles::bits;
use crate::{Colour, Error, Picture, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteSize {
    /// 8x8 pixels, 8 bytes.
    Small,
    /// 16x16 pixels, 32 bytes: the left half from top to bottom, then the right.
    Large,
}

impl SpriteSize {
    pub fn pixels(self) -> usize {
        match self {
            Self::Small => 8,
            Self::Large => 16,
        }
    }
}

/// One hardware sprite of a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub colour: Colour,
    /// Offset from the picture's corner: zero unless the picture is larger than a sprite.
    pub x: usize,
    pub y: usize,
    pub pattern: Vec<u8>,
}

const SPRITES_ON_A_LINE: usize = 4;

/// Splits `picture` by colour, and into a grid if it is larger than a sprite. Layers with more
/// pixels come first, so that the least is lost when a line has too many sprites.
pub fn pack_sprite(picture: &Picture, size: SpriteSize) -> Result<Vec<Layer>> {
    let side = size.pixels();
    let mut layers: Vec<Layer> = Vec::new();
    for top in (0..picture.height()).step_by(side) {
        let mut row: Vec<(usize, Colour)> = Vec::new();
        let strip = picture.crop(0, top, picture.width(), side);
        for (x, y, colour) in strip.opaque_pixels() {
            let wanted = (x - x % side, colour);
            if !row.contains(&wanted) {
                if row.len() == SPRITES_ON_A_LINE {
                    return Err(fifth_sprite(strip.place(x, y), colour));
                }
                row.push(wanted);
            }
        }
        layers.extend(row.into_iter().map(|(left, colour)| {
            let byte =
                |at: usize| bits(|x| strip.get(left + at / side * 8 + x, at % side) == colour);
            Layer { colour, x: left, y: top, pattern: (0..side * side / 8).map(byte).collect() }
        }));
    }
    let weight = |layer: &Layer| layer.pattern.iter().map(|byte| byte.count_ones()).sum::<u32>();
    layers.sort_by_key(|layer| (Reverse(weight(layer)), layer.colour));
    Ok(layers)
}

fn fifth_sprite((x, y): (usize, usize), colour: Colour) -> Error {
    let message = format!("pixel {x}, {y} ({}) needs a fifth sprite on its line", colour.name());
    let hint = "each colour is a sprite, and the MSX shows four on a line: use fewer colours, \
        make the background transparent, or draw this with tiles";
    Error { pixel: Some((x, y)), ..Error::new(message).hint(hint) }
}
