//! The grammar of statements and blocks.

use chumsky::prelude::*;
use msxc_source::FileId;

use super::ast::{Argument, Block, Expr, ExprKind, Item, ItemKind, Name, Wait};
use super::expressions::{arithmetic, expression, sequence};
use super::{Parse, Token, any_word, braced, declarations, keyword, line_ends, name, span, symbol};

pub fn items<'s>(file: FileId) -> Parse<'s, Block> {
    let expr = expression(file);
    recursive(|items| {
        let block = items.delimited_by(symbol("{"), symbol("}")).boxed();
        let ending = select! { Token::Newline | Token::Symbol(";" | "}") => () };
        let kind = choice((
            declarations::declaration(file, expr.clone(), block.clone()),
            control(file, expr.clone(), block),
            jump(expr.clone()),
            difference(file, expr.clone()).then_ignore(ending.rewind()).boxed(),
            command(file, expr.clone()),
            assignment(expr),
        ));
        let item = keyword("pub")
            .or_not()
            .then(kind.labelled("a statement"))
            .map_with(move |(public, kind), extra| {
                Some(Item { kind, span: span(file, extra.span()), public: public.is_some() })
            })
            .then_ignore(ending.labelled("the end of the line").rewind())
            .recover_with(via_parser(rest_of_item().to(None)));
        let items = item.then_ignore(line_ends()).repeated().collect::<Vec<_>>();
        line_ends().ignore_then(items).map(|items| items.into_iter().flatten().collect())
    })
    .boxed()
}

/// Skips a faulty statement, with any blocks that it opens.
fn rest_of_item<'s>() -> Parse<'s, ()> {
    let braces = [Token::Symbol("{"), Token::Symbol("}")];
    let nested = recursive(|nested| {
        none_of(braces).ignored().or(nested).repeated().delimited_by(symbol("{"), symbol("}"))
    });
    none_of([braces[0], braces[1], Token::Newline])
        .ignored()
        .or(nested)
        .repeated()
        .at_least(1)
        .boxed()
}

fn control<'s>(
    file: FileId,
    expr: Parse<'s, Expr>,
    block: Parse<'s, Block>,
) -> Parse<'s, ItemKind> {
    let arm = keyword("if").ignore_then(expr.clone()).then(block.clone());
    let otherwise = line_ends().then(keyword("else"));
    let branches = arm
        .separated_by(otherwise.clone())
        .at_least(1)
        .collect()
        .then(otherwise.ignore_then(block.clone()).or_not())
        .map(|(arms, last)| ItemKind::If(arms, last.unwrap_or_default()));
    let patterns = sequence(expr.clone()).separated_by(symbol(",")).at_least(1).collect();
    let case = keyword("else").to(Vec::new()).or(patterns).then(block.clone());
    let cases = keyword("match").ignore_then(expr.clone()).then(braced(case.boxed()));
    let condition =
        keyword("while").ignore_then(expr.clone()).map(Some).or(keyword("loop").to(None));
    let each = keyword("for").ignore_then(name(file)).then_ignore(keyword("in"));
    let each = each.then(sequence(expr.clone())).then(block.clone());
    let repeat = keyword("repeat").ignore_then(expr).then(block.clone());
    choice((
        branches.boxed(),
        cases.map(|(subject, arms)| ItemKind::Match(subject, arms)).boxed(),
        condition.then(block).map(|(condition, body)| ItemKind::While(condition, body)).boxed(),
        each.map(|((name, sequence), body)| ItemKind::For(name, sequence, body)).boxed(),
        repeat.map(|(count, body)| ItemKind::Repeat(count, body)).boxed(),
    ))
    .boxed()
}

fn jump<'s>(expr: Parse<'s, Expr>) -> Parse<'s, ItemKind> {
    let wait = select! { Token::Word("wait") => false, Token::Word("freeze") => true }
        .then(keyword("until").or_not())
        .then(expr.clone().or_not())
        .map(|((frozen, until), what)| {
            ItemKind::Wait(Wait { frozen, until: until.is_some(), what })
        });
    choice((
        keyword("break").to(ItemKind::Break),
        keyword("continue").to(ItemKind::Continue),
        keyword("return").ignore_then(expr.clone().or_not()).map(ItemKind::Return),
        keyword("go").ignore_then(expr.clone()).map(ItemKind::Go),
        keyword("steer").ignore_then(expr).map(ItemKind::Steer),
        wait,
    ))
    .boxed()
}

/// `a - b` and `a-b` are values, but `a -b` calls `a`.
fn difference<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, ItemKind> {
    group((name(file).to_span(), symbol("-").to_span(), any().to_span()))
        .filter(|(name, minus, next): &(SimpleSpan, SimpleSpan, SimpleSpan)| {
            name.end == minus.start || minus.end != next.start
        })
        .rewind()
        .ignore_then(expr.map(ItemKind::Do))
        .boxed()
}

/// A call without brackets: `print "HI" at 1, 2 in red`. A word that follows a value labels the next.
fn command<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, ItemKind> {
    let attached = select! { Token::Attached(_) => () };
    let labelled = any_word(file)
        .then(expr.clone())
        .map(|(label, value)| Argument { label: Some(label), value });
    let named = any_word(file).then_ignore(symbol(":")).or_not();
    let bare = named.then(expr).map(|(label, value)| Argument { label, value });
    let leading = select! { Token::Word("at" | "in") => () }.rewind();
    let first = leading.ignore_then(labelled.clone()).or(bare.clone());
    let rest = symbol(",").ignore_then(bare).or(labelled).repeated().collect::<Vec<_>>();
    name(file)
        .then_ignore(attached.not())
        .then(first.then(rest))
        .map_with(move |(Name { text, span: at }, (first, rest)), extra| {
            let callee = Expr { kind: ExprKind::Name(text), span: at };
            let kind = ExprKind::Call(callee.into(), [first].into_iter().chain(rest).collect());
            ItemKind::Do(Expr { kind, span: span(file, extra.span()) })
        })
        .boxed()
}

fn assignment<'s>(expr: Parse<'s, Expr>) -> Parse<'s, ItemKind> {
    let compound = select! { Token::Symbol(symbol) => symbol }
        .filter_map(|symbol: &str| arithmetic(symbol.strip_suffix('=')?));
    let operator = symbol("=").to(None).or(compound.map(Some));
    expr.clone()
        .then(operator.then(expr).or_not())
        .map(|(target, rest)| match rest {
            Some((operator, value)) => ItemKind::Assign(target, operator, value),
            None => ItemKind::Do(target),
        })
        .boxed()
}
