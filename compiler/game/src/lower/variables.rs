//! Constants, global variables and actors' fields: each is made when it is first named.

use std::rc::Rc;

use super::names::Frame;
use super::types::{Owner, Shape};
use super::{Lowering, Outcome};
use crate::program::{Entity, Home, KindId, VariableId};
use crate::value::{Declared, Key, Scalar, Store, Ty, Value};
use msxc_syntax::ast::{self, Binder, Name, TypeExpr};

/// A game's constant that takes more steps than this is worked out only once for all rounds.
const COSTLY: u32 = 1000;

impl<'a> Lowering<'a> {
    /// A constant's value, or a variable's place. `actor` is whose it is, if it is a field.
    pub fn variable(&mut self, id: VariableId, actor: Option<Scalar>) -> Outcome<Value> {
        let declared = &self.program.variables[id];
        let (ast, home) = (declared.ast, declared.home);
        if ast.binder == Binder::Const || ast.binder == Binder::Let && home.scene.is_none() {
            return self.constant_value(id);
        }
        let owner = actor.filter(|_| !matches!(ast.binder, Binder::Static | Binder::Keep));
        if owner.is_none() && self.is_field(id) {
            return Err(self.needs_running(&ast.name.text));
        }
        let kind = owner.and_then(|actor| Value::from(actor).kind());
        match self.memo(Key::of((id, kind)), &ast.name.text, |this| this.make_variable(id, kind))? {
            Value::Place(store, _) => Ok(Value::Place(
                store,
                owner.map_or(Scalar::integer(0), |actor| actor.typed(Ty::Int)),
            )),
            constant => Ok(constant),
        }
    }

    pub fn is_field(&self, id: VariableId) -> bool {
        let declared = &self.program.variables[id];
        declared.ast.binder == Binder::Field
            || declared.home.kind.is_some() && declared.ast.binder == Binder::Var
    }

    fn constant_value(&mut self, id: VariableId) -> Outcome<Value> {
        let declared = &self.program.variables[id];
        let (ast, key) = (declared.ast, Key::of(id));
        if let Some(known) = self.facts.constants.get(&key) {
            return Ok(known.clone());
        }
        self.memo(key, &ast.name.text, |this| {
            let (steps, errors) = (this.steps, this.diagnostics.0.len());
            let value =
                this.aside(Frame::new(declared.home, key, ast.name.span), true, |this| {
                    let Some(expr) = &ast.value else {
                        return Err(this.needs_first_value(&ast.name));
                    };
                    let value = this.value(expr)?;
                    match ast.ty.as_ref().map(|written| this.written_shape(written)).transpose()? {
                        Some(Shape::Scalar(Declared::Exactly(ty, limits), _)) => {
                            let scalar = this.scalar(value)?;
                            Ok(this.fitted(scalar, ty, limits, &ast.name.text)?.into())
                        }
                        _ => this.frozen(value),
                    }
                })?;
            if this.steps - steps > COSTLY
                && !declared.home.library
                && errors == this.diagnostics.0.len()
            {
                this.facts.constants.insert(key, value.clone());
            }
            Ok(value)
        })
    }

    /// A kind's own `var vy` keeps the type of the field that it stands for.
    fn written_type(&self, id: VariableId) -> Option<(&'a TypeExpr, Home)> {
        let own = &self.program.variables[id];
        let shared = match self
            .program
            .library_fields
            .get(own.ast.name.text.as_str())
            .filter(|field| field.public && self.is_field(id))
        {
            Some(&crate::program::Declaration { entity: Entity::Variable(shared), .. }) => {
                Some(&self.program.variables[shared])
            }
            _ => None,
        };
        [Some(own), shared]
            .into_iter()
            .flatten()
            .find_map(|declared| Some((declared.ast.ty.as_ref()?, declared.home)))
    }

    fn make_variable(&mut self, id: VariableId, kind: Option<KindId>) -> Outcome<Value> {
        let declared = &self.program.variables[id];
        let (ast, key) = (declared.ast, Key::of((id, kind)));
        self.facts.raise(("used", id, kind));
        let (name, copies) = match kind {
            Some(kind) => (
                format!("{}.{}", self.program.kinds[kind].name.text, ast.name.text),
                self.slots(kind)?,
            ),
            None => (ast.name.text.clone(), 1),
        };
        let actor = kind.map(|kind| Scalar::constant(Ty::Actor(kind), 0));
        self.aside(
            Frame { actor, ..Frame::new(declared.home, key, ast.name.span) },
            false,
            |this| {
                let shape = match (this.written_type(id), &ast.value) {
                    (Some((written, home)), _) => {
                        this.at_home(home, None, |this| this.written_shape(written))?
                    }
                    (None, None) => return Err(this.needs_first_value(&ast.name)),
                    (None, Some(first)) => {
                        let reads = this.reads;
                        let first = this.value(first)?;
                        if first == Value::Nothing && declared.home.library
                            || ast.binder == Binder::Let
                                && reads == this.reads
                                && first.is_constant()
                        {
                            return Ok(first);
                        }
                        this.shape_of(&first)?
                    }
                };
                let store = this.store(&shape, Owner { key, name, span: ast.name.span, copies })?;
                if declared.home.scene.is_some() && ast.binder != Binder::Keep {
                    // A rule may read it before the scene has reached its line.
                    this.clear(&store, Scalar::integer(0), 1)?;
                }
                Ok(Value::Place(store, Scalar::integer(0)))
            },
        )
    }

