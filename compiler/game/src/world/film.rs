//! Blocks whose patterns are sent again whenever they slide or change: bands, and smooth or marked
//! looks.

use msxc_assets::{Colour, Picture};

use super::Art;
use crate::value::{Value, record};

pub struct Film {
    pub columns: usize,
    pub rows: usize,
    positions: usize,
    patterns: Vec<u8>,
    colours: Vec<u8>,
    /// Its colours are the same in every position, and are stored once for each image.
    steady: bool,
}

impl Film {
    /// `first` numbers its first image. It gives nothing if a word cannot reach all its bytes.
    pub fn record(&self, first: usize) -> Option<Value> {
        u16::try_from(self.patterns.len()).ok()?;
        Some(record! {
            first: first,
            columns: self.columns,
            rows: self.rows,
            positions: self.positions,
            patterns: self.patterns.clone(),
            colours: self.colours.clone(),
            steady: self.steady,
        })
    }
}

/// The set bits' colour and the clear bits'. The paper is clear, so that a hole shows it.
fn pair(pixels: impl Iterator<Item = Colour>, paper: Colour) -> Option<(Colour, Colour)> {
    let mut colours: Vec<_> = pixels.collect();
    colours.sort_by_key(|&colour| (colour != paper, colour));
    colours.dedup();
    match colours[..] {
        [only] => Some((only, paper)),
        [clear, set] => Some((set, clear)),
        _ => None,
    }
}

/// Each shot is one image in each of its positions. The error is a line with a third colour.
fn film(shots: &[Vec<Picture>], paper: Colour) -> Result<Film, usize> {
    let (columns, rows) = (shots[0][0].width() / 8, shots[0][0].height() / 8);
    let whole_line = |shot: &[Picture], y| {
        pair(shot.iter().flat_map(|image| (0..columns * 8).map(move |x| image.get(x, y))), paper)
    };
    let lines: Option<Vec<Vec<_>>> =
        shots.iter().map(|shot| (0..rows * 8).map(|y| whole_line(shot, y)).collect()).collect();
    let (mut patterns, mut colours) = (Vec::new(), Vec::new());
    for (number, shot) in shots.iter().enumerate() {
        for (position, image) in shot.iter().enumerate() {
            for at in 0..columns * rows * 8 {
                let (left, y) = (at / 8 % columns * 8, at / 8 / columns * 8 + at % 8);
                let pixels = (left..left + 8).map(|x| image.get(x, y));
                let steady = lines.as_ref().map(|lines| lines[number][y]);
                let (set, clear) = steady.or_else(|| pair(pixels.clone(), paper)).ok_or(y)?;
                patterns.push(pixels.fold(0, |byte, pixel| byte << 1 | u8::from(pixel != clear)));
                colours.extend(
                    (steady.is_none() || position == 0).then(|| set.index() << 4 | clear.index()),
                );
            }
        }
    }
    Ok(Film {
        columns,
        rows,
        positions: shots[0].len(),
        patterns,
        colours,
        steady: lines.is_some(),
    })
}

pub fn band(art: &Art) -> Result<Film, usize> {
    let (first, width) = (&art.frames[0], art.width());
    let slid =
        |pixels| Picture::from_fn(width, art.height(), |x, y| first.get((x + pixels) % width, y));
    film(&[(0..8).map(slid).collect()], art.paper)
}

pub fn look(art: &Art, mirrored: bool) -> Result<Film, usize> {
    let (positions, width) = if art.smooth { (8, art.width() + 8) } else { (1, art.width()) };
    let shot = |image: Picture| {
        let slid = |pixels| {
            let pixel = |x: usize, y| {
                x.checked_sub(pixels)
                    .filter(|&x| x < art.width())
                    .map_or(art.paper, |x| image.get(x, y))
            };
            Picture::from_fn(width, art.height(), pixel)
        };
        (0..positions).map(slid).collect()
    };
    film(&art.images(mirrored).into_iter().map(shot).collect::<Vec<_>>(), art.paper)
}
