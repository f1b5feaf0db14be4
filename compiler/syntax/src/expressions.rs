//! The grammar of expressions.

use chumsky::pratt::{infix, left, postfix, prefix};
use chumsky::prelude::*;
use msxc_source::{FileId, Span};

use super::ast::{
    Argument, Arithmetic, BinaryOp, Comparison, Expr, ExprKind, Name, Sequence, Spawn, TextPart,
    UnaryOp,
};
use super::{Parse, Token, any_word, commas, keyword, line_ends, name, opening, span, symbol};

pub fn arithmetic(symbol: &str) -> Option<Arithmetic> {
    Some(match symbol {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "%" => Arithmetic::Remainder,
        "&" => Arithmetic::And,
        "|" => Arithmetic::Or,
        "^" => Arithmetic::Xor,
        "<<" => Arithmetic::ShiftLeft,
        ">>" => Arithmetic::ShiftRight,
        _ => return None,
    })
}

fn binary(token: Token) -> Option<BinaryOp> {
    Some(match token {
        Token::Word("or") => BinaryOp::Or,
        Token::Word("and") => BinaryOp::And,
        Token::Word("is") => BinaryOp::Is,
        Token::Symbol("==") => BinaryOp::Compare(Comparison::Equal),
        Token::Symbol("!=") => BinaryOp::Compare(Comparison::Unequal),
        Token::Symbol("<") => BinaryOp::Compare(Comparison::Less),
        Token::Symbol("<=") => BinaryOp::Compare(Comparison::AtMost),
        Token::Symbol(">") => BinaryOp::Compare(Comparison::Greater),
        Token::Symbol(">=") => BinaryOp::Compare(Comparison::AtLeast),
        Token::Symbol(symbol) => BinaryOp::Arithmetic(arithmetic(symbol)?),
        _ => return None,
    })
}

const NOT: u16 = 3;
const SIGN: u16 = 11;

fn precedence(operator: BinaryOp) -> u16 {
    match operator {
        BinaryOp::Or => 1,
        BinaryOp::And => 2,
        BinaryOp::Compare(_) | BinaryOp::Is => 4,
        BinaryOp::Arithmetic(Arithmetic::Or) => 5,
        BinaryOp::Arithmetic(Arithmetic::Xor) => 6,
        BinaryOp::Arithmetic(Arithmetic::And) => 7,
        BinaryOp::Arithmetic(Arithmetic::ShiftLeft | Arithmetic::ShiftRight) => 8,
        BinaryOp::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 9,
        BinaryOp::Arithmetic(_) => 10,
    }
}

fn number(written: &str) -> Result<ExprKind, String> {
    let digits = written.replace('_', "");
    let (kind, size) = if digits.contains('.') {
        let real = digits.parse::<f64>().ok();
        let scaled = real.map(|real| (real * 256.0).round() as i64);
        if scaled == Some(0) && real != Some(0.0) {
            return Err(format!(
                "{written} is too small: fractions go in steps of 1/256, about 0.004"
            ));
        }
        (scaled.map(ExprKind::Fraction), scaled)
    } else {
        let whole = match digits.split_at_checked(2) {
            Some(("0x", rest)) => i64::from_str_radix(rest, 16).ok(),
            Some(("0b", rest)) => i64::from_str_radix(rest, 2).ok(),
            _ => digits.parse().ok(),
        };
        (whole.map(ExprKind::Integer), whole)
    };
    match kind {
        Some(kind) if size <= Some(i32::MAX.into()) => Ok(kind),
        _ if digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => {
            Err(format!("{written} is too large: numbers have at most 32 bits"))
        }
        _ => Err(format!("`{written}` is not a number")),
    }
}

fn unescape(letters: &str) -> String {
    let mut plain = String::new();
    let mut characters = letters.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && "\"\\{}".contains(*next));
        plain.push(escaped.unwrap_or(character));
    }
    plain
}

fn located<'s>(file: FileId, kind: Parse<'s, ExprKind>) -> Parse<'s, Expr> {
    kind.map_with(move |kind, extra| Expr { kind, span: span(file, extra.span()) }).boxed()
}

/// A number, a text or a name.
pub fn literal<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, Expr> {
    let number =
        select! { Token::Number(written) => written }.validate(|written, extra, emitter| {
            number(written).unwrap_or_else(|message| {
                emitter.emit(Rich::custom(extra.span(), message));
                ExprKind::Integer(0)
            })
        });
    let width = select! { Token::Number(width) => width }
        .filter(|width| width.parse::<u8>().is_ok_and(|width| width <= 10))
        .labelled("a width of at most 10 digits");
    let hole = expr.then(symbol(":").ignore_then(width).or_not()).map(|(value, width)| {
        let zeros = width.is_some_and(|width| width.starts_with('0'));
        TextPart::Hole {
            value,
            width: width.and_then(|width| width.parse().ok()).unwrap_or(0),
            zeros,
        }
    });
    let part = select! { Token::Letters(letters) => TextPart::Plain(unescape(letters)) }
        .or(hole.delimited_by(symbol("{"), symbol("}")));
    let text = part.repeated().collect().delimited_by(just(Token::Quote), just(Token::Quote));
    let truth = select! { Token::Word("true") => true, Token::Word("false") => false };
    let kind = choice((
        name(file).map(|name| ExprKind::Name(name.text)),
        number,
        text.map(ExprKind::Text),
        truth.map(ExprKind::Bool),
        select! { Token::Character(text) => text }
            .filter_map(|text: &str| text.chars().next().map(ExprKind::Character)),
    ));
    located(file, kind.boxed())
}

