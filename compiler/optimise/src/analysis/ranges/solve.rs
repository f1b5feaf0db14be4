//! Finds small ranges that satisfy the equations: up from nothing with widening, then down again.

use fixedbitset::{Block, FixedBitSet};
use msxc_ir::flow::postorder;
use msxc_ir::{Binary, Global, GlobalId, Id, Table, Type};
use rustc_hash::FxHashMap;

use super::contents::initial_range;
use super::graph::{Graph, Inflow, Kind, Node};
use super::range::{Interval, Range};
use super::transfer;

/// How often a merge may grow round a cycle exactly, then by the limits that it is compared with,
/// then by the limits of its type.
const EXACT_GROWTHS: u8 = 1;
const GUIDED_GROWTHS: u8 = 16;
const MOST_GROWTHS: u8 = 40;
const LIMITS_TRIED: usize = 12;
const DESCENTS: usize = 6;
const LONGEST_SCAN: i64 = 64;

/// Items sorted by the node that they belong to.
struct Groups<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T: Copy> Groups<T> {
    fn new(nodes: usize, pairs: impl Iterator<Item = (Node, T)> + Clone) -> Self {
        let mut ends = vec![0; nodes + 1];
        pairs.clone().for_each(|(node, _)| ends[node.index() + 1] += 1);
        (0..nodes).for_each(|index| ends[index + 1] += ends[index]);
        let first = pairs.clone().next();
        let mut items = first.map_or(Vec::new(), |(_, item)| vec![item; ends[nodes] as usize]);
        pairs.for_each(|(node, item)| {
            items[ends[node.index()] as usize] = item;
            ends[node.index()] += 1;
        });
        Self { items, ends }
    }

    fn of(&self, node: Node) -> &[T] {
        let start = node.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[node.index()] as usize]
    }
}

/// Nodes to look at again, in sweeps from first to last.
struct Agenda {
    listed: FixedBitSet,
    sweep: usize,
    /// The block of `listed` that the sweep has reached, and the bits there that it has yet to.
    at: (usize, Block),
}

impl Agenda {
    fn new(nodes: usize) -> Self {
        Self { listed: FixedBitSet::with_capacity(nodes), sweep: 0, at: (0, Block::MAX) }
    }

    fn push(&mut self, node: Node) {
        self.listed.insert(node.index());
    }

    fn pop(&mut self) -> Option<Node> {
        let blocks = self.listed.as_mut_slice();
        for _ in 0..=blocks.len() {
            let (index, ahead) = self.at;
            let due = *blocks.get(index)? & ahead;
            if due != 0 {
                let bit = due.trailing_zeros();
                blocks[index] &= !(1 << bit);
                self.at.1 = Block::MAX << bit;
                return Some(Node::new(index * Block::BITS as usize + bit as usize));
            }
            self.at = ((index + 1) % blocks.len(), Block::MAX);
            self.sweep += usize::from(self.at.0 == 0);
        }
        None
    }
}

struct Solver<'a> {
    globals: &'a Table<GlobalId, Global>,
    kinds: &'a Table<Node, Kind>,
    ranges: Table<Node, Range>,
    whole_tables: FxHashMap<GlobalId, Range>,
    users: Groups<Node>,
    /// By their source and by their gate.
    outflows: Groups<Inflow>,
    inflows: Groups<Inflow>,
    /// The same for all nodes of a cycle of data.
    cycle: Table<Node, Node>,
    /// For each cycle, its members that something outside them bounds, with that bound.
    limits: Groups<(Node, Node)>,
    growths: Table<Node, u8>,
}

pub fn solve(graph: Graph, globals: &Table<GlobalId, Global>) -> Table<Node, Range> {
    let Graph { kinds, ranges, inflows, .. } = graph;
    let count = kinds.len();
    let nodes = || (0..count).map(Node::new);
    let mut uses = Vec::with_capacity(2 * count);
    kinds.iter().for_each(|(node, kind)| kind.inputs().for_each(|input| uses.push((input, node))));
    let users = Groups::new(count, uses.iter().copied());
    let outflows = Groups::new(count, inflows.iter().flat_map(|&i| [(i.from, i), (i.gate, i)]));
    let inflows = Groups::new(count, inflows.iter().map(|&inflow| (inflow.to, inflow)));
    let cycle = cycles(&kinds, &users, &outflows, &inflows);
    let limits = nodes().filter_map(|node| match kinds[node] {
        Kind::Refine(_, _, limit) | Kind::Binary(Binary::And, _, limit) => {
            Some((cycle[node], (node, limit)))
        }
        _ => None,
    });
    let mut solver = Solver {
        globals,
        kinds: &kinds,
        ranges,
        whole_tables: FxHashMap::default(),
        limits: Groups::new(count, limits),
        growths: Table::filled(0, count),
        users,
        outflows,
        inflows,
        cycle,
    };
    solver.ascend();
    solver.descend();
    solver.ranges
}

/// Kosaraju's strongly connected components.
fn cycles(
    kinds: &Table<Node, Kind>,
    users: &Groups<Node>,
    outflows: &Groups<Inflow>,
    inflows: &Groups<Inflow>,
) -> Table<Node, Node> {
    let finished = postorder(kinds.len(), kinds.ids(), |node| {
        let outflows = outflows.of(node).iter().filter(move |inflow| inflow.from == node);
        users.of(node).iter().copied().chain(outflows.map(|inflow| inflow.to))
    });
    let mut cycle = Table::<Node, Option<Node>>::filled(None, kinds.len());
    let mut pending = Vec::new();
    for &root in finished.iter().rev() {
        pending.push(root);
        while let Some(node) = pending.pop() {
            if cycle[node].is_none() {
                cycle[node] = Some(root);
                kinds[node].inputs().for_each(|input| pending.push(input));
                pending.extend(inflows.of(node).iter().map(|inflow| inflow.from));
            }
        }
    }
    cycle.into_values().flatten().collect()
}

