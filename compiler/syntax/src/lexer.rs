//! Text to tokens. The rows of art, maps and assembly are kept as they are written.

use std::fmt;

use chumsky::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'s> {
    Word(&'s str),
    Number(&'s str),
    Character(&'s str),
    Symbol(&'s str),
    /// A `(` or `[` that touches what it follows, and so calls or indexes it.
    Attached(&'s str),
    Quote,
    Letters(&'s str),
    Row(&'s str),
    Newline,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Number(text) | Self::Symbol(text) | Self::Attached(text) => {
                write!(f, "`{text}`")
            }
            Self::Character(text) => write!(f, "`'{text}'`"),
            Self::Quote | Self::Letters(_) => f.write_str("a text"),
            Self::Row(_) => f.write_str("a row"),
            Self::Newline => f.write_str("the end of the line"),
        }
    }
}

pub type Lexeme<'s> = (Token<'s>, SimpleSpan);
type Extra<'s> = extra::Err<Rich<'s, char>>;
type Lexer<'s, O> = Boxed<'s, 's, &'s str, O, Extra<'s>>;

const PAIRS: [&str; 16] = [
    "==", "!=", "<=", ">=", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "..",
];
const RAW_BODIES: [&str; 6] = ["tile", "sprite", "block", "map", "font", "asm"];

fn blank<'s>() -> impl Parser<'s, &'s str, (), Extra<'s>> + Copy {
    any().filter(|c: &char| c.is_whitespace() && *c != '\n' || *c == '\u{feff}').repeated()
}

/// Blanks, and a comment after them.
fn gap<'s>() -> impl Parser<'s, &'s str, (), Extra<'s>> + Copy {
    blank().then_ignore(just("//").then(none_of('\n').repeated()).or_not())
}

fn word<'s>() -> impl Parser<'s, &'s str, &'s str, Extra<'s>> + Copy {
    let first = any().filter(|c: &char| c.is_alphabetic() || matches!(c, '_' | '@'));
    first.then(any().filter(|c: &char| c.is_alphanumeric() || *c == '_').repeated()).to_slice()
}

/// Any token but a brace or a text.
fn plain_token<'s>() -> Lexer<'s, Lexeme<'s>> {
    let tail = any().filter(|c: &char| c.is_ascii_alphanumeric() || *c == '_').repeated();
    let digit = any().filter(char::is_ascii_digit);
    let number = digit.then(tail).then(just('.').then(digit).then(tail).or_not()).to_slice();
    let character = none_of('\n').to_slice().delimited_by(just('\''), just('\''));
    let shift_assign = just("<<=").or(just(">>="));
    let pair = any().then(any()).to_slice().filter(|pair| PAIRS.contains(pair));
    let symbol = choice((shift_assign, pair, one_of("+-*/%&|^~<>=()[],.:;!").to_slice()));
    choice((
        word().map(Token::Word),
        number.map(Token::Number),
        symbol.map(Token::Symbol),
        character.map(Token::Character),
    ))
    .map_with(|token, extra| (token, extra.span()))
    .boxed()
}

fn mark<'s>(
    text: &'s str,
    token: Token<'s>,
) -> impl Parser<'s, &'s str, Lexeme<'s>, Extra<'s>> + Clone {
    just(text).map_with(move |_, extra| (token, extra.span()))
}

fn one<'s>(lexeme: Lexeme<'s>) -> Vec<Lexeme<'s>> {
    vec![lexeme]
}

fn enclosed<'s>(
    ((open, inner), close): ((Lexeme<'s>, Vec<Vec<Lexeme<'s>>>), Lexeme<'s>),
) -> Vec<Lexeme<'s>> {
    [open].into_iter().chain(inner.into_iter().flatten()).chain([close]).collect()
}

fn text<'s>() -> Lexer<'s, Vec<Lexeme<'s>>> {
    let escape = just('\\').then(one_of("\"\\{}")).ignored();
    let letters = escape.or(none_of("\"{\n").ignored()).repeated().at_least(1).to_slice();
    let letters = letters.map_with(|letters, extra| vec![(Token::Letters(letters), extra.span())]);
    let hole = mark("{", Token::Symbol("{"))
        .then(plain_token().map(one).padded_by(blank()).repeated().collect())
        .then(mark("}", Token::Symbol("}")))
        .map(enclosed);
    let quote = || mark("\"", Token::Quote);
    quote().then(letters.or(hole).repeated().collect()).then(quote()).map(enclosed).boxed()
}

