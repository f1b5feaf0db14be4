//! Pictures, fonts and maps, imported and packed for the video chip.

mod compress;
mod error;
mod font;
mod import;
mod palette;
mod picture;
mod raster;
mod shape;
mod sprites;
mod tiles;

pub use compress::compress;
pub use error::{Error, Result};
pub use font::glyph;
pub use import::{
    Frame, Map, MapTile, Object, Properties, Property, Sheet, Tag, load_map, load_picture,
    load_sheet,
};
pub use palette::Colour;
pub use picture::Picture;
pub use raster::Point;
pub use shape::ShapeError;
pub use sprites::{Layer, SpriteSize, pack_sprite};
pub use tiles::{PATTERNS, Tile, pack_tiles};
