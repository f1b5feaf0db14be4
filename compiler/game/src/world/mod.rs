//! What a game shows and plays: art, maps, text and sound.
//!
//! `import` reads the declarations once. While the game is lowered, a `Plan` notes
//! what it draws and where, and after each round `layout` fits that into the video chip.

mod demand;
mod film;
mod import;
mod layout;
mod painting;
mod plan;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use msxc_assets::{Colour, Picture, Properties, Tile};
use msxc_source::{Diagnostic, Files, Span};
use rustc_hash::FxHashMap;

pub use self::demand::{Change, Seen, thirds_between};
pub use self::painting::Subject;
pub use self::plan::{Fault, Plan, Site, Stars};
use crate::program::{Family, KindId};
use crate::value::{Value, record};

const COLUMNS: usize = 32;
const ROWS: usize = 24;
/// The first tile, and the first cell.
const EMPTY: usize = 0;

/// Frames of one size.
#[derive(Clone)]
struct Art {
    name: String,
    span: Span,
    frames: Vec<Picture>,
    /// Ticks from one frame to the next, or 0.
    every: u8,
    ink: Colour,
    paper: Colour,
    smooth: bool,
}

impl Art {
    fn still(name: &str, span: Span, picture: Picture) -> Self {
        let (ink, paper) = (Colour::WHITE, Colour::TRANSPARENT);
        Self { name: name.into(), span, frames: vec![picture], every: 0, ink, paper, smooth: false }
    }

    fn width(&self) -> usize {
        self.frames[0].width()
    }

    fn height(&self) -> usize {
        self.frames[0].height()
    }

    /// The frames, and then their mirror images if those are wanted.
    fn images(&self, mirrored: bool) -> Vec<Picture> {
        let mirrors = self.frames.iter().filter(|_| mirrored).map(Picture::mirrored);
        self.frames.iter().cloned().chain(mirrors).collect()
    }

    fn record(&self) -> Value {
        record! {
            width: self.width(),
            height: self.height(),
            frames: self.frames.len(),
            period: usize::from(self.every),
            smooth: self.smooth,
        }
    }
}

/// Eight by eight pixels of a map.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Cell {
    tile: usize,
    frames: Vec<Tile>,
    every: u8,
}

struct MapTile {
    art: Art,
    tags: Vec<String>,
    /// In reading order.
    cells: Vec<usize>,
}

impl MapTile {
    fn columns(&self) -> usize {
        self.art.width() / 8
    }

    fn rows(&self) -> usize {
        self.art.height() / 8
    }

    /// What it shows at a place in a map, where it stands on multiples of its size.
    fn cell(&self, column: usize, row: usize) -> usize {
        self.cells[row % self.rows() * self.columns() + column % self.columns()]
    }
}

struct Placing {
    kind: KindId,
    x: usize,
    y: usize,
    properties: Properties,
}

/// Columns and rows.
type Size = (usize, usize);

struct Map {
    name: String,
    span: Span,
    size: Size,
    cells: Vec<usize>,
    placings: Vec<Placing>,
    /// The placing whose room is shown first.
    start: Option<usize>,
    /// The tile that a removed one leaves.
    ground: usize,
    /// As large as the map, if that has no rooms.
    room: Size,
    has_rooms: bool,
    /// Where it is on the screen, and how much of it.
    corner: Size,
    view: Size,
    /// The pixels that it scrolls by, if fewer than a cell's.
    step: Option<usize>,
}

impl Map {
    fn rooms(&self) -> Size {
        (self.size.0 / self.room.0, self.size.1 / self.room.1)
    }

    fn room_of(&self, placing: &Placing) -> usize {
        placing.y / 8 / self.room.1 * self.rooms().0 + placing.x / 8 / self.room.0
    }
}

