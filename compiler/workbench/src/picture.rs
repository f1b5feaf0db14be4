//! The screen as PNG files.

use std::io::Cursor;

use msxc_emu::{HEIGHT, PALETTE, Picture, WIDTH};

const GUTTER: usize = 8;
const BLACK: u8 = 1;
const RED: u8 = 8;
const GRAY: u8 = 14;

/// Rows of `width` colour indices as a PNG, each pixel `scale` times its size.
pub fn png(pixels: &[u8], width: usize, scale: usize) -> Vec<u8> {
    let mut file = Vec::new();
    let height = pixels.len() / width;
    let mut encoder = png::Encoder::new(&mut file, (width * scale) as u32, (height * scale) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(PALETTE.as_flattened());
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&enlarged(pixels, width, scale)))
        .expect("the picture fits its header, and memory takes any write");
    file
}

pub(crate) fn enlarged(pixels: &[u8], width: usize, scale: usize) -> Vec<u8> {
    if scale == 1 {
        return pixels.to_vec();
    }
    let widen =
        |row: &[u8]| row.iter().flat_map(|&pixel| [pixel].repeat(scale)).collect::<Vec<_>>();
    pixels.chunks(width).flat_map(|row| widen(row).repeat(scale)).collect()
}

/// Reads a screen back, however a tool has since encoded it.
pub fn read_png(file: &[u8]) -> Result<Picture, String> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    if (width as usize, height as usize) != (WIDTH, HEIGHT) {
        return Err(format!(
            "it is {width} by {height} pixels, and the screen is {WIDTH} by {HEIGHT}"
        ));
    }
    let samples = reader.output_color_type().0.samples();
    let mut bytes = vec![0; WIDTH * HEIGHT * samples];
    reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
    let index = |pixel: &[u8]| {
        let rgb = if samples < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
        let index = PALETTE.iter().rposition(|&colour| colour == rgb);
        index.map(|index| index as u8).ok_or_else(|| "it has colours that an MSX lacks".to_owned())
    };
    bytes.chunks(samples).map(index).collect::<Result<_, _>>().map(Picture)
}

/// Side by side: what was expected, what was seen, and in red where they differ.
pub(crate) fn comparison(expected: &Picture, actual: &Picture) -> Vec<u8> {
    let mut pixels = Vec::new();
    for (expected, actual) in expected.0.chunks(WIDTH).zip(actual.0.chunks(WIDTH)) {
        let differences =
            expected.iter().zip(actual).map(|(a, b)| if a == b { BLACK } else { RED });
        pixels.extend([expected, &[GRAY; GUTTER], actual, &[GRAY; GUTTER]].concat());
        pixels.extend(differences);
    }
    png(&pixels, 3 * WIDTH + 2 * GUTTER, 2)
}
