//! Tells play tests and the profiler the game's names.

use msxc_ir::notes::{Meaning, Stored, Watch};

use super::Lowering;
use crate::program::KindId;
use crate::value::{Scalar, Store, Ty, Value};

impl Lowering<'_> {
    pub fn write_notes(&mut self) {
        let program = self.program;
        for (id, declared) in program.variables.iter() {
            let name = declared.ast.name.text.as_str();
            let is_public = program.library.get(name).is_some_and(|found| found.public)
                && self.facts.has(("used", id, None::<KindId>));
            let is_shown = !declared.home.library
                || name == "scene"
                || is_public && name.starts_with("camera_")
                || is_public && name.starts_with("room_");
            if is_shown
                && !self.is_field(id)
                && let Ok(value) = self.variable(id, None)
            {
                self.watch_value(name, &value, Vec::new());
            }
        }
        for (kind, declared) in program.kinds.iter() {
            let slots =
                declared.pool.and_then(|_| self.pool_size(kind).ok()).map(|size| size as u32);
            for id in self.fields_of(kind) {
                let field = &program.variables[id];
                let name = field.ast.name.text.as_str();
                let is_shown = !field.home.library
                    || program.library_fields.get(name).is_some_and(|shared| shared.public);
                if is_shown
                    && let Ok(value) = self.variable(id, Some(Scalar::constant(Ty::Actor(kind), 0)))
                {
                    self.watch_value(
                        &format!("{}.{name}", declared.name.text),
                        &value,
                        slots.into_iter().collect(),
                    );
                }
            }
        }
    }

    fn watch_value(&mut self, name: &str, value: &Value, lengths: Vec<u32>) {
        match value {
            Value::Place(store, _) => self.watch(name, store, lengths),
            &Value::Scalar(scalar) => {
                let (stored, meaning) =
                    (Stored::Constant(scalar.range.low), self.meaning_of(scalar.ty, false));
                self.module.notes.watches.push(Watch {
                    name: name.into(),
                    stored,
                    meaning,
                    lengths,
                });
            }
            _ => {}
        }
    }

    fn watch(&mut self, name: &str, store: &Store, lengths: Vec<u32>) {
        match store {
            Store::Array(length, element) => {
                self.watch(name, element, [lengths, vec![*length as u32]].concat())
            }
            Store::Record(_, fields) => fields.iter().for_each(|(field, store)| {
                self.watch(&format!("{name}.{field}"), store, lengths.clone())
            }),
            Store::Leaf(leaf) => {
                let (ty, range) = self.held(&leaf.slot);
                let stored = range
                    .constant()
                    .map_or_else(|| Stored::Globals(self.globals_of(leaf)), Stored::Constant);
                let meaning = self.meaning_of(ty, range.signed());
                self.module.notes.watches.push(Watch {
                    name: name.into(),
                    stored,
                    meaning,
                    lengths,
                });
            }
        }
    }

    fn meaning_of(&self, ty: Ty, signed: bool) -> Meaning {
        match ty {
            Ty::Bool => Meaning::Boolean,
            Ty::Symbol(family @ crate::program::Family::Scene) => {
                Meaning::Choice([self.symbol_names(family), vec!["start".into()]].concat())
            }
            Ty::Symbol(family) => Meaning::Choice(self.symbol_names(family)),
            _ => Meaning::Number { signed, fraction_bits: if ty == Ty::Fixed { 8 } else { 0 } },
        }
    }
}
