//! The equations that the ranges of a whole program satisfy.

use msxc_ir::{Binary, GlobalId, Operand, Table, Test, Type, Unary};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::range::Range;
use super::transfer::Relation;

msxc_ir::ids!(Node);

/// A node's inputs come before it, except those that flow into a `Merge`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Has the range that it starts with.
    Given,
    Literal(Operand),
    Merge,
    Same(Node),
    Meet(Node, Node),
    Binary(Binary, Node, Node),
    Unary(Unary, Node),
    Join(Node, Node),
    Compare(Test, Node, Node),
    WithoutOverflow(Test, Node, Node),
    Refine(Node, Relation, Node),
    /// An element of a table in ROM.
    Lookup(GlobalId, Node, i16),
    /// Not empty if control reaches `from` and `value` may lie from `low` to `high`.
    Gate {
        from: Node,
        value: Node,
        low: u16,
        high: u16,
    },
    /// How often a loop may go round, given a counter and the size of its step.
    Turns(Node, u16),
    /// How far so many turns may move something by such a step.
    Drift(Node, Node),
}

impl Kind {
    pub fn inputs(self) -> impl Iterator<Item = Node> {
        let inputs = match self {
            Self::Given | Self::Literal(_) | Self::Merge => [None, None],
            Self::Same(a) | Self::Unary(_, a) | Self::Lookup(_, a, _) | Self::Turns(a, _) => {
                [Some(a), None]
            }
            Self::Meet(a, b)
            | Self::Binary(_, a, b)
            | Self::Join(a, b)
            | Self::Compare(_, a, b)
            | Self::WithoutOverflow(_, a, b)
            | Self::Refine(a, _, b)
            | Self::Gate { from: a, value: b, .. }
            | Self::Drift(a, b) => [Some(a), Some(b)],
        };
        inputs.into_iter().flatten()
    }
}

/// Adds `from` to the merge `to`, unless `gate` is empty.
#[derive(Clone, Copy)]
pub struct Inflow {
    pub gate: Node,
    pub from: Node,
    pub to: Node,
}

pub struct Graph {
    pub kinds: Table<Node, Kind>,
    pub ranges: Table<Node, Range>,
    /// The node for the same run-time number, without what branches have told about it.
    pub bases: Table<Node, Node>,
    /// For each base, the node that says most about it in the code whose equations are being written.
    pub sharpest: Table<Node, Node>,
    pub inflows: Vec<Inflow>,
    shared: FxHashMap<Kind, Node>,
}

impl Graph {
    pub fn with_room(nodes: usize) -> Self {
        Self {
            kinds: Table::with_capacity(nodes),
            ranges: Table::with_capacity(nodes),
            bases: Table::with_capacity(nodes),
            sharpest: Table::with_capacity(nodes),
            inflows: Vec::with_capacity(nodes),
            shared: FxHashMap::with_capacity_and_hasher(nodes / 2, FxBuildHasher),
        }
    }

    pub fn ty(&self, node: Node) -> Type {
        self.ranges[node].ty
    }

    /// A node for a number of its own.
    pub fn add(&mut self, kind: Kind, ty: Type) -> Node {
        let node = self.kinds.push(kind);
        self.ranges.push(Range::empty(ty));
        self.sharpest.push(node);
        self.bases.push(node)
    }

    /// The one node for this function of its inputs.
    pub fn share(&mut self, kind: Kind, ty: Type) -> Node {
        let fresh = Node(self.kinds.len() as u32);
        let node = *self.shared.entry(kind).or_insert(fresh);
        if node == fresh { self.add(kind, ty) } else { node }
    }

    /// A node that says more about the number in `of`, which is its first input.
    pub fn sharpen(&mut self, of: Node, kind: Kind) -> Node {
        let node = self.share(kind, self.ty(of));
        self.bases[node] = self.bases[of];
        node
    }

    pub fn given(&mut self, range: Range) -> Node {
        let node = self.add(Kind::Given, range.ty);
        self.ranges[node] = range;
        node
    }

    pub fn literal(&mut self, operand: Operand) -> Node {
        let ty = if matches!(operand, Operand::Byte(_)) { Type::Byte } else { Type::Word };
        self.share(Kind::Literal(operand), ty)
    }

    pub fn number(&self, node: Node) -> Option<u16> {
        match self.kinds[self.bases[node]] {
            Kind::Literal(operand) => operand.as_constant(),
            _ => None,
        }
    }

    /// A gate that is always open.
    pub fn open(&mut self) -> Node {
        self.literal(Operand::Byte(0))
    }

    pub fn binary(&mut self, operator: Binary, left: Node, right: Node) -> Node {
        self.share(Kind::Binary(operator, left, right), self.ty(left))
    }

    pub fn flow(&mut self, gate: Node, from: Node, to: Node) {
        self.inflows.push(Inflow { gate, from, to });
    }
}
