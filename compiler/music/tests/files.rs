//! Importing tracker files.

mod built;

use std::collections::BTreeMap;
use std::io::Write;

use built::{BANK, pt3, two_notes, vgm};
use msxc_music::{Level, Rate, Result, Sound, Tick};

fn load(name: &str, bytes: &[u8], effect: usize) -> Result<Sound> {
    msxc_music::load(&BTreeMap::from([(name.to_owned(), bytes.to_vec())]), name, effect)
}

fn tone(period: u16, volume: u8) -> Tick {
    Tick { level: Level::Fixed(volume), tone: Some(period), ..Tick::SILENT }
}

#[test]
fn a_vgm_keeps_its_rate_its_loop_and_its_pitch() {
    let sound = load("a.vgm", &two_notes(1_789_772, 0x62), 0).unwrap();
    assert_eq!(sound.channels[0], [tone(100, 15), tone(200, 15), tone(200, 15)]);
    assert_eq!((sound.rate, sound.loop_start), (Rate::Sixty, 1));

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&two_notes(1_000_000, 0x63)).unwrap();
    let sound = load("A.VGZ", &packed.finish().unwrap(), 0).unwrap();
    assert_eq!(sound.channels[0], [tone(179, 15), tone(358, 15), tone(358, 15)]);
    assert_eq!(sound.rate, Rate::Fifty);
}

#[test]
fn a_log_of_a_real_machine_has_one_tick_for_each_of_its_frames() {
    let frame = |at: usize| [0xA0, 0, at as u8, 0x7F, 0xA0, 8, 15, 0x61, 0xD0, 0x02];
    let commands: Vec<u8> = (0..1000).flat_map(frame).collect();
    let sound = load("a.vgm", &vgm(1_789_772, &commands, 0), 0).unwrap();
    assert_eq!(
        sound.channels[0],
        (0..1000).map(|at| Tick { noise: Some(0), ..tone(at % 256, 15) }).collect::<Vec<_>>()
    );
}

#[test]
fn a_pt3_plays_its_sample_volume_and_slide() {
    let sound = load("a.pt3", &pt3(&[0x74, 0xC8, 0x01, 0x80, 1, 10, 0, 0]), 0).unwrap();
    let first_position = [tone(418, 15), tone(421, 10), tone(209, 8), tone(222, 5)];
    assert_eq!(sound.channels[0][..4], first_position);
    assert_eq!((sound.ticks(), sound.loop_start, sound.rate), (8, 4, Rate::Fifty));
}

#[test]
fn an_ayfx_bank_gives_the_effect_asked_for() {
    let hiss = Tick { level: Level::Fixed(8), noise: Some(7), ..Tick::SILENT };
    assert_eq!(load("a.afb", &BANK, 1).unwrap().channels, [[tone(0x234, 15), hiss, Tick::SILENT]]);
    assert_eq!(load("a.afx", &BANK[7..], 0), load("a.afb", &BANK, 1));
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let long = vgm(1_789_772, &[0x61, 0xFF, 0xFF].repeat(1000), 0);
    for (name, bytes, effect, words) in [
        ("a.mp3", vec![], 0, "a.mp3: this kind of sound file is not supported"),
        ("a.vgm", vgm(1_789_772, &[0xD2, 0, 0, 0], 0), 0, "also plays the SCC"),
        ("a.vgm", vgm(0, &[], 0), 0, "no music for the PSG"),
        ("a.vgm", long, 0, "20 minutes"),
        ("a.vgz", vec![0x1F, 0x8B, 8], 0, "cannot be unpacked"),
        ("a.pt3", pt3(&[0x74])[..150].to_vec(), 0, "cut short"),
        ("a.pt3", [&pt3(&[0])[..], b"02TS"].concat(), 0, "TurboSound"),
        ("a.afb", BANK.to_vec(), 2, "the bank has 0 to 1"),
    ] {
        let message = load(name, &bytes, effect).unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn damaged_files_give_a_sound_or_an_error_that_names_them() {
    let mut random = fastrand::Rng::with_seed(4);
    let module = pt3(&[0x1A, 0, 9, 2, 0x74, 0x02, 0x08, 0x80, 1, 2, 0, 1, 0, 0, 9, 0, 0]);
    for (name, clean) in
        [("a.pt3", module), ("a.vgm", two_notes(2_000_000, 0x62)), ("a.afb", BANK.to_vec())]
    {
        for _ in 0..1000 {
            let mut bytes = clean.clone();
            for _ in 0..random.usize(1..4) {
                bytes[random.usize(clean.len() * 2 / 5..clean.len())] = random.u8(..);
            }
            match load(name, &bytes, usize::from(name == "a.afb")) {
                Ok(sound) => assert!(sound.music(true).is_ok()),
                Err(error) => assert!(error.message.starts_with(name)),
            }
        }
    }
}
