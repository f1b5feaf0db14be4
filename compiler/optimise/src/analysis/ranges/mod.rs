//! The ranges of all values and globals, found for the whole program at once.
//!
//! The analysis is optimistic: code counts only once a branch is seen to reach it. Branches sharpen
//! what they test, scalar globals are followed as if they were values (through calls too), an array
//! holds the union of all that is stored in it, and a loop's counter bounds what the loop adds up.

mod build;
pub mod contents;
mod drift;
mod graph;
mod program;
mod range;
mod solve;
pub mod transfer;

use msxc_ir::{BlockId, FunctionId, GlobalId, Module, Operand, Table, Type, Value};
use rustc_hash::FxHashMap;

use self::graph::Node;
pub use self::range::{Interval, Range};
use super::effects::Effects;
use super::liveness::Liveness;
use super::shape::Shape;

/// An instruction's place in its block; the terminator comes after the last.
pub type Point = (BlockId, usize);

#[derive(Clone, Default)]
struct Nodes {
    values: Table<Value, Option<Node>>,
    /// The uses at which more is known than at the definition.
    sharpened: FxHashMap<(Point, Value), Node>,
    /// A gate for each edge.
    edges: Table<BlockId, Vec<Node>>,
}

pub struct Facts {
    ranges: Table<Node, Range>,
    functions: Table<FunctionId, Nodes>,
    cells: Table<GlobalId, Option<Node>>,
}

impl Facts {
    pub fn of(module: &Module, effects: &Effects) -> Self {
        let shapes =
            || effects.order.iter().map(|&id| Shape::of(&module.functions[id])).collect::<Vec<_>>();
        let (liveness, shapes) = rayon::join(|| Liveness::of(module, effects), shapes);
        let mut program = program::Program::new(module, effects, &liveness);
        let mut functions = Table::filled(Nodes::default(), module.functions.len());
        for (&id, shape) in effects.order.iter().zip(&shapes).rev() {
            functions[id] = build::function(&mut program, id, shape);
        }
        Self {
            ranges: solve::solve(program.graph, &module.globals),
            functions,
            cells: program.cells,
        }
    }

    /// All that the elements of a global ever hold.
    pub fn contents(&self, global: GlobalId) -> Option<Range> {
        self.cells[global].map(|cell| self.ranges[cell])
    }

    pub fn function(&self, id: FunctionId) -> Known<'_> {
        Known { ranges: &self.ranges, nodes: &self.functions[id] }
    }
}

/// The facts about one function. Nothing is known of values made since, or of code that never runs.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    ranges: &'a Table<Node, Range>,
    nodes: &'a Nodes,
}

impl Known<'_> {
    pub fn of(self, operand: Operand, ty: Type) -> Range {
        match operand {
            Operand::Value(value) => self.node(self.nodes.values.get(value).copied().flatten(), ty),
            _ => operand.as_constant().map_or(Range::full(ty), |bits| Range::constant(ty, bits)),
        }
    }

    /// The range of an operand where an instruction or a terminator (its edges aside) uses it.
    pub fn at(self, point: Point, operand: Operand, ty: Type) -> Range {
        match operand.as_value().and_then(|value| self.nodes.sharpened.get(&(point, value))) {
            Some(&node) => self.node(Some(node), ty),
            None => self.of(operand, ty),
        }
    }

    fn node(self, node: Option<Node>, ty: Type) -> Range {
        node.map(|node| self.ranges[node])
            .filter(|range| !range.is_empty())
            .unwrap_or(Range::full(ty))
    }

    pub fn is_taken(self, block: BlockId, edge: usize) -> bool {
        self.nodes.edges[block].get(edge).is_some_and(|&gate| !self.ranges[gate].is_empty())
    }
}
