//! What can take a pattern, and how the stages are numbered: the blank screen, maps, pictures.

use msxc_assets::Tile;

use crate::world::demand::{Overlay, Thirds, third_of};
use crate::world::{Map, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Cell(usize),
    /// In a stage that scrolls smoothly: a cell, and the one to its right.
    Pair(usize, usize, Option<usize>),
    /// In a stage, and in which thirds.
    Scenery(usize, Thirds, Tile),
    Overlay(Overlay),
}

pub fn stage_count(world: &World) -> usize {
    of_picture(world, world.pictures.len())
}

pub fn of_map(map: usize) -> usize {
    1 + map
}

pub fn of_picture(world: &World, picture: usize) -> usize {
    of_map(world.maps.len()) + picture
}

pub fn map_of<'w>(world: &'w World, stage: usize) -> Option<&'w Map> {
    world.maps.get(stage.checked_sub(1)?)
}

/// Where on the screen a row of a map may come.
pub fn thirds_of(map: &Map, row: usize) -> Thirds {
    let rows = if map.room.1 > map.view.1 {
        0..map.view.1
    } else {
        row % map.room.1..row % map.room.1 + 1
    };
    rows.fold(0, |all, row| all | third_of(map.corner.1 + row))
}
