//! The shape of a function's flow graph: order, dominators and loops.

use smallvec::SmallVec;

use crate::{BlockId, Function, Id, Table};

/// The nodes that `roots` lead to, each after those first reached through it.
pub fn postorder<I: Id, Next: Iterator<Item = I>>(
    nodes: usize,
    roots: impl IntoIterator<Item = I>,
    successors: impl Fn(I) -> Next,
) -> Vec<I> {
    let mut seen = vec![false; nodes];
    let mut first_visit = |node: I| !std::mem::replace(&mut seen[node.index()], true);
    let mut order = Vec::with_capacity(nodes);
    let mut path = Vec::with_capacity(nodes);
    for root in roots {
        if first_visit(root) {
            path.push((root, successors(root)));
        }
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&next| first_visit(next)) {
                Some(next) => path.push((next, successors(next))),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    order
}

/// The reachable blocks, each before its successors, back edges aside.
pub fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let successors = |block| function.blocks[block].terminator.successors().rev();
    let mut order = postorder(function.blocks.len(), [Function::ENTRY], successors);
    order.reverse();
    order
}

pub type Neighbours = SmallVec<[BlockId; 4]>;

/// Order, predecessors and dominators of the reachable blocks.
pub struct Flow {
    /// Reverse postorder.
    pub order: Vec<BlockId>,
    /// Each block's place in `order`; `usize::MAX` if it is unreachable.
    pub rank: Table<BlockId, usize>,
    /// One entry for each edge.
    pub predecessors: Table<BlockId, Neighbours>,
    /// The immediate dominator. The entry's is itself.
    pub dominator: Table<BlockId, BlockId>,
    /// The children in the dominator tree, in reverse postorder.
    pub dominated: Table<BlockId, Neighbours>,
    /// Each subtree of the dominator tree as a range of preorder numbers.
    subtree: Table<BlockId, (usize, usize)>,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut flow = Self {
            order: reverse_postorder(function),
            rank: Table::filled(usize::MAX, count),
            predecessors: function.blocks.ids().map(|_| Neighbours::new()).collect(),
            dominator: Table::filled(Function::ENTRY, count),
            dominated: function.blocks.ids().map(|_| Neighbours::new()).collect(),
            subtree: Table::filled((0, 0), count),
        };
        for (rank, &block) in flow.order.iter().enumerate() {
            flow.rank[block] = rank;
            for successor in function.blocks[block].terminator.successors() {
                flow.predecessors[successor].push(block);
            }
        }
        flow.find_dominators();
        flow.number_subtrees();
        flow
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        let mut first_round = true;
        let mut changed = true;
        while changed {
            changed = first_round;
            for rank in 1..self.order.len() {
                let block = self.order[rank];
                let known = self.predecessors[block]
                    .iter()
                    .copied()
                    .filter(|&predecessor| !first_round || self.rank[predecessor] < rank);
                let found = known.reduce(|a, b| self.common_dominator(a, b));
                let found = found.expect("a block comes after one of its predecessors");
                changed |= std::mem::replace(&mut self.dominator[block], found) != found;
            }
            first_round = false;
        }
    }

    fn number_subtrees(&mut self) {
        let mut size = Table::<BlockId, usize>::filled(1, self.rank.len());
        for &block in self.order[1..].iter().rev() {
            size[self.dominator[block]] += size[block];
        }
        let mut next_free = Table::<BlockId, usize>::filled(1, self.rank.len());
        self.subtree[Function::ENTRY] = (0, size[Function::ENTRY]);
        for &block in &self.order[1..] {
            let parent = self.dominator[block];
            let start = next_free[parent];
            next_free[parent] += size[block];
            next_free[block] = start + 1;
            self.subtree[block] = (start, start + size[block]);
            self.dominated[parent].push(block);
        }
    }

    pub fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.dominator[a];
            } else {
                b = self.dominator[b];
            }
        }
        a
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block] != usize::MAX
    }

    /// Whether every path to `block` passes through `dominator`, or they are the same.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (start, end) = self.subtree[dominator];
        (start..end).contains(&self.subtree[block].0)
    }
}

crate::ids!(LoopId);

/// A natural loop: its header dominates all of it.
pub struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// In reverse postorder, inner loops included.
    pub blocks: Vec<BlockId>,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

pub struct Loops {
    /// Each comes before the loops that contain it.
    pub loops: Table<LoopId, Loop>,
    pub innermost: Table<BlockId, Option<LoopId>>,
}

impl Loops {
    pub fn of(flow: &Flow) -> Self {
        let mut found =
            Self { loops: Table::default(), innermost: Table::filled(None, flow.rank.len()) };
        for &header in flow.order.iter().rev() {
            let latches = flow.predecessors[header].iter().copied();
            let mut latches: Vec<_> = latches.filter(|&l| flow.dominates(header, l)).collect();
            latches.dedup();
            if !latches.is_empty() {
                found.add(flow, header, latches);
            }
        }
        for id in found.loops.ids().rev() {
            found.loops[id].depth += found.loops[id].parent.map_or(0, |p| found.loops[p].depth);
        }
        for &block in &flow.order {
            for id in found.around(block).collect::<Vec<_>>() {
                found.loops[id].blocks.push(block);
            }
        }
        found
    }

    fn add(&mut self, flow: &Flow, header: BlockId, latches: Vec<BlockId>) {
        let mut pending = latches.clone();
        let id = self.loops.push(Loop { header, latches, blocks: vec![], parent: None, depth: 1 });
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            match self.around(block).last() {
                Some(outermost) if outermost == id => {}
                Some(inner) => {
                    self.loops[inner].parent = Some(id);
                    pending.extend(&flow.predecessors[self.loops[inner].header]);
                }
                None => {
                    self.innermost[block] = Some(id);
                    pending.extend(&flow.predecessors[block]);
                }
            }
        }
    }

    /// The loops that hold `block`, from the innermost out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.around(block).any(|around| around == id)
    }

    pub fn depth(&self, block: BlockId) -> usize {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }
}
