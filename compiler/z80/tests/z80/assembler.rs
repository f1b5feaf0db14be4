#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use msxc_z80::{Carrier, Outline, Reg8, Reg16, RegSet, Symbols, assemble, signatures};

fn bytes(text: &str) -> Vec<u8> {
    assemble("test.asm", text).unwrap().bytes
}

#[test]
fn expressions_bind_as_documented() {
    let text =
        "t equ 1234h\n db high t+1, -1+3, 1+2*3, 1 << 2 | 1, 7 mod 4, 'a', 101b, 2 > 1, \"a;b\"";
    assert_eq!(bytes(text), [0x13, 2, 7, 5, 3, b'a', 5, 0xFF, b'a', b';', b'b']);
    assert_eq!(
        bytes(" ld a,(1+2)*3\n ld a,(3)\n ld a,(ix-2+1)"),
        [0x3E, 9, 0x3A, 3, 0, 0xDD, 0x7E, 0xFF]
    );
}

#[test]
fn jumps_grow_only_when_they_must() {
    let over = |jump: &str, gap| bytes(&format!(" {jump} .end\n ds {gap}\n.end: nop"));
    assert_eq!(over("jr z,", 127)[..2], [0x28, 127]);
    assert_eq!(over("jr z,", 128)[..3], [0xCA, 131, 0]);
    assert_eq!(over("jr m,", 1)[..3], [0xFA, 4, 0]);
    let back = |gap: usize| bytes(&format!(".top: ds {gap}\n djnz .top")).split_off(gap);
    assert_eq!(back(126), [0x10, 0x80]);
    assert_eq!(back(127), [0x05, 0xC2, 0, 0]);
    let chained = bytes(" jr .end\n jr .far\n ds 125\n.end: ds 200\n.far:");
    assert_eq!(chained[..6], [0xC3, 131, 0, 0xC3, 75, 1]);
}

#[test]
fn repetitions_have_their_own_labels_and_a_counter() {
    let text = " rept 2, row\n rept 2, column\n jr .on\n db 10*row+column\n.on:\n endm\n endm";
    assert_eq!(bytes(text), [0x18, 1, 0, 0x18, 1, 1, 0x18, 1, 10, 0x18, 1, 11]);
}

#[test]
fn a_flat_program_has_origins_and_labels_local_to_the_last_global_one() {
    let text = " org 10h\none: nop\n.x: dw .x\nsize equ $-one\n org 15h\ntwo:\n.x: db .x, size\r\n";
    let image = assemble("test.asm", text).unwrap();
    assert_eq!((image.origin, image.bytes), (0x10, vec![0, 0x11, 0, 0, 0, 0x15, 3]));
    assert_eq!(image.labels["two"], 0x15);
}

#[test]
fn conditionals_see_constants_and_the_equates_of_later_files() {
    let mut constants = Symbols::default();
    constants.define("given".into(), 2);
    let first =
        "if later && given = 2\ndata yes\nelse\ndata no\nendif\nif unknown\ndata never\nendif";
    let outline = Outline::read(&[("a", first), ("b", "later equ 1\ngiven equ 9")], &constants);
    let names: Vec<_> = outline.unwrap().drafts.into_iter().map(|it| it.header.name).collect();
    assert_eq!(names, ["yes".into()]);
}

#[test]
fn headers_give_signatures() {
    let text = "routine one in(hl, a) out(cf) clobbers(f, de) pure\n ret\nentry two noreturn";
    let [one, two] = signatures("test.asm", text).unwrap().try_into().unwrap();
    assert_eq!(one.inputs, [Carrier::Word(Reg16::Hl), Carrier::Byte(Reg8::A)]);
    assert_eq!((one.outputs, one.clobbers), (vec![Carrier::Carry], RegSet::FLAGS | RegSet::DE));
    assert!(one.pure && two.noreturn && two.clobbers == RegSet::ALL);
}

#[test]
fn mistakes_name_their_cause_and_place() {
    for (text, expected) in [
        ("\n ld (de),b", "test.asm:2: the Z80 has no `ld (de),b`"),
        (" lda 1", "test.asm:1: `lda` is not an instruction"),
        (" ld a,1 2", "test.asm:1: expected the end of the line at `2`"),
        (" db 0FFx", "test.asm:1: `0FFx` is not like 12, 0F3h or 101b"),
        (" if 1", "test.asm:1: `if` lacks its `endif`"),
        ("x equ 1\nx equ 2", "test.asm:2: `x` is already 1"),
        (" org 1\n ld a,256", "test.asm:1: in `org 0001h`: `ld a,256`: 256 is outside -256 to 255"),
        (" org 1\n jp x", "test.asm:1: in `org 0001h`: `jp x`: `x` is not defined"),
        (
            "x equ x+x\n org 1\n db x",
            "test.asm:2: in `org 0001h`: `db x`: `x` is defined by itself",
        ),
        (
            " rept 999\n rept 999\n nop\n endm\n endm",
            "test.asm:5: a section may have at most 131072 lines",
        ),
    ] {
        assert_eq!(assemble("test.asm", text).unwrap_err().to_string(), expected);
    }
    assert!(assemble("test.asm", &format!(" db {}", "(".repeat(100_000))).is_err());
}

#[test]
fn damaged_text_is_assembled_or_refused() {
    let text = "n equ 3\n org 100h\ntop: ld hl,(top+n*2) ; é\n if n > 1\n rept n, i\n.x: bit i,(ix+1)\n \
                jr nz,.x\n endm\n else\n ex af,af'\n endif\n db \"hi\", 'x', low $\n ds n, 1\n djnz top\n";
    let letters: Vec<char> = text.chars().collect();
    let mut random = fastrand::Rng::with_seed(5);
    let refused = (0..3000).filter(|_| {
        let mut damaged = letters.clone();
        for _ in 0..random.usize(1..4) {
            damaged[random.usize(..letters.len())] = letters[random.usize(..letters.len())];
        }
        assemble("test.asm", &String::from_iter(damaged)).is_err()
    });
    assert!((1000..3000).contains(&refused.count()));
}
