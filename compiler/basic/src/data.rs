//! The items of the `DATA` statements, and their packed form, which `runtime/asm/control` reads.

use std::collections::BTreeMap;

use msxc_decimal::Decimal;

use crate::range::Range;
use crate::syntax::Line;
use crate::syntax::ast::Statement;

// An item starts with one of these. Bytes under `NUMERAL` are the numbers themselves.
const NUMERAL: u8 = 0x80;
const WORDS: u8 = 0xA0;
const BYTE: u8 = 0xF9;
const INTEGER: u8 = 0xFA;
const DECIMAL: u8 = 0xFB;
const LONG_WORDS: u8 = 0xFC;
const LINE: u8 = 0xFD;
const END: u8 = 0xFE;

#[derive(Clone)]
struct Item {
    line: u16,
    text: Vec<u8>,
    number: Option<Decimal>,
}

#[derive(Clone, Default)]
pub struct Data(Vec<Item>);

pub struct Packed {
    pub bytes: Vec<u8>,
    /// Where the items of each line that has any begin.
    starts: BTreeMap<u16, usize>,
}

impl Packed {
    pub fn offset_of(&self, line: u16) -> usize {
        self.starts.range(line..).next().map_or(self.bytes.len() - 1, |(_, &offset)| offset)
    }
}

impl Data {
    pub fn of(lines: &[Line]) -> Self {
        let mut items = Vec::new();
        for line in lines {
            // The interpreter does not find a DATA straight after THEN or ELSE.
            for part in line.parts.iter().filter(|part| part.leads) {
                if let Statement::Data(text) = &part.statement {
                    items.extend(fields(text).map(|field| Item::new(line.number, field)));
                }
            }
        }
        Self(items)
    }

    pub fn texts(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.iter().map(|item| &item.text[..])
    }

    /// Covers every number that can be read.
    pub fn range(&self) -> Range {
        self.0.iter().filter_map(|item| item.number).map(Range::of).fold(Range::EMPTY, Range::join)
    }

    /// Keeps only what the program's kinds of `READ` can ask for.
    pub fn pack(&self, reads_numbers: bool, reads_text: bool) -> Packed {
        let (mut bytes, mut starts) = (Vec::new(), BTreeMap::new());
        let mut marked = None;
        for item in &self.0 {
            starts.entry(item.line).or_insert(bytes.len());
            // The error for an item that is no number names the item's line.
            if reads_numbers
                && item.number.is_none()
                && marked.replace(item.line) != Some(item.line)
            {
                bytes.push(LINE);
                bytes.extend(item.line.to_le_bytes());
            }
            item.pack(reads_text, &mut bytes);
        }
        bytes.push(END);
        Packed { bytes, starts }
    }
}

fn fields(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?.trim_ascii_start();
        let quoted = match text {
            [b'"', inside @ ..] => 1 + inside.iter().take_while(|&&byte| byte != b'"').count(),
            _ => 0,
        };
        let length = quoted + text[quoted..].iter().take_while(|&&byte| byte != b',').count();
        rest = text.get(length + 1..);
        Some(&text[..length])
    })
}

impl Item {
    fn new(line: u16, field: &[u8]) -> Self {
        let (text, number) = match field {
            [b'"', inside @ ..] => {
                (inside.split(|&byte| byte == b'"').next().unwrap_or(inside), None)
            }
            _ => (field, Decimal::read_field(field).ok().flatten()),
        };
        Self { line, text: text[..text.len().min(255)].to_vec(), number }
    }

    fn pack(&self, keeps_text: bool, bytes: &mut Vec<u8>) {
        let integer = self.number.and_then(Decimal::as_i16);
        let is_plain = integer.is_some_and(|n| n >= 0 && n.to_string().as_bytes() == self.text);
        let length = self.text.len() as u8;
        match (self.number, integer) {
            (_, Some(integer)) if is_plain || !keeps_text => match u8::try_from(integer) {
                Ok(small @ ..NUMERAL) => bytes.push(small),
                Ok(byte) => bytes.extend([BYTE, byte]),
                Err(_) => bytes.extend([INTEGER].into_iter().chain(integer.to_le_bytes())),
            },
            (Some(number), _) if !keeps_text => {
                bytes.extend([DECIMAL].into_iter().chain(number.to_bytes()))
            }
            (None, _) if !keeps_text => bytes.push(WORDS),
            (number, _) => {
                match number {
                    Some(_) if length < WORDS - NUMERAL - 1 => bytes.push(NUMERAL + length),
                    Some(_) => bytes.extend([WORDS - 1, length]),
                    None if length < BYTE - WORDS => bytes.push(WORDS + length),
                    None => bytes.extend([LONG_WORDS, length]),
                }
                bytes.extend(&self.text);
            }
        }
    }
}
