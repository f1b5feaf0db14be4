//! Random games must report the same, optimised or not.
//! `MSXC_GAMES=0..500` makes a long run of it.

use std::collections::BTreeMap;

use fastrand::Rng;
use msxc::{Input, Language, Options};
use msxc_emu::{CYCLES_PER_SECOND, Config, Machine, Stop};
use msxc_ir::Module;
use msxc_source::{Diagnostics, Sources, render};

use crate::seeds::seeds;

pub const PRELUDE: &str = "
sprite dot white {\n########\n########\n########\n########\n########\n########\n########\n########\n}
tile wall solid gray {\n########\n#......#\n#......#\n#......#\n#......#\n#......#\n#......#\n########\n}
var a: byte = 3
var b: sbyte = -5
var c: word = 700
var d: int = -9
var e = 1
var small: byte[16]
var long_row: byte[300]
var words: int[16]
var grid: byte[20][20]
fn tell(n: int) { port_out(46, n & 255); port_out(46, word(n) >> 8) }
";
const VARIABLES: [(&str, &str); 4] = [("a", "byte"), ("b", "sbyte"), ("c", "word"), ("d", "int")];

struct Writer {
    dice: Rng,
    /// Names that can be read here. Those of loops stay from 0 to 15.
    counters: Vec<String>,
    fields: &'static [&'static str],
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    fn index(&mut self) -> String {
        match self.dice.choice(&self.counters).filter(|_| self.dice.u8(..4) > 0) {
            Some(counter) => counter.clone(),
            None => format!("({} & 15)", self.expression(0)),
        }
    }

    /// Something that can be set, and its type.
    fn place(&mut self) -> (String, &'static str) {
        match self.dice.u8(..8) {
            0 => (format!("small[{}]", self.index()), "byte"),
            1 => (format!("long_row[{} * {} + 9]", self.index(), self.pick(&[1, 1, 19])), "byte"),
            2 => (format!("words[{}]", self.index()), "int"),
            3 => (format!("grid[{} + 1][{}]", self.index(), self.index()), "byte"),
            _ => {
                let (name, ty) = self.pick(&VARIABLES);
                (name.into(), ty)
            }
        }
    }

    fn expression(&mut self, depth: u8) -> String {
        match self.dice.u8(..if depth == 0 { 6 } else { 16 }) {
            0 => self.pick(&[0, 1, 2, 7, 8, 100, 127, 255, 256, 1000]).to_string(),
            1 if !self.fields.is_empty() => self.pick(self.fields).into(),
            2 if !self.counters.is_empty() => self.index(),
            1..6 => self.pick(&["a", "b", "c", "d", "e"]).into(),
            6 | 7 => self.place().0,
            8 => {
                let (operator, by) =
                    (self.pick(&["/", "%", ">>", "*"]), self.pick(&[1, 2, 3, 8, 10]));
                format!("({} {operator} {by})", self.expression(depth - 1))
            }
            9 => format!("abs({})", self.expression(depth - 1)),
            10 => format!("clamp({}, -20, 90)", self.expression(depth - 1)),
            _ => {
                let operator = self.pick(&["+", "+", "-", "-", "&", "|", "^", "*"]);
                format!(
                    "int({} {operator} {})",
                    self.expression(depth - 1),
                    self.expression(depth - 1)
                )
            }
        }
    }

    fn condition(&mut self) -> String {
        let (left, relation) = (self.expression(1), self.pick(&["<", "<=", "==", "!=", ">"]));
        match self.dice.u8(..5) {
            0 => format!("between({left}, {}, {})", self.dice.i32(-30..30), self.dice.i32(30..300)),
            1 => format!("{left} {relation} 9 {} {}", self.pick(&["and", "or"]), self.condition()),
            _ => format!("{left} {relation} {}", self.expression(1)),
        }
    }

    fn block(&mut self, depth: u8) -> String {
        (0..self.dice.usize(1..4)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u8) -> String {
        match self.dice.u8(..if depth == 0 { 7 } else { 12 }) {
            0 => format!("tell(int({}))", self.expression(2)),
            1 => format!("e = {} & {}", self.expression(1), self.pick(&[7, 255, 1023])),
            2 => format!("vpoke(0x1C80 + {}, byte({}))", self.index(), self.expression(1)),
            3..7 => {
                let (place, ty) = self.place();
                format!("{place} = {ty}({})", self.expression(2))
            }
            7 | 8 => {
                let (condition, then) = (self.condition(), self.block(depth - 1));
                format!("if {condition} {{\n{then}}} else {{\n{}}}", self.block(depth - 1))
            }
            _ => {
                let name = format!("i{}", self.counters.len());
                let span = self.pick(&[
                    "0..16",
                    "0..3",
                    "15 to 1 step -2",
                    "1 to (a & 15)",
                    "(e & 7)..12",
                ]);
                self.counters.push(name.clone());
                let body = self.block(depth - 1);
                self.counters.pop();
                format!("for {name} in {span} {{\n{body}}}")
            }
        }
    }

    fn actor(&mut self, name: &str) -> String {
        let lines = self.pick(&["inside world\nbouncy", "inside screen", "ghost", "lifetime 20"]);
        self.fields = &["x", "y", "n"];
        let (body, value) = (self.block(1), self.expression(1));
        let motion = match self.dice.bool() {
            true => format!("if not try_move(({value} & 7) - 3, 0) {{ n = byte(n + 1) }}"),
            false => format!("if {} {{ vx = ({value} & 15) - 7 }}", self.condition()),
        };
        self.fields = &[];
        let size = self.dice.u8(2..12);
        format!(
            "actor {name}[{size}] {{\nlook dot\n{lines}\nvar n: byte = 0\nevery tick {{\n{body}{motion}\n}}\n}}\n"
        )
    }
}

/// With a wall in one cell of every `spacing`.
pub fn map(dice: &mut Rng, columns: usize, spacing: u8) -> String {
    let mut cell = |row, column| {
        if dice.u8(..spacing) == 0 || row == 0 || column == columns - 1 { '#' } else { '.' }
    };
    let rows = (0..24)
        .map(|row| (0..columns).map(|column| cell(row, column)).chain(['\n']).collect::<String>());
    format!("map room {{\nlegend '#' wall\n{}}}\n", rows.collect::<String>())
}

fn game(seed: u64) -> String {
    let mut writer = Writer { dice: Rng::with_seed(seed), counters: Vec::new(), fields: &[] };
    let (actors, map) = (writer.actor("cat") + &writer.actor("dog"), map(&mut writer.dice, 32, 9));
    let rule = writer.pick(&["when cat touches", "while cat overlaps", "when cat bumps"]);
    let [met, first, last] = [1, 2, 2].map(|depth| writer.block(depth));
    let speed = writer.pick(&["1", "-2", "0.75", "9"]);
    format!(
        "{PRELUDE}{actors}{map}{rule} dog {{\n{met}}}
        scene start {{
            a = port_in(45) - 200
            show room
            {first}
            for i in 0..5 {{
                spawn cat at 40 + 20 * i, 60 with vx: {speed}, vy: i - 2
                spawn dog at 50 + 15 * i, 50 + i with vy: 1
            }}
            wait 30
            {last}
            for each in cat {{ tell(each.x); tell(each.y); tell(each.n) }}
            for each in dog {{ tell(each.x); tell(each.y); tell(each.n) }}
            for n in long_row {{ tell(n) }}
            for i in 0..16 {{ tell(small[i]); tell(words[i]); tell(grid[i][i]); tell(vpeek(0x1C80 + i)) }}
            tell(a); tell(b); tell(int(c)); tell(d); tell(e)
            port_out(47, 0)
        }}"
    )
}

pub fn translated(text: &str) -> Module {
    let (bytes, files) = (text.as_bytes(), &BTreeMap::new());
    let input = Input { name: "random.game", language: Language::Game, bytes, files };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let module = msxc::translate(&input, &Options::default(), &mut sources, &mut diagnostics);
    module.unwrap_or_else(|| panic!("{}", render(&diagnostics.0, &sources, false)))
}

pub fn played(module: Module) -> Vec<u8> {
    let build = msxc::assemble(module, &Options::default(), &Sources::default()).expect("it links");
    let mut machine = Machine::new(&Config::default(), &build.cartridge.rom).expect("it boots");
    machine.log_port(46);
    machine.watch_port(47);
    assert!(
        matches!(machine.run_until(120 * CYCLES_PER_SECOND), Stop::Out(_)),
        "it never finished"
    );
    assert_eq!(machine.faults(), []);
    machine.port_log().iter().map(|write| write.value).collect()
}

#[test]
fn optimised_games_agree_with_unoptimised() {
    for seed in seeds("MSXC_GAMES", 2) {
        let text = game(seed);
        println!("seed {seed}");
        let mut module = translated(&text);
        let plain = played(module.clone());
        msxc_optimise::optimise(&mut module, &mut |_, _| {});
        assert!(played(module) == plain, "seed {seed}\n{text}");
    }
}
