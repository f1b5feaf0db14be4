//! The grammar of the game language: source text to a syntax tree.

pub mod ast;
mod declarations;
mod expressions;
mod lexer;
mod statements;

use chumsky::error::{RichPattern, RichReason};
use chumsky::input::MappedInput;
use chumsky::prelude::*;
use msxc_source::{Diagnostic, Diagnostics, FileId, Span};

use ast::{Block, Name};
use lexer::{Lexeme, Token};

/// Brackets and operators that may enclose one another.
const DEEPEST: usize = 250;

const RESERVED: [&str; 21] = [
    "and", "or", "not", "is", "if", "else", "while", "for", "in", "loop", "break", "continue",
    "return", "fn", "var", "let", "const", "when", "spawn", "true", "false",
];

type Tokens<'s> = MappedInput<'s, Token<'s>, SimpleSpan, &'s [Lexeme<'s>]>;
type Extra<'s> = extra::Err<Rich<'s, Token<'s>>>;
type Parse<'s, O> = Boxed<'s, 's, Tokens<'s>, O, Extra<'s>>;

/// Gives nothing if there is a mistake, having reported as many as it can tell apart.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<Block> {
    let (lexemes, errors) = lexer::lexer().parse(text).into_output_errors();
    for error in &errors {
        diagnostics.push(Diagnostic::error(span(file, *error.span()), error.reason().to_string()));
    }
    let lexemes = lexemes.filter(|_| errors.is_empty())?;
    if let Err(diagnostic) = check_brackets(file, &lexemes) {
        diagnostics.push(diagnostic);
        return None;
    }
    let input = lexemes.as_slice().split_token_span((text.len()..text.len()).into());
    let (items, errors) = statements::items(file).parse(input).into_output_errors();
    for error in &errors {
        diagnostics.push(explain(file, error));
    }
    items.filter(|_| errors.is_empty())
}

/// Unpaired brackets derail the parser far from their cause, and deep ones exhaust the stack.
fn check_brackets(file: FileId, lexemes: &[Lexeme]) -> Result<(), Diagnostic> {
    let mut open: Vec<(&str, SimpleSpan, usize)> = Vec::new();
    let mut depth = 0;
    let unclosed = |(bracket, at, _)| {
        Diagnostic::error(span(file, at), format!("this `{bracket}` is never closed"))
    };
    for &(token, at) in lexemes {
        match token {
            Token::Symbol(bracket @ ("(" | "[" | "{")) | Token::Attached(bracket) => {
                depth += 1;
                open.push((bracket, at, depth));
            }
            Token::Symbol(close @ (")" | "]" | "}")) => match open.pop() {
                Some((bracket, _, within)) if "()[]{}".contains(&[bracket, close].concat()) => {
                    depth = within - usize::from(close == "}");
                }
                Some(other) => return Err(unclosed(other)),
                None => {
                    return Err(Diagnostic::error(
                        span(file, at),
                        format!("this `{close}` closes nothing"),
                    ));
                }
            },
            Token::Newline | Token::Symbol("," | ";") => {
                depth = open.last().map_or(0, |&(_, _, within)| within);
            }
            Token::Symbol(_)
            | Token::Word("and" | "or" | "not" | "is" | "seconds" | "second" | "spawn" | "else") => {
                depth += 1
            }
            _ => {}
        }
        if depth > DEEPEST {
            let message = format!("more than {DEEPEST} brackets and operators enclose this");
            return Err(Diagnostic::error(span(file, at), message)
                .hint("name a part with `let`, or move it to a function"));
        }
    }
    open.pop().map_or(Ok(()), |bracket| Err(unclosed(bracket)))
}

fn explain(file: FileId, error: &Rich<Token>) -> Diagnostic {
    let at = span(file, *error.span());
    if let RichReason::Custom(message) = error.reason() {
        return Diagnostic::error(at, message);
    }
    let mut expected: Vec<String> = Vec::new();
    for pattern in error.expected() {
        let words = match pattern {
            RichPattern::Token(token) => token.to_string(),
            RichPattern::Label(label) => label.to_string(),
            _ => continue,
        };
        if !expected.contains(&words) {
            expected.push(words);
        }
    }
    let found = error.found().map_or("the end of the file".into(), Token::to_string);
    let message = match expected.len() {
        1..=3 => format!("expected {}, but found {found}", expected.join(" or ")),
        _ => format!("{found} is not expected here"),
    };
    let diagnostic = Diagnostic::error(at, message);
    match error.found() {
        Some(Token::Symbol("=")) => diagnostic.hint("`==` compares; `=` gives a variable its value"),
        Some(Token::Symbol("!")) => diagnostic.hint("the opposite of a condition is `not condition`"),
        Some(Token::Symbol("&" | "|")) => diagnostic.hint("conditions are joined by `and` and `or`"),
        Some(Token::Symbol("+")) => diagnostic.hint("to add one, write `count += 1`"),
        Some(Token::Symbol("{")) => diagnostic.hint("a `{` follows a declaration, a rule or a statement such as `if`; is the line's first word spelt right?"),
        Some(Token::Character(_)) => diagnostic.hint("texts are written between double quotes"),
        Some(Token::Word(word)) if RESERVED.contains(word) => {
            diagnostic.hint(format!("`{word}` is a word of the language, and cannot be a name"))
        }
        _ => diagnostic,
    }
}

fn span(file: FileId, at: SimpleSpan) -> Span {
    Span::new(file, at.into_range())
}

fn keyword<'s>(word: &'static str) -> Parse<'s, ()> {
    just(Token::Word(word)).ignored().boxed()
}

fn symbol<'s>(symbol: &'static str) -> Parse<'s, ()> {
    just(Token::Symbol(symbol)).ignored().boxed()
}

/// A `(` or `[`, whether or not a space comes before it.
fn opening<'s>(bracket: &'static str) -> Parse<'s, ()> {
    symbol(bracket).or(select! { Token::Attached(found) if found == bracket => () }).boxed()
}

fn any_word<'s>(file: FileId) -> Parse<'s, Name> {
    select! { Token::Word(text) = e => Name { text: text.into(), span: span(file, e.span()) } }
        .boxed()
}

fn name<'s>(file: FileId) -> Parse<'s, Name> {
    select! {
        Token::Word(text) = e if !RESERVED.contains(&text) => {
            Name { text: text.into(), span: span(file, e.span()) }
        }
    }
    .labelled("a name")
    .boxed()
}

fn commas<'s, O: 's>(item: Parse<'s, O>) -> Parse<'s, Vec<O>> {
    item.separated_by(symbol(",")).allow_trailing().collect().boxed()
}

fn line_ends<'s>() -> Parse<'s, ()> {
    select! { Token::Newline | Token::Symbol(";") => () }.repeated().boxed()
}

/// Entries between braces, apart by commas or line ends.
fn braced<'s, O: 's>(entry: Parse<'s, O>) -> Parse<'s, Vec<O>> {
    let entries = entry.then_ignore(symbol(",").or_not()).then_ignore(line_ends()).repeated();
    entries.collect().delimited_by(symbol("{").then(line_ends()), symbol("}")).boxed()
}
