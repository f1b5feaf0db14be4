//! PNG pictures.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{check_size, from_rgba};
use crate::{Colour, Error, Picture, Result};

/// Pixels of the colour `key` are transparent.
pub fn read(bytes: &[u8], key: Option<[u8; 3]>) -> Result<Picture> {
    let damaged =
        |error: DecodingError| Error::new(format!("this is not a whole PNG file: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    let is_indexed = decoder.read_header_info().map_err(damaged)?.color_type == ColorType::Indexed;
    if !is_indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    check_size(width, height, 1)?;
    let mut data = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let layout = reader.next_frame(&mut data).map_err(damaged)?;

    let palette = palette(reader.info());
    let depth = layout.bit_depth as usize;
    Ok(from_rgba(layout.width as usize, layout.height as usize, |x, y| {
        let row = &data[y * layout.line_size..];
        let [red, green, blue, alpha] = match layout.color_type {
            ColorType::Indexed => {
                let index = (row[x * depth / 8] << (x * depth % 8)) >> (8 - depth);
                palette.get(usize::from(index)).copied().unwrap_or([0, 0, 0, 255])
            }
            ColorType::GrayscaleAlpha => [0, 0, 0, 1].map(|at| row[x * 2 + at]),
            _ => [0, 1, 2, 3].map(|at| row[x * 4 + at]),
        };
        [red, green, blue, if key == Some([red, green, blue]) { 0 } else { alpha }]
    }))
}

/// A palette that is the MSX's own, in order, has a transparent first entry even without alpha.
fn palette(info: &png::Info) -> Vec<[u8; 4]> {
    let colours = info.palette.as_deref().unwrap_or_default().as_chunks::<3>().0;
    let is_in_place = |at: u8| {
        colours.get(usize::from(at)).is_some_and(|&rgb| Colour::nearest(rgb).index() == at)
    };
    let unmarked: &[u8] = if (1..16).all(is_in_place) { &[0] } else { &[] };
    let alphas = info.trns.as_deref().unwrap_or(unmarked).iter().chain(std::iter::repeat(&255));
    colours
        .iter()
        .zip(alphas)
        .map(|(&[red, green, blue], &alpha)| [red, green, blue, alpha])
        .collect()
}
