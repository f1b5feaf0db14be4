//! Which globals may still be read, at each point of the whole program.

use msxc_ir::flow::reverse_postorder;
use msxc_ir::{BlockId, Callee, Function, FunctionId, Module, Op, Place, Table, Terminator};

use super::effects::{Effects, GlobalSet, is_callback};

pub struct Liveness<'a> {
    effects: &'a Effects,
    /// What each function may read before writing it.
    inputs: Table<FunctionId, GlobalSet>,
    pub at_return: Table<FunctionId, GlobalSet>,
    pub at_start: Table<FunctionId, Table<BlockId, GlobalSet>>,
}

impl<'a> Liveness<'a> {
    pub fn of(module: &Module, effects: &'a Effects) -> Self {
        let count = module.functions.len();
        let mut liveness = Self {
            effects,
            inputs: Table::filled(GlobalSet::default(), count),
            at_return: Table::filled(GlobalSet::default(), count),
            at_start: Table::filled(Table::default(), count),
        };
        for &id in &effects.order {
            liveness.solve(id, &module.functions[id]);
            liveness.inputs[id] = liveness.at_start[id][Function::ENTRY].clone();
        }
        for &id in effects.order.iter().rev() {
            let function = &module.functions[id];
            if is_callback(module, id) {
                liveness.at_return[id] = module.globals.ids().collect();
            } else if function.exported {
                liveness.at_return[id].add(&effects.watched.reads);
            }
            liveness.solve(id, function);
            for (block, contents) in function.blocks.iter() {
                let mut live = liveness.at_end(id, function, block);
                for instruction in contents.instructions.iter().rev() {
                    if let Op::Call(Callee::Function(callee), _) = instruction.op {
                        liveness.at_return[callee].add(&live);
                    }
                    liveness.step_back(&mut live, &instruction.op);
                }
            }
        }
        liveness
    }

    /// Sets only grow, so a second solution starts from the first.
    fn solve(&mut self, id: FunctionId, function: &Function) {
        if self.at_start[id].is_empty() {
            self.at_start[id] = Table::filled(GlobalSet::default(), function.blocks.len());
        }
        let order = reverse_postorder(function);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in order.iter().rev() {
                let mut live = self.at_end(id, function, block);
                for instruction in function.blocks[block].instructions.iter().rev() {
                    self.step_back(&mut live, &instruction.op);
                }
                changed |= !self.at_start[id][block].covers(&live);
                self.at_start[id][block] = live;
            }
        }
    }

    pub fn at_end(&self, id: FunctionId, function: &Function, block: BlockId) -> GlobalSet {
        let terminator = &function.blocks[block].terminator;
        if matches!(terminator, Terminator::Return(_)) {
            return self.at_return[id].clone();
        }
        let mut live = GlobalSet::default();
        terminator.successors().for_each(|next| live.add(&self.at_start[id][next]));
        live
    }

    /// Turns what is live after `op` into what is live before it.
    pub fn step_back(&self, live: &mut GlobalSet, op: &Op) {
        match *op {
            Op::Call(Callee::Function(callee), _) => live.add(&self.inputs[callee]),
            Op::Store(Place::Element { global, .. }, _) => {
                if self.effects.scalars.contains(global) {
                    live.remove(global);
                }
            }
            _ => {
                if let Some(access) = self.effects.hidden(op) {
                    live.add(&access.reads);
                }
                if let Some(global) = op.place_read().and_then(Place::global) {
                    live.insert(global);
                }
            }
        }
    }
}
