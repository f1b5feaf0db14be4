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
    Gosub { callee: SubroutineId, exits: Vec<Exit>, held: Vec<VariableId> },
    Return { exit: Exit, from: Vec<SubroutineId> },
    /// Takes the next node at a sprung trap's handler number; the first if there is none.
    Dispatch,
    /// Zeroes every variable.
    Clear,
    /// Takes the first next node if the variable is in the range, else the second.
    Guard(VariableId, Range),
    /// Takes the first next node if the array's mirror holds all its elements, else the second.
    GuardMirror(ArrayId),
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

    pub fn calls(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.parts().any(|part| matches!(part.op, Op::Call(routine, _) if is_wanted(routine)))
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
    /// The target's old value is an integer, so only its word needs changing.
    pub overwrites_integer: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Its address is known to the program, so it keeps its declared form and may change unseen.
    pub pinned: bool,
    /// Everything that it ever holds.
    pub range: Range,
    /// What the copies of hot loops take it to stay within.
    pub guess: Option<Range>,
}

impl Variable {
    pub fn new(name: String, kind: Kind) -> Self {
        Self { name, kind, pinned: false, range: Range::ZERO, guess: None }
    }

    pub fn declared_range(&self) -> Range {
        if self.kind == Kind::Integer { Range::INTEGER } else { Range::ANY }
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    /// Its elements, taken together. If they have a guess, the array has a mirror.
    pub elements: Variable,
    /// How many elements it may have.
    pub length: Range,
}

/// An array whose size is only known to be at most this many elements gets them all.
const LARGEST_ROUNDED_UP: f64 = 128.0;

impl Array {
    /// Its length in static memory, unless it is made on the heap.
    pub fn fixed_length(&self) -> Option<u32> {
        let is_known = self.length.low >= self.length.high && self.length.high <= 32767.0;
        (is_known || self.length.high <= LARGEST_ROUNDED_UP).then_some(self.length.high.max(1.0) as u32)
    }
}

#[derive(Clone, Debug)]
pub struct Subroutine {
    pub entry: NodeId,
    pub name: String,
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
        let node = &self.nodes[id];
        let callee = match node.action {
            Action::Gosub { callee, .. } => Some(self.subroutines[callee].entry),
            _ => None,
        };
        callee.into_iter().chain(node.next.iter().copied()).chain(self.asides(id))
    }

    /// The nodes that the runtime may enter from the middle of this one.
    pub fn asides(&self, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        let node = &self.nodes[id];
        let scans = |routine: &str| matches!(routine, "basic_draw" | "play_voice" | "play_start");
        let fetch = self.macro_fetch.filter(|_| node.action.calls(scans));
        self.recovery.filter(|_| node.caught).into_iter().chain(fetch)
    }

    /// Every node that can run, each before those that it leads to, loops aside.
    pub fn order(&self) -> Vec<NodeId> {
        let mut order =
            msxc_ir::flow::postorder(self.nodes.len(), [self.start()], |id| self.leads_to(id).rev());
        order.reverse();
        order
    }

    /// The nodes that `entries` lead to without entering a subroutine, in the same kind of order.
    pub fn body(&self, entries: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let next = |id: NodeId| self.nodes[id].next.iter().rev().copied();
        let mut order = msxc_ir::flow::postorder(self.nodes.len(), entries, next);
        order.reverse();
        order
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
