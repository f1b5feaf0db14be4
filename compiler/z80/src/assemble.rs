//! Sections into bytes. A section's size never depends on where it is put.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::table::{byte, within, word};
use crate::{Condition, Error, Expr, Instruction, Line, Outline, Reg8, Section, Symbol};

/// Equates nested deeper than this are taken for a cycle.
const DEEPEST_EQUATE: u32 = 32;
const LARGEST_SPACE: i32 = 1 << 21;

/// What names stand for: an address or number, or an expression over other names.
#[derive(Clone, Debug, Default)]
pub struct Symbols(FxHashMap<Symbol, Expr>);

impl Symbols {
    /// Gives back the definition that it replaces.
    pub fn define(&mut self, name: Symbol, value: impl Into<Expr>) -> Option<Expr> {
        self.0.insert(name, value.into())
    }

    pub fn definition(&self, name: &str) -> Option<&Expr> {
        self.0.get(name)
    }

    pub fn define_labels(&mut self, section: &Section, address: u16) {
        for (name, offset) in section.labels() {
            self.define(name.clone(), i32::from(address) + offset as i32);
        }
    }

    pub fn evaluate(&self, value: &Expr, here: i32) -> Result<i32, String> {
        self.evaluate_with(value, here, &|_| None, 0)
    }

    /// Names that are not defined here are asked of `others`.
    pub(crate) fn evaluate_with(
        &self,
        value: &Expr,
        here: i32,
        others: &dyn Fn(&Symbol) -> Option<i32>,
        depth: u32,
    ) -> Result<i32, String> {
        value.evaluate(here, &|name| match self.0.get(name) {
            Some(_) if depth == DEEPEST_EQUATE => Err(format!("`{name}` is defined by itself")),
            Some(value) => self.evaluate_with(value, here, others, depth + 1),
            None => others(name).ok_or_else(|| format!("`{name}` is not defined")),
        })
    }
}

impl Section {
    /// Lengthens the relative jumps that cannot reach, and works out the size of each `Space`.
    pub fn settle(&mut self, equates: &Symbols) -> Result<(), Error> {
        let mut spaces = Vec::new();
        for line in &self.lines {
            if let Line::Space { size, .. } = line {
                spaces.push(size.clone());
            }
        }
        loop {
            let labels = self.size_spaces(&spaces, equates)?;
            let far = self.far_jumps(&labels, equates);
            if far.is_empty() {
                return Ok(());
            }
            let mut far = far.into_iter().peekable();
            for (index, line) in std::mem::take(&mut self.lines).into_iter().enumerate() {
                match (far.next_if_eq(&index), line) {
                    (Some(_), Line::Instruction(Instruction::Jr(test, to))) => {
                        self.push(Instruction::Jp(test, to));
                    }
                    (Some(_), Line::Instruction(Instruction::Djnz(to))) => {
                        self.push(Instruction::Dec(Reg8::B.into()));
                        self.push(Instruction::Jp(Some(Condition::Nz), to));
                    }
                    (_, line) => self.lines.push(line),
                }
            }
        }
    }

    /// Gives each label's address, counted from the fixed address or else from zero.
    fn size_spaces(
        &mut self,
        spaces: &[Expr],
        equates: &Symbols,
    ) -> Result<FxHashMap<Symbol, i32>, Error> {
        let mut here = i32::from(self.address.unwrap_or(0));
        let mut labels = FxHashMap::from_iter([(self.name.clone(), here)]);
        let mut spaces = spaces.iter();
        for index in 0..self.lines.len() {
            if let Line::Space { fill, .. } = self.lines[index]
                && let Some(size) = spaces.next()
            {
                let size = equates
                    .evaluate_with(size, here, &|name| labels.get(name).copied(), 0)
                    .and_then(|size| within(size, 0..=LARGEST_SPACE))
                    .map_err(|why| self.error(format!("`ds {size}`: {why}")))?;
                self.lines[index] = Line::Space { size: size.into(), fill };
            } else if let Line::Label(name) = &self.lines[index]
                && labels.insert(name.clone(), here).is_some()
            {
                return Err(self.error(format!("`{name}` is defined twice")));
            }
            here = here.saturating_add_unsigned(self.lines[index].size());
        }
        Ok(labels)
    }

