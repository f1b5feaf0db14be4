//! The statements of a picture's body.

use msxc_assets::{Colour, Picture, Tile, pack_tiles};
use msxc_source::Diagnostic;

use super::World;
use super::plan::Fault;
use crate::program::Family;

/// What a statement takes besides numbers.
pub enum Subject<'s> {
    Nothing,
    Text(&'s str),
    Art(Family, usize),
}

const LARGEST_SCALE: i32 = 24;

impl World<'_> {
    /// A picture before its body has drawn on it.
    pub fn canvas(&self, picture: usize) -> Picture {
        self.pictures[picture].frames[0].clone()
    }

    pub fn paint(
        &self,
        canvas: &mut Picture,
        verb: &str,
        ink: Colour,
        numbers: &[i32],
        subject: &Subject,
    ) -> Result<(), Fault> {
        match (verb, numbers, subject) {
            ("plot", &[x, y], _) => canvas.plot(x, y, ink),
            ("fill", &[x, y], _) => canvas.fill((x, y), ink),
            ("line", &[x1, y1, x2, y2], _) => canvas.line((x1, y1), (x2, y2), ink),
            ("box" | "outline", &[x1, y1, x2, y2], _) => {
                canvas.rectangle((x1, y1), (x2, y2), ink, verb == "box")
            }
            ("disc" | "circle", &[x, y, radius, (..0)], _) => {
                canvas.circle((x, y), radius, ink, verb == "disc")
            }
            ("disc" | "circle", &[x, y, across, down], _) => {
                canvas.ellipse((x, y), (across, down), ink, verb == "disc")
            }
            ("draw", &[x, y], Subject::Text(shape)) => {
                canvas
                    .draw(shape, (x, y), ink)
                    .map_err(|fault| (fault.message, "a shape is written as for BASIC's DRAW"))?;
            }
            ("stamp", &[x, y], &Subject::Art(family, number)) => {
                canvas.paste(&self.art(family)[number].frames[0], x, y)
            }
            ("text", &[x, y, scale @ 1..=LARGEST_SCALE], Subject::Text(words)) => {
                let side = 8 * scale as usize;
                for (place, character) in words.chars().enumerate().take(256) {
                    let glyph = self.glyph(character, ink, Colour::TRANSPARENT)?;
                    let large =
                        Picture::from_fn(side, side, |x, y| glyph.get(x * 8 / side, y * 8 / side));
                    canvas.paste(&large, x.saturating_add((place * side) as i32), y);
                }
            }
            _ => {
                return Err((
                    format!("`{verb}` cannot draw this"),
                    "`draw` and `text` take a plain text, `stamp` takes art, the scale is 1 to 24, and the rest are numbers",
                ));
            }
        }
        Ok(())
    }

    pub fn cells_of_picture(
        &self,
        picture: usize,
        canvas: &Picture,
    ) -> Result<Vec<Tile>, Box<Diagnostic>> {
        pack_tiles(canvas).map_err(|fault| fault.at(self.pictures[picture].span).into())
    }
}
