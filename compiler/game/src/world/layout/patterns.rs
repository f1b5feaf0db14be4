//! Gives a number to everything that needs a pattern.
//!
//! Each third of the screen has 256 patterns. Two things share a number only if they are never in
//! the same third at the same time, and if both are parts of tiles, only if that is the same tile:
//! the number in a map is all that says what is there.

use std::collections::{BTreeMap, BTreeSet};

use msxc_assets::{PATTERNS, Tile};
use msxc_source::Span;

use crate::world::demand::Thirds;

/// In place of thirds: a number that is in the map and never on the screen.
pub const UNSEEN: Thirds = 0b1000;

/// What loads a pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Boot,
    Scene(usize),
    Stage(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// Takes number 0.
    Blank,
    /// From the bottom up, by these: the tags that are tested most lie together at the top.
    Cell([bool; 3], usize),
    /// From the top down.
    Overlay,
    Scenery,
    /// May take number 0.
    FullScreen,
}

#[derive(Clone)]
pub struct Claim {
    pub order: Order,
    pub owners: BTreeMap<Owner, Thirds>,
    /// A run of numbers, with what to load into each.
    pub patterns: Vec<Option<Tile>>,
    pub what: &'static str,
    pub span: Span,
}

/// A scene, and a stage that it may show.
pub type Screens = BTreeSet<(usize, usize)>;

/// A claim found no room. These are all that may be in its third together with it.
pub struct Crowd {
    pub third: usize,
    pub claims: Vec<usize>,
}

/// Four bits for each screen.
fn presence(claim: &Claim, screens: &Screens) -> Vec<u64> {
    let mut bits = vec![0; screens.len().div_ceil(16)];
    for (at, &(scene, stage)) in screens.iter().enumerate() {
        let owners = [Owner::Boot, Owner::Scene(scene), Owner::Stage(stage)];
        let thirds = owners
            .iter()
            .filter_map(|owner| claim.owners.get(owner))
            .fold(0, |all, more| all | more);
        bits[at / 16] |= u64::from(thirds) << (at % 16 * 4);
    }
    bits
}

/// The first number of each claim.
pub fn allot(claims: &[Claim], screens: &Screens) -> Result<Vec<u8>, Crowd> {
    let presences: Vec<_> = claims.iter().map(|claim| presence(claim, screens)).collect();
    let mut slots = vec![(None, vec![0; screens.len().div_ceil(16)]); PATTERNS];
    let mut turns: Vec<_> = (0..claims.len()).collect();
    turns.sort_by_key(|&at| (claims[at].order, std::cmp::Reverse(claims[at].patterns.len())));
    let mut numbers = vec![0; claims.len()];
    for at in turns {
        let (Claim { order, patterns, .. }, presence) = (&claims[at], &presences[at]);
        let tile = if let Order::Cell(_, tile) = *order { Some(tile) } else { None };
        let free = |(taken_by, taken): &(Option<usize>, Vec<u64>)| {
            taken_by.zip(tile).is_none_or(|(a, b)| a == b)
                && taken.iter().zip(presence).all(|(a, b)| a & b == 0)
        };
        let lowest = usize::from(!matches!(order, Order::Blank | Order::FullScreen));
        let mut places = (lowest..(PATTERNS + 1).saturating_sub(patterns.len()))
            .filter(|&first| slots[first..first + patterns.len()].iter().all(free));
        let place = if *order == Order::Overlay { places.next_back() } else { places.next() };
        let first = place.ok_or_else(|| crowd(claims, &presences, at))?;
        for (taken_by, taken) in &mut slots[first..first + patterns.len()] {
            *taken_by = tile.or(*taken_by);
            taken.iter_mut().zip(presence).for_each(|(taken, more)| *taken |= more);
        }
        numbers[at] = first as u8;
    }
    Ok(numbers)
}

/// The fullest place where the claim `refused` is wanted.
fn crowd(claims: &[Claim], presences: &[Vec<u64>], refused: usize) -> Crowd {
    let has = |claim: usize, bit: usize| presences[claim][bit / 64] >> (bit % 64) & 1 != 0;
    let bits = (0..presences[refused].len() * 64).filter(|&bit| has(refused, bit));
    let crowds = bits.map(|bit| Crowd {
        third: (bit % 4).min(2),
        claims: (0..claims.len()).filter(|&claim| has(claim, bit)).collect(),
    });
    let size = |crowd: &Crowd| {
        crowd.claims.iter().map(|&claim| claims[claim].patterns.len()).sum::<usize>()
    };
    crowds.rev().max_by_key(size).unwrap_or(Crowd { third: 0, claims: vec![refused] })
}
