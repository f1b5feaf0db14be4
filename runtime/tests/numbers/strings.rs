//! Random string programs, on a heap so small that it is collected all the time.

use fastrand::Rng;

use crate::bench::Bench;

const VARIABLES: u16 = 6;
const ELEMENTS: u16 = 3;
const ARRAYS: u16 = 3;

/// A string on the machine, and what it should hold.
type Known = (u16, Vec<u8>);

struct Program {
    bench: Bench,
    random: Rng,
    /// The variables, then the elements of each array.
    values: Vec<Vec<u8>>,
}

impl Program {
    fn with_free_bytes(free: u16, seed: u64) -> Self {
        let values = vec![Vec::new(); usize::from(VARIABLES + ARRAYS * ELEMENTS)];
        let mut program = Self { bench: Bench::new(), random: Rng::with_seed(seed), values };
        let ballast = program.run("heap_free", &[])[0] - free;
        program.run("array_create", &[program.handle(ARRAYS), ballast]);
        (0..ARRAYS).for_each(|array| program.dimension(array));
        program
    }

    fn run(&mut self, routine: &str, arguments: &[u16]) -> Vec<u16> {
        self.bench.call(routine, arguments).unwrap_or_else(|code| panic!("{routine}: error {code}"))
    }

    fn handle(&self, array: u16) -> u16 {
        self.bench.rig.address("variables") + 3 * VARIABLES + 2 * array
    }

    fn dimension(&mut self, array: u16) {
        let spare = self.random.u16(..9);
        self.run("array_create", &[self.handle(array), 3 * ELEMENTS + spare]);
        let first = usize::from(VARIABLES + array * ELEMENTS);
        self.values[first..][..ELEMENTS.into()].fill(Vec::new());
    }

    fn address(&self, place: usize) -> u16 {
        match (place as u16).checked_sub(VARIABLES) {
            None => self.bench.rig.address("variables") + 3 * place as u16,
            Some(at) => {
                self.bench.rig.machine.peek_word(self.handle(at / ELEMENTS)) + 3 * (at % ELEMENTS)
            }
        }
    }

    fn any_place(&mut self) -> usize {
        self.random.usize(..self.values.len())
    }

    fn expression(&mut self, depth: u8) -> Known {
        let (count, letter) = (self.random.usize(..24), self.random.u8(b'A'..b'D'));
        let (routine, arguments, value) = match self.random.u8(..if depth == 0 { 6 } else { 14 }) {
            0 => return (self.bench.rig.address("literal"), b"LITERAL".to_vec()),
            1 => ("string_chr", vec![letter.into()], vec![letter]),
            2 => ("string_repeat", vec![letter.into(), count as u16], vec![letter; count]),
            3..6 => {
                let place = self.any_place();
                return (self.address(place), self.values[place].clone());
            }
            kind => {
                let (string, text) = self.expression(depth - 1);
                let part = |skip| text.iter().copied().skip(skip).take(count).collect();
                let (skip, count) = (self.random.usize(..12), count as u16);
                match kind {
                    6 => ("string_left", vec![string, count], part(0)),
                    7 => {
                        let skip = text.len().saturating_sub(count.into());
                        ("string_right", vec![string, count], part(skip))
                    }
                    8 => ("string_mid", vec![string, skip as u16 + 1, count], part(skip)),
                    9 => ("string_copy", vec![string], text),
                    _ => {
                        let (right, rest) = self.expression(depth - 1);
                        ("string_concat", vec![string, right], [text, rest].concat())
                    }
                }
            }
        };
        (self.run(routine, &arguments)[0], value)
    }

    fn assign(&mut self) {
        let (place, (mut string, mut text)) = (self.any_place(), self.expression(3));
        if text.len() > 30 {
            string = self.run("string_left", &[string, 30])[0];
            text.truncate(30);
        }
        self.run("string_store", &[string, self.address(place)]);
        self.values[place] = text;
    }

