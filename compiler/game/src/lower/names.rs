//! Scopes, and what a name means in them.

use msxc_source::{Span, closest};

use super::flow::{Arrivals, Label};
use super::memory::Register;
use super::{Failed, Lowering, Outcome};
use crate::program::{Declaration, Entity, Family, FnId, Home, Role};
use crate::value::{Declared, Key, Scalar, Slot, Ty, Value};
use msxc_syntax::ast::Expr;

/// The fields that not even a game's own names hide from an actor.
const CORE_FIELDS: [&str; 4] = ["x", "y", "vx", "vy"];

/// A scalar `var` of a function.
#[derive(Clone)]
pub struct Local {
    pub slot: Slot,
    pub register: Register,
    pub number: usize,
}

#[derive(Clone)]
pub enum Meaning<'a> {
    Value(Value),
    Local(Local),
    Entity(Entity<'a>),
}

/// A call in progress, inline or not.
pub struct Frame<'a> {
    pub function: Option<FnId>,
    pub role: Role,
    pub home: Home,
    /// Whose fields go by their bare names.
    pub actor: Option<Scalar>,
    pub bindings: Vec<(&'a str, Meaning<'a>)>,
    /// Tells this copy of the code from others, for the facts about its locals.
    pub key: Key,
    pub span: Span,
    /// The part of the game that library code is working for.
    pub blame: Option<Span>,
    /// The line that its caller is working for, if they share a function of the IR.
    pub called_for: Option<Span>,
    /// Where `break` and `continue` go.
    pub loops: Vec<[Label; 2]>,
    pub returns: Arrivals,
    /// Where a true and a false result go, if the call is a condition.
    pub test: Option<[Label; 2]>,
    pub result: Option<Declared>,
    pub wrapping: bool,
}

impl Frame<'_> {
    pub fn new(home: Home, key: Key, span: Span) -> Self {
        let (function, actor, blame, test, result) = Default::default();
        let (bindings, loops, returns) = Default::default();
        Self {
            function,
            role: Role::Plain,
            home,
            actor,
            bindings,
            key,
            span,
            blame,
            called_for: None,
            loops,
            returns,
            test,
            result,
            wrapping: false,
        }
    }

    /// The part of the game that this is, or works for by its own account.
    pub fn blamed(&self) -> Option<Span> {
        self.blame.or((!self.home.library).then_some(self.span))
    }

    /// The part of the game that its code is put down to.
    pub fn line(&self) -> Option<Span> {
        self.blamed().or(self.called_for)
    }
}

pub fn suggestion<'n>(name: &str, candidates: impl IntoIterator<Item = &'n str>) -> String {
    closest(name, candidates).map(|near| format!("did you mean `{near}`?")).unwrap_or_default()
}

