//! Statements and expressions as they are written.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use msxc_decimal::Decimal;

use super::keyword::Keyword;
use crate::fault::Fault;

/// In order of precision, for numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Integer,
    Single,
    Double,
    Text,
}

impl Kind {
    pub fn suffix(self) -> char {
        ['%', '!', '#', '$'][self as usize]
    }

    pub fn of_suffix(byte: u8) -> Option<Self> {
        let all = [Self::Integer, Self::Single, Self::Double, Self::Text];
        all.into_iter().find(|kind| kind.suffix() == char::from(byte))
    }
}

/// The two characters of a name that count; the second may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    pub letters: [u8; 2],
    pub suffix: Option<Kind>,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letters = self.letters.into_iter().filter(|&letter| letter != 0).map(char::from);
        f.write_str(&letters.chain(self.suffix.map(Kind::suffix)).collect::<String>())
    }
}

/// A variable, or with subscripts an element.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub name: Name,
    pub subscripts: Vec<Expr>,
}

/// The outcomes of a comparison that make it true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Relation {
    pub const LESS: Self = Self { less: true, equal: false, greater: false };
    pub const EQUAL: Self = Self { less: false, equal: true, greater: false };
    pub const GREATER: Self = Self::LESS.swapped();
    pub const UNEQUAL: Self = Self::EQUAL.negated();
    pub const AT_MOST: Self = Self::GREATER.negated();
    pub const AT_LEAST: Self = Self::LESS.negated();

    pub const fn negated(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater }
    }

    /// The same question with its operands exchanged.
    pub const fn swapped(self) -> Self {
        Self { less: self.greater, equal: self.equal, greater: self.less }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Power,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Add,
    Subtract,
    Compare(Relation),
    And,
    Or,
    Xor,
    Eqv,
    Imp,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Decimal, Kind),
    TooLarge,
    Text(Vec<u8>),
    Variable(Reference),
    Parenthesised(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Builtin(Keyword, Vec<Expr>),
    Fn(Name, Vec<Expr>),
    Usr(u8, Box<Expr>),
    Point(Box<Point>),
    Varptr(Reference),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub relative: bool,
    pub x: Expr,
    pub y: Expr,
}

/// Arguments between commas, any of which may be left out.
pub type Arguments = Vec<Option<Expr>>;

#[derive(Clone, Debug, PartialEq)]
pub enum PrintItem {
    Value(Expr),
    Tab(Expr),
    Spaces(Expr),
    Using(Expr),
    Comma,
    Semicolon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    Key,
    Stop,
    Sprite,
    Strig,
    Interval,
}

impl Trap {
    /// The runtime's numbers for the traps of this kind.
    pub fn numbers(self) -> Range<u8> {
        match self {
            Self::Key => 0..10,
            Self::Stop => 10..11,
            Self::Sprite => 11..12,
            Self::Strig => 12..17,
            Self::Interval => 17..18,
        }
    }

    /// What a listing calls the first of them.
    pub fn first_index(self) -> u8 {
        (self == Self::Key).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Again,
    Next,
    Line(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Outline,
    Filled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Memory,
    MemoryAndRun,
    Video,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Remark(Vec<u8>),
    Data(Vec<u8>),
    If(Expr),
    Else,
    Goto(u16),
    Gosub(u16),
    Return(Option<u16>),
    On {
        selector: Expr,
        calls: bool,
        lines: Vec<u16>,
    },
    For {
        counter: Name,
        start: Expr,
        limit: Expr,
        step: Option<Expr>,
    },
    Next(Option<Name>),
    Run(Option<u16>),
    OnError(u16),
    Resume(Resume),
    OnTrap {
        trap: Trap,
        period: Option<Expr>,
        lines: Vec<Option<u16>>,
    },
    /// `switch` is `ON`, `OFF` or `STOP`.
    SwitchTrap {
        trap: Trap,
        index: Option<Expr>,
        switch: Keyword,
    },
    Let(Reference, Expr),
    /// `MID$(target, start, length) = value`
    Replace {
        target: Reference,
        start: Expr,
        length: Option<Expr>,
        value: Expr,
    },
    Swap(Reference, Reference),
    Dim(Vec<Reference>),
    Erase(Vec<Name>),
    DefType(Kind, Vec<RangeInclusive<u8>>),
    DefFn(Definition),
    DefUsr(u8, Expr),
    Read(Vec<Reference>),
    Restore(Option<u16>),
    Print {
        file: Option<Expr>,
        items: Vec<PrintItem>,
    },
    Input {
        prompt: Option<Vec<u8>>,
        targets: Vec<Reference>,
    },
    LineInput {
        prompt: Option<Vec<u8>>,
        target: Reference,
    },
    Open {
        name: Expr,
        mode: u8,
        file: Expr,
    },
    Bload {
        name: Expr,
        destination: Destination,
        offset: Option<Expr>,
    },
    /// A keyword and its arguments, or an assignment such as `VDP(1)=2` with the value last.
    Command(Keyword, Arguments),
    /// `KEY` or `MOTOR`, and then `ON`, `OFF` or `LIST`.
    Switch(Keyword, Keyword),
    /// `PSET`, `PRESET`, `PAINT` or `CIRCLE`.
    Plot(Keyword, Point, Arguments),
    Line {
        from: Option<Point>,
        to: Point,
        colour: Option<Expr>,
        shape: Shape,
    },
    PutSprite {
        plane: Expr,
        position: Option<Point>,
        looks: Arguments,
    },
    Turbo(bool),
    /// A mistake, which stops the program if it is reached.
    Fail(Fault),
    /// Something that a cartridge for an MSX1 cannot do: its name and the reason.
    Refused(String, &'static str),
}

impl Statement {
    /// The line numbers that it names.
    pub fn lines(&self) -> Vec<u16> {
        match self {
            Self::OnError(0) => Vec::new(),
            Self::Goto(line)
            | Self::Gosub(line)
            | Self::OnError(line)
            | Self::Resume(Resume::Line(line))
            | Self::Return(Some(line))
            | Self::Run(Some(line))
            | Self::Restore(Some(line)) => vec![*line],
            Self::On { lines, .. } => lines.clone(),
            Self::OnTrap { lines, .. } => lines.iter().flatten().copied().collect(),
            _ => Vec::new(),
        }
    }
}
