//! Keeps scalar globals in values, throughout a loop or a whole function.

use std::collections::BTreeMap;

use msxc_ir::flow::LoopId;
use msxc_ir::frequency::Frequencies;
use msxc_ir::{
    BlockId, Function, FunctionId, Global, GlobalId, Module, Op, Place, Table, Type, Variable, ssa,
};
use rustc_hash::FxHashMap;

use crate::analysis::effects::{Access, Effects, GlobalSet, is_callback};
use crate::analysis::liveness::Liveness;
use crate::analysis::ranges::contents::initial_element;
use crate::analysis::shape::Shape;
use crate::edit::{Writer, append, block_before, rewrite};

/// In a larger region there are too few registers for values to beat memory.
const LARGEST_REGION: usize = 500;
/// The same, for a global that has to be loaded before the region or stored after it.
const LARGEST_SHARED_REGION: usize = 160;

/// A global that a turn uses less often than this, and twice for each call, stays in memory.
const FEWEST_USES: f32 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stores {
    /// The region has none, or keeps those that it has.
    Kept,
    /// Made when the region is left, and before calls that touch the global.
    Delayed,
}

type Promoted = BTreeMap<GlobalId, Stores>;

/// How a region uses a global, by frequency.
#[derive(Default)]
struct Usage {
    loads: f32,
    stores: f32,
    store_sites: usize,
}

struct Planner<'a> {
    id: FunctionId,
    function: &'a Function,
    shape: &'a Shape,
    effects: &'a Effects,
    liveness: &'a Liveness<'a>,
    frequencies: Frequencies,
}

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let liveness = Liveness::of(module, &effects);
    for &id in &effects.order {
        let function = &module.functions[id];
        let shape = Shape::of(function);
        let planner = Planner {
            id,
            function,
            shape: &shape,
            effects: &effects,
            liveness: &liveness,
            frequencies: Frequencies::of(function, 1.0),
        };
        let whole = planner.whole_function(function.exported && !is_callback(module, id));
        let mut loops = Table::<LoopId, Promoted>::filled(Promoted::new(), shape.loops.loops.len());
        for (inner, found) in shape.loops.loops.iter().rev() {
            let outer = found.parent.map_or(&whole, |parent| &loops[parent]).clone();
            loops[inner] = planner.in_loop(inner, outer);
        }
        if !whole.is_empty() || loops.values().any(|promoted| !promoted.is_empty()) {
            let at =
                |block: BlockId| shape.loops.innermost[block].map_or(&whole, |inner| &loops[inner]);
            let rewriter = Rewriter {
                globals: &module.globals,
                effects: &effects,
                types: Table::default(),
                variables: FxHashMap::default(),
            };
            rewriter.function(&mut module.functions[id], &at, &liveness.at_start[id]);
        }
    }
}

impl Planner<'_> {
    fn frequency(&self, block: BlockId) -> f32 {
        if self.shape.cold[block] { 0.0 } else { self.frequencies.blocks[block] }
    }

    fn ops<'b>(&'b self, blocks: &'b [BlockId]) -> impl Iterator<Item = (BlockId, &'b Op)> {
        blocks
            .iter()
            .flat_map(|&id| self.function.blocks[id].instructions.iter().map(move |i| (id, &i.op)))
    }

    fn usage(&self, blocks: &[BlockId]) -> BTreeMap<GlobalId, Usage> {
        let mut all = BTreeMap::<GlobalId, Usage>::new();
        for (block, op) in self.ops(blocks) {
            let (Op::Load(place) | Op::Store(place, _)) = op else { continue };
            let Some(global) =
                place.global().filter(|&global| self.effects.scalars.contains(global))
            else {
                continue;
            };
            let usage = all.entry(global).or_default();
            if matches!(op, Op::Load(_)) {
                usage.loads += self.frequency(block);
            } else {
                usage.stores += self.frequency(block);
                usage.store_sites += 1;
            }
        }
        all
    }

    /// The globals that are locals in all but name.
    fn whole_function(&self, is_main: bool) -> Promoted {
        let blocks = &self.shape.flow.order;
        if self.shape.warm_size(self.function, blocks) > LARGEST_REGION {
            return Promoted::new();
        }
        let mut shared = Access::default();
        for (_, op) in self.ops(blocks).filter(|(_, op)| self.effects.hidden(op).is_some()) {
            self.effects.include(&mut shared, op);
        }
        shared.reads.add(&self.liveness.at_return[self.id]);
        shared.reads.add(if is_main {
            &self.effects.outside.writes
        } else {
            &self.liveness.at_start[self.id][Function::ENTRY]
        });
        let locals = self.usage(blocks).into_keys().filter(|&global| !shared.touches(global));
        locals.map(|global| (global, Stores::Delayed)).collect()
    }

    fn in_loop(&self, id: LoopId, mut promoted: Promoted) -> Promoted {
        let found = &self.shape.loops.loops[id];
        if found.blocks.len() > 4 * LARGEST_REGION {
            return promoted;
        }
        let size = self.shape.warm_size(self.function, &found.blocks);
        if size > LARGEST_REGION {
            return promoted;
        }
        let live = &self.liveness.at_start[self.id];
        let successors = found
            .blocks
            .iter()
            .flat_map(|&block| self.function.blocks[block].terminator.successors());
        let mut exits: Vec<_> =
            successors.filter(|&next| !self.shape.loops.contains(id, next)).collect();
        exits.sort();
        exits.dedup();
        let hidden = |(block, op)| Some((self.frequency(block), self.effects.hidden(op)?));
        let calls: Vec<_> = self.ops(&found.blocks).filter_map(hidden).collect();
        let calls_a_turn = self.shape.calls_within(self.function, &self.frequencies, id);
        for (global, usage) in self.usage(&found.blocks) {
            let touching = || calls.iter().filter(|(_, access)| access.touches(global));
            let reloads: f32 = touching()
                .filter(|(_, access)| access.writes.contains(global))
                .map(|(often, _)| often)
                .sum();
            let flushes: f32 = touching().map(|(often, _)| often).sum();
            let flush_sites = touching().count()
                + exits.iter().filter(|&&exit| live[exit].contains(global)).count();
            let is_local = flush_sites == 0 && !live[found.header].contains(global);
            let stores = if promoted.contains_key(&global)
                || 4.0 * reloads >= usage.loads.max(f32::MIN_POSITIVE)
            {
                continue;
            } else if is_local {
                Stores::Delayed
            } else if size > LARGEST_SHARED_REGION
                || usage.loads + usage.stores
                    < (FEWEST_USES + 2.0 * calls_a_turn) * self.frequency(found.header)
                || touching().count() > 4
            {
                continue;
            } else if usage.store_sites > 0
                && flush_sites <= usage.store_sites + 4
                && 2.0 * flushes <= usage.stores
            {
                Stores::Delayed
            } else if calls.iter().all(|&(often, _)| often == 0.0)
                || usage.store_sites == 0 && found.depth > 1
            {
                Stores::Kept
            } else {
                continue;
            };
            promoted.insert(global, stores);
        }
        promoted
    }
}

