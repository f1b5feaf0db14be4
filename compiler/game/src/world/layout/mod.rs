//! Fits what a game draws into the video chip, and describes the result to the library.
//!
//! A stage is what `show` shows: the blank screen, then each map, then each picture.

mod claims;
mod edges;
mod patterns;
mod smooth;
pub mod sprites;
pub mod stages;
pub mod things;
mod transfers;

use std::collections::BTreeMap;

use msxc_assets::{PATTERNS, Tile};
use msxc_ir::notes::{Notes, Usage};
use msxc_source::Diagnostic;

use self::claims::Claims;
use self::patterns::{Crowd, Owner, allot};
use self::things::Thing;
use self::transfers::{Loads, Packer};
use super::World;
use super::demand::{ALL_THIRDS, Demand, Overlay};
use crate::value::{Value, record};

/// Everything that a layout follows from.
#[derive(Clone, Copy)]
pub struct Inputs<'i> {
    pub world: &'i World<'i>,
    pub demand: &'i Demand,
    /// The cells of each picture.
    pub pictures: &'i [Vec<Tile>],
    pub sprites: &'i sprites::Sprites,
}

pub struct Layout {
    pub record: Value,
    pub faults: Vec<Diagnostic>,
    /// The tile that each number in a map is part of.
    pub cell_tiles: Vec<Option<usize>>,
    numbers: Numbers,
    most_patterns: usize,
}

pub struct Numbers(BTreeMap<Thing, u8>);

impl Numbers {
    fn of(&self, thing: Thing) -> u8 {
        self.0.get(&thing).copied().unwrap_or(0)
    }
}

impl Layout {
    pub fn new(inputs: Inputs) -> Self {
        let mut faults = Vec::new();
        let slides = smooth::slide_all(inputs, &mut faults);
        // If there is room to keep everything everywhere, it is loaded once and stored once.
        let attempt = |thrifty| {
            let claims = Claims::gather(inputs, &slides, thrifty);
            (allot(&claims.all, &claims.screens), claims)
        };
        let (firsts, claims) = Some(attempt(false))
            .filter(|(firsts, _)| firsts.is_ok())
            .unwrap_or_else(|| attempt(true));
        let firsts = firsts.unwrap_or_else(|crowd| {
            faults.push(too_many(&claims, &crowd));
            vec![0; claims.all.len()]
        });
        let numbers = Numbers(
            claims
                .things
                .iter()
                .map(|(&thing, &(claim, offset))| (thing, firsts[claim].wrapping_add(offset as u8)))
                .collect(),
        );
        let mut cell_tiles = vec![None; PATTERNS];
        for (thing, &number) in &numbers.0 {
            if let Thing::Cell(cell) | Thing::Pair(_, cell, _) = *thing {
                cell_tiles[usize::from(number)] = Some(inputs.world.cells[cell].tile);
            }
        }
        cell_tiles[0] = Some(super::EMPTY);
        cell_tiles.truncate(cell_tiles.iter().rposition(Option::is_some).unwrap_or(0) + 1);

        let mut loads = Loads::default();
        let boot = loads.add(Owner::Boot, &claims.all, &firsts, &inputs.sprites.resident());
        let mut load = |owner| loads.add(owner, &claims.all, &firsts, &[]);
        let scene_loads: Value =
            (0..inputs.world.scenes).map(|scene| load(Owner::Scene(scene))).collect();
        let stage_loads: Value =
            (0..things::stage_count(inputs.world)).map(|stage| load(Owner::Stage(stage))).collect();
        let rooms = stages::rooms(inputs, &slides, &numbers);
        let packer = Packer::new(inputs.world, loads.data().chain(rooms.iter().map(Vec::as_slice)));
        let (stride, capacity, tallest) = stages::storage(inputs.world);
        let record = record! {
            loads: loads.record(&packer),
            boot_loads: boot,
            scene_loads: scene_loads,
            stage_loads: stage_loads,
            packs: packer.is_worthwhile(),
            stages: stages::records(inputs.world),
            rooms: rooms.iter().map(|room| packer.record(room)).collect::<Value>(),
            stride: stride.unwrap_or(0),
            capacity: capacity,
            tallest: tallest,
            cell_tiles: cell_tiles.iter().map(|tile| Value::symbol(crate::program::Family::Tile, tile.unwrap_or(0))).collect::<Value>(),
            tiles: stages::tiles(inputs.world, &slides, &numbers),
            slides: smooth::record(inputs.world, &slides, &numbers),
            edges: edges::record(inputs),
            animations: animations(inputs, &claims, &firsts),
            planes: inputs.demand.planes.values().sum::<usize>(),
            maps: inputs.world.maps.len(),
            pictures: inputs.world.pictures.len(),
            map_rooms: rooms.len() - inputs.world.pictures.len(),
            first_map: inputs.world.maps.first().map(|_| Value::symbol(crate::program::Family::Map, 0)),
            has_rooms: inputs.world.maps.iter().any(|map| map.has_rooms),
            slides_any: inputs.world.maps.iter().any(|map| map.step.is_some()),
        };
        Self { record, faults, cell_tiles, numbers, most_patterns: claims.most_at_once() }
    }

