//! Music and effects from the compiler.

use msxc_emu::{Config, Rate as Refresh};
use msxc_music::{Level, Rate, Sound, Tick, mml};

use crate::rig::{Rig, Setup};
use crate::{listen, wait};

/// The figures in docs/sound.md.
const IDLE_CYCLES: u64 = 30;
const WORST_VOICE_CYCLES: u64 = 4400;

fn boot(rate: Refresh, sounds: &[&[u8]]) -> Rig {
    let section = |(number, bytes): (usize, &&[u8])| {
        let lines: String = bytes.iter().map(|byte| format!(" db {byte}\n")).collect();
        format!("data sound_{number}\n{lines}")
    };
    let assembly: String = sounds.iter().enumerate().map(section).collect();
    let keep = &["sound_play", "sound_pause", "sound_stop", "sound_busy", "music_stop"];
    let config = Config { rate, ..Config::default() };
    let mut rig = Setup { keep, assembly: &assembly, config, ..Setup::default() }.boot();
    wait(&mut rig, 2);
    rig
}

fn start(rig: &mut Rig, number: usize) {
    rig.call("sound_play", &[rig.address(&format!("sound_{number}"))]);
}

fn effect(text: &str, priority: u8) -> Vec<u8> {
    mml(&[text]).unwrap().effect(priority).unwrap()
}

/// Register writes in phrases that recur inside each other, as a tracker's do.
fn random_sound(random: &mut fastrand::Rng, rate: Rate) -> Sound {
    let mut registers = [0u8; 13];
    let mut frame = |random: &mut fastrand::Rng| {
        for _ in 0..random.usize(..8) {
            let register = &mut registers[random.usize(..13)];
            *register = if random.bool() {
                random.u8(..)
            } else {
                register.wrapping_sub(17).wrapping_add(random.u8(..34))
            };
        }
        let restart = (random.u8(..) < 30).then(|| random.u8(..16));
        let held = random.choice([1, 1, 1, 1, 2, 4, 5]).unwrap();
        (0..held).map(|at| Tick::from_registers(&registers, restart.filter(|_| at == 0))).collect()
    };
    let mut phrases: Vec<Vec<[Tick; 3]>> = (0..12).map(|_| frame(random)).collect();
    for _ in 0..5 {
        let mut pick = || phrases[random.usize(..phrases.len())].clone();
        phrases = (0..4).map(|_| [pick(), pick(), pick()].concat()).collect();
    }
    let mut frames = phrases.swap_remove(0);
    frames
        .extend(vec![frames[0].map(|tick| Tick { restart: None, ..tick }); random.usize(30..300)]);
    let channels = (0..3).map(|at| frames.iter().map(|frame| frame[at]).collect()).collect();
    Sound { channels, rate, loop_start: random.usize(..frames.len()) }
}

/// Plays `sound` to its end and a little further round its loop, at the rate it was made for.
fn assert_plays_exactly(sound: &Sound) {
    let refresh = if sound.rate == Rate::Fifty { Refresh::Hz50 } else { Refresh::Hz60 };
    let mut rig = boot(refresh, &[&sound.music(true).unwrap()]);
    start(&mut rig, 0);
    for at in (0..sound.ticks()).chain((sound.loop_start..sound.ticks()).cycle().take(200)) {
        let expected = [0, 1, 2].map(|channel| sound.channels[channel][at]);
        assert_eq!(listen(&mut rig), expected.map(|it| Tick { restart: None, ..it }), "tick {at}");
        if let Some(shape) = expected.iter().find_map(|tick| tick.restart) {
            assert_eq!(rig.machine.sound().0[13], shape);
        }
    }
}

#[test]
fn every_tick_of_a_sound_reaches_the_chip() {
    let mut random = fastrand::Rng::with_seed(6);
    for rate in [Rate::Fifty, Rate::Sixty].repeat(6) {
        assert_plays_exactly(&random_sound(&mut random, rate));
    }
}

