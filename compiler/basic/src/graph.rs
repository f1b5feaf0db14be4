//! The program as a graph of simple actions on typed variables.

use std::collections::BTreeMap;

use msxc_ir::{Table, ids};
use msxc_source::Span;

use crate::data::Data;
use crate::expr::{ArrayId, BlobId, Expr, Op, VariableId};
use crate::flow::{Exit, SubroutineId};
use crate::range::Range;
use crate::syntax::ast::Kind;

ids!(NodeId);

#[derive(Clone, Debug, Default)]
pub enum Action {
    /// Goes on to the next node. With none, it is never reached.
    #[default]
    Skip,
    /// Sets a variable, an element or a variable of the runtime's.
    Assign(Expr, Expr),
    /// With no next node, the call does not return.
    Do(Expr),
    /// Takes the first next node unless the value is 0.
    Branch(Expr),
    /// Takes the next node at an index, or the last one if there is no such.
    Switch(Expr),
    /// Comes back to the next node that goes with the exit taken. `held` are the limits and steps
    /// of the loops that may be running, which the subroutine must not disturb.
    Gosub {
        callee: SubroutineId,
        exits: Vec<Exit>,
        held: Vec<VariableId>,
    },
    Return {
        exit: Exit,
        from: Vec<SubroutineId>,
    },
    /// Takes the next node at a sprung trap's handler number; the first if there is none.
    Dispatch,
    /// Zeroes every variable.
    Clear,
    /// Ends the function that fetches variables for `PLAY` and `DRAW`.
    Leave,
}

impl Action {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Assign(target, value) => vec![target, value],
            Self::Do(expr) | Self::Branch(expr) | Self::Switch(expr) => vec![expr],
            _ => Vec::new(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        self.expressions().into_iter().flat_map(Expr::parts)
    }

    /// The parts of its expressions, but for a variable or element that is only being set.
    pub fn reads(&self) -> impl Iterator<Item = &Expr> {
        self.parts().skip(matches!(self, Self::Assign(..)).into())
    }

