//! What a game declares: its names, kinds, scenes and rules. Nothing is evaluated yet.

use msxc_ir::{Table, ids};
use msxc_source::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use msxc_syntax::ast::{
    self, Argument, Binder, Expr, ExprKind, Item, ItemKind, Meeting, Name, Parameter, Trigger,
    TypeExpr,
};

ids! { FnId, VariableId, KindId, SceneId, RecordId }

/// Statements that keep something on the screen for as long as their scene lasts.
const DISPLAYS: [&str; 3] = ["hud", "band", "stars"];
/// Lines of an actor that describe it, where any other statement belongs to its script.
const PROPERTIES: [&str; 7] = ["look", "at", "box", "inside", "ghost", "bouncy", "in_front"];

/// A set of named constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Tile,
    Sprite,
    Block,
    Map,
    Picture,
    Sound,
    Scene,
    State,
    Colour,
    /// The texts that variables hold.
    Text,
    /// Numbered by Unicode, up to 255.
    Char,
    Enum(u32),
}

impl Family {
    /// Whether the world declares its members.
    pub fn is_art(self) -> bool {
        !matches!(self, Self::Scene | Self::State | Self::Text | Self::Char | Self::Enum(_))
    }
}

#[derive(Clone, Copy)]
pub enum Entity<'a> {
    Function(FnId),
    Variable(VariableId),
    Kind(KindId),
    Record(RecordId),
    Enum(u32),
    /// An enum's member.
    Symbol(Family, usize),
    Region(&'a [Expr], Home),
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub entity: Entity<'a>,
    pub span: Span,
    pub public: bool,
}

pub type Scope<'a> = FxHashMap<&'a str, Declaration<'a>>;

/// Where something is written, which decides the names that it sees.
#[derive(Clone, Copy, Default)]
pub struct Home {
    pub library: bool,
    pub kind: Option<KindId>,
    pub scene: Option<SceneId>,
    pub state: Option<u16>,
}

pub struct Variable<'a> {
    pub ast: &'a ast::Variable,
    pub home: Home,
}

pub enum Body<'a> {
    Statements(Vec<&'a Item>),
    Value(&'a Expr),
    /// Gives them as a list.
    Arguments(&'a [Argument]),
    Assembly(&'a [Name]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    Rule,
    Scene,
    Script,
}

pub struct Function<'a> {
    pub name: String,
    pub span: Span,
    pub inline: bool,
    pub role: Role,
    pub home: Home,
    /// Names for the arguments that come before `parameters`: an actor, and what it has met.
    pub parties: Vec<&'a str>,
    pub parameters: &'a [Parameter],
    /// The parameters that its body gives other values.
    pub changed: Vec<&'a str>,
    pub result: Option<&'a TypeExpr>,
    pub body: Body<'a>,
}

pub struct Kind<'a> {
    pub name: &'a Name,
    pub pool: Option<&'a Expr>,
    pub scope: Scope<'a>,
    /// Each gives the list of its line's arguments.
    pub properties: FxHashMap<&'a str, FnId>,
    /// One for each state, and one that belongs to none.
    pub scripts: Vec<FnId>,
    pub states: Vec<u16>,
}

pub struct Scene<'a> {
    pub name: &'a Name,
    pub scope: Scope<'a>,
    pub script: Option<FnId>,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// With a function that gives what is met.
    Meeting(&'a Meeting, FnId),
    Spawned(Option<&'a Name>),
    Tick,
    Condition(FnId),
    Every(FnId),
    After(FnId),
    Lifetime(FnId),
    Display,
}

pub struct Rule<'a> {
    pub event: Event<'a>,
    pub head: Span,
    pub home: Home,
    pub run: Option<FnId>,
}

pub struct Record<'a> {
    pub name: &'a Name,
    pub fields: &'a [Parameter],
    pub home: Home,
}

