//! Drops a seek to where the video chip's address counter is already.

use msxc_ir::Binary::And;
use msxc_ir::flow::Flow;
use msxc_ir::interpret::VRAM_SIZE;
use msxc_ir::{BlockId, Function, Op, Table, Video};

use crate::analysis::effects::Effects;
use crate::analysis::linear::{Linear, Reader};
use crate::edit::retain_marked;

/// The counter, and whether it was set for writing.
type Counter = Option<(Linear, bool)>;

/// By block, whether each instruction is needed.
pub struct Needed(Table<BlockId, Vec<bool>>);

impl Needed {
    pub fn of(function: &Function, flow: &Flow, reader: &Reader, effects: &Effects) -> Self {
        let mut at_end = Table::<BlockId, Counter>::filled(None, function.blocks.len());
        let mut needed = Table::filled(Vec::new(), function.blocks.len());
        for &id in &flow.order {
            let mut arriving = flow.predecessors[id].iter().map(|&from| &at_end[from]);
            let first = arriving.next().cloned().flatten();
            let mut counter = if arriving.all(|other| *other == first) { first } else { None };
            let ops = function.blocks[id].instructions.iter().map(|instruction| &instruction.op);
            needed[id] = ops.map(|op| pass(&mut counter, op, reader, effects)).collect();
            // A loop may yet become block transfers, which leave the counter elsewhere.
            at_end[id] =
                counter.filter(|_| function.blocks[id].terminator.successors().all(|to| to != id));
        }
        Self(needed)
    }

    pub fn apply(&self, function: &mut Function) {
        for (block, needed) in function.blocks.values_mut().zip(self.0.values()) {
            retain_marked(&mut block.instructions, needed);
        }
    }
}

/// Moves the counter past `op`, and gives whether that does anything.
fn pass(counter: &mut Counter, op: &Op, reader: &Reader, effects: &Effects) -> bool {
    let moved = match *op {
        Op::Video(video @ (Video::SeekRead(address) | Video::SeekWrite(address))) => {
            let masked = reader.definitions.with_constant(address, And);
            // The counter wraps as the mask does.
            let address = masked
                .filter(|&(_, mask)| mask == VRAM_SIZE as i32 - 1)
                .map_or(address, |(whole, _)| whole);
            let wanted = Some((reader.read(address), matches!(video, Video::SeekWrite(_))));
            return std::mem::replace(counter, wanted) != *counter;
        }
        Op::Video(Video::Read | Video::Write(_) | Video::Rush(_)) => Some(1),
        Op::Video(Video::ReadBlock { count, .. } | Video::WriteBlock { count, .. }) => {
            count.as_constant()
        }
        _ if effects.moves_video_address(op) || *op == Op::Halt => None,
        _ => return true,
    };
    *counter =
        counter.take().zip(moved).map(|((address, kind), by)| (address.plus(by.into()), kind));
    true
}
