//! Finds the range of every number, and simplifies the program with what it finds.

mod evaluate;
mod idioms;
mod prune;
mod simplify;
mod solve;
mod state;

use crate::graph::Graph;

/// Each round starts from the bounds and the simpler program that the last one left.
const ROUNDS: usize = 3;

pub fn run(graph: &mut Graph) {
    (0..ROUNDS).for_each(|_| round(graph));
}

pub fn round(graph: &mut Graph) {
    solve::run(graph);
    prune::run(graph);
}
