//! The unit of linking: a named run of code, data or RAM.

use crate::{Error, Expr, Instruction, Origin, Symbol};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Label(Symbol),
    Instruction(Instruction),
    Raw(Vec<u8>),
    Bytes(Vec<Expr>),
    Words(Vec<Expr>),
    Space {
        size: Expr,
        fill: u8,
    },
    Comment(String),
    /// Marks an address for the source map; the number means nothing here.
    Note(u32),
    /// Where the linker splices the hooks of this point.
    Hooks(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hook {
    pub point: Symbol,
    /// Spliced only when this is linked.
    pub when: Option<Symbol>,
    pub order: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Code,
    Data,
    /// RAM, which holds the section's contents when the program starts.
    Variable,
    Hook(Hook),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Also the label of its first byte.
    pub name: Symbol,
    pub kind: Kind,
    pub align: u16,
    /// All of its addresses must share their high byte.
    pub within_page: bool,
    pub address: Option<u16>,
    /// Data that may be put in a bank, in which case its name stands for a handle.
    pub far: bool,
    pub lines: Vec<Line>,
    pub origin: Option<Origin>,
}

impl Line {
    /// Of a `Space`, right once its section is settled.
    pub fn size(&self) -> u32 {
        match self {
            Self::Instruction(instruction) => instruction.size(),
            Self::Raw(bytes) => bytes.len() as u32,
            Self::Bytes(values) => values.len() as u32,
            Self::Words(values) => 2 * values.len() as u32,
            Self::Space { size, .. } => size.as_number().unwrap_or(0) as u32,
            Self::Label(_) | Self::Comment(_) | Self::Note(_) | Self::Hooks(_) => 0,
        }
    }

    pub fn as_instruction(&self) -> Option<&Instruction> {
        if let Self::Instruction(instruction) = self { Some(instruction) } else { None }
    }

    pub fn as_label(&self) -> Option<&Symbol> {
        if let Self::Label(name) = self { Some(name) } else { None }
    }

    pub fn for_each_expression<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match self {
            Self::Instruction(instruction) => instruction.expressions().for_each(visit),
            Self::Bytes(values) | Self::Words(values) => values.iter().for_each(visit),
            Self::Space { size, .. } => visit(size),
            _ => {}
        }
    }

    pub fn for_each_expression_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        match self {
            Self::Instruction(instruction) => instruction.expressions_mut().for_each(visit),
            Self::Bytes(values) | Self::Words(values) => values.iter_mut().for_each(visit),
            Self::Space { size, .. } => visit(size),
            _ => {}
        }
    }
}

impl From<Instruction> for Line {
    fn from(instruction: Instruction) -> Self {
        Self::Instruction(instruction)
    }
}

impl Section {
    pub fn new(name: impl Into<Symbol>, kind: Kind, lines: Vec<Line>) -> Self {
        let name = name.into();
        Self {
            name,
            kind,
            align: 1,
            within_page: false,
            address: None,
            far: false,
            lines,
            origin: None,
        }
    }

    /// RAM that starts as zeros.
    pub fn variable(name: impl Into<Symbol>, size: impl Into<Expr>) -> Self {
        Self::new(name, Kind::Variable, vec![Line::Space { size: size.into(), fill: 0 }])
    }

    pub fn push(&mut self, line: impl Into<Line>) {
        self.lines.push(line.into());
    }

    /// Final once the section is settled.
    pub fn size(&self) -> u32 {
        self.lines.iter().map(Line::size).sum()
    }

    pub fn lines_with_offsets(&self) -> impl Iterator<Item = (u32, &Line)> {
        self.lines.iter().scan(0, |next, line| {
            let offset = *next;
            *next += line.size();
            Some((offset, line))
        })
    }

    /// Its own name and every label in it, with their offsets.
    pub fn labels(&self) -> impl Iterator<Item = (&Symbol, u32)> {
        let inner = self.lines_with_offsets().filter_map(|(at, line)| Some((line.as_label()?, at)));
        std::iter::once((&self.name, 0)).chain(inner)
    }

    pub fn label_names(&self) -> impl Iterator<Item = &Symbol> {
        std::iter::once(&self.name).chain(self.lines.iter().filter_map(Line::as_label))
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.lines.iter().filter_map(Line::as_instruction)
    }

    pub fn for_each_reference<'a>(&'a self, mut visit: impl FnMut(&'a Symbol)) {
        for line in &self.lines {
            line.for_each_expression(|value| value.for_each_symbol(&mut visit));
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let message = format!("in `{}`: {message}", self.name.as_str());
        Error { origin: self.origin.clone(), message }
    }
}
