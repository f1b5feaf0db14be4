//! Lines, boxes, circles and fills, clipped to the picture.

use crate::{Colour, Picture};

pub type Point = (i32, i32);

/// Coordinates are held to this, far off any picture, which bounds the work of a shape.
const REACH: i32 = 32_767;

fn near((x, y): Point) -> Point {
    (x.clamp(-REACH, REACH), y.clamp(-REACH, REACH))
}

impl Picture {
    pub fn plot(&mut self, x: i32, y: i32, colour: Colour) {
        if let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y)) {
            self.set(x, y, colour);
        }
    }

    /// Includes both ends, and is the same from either.
    pub fn line(&mut self, from: Point, to: Point, colour: Colour) {
        let (from, to) = (near(from.min(to)), near(from.max(to)));
        let (across, down) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let steps = across.abs().max(down.abs());
        let along =
            |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps.max(1));
        for step in 0..=steps {
            let (x, y) = (along(across, step) as i32, along(down, step) as i32);
            self.plot(from.0 + x, from.1 + y, colour);
        }
    }

    /// The box with these opposite corners, both included.
    pub fn rectangle(&mut self, a: Point, b: Point, colour: Colour, filled: bool) {
        if filled {
            for y in a.1.min(b.1).max(0)..=a.1.max(b.1).min(self.height() as i32) {
                self.span(a.0.min(b.0), a.0.max(b.0), y, colour);
            }
        } else {
            for corner in [(a.0, b.1), (b.0, a.1)] {
                self.line(a, corner, colour);
                self.line(corner, b, colour);
            }
        }
    }

    pub fn circle(&mut self, centre: Point, radius: i32, colour: Colour, filled: bool) {
        self.ellipse(centre, (radius, radius), colour, filled);
    }

    pub fn ellipse(&mut self, centre: Point, radii: Point, colour: Colour, filled: bool) {
        let ((x, y), (across, down)) = (near(centre), near(radii));
        let (across, down) = (across.abs(), down.abs());
        // Radii are taken half a pixel larger, which avoids a lone pixel at each extreme.
        let half_width = |row: i32| {
            let (a, b, row) = (2 * across as i128 + 1, 2 * down as i128 + 1, 2 * i128::from(row));
            if row > b { -1 } else { ((a * a * (b * b - row * row) / (b * b)).isqrt() / 2) as i32 }
        };
        for row in (y - down).max(0)..=(y + down).min(self.height() as i32) {
            let outer = half_width((row - y).abs());
            let inner = if filled { 0 } else { (half_width((row - y).abs() + 1) + 1).min(outer) };
            self.span(x - outer, x - inner, row, colour);
            self.span(x + inner, x + outer, row, colour);
        }
    }

    /// Repaints the area of one colour around `start`.
    pub fn fill(&mut self, start: Point, colour: Colour) {
        let (Ok(x), Ok(y)) = (usize::try_from(start.0), usize::try_from(start.1)) else { return };
        let old = self.get(x, y);
        let mut pending = vec![(x, y)];
        while let Some((x, y)) = pending.pop() {
            if old != colour && x < self.width() && y < self.height() && self.get(x, y) == old {
                self.set(x, y, colour);
                pending.extend([
                    (x.wrapping_sub(1), y),
                    (x + 1, y),
                    (x, y.wrapping_sub(1)),
                    (x, y + 1),
                ]);
            }
        }
    }

    fn span(&mut self, left: i32, right: i32, y: i32, colour: Colour) {
        for x in left.max(0)..=right.min(self.width() as i32) {
            self.plot(x, y, colour);
        }
    }
}