#[derive(Default)]
pub struct Program<'a> {
    pub title: Option<&'a str>,
    pub names: Scope<'a>,
    pub library: Scope<'a>,
    /// The fields that the game gives every kind.
    pub fields: Scope<'a>,
    pub library_fields: Scope<'a>,
    pub functions: Table<FnId, Function<'a>>,
    pub variables: Table<VariableId, Variable<'a>>,
    pub kinds: Table<KindId, Kind<'a>>,
    pub scenes: Table<SceneId, Scene<'a>>,
    pub records: Table<RecordId, Record<'a>>,
    pub enums: Vec<(&'a Name, &'a [Name])>,
    pub states: Vec<&'a str>,
    pub rules: Vec<Rule<'a>>,
    pub art: Vec<&'a ast::Art>,
    /// Legends that hold for every map.
    pub legends: Vec<&'a (Name, Name)>,
    pub pictures: Vec<(&'a Name, &'a [Expr], &'a [Item])>,
    pub sounds: Vec<&'a ast::SoundDeclaration>,
    /// Whether there is no first scene, or code outside the scenes goes to it.
    pub first_scene_comes_later: bool,
    /// Spans for the profiler.
    pub regions: Vec<(Span, Span)>,
}

/// The name and the arguments of a call, with or without brackets.
pub fn command(expr: &Expr) -> Option<(&str, &[Argument])> {
    match &expr.kind {
        ExprKind::Name(name) => Some((name, &[])),
        ExprKind::Call(callee, arguments) => Some((callee.as_name()?, arguments)),
        _ => None,
    }
}

/// The name at the start of `tank.turret`.
pub fn root_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Member(whole, _) => root_name(whole),
        _ => expr.as_name(),
    }
}

pub fn declared_twice(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
        .label(first, "first here")
        .hint("give one of them another name")
}

pub fn declare<'a>(
    library: &'a [ast::Block],
    game: &'a [ast::Block],
    diagnostics: &mut Diagnostics,
) -> Program<'a> {
    let mut declarer = Declarer { program: Program::default(), diagnostics };
    for (files, library) in [(library, true), (game, false)] {
        for items in files {
            for stray in declarer.body(items, Home { library, ..Home::default() }) {
                declarer.diagnostics.push(
                    Diagnostic::error(
                        stray.span,
                        "this statement is outside any scene, rule or function",
                    )
                    .hint("what happens first goes in `scene start { ... }`"),
                );
            }
        }
    }
    Program {
        first_scene_comes_later: first_scene_comes_later(&declarer.program),
        ..declarer.program
    }
}

fn first_scene_comes_later(program: &Program) -> bool {
    let Some(first) = program.scenes.values().next() else { return true };
    let goes_there = |kind: &ItemKind| matches!(kind, ItemKind::Go(target) if target.as_name() == Some(&first.name.text));
    program.functions.values().any(|function| match &function.body {
        Body::Statements(body) if function.home.scene.is_none() => {
            ast::any_statement(body.iter().copied(), &goes_there)
        }
        _ => false,
    })
}