    /// Gives a variable its first value.
    pub fn initialise(&mut self, id: VariableId, actor: Option<Scalar>) -> Outcome<()> {
        self.initialise_in(id, actor, false)
    }

    fn initialise_in(
        &mut self,
        id: VariableId,
        actor: Option<Scalar>,
        clear_ram: bool,
    ) -> Outcome<()> {
        let declared = &self.program.variables[id];
        self.at_home(declared.home, actor, |this| {
            this.frame_mut().key = this.frame().key.with(id);
            this.within_expression(declared.ast.name.span, |this| {
                match this.variable(id, actor)? {
                    Value::Place(store, index) => this.fill(declared.ast, &store, index, clear_ram),
                    _ => Ok(()),
                }
            })
        })
    }

    fn fill(
        &mut self,
        ast: &'a ast::Variable,
        store: &Rc<Store>,
        index: Scalar,
        clear_ram: bool,
    ) -> Outcome<()> {
        let goal = if let Store::Leaf(leaf) = &**store { self.goal(&leaf.slot) } else { None };
        let value = ast.value.as_ref().map(|value| self.value_for(value, goal)).transpose()?;
        self.ram_is_clear = clear_ram;
        let outcome = match value {
            Some(value) => self.assign(store, index, value),
            None => self.clear(store, index, 1),
        };
        self.ram_is_clear = false;
        outcome
    }

    /// Gives their first values to the variables that last for a game, or with `kept` for ever.
    pub fn reset_variables(&mut self, kept: bool, clear_ram: bool) {
        for (id, declared) in self.program.variables.iter() {
            let binder = declared.ast.binder;
            let lasts = binder == Binder::Static
                || binder == Binder::Var
                    && declared.home.kind.is_none()
                    && declared.home.scene.is_none();
            let is_used = !declared.home.library || self.facts.has(("used", id, None::<KindId>));
            if is_used && if kept { binder == Binder::Keep } else { lasts } {
                self.initialise_in(id, None, clear_ram).ok();
            }
        }
        for (binder, store, first) in self.facts.statics.clone() {
            if (binder == Binder::Keep) == kept {
                self.ram_is_clear = clear_ram;
                self.assign(&store, Scalar::integer(0), first).ok();
                self.ram_is_clear = false;
            }
        }
    }

    /// A `static var` or `keep var` in a function.
    pub fn lasting_variable(&mut self, ast: &'a ast::Variable) -> Outcome<Value> {
        if self.folding {
            return Err(self.needs_running(&ast.name.text));
        }
        let first = ast.value.as_ref().map(|value| self.fold_here(value)).transpose()?;
        let shape = match (&ast.ty, &first) {
            (Some(written), _) => self.written_shape(written)?,
            (None, Some(first)) => self.shape_of(first)?,
            (None, None) => return Err(self.needs_first_value(&ast.name)),
        };
        let owner = Owner {
            key: Key::of(ast.name.span),
            name: ast.name.text.clone(),
            span: ast.name.span,
            copies: 1,
        };
        let store = self.store(&shape, owner)?;
        if self.facts.statics.iter().all(|(_, known, _)| *known != store) {
            self.facts.statics.push((
                ast.binder,
                store.clone(),
                first.unwrap_or_else(|| shape.zero()),
            ));
            self.facts.changed = true;
        }
        Ok(Value::Place(store, Scalar::integer(0)))
    }

    /// The variable that a scene declares with this very name.
    pub fn scene_variable(&self, name: &Name) -> Option<VariableId> {
        let found = self.program.scenes[self.frame().home.scene?].scope.get(name.text.as_str())?;
        match found.entity {
            Entity::Variable(id) if found.span == name.span => Some(id),
            _ => None,
        }
    }

    /// An array for the library, zero at boot. The same keys give the same array.
    pub fn scratch_array(
        &mut self,
        count: usize,
        keys: &[Value],
        declared: Declared,
    ) -> Outcome<Value> {
        let keys: Vec<_> =
            keys.iter().map(|key| key.kind().map_or(key.clone(), Value::Kind)).collect();
        let key = Key::of(("memory", &keys));
        let words = keys.iter().filter_map(|key| match key {
            Value::Text(word) => Some(word.replace(' ', "_")),
            Value::Kind(kind) => Some(self.program.kinds[*kind].name.text.clone()),
            _ => None,
        });
        let owner = Owner {
            key,
            name: words.chain(["memory".into()]).take(2).collect::<Vec<_>>().join("_"),
            span: self.place(),
            copies: 1,
        };
        let store =
            self.store(&Shape::Array(count.max(1), Shape::Scalar(declared, None).into()), owner)?;
        self.admit(&store.leaves()[0].slot, Scalar::integer(0))?;
        Ok(Value::Place(store, Scalar::integer(0)))
    }
}
