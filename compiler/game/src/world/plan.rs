//! The world's part in each round of lowering: it answers from the last round's layout, and notes
//! what the next one must hold.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::RangeInclusive;
use std::rc::Rc;

use msxc_assets::{Colour, Picture, Tile, pack_tiles};
use msxc_ir::notes::Notes;
use msxc_source::{Diagnostic, Span};
use rustc_hash::FxBuildHasher;

use super::demand::{Change, Demand, Overlay, Purpose, Seen, Thirds, Use, third_of};
use super::layout::sprites::Sprites;
use super::layout::{Inputs, Layout, things};
use super::{Art, COLUMNS, World, film};
use crate::program::{Family, KindId};
use crate::value::{Value, record};

/// What is wrong with a line of the game, and a hint.
pub type Fault = (String, &'static str);

/// Where and when a line of the game draws.
#[derive(Clone, Copy)]
pub struct Site {
    pub span: Span,
    pub seen: Seen,
    pub thirds: Thirds,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stars {
    pub count: usize,
    pub first: usize,
    pub last: usize,
    pub ink: Colour,
    pub falls: bool,
}

#[derive(Default)]
pub struct Plan {
    layout: Option<Rc<Layout>>,
    /// What the layout was made for, and what this round has drawn.
    settled: Demand,
    demand: Demand,
    pictures: Vec<Vec<Tile>>,
    /// The sprites that are drawn, and whether also from right to left.
    drawn: BTreeMap<usize, bool>,
    sprites: Sprites,
    sheet: Option<Value>,
    stars: Vec<(Span, Stars)>,
    /// Something other than the demand has changed.
    stale: bool,
}

fn key(what: impl Hash) -> Overlay {
    Overlay::Reserved(FxBuildHasher.hash_one(what))
}

fn smeared(art: &Art, line: usize) -> Fault {
    let message =
        format!("`{}` has three colours within eight pixels in its line {line}", art.name);
    (
        message,
        "art that moves by single pixels shares each cell with its neighbour, or with its paper",
    )
}

impl Plan {
    fn layout(&mut self, world: &World) -> Rc<Layout> {
        if self.pictures.len() < world.pictures.len() {
            self.pictures = vec![vec![Tile::default(); 768]; world.pictures.len()];
        }
        let inputs = Inputs {
            world,
            demand: &self.settled,
            pictures: &self.pictures,
            sprites: &self.sprites,
        };
        self.layout.get_or_insert_with(|| Layout::new(inputs).into()).clone()
    }

    pub fn record(&mut self, world: &World) -> Value {
        self.layout(world).record.clone()
    }

    pub fn set_picture(&mut self, world: &World, number: usize, cells: Vec<Tile>) {
        self.layout(world);
        self.stale |= self.pictures[number] != cells;
        self.pictures[number] = cells;
    }

    /// Ends a round, and tells whether another is needed.
    pub fn finish(
        &mut self,
        world: &World,
        notes: &mut Notes,
        faults: &mut Vec<Diagnostic>,
    ) -> bool {
        let demand = std::mem::take(&mut self.demand);
        if std::mem::take(&mut self.stale) || demand != self.settled {
            (self.settled, self.layout) = (demand, None);
            return true;
        }
        let layout = self.layout(world);
        faults.extend(layout.faults.iter().chain(world.doubts.borrow().values()).cloned());
        layout.annotate(world, &self.settled, notes);
        self.sprites.annotate(world, notes);
        false
    }

    /// The first of `length` patterns.
    fn claim(
        &mut self,
        world: &World,
        overlay: Overlay,
        length: usize,
        purpose: Purpose,
        site: Site,
    ) -> u8 {
        let usage = self.demand.overlays.entry(overlay).or_insert(Use {
            purpose,
            span: site.span,
            length,
            seen: BTreeMap::new(),
        });
        *usage.seen.entry(site.seen).or_default() |= site.thirds;
        usage.length = usage.length.max(length);
        self.layout(world).overlay(overlay)
    }

    pub fn glyph(
        &mut self,
        world: &World,
        character: char,
        (ink, paper): (Colour, Colour),
        site: Site,
    ) -> Result<u8, Fault> {
        let picture = world.glyph(character, ink, paper)?;
        let pattern = Tile::pack(&picture, 0, 0).map_err(|fault| (fault.message, ""))?;
        self.demand.characters.insert((pattern, character));
        Ok(self.claim(world, Overlay::Fixed(pattern), 1, Purpose::Text, site))
    }

    /// The patterns of an image, in reading order. A blank cell has none.
    fn image(
        &mut self,
        world: &World,
        (family, number): (Family, usize),
        image: &Picture,
        site: Site,
    ) -> Vec<u8> {
        let name = |pattern: Tile| {
            self.demand.tile_looks.extend(
                (family == Family::Tile && pattern != Tile::default()).then_some((number, pattern)),
            );
            if pattern == Tile::default() {
                0
            } else {
                self.claim(world, Overlay::Fixed(pattern), 1, Purpose::Looks, site)
            }
        };
        pack_tiles(image).into_iter().flatten().map(name).collect()
    }

    pub fn printed(&mut self, world: &World, family: Family, number: usize, site: Site) -> Value {
        self.image(world, (family, number), &world.art(family)[number].frames[0], site).into()
    }

    pub fn show(
        &mut self,
        world: &World,
        family: Family,
        numbers: RangeInclusive<usize>,
        seen: Seen,
    ) -> usize {
        let first =
            if family == Family::Map { things::of_map(0) } else { things::of_picture(world, 0) };
        self.demand.shown.extend(numbers.map(|number| (first + number, seen)));
        first
    }

    pub fn spawn(&mut self, kind: KindId, seen: Seen) {
        self.demand.spawned.insert((kind, seen));
    }

    pub fn change(&mut self, change: Change) {
        self.demand.changes.insert(change);
    }

    /// How to tell whether a cell belongs to one of `tiles`.
    pub fn cells_of(&mut self, world: &World, tiles: &[usize]) -> Value {
        let owners = &self.layout(world).cell_tiles;
        let table: Vec<u8> = owners
            .iter()
            .map(|tile| tile.is_some_and(|tile| tiles.contains(&tile)).into())
            .collect();
        let (low, high) = (
            table.iter().position(|&is| is == 1),
            table.iter().rposition(|&is| is == 1).unwrap_or(0),
        );
        let scattered =
            (low.unwrap_or(0)..=high).any(|cell| owners[cell].is_some() && table[cell] == 0);
        record! { any: low.is_some(), low: low.unwrap_or(0), high: high, topmost: high + 1 == table.len(), scattered: scattered, table: table }
    }

    pub fn sheet(&mut self, world: &World) -> Value {
        self.sheet.get_or_insert_with(|| self.sprites.record(world)).clone()
    }

    pub fn draw_sprites(
        &mut self,
        world: &World,
        (kind, size): (KindId, usize),
        looks: RangeInclusive<usize>,
        mirrored: bool,
    ) -> Value {
        if looks.clone().any(|look| self.drawn.get(&look).is_none_or(|&known| mirrored && !known)) {
            looks.clone().for_each(|look| *self.drawn.entry(look).or_default() |= mirrored);
            (self.sprites, self.sheet, self.stale) = (Sprites::new(world, &self.drawn), None, true);
        }
        let planes = self.demand.planes.entry(kind).or_default();
        *planes = looks.map(|look| size * self.sprites.most_layers(look)).fold(*planes, usize::max);
        self.sheet(world)
    }

    /// The looks of a kind whose images are all in video memory.
    pub fn still_reel(
        &mut self,
        world: &World,
        family: Family,
        looks: RangeInclusive<usize>,
        mirrored: bool,
        site: Site,
    ) -> Value {
        let (mut names, mut starts, mut records) = (Vec::new(), Vec::new(), Vec::new());
        for (number, art) in world.art(family).into_iter().enumerate() {
            records.push(
                record! { first: starts.len(), columns: art.width() / 8, rows: art.height() / 8 },
            );
            for image in art.images(mirrored).iter().filter(|_| looks.contains(&number)) {
                starts.push(names.len());
                names.extend(self.image(world, (family, number), image, site));
            }
        }
        record! { names: names, starts: starts.into_iter().collect::<Value>(), looks: records.into_iter().collect::<Value>() }
    }

    /// The looks of a kind whose `size` slots each have patterns of their own.
    pub fn filmed_reel(
        &mut self,
        world: &World,
        family: Family,
        looks: RangeInclusive<usize>,
        (mirrored, size): (bool, usize),
        site: Site,
    ) -> Result<Value, Fault> {
        let (mut films, mut first, mut cells) = (Vec::new(), 0, 0);
        for art in &world.art(family)[looks.clone()] {
            let film = film::look(art, mirrored).map_err(|line| smeared(art, line))?;
            cells = cells.max(film.columns * film.rows);
            films.push(film.record(first).ok_or((
                format!("the images of `{}` take more than 64 KB", art.name),
                "use fewer frames, or a smaller block",
            ))?);
            first += art.frames.len() * 2;
        }
        let name = self.claim(world, key(site.seen), cells * size, Purpose::Looks, site);
        let looks =
            (0..=*looks.end()).map(|number| films[number.saturating_sub(*looks.start())].clone());
        Ok(record! { name: usize::from(name), cells: cells, looks: looks.collect::<Value>() })
    }

    pub fn band(
        &mut self,
        world: &World,
        (family, number): (Family, usize),
        top: usize,
        site: Site,
    ) -> Result<Value, Fault> {
        let art = world.art(family)[number];
        let film = film::band(art).map_err(|line| smeared(art, line))?;
        if top + film.rows > super::ROWS {
            return Err((
                format!(
                    "`{}` is {} rows high, and would reach below the screen",
                    art.name, film.rows
                ),
                "the last row is 23",
            ));
        }
        let name = |row| {
            usize::from(self.claim(
                world,
                key((site.span, row)),
                film.columns,
                Purpose::Bands,
                Site { thirds: third_of(row), ..site },
            ))
        };
        Ok(
            record! { names: (top..top + film.rows).map(name).collect::<Value>(), film: film.record(0) },
        )
    }

    /// The layer's number.
    pub fn add_stars(&mut self, world: &World, stars: Stars, site: Site) -> usize {
        self.claim(world, key(site.span), 1, Purpose::Stars, site);
        let number =
            self.stars.iter().position(|(span, _)| *span == site.span).unwrap_or(self.stars.len());
        self.stale |= self.stars.get(number) != Some(&(site.span, stars));
        self.stars.splice(number..self.stars.len().min(number + 1), [(site.span, stars)]);
        number
    }

    pub fn star_layers(&mut self, world: &World) -> Value {
        let layout = self.layout(world);
        let layer = |(number, &(span, Stars { count, first, last, ink, falls })): (
            usize,
            &(Span, Stars),
        )| {
            // Each layer has its dot in another line of the cell, and its stars evenly over its rows.
            let (line, rows) = ((3 + 5 * number) % 8, last - first + 1);
            let dot = |at: usize| match (at / 8, at % 8) {
                (position, y) if falls => u8::from(y == position) << line,
                (position, y) => u8::from(y == line) << position,
            };
            let mut random = 0x9E37_79B9_u32.wrapping_mul(number as u32 + 1);
            let place = |star: usize| {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let row = (star * rows + (random >> 8) as usize % rows) / count;
                [((random >> 24) as usize % COLUMNS) as u8, (first + row) as u8]
            };
            record! {
                name: usize::from(layout.overlay(key(span))),
                count: count,
                first: first,
                rows: rows,
                falls: falls,
                colours: usize::from(ink.index() << 4),
                thirds: (first / 8..=last / 8).collect::<Value>(),
                patterns: (0..64).map(dot).collect::<Vec<u8>>(),
                places: (0..count).flat_map(place).collect::<Vec<u8>>(),
            }
        };
        self.stars.iter().enumerate().map(layer).collect()
    }
}
