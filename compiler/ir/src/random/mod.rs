//! Seeded programs that always end, for testing one way of running the IR against another.
//!
//! A program reads port [`SEED_PORT`], writes what it computes to [`RESULT_PORT`], uses only
//! the VRAM in [`VRAM_USED`], and returns from `main`.

mod sweep;

use std::ops::Range;

use fastrand::Rng;

use crate::{
    Binary, BlockId, Builder, Callee, Condition, FunctionId, Global, GlobalId, Inlining, Module,
    Op, Operand, Place, Storage, Test, Type, Unary, Variable, Video,
};

pub const SEED_PORT: u8 = 45;
pub const RESULT_PORT: u8 = 46;
pub const VRAM_USED: Range<usize> = 0x1800..0x1A00;

const TYPES: [Type; 2] = [Type::Byte, Type::Word];
const EDGE_CASES: [i32; 14] = [0, 1, 2, 3, 7, 8, 16, 127, 128, 255, 256, -1, 0x7FFF, 0x8000];
const SIMPLE_OPERATORS: [Binary; 6] =
    [Binary::Add, Binary::Add, Binary::Subtract, Binary::And, Binary::Or, Binary::Xor];
const OTHER_OPERATORS: [Binary; 8] = [
    Binary::Multiply,
    Binary::Divide,
    Binary::Remainder,
    Binary::DivideSigned,
    Binary::RemainderSigned,
    Binary::ShiftLeft,
    Binary::ShiftRight,
    Binary::ShiftRightSigned,
];
const COMPARISONS: [Test; 3] = [Test::Equal, Test::Below, Test::Less];
const OVERFLOW_TESTS: [Test; 5] = [
    Test::AddOverflows,
    Test::SubtractOverflows,
    Test::MultiplyOverflows,
    Test::AddCarries,
    Test::MultiplyCarries,
];
const MOST_TURNS: i32 = 6;

pub fn program(seed: u64) -> Module {
    let mut writer = Writer {
        dice: Rng::with_seed(seed),
        module: Module::default(),
        code: Builder::new("", &[], &[]),
        locals: Vec::new(),
        counters: Vec::new(),
        exits: Vec::new(),
    };
    for number in 0..writer.dice.usize(4..10) {
        writer.global(number);
    }
    for number in 0..writer.dice.usize(0..4) {
        writer.function(&format!("f{number}"));
    }
    writer.function("main");
    writer.module
}

struct Writer {
    dice: Rng,
    module: Module,
    code: Builder,
    locals: Vec<Variable>,
    /// Of the loops being written. Each stays within `0..MOST_TURNS`.
    counters: Vec<Variable>,
    exits: Vec<BlockId>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    fn global(&mut self, number: usize) {
        let (element, length) = (self.pick(&TYPES), self.pick(&[1, 1, 1, 16, 24, 256, 300]));
        let mut global = Global::ram(format!("g{number}"), element, length);
        let contents: Vec<u8> = (0..global.size()).map(|_| self.dice.u8(..)).collect();
        match self.dice.u8(..4) {
            0 if number > 0 => global.storage = Storage::Rom(contents.into()),
            1 => global.storage = Storage::Ram(contents.into()),
            _ => {}
        }
        self.module.globals.push(global);
    }

    fn function(&mut self, name: &str) {
        let (most_parameters, most_results) = if name == "main" { (0, 0) } else { (5, 2) };
        let mut types = |most| -> Vec<Type> {
            (0..self.dice.usize(..=most)).map(|_| self.pick(&TYPES)).collect()
        };
        let (parameters, results) = (types(most_parameters), types(most_results));
        self.code = Builder::new(name, &parameters, &results);
        self.code.function.inlining = self.pick(&[Inlining::WhereItPays, Inlining::Never]);
        self.locals.clear();
        for index in 0..parameters.len() + self.dice.usize(1..6) {
            let ty = parameters.get(index).copied().unwrap_or_else(|| self.pick(&TYPES));
            let first = if index < parameters.len() {
                self.code.parameter(index)
            } else {
                self.unknown(ty)
            };
            self.locals.push(self.code.variable(ty));
            self.code.set(self.locals[index], first);
        }
        for _ in 0..self.dice.usize(2..8) {
            self.statement(if name == "main" { 3 } else { 2 });
        }
        if name == "main" {
            self.report_everything();
        }
        self.finish();
        let code = std::mem::replace(&mut self.code, Builder::new("", &[], &[]));
        self.module.functions.push(code.finish());
    }

