//! What a cartridge does its own way, so that the interpreter's results cannot be the measure.

use msxc::{Options, Speed};
use msxc_emu::{Config, Ram};

use crate::player::Player;
use crate::{at_full_speed, compile};

fn start(listing: &str, files: &[(&str, &[u8])], options: &Options) -> Player {
    let build = compile(listing.as_bytes(), files, options).unwrap_or_else(|why| panic!("{why}"));
    Player::new(&Config { ram: Ram::Kb16, noise: Some(1), ..Config::default() }, &build.cartridge)
}

/// The words on the screen at `OUT 47,0`.
fn words(mut player: Player) -> String {
    let video = player.finish(None).unwrap_or_else(|why| panic!("{why}"));
    video.text().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn seconds(listing: &str, speed: Option<Speed>) -> f64 {
    let mut player = start(listing, &[], &Options { speed, ..Options::default() });
    player.finish(None).unwrap();
    player.seconds_timed()
}

/// A file as `BSAVE` writes it.
fn binary(start: u16, run: u16, bytes: &[u8]) -> Vec<u8> {
    let addresses = [start, start + bytes.len() as u16 - 1, run].map(u16::to_le_bytes);
    [&[0xFE], addresses.as_flattened(), bytes].concat()
}

#[test]
fn bload_fills_vram_and_ram_and_runs_code() {
    // inc (hl) of the byte at D100h
    let code = binary(0xD000, 0xD001, &[9, 0x21, 0x00, 0xD1, 0x34, 0xC9]);
    let title = binary(2, 0, b"TITLE");
    let listing = r#"10 BLOAD "TITLE.SC0",S:BLOAD "A:title.sc0",S,40:LOCATE 0,3
        20 POKE &HD100,6:BLOAD "CODE.BIN",R:BLOAD "code.bin",&H200:A$=STRING$(255,42)
        30 PRINT PEEK(&HD000);PEEK(&HD100);PEEK(&HD205):OUT 47,0"#;
    let player = start(listing, &[("Code.bin", &code), ("TITLE.SC0", &title)], &at_full_speed());
    assert_eq!(words(player), "TITLE TITLE 9 7 201");
}

#[test]
fn many_pictures_make_a_megarom() {
    let mut random = fastrand::Rng::with_seed(1);
    let pictures =
        [(); 4].map(|()| std::iter::repeat_with(|| random.u8(..)).take(0x3800).collect());
    let [a, b, c, d] = pictures.each_ref().map(|bytes: &Vec<u8>| binary(0, 0, bytes));
    let listing = r#"10 SCREEN 2:BLOAD "A",S:BLOAD "B",S:BLOAD "D",S:BLOAD "C",S:OUT 47,0"#;
    let mut player =
        start(listing, &[("A", &a), ("B", &b), ("C", &c), ("D", &d)], &at_full_speed());
    assert!(player.finish(None).unwrap().vram[..0x3800] == pictures[2]);
}

#[test]
fn bload_of_a_missing_or_foreign_file_is_refused() {
    let refusal = |files| compile(b"10 BLOAD \"MAP.BIN\"", files, &at_full_speed()).err().unwrap();
    assert!(refusal(&[("MAP1.BIN", b"")]).contains("did you mean MAP1.BIN?"));
    assert!(refusal(&[("MAP.BIN", b"plain text")]).contains("not written by BSAVE"));
}

#[test]
fn what_a_cartridge_cannot_do_is_refused_by_name() {
    for (listing, name) in [
        ("10 SCREEN 5", "SCREEN 5"),
        ("10 SAVE \"A\"", "SAVE"),
        ("10 CALL MUSIC", "CALL MUSIC"),
        ("10 IF PEEK(45) THEN COLOR=(1,2,3,4)", "COLOR="),
    ] {
        let refusal = compile(listing.as_bytes(), &[], &at_full_speed()).err().unwrap();
        assert!(refusal.contains(&format!("Error: {name} is not supported")), "{refusal}");
    }
}

#[test]
fn the_classic_traps_are_explained() {
    let strict = Options { deny_warnings: true, ..at_full_speed() };
    for (listing, explanation) in [
        ("10 SCORE=1", "the keyword OR inside SCORE"),
        ("10 PLAYER=1", "reads this as a PLAY statement"),
        ("10 REMAIN=1", "reads this as a REM statement"),
        ("10 ALIEN=1:ALTITUDE=2", "ALTITUDE and ALIEN are the same name"),
        ("10 GOTO 15", "there is no line 15"),
        ("10 END\n20 SAVE \"A\"", "the program never gets here"),
    ] {
        assert!(compile(listing.as_bytes(), &[], &at_full_speed()).is_ok(), "{listing}");
        let refusal = compile(listing.as_bytes(), &[], &strict).err().unwrap();
        assert!(refusal.contains(explanation), "{refusal}");
    }
}

#[test]
fn a_poke_into_the_rom_is_refused() {
    let filling: String = (1..200).map(|line| format!("{line} PRINT \"{line:0120}\"\n")).collect();
    let listing = filling + "999 POKE &H9000,1";
    let refusal = compile(listing.as_bytes(), &[], &at_full_speed()).err().unwrap();
    assert!(refusal.contains("needs RAM at 9000h"), "{refusal}");
}

const DELAY: &str = "10 OUT 47,1:FOR T=1 TO 1000:NEXT:OUT 47,0\n";

#[test]
fn each_speed_divides_the_interpreters_time() {
    let paced = seconds(DELAY, None);
    assert!((1.4..1.8).contains(&paced), "{paced}");
    for (speed, name, share) in
        [(Speed::Double, "2", 0.5), (Speed::Quadruple, "4", 0.25), (Speed::Max, "max", 0.0)]
    {
        let commented = format!("1 'msxc: speed {name}\n{DELAY}");
        for taken in [seconds(DELAY, Some(speed)), seconds(&commented, None)] {
            assert!((taken - paced * share).abs() < 0.04, "speed {name} took {taken}");
        }
        assert!(seconds(&commented, Some(Speed::Interpreter)) > 1.4);
    }
}

#[test]
fn time_is_real_at_every_speed() {
    for speed in [Speed::Interpreter, Speed::Quadruple, Speed::Max] {
        let taken = seconds("10 TIME=0:OUT 47,1\n20 IF TIME<60 THEN 20 ELSE OUT 47,0", Some(speed));
        assert!((0.97..1.04).contains(&taken), "{speed:?} took {taken}");
    }
}

#[test]
fn call_turbo_lifts_the_pace_until_it_is_off() {
    let listing = "10 OUT 47,1\n20 CALL TURBO ON\n30 FOR T=1 TO 2000:VPOKE 0,T AND 63:NEXT\n\
                   40 _TURBO OFF\n50 FOR T=1 TO 1000:NEXT:OUT 47,0";
    let extra = seconds(listing, None) - seconds(DELAY, None);
    assert!((0.0..0.3).contains(&extra), "{extra}");
}

#[test]
fn fre_follows_strings_and_arrays() {
    let listing = r#"10 N=INP(45):F=FRE(""):A$=STRING$(N,42):PRINT F>8000;F-FRE("")
        20 DIM A%(N*4):A%(1)=-999:PRINT F-FRE(0):ERASE A%:A$="":PRINT F-FRE(0)<4:OUT 47,0"#;
    assert_eq!(words(start(listing, &[], &at_full_speed())), "-1 258 2304 -1");
}

#[test]
fn strings_are_collected_until_none_is_spare() {
    let listing = "10 DIM A$(99):FOR I=1 TO 3000:A$(I MOD 30)=STRING$(I MOD 255,42):NEXT
        20 PRINT LEN(A$(29));:FOR I=0 TO 99:A$(I)=STRING$(255,42):NEXT:OUT 47,0";
    let error = Some("Out of string space in 20");
    let video = start(listing, &[], &at_full_speed()).finish(error).unwrap();
    assert!(video.text().trim_start().starts_with("194"), "{}", video.text());
}

#[test]
fn quick_copies_give_way_to_the_ram_below_c000h() {
    const HALF: u32 = 16 * 1024;
    let size = |address: &str, padding: u32, compact| {
        let listing = format!(
            r#"10 BLOAD "PAD",S:POKE {address},1:R=INP(45)
            20 FOR I=0 TO 99:PRINT INT(R*SIN(I/9));:NEXT"#
        );
        let file = binary(0, 0, &vec![7; padding as usize]);
        let options = Options { compact, ..at_full_speed() };
        compile(listing.as_bytes(), &[("PAD", &file)], &options).unwrap().cartridge.budget.rom_used
    };
    let padding = HALF - 500 - size("&HD000", 1, true);
    assert!(size("&HD000", padding, false) > HALF);
    assert!(size("&H9000", padding, false) <= HALF);
}
