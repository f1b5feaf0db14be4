//! The cartridge as one assembly file for pasmo.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result};
use std::ops::Range;

use msxc_z80::{BinaryOp, Expr, Line, Section, Symbol};

use crate::Cartridge;
use crate::cartridge::PADDING;

struct Listing<'a>(&'a Cartridge);

impl Cartridge {
    /// Assembly that `pasmo --bin` turns into the same ROM; a MegaROM's, bank by bank.
    pub fn assembly(&self) -> String {
        Listing(self).to_string()
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Cartridge { shape, budget, .. } = self.0;
        let Some(mapper) = shape.mapper else {
            writeln!(f, "; Made by msxc. To assemble: pasmo --bin game.asm game.rom\n")?;
            return self.bank(f, 0..budget.rom_size);
        };
        let last = self.0.banks() - 1;
        writeln!(f, "; Made by msxc. Its mapper is {mapper}. To assemble it, run")?;
        writeln!(f, ";   pasmo --equ BANK=N --bin game.asm N.bin")?;
        writeln!(f, "; for each N from 0 to {last}, and join the files in that order.")?;
        for (number, offsets) in shape.banks(budget.rom_size).enumerate() {
            writeln!(f, "\n        if BANK = {number}\n")?;
            self.bank(f, offsets)?;
            writeln!(f, "\n        endif")?;
        }
        Ok(())
    }
}

fn pad(f: &mut Formatter, size: u32) -> Result {
    if size > 0 { writeln!(f, "        ds {size},{PADDING}") } else { Ok(()) }
}

impl Listing<'_> {
    fn is_banked_data(&self, section: &Section) -> bool {
        section.far && self.0.shape.mapper.is_some()
    }

    fn bank(&self, f: &mut Formatter, offsets: Range<u32>) -> Result {
        let mut inside = Vec::new();
        for (extent, (at, part)) in self.0.map.sections.iter().zip(&self.0.placed) {
            let (start, end) =
                (at.offset.max(offsets.start), (at.offset + extent.size).min(offsets.end));
            if start < end || offsets.contains(&at.offset) {
                inside.push((start..end, at.address, &part.section));
            }
        }
        let spelt_out = inside.iter().map(|&(.., section)| section);
        self.equates(f, spelt_out.filter(|section| !self.is_banked_data(section)))?;
        writeln!(f, "\n        org {}", Expr::from(self.0.shape.location(offsets.start).address))?;
        let mut done = offsets.start;
        for (Range { start, end }, address, section) in inside {
            pad(f, start.saturating_sub(done))?;
            done = done.max(end);
            if self.is_banked_data(section) {
                let bytes = self.0.rom[start as usize..end as usize].to_vec();
                write!(f, "\n; {}\n{}", section.name, Line::Raw(bytes))?;
            } else {
                self.section(f, section, address)?;
            }
        }
        pad(f, offsets.end - done)
    }

    fn section(&self, f: &mut Formatter, section: &Section, address: u16) -> Result {
        writeln!(f, "\n{}:", section.name)?;
        for (within, line) in section.lines_with_offsets() {
            let here = i32::from(address) + within as i32;
            let mut line = line.clone();
            line.for_each_expression_mut(|value| *value = self.portable(value, here));
            line.fmt(f)?;
        }
        Ok(())
    }

    /// Every name that these sections use and do not define, as a plain number.
    fn equates<'a>(
        &self,
        f: &mut Formatter,
        sections: impl Iterator<Item = &'a Section> + Clone,
    ) -> Result {
        let mut names: BTreeSet<&Symbol> = BTreeSet::new();
        for section in sections.clone() {
            section.for_each_reference(|name| _ = names.insert(name));
        }
        for label in sections.flat_map(Section::label_names) {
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
