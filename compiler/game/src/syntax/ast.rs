//! The syntax tree. Declarations and statements are one type, so that a misplaced one parses and
//! can be explained.

use msxc_source::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub enum TextPart {
    Plain(String),
    /// `{value:05}`
    Hole {
        value: Expr,
        width: u8,
        zeros: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Spawn {
    pub kind: Expr,
    pub place: Option<(Expr, Expr)>,
    pub fields: Vec<(Name, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    Is,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// What a `for` goes through, or what an arm of a `match` accepts.
#[derive(Clone, Debug)]
pub enum Sequence {
    Range { first: Expr, last: Expr, inclusive: bool, step: Option<Expr> },
    Of(Expr),
}

#[derive(Clone, Debug)]
pub struct TypeExpr {
    pub name: Name,
    pub lengths: Vec<Expr>,
}

pub type Block = Vec<Item>;

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    /// In the library: games may name it.
    pub public: bool,
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub struct Wait {
    pub frozen: bool,
    pub until: bool,
    pub what: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArtKind {
    Tile,
    Sprite,
    Block,
    Map,
    Font,
}

#[derive(Clone, Debug)]
pub struct Art {
    pub kind: ArtKind,
    pub name: Name,
    /// The words, numbers and texts after the name.
    pub options: Vec<Expr>,
    /// Rows and legends.
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct SoundDeclaration {
    pub music: bool,
    pub name: Name,
    pub options: Vec<Expr>,
    /// Each voice is written as one or more texts.
    pub voices: Vec<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub inline: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeExpr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub label: Option<Name>,
    pub name: Name,
    pub ty: Option<TypeExpr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Debug)]
pub struct Variable {
    pub binder: Binder,
    pub name: Name,
    pub ty: Option<TypeExpr>,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    pub head: Span,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Meeting(Meeting),
    Spawned(Option<Name>),
    Condition(Expr),
    /// Every tick, or every so many.
    Every(Option<Expr>),
    After(Expr),
}

#[derive(Clone, Debug)]
pub struct Meeting {
    pub subject: Expr,
    pub verb: Verb,
    pub object: Expr,
    pub alias: Option<Name>,
    /// Written with `while`.
    pub lasting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Touches,
    Overlaps,
    Bumps,
    Leaves,
}