    /// The expressions that it evaluates: not the place that it sets, but that place's index.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let mut all = self.expressions();
        if let Self::Assign(target, _) = self {
            all.splice(..1, &target.args);
        }
        all.into_iter()
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Assign(target, value) => target.args.iter_mut().chain([value]).collect(),
            Self::Do(expr) | Self::Branch(expr) | Self::Switch(expr) => vec![expr],
            _ => Vec::new(),
        }
    }

    /// Changes each part of its operands, after those inside it.
    pub fn visit(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.operands_mut().into_iter().for_each(|operand| operand.visit(change));
    }

    /// Whether it changes nothing until all its operands are known.
    pub fn can_start_again(&self) -> bool {
        self.parts().skip(matches!(self, Self::Do(_)).into()).all(|part| !part.acts())
    }

    pub fn calls(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.parts().any(|part| matches!(part.op, Op::Call(routine, _) if is_wanted(routine)))
    }

    pub fn callee(&self) -> Option<SubroutineId> {
        match self {
            Self::Gosub { callee, .. } => Some(*callee),
            _ => None,
        }
    }

    /// The variable that it sets.
    pub fn written(&self) -> Option<VariableId> {
        match self {
            Self::Assign(target, _) => target.variable(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub action: Action,
    pub next: Vec<NodeId>,
    pub line: u16,
    pub span: Span,
    /// The interpreter's time for it, in microseconds; 0 where the program is not paced.
    pub cost: u32,
    /// The pace clock must catch up before it runs.
    pub felt: bool,
    pub paced: bool,
    /// An error here goes to `Graph::recovery`.
    pub caught: bool,
    /// Temporary strings from earlier nodes are still in use.
    pub keeps_strings: bool,
    /// Set on the copy of a node that runs on a guess: the original, to run if the guess fails.
    pub fallback: Option<NodeId>,
}

impl Node {
    /// A further node of the same statement.
    pub fn companion(&self, action: Action, next: Vec<NodeId>) -> Self {
        Self { action, next, cost: 0, felt: false, ..*self }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Its address is known to the program, so it keeps its declared form and may change unseen.
    pub pinned: bool,
    /// Everything that it ever holds.
    pub range: Range,
    /// `CLEAR` leaves it alone.
    pub lasting: bool,
}

impl Variable {
    pub fn new(name: String, kind: Kind) -> Self {
        let range = if kind == Kind::Integer { Range::INTEGER } else { Range::ANY };
        Self { name, kind, pinned: false, range, lasting: false }
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    /// Its elements, taken together.
    pub elements: Variable,
    /// How many elements it may have.
    pub length: Range,
    /// Some `DIM` or `ERASE` names it, so it is made as the program runs.
    pub is_declared: bool,
    /// It has a mirror of words, and this tells whether some element has not fitted there.
    pub escaped: Option<VariableId>,
}

#[derive(Clone, Debug)]
pub struct Subroutine {
    pub entry: NodeId,
    pub name: String,
    pub serves_traps: bool,
}

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Table<NodeId, Node>,
    pub variables: Table<VariableId, Variable>,
    pub arrays: Table<ArrayId, Array>,
    /// The first is the program itself.
    pub subroutines: Table<SubroutineId, Subroutine>,
    pub recovery: Option<NodeId>,
    /// Evaluates one of `macro_names` for `PLAY` or `DRAW`.
    pub macro_fetch: Option<NodeId>,
    pub macro_names: Vec<Vec<u8>>,
    pub blobs: Table<BlobId, (String, Vec<u8>)>,
    pub data: Data,
    /// What a cartridge cannot do, by the node that stands for it: its name and the reason.
    pub refusals: BTreeMap<NodeId, (String, &'static str)>,
}

impl Graph {
    pub fn start(&self) -> NodeId {
        self.subroutines[SubroutineId::MAIN].entry
    }

    /// The nodes that may run next, in a subroutine or a handler too.
    pub fn leads_to(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        let callee = self.nodes[id].action.callee().map(|callee| self.subroutines[callee].entry);
        callee.into_iter().chain(self.successors(id)).chain(self.asides(id))
    }

    /// The nodes that may run next in the same subroutine.
    pub fn successors(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        self.nodes[id].next.iter().copied().chain(self.nodes[id].fallback)
    }

    /// The reverse of `successors`, among `nodes`.
    pub fn predecessors(&self, nodes: &[NodeId]) -> Table<NodeId, Vec<NodeId>> {
        let mut predecessors = Table::<NodeId, Vec<_>>::filled(Vec::new(), self.nodes.len());
        for &id in nodes {
            self.successors(id).for_each(|next| predecessors[next].push(id));
        }
        predecessors
    }

    /// The nodes that the runtime may enter from the middle of this one.
    pub fn asides(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.recovery.filter(|_| self.nodes[id].caught).into_iter().chain(self.fetch_from(id))
    }

    pub fn fetch_from(&self, id: NodeId) -> Option<NodeId> {
        let Action::Do(Expr { op: Op::Call(routine, _), .. }) = self.nodes[id].action else {
            return None;
        };
        self.macro_fetch.filter(|_| matches!(routine, "basic_draw" | "play_voice" | "play_start"))
    }

    /// Every node that can run, each before those that it leads to, loops aside.
    pub fn order(&self) -> Vec<NodeId> {
        let mut order = msxc_ir::flow::postorder(self.nodes.len(), [self.start()], |id| {
            self.leads_to(id).rev()
        });
        order.reverse();
        order
    }

    /// The nodes that `entries` lead to without entering a subroutine, in the same kind of order.
    pub fn body(&self, entries: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        self.walk(entries, |_| true)
    }

    /// The same, through allowed nodes only.
    pub fn walk(
        &self,
        entries: impl IntoIterator<Item = NodeId>,
        is_allowed: impl Fn(NodeId) -> bool,
    ) -> Vec<NodeId> {
        let next = |id: NodeId| self.successors(id).rev().filter(|&next| is_allowed(next));
        let entries = entries.into_iter().filter(|&entry| is_allowed(entry));
        let mut order = msxc_ir::flow::postorder(self.nodes.len(), entries, next);
        order.reverse();
        order
    }

    /// Makes a node start with another action, and moves its own to a new node.
    pub fn insert_before(&mut self, id: NodeId, action: Action) {
        let old = self.nodes[id].clone();
        let moved = self.nodes.push(old);
        self.nodes[id] = Node { fallback: None, ..self.nodes[id].companion(action, vec![moved]) };
    }

    /// Routes every edge around the nodes that do nothing and take no time.
    pub fn bypass_skips(&mut self) {
        let onward = |node: &Node| match (&node.action, &node.next[..]) {
            (Action::Skip, &[next]) if node.cost == 0 && !node.felt => Some(next),
            _ => None,
        };
        let mut ends = Table::<NodeId, Option<NodeId>>::filled(None, self.nodes.len());
        for start in self.nodes.ids() {
            let (mut path, mut at) = (Vec::new(), start);
            // Each node is its own end until a better is found, which closes a loop of skips.
            while ends[at].is_none() {
                ends[at] = Some(at);
                path.push(at);
                at = onward(&self.nodes[at]).unwrap_or(at);
            }
            let end = ends[at];
            path.into_iter().for_each(|id| ends[id] = end);
        }
        let entries = self.subroutines.values_mut().map(|subroutine| &mut subroutine.entry);
        for edge in self.nodes.values_mut().flat_map(|node| &mut node.next).chain(entries) {
            *edge = ends[*edge].unwrap_or(*edge);
        }
    }
}
