//! The layout of a variable: one array for each scalar in it.

use std::rc::Rc;

use msxc_source::Span;

use super::key::Key;
use super::range::{Range, Ty};
use crate::program::RecordId;

/// What the source says a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declared {
    /// Whatever it is given.
    Any,
    /// Pixels a tick, with a fraction only if it is given one.
    Speed,
    /// Whole pixels.
    Position,
    Exactly(Ty, Range),
}

/// A scalar variable, as the facts know it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub key: Key,
    pub name: Rc<str>,
    pub declared: Declared,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Leaf(Leaf),
    Array(usize, Rc<Store>),
    Record(Option<RecordId>, Vec<(Rc<str>, Rc<Store>)>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub slot: Slot,
    pub count: usize,
    pub span: Span,
}

impl Store {
    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Array(_, element) => element.leaves(),
            Self::Record(_, fields) => {
                fields.iter().flat_map(|(_, field)| field.leaves()).collect()
            }
        }
    }
}
