//! Values in words, for diagnostics and for the library's `@type`.

use super::{Failed, Lowering};
use crate::program::{Family, RecordId};
use crate::value::{Store, Ty, Value};

impl<'a> Lowering<'a> {
    pub fn type_name(&self, value: &Value) -> &'a str {
        let record =
            |id: &Option<RecordId>| id.map_or("record", |id| &self.program.records[id].name.text);
        match value {
            Value::Nothing | Value::Poison => "nothing",
            Value::Scalar(scalar) => match scalar.ty {
                Ty::Bool => "bool",
                Ty::Int | Ty::Word | Ty::Long => "number",
                Ty::Fixed => "fraction",
                Ty::Actor(_) => "actor",
                Ty::Symbol(Family::Enum(id)) => &self.program.enums[id as usize].0.text,
                Ty::Symbol(family) => super::types::FAMILIES
                    .iter()
                    .find(|(_, known)| *known == family)
                    .map_or("", |found| found.0),
            },
            Value::Text(_) => "text",
            Value::List(_) | Value::Bytes(_) => "array",
            Value::Record(id, _) => record(id),
            Value::Pick(list, _) => self.type_name(&list[0]),
            Value::Place(store, _) if let Store::Record(id, _) = &**store => record(id),
            Value::Place(..) => "array",
            Value::Kind(_) => "pool",
            Value::Function(_) => "function",
            Value::Tiles(_) => "tag",
            Value::Site(_) => "site",
        }
    }

    pub fn describe(&self, value: &Value) -> String {
        match (self.type_name(value), value.kind()) {
            ("actor", Some(kind)) => format!("the actor `{}`", self.program.kinds[kind].name.text),
            (_, Some(kind)) => format!("the pool `{}`", self.program.kinds[kind].name.text),
            ("nothing", _) => "nothing".into(),
            ("bool", _) => "a truth".into(),
            ("char", _) => "a character".into(),
            ("record", _) if value.member("parts").is_some() => "a text with values in it".into(),
            (name, _) if name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) => {
                format!("an {name}")
            }
            (name, _) => format!("a {name}"),
        }
    }

    pub fn mismatch(&mut self, wanted: &str, found: &Value) -> Failed {
        let hint = match found {
            Value::Poison => return Failed,
            Value::Nothing => {
                "a function or a choice has a value only if every way through it gives one of the same kind"
            }
            Value::Kind(_) => "choose one of them with `for one in pool { }` or `pool[0]`",
            _ => "",
        };
        self.fail(format!("this needs {wanted}, but is given {}", self.describe(found)), hint)
    }
}
