//! Assembles the firmware, and packs its font from text art.

#![expect(clippy::disallowed_methods, reason = "a build script")]

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const PARTS: [&str; 8] =
    ["entries", "work_area", "boot", "slots", "video", "console", "input", "sound"];
const GLYPHS_IN_BAND: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=firmware");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut source = String::new();
    for part in PARTS {
        source += &fs::read_to_string(format!("firmware/{part}.asm"))?;
    }
    let image = msxc_z80::assemble("firmware", &source).map_err(|error| error.to_string())?;
    fs::write(out.join("firmware.bin"), image.bytes)?;
    fs::write(out.join("font.bin"), pack_font(&fs::read_to_string("firmware/font.txt")?))?;
    Ok(())
}

fn pack_font(art: &str) -> Vec<u8> {
    let bits = |row: &str| row.bytes().fold(0, |bits, pixel| bits << 1 | u8::from(pixel == b'#'));
    let rows: Vec<Vec<u8>> = art
        .lines()
        .filter(|line| line.starts_with(['.', '#']))
        .map(|line| line.split_whitespace().map(bits).collect())
        .collect();
    rows.chunks(8)
        .flat_map(|band| (0..GLYPHS_IN_BAND).flat_map(|n| band.iter().map(move |row| row[n])))
        .collect()
}
