//! Every stack of `FOR` loops that the program can have, as one graph.
//!
//! Where a `NEXT` has one possible loop it is a plain jump. Otherwise its loops, and all that can
//! lie beneath them, are *stacked*: kept at run time as the interpreter keeps them.

use fixedbitset::FixedBitSet;
use msxc_ir::{Id, Table, ids};

use super::{SiteId, StepId};
use crate::syntax::ast::Name;

ids!(FrameId);

impl FrameId {
    /// Stands for there being no loop.
    pub const BOTTOM: Self = Self(0);
}

#[derive(Default)]
pub struct Frame {
    pub site: SiteId,
    pub body: StepId,
    pub counter: Option<Name>,
    pub stacked: bool,
    pub(super) beneath: FixedBitSet,
}

pub struct Frames(pub Table<FrameId, Frame>);

impl Default for Frames {
    fn default() -> Self {
        Self([Frame::default()].into_iter().collect())
    }
}

pub(super) fn only(index: usize) -> FixedBitSet {
    let mut set = FixedBitSet::new();
    set.grow_and_insert(index);
    set
}

impl Frames {
    pub fn of_site(&self, site: SiteId) -> Option<FrameId> {
        self.0.ids().skip(1).find(|&id| self.0[id].site == site)
    }

    /// The frames met on the way down from `innermost`, up to and including each that `stops`.
    fn descend(&self, innermost: &FixedBitSet, stops: impl Fn(&Frame) -> bool) -> Vec<FrameId> {
        let mut seen = innermost.clone();
        let mut met: Vec<_> = innermost.ones().map(FrameId::new).collect();
        let mut done = 0;
        while let Some(frame) = met.get(done).map(|&id| &self.0[id]) {
            done += 1;
            if !stops(frame) {
                met.extend(frame.beneath.difference(&seen).map(FrameId::new));
                seen.union_with(&frame.beneath);
            }
        }
        met
    }

    /// The loops that may be running.
    pub fn active(&self, innermost: &FixedBitSet) -> Vec<FrameId> {
        let mut active = self.descend(innermost, |_| false);
        active.retain(|&id| id != FrameId::BOTTOM);
        active
    }

    /// The loops that `NEXT counter` may find, with `BOTTOM` if it may find none.
    pub fn matching(&self, innermost: &FixedBitSet, counter: Option<Name>) -> Vec<FrameId> {
        let matches = |frame: &Frame| counter.is_none() || frame.counter == counter;
        let mut met = self.descend(innermost, matches);
        met.retain(|&id| id == FrameId::BOTTOM || matches(&self.0[id]));
        met
    }

    /// What comes to lie beneath a loop as it starts. A `FOR` that is run again first drops its
    /// earlier loop and all above it, which leaves what lay beneath it before.
    pub(super) fn beneath_new(&self, innermost: &FixedBitSet, new: FrameId) -> FixedBitSet {
        let mut others = self.active(innermost);
        others.retain(|&id| id != new);
        others.sort();
        // The loops that can be running without the new one beneath them.
        let (mut free, mut count) = (only(FrameId::BOTTOM.index()), 0);
        while std::mem::replace(&mut count, others.len()) != others.len() {
            others.retain(|&id| {
                let is_free = !self.0[id].beneath.is_disjoint(&free);
                free.extend(is_free.then_some(id.index()));
                !is_free
            });
        }
        innermost.intersection(&free).collect()
    }

    pub(super) fn stack(&mut self, ambiguous: &FixedBitSet) {
        self.active(ambiguous).into_iter().for_each(|id| self.0[id].stacked = true);
    }
}
