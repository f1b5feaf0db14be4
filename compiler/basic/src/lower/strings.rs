//! Strings, and calls of the routines that statements stand for.

use msxc_ir::{Binary, Operand, Place, Type};

use super::Lowerer;
use super::places::Cell;
use crate::expr::{Expr, Op};
use crate::range::Range;
use crate::runtime::Gives;

impl Lowerer<'_> {
    pub(super) fn descriptor(&mut self, text: &Expr) -> Operand {
        match &text.op {
            Op::Literal(bytes) => {
                let described = [&[bytes.len() as u8, 3, 0], &bytes[..]].concat();
                Operand::Address(self.constant("string", described, true), 0)
            }
            Op::Call(routine, _) => self.call(routine, text)[0],
            _ => {
                let cell = self.cell(text);
                self.address_in(cell, 0)
            }
        }
    }

    fn counted(&mut self, bytes: &[u8], offset: i16) -> Operand {
        Operand::Address(
            self.constant("text", [&[bytes.len() as u8], bytes].concat(), false),
            offset,
        )
    }

    /// A string's address and length.
    fn bytes(&mut self, text: &Expr) -> [Operand; 2] {
        match (&text.op, &text.args[..]) {
            (Op::Literal(bytes), _) => [self.counted(bytes, 1), Operand::Byte(bytes.len() as u8)],
            _ => {
                let descriptor = self.descriptor(text);
                let length = self.code.load(Type::Byte, Place::pointer(descriptor));
                let pointer = match descriptor {
                    Operand::Address(global, offset) => Operand::Address(global, offset + 1),
                    _ => self.code.binary_with(Binary::Add, descriptor, 1),
                };
                [self.code.load(Type::Word, Place::pointer(pointer)), length]
            }
        }
    }

    /// Drops the temporary strings of earlier statements.
    fn begin_strings(&mut self) {
        if !std::mem::replace(&mut self.strings_begun, true) && !self.node.keeps_strings {
            self.run("string_begin", &[]);
        }
    }

    pub(super) fn assign_text(&mut self, target: &Expr, cell: Cell, value: &Expr) {
        let (routine, source) = match (&value.op, &value.args[..]) {
            (Op::Call("string_concat", _), [old, more])
                if old.args[0].same(target) && target.is_repeatable() =>
            {
                ("string_append", &more.args[0])
            }
            (Op::Call("string_concat" | "string_repeat", _), _) => ("string_adopt", value),
            _ => ("string_store", value),
        };
        let from = self.descriptor(source);
        if !matches!(value.op, Op::Literal(_)) {
            self.begin_strings();
            self.note_line();
        }
        let to = self.address_in(cell, 0);
        self.run(routine, &[from, to]);
    }

    pub(super) fn call(&mut self, routine: &'static str, expr: &Expr) -> Vec<Operand> {
        let makes_strings = matches!(expr.op, Op::Call(_, Gives::Text))
            || matches!(routine, "string_replace" | "input_next_text" | "heap_free");
        if makes_strings {
            self.begin_strings();
        }
        let mut arguments = Vec::new();
        match (routine, &expr.args[..]) {
            ("print_string", [text]) if let Op::Literal(bytes) = &text.args[0].op => {
                let address = self.counted(bytes, 0);
                return self.run("print_counted", &[address]);
            }
            ("basic_error", [code]) => {
                let code = self.integer(code, Type::Byte);
                self.fail(code);
                return Vec::new();
            }
            ("point_is", [x, y, colour]) if x.range.join(y.range).within(Range::BYTE) => {
                let bytes = [x, y, colour].map(|each| self.integer(each, Type::Byte));
                return self.run("pixel_is", &bytes);
            }
            ("number_atn_ratio", [a, b]) => arguments.extend(self.operands(&a.args[0], &b.args[0])),
            (_, all) => all.iter().for_each(|each| self.pass(routine, each, &mut arguments)),
        }
        self.note_line_for(expr);
        self.run(routine, &arguments)
    }

    fn pass(&mut self, routine: &str, argument: &Expr, passed: &mut Vec<Operand>) {
        match argument.op {
            Op::ByAddress => passed.push(self.number_address(&argument.args[0])),
            Op::Descriptor => passed.push(self.descriptor(&argument.args[0])),
            Op::Bytes => passed.extend(self.bytes(&argument.args[0])),
            Op::Call(inner, Gives::Bytes) => passed.extend(self.call(inner, argument)),
            _ => {
                passed.push(self.integer(argument, self.routines[routine].parameters[passed.len()]))
            }
        }
    }
}
