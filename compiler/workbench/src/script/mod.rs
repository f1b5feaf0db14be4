//! The play-test language: its tree and its parser.

mod lexer;
mod parser;

use msxc_emu::Key;
use msxc_source::{Diagnostic, Diagnostics, Sources, Span};

use crate::ear::Note;

pub const MAX_SCRIPT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The file that a `play` line names.
    pub program: Option<(String, Span)>,
    /// Played at the start of every test.
    pub opening: Vec<Step>,
    pub tests: Vec<Test>,
}

impl Script {
    pub fn allow_dropped_frames(&mut self) {
        self.opening
            .insert(0, Step { action: Action::Allow(Allowance::DroppedFrames), span: Span::NONE });
    }
}

#[derive(Clone, Debug)]
pub struct Test {
    /// Empty where the file is one test.
    pub name: String,
    pub span: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    Hold(Vec<Key>, Option<Wait>),
    /// No keys means all.
    Release(Vec<Key>),
    /// Each set of keys in turn.
    Tap(Vec<Vec<Key>>),
    Wait(Wait),
    Expect(Expr, Option<Duration>),
    Snapshot(String),
    Listen,
    Let(String, Expr),
    Repeat(Expr, Vec<Step>),
    RepeatUntil(Expr, Option<Duration>, Vec<Step>),
    If(Expr, Vec<Step>, Vec<Step>),
    Allow(Allowance),
}

/// A check that a test may turn off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    DroppedFrames,
    UninitialisedReads,
    FastVram,
}

#[derive(Clone, Debug)]
pub enum Wait {
    For(Duration),
    Until(Expr, Option<Duration>),
}

#[derive(Clone, Debug)]
pub struct Duration {
    pub amount: Expr,
    pub in_seconds: bool,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub term: Term,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    /// A dotted name, and the indices written anywhere along it.
    Name(String, Vec<Expr>),
    /// With the field after it, if there is one.
    Call(String, Vec<Expr>, Option<String>),
    Text(String, Option<Box<[Expr; 2]>>),
    Sprite(String, Option<Box<[Expr; 2]>>),
    Heard(Vec<Note>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

pub fn parse(
    name: &str,
    bytes: &[u8],
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Script> {
    if bytes.len() > MAX_SCRIPT_BYTES {
        diagnostics.push(Diagnostic::error(Span::NONE, format!("{name} is larger than 1 MB")));
        return None;
    }
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let file = sources.add(name, text);
    if std::str::from_utf8(bytes).is_err() {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let span = Span::new(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
        diagnostics
            .push(Diagnostic::error(span, "this file is not UTF-8").hint("save it as UTF-8"));
        return None;
    }
    lexer::tokens(text, file)
        .and_then(|tokens| parser::script(&tokens, Span::new(file, 0..text.len())))
        .map_err(|errors| diagnostics.0.extend(errors))
        .ok()
}
