//! Tokens into a [`Script`].

use chumsky::error::{RichPattern, RichReason};
use chumsky::input::MappedInput;
use chumsky::pratt::{infix, left, none, prefix};
use chumsky::prelude::*;
use msxc_emu::Key;
use msxc_source::{Diagnostic, FileId, Span, closest};

use super::lexer::{MAX_ERRORS, Spanned, Token, diagnostic};
use super::{Action, Allowance, Duration, Expr, Operator, Script, Step, Term, Test, Wait};
use crate::ear::Note;

const STEPS: [&str; 14] = [
    "test", "play", "hold", "release", "tap", "type", "wait", "expect", "snapshot", "listen",
    "let", "repeat", "if", "allow",
];
const RESERVED: [&str; 7] = ["and", "or", "not", "for", "until", "within", "at"];

type Tokens<'a> = MappedInput<'a, Token<'a>, SimpleSpan, &'a [Spanned<'a>]>;
type Error<'a> = Rich<'a, Token<'a>>;
type Rule<'a, T> = Boxed<'a, 'a, Tokens<'a>, T, extra::Err<Error<'a>>>;

enum Item {
    Play(String, Span),
    Test(String, Span),
    Step(Step),
}

fn word<'a>(word: &'a str) -> Rule<'a, ()> {
    just(Token::Word(word)).ignored().boxed()
}

fn sign<'a>(sign: &'a str) -> Rule<'a, ()> {
    just(Token::Sign(sign)).ignored().boxed()
}

fn name<'a>() -> Rule<'a, &'a str> {
    select! { Token::Word(name) if !RESERVED.contains(&name) => name }.labelled("a name").boxed()
}

fn quoted<'a>() -> Rule<'a, String> {
    select! { Token::Text(text) => text }.labelled("a text in quotes").boxed()
}

/// Reports what `convert` refuses, and reads on.
fn converted<'a, T: 'a, U: Default + 'a>(
    rule: Rule<'a, T>,
    convert: impl Fn(T) -> Result<U, String> + Clone + 'a,
) -> Rule<'a, U> {
    rule.validate(move |value, extra, errors| {
        convert(value)
            .map_err(|why| errors.emit(Rich::custom(extra.span(), why)))
            .unwrap_or_default()
    })
    .boxed()
}

fn keys<'a>() -> Rule<'a, Vec<Key>> {
    let digit = select! { Token::Number(number) => number.to_string() };
    let key = converted(name().map(str::to_owned).or(digit).labelled("a key").boxed(), |name| {
        Key::named(&name).map(Some).ok_or_else(|| {
            let meant = if name == "enter" {
                Some("return")
            } else {
                closest(&name, Key::all().map(Key::name))
            };
            let hint = meant.map_or_else(
                || "keys are written like `a`, `space`, `left`, `f1` and `joy1-a`".to_owned(),
                |meant| format!("did you mean `{meant}`?"),
            );
            format!("there is no key called `{name}`\n{hint}")
        })
    });
    let list = key.separated_by(sign(",").or_not()).at_least(1).collect::<Vec<_>>();
    list.map(|keys| keys.into_iter().flatten().collect()).boxed()
}

fn atom<'a>(file: FileId, expr: Rule<'a, Expr>, sum: Rule<'a, Expr>) -> Rule<'a, Expr> {
    let at = word("at").ignore_then(sum.clone()).then_ignore(sign(",")).then(sum);
    let at = at.map(|(x, y)| Box::new([x, y])).or_not();
    let field = sign(".").ignore_then(name());
    let arguments =
        expr.clone().separated_by(sign(",")).collect().delimited_by(sign("("), sign(")"));
    let indices = expr.clone().delimited_by(sign("["), sign("]")).repeated().collect::<Vec<_>>();
    let path = name().then(indices).separated_by(sign(".")).at_least(1).collect::<Vec<_>>();
    choice((
        select! { Token::Number(number) => Term::Number(number) },
        word("text").ignore_then(quoted()).then(at.clone()).map(|(text, at)| Term::Text(text, at)),
        word("sprite").ignore_then(name()).then(at).map(|(name, at)| Term::Sprite(name.into(), at)),
        word("heard").ignore_then(converted(quoted(), |notes| Note::list(&notes))).map(Term::Heard),
        name().then(arguments).then(field.or_not()).map(|((name, arguments), field)| {
            Term::Call(name.into(), arguments, field.map(str::to_owned))
        }),
        path.map(|parts| {
            let (names, indices): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
            Term::Name(names.join("."), indices.concat())
        }),
        expr.delimited_by(sign("("), sign(")")).map(|inner| inner.term),
    ))
    .map_with(move |term, extra| Expr { term, span: span_in(file, extra.span()) })
    .labelled("a value")
    .boxed()
}

fn span_in(file: FileId, span: SimpleSpan) -> Span {
    Span::new(file, span.into_range())
}

fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr { span: left.span.to(right.span), term: Term::Binary(operator, Box::new([left, right])) }
}

