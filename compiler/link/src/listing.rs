//! The cartridge as one assembly file for pasmo.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result};

use msxc_z80::{BinaryOp, Expr, Kind, Symbol};

use crate::Cartridge;
use crate::cartridge::PADDING;
use crate::shape::ROM_START;

pub struct Listing<'a>(pub &'a Cartridge);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "; Made by msxc. To assemble: pasmo --bin game.asm game.rom\n")?;
        self.equates(f)?;
        writeln!(f, "\n        org {}", Expr::from(ROM_START as u16))?;
        let mut offset = 0;
        for (at, part) in &self.0.placed {
            pad(f, at.offset.saturating_sub(offset))?;
            offset = offset.max(at.offset + part.section.size());
            writeln!(f, "\n{}:", part.section.name)?;
            for (within, line) in part.section.lines_with_offsets() {
                let here = i32::from(at.address) + within as i32;
                let mut line = line.clone();
                line.for_each_expression_mut(|value| *value = self.portable(value, here));
                line.fmt(f)?;
            }
        }
        pad(f, self.0.rom.len() as u32 - offset)
    }
}

fn pad(f: &mut Formatter, size: u32) -> Result {
    if size > 0 { writeln!(f, "        ds {size},{PADDING}") } else { Ok(()) }
}

impl Listing<'_> {
    /// Every name that ROM uses and does not define, as a plain number.
    fn equates(&self, f: &mut Formatter) -> Result {
        let sections = || self.0.placed.iter().map(|(_, part)| &part.section);
        let mut names: BTreeSet<&Symbol> = BTreeSet::new();
        sections().for_each(|section| section.for_each_reference(|name| _ = names.insert(name)));
        let variables = self.0.map.sections.iter().filter(|extent| extent.kind == Kind::Variable);
        names.extend(variables.map(|extent| &extent.name));
        for label in sections().flat_map(|section| section.label_names()) {
            names.remove(label);
        }
        for name in names {
            let value = self.0.value_of(name.as_str()).unwrap_or(0);
            writeln!(f, "{name} equ {}", Expr::from(value))?;
        }
        Ok(())
    }

    /// pasmo counts in 16 unsigned bits, so what would differ there is worked out here.
    fn portable(&self, value: &Expr, here: i32) -> Expr {
        use BinaryOp::{Add, And, Multiply, Or, ShiftLeft, Subtract, Xor};
        let evaluate = |part: &Expr| self.0.symbols.evaluate(part, here).ok();
        let is_word =
            |part: &Expr| evaluate(part).is_some_and(|value| u16::try_from(value).is_ok());
        value.replace(&mut |part| match part {
            Expr::Binary(Add | Subtract | Multiply | ShiftLeft | And | Or | Xor, _) => None,
            Expr::Binary(_, pair) if !(is_word(&pair.0) && is_word(&pair.1)) => {
                evaluate(part).map(Expr::from)
            }
            _ => None,
        })
    }
}
