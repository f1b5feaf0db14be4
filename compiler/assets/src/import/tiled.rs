//! Tiled maps, with their layers flattened into one grid of distinct tiles.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};

use msxc_source::Files;
use tiled::{LayerType, ObjectAlignment, ObjectShape, PropertyValue, Tileset};

use super::{Frame, check_size, load_picture, png, read, ticks, tiled_limits};
use crate::{Colour, Error, Picture, Result};

const LARGEST_TILE: u32 = 64;
/// The library reads a file again only for each other folder that names it, or in a circle.
const MOST_READS_OF_A_FILE: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Bool(bool),
    Integer(i32),
    Fraction(f32),
    Text(String),
}

pub type Properties = BTreeMap<String, Property>;

/// One look of a cell: the tiles of all its layers, flipped and laid over each other.
#[derive(Clone, Debug, PartialEq)]
pub struct MapTile {
    /// More than one if the tile is animated.
    pub frames: Vec<Frame>,
    /// The uppermost class that any of them has.
    pub class: String,
    /// Those of all of them; an upper layer's win.
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub name: String,
    pub class: String,
    /// The top left corner in pixels, for tile objects too.
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// In cells.
    pub width: usize,
    pub height: usize,
    /// In pixels: multiples of 8.
    pub tile_width: usize,
    pub tile_height: usize,
    pub tiles: Vec<MapTile>,
    /// A tile of each class that is in a tile set and not on the map, if it can be drawn there.
    pub spares: Vec<MapTile>,
    /// Numbers in `tiles`, in reading order.
    pub cells: Vec<Option<usize>>,
    pub objects: Vec<Object>,
    pub properties: Properties,
}

/// A tile as one layer places it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    tileset: usize,
    id: u32,
    /// Diagonal, horizontal and vertical: the order in which they apply.
    flips: [bool; 3],
}

/// Reads a TMX file with the tile sets, templates and pictures that it names. Hidden layers and
/// objects are left out.
pub fn load_map(files: &dyn Files, path: &str) -> Result<Map> {
    let source = parse(files, path)?;
    flatten(files, &source).map_err(|error| error.in_file(path))
}

fn parse(files: &dyn Files, path: &str) -> Result<tiled::Map> {
    let (refusal, opened) = (RefCell::new(None), RefCell::new(Vec::new()));
    let open = |path: &Path| {
        let path = normalised(path);
        opened.borrow_mut().push(path.clone());
        let bytes =
            if opened.borrow().iter().filter(|it| **it == path).count() > MOST_READS_OF_A_FILE {
                Err(Error::new("its templates and tile sets name each other in a circle"))
            } else {
                read(files, &path).and_then(|xml| tiled_limits::check(&xml).map(|()| xml))
            };
        bytes.map(Cursor::new).map_err(|error| {
            refusal.replace(Some(error.in_file(&path)));
            io::Error::from(io::ErrorKind::InvalidData)
        })
    };
    tiled::Loader::with_reader(open).load_tmx_map(path).map_err(|error| {
        let unreadable = || Error::new(format!("this is not a Tiled map in XML (.tmx): {error}"));
        refusal.take().unwrap_or_else(|| unreadable().in_file(path))
    })
}

/// `path` as `Files` wants it: with `/`, and with no folder entered only to leave it.
fn normalised(path: &Path) -> String {
    let mut kept = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if kept.file_name().is_some() => _ = kept.pop(),
            _ => kept.push(part),
        }
    }
    kept.to_string_lossy().replace('\\', "/")
}

