use msxc_decimal::{Decimal, Error, Kind};

fn number(text: &str) -> Decimal {
    Decimal::read(text.as_bytes()).expect("a number").value
}

fn evaluate(case: &[&str]) -> Result<Decimal, Error> {
    match *case {
        ["+", left, right] => number(left).add(number(right)),
        ["-", left, right] => number(left).subtract(number(right)),
        ["*", left, right] => number(left).multiply(number(right)),
        ["/", left, right] => number(left).divide(number(right)),
        ["^", left, right] => Ok(number(left).power(number(right))?.expect("a whole exponent")),
        ["INT", operand] => Ok(number(operand).floor()),
        ["FIX", operand] => Ok(number(operand).trunc()),
        ["CINT", operand] => Ok(i32::from(number(operand).to_i16()?).into()),
        ["CSNG", operand] => number(operand).to_single(),
        ["VAL", text] => Ok(Decimal::read(text.as_bytes())?.value),
        _ => panic!("unknown case {case:?}"),
    }
}

#[test]
fn results_are_the_interpreters() {
    let mut wrong = Vec::new();
    for line in include_str!("interpreter.tsv").lines().skip(1) {
        let mut case: Vec<&str> = line.split('\t').collect();
        let printed = case.pop().unwrap();
        let ours = evaluate(&case).map_or_else(|error| error.to_string(), |n| n.to_string());
        if ours != printed {
            wrong.push(format!("{line}\tbut we give {ours}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_literals_spelling_gives_its_kind_and_end() {
    for (text, kind, length) in [
        ("32767 TO", Kind::Integer, 5),
        ("32768", Kind::Single, 5),
        ("1ELSE", Kind::Integer, 1),
        ("1.:", Kind::Single, 2),
        ("1E3+", Kind::Single, 3),
        ("1234567", Kind::Double, 7),
        ("5 #;", Kind::Double, 3),
        ("&HFFOR", Kind::Integer, 4),
        ("X", Kind::Integer, 0),
    ] {
        let reading = Decimal::read(text.as_bytes()).unwrap();
        assert_eq!((reading.kind, reading.length), (kind, length), "{text}");
    }
}

#[test]
fn a_field_holds_nothing_but_its_number() {
    assert_eq!(Decimal::read_field(b" 1 2 "), Ok(Some(12.into())));
    assert_eq!(Decimal::read_field(b""), Ok(Some(Decimal::ZERO)));
    assert_eq!(Decimal::read_field(b"1X"), Ok(None));
    assert_eq!(Decimal::read_field(b"\"1\""), Ok(None));
}

#[test]
fn addresses_wrap_from_32768() {
    assert_eq!(number("40000").to_address(), Ok(40000));
    assert_eq!(number("40000.7").to_address(), Ok(40001));
    assert_eq!(number("-32768.5").to_address(), Ok(0x8000));
    assert_eq!(number("65536").to_address(), Err(Error::Overflow));
}

#[test]
fn bytes_are_small_where_they_can_be() {
    assert_eq!(number("-2").constant_bytes(), [0, 0xFE, 0xFF]);
    assert_eq!(number("-2").to_bcd(), [0xC1, 0x20, 0, 0, 0, 0, 0, 0]);
    assert_eq!(number("123.45").constant_bytes(), [0x43, 0x12, 0x34, 0x50, 0, 0, 0, 0]);
    assert_eq!(Decimal::from_bcd(&[0x3F, 0x25, 0, 0]), number(".025"));
}

#[test]
fn an_exact_reciprocal_multiplies_to_the_quotient() {
    let mut random = fastrand::Rng::with_seed(1);
    let pairs = (-200..=200).map(Decimal::from).filter_map(|n| Some((n, n.exact_reciprocal()?)));
    let pairs: Vec<_> = pairs.collect();
    assert!(pairs.contains(&(8.into(), number(".125"))));
    for (divisor, factor) in pairs {
        for _ in 0..200 {
            let x = number(&format!(".{}E{}", random.u64(..), random.i32(-63..63)));
            assert_eq!(x.multiply(factor), x.divide(divisor), "{x} / {divisor}");
        }
    }
}

#[test]
fn whatever_is_read_survives_printing_and_storing() {
    let mut random = fastrand::Rng::with_seed(2);
    let alphabet = b"00112345678999..+-EDed&HOB%!# \t\xFF";
    for _ in 0..20_000 {
        let length = random.usize(..40);
        let text: Vec<u8> = (0..length).map(|_| *random.choice(alphabet).unwrap()).collect();
        let from_noise = Decimal::from_bcd(&random.u64(..).to_le_bytes());
        for value in Decimal::read(&text).map(|it| it.value).into_iter().chain([from_noise]) {
            assert_eq!(number(&value.to_string()), value);
            assert_eq!(Decimal::from_bytes(value.to_bytes()), value);
        }
    }
}
