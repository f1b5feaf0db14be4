//! Follows the constants that registers hold, to load new ones more cheaply.

use msxc_ir::Table;
use msxc_z80::{Alu, BinaryOp, Expr, Instruction, Operand, Plain, Reg8, Reg16, RegSet};

use super::dead;
use crate::code::{Block, Blocks, Code, Piece, postorder};
use crate::search::REGISTERS;
use crate::steps::{Graph, NodeId};

#[derive(Clone, Default, PartialEq)]
pub struct Known([Option<Expr>; REGISTERS.len()]);

/// Whether two bytes are the numbers of a page and of the one after it.
type NextPage<'a> = &'a dyn Fn(&Expr, &Expr) -> bool;

/// A load of a constant, and what surrounds it.
pub struct Load<'a> {
    instruction: &'a Instruction,
    known: &'a Known,
    /// Whether `inc` and `dec` would change no flag that is wanted.
    may_count: bool,
    pub frequency: f32,
}

fn as_byte(value: &Expr) -> Expr {
    if value.as_number().is_some() { value.clone().low() } else { value.clone() }
}

/// High, then low.
fn halves(word: &Expr) -> [Expr; 2] {
    match word.split_offset() {
        (Expr::Binary(BinaryOp::Multiply, page), low @ 0..256) if page.1 == 256.into() => {
            [as_byte(&page.0), low.into()]
        }
        _ => [word.clone().high(), word.clone().low()],
    }
}

/// The bytes that a load of a constant gives to registers.
fn constants(instruction: &Instruction) -> Vec<(Reg8, Expr)> {
    match instruction {
        &Instruction::Ld(Operand::Byte(to), Operand::Value(ref value)) => {
            vec![(to, as_byte(value))]
        }
        Instruction::Ld(Operand::Word(pair), Operand::Value(value)) => {
            let registers = pair.halves().into_iter().flat_map(<[Reg8; 2]>::from);
            registers.zip(halves(value)).collect()
        }
        _ => Vec::new(),
    }
}

impl Known {
    fn get(&self, register: Reg8) -> Option<&Expr> {
        self.0.get(register as usize)?.as_ref()
    }

    fn pass(&mut self, piece: &Piece) {
        let copy = |to: Reg8, from: Reg8| Some((to, self.get(from)?.clone()));
        let learnt = match piece {
            &Piece::Instruction(Instruction::Ld(Operand::Byte(to), Operand::Byte(from))) => {
                copy(to, from).into_iter().collect()
            }
            Piece::Instruction(Instruction::Plain(Plain::ExDeHl)) => {
                dead::EXCHANGED.into_iter().filter_map(|(to, from)| copy(to, from)).collect()
            }
            Piece::Instruction(Instruction::Alu(Alu::Xor, Operand::Byte(Reg8::A))) => {
                vec![(Reg8::A, 0.into())]
            }
            Piece::Instruction(instruction) => constants(instruction),
            _ => Vec::new(),
        };
        let writes = piece.writes();
        for (register, value) in REGISTERS.into_iter().zip(&mut self.0) {
            if writes.contains(register) {
                *value =
                    learnt.iter().find(|(to, _)| *to == register).map(|(_, value)| value.clone());
            }
        }
    }

    fn common(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].clone().filter(|_| self.0[at] == other.0[at])))
    }
}

