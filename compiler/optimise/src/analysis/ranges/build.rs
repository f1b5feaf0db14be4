//! Writes one function's equations, in a walk down its dominator tree.

use msxc_ir::flow::LoopId;
use msxc_ir::{
    Binary, BlockId, Callee, Condition, Function, FunctionId, GlobalId, Instruction, Op, Operand,
    Place, Table, Terminator, Type, Unary,
};
use rustc_hash::FxHashMap;

use super::contents::initial_range;
use super::drift::Cycles;
use super::graph::{Kind, Node};
use super::program::{Port, Program};
use super::transfer::{Relation, tested_operator};
use super::{Nodes, Point};
use crate::analysis::effects::{Access, GlobalSet, is_callback};
use crate::analysis::shape::Shape;
use crate::edit::dominator_order;

/// How many additions and extensions a branch's knowledge is carried through.
const REACH: u8 = 2;

#[derive(Clone, Copy)]
enum Name {
    /// The sharpest node for this base.
    Node(Node),
    /// The base of what the global holds.
    Global(GlobalId),
}

/// What an edge brings: a node for each of the target's parameters, then for each of its globals.
struct Arrival {
    gate: Node,
    from: (BlockId, usize),
    nodes: Vec<Option<Node>>,
}

struct Builder<'a, 'b> {
    program: &'a mut Program<'b>,
    id: FunctionId,
    function: &'b Function,
    shape: &'a Shape,
    nodes: Nodes,
    held: FxHashMap<GlobalId, Node>,
    undo: Vec<(Name, Option<Node>)>,
    gate: Node,
    arrivals: Table<BlockId, Vec<Arrival>>,
    /// The merges of the blocks that edges go back to, ordered as an arrival's nodes.
    merges: Table<BlockId, Vec<Option<Node>>>,
    cycles: Cycles,
}

pub(super) fn function(program: &mut Program, id: FunctionId, shape: &Shape) -> Nodes {
    let function = &program.module.functions[id];
    let mut builder = Builder {
        gate: program.port(id, Port::Entered),
        program,
        id,
        function,
        shape,
        nodes: Nodes {
            values: Table::filled(None, function.types.len()),
            sharpened: FxHashMap::default(),
            edges: Table::filled(Vec::new(), function.blocks.len()),
        },
        held: FxHashMap::default(),
        undo: Vec::new(),
        arrivals: function.blocks.ids().map(|_| Vec::new()).collect(),
        merges: Table::filled(Vec::new(), function.blocks.len()),
        cycles: Cycles::new(shape.loops.loops.len()),
    };
    let mut depth_at_end = Table::<BlockId, usize>::filled(0, function.blocks.len());
    for block in dominator_order(&shape.flow) {
        if block == Function::ENTRY {
            builder.enter_function();
        } else {
            builder.forget_to(depth_at_end[shape.flow.dominator[block]]);
            builder.enter(block);
        }
        for (position, instruction) in function.blocks[block].instructions.iter().enumerate() {
            builder.instruction((block, position), instruction);
        }
        builder.leave(block);
        depth_at_end[block] = builder.undo.len();
    }
    builder.forget_to(0);
    builder.cycles.bound(&mut builder.program.graph);
    builder.nodes
}

impl Builder<'_, '_> {
    fn bind(&mut self, name: Name, node: Node) {
        let old = match name {
            Name::Node(base) => {
                Some(std::mem::replace(&mut self.program.graph.sharpest[base], node))
            }
            Name::Global(global) => self.held.insert(global, node),
        };
        self.undo.push((name, old));
    }

    fn forget_to(&mut self, depth: usize) {
        for (name, old) in self.undo.drain(depth..).rev() {
            match (name, old) {
                (Name::Node(base), old) => self.program.graph.sharpest[base] = old.unwrap_or(base),
                (Name::Global(global), Some(old)) => _ = self.held.insert(global, old),
                (Name::Global(global), None) => _ = self.held.remove(&global),
            }
        }
    }

    /// The sharpest node for the same number, given the branches that lead here.
    fn sharpest(&mut self, node: Node, reach: u8) -> Node {
        let base = self.program.graph.bases[node];
        let best = self.program.graph.sharpest[base];
        let again = match self.program.graph.kinds[base] {
            Kind::Unary(operator, x) if reach > 0 => {
                Kind::Unary(operator, self.sharpest(x, reach - 1))
            }
            Kind::Binary(operator, x, by)
                if reach > 0 && self.program.graph.number(by).is_some() =>
            {
                Kind::Binary(operator, self.sharpest(x, reach - 1), by)
            }
            _ => return best,
        };
        let graph = &mut self.program.graph;
        if again == graph.kinds[base] {
            return best;
        }
        let again = graph.share(again, graph.ty(base));
        graph.sharpen(best, Kind::Meet(best, again))
    }

