//! Listings, as text and tokenised.

use std::collections::BTreeMap;

use msxc::{Input, Language, Options, Speed};
use msxc_source::{Diagnostics, Sources, render};

use crate::for_each_seed;
use crate::mutate::mutant;

const TOKENISED: &[u8] = include_bytes!("../interpreter/tokenised.bas");
const CASES: [&str; 12] = [
    include_str!("../interpreter/cases/array.txt"),
    include_str!("../interpreter/cases/control.txt"),
    include_str!("../interpreter/cases/def-fn.txt"),
    include_str!("../interpreter/cases/draw.txt"),
    include_str!("../interpreter/cases/event.txt"),
    include_str!("../interpreter/cases/input.txt"),
    include_str!("../interpreter/cases/on-error.txt"),
    include_str!("../interpreter/cases/optimiser.txt"),
    include_str!("../interpreter/cases/peek.txt"),
    include_str!("../interpreter/cases/sprite.txt"),
    include_str!("../interpreter/cases/string.txt"),
    include_str!("../interpreter/cases/varptr.txt"),
];

/// Tells whether it built. Only lack of room may stop a listing that its front end accepts.
fn builds(bytes: &[u8], speed: Speed) -> bool {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let input = Input { name: "a.bas", language: Language::Basic, bytes, files: &BTreeMap::new() };
    let options = Options { speed: Some(speed), ..Options::default() };
    let listing = String::from_utf8_lossy(bytes);
    let module = msxc::translate(&input, &options, &mut sources, &mut diagnostics);
    let shown = render(&diagnostics.0, &sources, false);
    assert_eq!(module.is_none(), diagnostics.has_errors(), "{listing}\n{shown}");
    module.is_some_and(|module| {
        assert_eq!(msxc_ir::verify(&module), Ok(()), "{listing}");
        let built = msxc::build(module, &options, &sources);
        built.inspect_err(|why| assert!(why.message.contains("RAM"), "{listing}\n{why:?}")).is_ok()
    })
}

#[test]
fn a_damaged_listing_builds_or_is_refused() {
    let cases = CASES.iter().flat_map(|file| file.split("=== ").skip(1));
    let listings: Vec<_> =
        cases.filter_map(|case| case.split_once('\n')?.1.split("--- ").next()).collect();
    let built = std::cell::Cell::new(0);
    for_each_seed(60, |random| {
        let speed = if random.bool() { Speed::Max } else { Speed::Interpreter };
        built.set(built.get() + u32::from(builds(mutant(&listings, random).as_bytes(), speed)));
    });
    assert!(built.get() > 20, "too few were well formed");
}

#[test]
fn a_damaged_tokenised_file_builds_or_is_refused() {
    for_each_seed(60, |random| {
        let mut file = TOKENISED.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(1..file.len());
            match random.u8(..8) {
                0 => file.truncate(at + 1),
                1 => file.insert(at, random.u8(..)),
                _ => file[at] = random.u8(..),
            }
        }
        builds(&file, Speed::Max);
    });
}

#[test]
fn a_listing_past_a_limit_is_refused() {
    let lines = |count, line: fn(u32) -> String| (1..=count).map(line).collect::<String>();
    for (listing, refusal) in [
        (" ".repeat(2 << 20), "bytes a listing may have"),
        (format!("1 {}", "END:".repeat(20_001)), "up to 20000 statements"),
        (format!("1 A={}1", "(".repeat(50_000)), "over 320 words"),
        (lines(1100, |n| format!("{n} GOSUB {}\n", n + 1)), "up to 1000 subroutines"),
        (lines(3000, |n| format!("{n} FOR I=1 TO 3:IF A THEN NEXT\n")), "too tangled"),
        (
            lines(9, |n| format!("{n} IF A THEN DEFINT {}\n", char::from(65 + n as u8))),
            "over 32 ways",
        ),
    ] {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let (bytes, files) = (listing.as_bytes(), &BTreeMap::new());
        let input = Input { name: "a.bas", language: Language::Basic, bytes, files };
        assert!(
            msxc::translate(&input, &Options::default(), &mut sources, &mut diagnostics).is_none()
        );
        assert!(diagnostics.0.iter().any(|each| each.message.contains(refusal)), "{refusal}");
    }
}
