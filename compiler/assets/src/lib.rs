//! Pictures, fonts and maps, imported and packed for the video chip.

mod error;
mod font;
mod palette;
mod picture;
mod raster;
mod shape;
mod sprites;
mod tiles;

pub use error::{Error, Result};
pub use font::glyph;
pub use palette::Colour;
pub use picture::Picture;
pub use raster::Point;
pub use shape::ShapeError;
pub use sprites::{Layer, SpriteSize, pack_sprite};
pub use tiles::{
    PATTERNS, SlidingMap, Third, Tile, TileSet, pack_shifted, pack_thirds, pack_tiles,
};
