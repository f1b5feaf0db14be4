//! From a graph of Z80 blocks to the lines of a section.

mod dead;
mod emit;
mod jumps;
mod layout;
mod pacing;
mod peephole;

pub use emit::Listing;

use msxc_ir::Table;
use msxc_z80::RegSet;

use crate::code::Blocks;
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

pub fn finish(mut blocks: Blocks) -> Finished {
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
    let may_jump_to_callees = !pacing::space_accesses(&mut blocks);
    let order = layout::order(&blocks);
    let mut reached = Blocks::filled(Default::default(), blocks.len());
    order.iter().for_each(|&id| reached[id] = std::mem::take(&mut blocks[id]));
    Finished { live_out: dead::live_out(&reached), blocks: reached, order, may_jump_to_callees }
}

impl Finished {
    /// What is done on the way to a dead end cannot matter to the caller.
    pub fn clobbers(&self) -> RegSet {
        let returning = self.blocks.values().filter(|block| block.exit != Exit::Stop);
        let code = returning.flat_map(|block| &block.code);
        code.fold(RegSet::FLAGS, |set, code| set | code.piece.writes())
    }
}
