//! The grammar of expressions.

use chumsky::pratt::{infix, left, prefix};
use chumsky::prelude::*;

use super::ast::{Expr, Kind, Name, Operator, Point, Reference, Relation};
use super::keyword::Keyword as K;
use super::lexer::Token;

pub type Extra<'a> = extra::Err<Rich<'a, Token>>;
/// Every rule is boxed, which keeps the compiler's own build quick.
pub type Rule<'a, T> = Boxed<'a, 'a, &'a [Token], T, Extra<'a>>;

pub const VALUE: &str = "a value";

pub fn word<'a>(keyword: K) -> Rule<'a, K> {
    just(Token::Keyword(keyword)).to(keyword).boxed()
}

pub fn any_word<'a>(keywords: &[K]) -> Rule<'a, K> {
    choice(keywords.iter().map(|&keyword| word(keyword)).collect::<Vec<_>>()).boxed()
}

pub fn sign<'a>(symbol: u8) -> Rule<'a, ()> {
    just(Token::Symbol(symbol)).ignored().boxed()
}

pub fn name<'a>() -> Rule<'a, Name> {
    select! { Token::Name(name) => name }.labelled("a variable").boxed()
}

pub fn list<'a, T: 'a>(item: Rule<'a, T>) -> Rule<'a, Vec<T>> {
    item.separated_by(sign(b',')).at_least(1).collect().boxed()
}

pub fn parenthesised<'a, T: 'a>(inside: Rule<'a, T>) -> Rule<'a, T> {
    inside.delimited_by(sign(b'('), sign(b')')).boxed()
}

pub fn whole_number<'a>(largest: u16) -> Rule<'a, u16> {
    select! { Token::Number(value, _) => value.as_integer() }
        .filter_map(move |value| u16::try_from(value?).ok().filter(|&value| value <= largest))
        .boxed()
}

/// `USR` and its optional digit.
pub fn usr<'a>() -> Rule<'a, u8> {
    word(K::Usr).ignore_then(whole_number(9).or_not()).map(|n| n.unwrap_or(0) as u8).boxed()
}

pub fn reference<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Reference> {
    let subscripts =
        list(expr.clone()).delimited_by(sign(b'(').or(sign(b'[')), sign(b')').or(sign(b']')));
    name()
        .then(subscripts.or_not())
        .map(|(name, subscripts)| Reference { name, subscripts: subscripts.unwrap_or_default() })
        .boxed()
}

pub fn point<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Point> {
    let pair = expr.clone().then_ignore(sign(b',')).then(expr.clone()).boxed();
    sign(b'@')
        .or_not()
        .ignore_then(word(K::Step).or_not())
        .then(parenthesised(pair))
        .map(|(step, (x, y))| Point { relative: step.is_some(), x, y })
        .boxed()
}

/// The functions that take from `fewest` to `most` arguments.
const BUILTINS: &[(usize, usize, &[K])] = &[
    (1, 1, &[K::Sgn, K::Int, K::Abs, K::Sqr, K::Rnd, K::Sin, K::Log, K::Exp, K::Cos, K::Tan]),
    (1, 1, &[K::Atn, K::Fre, K::Inp, K::Pos, K::Len, K::Str, K::Val, K::Asc, K::Chr, K::Peek]),
    (1, 1, &[K::Vpeek, K::Space, K::Oct, K::Hex, K::Bin, K::Cint, K::Csng, K::Cdbl, K::Fix]),
    (1, 1, &[K::Stick, K::Strig, K::Pdl, K::Pad, K::Vdp, K::Base, K::Play]),
    (2, 2, &[K::Left, K::Right, K::String]),
    (2, 3, &[K::Mid, K::Instr]),
];

fn builtin<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Expr> {
    let among = |keywords: &'static [K]| {
        select! { Token::Keyword(keyword) if keywords.contains(&keyword) => keyword }.boxed()
    };
    let call = |head: Rule<'a, K>, fewest, most| {
        let arguments = expr.clone().separated_by(sign(b',')).at_least(fewest).at_most(most);
        head.then(parenthesised(arguments.collect().boxed())).boxed()
    };
    let mut forms: Vec<_> =
        BUILTINS.iter().map(|&(fewest, most, words)| call(among(words), fewest, most)).collect();
    forms.push(call(among(&[K::Sprite, K::Input]).then_ignore(sign(b'$')).boxed(), 1, 1));
    let bare = among(&[K::Time, K::Inkey, K::Csrlin, K::Err, K::Erl]);
    forms.push(bare.map(|keyword| (keyword, Vec::new())).boxed());
    choice(forms).map(|(keyword, arguments)| Expr::Builtin(keyword, arguments)).boxed()
}

