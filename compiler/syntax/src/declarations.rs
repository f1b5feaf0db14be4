//! The grammar of declarations and rules.

use chumsky::prelude::*;
use msxc_source::FileId;

use super::ast::{
    Art, ArtKind, Binder, Block, Expr, Function, Item, ItemKind, Meeting, Name, Parameter, Rule,
    SoundDeclaration, Trigger, TypeExpr, Variable, Verb,
};
use super::expressions::literal;
use super::{Parse, Token, any_word, braced, commas, keyword, name, opening, span, symbol};

pub fn declaration<'s>(
    file: FileId,
    expr: Parse<'s, Expr>,
    block: Parse<'s, Block>,
) -> Parse<'s, ItemKind> {
    let named = |word| keyword(word).ignore_then(name(file)).boxed();
    let text = just(Token::Quote).rewind().ignore_then(expr.clone()).boxed();
    let pool = expr.clone().delimited_by(opening("["), symbol("]")).or_not();
    let actor = named("actor").then(pool).then(block.clone());
    let region = named("region").or(named("zone")).then(commas(expr.clone()));
    let record = named("record").then(braced(parameter(file, expr.clone())));
    choice([
        variable(file, expr.clone()),
        rule(file, expr.clone(), block.clone()),
        function(file, expr.clone(), block.clone()),
        asset(file, expr, block.clone()),
        keyword("game").ignore_then(text.clone()).map(ItemKind::Title).boxed(),
        keyword("use").ignore_then(text).map(ItemKind::Use).boxed(),
        actor.map(|((name, pool), body)| ItemKind::Actor(name, pool, body)).boxed(),
        named("scene").then(block.clone()).map(|(name, body)| ItemKind::Scene(name, body)).boxed(),
        named("state").then(block).map(|(name, body)| ItemKind::State(name, body)).boxed(),
        region.map(|(name, numbers)| ItemKind::Region(name, numbers)).boxed(),
        named("enum").then(braced(name(file))).map(|(name, all)| ItemKind::Enum(name, all)).boxed(),
        record.map(|(name, fields)| ItemKind::Record(name, fields)).boxed(),
    ])
    .boxed()
}

fn type_expr<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, TypeExpr> {
    let lengths = expr.delimited_by(opening("["), symbol("]")).repeated().collect();
    name(file)
        .labelled("a type")
        .then(lengths)
        .map(|(name, lengths)| TypeExpr { name, lengths })
        .boxed()
}

/// `: type = value`, each part optional.
fn typed_value<'s>(
    file: FileId,
    expr: Parse<'s, Expr>,
) -> Parse<'s, (Option<TypeExpr>, Option<Expr>)> {
    let ty = symbol(":").ignore_then(type_expr(file, expr.clone())).or_not();
    ty.then(symbol("=").ignore_then(expr).or_not()).boxed()
}

fn variable<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, ItemKind> {
    let lasting =
        select! { Token::Word("keep") => Binder::Keep, Token::Word("static") => Binder::Static };
    let binder = lasting.then_ignore(keyword("var")).or(select! {
        Token::Word("const") => Binder::Const,
        Token::Word("let") => Binder::Let,
        Token::Word("var") => Binder::Var,
        Token::Word("field") => Binder::Field,
    });
    binder
        .then(name(file))
        .then(typed_value(file, expr))
        .map(|((binder, name), (ty, value))| {
            ItemKind::Variable(Variable { binder, name, ty, value })
        })
        .boxed()
}

fn parameter<'s>(file: FileId, expr: Parse<'s, Expr>) -> Parse<'s, Parameter> {
    let label = any_word(file).then_ignore(name(file).rewind()).or_not();
    label
        .then(name(file))
        .then(typed_value(file, expr))
        .map(|((label, name), (ty, default))| Parameter { label, name, ty, default })
        .boxed()
}

fn row<'s>(file: FileId) -> Parse<'s, Name> {
    select! { Token::Row(text) = e => Name { text: text.into(), span: span(file, e.span()) } }
        .boxed()
}

