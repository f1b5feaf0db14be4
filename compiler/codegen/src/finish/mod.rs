//! From a graph of Z80 blocks to the lines of a section.

mod dead;
mod emit;
mod jumps;
mod known;
mod layout;
mod pacing;
mod pages;
mod peephole;
#[cfg(test)]
mod tests;

pub use emit::Listing;
pub use pages::Pages;

use msxc_ir::Table;
use msxc_z80::RegSet;

use crate::code::{Blocks, postorder};
use crate::steps::{Exit, NodeId};

/// A function that lacks only its jumps and labels.
pub struct Finished {
    /// Those that are not in `order` are empty.
    pub blocks: Blocks,
    order: Vec<NodeId>,
    live_out: Table<NodeId, RegSet>,
    /// A jump is quicker than the call that the spacing of VRAM accesses counts on.
    may_jump_to_callees: bool,
}

/// What can be done before the rest of the program is known.
pub fn tidy(mut blocks: Blocks) -> Blocks {
    dead::remove(&mut blocks);
    jumps::shorten(&mut blocks);
    let live_out = dead::live_out(&blocks);
    for (id, block) in blocks.iter_mut() {
        let live = live_out[id] | block.exit_reads();
        peephole::rewrite(&mut block.code, live);
    }
    jumps::share_tails(&mut blocks);
    jumps::shorten(&mut blocks);
    jumps::make_calls_conditional(&mut blocks);

    let mut reached = Blocks::filled(Default::default(), blocks.len());
    postorder(&blocks).into_iter().for_each(|id| reached[id] = std::mem::take(&mut blocks[id]));
    reached
}

/// What is done on the way to a dead end cannot matter to the caller.
pub fn clobbers(blocks: &Blocks) -> RegSet {
    let returning = blocks.values().filter(|block| block.exit != Exit::Stop);
    let code = returning.flat_map(|block| &block.code);
    code.fold(RegSet::FLAGS, |set, code| set | code.piece.writes())
}

pub fn finish(mut blocks: Blocks, pages: &Pages) -> Finished {
    known::cheapen_loads(&mut blocks, &|low, high| pages.follows(low, high));
    let may_jump_to_callees = !pacing::space_accesses(&mut blocks);
    Finished {
        live_out: dead::live_out(&blocks),
        order: layout::order(&blocks),
        blocks,
        may_jump_to_callees,
    }
}
