//! Shapes in the notation of BASIC's DRAW.

use std::ops::{Range, RangeInclusive};

use crate::{Colour, Picture, Point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError {
    pub message: String,
    /// The bytes of the shape's text that are at fault.
    pub bytes: Range<usize>,
}

struct Pen<'a> {
    text: &'a str,
    read: usize,
    command_start: usize,
    at: Point,
    colour: Colour,
    quarter_turns: i32,
    quarters_of_scale: i32,
}

impl Picture {
    /// Follows `shape` from `start`, and tells where the pen ends.
    pub fn draw(&mut self, shape: &str, start: Point, colour: Colour) -> Result<Point, ShapeError> {
        let mut pen = Pen {
            text: shape,
            read: 0,
            command_start: 0,
            at: start,
            colour,
            quarter_turns: 0,
            quarters_of_scale: 4,
        };
        let (mut blank, mut returns) = (false, false);
        while let Some(letter) = pen.peek() {
            pen.command_start = pen.read;
            pen.read += letter.len_utf8();
            match letter.to_ascii_uppercase() {
                ';' => {}
                'B' => blank = true,
                'N' => returns = true,
                'A' => pen.quarter_turns = pen.number(0..=3)?,
                'S' => pen.quarters_of_scale = pen.number(1..=255)?,
                'C' => pen.colour = Colour::new(pen.number(0..=15)? as u8),
                letter => {
                    let to = pen.destination(letter)?;
                    if !std::mem::take(&mut blank) {
                        self.line(pen.at, to, pen.colour);
                    }
                    if !std::mem::take(&mut returns) {
                        pen.at = to;
                    }
                }
            }
        }
        Ok(pen.at)
    }
}

const DISTANCES: RangeInclusive<i32> = -9999..=9999;

impl Pen<'_> {
    fn peek(&mut self) -> Option<char> {
        self.read = self.text.len() - self.text[self.read..].trim_start().len();
        self.text[self.read..].chars().next()
    }

    fn error(&self, message: impl Into<String>) -> ShapeError {
        ShapeError { message: message.into(), bytes: self.command_start..self.read }
    }

    fn number(&mut self, range: RangeInclusive<i32>) -> Result<i32, ShapeError> {
        let signed = matches!(self.peek(), Some('+' | '-'));
        let start = self.read;
        self.read += usize::from(signed);
        self.read += self.text[self.read..].bytes().take_while(u8::is_ascii_digit).count();
        let number = self.text[start..self.read].parse().ok().filter(|n| range.contains(n));
        number.ok_or_else(|| {
            self.error(format!("this needs a number from {} to {}", range.start(), range.end()))
        })
    }

    fn destination(&mut self, letter: char) -> Result<Point, ShapeError> {
        let (x, y) = match letter {
            'U' => (0, -1),
            'D' => (0, 1),
            'L' => (-1, 0),
            'R' => (1, 0),
            'E' => (1, -1),
            'F' => (1, 1),
            'G' => (-1, 1),
            'H' => (-1, -1),
            'M' => return self.move_destination(),
            _ => {
                return Err(self.error(format!(
                    "`{letter}` is not one of the drawing commands U D L R E F G H M B N A S C"
                )));
            }
        };
        let has_length = matches!(self.peek(), Some('0'..='9' | '+' | '-'));
        let length = if has_length { self.number(DISTANCES)? } else { 1 };
        Ok(self.moved(x * length, y * length))
    }

    fn move_destination(&mut self) -> Result<Point, ShapeError> {
        let relative = matches!(self.peek(), Some('+' | '-'));
        let x = self.number(DISTANCES)?;
        if self.peek() != Some(',') {
            return Err(self.error("`M` needs two numbers with a comma between them"));
        }
        self.read += 1;
        let y = self.number(DISTANCES)?;
        Ok(if relative { self.moved(x, y) } else { (x, y) })
    }

    fn moved(&self, x: i32, y: i32) -> Point {
        let scaled = (x * self.quarters_of_scale / 4, y * self.quarters_of_scale / 4);
        let (x, y) = (0..self.quarter_turns).fold(scaled, |(x, y), _| (y, -x));
        (self.at.0.saturating_add(x), self.at.1.saturating_add(y))
    }
}
