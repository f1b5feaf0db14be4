//! What a routine's header promises.

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Parsed};
use crate::{Error, Origin, Reg8, Reg16, RegSet, Symbol};

/// Where an argument or a result travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Carrier {
    Byte(Reg8),
    Word(Reg16),
    Carry,
    Zero,
}

impl From<Carrier> for RegSet {
    fn from(place: Carrier) -> Self {
        match place {
            Carrier::Byte(register) => register.into(),
            Carrier::Word(pair) => pair.into(),
            Carrier::Carry => Self::CARRY,
            Carrier::Zero => Self::ZERO,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub name: Symbol,
    pub inputs: Vec<Carrier>,
    pub outputs: Vec<Carrier>,
    pub clobbers: RegSet,
    pub pure: bool,
    pub noreturn: bool,
    pub novideo: bool,
}

fn place(word: &str) -> Option<Carrier> {
    match word {
        "cf" => Some(Carrier::Carry),
        "zf" => Some(Carrier::Zero),
        _ => Reg8::from_name(word).map(Carrier::Byte).or(Reg16::from_name(word).map(Carrier::Word)),
    }
}

fn clobbered(word: &str) -> Option<RegSet> {
    if word == "f" { Some(RegSet::FLAGS) } else { place(word).map(RegSet::from) }
}

fn list<T>(cursor: &mut Cursor, meaning: fn(&str) -> Option<T>) -> Parsed<Vec<T>> {
    let mut items = Vec::new();
    cursor.expect("(")?;
    while !cursor.eat(")") {
        if !items.is_empty() {
            cursor.expect(",")?;
        }
        items.push(cursor.word_as(meaning).ok_or_else(|| cursor.expected("a register"))?);
    }
    Ok(items)
}

/// Reads a name and its promises, and stops at anything else.
pub(super) fn signature(cursor: &mut Cursor) -> Parsed<Signature> {
    let mut signature = Signature {
        name: cursor.name()?,
        inputs: Vec::new(),
        outputs: Vec::new(),
        clobbers: RegSet::ALL,
        pure: false,
        noreturn: false,
        novideo: false,
    };
    loop {
        let mut ahead = *cursor;
        match ahead.word() {
            "in" => signature.inputs = list(&mut ahead, place)?,
            "out" => signature.outputs = list(&mut ahead, place)?,
            "clobbers" => {
                let each = list(&mut ahead, clobbered)?;
                signature.clobbers = each.into_iter().fold(RegSet::NONE, |all, one| all | one);
            }
            "pure" => signature.pure = true,
            "noreturn" => signature.noreturn = true,
            "novideo" => signature.novideo = true,
            _ => return Ok(signature),
        }
        *cursor = ahead;
    }
}

/// Of every `routine` and `entry` in a text, whichever way its conditionals may go.
pub fn signatures(file: &str, text: &str) -> Result<Vec<Signature>, Error> {
    let mut found = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mut cursor = Cursor::new(text, "");
        if (cursor.eat("routine") || cursor.eat("entry")) && !cursor.eat(":") {
            let fault = |why| Origin { file: file.into(), line }.error(why);
            found.push(signature(&mut cursor).map_err(fault)?);
        }
    }
    Ok(found)
}