fn flatten(files: &dyn Files, source: &tiled::Map) -> Result<Map> {
    if source.orientation != tiled::Orientation::Orthogonal {
        return Err(Error::new(format!("the map is {}", source.orientation))
            .hint("set its orientation to Orthogonal"));
    }
    let sides = [source.tile_width, source.tile_height];
    if sides.iter().any(|side| side % 8 != 0 || !(8..=LARGEST_TILE).contains(side)) {
        return Err(Error::new(format!("its tiles are {}x{} pixels", sides[0], sides[1]))
            .hint(format!("each side must be a multiple of 8, up to {LARGEST_TILE}")));
    }
    let mut map = Map {
        width: source.width as usize,
        height: source.height as usize,
        tile_width: source.tile_width as usize,
        tile_height: source.tile_height as usize,
        tiles: Vec::new(),
        spares: Vec::new(),
        cells: Vec::new(),
        objects: Vec::new(),
        properties: properties(&source.properties),
    };
    let mut layers = Vec::new();
    gather(source.layers().collect(), (0.0, 0.0), &mut layers, &mut map.objects)?;

    let mut painter = Painter { files, source, pictures: HashMap::new(), frames_painted: 0 };
    let mut numbers = HashMap::new();
    for at in 0..map.width * map.height {
        let (x, y) = ((at % map.width) as i32, (at / map.width) as i32);
        let tiles = layers.iter().filter_map(|layer| layer.get_tile(x, y));
        let stack: Vec<_> = tiles
            .map(|tile| Placed {
                tileset: tile.tileset_index(),
                id: tile.id(),
                flips: [tile.flip_d, tile.flip_h, tile.flip_v],
            })
            .collect();
        if !stack.is_empty() && !numbers.contains_key(&stack) {
            map.tiles.push(painter.tile(&stack).map_err(|error| Error {
                message: format!("column {x}, row {y}: {}", error.message),
                ..error
            })?);
            numbers.insert(stack.clone(), numbers.len());
        }
        map.cells.push(numbers.get(&stack).copied());
    }
    let mut unplaced = BTreeMap::new();
    for (tileset, set) in source.tilesets().iter().enumerate() {
        for (id, tile) in set.tiles().filter(|(_, tile)| !tile.user_type.is_empty()) {
            let first = unplaced.entry(tile.user_type.clone()).or_insert((tileset, id));
            *first = (tileset, id).min(*first);
        }
    }
    map.tiles.iter().for_each(|tile| _ = unplaced.remove(&tile.class));
    let paint = |(tileset, id)| painter.tile(&[Placed { tileset, id, flips: [false; 3] }]).ok();
    map.spares = unplaced.into_values().filter_map(paint).collect();
    Ok(map)
}

/// Collects the tile layers from the bottom up, and the objects, through any groups.
fn gather<'map>(
    layers: Vec<tiled::Layer<'map>>,
    offset: (f32, f32),
    tile_layers: &mut Vec<tiled::TileLayer<'map>>,
    objects: &mut Vec<Object>,
) -> Result<()> {
    for layer in layers.into_iter().filter(|layer| layer.visible) {
        let offset = (offset.0 + layer.offset_x, offset.1 + layer.offset_y);
        match layer.layer_type() {
            LayerType::Tiles(tiles) if offset == (0.0, 0.0) => tile_layers.push(tiles),
            LayerType::Objects(found) => {
                objects
                    .extend(found.objects().filter(|it| it.visible).map(|it| object(it, offset)));
            }
            LayerType::Group(group) => {
                gather(group.layers().collect(), offset, tile_layers, objects)?
            }
            LayerType::Tiles(_) | LayerType::Image(_) => {
                let name = &layer.name;
                return Err(Error::new(format!(
                    "the layer `{name}` is not tiles on the map's grid"
                ))
                .hint(
                    "a tile layer can have no offset; hide an image layer that is only a guide",
                ));
            }
        }
    }
    Ok(())
}

fn object(source: tiled::Object, offset: (f32, f32)) -> Object {
    let (width, height) = match source.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => (width, height),
        _ => (0.0, 0.0),
    };
    let (mut class, mut all_properties, mut anchor) =
        (String::new(), Properties::new(), (0.0, 0.0));
    if let Some(placed) = source.get_tile() {
        anchor = tile_anchor(placed.get_tileset().object_alignment);
        if let Some(tile) = placed.get_tile() {
            (class, all_properties) = (tile.user_type.clone(), properties(&tile.properties));
        }
    }
    all_properties.extend(properties(&source.properties));
    Object {
        name: source.name.clone(),
        class: if source.user_type.is_empty() { class } else { source.user_type.clone() },
        x: (source.x + offset.0 - width * anchor.0).round() as i32,
        y: (source.y + offset.1 - height * anchor.1).round() as i32,
        width: width.round() as i32,
        height: height.round() as i32,
        properties: all_properties,
    }
}

/// The point of a tile object that its position gives, in fractions of its size.
fn tile_anchor(alignment: ObjectAlignment) -> (f32, f32) {
    match alignment {
        ObjectAlignment::TopLeft => (0.0, 0.0),
        ObjectAlignment::Top => (0.5, 0.0),
        ObjectAlignment::TopRight => (1.0, 0.0),
        ObjectAlignment::Left => (0.0, 0.5),
        ObjectAlignment::Center => (0.5, 0.5),
        ObjectAlignment::Right => (1.0, 0.5),
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => (0.0, 1.0),
        ObjectAlignment::Bottom => (0.5, 1.0),
        ObjectAlignment::BottomRight => (1.0, 1.0),
    }
}

/// Colours, lists and nested classes mean nothing to a game, and are left out.
fn properties(source: &tiled::Properties) -> Properties {
    let converted = source.iter().filter_map(|(name, value)| {
        let value = match value {
            PropertyValue::BoolValue(value) => Property::Bool(*value),
            PropertyValue::IntValue(value) => Property::Integer(*value),
            PropertyValue::ObjectValue(id) => Property::Integer(*id as i32),
            PropertyValue::FloatValue(value) => Property::Fraction(*value),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
                Property::Text(text.clone())
            }
            _ => return None,
        };
        Some((name.clone(), value))
    });
    converted.collect()
}

