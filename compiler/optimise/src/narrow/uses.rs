//! Rewrites the uses of a word that its low byte can serve.

use msxc_ir::Binary::{
    Add, Divide, DivideSigned, Multiply, Remainder, RemainderSigned, ShiftRight, ShiftRightSigned,
    Subtract,
};
use msxc_ir::Type::{Byte, Word};
use msxc_ir::Unary::{Low, SignExtend, ZeroExtend};
use msxc_ir::{
    Condition, Function, Global, GlobalId, Narrowed, Op, Operand, Place, Table, Terminator, Test,
    Unary, Value,
};

use super::Fits;
use crate::analysis::ranges::transfer::{self, Relation};
use crate::analysis::ranges::{Known, Point, Range};
use crate::edit::{Writer, append, prepend, rewrite};

pub fn ask_for_bytes(
    function: &mut Function,
    known: Known,
    globals: &Table<GlobalId, Global>,
    fits: &Fits,
) {
    let is_small = |writer: &Writer, value: Value| {
        writer.types[value] == Word && known.of(value.into(), Word).fits_byte()
    };
    for id in function.blocks.ids() {
        let end = (id, function.blocks[id].instructions.len());
        rewrite(function, id, |writer, position, mut instruction| {
            // Extending a sign takes time, which only an array wins back.
            let is_signed = matches!(instruction.op, Op::Load(Place::Element { global, .. })
                if fits[global] == Some(Narrowed::Signed) && globals[global].length > 1 && globals[global].element == Word);
            Site { writer, known, point: (id, position) }.op(&mut instruction.op);
            let results = instruction.results.clone();
            let at = writer.code.len();
            writer.code.push(instruction);
            for (slot, result) in results.into_iter().enumerate() {
                let extension = if is_small(writer, result) {
                    Some(ZeroExtend)
                } else {
                    is_signed.then_some(SignExtend)
                };
                if let Some(extension) = extension {
                    writer.code[at].results[slot] = through_a_byte(writer, result, extension);
                }
            }
        });
        let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
        append(function, id, |writer| {
            let mut site = Site { writer, known, point: end };
            match &mut terminator {
                Terminator::Branch(condition, _) => site.condition(condition),
                Terminator::Switch(index, _) => *index = site.byte(*index).unwrap_or(*index),
                _ => {}
            }
        });
        function.blocks[id].terminator = terminator;
        let mut parameters = std::mem::take(&mut function.blocks[id].parameters);
        prepend(function, id, |writer| {
            for parameter in &mut parameters {
                if is_small(writer, *parameter) {
                    *parameter = through_a_byte(writer, *parameter, ZeroExtend);
                }
            }
        });
        function.blocks[id].parameters = parameters;
    }
}

/// Defines `value` as the extended low byte of a new word, which the caller must define.
fn through_a_byte(writer: &mut Writer, value: Value, extension: Unary) -> Value {
    let word = writer.types.push(Word);
    let low = writer.unary(Low, word.into());
    writer.define(value, Op::Unary(extension, low));
    word
}

struct Site<'a, 'b> {
    writer: &'a mut Writer<'b>,
    known: Known<'a>,
    point: Point,
}

impl Site<'_, '_> {
    /// Nothing unless the operand is a word.
    fn range(&self, operand: Operand) -> Option<Range> {
        (self.writer.type_of(operand) == Word).then(|| self.known.at(self.point, operand, Word))
    }

    fn byte(&mut self, operand: Operand) -> Option<Operand> {
        self.range(operand)?.fits_byte().then(|| self.writer.unary(Low, operand))
    }

    fn op(&mut self, op: &mut Op) {
        match op {
            Op::Compare(condition) | Op::Check(condition, _) | Op::Assume(condition) => {
                self.condition(condition)
            }
            Op::Load(place) | Op::Store(place, _) => self.place(place),
            &mut Op::Binary(ShiftRight, word, count) if let Some(byte) = self.byte(word) => {
                *op = Op::Unary(ZeroExtend, self.writer.binary(ShiftRight, byte, count));
            }
            &mut Op::Binary(ShiftRightSigned, word, count)
                if self.range(word).is_some_and(Range::fits_signed_byte) =>
            {
                let byte = self.writer.unary(Low, word);
                *op = Op::Unary(SignExtend, self.writer.binary(ShiftRightSigned, byte, count));
            }
            Op::Binary(
                Multiply | Divide | Remainder | DivideSigned | RemainderSigned,
                left,
                right,
            ) => {
                for operand in [left, right] {
                    if let Some(byte) = self.byte(*operand) {
                        *operand = self.writer.unary(ZeroExtend, byte);
                    }
                }
            }
            _ => {}
        }
    }

    fn place(&mut self, place: &mut Place) {
        let Place::Element { index, offset, .. } = place else { return };
        let Some(range) = self.range(*index) else { return };
        if range.fits_byte() {
            *index = self.writer.unary(Low, *index);
        } else if transfer::binary(Add, range, Range::constant(Word, *offset as u16)).fits_byte() {
            let low = self.writer.unary(Low, *index);
            *index = self.writer.binary_with(Add, low, std::mem::take(offset).into());
        }
    }

    fn condition(&mut self, condition: &mut Condition) {
        let Some((a, b)) = self.range(condition.left).zip(self.range(condition.right)) else {
            return;
        };
        let Some((test, bias)) = byte_test(condition.test, a, b) else { return };
        condition.test = test;
        for operand in [&mut condition.left, &mut condition.right] {
            let low = self.writer.unary(Low, *operand);
            *operand = self.writer.binary_with(Subtract, low, bias);
        }
    }
}

/// A test of the low bytes, each less a bias, that has the same answer as `test` of the words.
fn byte_test(test: Test, a: Range, b: Range) -> Option<(Test, i32)> {
    let both = a.join(b);
    match test {
        Test::Equal => {
            transfer::binary(Subtract, a, b).signed().within(-255, 255).then_some((test, 0))
        }
        Test::Below | Test::Less if b.as_constant().is_some() => {
            let agrees = |&(narrow, bias): &(Test, i32)| {
                let byte = |word| {
                    transfer::binary(
                        Subtract,
                        transfer::unary(Low, word),
                        Range::constant(Byte, bias as u16 & 0xFF),
                    )
                };
                [false, true].into_iter().all(|holds| {
                    let side = transfer::refine(a, Relation { test, holds, on_left: true }, b);
                    side.parts().all(|part| {
                        transfer::compare(narrow, byte(part), byte(b)).as_constant()
                            == Some(holds.into())
                    })
                })
            };
            [(Test::Below, 0), (Test::Less, 0), (Test::Below, a.tightest().low as i32)]
                .into_iter()
                .find(agrees)
        }
        Test::Below | Test::Less if both.fits_byte() => Some((Test::Below, 0)),
        Test::Below | Test::Less if both.fits_signed_byte() => Some((test, 0)),
        _ => None,
    }
}
