//! Constants in ROM, and addresses.

use msxc_ir::{Contents, Global, GlobalId, Operand, Storage, Type};

use super::flow::union;
use super::number::Goal;
use super::{Lowering, Outcome};
use crate::value::{Key, Range, Scalar, Ty, Value};
use msxc_syntax::ast::Arithmetic;

impl Lowering<'_> {
    /// The ROM that holds `contents`, shared by all who need the same.
    pub fn rom(&mut self, element: Type, contents: Contents) -> GlobalId {
        let key = Key::of(("rom", element, &contents.bytes, &contents.addresses));
        let span = self.place();
        *self.globals.entry(key).or_insert_with(|| {
            let length = (contents.bytes.len() as u32 / u32::from(element.size())).max(1);
            let name = format!("table_{}", self.module.globals.len());
            self.module
                .globals
                .push(Global { span, ..Global::new(name, element, length, Storage::Rom(contents)) })
        })
    }

    /// Reads a list of constants from ROM.
    pub fn look_up(&mut self, elements: &[Scalar], index: Scalar) -> Outcome<Scalar> {
        let reached = &elements[index.range.low as usize..=index.range.high as usize];
        let held = elements
            .iter()
            .try_fold((elements[0].ty, elements[0].range), |held, &other| union(held, other));
        let Some((ty, all)) =
            held.filter(|_| elements.iter().all(|element| element.as_constant().is_some()))
        else {
            let hint = "keep it in a variable: `var list = [...]`";
            return Err(self.fail(
                "to pick from a list as the game runs, its elements must be constants of one kind",
                hint,
            ));
        };
        let scale = |element: &Scalar| {
            element.range.low * if ty == Ty::Fixed && element.ty != ty { 256 } else { 1 }
        };
        let range = Range::around(reached.iter().map(scale));
        if range.constant().is_some() {
            return Ok(Scalar::constant(ty, range.low));
        }
        let mut globals = Vec::new();
        for (number, &part) in all.width().parts().iter().enumerate() {
            let bytes = elements.iter().flat_map(|element| {
                (scale(element) >> (16 * number)).to_le_bytes().into_iter().take(part.size().into())
            });
            globals.push(self.rom(part, bytes.collect::<Vec<u8>>().into()));
        }
        Ok(self.load_parts(&globals, index, ty, all).known(range))
    }

    pub fn look_up_byte(&mut self, bytes: &[u8], index: Scalar) -> Scalar {
        let reached = &bytes[index.range.low as usize..=index.range.high as usize];
        let range = Range::around(reached.iter().map(|&byte| byte.into()));
        if range.constant().is_some() {
            return Scalar::integer(range.low);
        }
        let global = self.rom(Type::Byte, bytes.to_vec().into());
        self.load_parts(&[global], index, Ty::Int, range)
    }

    /// Where constant bytes, or an array, start.
    pub fn address(&mut self, value: &Value) -> Outcome<Scalar> {
        let start = |global| Scalar::new(Ty::Word, Range::WORD, &[Operand::Address(global, 0)]);
        match value {
            Value::Bytes(bytes) => Ok(start(self.rom(Type::Byte, bytes.to_vec().into()))),
            Value::List(elements) if value.is_constant() => {
                let bytes: Outcome<Vec<_>> =
                    elements.iter().map(|element| Ok(self.constant(element)? as u8)).collect();
                self.address(&bytes?.into())
            }
            Value::Pick(list, index) => {
                let mut contents = Contents::from(vec![0; 2 * list.len()]);
                for (number, element) in list.iter().enumerate() {
                    if let Operand::Address(global, _) = self.address(element)?.low {
                        contents.addresses.push((2 * number, global));
                    }
                }
                let table = self.rom(Type::Word, contents);
                Ok(self.load_parts(&[table], *index, Ty::Word, Range::WORD))
            }
            Value::Place(store, index) if store.leaves().len() == 1 => {
                let global = self.expose(store.leaves()[0]);
                let size = self.length(value).unwrap_or(1)
                    * usize::from(self.module.globals[global].element.size());
                let offset = self.scaled_index(*index, size, Scalar::integer(0))?;
                let wraps = Goal { ty: Ty::Word, limits: Range::WORD, wraps: true };
                self.arithmetic(Arithmetic::Add, start(global), offset, Some(wraps))
            }
            _ => Err(self.fail(format!("{} has no address", self.describe(value)), "")),
        }
    }
}
