//! The set of numbers that a value may hold.

use msxc_ir::Type;

/// Whole numbers from `low` to `high`; empty if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const EMPTY: Self = Self::new(1 << 40, -1 << 40);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.is_empty() { Self::EMPTY } else { common }
    }

    pub fn shifted(self, by: i64) -> Self {
        if self.is_empty() { self } else { Self::new(self.low + by, self.high + by) }
    }

    pub fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn span(self) -> i64 {
        self.high - self.low
    }

    /// The results of an operation that is monotone in each operand.
    pub fn combine(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let row = |a| [operation(a, other.low), operation(a, other.high)];
        let ([a, b], [c, d]) = (row(self.low), row(self.high));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}

/// An interval of unsigned numbers that share their sign bit, kept small since there are many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Half {
    low: u16,
    high: u16,
}

impl Half {
    const EMPTY: Self = Self { low: u16::MAX, high: 0 };

    fn of(Interval { low, high }: Interval) -> Self {
        if low > high { Self::EMPTY } else { Self { low: low as u16, high: high as u16 } }
    }

    fn interval(self) -> Interval {
        if self.is_empty() {
            Interval::EMPTY
        } else {
            Interval::new(self.low.into(), self.high.into())
        }
    }

    fn is_empty(self) -> bool {
        self.low > self.high
    }

    fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// An interval for each value of the sign bit, which serves signed and unsigned readings alike,
/// and the bits that are known. An empty range belongs to code that never runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub ty: Type,
    halves: [Half; 2],
    pub zeros: u16,
    pub ones: u16,
}

pub fn modulus(ty: Type) -> i64 {
    1 << ty.bits()
}

fn whole_halves(ty: Type) -> [Half; 2] {
    let middle = ty.mask() / 2;
    [Half { low: 0, high: middle }, Half { low: middle + 1, high: ty.mask() }]
}

impl Range {
    pub fn empty(ty: Type) -> Self {
        Self { ty, halves: [Half::EMPTY; 2], zeros: ty.mask(), ones: ty.mask() }
    }

    pub fn full(ty: Type) -> Self {
        Self { ty, halves: whole_halves(ty), zeros: 0, ones: 0 }
    }

    pub fn constant(ty: Type, bits: u16) -> Self {
        let ones = bits & ty.mask();
        let only = Half { low: ones, high: ones };
        let halves = if ones > ty.mask() / 2 { [Half::EMPTY, only] } else { [only, Half::EMPTY] };
        Self { ty, halves, zeros: !ones & ty.mask(), ones }
    }

    pub fn between(ty: Type, low: i64, high: i64) -> Self {
        Self::wrapped(ty, Interval::new(low, high))
    }

    /// What is left of `exact` in the type's bits.
    pub fn wrapped(ty: Type, exact: Interval) -> Self {
        Self::loosely_wrapped(ty, exact).tightened()
    }

    /// The same with no bits known, for a caller that is about to add what it knows.
    pub fn loosely_wrapped(ty: Type, exact: Interval) -> Self {
        let modulus = modulus(ty);
        if exact.is_empty() {
            return Self::empty(ty);
        }
        if exact.span() == 0 {
            return Self::constant(ty, exact.low as u16);
        }
        let first = exact.shifted((exact.low & (modulus - 1)) - exact.low);
        if first.high < modulus / 2 {
            return Self { ty, halves: [Half::of(first), Half::EMPTY], zeros: 0, ones: 0 };
        }
        let half = |whole: Half| {
            let whole = whole.interval();
            Half::of(first.meet(whole).hull(first.shifted(-modulus).meet(whole)))
        };
        Self { ty, halves: whole_halves(ty).map(half), zeros: 0, ones: 0 }
    }

    pub fn with_bits(self, zeros: u16, ones: u16) -> Self {
        let mask = self.ty.mask();
        Self { zeros: self.zeros | zeros & mask, ones: self.ones | ones & mask, ..self }.tightened()
    }

