use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::Spelt;
use crate::{
    Callee, Condition, Edge, Function, FunctionId, GlobalId, Module, Op, Operand, Place, Storage,
    Table, Terminator, Type, Value, Video,
};

impl Display for Module {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut taken: BTreeSet<_> =
            self.routines.values().map(|routine| format!("@{}", routine.name)).collect();
        let mut unique = |name: &str| {
            let plain = |c: char| c.is_alphanumeric() || "._$%!#".contains(c);
            let mut name = format!("@{}", name.replace(|c| !plain(c), "_"));
            if taken.contains(&name) {
                name = format!("{name}#{}", taken.len());
            }
            taken.insert(name.clone());
            name
        };
        let globals = self.globals.values().map(|global| unique(&global.name)).collect();
        let functions = self.functions.values().map(|function| unique(&function.name)).collect();
        let printer = Printer { module: self, globals, functions };
        printer.declarations(out)?;
        self.functions.ids().try_for_each(|id| printer.function(out, id))
    }
}

struct Printer<'a> {
    module: &'a Module,
    globals: Table<GlobalId, String>,
    functions: Table<FunctionId, String>,
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn signature(parameters: &[Type], results: &[Type]) -> String {
    let types = |types| list(types, |ty: &Type| ty.word().into());
    format!("({}) -> ({})", types(parameters), types(results))
}

fn flags(words: &[(bool, &str)]) -> String {
    let shown = words.iter().filter(|(set, word)| *set && !word.is_empty());
    shown.flat_map(|(_, word)| [" ", word]).collect()
}

fn offset(by: i16) -> String {
    if by == 0 { String::new() } else { format!(" + {by}") }
}

fn typed(function: &Function, values: &[Value]) -> String {
    list(values, |&value| format!("v{}: {}", value.0, function.types[value].word()))
}

