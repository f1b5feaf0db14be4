//! Tiles, sprites, blocks, fonts and pictures.

use msxc_assets::{
    Colour, Frame, Picture, SpriteSize, load_picture, load_sheet, pack_sprite, pack_tiles,
};
use msxc_source::{Diagnostic, Span};

use super::options::Options;
use super::{Imported, Importer, error, guess, rows};
use crate::program::Family;
use crate::value::Value;
use crate::world::Art;
use msxc_syntax::ast::{self, ArtKind, Expr, Name};

const MOST_FRAMES: usize = 127;
const MOST_CUTS: usize = 65_536;

/// Where the pixels are written, so that a fault can point at one.
enum Origin<'o> {
    File(&'o str, Span),
    Rows(Vec<Vec<Span>>),
    Copy,
}

impl Origin<'_> {
    fn blame(&self, fault: msxc_assets::Error, name: Span) -> Box<Diagnostic> {
        Box::new(match (self, fault.pixel) {
            (Self::File(path, span), _) => fault.in_file(path).at(*span),
            (Self::Rows(spans), Some((x, y))) => {
                fault.at(*spans.get(y).and_then(|row| row.get(x)).unwrap_or(&name))
            }
            _ => fault.at(name),
        })
    }
}

/// Evenly timed frames, among which those that last longer are repeated, and their period.
pub fn evenly_timed(frames: Vec<Frame>) -> (Vec<Picture>, u8) {
    let shortest = frames.iter().filter_map(|frame| frame.ticks).min().filter(|_| frames.len() > 1);
    let period = shortest.map_or(0, |ticks| ticks.clamp(1, 127));
    let repeats = |frame: &Frame| {
        (frame.ticks.unwrap_or(0) + period / 2).checked_div(period).unwrap_or(1).clamp(1, 16)
    };
    let even = frames.iter().flat_map(|frame| vec![frame.picture.clone(); repeats(frame).into()]);
    (even.collect(), period as u8)
}

fn untimed(pictures: Vec<Picture>) -> Vec<Frame> {
    pictures.into_iter().map(|picture| Frame { picture, ticks: None }).collect()
}

/// Refuses a frame that the video chip cannot show as `kind`.
fn check(kind: ArtKind, frame: &Picture, name: &Name, origin: &Origin) -> Imported<()> {
    let (width, height) = (frame.width(), frame.height());
    let in_cells = width % 8 == 0 && height % 8 == 0;
    let (fits, rule) = match kind {
        ArtKind::Sprite => {
            (width.max(height) <= 64, "a sprite is at most 64x64; a `block` may be larger")
        }
        ArtKind::Tile => (
            in_cells && width.max(height) <= 64,
            "each side of a tile is 8, 16, 24 and so on, up to 64",
        ),
        ArtKind::Font => ((width, height) == (8, 8), "a glyph is 8x8"),
        _ => (
            in_cells && width <= 256 && height <= 192,
            "each side of a block is a multiple of 8, and it fits the screen",
        ),
    };
    if !fits {
        let sheet = if matches!(origin, Origin::File(..)) {
            ". `size 16, 16` cuts a sheet into frames"
        } else {
            ""
        };
        return Err(error(
            name.span,
            format!("`{}` is {width}x{height} pixels", name.text),
            format!("{rule}{sheet}"),
        ));
    }
    let packed = match kind {
        ArtKind::Sprite => [frame, &frame.mirrored()]
            .into_iter()
            .try_for_each(|image| pack_sprite(image, SpriteSize::Large).map(drop)),
        _ => pack_tiles(frame).map(drop),
    };
    packed.map_err(|fault| origin.blame(fault, name.span))
}

impl Importer<'_, '_> {
    fn file(&self, (path, span): (&str, Span), options: &mut Options) -> Imported<Vec<Frame>> {
        let sheet = load_sheet(self.world.files, path).map_err(|fault| fault.at(span))?;
        let Some((wanted, span)) = options.text("tag", "walk")? else { return Ok(sheet.frames) };
        let Some(tag) = sheet.tags.iter().find(|tag| tag.name == wanted) else {
            let known = sheet.tags.iter().map(|tag| tag.name.as_str());
            return Err(error(
                span,
                format!("{path} has no tag {wanted:?}"),
                guess(wanted, known, "tags are made in Aseprite's timeline"),
            ));
        };
        Ok(tag.frames.iter().map(|&frame| sheet.frames[frame].clone()).collect())
    }