    fn operand(&mut self, operand: Operand) -> Node {
        match operand {
            Operand::Value(value) => {
                let node = self.nodes.values[value].expect("a definition dominates its uses");
                self.sharpest(node, REACH)
            }
            _ => self.program.graph.literal(operand),
        }
    }

    fn note_use(&mut self, point: Point, operand: Operand) {
        let Operand::Value(value) = operand else { return };
        let node = self.operand(operand);
        if self.nodes.values[value] != Some(node) {
            self.nodes.sharpened.insert((point, value), node);
        }
    }

    fn held_by(&mut self, global: GlobalId) -> Option<Node> {
        self.held.get(&global).copied().map(|node| self.sharpest(node, REACH))
    }

    /// From here on `node` is the sharpest for its number, and so for what that was made from.
    fn learn(&mut self, node: Node, reach: u8) {
        let graph = &mut self.program.graph;
        let base = graph.bases[node];
        let (source, undone) = match graph.kinds[base] {
            Kind::Literal(_) => return,
            Kind::Unary(Unary::ZeroExtend | Unary::SignExtend, x) if reach > 0 => {
                (x, Kind::Unary(Unary::Low, node))
            }
            Kind::Binary(Binary::Add, x, by) if reach > 0 && graph.number(by).is_some() => {
                (x, Kind::Binary(Binary::Subtract, node, by))
            }
            _ => return self.bind(Name::Node(base), node),
        };
        let undone = graph.share(undone, graph.ty(source));
        self.bind(Name::Node(base), node);
        let source = self.sharpest(source, 0);
        let source = self.program.graph.sharpen(source, Kind::Meet(source, undone));
        self.learn(source, reach - 1);
    }

    fn assume(&mut self, condition: Condition) {
        let (left, right) = (self.operand(condition.left), self.operand(condition.right));
        let (test, holds) = (condition.test, !condition.negated);
        match tested_operator(test) {
            Some(_) if holds => {}
            Some(operator) => {
                let result = self.program.graph.binary(operator, left, right);
                let result = self.sharpest(result, 0);
                let graph = &mut self.program.graph;
                let exact = graph.share(Kind::WithoutOverflow(test, left, right), graph.ty(left));
                let result = graph.sharpen(result, Kind::Meet(result, exact));
                self.learn(result, 0);
            }
            None => {
                for (value, other, on_left) in [(left, right, true), (right, left, false)] {
                    if self.program.graph.number(value).is_none() {
                        let kind = Kind::Refine(value, Relation { test, holds, on_left }, other);
                        let refined = self.program.graph.sharpen(value, kind);
                        self.learn(refined, REACH);
                    }
                }
            }
        }
    }

    fn follow_edge(&mut self, (block, edge): (BlockId, usize)) {
        match self.function.blocks[block].terminator {
            Terminator::Branch(condition, _) => {
                self.assume(if edge == 0 { condition } else { !condition })
            }
            Terminator::Switch(index, ref edges) if edge + 1 < edges.len() => {
                self.assume(Condition::equal(
                    index,
                    Operand::constant(self.function.type_of(index), edge as i32),
                ));
            }
            _ => {}
        }
    }

    fn enter_function(&mut self) {
        let (id, program) = (self.id, &mut *self.program);
        for (index, &parameter) in self.function.parameters().iter().enumerate() {
            self.nodes.values[parameter] = Some(program.port(id, Port::Parameter(index)));
        }
        if self.function.exported {
            let open = program.graph.open();
            program.send(open, open, id, Port::Entered);
            for (index, &parameter) in self.function.parameters().iter().enumerate() {
                let anything = program.unknown(self.function.types[parameter]);
                program.send(open, anything, id, Port::Parameter(index));
            }
            for global in program.inputs(id).iter() {
                let first =
                    program.graph.given(initial_range(&program.module.globals[global], 0..1));
                let held = program.cells[global].filter(|_| is_callback(program.module, id));
                program.send(open, held.unwrap_or(first), id, Port::Input(global));
            }
        }
        for global in self.program.inputs(id).iter() {
            let input = self.program.port(id, Port::Input(global));
            self.bind(Name::Global(global), input);
        }
    }

    fn globals_at(&self, block: BlockId) -> GlobalSet {
        self.program.followed[self.id].common(&self.program.liveness.at_start[self.id][block])
    }

