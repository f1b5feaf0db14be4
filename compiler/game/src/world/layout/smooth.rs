//! Maps that scroll by pixels. The numbers in such a map stand for pairs of neighbouring cells, and
//! a table for each position gives the pattern that shows a pair there.

use std::collections::{BTreeMap, BTreeSet};

use msxc_assets::Tile;
use msxc_source::Diagnostic;

use super::things::{Thing, thirds_of};
use super::{Inputs, Numbers, things};
use crate::value::{Value, record};
use crate::world::demand::{ALL_THIRDS, Change, Thirds};
use crate::world::{Map, World};

/// The last cell of a row has no neighbour.
pub type Pair = (usize, Option<usize>);

pub struct Slide {
    /// Where each is seen, and how it looks in each position.
    pub pairs: BTreeMap<Pair, (Thirds, Vec<Tile>)>,
}

pub fn slide_all(inputs: Inputs, faults: &mut Vec<Diagnostic>) -> Vec<Option<Slide>> {
    let slide = |map: &Map| {
        let found = slide(inputs, map, map.step?).map_err(|fault| faults.push(*fault));
        Some(found.unwrap_or(Slide { pairs: BTreeMap::new() }))
    };
    inputs.world.maps.iter().map(slide).collect()
}

pub fn pair_at(map: &Map, column: usize, row: usize) -> Pair {
    let at = row * map.size.0 + column;
    (map.cells[at], (!(column + 1).is_multiple_of(map.room.0)).then(|| map.cells[at + 1]))
}

/// The tiles that may come to stand where `tile` does.
pub fn successors(inputs: Inputs, map: &Map, tile: usize) -> BTreeSet<usize> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![tile]);
    while let Some(tile) = waiting.pop() {
        let becomes = |&change: &Change| match change {
            Change::Remove(from) => (from == tile).then_some(map.ground),
            Change::Replace(from, to) => (from == tile).then_some(to),
            Change::Set(to) => Some(to),
        };
        waiting.extend(
            inputs.demand.changes.iter().filter_map(becomes).filter(|&next| found.insert(next)),
        );
    }
    found
}

fn slide(inputs: Inputs, map: &Map, step: usize) -> Result<Slide, Box<Diagnostic>> {
    let world = inputs.world;
    let later: Vec<_> = (0..world.tiles.len()).map(|tile| successors(inputs, map, tile)).collect();
    let choices = |cell: usize, column: usize, row: usize| {
        let tile = world.cells[cell].tile;
        let others =
            later[tile].iter().map(move |&tile| (tile, world.tiles[tile].cell(column, row)));
        [(tile, cell)].into_iter().chain(others)
    };
    let mut pairs: BTreeMap<Pair, (Thirds, Vec<Tile>)> = BTreeMap::new();
    for (column, row) in (0..map.cells.len()).map(|at| (at % map.size.0, at / map.size.0)) {
        let (left, right) = pair_at(map, column, row);
        // Inside a wide tile, no other tile can be the neighbour.
        let goes_on = |tile: usize| (column + 1) % world.tiles[tile].columns() != 0;
        let mut possible = Vec::new();
        for (tile, left) in choices(left, column, row) {
            let rights = right.into_iter().flat_map(|right| choices(right, column + 1, row));
            let fitting =
                rights.filter(|&(other, _)| other == tile || !goes_on(tile) && !goes_on(other));
            possible.extend(
                fitting
                    .map(|(_, right)| (left, Some(right)))
                    .chain(right.is_none().then_some((left, None))),
            );
        }
        for (left, right) in possible {
            let (thirds, looks) = pairs.entry((left, right)).or_default();
            *thirds |= thirds_of(map, row);
            if looks.is_empty() {
                let look = |cell: usize| world.cells[cell].frames[0];
                let shifted = |pixels| {
                    right.map_or(Ok(look(left)), |right| look(left).shifted(&look(right), pixels))
                };
                *looks = (0..8).step_by(step).map(shifted).collect::<Result<_, _>>().map_err(
                    |fault| {
                        let [left, right] = [left, right.unwrap_or(left)]
                            .map(|cell| &world.tiles[world.cells[cell].tile].art.name);
                        Box::new(
                            fault
                                .in_file(&format!(
                                    "`{left}` and `{right}` at column {column}, row {row}"
                                ))
                                .at(map.span),
                        )
                    },
                )?;
            }
        }
    }
    Ok(Slide { pairs })
}

/// The cells of all smooth maps, by which the library finds a pair when a tile changes.
pub fn parts(slides: &[Option<Slide>]) -> Vec<usize> {
    let cells: BTreeSet<_> = slides
        .iter()
        .flatten()
        .flat_map(|slide| slide.pairs.keys().map(|(left, _)| *left))
        .collect();
    cells.into_iter().collect()
}

pub fn part(parts: &[usize], cell: Option<usize>) -> u8 {
    cell.and_then(|cell| parts.binary_search(&cell).ok()).map_or(u8::MAX, |part| part as u8)
}

/// The left parts of all pairs and then their right parts, and for each stage the patterns of its
/// pairs in each position.
pub fn record(world: &World, slides: &[Option<Slide>], numbers: &Numbers) -> Value {
    let parts = parts(slides);
    let (mut lefts, mut rights, mut stages) = (vec![u8::MAX], vec![u8::MAX], Vec::new());
    for stage in 0..things::stage_count(world) {
        let pairs = stage
            .checked_sub(1)
            .and_then(|map| slides.get(map)?.as_ref())
            .into_iter()
            .flat_map(|slide| &slide.pairs);
        let numbered: BTreeMap<_, _> = pairs
            .map(|(&pair, (_, looks))| {
                (usize::from(numbers.of(Thing::Pair(stage, pair.0, pair.1))), (pair, looks))
            })
            .collect();
        let count = numbered.keys().last().map_or(1, |last| last + 1);
        let positions = numbered.values().next().map_or(1, |(_, looks)| looks.len());
        let name = |at: usize| {
            numbered.get(&(at % count)).map_or(0, |(_, looks)| {
                numbers.of(Thing::Scenery(stage, ALL_THIRDS, looks[at / count]))
            })
        };
        stages.push(record! { first: lefts.len(), count: count, positions: positions, names: (0..count * positions).map(name).collect::<Vec<u8>>() });
        for pair in (0..count).map(|number| numbered.get(&number).map(|(pair, _)| *pair)) {
            lefts.push(part(&parts, pair.map(|(left, _)| left)));
            rights.push(part(&parts, pair.and_then(|(_, right)| right)));
        }
    }
    record! { positions: world.maps.iter().filter_map(|map| Some(8 / map.step?)).max().unwrap_or(1), rights: lefts.len(), parts: [lefts, rights].concat(), stages: stages.into_iter().collect::<Value>() }
}
