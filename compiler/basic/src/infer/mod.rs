//! Finds the range of every number, and simplifies the program with what it finds.

mod evaluate;
mod idioms;
mod limits;
mod prune;
mod simplify;
mod solve;
mod state;

pub use idioms::divisibility;

use crate::graph::Graph;

/// Each round starts from the bounds and the simpler program that the last one left.
pub fn round(graph: &mut Graph) {
    solve::run(graph);
    prune::run(graph);
}
