//! The grammar of one statement. Lines are cut at `:`, `THEN` and `ELSE` before they get here.

use chumsky::prelude::*;

use super::ast::{
    Arguments, Definition, Destination, Expr, Kind, Name, PrintItem, Resume, Shape, Statement as S,
    Trap,
};
use super::expression::{
    Rule, any_word, expression, list, name, parenthesised, point, reference, sign, usr,
    whole_number, word,
};
use super::keyword::Keyword as K;
use super::lexer::Token;

/// `NEXT I,J` gives two statements.
pub fn statement<'a>() -> Rule<'a, Vec<S>> {
    let expr = expression();
    let groups = [variables, jumps, traps, definitions, console, files, commands, graphics];
    let single = choice(groups.into_iter().flat_map(|group| group(&expr)).collect::<Vec<_>>());
    let next = word(K::Next).ignore_then(list(name()).or_not()).map(|names| match names {
        Some(names) => names.into_iter().map(|name| S::Next(Some(name))).collect(),
        None => vec![S::Next(None)],
    });
    single.map(|statement| vec![statement]).or(next).labelled("a statement").boxed()
}

fn after<'a, T: 'a>(keyword: K, rest: Rule<'a, T>) -> Rule<'a, T> {
    word(keyword).ignore_then(rest).boxed()
}

fn behind<'a, T: 'a>(symbol: u8, rest: Rule<'a, T>) -> Rule<'a, T> {
    sign(symbol).ignore_then(rest).boxed()
}

fn optional<'a, T: 'a>(rule: Rule<'a, T>) -> Rule<'a, Option<T>> {
    rule.or_not().boxed()
}

/// Letters that are a word in one place only, such as the `BF` of `LINE`.
fn letters<'a>(text: &'static str) -> Rule<'a, ()> {
    name().filter(move |name| name.to_string() == text).ignored().labelled(text).boxed()
}

fn line<'a>() -> Rule<'a, u16> {
    whole_number(u16::MAX).labelled("a line number").boxed()
}

fn raw<'a>() -> Rule<'a, Vec<u8>> {
    select! { Token::Raw(text) => text }.boxed()
}

/// Up to `most` arguments, each behind a comma. The last one cannot be left out.
fn further<'a>(expr: &Rule<'a, Expr>, most: usize) -> Rule<'a, Arguments> {
    let omitted = sign(b',').rewind().to(None);
    behind(b',', expr.clone().map(Some).or(omitted).boxed())
        .repeated()
        .at_most(most)
        .collect()
        .boxed()
}

fn variables<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let target = reference(expr);
    let value = behind(b'=', expr.clone());
    let comma = behind(b',', expr.clone());
    let part = target.clone().then(comma.clone()).then(optional(comma)).boxed();
    vec![
        optional(word(K::Let))
            .ignore_then(target.clone())
            .then(value.clone())
            .map(|(target, value)| S::Let(target, value))
            .boxed(),
        after(K::Mid, parenthesised(part))
            .then(value)
            .map(|(((target, start), length), value)| S::Replace { target, start, length, value })
            .boxed(),
        after(K::Swap, target.clone())
            .then(behind(b',', target.clone()))
            .map(|(a, b)| S::Swap(a, b))
            .boxed(),
        after(K::Dim, list(target.clone())).map(S::Dim).boxed(),
        after(K::Erase, list(name())).map(S::Erase).boxed(),
        after(K::Read, list(target)).map(S::Read).boxed(),
        after(K::Restore, optional(line())).map(S::Restore).boxed(),
        after(K::Data, raw()).map(S::Data).boxed(),
        after(K::Rem, raw()).map(S::Remark).boxed(),
    ]
}

fn jumps<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let lines = list(optional(line()).map(|line| line.unwrap_or(0)).boxed());
    let resume = word(K::Next).to(Resume::Next).or(optional(line()).map(|line| match line {
        None | Some(0) => Resume::Again,
        Some(line) => Resume::Line(line),
    }));
    vec![
        after(K::If, expr.clone())
            .then_ignore(optional(sign(b',')))
            .then_ignore(any_word(&[K::Then, K::Goto]))
            .map(S::If)
            .boxed(),
        word(K::Else).to(S::Else).boxed(),
        after(K::Goto, line()).map(S::Goto).boxed(),
        after(K::Gosub, line()).map(S::Gosub).boxed(),
        after(K::Return, optional(line())).map(S::Return).boxed(),
        after(K::Run, optional(line())).map(S::Run).boxed(),
        after(K::Resume, resume.boxed()).map(S::Resume).boxed(),
        after(K::On, after(K::Error, after(K::Goto, optional(line()))))
            .map(|line| S::OnError(line.unwrap_or(0)))
            .boxed(),
        after(K::On, expr.clone())
            .then(any_word(&[K::Goto, K::Gosub]))
            .then(lines)
            .map(|((selector, how), lines)| S::On { selector, calls: how == K::Gosub, lines })
            .boxed(),
        after(K::For, name())
            .then(behind(b'=', expr.clone()))
            .then(after(K::To, expr.clone()))
            .then(optional(after(K::Step, expr.clone())))
            .map(|(((counter, start), limit), step)| S::For { counter, start, limit, step })
            .boxed(),
    ]
}

