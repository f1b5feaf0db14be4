//! What is known at one point of a function, beyond the facts that hold everywhere.

use crate::value::{Key, Range, Scalar, Ty, Value};

/// How many loads and tests are remembered, so that long functions take linear time.
const REMEMBERED: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    Exactly(Scalar),
    Within(Ty, Range),
    Unknown,
}

#[derive(Clone, Default)]
pub struct Knowledge {
    /// The facts so far say that this point is never reached.
    pub dead: bool,
    locals: Vec<Held>,
    /// A variable, an index, and what lies there.
    memory: Vec<(Key, Scalar, Scalar)>,
    /// Scalars that a test has confined.
    narrowed: Vec<(Scalar, Range)>,
}

fn same_bits(a: Scalar, b: Scalar) -> bool {
    (a.low, a.high) == (b.low, b.high)
}

/// Whether the two are one number, of which `b` knows at least as much.
fn stands_for(a: Scalar, b: Scalar) -> bool {
    same_bits(a, b) && b.range.within(a.range)
}

fn push<T>(list: &mut Vec<T>, item: T) {
    if list.len() == REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}

impl Knowledge {
    pub fn narrow(&mut self, scalar: Scalar, range: Range) {
        if scalar.as_constant().is_some() || scalar.range == range {
            return;
        }
        match self.narrowed.iter_mut().find(|(known, _)| stands_for(*known, scalar)) {
            Some((_, known)) => *known = range,
            None => push(&mut self.narrowed, (scalar, range)),
        }
    }

    pub fn scalar(&self, scalar: Scalar) -> Scalar {
        if scalar.as_constant().is_some() {
            return scalar;
        }
        let found = self.narrowed.iter().rev().find(|(known, _)| stands_for(*known, scalar));
        found.map_or(scalar, |&(_, range)| scalar.known(range.meet(scalar.range).unwrap_or(range)))
    }

    pub fn refined(&self, value: Value) -> Value {
        match value {
            Value::Scalar(scalar) => self.scalar(scalar).into(),
            other => other,
        }
    }

    pub fn local(&self, number: usize) -> Held {
        match self.locals.get(number) {
            Some(&Held::Exactly(scalar)) => Held::Exactly(self.scalar(scalar)),
            other => other.copied().unwrap_or(Held::Unknown),
        }
    }

    pub fn set_local(&mut self, number: usize, held: Held) {
        self.locals.resize(self.locals.len().max(number + 1), Held::Unknown);
        self.locals[number] = held;
    }

    pub fn recall(&self, key: Key, index: Scalar) -> Option<Scalar> {
        let found =
            self.memory.iter().find(|&&(known, at, _)| known == key && same_bits(at, index));
        found.map(|&(.., scalar)| self.scalar(scalar))
    }

    pub fn remember(&mut self, key: Key, index: Scalar, scalar: Scalar) {
        push(&mut self.memory, (key, index, scalar));
    }

    pub fn forget(&mut self, key: Key) {
        self.memory.retain(|&(known, ..)| known != key);
    }

    pub fn forget_memory(&mut self) {
        self.memory.clear();
    }

    /// Keeps what also holds on another way here.
    pub fn intersect(&mut self, other: &Self) {
        let bounds = |held| match held {
            Held::Exactly(Scalar { ty, range, .. }) | Held::Within(ty, range) => Some((ty, range)),
            Held::Unknown => None,
        };
        self.dead &= other.dead;
        self.locals.truncate(other.locals.len());
        for number in 0..self.locals.len() {
            if self.locals[number] == other.locals[number]
                && matches!(self.locals[number], Held::Exactly(_))
            {
                continue;
            }
            self.locals[number] = match bounds(self.local(number)).zip(bounds(other.local(number)))
            {
                Some(((ty, a), (same, b))) if ty == same => Held::Within(ty, a.hull(b)),
                _ => Held::Unknown,
            };
        }
        self.memory.retain(|entry| other.memory.contains(entry));
        self.narrowed.retain_mut(|(scalar, range)| {
            *range = range.hull(other.scalar(*scalar).range);
            !scalar.range.within(*range)
        });
    }
}
