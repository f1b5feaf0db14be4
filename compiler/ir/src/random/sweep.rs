//! Random loops that step through arrays and VRAM, in the shapes that loop passes look for.

use super::{TYPES, VRAM_USED, Writer};
use crate::{Binary, Condition, Global, Op, Operand, Place, Test, Type};

/// A counter and the least and greatest that it is inside its loop.
#[derive(Clone, Copy)]
struct Counter {
    value: Operand,
    least: i32,
    greatest: i32,
}

impl Writer {
    pub(super) fn sweep(&mut self, outer: Option<Operand>) {
        let (ty, size) = (self.pick(&TYPES), self.pick(&[1, 1, 1, 1, 2, 3]));
        let span = self.pick(if outer.is_some() { &[2, 9, 14] } else { &[2, 9, 14, 14, 70, 270] });
        let span = span.min(i32::from(ty.mask()) - 20);
        let least = self.pick(&[4, 5, if ty == Type::Word { -6 } else { 9 }]);
        let greatest = least + span;
        let (low, high) = (self.end_near(ty, least, outer), self.end_near(ty, greatest - 3, None));
        let step = self.pick(&[size, size, -size]);
        let (first, limit) = if step > 0 { (low, high) } else { (high, low) };
        let is_signed = least < 0 || greatest + size < 128 && self.dice.bool();
        let test = if is_signed { Test::Less } else { Test::Below };
        let includes_limit = self.dice.bool();
        let stays = |at| match (step > 0) != includes_limit {
            true => Condition { test, left: at, right: limit, negated: includes_limit },
            false => Condition { test, left: limit, right: at, negated: includes_limit },
        };
        let (variable, top, exit) = (self.code.variable(ty), self.code.block(), self.code.block());
        let tests_at_top = self.dice.bool();
        self.code.set(variable, first);
        self.code.fall_into(top);
        let value = self.code.get(variable);
        if tests_at_top {
            self.code.jump_if(!stays(value), exit);
        }
        let counter =
            Counter { value, least: least.min(greatest - 3), greatest: greatest.max(least + 3) };
        self.exits.push(exit);
        for _ in 0..self.pick(&[0, 1, 1, 1, 2, 3]) {
            self.turn(counter, outer.is_none() && span < 20);
        }
        self.exits.pop();
        let next = self.code.binary_with(Binary::Add, value, step);
        self.code.set(variable, next);
        self.code.jump_if(if tests_at_top { Condition::ALWAYS } else { stays(next) }, top);
        self.code.fall_into(exit);
        if self.dice.u8(..4) == 0 {
            let last = self.code.get(variable);
            self.report(last);
        }
    }

    /// From `least` to 3 more.
    fn end_near(&mut self, ty: Type, least: i32, outer: Option<Operand>) -> Operand {
        let noise = match (self.dice.u8(..3), outer) {
            (0, _) => self.unknown(ty),
            (1, Some(outer)) => self.code.convert(outer, ty, false),
            _ => return Operand::constant(ty, least + self.dice.i32(0..4)),
        };
        let noise = self.code.binary_with(Binary::And, noise, 3);
        self.code.binary_with(Binary::Add, noise, least)
    }

    fn turn(&mut self, counter: Counter, may_nest: bool) {
        match self.dice.u8(..12) {
            0 if may_nest => self.sweep(Some(counter.value)),
            1 => {
                let (condition, skip) = (self.condition(0), self.code.block());
                let target = self.pick(&[skip, skip, self.exits[self.exits.len() - 1]]);
                self.code.jump_if(condition, target);
                self.turn(counter, may_nest);
                self.code.fall_into(skip);
            }
            kind => {
                let value = self.stepping_source(counter);
                match (kind, self.stepping_element(counter, true)) {
                    (2 | 3, _) => self.report(value),
                    (4..=8, Some((place, ty))) => {
                        let value = self.code.convert(value, ty, false);
                        self.code.store(place, value);
                    }
                    _ => {
                        let address = self.stepping_vram_address(counter);
                        let byte = self.code.convert(value, Type::Byte, false);
                        self.code.write_vram(address, byte);
                        if self.dice.u8(..4) == 0 {
                            self.code.effect(Op::Video(crate::Video::Write(byte)));
                        }
                    }
                }
            }
        }
    }

    fn stepping_source(&mut self, counter: Counter) -> Operand {
        match (self.dice.u8(..8), self.stepping_element(counter, false)) {
            (0..=2, Some((place, ty))) => self.code.load(ty, place),
            (0..=4, _) => {
                let address = self.stepping_vram_address(counter);
                self.code.read_vram(address)
            }
            (5, _) => {
                let (ty, factor) = (self.pick(&TYPES), self.pick(&[1, 3, 22, -40]));
                let value = self.code.convert(counter.value, ty, self.dice.bool());
                self.code.binary_with(Binary::Multiply, value, factor)
            }
            _ => {
                let ty = self.pick(&TYPES);
                self.expression(ty, 0)
            }
        }
    }

    fn stepping_vram_address(&mut self, counter: Counter) -> Operand {
        let index =
            self.stepping_index(counter, VRAM_USED.len() as i32 - 1).expect("there is room");
        let index = self.code.convert(index, Type::Word, false);
        self.code.binary_with(Binary::Add, index, VRAM_USED.start as i32)
    }

    fn stepping_element(&mut self, counter: Counter, written: bool) -> Option<(Place, Type)> {
        let global = self.some_global(written);
        let Global { element, length, .. } = self.module.globals[global];
        Some((Place::element(global, self.stepping_index(counter, length as i32)?), element))
    }

    /// A multiple of the counter plus a number, from 0 to less than `length`.
    fn stepping_index(&mut self, counter: Counter, length: i32) -> Option<Operand> {
        let (span, factor): (_, i32) =
            (counter.greatest - counter.least, self.pick(&[1, 1, 1, 1, 2, -1, 20]));
        let factor = if span * factor.abs() < length { factor } else { 1 };
        let slack = Some(length - span * factor.abs()).filter(|&slack| slack > 0)?;
        let added = self.dice.i32(0..slack.min(3))
            - (factor * counter.least).min(factor * counter.greatest);
        let ty = if span * factor.abs() < 250 { self.pick(&TYPES) } else { Type::Word };
        let index = self.code.convert(counter.value, ty, false);
        let index = self.code.binary_with(Binary::Multiply, index, factor);
        Some(self.code.binary_with(Binary::Add, index, added))
    }
}
