//! Checks a Tiled file before the library reads it, as that trusts every size and recurses freely.

use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use quick_xml::events::{BytesStart, Event};

use crate::{Error, Result};

const DEEPEST_NESTING: usize = 32;
const MOST_TILES: usize = 65_536;
/// In all the layers of a map.
const MOST_CELLS: usize = 1 << 22;

pub fn check(xml: &[u8]) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.expand_empty_elements(true);
    let mut checker = Checker::default();
    loop {
        let outcome = match reader.read_event() {
            Ok(Event::Start(element)) => checker.enter(element),
            Ok(Event::Text(text)) if !text.trim_ascii().is_empty() => checker.text(&text),
            Ok(Event::End(_)) => checker.leave(),
            Ok(Event::Eof) if checker.open.is_empty() => return Ok(()),
            Ok(Event::Eof) => Err(Error::new("the file is cut short")),
            Ok(_) => Ok(()),
            Err(error) => Err(Error::new(format!("this is not well-formed XML: {error}"))),
        };
        outcome.map_err(|error| {
            let before = &xml[..reader.buffer_position().min(xml.len())];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            Error { message: format!("line {line}: {}", error.message), ..error }
        })?;
    }
}

#[derive(Default)]
struct Checker<'a> {
    open: Vec<BytesStart<'a>>,
    tiles: usize,
    cells: usize,
    /// Cells that the current layer has declared and not yet given.
    cells_due: usize,
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let found = element.try_get_attribute(name).ok().flatten();
    found.map(|it| String::from_utf8_lossy(&it.value).into_owned()).unwrap_or_default()
}

impl<'a> Checker<'a> {
    fn enter(&mut self, element: BytesStart<'a>) -> Result<()> {
        let number = |name| attribute(&element, name).parse::<u32>().unwrap_or(0) as usize;
        let area = number("width").saturating_mul(number("height"));
        let is_in = |name: &[u8]| self.open.iter().any(|open| open.name().0 == name);
        match element.name().0 {
            _ if self.open.len() == DEEPEST_NESTING => {
                return Err(Error::new(format!("elements nest more than {DEEPEST_NESTING} deep")));
            }
            b"map" if number("infinite") != 0 => {
                return Err(Error::new("the map is infinite")
                    .hint("turn off Infinite in Tiled's Map Properties"));
            }
            b"map" if area == 0 => return Err(Error::new("the map has no width or no height")),
            b"map" if area > MOST_CELLS => return Err(too_many_cells()),
            b"layer" => (self.cells, self.cells_due) = (self.cells.saturating_add(area), area),
            b"tileset" if number("tilewidth") == 0 && attribute(&element, "source").is_empty() => {
                return Err(Error::new("the tile set has no tile width"));
            }
            b"tileset" => self.tiles += number("tilecount"),

            _ if is_in(b"data") => return Err(unreadable_layer()),
            _ => {}
        }
        self.open.push(element);
        match (self.cells, self.tiles) {
            (..=MOST_CELLS, ..=MOST_TILES) => Ok(()),
            (..=MOST_CELLS, _) => Err(Error::new(format!("the limit is {MOST_TILES} tiles"))),
            _ => Err(too_many_cells()),
        }
    }

    fn text(&mut self, text: &[u8]) -> Result<()> {
        let Some(data) = self.open.last().filter(|open| open.name().0 == b"data") else {
            return Ok(());
        };
        let cells = if attribute(data, "encoding") == "csv" {
            text.split(|&byte| byte == b',').count()
        } else {
            let decoded = base64::prelude::BASE64_STANDARD.decode(text.trim_ascii());
            let bytes = &decoded.map_err(|_| unreadable_layer())?[..];
            let unpacker: Box<dyn Read> = match attribute(data, "compression").as_str() {
                "" => Box::new(bytes),
                "zlib" => Box::new(ZlibDecoder::new(bytes)),
                "gzip" => Box::new(GzDecoder::new(bytes)),
                _ => return Err(unreadable_layer()),
            };
            let mut bounded = unpacker.take(4 * self.cells_due as u64 + 4);
            std::io::copy(&mut bounded, &mut std::io::sink()).unwrap_or(0) as usize / 4
        };
        match std::mem::take(&mut self.cells_due) {
            due if due == cells => Ok(()),
            due => Err(Error::new(format!("the layer's data does not have its {due} cells"))),
        }
    }

    fn leave(&mut self) -> Result<()> {
        match self.open.pop() {
            Some(element) if element.name().0 == b"layer" && self.cells_due > 0 => {
                Err(unreadable_layer())
            }
            _ => Ok(()),
        }
    }
}

fn too_many_cells() -> Error {
    Error::new(format!("the map's layers have more than the limit of {MOST_CELLS} cells"))
}

fn unreadable_layer() -> Error {
    Error::new("the layer's data cannot be read")
        .hint("in Tiled's Map Properties, set the tile layer format to CSV")
}
