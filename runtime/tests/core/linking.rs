#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::collections::BTreeSet;

use msxc_emu::{Config, Ram};
use msxc_link::{Mapper, Program, link};
use msxc_runtime::ASSEMBLY;
use msxc_source::{FileId, Span};
use msxc_z80::{Line, Outline, Symbols};

use crate::banks::{compiled, filler, maze};
use crate::pasmo::reassemble;
use crate::rig::Setup;

fn program(text: &str) -> Program<'static> {
    Program { sections: compiled(text), runtime: ASSEMBLY, ..Program::default() }
}

fn refusal(program: &Program) -> String {
    let diagnostic = link(program).unwrap_err().diagnostic;
    format!("{} ({})", diagnostic.message, diagnostic.hint.unwrap_or_default())
}

#[test]
fn all_of_the_runtime_parses_and_no_name_is_defined_twice() {
    let mut constants = Symbols::default();
    for banked in [0, 1] {
        constants.define("banked".into(), banked);
        constants.define("window_size".into(), 0x4000 * banked);
        let outline = Outline::read(ASSEMBLY, &constants).unwrap();
        let (mut seen, mut twice) = (BTreeSet::new(), Vec::new());
        for draft in &outline.drafts {
            let section = draft.parse(&outline.equates).unwrap();
            for name in section.label_names() {
                let is_equate = outline.equates.definition(name.as_str()).is_some();
                if !seen.insert(name.clone()) || is_equate {
                    twice.push(name.clone());
                }
            }
        }
        assert_eq!(twice, []);
    }
}

#[test]
fn an_empty_program_is_little_more_than_a_header() {
    let cartridge = link(&program("routine main\n ret\nroutine unused\n ds 500")).unwrap();
    assert!(cartridge.budget.rom_used <= 70, "{}", cartridge.budget);
    assert_eq!(cartridge.rom.len(), 8192);
}

#[test]
fn the_smallest_shape_is_chosen_and_boots_on_every_machine() {
    for (data, size) in
        [(8000, 8), (8200, 16), (16_400, 32), (32_000, 32), (33_000, 64), (70_000, 128)]
    {
        for (ram, subslots) in [(Ram::Kb16, false), (Ram::Kb64, true)] {
            let mut sections = vec![filler(data)];
            sections[0].push(Line::Raw(vec![42]));
            let config = Config { ram, subslots, noise: Some(2), ..Config::default() };
            let keep = &["filler", "far_byte"];
            let mut rig = Setup { keep, sections, config, ..Setup::default() }.boot();
            assert_eq!(rig.cartridge.rom.len(), size * 1024);
            let last = rig.call("far_byte", &[rig.address("filler"), data as u16]).results;
            assert_eq!(last, [if data < 0x10000 { 42 } else { 0 }]);
        }
    }
}

#[test]
fn hooks_are_linked_with_their_owners_and_each_sees_the_same_a() {
    let assembly = "
variable log 3
routine point in(a)
        ld hl,log
        hooks test
        ret
hook test when point order 9
        ld (hl),a
hook test order 1
        add a,1
        ld (hl),a
        inc hl
hook test when multiply_16 order 2
        inc hl
";
    let mut rig = Setup { assembly, ..Setup::default() }.boot();
    rig.call("point", &[5]);
    assert_eq!(rig.read("log", 3), [6, 5, 0]);
}

#[test]
fn variables_start_with_their_contents_and_keep_their_alignment() {
    let assembly = "
variable zeros 300
variable page align 256\n db 1, 2\n ds 200
variable small\n dw page, 0
variable long\n ds 100, 7
variable inside 200 within_page
";
    for mapper in [None, Some(Mapper::Ascii8)] {
        let config = Config { noise: Some(3), ..Config::default() };
        let rig = Setup { assembly, mapper, config, ..Setup::default() }.boot();
        let [low, high] = rig.address("page").to_le_bytes();
        assert_eq!((low, rig.read("small", 4)), (0, vec![0, high, 0, 0]));
        assert_eq!(rig.read("page", 3), [1, 2, 0]);
        assert_eq!([rig.read("zeros", 100), rig.read("long", 100)], [[0; 100], [7; 100]]);
        assert!(rig.address("inside") % 256 <= 56);
    }
}

#[test]
fn nothing_of_ours_lies_in_reserved_ram() {
    let reserved = [(0xF000..=0xF37F, Span::NONE), (0xD000..=0xD0FF, Span::NONE)];
    let text = "routine main\n ld hl,big\n ld hl,heap_start\nvariable big 6000";
    let cartridge = link(&Program { reserved: &reserved, ..program(text) }).unwrap();
    let at = |name| cartridge.value_of(name).unwrap();
    assert!(at("big") >= 0xD100 && at("big") + 6000 <= 0xF000);
    assert!(at("stack_limit") >= 0xD100 && at("stack_top") <= 0xF000);
    assert_eq!((at("heap_start"), at("heap_end")), (0xC000, 0xD000));
}

#[test]
fn the_stack_bound_follows_pushes_and_calls() {
    let bound = |pushes: usize| {
        let inner = format!(
            "routine inner\n{}{} ret",
            " push hl\n".repeat(pushes),
            " pop hl\n".repeat(pushes)
        );
        let text = format!(
            "routine main\n call inner\n jr z,.on\n push de\n call inner\n.on: ret\n{inner}"
        );
        link(&program(&text)).unwrap().budget.stack
    };
    assert_eq!(bound(100) - bound(1), 198);
}

#[test]
fn a_small_rom_may_use_the_ram_of_page_2_and_says_so() {
    let cartridge = link(&program("routine main\n ld hl,big\nvariable big 20000")).unwrap();
    assert!(cartridge.budget.to_string().ends_with("needs an MSX with 32 KB"));
}

#[test]
fn refusals_say_what_takes_the_room() {
    let ram =
        refusal(&program("routine main\n dw big, small\nvariable big 29000\nvariable small 900"));
    assert!(ram.starts_with("out of RAM: 30") && ram.contains("`big` 29000, `small` 900"), "{ram}");
    let fixed =
        refusal(&program("routine main\n dw one, two\ndata one\n ds 20000\ndata two\n ds 15000"));
    assert!(
        fixed.contains("room for 24576") && fixed.contains("`one` 20000, `two` 15000"),
        "{fixed}"
    );
    let whole = refusal(&program("routine main\n dw huge\ndata huge far\n ds 2090000"));
    assert!(whole.contains("2 MB") && whole.contains("`huge` 2090000"), "{whole}");
}

#[test]
fn a_mistake_in_a_programs_own_assembly_points_at_it() {
    let span = Span::new(FileId(0), 10..20);
    let assembly = [("routine own\n jp nowhere".to_owned(), span)];
    let error =
        link(&Program { assembly: &assembly, ..program("routine main\n jp own") }).unwrap_err();
    assert_eq!(error.diagnostic.span, span);
    assert_eq!(error.diagnostic.message, "in `own`: `jp nowhere`: `nowhere` is not defined");
}

#[test]
#[ignore = "needs pasmo"]
fn the_listing_reassembles_bank_by_bank() {
    for (mapper, ballast) in [(Mapper::Ascii16, ""), (Mapper::Konami, "data ballast\n ds 17000")] {
        let cartridge = maze(mapper, &mut ballast.into()).0.link();
        assert!(reassemble(&cartridge) == cartridge.rom, "{mapper}");
    }
}