    fn replace(&mut self) {
        let (place, (string, text)) = (self.any_place(), self.expression(1));
        let (target, skip, count) =
            (self.address(place), self.random.u16(..9), self.random.u16(..9));
        let outcome = self.bench.call("string_replace", &[target, string, skip + 1, count]);
        let (value, skip) = (&mut self.values[place], usize::from(skip));
        assert_eq!(outcome.err(), (skip >= value.len()).then_some(5));
        for at in 0..text.len().min(count.into()).min(value.len().saturating_sub(skip)) {
            value[skip + at] = if string == target { value[at] } else { text[at] };
        }
    }

    fn compare(&mut self) {
        let ((left, text), (right, other)) = (self.expression(2), self.expression(1));
        assert_eq!(self.run("string_compare", &[left, right])[0] as i8, text.cmp(&other) as i8);
        assert_eq!(self.run("string_equal", &[left, right])[0], u16::from(text == other));
        let from = self.random.usize(..4);
        let found = (from..text.len()).find(|&at| text[at..].starts_with(&other));
        let ours = self.run("string_find", &[left, right, from as u16 + 1])[0];
        assert_eq!(usize::from(ours), found.map_or(0, |at| at + 1), "{other:?} in {text:?}");
    }

    fn statement(&mut self) {
        self.run("string_begin", &[]);
        match self.random.u8(..16) {
            0 => {
                let array = self.random.u16(..ARRAYS);
                self.run("array_erase", &[self.handle(array)]);
                assert_eq!(self.bench.rig.machine.peek_word(self.handle(array)), 0);
                self.dimension(array);
            }
            1 | 2 => {
                let (first, second) = (self.any_place(), self.any_place());
                self.run("string_swap", &[self.address(first), self.address(second)]);
                self.values.swap(first, second);
            }
            3 | 4 => self.replace(),
            5..8 => self.compare(),
            _ => self.assign(),
        }
    }
}

#[test]
fn variables_keep_their_values() {
    for seed in 0..3 {
        let mut program = Program::with_free_bytes(900, seed);
        for count in 0..2500 {
            program.statement();
            for (place, value) in program.values.iter().enumerate() {
                let ours = program.bench.string_at(program.address(place));
                assert_eq!(&ours, value, "place {place} after {count} statements of seed {seed}");
            }
        }
    }
}

#[test]
fn fre_counts_what_is_held_and_the_heap_runs_out_cleanly() {
    let mut program = Program::with_free_bytes(700, 0);
    let free = program.run("heap_free", &[])[0];
    for (place, length) in [(0, 50), (0, 200), (1, 100), (1, 20)] {
        let string = program.run("string_repeat", &[65, length])[0];
        program.run("string_store", &[string, program.address(place)]);
        program.run("string_begin", &[]);
    }
    assert_eq!(program.run("heap_free", &[])[0], free - 203 - 23);
    let (long, short) = (program.address(0), program.address(1));
    assert_eq!(program.bench.call("string_concat", &[long, long]), Err(15));
    assert_eq!(program.bench.call("array_create", &[program.handle(4), 500]), Err(7));
    assert_eq!(program.bench.call("array_size", &[256, 256]), Err(7));
    program.run("string_concat", &[long, short]);
    assert_eq!(program.bench.call("string_concat", &[long, short]), Err(14));
    assert_eq!(program.bench.string_at(long), [65; 200]);
    let failure = (0..50).find_map(|_| program.bench.call("string_left", &[long, 1]).err());
    assert_eq!(failure, Some(16));
}

#[test]
fn words_are_spelt_in_each_radix() {
    let mut bench = Bench::new();
    for word in [0, 1, 9, 10, 255, 0x1234, 0xABCD, 0xFFFF] {
        let spellings = [format!("{word:X}"), format!("{word:o}"), format!("{word:b}")];
        for (routine, expected) in ["string_hex", "string_oct", "string_bin"].iter().zip(spellings)
        {
            let string = bench.word(routine, &[word]).unwrap();
            assert_eq!(bench.string_at(string), expected.as_bytes());
        }
    }
}
