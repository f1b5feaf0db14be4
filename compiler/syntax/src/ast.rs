//! The syntax tree. Declarations and statements are one type, so that a misplaced one parses and
//! can be explained.

use msxc_source::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        let ExprKind::Text(parts) = &self.kind else { return None };
        match parts.as_slice() {
            [] => Some(""),
            [TextPart::Plain(text)] => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Integer(i64),
    /// In 256ths.
    Fraction(i64),
    Bool(bool),
    Character(char),
    Text(Vec<TextPart>),
    Name(String),
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `if a { b } else { c }`
    Choice(Box<[Expr; 3]>),
    List(Vec<Expr>),
    /// `[element for name in sequence]`
    Table(Box<Expr>, Name, Box<Sequence>),
    Spawn(Box<Spawn>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TextPart {
    Plain(String),
    /// `{value:05}`
    Hole {
        value: Expr,
        width: u8,
        zeros: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spawn {
    pub kind: Expr,
    pub place: Option<(Expr, Expr)>,
    pub fields: Vec<(Name, Expr)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOp {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    Is,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
        }
    }

    pub fn swapped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }
}

/// What a `for` goes through, or what an arm of a `match` accepts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sequence {
    Range { first: Expr, last: Expr, inclusive: bool, step: Option<Expr> },
    Of(Expr),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypeExpr {
    pub name: Name,
    pub lengths: Vec<Expr>,
}

pub type Block = Vec<Item>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    /// In the library: games may name it.
    pub public: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ItemKind {
    Title(Expr),
    Use(Expr),
    Art(Art),
    Legend(Vec<(Name, Name)>),
    Row(Name),
    Picture(Name, Vec<Expr>, Block),
    Sound(SoundDeclaration),
    Actor(Name, Option<Expr>, Block),
    Scene(Name, Block),
    State(Name, Block),
    Region(Name, Vec<Expr>),
    Enum(Name, Vec<Name>),
    Record(Name, Vec<Parameter>),
    Function(Function),
    Assembly(Function, Vec<Name>),
    Rule(Rule),
    Steer(Expr),
    Variable(Variable),
    Assign(Expr, Option<Arithmetic>, Expr),
    Do(Expr),
    If(Vec<(Expr, Block)>, Block),
    /// An arm with no patterns is the `else`.
    Match(Expr, Vec<(Vec<Sequence>, Block)>),
    While(Option<Expr>, Block),
    For(Name, Sequence, Block),
    Repeat(Expr, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Wait(Wait),
    Go(Expr),
}

/// Whether `test` holds for any of the statements, or of those inside them.
pub fn any_statement<'i>(
    items: impl IntoIterator<Item = &'i Item>,
    test: &dyn Fn(&ItemKind) -> bool,
) -> bool {
    items.into_iter().any(|item| match &item.kind {
        ItemKind::If(arms, otherwise) => {
            arms.iter().any(|(_, body)| any_statement(body, test)) || any_statement(otherwise, test)
        }
        ItemKind::Match(_, arms) => arms.iter().any(|(_, body)| any_statement(body, test)),
        ItemKind::While(_, body) | ItemKind::For(_, _, body) | ItemKind::Repeat(_, body) => {
            any_statement(body, test)
        }
        other => test(other),
    })
}

/// Whether any of the statements gives `name` a value.
pub fn assigns<'i>(items: impl IntoIterator<Item = &'i Item>, name: &str) -> bool {
    any_statement(
        items,
        &|kind| matches!(kind, ItemKind::Assign(target, ..) if target.as_name() == Some(name)),
    )
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wait {
    pub frozen: bool,
    pub until: bool,
    pub what: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArtKind {
    Tile,
    Sprite,
    Block,
    Map,
    Font,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Art {
    pub kind: ArtKind,
    pub name: Name,
    /// The words, numbers and texts after the name.
    pub options: Vec<Expr>,
    /// Rows and legends.
    pub body: Block,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoundDeclaration {
    pub music: bool,
    pub name: Name,
    pub options: Vec<Expr>,
    /// Each voice is written as one or more texts.
    pub voices: Vec<Vec<Expr>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: Name,
    pub inline: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeExpr>,
    pub body: Block,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub label: Option<Name>,
    pub name: Name,
    pub ty: Option<TypeExpr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binder {
    Const,
    Let,
    Var,
    /// Survives `restart`.
    Keep,
    /// Keeps its value between calls.
    Static,
    /// Every kind of actor has it.
    Field,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub binder: Binder,
    pub name: Name,
    pub ty: Option<TypeExpr>,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub trigger: Trigger,
    pub head: Span,
    pub body: Block,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Trigger {
    Meeting(Meeting),
    Spawned(Option<Name>),
    Condition(Expr),
    /// Every tick, or every so many.
    Every(Option<Expr>),
    After(Expr),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meeting {
    pub subject: Expr,
    pub verb: Verb,
    pub object: Expr,
    pub alias: Option<Name>,
    /// Written with `while`.
    pub lasting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Touches,
    Overlaps,
    Bumps,
    Leaves,
}
