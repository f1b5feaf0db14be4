use crate::rig::Rig;

/// Every pair of edge values, then random ones of every length.
fn operands() -> Vec<(u16, u16)> {
    let powers = (0..16).map(|bit| 1_u16 << bit);
    let near = powers.flat_map(|power| [power - 1, power, power + 1]).chain([181, 182, 21845]);
    let edges: Vec<_> = near.flat_map(|value| [value, value.wrapping_neg()]).collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut any = || {
        let size = random.u16(..) >> random.u32(..16);
        if random.u8(..4) == 0 { size.wrapping_neg() } else { size }
    };
    let pairs = edges.iter().flat_map(|&x| edges.iter().map(move |&y| (x, y)));
    pairs.chain((0..10_000).map(|_| (any(), any()))).collect()
}

/// `masks` cut the operands to the routine's widths.
fn check(routine: &str, masks: [u16; 2], most_cycles: u64, expected: fn(u16, u16) -> Vec<u16>) {
    let mut rig = Rig::new(&[routine]);
    let mut slowest = 0;
    for (x, y) in operands() {
        let (x, y) = (x & masks[0], y & masks[1]);
        let outcome = rig.call(routine, &[x, y]);
        assert_eq!(outcome.results, expected(x, y), "{routine} of {x} and {y}");
        slowest = slowest.max(outcome.cycles);
    }
    assert!(slowest <= most_cycles, "{routine} took {slowest} cycles");
}

const BYTE: u16 = 0xFF;
const WORD: u16 = 0xFFFF;

#[test]
fn products() {
    let product = |x: u16, y| vec![x.wrapping_mul(y)];
    check("multiply_8", [BYTE, BYTE], 325, product);
    check("multiply_16_8", [WORD, BYTE], 312, product);
    check("multiply_16", [WORD, WORD], 725, product);
}

#[test]
fn overflows() {
    check("multiply_carries", [WORD, WORD], 825, |x, y| vec![x.checked_mul(y).is_none().into()]);
    check("multiply_overflows", [WORD, WORD], 1800, |x, y| {
        let (product, overflows) = (x as i16).overflowing_mul(y as i16);
        vec![product as u16, overflows.into()]
    });
}

#[test]
fn quotients() {
    fn unsigned<const ONES: u16>(x: u16, y: u16) -> Vec<u16> {
        vec![x.checked_div(y).unwrap_or(ONES), x.checked_rem(y).unwrap_or(x)]
    }
    check("divide_8", [BYTE, BYTE], 370, unsigned::<BYTE>);
    check("divide_16_8", [WORD, BYTE], 870, |x, y| match y {
        0 => vec![WORD, x & BYTE],
        _ => unsigned::<WORD>(x, y),
    });
    check("divide_signed_16_8", [WORD, BYTE], 990, |x, y| {
        vec![(x as i16).checked_div(y as i16).unwrap_or(-1) as u16]
    });
    check("divide_16", [WORD, WORD], 940, unsigned::<WORD>);
    check("divide_signed_16", [WORD, WORD], 1210, |x, y| match (x as i16, y as i16) {
        (_, 0) => vec![WORD, x],
        (x, y) => vec![x.wrapping_div(y) as u16, x.wrapping_rem(y) as u16],
    });
}
