//! The lines of one section.

use super::cursor::{Cursor, Parsed, qualify};
use super::instruction::instruction;
use super::outline::{Draft, SourceLine, place_of_equate};
use crate::table::{byte, within};
use crate::{Error, Expr, Line, Origin, Section, Symbol, Symbols};

const MOST_LINES: usize = 1 << 17;
const DEEPEST_REPETITION: usize = 8;

/// An open `rept`.
struct Repetition {
    first_line: usize,
    count: i32,
    counter: Option<Symbol>,
}

struct Body<'a> {
    equates: &'a Symbols,
    lines: Vec<Line>,
    repetitions: Vec<Repetition>,
}

impl Draft<'_> {
    pub fn parse(&self, equates: &Symbols) -> Result<Section, Error> {
        let mut section = self.header.clone();
        let lines = std::mem::take(&mut section.lines);
        let mut body = Body { equates, lines, repetitions: Vec::new() };
        let mut scope = self.header.name.as_str();
        for &SourceLine { number, text } in &self.lines {
            let mut ahead = Cursor::new(text, "");
            let word = ahead.word();
            if self.is_flat && !word.starts_with('.') && ahead.eat(":") && !ahead.eat("equ") {
                scope = word;
            }
            body.line(text, scope).map_err(|message| {
                let origin = section.origin.clone().map(|at| Origin { line: number, ..at });
                Error { origin, message }
            })?;
        }
        if !body.repetitions.is_empty() {
            return Err(section.error("`rept` lacks its `endm`"));
        }
        Ok(Section { lines: body.lines, ..section })
    }
}

impl Body<'_> {
    fn line(&mut self, text: &str, scope: &str) -> Parsed<()> {
        let mut cursor = Cursor::new(text, scope);
        let mut word = cursor.word();
        let is_label = cursor.eat(":");
        if cursor.eat("equ") {
            self.lines.push(Line::Label(place_of_equate(&qualify(scope, word))));
            return Ok(());
        }
        if is_label {
            self.lines.push(Line::Label(qualify(scope, word)));
            if cursor.at_end() {
                return Ok(());
            }
            word = cursor.word();
        }
        let line = match word {
            "entry" => return cursor.name().map(|name| self.lines.push(Line::Label(name))),
            "rept" => return self.open_repetition(&mut cursor),
            "endm" => return self.repeat().and(cursor.end()),
            "hooks" => Line::Hooks(cursor.name()?),
            "db" => Line::Bytes(values(&mut cursor)?),
            "dw" => Line::Words(values(&mut cursor)?),
            "ds" => {
                let size = cursor.expression()?;
                let fill = if cursor.eat(",") { byte(self.constant(&mut cursor)?)? } else { 0 };
                Line::Space { size, fill }
            }
            _ => instruction(word, &mut cursor)?.into(),
        };
        self.lines.push(line);
        cursor.end()
    }

    fn constant(&self, cursor: &mut Cursor) -> Parsed<i32> {
        self.equates.evaluate(&cursor.expression()?, 0)
    }

    fn open_repetition(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if self.repetitions.len() == DEEPEST_REPETITION {
            return Err(format!("`rept` nests at most {DEEPEST_REPETITION} deep"));
        }
        let count = within(self.constant(cursor)?, 0..=0xFFFF)?;
        let counter = cursor.eat(",").then(|| cursor.name()).transpose()?;
        self.repetitions.push(Repetition { first_line: self.lines.len(), count, counter });
        cursor.end()
    }

    /// Each copy gets labels of its own, and its number in place of the counter.
    fn repeat(&mut self) -> Parsed<()> {
        let Repetition { first_line, count, counter } =
            self.repetitions.pop().ok_or("`endm` has no `rept`")?;
        let pattern = self.lines.split_off(first_line);
        if first_line + pattern.len() * count as usize > MOST_LINES {
            return Err(format!("a section may have at most {MOST_LINES} lines"));
        }
        let is_label = |name: &Symbol| pattern.contains(&Line::Label(name.clone()));
        for copy in 0..count {
            let renamed = |name: &Symbol| Symbol::from(format!("{}.{copy}", name.as_str()));
            let mut substitute = |part: &Expr| match part.as_symbol()? {
                name if Some(name) == counter.as_ref() => Some(copy.into()),
                name => is_label(name).then(|| renamed(name).into()),
            };
            for mut line in pattern.iter().cloned() {
                if let Line::Label(name) = &mut line {
                    *name = renamed(name);
                }
                line.for_each_expression_mut(|value| *value = value.replace(&mut substitute));
                self.lines.push(line);
            }
        }
        Ok(())
    }
}

fn values(cursor: &mut Cursor) -> Parsed<Vec<Expr>> {
    let mut values = Vec::new();
    loop {
        let mut ahead = *cursor;
        match ahead.string().filter(|_| ahead.at_operand_end()) {
            Some(text) => {
                values.extend(text.bytes().map(Expr::from));
                *cursor = ahead;
            }
            None => values.push(cursor.expression()?),
        }
        if !cursor.eat(",") {
            return Ok(values);
        }
    }
}
