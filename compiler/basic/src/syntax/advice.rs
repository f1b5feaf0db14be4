//! Explains mistakes, and the traps that BASIC sets for someone typing in a listing.

use std::collections::BTreeMap;
use std::ops::Range;

use chumsky::error::{Rich, RichPattern};
use msxc_source::{Diagnostic, Diagnostics, closest};

use super::charset;
use super::expression::VALUE;
use super::keyword::Keyword;
use super::lexer::{Token, Tokens};
use super::reader::SourceLine;
use crate::fault::Fault;

/// A statement that does not parse.
pub struct Mistake<'a> {
    source: &'a SourceLine,
    tokens: &'a [Token],
    ranges: &'a [Range<usize>],
    /// The token at which parsing stopped, which may be one past the last.
    at: usize,
    expected: Vec<String>,
}

impl<'a> Mistake<'a> {
    pub fn new(
        source: &'a SourceLine,
        line: &'a Tokens,
        piece: Range<usize>,
        error: &Rich<Token>,
    ) -> Self {
        let mut expected: Vec<String> = error.expected().filter_map(describe).collect();
        expected.sort();
        expected.dedup();
        if expected.len() > 1 {
            expected.retain(|what| what != "an operator");
        }
        let (tokens, ranges) = (&line.tokens[piece.clone()], &line.ranges[piece]);
        Self { source, tokens, ranges, at: error.span().start, expected }
    }

    pub fn fault(&self) -> Fault {
        let lacks_value = self.at >= self.tokens.len() && self.expected.iter().any(|e| e == VALUE);
        if lacks_value { Fault::MissingOperand } else { Fault::Syntax }
    }

    fn text(&self, bytes: Range<usize>) -> String {
        self.source.bytes[bytes].iter().map(|&byte| charset::show(byte)).collect()
    }

    /// The run of letters and digits around a token.
    fn word_around(&self, token: usize) -> Range<usize> {
        let (bytes, Range { start, .. }) = (&self.source.bytes, &self.ranges[token]);
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric();
        let first = start - bytes[..*start].iter().rev().take_while(is_letter).count();
        first.max(self.ranges[0].start)
            ..start + bytes[*start..].iter().take_while(is_letter).count()
    }

    /// A keyword inside what was meant as the name of a variable being set, and that name.
    fn hidden_keyword(&self) -> Option<(Keyword, String)> {
        let is_set = |word: &Range<usize>| {
            let mut rest = self.source.bytes[word.end..].iter();
            let after = rest.find(|byte| !b" $%!#".contains(byte));
            after == Some(&b'=') || word.start > self.ranges[0].start
        };
        (0..self.tokens.len().min(self.at + 1)).rev().find_map(|index| {
            let Token::Keyword(keyword) = self.tokens[index] else { return None };
            let word = self.word_around(index);
            let is_at_fault = index == 0 || index == self.at;
            let is_inside = word.len() > self.ranges[index].len();
            (is_at_fault && is_inside && is_set(&word)).then(|| (keyword, self.text(word)))
        })
    }

    pub fn hides_keyword(&self) -> bool {
        self.hidden_keyword().is_some()
    }

    fn hint(&self) -> String {
        if let Some((keyword, name)) = self.hidden_keyword() {
            let keyword = keyword.text();
            return format!("BASIC reads the keyword {keyword} inside {name}; choose another name");
        }
        if self.source.out_of_order {
            return "this line's number is out of order: if a web page or an editor wrapped a \
                    long line here, join it to the one above"
                .into();
        }
        let first_word = self.text(self.word_around(0));
        match closest(&first_word, Keyword::all().map(Keyword::text)) {
            Some(keyword) if first_word.len() > 2 && matches!(self.tokens[0], Token::Name(_)) => {
                format!("did you mean {keyword}?")
            }
            _ => "the program stops with an error if it gets here".into(),
        }
    }

    pub fn explain(&self) -> Diagnostic {
        let last = self.ranges.len() - 1;
        let span = self.source.span(self.ranges[self.at.min(last)].clone());
        let place = if self.at > last { "after this" } else { "here" };
        let label = match self.expected.len() {
            1..=4 => format!("expected {} {place}", self.expected.join(" or ")),
            _ if self.at > last => "something is missing after this".into(),
            _ => "this does not belong here".into(),
        };
        let message =
            if self.fault() == Fault::Syntax { "syntax error" } else { "missing operand" };
        Diagnostic::warning(span, message).label(span, label).hint(self.hint())
    }
}