    fn far_jumps(&self, labels: &FxHashMap<Symbol, i32>, equates: &Symbols) -> Vec<usize> {
        let base = i32::from(self.address.unwrap_or(0));
        let reaches = |to: &Expr, here: i32| {
            let mut is_inside = false;
            to.for_each_leaf(&mut |leaf| {
                is_inside |= *leaf == Expr::Here
                    || leaf.as_symbol().is_some_and(|name| labels.contains_key(name));
            });
            let to = equates.evaluate_with(to, here, &|name| labels.get(name).copied(), 0);
            is_inside && to.is_ok_and(|to| (-126..=129).contains(&to.wrapping_sub(here)))
        };
        let is_far = |offset: u32, line: &Line| match line {
            Line::Instruction(Instruction::Jr(_, to) | Instruction::Djnz(to)) => {
                !reaches(to, base + offset as i32)
            }
            _ => false,
        };
        let lines = self.lines_with_offsets().enumerate();
        lines.filter(|&(_, (offset, line))| is_far(offset, line)).map(|(index, _)| index).collect()
    }

    /// The bytes of a settled section that stands at `address`.
    pub fn encode(&self, address: u16, symbols: &Symbols) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for line in &self.lines {
            let here = address.wrapping_add(bytes.len() as u16);
            encode_line(line, here, symbols, &mut bytes)
                .map_err(|why| self.error(format!("`{}`: {why}", line.to_string().trim())))?;
        }
        Ok(bytes)
    }
}

fn encode_line(
    line: &Line,
    here: u16,
    symbols: &Symbols,
    bytes: &mut Vec<u8>,
) -> Result<(), String> {
    let value_of = |value: &Expr| symbols.evaluate(value, here.into());
    match line {
        Line::Instruction(instruction) => instruction.encode(here, &value_of, bytes)?,
        Line::Raw(raw) => bytes.extend(raw),
        Line::Bytes(values) => {
            for value in values {
                bytes.push(byte(value_of(value)?)?);
            }
        }
        Line::Words(values) => {
            for value in values {
                bytes.extend(word(value_of(value)?));
            }
        }
        Line::Space { fill, .. } => bytes.resize(bytes.len() + line.size() as usize, *fill),
        Line::Label(_) | Line::Comment(_) | Line::Note(_) | Line::Hooks(_) => {}
    }
    Ok(())
}

/// A program assembled on its own.
#[derive(Clone, Debug)]
pub struct Image {
    /// The address of the first byte.
    pub origin: u16,
    pub bytes: Vec<u8>,
    pub labels: BTreeMap<Symbol, u16>,
}

/// Assembles a text without section headers. Each `org` moves forward, over zeros.
pub fn assemble(file: &str, text: &str) -> Result<Image, Error> {
    let Outline { drafts, equates } = Outline::flat(file, text)?;
    let mut symbols = equates.clone();
    let mut labels = BTreeMap::new();
    let mut sections = Vec::new();
    for draft in &drafts {
        let mut section = draft.parse(&equates)?;
        section.settle(&equates)?;
        let address = section.address.unwrap_or(0);
        for (name, offset) in section.labels().skip(1) {
            let at = address.wrapping_add(offset as u16);
            labels.insert(name.clone(), at);
            if symbols.define(name.clone(), at).is_some() {
                return Err(section.error(format!("`{name}` is defined twice")));
            }
        }
        if section.size() > 0 {
            sections.push((address, section));
        }
    }
    let origin = sections.first().map_or(0, |(address, _)| *address);
    let mut bytes = Vec::new();
    for (address, section) in &sections {
        if usize::from(*address) < usize::from(origin) + bytes.len() {
            return Err(section.error("earlier code reaches past this address"));
        }
        bytes.resize(usize::from(address - origin), 0);
        bytes.extend(section.encode(*address, &symbols)?);
    }
    Ok(Image { origin, bytes, labels })
}
