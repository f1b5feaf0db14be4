//! A generated game of 512 KB. It stirs one number through all its code and tables while a tune plays.

use std::fmt::Write;
use std::iter::repeat_with;
use std::sync::LazyLock;

use fastrand::Rng;

use crate::Trial;

const TABLES: usize = 54;
const TABLE_BYTES: usize = 7800;
const FUNCTIONS: usize = 176;
const STIRS_IN_A_FUNCTION: usize = 16;
/// Enough for one unbroken tick to outlast the tune.
const LAPS: usize = 12;

/// A function of the game: it stirs, reads a table, and calls one from far away in the source.
struct Function {
    stirs: Vec<(u16, u16)>,
    table: usize,
    callee: Option<usize>,
}

struct Game {
    tables: Vec<Vec<u8>>,
    functions: Vec<Function>,
}

impl Game {
    fn new(random: &mut Rng) -> Self {
        let mut table = || repeat_with(|| random.u8(..)).take(TABLE_BYTES).collect();
        let tables = (0..TABLES).map(|_| table()).collect();
        let function = |number: usize| Function {
            stirs: (0..STIRS_IN_A_FUNCTION).map(|_| (random.u16(..), random.u16(..))).collect(),
            table: number % TABLES,
            callee: (number > 0).then(|| random.usize(..=number / 2)),
        };
        Self { tables, functions: (0..FUNCTIONS).map(function).collect() }
    }

    fn source(&self) -> String {
        let mut text = String::new();
        for (number, table) in self.tables.iter().enumerate() {
            _ = writeln!(text, "const table_{number} = {table:?}");
        }
        for (number, Function { stirs, table, callee }) in self.functions.iter().enumerate() {
            _ = writeln!(text, "fn stir_{number}(given: word) -> word {{\nvar n: word = given");
            for (mask, addend) in stirs {
                _ = writeln!(text, "n = word((n ^ {mask}) * 3 + {addend})");
            }
            _ = writeln!(text, "n = word(n + table_{table}[n % {TABLE_BYTES}])");
            _ = match callee {
                Some(callee) => writeln!(text, "word(stir_{callee}(n) + (n >> 8))\n}}"),
                None => writeln!(text, "n\n}}"),
            };
        }
        let calls: String = (0..FUNCTIONS).map(|n| format!("sum = stir_{n}(sum)\n")).collect();
        text + &format!(
            r#"music scale once {{ "T255 L8 O4 CDEFGAB>C" }}
            var sum: word = 1
            var finished = false
            scene start {{
                play scale
                wait
                repeat {LAPS} {{ {calls} }}
                stop_sound
                print "SUM {{sum}}" at 1, 1
                finished = true
            }}"#
        )
    }

    fn call(&self, number: usize, given: u16) -> u16 {
        let Function { stirs, table, callee } = &self.functions[number];
        let stir =
            |n: u16, &(mask, addend): &(u16, u16)| (n ^ mask).wrapping_mul(3).wrapping_add(addend);
        let n = stirs.iter().fold(given, stir);
        let n = n.wrapping_add(self.tables[*table][usize::from(n) % TABLE_BYTES].into());
        callee.map_or(n, |callee| self.call(callee, n).wrapping_add(n >> 8))
    }

    /// The tune is stopped in the tick that stirs, so only interrupts among the banks can play it.
    fn test(&self) -> String {
        let sum = (0..LAPS * FUNCTIONS).fold(1, |sum, n| self.call(n % FUNCTIONS, sum));
        format!(
            r#"allow dropped frames
            wait until finished
            expect sum == {sum}
            wait until text "SUM {sum}" within 5
            expect heard "C4 D4 E4 F4 G4 A4 B4 C5""#
        )
    }
}

static TRIAL: LazyLock<Trial> = LazyLock::new(|| {
    let game = Game::new(&mut Rng::with_seed(1));
    Trial::new("large.game", &game.source(), game.test())
});

#[test]
fn fills_512_kb_with_over_32_kb_of_code() {
    assert!(TRIAL.builds.iter().all(|(_, build)| build.cartridge.rom.len() == 512 * 1024));
    TRIAL.has_more_code_than(32 * 1024);
}

#[test]
fn runs_in_our_emulator() {
    TRIAL.passes_in_our_emulator();
}

#[test]
#[ignore = "needs openMSX"]
fn runs_in_openmsx() {
    TRIAL.passes_in_openmsx();
}

#[test]
#[ignore = "needs pasmo"]
fn reassembles_bank_by_bank() {
    TRIAL.reassembles();
}
