//! What the interpreter draws, a pixel at a time and with no thought for speed.

pub type Point = (i32, i32);

const COLOURS: usize = 0x2000;

pub struct Canvas {
    pub vram: Vec<u8>,
    pub is_multicolour: bool,
    pub ink: u8,
}

impl Canvas {
    fn corner(&self) -> Point {
        if self.is_multicolour { (63, 47) } else { (255, 191) }
    }

    /// The pixel nearest to a point in the coordinates of a listing.
    pub fn nearest(&self, (x, y): Point) -> Point {
        let size = if self.is_multicolour { 4 } else { 1 };
        (x.clamp(0, 255) / size, y.clamp(0, 191) / size)
    }

    fn address(&self, (x, y): Point) -> usize {
        let across = if self.is_multicolour { x * 4 } else { x };
        (y / 8 * 256 + across / 8 * 8 + y % 8) as usize
    }

    pub fn colour(&self, pixel: Point) -> u8 {
        let at = self.address(pixel);
        let (colours, is_high) = match self.is_multicolour {
            true => (self.vram[at], pixel.0 % 2 == 0),
            false => (self.vram[COLOURS + at], self.vram[at] & 0x80 >> (pixel.0 % 8) != 0),
        };
        if is_high { colours >> 4 } else { colours & 15 }
    }

    fn set(&mut self, pixel: Point) {
        let at = self.address(pixel);
        if self.is_multicolour {
            let mask = if pixel.0 % 2 == 0 { 0xF0 } else { 0x0F };
            self.vram[at] = self.vram[at] & !mask | (self.ink * 17) & mask;
        } else {
            self.set_bits(at, 0x80 >> (pixel.0 % 8));
        }
    }

    fn set_bits(&mut self, at: usize, bits: u8) {
        let (pattern, colours, ink) = (self.vram[at], self.vram[COLOURS + at], self.ink);
        let as_background = colours & 15 == ink || colours >> 4 != ink && pattern | bits == u8::MAX;
        (self.vram[at], self.vram[COLOURS + at]) = match as_background {
            true => (pattern & !bits, colours & 0xF0 | ink),
            false => (pattern | bits, colours & 0x0F | ink << 4),
        };
    }

    pub fn plot(&mut self, point: Point) {
        if is_on_screen(point) {
            self.set(self.nearest(point));
        }
    }

    pub fn line(&mut self, from: Point, to: Point) {
        let (from, to) = (self.nearest(from), self.nearest(to));
        let ((mut x, mut y), end) = if from.1 < to.1 { (from, to) } else { (to, from) };
        let (across, down, side) = ((end.0 - x).abs(), end.1 - y, (end.0 - x).signum());
        let (long, short) = (across.max(down), across.min(down));
        let mut error = long / 2;
        for _ in 0..=long {
            self.set((x, y));
            error += short;
            let slips = error >= long;
            error -= long * i32::from(slips);
            x += side * i32::from(slips || across > down);
            y += i32::from(slips || across <= down);
        }
    }

    pub fn frame(&mut self, (x1, y1): Point, (x2, y2): Point) {
        self.line((x1, y2), (x2, y2));
        self.line((x1, y1), (x2, y1));
        self.line((x2, y1), (x2, y2));
        self.line((x1, y1), (x1, y2));
    }

    fn span(&mut self, left: i32, right: i32, y: i32) {
        if self.is_multicolour {
            return (left..=right).for_each(|x| self.set((x, y)));
        }
        for cell in left / 8..=right / 8 {
            let covered = (0..8).filter(|bit| (left..=right).contains(&(cell * 8 + bit)));
            let at = self.address((cell * 8, y));
            match covered.map(|bit| 0x80 >> bit).sum() {
                u8::MAX => (self.vram[at], self.vram[COLOURS + at]) = (0, self.ink),
                bits => self.set_bits(at, bits),
            }
        }
    }

    pub fn fill(&mut self, from: Point, to: Point) {
        let ((x1, y1), (x2, y2)) = (self.nearest(from), self.nearest(to));
        (y1.min(y2)..=y1.max(y2)).for_each(|y| self.span(x1.min(x2), x1.max(x2), y));
    }

    pub fn circle(&mut self, centre: Point, radius: i32) {
        let (mut far, mut error) = (2 * radius, 0);
        for near in 0.. {
            if near % 2 == 0 {
                let (x, y) = ((far + 1) / 2, near / 2);
                for (dx, dy) in [(x, -y), (-y, -x), (-x, y), (y, x)] {
                    self.plot((centre.0 + dx, centre.1 + dy));
                }
                for (dx, dy) in [(y, -x), (-x, -y), (-y, x), (x, y)] {
                    self.plot((centre.0 + dx, centre.1 + dy));
                }
                if y >= x {
                    return;
                }
            }
            error += 2 * near + 1;
            if error >= 0 {
                error -= 2 * far - 1;
                far -= 1;
            }
        }
    }

    /// Up to a border of the ink's own colour.
    pub fn paint(&mut self, start: Point) {
        let (corner, mut seeds) = (self.corner(), vec![self.nearest(start)]);
        while let Some((x, y)) = seeds.pop() {
            let is_open = |x: &i32| self.colour((*x, y)) != self.ink;
            let left = (0..=x).rev().take_while(is_open).last();
            let Some((left, right)) = left.zip((x..=corner.0).take_while(is_open).last()) else {
                continue;
            };
            self.span(left, right, y);
            for y in [y + 1, y - 1].into_iter().filter(|y| (0..=corner.1).contains(y)) {
                seeds.extend((left..=right).rev().map(|x| (x, y)));
            }
        }
    }
}

pub fn is_on_screen((x, y): Point) -> bool {
    (0..256).contains(&x) && (0..192).contains(&y)
}
