//! Tracker files, built byte by byte.

pub fn vgm(clock: u32, commands: &[u8], loop_at: usize) -> Vec<u8> {
    let mut bytes = vec![0; 0x80];
    let loop_offset = (0x80 + loop_at - 0x1C) as u32;
    for (at, value) in [(0x08, 0x151), (0x1C, loop_offset), (0x34, 0x80 - 0x34), (0x74, clock)] {
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
    bytes[..4].copy_from_slice(b"Vgm ");
    [&bytes, commands, &[0x66]].concat()
}

pub fn two_notes(clock: u32, wait: u8) -> Vec<u8> {
    let first = [0xA0, 7, 0x3E, 0xA0, 0, 100, 0xA0, 8, 15, wait];
    vgm(clock, &[&first[..], &[0xA0, 0, 200, wait, wait]].concat(), first.len())
}

/// Two positions of two rows at speed 2, looping to the second. Only channel A sounds.
pub fn pt3(rows: &[u8]) -> Vec<u8> {
    let mut bytes = b"ProTracker 3.6".to_vec();
    bytes.resize(99, b' ');
    bytes.extend([2, 2, 2, 1]);
    bytes.resize(201, 0);
    bytes.extend([0, 0, 0xFF]);
    let mut add = |part: &[u8]| {
        bytes.extend(part);
        ((bytes.len() - part.len()) as u16).to_le_bytes()
    };
    let sample = add(&[1, 2, 1, 0x8F, 0, 0, 1, 0x8A, 3, 0]);
    let ornament = add(&[0, 1, 0]);
    let (melody, rest) = (add(rows), add(&[0xD0, 0xD0]));
    let patterns = add(&[melody, rest, rest].concat());
    for (at, offset) in [(103, patterns), (107, sample), (169, ornament)] {
        bytes[at..at + 2].copy_from_slice(&offset);
    }
    bytes
}

pub const BANK: [u8; 17] =
    [2, 3, 0, 3, 0, 0xD0, 0x20, 0xAF, 0x34, 0x02, 0x58, 7, 0x90, 0xD0, 0x20, b'x', 0];
