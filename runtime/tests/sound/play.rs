//! BASIC's PLAY, SOUND and BEEP. What `play.txt` expects is what the interpreter does.

use msxc_emu::CYCLES_PER_SECOND;
use msxc_music::{Level, Tick};

use crate::rig::{Rig, Setup};
use crate::{listen, wait};

/// What the compiler would emit for L=8, A$="D" and R$="XR$;".
const PROGRAM: &str = r#"
variable text 768
routine basic_error in(e) noreturn
        jr basic_error
routine illegal_function_call noreturn
        ld e,5
        jp basic_error
data macro_names
        db 1, "L", 2, "A$", 2, "R$", 0
routine macro_fetch
        ld ix,0
        call macro_wanted
        ld hl,8
        sub 1
        jp c,macro_give_number
        ld hl,.strings
        ld b,1
        jp z,macro_give_string
        inc hl
        ld b,4
        jp macro_give_string
.strings:
        db "DXR$;"
"#;

fn boot() -> Rig {
    let keep = &["play_voice", "play_start", "play_status", "psg_sound", "beep"];
    let mut rig = Setup { keep, assembly: PROGRAM, ..Setup::default() }.boot();
    wait(&mut rig, 2);
    rig
}

/// Gives the error's code.
fn play(rig: &mut Rig, voices: &[&str]) -> Result<(), u16> {
    for (voice, text) in (0..).zip(voices) {
        let address = rig.address("text") + 256 * voice;
        rig.machine.poke(address, text.as_bytes());
        rig.call("play_voice", &[voice, address, text.len() as u16]);
    }
    rig.call_unless("play_start", &[], &["basic_error"]).map(drop).map_err(|at| at.de & 0xFF)
}

/// Until all is played: each note of a channel as `period/volume x frames`, with `-` for a rest.
fn heard(rig: &mut Rig, channel: usize) -> String {
    let mut notes = Vec::new();
    while rig.call("play_status", &[0]).results != [0] {
        let Tick { tone, level, .. } = listen(rig)[channel];
        notes.push(match (tone, level) {
            (None, _) => "-".into(),
            (Some(tone), Level::Fixed(volume)) => format!("{tone}/{volume}"),
            (Some(tone), Level::Envelope { period }) => {
                format!("{tone}/s{}m{period}", rig.machine.sound().0[13])
            }
        });
    }
    notes.pop();
    let runs = notes.chunk_by(PartialEq::eq).map(|run| format!("{}x{}", run[0], run.len()));
    runs.collect::<Vec<_>>().join(" ")
}

#[test]
fn strings_sound_or_fail_as_on_the_interpreter() {
    let fresh = boot();
    for case in include_str!("play.txt").lines() {
        let (text, expected) = case.split_once(" => ").unwrap();
        let mut rig = fresh.clone();
        let outcome = match play(&mut rig, &[text.trim_end()]) {
            Ok(()) => heard(&mut rig, 0),
            Err(code) => format!("error {code}"),
        };
        assert_eq!(outcome, expected, "{text}");
    }
}

#[test]
fn a_statement_waits_for_all_voices_of_the_last_and_keeps_its_settings() {
    let mut rig = boot();
    play(&mut rig, &["C2", "V9O5L8C"]).unwrap();
    play(&mut rig, &["", "D"]).unwrap();
    assert_eq!(heard(&mut rig, 1), "214/9x15 -x46 190/9x15");
}

#[test]
fn each_voice_reports_whether_it_plays() {
    let mut rig = boot();
    play(&mut rig, &["C", "", "C"]).unwrap();
    wait(&mut rig, 2);
    let status = [0, 1, 2, 3].map(|voice| rig.call("play_status", &[voice]).results[0]);
    assert_eq!(status, [0xFFFF, 0xFFFF, 0, 0xFFFF]);
    assert!(rig.call_unless("play_status", &[4], &["basic_error"]).is_err());
}

#[test]
fn a_long_string_returns_when_its_last_notes_fit_the_queue() {
    let mut rig = boot();
    let start = rig.machine.frame();
    play(&mut rig, &[&"C8XA$;".repeat(20), &"E2".repeat(3)]).unwrap();
    assert_eq!((rig.machine.frame() - start + 2) / 15, 24);
    assert_eq!(heard(&mut rig, 0).matches("381/8x30").count(), 12);
}

#[test]
fn an_error_in_a_tune_that_has_started_does_no_harm_to_the_next() {
    let mut rig = boot();
    assert_eq!(play(&mut rig, &[&format!("L64{}Z", "CD".repeat(20))]), Err(5));
    assert!(heard(&mut rig, 0).ends_with("381/8x5"));
    play(&mut rig, &["E"]).unwrap();
    assert_eq!(heard(&mut rig, 0), "339/8x5");
}

#[test]
fn beep_lasts_40_ms_and_resets_play() {
    let mut rig = boot();
    play(&mut rig, &["O6V15C1"]).unwrap();
    assert_eq!(rig.call("beep", &[]).cycles * 100 / CYCLES_PER_SECOND, 4);
    assert_eq!(listen(&mut rig), [Tick::SILENT; 3]);
    play(&mut rig, &["C"]).unwrap();
    assert_eq!(heard(&mut rig, 0), "428/8x30");
}

#[test]
fn sound_keeps_the_mixer_safe_and_the_ports_out_of_reach() {
    let mut rig = boot();
    rig.call("psg_sound", &[7, 0x55]);
    rig.call("psg_sound", &[4, 0x55]);
    assert_eq!([7, 4].map(|register| rig.machine.sound().0[register]), [0x95, 0x55]);
    assert!(rig.call_unless("psg_sound", &[14, 0], &["basic_error"]).is_err());
}
