use msxc_ir::interpret::{Bare, Event, State, Stop, run};
use msxc_ir::{Module, parse, random, verify};

fn outcome(module: &Module) -> (Result<(), Stop>, Vec<Event>) {
    let mut state = State::new(module, 10_000_000);
    (run(module, &mut state, &mut Bare), state.events)
}

fn main_with(body: &str) -> Module {
    let text = format!("ram @a: word[2] = 05 00 07 01\nfunction @main() -> ()\nb0:\n{body}");
    parse(&text).expect("the test's IR is well written")
}

#[test]
fn random_programs_verify_end_and_survive_printing() {
    for seed in 0..200 {
        let module = random::program(seed);
        assert_eq!(verify(&module), Ok(()), "seed {seed}");
        let (end, events) = outcome(&module);
        assert_eq!(end, Ok(()), "seed {seed}");
        let reread = parse(&module.to_string()).unwrap();
        assert_eq!(reread.to_string(), module.to_string(), "seed {seed}");
        assert_eq!(outcome(&reread).1, events, "seed {seed}");
    }
}

#[test]
fn a_loop_sums_an_array() {
    let module = main_with(
        "jump b1(0b, 0w)
         b1(v0: byte, v1: word):
         v2: word = load @a[v0]
         v3: word = add v1, v2
         v4: byte = add v0, 1b
         branch below v4, 2b, b1(v4, v3), b2
         b2:
         v5: byte = low v3
         out 46b, v5
         return ()",
    );
    assert_eq!(outcome(&module), (Ok(()), vec![Event::Out { port: 46, byte: 12 }]));
}

#[test]
fn an_access_past_the_end_is_undefined() {
    let (end, _) = outcome(&main_with("v0: word = load @a[1b + 1]\nreturn ()"));
    assert_eq!(end, Err(Stop::Undefined("an access lies outside a".into())));
}

#[test]
fn the_verifier_names_each_broken_rule() {
    for (body, fault) in [
        ("v0: byte = add v0, 1b\nreturn ()", "v0 is used where it may not be defined"),
        ("v0: byte = in 1b\nv0: byte = in 1b\nreturn ()", "v0 is defined twice"),
        ("v0: byte = add 1b, 1w\nreturn ()", "should be [Byte]"),
        ("v0: byte = load @a\nreturn ()", "the results have the wrong types"),
        ("call @main()\nreturn ()", "it is recursive"),
        ("jump b0", "an edge leads to the entry"),
        ("jump b1\nb1(v0: byte):\nreturn ()", "should be [Byte]"),
    ] {
        let found = verify(&main_with(body)).unwrap_err();
        assert!(found.contains(fault), "{body}: {found}");
    }
}