    fn finish(&mut self) {
        let types = self.code.function.results.clone();
        let results: Vec<_> = types.into_iter().map(|ty| self.expression(ty, 1)).collect();
        self.code.ret(&results);
    }

    fn report(&mut self, operand: Operand) {
        let word = self.code.convert(operand, Type::Word, false);
        for half in [Unary::Low, Unary::High].into_iter().take(self.size_of(operand)) {
            let byte = self.code.unary(half, word);
            self.code.effect(Op::Out { port: Operand::Byte(RESULT_PORT), byte });
        }
    }

    fn size_of(&self, operand: Operand) -> usize {
        self.code.type_of(operand).size().into()
    }

    fn report_everything(&mut self) {
        for local in self.locals.clone() {
            let operand = self.code.get(local);
            self.report(operand);
        }
        for id in self.module.globals.ids() {
            let Global { element, length, .. } = self.module.globals[id];
            self.repeat(Type::Word, length as i32, 1, |writer, counter| {
                let index = writer.code.get(counter);
                let operand = writer.code.load(element, Place::element(id, index));
                writer.report(operand);
            });
        }
    }

    fn repeat(&mut self, ty: Type, turns: i32, step: i32, body: impl FnOnce(&mut Self, Variable)) {
        let (first, end) = if step > 0 { (0, turns) } else { (turns - 1, -1) };
        let (counter, top) = (self.code.variable(ty), self.code.block());
        self.code.set(counter, Operand::constant(ty, first));
        self.code.fall_into(top);
        body(self, counter);
        let before = self.code.get(counter);
        let after = self.code.binary_with(Binary::Add, before, step);
        self.code.set(counter, after);
        let end = Operand::constant(ty, end);
        let again = match self.dice.bool() {
            true => !Condition::equal(after, end),
            false if step > 0 => Condition::less(after, end),
            false => Condition::less(end, after),
        };
        self.code.jump_if(again, top);
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.dice.usize(1..4) {
            self.statement(depth);
        }
    }

    fn statement(&mut self, depth: u8) {
        match self.dice.u8(..if depth == 0 { 12 } else { 23 }) {
            19.. if self.counters.is_empty() => self.sweep(None),
            0..=3 => {
                let local = self.pick(&self.locals.clone());
                let old = self.code.get(local);
                let new = self.updated(old);
                self.code.set(local, new);
            }
            4..=7 => {
                let (place, ty) = self.place(true, 1);
                let old = self.code.load(ty, place);
                let new = self.updated(old);
                self.code.store(place, new);
            }
            8 => {
                let ty = self.pick(&TYPES);
                let operand = self.expression(ty, 2);
                self.report(operand);
            }
            9 => self.call(),
            10 => self.block_operation(),
            11 => {
                let (address, byte) = (self.vram_address(), self.expression(Type::Byte, 1));
                self.code.write_vram(address, byte);
            }
            12..=14 => self.choice(depth - 1),
            15..=17 => {
                let (ty, step) = (self.pick(&TYPES), self.pick(&[1, 1, -1]));
                let (turns, exit) = (self.dice.i32(1..=MOST_TURNS), self.code.block());
                self.exits.push(exit);
                self.repeat(ty, turns, step, |writer, counter| {
                    writer.counters.push(counter);
                    writer.statements(depth - 1);
                    writer.counters.pop();
                });
                self.exits.pop();
                self.code.fall_into(exit);
            }
            _ => {
                let condition = self.condition(1);
                let exit = self.dice.choice(self.exits.clone());
                exit.into_iter().for_each(|exit| self.code.jump_if(condition, exit));
            }
        }
    }

    fn updated(&mut self, old: Operand) -> Operand {
        let ty = self.code.type_of(old);
        match self.dice.u8(..4) {
            0 => {
                let step = self.pick(&[1, -1, 2]);
                self.code.binary_with(Binary::Add, old, step)
            }
            1 => {
                let (operator, other) = (self.pick(&SIMPLE_OPERATORS), self.expression(ty, 1));
                self.code.binary(operator, old, other)
            }
            _ => self.expression(ty, 2),
        }
    }

