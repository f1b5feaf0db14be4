//! When a map scrolls sideways by one cell, only the cells that differ from their neighbours change.
//! Where those are few, a list of them is quicker to send than the whole view.

use std::collections::BTreeSet;

use super::smooth::successors;
use super::{Inputs, stages, things};
use crate::value::{Value, record};
use crate::world::{COLUMNS, Map};

/// The most that the lists of all maps may add to a cartridge.
const MOST_BYTES: usize = 4096;
/// Sending a row takes as long as sending this many edges.
const EDGES_PER_ROW: usize = 5;
/// The name table, as the address to write to.
const NAME_TABLE: usize = 0x5800;

/// For each column, the rows where it may differ from the one before.
fn edges(inputs: Inputs, map: &Map) -> Option<Vec<Vec<usize>>> {
    if map.size.0 == COLUMNS
        || map.view != (COLUMNS, map.size.1)
        || map.step.is_some()
        || map.has_rooms
    {
        return None;
    }
    let world = inputs.world;
    let changing: BTreeSet<_> =
        (0..world.tiles.len()).filter(|&tile| !successors(inputs, map, tile).is_empty()).collect();
    let differs = |at: usize| {
        let pair = [map.cells[at - 1], map.cells[at]];
        pair[0] != pair[1] || pair.iter().any(|&cell| changing.contains(&world.cells[cell].tile))
    };
    let rows = |column| {
        (0..map.size.1).filter(|row| column > 0 && differs(row * map.size.0 + column)).collect()
    };
    let edges: Vec<Vec<_>> = (0..map.size.0).map(rows).collect();
    let few = edges.iter().map(Vec::len).sum::<usize>() * COLUMNS * 3 / 2
        < map.size.0 * map.size.1 * EDGES_PER_ROW;
    few.then_some(edges)
}

/// Each entry is a cell's place in the map, and the low and high bytes of its place on the screen
/// when the camera is at 0. Column n of a stage has those from `starts[first + n]` on.
pub fn record(inputs: Inputs) -> Value {
    let (mut entries, mut starts, mut stages) = (Vec::new(), Vec::new(), Vec::new());
    for stage in 0..things::stage_count(inputs.world) {
        let map = things::map_of(inputs.world, stage);
        let fits = |edges: &Vec<Vec<usize>>| {
            entries.len() + 2 * (starts.len() + edges.len()) + 4 * edges.concat().len()
                <= MOST_BYTES
        };
        let listed = map.and_then(|map| Some((map, edges(inputs, map).filter(fits)?)));
        stages.push(record! { first: listed.as_ref().map_or(0, |_| starts.len()), most: listed.as_ref().map_or(0, |(map, _)| map.size.1 * EDGES_PER_ROW) });
        let Some((map, edges)) = listed else { continue };
        let stride = stages::storage(inputs.world).0.unwrap_or(map.size.0);
        for (column, rows) in edges.iter().enumerate() {
            starts.push(entries.len() / 4);
            for row in rows {
                let start = NAME_TABLE + (map.corner.1 + row) * COLUMNS;
                entries.extend(((row * stride + column) as u16).to_le_bytes());
                entries.extend([(start + column) as u8, (start >> 8) as u8]);
            }
        }
        starts.push(entries.len() / 4);
    }
    record! { any: !starts.is_empty(), entries: entries, starts: starts.into_iter().collect::<Value>(), stages: stages.into_iter().collect::<Value>() }
}
