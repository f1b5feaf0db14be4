//! The passes that work across functions.

pub mod cheapen;
pub mod fold;
pub mod inline;
pub mod prune;
pub mod signatures;
