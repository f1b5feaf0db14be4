//! Keeps accesses to VRAM far enough apart for a TMS9918 that is drawing the screen.

use msxc_ir::Table;
use msxc_z80::{Instruction, Plain};

use crate::code::{Block, Blocks, Code, Piece, postorder};
use crate::steps::{Exit, NodeId, VideoUse};

/// Cycles from the end of one access to the end of the next.
const SAFE_GAP: u32 = 29;
/// The quickest instruction that makes an access.
const ACCESS: u32 = 12;
/// A callee may return straight after an access.
const RETURN: u32 = 11;
/// The quickest branch, a `jr` that is not taken.
const BRANCH: u32 = 8;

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
    let nop = Instruction::from(Plain::Nop);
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
