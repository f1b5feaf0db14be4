//! Evaluates a test's expressions against the machine as it stands.

use std::collections::BTreeMap;

use msxc_emu::{HEIGHT, Mode, Sprite, Video, WIDTH};
use msxc_ir::notes::{Meaning, Notes, Watch};
use msxc_source::{Diagnostic, Span, closest};

use super::value::Value;
use crate::ear::Ear;
use crate::program::Inspector;
use crate::script::{Expr, Operator, Term};
use crate::{Console, Program, Session};

const BUILT_IN_NAMES: [&str; 6] = ["true", "false", "sprites", "sounding", "mode", "frames"];
const FUNCTIONS: [(&str, &str); 8] = [
    ("count", "count(ACTOR)"),
    ("abs", "abs(N)"),
    ("peek", "peek(ADDRESS)"),
    ("vpeek", "vpeek(ADDRESS)"),
    ("tile", "tile(COLUMN, ROW)"),
    ("tiles", "tiles(NAME)"),
    ("pixel", "pixel(X, Y)"),
    ("sprite", "sprite(PLANE).x, or .y, .pattern or .colour"),
];
const ROWS: usize = HEIGHT / 8;

type Seen<T> = Result<T, Diagnostic>;

pub(super) struct Observer<'a> {
    program: &'a Program,
    notes: &'a Notes,
    console: &'a dyn Console,
    ear: &'a Ear,
    frames: u64,
    remembered: &'a BTreeMap<String, Value>,
    pub looked_at_screen: bool,
    /// What each part of the expression was found to be, when that is asked for.
    evidence: Option<Vec<(Span, String)>>,
}

fn unknown<'a>(
    span: Span,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let error = Diagnostic::error(span, format!("there is no {what} called `{name}`"));
    match closest(name, known) {
        Some(meant) => error.hint(format!("did you mean `{meant}`?")),
        None => error,
    }
}

impl<'a> Observer<'a> {
    pub fn new<C: Console>(
        session: &'a Session<C>,
        remembered: &'a BTreeMap<String, Value>,
    ) -> Self {
        Self {
            program: session.program,
            notes: &session.program.debug.program,
            console: &session.console,
            ear: &session.ear,
            frames: session.frames().saturating_sub(1),
            remembered,
            looked_at_screen: false,
            evidence: None,
        }
    }

    pub fn evidence(mut self, expr: &Expr) -> Vec<(Span, String)> {
        self.evidence = Some(Vec::new());
        self.value(expr).ok().and(self.evidence).unwrap_or_default()
    }