    fn earlier(&self, (name, span): (&str, Span)) -> Imported<Art> {
        let all = [Family::Tile, Family::Sprite, Family::Block]
            .map(|family| self.world.art(family))
            .concat();
        match all.iter().find(|art| art.name == name) {
            Some(&art) => Ok(art.clone()),
            None if self.declared.contains_key(name) => {
                Err(error(span, format!("`{name}` has no frames to copy"), "mend it first"))
            }
            None => {
                let hint = guess(
                    name,
                    all.iter().map(|art| art.name.as_str()),
                    "`like` copies a tile, a sprite or a block, but not itself",
                );
                Err(error(span, format!("there is no art named `{name}` to copy"), hint))
            }
        }
    }

    pub(super) fn art(&self, declared: &ast::Art, options: &mut Options) -> Imported<Art> {
        let name = &declared.name;
        let (file, like) = (options.text("from", "hero.png")?, options.name("like", "hero")?);
        let (ink, paper) = options.colours()?;
        let mut art = Art::still(&name.text, name.span, Picture::new(0, 0, Colour::TRANSPARENT));
        let (frames, origin) = match (file, like, rows::rows(declared).as_slice()) {
            (Some(file), None, []) => {
                let frames = self.file(file, options)?;
                art.ink = frames[0].picture.colours().first().copied().unwrap_or(art.ink);
                (frames, Origin::File(file.0, file.1))
            }
            (None, Some(like), []) => {
                art = Art { name: art.name, span: art.span, ..self.earlier(like)? };
                (untimed(std::mem::take(&mut art.frames)), Origin::Copy)
            }
            (None, None, rows @ [_, ..]) => {
                (art.ink, art.paper) = (ink.unwrap_or(art.ink), paper.unwrap_or(art.paper));
                let drawing = rows::draw(
                    rows,
                    &self.legend(declared).collect::<Vec<_>>(),
                    (art.ink, art.paper),
                )?;
                let frames = drawing
                    .sheet
                    .cells(drawing.frame_width, rows.len())
                    .map_err(|fault| fault.at(name.span))?;
                (untimed(frames), Origin::Rows(drawing.spans))
            }
            _ => {
                let hint = "give it one of these: rows between `{` and `}`, `from \"FILE\"`, or `like NAME`";
                return Err(error(
                    name.span,
                    format!("`{}` needs one source of art", name.text),
                    hint,
                ));
            }
        };
        let mut frames = choose(cut(frames, declared, &origin, options)?, options)?;
        let (old_ink, old_paper) = (art.ink, art.paper);
        (art.ink, art.paper) = (ink.unwrap_or(old_ink), paper.unwrap_or(old_paper));
        let (mirrored, flipped) = (options.flag("mirrored"), options.flag("flipped"));
        for Frame { picture, .. } in &mut frames {
            *picture = picture.recoloured(|colour| match colour {
                _ if colour == old_ink => art.ink,
                _ if colour == old_paper => art.paper,
                _ => colour,
            });
            check(declared.kind, picture, name, &origin)?;
            if mirrored {
                *picture = picture.mirrored();
            }
            if flipped {
                *picture = picture.flipped();
            }
        }
        (art.frames, art.every) = match options.number("every", 0..=127)? {
            None if frames[0].ticks.is_some() => evenly_timed(frames),
            every => (
                frames.into_iter().map(|frame| frame.picture).collect(),
                every.map_or(art.every, |ticks| ticks as u8),
            ),
        };
        if art.frames.len() > MOST_FRAMES && declared.kind != ArtKind::Font {
            let message = format!(
                "`{}` has {} frames, and {MOST_FRAMES} is the most",
                name.text,
                art.frames.len()
            );
            return Err(error(name.span, message, "pick some with `frames 0, 1, 2`"));
        }
        art.every *= u8::from(art.frames.len() > 1);
        Ok(art)
    }

