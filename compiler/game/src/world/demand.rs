//! What the game draws, and where.

use std::collections::{BTreeMap, BTreeSet};

use msxc_assets::Tile;
use msxc_source::Span;

use crate::program::KindId;

/// A bit for each third of the screen, from the top down.
pub type Thirds = u8;
pub const ALL_THIRDS: Thirds = 0b111;

pub fn third_of(row: usize) -> Thirds {
    1 << (row / 8).min(2)
}

pub fn thirds_between(first_row: i64, last_row: i64) -> Thirds {
    (first_row.clamp(0, 23)..=last_row.clamp(0, 23))
        .fold(0, |all, row| all | third_of(row as usize))
}

/// When something may be on the screen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seen {
    Always,
    InScene(usize),
    With(KindId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Text,
    Looks,
    Bands,
    Stars,
}

/// Patterns that lie over the map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Fixed(Tile),
    /// So many in a row, which the library draws on while the game runs.
    Reserved(u64),
}

#[derive(Clone, PartialEq)]
pub struct Use {
    pub purpose: Purpose,
    pub span: Span,
    pub length: usize,
    pub seen: BTreeMap<Seen, Thirds>,
}

/// A tile that may become another while the game runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Remove(usize),
    Replace(usize, usize),
    Set(usize),
}

#[derive(Clone, Default, PartialEq)]
pub struct Demand {
    pub overlays: BTreeMap<Overlay, Use>,
    pub characters: BTreeSet<(Tile, char)>,
    /// The patterns that show a tile outside the map.
    pub tile_looks: BTreeSet<(usize, Tile)>,
    /// Stages, which are what `show` shows, each with a scene that shows it.
    pub shown: BTreeSet<(usize, Seen)>,
    pub spawned: BTreeSet<(KindId, Seen)>,
    pub changes: BTreeSet<Change>,
    /// The most hardware sprites that all actors of a kind take.
    pub planes: BTreeMap<KindId, usize>,
}
