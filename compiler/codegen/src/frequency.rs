//! How often each block of the whole program is expected to run.

pub use msxc_ir::frequency::Frequencies;
use msxc_ir::{Callee, FunctionId, Mark, Module, Op, Table};

/// Only so many instructions, the busiest, count as running more often than `LUKEWARM`.
const MOST_FAST_INSTRUCTIONS: usize = 1500;
const LUKEWARM: f32 = 2.0;

/// The frequencies of a program's blocks from the highest down, each with how many instructions
/// come before the block.
pub struct Ranking(Vec<(f32, usize)>);

impl Ranking {
    pub fn of(module: &Module, all: &Table<FunctionId, Frequencies>) -> Self {
        let blocks = module.functions.values().zip(all.values());
        let blocks =
            blocks.flat_map(|(function, own)| own.blocks.values().zip(function.blocks.values()));
        let mut ranked: Vec<_> =
            blocks.map(|(&often, block)| (often, block.instructions.len() + 1)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut before = 0;
        for (_, size) in &mut ranked {
            (*size, before) = (before, before + *size);
        }
        Self(ranked)
    }

    pub fn instructions(&self) -> usize {
        self.0.last().map_or(0, |&(_, before)| before)
    }

    /// That of the busiest block beyond so many instructions; 0 if there is none.
    pub fn frequency_at(&self, instructions: usize) -> f32 {
        let beyond = self.0.partition_point(|&(_, before)| before < instructions);
        self.0.get(beyond).map_or(0.0, |&(frequency, _)| frequency)
    }
}

/// Functions that `callees_first` leaves out get empty tables.
pub fn estimate(module: &Module, callees_first: &[FunctionId]) -> Table<FunctionId, Frequencies> {
    let mut all = through_calls(module, callees_first);
    // However busy all of a long program is, most of it must be small for it to fit.
    let excess = Ranking::of(module, &all).frequency_at(MOST_FAST_INSTRUCTIONS) / LUKEWARM;
    if excess > 1.0 {
        all.values_mut().flat_map(|own| own.blocks.values_mut()).for_each(|often| *often /= excess);
    }
    all
}

fn may_wait(op: &Op, waits: &Table<FunctionId, bool>) -> bool {
    matches!(*op, Op::Call(Callee::Function(callee), _) if waits[callee])
        || *op == Op::Mark(Mark::TickEnd)
}

fn through_calls(module: &Module, callees_first: &[FunctionId]) -> Table<FunctionId, Frequencies> {
    let mut all = Table::filled(Frequencies::default(), module.functions.len());
    let mut calls: Table<FunctionId, f32> =
        module.functions.values().map(|function| f32::from(function.exported)).collect();
    let mut waits = Table::<FunctionId, bool>::filled(false, module.functions.len());
    for &id in callees_first {
        waits[id] = module.functions[id].instructions().any(|it| may_wait(&it.op, &waits));
    }
    for &id in callees_first.iter().rev() {
        let function = &module.functions[id];
        all[id] = Frequencies::with_frames(function, calls[id], |op| may_wait(op, &waits));
        for (block, &frequency) in function.blocks.values().zip(all[id].blocks.values()) {
            for instruction in &block.instructions {
                if let Op::Call(Callee::Function(callee), _) = instruction.op {
                    calls[callee] += frequency;
                }
            }
        }
    }
    all
}
