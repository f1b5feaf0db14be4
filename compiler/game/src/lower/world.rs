//! The intrinsics by which the library asks about the world, and tells it what the game draws.

use std::ops::RangeInclusive;

use msxc_assets::Colour;
use msxc_ir::{Contents, Global, GlobalId, Operand, Storage, Type};

use super::{Lowering, Outcome};
use crate::program::{Family, Home, KindId};
use crate::value::{Key, Range, Scalar, Ty, Value, record};
use crate::world::{Change, Fault, Seen, Site, Stars, Subject, thirds_between};

/// Data smaller than this stays out of the banks, where each piece takes 128 bytes at least.
const SMALLEST_FAR: usize = 64;
const LAST_ROW: i64 = 23;

fn numbers(scalar: Scalar) -> RangeInclusive<usize> {
    scalar.range.low as usize..=scalar.range.high as usize
}

impl Lowering<'_> {
    pub(super) fn world_intrinsic(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Outcome<Option<Value>> {
        let world = self.world;
        Ok(Some(match (name, arguments) {
            ("layout", []) => self.facts.world.record(world),
            ("sprite_sheet", []) => self.facts.world.sheet(world),
            ("star_layers", []) => self.facts.world.star_layers(world),
            ("far", [data]) => self.far(data)?.into(),
            ("pointing", [Value::Bytes(entries), array]) => self.pointing(entries, array)?.into(),
            ("kind_number", [actor]) if let Some(kind) = actor.kind() => (kind.0 as usize).into(),
            ("placings", [actor]) if let Some(kind) = actor.kind() => {
                self.memo(Key::of(("placings", kind)), "", |_| Ok(world.placings(kind)))?
            }
            (
                "set",
                &[
                    Value::Scalar(actor),
                    Value::Text(ref field),
                    Value::List(ref values),
                    Value::Scalar(number),
                ],
            ) => self.set_property(actor, field, values, number).map(|()| Value::Nothing)?,
            ("show", [what]) => {
                let (family, symbol) =
                    self.art(what, &[Family::Map, Family::Picture], "a map or a picture")?;
                let seen = self.seen();
                self.facts.world.show(world, family, numbers(symbol), seen).into()
            }
            ("cells_of", [what]) => {
                let tiles = self.tiles(what)?;
                self.facts.world.cells_of(world, &tiles)
            }
            ("tiles_of", [what]) => self
                .tiles(what)?
                .into_iter()
                .map(|tile| Value::symbol(Family::Tile, tile))
                .collect(),
            ("sets", [tile]) => self.changes(tile, tile, |_, to| Change::Set(to))?,
            ("removes", [what]) => {
                self.changes(what, &Value::symbol(Family::Tile, 0), |from, _| Change::Remove(from))?
            }
            ("replaces", [old, new]) => self.changes(old, new, Change::Replace)?,
            ("sound", [Value::Text(notes)]) => {
                let encoded = msxc_music::mml(&[notes]).and_then(|sound| sound.effect(1));
                encoded
                    .map_err(|fault| self.fail(fault.message, &fault.hint.unwrap_or_default()))?
                    .into()
            }
            ("sound", [what]) => {
                let (_, symbol) =
                    self.art(what, &[Family::Sound], "a sound, music, or MML in quotes")?;
                self.index(world.sounds(), symbol.typed(Ty::Int), false)?
            }
            ("paint", [Value::Text(verb), ink, rest @ ..]) => {
                self.paint(verb, ink, rest).map(|()| Value::Nothing)?
            }
            _ => {
                return self
                    .text_intrinsic(name, arguments)?
                    .map_or_else(|| self.look_intrinsic(name, arguments), |value| Ok(Some(value)));
            }
        }))
    }

    fn text_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("parts", [what]) => {
                let whole =
                    |value: &Value| record! { value: value.clone(), width: 0_usize, zeros: false };
                match what.member("parts") {
                    Some(Value::List(parts)) => parts
                        .iter()
                        .map(|part| {
                            if part.member("value").is_some() { part.clone() } else { whole(part) }
                        })
                        .collect(),
                    _ => [whole(what)].into_iter().collect(),
                }
            }
            ("glyphs", [Value::Text(text), style @ ..]) => {
                let names = text
                    .chars()
                    .map(|character| self.glyph(character, style))
                    .collect::<Outcome<Vec<u8>>>()?;
                record! { count: names.len(), names: names }
            }
            ("glyphs", [text, style @ ..]) => {
                let symbol = self.scalar(text.clone())?;
                let mut spelt =
                    vec![record! { count: 0_usize, names: Vec::new() }; *numbers(symbol).start()];
                for number in numbers(symbol) {
                    let text =
                        Value::Text(self.facts.texts.get(number).cloned().unwrap_or_default());
                    spelt.extend(self.text_intrinsic(name, &[&[text], style].concat())?);
                }
                self.index(spelt.into_iter().collect(), symbol.typed(Ty::Int), false)?
            }
            ("alphabet", &[Value::Scalar(character), ref style @ ..])
                if character.ty == Ty::Symbol(Family::Char) =>
            {
                let mut names = vec![0; *numbers(character).start()];
                for code in numbers(character).map(|code| char::from(code as u8)) {
                    // A character of which nothing is known would take most of the patterns.
                    let code = if character.range == Range::BYTE {
                        Some(code.to_ascii_uppercase()).filter(|code| *code <= '_')
                    } else {
                        Some(code)
                    };
                    names.push(self.glyph(
                        code.filter(|&code| self.world.has_glyph(code)).unwrap_or(' '),
                        style,
                    )?);
                }
                names.into()
            }
            _ => return Ok(None),
        }))
    }

    fn look_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        const CELLS: &[Family] = &[Family::Block, Family::Tile];
        let world = self.world;
        Ok(Some(match (name, arguments) {
            ("sprites", [actor, look, mirrored]) if let Some(kind) = actor.kind() => {
                let (size, look) = (self.pool_size(kind)?, self.scalar(look.clone())?);
                self.facts.world.draw_sprites(
                    world,
                    (kind, size),
                    numbers(look),
                    *mirrored == true.into(),
                )
            }
            ("reel", [actor, look, mirrored, filmed]) if let Some(kind) = actor.kind() => {
                let (family, look) = self.art(look, CELLS, "a block or a tile")?;
                let (mirrored, size) = (*mirrored == true.into(), self.pool_size(kind)?);
                let site = Site {
                    span: self.program.kinds[kind].name.span,
                    seen: Seen::With(kind),
                    thirds: thirds_between(0, LAST_ROW),
                };
                if *filmed == false.into() {
                    return Ok(Some(self.facts.world.still_reel(
                        world,
                        family,
                        numbers(look),
                        mirrored,
                        site,
                    )));
                }
                let reel = self.facts.world.filmed_reel(
                    world,
                    family,
                    numbers(look),
                    (mirrored, size),
                    site,
                );
                reel.map_err(|(message, hint)| self.fail_at(site.span, message, hint))?
            }
            ("printed", [art, first, last]) => {
                let ((family, art), site) =
                    (self.art(art, CELLS, "a block or a tile")?, self.site(first, last)?);
                let printed = |number| {
                    if numbers(art).contains(&number) {
                        self.facts.world.printed(world, family, number, site)
                    } else {
                        Vec::new().into()
                    }
                };
                let all = (0..=*numbers(art).end()).map(printed).collect();
                self.index(all, art.typed(Ty::Int), false)?
            }
            ("band", [art, top]) => {
                let (family, _) = self.art(art, CELLS, "a block or a tile")?;
                let (number, top, site) =
                    (self.constant(art)? as usize, self.row(top)?, self.site(top, top)?);
                let band = self.facts.world.band(world, (family, number), top, site);
                band.map_err(|fault| self.fault(fault))?
            }
            ("stars", [count, first, last, ink, falls]) => {
                self.stars(count, [first, last], ink, falls)?.into()
            }
            _ => return Ok(None),
        }))
    }

    /// Gives a field one of a map's values for it. A text names a symbol, if the field holds one.
    fn set_property(
        &mut self,
        actor: Scalar,
        field: &str,
        values: &[Value],
        number: Scalar,
    ) -> Outcome<()> {
        let place = self.at_home(Home::default(), None, |this| this.field(actor, field))?;
        let Some(ref place @ Value::Place(ref store, index)) = place else {
            let message =
                format!("a map gives this actor the property `{field}`, but it has no such field");
            return Err(self.fail(message, &format!("declare it in the actor: `var {field} = 0`")));
        };
        let held = super::expression::slot_of(place).map(|slot| self.held(slot).0);
        let meant = |value: &Value| match (value, held) {
            (Value::Text(name), Some(Ty::Symbol(family))) if family != Family::Text => {
                self.symbol(family, name).ok_or_else(|| {
                    let hint = super::names::suggestion(
                        name,
                        self.symbol_names(family).iter().map(String::as_str),
                    );
                    self.fail(
                        format!(
                            "a map sets this actor's `{field}` to `{name}`, which it cannot hold"
                        ),
                        &hint,
                    )
                })
            }
            _ => Ok(value.clone()),
        };
        let values = values.iter().map(meant).collect::<Outcome<_>>()?;
        let value = self.index(values, number, false)?;
        self.assign(store, index, value)
    }

    fn stars(
        &mut self,
        count: &Value,
        [first, last]: [&Value; 2],
        ink: &Value,
        falls: &Value,
    ) -> Outcome<usize> {
        let world = self.world;
        let (count, site) = (self.constant(count)?, self.site(first, last)?);
        let (first, last, ink) = (self.row(first)?, self.row(last)?, self.colour(ink)?);
        if !(1..=255).contains(&count) || first > last {
            return Err(self.fail(
                "a layer has 1 to 255 stars, and its first row comes before its last",
                "write `stars 20 speed 1 rows 0, 15`",
            ));
        }
        Ok(self.facts.world.add_stars(
            world,
            Stars { count: count as usize, first, last, ink, falls: *falls == true.into() },
            site,
        ))
    }

    fn fault(&mut self, (message, hint): Fault) -> super::Failed {
        self.fail(message, hint)
    }

    /// The scene that the code being written belongs to, if it belongs to one.
    fn seen(&self) -> Seen {
        let scene = self.frames.iter().skip(self.code.root).find_map(|frame| frame.home.scene);
        scene.map_or(Seen::Always, |scene| Seen::InScene(scene.0 as usize))
    }

    pub(super) fn note_spawn(&mut self, kind: KindId) {
        let seen = self.seen();
        self.facts.world.spawn(kind, seen);
    }

    /// For something that is drawn from row `first` to row `last`.
    fn site(&mut self, first: &Value, last: &Value) -> Outcome<Site> {
        let (first, last) = (self.scalar(first.clone())?, self.scalar(last.clone())?);
        Ok(Site {
            span: self.place(),
            seen: self.seen(),
            thirds: thirds_between(first.range.low, last.range.high),
        })
    }

    fn row(&mut self, row: &Value) -> Outcome<usize> {
        match self.constant(row)? {
            row @ 0..=LAST_ROW => Ok(row as usize),
            row => Err(self.fail(
                format!("the screen has no row {row}"),
                "rows are 8 pixels high, and go from 0 to 23",
            )),
        }
    }

    fn art(
        &mut self,
        value: &Value,
        families: &[Family],
        wanted: &str,
    ) -> Outcome<(Family, Scalar)> {
        match self.loaded(value.clone())? {
            Value::Scalar(symbol @ Scalar { ty: Ty::Symbol(family), .. })
                if families.contains(&family) =>
            {
                Ok((family, symbol))
            }
            other => Err(self.mismatch(wanted, &other)),
        }
    }

    fn colour(&mut self, value: &Value) -> Outcome<Colour> {
        let index = self.art(value, &[Family::Colour], "a colour")?.1.as_constant();
        let hint = "each letter in each colour is a pattern of its own: choose between two statements with `if`";
        index
            .map(|index| Colour::new(index as u8))
            .ok_or_else(|| self.fail("this colour must be a constant", hint))
    }

    pub fn tiles(&mut self, what: &Value) -> Outcome<Vec<usize>> {
        match what {
            Value::Tiles(tiles) => Ok(tiles.iter().map(|&tile| tile.into()).collect()),
            _ => Ok(numbers(self.art(what, &[Family::Tile], "a tile or a tag")?.1).collect()),
        }
    }

    fn changes(
        &mut self,
        old: &Value,
        new: &Value,
        change: fn(usize, usize) -> Change,
    ) -> Outcome<Value> {
        let (_, new) = self.art(new, &[Family::Tile], "a tile")?;
        for from in self.tiles(old)? {
            numbers(new).for_each(|to| self.facts.world.change(change(from, to)));
        }
        Ok(Value::Nothing)
    }

    /// `style` is a row, an ink and a paper.
    fn glyph(&mut self, character: char, style: &[Value]) -> Outcome<u8> {
        let (site, colours) =
            (self.site(&style[0], &style[0])?, (self.colour(&style[1])?, self.colour(&style[2])?));
        let rows = self.scalar(style[0].clone())?.range;
        if (character, colours.1) == (' ', Colour::TRANSPARENT)
            && !self.world.has_scenery_in(rows.low..=rows.high)
        {
            return Ok(0);
        }
        let name = self.facts.world.glyph(self.world, character, colours, site);
        name.map_err(|fault| self.fault(fault))
    }

    fn far_global(&mut self, data: &Value) -> Outcome<GlobalId> {
        let Value::Bytes(bytes) = data else { return Err(self.mismatch("data", data)) };
        let span = self.place();
        Ok(*self.globals.entry(Key::of(("far", bytes))).or_insert_with(|| {
            let (name, length) =
                (format!("data_{}", self.module.globals.len()), bytes.len().max(1) as u32);
            let global = Global::new(name, Type::Byte, length, Storage::Rom(bytes.to_vec().into()));
            self.module.globals.push(Global { span, far: bytes.len() >= SMALLEST_FAR, ..global })
        }))
    }

    /// What the runtime's routines for far data take: an address, or in a MegaROM a handle.
    fn far(&mut self, data: &Value) -> Outcome<Scalar> {
        let Value::Pick(list, index) = data else {
            return Ok(Scalar::new(
                Ty::Word,
                Range::WORD,
                &[Operand::Address(self.far_global(data)?, 0)],
            ));
        };
        let addresses = numbers(*index)
            .map(|number| Ok((2 * number, self.far_global(&list[number])?)))
            .collect::<Outcome<_>>()?;
        let table = self.rom(
            Type::Word,
            Contents { bytes: vec![0; 2 * (numbers(*index).end() + 1)], addresses },
        );
        Ok(self.load_parts(&[table], *index, Ty::Word, Range::WORD))
    }

    /// The address of entries of four bytes, each of which begins with a place in `array`.
    fn pointing(&mut self, entries: &[u8], array: &Value) -> Outcome<Scalar> {
        let Value::Place(store, _) = array else { return Err(self.mismatch("an array", array)) };
        let array = self.expose(store.leaves()[0]);
        let addresses = (0..entries.len()).step_by(4).map(|at| (at, array)).collect();
        let table = self.rom(Type::Byte, Contents { bytes: entries.into(), addresses });
        Ok(Scalar::new(Ty::Word, Range::WORD, &[Operand::Address(table, 0)]))
    }

    fn paint(&mut self, verb: &str, ink: &Value, arguments: &[Value]) -> Outcome<()> {
        let (mut numbers, mut subject) = (Vec::new(), Subject::Nothing);
        for argument in arguments {
            match argument {
                Value::Text(text) => subject = Subject::Text(text),
                &Value::Scalar(Scalar {
                    ty: Ty::Symbol(family @ (Family::Tile | Family::Sprite | Family::Block)),
                    range,
                    ..
                }) => {
                    subject = Subject::Art(family, range.low as usize);
                }
                _ if self.canvas.is_some() => numbers.push(self.constant(argument)? as i32),
                _ => {}
            }
        }
        let ink = self.colour(ink)?;
        let Some(canvas) = &mut self.canvas else {
            return Err(self.fail(
                format!("`{verb}` draws only in a picture"),
                "put it in `picture scenery { ... }`, and `show scenery`",
            ));
        };
        // A shape may cover the screen, so it counts for many steps.
        self.steps +=
            if verb == "plot" { 0 } else { 100 }.min(super::MOST_STEPS.saturating_sub(self.steps));
        self.world.paint(canvas, verb, ink, &numbers, &subject).map_err(|fault| self.fault(fault))
    }

    /// Draws the pictures, once, and lays out what this round has drawn.
    pub(super) fn finish_world(&mut self) {
        for (number, &(.., body)) in self.program.pictures.iter().enumerate() {
            if self.facts.has(("painted", number)) {
                continue;
            }
            let faults = self.diagnostics.0.len();
            self.canvas = Some(self.world.canvas(number));
            self.fold_block(body);
            match self.canvas.take().map(|canvas| self.world.cells_of_picture(number, &canvas)) {
                Some(Err(fault)) => self.diagnostics.push(*fault),
                Some(Ok(cells)) if self.diagnostics.0.len() == faults => {
                    self.facts.world.set_picture(self.world, number, cells);
                    self.facts.raise(("painted", number));
                }
                _ => {}
            }
        }
        self.facts.changed |=
            self.facts.world.finish(self.world, &mut self.module.notes, &mut self.diagnostics.0);
    }
}
