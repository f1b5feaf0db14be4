//! The passes that improve loops.

mod blocks;
mod counting;
mod evolution;
mod groups;
pub mod hoist;
pub mod induction;
pub mod rotate;
pub mod steps;
mod survey;
pub mod unroll;
mod walk;

use msxc_ir::flow::{Flow, Loop, Loops};
use msxc_ir::{Block, BlockId, Edge, Function, Terminator};

use crate::analysis::shape::Shape;
use crate::edit::{block_before, redirect};

/// The blocks outside a loop that lead to its header, once for each edge.
fn entrances(flow: &Flow, found: &Loop) -> Vec<BlockId> {
    let predecessors = flow.predecessors[found.header].iter().copied();
    predecessors.filter(|&from| !flow.dominates(found.header, from)).collect()
}

/// Gives each loop one way in, a block that only jumps to it. Tidying removes those left empty.
fn add_preheaders(function: &mut Function) {
    let flow = Flow::of(function);
    for found in Loops::of(&flow).loops.values() {
        let (header, entrances) = (found.header, entrances(&flow, found));
        let span = function.blocks[entrances[0]].terminator_span;
        let preheader = match entrances[..] {
            [from] if matches!(function.blocks[from].terminator, Terminator::Jump(_)) => continue,
            [from] => {
                let edge = edge_to(function, from, header);
                let onward = Edge { to: header, arguments: std::mem::take(&mut edge.arguments) };
                let terminator = Terminator::Jump(onward);
                function.blocks.push(Block {
                    terminator,
                    terminator_span: span,
                    ..Block::default()
                })
            }
            _ => block_before(function, header, span),
        };
        entrances.iter().for_each(|&from| redirect(function, from, header, preheader));
    }
}

fn preheader(shape: &Shape, found: &Loop) -> BlockId {
    shape.flow.dominator[found.header]
}

fn edge_to(function: &mut Function, from: BlockId, to: BlockId) -> &mut Edge {
    let mut edges = function.blocks[from].terminator.edges_mut().iter_mut();
    edges.find(|edge| edge.to == to).expect("the blocks are joined")
}
