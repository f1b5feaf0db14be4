//! What the TMS9918 shows for the contents of its registers and VRAM.

use std::ops::Range;

/// Where openMSX starts the 240 pixels of SCREEN 0.
const TEXT_MARGIN: usize = 9;
pub const WIDTH: usize = 256;
pub const HEIGHT: usize = 192;
pub(crate) const VRAM_SIZE: usize = 0x4000;

/// Red, green and blue of each colour. Chips differ, so compare indices rather than these.
pub const PALETTE: [[u8; 3]; 16] = [
    [0, 0, 0],
    [0, 0, 0],
    [62, 184, 73],
    [116, 208, 125],
    [89, 85, 224],
    [128, 118, 241],
    [185, 94, 81],
    [101, 219, 239],
    [219, 101, 89],
    [255, 137, 125],
    [204, 195, 94],
    [222, 208, 135],
    [58, 162, 65],
    [183, 102, 181],
    [204, 204, 204],
    [255, 255, 255],
];

/// In the order of BASIC's SCREEN numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Text,
    Tiles,
    Bitmap,
    Multicolour,
}

/// Colour indices, row by row, with transparency resolved: 0 is shown as black, 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub Vec<u8>);

impl Picture {
    pub fn pixel(&self, x: usize, y: usize) -> u8 {
        self.0[y * WIDTH + x]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Video {
    pub registers: [u8; 8],
    pub vram: Box<[u8; VRAM_SIZE]>,
}

impl Default for Video {
    fn default() -> Self {
        Self { registers: [0; 8], vram: Box::new([0; VRAM_SIZE]) }
    }
}

impl Video {
    pub fn mode(&self) -> Mode {
        match (self.registers[1] & 0x18, self.registers[0] & 2) {
            (0x10.., _) => Mode::Text,
            (0x08, _) => Mode::Multicolour,
            (_, 2) => Mode::Bitmap,
            _ => Mode::Tiles,
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.registers[1] & 0x40 != 0
    }

    pub fn backdrop(&self) -> u8 {
        (self.registers[7] & 15).max(1)
    }

    pub fn columns(&self) -> usize {
        if self.mode() == Mode::Text { 40 } else { 32 }
    }

    /// The name table, row by row.
    pub fn names(&self) -> &[u8] {
        let start = usize::from(self.registers[2] & 15) * 0x400;
        &self.vram[start..start + self.columns() * 24]
    }

    /// The name table read as ASCII, a line for each row, without trailing spaces.
    pub fn text(&self) -> String {
        let letter = |&name: &u8| if (32..127).contains(&name) { char::from(name) } else { '·' };
        let row = |names: &[u8]| names.iter().map(letter).collect::<String>().trim_end().to_owned();
        self.names().chunks(self.columns()).map(row).collect::<Vec<_>>().join("\n")
    }

    /// The pattern bits and the two colours of one line of a tile as it is shown on line `y`.
    pub fn tile_line(&self, name: u8, y: usize) -> (u8, u8) {
        let [mode, _, _, colours, patterns, _, _, text_colours] = self.registers.map(usize::from);
        let (name, table) = (usize::from(name), (patterns & 7) * 0x800);
        // The bitmap bit gives each third of the screen its own patterns, in the other modes too.
        let third = 0x2000 + y / 64 * 0x800;
        let start = if mode & 2 != 0 { third & table } else { table } + name * 8;
        let bits = self.vram[start + y % 8];
        match self.mode() {
            Mode::Text => (bits, text_colours as u8),
            Mode::Tiles => (bits, self.vram[colours * 64 + name / 8]),
            Mode::Multicolour => (0xF0, self.vram[start + y / 4 % 8]),
            Mode::Bitmap => {
                // The low bits of both registers are masks; register 3's also reach the patterns.
                let index = third + name * 8 + y % 8;
                let colour_mask = colours << 6 | 0x3F;
                let pattern_mask = table | colour_mask & 0x7FF;
                (self.vram[index & pattern_mask], self.vram[index & colour_mask])
            }
        }
    }

    /// The picture without its sprites.
    pub fn background(&self) -> Picture {
        let mut pixels = vec![self.backdrop(); WIDTH * HEIGHT];
        if !self.is_enabled() {
            return Picture(pixels);
        }
        let (margin, tile_width) =
            if self.mode() == Mode::Text { (TEXT_MARGIN, 6) } else { (0, 8) };
        for (y, line) in pixels.chunks_mut(WIDTH).enumerate() {
            let names = &self.names()[y / 8 * self.columns()..][..self.columns()];
            for (&name, tile) in names.iter().zip(line[margin..].chunks_mut(tile_width)) {
                let (bits, colours) = self.tile_line(name, y);
                for (x, pixel) in tile.iter_mut().enumerate() {
                    let colour = if bits << x & 0x80 != 0 { colours >> 4 } else { colours & 15 };
                    if colour != 0 {
                        *pixel = colour;
                    }
                }
            }
        }
        Picture(pixels)
    }

    pub(crate) fn sprite_table(&self) -> Range<usize> {
        let start = usize::from(self.registers[5] & 0x7F) * 128;
        start..start + 128
    }
}
