//! The equations that tie functions to each other and to memory.

use msxc_ir::{
    Callee, Function, FunctionId, GlobalId, Module, Op, Operand, Place, Storage, Table, Type,
};
use rustc_hash::FxHashMap;

use super::contents::initial_range;
use super::graph::{Graph, Kind, Node};
use super::range::Range;
use crate::analysis::effects::{Effects, GlobalSet};
use crate::analysis::liveness::Liveness;

/// Following a global costs time at each join and at each call that touches it.
const MOST_FOLLOWED: usize = 160;
const CALL_WORK_PER_INSTRUCTION: usize = 4;
/// About.
const NODES_PER_VALUE: usize = 5;

/// Something that passes between a function and its callers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Port {
    Entered,
    Returned,
    Parameter(usize),
    Result(usize),
    Input(GlobalId),
    Output(GlobalId),
}

pub struct Program<'a> {
    pub module: &'a Module,
    pub effects: &'a Effects,
    pub liveness: &'a Liveness<'a>,
    pub graph: Graph,
    /// The merge of all that each global holds, unless it is exposed.
    pub cells: Table<GlobalId, Option<Node>>,
    /// For each function, the scalars that it touches whose values are followed point by point.
    pub followed: Table<FunctionId, GlobalSet>,
    ports: FxHashMap<(FunctionId, Port), Node>,
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module, effects: &'a Effects, liveness: &'a Liveness) -> Self {
        let values: usize = effects.order.iter().map(|&id| module.functions[id].types.len()).sum();
        let mut graph = Graph::with_room(values * NODES_PER_VALUE);
        let open = graph.open();
        let cells = module.globals.iter().map(|(id, global)| {
            (!effects.exposed.contains(id)).then(|| {
                let first = graph.given(initial_range(global, 0..global.length));
                let cell = graph.add(Kind::Merge, global.element);
                graph.flow(open, first, cell);
                cell
            })
        });
        let cells = cells.collect();
        let chosen = worth_following(module, effects);
        let followed = effects.functions.values().map(|access| {
            let mut touched = access.reads.common(&chosen);
            touched.add(&access.writes.common(&chosen));
            touched
        });
        let followed = followed.collect();
        Self { module, effects, liveness, graph, cells, followed, ports: FxHashMap::default() }
    }

    pub fn port(&mut self, id: FunctionId, port: Port) -> Node {
        let function = &self.module.functions[id];
        let ty = match port {
            Port::Entered | Port::Returned => Type::Byte,
            Port::Parameter(index) => function.types[function.parameters()[index]],
            Port::Result(index) => function.results[index],
            Port::Input(global) | Port::Output(global) => self.module.globals[global].element,
        };
        *self.ports.entry((id, port)).or_insert_with(|| self.graph.add(Kind::Merge, ty))
    }

    pub fn send(&mut self, gate: Node, from: Node, id: FunctionId, port: Port) {
        let to = self.port(id, port);
        self.graph.flow(gate, from, to);
    }

    pub fn inputs(&self, id: FunctionId) -> GlobalSet {
        self.followed[id].common(&self.liveness.at_start[id][Function::ENTRY])
    }

    pub fn outputs(&self, id: FunctionId) -> GlobalSet {
        self.followed[id]
            .common(&self.effects.functions[id].writes)
            .common(&self.liveness.at_return[id])
    }

    pub fn unknown(&mut self, ty: Type) -> Node {
        self.graph.given(Range::full(ty))
    }

    /// What a load gives, going by the place alone.
    pub fn element(&mut self, place: Place, index: Node, ty: Type) -> Node {
        let Place::Element { global, offset, .. } = place else { return self.unknown(ty) };
        match (&self.module.globals[global].storage, self.cells[global]) {
            (Storage::Rom(_), _) => self.graph.add(Kind::Lookup(global, index, offset), ty),
            (_, Some(cell)) => self.graph.add(Kind::Same(cell), ty),
            _ => self.unknown(ty),
        }
    }

    /// What a block operation leaves in the elements of `global`. A fill's byte is `byte`.
    pub fn transferred(&mut self, op: &Op, global: GlobalId, byte: Option<Node>) -> Node {
        let ty = self.module.globals[global].element;
        let is_whole =
            |count: Operand| ty == Type::Byte || count.as_constant().is_some_and(|n| n % 2 == 0);
        let known = match *op {
            Op::Fill { count, .. } if is_whole(count) && ty == Type::Word => {
                byte.map(|byte| self.graph.share(Kind::Join(byte, byte), ty))
            }
            Op::Fill { .. } if ty == Type::Byte => byte,
            Op::Copy { from: Place::Element { global: from, .. }, count, .. }
                if is_whole(count) =>
            {
                self.cells[from].filter(|&cell| self.graph.ty(cell) == ty)
            }
            _ => None,
        };
        known.unwrap_or_else(|| self.unknown(ty))
    }
}

/// The most used scalars, as many as keep the work in proportion to the program.
fn worth_following(module: &Module, effects: &Effects) -> GlobalSet {
    let mut uses = Table::<GlobalId, usize>::filled(0, module.globals.len());
    let mut calls = Table::<FunctionId, usize>::filled(0, module.functions.len());
    let mut budget = 10_000;
    for instruction in effects.order.iter().flat_map(|&id| module.functions[id].instructions()) {
        budget += CALL_WORK_PER_INSTRUCTION;
        match instruction.op {
            Op::Load(Place::Element { global, .. }) => uses[global] += 1,
            Op::Call(Callee::Function(callee), _) => calls[callee] += 1,
            _ => {}
        }
    }
    let mut scalars: Vec<_> = effects.scalars.iter().collect();
    scalars.retain(|&global| uses[global] > 0 && !effects.outside.writes.contains(global));
    scalars.sort_by_key(|&global| std::cmp::Reverse(uses[global]));
    scalars.truncate(MOST_FOLLOWED);
    scalars.retain(|&global| {
        let touching = effects.order.iter().filter(|&&id| effects.functions[id].touches(global));
        let left = budget.checked_sub(touching.map(|&id| calls[id]).sum());
        left.map(|left| budget = left).is_some()
    });
    scalars.into_iter().collect()
}