    /// Lets the intervals and the bits each say what the other knows.
    fn tightened(mut self) -> Self {
        let mask = self.ty.mask();
        let trailing = (1i64 << (self.zeros | self.ones).trailing_ones()) - 1;
        let (least, most) = (i64::from(self.ones), i64::from(!self.zeros & mask));
        let (mut zeros, mut ones) = (mask, mask);
        for half in &mut self.halves {
            let (low, high) = (i64::from(half.low), i64::from(half.high));
            *half = Half::of(Interval::new(
                least.max(low + ((least - low) & trailing)),
                most.min(high - ((high - least) & trailing)),
            ));
            if !half.is_empty() {
                let fixed = !(0xFFFF_u32 >> (half.low ^ half.high).leading_zeros()) as u16;
                zeros &= fixed & !half.low;
                ones &= fixed & half.low;
            }
        }
        self.zeros |= zeros;
        self.ones |= ones;
        if self.zeros & self.ones != 0 { Self::empty(self.ty) } else { self }
    }

    pub fn is_empty(self) -> bool {
        self.zeros & self.ones != 0
    }

    pub fn as_constant(self) -> Option<u16> {
        (self.zeros ^ self.ones == self.ty.mask()).then_some(self.ones)
    }

    pub fn unsigned(self) -> Interval {
        self.halves[0].hull(self.halves[1]).interval()
    }

    pub fn signed(self) -> Interval {
        self.halves[0].interval().hull(self.halves[1].interval().shifted(-modulus(self.ty)))
    }

    /// The shorter of the two readings.
    pub fn tightest(self) -> Interval {
        if self.signed().span() < self.unsigned().span() { self.signed() } else { self.unsigned() }
    }

    pub fn is_natural(self) -> bool {
        self.halves[1].is_empty()
    }

    pub fn is_negative(self) -> bool {
        self.halves[0].is_empty()
    }

    pub fn has_one_sign(self) -> bool {
        self.is_natural() != self.is_negative() && !self.is_empty()
    }

    pub fn fits_byte(self) -> bool {
        self.unsigned().within(0, 255)
    }

    pub fn fits_signed_byte(self) -> bool {
        self.signed().within(-128, 127)
    }

    /// The parts that each have one sign.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let [natural, negative] = self.halves;
        let is_mixed = !natural.is_empty() && !negative.is_empty();
        [[natural, Half::EMPTY], [Half::EMPTY, negative]]
            .into_iter()
            .filter(|halves| halves != &[Half::EMPTY; 2])
            .map(move |halves| if is_mixed { Self { halves, ..self }.tightened() } else { self })
            .filter(|part| !part.is_empty())
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            ty: self.ty,
            halves: [0, 1].map(|half| self.halves[half].hull(other.halves[half])),
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
        }
    }

    pub fn meet(self, other: Self) -> Self {
        let halves = [0, 1].map(|half| {
            let (own, other) = (self.halves[half], other.halves[half]);
            Half { low: own.low.max(other.low), high: own.high.min(other.high) }
        });
        Self { halves, ..self }.with_bits(other.zeros, other.ones)
    }

    pub fn without(mut self, bits: u16) -> Self {
        for half in &mut self.halves {
            let (Interval { low, high }, bits) = (half.interval(), i64::from(bits));
            *half = Half::of(Interval::new(
                low + i64::from(low == bits),
                high - i64::from(high == bits),
            ));
        }
        self.tightened()
    }

    /// `self`, which has grown from `old`, with each bound that moved taken on to the next stop.
    pub fn widened(mut self, old: Self, stops: &[i64]) -> Self {
        for ((half, old), whole) in
            self.halves.iter_mut().zip(old.halves).zip(whole_halves(self.ty))
        {
            let stops = || stops.iter().map(|stop| *stop as u16 & self.ty.mask());
            if half.low < old.low && !old.is_empty() {
                half.low = stops().filter(|&stop| stop <= half.low).fold(whole.low, u16::max);
            }
            if half.high > old.high && !old.is_empty() {
                half.high = stops().filter(|&stop| stop >= half.high).fold(whole.high, u16::min);
            }
        }
        let trailing = ((1u32 << (self.zeros | self.ones).trailing_ones()) - 1) as u16;
        Self { zeros: self.zeros & trailing, ones: self.ones & trailing, ..self }.tightened()
    }
}
