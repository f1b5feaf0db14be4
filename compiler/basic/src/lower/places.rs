//! Reads and writes variables and elements.

use msxc_ir::{self as ir, Binary, BlockId, GlobalId, Operand, Place, Type};

use super::Lowerer;
use super::numbers::Number;
use super::storage::{Form, Home, SINGLE_SIZE};
use crate::expr::{ArrayId, Expr, Op};

/// A variable, or an element whose index has been worked out.
#[derive(Clone, Copy)]
pub struct Cell {
    pub home: Home,
    index: Operand,
    offset: i16,
}

impl Cell {
    pub fn of_variable(home: Home) -> Self {
        Self { home, index: Operand::Byte(0), offset: 0 }
    }

    fn element(self, global: GlobalId) -> Place {
        Place::Element { global, index: self.index, offset: self.offset }
    }
}

impl Lowerer<'_> {
    pub(super) fn home(&self, place: &Expr) -> Option<Home> {
        match place.op {
            Op::Variable(id) => self.homes.variables[id],
            Op::Element(id) => self.homes.arrays[id],
            _ => None,
        }
    }

    pub(super) fn cell(&mut self, place: &Expr) -> Cell {
        let home = self.home(place).expect("every place in use has a home");
        let Some(index) = place.args.first() else { return Cell::of_variable(home) };
        let (index, offset) = self.split_constant(index);
        Cell { home, index, offset }
    }

    /// The address of one of a cell's bytes.
    pub(super) fn address_in(&mut self, cell: Cell, byte: i16) -> Operand {
        let size = cell.home.form.size() as i16;
        let constant = cell.index.as_constant().unwrap_or(0) as i16;
        let offset = cell.offset.wrapping_add(constant).wrapping_mul(size).wrapping_add(byte);
        let mut base = Operand::Address(cell.home.global, offset);
        if cell.home.is_on_heap {
            base = self.code.load(Type::Word, Place::scalar(cell.home.global));
            base = self.code.binary_with(Binary::Add, base, offset.into());
        }
        if cell.index.as_constant().is_some() {
            return base;
        }
        let index = self.code.convert(cell.index, Type::Word, false);
        let distance = self.code.binary_with(Binary::Multiply, index, size.into());
        self.code.binary(Binary::Add, distance, base)
    }

    pub(super) fn place_in(&mut self, cell: Cell, byte: i16) -> Place {
        match cell.home {
            Home { form: Form::Integer { .. }, is_on_heap: false, global, .. } => {
                cell.element(global)
            }
            Home { is_on_heap, global, .. } => Place::Pointer {
                address: self.address_in(cell, byte),
                within: (!is_on_heap).then_some(global),
            },
        }
    }

    /// Where a cell keeps a number in the small form.
    fn small_place(&mut self, cell: Cell) -> Place {
        match cell.home.mirror {
            Some([words, _]) => cell.element(words),
            None => self.place_in(cell, 1),
        }
    }

    /// The bits of a place whose range is that of a word.
    pub(super) fn load_integer(&mut self, place: &Expr, wanted: Type) -> Operand {
        let cell = self.cell(place);
        let (value, signed) = match cell.home.form {
            Form::Integer { ty, signed } => {
                let from = self.place_in(cell, 0);
                (self.code.load(ty, from), signed)
            }
            _ if place.is_small => {
                let from = self.small_place(cell);
                (self.code.load(Type::Word, from), true)
            }
            _ => {
                let number = self.load_number(cell);
                (self.word_of(number, place.range), true)
            }
        };
        self.code.convert(value, wanted, signed)
    }

    /// The word in a cell that can hold any number, unless it holds a decimal.
    pub(super) fn load_small(&mut self, cell: Cell, otherwise: BlockId) -> Operand {
        let tag = match cell.home.mirror {
            Some([_, escaped]) => Place::scalar(escaped),
            None => self.place_in(cell, 0),
        };
        let tag = self.code.load(Type::Byte, tag);
        self.code.jump_if(self.code.nonzero(tag), otherwise);
        let from = self.small_place(cell);
        self.code.load(Type::Word, from)
    }

    /// For a cell that can hold any number.
    pub(super) fn load_number(&mut self, cell: Cell) -> Number {
        let mut address = self.address_in(cell, 0);
        if let Some([words, _]) = cell.home.mirror {
            let word = self.code.load(Type::Word, cell.element(words));
            address = self.ask("number_load_mirrored", &[address, word]);
        }
        match cell.home.form {
            Form::Number(SINGLE_SIZE) => Number::Result(self.ask("number_load_single", &[address])),
            _ => Number::Stored(address),
        }
    }

    pub(super) fn assign(&mut self, target: &Expr, value: &Expr) {
        if let Op::System(system) = target.op {
            let (value, to) = (self.integer(value, system.ty), self.system(system));
            return self.code.store(to, value);
        }
        let cell = self.cell(target);
        match cell.home.form {
            Form::Integer { ty, .. } => {
                let value = self.integer(value, ty);
                let to = self.place_in(cell, 0);
                self.code.store(to, value);
            }
            Form::Text => self.assign_text(target, cell, value),
            Form::Number(_) if value.range.is_integer() && !cell.home.pinned => {
                let value = self.integer(value, Type::Word);
                let to = self.small_place(cell);
                self.code.store(to, value);
                if !target.is_small {
                    let tag = self.place_in(cell, 0);
                    self.code.store(tag, Operand::Byte(0));
                }
            }
            Form::Number(size) => self.assign_number(target, cell, value, size),
        }
    }

    fn assign_number(&mut self, target: &Expr, cell: Cell, value: &Expr, size: u32) {
        if let (Op::Add, [old, step]) = (&value.op, &value.args[..])
            && target.variable().is_some_and(|variable| old.variable() == Some(variable))
            && !cell.home.pinned
        {
            let step = self.number(step);
            let step = self.right_operand(step, value.range.whole);
            let to = self.address_in(cell, 0);
            self.note_line_for(value);
            self.run("number_increase", &[to, step]);
            return;
        }
        let mut from = self.number_address(value);
        if cell.home.pinned {
            from = self.ask("number_as_decimal", &[from]);
        }
        let to = self.address_in(cell, 0);
        if let Some([words, escaped]) = cell.home.mirror {
            let results =
                self.run("number_store_mirrored", &[from, to, Operand::Word(size as u16)]);
            self.code.store(cell.element(words), results[0]);
            let before = self.code.load(Type::Byte, Place::scalar(escaped));
            let now = self.code.binary(Binary::Or, before, results[1]);
            self.code.store(Place::scalar(escaped), now);
        } else if cell.home.pinned {
            let [to, from] = [to, from].map(Place::pointer);
            self.code.effect(ir::Op::Copy { to, from, count: Operand::Word(size as u16) });
        } else {
            self.run(
                if size == SINGLE_SIZE { "number_store_single" } else { "number_store" },
                &[from, to],
            );
        }
    }

    pub(super) fn allocate(&mut self, array: ArrayId, length: &Expr) {
        let length = self.integer(length, Type::Word);
        if let Some(home) = self.homes.arrays[array].filter(|home| home.is_on_heap) {
            self.note_line();
            let size = self.ask("array_size", &[length, Operand::Word(home.form.size() as u16)]);
            self.run("array_create", &[Operand::Address(home.global, 0), size]);
        }
    }

    pub(super) fn erase(&mut self, array: ArrayId) {
        match self.homes.arrays[array] {
            Some(home) if home.is_on_heap => {
                self.run("array_erase", &[Operand::Address(home.global, 0)]);
            }
            Some(home) => {
                self.zero(home.global);
                home.mirror.inspect(|&[words, _]| self.zero(words));
            }
            None => {}
        }
    }

    pub(super) fn zero(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        let (to, count) = (Place::scalar(id), Operand::Word(global.size() as u16));
        match global.length {
            1 => self.code.store(to, Operand::constant(global.element, 0)),
            _ => self.code.effect(ir::Op::Fill { to, byte: Operand::Byte(0), count }),
        }
    }
}
