use crate::graph::Graph;
pub fn run(_: &mut Graph) {}