fn traps<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    // The interpreter has no keyword for INTERVAL either.
    let interval = after(K::Int, letters("ER")).then(word(K::Val)).to(Trap::Interval).boxed();
    let indexed = word(K::Key).to(Trap::Key).or(word(K::Strig).to(Trap::Strig)).boxed();
    let single = word(K::Stop).to(Trap::Stop).or(word(K::Sprite).to(Trap::Sprite)).boxed();
    let bare = |trap: Rule<'a, Trap>| trap.map(|trap| (trap, None)).boxed();
    let with = |trap: Rule<'a, Trap>, value: Rule<'a, Expr>| trap.then(value.map(Some)).boxed();
    let handled = [
        bare(indexed.clone()),
        bare(single.clone()),
        with(interval.clone(), behind(b'=', expr.clone())),
    ];
    let switched = [with(indexed, parenthesised(expr.clone())), bare(single), bare(interval)];
    vec![
        after(K::On, choice(handled).boxed())
            .then(after(K::Gosub, list(optional(line()))))
            .map(|((trap, period), lines)| S::OnTrap { trap, period, lines })
            .boxed(),
        choice(switched)
            .then(any_word(&[K::On, K::Off, K::Stop]))
            .map(|((trap, index), switch)| S::SwitchTrap { trap, index, switch })
            .boxed(),
    ]
}

fn definitions<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let letter = select! { Token::Name(Name { letters: [letter, 0], suffix: None }) => letter };
    let letter = letter.labelled("a letter").boxed();
    let range = letter.clone().then(optional(behind(b'-', letter)));
    let range = range.map(|(first, last)| first..=last.unwrap_or(first));
    let kind = select! {
        Token::Keyword(K::Defint) => Kind::Integer,
        Token::Keyword(K::Defsng) => Kind::Single,
        Token::Keyword(K::Defdbl) => Kind::Double,
        Token::Keyword(K::Defstr) => Kind::Text,
    };
    vec![
        kind.then(list(range.filter(|range| !range.is_empty()).boxed()))
            .map(|(kind, ranges)| S::DefType(kind, ranges))
            .boxed(),
        after(K::Def, after(K::Fn, name()))
            .then(optional(parenthesised(list(name()))))
            .then(behind(b'=', expr.clone()))
            .map(|((name, parameters), body)| {
                S::DefFn(Definition { name, parameters: parameters.unwrap_or_default(), body })
            })
            .boxed(),
        after(K::Def, usr())
            .then(behind(b'=', expr.clone()))
            .map(|(index, address)| S::DefUsr(index, address))
            .boxed(),
    ]
}

fn console<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let closed = expr.clone().then_ignore(sign(b')')).boxed();
    let item = choice(vec![
        sign(b';').to(PrintItem::Semicolon).boxed(),
        sign(b',').to(PrintItem::Comma).boxed(),
        after(K::Tab, closed.clone()).map(PrintItem::Tab).boxed(),
        after(K::Spc, closed).map(PrintItem::Spaces).boxed(),
        after(K::Using, expr.clone()).then_ignore(sign(b';')).map(PrintItem::Using).boxed(),
        expr.clone().map(PrintItem::Value).boxed(),
    ]);
    let file = behind(b'#', expr.clone()).then_ignore(sign(b',').or(end())).boxed();
    let prompt = select! { Token::Text(text) => text }.then_ignore(sign(b';')).boxed();
    let input = after(K::Input, optional(prompt));
    vec![
        after(K::Print, optional(file))
            .then(item.repeated().collect())
            .map(|(file, items)| S::Print { file, items })
            .boxed(),
        input
            .clone()
            .then(list(reference(expr)))
            .map(|(prompt, targets)| S::Input { prompt, targets })
            .boxed(),
        after(K::Line, input)
            .then(reference(expr))
            .map(|(prompt, target)| S::LineInput { prompt, target })
            .boxed(),
        word(K::Key)
            .then(any_word(&[K::On, K::Off, K::List]))
            .or(word(K::Motor).then(any_word(&[K::On, K::Off])))
            .map(|(device, switch)| S::Switch(device, switch))
            .boxed(),
    ]
}