struct Declarer<'a, 'd> {
    program: Program<'a>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a> Declarer<'a, '_> {
    /// Declares what `items` declare, and gives back the statements among them.
    fn body(&mut self, items: &'a [Item], home: Home) -> Vec<&'a Item> {
        let top = home.kind.is_none() && home.scene.is_none();
        items
            .iter()
            .filter(|item| !(self.anywhere(item, home) || top && self.at_top(item, home)))
            .collect()
    }

    fn name(&mut self, name: &'a Name, entity: Entity<'a>, item: &Item, home: Home) {
        let is_field = matches!(&item.kind, ItemKind::Variable(v) if v.binder == Binder::Field);
        let scope = match (home.kind, home.scene) {
            (Some(kind), _) => &mut self.program.kinds[kind].scope,
            (_, Some(scene)) => &mut self.program.scenes[scene].scope,
            _ if is_field && home.library => &mut self.program.library_fields,
            _ if is_field => &mut self.program.fields,
            _ if home.library => &mut self.program.library,
            _ => &mut self.program.names,
        };
        let declaration =
            Declaration { entity, span: name.span, public: item.public || !home.library };
        if let Some(first) = scope.insert(&name.text, declaration) {
            self.diagnostics.push(declared_twice(name, first.span));
        }
    }

    fn anywhere(&mut self, item: &'a Item, home: Home) -> bool {
        match &item.kind {
            ItemKind::Variable(ast) if ast.binder != Binder::Let || home.kind.is_none() => {
                let id = self.program.variables.push(Variable { ast, home });
                self.name(&ast.name, Entity::Variable(id), item, home);
                // A scene gives its variables their values as it reaches them.
                return home.scene.is_none() || !matches!(ast.binder, Binder::Var | Binder::Let);
            }
            ItemKind::Function(ast) => {
                self.function(ast, Body::Statements(ast.body.iter().collect()), item, home)
            }
            ItemKind::Assembly(ast, rows) => self.function(ast, Body::Assembly(rows), item, home),
            ItemKind::Region(name, numbers) => {
                self.name(name, Entity::Region(numbers, home), item, home)
            }
            ItemKind::Rule(rule) => self.rule(rule, item.span, home),
            ItemKind::Steer(call) if home.kind.is_some() => {
                let run = self.part("steer", call.span, Body::Value(call), home);
                self.program.rules.push(Rule {
                    event: Event::Tick,
                    head: call.span,
                    home,
                    run: Some(run),
                });
            }
            ItemKind::State(name, items) if home.kind.is_some() && home.state.is_none() => {
                self.state(name, items, home)
            }
            ItemKind::Do(call) => return self.standing(call, home),
            _ => return false,
        }
        true
    }

    /// Takes a command that is a lasting fact about its actor or scene.
    fn standing(&mut self, call: &'a Expr, home: Home) -> bool {
        let Some((word, arguments)) = command(call) else { return false };
        let head = call.span;
        match (home.kind, arguments) {
            (None, _) if DISPLAYS.contains(&word) => {
                let run = self.part(word, head, Body::Value(call), home);
                self.program.rules.push(Rule { event: Event::Display, head, home, run: Some(run) });
            }
            (Some(_), [ticks]) if word == "lifetime" => {
                let event = Event::Lifetime(self.part(word, head, Body::Value(&ticks.value), home));
                self.program.rules.push(Rule { event, head, home, run: None });
            }
            (Some(kind), _) if home.state.is_none() && PROPERTIES.contains(&word) => {
                let part = self.part(word, head, Body::Arguments(arguments), home);
                if let Some(first) = self.program.kinds[kind].properties.insert(word, part) {
                    let twice =
                        Diagnostic::error(head, format!("this actor has two `{word}` lines"));
                    let hint = "to change a look or a place later, write `look = ...` or `x = ...`";
                    self.diagnostics.push(
                        twice.label(self.program.functions[first].span, "first here").hint(hint),
                    );
                }
            }
            _ => return false,
        }
        true
    }

    fn at_top(&mut self, item: &'a Item, home: Home) -> bool {
        match &item.kind {
            ItemKind::Title(title) => self.program.title = title.as_text(),
            ItemKind::Use(_) => {}
            ItemKind::Art(art) => self.program.art.push(art),
            ItemKind::Legend(entries) => self.program.legends.extend(entries),
            ItemKind::Picture(name, options, body) => {
                self.program.pictures.push((name, options, body))
            }
            ItemKind::Sound(sound) => self.program.sounds.push(sound),
            ItemKind::Enum(name, members) => {
                let id = self.program.enums.len() as u32;
                self.name(name, Entity::Enum(id), item, home);
                for (number, member) in members.iter().enumerate() {
                    self.name(member, Entity::Symbol(Family::Enum(id), number), item, home);
                }
                self.program.enums.push((name, members));
            }
            ItemKind::Record(name, fields) => {
                let id = self.program.records.push(Record { name, fields, home });
                self.name(name, Entity::Record(id), item, home);
            }
            ItemKind::Actor(name, pool, items) => {
                let (scope, properties, scripts, states) = Default::default();
                let kind = Kind { name, pool: pool.as_ref(), scope, properties, scripts, states };
                let id = self.program.kinds.push(kind);
                self.name(name, Entity::Kind(id), item, home);
                self.script(name, items, Home { kind: Some(id), ..home });
            }
            ItemKind::Scene(name, items) => self.scene(name, items, home),
            _ => return false,
        }
        true
    }

    fn scene(&mut self, name: &'a Name, items: &'a [Item], home: Home) {
        if let Some(first) = self.program.scenes.values().find(|scene| scene.name.text == name.text)
        {
            self.diagnostics.push(declared_twice(name, first.name.span));
        }
        let id = self.program.scenes.push(Scene { name, scope: Scope::default(), script: None });
        let home = Home { scene: Some(id), ..home };
        let body = Body::Statements(self.body(items, home));
        let script =
            self.routine(format!("scene_{}", name.text), name.span, Role::Scene, body, home);
        self.program.scenes[id].script = Some(script);
    }

    fn state(&mut self, name: &'a Name, items: &'a [Item], home: Home) {
        let states = &mut self.program.states;
        let known = states.iter().position(|&known| known == name.text);
        let state = known.unwrap_or(states.len()) as u16;
        states.extend(known.is_none().then_some(name.text.as_str()));
        if let Some(kind) = home.kind {
            self.program.kinds[kind].states.push(state);
        }
        self.script(name, items, Home { state: Some(state), ..home });
    }

    fn script(&mut self, name: &'a Name, items: &'a [Item], home: Home) {
        let statements = self.body(items, home);
        if let (Some(kind), false) = (home.kind, statements.is_empty()) {
            let label = format!("script_{}", name.text);
            let script =
                self.routine(label, name.span, Role::Script, Body::Statements(statements), home);
            self.program.kinds[kind].scripts.push(script);
        }
    }

    fn function(&mut self, ast: &'a ast::Function, body: Body<'a>, item: &Item, home: Home) {
        let id = self.routine(ast.name.text.clone(), ast.name.span, Role::Plain, body, home);
        let function = &mut self.program.functions[id];
        (function.inline, function.parameters, function.result) =
            (ast.inline, &ast.parameters, ast.result.as_ref());
        let names = ast.parameters.iter().map(|parameter| parameter.name.text.as_str());
        function.changed = names.filter(|name| ast::assigns(&ast.body, name)).collect();
        self.name(&ast.name, Entity::Function(id), item, home);
        if !home.library {
            self.program.regions.push((ast.name.span, item.span));
        }
    }

    fn routine(
        &mut self,
        name: String,
        span: Span,
        role: Role,
        body: Body<'a>,
        home: Home,
    ) -> FnId {
        let parties =
            home.kind.map(|kind| self.program.kinds[kind].name.text.as_str()).into_iter().collect();
        let function = Function {
            name,
            span,
            inline: false,
            role,
            home,
            parties,
            parameters: &[],
            changed: Vec::new(),
            result: None,
            body,
        };
        self.program.functions.push(function)
    }

    /// A piece of a rule that is one expression.
    fn part(&mut self, name: &str, span: Span, body: Body<'a>, home: Home) -> FnId {
        let id = self.routine(name.into(), span, Role::Rule, body, home);
        self.program.functions[id].inline = true;
        id
    }

    fn rule(&mut self, rule: &'a ast::Rule, whole: Span, home: Home) {
        let mut part = |expr: &'a Expr| self.part("when", expr.span, Body::Value(expr), home);
        let (event, parties) = match &rule.trigger {
            Trigger::Meeting(meeting) => {
                let subject = root_name(&meeting.subject).unwrap_or("self");
                let object = root_name(&meeting.object).filter(|&object| object != subject);
                let alias = meeting.alias.as_ref().map(|alias| alias.text.as_str());
                (
                    Event::Meeting(meeting, part(&meeting.object)),
                    vec![subject, alias.or(object).unwrap_or("other")],
                )
            }
            Trigger::Spawned(kind) => (
                Event::Spawned(kind.as_ref()),
                kind.iter().map(|kind| kind.text.as_str()).collect(),
            ),
            Trigger::Condition(condition) => (Event::Condition(part(condition)), vec![]),
            Trigger::Every(None) => (Event::Tick, vec![]),
            Trigger::Every(Some(ticks)) => (Event::Every(part(ticks)), vec![]),
            Trigger::After(ticks) => (Event::After(part(ticks)), vec![]),
        };
        let body = Body::Statements(rule.body.iter().collect());
        let run = self.routine(
            ["rule"].iter().chain(&parties).copied().collect::<Vec<_>>().join("_"),
            rule.head,
            Role::Rule,
            body,
            home,
        );
        if !parties.is_empty() {
            self.program.functions[run].parties = parties;
        }
        self.program.rules.push(Rule { event, head: rule.head, home, run: Some(run) });
        self.program.regions.push((rule.head, whole));
    }
}
