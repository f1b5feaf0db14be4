//! Random programs, whose results on the Z80 must be those that Rust works out.

use std::fmt::Write;

use fastrand::Rng;

use crate::{for_each_seed, passes};

const TYPES: [(&str, i64, i64); 5] = [
    ("byte", 0, 255),
    ("sbyte", -128, 127),
    ("word", 0, 65535),
    ("int", -32768, 32767),
    ("long", -1 << 31, (1 << 31) - 1),
];
const VARIABLES: usize = 6;

#[derive(Clone)]
enum Expr {
    Number(i64),
    Variable(usize),
    Counter,
    Binary(&'static str, Box<[Expr; 2]>),
    Choice(&'static str, Box<[Expr; 4]>),
    Converted(usize, Box<Expr>),
}

struct State {
    variables: [i64; VARIABLES],
    counter: i64,
}

impl Expr {
    fn random(random: &mut Rng, depth: u8) -> Self {
        let choice = if depth == 0 { random.u8(0..5) } else { random.u8(0..16) };
        let mut inner = || Self::random(random, depth.saturating_sub(1));
        match choice {
            0 => Self::Number(
                [1, 3, 8, 100, 255, 256, 1000, 40000, -1, -7, -300][random.usize(0..11)],
            ),
            1..=3 => Self::Variable(random.usize(0..VARIABLES)),
            4 => Self::Counter,
            5..=6 => {
                let parts = [inner(), inner(), inner(), inner()];
                Self::Choice(["<", "<=", "==", "!=", ">", ">="][random.usize(0..6)], parts.into())
            }
            7..=8 => {
                let part = inner();
                Self::Converted(random.usize(0..TYPES.len()), part.into())
            }
            9 => {
                let parts = [inner(), Self::Number(random.i64(0..12))];
                Self::Binary(["<<", ">>"][random.usize(0..2)], parts.into())
            }
            _ => {
                let parts = [inner(), inner()];
                Self::Binary(
                    ["+", "-", "*", "/", "%", "&", "|", "^", "min", "max", "quotient"]
                        [random.usize(0..11)],
                    parts.into(),
                )
            }
        }
    }

    /// Each operand is made `long`, since a sum of 16-bit numbers is allowed to overflow.
    fn written(&self) -> String {
        match self {
            Self::Number(number) => format!("({number})"),
            Self::Variable(number) => format!("v{number}"),
            Self::Counter => "n".into(),
            Self::Binary(name @ ("min" | "max" | "quotient"), parts) => {
                format!("{name}(long({}), {})", parts[0].written(), parts[1].written())
            }
            Self::Binary(operator, parts) => {
                format!("(long({}) {operator} {})", parts[0].written(), parts[1].written())
            }
            Self::Choice(test, parts) => {
                let [a, b, yes, no] = parts.clone().map(|part| part.written());
                format!("(if {a} {test} {b} {{ {yes} }} else {{ {no} }})")
            }
            Self::Converted(ty, part) => format!("{}({})", TYPES[*ty].0, part.written()),
        }
    }

    /// `None` where the program would be at fault.
    fn value(&self, state: &State) -> Option<i64> {
        let exact = match self {
            Self::Number(number) => *number,
            Self::Variable(number) => state.variables[*number],
            Self::Counter => state.counter,
            Self::Binary(operator, parts) => {
                apply(operator, parts[0].value(state)?, parts[1].value(state)?)?
            }
            Self::Choice(test, parts) => {
                let [a, b, yes, no] = parts.clone().map(|part| part.value(state));
                let order = a?.cmp(&b?);
                let holds = test.contains('<') && order.is_lt()
                    || test.contains('>') && order.is_gt()
                    || if *test == "!=" {
                        order.is_ne()
                    } else {
                        test.contains('=') && order.is_eq()
                    };
                [no?, yes?][usize::from(holds)]
            }
            Self::Converted(ty, part) => {
                let (_, low, high) = TYPES[*ty];
                (part.value(state)? - low).rem_euclid(high - low + 1) + low
            }
        };
        Some(exact).filter(|exact| exact.abs() < 1 << 31)
    }
}

fn apply(operator: &str, a: i64, b: i64) -> Option<i64> {
    let floor = || Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)));
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => floor()?,
        "%" => a - floor()? * b,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a << b,
        ">>" => a >> b,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => a.checked_div(b)?,
    })
}

/// The variables after the statements have been run for each value of the counter.
fn run(first: [i64; VARIABLES], statements: &[(usize, Expr)]) -> Option<[i64; VARIABLES]> {
    let mut state = State { variables: first, counter: 0 };
    for counter in -2..=2 {
        state.counter = counter;
        for (target, expr) in statements {
            state.variables[*target] = expr.value(&state)?;
        }
    }
    Some(state.variables)
}

#[test]
fn random_programs_give_exact_results() {
    for_each_seed(12, |random| {
        let first = [(); VARIABLES].map(|()| random.i64(-100..300));
        let mut statements = Vec::new();
        while statements.len() < 8 {
            let (target, expr) = (random.usize(0..VARIABLES), Expr::random(random, 3));
            statements.push((target, Expr::Converted(target % TYPES.len(), expr.into())));
            if run(first, &statements).is_none() {
                statements.pop();
            }
        }
        let (mut globals, mut body, mut test) =
            (String::new(), String::new(), "allow dropped frames\nwait until done\n".to_owned());
        for (number, value) in first.iter().enumerate() {
            let place = if random.bool() { &mut globals } else { &mut body };
            writeln!(place, "var v{number} = {value} + 255 - port_in(45)").unwrap();
        }
        body += "for n in -2 to 2 {\n";
        for (target, expr) in &statements {
            writeln!(body, "v{target} = {}", expr.written()).unwrap();
        }
        body += "}\n";
        for (number, value) in run(first, &statements).unwrap().iter().enumerate() {
            writeln!(globals, "var result{number} = 0").unwrap();
            writeln!(body, "result{number} = v{number}").unwrap();
            writeln!(test, "expect result{number} == {value}").unwrap();
        }
        passes(
            &format!(
                "{globals}var done = false\nfn work {{\n{body}}}\nscene start {{ work(); done = true }}"
            ),
            &test,
        );
    });
}
