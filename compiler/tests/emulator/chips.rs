//! The chips and the mappers against openMSX's, from random states.

use std::collections::BTreeSet;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use msxc_emu::{HEIGHT, Mapper, Video, WIDTH};
use msxc_workbench::{Console, Program};

use crate::cartridge::cartridge;
use crate::film::{Film, Play, script};
use crate::on_c_bios;
use crate::openmsx::{Model, OpenMsx};

const REPORT_PORT: u8 = 46;

/// Plays in both emulators, and returns what the program wrote to the port.
fn reports(rom: Vec<u8>, machine: &str, steps: &str) -> Vec<u8> {
    let (program, script) = (&Program { rom, ..Program::default() }, &script(steps.as_bytes()));
    let play = Play { program, script, test: &script.tests[0], stride: 10 };
    let [Film { writes, .. }, _] = play.compare(&on_c_bios(machine)).unwrap();
    writes.iter().filter(|write| write.port == REPORT_PORT).map(|write| write.value).collect()
}

fn random_video(random: &mut Rng, round: usize) -> Video {
    let mut video = Video::default();
    random.fill(&mut video.registers);
    random.fill(&mut video.vram[..]);
    let [mode_0, mode_1] = [[0, 0x10], [0, 0], [2, 0], [0, 8], [2, 0x10], [2, 8]][round % 6];
    video.registers[..2].copy_from_slice(&[mode_0, 0xC0 | mode_1 | random.u8(..4)]);
    video
}

/// The RGB of each pixel, as openMSX's own renderer draws `video`.
fn drawn_by(openmsx: &mut OpenMsx, video: &Video) -> Vec<Vec<u8>> {
    for (name, bytes) in [("{VDP regs}", &video.registers[..]), ("VRAM", &video.vram[..])] {
        let bytes = BASE64_STANDARD.encode(bytes);
        openmsx.ask(&format!("debug write_block {name} 0 [binary decode base64 {bytes}]"));
    }
    openmsx.run_until(openmsx.cycles() + 4 * openmsx.rate().frame_cycles());
    let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    openmsx.ask(&format!("screenshot -raw {{{}}}", file.path().display()));
    assert_eq!(openmsx.trouble(), None);
    let png = std::io::Cursor::new(fs::read(&file).unwrap());
    let mut reader = png::Decoder::new(png).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let stride = reader.next_frame(&mut bytes).unwrap().line_size;
    let rows = bytes.chunks(stride).skip(24).take(HEIGHT);
    rows.flat_map(|row| row.chunks(3).skip(32).take(WIDTH).map(<[u8]>::to_vec)).collect()
}

#[test]
#[ignore = "needs openMSX"]
fn every_mode_is_drawn_as_openmsx_draws_it() {
    let program = Program { rom: cartridge("di / rest: jr rest"), ..Program::default() };
    let mut openmsx = OpenMsx::start(&program, &Model::Ours(on_c_bios("60hz"))).unwrap();
    openmsx.ask("set ::throttle on; set ::maxframeskip 0; set ::renderer SDL");
    let mut random = Rng::with_seed(1);
    let mut colours = BTreeSet::new();
    for round in 0..24 {
        let video = random_video(&mut random, round);
        colours.extend(video.picture().0.into_iter().zip(drawn_by(&mut openmsx, &video)));
        assert!(colours.len() <= 15, "round {round}, registers {:02X?}", video.registers);
    }
    assert_eq!(BTreeSet::from_iter(colours.iter().map(|(_, rgb)| rgb)).len(), 15);
}

#[test]
#[ignore = "needs openMSX"]
fn sprites_raise_the_same_flags() {
    let mut rom = cartridge(
        "ld hl,5000h / ld de,3800h / ld bc,2048 / call 5Ch / ld de,5000h
         again: ld a,(de) / inc de / and 3 / or 0E0h / ld b,a / ld c,1 / call 47h
         ex de,hl / push hl / ld de,1B00h / ld bc,48 / call 5Ch / pop de / ld hl,48 / add hl,de
         ex de,hl / halt / halt / ld a,(0F3E7h) / out (46),a / jr again",
    );
    Rng::with_seed(2).fill(&mut rom[0x1000..]);
    let statuses = reports(rom, "60hz", "wait 480");
    assert_eq!(BTreeSet::from_iter(statuses.iter().map(|status| status & 0x60)).len(), 4);
}

#[test]
#[ignore = "needs openMSX"]
fn the_psg_and_the_keys_read_the_same() {
    let rom = cartridge(
        "di / ld b,14 / fill: ld a,b / dec a / out (0A0h),a / ld a,0BFh / out (0A1h),a
         in a,(0A2h) / out (46),a / djnz fill
         again: ei / halt / ld b,9 / rows: ld a,b / dec a / call 141h / out (46),a / djnz rows
         ld a,1 / call 0D5h / out (46),a / ld a,4 / call 0D8h / out (46),a / jr again",
    );
    let steps = "type \"Az9;\"\ntap f5 ctrl\ntap joy1-up joy1-left\ntap joy2-b del";
    assert!(BTreeSet::from_iter(reports(rom, "60hz", steps)).len() > 8);
}

/// From RAM, writes random bytes all over the cartridge and reports what each window then shows.
fn bank_explorer(votes: &[u16]) -> Vec<u8> {
    let mut rom = cartridge(
        "di / ld hl,explore / ld de,0C000h / ld bc,1000h / ldir / jp 0C000h
         explore: in a,(0A8h) / and 0C3h / or 14h / out (0A8h),a / ld sp,0C100h / ld c,0
         again: ld h,40h
         look: ld l,0FFh / ld a,(hl) / out (46),a / ld a,h / add a,20h / ld h,a / cp 0C0h
         jr nz,look
         pop hl / pop af / ld (hl),a / dec c / jr nz,again / rest: jr rest",
    );
    rom.resize(0x80000, 0);
    let mut random = Rng::with_seed(3);
    let table = 0x10 + 15 + 0x100;
    for write in rom[table..].chunks_mut(4).take(256) {
        write.copy_from_slice(&[0, random.u8(0x40..0xC0), 0, random.u8(..)]);
    }
    for (vote, &target) in rom[0x1000..].chunks_mut(3).zip(votes.repeat(20).iter()) {
        vote.copy_from_slice(&[0x32, target as u8, (target >> 8) as u8]);
    }
    rom.chunks_mut(0x2000).zip(0..).for_each(|(bank, number)| bank[0xFF] = number);
    rom
}

#[test]
#[ignore = "needs openMSX"]
fn each_mapper_is_guessed_and_switches_as_in_openmsx() {
    let cases: [(Mapper, &[u16]); 4] = [
        (Mapper::Ascii8, &[0x6800, 0x7800]),
        (Mapper::Ascii16, &[0x77FF]),
        (Mapper::Konami, &[0x8000]),
        (Mapper::KonamiScc, &[0x9000]),
    ];
    for (mapper, votes) in cases {
        let rom = bank_explorer(votes);
        assert_eq!(Mapper::guess(&rom), mapper);
        assert!(BTreeSet::from_iter(reports(rom, "60hz", "wait 20")).len() > 16, "{mapper}");
    }
}