impl<'a> Lowering<'a> {
    pub fn frame(&self) -> &Frame<'a> {
        &self.frames[self.frames.len() - 1]
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        let top = self.frames.len() - 1;
        &mut self.frames[top]
    }

    pub fn push_frame(&mut self, frame: Frame<'a>) {
        let called_for = self.frames[self.code.root..].last().and_then(Frame::line);
        self.frames.push(Frame { called_for, ..frame });
    }

    pub fn bind(&mut self, name: &'a str, value: Value) {
        self.frame_mut().bindings.push((name, Meaning::Value(value)));
    }

    /// Drops the names and labels that `work` makes when it ends.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (bindings, locals) = (self.frame().bindings.len(), self.code.locals);
        let labels = self.code.labels.len();
        let result = work(self);
        self.code.labels.truncate(labels);
        self.frame_mut().bindings.truncate(bindings);
        self.code.locals = locals;
        result
    }

    fn binding(&self, name: &str) -> Option<&Meaning<'a>> {
        self.frame()
            .bindings
            .iter()
            .rev()
            .find(|(known, _)| *known == name)
            .map(|(_, meaning)| meaning)
    }

    /// What the game or the library declares as `name`, outside any actor.
    pub fn declaration(&self, name: &str) -> Option<Declaration<'a>> {
        let (program, home) = (self.program, self.frame().home);
        if home.library {
            return program.library.get(name).copied();
        }
        let in_scene = home.scene.and_then(|scene| program.scenes[scene].scope.get(name));
        in_scene.or_else(|| program.names.get(name)).copied()
    }

    pub fn find(&mut self, name: &str) -> Outcome<Option<Meaning<'a>>> {
        if let Some(meaning) = self.binding(name) {
            return Ok(Some(meaning.clone()));
        }
        let (program, home, actor) = (self.program, self.frame().home, self.frame().actor);
        let kind = actor.and_then(|actor| Value::from(actor).kind()).or(home.kind);
        let own =
            kind.filter(|_| !home.library).and_then(|kind| program.kinds[kind].scope.get(name));
        match (own.map(|own| own.entity), actor) {
            (Some(Entity::Function(function)), _) => {
                return Ok(Some(Meaning::Entity(Entity::Function(function))));
            }
            (Some(Entity::Variable(id)), None) => {
                return Ok(Some(Meaning::Entity(Entity::Variable(id))));
            }
            _ => {}
        }
        let comes_first = own.is_some()
            || home.library
            || CORE_FIELDS.contains(&name)
            || program.fields.contains_key(name);
        if let Some(actor) = actor {
            if name == "self"
                || !home.library && kind.is_some_and(|kind| program.kinds[kind].name.text == name)
            {
                return Ok(Some(Meaning::Value(actor.into())));
            }
            if comes_first && let Some(field) = self.field(actor, name)? {
                return Ok(Some(Meaning::Value(field)));
            }
        }
        if let Some(declaration) = self.declaration(name) {
            return Ok(Some(Meaning::Entity(declaration.entity)));
        }
        let others = [Family::State, Family::Scene].into_iter().filter(|_| !home.library);
        if let Some(value) = self
            .world
            .value(name)
            .or_else(|| others.filter_map(|family| self.symbol(family, name)).next())
        {
            return Ok(Some(Meaning::Value(value)));
        }
        if let Some(field) = actor.map(|actor| self.field(actor, name)).transpose()?.flatten() {
            return Ok(Some(Meaning::Value(field)));
        }
        Ok(program
            .library
            .get(name)
            .filter(|declaration| declaration.public)
            .map(|found| Meaning::Entity(found.entity)))
    }

    pub fn meaning(&mut self, name: &str) -> Outcome<Meaning<'a>> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    pub fn unknown(&mut self, name: &str) -> Failed {
        let (program, frame) = (self.program, self.frame());
        let has_it = |kind: &&crate::program::Kind| {
            kind.scope.contains_key(name)
                || program.library_fields.get(name).is_some_and(|field| field.public)
        };
        let hint = match program.kinds.values().find(has_it) {
            Some(kind) if frame.actor.is_none() => {
                format!("say whose it is: `{}.{name}`", kind.name.text)
            }
            _ => {
                let scopes = [Some(&program.names), Some(&program.fields), Some(&program.library)]
                    .into_iter()
                    .chain([
                        frame.actor.map(|_| &program.library_fields),
                        frame.home.kind.map(|kind| &program.kinds[kind].scope),
                        frame.home.scene.map(|scene| &program.scenes[scene].scope),
                    ]);
                let declared = scopes
                    .flatten()
                    .flatten()
                    .filter(|(_, declaration)| declaration.public)
                    .map(|(name, _)| name.to_string());
                let bound = frame.bindings.iter().map(|(name, _)| name.to_string());
                let symbols = [Family::Scene, Family::State]
                    .into_iter()
                    .flat_map(|family| self.symbol_names(family));
                let names: Vec<_> = declared
                    .chain(bound)
                    .chain(symbols)
                    .chain(self.world.names().map(Into::into))
                    .collect();
                suggestion(name, names.iter().map(String::as_str))
            }
        };
        self.fail(format!("nothing is called `{name}`"), &hint)
    }

    pub fn symbol_names(&self, family: Family) -> Vec<String> {
        match family {
            Family::Scene => {
                self.program.scenes.values().map(|scene| scene.name.text.clone()).collect()
            }
            Family::State => self.program.states.iter().map(|&state| state.into()).collect(),
            Family::Enum(id) => {
                self.program.enums[id as usize].1.iter().map(|name| name.text.clone()).collect()
            }
            Family::Text => self.facts.texts.iter().map(|text| text.to_string()).collect(),
            Family::Char => ('\0'..='ÿ').map(String::from).collect(),
            _ => self.world.symbol_names(family),
        }
    }

    pub fn symbol(&self, family: Family, name: &str) -> Option<Value> {
        let number = self.symbol_names(family).iter().position(|known| known == name)?;
        Some(Value::symbol(family, number))
    }

    /// A sprite, a scene and an actor may share a name. Beside a symbol, it means one of that family.
    pub fn symbol_like(&self, expr: &Expr, other: &Value) -> Option<Value> {
        let (Value::Scalar(Scalar { ty: Ty::Symbol(family), .. }), Some(name)) =
            (other, expr.as_name())
        else {
            return None;
        };
        let is_variable =
            matches!(self.declaration(name), Some(Declaration { entity: Entity::Variable(_), .. }));
        let is_local = self.binding(name).is_some_and(
            |meaning| !matches!(meaning, Meaning::Value(value) if value.kind().is_some()),
        );
        let unnamed = matches!(family, Family::Text | Family::Char);
        if is_variable || is_local || unnamed || self.frame().home.library {
            None
        } else {
            self.symbol(*family, name)
        }
    }
}
