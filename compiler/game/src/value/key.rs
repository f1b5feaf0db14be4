//! Names that stay the same from one round of lowering to the next.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// Names a variable or a flag alike in every round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(what: impl Hash) -> Self {
        Self::default().with(what)
    }

    pub fn with(self, what: impl Hash) -> Self {
        let mixed = FxBuildHasher.hash_one((self.0, what));
        // The hasher is quick but nearly linear, and these keys are nested.
        Self((mixed ^ mixed >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}
