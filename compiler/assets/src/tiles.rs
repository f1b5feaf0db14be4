//! Pictures as SCREEN 2 patterns: eight rows of eight pixels, two colours a row.

use crate::{Colour, Error, Picture, Result};

/// The patterns that one third of the screen can show.
pub const PATTERNS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub pattern: [u8; 8],
    /// For each row, the colour of set bits in the high nibble and of clear bits in the low one.
    pub colours: [u8; 8],
}

impl Tile {
    pub fn plain(pattern: [u8; 8], ink: Colour, paper: Colour) -> Self {
        Self { pattern, colours: [ink.index() << 4 | paper.index(); 8] }
    }

    /// Packs the 8x8 pixels at `left`, `top`. Equal pixels always give equal tiles.
    pub fn pack(picture: &Picture, left: usize, top: usize) -> Result<Self> {
        let mut pairs = [(Colour::TRANSPARENT, Colour::TRANSPARENT); 8];
        for (y, pair) in pairs.iter_mut().enumerate() {
            *pair = row_colours(picture, left, top + y)?;
        }
        // A row of one colour keeps its neighbour's pair where it can: runs compress well.
        let mut last = pairs.into_iter().find(|(ink, paper)| ink != paper).unwrap_or(pairs[0]);
        let mut tile = Self::default();
        for (y, (ink, paper)) in pairs.into_iter().enumerate() {
            if ink != paper || (ink != last.0 && ink != last.1) {
                last = (ink, paper);
            }
            tile.colours[y] = last.0.index() << 4 | last.1.index();
            tile.pattern[y] = bits(|x| picture.get(left + x, top + y) != last.1);
        }
        Ok(tile)
    }

    pub fn pixel(&self, x: usize, y: usize) -> Colour {
        let is_ink = self.pattern[y] & 0x80 >> x != 0;
        Colour::new(if is_ink { self.colours[y] >> 4 } else { self.colours[y] })
    }

    pub fn picture(&self) -> Picture {
        Picture::from_fn(8, 8, |x, y| self.pixel(x, y))
    }

    /// What a cell shows when this tile has slid `pixels` (0 to 7) left and `right` follows it in.
    pub fn shifted(&self, right: &Self, pixels: usize) -> Result<Self> {
        let seen = Picture::from_fn(8, 8, |x, y| match x + pixels {
            x @ ..8 => self.pixel(x, y),
            x => right.pixel(x - 8, y),
        });
        Self::pack(&seen, 0, 0).map_err(|clash| {
            let row = clash.pixel.map_or(0, |(_, y)| y);
            Error::new(format!("two neighbouring tiles have three colours in pixel row {row}"))
                .hint(SLIDING_HINT)
        })
    }
}

const SLIDING_HINT: &str = "art that moves by single pixels shares each cell with its neighbour: \
    keep to two colours in any eight pixels side by side";

/// A byte whose leftmost bit is `is_set(0)`.
pub(crate) fn bits(is_set: impl Fn(usize) -> bool) -> u8 {
    (0..8).fold(0, |byte, x| byte << 1 | u8::from(is_set(x)))
}

/// The higher and the lower colour of eight pixels.
fn row_colours(picture: &Picture, left: usize, y: usize) -> Result<(Colour, Colour)> {
    let first = picture.get(left, y);
    let mut second = first;
    for x in left..left + 8 {
        let colour = picture.get(x, y);
        if second == first {
            second = colour;
        } else if colour != first && colour != second {
            let (x, y) = picture.place(x, y);
            let [first, second, third] = [first, second, colour].map(Colour::name);
            let message = format!(
                "pixel {x}, {y} is {third}, but its row of eight already has {first} and {second}"
            );
            let hint = "a tile has two colours in each row: repaint the pixel, or move the edge \
                to a multiple of eight";
            return Err(Error { pixel: Some((x, y)), ..Error::new(message).hint(hint) });
        }
    }
    Ok((first.max(second), first.min(second)))
}

/// Every 8x8 cell of `picture`, in reading order.
pub fn pack_tiles(picture: &Picture) -> Result<Vec<Tile>> {
    picture.cells(8, 8)?.iter().map(|cell| Tile::pack(cell, 0, 0)).collect()
}
