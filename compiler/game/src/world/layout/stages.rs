//! Maps and pictures as the library reads them. Every stage is a grid of rooms, most often of one.

use std::collections::BTreeSet;

use msxc_assets::Property;

use super::smooth::{self, Slide};
use super::things::{Thing, map_of, of_map, of_picture, stage_count};
use super::{Inputs, Numbers};
use crate::program::{Family, KindId};
use crate::value::{Scalar, Ty, Value, record};
use crate::world::demand::third_of;
use crate::world::{COLUMNS, EMPTY, Map, Placing, ROWS, World};

/// Up to this many cells, rows are padded to a power of two so that finding a cell is a shift.
const MOST_PADDED: usize = 8192;

/// The length of a row in RAM if all stages share one, the cells in all, and the most rows.
pub fn storage(world: &World) -> (Option<usize>, usize, usize) {
    let sizes = || world.maps.iter().map(|map| map.room).chain([(COLUMNS, ROWS)]);
    let stride = sizes().map(|size| size.0).max().unwrap_or(0).next_power_of_two();
    let tallest = sizes().map(|size| size.1).max().unwrap_or(0);
    match stride * tallest {
        cells @ ..=MOST_PADDED => (Some(stride), cells, tallest),
        _ => (None, sizes().map(|size| size.0 * size.1).max().unwrap_or(0), tallest),
    }
}

fn room_count(map: &Map) -> usize {
    map.rooms().0 * map.rooms().1
}

pub fn records(world: &World) -> Value {
    let mut next_room = 0;
    let stage = |stage| {
        let map = map_of(world, stage);
        let (room, view) =
            map.map_or(((COLUMNS, ROWS), (COLUMNS, ROWS)), |map| (map.room, map.view));
        let (corner, rooms) = map.map_or(((0, 0), (1, 1)), |map| (map.corner, map.rooms()));
        let first_room = next_room;
        next_room += if stage == 0 { 0 } else { rooms.0 * rooms.1 };
        let start =
            map.and_then(|map| Some(map.room_of(map.placings.get(map.start?)?))).unwrap_or(0);
        record! {
            width: room.0,
            height: room.1,
            left: corner.0,
            top: corner.1,
            columns: view.0,
            rows: view.1,
            spare_x: (room.0 - view.0) * 8,
            spare_y: (room.1 - view.1) * 8,
            step: map.and_then(|map| map.step).unwrap_or(8),
            ground: Value::symbol(Family::Tile, map.map_or(EMPTY, |map| map.ground)),
            first_room: first_room,
            across: rooms.0,
            down: rooms.1,
            start_x: start % rooms.0,
            start_y: start / rooms.0,
        }
    };
    (0..stage_count(world)).map(stage).collect()
}

/// The numbers in each room of each map, and then in each picture.
pub fn rooms(inputs: Inputs, slides: &[Option<Slide>], numbers: &Numbers) -> Vec<Vec<u8>> {
    let mut rooms = Vec::new();
    let plain: Vec<_> =
        (0..inputs.world.cells.len()).map(|cell| numbers.of(Thing::Cell(cell))).collect();
    for (index, map) in inputs.world.maps.iter().enumerate() {
        let stride = storage(inputs.world).0.unwrap_or(map.room.0);
        for room in 0..room_count(map) {
            let (left, top) =
                (room % map.rooms().0 * map.room.0, room / map.rooms().0 * map.room.1);
            let number = |at: usize| match smooth::pair_at(
                map,
                left + (at % stride).min(map.room.0 - 1),
                top + at / stride,
            ) {
                (left, right) if slides[index].is_some() => {
                    numbers.of(Thing::Pair(of_map(index), left, right))
                }
                (cell, _) => plain[cell],
            };
            rooms.push((0..stride * (map.room.1 - 1) + map.room.0).map(number).collect());
        }
    }
    for (index, cells) in inputs.pictures.iter().enumerate() {
        let stage = of_picture(inputs.world, index);
        rooms.push(
            cells
                .iter()
                .enumerate()
                .map(|(at, &look)| numbers.of(Thing::Scenery(stage, third_of(at / COLUMNS), look)))
                .collect(),
        );
    }
    rooms
}

/// The size of each tile, and where its numbers start: for plain maps, and for smooth ones.
pub fn tiles(world: &World, slides: &[Option<Slide>], numbers: &Numbers) -> Value {
    let (mut cells, mut sizes) = (Vec::new(), Vec::new());
    for tile in &world.tiles {
        sizes.push(record! { first: cells.len(), columns: tile.columns(), rows: tile.rows() });
        cells.extend(&tile.cells);
    }
    let parts = smooth::parts(slides);
    record! {
        sizes: sizes.into_iter().collect::<Value>(),
        cells: cells.iter().map(|&cell| numbers.of(Thing::Cell(cell))).collect::<Vec<u8>>(),
        parts: cells.iter().map(|&cell| smooth::part(&parts, Some(cell))).collect::<Vec<u8>>(),
    }
}

fn property(property: &Property) -> Value {
    match property {
        Property::Bool(holds) => (*holds).into(),
        Property::Integer(number) => i64::from(*number).into(),
        Property::Fraction(number) => {
            Scalar::constant(Ty::Fixed, ((number * 256.0).round() as i32).into()).into()
        }
        Property::Text(text) => text.as_str().into(),
    }
}

/// Where the maps place actors of one kind. Those of room n are from `starts[n]` to `starts[n + 1]`.
pub fn placings(world: &World, kind: KindId) -> Value {
    let (mut all, mut starts): (Vec<(&Map, &Placing)>, _) = (Vec::new(), vec![0]);
    let mut most_in_view = 0;
    for map in &world.maps {
        let mut rooms = vec![Vec::new(); room_count(map)];
        for placing in map.placings.iter().filter(|placing| placing.kind == kind) {
            rooms[map.room_of(placing)].push((map, placing));
        }
        for room in rooms {
            most_in_view = most_in_view.max(if map.room == map.view { room.len() } else { 0 });
            all.extend(room);
            starts.push(all.len());
        }
    }
    let names: BTreeSet<_> =
        all.iter().flat_map(|(_, placing)| placing.properties.keys()).collect();
    let field = |name: &String| {
        let given = || all.iter().map(|(_, placing)| placing.properties.get(name));
        let any = given().flatten().next();
        record! {
            name: name.as_str(),
            given: given().map(|own| own.is_some()).collect::<Value>(),
            values: given().filter_map(|own| own.or(any)).map(property).collect::<Value>(),
        }
    };
    let place = |&(map, placing): &(&Map, &Placing)| record! { x: placing.x % (map.room.0 * 8), y: placing.y % (map.room.1 * 8) };
    record! {
        count: all.len(),
        most: starts.windows(2).map(|room| room[1] - room[0]).max().unwrap_or(0),
        most_in_view: most_in_view,
        starts: starts.into_iter().collect::<Value>(),
        places: all.iter().map(place).collect::<Value>(),
        fields: names.into_iter().map(field).collect::<Value>(),
    }
}