fn function<'s>(
    file: FileId,
    expr: Parse<'s, Expr>,
    block: Parse<'s, Block>,
) -> Parse<'s, ItemKind> {
    let parameters = commas(parameter(file, expr.clone())).delimited_by(opening("("), symbol(")"));
    let head = keyword("fn")
        .ignore_then(name(file))
        .then(parameters.or_not())
        .then(symbol("->").ignore_then(type_expr(file, expr)).or_not())
        .map(|((name, parameters), result)| {
            let parameters = parameters.unwrap_or_default();
            Function { name, inline: false, parameters, result, body: Vec::new() }
        })
        .boxed();
    let assembly = keyword("asm").ignore_then(head.clone()).then(braced(row(file)));
    let plain = keyword("inline").or_not().then(head).then(block).map(|((inline, head), body)| {
        ItemKind::Function(Function { inline: inline.is_some(), body, ..head })
    });
    plain.or(assembly.map(|(head, rows)| ItemKind::Assembly(head, rows))).boxed()
}

fn rule<'s>(file: FileId, expr: Parse<'s, Expr>, block: Parse<'s, Block>) -> Parse<'s, ItemKind> {
    let verb = select! {
        Token::Word("touches") => Verb::Touches,
        Token::Word("overlaps") => Verb::Overlaps,
        Token::Word("bumps") => Verb::Bumps,
        Token::Word("leaves") => Verb::Leaves,
    };
    let meeting = select! { Token::Word("when") => false, Token::Word("while") => true }
        .then(expr.clone())
        .then(verb.labelled("`touches`, `overlaps`, `bumps`, `leaves`"))
        .then(expr.clone())
        .then(keyword("as").ignore_then(name(file)).or_not())
        .map(|((((lasting, subject), verb), object), alias)| {
            Trigger::Meeting(Meeting { subject, verb, object, alias, lasting })
        });
    let spawned =
        keyword("spawned").to(None).or(name(file).then_ignore(keyword("spawned")).map(Some));
    let when = spawned.map(Trigger::Spawned).or(expr.clone().map(Trigger::Condition));
    let ticks = expr.then_ignore(keyword("ticks").or_not()).boxed();
    let every = keyword("tick").to(None).or(ticks.clone().map(Some));
    choice((
        meeting.boxed(),
        keyword("when").ignore_then(when).boxed(),
        keyword("every").ignore_then(every).map(Trigger::Every).boxed(),
        keyword("after").ignore_then(ticks).map(Trigger::After).boxed(),
    ))
    .map_with(move |trigger, extra| (trigger, span(file, extra.span())))
    .then(block)
    .map(|((trigger, head), body)| ItemKind::Rule(Rule { trigger, head, body }))
    .boxed()
}

fn asset<'s>(file: FileId, expr: Parse<'s, Expr>, block: Parse<'s, Block>) -> Parse<'s, ItemKind> {
    let literal = literal(file, expr);
    let is = select! { Token::Word("is") = e => Expr { kind: super::ast::ExprKind::Name("is".into()), span: span(file, e.span()) } };
    let options =
        literal.clone().or(is).then_ignore(symbol(",").or_not()).repeated().collect().boxed();
    let character = select! { Token::Character(text) = e => Name { text: text.into(), span: span(file, e.span()) } };
    let entry = character.labelled("a character such as '#'").then(name(file));
    let legend = keyword("legend").ignore_then(commas(entry.boxed())).map(ItemKind::Legend).boxed();
    let line = legend.clone().or(row(file).map(ItemKind::Row));
    let line = line.map_with(move |kind, extra| Item {
        kind,
        span: span(file, extra.span()),
        public: false,
    });
    let kind = select! {
        Token::Word("tile") => ArtKind::Tile,
        Token::Word("sprite") => ArtKind::Sprite,
        Token::Word("block") => ArtKind::Block,
        Token::Word("map") => ArtKind::Map,
        Token::Word("font") => ArtKind::Font,
    };
    let art = kind.then(name(file)).then(options.clone()).then(braced(line.boxed()).or_not());
    let art = art.map(|(((kind, name), options), body)| {
        ItemKind::Art(Art { kind, name, options, body: body.unwrap_or_default() })
    });
    let picture =
        keyword("picture").ignore_then(name(file)).then(options.clone()).then(block.or_not());
    let picture = picture
        .map(|((name, options), body)| ItemKind::Picture(name, options, body.unwrap_or_default()));
    let voice = literal.separated_by(symbol("+")).at_least(1).collect();
    let sound = select! { Token::Word("music") => true, Token::Word("sound") => false }
        .then(name(file))
        .then(options)
        .then(braced(voice.boxed()).or_not())
        .map(|(((music, name), options), voices)| {
            ItemKind::Sound(SoundDeclaration {
                music,
                name,
                options,
                voices: voices.unwrap_or_default(),
            })
        });
    choice((art.boxed(), picture.boxed(), sound.boxed(), legend)).boxed()
}
