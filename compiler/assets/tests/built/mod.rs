//! Artists' files, built byte by byte.

use std::io::Write;

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Blank but for the top line of the cell in column 1 of row 8.
pub fn sc2() -> Vec<u8> {
    let mut vram = vec![0; 0x3800];
    (vram[0x1800 + 257], vram[0x828], vram[0x2828]) = (5, 0xF0, 0x84);
    [&[0xFE, 0, 0, 0xFF, 0x37, 0, 0], &vram[..]].concat()
}

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Three frames of 2x1: a background that the later ones link to, a moving red dot, and a hidden group.
pub fn aseprite() -> Vec<u8> {
    let chunk = |kind, body: Vec<u8>| [words(&[body.len() as u16 + 6, 0, kind]), body].concat();
    let layer =
        |flags, kind, level| chunk(0x2004, words(&[flags, kind, level, 0, 0, 0, 255, 0, 0]));
    let cel = |layer, x, kind: u8, rest: Vec<u8>| {
        chunk(0x2005, [words(&[layer, x, 0]), vec![255, kind], vec![0; 8], rest].concat())
    };
    let dot = |layer, x, rgba: [u8; 4]| cel(layer, x, 2, [words(&[1, 1]), zlib(&rgba)].concat());
    let frame = |milliseconds, chunks: &[Vec<u8>]| {
        let (count, body) = (chunks.len() as u16, chunks.concat());
        [words(&[body.len() as u16 + 16, 0, 0xF1FA, count, milliseconds, 0, count, 0]), body]
            .concat()
    };
    let tag = [words(&[1, 0, 0, 0, 0, 0, 2]), vec![2], vec![0; 12], words(&[4]), b"walk".to_vec()];
    let (red, linked) = ([255, 0, 0, 255], cel(0, 0, 1, words(&[0])));
    let first = [
        layer(1, 0, 0),
        layer(1, 0, 0),
        layer(0, 1, 0),
        layer(1, 0, 1),
        chunk(0x2018, tag.concat()),
        dot(0, 0, [255; 4]),
        dot(3, 1, red),
    ];
    let frames = [
        frame(100, &first),
        frame(50, &[linked.clone(), dot(1, 1, red)]),
        frame(1, &[linked, dot(1, 0, red)]),
    ]
    .concat();
    let mut header = words(&[frames.len() as u16 + 128, 0, 0xA5E0, 3, 2, 1, 32]);
    header.resize(128, 0);
    [header, frames].concat()
}
