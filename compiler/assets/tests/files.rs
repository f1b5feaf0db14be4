//! Importing files, which are built here.
#![allow(clippy::unwrap_used)]

mod built;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use base64::Engine;
use built::{aseprite, sc2, words, zlib};
use msxc_assets::*;
use msxc_source::Files;
use png::{BitDepth, ColorType};

type Folder = BTreeMap<String, Vec<u8>>;

fn folder(name: &str, bytes: &[u8]) -> Folder {
    BTreeMap::from([(name.to_owned(), bytes.to_vec())])
}

fn row(picture: &Picture, y: usize) -> String {
    (0..picture.width()).map(|x| format!("{:x}", picture.get(x, y).index())).collect()
}

fn png(size: (u32, u32), kind: ColorType, depth: BitDepth, palette: &[u8], data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

#[test]
fn every_kind_of_png_gives_palette_colours() {
    let msx: Vec<u8> = (0..16).flat_map(|index| Colour::new(index).rgb()).collect();
    let wide_red_and_white = [255, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255];
    for (kind, depth, palette, data, expected) in [
        (ColorType::Rgba, BitDepth::Eight, &[][..], &[9, 9, 9, 0, 0, 0, 250, 200][..], "04"),
        (ColorType::Rgb, BitDepth::Sixteen, &[], &wide_red_and_white, "8f"),
        (ColorType::Grayscale, BitDepth::One, &[], &[0x40], "1f"),
        (ColorType::Indexed, BitDepth::Two, &[0, 0, 0, 0, 255, 0], &[0x10], "12"),
        (ColorType::Indexed, BitDepth::Four, &msx, &[0x01], "01"),
    ] {
        let files = folder("a.PNG", &png((2, 1), kind, depth, palette, data));
        assert_eq!(row(&load_picture(&files, "a.PNG").unwrap(), 0), expected, "{kind:?}");
    }
}

#[test]
fn an_sc2_follows_its_names_in_each_third() {
    let files = folder("a.sc2", &sc2());
    assert_eq!(&row(&load_picture(&files, "a.sc2").unwrap(), 64)[7..17], "0888844440");
}

#[test]
fn aseprite_frames_are_their_visible_layers() {
    let sheet = load_sheet(&folder("a.ase", &aseprite()), "a.ase").unwrap();
    let frames: Vec<_> = sheet.frames.iter().map(|it| (row(&it.picture, 0), it.ticks)).collect();
    assert_eq!(frames, [("f0".into(), Some(6)), ("f8".into(), Some(3)), ("80".into(), Some(1))]);
    assert_eq!(sheet.tags, [Tag { name: "walk".into(), frames: vec![0, 1, 2, 1] }]);
}

const TILE_SET: &str = r#"<tileset name="art" tilewidth="8" tileheight="8" tilecount="2" columns="2">
 <image source="art.png" width="16" height="8" trans="000000"/>
 <tile id="0" type="wall"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1" type="gem"><animation><frame tileid="1" duration="100"/><frame tileid="0" duration="200"/></animation></tile>
</tileset>"#;

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8" infinite="0">
 <tileset firstgid="1" source="../art/art.tsx"/>
 <layer name="ground" width="4" height="1"><data encoding="csv">
1,2147483649,0,1
</data></layer>
 <group offsetx="0">
  <layer name="above" width="4" height="1"><data encoding="csv">0,0,0,2</data></layer>
  <layer name="notes" width="4" height="1" visible="0"><data encoding="csv">2,2,2,2</data></layer>
  <objectgroup offsetx="1">
   <object name="é" type="bat" x="3" y="4"><properties><property name="speed" type="int" value="2"/></properties><point/></object>
   <object gid="2" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </group>
</map>"#;

/// The wall is white at its left edge, and the gem red at its right.
fn tiled(map: &str) -> Folder {
    let mut pixels = [0; 16];
    (pixels[0], pixels[15]) = (1, 2);
    let palette = [0, 0, 0, 255, 255, 255, 255, 0, 0];
    let art = png((16, 8), ColorType::Indexed, BitDepth::Eight, &palette, &pixels.repeat(8));
    let files =
        [("maps/a.tmx", map.into()), ("art/art.tsx", TILE_SET.into()), ("art/art.png", art)];
    files.map(|(name, bytes)| (name.to_owned(), bytes)).into()
}

#[test]
fn a_tiled_map_is_flattened_with_flips_animations_and_objects() {
    let map = load_map(&tiled(MAP), "maps/a.tmx").unwrap();
    assert_eq!(map.cells, [Some(0), Some(1), None, Some(2)]);
    let looks =
        |tile: &MapTile| tile.frames.iter().map(|it| row(&it.picture, 0)).collect::<Vec<_>>();
    assert_eq!(looks(&map.tiles[1]), ["0000000f"]);
    assert_eq!(looks(&map.tiles[2]), ["f0000008", "f0000000"]);
    assert_eq!((&map.tiles[2].class[..], map.tiles[2].frames[1].ticks), ("gem", Some(12)));
    assert_eq!(map.tiles[2].properties["solid"], Property::Bool(true));
    let places: Vec<_> = map.objects.iter().map(|it| (&it.class[..], it.x, it.y)).collect();
    assert_eq!(places, [("bat", 4, 4), ("gem", 9, 0)]);
    assert_eq!(map.objects[0].properties["speed"], Property::Integer(2));
}

#[test]
fn a_map_is_the_same_however_it_was_saved() {
    let packed = base64::prelude::BASE64_STANDARD.encode(zlib(&words(&[0, 0, 0, 0, 0, 0, 2, 0])));
    let compressed =
        MAP.replace("csv\">0,0,0,2", &format!("base64\" compression=\"zlib\">\n {packed} "));
    for saved in [format!("\u{feff}{}", MAP.replace('\n', " \r\n")), compressed] {
        assert_eq!(load_map(&tiled(&saved), "maps/a.tmx"), load_map(&tiled(MAP), "maps/a.tmx"));
    }
}

#[test]
fn a_faulty_map_is_refused_with_its_cause() {
    let deep = format!("{}{}<group offsetx", "<group>".repeat(9999), "</group>".repeat(9999));
    for (old, new, words) in [
        ("infinite=\"0", "infinite=\"1", "maps/a.tmx: line 2: the map is infinite"),
        ("art.tsx", "gone.tsx", "art/gone.tsx: cannot be read"),
        ("0,0,0,2", "0,0", "line 8: the layer's data does not have its 4 cells"),
        ("0,0,0,2", "0,0,9,0", "column 2, row 0: the tile set `art` has no tile 8"),
        ("orthogonal", "isometric", "the map is isometric"),
        ("tilewidth=\"8", "tilewidth=\"12", "its tiles are 12x8 pixels"),
        ("tilewidth=\"8", "tilewidth=\"16", "not the size of the map's cells"),
        ("offsetx=\"0", "offsetx=\"3", "`above` is not tiles on the map's grid"),
        ("height=\"1\" tile", "height=\"99999999\" tile", "more than the limit"),
        ("<group offsetx", &deep, "nest more than 32 deep"),
        ("</map>", "", "cut short"),
    ] {
        let message = load_map(&tiled(&MAP.replace(old, new)), "maps/a.tmx").unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_template_that_uses_itself_is_refused() {
    let mut files = tiled(&MAP.replace("gid=\"2\"", "template=\"a.tx\""));
    files.insert("maps/a.tx".into(), br#"<template><object template="a.tx"/></template>"#.into());
    assert!(load_map(&files, "maps/a.tmx").unwrap_err().message.contains("in a circle"));
}

#[test]
fn a_faulty_picture_is_refused_with_its_cause() {
    let huge = png((8192, 4096), ColorType::Grayscale, BitDepth::One, &[], &vec![0; 1 << 22]);
    for (name, bytes, words) in [
        ("a.bmp", &[][..], "a.bmp: this kind of picture is not supported"),
        ("a.png", &huge, "the limit is 16777216"),
        ("a.png", &huge[..20], "not a whole PNG file"),
        ("a.ase", &aseprite()[..200], "not a whole Aseprite file"),
        ("a.sc2", &[0xFE, 0, 0, 0, 0, 0, 0, 1], "it has 1 of 14336 bytes"),
    ] {
        let message = load_picture(&folder(name, bytes), name).unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn damaged_files_give_art_or_an_error_that_names_a_file() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut clean = tiled(MAP);
    clean.insert("a.ase".into(), aseprite());
    for name in clean.keys() {
        for _ in 0..700 {
            let mut files = clean.clone();
            let bytes = files.get_mut(name).unwrap();
            let at = random.usize(..bytes.len());
            bytes[at] = match bytes[at] {
                b'0'..=b'9' => random.u8(b'0'..=b'9'),
                0..5 if random.bool() => random.u8(..5),
                _ => random.u8(..),
            };
            let error = match name.as_str() {
                "a.ase" => load_sheet(&files, name).err(),
                _ => load_map(&files, "maps/a.tmx").err(),
            };
            assert!(error.is_none_or(|error| error.message.contains(": ")));
        }
    }
}

#[derive(Default)]
struct Cache {
    kept: RefCell<BTreeMap<u64, Vec<u8>>>,
    stores: RefCell<usize>,
}

impl Files for Cache {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn neighbours(&self) -> Vec<String> {
        Vec::new()
    }

    fn recall(&self, key: u64) -> Option<Vec<u8>> {
        self.kept.borrow().get(&key).cloned()
    }

    fn remember(&self, key: u64, bytes: &[u8]) {
        *self.stores.borrow_mut() += 1;
        self.kept.borrow_mut().insert(key, bytes.to_vec());
    }
}

#[test]
fn compression_is_done_once_unless_its_result_was_damaged() {
    let (cache, plain) = (Cache::default(), MAP.as_bytes());
    let packed = compress(&cache, plain).unwrap();
    assert_eq!((compress(&cache, plain), *cache.stores.borrow()), (Some(packed.clone()), 1));
    for at in (0..packed.len() - 3).step_by(40) {
        cache.kept.borrow_mut().values_mut().for_each(|bytes| bytes[at] ^= 0x10);
        assert_eq!(compress(&cache, plain).as_ref(), Some(&packed));
    }
    assert_eq!(compress(&cache, b"too short to pay"), None);
}
