//! Reads the declarations of art, maps and sound, and the files that they name.

mod art;
mod maps;
mod options;
mod rows;
mod sounds;

use std::cell::RefCell;
use std::collections::BTreeMap;

use msxc_assets::{Colour, Picture, pack_tiles};
use msxc_source::{Diagnostic, Diagnostics, Files, Span};
use rustc_hash::FxHashMap;

use self::options::Options;
use super::{Art, Cell, MapTile, World};
use crate::program::{Family, Program, declared_twice};
use crate::value::Value;
use msxc_syntax::ast::{self, ArtKind, ItemKind, Name};

/// Tags that exist even if no tile has them.
const ENGINE_TAGS: [&str; 3] = ["solid", "platform", "ladder"];
const MOST_TILES: usize = 256;

type Imported<T> = Result<T, Box<Diagnostic>>;

fn error(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(span, message).hint(hint).into()
}

/// `hint`, unless one of `known` is much like `word`.
fn guess<'k>(word: &str, known: impl IntoIterator<Item = &'k str>, hint: &str) -> String {
    msxc_source::closest(word, known).map_or(hint.into(), |near| format!("did you mean `{near}`?"))
}

/// A copy comes after the art that it is `like`, and maps after all that they may be made of.
fn in_order_of_need<'a>(all: &[&'a ast::Art]) -> Vec<&'a ast::Art> {
    let original = |art: &'a ast::Art| Some(Options::new(&art.options).name("like", "").ok()??.0);
    let originals: BTreeMap<_, _> =
        all.iter().map(|art| (art.name.text.as_str(), original(art))).collect();
    let depth = |art| {
        std::iter::successors(original(art), |name| *originals.get(name)?).take(MOST_TILES).count()
    };
    let mut ordered = all.to_vec();
    ordered.sort_by_cached_key(|art| (art.kind == ArtKind::Map, depth(art)));
    ordered
}

struct Importer<'a, 'p> {
    world: World<'a>,
    program: &'p Program<'p>,
    declared: BTreeMap<&'p str, Span>,
    cell_numbers: FxHashMap<Cell, usize>,
}

impl<'a> World<'a> {
    pub fn import(program: &Program, files: &'a dyn Files, diagnostics: &mut Diagnostics) -> Self {
        let world = Self {
            files,
            scenes: program.scenes.len() + 1,
            values: BTreeMap::default(),
            cells: Vec::new(),
            tiles: Vec::new(),
            sprites: Vec::new(),
            blocks: Vec::new(),
            maps: Vec::new(),
            pictures: Vec::new(),
            glyphs: FxHashMap::default(),
            sounds: Vec::new(),
            doubts: RefCell::default(),
            packed: RefCell::default(),
        };
        let mut importer = Importer {
            world,
            program,
            declared: BTreeMap::new(),
            cell_numbers: FxHashMap::default(),
        };
        let blank = Art::still("empty", Span::NONE, Picture::new(8, 8, Colour::TRANSPARENT));
        let empty = importer.add_tile(blank, Vec::new());
        importer
            .world
            .values
            .extend(empty.map(|tile| ("empty".into(), Value::symbol(Family::Tile, tile))));

        for art in in_order_of_need(&program.art) {
            importer.declare(&art.name, diagnostics, |importer| importer.declaration(art));
        }
        for &(name, options, _) in &program.pictures {
            importer.declare(name, diagnostics, |importer| importer.picture(name, options));
        }
        for sound in &program.sounds {
            importer.declare(&sound.name, diagnostics, |importer| importer.sound(sound));
        }
        importer.name_tags(diagnostics);
        diagnostics.0.sort_by_key(|diagnostic| diagnostic.span);
        importer.world
    }
}

