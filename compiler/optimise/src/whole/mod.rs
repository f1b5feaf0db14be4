//! The passes that work across functions.

pub mod fold;
pub mod inline;
pub mod prune;
pub mod signatures;
