//! Cuts texts into sections, settling conditionals and collecting equates on the way.

use std::cell::RefCell;
use std::sync::Arc;

use super::cursor::{Cursor, Parsed, qualify};
use super::signature::signature;
use crate::table::within;
use crate::{Error, Expr, Hook, Kind, Line, Origin, Section, Symbol, Symbols};

const DEFAULT_ORDER: i32 = 50;
const DIRECTIVES: [&str; 9] =
    ["if", "else", "endif", "entry", "org", "routine", "data", "variable", "hook"];

#[derive(Clone, Copy, Debug)]
pub(super) struct SourceLine<'a> {
    pub number: u32,
    pub text: &'a str,
}

/// A section whose body is still text.
#[derive(Clone, Debug)]
pub struct Draft<'a> {
    /// All but the body.
    pub header: Section,
    /// The labels that the body defines.
    pub labels: Vec<Symbol>,
    pub(super) lines: Vec<SourceLine<'a>>,
    /// Local labels belong to the last global one rather than to the section.
    pub(super) is_flat: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Outline<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub equates: Symbols,
}

/// The label that stands for `$` in the equate `name`.
pub(super) fn place_of_equate(name: &Symbol) -> Symbol {
    format!("{}.here", name.as_str()).into()
}

impl<'a> Outline<'a> {
    /// Reads `(file name, text)` pairs. The `constants` win over equates of the same name.
    pub fn read(files: &[(&str, &'a str)], constants: &Symbols) -> Result<Self, Error> {
        let mut known = constants.clone();
        loop {
            let mut outline = Self { drafts: Vec::new(), equates: known.clone() };
            let mut assumed_zero = Vec::new();
            for &(file, text) in files {
                assumed_zero.extend(Reader::new(&mut outline, &known, file, false).read(text)?);
            }
            // An `if` may test an equate that only a later line defines.
            assumed_zero.retain(|name| outline.equates.definition(name.as_str()).is_some());
            if assumed_zero.is_empty() {
                return Ok(outline);
            }
            for name in assumed_zero {
                let value = outline.equates.evaluate(&name.clone().into(), 0);
                known.define(name, value.unwrap_or(0));
            }
        }
    }

    pub(crate) fn flat(file: &str, text: &'a str) -> Result<Self, Error> {
        let (mut outline, constants) = (Self::default(), Symbols::default());
        let mut reader = Reader::new(&mut outline, &constants, file, true);
        reader.open_at(0);
        reader.read(text)?;
        Ok(outline)
    }
}

struct Reader<'a, 'r> {
    outline: &'r mut Outline<'a>,
    constants: &'r Symbols,
    at: Origin,
    is_flat: bool,
    /// What local names are local to; none before the file's first section.
    scope: Option<Symbol>,
    /// Whether the branch being read holds, for each open `if`.
    branches: Vec<bool>,
    assumed_zero: RefCell<Vec<Symbol>>,
}

impl<'a, 'r> Reader<'a, 'r> {
    fn new(outline: &'r mut Outline<'a>, constants: &'r Symbols, file: &str, flat: bool) -> Self {
        let at = Origin { file: Arc::from(file), line: 0 };
        Self {
            outline,
            constants,
            at,
            is_flat: flat,
            scope: None,
            branches: Vec::new(),
            assumed_zero: RefCell::default(),
        }
    }

    /// Gives the names that conditionals took for zero.
    fn read(mut self, text: &'a str) -> Result<Vec<Symbol>, Error> {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = &text[std::mem::replace(&mut start, end + 1)..end];
            self.at.line += u32::from(end < text.len() || !line.is_empty());
            self.line(line.strip_suffix('\r').unwrap_or(line)).map_err(|why| self.at.error(why))?;
        }
        if self.branches.is_empty() {
            Ok(self.assumed_zero.into_inner())
        } else {
            Err(self.at.error("`if` lacks its `endif`"))
        }
    }

    fn line(&mut self, text: &'a str) -> Parsed<()> {
        let mut ahead = Cursor::new(text, "");
        if ahead.at_end() {
            return Ok(());
        }
        // Most lines are instructions, which wait until their section is wanted.
        if !DIRECTIVES.contains(&ahead.word()) && !ahead.eat(":") && !ahead.eat("equ") {
            return if self.branches.contains(&false) { Ok(()) } else { self.keep(text).map(drop) };
        }
        let scope = self.scope.clone();
        let scope = scope.as_ref().map_or("", Symbol::as_str);
        let mut cursor = Cursor::new(text, scope);
        let word = cursor.word();
        let is_label = cursor.eat(":");
        match word {
            "if" => {
                let test = cursor.expression()?;
                let zero = |name: &Symbol| {
                    self.assumed_zero.borrow_mut().push(name.clone());
                    Some(0)
                };
                let value = self.outline.equates.evaluate_with(&test, 0, &zero, 0)?;
                self.branches.push(value != 0);
            }
            "else" => *self.branches.last_mut().ok_or("`else` has no `if`")? ^= true,
            "endif" => _ = self.branches.pop().ok_or("`endif` has no `if`")?,
            _ if self.branches.contains(&false) => return Ok(()),
            _ if cursor.eat("equ") => self.equate(qualify(scope, word), &mut cursor, text)?,
            _ if is_label => return self.label(qualify(scope, word), word, text),
            "entry" => self.label(signature(&mut cursor)?.name, word, text)?,
            "org" if self.is_flat => {
                let address = self.constant(&mut cursor, 0)?;
                self.open_at(address);
            }
            "routine" | "data" | "variable" | "hook" if !self.is_flat => {
                let header = self.header(word, &mut cursor)?;
                self.open(header);
            }
            _ => return self.keep(text).map(|_| ()),
        }
        cursor.end()
    }

    fn keep(&mut self, text: &'a str) -> Parsed<&mut Draft<'a>> {
        let draft = self.outline.drafts.last_mut().filter(|_| self.scope.is_some());
        let draft = draft.ok_or("expected `routine`, `data`, `variable` or `hook` first")?;
        draft.lines.push(SourceLine { number: self.at.line, text });
        Ok(draft)
    }

    fn label(&mut self, name: Symbol, word: &str, text: &'a str) -> Parsed<()> {
        if self.is_flat && !word.starts_with('.') {
            self.scope = Some(name.clone());
        }
        self.keep(text).map(|draft| draft.labels.push(name))
    }

    fn equate(&mut self, name: Symbol, cursor: &mut Cursor, text: &'a str) -> Parsed<()> {
        let written = cursor.expression()?;
        let place = || place_of_equate(&name);
        let value = written.replace(&mut |part| (*part == Expr::Here).then(|| place().into()));
        if value != written {
            self.keep(text)?.labels.push(place());
        }
        if self.constants.definition(name.as_str()).is_some() {
            return Ok(());
        }
        match self.outline.equates.define(name.clone(), value.clone()) {
            Some(earlier) if earlier != value => Err(format!("`{name}` is already {earlier}")),
            _ => Ok(()),
        }
    }

    fn constant(&self, cursor: &mut Cursor, least: i32) -> Parsed<u16> {
        let value = self.outline.equates.evaluate(&cursor.expression()?, 0)?;
        within(value, least..=0xFFFF).map(|value| value as u16)
    }

    fn open_at(&mut self, address: u16) {
        let header = Section::new(format!("org {address:04X}h"), Kind::Code, Vec::new());
        self.open(Section { address: Some(address), ..header });
    }

    fn open(&mut self, mut header: Section) {
        header.origin = Some(self.at.clone());
        self.scope = Some(header.name.clone());
        let is_flat = self.is_flat;
        self.outline.drafts.push(Draft { header, labels: Vec::new(), lines: Vec::new(), is_flat });
    }

    fn header(&self, word: &str, cursor: &mut Cursor) -> Parsed<Section> {
        let mut section = match word {
            "routine" => Section::new(signature(cursor)?.name, Kind::Code, Vec::new()),
            "data" => Section::new(cursor.name()?, Kind::Data, Vec::new()),
            "hook" => return self.hook(cursor),
            _ => Section::new(cursor.name()?, Kind::Variable, Vec::new()),
        };
        loop {
            if cursor.eat("align") {
                section.align = self.constant(cursor, 1)?;
            } else if cursor.eat("at") {
                section.address = Some(self.constant(cursor, 0)?);
            } else if cursor.eat("within_page") {
                section.within_page = true;
            } else if word == "data" && cursor.eat("far") {
                section.far = true;
            } else if word == "variable" && section.lines.is_empty() && !cursor.at_end() {
                section.push(Line::Space { size: cursor.expression()?, fill: 0 });
            } else {
                return Ok(section);
            }
        }
    }

    fn hook(&self, cursor: &mut Cursor) -> Parsed<Section> {
        let point = cursor.name()?;
        let when = cursor.eat("when").then(|| cursor.name()).transpose()?;
        let order = match cursor.eat("order") {
            true => self.constant(cursor, 0)?.into(),
            false => DEFAULT_ORDER,
        };
        let stem = format!("{}.{}", when.as_ref().map_or("on", Symbol::as_str), point.as_str());
        let is_namesake = |draft: &&Draft| matches!(&draft.header.kind, Kind::Hook(hook) if hook.point == point && hook.when == when);
        let name = match self.outline.drafts.iter().filter(is_namesake).count() {
            0 => format!("{stem}_hook"),
            earlier => format!("{stem}_hook{}", earlier + 1),
        };
        Ok(Section::new(name, Kind::Hook(Hook { point, when, order }), Vec::new()))
    }
}
