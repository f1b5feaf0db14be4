//! Keeps accesses to VRAM far enough apart for a TMS9918 that is drawing the screen.

use std::collections::VecDeque;

use msxc_ir::Table;
use msxc_z80::{Instruction, Plain, RegSet};

use crate::code::{Block, Blocks, Code, Piece, postorder};
use crate::steps::{Exit, NodeId, VideoUse};

/// Cycles from the end of one access to the end of the next.
const SAFE_GAP: u32 = 29;
/// The same between two frames, where the V9938 is the slowest chip.
const BLANK_GAP: u32 = 15;
/// The quickest instruction that makes an access.
const ACCESS: u32 = 12;
/// A callee may return straight after an access.
const RETURN: u32 = 11;
/// The quickest branch, a `jr` that is not taken.
const BRANCH: u32 = 8;

/// How many pieces ahead something to do while waiting is looked for.
const LONGEST_MOVE: usize = 10;

/// The least number of cycles that have passed, up to `SAFE_GAP`.
#[derive(Clone, Copy, PartialEq)]
struct Since {
    access: u32,
    write: u32,
}

impl Since {
    const LONG: Self = Self::both(SAFE_GAP);

    const fn both(cycles: u32) -> Self {
        Self { access: cycles, write: cycles }
    }

    fn after(self, cycles: u32) -> Self {
        Self {
            access: (self.access + cycles).min(SAFE_GAP),
            write: (self.write + cycles).min(SAFE_GAP),
        }
    }

    fn least(self, other: Self) -> Self {
        Self { access: self.access.min(other.access), write: self.write.min(other.write) }
    }

    /// Moves past a piece, and gives how many cycles of waiting must come before it.
    fn pass(&mut self, piece: &Piece) -> u32 {
        let exact = match piece {
            Piece::Note(..) => return 0,
            Piece::Whole(exact) => exact,
            Piece::Instruction(instruction) => {
                *self = self.after(instruction.cycles_not_taken());
                return 0;
            }
        };
        // Only what comes before any jump is sure to run.
        let sure = exact.instructions().take_while(|each| each.target().is_none());
        let cycles = sure.map(Instruction::cycles_not_taken).sum::<u32>().max(BRANCH);
        let (wait, next) = match exact.video {
            VideoUse::None => (0, self.after(cycles)),
            VideoUse::Unknown => (0, Self::both(RETURN)),
            VideoUse::Address => (
                SAFE_GAP.saturating_sub(self.write + cycles),
                Self { write: SAFE_GAP, ..self.after(cycles) },
            ),
            VideoUse::Fetch => (0, Self { access: 0, ..self.after(cycles) }),
            VideoUse::Read => {
                (SAFE_GAP.saturating_sub(self.access + ACCESS), Self { access: 0, write: SAFE_GAP })
            }
            VideoUse::Write => (SAFE_GAP.saturating_sub(self.access + ACCESS), Self::both(0)),
            VideoUse::Rush => (BLANK_GAP.saturating_sub(self.access + ACCESS), Self::both(0)),
        };
        *self = next;
        wait
    }
}

fn through(block: &Block, mut since: Since) -> Since {
    block.code.iter().for_each(|code| _ = since.pass(&code.piece));
    since.after(if matches!(block.exit, Exit::Branch(_) | Exit::Table(_)) { BRANCH } else { 0 })
}

/// Gives whether the function makes any access of its own.
pub fn space_accesses(blocks: &mut Blocks) -> bool {
    let accesses = |code: &Code| matches!(&code.piece, Piece::Whole(exact) if !matches!(exact.video, VideoUse::None | VideoUse::Unknown));
    if !blocks.values().flat_map(|block| &block.code).any(accesses) {
        return false;
    }
    let on_entry = least_on_entry(blocks);
    blocks.iter_mut().for_each(|(id, block)| fill_waits(block, on_entry[id]));
    let (on_entry, nop) = (least_on_entry(blocks), Instruction::from(Plain::Nop));
    for (id, block) in blocks.iter_mut() {
        let mut since = on_entry[id];
        for code in std::mem::take(&mut block.code) {
            let nops = since.pass(&code.piece).div_ceil(nop.cycles());
            block.code.extend(
                (0..nops).map(|_| Code { piece: Piece::Instruction(nop.clone()), span: code.span }),
            );
            block.code.push(code);
        }
    }
    true
}

fn least_on_entry(blocks: &Blocks) -> Table<NodeId, Since> {
    let mut on_entry = Table::<NodeId, Since>::filled(Since::LONG, blocks.len());
    let mut pending = postorder(blocks);
    while let Some(id) = pending.pop() {
        let on_exit = through(&blocks[id], on_entry[id]);
        for &(to, _) in &blocks[id].successors {
            let least = on_entry[to].least(on_exit);
            if std::mem::replace(&mut on_entry[to], least) != least {
                pending.push(to);
            }
        }
    }
    on_entry
}

fn fill_waits(block: &mut Block, mut since: Since) {
    let mut rest = VecDeque::from(std::mem::take(&mut block.code));
    while let Some(next) = rest.front() {
        let must_wait = { since }.pass(&next.piece) > 0;
        let index = if must_wait { filler(&rest) } else { None };
        block
            .code
            .extend(rest.remove(index.unwrap_or(0)).inspect(|code| _ = since.pass(&code.piece)));
    }
}

/// A later instruction that can as well run first, in time that would be spent waiting.
fn filler(code: &VecDeque<Code>) -> Option<usize> {
    let (mut read, mut written) = (RegSet::NONE, RegSet::NONE);
    for (index, Code { piece, .. }) in code.iter().enumerate().take(LONGEST_MOVE) {
        match piece {
            Piece::Instruction(instruction) => {
                let effects = instruction.effects();
                let is_plain = !(effects.external || effects.reads_memory || effects.writes_memory);
                if is_plain
                    && !effects.writes.intersects(read | written)
                    && !effects.reads.intersects(written)
                {
                    return Some(index);
                }
            }
            Piece::Whole(exact) if !matches!(exact.video, VideoUse::Read | VideoUse::Write) => {
                break;
            }
            _ => {}
        }
        (read, written) = (read | piece.reads(), written | piece.writes());
    }
    None
}
