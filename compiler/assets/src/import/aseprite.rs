//! Aseprite files: the visible layers of each frame, with durations and tags.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};

use super::{Frame, Sheet, Tag, check_size, from_rgba, ticks};
use crate::{Error, Result};

const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;

pub fn read(bytes: &[u8]) -> Result<Sheet> {
    check_layers(bytes)?;
    let file = AsepriteFile::load(bytes).map_err(|_| damaged())?;
    let (width, height) = (usize::from(file.size().0), usize::from(file.size().1));
    check_size(width, height, file.frames.len())?;
    check_cels(&file)?;

    let shown = LayerSelection::Mask(shown_layers(&file.file.layers));
    let mut frames = Vec::new();
    for (number, frame) in file.frames.iter().enumerate() {
        let mut rgba = vec![[0; 4]; width * height];
        file.render_frame(number, rgba.as_flattened_mut(), &shown).map_err(|_| damaged())?;
        let picture = from_rgba(width, height, |x, y| rgba[y * width + x]);
        frames.push(Frame { picture, ticks: ticks(frame.duration.into()) });
    }
    let tags = file.tags.iter().map(|it| tag(it, frames.len())).collect::<Result<_>>()?;
    Ok(Sheet { frames, tags })
}

fn damaged() -> Error {
    Error::new("this is not a whole Aseprite file")
}

/// The library takes for granted that a cel's layer exists, and cannot read tilemaps.
fn check_layers(bytes: &[u8]) -> Result<()> {
    let raw = parse_raw_file(bytes).map_err(|_| damaged())?;
    let mut layers = 0;
    for chunk in raw.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Layer(layer) if layer.layer_type == LayerType::Tilemap => {
                return Err(Error::new(format!("the layer `{}` is a tilemap", layer.name))
                    .hint("convert it to a normal layer; maps come from Tiled"));
            }
            Chunk::Layer(
                LayerChunk { layer_type: LayerType::Unknown(_), .. }
                | LayerChunk { blend_mode: BlendMode::Unknown(_), .. },
            ) => {
                return Err(damaged());
            }
            Chunk::Layer(_) => layers += 1,
            Chunk::Cel(cel) if usize::from(cel.layer_index) >= layers => return Err(damaged()),
            _ => {}
        }
    }
    check_size(layers, raw.frames.len(), 1).map_err(|_| damaged())
}

/// It also takes for granted that every cel can be unpacked.
fn check_cels(file: &AsepriteFile) -> Result<()> {
    let mut all_pixels = 1;
    for cel in file.frames.iter().flat_map(|frame| &frame.cels) {
        let pixels = usize::from(cel.size.0) * usize::from(cel.size.1);
        all_pixels += pixels;
        check_size(all_pixels, 1, 1)?;
        let image = &file.images[cel.image_index];
        let raw_bytes = file.file.header.color_depth.pixel_size().map(|size| size * pixels);
        if !image.compressed && Some(image.data.len()) != raw_bytes {
            return Err(damaged());
        }
        file.load_image(cel.image_index, &mut vec![0; 4 * pixels]).map_err(|_| damaged())?;
    }
    Ok(())
}

/// A layer is shown if it is visible, is not a reference, and is in no hidden group.
fn shown_layers(layers: &[LayerChunk]) -> Vec<bool> {
    let mut hidden_from = None;
    let is_shown = |layer: &LayerChunk| {
        hidden_from = hidden_from.filter(|&level| layer.child_level > level);
        if layer.flags.bits() & (VISIBLE | REFERENCE) != VISIBLE {
            hidden_from.get_or_insert(layer.child_level);
        }
        hidden_from.is_none()
    };
    layers.iter().map(is_shown).collect()
}

fn tag(tag: &loader::Tag, frame_count: usize) -> Result<Tag> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    if tag.range.is_empty() || usize::from(*tag.range.end()) >= frame_count {
        return Err(damaged());
    }
    let mut frames: Vec<usize> = tag.range.clone().map(usize::from).collect();
    if matches!(tag.direction, Reverse | PingPongReverse) {
        frames.reverse();
    }
    if matches!(tag.direction, PingPong | PingPongReverse) {
        let way_back: Vec<_> = frames[1..].iter().rev().skip(1).copied().collect();
        frames.extend(way_back);
    }
    Ok(Tag { name: tag.name.clone(), frames })
}
