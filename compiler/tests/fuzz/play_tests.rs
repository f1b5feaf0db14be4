//! Play tests, read and played.

use std::cell::Cell;

use msxc_emu::Config;
use msxc_source::{Diagnostics, Sources, render};
use msxc_workbench::play::{NoSnapshots, play};
use msxc_workbench::{Program, Session, script};

use crate::cartridge::cartridge;
use crate::for_each_seed;
use crate::mutate::mutant;

const SCRIPTS: [&str; 3] = [
    r#"play "a.rom"
allow fast vram
test "keys"
    hold up joy1-a for 2; release up
    tap space
    type "a\n"
    hold left until frames > 20 within 0.5 seconds
    snapshot "end"
"#,
    r#"let a = abs(peek(0x4000) - 3) * 2 / 4 % 5
expect a < 9 and not text "A" at 1, 2 or sounding for 2 frames
expect tile(1, 2) + tiles(32) + vpeek(6144) + sprites + mode >= -1
expect pixel(1, 2) != red and sprite(3).x <= 255 and sprite(0).colour != 16
"#,
    r#"// Blocks.
repeat 2 { listen; wait 1 }
repeat until frames == 5 within 9 { wait 1 }
if heard "C4 noise G#5" { expect sprite hero at 1, 2 } else { expect true == true }
if false { expect bat[2].y == count(bat) }
"#,
];

#[test]
fn a_damaged_test_passes_or_fails_with_a_message() {
    let program = Program { rom: cartridge("ei / rest: halt / jr rest"), ..Program::default() };
    let machine = program.boot(&Config::default()).unwrap();
    let played = Cell::new(0);
    for_each_seed(400, |random| {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let text = mutant(&SCRIPTS, random);
        let script = script::parse("a.test", text.as_bytes(), &mut sources, &mut diagnostics);
        assert_eq!(script.is_none(), diagnostics.has_errors(), "{text}");
        for (script, test) in script.iter().flat_map(|it| it.tests.iter().map(move |t| (it, t))) {
            let mut session = Session::new(&program, machine.clone());
            if let Err(failure) = play(script, test, &mut session, &mut NoSnapshots) {
                diagnostics.0.extend(failure.diagnostics);
            }
            played.set(played.get() + 1);
        }
        let shown = render(&diagnostics.0, &sources, false);
        assert!(
            shown.is_empty() || text.is_empty() || shown.contains("a.test:"),
            "{text}\n{shown}"
        );
    });
    assert!(played.get() > 50, "too few were well formed");
}