    pub fn truth(&mut self, expr: &Expr) -> Seen<bool> {
        match self.value(expr)? {
            Value::Truth(truth) => Ok(truth),
            _ => Err(Diagnostic::error(expr.span, "this is a number, where a condition is needed")
                .hint("compare it with something, as in `== 3`")),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Seen<f64> {
        as_number(&self.value(expr)?, expr.span)
    }

    /// A whole number below `end`.
    fn index(&mut self, expr: &Expr, end: usize) -> Seen<usize> {
        let number = self.number(expr)?.floor();
        if !(0.0..end as f64).contains(&number) {
            return Err(Diagnostic::error(
                expr.span,
                format!("this is {number}, and must be from 0 to {}", end - 1),
            ));
        }
        Ok(number as usize)
    }

    pub fn value(&mut self, expr: &Expr) -> Seen<Value> {
        let value = match &expr.term {
            Term::Number(number) => Value::Number(*number),
            Term::Name(name, indices) => self.named(name, indices, expr.span)?,
            Term::Call(name, arguments, field) => {
                self.call(name, arguments, field.as_deref(), expr.span)?
            }
            Term::Text(text, at) => Value::Truth(self.shows_text(text, at.as_deref())?),
            Term::Sprite(name, at) => {
                Value::Truth(self.shows_sprite(name, at.as_deref(), expr.span)?)
            }
            Term::Heard(notes) => Value::Truth(self.ear.has_heard(notes)),
            Term::Not(inner) => Value::Truth(!self.truth(inner)?),
            Term::Negate(inner) => Value::Number(0.0 - self.number(inner)?),
            Term::Binary(operator, sides) => self.binary(*operator, sides)?,
        };
        if let Some(mut evidence) = self.evidence.take() {
            evidence.extend(self.describe(&expr.term, &value).map(|words| (expr.span, words)));
            self.evidence = Some(evidence);
        }
        Ok(value)
    }

    fn describe(&mut self, term: &Term, value: &Value) -> Option<String> {
        match term {
            Term::Name(name, _) if name == "true" || name == "false" => None,
            Term::Name(..) | Term::Call(..) => Some(format!("is {}", value.describe(self.notes))),
            Term::Heard(_) => Some(self.ear.to_string()),
            Term::Text(text, _) => Some(match self.find_text(text).first() {
                Some((column, row)) => format!("is on the screen at {column}, {row}"),
                None => "is not on the screen".to_owned(),
            }),
            Term::Sprite(name, _) => Some(match self.sprites_named(name).first() {
                Some(sprite) => format!("is on the screen at {}, {}", sprite.x, sprite.y),
                None => "is not on the screen".to_owned(),
            }),
            _ => None,
        }
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Seen<Value> {
        let (a, b) = match operator {
            // Both sides are looked at, so that a misspelt name never hides behind the other.
            Operator::And => return Ok(Value::Truth(self.truth(left)? & self.truth(right)?)),
            Operator::Or => return Ok(Value::Truth(self.truth(left)? | self.truth(right)?)),
            Operator::Equal | Operator::NotEqual => {
                let value = self.value(left)?;
                return Ok(Value::Truth(
                    self.equals(&value, right)? == (operator == Operator::Equal),
                ));
            }
            _ => (self.number(left)?, self.number(right)?),
        };
        Ok(match operator {
            Operator::Less => Value::Truth(a < b),
            Operator::AtMost => Value::Truth(a <= b),
            Operator::Greater => Value::Truth(a > b),
            Operator::AtLeast => Value::Truth(a >= b),
            Operator::Add => Value::Number(a + b),
            Operator::Subtract => Value::Number(a - b),
            Operator::Multiply => Value::Number(a * b),
            _ if b == 0.0 => return Err(Diagnostic::error(right.span, "division by zero")),
            Operator::Divide => Value::Number(a / b),
            _ => Value::Number(a.rem_euclid(b)),
        })
    }

    /// A bare name is first taken for a tile, a colour or whatever else `value` is.
    fn equals(&mut self, value: &Value, other: &Expr) -> Seen<bool> {
        if let Term::Name(name, indices) = &other.term
            && indices.is_empty()
        {
            if let Some(is_named) = value.is_named(name, self.notes) {
                return Ok(is_named);
            }
            let names = value.names(self.notes);
            if !names.is_empty() && self.named(name, &[], other.span).is_err() {
                return Err(unknown(
                    other.span,
                    "such value",
                    name,
                    names.into_iter().map(|(name, _)| name),
                ));
            }
        }
        match (value, self.value(other)?) {
            (Value::Truth(a), Value::Truth(b)) => Ok(*a == b),
            (Value::Truth(_), _) => Err(Diagnostic::error(
                other.span,
                "this is a number, and the other side is true or false",
            )),
            (_, b) => Ok(value.as_number() == Some(as_number(&b, other.span)?)),
        }
    }

    fn named(&mut self, name: &str, indices: &[Expr], span: Span) -> Seen<Value> {
        let watch = self.notes.watches.iter().find(|watch| watch.name == name);
        let value = match (self.remembered.get(name), watch, name) {
            (Some(value), ..) => value.clone(),
            (_, Some(watch), _) => return self.watched(watch, indices, span),
            (.., "true" | "false") => Value::Truth(name == "true"),
            (.., "sprites") => Value::Number(self.visible_sprites().len() as f64),
            (.., "sounding") => Value::Truth(
                self.console.sound().channels().iter().any(|channel| channel.is_audible()),
            ),
            (.., "mode") => Value::Number((self.console.video().mode() as u8).into()),
            (.., "frames") => Value::Number(self.frames as f64),
            _ => {
                let watched = self.notes.watches.iter().map(|watch| watch.name.as_str());
                let known = watched.chain(self.remembered.keys().map(String::as_str));
                let error = unknown(span, "variable", name, known.chain(BUILT_IN_NAMES));
                return Err(match error.hint {
                    None if self.notes.watches.is_empty() => error.hint("only a game's variables can be read: test a listing or a ROM by its screen and sound"),
                    _ => error,
                });
            }
        };
        match indices.first() {
            Some(index) => Err(Diagnostic::error(index.span, format!("`{name}` is not an array"))),
            None => Ok(value),
        }
    }

    fn watched(&mut self, watch: &Watch, indices: &[Expr], span: Span) -> Seen<Value> {
        if indices.len() != watch.lengths.len() {
            let needed = match watch.lengths.len() {
                0 => "no index".to_owned(),
                1 => "one index, such as `[0]`".to_owned(),
                count => format!("{count} indices"),
            };
            return Err(Diagnostic::error(span, format!("`{}` takes {needed}", watch.name)));
        }
        let mut element = 0;
        for (index, &length) in indices.iter().zip(&watch.lengths) {
            element = element * length + self.index(index, length as usize)? as u32;
        }
        self.element(watch, element, span)
    }

    /// How many actors of a kind are alive.
    fn count(&self, kind: &str, span: Span) -> Seen<Value> {
        let kinds = || {
            let watches = self.notes.watches.iter();
            watches.filter_map(|watch| Some((watch.name.strip_suffix(".alive")?, watch)))
        };
        let (_, alive) = (kinds().find(|(name, _)| *name == kind))
            .ok_or_else(|| unknown(span, "actor", kind, kinds().map(|(name, _)| name)))?;
        let mut count = 0.0;
        for slot in 0..alive.lengths.iter().product() {
            count += f64::from(self.element(alive, slot, span)? == Value::Truth(true));
        }
        Ok(Value::Number(count))
    }

    fn element(&self, watch: &Watch, element: u32, span: Span) -> Seen<Value> {
        let inspector = Inspector::new(self.program, self.console);
        let raw = self.program.debug.read(watch, element, &inspector).ok_or_else(|| {
            let why = "is not kept in the ROM, as the game does not need it";
            Diagnostic::error(span, format!("`{}` {why}", watch.name))
        })?;
        Ok(match &watch.meaning {
            Meaning::Number { fraction_bits, .. } => {
                Value::Number(raw as f64 / f64::from(*fraction_bits).exp2())
            }
            Meaning::Boolean => Value::Truth(raw != 0),
            Meaning::Choice(names) => Value::Choice(raw as usize, names.clone()),
        })
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Expr],
        field: Option<&str>,
        span: Span,
    ) -> Seen<Value> {
        Ok(match (name, arguments, field) {
            ("abs", [number], None) => Value::Number(self.number(number)?.abs()),
            ("count", [Expr { term: Term::Name(kind, indices), span }], None)
                if indices.is_empty() =>
            {
                self.count(kind, *span)?
            }
            ("peek", [address], None) => {
                Value::Number(self.console.peek(self.index(address, 1 << 16)? as u16).into())
            }
            ("vpeek", [address], None) => {
                Value::Number(self.screen().vram[self.index(address, 1 << 14)?].into())
            }
            ("tile", [column, row], None) => {
                let columns = self.screen().columns();
                Value::Tile(
                    self.screen().names()
                        [self.index(column, columns)? + self.index(row, ROWS)? * columns],
                )
            }
            ("tiles", [tile], None) => {
                let mut cells = BTreeMap::new();
                self.screen()
                    .names()
                    .iter()
                    .for_each(|&name| *cells.entry(name).or_insert(0.0) += 1.0);
                let evidence = self.evidence.take();
                let mut count = 0.0;
                for (name, cells) in cells {
                    count += if self.equals(&Value::Tile(name), tile)? { cells } else { 0.0 };
                }
                self.evidence = evidence;
                Value::Number(count)
            }
            ("pixel", [x, y], None) => Value::Colour(
                self.screen().picture().pixel(self.index(x, WIDTH)?, self.index(y, HEIGHT)?),
            ),
            ("sprite", [plane], Some(field @ ("x" | "y" | "pattern" | "colour" | "color"))) => {
                let sprite = self.screen().sprite(self.index(plane, 32)? as u8);
                match field {
                    "x" => Value::Number(sprite.x.into()),
                    "y" => Value::Number(sprite.y.into()),
                    "pattern" => Value::SpritePattern(sprite.pattern),
                    _ => Value::Colour(sprite.colour),
                }
            }
            _ => {
                return Err(match FUNCTIONS.iter().find(|(known, _)| *known == name) {
                    Some((_, form)) => Diagnostic::error(span, format!("this is written {form}")),
                    None => unknown(span, "function", name, FUNCTIONS.map(|(name, _)| name)),
                });
            }
        })
    }

    fn screen(&mut self) -> &'a Video {
        self.looked_at_screen = true;
        self.console.video()
    }

    fn shows_text(&mut self, text: &str, at: Option<&[Expr; 2]>) -> Seen<bool> {
        let found = self.find_text(text);
        let Some([column, row]) = at else { return Ok(!found.is_empty()) };
        let columns = self.screen().columns();
        Ok(found.contains(&(self.index(column, columns)?, self.index(row, ROWS)?)))
    }

    /// The columns and rows where it starts.
    fn find_text(&mut self, text: &str) -> Vec<(usize, usize)> {
        let (video, glyphs) = (self.screen(), &self.notes.glyphs);
        let letters: Vec<char> = text.chars().collect();
        // In a listing's graphics modes the names only number the cells.
        let has_text = !glyphs.is_empty()
            || self.program.budget.is_none()
            || matches!(video.mode(), Mode::Text | Mode::Tiles);
        if letters.is_empty() || !video.is_enabled() || !has_text {
            return Vec::new();
        }
        let shows = |(&name, &letter): (&u8, &char)| match glyphs.is_empty() {
            true => char::from(name) == letter && letter.is_ascii(),
            false => glyphs.contains(&(name, letter)),
        };
        let mut found = Vec::new();
        for (row, names) in video.names().chunks(video.columns()).enumerate() {
            let runs = names.windows(letters.len()).enumerate();
            found.extend(
                runs.filter(|(_, run)| run.iter().zip(&letters).all(shows))
                    .map(|(column, _)| (column, row)),
            );
        }
        found
    }

    fn visible_sprites(&mut self) -> Vec<Sprite> {
        let size = self.screen().sprite_size();
        let is_visible = |sprite: &Sprite| {
            sprite.colour != 0 && sprite.x > -size && (1 - size..HEIGHT as i16).contains(&sprite.y)
        };
        self.screen().sprites().filter(is_visible).collect()
    }

    fn sprites_named(&mut self, name: &str) -> Vec<Sprite> {
        let mut sprites = self.visible_sprites();
        sprites.retain(|sprite| {
            Value::SpritePattern(sprite.pattern).is_named(name, self.notes) == Some(true)
        });
        sprites
    }

    fn shows_sprite(&mut self, name: &str, at: Option<&[Expr; 2]>, span: Span) -> Seen<bool> {
        let known = self.notes.sprites.iter().map(|(name, _)| name.as_str());
        if !known.clone().any(|known| known == name) {
            return Err(unknown(span, "sprite", name, known));
        }
        let found = self.sprites_named(name);
        let Some([x, y]) = at else { return Ok(!found.is_empty()) };
        let place = (self.number(x)?.floor(), self.number(y)?.floor());
        Ok(found.iter().any(|sprite| (sprite.x.into(), sprite.y.into()) == place))
    }
}

fn as_number(value: &Value, span: Span) -> Seen<f64> {
    value
        .as_number()
        .ok_or_else(|| Diagnostic::error(span, "this is true or false, where a number is needed"))
}
