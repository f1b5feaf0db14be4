//! Written types, conversions, and the memory that a type or a first value calls for.

use std::rc::Rc;

use msxc_source::Span;

use super::names::{Frame, Meaning, suggestion};
use super::number::Goal;
use super::{Lowering, Outcome};
use crate::program::{Entity, Family, RecordId};
use crate::value::{Declared, Key, Leaf, Range, Scalar, Slot, Store, Ty, Value};
use msxc_syntax::ast::{Expr, TypeExpr};

const MOST_ELEMENTS: usize = 65535;

const NUMBERS: [(&str, Ty, Range); 7] = [
    ("bool", Ty::Bool, Range::BOOL),
    ("byte", Ty::Int, Range::BYTE),
    ("sbyte", Ty::Int, Range::SBYTE),
    ("word", Ty::Word, Range::WORD),
    ("int", Ty::Int, Range::INT),
    ("long", Ty::Long, Range::LONG),
    ("fixed", Ty::Fixed, Range::LONG),
];

pub const FAMILIES: [(&str, Family); 11] = [
    ("tile", Family::Tile),
    ("sprite", Family::Sprite),
    ("block", Family::Block),
    ("map", Family::Map),
    ("picture", Family::Picture),
    ("sound", Family::Sound),
    ("scene", Family::Scene),
    ("state", Family::State),
    ("colour", Family::Colour),
    ("text", Family::Text),
    ("char", Family::Char),
];

/// Types for the library's parameters that take anything, but look a name up in these families first.
const LEANINGS: [(&str, &[Family]); 4] = [
    ("art", LOOKS),
    ("scenery", &[Family::Map, Family::Picture]),
    ("notes", &[Family::Sound]),
    ("tiles", &[Family::Tile]),
];
pub const LOOKS: &[Family] = &[Family::Sprite, Family::Block, Family::Tile];

/// The families that a name belongs to first, if it is given for something of this type.
pub fn families_of(written: &TypeExpr) -> &'static [Family] {
    let name = &written.name;
    let exact = FAMILIES.iter().map(|(name, family)| (*name, std::slice::from_ref(family)));
    let loose = LEANINGS.into_iter().filter(|_| name.span.file.is_bundled());
    let found = exact.chain(loose).find(|found| found.0 == name.text && written.lengths.is_empty());
    found.map_or(&[], |found| found.1)
}

/// What a variable is made of.
#[derive(Clone)]
pub enum Shape {
    /// With the first value, if that is what gives the type.
    Scalar(Declared, Option<Scalar>),
    Array(usize, Box<Shape>),
    Record(Option<RecordId>, Vec<(Rc<str>, Shape)>),
}

/// Whose memory a store is.
#[derive(Clone)]
pub struct Owner {
    pub key: Key,
    pub name: String,
    pub span: Span,
    /// How many of it there are.
    pub copies: usize,
}

impl<'a> Lowering<'a> {
    /// The scalar type that the language itself calls `name`.
    pub fn built_in_type(&self, name: &str) -> Option<(Ty, Range)> {
        let number =
            NUMBERS.iter().find(|found| found.0 == name).map(|&(_, ty, limits)| (ty, limits));
        number.or_else(|| {
            FAMILIES
                .iter()
                .find(|found| found.0 == name)
                .map(|&(_, family)| self.family_type(family))
        })
    }

    pub fn family_type(&self, family: Family) -> (Ty, Range) {
        let last = match family {
            Family::Text => Range::WORD.high,
            Family::Char => Range::BYTE.high,
            Family::Scene => self.program.scenes.len() as i64,
            _ => self.symbol_names(family).len().max(1) as i64 - 1,
        };
        (Ty::Symbol(family), Range::new(0, last))
    }

    pub fn written_shape(&mut self, written: &'a TypeExpr) -> Outcome<Shape> {
        let mut shape =
            self.within_expression(written.name.span, |this| this.named_shape(&written.name.text))?;
        for length in written.lengths.iter().rev() {
            shape =
                Shape::Array(self.count(length, MOST_ELEMENTS, "an array's length")?, shape.into());
        }
        Ok(shape)
    }