impl Printer<'_> {
    fn declarations(&self, out: &mut Formatter) -> fmt::Result {
        for (id, global) in self.module.globals.iter() {
            let storage = match global.storage {
                Storage::Ram(_) => "ram",
                Storage::Rom(_) => "rom",
                Storage::Runtime => "runtime",
            };
            let flags = flags(&[
                (global.exported, "exported"),
                (global.volatile, "volatile"),
                (true, global.narrowed.map_or("", Spelt::word)),
            ]);
            let (name, element) = (&self.globals[id], global.element.word());
            write!(out, "{storage} {name}: {element}[{}]{flags}", global.length)?;
            if let Some(contents) = global.contents().filter(|c| **c != Default::default()) {
                write!(out, " =")?;
                contents.bytes.iter().try_for_each(|byte| write!(out, " {byte:02X}"))?;
                for &(at, target) in &contents.addresses {
                    write!(out, " &{} at {at}", self.globals[target])?;
                }
            }
            writeln!(out)?;
        }
        for routine in self.module.routines.values() {
            let flags = flags(&[(true, routine.effect.word()), (!routine.returns, "noreturn")]);
            let signature = signature(&routine.parameters, &routine.results);
            writeln!(out, "routine @{}{signature}{flags}", routine.name)?;
        }
        Ok(())
    }

    fn function(&self, out: &mut Formatter, id: FunctionId) -> fmt::Result {
        let function = &self.module.functions[id];
        let parameters: Vec<_> = function.parameters().iter().map(|&p| function.types[p]).collect();
        let flags = flags(&[(function.exported, "exported"), (true, function.inlining.word())]);
        let signature = signature(&parameters, &function.results);
        writeln!(out, "\nfunction {}{signature}{flags}", self.functions[id])?;
        for (id, block) in function.blocks.iter() {
            write!(out, "b{}", id.0)?;
            if !block.parameters.is_empty() {
                write!(out, "({})", typed(function, &block.parameters))?;
            }
            let word = |word, holds| if holds { word } else { "" };
            writeln!(out, ":{}{}", word(" cold", block.cold), word(" seldom", block.seldom))?;
            for instruction in &block.instructions {
                let results = typed(function, &instruction.results);
                let equals = if results.is_empty() { "" } else { " = " };
                writeln!(out, "    {results}{equals}{}", self.op(&instruction.op))?;
            }
            writeln!(out, "    {}", self.terminator(&block.terminator))?;
        }
        Ok(())
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(value) => format!("v{}", value.0),
            Operand::Byte(byte) => format!("{byte}b"),
            Operand::Word(word) => format!("{word}w"),
            Operand::Address(global, by) => format!("&{}{}", self.globals[global], offset(by)),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        list(operands, |&operand| self.operand(operand))
    }

    fn place(&self, place: Place) -> String {
        let operand = self.operand(place.operand());
        match place {
            Place::Element { global, offset: by, .. } => {
                format!("{}[{operand}{}]", self.globals[global], offset(by))
            }
            Place::Pointer { within: Some(global), .. } => {
                format!("*{operand} in {}", self.globals[global])
            }
            Place::Pointer { within: None, .. } => format!("*{operand}"),
        }
    }

    fn condition(&self, condition: Condition) -> String {
        let not = if condition.negated { "not " } else { "" };
        let operands = self.operands(&[condition.left, condition.right]);
        format!("{not}{} {operands}", condition.test.word())
    }

    fn op(&self, op: &Op) -> String {
        let with = |word: &str, places: &[Place], operands: &[Operand]| {
            let places = places.iter().map(|&place| self.place(place));
            let all: Vec<_> = places.chain(operands.iter().map(|&o| self.operand(o))).collect();
            format!("{word} {}", all.join(", "))
        };
        match *op {
            Op::Binary(operator, a, b) => with(operator.word(), &[], &[a, b]),
            Op::Unary(operator, a) => with(operator.word(), &[], &[a]),
            Op::Join(low, high) => with("join", &[], &[low, high]),
            Op::Compare(condition) => format!("compare {}", self.condition(condition)),
            Op::Load(place) => with("load", &[place], &[]),
            Op::Store(place, a) => with("store", &[place], &[a]),
            Op::Fill { to, byte, count } => with("fill", &[to], &[byte, count]),
            Op::Copy { to, from, count } => with("copy", &[to, from], &[count]),
            Op::Call(Callee::Function(id), ref arguments) => {
                format!("call {}({})", self.functions[id], self.operands(arguments))
            }
            Op::Call(Callee::Routine(id), ref arguments) => {
                format!("call @{}({})", self.module.routines[id].name, self.operands(arguments))
            }
            Op::In { port } => with("in", &[], &[port]),
            Op::Out { port, byte } => with("out", &[], &[port, byte]),
            Op::Video(Video::SeekRead(address)) => with("seek_read", &[], &[address]),
            Op::Video(Video::SeekWrite(address)) => with("seek_write", &[], &[address]),
            Op::Video(Video::Read) => "read".into(),
            Op::Video(Video::Write(byte)) => with("write", &[], &[byte]),
            Op::Video(Video::Rush(byte)) => with("rush", &[], &[byte]),
            Op::Video(Video::ReadBlock { to, count }) => with("read_block", &[to], &[count]),
            Op::Video(Video::WriteBlock { from, count }) => with("write_block", &[from], &[count]),
            Op::Halt => "halt".into(),
            Op::Check(condition, fault) => {
                format!("check {}, {}", self.condition(condition), fault.0)
            }
            Op::Assume(condition) => format!("assume {}", self.condition(condition)),
            Op::Mark(mark) => mark.word().into(),
            Op::Get(variable) => format!("get {}", variable.0),
            Op::Set(variable, to) => format!("set {}, {}", variable.0, self.operand(to)),
        }
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let edges = list(terminator.edges(), |Edge { to, arguments }| match arguments.len() {
            0 => format!("b{}", to.0),
            _ => format!("b{}({})", to.0, self.operands(arguments)),
        });
        match terminator {
            Terminator::Jump(_) => format!("jump {edges}"),
            Terminator::Branch(test, _) => format!("branch {}, {edges}", self.condition(*test)),
            Terminator::Switch(index, _) => format!("switch {}, {edges}", self.operand(*index)),
            Terminator::Return(results) => format!("return ({})", self.operands(results)),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}
