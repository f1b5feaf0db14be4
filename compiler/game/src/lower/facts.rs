//! What lowering learns about the whole program, and the next round of lowering starts from.
//!
//! Facts grow: a variable's range widens, a feature is found to be used. The program is lowered
//! again until a round learns nothing too late, and that round's code relies on all of them. Ranges that
//! overshot are cut back to what a round stored in them, and the rounds go on.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::Family;
use crate::value::{Key, Range, Store, Ty, Value};
use msxc_syntax::ast::Binder;

/// How often a position may grow before it is taken to roam.
const STEPS_OF_A_STROLL: u8 = 3;
/// How often a range may be cut back before the others have settled.
const EARLY_CUTS: u8 = 2;
/// From this round on, whatever is stored may be any value of its type, which ends long chains.
const GIVE_UP: u32 = 40;

/// Why a range is growing, which tells how likely it is to go on.
#[derive(Clone, Copy)]
pub enum Growth {
    /// The variable is worked out from its own value.
    Count,
    Position,
    /// It only follows other ranges, and stops when they do.
    Borrowed,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub ty: Ty,
    pub range: Range,
    /// What it was given in the round `seen`.
    given: Range,
    seen: u32,
    /// How often it has grown, in how many rounds, and the last of them.
    growths: u8,
    changes: u8,
    changed: u32,
    cuts: u8,
}

impl Fact {
    pub fn new(ty: Ty, range: Range, given: Range) -> Self {
        Self { ty, range, given, seen: 0, growths: 0, changes: 0, changed: 0, cuts: 0 }
    }
}

#[derive(Default)]
pub struct Facts {
    pub round: u32,
    /// Whether this round has learnt something too late for the code that it has written.
    pub changed: bool,
    /// Goes up with each new flag or text, and each variable that may no longer be the constant that it was.
    pub edition: u32,
    pub world: crate::world::Plan,
    pub texts: Vec<Rc<str>>,
    /// The game's constants that were slow to work out.
    pub constants: FxHashMap<Key, Value>,
    /// Functions' lasting variables, with their first values.
    pub statics: Vec<(Binder, Rc<Store>, Value)>,
    /// For each local of this round, whether it has been read where only its fact tells its range.
    pub locals: FxHashMap<Key, bool>,
    slots: FxHashMap<Key, Fact>,
    flags: FxHashSet<Key>,
}

impl Facts {
    pub fn get(&self, key: Key) -> Option<Fact> {
        self.slots.get(&key).copied()
    }

    /// Whether it is a local whose range has so far been known at each use, without its fact.
    pub fn is_followed(&self, key: Key) -> bool {
        self.locals.get(&key) == Some(&false)
    }

    /// Notes that `key` holds all of `new`, which lies in `limits`.
    pub fn widen(&mut self, key: Key, new: Fact, limits: Range, growth: Growth) {
        let round = self.round;
        let Some(fact) = self.slots.get_mut(&key) else {
            self.slots.insert(key, Fact { seen: round, changed: round, ..new });
            (self.changed, self.edition) = (true, self.edition + 1);
            return;
        };
        let rescaled = (fact.ty == Ty::Fixed) != (new.ty == Ty::Fixed);
        fact.given =
            if fact.seen == round && !rescaled { fact.given.hull(new.given) } else { new.given };
        fact.seen = round;
        if fact.ty == new.ty && new.range.within(fact.range) {
            return;
        }
        self.edition += u32::from(fact.range.constant().is_some());
        fact.changes = fact.changes.saturating_add((fact.changed != round).into());
        fact.growths = fact.growths.saturating_add(1);
        // Rounds in which it may grow before it jumps to the next size of number.
        let patience = match growth {
            Growth::Count => 1,
            Growth::Position if fact.growths > STEPS_OF_A_STROLL => 2,
            Growth::Position | Growth::Other => 3,
            Growth::Borrowed => u8::MAX,
        };
        fact.range = match new.ty.is_number() && !rescaled {
            true if round >= GIVE_UP => limits,
            true if fact.changes >= patience => next_size(fact.range, new.range, limits),
            // Each round finds the next of a chain of scenes.
            false if round >= GIVE_UP && new.ty == Ty::Symbol(Family::Scene) => limits,
            _ => new.range,
        };
        (fact.ty, fact.changed, self.changed) = (new.ty, round, true);
    }

    /// After a round that learnt nothing, cuts each range back to what was stored in it.
    /// Tells whether that changes any code.
    pub fn narrow(&mut self) -> bool {
        let round = self.round;
        let mut narrowed = false;
        for (&key, fact) in self.slots.iter().filter(|(_, fact)| fact.seen == round) {
            let is_moot = self.is_followed(key) && fact.range.is_stored_like(fact.given);
            narrowed |= fact.range != fact.given && !is_moot;
        }
        let seen = self.slots.values_mut().filter(|fact| fact.seen == round && narrowed);
        seen.for_each(|fact| fact.range = fact.given);
        narrowed
    }

    /// Cuts back the ranges that have stopped growing, while others still grow.
    pub fn narrow_early(&mut self) {
        let round = self.round;
        let is_still = |fact: &&mut Fact| {
            fact.seen == round && fact.changed != round && fact.range != fact.given
        };
        for fact in self.slots.values_mut().filter(is_still).filter(|fact| fact.cuts < EARLY_CUTS) {
            (fact.range, fact.cuts) = (fact.given, fact.cuts + 1);
        }
    }

    pub fn has(&self, flag: impl Hash) -> bool {
        self.flags.contains(&Key::of(flag))
    }

    pub fn raise(&mut self, flag: impl Hash) {
        if self.flags.insert(Key::of(flag)) {
            (self.changed, self.edition) = (true, self.edition + 1);
        }
    }

    pub fn text(&mut self, text: &Rc<str>) -> usize {
        self.texts.iter().position(|known| known == text).unwrap_or_else(|| {
            (self.changed, self.edition) = (true, self.edition + 1);
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

/// Moves each end that is growing out to where another byte would be needed.
fn next_size(old: Range, new: Range, limits: Range) -> Range {
    let low = [0, -128, -32768].into_iter().find(|&low| low <= new.low).unwrap_or(limits.low);
    let word = if limits == Range::WORD { limits.high } else { 32767 };
    let high =
        [if new.signed() { 127 } else { 255 }, word].into_iter().find(|&high| high >= new.high);
    Range::new(
        if new.low < old.low { low.max(limits.low) } else { new.low },
        if new.high > old.high { high.unwrap_or(limits.high).min(limits.high) } else { new.high },
    )
}