    /// What may be written before control comes back to `block`, and the loop that it heads, if
    /// that is the only way back.
    fn way_back(&self, block: BlockId) -> Option<(GlobalSet, Option<LoopId>)> {
        let (flow, effects) = (&self.shape.flow, self.program.effects);
        let mut back = flow.predecessors[block]
            .iter()
            .filter(|&&from| self.shape.retreats(from, block))
            .peekable();
        back.peek()?;
        if !back.all(|&from| flow.dominates(block, from)) {
            return Some((effects.functions[self.id].writes.clone(), None));
        }
        let id = self.shape.loops.innermost[block]?;
        let mut access = Access::default();
        for &inside in &self.shape.loops.loops[id].blocks {
            self.function.blocks[inside]
                .instructions
                .iter()
                .for_each(|i| effects.include(&mut access, &i.op));
        }
        Some((access.writes, Some(id)))
    }

    fn enter(&mut self, block: BlockId) {
        let arrivals = std::mem::take(&mut self.arrivals[block]);
        let parameters = &self.function.blocks[block].parameters;
        let way_back = self.way_back(block);
        let has_one_entry =
            arrivals.len() == 1 && way_back.as_ref().is_none_or(|(_, id)| id.is_some());
        if has_one_entry {
            self.follow_edge(arrivals[0].from);
            self.gate = arrivals[0].gate;
        } else {
            self.gate = self.program.graph.add(Kind::Merge, Type::Byte);
            let open = self.program.graph.open();
            arrivals
                .iter()
                .for_each(|arrival| self.program.graph.flow(arrival.gate, open, self.gate));
        }
        if arrivals[0].nodes.is_empty() {
            self.merges[block] = vec![Some(self.gate).filter(|_| !has_one_entry)];
            return;
        }
        let globals = self.globals_at(block);
        let slots = parameters.iter().map(|_| None).chain(globals.iter().map(Some));
        for (slot, global) in slots.enumerate() {
            let returns =
                way_back.as_ref().filter(|(written, _)| global.is_none_or(|g| written.contains(g)));
            let entries =
                arrivals.iter().filter_map(|arrival| Some((arrival.gate, arrival.nodes[slot]?)));
            let graph = &mut self.program.graph;
            let mut bases = entries.clone().map(|(_, node)| graph.bases[node]);
            let first = bases.next();
            let (merge, node) = if returns.is_none() && bases.all(|base| Some(base) == first) {
                (None, first)
            } else {
                let element = |global: GlobalId| self.program.module.globals[global].element;
                let ty = global.map_or_else(|| self.function.types[parameters[slot]], element);
                let (merge, node) =
                    self.cycles.merge(graph, ty, entries.collect(), returns.map(|(_, id)| *id));
                (returns.and(Some(merge)), Some(node))
            };
            self.merges[block].push(merge);
            match (global, node) {
                (None, _) => self.nodes.values[parameters[slot]] = node,
                (Some(global), Some(node)) => self.bind(Name::Global(global), node),
                (Some(_), None) => {}
            }
        }
        self.merges[block].push(Some(self.gate).filter(|_| !has_one_entry));
    }

    fn leave(&mut self, block: BlockId) {
        let terminator = &self.function.blocks[block].terminator;
        let point = (block, self.function.blocks[block].instructions.len());
        let tested = match *terminator {
            Terminator::Branch(condition, _) => {
                [condition.left, condition.right]
                    .into_iter()
                    .for_each(|used| self.note_use(point, used));
                Some(self.compare(!condition))
            }
            Terminator::Switch(index, _) => {
                self.note_use(point, index);
                Some(self.operand(index))
            }
            Terminator::Return(ref results) => return self.leave_function(results),
            Terminator::Jump(_) | Terminator::Unreachable => None,
        };
        for (index, edge) in terminator.edges().iter().enumerate() {
            let gate = tested.map_or(self.gate, |value| {
                let high =
                    if index + 1 == terminator.edges().len() { u16::MAX } else { index as u16 };
                self.program
                    .graph
                    .add(Kind::Gate { from: self.gate, value, low: index as u16, high }, Type::Byte)
            });
            self.nodes.edges[block].push(gate);
            let mut arrival = Arrival { gate, from: (block, index), nodes: Vec::new() };
            if self.shape.flow.predecessors[edge.to].len() > 1 || !edge.arguments.is_empty() {
                let depth = self.undo.len();
                self.follow_edge(arrival.from);
                arrival
                    .nodes
                    .extend(edge.arguments.iter().map(|&argument| Some(self.operand(argument))));
                arrival
                    .nodes
                    .extend(self.globals_at(edge.to).iter().map(|global| self.held_by(global)));
                self.forget_to(depth);
            }
            if self.shape.retreats(block, edge.to) {
                arrival.nodes.push(Some(self.program.graph.open()));
                for (&merge, node) in self.merges[edge.to].iter().zip(arrival.nodes) {
                    if let (Some(merge), Some(node)) = (merge, node) {
                        self.cycles.come_back(&mut self.program.graph, gate, node, merge);
                    }
                }
            } else {
                self.arrivals[edge.to].push(arrival);
            }
        }
    }