    /// A constant from 1 to `most`.
    pub fn count(&mut self, expr: &'a Expr, most: usize, what: &str) -> Outcome<usize> {
        let value = self.fold_here(expr)?;
        self.within_expression(expr.span, |this| {
            let count = usize::try_from(this.constant(&value)?)
                .ok()
                .filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| this.fail(format!("{what} must be from 1 to {most}"), ""))
        })
    }

    fn named_shape(&mut self, name: &str) -> Outcome<Shape> {
        let exactly = |(ty, limits)| Ok(Shape::Scalar(Declared::Exactly(ty, limits), None));
        match (name, self.built_in_type(name)) {
            (_, Some(found)) => return exactly(found),
            ("speed", _) if self.frame().home.library => {
                return Ok(Shape::Scalar(Declared::Speed, None));
            }
            ("position", _) if self.frame().home.library => {
                return Ok(Shape::Scalar(Declared::Position, None));
            }
            _ if self.frame().home.library && LEANINGS.iter().any(|found| found.0 == name) => {
                return Ok(Shape::Scalar(Declared::Any, None));
            }
            _ => {}
        }
        let declared = self.declaration(name).or_else(|| self.program.library.get(name).copied());
        match declared.map(|declaration| declaration.entity) {
            Some(Entity::Enum(id)) => exactly(self.family_type(Family::Enum(id))),
            Some(Entity::Kind(kind)) => {
                exactly((Ty::Actor(kind), Range::new(0, self.pool_size(kind)? as i64)))
            }
            Some(Entity::Record(id)) => self.record_shape(id),
            _ => {
                let built_in =
                    NUMBERS.iter().map(|found| found.0).chain(FAMILIES.iter().map(|found| found.0));
                let hint = suggestion(name, built_in.chain(self.program.names.keys().copied()));
                Err(self.fail(format!("there is no type called `{name}`"), &hint))
            }
        }
    }

    fn record_shape(&mut self, id: RecordId) -> Outcome<Shape> {
        let record = &self.program.records[id];
        let key = Key::of(("record", id));
        if self.frames.iter().any(|frame| frame.key == key) {
            return Err(self.fail(format!("`{}` cannot contain itself", record.name.text), ""));
        }
        self.aside(Frame::new(record.home, key, record.name.span), true, |this| {
            let mut fields = Vec::new();
            for field in record.fields {
                let shape = match (&field.ty, &field.default) {
                    (Some(written), _) => this.written_shape(written)?,
                    (None, Some(first)) => {
                        this.value(first).and_then(|first| this.shape_of(&first))?
                    }
                    (None, None) => Shape::Scalar(Declared::Any, None),
                };
                fields.push((field.name.text.as_str().into(), shape));
            }
            Ok(Shape::Record(Some(id), fields))
        })
    }

    pub fn shape_of(&mut self, value: &Value) -> Outcome<Shape> {
        if let Some((id, members)) =
            self.members(value)?.filter(|_| value.member("parts").is_none())
        {
            let written = match id.map(|id| self.record_shape(id)).transpose()? {
                Some(Shape::Record(_, fields)) => fields,
                _ => Vec::new(),
            };
            let mut fields = Vec::new();
            for (number, (name, member)) in members.into_iter().enumerate() {
                let shape = match written.get(number) {
                    Some((_, Shape::Scalar(Declared::Any, _))) | None => self.shape_of(&member)?,
                    Some((_, shape)) => shape.clone(),
                };
                fields.push((name, shape));
            }
            return Ok(Shape::Record(id, fields));
        }
        match self.length(value).filter(|_| !matches!(value, Value::Text(_))) {
            Some(length) => {
                let first = self.index(value.clone(), Scalar::integer(0), false)?;
                let first = self.loaded(first)?;
                Ok(Shape::Array(length, self.shape_of(&first)?.into()))
            }
            None => Ok(Shape::Scalar(Declared::Any, Some(self.scalar(value.clone())?))),
        }
    }

    pub fn store(&mut self, shape: &Shape, owner: Owner) -> Outcome<Rc<Store>> {
        Ok(Rc::new(match shape {
            Shape::Scalar(declared, first) => {
                let slot = Slot { key: owner.key, name: owner.name.into(), declared: *declared };
                if self.folding {
                    let ty = match (declared, first) {
                        (Declared::Exactly(ty, _), _) | (_, Some(Scalar { ty, .. })) => *ty,
                        _ => Ty::Int,
                    };
                    self.steps += owner.copies as u32 / 64;
                    self.folded.insert(owner.key, vec![Scalar::constant(ty, 0); owner.copies]);
                } else if let Some(first) = first {
                    self.seeds.insert(owner.key, (first.ty, first.range));
                }
                Store::Leaf(Leaf { slot, count: owner.copies, span: owner.span })
            }
            Shape::Array(length, _) if owner.copies * length > MOST_ELEMENTS => {
                let message = format!("`{}` has more than {MOST_ELEMENTS} elements", owner.name);
                return Err(self.fail(
                    message,
                    "an MSX has about 14,000 bytes for variables; a `const` lies in ROM",
                ));
            }
            Shape::Array(length, element) => Store::Array(
                *length,
                self.store(element, Owner { copies: owner.copies * length, ..owner })?,
            ),
            Shape::Record(id, fields) => {
                let mut stores = Vec::new();
                for (name, shape) in fields {
                    let part = Owner {
                        key: owner.key.with(name),
                        name: format!("{}.{name}", owner.name),
                        ..owner
                    };
                    stores.push((name.clone(), self.store(shape, part)?));
                }
                Store::Record(*id, stores)
            }
        }))
    }

    /// `byte(...)` and the like, if `name` is a scalar type that nothing hides.
    pub fn conversion(&mut self, name: &str) -> Outcome<Option<(Ty, Range)>> {
        Ok(match self.built_in_type(name) {
            Some(_) if matches!(self.find(name)?, Some(Meaning::Entity(Entity::Function(_)))) => {
                None
            }
            Some(found) => Some(found),
            None => match self.declaration(name).map(|declaration| declaration.entity) {
                Some(Entity::Enum(id)) => Some(self.family_type(Family::Enum(id))),
                _ => None,
            },
        })
    }

    pub fn convert(&mut self, expr: &'a Expr, ty: Ty, limits: Range) -> Outcome<Value> {
        let goal = ty.is_number().then_some(Goal { ty, limits, wraps: ty != Ty::Fixed });
        let outer = std::mem::replace(&mut self.frame_mut().wrapping, true);
        let value = self.value_for(expr, goal);
        self.frame_mut().wrapping = outer;
        let scalar = self.scalar(value?)?;
        let scalar = self.rescaled(scalar, ty);
        if ty.is_number() || limits == Range::BYTE {
            return Ok(self.wrapped(scalar, ty, limits).into());
        }
        Ok(self.bounded(scalar, limits.high as usize + 1, false)?.typed(ty).into())
    }
}
