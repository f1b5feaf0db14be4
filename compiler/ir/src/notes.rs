//! What a front end tells play tests and the profiler. None of it reaches the ROM.

use msxc_source::Span;

use crate::{FaultId, GlobalId, Table};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Number {
        signed: bool,
        fraction_bits: u8,
    },
    Boolean,
    /// The names of 0, 1, 2 and so on.
    Choice(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stored {
    /// Element `i` is element `i` of each of these, from the least significant up.
    Globals(Vec<GlobalId>),
    Constant(i64),
}

/// A variable, array or actor's field that a play test can read by name at the end of a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watch {
    /// As the source spells it: `score`, `prisoner.has_key`.
    pub name: String,
    pub stored: Stored,
    pub meaning: Meaning,
    /// How far each of its indices goes, the outermost first. A pool's slot is one of them.
    pub lengths: Vec<u32>,
}

/// How much of a limited thing, such as tile patterns, the program takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    pub what: String,
    pub used: usize,
    pub available: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub watches: Vec<Watch>,
    pub faults: Table<FaultId, String>,
    /// The character that a tile number shows. Empty where tiles are MSX characters.
    pub glyphs: Vec<(u8, char)>,
    /// The tile numbers that show each named tile.
    pub tiles: Vec<(String, Vec<u8>)>,
    /// The pattern numbers that show each named sprite.
    pub sprites: Vec<(String, Vec<u8>)>,
    /// Rules and functions, by which a profile groups its lines.
    pub regions: Vec<(String, Span)>,
    pub usage: Vec<Usage>,
    /// Further lines of the build's summary.
    pub summary: Vec<String>,
}

impl Notes {
    pub fn watched_globals(&self) -> impl Iterator<Item = GlobalId> {
        self.watches.iter().flat_map(|watch| match &watch.stored {
            Stored::Globals(parts) => parts.clone(),
            Stored::Constant(_) => Vec::new(),
        })
    }
}
