//! A play test's text as words, numbers, texts and signs.

use std::fmt;

use chumsky::prelude::*;
use msxc_source::{Diagnostic, FileId, Span};

const MAX_NESTING: usize = 32;
const MAX_STEP_TOKENS: usize = 200;
pub(super) const MAX_ERRORS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(f64),
    Text(String),
    Sign(&'a str),
    /// A new line or a semicolon.
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Sign(text) => write!(f, "`{text}`"),
            Self::Number(number) => write!(f, "`{number}`"),
            Self::Text(_) => f.write_str("a text in quotes"),
            Self::End => f.write_str("the end of the line"),
        }
    }
}

pub(super) type Spanned<'a> = (Token<'a>, SimpleSpan);

fn lexer<'a>() -> impl Parser<'a, &'a str, Vec<Spanned<'a>>, extra::Err<Rich<'a, char>>> {
    let joystick = just("joy").then(one_of("12")).then(just('-')).then(text::ident()).to_slice();
    let word = joystick.or(text::ident()).map(Token::Word);
    let hex = just("0x").ignore_then(text::digits(16).to_slice()).map(|digits: &str| {
        digits
            .chars()
            .filter_map(|digit| digit.to_digit(16))
            .fold(0.0, |n, digit| n * 16.0 + f64::from(digit))
    });
    let fraction = just('.').then(text::digits(10));
    let decimal = text::digits(10).then(fraction.or_not()).to_slice().from_str().unwrapped();
    let escape = just('\\').ignore_then(one_of("\\\"").or(just('n').to('\n')));
    let text = just('"')
        .ignore_then(escape.or(none_of("\"\r\n")).repeated().collect())
        .then(just('"').or_not())
        .validate(|(text, closing), extra, errors| {
            if closing.is_none() {
                errors.emit(Rich::custom(extra.span(), "this text has no closing quote"));
            }
            Token::Text(text)
        });
    let sign = choice((just("=="), just("!="), just("<="), just(">=")))
        .or(one_of("<>=+-*/%()[]{},.").to_slice())
        .map(Token::Sign);
    let comment = just("//").then(none_of("\r\n").repeated());
    let stray = any().validate(|letter: char, extra, errors| {
        let hint = match letter {
            '#' | '\'' => "\na comment starts with `//`, and a text stands between double quotes",
            '&' | '|' | '!' => "\nwrite `and`, `or` and `not`",
            _ => "",
        };
        errors.emit(Rich::custom(extra.span(), format!("{letter:?} has no meaning here{hint}")));
    });
    let token = choice((
        word,
        hex.or(decimal).map(Token::Number),
        text,
        sign,
        one_of(";\r\n").to(Token::End),
    ));
    choice((
        comment.to(None),
        token.map_with(|token, extra| Some((token, extra.span()))),
        any().filter(|letter: &char| letter.is_whitespace()).to(None),
        stray.to(None),
    ))
    .repeated()
    .collect::<Vec<_>>()
    .map(|tokens| tokens.into_iter().flatten().collect())
}

/// A custom error's second line is its hint.
pub(super) fn diagnostic(span: Span, message: &str) -> Diagnostic {
    match message.split_once('\n') {
        Some((message, hint)) => Diagnostic::error(span, message).hint(hint),
        None => Diagnostic::error(span, message),
    }
}

pub(super) fn tokens(text: &str, file: FileId) -> Result<Vec<Spanned<'_>>, Vec<Diagnostic>> {
    let at =
        |span: &SimpleSpan, message: &str| diagnostic(Span::new(file, span.into_range()), message);
    let tokens = lexer().parse(text).into_result().map_err(|errors| {
        let errors = errors.iter().take(MAX_ERRORS);
        errors.map(|error| at(error.span(), &error.reason().to_string())).collect::<Vec<_>>()
    })?;
    let (mut depth, mut in_step) = (0_usize, 0);
    for (token, span) in &tokens {
        in_step = if *token == Token::End { 0 } else { in_step + 1 };
        match token {
            Token::Sign("{") => depth += 1,
            Token::Sign("}") => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(vec![at(span, &format!("blocks are nested more than {MAX_NESTING} deep"))]);
        }
        if in_step > MAX_STEP_TOKENS {
            let message = format!("this step has more than {MAX_STEP_TOKENS} words and signs");
            return Err(vec![at(span, &message)]);
        }
    }
    Ok(tokens)
}
