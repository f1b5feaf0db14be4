//! Maps, from rows of characters and from Tiled.

use std::collections::BTreeMap;

use msxc_assets::{MapTile, Object, Properties, Property, load_map};
use msxc_source::Span;

use super::art::evenly_timed;
use super::options::Options;
use super::{Imported, Importer, error, guess, rows};
use crate::program::{Entity, Family, KindId};
use crate::value::Value;
use crate::world::{Art, COLUMNS, EMPTY, Map, Placing, ROWS, Size};
use msxc_syntax::ast::{self, Name};

/// What RAM can hold of a map at once.
const MOST_CELLS: usize = 10_240;
/// Positions are signed words.
const LONGEST_SIDE: usize = 2048;
const MOST_CELLS_IN_ALL_ROOMS: usize = 1 << 21;

struct Grid {
    size: Size,
    cells: Vec<usize>,
    placings: Vec<Placing>,
    ground: usize,
}

#[derive(Clone, Copy)]
enum Meaning {
    Tile(usize),
    Actor(KindId),
}

fn check_area((columns, rows): Size, span: Span) -> Imported<()> {
    if columns * rows > MOST_CELLS_IN_ALL_ROOMS {
        let message = format!(
            "this map has {columns}x{rows} cells, and {MOST_CELLS_IN_ALL_ROOMS} is the most"
        );
        return Err(error(span, message, "that would not fit any cartridge"));
    }
    Ok(())
}

fn art_and_tags(look: MapTile, span: Span) -> (Art, Vec<String>) {
    let tags = look.properties.into_iter().filter(|(_, value)| *value == Property::Bool(true));
    let (frames, every) = evenly_timed(look.frames);
    let still = Art::still(&look.class, span, frames[0].clone());
    (Art { frames, every, ..still }, tags.map(|(tag, _)| tag).collect())
}

impl Importer<'_, '_> {
    pub(super) fn map(&mut self, declared: &ast::Art, options: &mut Options) -> Imported<Value> {
        let Name { text: name, span } = declared.name.clone();
        let Grid { size, cells, placings, ground } = self.grid(declared, options)?;
        let rooms = options.numbers("rooms", 1..=255)?;
        let room = rooms.map_or(size, |(room, _)| room.into());
        if let Some((_, at)) = rooms.filter(|_| {
            size.0 % room.0 > 0
                || size.1 % room.1 > 0
                || (size.0 / room.0).max(size.1 / room.1) > 255
        }) {
            let message = format!(
                "`{name}` has {}x{} cells, which do not make whole rooms, at most 255 each way",
                size.0, size.1
            );
            return Err(error(at, message, "rooms are measured in cells of 8 pixels"));
        }
        if room.0 * room.1 > MOST_CELLS || room.0.max(room.1) > LONGEST_SIDE {
            let message = format!("`{name}` needs {}x{} cells in RAM at once", room.0, room.1);
            let hint = format!(
                "there is space for {MOST_CELLS}, and {LONGEST_SIDE} each way: make several maps, or cut this one up with `rooms 32, 24`"
            );
            return Err(error(span, message, hint));
        }
        let corner = match options.numbers("at", 0..=COLUMNS - 1)? {
            Some(([_, (ROWS..)], at)) => {
                return Err(error(at, "this row is below the screen", "rows go from 0 to 23"));
            }
            Some((corner, _)) => corner.into(),
            None if room.0 < COLUMNS => ((COLUMNS - room.0) / 2, ROWS.saturating_sub(room.1) / 2),
            None => (0, 0),
        };
        let rows = options.number("rows", 1..=ROWS)?.unwrap_or(ROWS);
        let view = (room.0.min(COLUMNS - corner.0), room.1.min(ROWS - corner.1).min(rows));
        let step = match options.list("smooth") {
            None => None,
            Some((steps, at)) => match steps[..] {
                [] => Some(1),
                [step @ (1 | 2 | 4)] => Some(step),
                _ => {
                    return Err(error(
                        at,
                        "a map scrolls smoothly by 1, 2 or 4 pixels",
                        "without `smooth` it scrolls by 8",
                    ));
                }
            },
        };
        let singles = placings
            .iter()
            .enumerate()
            .filter(|(_, placing)| self.program.kinds[placing.kind].pool.is_none());
        let start = singles.min_by_key(|(_, placing)| placing.kind).map(|(number, _)| number);
        self.world.maps.push(Map {
            name,
            span,
            size,
            cells,
            placings,
            start,
            ground,
            room,
            has_rooms: rooms.is_some(),
            corner,
            view,
            step,
        });
        Ok(Value::symbol(Family::Map, self.world.maps.len() - 1))
    }

