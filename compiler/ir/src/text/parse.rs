use std::collections::BTreeMap;
use std::str::FromStr;

use msxc_source::Span;

use super::Spelt;
use crate::{
    Block, BlockId, Callee, Condition, Contents, Edge, Effect, FaultId, Function, FunctionId,
    Global, GlobalId, Id, Instruction, Module, Op, Operand, Place, Routine, RoutineId, Storage,
    Terminator, Type, Value, Video,
};

/// Reads what `Module` displays as. Blocks are written in order, from `b0`.
pub fn parse(text: &str) -> Result<Module, String> {
    let lines: Vec<_> = text.lines().map(words).collect();
    let mut counts = BTreeMap::new();
    let mut names = BTreeMap::new();
    for line in &lines {
        if let [kind @ ("ram" | "rom" | "runtime" | "routine" | "function"), name, ..] = line[..] {
            let kind = if matches!(kind, "routine" | "function") { kind } else { "global" };
            let count: &mut usize = counts.entry(kind).or_default();
            names.insert(name, (kind, *count));
            *count += 1;
        }
    }
    let mut module = Module::default();
    for (number, words) in lines.iter().enumerate().filter(|(_, words)| !words.is_empty()) {
        let mut line = Line { words, names: &names };
        if line.read_into(&mut module).is_none() || !line.words.is_empty() {
            return Err(format!("line {}: cannot read `{}`", number + 1, words.join(" ")));
        }
    }
    Ok(module)
}

fn words(line: &str) -> Vec<&str> {
    let code = line.split(';').next().unwrap_or_default();
    let is_sign = |c: char| "()[]=*&+,:".contains(c);
    let pieces = code.split_whitespace().flat_map(|word| word.split_inclusive(is_sign));
    let pieces = pieces.flat_map(|piece| {
        let (word, sign) = piece.split_at(piece.trim_end_matches(is_sign).len());
        [word, sign]
    });
    pieces.filter(|word| !matches!(*word, "" | "," | ":")).collect()
}

struct Line<'a> {
    words: &'a [&'a str],
    names: &'a BTreeMap<&'a str, (&'a str, usize)>,
}