fn files<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let file = optional(sign(b'#')).ignore_then(expr.clone()).boxed();
    let mode = choice([
        word(K::Input).to(1).boxed(),
        after(K::Out, word(K::Put)).to(2).boxed(),
        letters("AP").then(word(K::End)).to(3).boxed(),
    ]);
    let destination =
        letters("R").to(Destination::MemoryAndRun).or(letters("S").to(Destination::Video));
    vec![
        after(K::Open, expr.clone())
            .then(optional(after(K::For, mode.boxed())))
            .then(just(Token::As).ignore_then(file.clone()))
            .map(|((name, mode), file)| S::Open { name, mode: mode.unwrap_or(0), file })
            .boxed(),
        after(K::Close, optional(list(file.map(Some).boxed())))
            .map(|files| S::Command(K::Close, files.unwrap_or_default()))
            .boxed(),
        after(K::Bload, expr.clone())
            .then(optional(behind(b',', destination.boxed())))
            .then(optional(behind(b',', expr.clone())))
            .map(|((name, destination), offset)| S::Bload {
                name,
                destination: destination.unwrap_or(Destination::Memory),
                offset,
            })
            .boxed(),
    ]
}

/// The commands that take from `fewest` to `most` arguments, with none left out.
const COMMANDS: &[(usize, usize, &[K])] = &[
    (0, 0, &[K::End, K::Stop, K::Cls, K::Beep, K::New, K::Troff, K::Motor]),
    (0, 2, &[K::Clear]),
    (1, 1, &[K::Width, K::Draw, K::Error]),
    (1, 3, &[K::Play]),
    (2, 2, &[K::Poke, K::Vpoke, K::Out, K::Sound, K::Key]),
    (2, 3, &[K::Wait]),
];

fn commands<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let given = expr.clone().map(Some).boxed();
    let exact = COMMANDS.iter().map(|&(fewest, most, words)| {
        let arguments = given.clone().separated_by(sign(b',')).at_least(fewest).at_most(most);
        any_word(words).then(arguments.collect()).boxed()
    });
    let first = given.clone().or(sign(b',').rewind().to(None)).boxed();
    let sparse = [(K::Locate, 2), (K::Color, 2), (K::Screen, 5)].map(|(keyword, most)| {
        let arguments = first.clone().then(further(expr, most));
        word(keyword).then(arguments.map(|(first, rest)| [vec![first], rest].concat())).boxed()
    });
    let value = behind(b'=', given.clone());
    let indexed = any_word(&[K::Vdp, K::Base]).or(word(K::Sprite).then_ignore(sign(b'$')));
    let assignments = [
        indexed
            .then(parenthesised(given.clone()).then(value.clone()).map(|(a, b)| vec![a, b]))
            .boxed(),
        word(K::Time).or(after(K::Max, word(K::Files))).then(value.map(|a| vec![a])).boxed(),
    ];
    let forms = exact.chain(sparse).chain(assignments);
    forms.map(|form| form.map(|(word, arguments)| S::Command(word, arguments)).boxed()).collect()
}

fn graphics<'a>(expr: &Rule<'a, Expr>) -> Vec<Rule<'a, S>> {
    let at = point(expr);
    let plot = |words: &[K], rest: Rule<'a, Arguments>| {
        any_word(words)
            .then(at.clone())
            .then(rest)
            .map(|((word, at), rest)| S::Plot(word, at, rest))
    };
    let radius = behind(b',', expr.clone()).then(further(expr, 4));
    let shape = letters("BF").to(Shape::Filled).or(letters("B").to(Shape::Outline)).boxed();
    let looks = optional(expr.clone()).then(optional(behind(b',', shape))).boxed();
    vec![
        plot(&[K::Pset, K::Preset], further(expr, 1)).boxed(),
        plot(&[K::Paint], further(expr, 2)).boxed(),
        plot(&[K::Circle], radius.map(|(r, rest)| [vec![Some(r)], rest].concat()).boxed()).boxed(),
        after(K::Line, optional(at.clone()))
            .then(behind(b'-', at.clone()))
            .then(optional(behind(b',', looks)))
            .map(|((from, to), looks)| {
                let (colour, shape) = looks.unwrap_or_default();
                S::Line { from, to, colour, shape: shape.unwrap_or(Shape::Line) }
            })
            .boxed(),
        after(K::Put, after(K::Sprite, expr.clone()))
            .then(behind(b',', optional(at.clone())))
            .then(further(expr, 2))
            .map(|((plane, position), looks)| S::PutSprite { plane, position, looks })
            .boxed(),
    ]
}
