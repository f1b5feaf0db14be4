//! What a test's expressions evaluate to.

use msxc_assets::Colour;
use msxc_ir::notes::Notes;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    Truth(bool),
    /// A member of an enum, and the names of them all.
    Choice(usize, Vec<String>),
    Tile(u8),
    SpritePattern(u8),
    Colour(u8),
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Truth(_) => None,
            Self::Choice(index, _) => Some(index as f64),
            Self::Tile(byte) | Self::SpritePattern(byte) | Self::Colour(byte) => Some(byte.into()),
        }
    }

    /// The names that a value of this kind can be compared with, each with whether it is this one.
    pub fn names<'a>(&'a self, notes: &'a Notes) -> Vec<(&'a str, bool)> {
        let art = |list: &'a [(String, Vec<u8>)], number: &u8| {
            list.iter().map(|(name, numbers)| (name.as_str(), numbers.contains(number))).collect()
        };
        match self {
            Self::Number(_) | Self::Truth(_) => Vec::new(),
            Self::Choice(index, names) => {
                (0..).zip(names).map(|(n, name)| (name.as_str(), n == *index)).collect()
            }
            Self::Tile(number) => art(&notes.tiles, number),
            Self::SpritePattern(number) => art(&notes.sprites, number),
            Self::Colour(index) => {
                (0..).zip(Colour::NAMES).map(|(n, name)| (name, n == *index)).collect()
            }
        }
    }

    /// `None` if no value of this kind has that name.
    pub fn is_named(&self, name: &str, notes: &Notes) -> Option<bool> {
        if let Self::Colour(index) = self {
            return Colour::named(name).map(|colour| colour.index() == *index);
        }
        let matches = self.names(notes).into_iter().filter(|&(known, _)| known == name);
        matches.map(|(_, is_this)| is_this).reduce(|a, b| a || b)
    }

    pub fn describe(&self, notes: &Notes) -> String {
        let name =
            self.names(notes).into_iter().find_map(|(name, is_this)| is_this.then_some(name));
        match (self, name, self.as_number().unwrap_or_default()) {
            (Self::Truth(truth), ..) => truth.to_string(),
            (Self::Choice(..), Some(name), _) => name.to_owned(),
            (_, Some(name), number) => format!("{name} ({number})"),
            (_, None, number) => number.to_string(),
        }
    }
}
