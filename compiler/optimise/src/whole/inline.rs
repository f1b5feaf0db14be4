//! Replaces calls by the callee's code, where that is smaller or the call is made often.

use msxc_ir::{
    Block, BlockId, Callee, Edge, Function, FunctionId, Id, Inlining, Instruction, Module, Op,
    Operand, Table, Terminator, Value,
};
use rustc_hash::FxHashMap;

use crate::analysis::shape::{ROOMY_PROGRAM, Shape, function_size, op_size};
use crate::edit::{Renaming, each_definition_mut};
use crate::scalar::{Symbols, tidy};

/// A caller of this size takes in only what makes it smaller, so that it still fits a ROM bank.
const LARGEST_CALLER: usize = 1500;
/// A callee above this size is not tried out with its constant arguments.
const LARGEST_TRIAL: usize = 400;
/// By the number of loops around a call, in its own function and in those that call that.
const GROWTH_BY_DEPTH: [usize; 4] = [0, 10, 48, 64];

struct Inliner {
    calls: Table<FunctionId, usize>,
    /// The most loops that a function is called within; nothing if it is only called from cold code.
    depths: Table<FunctionId, Option<usize>>,
    sizes: FxHashMap<(FunctionId, Vec<Option<Operand>>), usize>,
    /// How much the program may still grow.
    allowance: usize,
    is_large: bool,
}

pub fn run(module: &mut Module) {
    let order = module.callees_first();
    let mut inliner = Inliner::new(module, &order);
    let symbols = Symbols { globals: &module.globals, routines: &module.routines };
    for &id in &order {
        let chosen = inliner.choose(&module.functions, id, &symbols);
        if !chosen.is_empty() {
            let mut caller =
                std::mem::replace(&mut module.functions[id], Function::new("", &[], &[]));
            for &(block, position, callee) in chosen.iter().rev() {
                splice(&mut caller, block, position, &module.functions[callee]);
            }
            tidy(&mut caller, &symbols);
            module.functions[id] = caller;
        }
    }
}

fn calls(function: &Function) -> impl Iterator<Item = (BlockId, usize, FunctionId, &Instruction)> {
    function.blocks.iter().flat_map(|(id, block)| {
        block.instructions.iter().enumerate().filter_map(move |(position, call)| match call.op {
            Op::Call(Callee::Function(callee), _) => Some((id, position, callee, call)),
            _ => None,
        })
    })
}

impl Inliner {
    fn new(module: &Module, order: &[FunctionId]) -> Self {
        let total: usize = order.iter().map(|&id| function_size(&module.functions[id])).sum();
        let is_large = total > ROOMY_PROGRAM;
        let mut inliner = Self {
            calls: module
                .functions
                .values()
                .map(|function| usize::from(function.exported))
                .collect(),
            depths: module
                .functions
                .values()
                .map(|function| function.exported.then_some(0))
                .collect(),
            sizes: FxHashMap::default(),
            allowance: if is_large { 100 } else { 500 },
            is_large,
        };
        for &id in order.iter().rev() {
            let shape = Shape::of(&module.functions[id]);
            for (block, _, callee, _) in calls(&module.functions[id]) {
                inliner.calls[callee] += 1;
                inliner.depths[callee] =
                    inliner.depths[callee].max(inliner.depth(id, &shape, block));
            }
        }
        inliner
    }

    fn depth(&self, id: FunctionId, shape: &Shape, block: BlockId) -> Option<usize> {
        Some(self.depths[id].filter(|_| !shape.cold[block])? + shape.loops.depth(block))
    }

    fn choose(
        &mut self,
        functions: &Table<FunctionId, Function>,
        id: FunctionId,
        symbols: &Symbols,
    ) -> Vec<(BlockId, usize, FunctionId)> {
        let caller = &functions[id];
        let shape = Shape::of(caller);
        let mut caller_size = function_size(caller);
        let mut chosen = Vec::new();
        for (block, position, callee, call) in calls(caller) {
            let function = &functions[callee];
            if function.inlining == Inlining::Never {
                continue;
            }
            let size = self.size_at(call, callee, function, symbols);
            let growth = size.saturating_sub(op_size(&call.op) + call.results.len());
            let depth = self.depth(id, &shape, block).unwrap_or(0).min(GROWTH_BY_DEPTH.len() - 1);
            let worth = GROWTH_BY_DEPTH[depth] / if self.is_large { 8 } else { 1 };
            let has_room = caller_size + growth <= LARGEST_CALLER;
            let is_only_call = self.calls[callee] == 1 && (has_room || size < 20);
            if function.inlining == Inlining::Always || growth == 0 || is_only_call {
            } else if has_room && growth <= worth.min(self.allowance) {
                self.allowance -= growth;
            } else {
                continue;
            }
            if self.calls[callee] > 1 {
                calls(function).for_each(|(_, _, inner, _)| self.calls[inner] += 1);
            }
            caller_size += growth;
            chosen.push((block, position, callee));
        }
        chosen
    }

    /// What is left of the callee once it knows the constant arguments of `call`.
    fn size_at(
        &mut self,
        call: &Instruction,
        id: FunctionId,
        callee: &Function,
        symbols: &Symbols,
    ) -> usize {
        let general = *self.sizes.entry((id, Vec::new())).or_insert_with(|| function_size(callee));
        let mut constants = Vec::new();
        call.op.each_operand(|argument| {
            constants.push(Some(argument).filter(|a| a.as_value().is_none()))
        });
        if general > LARGEST_TRIAL || self.calls[id] == 1 || constants.iter().all(Option::is_none) {
            return general;
        }
        *self.sizes.entry((id, constants)).or_insert_with_key(|(_, constants)| {
            let mut special = callee.clone();
            let mut renaming = Renaming::new(callee);
            for (&parameter, constant) in callee.parameters().iter().zip(constants) {
                constant.iter().for_each(|&constant| renaming.insert(parameter, constant));
            }
            renaming.apply(&mut special);
            tidy(&mut special, symbols);
            function_size(&special)
        })
    }
}

fn splice(caller: &mut Function, id: BlockId, position: usize, callee: &Function) {
    let (first_value, first_block) = (caller.types.len(), caller.blocks.len() + 1);
    let moved = |value: Value| Value::new(first_value + value.index());
    let block = &mut caller.blocks[id];
    let instructions = block.instructions.split_off(position + 1);
    let Some(Instruction { op: Op::Call(_, arguments), results, span }) = block.instructions.pop()
    else {
        unreachable!("only calls are chosen")
    };
    let entry = Terminator::Jump(Edge { to: BlockId::new(first_block), arguments });
    let rest = Block {
        parameters: results,
        instructions,
        terminator: std::mem::replace(&mut block.terminator, entry),
        terminator_span: std::mem::replace(&mut block.terminator_span, span),
        ..Block::default()
    };
    let rest = caller.blocks.push(rest);
    for &ty in callee.types.values() {
        caller.types.push(ty);
    }
    for mut block in callee.blocks.values().cloned() {
        each_definition_mut(&mut block, |value| *value = moved(*value));
        block.each_operand_mut(|operand| {
            *operand = operand.as_value().map_or(*operand, |v| moved(v).into())
        });
        for edge in block.terminator.edges_mut() {
            edge.to = BlockId::new(first_block + edge.to.index());
        }
        if let Terminator::Return(results) = &mut block.terminator {
            block.terminator =
                Terminator::Jump(Edge { to: rest, arguments: std::mem::take(results) });
        }
        caller.blocks.push(block);
    }
}
