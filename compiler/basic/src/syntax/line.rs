//! Cuts lines into statements and parses each alone, so that a mistake spoils only its own.

use std::collections::BTreeMap;
use std::ops::Range;

use chumsky::prelude::*;
use msxc_source::{Diagnostic, Diagnostics, Span};

use super::advice;
use super::ast::{Reference, Statement};
use super::expression::{Rule, expression, reference};
use super::keyword::Keyword as K;
use super::lexer::{Token, Tokens, lex};
use super::reader::SourceLine;
use super::statement::statement;
use crate::fault::Fault;

/// More than fit in a line of the interpreter's.
const MOST_TOKENS: usize = 320;

pub struct Part {
    pub statement: Statement,
    pub span: Span,
    /// It comes first in its line or after a colon, rather than after `THEN` or `ELSE`.
    pub leads: bool,
    pub tokens: Vec<Token>,
}

pub struct Line {
    pub number: u16,
    pub parts: Vec<Part>,
}

pub fn parse(lines: &BTreeMap<u16, SourceLine>, diagnostics: &mut Diagnostics) -> Vec<Line> {
    let lexed: Vec<Tokens> = lines.values().map(|line| lex(&line.bytes)).collect();
    let grammar = statement();
    let mut parsed = Vec::new();
    for ((&number, source), tokens) in lines.iter().zip(&lexed) {
        let mut parser = LineParser { source, tokens, grammar: &grammar, diagnostics };
        let parts = cut(&tokens.tokens).into_iter().flat_map(|piece| parser.parts(piece)).collect();
        parsed.push(Line { number, parts });
    }
    for part in parsed.iter().flat_map(|line| &line.parts) {
        for missing in part.statement.lines().iter().filter(|line| !lines.contains_key(line)) {
            let hint = "the program stops with \"Undefined line number\" if it tries to use it";
            diagnostics.push(
                Diagnostic::warning(part.span, format!("there is no line {missing}")).hint(hint),
            );
        }
    }
    advice::about_listing(lines, &lexed, diagnostics);
    parsed
}

/// Parses text that names a variable inside a `PLAY` or `DRAW` string.
pub fn parse_reference(text: &[u8]) -> Option<Reference> {
    let tokens = lex(text).tokens;
    reference(&expression()).parse(tokens.get(..tokens.len().min(MOST_TOKENS))?).into_output()
}

/// The tokens of each statement. An `IF` ends with its `THEN` or `GOTO`, and `ELSE` stands alone.
fn cut(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let in_condition = tokens[start] == Token::Keyword(K::If);
        let (end, next) = match token {
            Token::Symbol(b':') => (at, at + 1),
            Token::Keyword(K::Rem) => (at, at),
            Token::Keyword(K::Then | K::Goto) if in_condition => (at + 1, at + 1),
            Token::Keyword(K::Else) => {
                pieces.push(std::mem::replace(&mut start, at)..at);
                (at + 1, at + 1)
            }
            _ => continue,
        };
        pieces.push(std::mem::replace(&mut start, next)..end);
    }
    pieces.push(start..tokens.len());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

struct LineParser<'a, 'p> {
    source: &'a SourceLine,
    tokens: &'a Tokens,
    grammar: &'p Rule<'a, Vec<Statement>>,
    diagnostics: &'p mut Diagnostics,
}

impl LineParser<'_, '_> {
    fn parts(&mut self, piece: Range<usize>) -> Vec<Part> {
        let Tokens { tokens, ranges } = self.tokens;
        let span = self.source.span(ranges[piece.start].start..ranges[piece.end - 1].end);
        let follows_condition = matches!(
            tokens[..piece.start].last(),
            Some(Token::Keyword(K::Then | K::Goto | K::Else))
        );
        let own = &tokens[piece.clone()];
        let statements = match own {
            _ if own.len() > MOST_TOKENS => {
                let message = format!("this statement has over {MOST_TOKENS} words and signs");
                self.diagnostics.push(Diagnostic::error(span, message).hint("split it up"));
                vec![Statement::Fail(Fault::Syntax)]
            }
            [Token::Number(line, _), ..] if follows_condition => {
                let line = line.as_integer().and_then(|line| line.try_into().ok());
                vec![line.map_or(Statement::Fail(Fault::Syntax), Statement::Goto)]
            }
            _ => extension(own).map_or_else(|| self.statements(piece), |known| vec![known]),
        };
        let mut first = Some((!follows_condition, own.to_vec()));
        let part = |statement| {
            let (leads, tokens) = first.take().unwrap_or_default();
            Part { statement, span, leads, tokens }
        };
        statements.into_iter().map(part).collect()
    }