    /// A branch or a switch, whose arms may run on into each other.
    fn choice(&mut self, depth: u8) {
        let arms: Vec<_> = (0..self.pick(&[2, 2, 2, 3, 6])).map(|_| self.code.block()).collect();
        let after = self.code.block();
        if let [then, otherwise] = arms[..] {
            let condition = self.deciding_condition(otherwise);
            self.code.branch(condition, then, otherwise);
        } else {
            let ty = self.pick(&TYPES);
            let (index, mask) = (self.expression(ty, 1), self.pick(&[3, 7, 0x107]));
            let index = self.code.binary_with(Binary::And, index, mask);
            self.code.switch(index, &arms, after);
        }
        for (number, &arm) in arms.iter().enumerate() {
            self.code.switch_to(arm);
            self.code.function.blocks[arm].cold = self.dice.u8(..8) == 0;
            if self.dice.u8(..4) > 0 {
                self.statements(depth);
            }
            match (self.dice.u8(..12), arms.get(number + 1)) {
                (0, _) if !self.code.function.exported => self.finish(),
                (1, Some(&next)) => self.code.jump(next),
                _ => self.code.jump(after),
            }
        }
        self.code.switch_to(after);
    }

    /// Sometimes the second of two bounds on one value, the first of which leads to `otherwise`.
    fn deciding_condition(&mut self, otherwise: BlockId) -> Condition {
        if self.dice.u8(..3) > 0 {
            return self.condition(1);
        }
        let ty = self.pick(&TYPES);
        let value = self.expression(ty, 1);
        let [first, second] = [(); 2].map(|()| {
            let test = self.pick(&[Test::Below, Test::Less]);
            Condition { test, left: value, right: self.constant(ty), negated: self.dice.bool() }
        });
        self.code.jump_if(first, otherwise);
        second
    }

    fn call(&mut self) {
        let Some(id) = self.dice.choice(0..self.module.functions.len() as u32) else { return };
        let callee = self.module.functions[FunctionId(id)].clone();
        let parameters = callee.parameters().iter().map(|&parameter| callee.types[parameter]);
        let arguments: Vec<_> = parameters.map(|ty| self.expression(ty, 1)).collect();
        for result in self.code.call(Callee::Function(FunctionId(id)), &arguments, &callee.results)
        {
            self.report(result);
        }
    }

    fn vram_address(&mut self) -> Operand {
        let byte = self.expression(Type::Byte, 0);
        let word = self.code.unary(Unary::ZeroExtend, byte);
        self.code.binary_with(Binary::Add, word, VRAM_USED.start as i32)
    }

    fn block_operation(&mut self) {
        let (to, from) = (self.some_global(true), self.some_global(false));
        let room = self.module.globals[to].size().min(self.module.globals[from].size()).min(256);
        let count = match self.dice.bool() {
            true => Operand::Word(self.dice.u16(1..=room as u16)),
            false => {
                let less_one = self.bounded(Type::Word, room, 0);
                self.code.binary_with(Binary::Add, less_one, 1)
            }
        };
        let (to, from) = (Place::scalar(to), Place::scalar(from));
        let (address, byte) = (self.vram_address(), self.expression(Type::Byte, 0));
        let (seek, op) = match self.dice.u8(..4) {
            0 => (None, Op::Fill { to, byte, count }),
            1 => (None, Op::Copy { to, from, count }),
            2 => (Some(Video::SeekRead(address)), Op::Video(Video::ReadBlock { to, count })),
            _ => (Some(Video::SeekWrite(address)), Op::Video(Video::WriteBlock { from, count })),
        };
        seek.map(Op::Video).into_iter().chain([op]).for_each(|op| self.code.effect(op));
    }

    fn some_global(&mut self, written: bool) -> GlobalId {
        let globals = self.module.globals.iter();
        let fit = globals.filter(|(_, g)| !written || matches!(g.storage, Storage::Ram(_)));
        self.pick(&fit.map(|(id, _)| id).collect::<Vec<_>>())
    }