struct Rewriter<'a> {
    globals: &'a Table<GlobalId, Global>,
    effects: &'a Effects,
    types: Table<Variable, Type>,
    variables: FxHashMap<GlobalId, Variable>,
}

impl Rewriter<'_> {
    fn variable(&mut self, global: GlobalId) -> Variable {
        *self
            .variables
            .entry(global)
            .or_insert_with(|| self.types.push(self.globals[global].element))
    }

    fn load(&mut self, writer: &mut Writer, global: GlobalId) {
        let value = writer.value(Op::Load(Place::scalar(global)), self.globals[global].element);
        writer.effect(Op::Set(self.variable(global), value));
    }

    fn store(&mut self, writer: &mut Writer, global: GlobalId) {
        let value = writer.value(Op::Get(self.variable(global)), self.globals[global].element);
        writer.effect(Op::Store(Place::scalar(global), value));
    }

    fn function<'p>(
        mut self,
        function: &mut Function,
        at: &impl Fn(BlockId) -> &'p Promoted,
        live: &Table<BlockId, GlobalSet>,
    ) {
        let mut landings = FxHashMap::default();
        for id in function.blocks.ids() {
            let here = at(id);
            self.block(function, id, here);
            for edge in 0..function.blocks[id].terminator.edges().len() {
                let to = function.blocks[id].terminator.edges()[edge].to;
                let there = at(to);
                if std::ptr::eq(here, there) {
                    continue;
                }
                let is_left = |global: &GlobalId, stores: &Stores| {
                    *stores == Stores::Delayed
                        && there.get(global) != Some(stores)
                        && live[to].contains(*global)
                };
                let stores: Vec<_> =
                    here.iter().filter(|(g, s)| is_left(g, s)).map(|(&global, _)| global).collect();
                let loads: Vec<_> =
                    there.keys().copied().filter(|global| !here.contains_key(global)).collect();
                let span = function.blocks[id].terminator_span;
                let landing = *landings.entry((to, stores, loads)).or_insert_with_key(
                    |(_, stores, loads)| {
                        let landing = block_before(function, to, span);
                        function.blocks[landing].cold = function.blocks[to].cold;
                        append(function, landing, |writer| {
                            stores.iter().for_each(|&global| self.store(writer, global));
                            loads.iter().for_each(|&global| self.load(writer, global));
                        });
                        landing
                    },
                );
                function.blocks[id].terminator.edges_mut()[edge].to = landing;
            }
        }
        let mut writer = Writer::new(&mut function.types, function.span);
        for &global in at(Function::ENTRY).keys() {
            let first = initial_element(&self.globals[global], 0);
            first
                .into_iter()
                .for_each(|first| writer.effect(Op::Set(self.variable(global), first)));
        }
        function.blocks[Function::ENTRY].instructions.splice(..0, writer.code);
        ssa::construct(function, &self.types);
    }

    fn block(&mut self, function: &mut Function, id: BlockId, promoted: &Promoted) {
        rewrite(function, id, |writer, _, mut instruction| {
            let hidden = self.effects.hidden(&instruction.op);
            let touched = || {
                hidden
                    .into_iter()
                    .flat_map(|access| promoted.iter().filter(|(g, _)| access.touches(**g)))
            };
            for (&global, _) in touched().filter(|(_, stores)| **stores == Stores::Delayed) {
                self.store(writer, global);
            }
            match instruction.op {
                Op::Load(Place::Element { global, .. }) if promoted.contains_key(&global) => {
                    instruction.op = Op::Get(self.variable(global));
                }
                Op::Store(Place::Element { global, .. }, value)
                    if promoted.contains_key(&global) =>
                {
                    writer.effect(Op::Set(self.variable(global), value));
                    if promoted[&global] == Stores::Delayed {
                        return;
                    }
                }
                _ => {}
            }
            writer.code.push(instruction);
            for (&global, _) in
                touched().filter(|(g, _)| hidden.is_some_and(|access| access.writes.contains(**g)))
            {
                self.load(writer, global);
            }
        });
    }
}
