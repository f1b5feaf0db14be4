//! Orders each block so that little is held in registers: a load waits until it is needed, and is
//! made again on a rare path instead of being kept for it.

use msxc_ir::flow::Flow;
use msxc_ir::frequency::Frequencies;
use msxc_ir::{BlockId, Function, Instruction, Module, Op, Operand, Place, Terminator, Type};

use crate::analysis::effects::{Effects, each_function, is_timed};
use crate::analysis::values::{Uses, users};
use crate::memory::alias::overwrites;

/// How many instructions may wait at once.
const MOST_WAITING: usize = 12;
/// A path that is taken no more often than this loads again.
const RARE: f32 = 0.35;

pub fn run(module: &mut Module) {
    each_function(module, |function, effects| {
        reload_on_rare_paths(function, effects);
        let uses = Uses::of(function);
        for id in function.blocks.ids() {
            let mut scheduler = Scheduler {
                function,
                effects,
                uses: &uses,

                id,
                waiting: Vec::new(),
                code: Vec::new(),
            };
            scheduler.block();
            function.blocks[id].instructions = scheduler.code;
        }
    });
}

fn reload_on_rare_paths(function: &mut Function, effects: &Effects) {
    let (flow, users) = (Flow::of(function), users(function));
    let chances = Frequencies::of(function, 1.0).edges;
    for &id in &flow.order {
        let mut ways =
            function.blocks[id].terminator.edges().iter().map(|edge| edge.to).zip(&chances[id]);
        let Some((rare, _)) =
            ways.find(|&(to, &chance)| chance <= RARE && flow.predecessors[to].len() == 1)
        else {
            continue;
        };
        for position in (0..function.blocks[id].instructions.len()).rev().take(MOST_WAITING) {
            let (load, later) =
                function.blocks[id].instructions[position..].split_first().expect("it is there");
            let Op::Load(place @ Place::Element { index: Operand::Value(index), .. }) = load.op
            else {
                continue;
            };
            let (value, is_there) = (load.results[0], |user: &BlockId| flow.dominates(rare, *user));
            let is_kept = |user: &BlockId| flow.rank[*user] > flow.rank[id];
            let Some(own) = users.get(value).filter(|own| own.iter().any(is_there)) else {
                continue;
            };
            if function.types[index] == Type::Byte
                && effects.steady(place).is_some()
                && own.iter().filter(|user| !is_there(user)).eq([&id])
                && users.get(index).is_some_and(|users| users.iter().any(is_kept))
                && !later.iter().any(|other| overwrites(effects, &other.op, place))
            {
                let (mut again, fresh) = (load.clone(), function.types.push(function.types[value]));
                again.results[0] = fresh;
                for &user in own.iter().filter(|user| is_there(user)) {
                    function.blocks[user].each_operand_mut(|operand| {
                        *operand = if *operand == value.into() { fresh.into() } else { *operand };
                    });
                }
                function.blocks[rare].instructions.insert(0, again);
            }
        }
    }
}

struct Scheduler<'a> {
    function: &'a Function,
    effects: &'a Effects,
    uses: &'a Uses,
    id: BlockId,
    waiting: Vec<Instruction>,
    code: Vec<Instruction>,
}

impl Scheduler<'_> {
    fn block(&mut self) {
        let block = &self.function.blocks[self.id];
        for instruction in &block.instructions {
            let op = &instruction.op;
            if self.may_wait(instruction) {
                self.waiting.push(instruction.clone());
                continue;
            }
            let is_barrier = is_timed(op) || matches!(op, Op::Call(..) | Op::Mark(_));
            let effects = self.effects;
            self.release(|other| {
                is_barrier
                    || other.op.place_read().is_some_and(|place| overwrites(effects, op, place))
            });
            self.write(instruction.clone());
        }
        // What the branch tests comes last, so that its flags can be used.
        let mut tested = self.tested();
        for instruction in self.waiting.iter().rev() {
            if tested.contains(&instruction.results[0].into()) {
                instruction.op.each_operand(|operand| tested.push(operand));
            }
        }
        self.release(|other| !tested.contains(&other.results[0].into()));
        self.release(|_| true);
    }

    fn tested(&self) -> Vec<Operand> {
        match self.function.blocks[self.id].terminator {
            Terminator::Branch(condition, _) => vec![condition.left, condition.right],
            _ => Vec::new(),
        }
    }

    fn position(&self, operand: Operand) -> Option<usize> {
        self.waiting.iter().position(|other| operand == other.results[0].into())
    }

    /// Whether putting it off keeps nothing alive for longer.
    fn may_wait(&self, instruction: &Instruction) -> bool {
        let is_movable = match instruction.op {
            Op::Load(place) => self.effects.steady(place).is_some(),
            ref op => op.is_arithmetic(),
        };
        let (mut values, mut is_free) = (0, true);
        instruction.op.each_operand(|operand| {
            if operand.as_value().is_none() {
                return;
            }
            values += 1;
            is_free &= self.position(operand).is_some() || !self.uses.is_single(operand);
        });
        is_movable
            && (is_free || self.tested().contains(&instruction.results[0].into()))
            && values <= 1
            && self.waiting.len() < MOST_WAITING
    }

    fn release(&mut self, is_due: impl Fn(&Instruction) -> bool) {
        while let Some(position) = self.waiting.iter().position(&is_due) {
            let instruction = self.waiting.remove(position);
            self.write(instruction);
        }
    }

    fn write(&mut self, instruction: Instruction) {
        instruction.op.each_operand(|operand| {
            if let Some(position) = self.position(operand) {
                let needed = self.waiting.remove(position);
                self.write(needed);
            }
        });
        self.code.push(instruction);
    }
}
