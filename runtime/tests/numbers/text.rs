//! Numbers to text and back.

use fastrand::Rng;
use msxc_decimal::{Decimal, Error};

use crate::bench::{Bench, Failure, any_number, any_text, number};

#[test]
fn printing_agrees_with_the_compiler() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(1));
    for value in (0..4000).map(|_| any_number(&mut random)) {
        let cell = bench.put("left", value);
        let text = bench.call("number_text", &[cell]).unwrap();
        let shown = bench.rig.machine.peek_bytes(text[0], usize::from(text[1]) + 1);
        let space = if value.is_negative() { "" } else { " " };
        assert_eq!(String::from_utf8(shown).unwrap(), format!("{space}{value} "));
    }
}

#[test]
fn reading_agrees_with_the_compiler() {
    let (mut bench, mut random) = (Bench::new(), Rng::with_seed(2));
    for round in 0..9000 {
        let alphabet = ["0012345678999..+-EDeLq%!# \t,", "0000000123459.", "&&HhOB0117Ff9: "];
        let mut text = any_number(&mut random).to_string();
        text.truncate(random.usize(..20) * (round % 2));
        let length = random.usize(..24);
        text += &any_text(&mut random, alphabet[round % 3], length);
        bench.call("string_begin", &[]).unwrap();
        let string = bench.temporary(text.as_bytes());
        let expected = Decimal::read(text.as_bytes()).map(|it| it.value).map_err(Error::code);
        assert_eq!(bench.number("string_value", &[string]), expected, "{text:?}");
    }
}

#[test]
fn input_items_end_at_commas() {
    let mut bench = Bench::new();
    let mut at = bench.rig.write("line", b" 1 2 ,,  two words , \"a, b\" ,&H10,\"x\"y,7X\0");
    for (expected, status) in [(Ok("12"), 1), (Ok("0"), 1), (Err("two words "), 1)]
        .into_iter()
        .chain([(Err("a, b"), 1), (Ok("16"), 1), (Err("x"), 2), (Err(""), 1), (Ok("7"), 2)])
        .chain([(Err(""), 0)])
    {
        let routine = if expected.is_ok() { "field_number" } else { "field_string" };
        let results = bench.call(routine, &[at]).unwrap();
        match expected {
            Ok(value) => assert_eq!(bench.number_at(results[0]), number(value)),
            Err(text) => assert_eq!(bench.string_at(results[0]), text.as_bytes()),
        }
        assert_eq!(results[2], status, "{expected:?}");
        at = results[1];
    }
}

fn print_using(bench: &mut Bench, format: &str, items: &[&str]) -> Result<(), Failure> {
    bench.call("string_begin", &[])?;
    let format = bench.temporary(format.as_bytes());
    bench.call("using_begin", &[format])?;
    for item in items {
        let (routine, argument) = match item.strip_prefix('"') {
            Some(text) => ("using_string", bench.temporary(text.trim_matches('"').as_bytes())),
            None => ("using_number", bench.put("left", number(item))),
        };
        bench.call(routine, &[argument])?;
    }
    bench.call("using_end", &[]).map(|_| ())
}

#[test]
fn print_using_prints_what_the_interpreter_does() {
    let (mut bench, mut wrong) = (Bench::new(), Vec::new());
    for line in include_str!("using.tsv").lines().skip(1) {
        let [format, items, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("three columns in {line:?}");
        };
        let outcome = print_using(&mut bench, format, &items.split(';').collect::<Vec<_>>());
        let error = outcome.map_or_else(|code| format!("error {code}"), |()| String::new());
        let ours = format!("[{}{error}]", bench.take_printed());
        if ours != expected {
            wrong.push(format!("{line}\tbut we print {ours}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
