//! The TMS9918's sprites: four on a line, and the flags that they raise.

use std::ops::Range;

use crate::video::{HEIGHT, Mode, Picture, Video, WIDTH};

const END_OF_TABLE: i16 = 208;
const PER_LINE: usize = 4;

/// A sprite where it is seen: `y` is its first line, and the early clock is taken off `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite {
    pub plane: u8,
    pub x: i16,
    pub y: i16,
    pub pattern: u8,
    pub colour: u8,
}

impl Video {
    /// An entry of the sprite table, in use or not.
    pub fn sprite(&self, plane: u8) -> Sprite {
        let [y, x, pattern, colour] =
            self.vram[self.sprite_table()].as_chunks().0[usize::from(plane % 32)];
        Sprite {
            plane,
            x: i16::from(x) - if colour & 0x80 != 0 { 32 } else { 0 },
            y: i16::from(y) + if y >= 224 { -255 } else { 1 },
            pattern,
            colour: colour & 15,
        }
    }

    /// The sprites before the end of the table, on the screen or not.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        let planes = if self.is_enabled() && self.mode() != Mode::Text { 32 } else { 0 };
        (0..planes)
            .map(|plane| self.sprite(plane))
            .take_while(|sprite| sprite.y != END_OF_TABLE + 1)
    }

    /// The side of a sprite on the screen, in pixels.
    pub fn sprite_size(&self) -> i16 {
        8 << (self.registers[1] >> 1 & 1) << (self.registers[1] & 1)
    }

    /// One line of a sprite pattern as it is seen, from the top bit down.
    pub fn sprite_line(&self, pattern: u8, line: usize) -> u32 {
        let (large, magnified) = (self.registers[1] & 2 != 0, self.registers[1] & 1 != 0);
        let first = if large { pattern & 0xFC } else { pattern };
        let at = usize::from(self.registers[6] & 7) * 0x800
            + usize::from(first) * 8
            + (line >> u8::from(magnified));
        let bits = u32::from(self.vram[at]) << 24
            | if large { u32::from(self.vram[at + 16]) << 16 } else { 0 };
        if !magnified {
            return bits;
        }
        (0..16).fold(0, |doubled, x| doubled * 4 + (bits >> (31 - x) & 1) * 3)
    }

    /// How many sprites lie on each line.
    pub fn sprites_per_line(&self) -> [u8; HEIGHT] {
        let mut counts = [0; HEIGHT];
        for sprite in self.sprites() {
            counts[self.lines_of(sprite, &(0..HEIGHT))].iter_mut().for_each(|count| *count += 1);
        }
        counts
    }

    fn lines_of(&self, sprite: Sprite, within: &Range<usize>) -> Range<usize> {
        let clamp = |y: i16| (y.max(0) as usize).clamp(within.start, within.end);
        clamp(sprite.y)..clamp(sprite.y + self.sprite_size())
    }

    /// Calls `shown` for each line of a sprite that is among the first four there.
    /// Returns the first line with a fifth sprite, and that sprite's plane.
    #[inline]
    fn scan(
        &self,
        lines: &Range<usize>,
        mut shown: impl FnMut(Sprite, usize, u32),
    ) -> Option<(usize, u8)> {
        let mut counts = [0u8; HEIGHT];
        let mut fifth: Option<(usize, u8)> = None;
        for sprite in self.sprites() {
            for y in self.lines_of(sprite, lines) {
                counts[y] += 1;
                if usize::from(counts[y]) <= PER_LINE {
                    shown(
                        sprite,
                        y,
                        self.sprite_line(sprite.pattern, (y as i16 - sprite.y) as usize),
                    );
                } else if fifth.is_none_or(|(first, _)| y < first) {
                    fifth = Some((y, sprite.plane));
                }
            }
        }
        fifth
    }
}

pub(crate) struct Events {
    pub fifth: Option<u8>,
    pub collision: bool,
}

pub(crate) fn events(video: &Video, lines: &Range<usize>) -> Events {
    // One bit a pixel, with a word on each side for what hangs off the screen.
    let mut covered = [[0u32; WIDTH / 32 + 2]; HEIGHT];
    let mut collision = false;
    let fifth = video.scan(lines, |sprite, y, bits| {
        let x = (sprite.x + 32) as usize;
        let spread = u64::from(bits) << 32 >> (x % 32);
        for (word, part) in [(x / 32, (spread >> 32) as u32), (x / 32 + 1, spread as u32)] {
            collision |= covered[y][word] & part != 0 && (1..=WIDTH / 32).contains(&word);
            covered[y][word] |= part;
        }
    });
    Events { fifth: fifth.map(|(_, plane)| plane), collision }
}

fn draw(video: &Video, picture: &mut Picture) {
    let mut visible = Vec::new();
    video.scan(&(0..HEIGHT), |sprite, y, bits| visible.push((sprite, y, bits)));
    for &(sprite, y, bits) in visible.iter().rev().filter(|(sprite, ..)| sprite.colour != 0) {
        for x in (0..32).filter(|x| bits << x >> 31 != 0).map(|x| sprite.x + x) {
            if (0..WIDTH as i16).contains(&x) {
                picture.0[y * WIDTH + x as usize] = sprite.colour;
            }
        }
    }
}

impl Video {
    /// The background with the sprites on it.
    pub fn picture(&self) -> Picture {
        let mut picture = self.background();
        draw(self, &mut picture);
        picture
    }
}
