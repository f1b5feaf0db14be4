use msxc_emu::{Config, Key, Rate};

use crate::rig::{Rig, Setup};

const BUFFER: &str = "variable buffer 1000";

#[test]
fn blocks_of_any_length_reach_vram_and_come_back_while_the_screen_is_drawn() {
    let keep = &["vram_write", "vram_read", "vram_fill"];
    let mut rig = Setup { keep, assembly: BUFFER, ..Setup::default() }.boot();
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 2, 255, 256, 257, 512, 999] {
        let mut bytes: Vec<_> = (0..count).map(|_| random.u8(..)).collect();
        let buffer = rig.write("buffer", &bytes);
        rig.call("vram_fill", &[0x2345, count + 1, 0x5A]);
        rig.call("vram_write", &[buffer, 0x2345, count]);
        rig.write("buffer", &[0; 1000]);
        rig.call("vram_read", &[0x2345, buffer, count + 1]);
        bytes.push(0x5A);
        bytes.resize(1000, 0);
        assert_eq!(rig.read("buffer", 1000), bytes, "{count} bytes");
    }
}

#[test]
fn the_fast_copy_sends_exactly_its_count() {
    let keep = &["vdp_register", "vram_send_fast", "vram_read", "vram_fill"];
    let mut rig = Setup { keep, assembly: BUFFER, ..Setup::default() }.boot();
    rig.call("vdp_register", &[0x80, 1]);
    for count in [1, 15, 16, 17, 128, 256] {
        rig.call("vram_fill", &[0, 300, 0]);
        let buffer = rig.write("buffer", &[7; 300]);
        rig.call("vram_seek_write", &[0]);
        rig.call("vram_send_fast", &[buffer, count]);
        rig.call("vram_read", &[0, buffer, 300]);
        let sent = rig.read("buffer", 300).iter().filter(|&&byte| byte == 7).count();
        assert_eq!(sent, usize::from(count));
    }
}

#[test]
fn pressed_keys_and_buttons_are_set_bits() {
    let mut rig = Rig::new(&["keyboard_row", "joystick_read"]);
    rig.machine
        .hold(&["space", "right", "joy1-up", "joy2-b"].map(|name| Key::named(name).unwrap()));
    assert_eq!(rig.call("keyboard_row", &[8]).results, [0x81]);
    assert_eq!(rig.call("keyboard_row", &[7]).results, [0]);
    assert_eq!(rig.call("joystick_read", &[0]).results, [0x01]);
    assert_eq!(rig.call("joystick_read", &[1]).results, [0x20]);
}

#[test]
fn the_frame_rate_is_known() {
    for (rate, expected) in [(Rate::Hz50, 1), (Rate::Hz60, 0)] {
        let config = Config { rate, ..Config::default() };
        let rig = Setup { keep: &["is_50_hz"], config, ..Setup::default() }.boot();
        assert_eq!(rig.read("is_50_hz", 1), [expected]);
    }
}
