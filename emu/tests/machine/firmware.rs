use msxc_emu::{Key, Mode, Ram, Rate, Registers};

use crate::{boot, every_config, run};

const PRINT: &str =
    "ld hl,text / next: ld a,(hl) / inc hl / or a / jr z,rest / call 0A2h / jr next / text:";

fn keys(names: &str) -> Vec<Key> {
    names.split_whitespace().map(|name| Key::named(name).expect("a key")).collect()
}

#[test]
fn a_cartridge_starts_as_on_a_real_bios() {
    for config in every_config() {
        let machine = boot(&config, "");
        assert_eq!((machine.starts(), machine.registers().pc), (1, 0x4010));
        assert!(!machine.registers().interrupts);
        assert_eq!(machine.place(0x8000).rom_offset, None);
        assert_eq!(machine.video().registers, [0, 0xE0, 6, 0x80, 0, 0x36, 7, 4]);
        assert_eq!(machine.sound().0[7], 0xB8);
        assert_eq!(machine.peek(0x2B) >= 0x80, config.rate == Rate::Hz50);
        assert_eq!(
            machine.peek_word(0xFC48),
            if config.ram == Ram::Kb16 { 0xC000 } else { 0x8000 }
        );
        assert_eq!(machine.peek_bytes(machine.peek_word(4), 2048), msxc_emu::font());
        assert_eq!(machine.peek_word(0xF3F8), 0xFBF0);
    }
}

#[test]
fn slots_are_switched_read_and_written() {
    for config in every_config() {
        let (cartridge, ram) = if config.subslots { (0x89, 0x8B) } else { (1, 3) };
        let mut machine = boot(
            &config,
            &format!(
                "ld a,{cartridge} / ld h,80h / call 24h / ld a,{ram} / ld hl,10h / ld e,77 / call 14h / \
             ld a,{ram} / call 0Ch / ld (0C000h),a / ld hl,5 / ld de,5 / rst 30h / db 0 / dw 20h / ld (0C001h),a"
            ),
        );
        machine.run_frames(2);
        assert_eq!(machine.peek_bytes(0x8000, 2), b"AB");
        assert_eq!(
            machine.peek_bytes(0xC000, 2),
            [if config.ram == Ram::Kb16 { 255 } else { 77 }, 0]
        );
        assert_eq!(machine.faults(), []);
    }
}

#[test]
fn each_mode_gets_its_tables() {
    let modes = [
        (Mode::Text, [0, 0xF0, 0, 0, 1, 0, 0, 0xF4]),
        (Mode::Tiles, [0, 0xE0, 6, 0x80, 0, 0x36, 7, 4]),
        (Mode::Bitmap, [2, 0xE0, 6, 0xFF, 3, 0x36, 7, 4]),
        (Mode::Multicolour, [0, 0xE8, 2, 0, 0, 0x36, 7, 4]),
    ];
    for (number, (mode, registers)) in modes.into_iter().enumerate() {
        let machine = run(&format!("ld a,{number} / call 5Fh / call 69h"), 20);
        assert_eq!((machine.video().mode(), machine.video().registers), (mode, registers));
        assert_eq!(machine.video().names()[32 * 5 + 3], [32, 32, 163, 35][number]);
        assert!(machine.video().picture().0.iter().all(|&colour| colour == 4));
        assert_eq!(machine.faults(), []);
    }
}

#[test]
fn text_is_printed_and_scrolls() {
    let machine = run(
        &format!("{PRINT} db \"gone\", 13, 10, \"Hi\", 9, \"you\", 13 / ds 23, 10 / db \"end\", 0"),
        10,
    );
    let text = machine.video().text();
    assert!(text.starts_with("  Hi      you\n") && text.ends_with("\n  end"), "{text}");
    assert_eq!(machine.faults(), []);
}

#[test]
fn typed_keys_reach_the_buffer() {
    let mut machine = run("again: call 9Fh / call 0A2h / jr again", 1);
    for letter in "Msx 1;\"?".chars() {
        machine.hold(&Key::typing(letter).unwrap());
        machine.run_frames(4);
        machine.hold(&[]);
        machine.run_frames(4);
    }
    assert_eq!(machine.video().text().trim(), "Msx 1;\"?");
}

#[test]
fn sticks_and_triggers_are_read() {
    let (stick, trigger) = (0xD5, 0xD8);
    let cases = [
        (stick, 0, "up right", 2),
        (stick, 0, "down left", 6),
        (stick, 1, "joy1-left joy2-up", 7),
        (stick, 2, "joy1-left joy2-down joy2-right", 4),
        (trigger, 0, "space", 255),
        (trigger, 1, "joy1-b joy2-a", 0),
        (trigger, 4, "joy2-b", 255),
    ];
    let mut machine = run("", 1);
    for (entry, device, held, expected) in cases {
        machine.hold(&keys(held));
        machine.set_registers(Registers { a: device, ..machine.registers() });
        machine.call(entry, 100_000).unwrap();
        assert_eq!(machine.registers().a, expected, "{held}");
    }
}