struct Painter<'a> {
    files: &'a dyn Files,
    source: &'a tiled::Map,
    pictures: HashMap<PathBuf, Picture>,
    frames_painted: usize,
}

impl Painter<'_> {
    /// The uppermost animated tile sets the pace, and the others step along with it.
    fn tile(&mut self, stack: &[Placed]) -> Result<MapTile> {
        let size = (self.source.tile_width as usize, self.source.tile_height as usize);
        let mut tile =
            MapTile { frames: vec![], class: String::new(), properties: Properties::new() };
        let (mut layers, mut pace) = (Vec::new(), vec![None]);
        for placed in stack {
            let tileset = &self.source.tilesets()[placed.tileset];
            let data = tileset.get_tile(placed.id).ok_or_else(|| missing(tileset, placed.id))?;
            if !data.user_type.is_empty() {
                tile.class.clone_from(&data.user_type);
            }
            tile.properties.extend(properties(&data.properties));
            let mut ids = vec![placed.id];
            if let Some(frames) = data.animation.as_ref().filter(|frames| !frames.is_empty()) {
                (ids, pace) = frames.iter().map(|it| (it.tile_id, ticks(it.duration))).unzip();
            }
            layers.push((placed, ids));
        }
        self.frames_painted += pace.len() * stack.len();
        check_size(size.0, size.1, self.frames_painted)?;
        for (step, ticks) in pace.into_iter().enumerate() {
            let mut picture = Picture::new(size.0, size.1, Colour::TRANSPARENT);
            for (at, (placed, ids)) in layers.iter().enumerate() {
                let layer = self.picture(Placed { id: ids[step % ids.len()], ..**placed }, size)?;
                // The lowest keeps its place in the tile set's picture, which errors then name.
                if at == 0 { picture = layer } else { picture.paste(&layer, 0, 0) }
            }
            tile.frames.push(Frame { picture, ticks });
        }
        Ok(tile)
    }

    fn picture(&mut self, placed: Placed, size: (usize, usize)) -> Result<Picture> {
        let tileset = &self.source.tilesets()[placed.tileset];
        let data = tileset.get_tile(placed.id).ok_or_else(|| missing(tileset, placed.id))?;
        let (image, area) = match (&tileset.image, &data.image, &data.image_rect) {
            (_, Some(image), Some(area)) => {
                (image, [area.x, area.y, area.width, area.height].map(|n| n.max(0) as usize))
            }
            (Some(image), ..) => (image, area_in_sheet(tileset, placed.id)),
            _ => return Err(missing(tileset, placed.id)),
        };
        let [left, top, width, height] = area;
        let [diagonal, horizontal, vertical] = placed.flips;
        if size != if diagonal { (height, width) } else { (width, height) } {
            let name = &tileset.name;
            return Err(Error::new(format!(
                "a tile of `{name}` is not the size of the map's cells"
            )));
        }
        let sheet = self.sheet(image)?;
        if left + width > sheet.width() || top + height > sheet.height() {
            return Err(missing(tileset, placed.id));
        }
        let mut picture = sheet.crop(left, top, width, height);
        let flips = [Picture::transposed, Picture::mirrored, Picture::flipped];
        for (flip, _) in flips.iter().zip([diagonal, horizontal, vertical]).filter(|it| it.1) {
            picture = flip(&picture);
        }
        Ok(picture)
    }

    fn sheet(&mut self, image: &tiled::Image) -> Result<&Picture> {
        if !self.pictures.contains_key(&image.source) {
            let path = normalised(&image.source);
            let picture = match image.transparent_colour {
                None => load_picture(self.files, &path)?,
                Some(key) => read(self.files, &path)
                    .and_then(|bytes| png::read(&bytes, Some([key.red, key.green, key.blue])))
                    .map_err(|error| error.in_file(&path))?,
            };
            self.pictures.insert(image.source.clone(), picture);
        }
        Ok(&self.pictures[&image.source])
    }
}

/// Left, top, width and height.
fn area_in_sheet(tileset: &Tileset, id: u32) -> [usize; 4] {
    let Tileset { margin, spacing, tile_width, tile_height, columns, .. } = *tileset;
    let start = |index: u32, side: u32| {
        index.saturating_mul(side.saturating_add(spacing)).saturating_add(margin)
    };
    let (column, row) = (id % columns.max(1), id / columns.max(1));
    [start(column, tile_width), start(row, tile_height), tile_width, tile_height]
        .map(|n| n as usize)
}

fn missing(tileset: &Tileset, id: u32) -> Error {
    Error::new(format!("the tile set `{}` has no tile {id}", tileset.name))
        .hint("if its picture has changed size, open the map in Tiled and save it again")
}
