#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::fmt::Write;

use msxc_emu::Config;
use msxc_link::Mapper;
use msxc_z80::{Kind, Line, Outline, Section, Symbols};

use crate::rig::Setup;

pub fn far_data(name: &str, bytes: Vec<u8>) -> Section {
    Section { far: true, ..Section::new(name, Kind::Data, vec![Line::Raw(bytes)]) }
}

pub fn filler(size: usize) -> Section {
    far_data("filler", vec![0; size])
}

/// Sections as the compiler would give them.
pub fn compiled(text: &str) -> Vec<Section> {
    let outline = Outline::read(&[("compiled", text)], &Symbols::default()).unwrap();
    outline.drafts.iter().map(|draft| draft.parse(&outline.equates).unwrap()).collect()
}

fn noise(size: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(size as u64);
    (0..size).map(|_| random.u8(..)).collect()
}

/// Borrows the window in every frame, and counts the frames in which it saw the right byte.
const BORROWER: &str = "
variable sightings 2
hook frame
        push hl
        ld a,(bank_current)
        push af
        ld hl,song
        call far_locate
        call bank_select
        ld a,(hl)
        cp 77
        jr nz,.wrong
        ld hl,(sightings)
        inc hl
        ld (sightings),hl
.wrong: pop af
        call bank_select
        pop hl
";

/// Functions that add to hl, through loops, tables of jumps, calls and tail calls; the first three
/// are larger than a bank. Also gives what the last one adds.
fn maze_of_code() -> (Vec<Section>, u16) {
    let mut random = fastrand::Rng::with_seed(9);
    let (mut text, mut sums) = (String::new(), Vec::<u16>::new());
    for function in 0..80 {
        let name = if function == 79 { "all".into() } else { format!("f{function}") };
        writeln!(text, "routine {name}").unwrap();
        let steps = if [0, 40, 79].contains(&function) { 2600 } else { random.usize(1..60) };
        let mut order: Vec<_> = (0..steps).collect();
        random.shuffle(&mut order[steps / 2..]);
        let (mut bodies, mut sum) = (vec![String::new(); steps], 0_u16);
        for (position, &step) in order.iter().enumerate() {
            let (amount, callee) = (random.u16(..), random.usize(..function.max(1)));
            let (body, added) = match random.u8(..8) {
                0 if function > 0 && (function == 79 || position == 0) => {
                    (format!(" scf\n call c,f{callee}\n"), sums[callee])
                }
                1 => (format!(" ld b,3\n.l{step}: inc hl\n djnz .l{step}\n"), 3),
                2 => {
                    let table = format!(".t{step}: dw .s0, .o{step}\n.o{step}:\n");
                    (format!(" ld ix,(.t{step}+2)\n jp (ix)\n{table}"), 0)
                }
                _ => (format!(" ld de,{amount}\n add hl,de\n"), amount),
            };
            let next = order.get(position + 1).map_or(".end".into(), |next| format!(".s{next}"));
            let onward =
                if next == format!(".s{}", step + 1) { "nop".into() } else { format!("jr {next}") };
            bodies[step] = format!(".s{step}:\n{body} {onward}\n");
            sum = sum.wrapping_add(added);
        }
        let tail = (function % 7 == 6).then(|| function - 1);
        let end = tail.map_or("ret".into(), |callee| format!("jp f{callee}"));
        writeln!(text, " jp .s{}\n{}.end: {end}", order[0], bodies.concat()).unwrap();
        sums.push(sum.wrapping_add(tail.map_or(0, |callee| sums[callee])));
    }
    (compiled(&text), sums[79])
}

/// Each mapper with the wide window, then those that have it with the narrow one.
fn shapes() -> impl Iterator<Item = (Mapper, &'static str)> {
    let narrow = [Mapper::Ascii8, Mapper::Konami, Mapper::KonamiScc];
    let wide = Mapper::ALL.map(|mapper| (mapper, ""));
    wide.into_iter().chain(narrow.map(|mapper| (mapper, "data ballast\n ds 17000")))
}