impl Load<'_> {
    /// The registers that it changes, each with its new value.
    fn changes(&self) -> Vec<(Reg8, Expr)> {
        let mut changes = constants(self.instruction);
        changes.retain(|(register, value)| self.known.get(*register) != Some(value));
        changes
    }

    /// The old and new value, if one register changes and might be counted there.
    pub fn step(&self) -> Option<(&Expr, Expr)> {
        let [(register, value)] = &self.changes()[..] else { return None };
        Some((self.known.get(*register).filter(|_| self.may_count)?, value.clone()))
    }

    /// What can stand for it: one instruction, or none.
    fn cheapest(&self, next_page: NextPage) -> Option<Instruction> {
        match &self.changes()[..] {
            [] => None,
            [(register, value)] => Some(self.cheapest_byte(*register, value, next_page)),
            _ => Some(self.counted_pair().unwrap_or_else(|| self.instruction.clone())),
        }
    }

    fn cheapest_byte(&self, register: Reg8, value: &Expr, next_page: NextPage) -> Instruction {
        let follows =
            |low: &Expr, high: &Expr| as_byte(&(low.clone() + 1)) == *high || next_page(low, high);
        let holder = REGISTERS.into_iter().find(|&other| self.known.get(other) == Some(value));
        match (holder, self.step()) {
            (Some(holder), _) => Instruction::ld(register, holder),
            (_, Some((old, _))) if follows(old, value) => Instruction::Inc(register.into()),
            (_, Some((old, _))) if follows(value, old) => Instruction::Dec(register.into()),
            _ => Instruction::ld(register, value.clone()),
        }
    }

    fn counted_pair(&self) -> Option<Instruction> {
        let Instruction::Ld(Operand::Word(pair), Operand::Value(word)) = self.instruction else {
            return None;
        };
        let (high, low) = Reg16::halves(*pair)?;
        let holds = |word: Expr| {
            halves(&word).each_ref().map(Some) == [self.known.get(high), self.known.get(low)]
        };
        let pair = Operand::Word(*pair);
        let up = holds(word.clone() - 1).then(|| Instruction::Inc(pair.clone()));
        up.or_else(|| holds(word.clone() + 1).then_some(Instruction::Dec(pair)))
    }
}

fn on_entry(blocks: &Blocks) -> Table<NodeId, Option<Known>> {
    let mut on_entry: Table<NodeId, Option<Known>> = Table::filled(None, blocks.len());
    on_entry[Graph::ENTRY] = Some(Known::default());
    let order = postorder(blocks);
    let mut is_stale = Table::<NodeId, bool>::filled(true, blocks.len());
    while order.iter().any(|&id| is_stale[id]) {
        for &id in order.iter().rev() {
            let is_due = std::mem::take(&mut is_stale[id]);
            let Some(mut known) = on_entry[id].clone().filter(|_| is_due) else { continue };
            blocks[id].code.iter().for_each(|code| known.pass(&code.piece));
            for &(to, _) in &blocks[id].successors {
                let common = Some(
                    on_entry[to].as_ref().map_or_else(|| known.clone(), |old| old.common(&known)),
                );
                is_stale[to] |= on_entry[to] != common;
                on_entry[to] = common;
            }
        }
    }
    on_entry
}

/// Replaces each load of a constant with what `visit` gives.
fn rewrite(blocks: &mut Blocks, mut visit: impl FnMut(&Load) -> Option<Instruction>) {
    let (mut on_entry, live_out) = (on_entry(blocks), dead::live_out(blocks));
    for (id, block) in blocks.iter_mut() {
        let Some(mut known) = on_entry[id].take() else { continue };
        let (mut live_after, frequency) = (live_after_each(block, live_out[id]), block.frequency);
        block.code.retain_mut(|Code { piece, .. }| {
            let may_count = live_after
                .pop()
                .is_some_and(|live| !live.intersects(RegSet::FLAGS - RegSet::CARRY));
            let replacement = match &*piece {
                Piece::Instruction(instruction) if !constants(instruction).is_empty() => {
                    Some(visit(&Load { instruction, known: &known, may_count, frequency }))
                }
                _ => None,
            };
            known.pass(piece);
            replacement.is_none_or(|new| new.map(|new| *piece = Piece::Instruction(new)).is_some())
        });
    }
}

/// Last first.
fn live_after_each(block: &Block, live_out: RegSet) -> Vec<RegSet> {
    let mut live = live_out | block.exit_reads();
    let step = |code: &Code| {
        let before = dead::live_before(&code.piece, live);
        std::mem::replace(&mut live, before)
    };
    block.code.iter().rev().map(step).collect()
}

pub fn each_load(blocks: &mut Blocks, mut visit: impl FnMut(&Load)) {
    rewrite(blocks, |load| {
        visit(load);
        Some(load.instruction.clone())
    });
}

pub fn cheapen_loads(blocks: &mut Blocks, next_page: NextPage) {
    rewrite(blocks, |load| load.cheapest(next_page));
}
