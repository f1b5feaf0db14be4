//! Arrays, lists and records: their parts, and copies of them.

use std::rc::Rc;

use super::loops::Steps;
use super::{Lowering, Outcome};
use crate::program::{Family, RecordId};
use crate::value::{Members, Scalar, Store, Ty, Value};

impl Lowering<'_> {
    /// `literal` says that the index owes nothing to a variable, so that a bad one is an error.
    pub fn index(&mut self, whole: Value, index: Scalar, literal: bool) -> Outcome<Value> {
        if let Some(kind) = whole.kind() {
            let size = self.pool_size(kind)?;
            return Ok(self.bounded(index, size, literal)?.typed(Ty::Actor(kind)).into());
        }
        let Some(length) = self.length(&whole) else {
            return Err(self.mismatch("an array", &whole));
        };
        if length == 0 {
            return Err(self.fail("this list is empty", ""));
        }
        let index = self.bounded(index, length, literal)?;
        match whole {
            Value::List(list) => Ok(picked(list, index)),
            Value::Bytes(bytes) => Ok(self.look_up_byte(&bytes, index).into()),
            Value::Text(text) => {
                let characters: Outcome<_> =
                    text.chars().map(|character| self.character(character)).collect();
                Ok(picked(Rc::new(characters?), index))
            }
            Value::Pick(rows, row) => {
                let mut flat = Vec::new();
                for (row, column) in
                    rows.iter().flat_map(|row| (0..length).map(move |column| (row, column)))
                {
                    let column = column.min(self.length(row).unwrap_or(1).saturating_sub(1));
                    flat.push(self.index(row.clone(), Scalar::integer(column as i64), false)?);
                }
                Ok(picked(Rc::new(flat), self.scaled_index(row, length, index)?))
            }
            Value::Place(ref store, outer) if let Store::Array(_, element) = &**store => {
                Ok(Value::Place(element.clone(), self.scaled_index(outer, length, index)?))
            }
            _ => Err(self.mismatch("an array", &whole)),
        }
    }

    pub fn member(&mut self, whole: Value, name: &str) -> Outcome<Value> {
        let mut names: Vec<Rc<str>> = Vec::new();
        match &whole {
            Value::Record(_, members) => match whole.member(name) {
                Some(member) => return Ok(member.clone()),
                None => names.extend(members.iter().map(|member| member.0.clone())),
            },
            Value::Place(store, index) if let Store::Record(_, fields) = &**store => {
                match fields.iter().find(|(known, _)| **known == *name) {
                    Some((_, field)) => return Ok(Value::Place(field.clone(), *index)),
                    None => names.extend(fields.iter().map(|field| field.0.clone())),
                }
            }
            Value::Pick(list, index) => {
                let members: Outcome<_> =
                    list.iter().map(|each| self.member(each.clone(), name)).collect();
                return Ok(picked(Rc::new(members?), *index));
            }
            Value::Scalar(Scalar { ty: Ty::Symbol(Family::Text), .. }) if name == "length" => {
                let texts = self.facts.texts.iter().map(|text| Value::from(text.chars().count()));
                let lengths: Value = texts.collect();
                let index = self.scalar(whole)?.typed(Ty::Int);
                return self.index(lengths, index, false);
            }
            &Value::Scalar(symbol @ Scalar { ty: Ty::Symbol(family), .. }) if family.is_art() => {
                let facts = self.index(
                    Value::List(self.world.table(family)),
                    symbol.typed(Ty::Int),
                    false,
                )?;
                return self.member(facts, name);
            }
            _ if whole.kind().is_some() => return self.actor_member(&whole, name),
            _ if let ("length", Some(length)) = (name, self.length(&whole)) => {
                return Ok(length.into());
            }
            Value::Poison => return Ok(Value::Poison),
            _ => {}
        }
        let hint = super::names::suggestion(name, names.iter().map(|name| &**name));
        Err(self.fail(format!("{} has no `{name}`", self.describe(&whole)), &hint))
    }

    /// What `place` holds, if it is a scalar; arrays and records stay where they are.
    #[inline]
    pub fn loaded(&mut self, value: Value) -> Outcome<Value> {
        if matches!(value, Value::Place(..) | Value::Pick(..)) {
            self.load(value)
        } else {
            Ok(value)
        }
    }

    fn load(&mut self, value: Value) -> Outcome<Value> {
        match &value {
            Value::Place(store, index) => match &**store {
                Store::Leaf(leaf) => Ok(self.read(leaf, *index)?.into()),
                _ => Ok(value),
            },
            Value::Pick(list, index) if matches!(list[0], Value::Scalar(_) | Value::Text(_)) => {
                let elements: Outcome<Vec<_>> =
                    list.iter().map(|element| self.scalar(element.clone())).collect();
                Ok(self.look_up(&elements?, *index)?.into())
            }
            _ => Ok(value),
        }
    }

    /// The value in a form that can meet others of its kind: texts numbered, records read.
    pub fn settled(&mut self, value: Value) -> Value {
        match &value {
            Value::Text(text) => Value::symbol(Family::Text, self.facts.text(text)),
            Value::Record(..) | Value::Place(..) | Value::Pick(..) => match self.members(&value) {
                Ok(Some((id, members))) => Value::Record(
                    id,
                    Rc::new(
                        members
                            .into_iter()
                            .map(|(name, member)| (name, self.settled(member)))
                            .collect(),
                    ),
                ),
                _ => value,
            },
            _ => value,
        }
    }

    /// Reads the fields of a record, wherever it is.
    pub fn members(&mut self, value: &Value) -> Outcome<Option<(Option<RecordId>, Members)>> {
        let (id, names): (_, Vec<_>) = match value {
            Value::Record(id, members) => return Ok(Some((*id, members.to_vec()))),
            Value::Place(store, _) if let Store::Record(id, fields) = &**store => {
                (*id, fields.iter().map(|field| field.0.clone()).collect())
            }
            Value::Pick(list, _) if let Value::Record(id, members) = &list[0] => {
                (*id, members.iter().map(|member| member.0.clone()).collect())
            }
            _ => return Ok(None),
        };
        let mut members = Vec::new();
        for name in names {
            let member = self.member(value.clone(), &name)?;
            members.push((name, self.loaded(member)?));
        }
        Ok(Some((id, members)))
    }

    /// Stores a scalar, or copies a record or a list. A scalar fills a whole array.
    pub fn assign(&mut self, store: &Rc<Store>, index: Scalar, value: Value) -> Outcome<()> {
        match &**store {
            Store::Leaf(leaf) => {
                let scalar = self.scalar(value)?;
                self.write(leaf, index, scalar)
            }
            Store::Record(_, fields) => {
                let Some((_, members)) = self.members(&value)? else {
                    return Err(self.mismatch("a record", &value));
                };
                let whole = Value::Record(None, Rc::new(members));
                for (name, field) in fields {
                    let member = self.member(whole.clone(), name)?;
                    self.assign(field, index, member)?;
                }
                Ok(())
            }
            Store::Array(length, _) => {
                let value = match value {
                    Value::Text(text)
                        if self.held(&store.leaves()[0].slot).0 == Ty::Symbol(Family::Char) =>
                    {
                        let padded = text
                            .chars()
                            .chain(std::iter::repeat(' '))
                            .take(text.chars().count().max(*length));
                        padded.map(|character| self.character(character)).collect::<Outcome<_>>()?
                    }
                    other => other,
                };
                let source = self.length(&value).filter(|_| !matches!(value, Value::Text(_)));
                if source.is_some_and(|found| found != *length) {
                    return Err(self.fail(
                        format!(
                            "this has {} elements, where {length} are needed",
                            source.unwrap_or(0)
                        ),
                        "",
                    ));
                }
                let place = Value::Place(store.clone(), index);
                let copy = |this: &mut Self, number: Scalar| {
                    let element = match source {
                        Some(_) => this
                            .index(value.clone(), number, false)
                            .and_then(|element| this.loaded(element))?,
                        None => value.clone(),
                    };
                    let Value::Place(store, index) = this.index(place.clone(), number, false)?
                    else {
                        return Ok(());
                    };
                    this.assign(&store, index, element)
                };
                if matches!(value, Value::List(_)) && (*length <= 4 || !value.is_constant()) {
                    return (0..*length)
                        .try_for_each(|number| copy(self, Scalar::integer(number as i64)));
                }
                self.counted(
                    Steps::below(Scalar::integer(*length as i64)),
                    &[],
                    &mut |this, number| copy(this, number),
                )
            }
        }
    }

    pub fn length(&self, value: &Value) -> Option<usize> {
        match value {
            Value::List(elements) => Some(elements.len()),
            Value::Bytes(bytes) => Some(bytes.len()),
            Value::Text(text) => Some(text.chars().count()),
            Value::Pick(list, _) => list.iter().map(|each| self.length(each)).max().flatten(),
            Value::Place(store, _) if let Store::Array(length, _) = **store => Some(length),
            _ => None,
        }
    }
}

fn picked(list: Rc<Vec<Value>>, index: Scalar) -> Value {
    let reached = &list[index.range.low as usize..=index.range.high as usize];
    if reached.iter().all(|element| *element == reached[0]) {
        reached[0].clone()
    } else {
        Value::Pick(list, index)
    }
}