#[test]
fn tempo_is_the_same_at_50_and_60_hz() {
    for (rate, seconds) in [(Rate::Sixty, 10), (Rate::Fifty, 12)] {
        let sound = Sound { rate, ..mml(&["[C1]5"]).unwrap() };
        for (refresh, hertz) in [(Refresh::Hz50, 50), (Refresh::Hz60, 60)] {
            let mut rig = boot(refresh, &[&sound.music(false).unwrap()]);
            start(&mut rig, 0);
            wait(&mut rig, seconds * hertz - 2);
            assert_eq!(rig.call("sound_busy", &[]).results, [1]);
            wait(&mut rig, 4);
            assert_eq!(rig.call("sound_busy", &[]).results, [0]);
        }
    }
}

#[test]
fn an_effect_borrows_a_channel_by_priority_and_gives_it_back() {
    let music = mml(&["O2C1", "O3C1", "C8 V9 A2"]).unwrap();
    let sounds =
        [music.music(true).unwrap(), effect("O6A", 2), effect("O7A", 1), effect("@noise C8", 2)];
    let mut rig = boot(Refresh::Hz60, &sounds.each_ref().map(Vec::as_slice));
    start(&mut rig, 0);
    start(&mut rig, 1);
    start(&mut rig, 2);
    for _ in 0..20 {
        assert_eq!(listen(&mut rig).map(|tick| tick.tone), [Some(1711), Some(855), Some(64)]);
    }
    start(&mut rig, 3);
    assert_eq!(listen(&mut rig)[2].noise, Some(20));
    wait(&mut rig, 14);
    assert_eq!(
        listen(&mut rig)[2],
        Tick { level: Level::Fixed(9), tone: Some(254), ..Tick::SILENT }
    );
    start(&mut rig, 2);
    assert_eq!(listen(&mut rig)[2].tone, Some(32));
}

#[test]
fn pausing_and_stopping_the_music_leave_effects_alone() {
    let music = mml(&["C16 D", "E"]).unwrap().music(true).unwrap();
    let mut rig = boot(Refresh::Hz60, &[&music, &effect("T32 A1", 0)]);
    let tones = |rig: &mut Rig| listen(rig).map(|tick| tick.tone);
    start(&mut rig, 0);
    start(&mut rig, 1);
    wait(&mut rig, 2);
    rig.call("sound_pause", &[1]);
    wait(&mut rig, 15);
    assert_eq!(tones(&mut rig), [None, None, Some(254)]);
    rig.call("sound_pause", &[0]);
    assert_eq!(tones(&mut rig), [Some(428), Some(339), Some(254)]);
    rig.call("music_stop", &[]);
    rig.call("sound_pause", &[0]);
    assert_eq!(tones(&mut rig), [None, None, Some(254)]);
    rig.call("sound_stop", &[]);
    assert_eq!(tones(&mut rig), [None; 3]);
}

/// A stream whose second tick does all that the encoder can ask of one: three returns, the jump
/// of a loop, three calls, and one of each setting.
#[test]
fn a_tick_costs_no_more_than_the_manual_says() {
    let settings = [0x5F, 0x01, 0x23, 0x65, 0x52, 1, 2, 0x1A, 0xC5];
    let calls = [[0x54, 3, 0, 0x53, 0xFA, 0xFF].as_slice(), &[0x54, 1, 0, 0x55].repeat(2)].concat();
    let sound = [&[0x04, 0, 1, 0, 0], &calls[..], &settings, &[0x55]].concat();
    let mut rig = boot(Refresh::Hz60, &[&sound]);
    let busy_cycles = |rig: &mut Rig| {
        let before = rig.machine.cycles() - rig.machine.idle_cycles();
        wait(rig, 1);
        rig.machine.cycles() - rig.machine.idle_cycles() - before
    };
    let mut silent = Rig::new(&["is_50_hz"]);
    wait(&mut silent, 2);
    let interrupt = busy_cycles(&mut silent);
    assert!(busy_cycles(&mut rig) <= interrupt + IDLE_CYCLES);
    start(&mut rig, 0);
    let worst = (0..12).map(|_| busy_cycles(&mut rig) - interrupt).max().unwrap();
    assert!(worst <= WORST_VOICE_CYCLES, "{worst}");
}
