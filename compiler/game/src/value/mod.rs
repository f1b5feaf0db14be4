//! What an expression gives: numbers that the Z80 works out, and structure that only the compiler sees.

mod key;
mod range;
mod store;

use std::rc::Rc;

use msxc_ir::Operand;
use msxc_source::Span;

pub use self::key::Key;
pub use self::range::{Range, Ty, Width};
pub use self::store::{Declared, Leaf, Slot, Store};
use crate::program::{Family, FnId, KindId, RecordId};

/// A number, a truth, a symbol or an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub ty: Ty,
    pub range: Range,
    /// At least as wide as the range needs.
    pub low: Operand,
    pub high: Option<Operand>,
}

impl Scalar {
    pub fn constant(ty: Ty, number: i64) -> Self {
        let high = Some(Operand::Word((number >> 16) as u16));
        Self { ty, range: Range::only(number), low: Operand::Word(number as u16), high }
    }

    pub fn integer(number: i64) -> Self {
        Self::constant(
            if Range::only(number).within(Range::INT) { Ty::Int } else { Ty::Long },
            number,
        )
    }

    pub fn truth(holds: bool) -> Self {
        Self::constant(Ty::Bool, holds.into())
    }

    pub fn new(ty: Ty, range: Range, parts: &[Operand]) -> Self {
        match range.constant() {
            Some(number) => Self::constant(ty, number),
            None => Self { ty, range, low: parts[0], high: parts.get(1).copied() },
        }
    }

    /// The same bits, of which more is known.
    pub fn known(self, range: Range) -> Self {
        range.constant().map_or(Self { range, ..self }, |number| Self::constant(self.ty, number))
    }

    pub fn typed(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    pub fn as_constant(self) -> Option<i64> {
        self.range.constant()
    }
}

pub type Members = Vec<(Rc<str>, Value)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Nothing,
    /// Stands for something already reported as wrong.
    Poison,
    Scalar(Scalar),
    Text(Rc<str>),
    List(Rc<Vec<Value>>),
    Bytes(Rc<[u8]>),
    Record(Option<RecordId>, Rc<Members>),
    /// One element of a constant list, chosen while the game runs.
    Pick(Rc<Vec<Value>>, Scalar),
    /// Memory, and which of its copies: a field has one for each actor.
    Place(Rc<Store>, Scalar),
    /// All the actors of a pool.
    Kind(KindId),
    Function(FnId),
    /// The tiles that have a tag.
    Tiles(Rc<[u8]>),
    /// A place in the game's source, for the library to blame.
    Site(Span),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Scalar::truth(holds).into()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Scalar::integer(number).into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        (number as i64).into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, Into::into)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self::List(Rc::new(items.into_iter().map(Into::into).collect()))
    }
}

/// A record for the library to read: `record! { width: 8, ghost: true }`.
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {
        Value::Record(None, std::rc::Rc::new(vec![$((stringify!($name).into(), Value::from($value))),*]))
    };
}
pub(crate) use record;

impl Value {
    pub fn symbol(family: Family, number: usize) -> Self {
        Scalar::constant(Ty::Symbol(family), number as i64).into()
    }

    /// The kind of an actor or a pool.
    pub fn kind(&self) -> Option<KindId> {
        match *self {
            Self::Kind(kind) | Self::Scalar(Scalar { ty: Ty::Actor(kind), .. }) => Some(kind),
            _ => None,
        }
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Record(_, members) = self else { return None };
        members.iter().find(|(known, _)| **known == *name).map(|(_, value)| value)
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Scalar(scalar) | Self::Place(_, scalar) => scalar.as_constant().is_some(),
            Self::Pick(..) => false,
            Self::List(elements) => elements.iter().all(Self::is_constant),
            Self::Record(_, members) => members.iter().all(|(_, value)| value.is_constant()),
            _ => true,
        }
    }

    /// What is left of `room` when it and each value inside it have taken one, if that is enough.
    pub fn room_left(&self, room: usize) -> Option<usize> {
        let room = room.checked_sub(1)?;
        match self {
            Self::List(elements) => elements.iter().try_fold(room, |room, it| it.room_left(room)),
            Self::Record(_, members) => {
                members.iter().try_fold(room, |room, (_, it)| it.room_left(room))
            }
            _ => Some(room),
        }
    }

    /// A copy in which `change` has replaced each scalar, but for those of constant lists.
    pub fn map_scalars(&self, change: &mut impl FnMut(Scalar) -> Scalar) -> Self {
        match self {
            Self::Scalar(scalar) => change(*scalar).into(),
            Self::Place(store, index) => Self::Place(store.clone(), change(*index)),
            Self::Pick(list, index) => Self::Pick(list.clone(), change(*index)),
            Self::List(elements) if !self.is_constant() => {
                elements.iter().map(|element| element.map_scalars(change)).collect()
            }
            Self::Record(id, members) => {
                let members =
                    members.iter().map(|(name, value)| (name.clone(), value.map_scalars(change)));
                Self::Record(*id, Rc::new(members.collect()))
            }
            _ => self.clone(),
        }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        let mut scalars = Vec::new();
        self.map_scalars(&mut |scalar| {
            scalars.push(scalar);
            scalar
        });
        scalars
    }

    /// A copy that holds `scalars`, in the order that [`scalars`](Self::scalars) gives.
    pub fn with_scalars(&self, scalars: &mut impl Iterator<Item = Scalar>) -> Self {
        self.map_scalars(&mut |old| scalars.next().unwrap_or(old))
    }
}