    fn grid(&mut self, declared: &ast::Art, options: &mut Options) -> Imported<Grid> {
        Ok(match options.text("from", "level.tmx")? {
            Some((path, span)) if path.to_lowercase().ends_with(".tmx") => {
                self.tiled(path, span)?
            }
            Some((path, span)) => {
                let unreadable = |cause| {
                    error(
                        span,
                        format!("{path}: cannot be read: {cause}"),
                        "paths start from the game's folder",
                    )
                };
                let bytes = self.world.files.read(path).map_err(unreadable)?;
                if bytes.len() > 2 * MOST_CELLS_IN_ALL_ROOMS {
                    return Err(error(
                        span,
                        format!("{path} is larger than 4 MB"),
                        "that would not fit any cartridge",
                    ));
                }
                let text = String::from_utf8_lossy(&bytes);
                let lines = text
                    .trim_start_matches('\u{feff}')
                    .split(['\n', '\r'])
                    .map(str::trim_end)
                    .filter(|line| !line.is_empty());
                let rows = lines
                    .map(|line| (span, line.chars().map(|character| (character, span)).collect()));
                self.written(declared, &rows.collect::<Vec<_>>())?
            }
            None => {
                let rows = rows::rows(declared)
                    .into_iter()
                    .map(|row| (row.span, rows::characters(&row.text, row.span).collect()));
                self.written(declared, &rows.collect::<Vec<_>>())?
            }
        })
    }

    fn meaning(&self, name: &str, span: Span, hint: &str) -> Imported<Meaning> {
        if let Some(Entity::Kind(kind)) = self.program.names.get(name).map(|found| found.entity) {
            return Ok(Meaning::Actor(kind));
        }
        match self.world.tiles.iter().position(|tile| tile.art.name == name) {
            Some(tile) => Ok(Meaning::Tile(tile)),
            None if self.world.values.get(name) == Some(&Value::Poison) => Ok(Meaning::Tile(EMPTY)),
            None => {
                let kinds = self.program.kinds.values().map(|kind| kind.name.text.as_str());
                let known = kinds.chain(self.world.tiles.iter().map(|tile| tile.art.name.as_str()));
                Err(error(
                    span,
                    format!("`{name}` is neither a tile nor an actor"),
                    guess(name, known, hint),
                ))
            }
        }
    }

    fn in_legend(&self, declared: &ast::Art, character: char, span: Span) -> Imported<Meaning> {
        let entry = self.legend(declared).find(|(key, name)| {
            key.text.starts_with(character) && msxc_assets::Colour::named(&name.text).is_none()
        });
        Ok(match entry {
            Some((_, name)) => {
                self.meaning(&name.text, name.span, "a map's legend names tiles and actors")?
            }
            None if matches!(character, '.' | ' ') => Meaning::Tile(EMPTY),
            None => {
                return Err(error(
                    span,
                    format!("`{character}` is not in the legend"),
                    format!("add `legend '{character}' NAME`, naming a tile or an actor"),
                ));
            }
        })
    }

    fn written(&self, declared: &ast::Art, rows: &[(Span, Vec<(char, Span)>)]) -> Imported<Grid> {
        let Some((first, width)) = rows.first().map(|(span, row)| (*span, row.len())) else {
            return Err(error(
                declared.name.span,
                "this map has no rows",
                "write them between `{` and `}`, or name a file after `from`",
            ));
        };
        let mut meanings = BTreeMap::new();
        let mut look_up = |character: char, span| -> Imported<Meaning> {
            if let Some(&known) = meanings.get(&character) {
                return Ok(known);
            }
            let meaning = self.in_legend(declared, character, span)?;
            meanings.insert(character, meaning);
            Ok(meaning)
        };
        let ground = if let Meaning::Tile(tile) = look_up('.', first)? { tile } else { EMPTY };
        let (mut tiles, mut actors) = (Vec::new(), Vec::new());
        for (y, (span, row)) in rows.iter().enumerate() {
            if row.len() != width {
                return Err(rows::uneven(
                    *span,
                    first,
                    format!("{} characters (it is row {y})", row.len()),
                    width.to_string(),
                ));
            }
            for (x, &(character, span)) in row.iter().enumerate() {
                tiles.push(
                    &self.world.tiles[match look_up(character, span)? {
                        Meaning::Tile(tile) => tile,
                        Meaning::Actor(kind) => {
                            actors.push((kind, x, y));
                            ground
                        }
                    }],
                );
            }
        }
        let (across, down) = tiles
            .iter()
            .fold((1, 1), |most, tile| (tile.columns().max(most.0), tile.rows().max(most.1)));
        if let Some(odd) =
            tiles.iter().find(|tile| across % tile.columns() > 0 || down % tile.rows() > 0)
        {
            let message = format!(
                "`{}` cannot fill the {}x{} pixels of a character of this map",
                odd.art.name,
                across * 8,
                down * 8
            );
            return Err(error(
                declared.name.span,
                message,
                "each character is as large as the largest tile, and smaller tiles repeat",
            ));
        }
        let size = (width * across, rows.len() * down);
        check_area(size, declared.name.span)?;
        let cell = |at: usize| {
            let (column, row) = (at % size.0, at / size.0);
            tiles[row / down * width + column / across].cell(column, row)
        };
        let placing = |(kind, x, y)| Placing {
            kind,
            x: x * across * 8,
            y: y * down * 8,
            properties: Properties::new(),
        };
        Ok(Grid {
            size,
            cells: (0..size.0 * size.1).map(cell).collect(),
            placings: actors.into_iter().map(placing).collect(),
            ground,
        })
    }

