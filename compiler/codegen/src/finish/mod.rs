//! From a graph of Z80 blocks to the lines of a section.

mod dead;
mod emit;
mod jumps;
mod layout;
mod pacing;
mod peephole;

pub use emit::Listing;

use msxc_z80::{Line, RegSet, Symbol};

use crate::code::Blocks;
use crate::steps::Exit;

/// Also gives the registers that the function may change.
pub fn finish(mut blocks: Blocks, label: &Symbol, listing: &mut Listing) -> (Vec<Line>, RegSet) {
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
    let lines =
        listing.function(&blocks, &order, &dead::live_out(&blocks), label, may_jump_to_callees);
    // What is done on the way to a dead end cannot matter to the caller.
    let returning = order.iter().map(|&id| &blocks[id]).filter(|block| block.exit != Exit::Stop);
    let code = returning.flat_map(|block| &block.code);
    (lines, code.fold(RegSet::FLAGS, |set, code| set | code.piece.writes()))
}
