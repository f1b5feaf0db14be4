//! Moves the largest constant arrays out of the fixed ROM, by reading them through routines.

use msxc_ir::{
    Binary, Callee, Effect, Function, GlobalId, Instruction, Module, Op, Operand, Place, Routine,
    Routines, Storage, Table, Type, Unary, Value, Video,
};
use msxc_source::Span;

use crate::shape::{FAR_READ, FAR_SEEK};

/// Reading a smaller array from a bank takes more code than moving it saves.
const SMALLEST_WORTH_MOVING: u32 = 16;

/// Banks at least `excess` more bytes if it can, and tells whether it banked any.
/// The module must not be optimised yet, since passes turn indices into addresses.
pub fn bank_data(module: &mut Module, routines: &Routines, excess: u32) -> bool {
    let mut movable = movable(module);
    movable.sort_by_key(|&global| std::cmp::Reverse(module.globals[global].size()));
    // A margin spares most programs a further round of compiling.
    let (wanted, mut moved_bytes) = (excess + excess / 8 + 1024, 0);
    let mut moved = Table::filled(None, module.globals.len());
    for &id in &movable {
        let global = &mut module.globals[id];
        if moved_bytes < wanted {
            (global.far, moved[id]) = (true, Some(global.element));
            moved_bytes += global.size();
        }
    }
    let mut callee = |name: &str, effect: Option<Effect>| {
        let routine = routines.get(name)?;
        let effect = effect.unwrap_or(routine.effect);
        Some(Callee::Routine(module.routine(&Routine { effect, ..routine.clone() })))
    };
    let readers = [("far_byte", Some(Effect::Pure)), ("far_word", Some(Effect::Pure))];
    let copiers = [FAR_SEEK, FAR_READ, "far_send"].map(|name| (name, None));
    let callees: Vec<_> = readers
        .into_iter()
        .chain(copiers)
        .filter_map(|(name, effect)| callee(name, effect))
        .collect();
    let &[byte, word, seek, read, send] = &callees[..] else { return false };
    let elements: Table<GlobalId, Type> = module.globals.values().map(|it| it.element).collect();
    for function in module.functions.values_mut() {
        let far = Far { byte, word, seek, read, send, moved: &moved, elements: &elements };
        far.rewrite(function);
    }
    !movable.is_empty()
}

/// The arrays in ROM that are only ever indexed.
fn movable(module: &Module) -> Vec<GlobalId> {
    let mut pinned = Table::filled(false, module.globals.len());
    module.notes.watched_globals().for_each(|global| pinned[global] = true);
    for contents in module.globals.values().filter_map(|global| global.contents()) {
        contents.addresses.iter().for_each(|&(_, global)| pinned[global] = true);
    }
    for block in module.functions.values().flat_map(|function| function.blocks.values()) {
        block.each_operand(|operand| {
            if let Operand::Address(global, _) = operand {
                pinned[global] = true;
            }
        });
    }
    let is_movable = |&id: &GlobalId| {
        let global = &module.globals[id];
        matches!(global.storage, Storage::Rom(_))
            && !(pinned[id] || global.exported || global.far)
            && global.size() >= SMALLEST_WORTH_MOVING
    };
    module.globals.ids().filter(is_movable).collect()
}

struct Far<'a> {
    byte: Callee,
    word: Callee,
    seek: Callee,
    read: Callee,
    send: Callee,
    moved: &'a Table<GlobalId, Option<Type>>,
    elements: &'a Table<GlobalId, Type>,
}

/// The instructions that replace a block's.
struct Output<'a> {
    types: &'a mut Table<Value, Type>,
    instructions: Vec<Instruction>,
    span: Span,
}

impl Output<'_> {
    fn push(&mut self, op: Op, results: Vec<Value>) {
        self.instructions.push(Instruction { op, results, span: self.span });
    }

    fn word(&mut self, op: Op) -> Operand {
        let result = self.types.push(Type::Word);
        self.push(op, vec![result]);
        result.into()
    }

    /// In bytes from the start of the array.
    fn offset(&mut self, index: Operand, offset: i16, element: Type) -> Operand {
        let index = match index {
            Operand::Byte(index) => Operand::Word(index.into()),
            Operand::Value(value) if self.types[value] == Type::Byte => {
                self.word(Op::Unary(Unary::ZeroExtend, index))
            }
            _ => index,
        };
        let index = self.word(Op::Binary(Binary::Add, index, Operand::Word(offset as u16)));
        match element {
            Type::Byte => index,
            Type::Word => self.word(Op::Binary(Binary::Add, index, index)),
        }
    }
}

impl Far<'_> {
    fn rewrite(&self, function: &mut Function) {
        for block in function.blocks.values_mut() {
            let types = &mut function.types;
            let mut output = Output { types, instructions: Vec::new(), span: Span::NONE };
            for instruction in std::mem::take(&mut block.instructions) {
                output.span = instruction.span;
                self.instruction(instruction, &mut output);
            }
            block.instructions = output.instructions;
        }
    }

    fn instruction(&self, Instruction { op, results, .. }: Instruction, output: &mut Output) {
        let (source, element) = match op.place_read() {
            Some(Place::Element { global, index, offset })
                if let Some(element) = self.moved[global] =>
            {
                (vec![Operand::Address(global, 0), output.offset(index, offset, element)], element)
            }
            _ => return output.push(op, results),
        };
        let (routine, arguments) = match op {
            Op::Copy { to, count, .. } => (self.read, vec![self.address(to, output), count]),
            Op::Video(Video::WriteBlock { count, .. }) => (self.send, vec![count]),
            _ => {
                let routine = if element == Type::Byte { self.byte } else { self.word };
                return output.push(Op::Call(routine, source), results);
            }
        };
        output.push(Op::Call(self.seek, source), Vec::new());
        output.push(Op::Call(routine, arguments), Vec::new());
    }

    fn address(&self, place: Place, output: &mut Output) -> Operand {
        match place {
            Place::Pointer { address, .. } => address,
            Place::Element { global, index, offset } => {
                let offset = output.offset(index, offset, self.elements[global]);
                output.word(Op::Binary(Binary::Add, Operand::Address(global, 0), offset))
            }
        }
    }
}