pub fn maze<'a>(mapper: Mapper, assembly: &'a mut String) -> (Setup<'a>, u16) {
    *assembly += &format!("{BORROWER}routine enter in(hl) out(hl)\n jp all\n");
    let (mut sections, sum) = maze_of_code();
    sections.extend([far_data("song", vec![77; 3000]), far_data("large", noise(40_000))]);
    let config = Config { subslots: true, noise: Some(1), ..Config::default() };
    (
        Setup {
            keep: &["large"],
            assembly,
            sections,
            mapper: Some(mapper),
            config,
            ..Setup::default()
        },
        sum,
    )
}

#[test]
fn code_runs_across_banks_while_interrupts_borrow_the_window() {
    for (mapper, ballast) in shapes() {
        let mut assembly = ballast.to_owned();
        let (setup, sum) = maze(mapper, &mut assembly);
        let mut rig = setup.boot();
        assert!(rig.cartridge.value_of("all.part_2").is_some());
        assert_eq!(rig.machine.cartridge().mapper.to_string(), mapper.to_string());
        rig.interrupts = true;
        let before = rig.machine.interrupts();
        rig.write("sightings", &[0, 0]);
        assert_eq!(rig.call("enter", &[0]).results, [sum], "{mapper}");
        let frames = (rig.machine.interrupts() - before) as u16;
        assert!(frames > 20);
        assert_eq!(rig.read("sightings", 2), frames.to_le_bytes());
    }
}

#[test]
fn far_data_is_read_across_the_ends_of_banks() {
    let bytes = noise(65_000);
    for (mapper, ballast) in shapes() {
        let assembly = &format!("{ballast}\nvariable buffer 9000\ndata near\n db 1, 2, 3");
        let sections = vec![far_data("bytes", bytes.clone()), filler(1_900_000)];
        let keep = &["bytes", "filler", "far_byte", "far_word", "far_send", "vram_seek_write"];
        let mut rig =
            Setup { keep, assembly, sections, mapper: Some(mapper), ..Setup::default() }.boot();
        assert_eq!(rig.cartridge.rom.len(), 2 << 20);
        let (handle, buffer) = (rig.address("bytes"), rig.address("buffer"));
        let edge = 0x8000 - usize::from(handle) * 128 % 0x4000;
        for (from, count) in
            [(0, 1), (edge - 1, 2), (edge - 5, 5), (edge, 9), (edge - 99, 9000), (64_000, 1000)]
        {
            let (at, expected) = ([handle, from as u16], &bytes[from..from + count]);
            assert_eq!(rig.call("far_byte", &at).results, [expected[0].into()]);
            let word = u16::from_le_bytes([bytes[from], bytes[from + 1]]);
            assert_eq!(rig.call("far_word", &at).results, [word]);
            rig.call("far_seek", &at);
            rig.call("far_read", &[buffer, count as u16]);
            assert_eq!(rig.read("buffer", count), expected);
            rig.call("vram_seek_write", &[0]);
            rig.call("far_seek", &at);
            rig.call("far_send", &[count as u16]);
            assert_eq!(&rig.machine.video().vram[..count], expected);
        }
        assert_eq!(rig.call("far_word", &[rig.address("near"), 1]).results, [0x0302]);
        assert_eq!(rig.read("bank_current", 1), [0]);
    }
}

#[test]
fn data_that_looks_like_another_mapper_is_outvoted() {
    let stores = [0x4000_u16, 0x5000, 0x6000, 0x6800, 0x7000, 0x77FF, 0x7000, 0x6000];
    let decoy: Vec<_> = stores.iter().flat_map(|at| [0x32, *at as u8, (at >> 8) as u8]).collect();
    for mapper in Mapper::ALL {
        let sections = vec![far_data("decoy", decoy.repeat(500))];
        let rom = Setup { keep: &["decoy"], sections, mapper: Some(mapper), ..Setup::default() }
            .link()
            .rom;
        assert_eq!(msxc_emu::Mapper::guess(&rom).to_string(), mapper.to_string());
    }
}
