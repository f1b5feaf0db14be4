use msxc_emu::{Machine, SAMPLE_RATE};

use crate::run;

/// A machine in SCREEN 1 with interrupts off and these solid 8x8 sprites, as `[y, x, colour]`.
fn with_sprites(sprites: &[[u8; 3]]) -> Machine {
    let mut machine = run("jr rest / in a,(99h) / ret", 1);
    let vram = &mut machine.video_mut().vram;
    vram[0x3800..0x3808].fill(255);
    for (entry, &[y, x, colour]) in vram[0x1B00..].chunks_mut(4).zip(sprites) {
        entry.copy_from_slice(&[y, x, 0, colour]);
    }
    machine
}

fn status_after_a_frame(sprites: &[[u8; 3]]) -> u8 {
    let mut machine = with_sprites(sprites);
    machine.call(0x4012, 100);
    machine.set_registers(msxc_emu::Registers { pc: 0x4010, ..machine.registers() });
    machine.run_frames(1);
    machine.call(0x4012, 100);
    machine.registers().a
}

#[test]
fn only_four_sprites_show_on_a_line() {
    let row = [[9, 0, 0], [9, 10, 2], [9, 20, 3], [9, 30, 5], [13, 40, 6]];
    let picture = with_sprites(&row).video().picture();
    assert_eq!(
        [(0, 10), (10, 9), (10, 10), (40, 17), (40, 18)].map(|(x, y)| picture.pixel(x, y)),
        [4, 4, 2, 4, 6]
    );
    assert_eq!(status_after_a_frame(&row), 0xC4);
    assert_eq!(status_after_a_frame(&row[1..]), 0x9F);
}

#[test]
fn sprites_collide_only_on_the_screen() {
    let collide = |sprites: &[[u8; 3]]| status_after_a_frame(sprites) & 0x20 != 0;
    assert!(collide(&[[50, 28, 0], [57, 35, 1]]));
    assert!(!collide(&[[50, 28, 1], [57, 36, 1]]));
    assert!(!collide(&[[50, 24, 0x81], [50, 24, 0x81]]));
    assert!(collide(&[[50, 25, 0x81], [50, 25, 0x81]]));
    assert!(!collide(&[[50, 0, 1], [208, 0, 1], [50, 0, 1]]));
}

#[test]
fn sprites_enter_from_the_top_and_magnify() {
    let mut machine = with_sprites(&[[250, 0, 8]]);
    assert_eq!([2, 3].map(|y| machine.video().picture().pixel(7, y)), [8, 4]);
    machine.video_mut().registers[1] |= 1;
    assert_eq!([10, 11].map(|y| machine.video().picture().pixel(15, y)), [8, 4]);
}

#[test]
fn each_third_of_screen_2_has_its_own_patterns() {
    let mut machine = run("call 72h", 20);
    let video = machine.video_mut();
    (video.vram[0x0809], video.vram[0x2809]) = (0x40, 0x62);
    let picture = video.picture();
    assert_eq!([(8, 65), (9, 65), (9, 1)].map(|(x, y)| picture.pixel(x, y)), [2, 6, 4]);
}

#[test]
fn a_tone_has_its_pitch() {
    let mut machine = run("xor a / ld e,254 / call 93h / ld a,8 / ld e,15 / call 93h", 1);
    machine.take_samples();
    machine.run_frames(70);
    let samples = machine.take_samples();
    let second = &samples[samples.len() - SAMPLE_RATE as usize..];
    let rises = second.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!((440..=441).contains(&rises), "{rises}");
}
