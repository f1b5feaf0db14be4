//! Follows control through the listing.
//!
//! The interpreter settles three things as it runs: the type of a name (`DEFINT`), the `FOR` that
//! a `NEXT` belongs to, and where a `RETURN` goes. This finds every possible answer beforehand.
//! A step that can run under two sets of default types becomes two *sites*.

mod explore;
mod frames;
mod steps;

use fixedbitset::FixedBitSet;
use msxc_ir::{Table, ids};
use rustc_hash::FxHashMap;

pub use frames::{FrameId, Frames};
pub use steps::{Step, StepId, Steps, Task};

use crate::syntax::ast::{Kind, Name};

ids!(SiteId, SubroutineId, TypesId);

/// The type that each first letter gives a name with no suffix.
pub type Types = [Kind; 26];

pub fn resolve(types: &Types, name: Name) -> Name {
    Name { suffix: name.suffix.or(Some(types[usize::from(name.letters[0] - b'A')])), ..name }
}

/// One way out of a subroutine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exit {
    /// The target of a `RETURN` that names a line.
    pub to: Option<StepId>,
    pub types: TypesId,
}

const TRAPS: u32 = (1 << 18) - 1;
const ERRORS: u32 = 1 << 18;
/// No trap is being served.
const FOREGROUND: u32 = 1 << 19;

/// What may be so when a site is reached.
#[derive(Clone, Default)]
struct Facts {
    /// The subroutines whose `GOSUB` may be the latest.
    subroutines: FixedBitSet,
    /// The loops that may be the innermost.
    innermost: FixedBitSet,
    /// A bit for each trap that may be on, with `ERRORS` and `FOREGROUND`.
    armed: u32,
    /// Those of `armed` that the current subroutine may have turned on.
    armed_here: u32,
}

pub struct Site {
    pub step: StepId,
    pub types: TypesId,
    facts: Facts,
}

impl Site {
    pub fn catches_errors(&self) -> bool {
        self.facts.armed & ERRORS != 0
    }

    pub fn subroutines(&self) -> impl Iterator<Item = SubroutineId> {
        self.facts.subroutines.ones().map(|index| SubroutineId(index as u32))
    }
}

#[derive(Default)]
pub struct Subroutine {
    pub entry: SiteId,
    /// Each with the traps that may be on there, and those that the subroutine turned on.
    exits: Vec<(Exit, u32, u32)>,
}

impl Subroutine {
    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        self.exits.iter().map(|&(exit, ..)| exit)
    }
}

impl SubroutineId {
    /// The program itself, outside any `GOSUB`.
    pub const MAIN: Self = Self(0);
}

pub struct Flow<'a> {
    pub steps: &'a Steps<'a>,
    /// The first is where the program starts.
    pub sites: Table<SiteId, Site>,
    pub types: Table<TypesId, Types>,
    pub subroutines: Table<SubroutineId, Subroutine>,
    pub frames: Frames,
    /// The sites of `DEF FN`.
    pub definitions: Vec<SiteId>,
    site_at: FxHashMap<(StepId, TypesId), SiteId>,
    subroutine_at: FxHashMap<SiteId, SubroutineId>,
    pending: Vec<SiteId>,
    changed: bool,
}

impl Flow<'_> {
    pub fn site(&self, step: StepId, types: TypesId) -> Option<SiteId> {
        self.site_at.get(&(step, types)).copied()
    }

    pub fn subroutine(&self, step: StepId, types: TypesId) -> Option<SubroutineId> {
        self.subroutine_at.get(&self.site(step, types)?).copied()
    }

    /// The default types once a site has run.
    pub fn types_after(&self, site: SiteId) -> TypesId {
        let after = self.table_after(site);
        self.types.ids().find(|&id| self.types[id] == after).unwrap_or_default()
    }

    /// Whether the pause at a site has traps to look for.
    pub fn polls(&self, site: SiteId) -> bool {
        let Site { step, facts, .. } = &self.sites[site];
        let handled = self.steps.trap_handlers.values().fold(0, |all, traps| all | traps);
        // A handler is interrupted only in its loops, so that most handlers can be functions.
        let only_felt = matches!(self.steps.all[*step].task, Task::Pause { felt: true })
            && !matches!(self.steps.all[step.next()].statement(), Some(s) if !s.lines().is_empty());
        facts.armed & handled != 0 && (facts.armed & FOREGROUND != 0 || !only_felt)
    }

    /// Whether the dispatcher at a site may jump to a handler.
    pub fn served(&self, site: SiteId, handler: StepId) -> bool {
        self.steps.trap_handlers[&handler] & self.sites[site].facts.armed != 0
    }

    pub fn loops_at(&self, site: SiteId) -> &FixedBitSet {
        &self.sites[site].facts.innermost
    }
}
