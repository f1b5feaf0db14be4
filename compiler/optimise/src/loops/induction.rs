//! Rewrites each loop by how its values step: as block transfers, with pointers, counting down.

use msxc_ir::flow::LoopId;
use msxc_ir::{BlockId, Function, Global, GlobalId, Module, Operand, Table, Value};
use rustc_hash::FxHashMap;

use super::counting::Bottom;
use super::evolution::{Evolution, Study};
use super::survey::{Site, Survey};
use super::{add_preheaders, blocks, preheader, walk};
use crate::analysis::effects::Effects;
use crate::analysis::linear::Reader;
use crate::analysis::ranges::{Facts, Known};
use crate::analysis::shape::Shape;
use crate::analysis::values::{Definitions, homes};
use crate::edit::append;
use crate::memory::seeks;

/// In a larger loop, stepping is a small part of the work, and there are no registers to spare.
const LARGEST_LOOP: usize = 260;

struct Rewriter<'a> {
    globals: &'a mut Table<GlobalId, Global>,
    effects: &'a Effects,
    shape: &'a Shape,
    known: Known<'a>,
    definitions: Definitions,
    homes: Table<Value, BlockId>,
    lengths: Table<BlockId, usize>,
    /// By loop, the values that are used outside it.
    escaping: Table<LoopId, Vec<Value>>,
    /// For the header of each loop that counts.
    turns: Vec<(BlockId, u16)>,
    /// What stands for a value outside a loop.
    finals: FxHashMap<Value, (LoopId, Operand)>,
}

pub fn run(module: &mut Module) {
    module.functions.values_mut().for_each(add_preheaders);
    let effects = Effects::of(module);
    let facts = Facts::of(module, &effects);
    for &id in &effects.order {
        let function = &mut module.functions[id];
        let (shape, homes) = (Shape::of(function), homes(function));
        let (definitions, known) = (Definitions::of(function), facts.function(id));
        let lengths = function.blocks.values().map(|block| block.instructions.len()).collect();
        // This shares the ranges, and must come first: a loop can only move a seek that is alone.
        let reader =
            Reader { types: &function.types, definitions: &definitions, known, is_open: &|_| true };
        seeks::Needed::of(function, &shape.flow, &reader, &effects).apply(function);
        let mut rewriter = Rewriter {
            globals: &mut module.globals,
            effects: &effects,
            shape: &shape,
            known,
            definitions,
            lengths,
            escaping: escaping(function, &shape, &homes),
            homes,
            turns: Vec::new(),
            finals: FxHashMap::default(),
        };
        shape.loops.loops.ids().for_each(|inner| rewriter.improve(function, inner));
        let Rewriter { turns, finals, .. } = rewriter;
        turns.into_iter().for_each(|(header, turns)| function.blocks[header].turns = Some(turns));
        each_use(function, |at, operand| {
            if let Some(&(inner, last)) = operand.as_value().and_then(|value| finals.get(&value))
                && !shape.loops.contains(inner, at)
            {
                *operand = last;
            }
        });
    }
}

/// Visits every operand with its block. An edge's arguments count as used where it leads.
fn each_use(function: &mut Function, mut visit: impl FnMut(BlockId, &mut Operand)) {
    for (id, block) in function.blocks.iter_mut() {
        let arguments: Vec<_> = block
            .terminator
            .edges_mut()
            .iter_mut()
            .map(|edge| std::mem::take(&mut edge.arguments))
            .collect();
        block.each_operand_mut(|operand| visit(id, operand));
        for (edge, arguments) in block.terminator.edges_mut().iter_mut().zip(arguments) {
            edge.arguments = arguments;
            edge.arguments.iter_mut().for_each(|argument| visit(edge.to, argument));
        }
    }
}

fn escaping(
    function: &mut Function,
    shape: &Shape,
    homes: &Table<Value, BlockId>,
) -> Table<LoopId, Vec<Value>> {
    let mut escaping = Table::<LoopId, Vec<Value>>::filled(Vec::new(), shape.loops.loops.len());
    each_use(function, |at, operand| {
        let Operand::Value(value) = *operand else { return };
        let left = shape.loops.around(homes[value]).take_while(|&id| !shape.loops.contains(id, at));
        left.for_each(|id| escaping[id].push(value));
    });
    escaping
}

impl Rewriter<'_> {
    fn improve(&mut self, function: &mut Function, id: LoopId) {
        let (shape, found) = (self.shape, &self.shape.loops.loops[id]);
        let latch = found.latches[0];
        // What goes into the result of another loop may be about to vanish with that loop.
        let is_open = &|value| {
            self.homes.get(value).is_some_and(|&home| {
                shape.loops.innermost[home]
                    .is_none_or(|around| shape.loops.contains(around, found.header))
            })
        };
        let reader = Reader {
            types: &function.types,
            definitions: &self.definitions,
            known: self.known,
            is_open,
        };
        let (homes, tested_at) = (&self.homes, self.lengths[latch]);
        let study = Study { function, shape, reader, homes, id, found, latch, tested_at };
        let bottom = Bottom::of(&study);
        let count = bottom.as_ref().and_then(|bottom| bottom.count(&study));
        if let Some(bottom) = &bottom {
            self.turns.push((found.header, bottom.likely_turns(&study, count.as_ref()) as u16));
        }
        // With other ways back, the count was no more than a guess.
        if shape.flow.predecessors[found.header].len() != 2
            || shape.warm_size(function, &found.blocks) > LARGEST_LOOP
        {
            return;
        }
        let leaves = |&block: &BlockId| {
            function.blocks[block].terminator.successors().any(|to| !study.is_inside(to))
        };
        let survey = Survey {
            count,
            has_one_exit: found.blocks.iter().all(|block| *block == latch || !leaves(block)),
            results: self.escaping[id]
                .iter()
                .map(|&value| (value, study.of(value.into())))
                .collect(),
            bottom,
        };
        let site = Site { preheader: preheader(shape, found), header: found.header, latch };
        if let Some(transfers) = blocks::Plan::of(&study, &survey, self.globals) {
            transfers.apply(function, &site, self.globals);
            return self.settle_results(function, id, &site, &survey);
        }
        let plan = walk::Plan::of(&study, &survey, self.globals, self.effects);
        if plan.frees_counters {
            self.settle_results(function, id, &site, &survey);
        }
        plan.apply(function, &site);
    }

    /// Works out beforehand what each stepping value is when a counted loop ends.
    fn settle_results(
        &mut self,
        function: &mut Function,
        id: LoopId,
        site: &Site,
        survey: &Survey,
    ) {
        let Some(count) = survey.count.as_ref().filter(|_| survey.has_one_exit) else { return };
        for (value, evolution) in &survey.results {
            let Some(Evolution { start, step }) = evolution else { continue };
            let last = append(function, site.preheader, |writer| {
                let repeats = count.repeats.write(writer);
                let (repeats, step) = (writer.convert(repeats, start.ty), step.write(writer));
                let (start, moved) =
                    (start.write(writer), writer.binary(msxc_ir::Binary::Multiply, repeats, step));
                writer.binary(msxc_ir::Binary::Add, start, moved)
            });
            self.finals.insert(*value, (id, last));
        }
    }
}