impl<'a> Line<'a> {
    /// Consumes the next word only if `read` accepts it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let (first, rest) = self.words.split_first()?;
        let meaning = read(first)?;
        self.words = rest;
        Some(meaning)
    }

    fn expect(&mut self, wanted: &str) -> Option<()> {
        self.take(|word| (word == wanted).then_some(()))
    }

    fn accept(&mut self, wanted: &str) -> bool {
        self.expect(wanted).is_some()
    }

    fn spelt<T: Spelt>(&mut self) -> Option<T> {
        self.take(T::from_word)
    }

    fn number<T: FromStr>(&mut self, prefix: &str) -> Option<T> {
        self.take(|word| word.strip_prefix(prefix)?.parse().ok())
    }

    fn named<I: Id>(&mut self, kind: &str) -> Option<I> {
        let names = self.names;
        self.take(|word| names.get(word).filter(|found| found.0 == kind).map(|f| I::new(f.1)))
    }

    fn many<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        std::iter::from_fn(|| item(self)).collect()
    }

    /// A list in parentheses, which may be left out when it is empty.
    fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        if !self.accept("(") {
            return Some(Vec::new());
        }
        let items = self.many(item);
        self.expect(")").map(|()| items)
    }

    fn read_into(&mut self, module: &mut Module) -> Option<()> {
        if self.accept("routine") {
            let (name, parameters, results) = self.signature()?;
            let effect = self.spelt().unwrap_or(Effect::Any);
            let returns = !self.accept("noreturn");
            module.routines.push(Routine { name, parameters, results, effect, returns });
        } else if self.accept("function") {
            let (name, _, results) = self.signature()?;
            let mut function = Function::new(name, &[], &results);
            function.exported |= self.accept("exported");
            function.inlining = self.spelt().unwrap_or_default();
            function.blocks = Default::default();
            module.functions.push(function);
        } else if matches!(self.words[0], "ram" | "rom" | "runtime") {
            module.globals.push(self.global()?);
        } else {
            self.code(module.functions.values_mut().last()?)?;
        }
        Some(())
    }

    fn name(&mut self) -> Option<String> {
        self.take(|word| word.strip_prefix('@')).map(String::from)
    }

    fn signature(&mut self) -> Option<(String, Vec<Type>, Vec<Type>)> {
        let (name, parameters) = (self.name()?, self.list(Self::spelt)?);
        self.accept("->");
        Some((name, parameters, self.list(Self::spelt)?))
    }

    fn global(&mut self) -> Option<Global> {
        let (kind, name, element) = (self.take(Some)?, self.name()?, self.spelt()?);
        self.expect("[")?;
        let mut global = Global::new(name, element, self.number("")?, Storage::Runtime);
        self.expect("]")?;
        global.exported = self.accept("exported");
        global.volatile = self.accept("volatile");
        global.narrowed = self.spelt();
        self.accept("=");
        let bytes = self.many(|line| line.take(|word| u8::from_str_radix(word, 16).ok()));
        let addresses = self.many(|line| {
            let target = line.expect("&").and_then(|()| line.named("global"))?;
            Some((line.expect("at").and_then(|()| line.number(""))?, target))
        });
        match kind {
            "ram" => global.storage = Storage::Ram(Contents { bytes, addresses }),
            "rom" => global.storage = Storage::Rom(Contents { bytes, addresses }),
            _ => {}
        }
        Some(global)
    }

    fn code(&mut self, function: &mut Function) -> Option<()> {
        let mut define = |line: &mut Self| {
            let value = Value(line.number("v")?);
            while function.types.len() <= value.index() {
                function.types.push(Type::Byte);
            }
            function.types[value] = line.spelt()?;
            Some(value)
        };
        if let Some(number) = self.number::<usize>("b") {
            let (parameters, cold) = (self.list(define)?, self.accept("cold"));
            let seldom = self.accept("seldom");
            let id = function.blocks.push(Block { parameters, cold, seldom, ..Block::default() });
            return (id.index() == number).then_some(());
        }
        let results = self.many(&mut define);
        let block = function.blocks.values_mut().last()?;
        if matches!(*self.words.first()?, "jump" | "branch" | "switch" | "return" | "unreachable") {
            block.terminator = self.terminator()?;
        } else {
            self.accept("=");
            block.instructions.push(Instruction { op: self.op()?, results, span: Span::NONE });
        }
        Some(())
    }

    fn offset(&mut self) -> Option<i16> {
        if self.accept("+") { self.number("") } else { Some(0) }
    }

    fn operand(&mut self) -> Option<Operand> {
        if self.accept("&") {
            return Some(Operand::Address(self.named("global")?, self.offset()?));
        }
        self.number("v").map(|number| Value(number).into()).or_else(|| {
            self.take(|word| {
                let ty = if word.ends_with('b') { Type::Byte } else { Type::Word };
                Some(Operand::constant(ty, word.strip_suffix(['b', 'w'])?.parse().ok()?))
            })
        })
    }

    fn place(&mut self) -> Option<Place> {
        if self.accept("*") {
            let address = self.operand()?;
            let within = if self.accept("in") { Some(self.named("global")?) } else { None };
            return Some(Place::Pointer { address, within });
        }
        let global: GlobalId = self.named("global")?;
        if !self.accept("[") {
            return Some(Place::scalar(global));
        }
        let place = Place::Element { global, index: self.operand()?, offset: self.offset()? };
        self.expect("]").map(|()| place)
    }

    fn condition(&mut self) -> Option<Condition> {
        let (negated, test) = (self.accept("not"), self.spelt()?);
        Some(Condition { negated, test, left: self.operand()?, right: self.operand()? })
    }

    fn op(&mut self) -> Option<Op> {
        if let Some(operator) = self.spelt() {
            return Some(Op::Binary(operator, self.operand()?, self.operand()?));
        } else if let Some(operator) = self.spelt() {
            return Some(Op::Unary(operator, self.operand()?));
        } else if let Some(mark) = self.spelt() {
            return Some(Op::Mark(mark));
        }
        Some(match self.take(Some)? {
            "join" => Op::Join(self.operand()?, self.operand()?),
            "compare" => Op::Compare(self.condition()?),
            "load" => Op::Load(self.place()?),
            "store" => Op::Store(self.place()?, self.operand()?),
            "fill" => Op::Fill { to: self.place()?, byte: self.operand()?, count: self.operand()? },
            "copy" => Op::Copy { to: self.place()?, from: self.place()?, count: self.operand()? },
            "call" => {
                let function = self.named::<FunctionId>("function").map(Callee::Function);
                let callee =
                    function.or_else(|| self.named::<RoutineId>("routine").map(Callee::Routine));
                Op::Call(callee?, self.list(Self::operand)?)
            }
            "in" => Op::In { port: self.operand()? },
            "out" => Op::Out { port: self.operand()?, byte: self.operand()? },
            "seek_read" => Op::Video(Video::SeekRead(self.operand()?)),
            "seek_write" => Op::Video(Video::SeekWrite(self.operand()?)),
            "read" => Op::Video(Video::Read),
            "write" => Op::Video(Video::Write(self.operand()?)),
            "rush" => Op::Video(Video::Rush(self.operand()?)),
            "read_block" => {
                Op::Video(Video::ReadBlock { to: self.place()?, count: self.operand()? })
            }
            "write_block" => {
                Op::Video(Video::WriteBlock { from: self.place()?, count: self.operand()? })
            }
            "halt" => Op::Halt,
            "check" => Op::Check(self.condition()?, FaultId(self.number("")?)),
            "assume" => Op::Assume(self.condition()?),
            _ => return None,
        })
    }

    fn edge(&mut self) -> Option<Edge> {
        Some(Edge { to: BlockId(self.number("b")?), arguments: self.list(Self::operand)? })
    }

    fn terminator(&mut self) -> Option<Terminator> {
        Some(match self.take(Some)? {
            "jump" => Terminator::Jump(self.edge()?),
            "branch" => Terminator::Branch(self.condition()?, [self.edge()?, self.edge()?]),
            "switch" => Terminator::Switch(self.operand()?, self.many(Self::edge)),
            "return" => Terminator::Return(self.list(Self::operand)?),
            _ => Terminator::Unreachable,
        })
    }
}
