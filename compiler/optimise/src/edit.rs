//! Tools for rewriting a function.

use msxc_ir::flow::Flow;
use msxc_ir::{
    Binary, Block, BlockId, Edge, Function, Instruction, Op, Operand, Table, Terminator, Type,
    Unary, Value,
};
use msxc_source::Span;

/// Values that are to be replaced by other operands.
pub struct Renaming(Table<Value, Option<Operand>>);

impl Renaming {
    pub fn new(function: &Function) -> Self {
        Self(Table::filled(None, function.types.len()))
    }

    pub fn insert(&mut self, value: Value, to: Operand) {
        self.0[value] = Some(self.resolve(to));
    }

    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while let Some(&Some(next)) = operand.as_value().and_then(|value| self.0.get(value)) {
            operand = next;
        }
        operand
    }

    pub fn rename(&self, operand: &mut Operand) {
        *operand = self.resolve(*operand);
    }

    pub fn apply(&self, function: &mut Function) {
        for block in function.blocks.values_mut() {
            block.each_operand_mut(|operand| self.rename(operand));
        }
    }
}

/// Writes a run of instructions. It simplifies nothing: a later pass does.
pub struct Writer<'a> {
    pub types: &'a mut Table<Value, Type>,
    pub code: Vec<Instruction>,
    pub span: Span,
}

impl<'a> Writer<'a> {
    pub fn new(types: &'a mut Table<Value, Type>, span: Span) -> Self {
        Self { types, code: Vec::new(), span }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        type_of(self.types, operand)
    }

    pub fn define(&mut self, value: Value, op: Op) {
        self.code.push(Instruction { op, results: vec![value], span: self.span });
    }

    pub fn value(&mut self, op: Op, ty: Type) -> Operand {
        let value = self.types.push(ty);
        self.define(value, op);
        value.into()
    }

    pub fn effect(&mut self, op: Op) {
        self.code.push(Instruction { op, results: Vec::new(), span: self.span });
    }

    pub fn binary(&mut self, operator: Binary, left: Operand, right: Operand) -> Operand {
        self.value(Op::Binary(operator, left, right), self.type_of(left))
    }

    pub fn binary_with(&mut self, operator: Binary, left: Operand, number: i32) -> Operand {
        let ty = if operator.is_shift() { Type::Byte } else { self.type_of(left) };
        self.binary(operator, left, Operand::constant(ty, number))
    }

    pub fn unary(&mut self, operator: Unary, operand: Operand) -> Operand {
        self.value(Op::Unary(operator, operand), operator.result())
    }

    /// Truncates or zero-extends.
    pub fn convert(&mut self, operand: Operand, ty: Type) -> Operand {
        match (self.type_of(operand), ty) {
            (Type::Word, Type::Byte) => self.unary(Unary::Low, operand),
            (Type::Byte, Type::Word) => self.unary(Unary::ZeroExtend, operand),
            _ => operand,
        }
    }
}

/// An operation whose result is `operand`.
pub fn copy(ty: Type, operand: Operand) -> Op {
    Op::Binary(Binary::Add, operand, Operand::constant(ty, 0))
}

pub fn type_of(types: &Table<Value, Type>, operand: Operand) -> Type {
    match operand {
        Operand::Value(value) => types[value],
        Operand::Byte(_) => Type::Byte,
        Operand::Word(_) | Operand::Address(..) => Type::Word,
    }
}

/// Adds what `write` writes to the end of `block`.
pub fn append<T>(
    function: &mut Function,
    block: BlockId,
    write: impl FnOnce(&mut Writer) -> T,
) -> T {
    let block = &mut function.blocks[block];
    let mut writer = Writer::new(&mut function.types, block.terminator_span);
    let result = write(&mut writer);
    block.instructions.append(&mut writer.code);
    result
}