impl<'p> Importer<'_, 'p> {
    fn declare(
        &mut self,
        name: &'p Name,
        diagnostics: &mut Diagnostics,
        import: impl FnOnce(&mut Self) -> Imported<Value>,
    ) {
        let value = import(self).unwrap_or_else(|fault| {
            diagnostics.push(*fault);
            Value::Poison
        });
        if let Some(first) = self.declared.insert(&name.text, name.span) {
            diagnostics.push(declared_twice(name, first));
        } else if self.world.value(&name.text).is_some() {
            let message = format!("`{}` already means a colour or a tile", name.text);
            diagnostics.push(*error(name.span, message, "give this another name"));
        } else {
            self.world.values.insert(name.text.clone(), value);
        }
    }

    fn declaration(&mut self, declared: &ast::Art) -> Imported<Value> {
        let mut options = Options::new(&declared.options);
        let push = |list: &mut Vec<Art>, family, art| {
            list.push(art);
            Value::symbol(family, list.len() - 1)
        };
        let value = match declared.kind {
            ArtKind::Map => self.map(declared, &mut options)?,
            ArtKind::Font => self.font(declared, &mut options)?,
            ArtKind::Tile => {
                let art = self.art(declared, &mut options)?;
                let tags = options.words();
                for tag in &tags {
                    let Some(colour) = msxc_source::closest(tag, Colour::NAMES) else { continue };
                    let doubt = Diagnostic::warning(
                        art.span,
                        format!("`{tag}` is taken as a tag, which nothing uses"),
                    );
                    self.world
                        .doubts
                        .get_mut()
                        .insert(tag.clone(), doubt.hint(format!("did you mean `{colour}`?")));
                }
                Value::symbol(Family::Tile, self.add_tile(art, tags)?)
            }
            ArtKind::Sprite => {
                let art = self.art(declared, &mut options)?;
                push(&mut self.world.sprites, Family::Sprite, art)
            }
            ArtKind::Block => {
                let art =
                    Art { smooth: options.flag("smooth"), ..self.art(declared, &mut options)? };
                push(&mut self.world.blocks, Family::Block, art)
            }
        };
        options.finish()?;
        Ok(value)
    }

    /// The entries of a declaration's own legends, then those that hold for all.
    fn legend<'l>(
        &self,
        declared: &'l ast::Art,
    ) -> impl Iterator<Item = &'l (Name, Name)> + use<'l, 'p>
    where
        'p: 'l,
    {
        let own = declared.body.iter().flat_map(|item| match &item.kind {
            ItemKind::Legend(entries) => entries.as_slice(),
            _ => &[],
        });
        let shared: &'l [&'l (Name, Name)] = &self.program.legends;
        own.chain(shared.iter().copied())
    }

    /// Numbers the cells of `art`, in reading order, as parts of `tile`.
    fn add_cells(&mut self, tile: usize, art: &Art) -> msxc_assets::Result<Vec<usize>> {
        let shown = if art.every == 0 { &art.frames[..1] } else { &art.frames };
        let packed = shown.iter().map(pack_tiles).collect::<Result<Vec<_>, _>>()?;
        let number = |at: usize| {
            let mut cell = Cell {
                tile,
                frames: packed.iter().map(|frame| frame[at]).collect(),
                every: art.every,
            };
            if cell.frames.iter().all(|frame| *frame == cell.frames[0]) {
                cell.frames.truncate(1);
                cell.every = 0;
            }
            *self.cell_numbers.entry(cell).or_insert_with_key(|cell| {
                self.world.cells.push(cell.clone());
                self.world.cells.len() - 1
            })
        };
        Ok((0..packed[0].len()).map(number).collect())
    }

    fn add_tile(&mut self, art: Art, tags: Vec<String>) -> Imported<usize> {
        let tile = self.world.tiles.len();
        if tile == MOST_TILES {
            let hint = "tiles of a Tiled map that have the same class and tags count as one";
            return Err(error(art.span, "a game may have 255 tiles, and this is one more", hint));
        }
        let cells = self.add_cells(tile, &art).map_err(|fault| fault.at(art.span))?;
        self.world.tiles.push(MapTile { art, tags, cells });
        Ok(tile)
    }

    /// Gives a meaning to each tag, and to each class of a Tiled map.
    fn name_tags(&mut self, diagnostics: &mut Diagnostics) {
        let mut tagged: BTreeMap<&str, Vec<u8>> = ENGINE_TAGS.map(|tag| (tag, Vec::new())).into();
        for (number, tile) in self.world.tiles.iter().enumerate() {
            for word in tile.tags.iter().chain([&tile.art.name]).filter(|word| !word.is_empty()) {
                tagged.entry(word).or_default().push(number as u8);
            }
        }
        for (word, mut tiles) in tagged {
            tiles.dedup();
            let value = match tiles[..] {
                [only] if self.world.tiles[usize::from(only)].art.name == word => {
                    Value::symbol(Family::Tile, only.into())
                }
                _ => Value::Tiles(tiles.into()),
            };
            let known = self.world.values.entry(word.into()).or_insert_with(|| value.clone());
            if let Some(&span) =
                self.declared.get(word).filter(|_| *known != value && *known != Value::Poison)
            {
                let message =
                    format!("`{word}` is also a tag, or the class of a tile in a Tiled map");
                diagnostics.push(*error(span, message, "give one of them another name"));
            }
        }
    }
}
