//! Sprite looks as hardware sprites: a look has images, and an image has layers of one colour.

use std::collections::BTreeMap;

use msxc_assets::{Layer, SpriteSize, pack_sprite};
use msxc_ir::notes::{Notes, Usage};

use crate::value::{Value, record};
use crate::world::World;

const TABLE_BYTES: usize = 2048;

#[derive(Default)]
pub struct Sprites {
    large: bool,
    patterns: Vec<Vec<u8>>,
    /// For each sprite and each of its images, the layers and the numbers of their patterns.
    looks: Vec<Vec<Vec<(Layer, usize)>>>,
}

impl Sprites {
    /// `drawn` tells which sprites are needed, and which of those also mirrored.
    pub fn new(world: &World, drawn: &BTreeMap<usize, bool>) -> Self {
        let small = drawn
            .keys()
            .all(|&sprite| world.sprites[sprite].width().max(world.sprites[sprite].height()) <= 8);
        let small = small
            .then(|| Self::pack(world, drawn, SpriteSize::Small))
            .filter(|sprites| !sprites.is_streamed());
        small.unwrap_or_else(|| Self::pack(world, drawn, SpriteSize::Large))
    }

    fn pack(world: &World, drawn: &BTreeMap<usize, bool>, size: SpriteSize) -> Self {
        let (mut patterns, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut number = |layer: Layer| {
            let number = *numbers.entry(layer.pattern.clone()).or_insert(patterns.len());
            patterns.extend((number == patterns.len()).then(|| layer.pattern.clone()));
            (layer, number)
        };
        let mut looks = Vec::new();
        for (sprite, art) in world.sprites.iter().enumerate() {
            let images = drawn.get(&sprite).map_or(Vec::new(), |&mirrored| art.images(mirrored));
            looks.push(
                images
                    .iter()
                    .map(|image| {
                        pack_sprite(image, size).into_iter().flatten().map(&mut number).collect()
                    })
                    .collect(),
            );
        }
        Self { large: size == SpriteSize::Large, patterns, looks }
    }

    fn is_streamed(&self) -> bool {
        self.patterns.iter().map(Vec::len).sum::<usize>() > TABLE_BYTES
    }

    /// The patterns, unless they are too many to be in video memory at once.
    pub fn resident(&self) -> Vec<u8> {
        if self.is_streamed() { Vec::new() } else { self.patterns.concat() }
    }

    pub fn most_layers(&self, sprite: usize) -> usize {
        self.looks[sprite].iter().map(Vec::len).max().unwrap_or(0)
    }

    /// What the attribute table says for a pattern.
    fn name(&self, number: usize) -> usize {
        if self.large && !self.is_streamed() { number * 4 } else { number }
    }

    pub fn record(&self, world: &World) -> Value {
        let (mut firsts, mut images, mut layers) = (Vec::new(), Vec::new(), Vec::new());
        for (look, art) in self.looks.iter().zip(&world.sprites) {
            firsts.push(images.len());
            for image in look {
                let layer = |(layer, number): &(Layer, usize)| {
                    record! {
                        x: layer.x,
                        y: layer.y,
                        pattern: self.name(*number),
                        colour: usize::from(layer.colour.index()),
                        main: art.frames[0].colours().first() == Some(&layer.colour),
                    }
                };
                let blank = || record! { x: 0_usize, y: 0_usize, pattern: 0_usize, colour: 0_usize, main: false };
                images.push(record! { first: layers.len(), count: image.len(), only: image.first().map_or_else(blank, layer) });
                layers.extend(image.iter().map(layer));
            }
        }
        let all = || self.looks.iter().flatten().flatten();
        let bytes = |(layer, number): &(Layer, usize)| {
            [
                (layer.y as u8).wrapping_sub(1),
                layer.x as u8,
                self.name(*number) as u8,
                layer.colour.index(),
            ]
        };
        record! {
            table: all().flat_map(bytes).collect::<Vec<u8>>(),
            reach_x: all().map(|(layer, _)| layer.x).max().unwrap_or(0),
            reach_y: all().map(|(layer, _)| layer.y).max().unwrap_or(0),
            size: if self.large { 16_usize } else { 8 },
            streamed: self.is_streamed(),
            count: self.patterns.len(),
            patterns: self.patterns.concat(),
            firsts: firsts.into_iter().collect::<Value>(),
            images: images.into_iter().collect::<Value>(),
            layers: layers.into_iter().collect::<Value>(),
        }
    }

    pub fn annotate(&self, world: &World, notes: &mut Notes) {
        let names = |look: &Vec<Vec<(Layer, usize)>>| {
            look.iter()
                .flatten()
                .filter(|_| !self.is_streamed())
                .map(|(_, number)| self.name(*number) as u8)
                .collect()
        };
        notes.sprites = world
            .sprites
            .iter()
            .zip(&self.looks)
            .map(|(art, look)| (art.name.clone(), names(look)))
            .collect();
        match self.patterns.first() {
            Some(_) if self.is_streamed() => notes.summary.push(format!(
                "{} sprite patterns, loaded as they are needed",
                self.patterns.len()
            )),
            Some(one) => notes.usage.push(Usage {
                what: "sprite patterns".into(),
                used: self.patterns.len(),
                available: TABLE_BYTES / one.len(),
            }),
            None => {}
        }
    }
}