fn describe(pattern: &RichPattern<Token>) -> Option<String> {
    match pattern {
        RichPattern::Label(label) => Some(label.to_string()),
        RichPattern::EndOfInput => Some("the statement's end".into()),
        RichPattern::Token(token) => match **token {
            Token::Keyword(keyword) => Some(keyword.text().into()),
            Token::Symbol(b'[' | b']' | b'@') => None,
            Token::Symbol(symbol) => Some(format!("`{}`", char::from(symbol))),
            Token::As => Some("AS".into()),
            _ => None,
        },
        _ => None,
    }
}

pub fn about_listing(
    lines: &BTreeMap<u16, SourceLine>,
    lexed: &[Tokens],
    diagnostics: &mut Diagnostics,
) {
    for (source, tokens) in lines.values().zip(lexed) {
        diagnostics.0.extend(foreign_character(source, tokens));
        diagnostics.0.extend(name_read_as_command(source, tokens));
    }
    clashing_names(lines.values().zip(lexed), diagnostics);
}

fn foreign_character(source: &SourceLine, line: &Tokens) -> Option<Diagnostic> {
    let remark = line.tokens.iter().position(|token| *token == Token::Keyword(Keyword::Rem));
    let end = remark.map_or(source.bytes.len(), |index| line.ranges[index].start);
    let &(at, character) = source.foreign.first().filter(|(at, _)| *at < end)?;
    let message = format!("the MSX has no character {character:?}");
    let hint = format!("it is read as {}", char::from(source.bytes[at]));
    Some(Diagnostic::warning(source.span(at..at + 1), message).hint(hint))
}

/// An assignment such as `PLAYER=1` or `REMAIN=3`, which is a valid statement of another kind.
fn name_read_as_command(source: &SourceLine, line: &Tokens) -> Option<Diagnostic> {
    use Keyword::{Color, Draw, Locate, Play, Rem, Screen, Width};
    line.tokens.iter().zip(&line.ranges).enumerate().find_map(|(index, (token, range))| {
        let Token::Keyword(keyword @ (Color | Draw | Locate | Play | Rem | Screen | Width)) = token
        else {
            return None;
        };
        let rest = &source.bytes[range.start..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let is_set = rest[length..].iter().find(|byte| !b" $%!#".contains(byte)) == Some(&b'=');
        let leads = matches!(line.tokens[..index].last(), None | Some(Token::Symbol(b':')));
        (leads && is_set && length > keyword.text().len()).then(|| {
            let message = format!("BASIC reads this as a {} statement", keyword.text());
            Diagnostic::warning(source.span(range.start..range.start + length), message)
                .hint("if it is meant as a variable, choose a name with no keyword in it")
        })
    })
}

fn clashing_names<'a>(
    lines: impl Iterator<Item = (&'a SourceLine, &'a Tokens)>,
    diagnostics: &mut Diagnostics,
) {
    let mut first_spellings = BTreeMap::new();
    for (source, Tokens { tokens, ranges }) in lines {
        for (index, token) in tokens.iter().enumerate() {
            let &Token::Name(name) = token else { continue };
            let bytes = source.bytes[ranges[index].clone()].to_ascii_uppercase();
            let before = tokens[..index].last();
            let is_statement = matches!(before, None | Some(Token::Symbol(b':')))
                && !matches!(tokens.get(index + 1), Some(Token::Symbol(b'=' | b'(')));
            if is_statement || bytes.contains(&b' ') {
                continue;
            }
            let is_function = before == Some(&Token::Keyword(Keyword::Fn));
            let is_array = matches!(tokens.get(index + 1), Some(Token::Symbol(b'(' | b'[')));
            let spelling = bytes.escape_ascii().to_string();
            let span = source.span(ranges[index].clone());
            let (first, first_span, reported) = first_spellings
                .entry((name, is_function, is_array))
                .or_insert_with(|| (spelling.clone(), span, false));
            if *first != spelling && !std::mem::replace(reported, true) {
                diagnostics.push(
                    Diagnostic::warning(span, format!("{spelling} and {first} are the same name"))
                        .label(*first_span, format!("{first} is used here"))
                        .hint("only the first two characters of a name count"),
                );
            }
        }
    }
}
