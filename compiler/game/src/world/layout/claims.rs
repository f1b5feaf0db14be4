//! Lists everything that needs a pattern, with where and when it is seen.

use std::collections::{BTreeMap, BTreeSet};

use msxc_assets::{PATTERNS, Tile};
use msxc_source::Span;

use super::patterns::{Claim, Order, Owner, Screens, UNSEEN};
use super::smooth::Slide;
use super::things::{Thing, thirds_of};
use super::{Inputs, things};
use crate::world::demand::{ALL_THIRDS, Change, Overlay, Purpose, Seen, Thirds};
use crate::world::{COLUMNS, EMPTY};

type Owners = BTreeMap<Owner, Thirds>;

#[derive(Default)]
pub struct Claims {
    pub all: Vec<Claim>,
    /// The claim of each, and its place in that run.
    pub things: BTreeMap<Thing, (usize, usize)>,
    pub screens: Screens,
    /// Claims, and their cells.
    pub animations: Vec<(usize, Vec<usize>)>,
}

impl Claims {
    /// Unless `thrifty`, each tile and overlay is taken to be everywhere.
    pub fn gather(inputs: Inputs, slides: &[Option<Slide>], thrifty: bool) -> Self {
        let mut claims = Self::default();
        claims.screens.extend((0..inputs.world.scenes).map(|scene| (scene, 0)));
        for &(stage, seen) in &inputs.demand.shown {
            claims.screens.extend(scenes(inputs, seen).into_iter().map(|scene| (scene, stage)));
        }
        claims.cells(inputs, thrifty);
        claims.overlays(inputs, thrifty);
        for (number, (map, slide)) in inputs.world.maps.iter().zip(slides).enumerate() {
            slide
                .iter()
                .for_each(|slide| claims.slide(inputs, things::of_map(number), map.span, slide));
        }
        claims.pictures(inputs);
        claims
    }

    fn add(&mut self, things: &[Thing], claim: Claim) {
        self.things.extend(
            things.iter().enumerate().map(|(offset, &thing)| (thing, (self.all.len(), offset))),
        );
        self.all.push(claim);
    }

    fn cells(&mut self, Inputs { world, demand, .. }: Inputs, thrifty: bool) {
        let plain = || world.maps.iter().enumerate().filter(|(_, map)| map.step.is_none());
        let sets_tiles = demand.changes.iter().any(|change| matches!(change, Change::Set(_)));
        let stages =
            plain().map(|(number, _)| things::of_map(number)).chain(sets_tiles.then_some(0));
        let everywhere: Owners =
            match !thrifty && world.pictures.is_empty() && plain().count() == world.maps.len() {
                true => [(Owner::Boot, ALL_THIRDS)].into(),
                false => stages.map(|stage| (Owner::Stage(stage), ALL_THIRDS)).collect(),
            };
        let mut used: Vec<(Owners, Span)> = vec![(Owners::new(), Span::NONE); world.cells.len()];
        for (number, map) in plain() {
            let mut thirds = vec![0; world.cells.len()];
            for (row, cells) in map.cells.chunks(map.size.0).enumerate() {
                let here = thirds_of(map, row);
                cells.iter().for_each(|&cell| thirds[cell] |= here);
            }
            world.tiles[map.ground].cells.iter().for_each(|&cell| thirds[cell] = ALL_THIRDS);
            for ((owners, span), thirds) in
                used.iter_mut().zip(thirds).filter(|(_, thirds)| *thirds != 0)
            {
                owners.extend(if thrifty {
                    [(Owner::Stage(things::of_map(number)), thirds)].into()
                } else {
                    everywhere.clone()
                });
                *span = map.span;
            }
        }
        for change in &demand.changes {
            let (Change::Set(tile) | Change::Replace(_, tile)) = *change else { continue };
            for &cell in &world.tiles[tile].cells {
                used[cell] = (everywhere.clone(), world.tiles[tile].art.span);
            }
        }
        // Cells that change together lie together.
        let mut runs: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (number, cell) in world
            .cells
            .iter()
            .enumerate()
            .filter(|&(number, _)| number != EMPTY && !used[number].0.is_empty())
        {
            let alone = (cell.every == 0).then_some(number);
            runs.entry((alone, cell.tile, cell.every, cell.frames.len())).or_default().push(number);
        }
        for ((alone, tile, ..), cells) in runs {
            let mut owners = Owners::new();
            for (&owner, thirds) in cells.iter().flat_map(|&cell| &used[cell].0) {
                *owners.entry(owner).or_default() |= thirds;
            }
            let patterns = cells.iter().map(|&cell| Some(world.cells[cell].frames[0])).collect();
            let things: Vec<_> = cells.iter().map(|&cell| Thing::Cell(cell)).collect();
            let claim = Claim {
                order: order(world, tile),
                owners,
                patterns,
                what: "tiles",
                span: used[cells[0]].1,
            };
            self.animations.extend(alone.is_none().then_some((self.all.len(), cells)));
            self.add(&things, claim);
        }
    }