    pub(super) fn font(&mut self, declared: &ast::Art, options: &mut Options) -> Imported<Value> {
        let art = self.art(declared, options)?;
        let characters = options.first(Expr::as_text).unwrap_or_default();
        let (glyphs, count) = (art.frames.len(), characters.chars().count());
        if count == 0 || count > glyphs {
            let hint = format!("list one for each frame, in order: `font {} \"ABC\"`", art.name);
            return Err(error(
                art.span,
                format!(
                    "`{}` needs a frame for each character, and has {glyphs} for {count}",
                    art.name
                ),
                hint,
            ));
        }
        self.world.glyphs.extend(characters.chars().zip(art.frames));
        Ok(Value::Nothing)
    }

    pub(super) fn picture(&mut self, name: &Name, options: &[Expr]) -> Imported<Value> {
        let mut options = Options::new(options);
        let mut screen = Picture::new(256, 192, Colour::TRANSPARENT);
        // It is numbered even if faulty, as each picture's body is found by that number.
        self.world.pictures.push(Art::still(&name.text, name.span, screen.clone()));
        let file = options.text("from", "title.png")?;
        let (ink, paper) = options.colours()?;
        if let Some((path, span)) = file {
            let picture = load_picture(self.world.files, path).map_err(|fault| fault.at(span))?;
            if picture.width() > 256 || picture.height() > 192 {
                let message = format!("{path} is {}x{} pixels", picture.width(), picture.height());
                return Err(error(span, message, "a picture is at most the screen's 256x192"));
            }
            screen.paste(&picture, 0, 0);
            pack_tiles(&screen).map_err(|fault| fault.in_file(path).at(span))?;
        }
        options.finish()?;
        let paper = paper.or(ink).unwrap_or(Colour::TRANSPARENT);
        let number = self.world.pictures.len() - 1;
        self.world.pictures[number].frames[0] =
            screen.recoloured(|c| if c == Colour::TRANSPARENT { paper } else { c });
        Ok(Value::symbol(Family::Picture, number))
    }
}

/// Cuts each frame into those of the declared size.
fn cut(
    frames: Vec<Frame>,
    declared: &ast::Art,
    origin: &Origin,
    options: &mut Options,
) -> Imported<Vec<Frame>> {
    let (width, height) = (frames[0].picture.width(), frames[0].picture.height());
    let is_strip =
        matches!(origin, Origin::File(..)) && frames.len() == 1 && width.is_multiple_of(height);
    let [width, height] = match (options.numbers("size", 1..=256)?, declared.kind) {
        (Some((size, _)), _) => size,
        (None, ArtKind::Font) => [8, 8],
        (None, ArtKind::Sprite) if is_strip => [height, height],
        (None, _) => return Ok(frames),
    };
    let whole = &frames[0].picture;
    if frames.len() * (whole.width() / width) * (whole.height() / height) > MOST_CUTS {
        let message =
            format!("this cuts `{}` into more than {MOST_CUTS} frames", declared.name.text);
        return Err(error(declared.name.span, message, "use a smaller sheet, or a larger `size`"));
    }
    let mut cut = Vec::new();
    for Frame { picture, ticks } in frames {
        let cells = picture
            .cells(width, height)
            .map_err(|fault| origin.blame(fault, declared.name.span))?;
        cut.extend(cells.into_iter().map(|picture| Frame { picture, ticks }));
    }
    Ok(cut)
}

fn choose(frames: Vec<Frame>, options: &mut Options) -> Imported<Vec<Frame>> {
    let Some((numbers, span)) = options.list("frames") else { return Ok(frames) };
    let chosen: Option<Vec<_>> =
        numbers.iter().map(|&number| frames.get(number).cloned()).collect();
    chosen.filter(|chosen| !chosen.is_empty()).ok_or_else(|| {
        error(
            span,
            format!("`frames` needs numbers from 0 to {}", frames.len() - 1),
            "frames count from 0, in reading order",
        )
    })
}