fn atom<'a>(expr: &Rule<'a, Expr>) -> Rule<'a, Expr> {
    let literal = select! {
        Token::Number(value, kind) => Expr::Number(value, kind),
        Token::TooLarge => Expr::TooLarge,
        Token::Text(text) => Expr::Text(text),
    };
    let defined = word(K::Fn).ignore_then(name()).then(parenthesised(list(expr.clone())).or_not());
    choice(vec![
        literal.boxed(),
        reference(expr).map(Expr::Variable).boxed(),
        parenthesised(expr.clone()).map(|inner| Expr::Parenthesised(inner.into())).boxed(),
        builtin(expr),
        defined.map(|(name, arguments)| Expr::Fn(name, arguments.unwrap_or_default())).boxed(),
        usr().then(parenthesised(expr.clone())).map(|(n, x)| Expr::Usr(n, x.into())).boxed(),
        word(K::Point).ignore_then(point(expr)).map(|at| Expr::Point(at.into())).boxed(),
        word(K::Varptr).ignore_then(parenthesised(reference(expr))).map(Expr::Varptr).boxed(),
    ])
    .labelled(VALUE)
    .boxed()
}

/// `<`, `=` and `>` in any order, each at most once.
fn relation<'a>() -> Rule<'a, Operator> {
    select! { Token::Symbol(symbol @ b'<'..=b'>') => symbol }
        .repeated()
        .at_least(1)
        .collect::<Vec<u8>>()
        .filter_map(|signs| {
            let [less, equal, greater] = [b'<', b'=', b'>'].map(|sign| signs.contains(&sign));
            let distinct = [less, equal, greater].into_iter().filter(|&has| has).count();
            (distinct == signs.len()).then_some(Operator::Compare(Relation {
                less,
                equal,
                greater,
            }))
        })
        .boxed()
}

pub fn expression<'a>() -> Rule<'a, Expr> {
    use Operator as O;
    let symbol = |symbol, operator: O| sign(symbol).to(operator).boxed();
    let worded = |keyword, operator: O| word(keyword).to(operator).boxed();
    let levels = [
        (1, worded(K::Imp, O::Imp)),
        (2, worded(K::Eqv, O::Eqv)),
        (3, worded(K::Xor, O::Xor)),
        (4, worded(K::Or, O::Or)),
        (5, worded(K::And, O::And)),
        (7, relation()),
        (8, symbol(b'+', O::Add).or(symbol(b'-', O::Subtract)).boxed()),
        (9, worded(K::Mod, O::Remainder)),
        (10, symbol(b'\\', O::Quotient)),
        (11, symbol(b'*', O::Multiply).or(symbol(b'/', O::Divide)).boxed()),
        (13, symbol(b'^', O::Power)),
    ];
    let binary = levels.map(|(level, operator)| {
        let operator = operator.labelled("an operator");
        infix(left(level), operator, |a: Expr, operator, b: Expr, _| {
            Expr::Binary(operator, a.into(), b.into())
        })
    });
    recursive(|expr| {
        atom(&expr.boxed()).pratt((
            Vec::from(binary),
            prefix(6, word(K::Not).labelled(VALUE), |_, x: Expr, _| Expr::Not(x.into())),
            prefix(12, sign(b'-').labelled(VALUE), |(), x: Expr, _| Expr::Negate(x.into())),
            prefix(14, sign(b'+').labelled(VALUE), |(), x: Expr, _| x),
        ))
    })
    .boxed()
}

impl Expr {
    pub fn integer(value: i32) -> Self {
        Self::Number(value.into(), Kind::Integer)
    }
}