    fn statements(&mut self, piece: Range<usize>) -> Vec<Statement> {
        let tokens = &self.tokens.tokens[piece.clone()];
        let errors = match self.grammar.parse(tokens).into_result() {
            Ok(statements) => return statements,
            Err(errors) => errors,
        };
        let mistake = advice::Mistake::new(self.source, self.tokens, piece, &errors[0]);
        let beginning = self.grammar.clone().lazy().parse(tokens).into_output().unwrap_or_default();
        match beginning[..] {
            // The interpreter never looks at what follows the line number.
            [Statement::Goto(_) | Statement::Gosub(_)] => return beginning,
            _ if !mistake.hides_keyword() => {
                if let Some(refused) = refusal(tokens) {
                    return vec![refused];
                }
            }
            _ => {}
        }
        self.diagnostics.push(mistake.explain());
        let printed = beginning.into_iter().filter_map(|statement| match statement {
            Statement::Print { file, mut items } => {
                items.push(super::ast::PrintItem::Semicolon);
                Some(Statement::Print { file, items })
            }
            _ => None,
        });
        printed.chain([Statement::Fail(mistake.fault())]).collect()
    }
}

/// A `CALL` statement.
fn extension(tokens: &[Token]) -> Option<Statement> {
    let [Token::Keyword(K::Call), Token::Raw(name), ..] = tokens else { return None };
    let name = name.trim_ascii().to_ascii_uppercase().escape_ascii().to_string();
    Some(match name.replace(' ', "").as_str() {
        "TURBOON" => Statement::Turbo(true),
        "TURBOOFF" => Statement::Turbo(false),
        _ => Statement::Refused(format!("CALL {name}"), "it belongs to an extension ROM"),
    })
}

pub const NEEDS_MSX2: &str = "it needs an MSX2";
pub const NEEDS_FILES: &str = "a cartridge has no disk or tape";

/// Names what a statement that does not parse is trying to do, if that is beyond a cartridge.
fn refusal(tokens: &[Token]) -> Option<Statement> {
    use Token::{Keyword as Word, Symbol};
    let refuse = |what: &str, why| Some(Statement::Refused(what.into(), why));
    match tokens {
        [Word(K::Color), Symbol(b'='), ..] => return refuse("COLOR=", NEEDS_MSX2),
        [Word(K::Color), Word(K::Sprite), ..] => return refuse("COLOR SPRITE", NEEDS_MSX2),
        [Word(K::Color)] => return refuse("COLOR with no colours", NEEDS_MSX2),
        [Word(K::Put), Token::Name(name), ..] if name.letters == *b"KA" => {
            return refuse("PUT KANJI", NEEDS_MSX2);
        }
        [Word(K::Run), _, ..] => return refuse("RUN of a file", NEEDS_FILES),
        [Word(K::Input), Symbol(b'#'), ..] | [Word(K::Line), Word(K::Input), Symbol(b'#'), ..] => {
            return refuse("INPUT #", NEEDS_FILES);
        }
        [Word(K::Put), Symbol(b'#'), ..] => return refuse("PUT #", NEEDS_FILES),
        [Word(K::Play), Symbol(b'#'), ..] => return refuse("PLAY #", "it needs MSX-MUSIC"),
        [
            Word(K::Line | K::Pset | K::Preset),
            ..,
            Symbol(b','),
            Word(K::Xor | K::And | K::Or | K::Pset | K::Preset),
        ] => {
            return refuse("drawing with a logical operation", NEEDS_MSX2);
        }
        _ => {}
    }
    tokens.iter().find_map(|token| {
        let &Word(keyword) = token else { return None };
        let why = match keyword {
            K::Set | K::Copy => NEEDS_MSX2,
            K::Save
            | K::Bsave
            | K::Csave
            | K::Load
            | K::Cload
            | K::Merge
            | K::Files
            | K::Lfiles
            | K::Kill
            | K::Name
            | K::Field
            | K::Get
            | K::Lset
            | K::Rset
            | K::Dsko
            | K::Dski
            | K::Dskf
            | K::Eof
            | K::Loc
            | K::Lof
            | K::Fpos
            | K::Attr
            | K::Ipl
            | K::Cmd
            | K::Cvi
            | K::Cvs
            | K::Cvd
            | K::Mki
            | K::Mks
            | K::Mkd => NEEDS_FILES,
            K::Lprint | K::Llist | K::Lpos => "printers are not supported",
            K::List | K::Delete | K::Renum | K::Auto | K::Cont | K::Tron => {
                "it works on the listing, which a cartridge does not hold"
            }
            _ => return None,
        };
        refuse(keyword.text(), why)
    })
}