    fn tiled(&mut self, path: &str, span: Span) -> Imported<Grid> {
        let map = load_map(self.world.files, path).map_err(|fault| fault.at(span))?;
        let (across, down) = (map.tile_width / 8, map.tile_height / 8);
        let size = (map.width * across, map.height * down);
        check_area(size, span)?;
        let mut looks = Vec::new();
        for (number, look) in map.tiles.into_iter().enumerate() {
            let (class, (art, tags)) = (look.class.clone(), art_and_tags(look, span));
            if let Some(fault) =
                art.frames.iter().find_map(|frame| msxc_assets::pack_tiles(frame).err())
            {
                let at = map.cells.iter().position(|&cell| cell == Some(number)).unwrap_or(0);
                return Err(fault
                    .in_file(&format!("{path}, the tile at {}, {}", at % map.width, at / map.width))
                    .at(span)
                    .into());
            }
            let declared = self.declared.contains_key(class.as_str());
            let alike = |known: &Art, known_tags: &[String]| {
                (known.width(), known.height()) == (art.width(), art.height())
                    && (declared || known_tags == tags)
            };
            let known = self
                .world
                .tiles
                .iter()
                .position(|known| known.art.name == class && alike(&known.art, &known.tags));
            let tile = match known {
                Some(tile) => tile,
                None => self.add_tile(art.clone(), Vec::new())?,
            };
            let own = &mut self.world.tiles[tile].tags;
            let fresh: Vec<_> = tags.into_iter().filter(|tag| !own.contains(tag)).collect();
            own.extend(fresh);
            looks.push(self.add_cells(tile, &art).map_err(|fault| fault.in_file(path).at(span))?);
        }
        let cell = |at: usize| {
            let (column, row) = (at % size.0, at / size.0);
            map.cells[row / down * map.width + column / across]
                .map_or(EMPTY, |look| looks[look][row % down * across + column % across])
        };
        let cells = (0..size.0 * size.1).map(cell).collect();
        for (art, tags) in map.spares.into_iter().map(|look| art_and_tags(look, span)) {
            // A tile set may also hold pictures of actors, which need not keep the rules of tiles.
            let name = art.name.as_str();
            let is_taken = self.declared.contains_key(name)
                || self.program.names.contains_key(name)
                || self.world.tiles.iter().any(|tile| tile.art.name == name);
            if !is_taken && art.frames.iter().all(|frame| msxc_assets::pack_tiles(frame).is_ok()) {
                self.add_tile(art, tags)?;
            }
        }
        let placings = self.objects(map.objects, size, path, span)?;
        Ok(Grid { size, cells, placings, ground: EMPTY })
    }

    fn objects(
        &self,
        objects: Vec<Object>,
        size: Size,
        path: &str,
        span: Span,
    ) -> Imported<Vec<Placing>> {
        let mut placings = Vec::new();
        for object in objects.into_iter().filter(|object| !object.class.is_empty()) {
            let hint = format!(
                "{path} has an object of this class: declare `actor {} {{ }}`",
                object.class
            );
            let Meaning::Actor(kind) = self.meaning(&object.class, span, &hint)? else {
                return Err(error(
                    span,
                    format!("the object `{}` of {path} is a tile", object.class),
                    "put tiles in a tile layer",
                ));
            };
            let inside = |pixel: i32, cells: usize| {
                usize::try_from(pixel).ok().filter(|&pixel| pixel < cells * 8)
            };
            let Some((x, y)) = inside(object.x, size.0).zip(inside(object.y, size.1)) else {
                let message = format!(
                    "{path} has a `{}` outside the map, at {}, {}",
                    object.class, object.x, object.y
                );
                return Err(error(span, message, "move its top left corner inside"));
            };
            placings.push(Placing { kind, x, y, properties: object.properties });
        }
        Ok(placings)
    }
}