fn operator<'a>(table: &[(&'a str, Operator)]) -> Rule<'a, Operator> {
    let each: Vec<_> =
        table.iter().map(|&(text, operator)| sign(text).or(word(text)).to(operator)).collect();
    choice(each).labelled("an operator").boxed()
}

fn expression<'a>(file: FileId) -> Rule<'a, Expr> {
    use Operator::*;
    recursive(|expr| {
        let sum = recursive(|sum| {
            atom(file, expr.boxed(), sum.boxed()).pratt((
                prefix(3, sign("-").labelled("a value"), move |(), inner, extra| Expr {
                    term: Term::Negate(Box::new(inner)),
                    span: span_in(file, extra.span()),
                }),
                infix(
                    left(2),
                    operator(&[("*", Multiply), ("/", Divide), ("%", Remainder)]),
                    |a, op, b, _| binary(op, a, b),
                ),
                infix(left(1), operator(&[("+", Add), ("-", Subtract)]), |a, op, b, _| {
                    binary(op, a, b)
                }),
            ))
        });
        let comparisons = [
            ("==", Equal),
            ("!=", NotEqual),
            ("<", Less),
            ("<=", AtMost),
            (">", Greater),
            (">=", AtLeast),
        ];
        sum.pratt((
            infix(none(4), operator(&comparisons), |a, op, b, _| binary(op, a, b)),
            prefix(3, word("not").labelled("a value"), move |(), inner, extra| Expr {
                term: Term::Not(Box::new(inner)),
                span: span_in(file, extra.span()),
            }),
            infix(left(2), operator(&[("and", And)]), |a, op, b, _| binary(op, a, b)),
            infix(left(1), operator(&[("or", Or)]), |a, op, b, _| binary(op, a, b)),
        ))
    })
    .boxed()
}

fn action<'a>(file: FileId, block: Rule<'a, Vec<Step>>) -> Rule<'a, Action> {
    let expr = expression(file);
    let frames =
        choice(["frames", "frame", "ticks", "tick"].map(word)).labelled("`frames`").to(false);
    let unit =
        frames.or(word("seconds").or(word("second")).labelled("`seconds`").to(true)).or_not();
    let duration = expr
        .clone()
        .then(unit)
        .map(|(amount, unit)| Duration { amount, in_seconds: unit == Some(true) });
    let lasting = word("for").ignore_then(duration.clone());
    let until = word("until")
        .ignore_then(expr.clone())
        .then(word("within").ignore_then(duration.clone()).or_not());
    let wait = until
        .clone()
        .map(|(condition, limit)| Wait::Until(condition, limit))
        .or(lasting.clone().map(Wait::For))
        .boxed();
    let typed = converted(quoted(), |text| {
        let keys = |letter| Key::typing(letter).ok_or_else(|| format!("no key types {letter:?}"));
        text.chars().map(keys).collect()
    });
    let picture_name = converted(quoted(), |name| {
        let is_plain =
            name.chars().all(|letter| letter.is_alphanumeric() || "-_ ".contains(letter));
        let why =
            "a snapshot's name is part of a file name\nuse letters, digits, spaces, `-` and `_`";
        if is_plain && !name.is_empty() { Ok(name) } else { Err(why.to_owned()) }
    });
    let allowance = choice((
        word("dropped").then(word("frames")).to(Allowance::DroppedFrames),
        word("uninitialised").then(word("reads")).to(Allowance::UninitialisedReads),
        word("fast").then(word("vram")).to(Allowance::FastVram),
    ));
    let branches = recursive(|branches| {
        let chained = Parser::map_with(branches, move |action, extra| {
            vec![Step { action, span: span_in(file, extra.span()) }]
        });
        let otherwise = word("else").ignore_then(block.clone().or(chained)).or_not();
        word("if").ignore_then(expr.clone()).then(block.clone()).then(otherwise).map(
            |((condition, then), otherwise)| {
                Action::If(condition, then, otherwise.unwrap_or_default())
            },
        )
    });
    choice((
        word("hold")
            .ignore_then(keys())
            .then(wait.clone().or_not())
            .map(|(keys, wait)| Action::Hold(keys, wait)),
        word("release")
            .ignore_then(keys().or_not())
            .map(|keys| Action::Release(keys.unwrap_or_default())),
        word("tap").ignore_then(keys()).map(|keys| Action::Tap(vec![keys])),
        word("type").ignore_then(typed).map(Action::Tap),
        word("wait").ignore_then(wait.or(duration.map(Wait::For))).map(Action::Wait),
        word("expect")
            .ignore_then(expr.clone())
            .then(lasting.or_not())
            .map(|(condition, time)| Action::Expect(condition, time)),
        word("snapshot").ignore_then(picture_name).map(Action::Snapshot),
        word("listen").to(Action::Listen),
        word("let")
            .ignore_then(name())
            .then_ignore(sign("="))
            .then(expr.clone())
            .map(|(name, value)| Action::Let(name.into(), value)),
        word("repeat")
            .ignore_then(until)
            .then(block.clone())
            .map(|((condition, limit), body)| Action::RepeatUntil(condition, limit, body)),
        word("repeat")
            .ignore_then(expr)
            .then(block)
            .map(|(count, body)| Action::Repeat(count, body)),
        word("allow").ignore_then(allowance).map(Action::Allow),
        branches,
    ))
    .boxed()
}