pub fn sequence<'s>(expr: Parse<'s, Expr>) -> Parse<'s, Sequence> {
    let inclusive = keyword("to").to(true).or(symbol("..").to(false));
    let step = keyword("step").ignore_then(expr.clone()).or_not();
    expr.clone()
        .then(inclusive.then(expr).then(step).or_not())
        .map(|(first, rest)| match rest {
            Some(((inclusive, last), step)) => Sequence::Range { first, last, inclusive, step },
            None => Sequence::Of(first),
        })
        .boxed()
}

fn compound<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, Expr> {
    let each = keyword("for").ignore_then(name(file)).then_ignore(keyword("in"));
    let list = commas(expr.clone())
        .then(each.then(sequence(expr.clone())).or_not())
        .delimited_by(opening("["), symbol("]"))
        .try_map(|(mut elements, each), at| match (each, elements.len()) {
            (None, _) => Ok(ExprKind::List(elements)),
            (Some((name, sequence)), 1) => {
                Ok(ExprKind::Table(elements.remove(0).into(), name, sequence.into()))
            }
            _ => Err(Rich::custom(at, "one value comes before the `for` of a table")),
        });
    let arm = expr.clone().padded_by(line_ends()).delimited_by(symbol("{"), symbol("}")).boxed();
    let choice_of_two = keyword("if")
        .ignore_then(expr.clone())
        .then(arm.clone())
        .then(keyword("else").ignore_then(arm.or(keyword("if").rewind().ignore_then(expr.clone()))))
        .map(|((condition, yes), no)| ExprKind::Choice([condition, yes, no].into()));
    let place = keyword("at").ignore_then(expr.clone()).then_ignore(symbol(",")).then(expr.clone());
    let field = name(file).then_ignore(symbol(":")).then(expr.clone()).boxed();
    let spawn = keyword("spawn")
        .ignore_then(located(file, name(file).map(|name| ExprKind::Name(name.text)).boxed()))
        .then(place.or_not())
        .then(keyword("with").ignore_then(commas(field)).or_not())
        .map(|((kind, place), fields)| {
            ExprKind::Spawn(Spawn { kind, place, fields: fields.unwrap_or_default() }.into())
        });
    let bracketed = expr.delimited_by(opening("("), symbol(")")).map(|inner| inner.kind);
    located(
        file,
        choice((bracketed.boxed(), list.boxed(), choice_of_two.boxed(), spawn.boxed())).boxed(),
    )
}

#[derive(Clone)]
enum Suffix {
    Member(Name),
    Index(Expr),
    Call(Vec<Argument>),
    Seconds,
}

fn suffix<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, Suffix> {
    let argument = any_word(file).then_ignore(symbol(":")).or_not().then(expr.clone());
    let arguments = commas(argument.map(|(label, value)| Argument { label, value }).boxed());
    choice((
        symbol(".").ignore_then(name(file)).map(Suffix::Member),
        expr.delimited_by(just(Token::Attached("[")), symbol("]")).map(Suffix::Index),
        arguments.delimited_by(just(Token::Attached("(")), symbol(")")).map(Suffix::Call),
        select! { Token::Word("seconds" | "second") => Suffix::Seconds },
    ))
    .labelled("an operator")
    .boxed()
}

fn suffixed(before: Expr, suffix: Suffix, span: Span) -> Expr {
    let kind = match suffix {
        Suffix::Member(name) => ExprKind::Member(before.into(), name),
        Suffix::Index(index) => ExprKind::Index(before.into(), index.into()),
        Suffix::Call(arguments) => ExprKind::Call(before.into(), arguments),
        Suffix::Seconds => ExprKind::Unary(UnaryOp::Seconds, before.into()),
    };
    Expr { kind, span }
}

pub fn expression<'s>(file: FileId) -> Parse<'s, Expr> {
    recursive(|expr| {
        let expr = expr.boxed();
        let atom = literal(file, expr.clone()).or(compound(file, expr.clone())).labelled("a value");
        let unary = move |level, operator: Parse<'s, UnaryOp>| {
            prefix(level, operator.labelled("a value"), move |operator, operand: Expr, extra| {
                Expr { kind: ExprKind::Unary(operator, operand.into()), span: span(file, extra.span()) }
            })
        };
        let sign = select! { Token::Symbol("-") => UnaryOp::Negate, Token::Symbol("~") => UnaryOp::Complement };
        let levels = (1..SIGN).filter(|&level| level != NOT).map(|level| {
            let operator = select! { token => token }
                .filter_map(move |token| binary(token).filter(|&found| precedence(found) == level))
                .labelled("an operator");
            infix(left(level), operator, |left: Expr, operator, right: Expr, _| {
                let span = left.span.to(right.span);
                Expr { kind: ExprKind::Binary(operator, left.into(), right.into()), span }
            })
        });
        atom.boxed().pratt((
            unary(NOT, keyword("not").to(UnaryOp::Not).boxed()),
            unary(SIGN, sign.boxed()),
            postfix(SIGN + 1, suffix(file, expr), move |before, suffix, extra| {
                suffixed(before, suffix, span(file, extra.span()))
            }),
            levels.collect::<Vec<_>>(),
        ))
    })
    .boxed()
}