    pub fn overlay(&self, overlay: Overlay) -> u8 {
        self.numbers.of(Thing::Overlay(overlay))
    }

    pub fn annotate(&self, world: &World, demand: &Demand, notes: &mut Notes) {
        let glyphs = demand
            .characters
            .iter()
            .map(|&(pattern, character)| (self.overlay(Overlay::Fixed(pattern)), character));
        notes.glyphs = glyphs.chain([(0, ' ')]).collect();
        let mut tiles: BTreeMap<&str, Vec<u8>> = BTreeMap::new();
        let cells = self
            .cell_tiles
            .iter()
            .enumerate()
            .filter_map(|(number, tile)| Some(((*tile)?, number as u8)));
        let looks = demand
            .tile_looks
            .iter()
            .map(|&(tile, pattern)| (tile, self.overlay(Overlay::Fixed(pattern))));
        world.tiles.iter().for_each(|tile| drop(tiles.insert(&tile.art.name, Vec::new())));
        for (tile, number) in cells.chain(looks) {
            tiles.entry(&world.tiles[tile].art.name).or_default().push(number);
        }
        notes.tiles = tiles
            .into_iter()
            .filter(|(name, _)| !name.is_empty())
            .map(|(name, numbers)| (name.into(), numbers))
            .collect();
        if self.most_patterns > 1 {
            notes.usage.push(Usage {
                what: "tile patterns".into(),
                used: self.most_patterns,
                available: PATTERNS,
            });
        }
    }
}

fn too_many(claims: &Claims, crowd: &Crowd) -> Diagnostic {
    let mut takers = BTreeMap::new();
    for claim in crowd.claims.iter().map(|&claim| &claims.all[claim]) {
        takers.entry(claim.what).or_insert((0, claim.span)).0 += claim.patterns.len();
    }
    let total: usize = takers.values().map(|(count, _)| count).sum();
    let third = ["top", "middle", "bottom"][crowd.third];
    let mut takers: Vec<_> =
        takers.into_iter().filter(|(_, (_, span))| *span != msxc_source::Span::NONE).collect();
    takers.sort_by_key(|&(_, (count, _))| std::cmp::Reverse(count));
    let message = match total > PATTERNS {
        true => format!(
            "the {third} third of the screen needs {total} patterns at once, and has {PATTERNS}"
        ),
        false => format!(
            "the tiles of all maps and what is drawn over them need more than {PATTERNS} patterns"
        ),
    };
    let fault = Diagnostic::error(takers.first().map_or(msxc_source::Span::NONE, |(_, (_, span))| *span), message)
        .hint("each different 8x8 cell takes one, and so does each letter in each colour: reuse art, print in fewer colours, or scroll in larger steps");
    takers.into_iter().fold(fault, |fault, (what, (count, span))| {
        fault.label(span, format!("{count} for {what}, such as here"))
    })
}

/// The runs of cells whose patterns change by themselves.
fn animations(inputs: Inputs, claims: &Claims, firsts: &[u8]) -> Value {
    let animation = |(claim, cells): &(usize, Vec<usize>)| {
        let (owners, first) = (&claims.all[*claim].owners, &inputs.world.cells[cells[0]]);
        let frame =
            |frame: usize| cells.iter().map(move |&cell| inputs.world.cells[cell].frames[frame]);
        let frames = || (0..first.frames.len()).flat_map(frame);
        let thirds = |stage| {
            owners
                .get(&Owner::Boot)
                .or(owners.get(&Owner::Stage(stage)))
                .map_or(0, |thirds| thirds & ALL_THIRDS)
        };
        let colours: Vec<u8> = frames().flat_map(|tile| tile.colours).collect();
        let steady = colours.chunks(cells.len() * 8).all(|frame| colours.starts_with(frame));
        record! {
            address: usize::from(firsts[*claim]) * 8,
            size: cells.len() * 8,
            frames: first.frames.len(),
            period: usize::from(first.every),
            patterns: frames().flat_map(|tile| tile.pattern).collect::<Vec<u8>>(),
            colours: colours,
            steady: steady,
            thirds: (0..things::stage_count(inputs.world)).map(thirds).collect::<Vec<u8>>(),
        }
    };
    claims.animations.iter().map(animation).collect()
}