pub struct World<'a> {
    files: &'a dyn Files,
    values: BTreeMap<String, Value>,
    /// With the unnamed one.
    scenes: usize,
    cells: Vec<Cell>,
    tiles: Vec<MapTile>,
    sprites: Vec<Art>,
    blocks: Vec<Art>,
    maps: Vec<Map>,
    /// As they are before their bodies draw on them.
    pictures: Vec<Art>,
    glyphs: FxHashMap<char, Picture>,
    sounds: Vec<(String, Rc<[u8]>)>,
    /// Tags that look like misspelt colours, until the game names them.
    doubts: RefCell<BTreeMap<String, Diagnostic>>,
    packed: RefCell<FxHashMap<Vec<u8>, Option<Vec<u8>>>>,
}

impl World<'_> {
    pub fn value(&self, name: &str) -> Option<Value> {
        self.doubts.borrow_mut().remove(name);
        let colour =
            || Colour::named(name).map(|c| Value::symbol(Family::Colour, c.index().into()));
        self.values.get(name).cloned().or_else(colour)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str).chain(Colour::NAMES)
    }

    /// What a game may ask about each symbol of a family.
    pub fn table(&self, family: Family) -> Rc<Vec<Value>> {
        let map = |map: &Map| record! { width: map.size.0 * 8, height: map.size.1 * 8 };
        Rc::new(match family {
            Family::Map => self.maps.iter().map(map).collect(),
            _ => self.art(family).into_iter().map(Art::record).collect(),
        })
    }

    pub fn symbol_names(&self, family: Family) -> Vec<String> {
        match family {
            Family::Colour => Colour::NAMES.map(String::from).into(),
            Family::Map => self.maps.iter().map(|map| map.name.clone()).collect(),
            Family::Sound => self.sounds.iter().map(|(name, _)| name.clone()).collect(),
            _ => self.art(family).into_iter().map(|art| art.name.clone()).collect(),
        }
    }

    pub fn placings(&self, kind: KindId) -> Value {
        layout::stages::placings(self, kind)
    }

    pub fn sounds(&self) -> Value {
        self.sounds.iter().map(|(_, bytes)| Value::Bytes(bytes.clone())).collect()
    }

    /// Whether a space printed in one of these rows may have anything to hide.
    pub fn has_scenery_in(&self, rows: std::ops::RangeInclusive<i64>) -> bool {
        let reaches = |map: &Map| {
            *rows.end() >= map.corner.1 as i64 && *rows.start() < (map.corner.1 + map.view.1) as i64
        };
        !self.pictures.is_empty() || self.maps.iter().any(reaches)
    }

    pub fn has_glyph(&self, character: char) -> bool {
        self.glyph(character, Colour::WHITE, Colour::BLACK).is_ok()
    }

    fn art(&self, family: Family) -> Vec<&Art> {
        match family {
            Family::Tile => self.tiles.iter().map(|tile| &tile.art).collect(),
            Family::Sprite => self.sprites.iter().collect(),
            Family::Block => self.blocks.iter().collect(),
            Family::Picture => self.pictures.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// A glyph of one colour takes the ink, and one of several keeps its own.
    fn glyph(&self, character: char, ink: Colour, paper: Colour) -> Result<Picture, Fault> {
        let Some(own) = self.glyphs.get(&character) else {
            let missing =
                || (format!("the font has no {character:?}"), "draw it with a `font` of your own");
            return Ok(Tile::plain(msxc_assets::glyph(character).ok_or_else(missing)?, ink, paper)
                .picture());
        };
        let plain = own.colours().len() <= 1;
        Ok(own.recoloured(|colour| match colour {
            Colour::TRANSPARENT => paper,
            _ if plain => ink,
            _ => colour,
        }))
    }

    fn compress(&self, plain: &[u8]) -> Option<Vec<u8>> {
        let mut packed = self.packed.borrow_mut();
        packed
            .entry(plain.into())
            .or_insert_with(|| msxc_assets::compress(self.files, plain))
            .clone()
    }
}
