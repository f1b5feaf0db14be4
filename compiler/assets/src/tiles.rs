//! Pictures as SCREEN 2 patterns: eight rows of eight pixels, two colours a row.

use std::collections::HashMap;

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

/// Distinct tiles, numbered as they first appear.
#[derive(Clone, Debug, Default)]
pub struct TileSet {
    tiles: Vec<Tile>,
    numbers: HashMap<Tile, usize>,
}

impl TileSet {
    pub fn add(&mut self, tile: Tile) -> usize {
        *self.numbers.entry(tile).or_insert_with(|| {
            self.tiles.push(tile);
            self.tiles.len() - 1
        })
    }

    /// Adds every cell of `picture` and gives their numbers in reading order.
    pub fn add_picture(&mut self, picture: &Picture) -> Result<Vec<usize>> {
        Ok(pack_tiles(picture)?.into_iter().map(|tile| self.add(tile)).collect())
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn pattern_bytes(&self) -> Vec<u8> {
        self.tiles.iter().flat_map(|tile| tile.pattern).collect()
    }

    pub fn colour_bytes(&self) -> Vec<u8> {
        self.tiles.iter().flat_map(|tile| tile.colours).collect()
    }
}

/// Every 8x8 cell of `picture`, in reading order.
pub fn pack_tiles(picture: &Picture) -> Result<Vec<Tile>> {
    picture.cells(8, 8)?.iter().map(|cell| Tile::pack(cell, 0, 0)).collect()
}

/// The part of a picture that lies in one third of the screen, with a tile set of its own.
#[derive(Clone, Debug, Default)]
pub struct Third {
    pub tiles: TileSet,
    /// Numbers in `tiles`, in reading order.
    pub names: Vec<u8>,
}

/// Packs a picture whose top is at tile row `first_row` of the screen.
pub fn pack_thirds(picture: &Picture, first_row: usize) -> Result<[Third; 3]> {
    if picture.width() > 256 || first_row * 8 + picture.height() > 192 {
        let (width, height) = (picture.width(), picture.height());
        return Err(Error::new(format!(
            "a picture of {width}x{height} pixels at row {first_row} does not fit the screen"
        ))
        .hint("the screen is 256x192 pixels, or 32x24 tiles"));
    }
    let mut thirds = <[Third; 3]>::default();
    for (at, tile) in pack_tiles(picture)?.into_iter().enumerate() {
        let third = &mut thirds[(first_row + at / (picture.width() / 8)) / 8];
        third.names.push(third.tiles.add(tile) as u8);
    }
    Ok(thirds)
}

/// The cells of a looping band as it looks after sliding left by 0, `step`, 2 x `step`, ... pixels
/// up to 7: for each of those, its tiles in reading order.
pub fn pack_shifted(band: &Picture, step: usize) -> Result<Vec<Vec<Tile>>> {
    let width = band.width();
    let slid = |pixels: usize| {
        let seen = Picture::from_fn(width, band.height(), |x, y| band.get((x + pixels) % width, y));
        pack_tiles(&seen).map_err(|error| match error.pixel {
            None => error,
            Some((x, y)) => {
                let (x, y) = band.place((x + pixels) % width, y);
                let message = format!("pixel {x}, {y} is a third colour within eight pixels");
                Error { pixel: Some((x, y)), ..Error::new(message).hint(SLIDING_HINT) }
            }
        })
    };
    (0..8).step_by(step.max(1)).map(slid).collect()
}

/// A map prepared for scrolling by pixels. Each distinct pair of neighbours is one pattern, which
/// has a tile for each shift; the names stay the same until a whole cell has passed.
#[derive(Clone, Debug, Default)]
pub struct SlidingMap {
    /// The left and right tile of each pattern.
    pub pairs: Vec<(usize, usize)>,
    /// For each cell of the map, its number in `pairs`.
    pub names: Vec<usize>,
    /// For each shift, the look of every pair.
    pub shifts: Vec<Vec<Tile>>,
}

impl SlidingMap {
    /// `cells` holds numbers in `tiles`, `width` to a row; the last column is followed by itself.
    pub fn new(tiles: &[Tile], cells: &[usize], width: usize, step: usize) -> Result<Self> {
        let mut map = Self { shifts: vec![Vec::new(); 8usize.div_ceil(step)], ..Self::default() };
        let mut numbers = HashMap::new();
        for (at, &left) in cells.iter().enumerate() {
            let (column, row) = (at % width, at / width);
            let right = if column + 1 < width { cells[at + 1] } else { left };
            let number = *numbers.entry((left, right)).or_insert(map.pairs.len());
            map.names.push(number);
            if number < map.pairs.len() {
                continue;
            }
            map.pairs.push((left, right));
            for (shift, looks) in map.shifts.iter_mut().enumerate() {
                looks.push(tiles[left].shifted(&tiles[right], shift * step).map_err(|error| {
                    let message = format!("at column {column}, row {row}, {}", error.message);
                    Error { message, ..error }
                })?);
            }
        }
        Ok(map)
    }
}