/// Skips what is no token, and says why.
fn stray<'s>() -> Lexer<'s, Vec<Lexeme<'s>>> {
    let open_text = just('"').then(none_of('\n').repeated()).to_slice();
    open_text
        .or(none_of('\n').to_slice())
        .validate(|found: &str, extra, emitter| {
            let message = match found.chars().next() {
                Some('"') if found[1..].contains('"') => "a `{` in this text is not closed".into(),
                Some('"') => "this text has no closing `\"`".into(),
                Some('“' | '”') => "texts are written between straight quotes: \"".into(),
                Some('#') => "comments start with `//`, and `#` belongs in art".into(),
                _ => format!("{found:?} has no meaning here"),
            };
            emitter.emit(Rich::custom(extra.span(), message));
            Vec::new()
        })
        .boxed()
}

fn raw_declaration<'s>(code: Lexer<'s, Vec<Lexeme<'s>>>) -> Lexer<'s, Vec<Lexeme<'s>>> {
    let newline = || mark("\n", Token::Newline);
    let line_of_code = code.then_ignore(gap()).repeated().collect::<Vec<_>>().map(|l| l.concat());
    let head = word().filter(|word| RAW_BODIES.contains(word)).then(blank()).then(word()).rewind();
    let legend = just("legend").then(one_of(" \t")).rewind().ignore_then(line_of_code.clone());
    let comment = one_of(" \t").then(just("//"));
    let row = none_of("}\n").then(none_of('\n').and_is(comment.not()).repeated()).to_slice();
    let row = row.map_with(|row: &str, extra| {
        let (row, span): (_, SimpleSpan) = (row.trim_end(), extra.span());
        vec![(Token::Row(row), (span.start..span.start + row.len()).into())]
    });
    let line = gap().ignore_then(legend.or(row).or_not()).then_ignore(gap()).then(newline());
    let line = line.map(|(line, end)| line.into_iter().flatten().chain([end]).collect());
    let body = mark("{", Token::Symbol("{"))
        .then_ignore(gap().then(newline()))
        .then(line.repeated().collect())
        .then(blank().ignore_then(mark("}", Token::Symbol("}"))))
        .map(enclosed);
    head.ignore_then(line_of_code).then(body).map(|(head, body)| [head, body].concat()).boxed()
}

pub fn lexer<'s>() -> Lexer<'s, Vec<Lexeme<'s>>> {
    let code = plain_token().map(one).or(text()).boxed();
    let brace = mark("{", Token::Symbol("{")).or(mark("}", Token::Symbol("}"))).map(one);
    let token = choice((code.clone(), brace, stray())).then_ignore(gap());
    let line = gap()
        .ignore_then(raw_declaration(code).then_ignore(gap()).or_not())
        .then(token.repeated().collect::<Vec<_>>())
        .map_with(|(raw, rest), extra| {
            let end = SimpleSpan::end(&extra.span());
            let newline = (Token::Newline, (end..end).into());
            raw.into_iter().chain(rest).flatten().chain([newline]).collect::<Vec<_>>()
        });
    line.separated_by(just('\n')).collect::<Vec<_>>().map(|lines| join(lines.concat())).boxed()
}

/// Drops the line ends that do not end a statement, and tells attached brackets from free ones.
fn join(lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    let mut joined: Vec<Lexeme> = Vec::with_capacity(lexemes.len());
    for (mut token, span) in lexemes {
        let last = joined.last().copied();
        match (last.map(|(token, _)| token), token) {
            (Some(Token::Newline | Token::Word("and" | "or")), Token::Newline)
            | (
                Some(Token::Symbol("," | "(" | "[" | "+" | "=") | Token::Attached(_)),
                Token::Newline,
            ) => continue,
            (Some(Token::Newline), Token::Symbol(")" | "]")) => drop(joined.pop()),
            (
                Some(Token::Word(_) | Token::Symbol(")" | "]")),
                Token::Symbol(open @ ("(" | "[")),
            ) if last.is_some_and(|(_, before)| before.end == span.start) => {
                token = Token::Attached(open);
            }
            _ => {}
        }
        joined.push((token, span));
    }
    joined
}
