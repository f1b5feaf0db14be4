//! Art from the files that artists save.

mod aseprite;
mod png;
mod sc2;
mod tiled;
mod tiled_limits;

use std::collections::HashMap;

use msxc_source::Files;

use crate::{Colour, Error, Picture, Result};
pub use tiled::{Map, MapTile, Object, Properties, Property, load_map};

const MOST_FILE_BYTES: usize = 16 << 20;
/// In all the frames of one file.
const MOST_PIXELS: usize = 4096 * 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub picture: Picture,
    /// Sixtieths of a second, where the file says.
    pub ticks: Option<u16>,
}

/// A named animation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// In the order that they play.
    pub frames: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// At least one, and all of one size.
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
}

/// Reads a PNG, Aseprite or SC2 file. Only Aseprite's have more than one frame.
pub fn load_sheet(files: &dyn Files, path: &str) -> Result<Sheet> {
    let still = |picture| Sheet { frames: vec![Frame { picture, ticks: None }], tags: Vec::new() };
    let sheet = match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "png" => read(files, path).and_then(|bytes| png::read(&bytes, None)).map(still),
        "sc2" | "grp" => read(files, path).and_then(|bytes| sc2::read(&bytes)).map(still),
        "ase" | "aseprite" => read(files, path).and_then(|bytes| aseprite::read(&bytes)),
        _ => Err(Error::new("this kind of picture is not supported")
            .hint("save it as .png, .aseprite or .sc2")),
    };
    sheet.map_err(|error| error.in_file(path))
}

/// The first frame of a file.
pub fn load_picture(files: &dyn Files, path: &str) -> Result<Picture> {
    Ok(load_sheet(files, path)?.frames.swap_remove(0).picture)
}

fn read(files: &dyn Files, path: &str) -> Result<Vec<u8>> {
    let bytes = files.read(path).map_err(|error| Error::new(format!("cannot be read: {error}")))?;
    if bytes.len() > MOST_FILE_BYTES {
        return Err(Error::new("the file is larger than the limit of 16 MB"));
    }
    Ok(bytes)
}

fn check_size(width: usize, height: usize, frames: usize) -> Result<()> {
    match width.saturating_mul(height).saturating_mul(frames) {
        0 => Err(Error::new("the picture is empty")),
        1..=MOST_PIXELS => Ok(()),
        pixels => Err(Error::new(format!(
            "it has {pixels} pixels, and the limit is {MOST_PIXELS} (4096x4096)"
        ))),
    }
}

/// Matches each colour to the palette. A pixel that is less than half opaque is transparent.
fn from_rgba(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Picture {
    let (mut matched, mut last) = (HashMap::new(), ([0; 4], Colour::TRANSPARENT));
    Picture::from_fn(width, height, |x, y| {
        let rgba @ [red, green, blue, alpha] = pixel(x, y);
        if rgba != last.0 {
            let rgb = [red, green, blue];
            let opaque = *matched.entry(rgb).or_insert_with(|| Colour::nearest(rgb));
            last = (rgba, if alpha < 128 { Colour::TRANSPARENT } else { opaque });
        }
        last.1
    })
}

fn ticks(milliseconds: u32) -> Option<u16> {
    Some((milliseconds.saturating_mul(6).saturating_add(50) / 100).clamp(1, 0xFFFF) as u16)
}
