use msxc_link::Mapper;

use crate::banks::{far_data, filler};
use crate::rig::Setup;

/// Noise, fills, short patterns and distant repeats, each of many lengths.
fn sample(seed: u64, size: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![random.u8(..)];
    while bytes.len() < size {
        let length = 1 + (random.usize(..600) >> random.u32(..9));
        let farthest = [0, 1, 40, bytes.len()][random.usize(..4)].min(bytes.len());
        let distance = random.usize(farthest.min(1)..=farthest);
        for _ in 0..length {
            bytes.push(bytes.get(bytes.len() - distance).copied().unwrap_or(random.u8(..)));
        }
    }
    bytes.truncate(size);
    bytes
}

#[test]
fn packed_data_comes_back_in_ram_and_in_vram() {
    let shapes = [None, Some(Mapper::Ascii16), Some(Mapper::Konami)].into_iter().cycle();
    for ((seed, size), mapper) in
        (0..).zip([1, 2, 33, 700, 3000, 3000, 3000, 3000, 3000]).zip(shapes)
    {
        let bytes = sample(seed, size);
        let packed = zx0::Compressor::new().quick_mode(true).compress(&bytes).output;
        // In a MegaROM the packed data lies across the end of a bank.
        let sections = vec![far_data("packed", packed), filler(0x3F00)];
        let keep = &["unpack", "unpack_to_vram", "vram_fill", "packed", "filler"];
        let assembly = "variable buffer 3001";
        let mut rig = Setup { keep, assembly, sections, mapper, ..Setup::default() }.boot();
        let expected = [bytes, vec![0]].concat();
        rig.call("unpack", &[rig.address("packed"), rig.address("buffer")]);
        assert_eq!(rig.read("buffer", size + 1), expected, "seed {seed}");
        rig.call("vram_fill", &[0x2000, 0x1000, 0]);
        rig.call("unpack_to_vram", &[rig.address("packed"), 0x2000]);
        assert_eq!(rig.machine.video().vram[0x2000..=0x2000 + size], expected, "seed {seed}");
    }
}
