//! The one model of art: a rectangle of palette colours.

use crate::{Colour, Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
    /// Where this was cut from a larger picture, so that errors name the pixel an artist sees.
    origin: (usize, usize),
}

impl Picture {
    pub fn new(width: usize, height: usize, fill: Colour) -> Self {
        Self::from_fn(width, height, |_, _| fill)
    }

    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> Colour,
    ) -> Self {
        let pixels = (0..width * height).map(|at| pixel(at % width, at / width)).collect();
        Self { width, height, pixels, origin: (0, 0) }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// Transparent outside the picture.
    pub fn get(&self, x: usize, y: usize) -> Colour {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x]
        } else {
            Colour::TRANSPARENT
        }
    }

    /// Does nothing outside the picture.
    pub fn set(&mut self, x: usize, y: usize, colour: Colour) {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x] = colour;
        }
    }

    #[must_use]
    pub fn crop(&self, left: usize, top: usize, width: usize, height: usize) -> Self {
        let cut = Self::from_fn(width, height, |x, y| self.get(left + x, top + y));
        Self { origin: self.place(left, top), ..cut }
    }

    /// Cuts a sheet into cells, in reading order.
    pub fn cells(&self, width: usize, height: usize) -> Result<Vec<Self>> {
        let whole = |side: usize, cell| side > 0 && side.is_multiple_of(cell);
        if !whole(self.width, width) || !whole(self.height, height) {
            return Err(Error::new(format!(
                "a picture of {}x{} pixels is not a whole number of {width}x{height} cells",
                self.width, self.height
            ))
            .hint(format!("make its width a multiple of {width} and its height of {height}")));
        }
        let lefts = (0..self.width).step_by(width);
        let corners =
            (0..self.height).step_by(height).flat_map(|y| lefts.clone().map(move |x| (x, y)));
        Ok(corners.map(|(x, y)| self.crop(x, y, width, height)).collect())
    }

    /// Left becomes right.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.get(self.width - 1 - x, y))
    }

    /// Top becomes bottom.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.get(x, self.height - 1 - y))
    }

    /// Rows become columns.
    #[must_use]
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.get(y, x))
    }

    #[must_use]
    pub fn recoloured(&self, change: impl Fn(Colour) -> Colour) -> Self {
        Self { pixels: self.pixels.iter().map(|&colour| change(colour)).collect(), ..*self }
    }

    /// Paints the opaque pixels of `other` with its corner at `left`, `top`.
    pub fn paste(&mut self, other: &Self, left: i32, top: i32) {
        for (x, y, colour) in other.opaque_pixels() {
            self.plot(left.saturating_add(x as i32), top.saturating_add(y as i32), colour);
        }
    }

    /// Its opaque colours, the commonest first.
    pub fn colours(&self) -> Vec<Colour> {
        let mut counts = [0usize; 16];
        self.opaque_pixels().for_each(|(_, _, colour)| counts[usize::from(colour.index())] += 1);
        let mut used: Vec<u8> = (0..16).filter(|&index| counts[usize::from(index)] > 0).collect();
        used.sort_by_key(|&index| std::cmp::Reverse(counts[usize::from(index)]));
        used.into_iter().map(Colour::new).collect()
    }

    pub(crate) fn opaque_pixels(&self) -> impl Iterator<Item = (usize, usize, Colour)> {
        let opaque = self.pixels.iter().enumerate().filter(|(_, c)| **c != Colour::TRANSPARENT);
        opaque.map(|(at, &colour)| (at % self.width, at / self.width, colour))
    }

    /// Where a pixel is in the picture that this one was cut from.
    pub(crate) fn place(&self, x: usize, y: usize) -> (usize, usize) {
        (self.origin.0 + x, self.origin.1 + y)
    }
}