    fn leave_function(&mut self, results: &[Operand]) {
        let open = self.program.graph.open();
        self.program.send(self.gate, open, self.id, Port::Returned);
        for (index, &result) in results.iter().enumerate() {
            let node = self.operand(result);
            self.program.send(self.gate, node, self.id, Port::Result(index));
        }
        for global in self.program.outputs(self.id).iter() {
            if let Some(node) = self.held_by(global) {
                self.program.send(self.gate, node, self.id, Port::Output(global));
            }
        }
    }

    fn compare(&mut self, condition: Condition) -> Node {
        let (left, right) = (self.operand(condition.left), self.operand(condition.right));
        let graph = &mut self.program.graph;
        let holds = graph.share(Kind::Compare(condition.test, left, right), Type::Byte);
        let one = graph.literal(Operand::Byte(1));
        if condition.negated { graph.binary(Binary::Xor, holds, one) } else { holds }
    }

    fn instruction(&mut self, point: Point, instruction: &Instruction) {
        instruction.op.each_operand(|operand| self.note_use(point, operand));
        let ty =
            instruction.results.first().map_or(Type::Byte, |&result| self.function.types[result]);
        let kind = match instruction.op {
            Op::Binary(operator, a, b) => Kind::Binary(operator, self.operand(a), self.operand(b)),
            Op::Unary(operator, a) => Kind::Unary(operator, self.operand(a)),
            Op::Join(low, high) => Kind::Join(self.operand(low), self.operand(high)),
            Op::Compare(condition) => Kind::Same(self.compare(condition)),
            Op::Load(place) => {
                let index = self.operand(place.operand());
                let held = place.global().and_then(|global| self.held_by(global));
                let node = held.unwrap_or_else(|| self.program.element(place, index, ty));
                self.nodes.values[instruction.results[0]] = Some(node);
                return;
            }
            Op::Call(Callee::Function(callee), ref arguments) => {
                return self.call(callee, arguments, instruction);
            }
            Op::Assume(condition) => return self.assume(condition),
            ref op => {
                for &result in &instruction.results {
                    self.nodes.values[result] =
                        Some(self.program.unknown(self.function.types[result]));
                }
                return self.write(op);
            }
        };
        let node = self.program.graph.share(kind, ty);
        self.nodes.values[instruction.results[0]] = Some(self.sharpest(node, 0));
    }

    fn write(&mut self, op: &Op) {
        let Some(global) = op.place_written().and_then(Place::global) else { return };
        let Some(cell) = self.program.cells[global] else { return };
        let node = match *op {
            Op::Store(Place::Element { .. }, value) => self.operand(value),
            Op::Fill { byte, .. } => {
                let byte = self.operand(byte);
                self.program.transferred(op, global, Some(byte))
            }
            _ => self.program.transferred(op, global, None),
        };
        self.program.graph.flow(self.gate, node, cell);
        if self.program.followed[self.id].contains(global) {
            self.bind(Name::Global(global), node);
        }
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Operand], instruction: &Instruction) {
        let open = self.program.graph.open();
        self.program.send(self.gate, open, callee, Port::Entered);
        for (index, &argument) in arguments.iter().enumerate() {
            let node = self.operand(argument);
            self.program.send(self.gate, node, callee, Port::Parameter(index));
        }
        for global in self.program.inputs(callee).iter() {
            if let Some(node) = self.held_by(global) {
                self.program.send(self.gate, node, callee, Port::Input(global));
            }
        }
        let value = self.program.port(callee, Port::Returned);
        self.gate = self
            .program
            .graph
            .add(Kind::Gate { from: self.gate, value, low: 0, high: 0 }, Type::Byte);
        let receive = |program: &mut Program, port| {
            let port = program.port(callee, port);
            program.graph.add(Kind::Same(port), program.graph.ty(port))
        };
        for (index, &result) in instruction.results.iter().enumerate() {
            self.nodes.values[result] = Some(receive(self.program, Port::Result(index)));
        }
        for global in self.program.outputs(callee).iter() {
            let node = receive(self.program, Port::Output(global));
            self.bind(Name::Global(global), node);
        }
    }
}
