//! The data that is copied from ROM when a game, a scene, a stage or a room begins.

use std::collections::{BTreeMap, BTreeSet};

use msxc_assets::{PATTERNS, Tile};

use super::patterns::{Claim, Owner};
use crate::value::{Value, record};
use crate::world::World;
use crate::world::demand::Thirds;

const COLOUR_TABLE: usize = 0x2000;
const SPRITE_PATTERNS: usize = 0x3800;
/// About the size of the routines that unpack.
const UNPACKER_BYTES: usize = 400;

struct Load {
    address: usize,
    thirds: Thirds,
    data: Vec<u8>,
}

#[derive(Default)]
pub struct Loads(Vec<Load>);

impl Loads {
    /// Adds what `owner` loads, and gives its range in the list.
    pub fn add(&mut self, owner: Owner, claims: &[Claim], firsts: &[u8], sprites: &[u8]) -> Value {
        let start = self.0.len();
        let mut runs: BTreeMap<(usize, Vec<Tile>), Thirds> = BTreeMap::new();
        for third in [1, 2, 4] {
            let mut table = vec![None; PATTERNS];
            let wanted =
                |claim: &Claim| claim.owners.get(&owner).is_some_and(|thirds| thirds & third != 0);
            for (claim, &first) in claims.iter().zip(firsts).filter(|(claim, _)| wanted(claim)) {
                table[first.into()..]
                    .iter_mut()
                    .zip(&claim.patterns)
                    .for_each(|(slot, &pattern)| *slot = pattern.or(*slot));
            }
            let mut first = 0;
            for run in table.split(Option::is_none) {
                if !run.is_empty() {
                    *runs.entry((first, run.iter().flatten().copied().collect())).or_default() |=
                        third;
                }
                first += run.len() + 1;
            }
        }
        for ((first, tiles), thirds) in runs {
            let bytes = |part: fn(&Tile) -> [u8; 8]| tiles.iter().flat_map(part).collect();
            self.0.push(Load { address: first * 8, thirds, data: bytes(|tile| tile.pattern) });
            self.0.push(Load {
                address: COLOUR_TABLE + first * 8,
                thirds,
                data: bytes(|tile| tile.colours),
            });
        }
        if !sprites.is_empty() {
            self.0.push(Load { address: SPRITE_PATTERNS, thirds: 1, data: sprites.into() });
        }
        // Empty ranges are all alike, so that a game that has only those carries no table.
        let (first, last) = if start == self.0.len() { (0, 0) } else { (start, self.0.len()) };
        record! { first: first, last: last }
    }

    pub fn data(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|load| load.data.as_slice())
    }

    pub fn record(&self, packer: &Packer) -> Value {
        let load = |load: &Load| record! { address: load.address, thirds: usize::from(load.thirds), source: packer.record(&load.data) };
        self.0.iter().map(load).collect()
    }
}

/// Compresses, if all that it saves pays for the unpacker.
pub struct Packer<'w>(Option<&'w World<'w>>);

impl<'w> Packer<'w> {
    pub fn new<'d>(world: &'w World, all: impl Iterator<Item = &'d [u8]>) -> Self {
        let distinct: BTreeSet<_> = all.collect();
        let saving =
            |plain: &&[u8]| world.compress(plain).map_or(0, |packed| plain.len() - packed.len());
        let pays = distinct.iter().map(|plain| plain.len()).sum::<usize>() > 2 * UNPACKER_BYTES
            && distinct.iter().map(saving).sum::<usize>() > UNPACKER_BYTES;
        Self(pays.then_some(world))
    }

    pub fn is_worthwhile(&self) -> bool {
        self.0.is_some()
    }

    /// Packed data has a size of 0.
    pub fn record(&self, plain: &[u8]) -> Value {
        match self.0.and_then(|world| world.compress(plain)) {
            Some(packed) => record! { data: packed, size: 0_usize },
            None => record! { data: plain.to_vec(), size: plain.len() },
        }
    }
}
