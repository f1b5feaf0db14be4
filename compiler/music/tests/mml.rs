//! What MML sounds like, and how its mistakes are reported.

use msxc_music::{Level, Tick, mml};

/// Each run of equal ticks, as `period/volume x ticks`, with `-` for silence.
fn heard(ticks: &[Tick]) -> String {
    let runs = ticks.chunk_by(PartialEq::eq).map(|run| match (run[0].tone, run[0].level) {
        (Some(period), Level::Fixed(volume)) => format!("{period}/{volume}x{}", run.len()),
        (Some(period), Level::Envelope { period: slope }) => {
            let restart = run[0].restart.map(|shape| format!("s{shape}")).unwrap_or_default();
            format!("{period}/m{slope}{restart}x{}", run.len())
        }
        (None, _) => format!("-x{}", run.len()),
    });
    runs.collect::<Vec<_>>().join(" ")
}

#[test]
fn notes_have_their_pitch_length_and_volume() {
    for (text, expected) in [
        ("A", "254/12x30"),
        ("l8 o6\ta\r\n", "64/12x15"),
        ("V15 C#2 R4 >C-4.", "404/15x60 -x30 227/15x45"),
        ("T240 N36 N0 <B+", "428/12x15 -x15 428/12x15"),
        ("C C", "428/12x29 -x1 428/12x30"),
        ("Q4 C&C8 D", "428/12x38 -x7 381/12x15 -x15"),
        (
            "T225 L16 [C [D E]]2",
            "428/12x4 381/12x4 339/12x4 381/12x4 339/12x4 428/12x4 381/12x4 339/12x4 381/12x4 339/12x4",
        ),
        ("S0 M900 C V9 D", "428/m900s0x1 428/m900x29 381/9x30"),
        ("V3 @Pluck A16", "254/3x1 254/2x1 254/1x1 -x5"),
    ] {
        assert_eq!(heard(&mml(&[text]).unwrap().channels[0]), expected, "{text}");
    }
}

#[test]
fn voices_keep_together_at_the_first_ones_tempo() {
    let sound = mml(&["T133 C1 $ [C1]8", "[[C12]12]9", "[[D16.]32]3"]).unwrap();
    assert_eq!(sound.channels.iter().map(Vec::len).collect::<Vec<_>>(), [974; 3]);
    assert_eq!(sound.loop_start, 108);
}

#[test]
fn mistakes_are_pointed_at() {
    for (text, place, words) in [
        ("CDH", "H", "`H` is not a music command"),
        ("C é", "é", "`é` is not a music command"),
        ("O9 C", "O9", "an octave, from 1 to 8"),
        ("L C", "L", "a length, from 1 to 64"),
        ("C99999999999", "C99999999999", "a length, from 1 to 64"),
        ("O8 >", ">", "leaves the octaves"),
        ("@pino C", "@pino", "no instrument `@pino`"),
        ("C [D", "[", "has no `]`"),
        ("C]3", "]3", "has no `[`"),
        ("R&C", "&", "must follow a note"),
        ("[[C1]255]255", "C1", "20 minutes"),
    ] {
        let error = mml(&["C", text]).unwrap_err();
        let (voice, bytes) = error.place.unwrap();
        assert_eq!((voice, &text[bytes]), (1, place));
        assert!(error.message.contains(words), "{}", error.message);
    }
    assert!(mml(&["[[[[]255]255]255]255"]).unwrap_err().message.contains("a million"));
    assert!(mml(&["C"; 4]).unwrap_err().message.contains("three channels"));
}

#[test]
fn a_repeated_phrase_is_kept_once() {
    let size = |text: &str| mml(&[text]).unwrap().music(true).unwrap().len();
    let phrase = "@piano L8 CDEFGAB>C<";
    assert!(size(&format!("[{phrase}]64")) < size(phrase) + 64);
}

#[test]
fn any_text_gives_a_sound_or_an_error_inside_it() {
    let words: Vec<_> = "A C# D- R N O L T V S M Q & [ ] $ . < > 0 1 4 64 96 255 é @ @drums @rise @fall @lead @noise"
        .split(' ')
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let text: Vec<_> =
            (0..random.usize(..7)).map(|_| words[random.usize(..words.len())]).collect();
        let text = text.join(" ");
        match mml(&[&text]) {
            Ok(sound) => assert!(sound.music(true).is_ok() && sound.effect(0).is_ok(), "{text}"),
            Err(error) => assert!(text.get(error.place.unwrap().1).is_some(), "{text}"),
        }
    }
}
