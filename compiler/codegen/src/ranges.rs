//! Each cell's life as stretches of one line through the function.

use std::collections::BTreeMap;
use std::ops::Range;

use msxc_ir::Table;

use crate::liveness::Liveness;
use crate::steps::{Action, Cell, Graph, NodeId};

/// Step `n` of the line reads at `2n` and writes at `2n + 1`.
pub type Position = u32;

/// In order and apart.
#[derive(Clone, Default)]
pub struct Life(Vec<Range<Position>>);

impl Life {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hull(&self) -> Option<Range<Position>> {
        Some(self.0.first()?.start..self.0.last()?.end)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (short, long) =
            if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        short.0.iter().any(|stretch| {
            let next = long.0.partition_point(|each| each.end <= stretch.start);
            long.0.get(next).is_some_and(|each| each.start < stretch.end)
        })
    }

    /// Those of the sorted `positions` at which the cell is alive and was so just before.
    pub fn crossed<'a>(&'a self, positions: &'a [Position]) -> impl Iterator<Item = Position> {
        self.0.iter().flat_map(|stretch| {
            let first = positions.partition_point(|&position| position <= stretch.start);
            positions[first..].iter().copied().take_while(|&position| position < stretch.end)
        })
    }

    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_by_key(|stretch| stretch.start);
    }
}

/// Where any of many lives is: the end of each stretch, by its start.
#[derive(Default)]
pub struct Occupancy(BTreeMap<Position, Position>);

impl Occupancy {
    fn last_within(&self, stretch: &Range<Position>) -> Option<Range<Position>> {
        let (&start, &end) = self.0.range(..stretch.end).next_back()?;
        (end > stretch.start).then_some(start..end)
    }

    pub fn overlaps(&self, life: &Life) -> bool {
        life.0.iter().any(|stretch| self.last_within(stretch).is_some())
    }

    pub fn add(&mut self, life: &Life) {
        for mut stretch in life.0.iter().cloned() {
            while let Some(met) = self.last_within(&stretch) {
                self.0.remove(&met.start);
                stretch = stretch.start.min(met.start)..stretch.end.max(met.end);
            }
            self.0.insert(stretch.start, stretch.end);
        }
    }
}

pub struct Ranges {
    pub lives: Table<Cell, Life>,
    /// Where each node's first step reads.
    pub starts: Table<NodeId, Position>,
}

impl Ranges {
    /// Also disarms each check that watches a dead cell, before that cell can be reused.
    pub fn of(graph: &mut Graph, order: &[NodeId]) -> Self {
        let liveness = Liveness::of(graph, order);
        let mut starts = Table::filled(0, graph.nodes.len());
        let mut next = 0;
        for &id in order {
            starts[id] = next;
            next += 2 * (graph.nodes[id].steps.len() as Position + 1);
        }
        let mut lives = Table::<Cell, Life>::filled(Life::default(), graph.cells());
        let mut open = Table::<Cell, Option<Position>>::filled(None, graph.cells());
        let mut close = |cell: Cell, stretch: Range<Position>| match lives[cell].0.last_mut() {
            Some(later) if later.start == stretch.end && stretch.end.is_multiple_of(2) => {
                later.start = stretch.start;
            }
            _ => lives[cell].0.push(stretch),
        };
        for &id in order.iter().rev() {
            let end = starts[id] + 2 * (graph.nodes[id].steps.len() as Position + 1);
            liveness.on_exit(&graph.nodes[id]).iter().for_each(|&(cell, _)| open[cell] = Some(end));
            for (at, step) in graph.nodes[id].steps.iter_mut().enumerate().rev() {
                let reads = starts[id] + 2 * at as Position;
                for &cell in step.defines() {
                    close(cell, reads + 1..open[cell].take().unwrap_or(reads + 2));
                }
                step.uses().for_each(|cell| _ = open[cell].get_or_insert(reads + 1));
                let is_dead = |cell| open[cell].is_none();
                if step.inputs.iter().filter_map(|byte| byte.as_cell()).any(is_dead) {
                    (step.action, step.inputs) = (Action::Copy, Vec::new());
                }
            }
            for &(cell, _) in &liveness.on_entry[id] {
                close(cell, starts[id]..open[cell].take().expect("it is live on entry"));
            }
        }
        lives.values_mut().for_each(|life| life.0.reverse());
        Self { lives, starts }
    }
}