    fn overlays(&mut self, inputs: Inputs, thrifty: bool) {
        for (&overlay, usage) in &inputs.demand.overlays {
            let mut owners = Owners::new();
            for (&seen, &thirds) in &usage.seen {
                let scenes = scenes(inputs, seen);
                match (thrifty, scenes.len() == inputs.world.scenes) {
                    (false, _) => *owners.entry(Owner::Boot).or_default() = ALL_THIRDS,
                    (_, true) => *owners.entry(Owner::Boot).or_default() |= thirds,
                    _ => scenes.into_iter().for_each(|scene| {
                        *owners.entry(Owner::Scene(scene)).or_default() |= thirds
                    }),
                }
            }
            let pattern = if let Overlay::Fixed(pattern) = overlay { Some(pattern) } else { None };
            let what = match usage.purpose {
                Purpose::Text => "text",
                Purpose::Looks => "blocks and looks",
                Purpose::Bands => "bands",
                Purpose::Stars => "stars",
            };
            let claim = Claim {
                order: Order::Overlay,
                owners,
                patterns: vec![pattern; usage.length],
                what,
                span: usage.span,
            };
            self.add(&[Thing::Overlay(overlay)], claim);
        }
    }

    fn slide(&mut self, inputs: Inputs, stage: usize, span: Span, slide: &Slide) {
        let what = "smooth scrolling";
        let claim = |order, thirds, pattern| Claim {
            order,
            owners: [(Owner::Stage(stage), thirds)].into(),
            patterns: vec![pattern],
            what,
            span,
        };
        let mut seen: BTreeMap<Tile, Thirds> = BTreeMap::new();
        for (&(left, right), (thirds, looks)) in &slide.pairs {
            self.add(
                &[Thing::Pair(stage, left, right)],
                claim(order(inputs.world, inputs.world.cells[left].tile), UNSEEN, None),
            );
            looks.iter().for_each(|&look| *seen.entry(look).or_default() |= thirds);
        }
        for (look, thirds) in seen.into_iter().filter(|(look, _)| *look != Tile::default()) {
            self.add(
                &[Thing::Scenery(stage, ALL_THIRDS, look)],
                claim(Order::Scenery, thirds, Some(look)),
            );
        }
    }

    fn pictures(&mut self, inputs: Inputs) {
        let mut blank: Owners = (0..things::stage_count(inputs.world))
            .map(|stage| (Owner::Stage(stage), ALL_THIRDS))
            .collect();
        let mut any_full = false;
        for (number, cells) in inputs.pictures.iter().enumerate() {
            let (stage, span) =
                (things::of_picture(inputs.world, number), inputs.world.pictures[number].span);
            for (third, cells) in cells.chunks(8 * COLUMNS).enumerate() {
                let mut known = BTreeSet::from([Tile::default()]);
                let looks: Vec<_> = cells.iter().filter(|&&look| known.insert(look)).collect();
                let full = looks.len() == PATTERNS;
                any_full |= full;
                blank
                    .entry(Owner::Stage(stage))
                    .and_modify(|thirds| *thirds &= !(u8::from(full) << third));
                for &look in looks {
                    let order = if full { Order::FullScreen } else { Order::Scenery };
                    let owners = [(Owner::Stage(stage), 1 << third)].into();
                    self.add(
                        &[Thing::Scenery(stage, 1 << third, look)],
                        Claim {
                            order,
                            owners,
                            patterns: vec![Some(look)],
                            what: "a picture",
                            span,
                        },
                    );
                }
            }
        }
        // Video memory starts blank, so that pattern is loaded only if a picture takes its place.
        let patterns = vec![any_full.then(Tile::default)];
        self.add(
            &[],
            Claim { order: Order::Blank, owners: blank, patterns, what: "", span: Span::NONE },
        );
    }

    /// The patterns in the fullest third.
    pub fn most_at_once(&self) -> usize {
        let count = |(scene, stage): (usize, usize), third: Thirds| {
            let owners = [Owner::Boot, Owner::Scene(scene), Owner::Stage(stage)];
            let there = self.all.iter().filter(|claim| {
                owners
                    .iter()
                    .any(|owner| claim.owners.get(owner).is_some_and(|thirds| thirds & third != 0))
            });
            there.map(|claim| claim.patterns.len()).sum()
        };
        self.screens
            .iter()
            .flat_map(|&screen| [1, 2, 4].map(|third| count(screen, third)))
            .max()
            .unwrap_or(0)
    }
}

fn order(world: &crate::world::World, tile: usize) -> Order {
    let has = |tag: &str| world.tiles[tile].tags.iter().any(|own| own == tag);
    Order::Cell([has("solid"), has("platform"), has("ladder")], tile)
}

fn scenes(inputs: Inputs, seen: Seen) -> BTreeSet<usize> {
    match seen {
        Seen::Always => (0..inputs.world.scenes).collect(),
        Seen::InScene(scene) => [scene].into(),
        Seen::With(kind) => {
            let places = |stage| {
                things::map_of(inputs.world, stage)
                    .is_some_and(|map| map.placings.iter().any(|placing| placing.kind == kind))
            };
            let shown = inputs
                .demand
                .shown
                .iter()
                .filter(|(stage, _)| places(*stage))
                .map(|(_, seen)| seen);
            let spawned = inputs
                .demand
                .spawned
                .iter()
                .filter(|(spawned, _)| *spawned == kind)
                .map(|(_, seen)| seen);
            let found: BTreeSet<_> =
                shown.chain(spawned).flat_map(|&seen| scenes(inputs, seen)).collect();
            // One that is never spawned or placed appears as the game begins.
            if found.is_empty() { scenes(inputs, Seen::Always) } else { found }
        }
    }
}