/// Adds what `write` writes to the start of `block`.
pub fn prepend<T>(
    function: &mut Function,
    block: BlockId,
    write: impl FnOnce(&mut Writer) -> T,
) -> T {
    let block = &mut function.blocks[block];
    let span = block.instructions.first().map_or(block.terminator_span, |first| first.span);
    let mut writer = Writer::new(&mut function.types, span);
    let result = write(&mut writer);
    block.instructions.splice(..0, writer.code);
    result
}

/// Replaces each instruction of `block` by what `write` writes, given its position.
pub fn rewrite(
    function: &mut Function,
    block: BlockId,
    mut write: impl FnMut(&mut Writer, usize, Instruction),
) {
    let block = &mut function.blocks[block];
    let mut writer = Writer::new(&mut function.types, Span::NONE);
    writer.code.reserve(block.instructions.len());
    for (position, instruction) in block.instructions.drain(..).enumerate() {
        writer.span = instruction.span;
        write(&mut writer, position, instruction);
    }
    block.instructions = writer.code;
}

/// A new, empty block that hands its parameters on to `target`.
pub fn block_before(function: &mut Function, target: BlockId, span: Span) -> BlockId {
    let types = &mut function.types;
    let parameters: Vec<_> =
        function.blocks[target].parameters.iter().map(|&p| types.push(types[p])).collect();
    let arguments = parameters.iter().map(|&parameter| parameter.into()).collect();
    function.blocks.push(Block {
        parameters,
        terminator: Terminator::Jump(Edge { to: target, arguments }),
        terminator_span: span,
        ..Block::default()
    })
}

pub fn redirect(function: &mut Function, block: BlockId, from: BlockId, to: BlockId) {
    let edges = function.blocks[block].terminator.edges_mut();
    edges.iter_mut().filter(|edge| edge.to == from).for_each(|edge| edge.to = to);
}

pub fn retain_marked<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() == Some(&true));
}

/// Drops the block parameters that `keep` refuses, with their arguments. The entry's all stay.
pub fn retain_parameters(function: &mut Function, keep: impl Fn(Value) -> bool) {
    let mut kept = Table::<BlockId, Option<Vec<bool>>>::filled(None, function.blocks.len());
    for (id, block) in function.blocks.iter_mut().skip(1) {
        if !block.parameters.iter().all(|&parameter| keep(parameter)) {
            kept[id] = Some(block.parameters.iter().map(|&parameter| keep(parameter)).collect());
            block.parameters.retain(|&parameter| keep(parameter));
        }
    }
    for edge in function.blocks.values_mut().flat_map(|block| block.terminator.edges_mut()) {
        if let Some(kept) = &kept[edge.to] {
            retain_marked(&mut edge.arguments, kept);
        }
    }
}

/// The blocks in an order that has each subtree of the dominator tree together, and each block
/// after the predecessors that precede it in reverse postorder.
pub fn dominator_order(flow: &Flow) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(flow.order.len());
    let mut pending = vec![Function::ENTRY];
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(flow.dominated[block].iter().rev());
    }
    order
}

/// Visits the parameters and results that `block` defines.
pub fn each_definition_mut(block: &mut Block, visit: impl FnMut(&mut Value)) {
    let results = block.instructions.iter_mut().flat_map(|instruction| &mut instruction.results);
    block.parameters.iter_mut().chain(results).for_each(visit);
}

/// Numbers the values afresh, leaving no gaps.
pub fn renumber(function: &mut Function) {
    let old = std::mem::take(&mut function.types);
    let mut renamed = Table::<Value, Value>::filled(Value::default(), old.len());
    for block in function.blocks.values_mut() {
        each_definition_mut(block, |value| {
            renamed[*value] = function.types.push(old[*value]);
            *value = renamed[*value];
        });
    }
    for block in function.blocks.values_mut() {
        block.each_operand_mut(|operand| {
            if let Operand::Value(value) = operand {
                *value = renamed[*value];
            }
        });
    }
}