fn items<'a>(file: FileId) -> Rule<'a, Vec<Option<Item>>> {
    let gap = just(Token::End).repeated();
    let step = recursive(|step| {
        let steps = Parser::boxed(step).separated_by(gap.clone().at_least(1)).collect();
        let block = steps.padded_by(gap.clone()).delimited_by(sign("{"), sign("}"));
        action(file, block.boxed())
            .map_with(move |action, extra| Step { action, span: span_in(file, extra.span()) })
    });
    let titled = |first| {
        word(first)
            .ignore_then(quoted())
            .map_with(move |title, extra| (title, span_in(file, extra.span())))
    };
    let item = choice((
        titled("play").map(|(path, span)| Item::Play(path, span)),
        titled("test").map(|(name, span)| Item::Test(name, span)),
        step.map(Item::Step),
    ));
    let skipped_block = recursive(|block| {
        let inside = none_of([Token::Sign("{"), Token::Sign("}")]).ignored().or(block);
        sign("{").then(inside.repeated()).then(sign("}").or_not()).ignored()
    });
    let skipped_line = skipped_block.or(none_of([Token::End]).ignored()).repeated().at_least(1);
    let line = item.map(Some).then_ignore(just(Token::End).ignored().or(end()));
    let line = line.recover_with(via_parser(skipped_line.map(|()| None)));
    gap.clone().ignore_then(line.then_ignore(gap).repeated().collect()).boxed()
}

fn explain(error: &Error<'_>) -> String {
    let RichReason::ExpectedFound { expected, .. } = error.reason() else {
        return error.reason().to_string();
    };
    let mut wanted = Vec::new();
    for pattern in expected {
        let words = match pattern {
            RichPattern::Token(token) => token.to_string(),
            RichPattern::Label(label) => label.to_string(),
            _ => continue,
        };
        if !wanted.contains(&words) && !["`(`", "`[`", "`.`"].contains(&words.as_str()) {
            wanted.push(words);
        }
    }
    let found = error.found().map_or("the end of the file".to_owned(), Token::to_string);
    match error.found() {
        None if wanted.contains(&"`}`".to_owned()) => "a `{` has no `}`".to_owned(),
        Some(Token::Sign("=")) => "`=` does not compare\nwrite `==`".to_owned(),
        _ if !wanted.contains(&"`hold`".to_owned()) => {
            format!("found {found} where this step needs {}", wanted.join(" or "))
        }
        _ => match closest(found.trim_matches('`'), STEPS) {
            Some(meant @ ("test" | "play")) if !wanted.contains(&"`test`".to_owned()) => {
                format!("`{meant}` cannot stand inside a block\nclose the block with `}}` first")
            }
            Some(meant) => format!("{found} is not a step\ndid you mean `{meant}`?"),
            None => format!("{found} is not a step\nthe steps are {}", STEPS[2..].join(", ")),
        },
    }
}

/// `whole` is the span of the file's text.
pub(super) fn script<'a>(
    tokens: &'a [Spanned<'a>],
    whole: Span,
) -> Result<Script, Vec<Diagnostic>> {
    let end = tokens.last().map_or((0..0).into(), |(_, span)| *span);
    let items =
        items(whole.file).parse(tokens.split_token_span(end)).into_result().map_err(|errors| {
            let errors = errors.iter().take(MAX_ERRORS);
            errors
                .map(|error| diagnostic(span_in(whole.file, *error.span()), &explain(error)))
                .collect::<Vec<_>>()
        })?;
    let mut script = Script::default();
    for (index, item) in items.into_iter().flatten().enumerate() {
        match (item, script.tests.last_mut()) {
            (Item::Play(path, span), _) if index == 0 => script.program = Some((path, span)),
            (Item::Play(_, span), _) => {
                return Err(vec![diagnostic(span, "`play` must be the first step of its file")]);
            }
            (Item::Test(name, span), _) => {
                script.tests.push(Test { name, span, steps: Vec::new() })
            }
            (Item::Step(step), Some(test)) => test.steps.push(step),
            (Item::Step(step), None) => script.opening.push(step),
        }
    }
    if script.tests.is_empty() {
        let span = script.opening.first().map_or(whole, |step| step.span);
        script.tests.push(Test {
            name: String::new(),
            span,
            steps: std::mem::take(&mut script.opening),
        });
    }
    match script.tests.iter().find(|test| test.steps.is_empty()) {
        Some(empty) => {
            Err(vec![diagnostic(empty.span, "this test has no steps\nadd one, such as `wait 60`")])
        }
        None => Ok(script),
    }
}