impl Solver<'_> {
    fn ascend(&mut self) {
        let mut agenda = Agenda::new(self.kinds.len());
        for (node, kind) in self.kinds.iter() {
            if matches!(kind, Kind::Given | Kind::Literal(_)) {
                agenda.push(node);
            }
        }
        while let Some(node) = agenda.pop() {
            // A merge or a given node has its new range already.
            if !matches!(self.kinds[node], Kind::Merge | Kind::Given) {
                let grown = self.evaluate(node).join(self.ranges[node]);
                if std::mem::replace(&mut self.ranges[node], grown) == grown {
                    continue;
                }
            }
            self.users.of(node).iter().for_each(|&user| agenda.push(user));
            for index in 0..self.outflows.of(node).len() {
                let inflow = self.outflows.of(node)[index];
                if self.grow(inflow) {
                    agenda.push(inflow.to);
                }
            }
        }
    }

    fn grow(&mut self, Inflow { gate, from, to }: Inflow) -> bool {
        if self.ranges[gate].is_empty() {
            return false;
        }
        let old = self.ranges[to];
        let mut new = old.join(self.ranges[from]);
        if new == old {
            return false;
        }
        if from >= to && self.cycle[from] == self.cycle[to] {
            self.growths[to] += 1;
            new = match self.growths[to] {
                ..=EXACT_GROWTHS => new,
                growths if growths <= GUIDED_GROWTHS => new.widened(old, &self.stops(to)).join(new),
                growths if growths <= MOST_GROWTHS => new.widened(old, &[]).join(new),
                _ => Range::full(new.ty),
            };
        }
        self.ranges[to] = new;
        true
    }

    /// The bounds at which a merge is likely to stop growing.
    fn stops(&self, merge: Node) -> Vec<i64> {
        let limits = self.limits.of(self.cycle[merge]);
        let first = limits.partition_point(|&(node, _)| node < merge);
        let first = first.min(limits.len().saturating_sub(LIMITS_TRIED));
        let mut stops = vec![127, 255, -128];
        for &(_, limit) in limits[first..].iter().take(LIMITS_TRIED) {
            let Interval { low, high } = self.ranges[limit].tightest();
            if low <= high {
                stops.extend([low - 1, low, low + 1, high - 1, high, high + 1]);
            }
        }
        stops
    }

    fn descend(&mut self) {
        let mut agenda = Agenda::new(self.kinds.len());
        self.kinds
            .ids()
            .filter(|&node| self.growths[node] > EXACT_GROWTHS)
            .for_each(|node| agenda.push(node));
        while let Some(node) = agenda.pop().filter(|_| agenda.sweep < DESCENTS) {
            let shrunk = self.evaluate(node).meet(self.ranges[node]);
            if std::mem::replace(&mut self.ranges[node], shrunk) != shrunk {
                let merges = self.outflows.of(node).iter().map(|inflow| inflow.to);
                self.users
                    .of(node)
                    .iter()
                    .copied()
                    .chain(merges)
                    .for_each(|user| agenda.push(user));
            }
        }
    }

    fn evaluate(&mut self, node: Node) -> Range {
        let range = |node: Node| self.ranges[node];
        let ty = range(node).ty;
        match self.kinds[node] {
            Kind::Given => range(node),
            Kind::Literal(operand) => {
                operand.as_constant().map_or(Range::full(ty), |bits| Range::constant(ty, bits))
            }
            Kind::Merge => {
                let open =
                    self.inflows.of(node).iter().filter(|inflow| !range(inflow.gate).is_empty());
                open.fold(Range::empty(ty), |all, inflow| all.join(range(inflow.from)))
            }
            Kind::Same(a) => range(a),
            Kind::Meet(a, b) => range(a).meet(range(b)),
            Kind::Binary(operator, a, b) => transfer::binary(operator, range(a), range(b)),
            Kind::Unary(operator, a) => transfer::unary(operator, range(a)),
            Kind::Join(low, high) => transfer::join(range(low), range(high)),
            Kind::Compare(test, a, b) => transfer::compare(test, range(a), range(b)),
            Kind::WithoutOverflow(test, a, b) => {
                transfer::without_overflow(test, range(a), range(b))
            }
            Kind::Refine(a, relation, b) => transfer::refine(range(a), relation, range(b)),
            Kind::Lookup(global, index, offset) => self.lookup(global, range(index), offset),
            Kind::Gate { from, value, low, high } => {
                let passing = range(value).unsigned().meet(Interval::new(low.into(), high.into()));
                if passing.is_empty() { Range::empty(ty) } else { range(from) }
            }
            Kind::Turns(counter, step) => transfer::turns(range(counter), step.into()),
            Kind::Drift(turns, step) => transfer::drift(range(turns), range(step)),
        }
    }

    fn lookup(&mut self, id: GlobalId, index: Range, offset: i16) -> Range {
        let global = &self.globals[id];
        let elements =
            Range::wrapped(Type::Word, index.tightest().shifted(offset.into())).unsigned();
        let is_short = index.ty == Type::Word || index.tightest() == index.unsigned();
        if index.is_empty() {
            Range::empty(global.element)
        } else if is_short && elements.span() < LONGEST_SCAN && elements.high < global.length.into()
        {
            initial_range(global, elements.low as u32..elements.high as u32 + 1)
        } else {
            *self.whole_tables.entry(id).or_insert_with(|| initial_range(global, 0..global.length))
        }
    }
}
