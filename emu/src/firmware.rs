//! The system ROM: ours, built from `firmware/`, or the one that the user brings.

use std::ops::Range;

use crate::{Config, LoadError, Rate};

const CODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/firmware.bin"));
const FONT: &[u8; 2048] = include_bytes!(concat!(env!("OUT_DIR"), "/font.bin"));
/// Listings read the font from here without asking the pointer at 0004h.
const FONT_PLACE: Range<usize> = 0x1BBF..0x1BBF + FONT.len();
const _: () = assert!(CODE.len() <= FONT_PLACE.start);

const SIZE: usize = 0x8000;
const LOCALE: usize = 0x2B;
const BASIC: u16 = 0x7FFF;
const RET: u8 = 0xC9;

/// Runs of entries, three bytes apart, that our firmware leaves out.
const ABSENT: [(u16, &str); 12] = [
    (0x08, "SYNCHR"),
    (0x10, "CHRGTR"),
    (0x28, "GETYPR"),
    (0x8D, "GRPPRT"),
    (0x99, "STRTMS"),
    (0xA5, "LPTOUT LPTSTT CNVCHR PINLIN INLIN QINLIN"),
    (0xBA, "ISCNTC CKCNTC"),
    (0xC9, "FNKSB"),
    (0xCF, "DSPFNK"),
    (
        0xDB,
        "GTPAD GTPDL TAPION TAPIN TAPIOF TAPOON TAPOUT TAPOOF STMOTR LFTQ PUTQ RIGHTC LEFTC UPC \
         TUPC DOWNC TDOWNC SCALXY MAPXYC FETCHC STOREC SETATR READC SETC NSETCX GTASPC PNTINI \
         SCANR SCANL",
    ),
    (0x144, "PHYDIO FORMAT ISFLIO OUTDLP GETVCP GETVC2"),
    (0x159, "CALBAS SUBROM EXTROM"),
];

/// The firmware's 256 glyphs.
pub fn font() -> &'static [u8; 2048] {
    FONT
}

/// What a machine has in slot 0, with its locale byte set to the machine's rate.
pub fn system_rom(config: &Config) -> Result<Vec<u8>, LoadError> {
    let mut rom = match &config.bios {
        Some(bios) if [SIZE / 2, SIZE].contains(&bios.len()) => bios.clone(),
        Some(bios) => return Err(LoadError::BiosSize(bios.len())),
        None => {
            let mut rom = CODE.to_vec();
            rom.resize(SIZE, 0);
            rom[FONT_PLACE].copy_from_slice(FONT);
            holes().for_each(|address| rom[usize::from(address)] = RET);
            rom
        }
    };
    rom[LOCALE] = rom[LOCALE] & 0x7F | if config.rate == Rate::Hz50 { 0x80 } else { 0 };
    Ok(rom)
}

fn absent_entries() -> impl Iterator<Item = (u16, &'static str)> {
    ABSENT.into_iter().flat_map(|(first, names)| (first..).step_by(3).zip(names.split(' ')))
}

/// The addresses at which a call would find nothing.
pub(crate) fn holes() -> impl Iterator<Item = u16> {
    let unused = (CODE.len()..FONT_PLACE.start).chain(FONT_PLACE.end..SIZE);
    absent_entries().map(|(address, _)| address).chain(unused.map(|address| address as u16))
}

pub(crate) fn entry_name(address: u16) -> &'static str {
    match absent_entries().find(|&(entry, _)| entry == address) {
        Some((_, name)) => name,
        None if address == BASIC => "BASIC, which starts when a cartridge's INIT returns",
        None => "the routines of BASIC and its mathematics",
    }
}
