//! Actors: their fields, zones and births. What they do each tick is in the library.

use std::rc::Rc;

use super::names::{Frame, suggestion};
use super::{Lowering, Outcome};
use crate::program::{Entity, Home, KindId, Role, VariableId};
use crate::value::{Key, Scalar, Ty, Value};
use msxc_syntax::ast::{Expr, Spawn};

const LARGEST_POOL: usize = 128;

impl<'a> Lowering<'a> {
    pub fn pool_size(&mut self, id: KindId) -> Outcome<usize> {
        let kind = &self.program.kinds[id];
        let Some(pool) = kind.pool else { return Ok(1) };
        let key = Key::of(("size", id));
        let size = self.memo(key, &kind.name.text, |this| {
            let frame = Frame::new(Home::default(), key, pool.span);
            this.aside(frame, true, |this| this.count(pool, LARGEST_POOL, "a pool's size"))
                .map(Value::from)
        })?;
        Ok(self.constant(&size)? as usize)
    }

    /// A failed `spawn` gives the slot after the last, which exists if the game uses its fields.
    pub fn slots(&mut self, kind: KindId) -> Outcome<usize> {
        Ok(self.pool_size(kind)? + usize::from(self.facts.has(("spare slot", kind))))
    }

    /// The declaration that a kind's field `name` comes from, as the current code sees it.
    pub fn field_declaration(
        &self,
        kind: KindId,
        name: &str,
        in_library: bool,
    ) -> Option<Entity<'a>> {
        let program = self.program;
        let shared = program.library_fields.get(name);
        let own = program.kinds[kind].scope.get(name).or_else(|| program.fields.get(name));
        let own = own.filter(|own| !matches!(own.entity, Entity::Function(_)));
        match shared {
            Some(shared) if shared.public => own.or(Some(shared)),
            _ if in_library => shared,
            _ => own,
        }
        .map(|declaration| declaration.entity)
    }

    pub fn field(&mut self, actor: Scalar, name: &str) -> Outcome<Option<Value>> {
        let Ty::Actor(kind) = actor.ty else { return Ok(None) };
        let actor = self.code.knowledge.scalar(actor);
        let in_library = self.frame().home.library;
        match self.field_declaration(kind, name, in_library) {
            Some(Entity::Variable(id)) => {
                if actor.range.high >= self.pool_size(kind)? as i64 {
                    self.facts.raise(("spare slot", kind));
                }

                self.variable(id, Some(actor)).map(Some)
            }
            Some(Entity::Region(numbers, home)) => {
                self.region(numbers, home, Some(actor)).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub fn actor_member(&mut self, whole: &Value, name: &str) -> Outcome<Value> {
        let Some(kind) = whole.kind() else { return Err(self.mismatch("an actor", whole)) };
        let declared = &self.program.kinds[kind];
        let actor = match whole.actor() {
            Some(actor) => actor,
            None if name == "length" => return Ok(self.pool_size(kind)?.into()),
            None if declared.pool.is_none() => Scalar::constant(Ty::Actor(kind), 0),
            None => return Err(self.mismatch("one actor", whole)),
        };
        if let Some(field) = self.field(actor, name)? {
            return Ok(field);
        }
        if let Some(id) = self.method_of(whole, name).filter(|&id| self.takes_actor(id)) {
            return self.call_with(id, vec![actor.into()]);
        }
        let scopes = [&declared.scope, &self.program.fields, &self.program.library_fields];
        let hint = suggestion(
            name,
            scopes.into_iter().flatten().filter(|(_, found)| found.public).map(|(name, _)| *name),
        );
        let hint = if hint.is_empty() {
            format!("declare it in the actor: `var {name} = 0`")
        } else {
            hint
        };
        Err(self.fail(format!("`{}` has no field `{name}`", declared.name.text), &hint))
    }

    /// A region, or with `actor` one of its zones.
    pub fn region(
        &mut self,
        numbers: &'a [Expr],
        home: Home,
        actor: Option<Scalar>,
    ) -> Outcome<Value> {
        self.at_home(home, actor, |this| {
            if numbers.len() != 4 {
                let span = numbers.first().map_or(this.place(), |first| first.span);
                return Err(this.fail_at(
                    span,
                    "this needs four numbers: x, y, width and height",
                    "",
                ));
            }
            let mut arguments = vec![Value::from(actor)];
            for number in numbers {
                arguments.push(this.number(number, None)?.into());
            }
            this.call_library("declared_area", arguments)
        })
    }

    pub fn spawn(&mut self, spawn: &'a Spawn) -> Outcome<Value> {
        let named = self.value(&spawn.kind)?;
        let Some(kind) = named.kind() else {
            return self
                .within_expression(spawn.kind.span, |this| Err(this.mismatch("an actor", &named)));
        };
        let mut given = Vec::new();
        if let Some((x, y)) = &spawn.place {
            for (name, expr) in [("x", x), ("y", y)] {
                let number = self.number(expr, None)?;
                given.push((name.into(), self.rescaled(number, Ty::Int).into()));
            }
        }
        let first = Value::from(Scalar::constant(Ty::Actor(kind), 0));
        for (name, expr) in &spawn.fields {
            let place =
                self.within_expression(name.span, |this| this.actor_member(&first, &name.text))?;
            if !matches!(place, Value::Place(..)) {
                return Err(self.fail_at(
                    name.span,
                    "this cannot be changed",
                    "only what is declared with `var` can",
                ));
            }
            let like = super::expression::slot_of(&place).and_then(|slot| {
                self.symbol_like(expr, &Scalar::constant(self.held(slot).0, 0).into())
            });
            given.push((name.text.as_str().into(), like.map_or_else(|| self.value(expr), Ok)?));
        }
        self.note_spawn(kind);
        if self.context() == Role::Scene {
            self.facts.raise("a scene sets the stage");
        }
        self.call_library(
            "spawn_given",
            vec![Value::Kind(kind), Value::Record(None, Rc::new(given))],
        )
    }

    /// The fields that a kind has in use: the library's, then the game's, as they are declared.
    pub fn fields_of(&self, kind: KindId) -> Vec<VariableId> {
        let is_field = |&(id, declared): &(VariableId, &crate::program::Variable)| {
            let is_own = declared.home.kind == Some(kind);
            self.is_field(id) && (is_own || self.facts.has(("used", id, Some(kind))))
        };
        self.program.variables.iter().filter(is_field).map(|(id, _)| id).collect()
    }

    /// Gives a new actor's fields their values: those in `given`, or else their first ones.
    pub fn initialise_actor(&mut self, actor: Scalar, given: &Value) -> Outcome<()> {
        let (Ty::Actor(kind), Value::Record(_, members)) = (actor.ty, given) else { return Ok(()) };
        let mut set = Vec::new();
        for (name, value) in members.iter() {
            if let Some(Entity::Variable(id)) = self.field_declaration(kind, name, false)
                && let Value::Place(store, index) = self.variable(id, Some(actor))?
            {
                self.assign(&store, index, value.clone())?;
                set.push(id);
            }
        }
        self.fields_of(kind)
            .into_iter()
            .filter(|id| !set.contains(id))
            .try_for_each(|id| self.initialise(id, Some(actor)))
    }
}