    /// A number from 0 to less than `limit`.
    fn bounded(&mut self, ty: Type, limit: u32, depth: u8) -> Operand {
        match self.dice.choice(self.counters.clone()) {
            Some(counter) if limit >= MOST_TURNS as u32 && self.dice.u8(..3) > 0 => {
                let counter = self.code.get(counter);
                self.code.convert(counter, ty, false)
            }
            _ => {
                let operand = self.expression(ty, depth);
                self.code.binary_with(Binary::And, operand, (1 << limit.ilog2()) - 1)
            }
        }
    }

    fn place(&mut self, written: bool, depth: u8) -> (Place, Type) {
        let global = self.some_global(written);
        let Global { element, length, .. } = self.module.globals[global];
        if length == 1 {
            return (Place::scalar(global), element);
        }
        let (ty, offset) = (self.pick(&TYPES), self.pick(&[0, 0, 0, 1, 7]));
        let index = self.bounded(ty, length - offset, depth);
        if self.dice.u8(..8) > 0 {
            return (Place::Element { global, index, offset: offset as i16 }, element);
        }
        let index = self.code.convert(index, Type::Word, false);
        let distance = self.code.binary_with(Binary::Multiply, index, element.size().into());
        let address = self.code.binary(Binary::Add, Operand::Address(global, 0), distance);
        (Place::Pointer { address, within: self.dice.bool().then_some(global) }, element)
    }

    fn condition(&mut self, depth: u8) -> Condition {
        let tests: &[Test] = if self.dice.u8(..6) == 0 { &OVERFLOW_TESTS } else { &COMPARISONS };
        let (test, ty) = (self.pick(tests), self.pick(&TYPES));
        let (left, right) = (self.expression(ty, depth), self.expression(ty, depth));
        Condition { test, left, right, negated: self.dice.bool() }
    }

    fn constant(&mut self, ty: Type) -> Operand {
        let number = match self.dice.u8(..4) {
            0 => self.dice.i32(..),
            1 => self.dice.i32(-20..100),
            _ => self.pick(&EDGE_CASES),
        };
        Operand::constant(ty, number)
    }

    /// A number that no compiler can know.
    fn unknown(&mut self, ty: Type) -> Operand {
        let seed = self.code.value(Op::In { port: Operand::Byte(SEED_PORT) }, Type::Byte);
        let (seed, noise) = (self.code.convert(seed, ty, self.dice.bool()), self.constant(ty));
        self.code.binary(Binary::Xor, seed, noise)
    }

    fn expression(&mut self, ty: Type, depth: u8) -> Operand {
        let operand = match self.dice.u8(..if depth == 0 { 8 } else { 22 }) {
            0..=1 => self.constant(ty),
            2..=7 => {
                let variable = self.pick(&[&self.locals[..], &self.counters].concat());
                self.code.get(variable)
            }
            8..=10 => {
                let (place, element) = self.place(false, depth - 1);
                self.code.load(element, place)
            }
            11..=14 => {
                let operator = self.pick(&SIMPLE_OPERATORS);
                let (a, b) = (self.expression(ty, depth - 1), self.expression(ty, depth - 1));
                self.code.binary(operator, a, b)
            }
            15..=17 => {
                let (operator, a) = (self.pick(&OTHER_OPERATORS), self.expression(ty, depth - 1));
                let b = match (operator.is_shift(), self.dice.u8(..3) > 0) {
                    (true, true) => Operand::Byte(self.dice.u8(..=ty.bits() as u8)),
                    (true, false) => self.bounded(Type::Byte, 32, 0),
                    (false, true) => self.constant(ty),
                    (false, false) => self.expression(ty, depth - 1),
                };
                self.code.binary(operator, a, b)
            }
            18 => {
                let condition = self.condition(depth - 1);
                self.code.compare(condition)
            }
            19 => {
                let word = self.expression(Type::Word, depth - 1);
                self.code.unary(Unary::High, word)
            }
            20 => {
                let [low, high] = [(); 2].map(|()| self.expression(Type::Byte, depth - 1));
                self.code.join(low, high)
            }
            _ => {
                let address = self.vram_address();
                self.code.read_vram(address)
            }
        };
        self.code.convert(operand, ty, self.dice.bool())
    }
}
