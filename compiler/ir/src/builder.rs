//! Writes a function block by block, with variables in place of SSA values.

use msxc_source::Span;

use crate::{
    Binary, Block, BlockId, Callee, Condition, Edge, Function, Instruction, Op, Operand, Place,
    Table, Terminator, Type, Unary, Value, Variable, Video, ssa,
};

/// Arithmetic on constants is folded on the spot. What follows a terminator, before the next
/// [`switch_to`](Self::switch_to), is unreachable and dropped.
pub struct Builder {
    pub function: Function,
    /// Given to each instruction written from now on.
    pub span: Span,
    variables: Table<Variable, Type>,
    current: Option<BlockId>,
}

impl Builder {
    pub fn new(name: impl Into<String>, parameters: &[Type], results: &[Type]) -> Self {
        Self {
            function: Function::new(name, parameters, results),
            span: Span::NONE,
            variables: Table::default(),
            current: Some(Function::ENTRY),
        }
    }

    pub fn finish(mut self) -> Function {
        ssa::construct(&mut self.function, &self.variables);
        self.function
    }

    pub fn parameter(&self, index: usize) -> Operand {
        self.function.parameters()[index].into()
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.function.type_of(operand)
    }

    pub fn block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    pub fn cold_block(&mut self) -> BlockId {
        self.function.blocks.push(Block { cold: true, ..Block::default() })
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.current = Some(block);
    }

    /// The block being written, unless it has been terminated.
    pub fn current(&self) -> Option<BlockId> {
        self.current
    }

    /// A local, which reads as 0 until it is set.
    pub fn variable(&mut self, ty: Type) -> Variable {
        self.variables.push(ty)
    }

    pub fn get(&mut self, variable: Variable) -> Operand {
        self.value(Op::Get(variable), self.variables[variable])
    }

    pub fn set(&mut self, variable: Variable, to: Operand) {
        self.effect(Op::Set(variable, to));
    }

    fn push(&mut self, op: Op, results: Vec<Value>) {
        if let Some(block) = self.current {
            let instruction = Instruction { op, results, span: self.span };
            self.function.blocks[block].instructions.push(instruction);
        }
    }

    /// Writes an operation that has one result.
    pub fn value(&mut self, op: Op, ty: Type) -> Operand {
        let result = self.function.types.push(ty);
        self.push(op, vec![result]);
        result.into()
    }

    /// Writes an operation that has no result.
    pub fn effect(&mut self, op: Op) {
        self.push(op, Vec::new());
    }

    pub fn binary(&mut self, operator: Binary, left: Operand, right: Operand) -> Operand {
        let ty = self.type_of(left);
        match (left.as_constant(), right.as_constant()) {
            (Some(a), Some(b)) => Operand::constant(ty, operator.evaluate(ty, a, b).into()),
            _ => self.value(Op::Binary(operator, left, right), ty),
        }
    }

    /// `left` with a number of the type that the operator needs.
    pub fn binary_with(&mut self, operator: Binary, left: Operand, number: i32) -> Operand {
        let ty = if operator.is_shift() { Type::Byte } else { self.type_of(left) };
        self.binary(operator, left, Operand::constant(ty, number))
    }

    pub fn unary(&mut self, operator: Unary, operand: Operand) -> Operand {
        match operand.as_constant() {
            Some(bits) => Operand::constant(operator.result(), operator.evaluate(bits).into()),
            None => self.value(Op::Unary(operator, operand), operator.result()),
        }
    }

    /// Truncates or extends `operand` to `ty`.
    pub fn convert(&mut self, operand: Operand, ty: Type, signed: bool) -> Operand {
        match (self.type_of(operand), ty) {
            (Type::Word, Type::Byte) => self.unary(Unary::Low, operand),
            (Type::Byte, Type::Word) if signed => self.unary(Unary::SignExtend, operand),
            (Type::Byte, Type::Word) => self.unary(Unary::ZeroExtend, operand),
            _ => operand,
        }
    }

    pub fn join(&mut self, low: Operand, high: Operand) -> Operand {
        match (low, high) {
            (Operand::Byte(low), Operand::Byte(high)) => {
                Operand::Word(u16::from_le_bytes([low, high]))
            }
            _ => self.value(Op::Join(low, high), Type::Word),
        }
    }

    pub fn compare(&mut self, condition: Condition) -> Operand {
        match condition.as_constant() {
            Some(holds) => Operand::Byte(holds.into()),
            None => self.value(Op::Compare(condition), Type::Byte),
        }
    }

    pub fn nonzero(&self, operand: Operand) -> Condition {
        !Condition::equal(operand, Operand::constant(self.type_of(operand), 0))
    }

    pub fn load(&mut self, ty: Type, place: Place) -> Operand {
        self.value(Op::Load(place), ty)
    }

    pub fn store(&mut self, place: Place, operand: Operand) {
        self.effect(Op::Store(place, operand));
    }

    pub fn call(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        results: &[Type],
    ) -> Vec<Operand> {
        let results: Vec<_> = results.iter().map(|&ty| self.function.types.push(ty)).collect();
        let operands = results.iter().map(|&value| value.into()).collect();
        self.push(Op::Call(callee, arguments.to_vec()), results);
        operands
    }

    /// `address` is a word under 16384.
    pub fn read_vram(&mut self, address: Operand) -> Operand {
        self.effect(Op::Video(Video::SeekRead(address)));
        self.value(Op::Video(Video::Read), Type::Byte)
    }

    pub fn write_vram(&mut self, address: Operand, byte: Operand) {
        self.effect(Op::Video(Video::SeekWrite(address)));
        self.effect(Op::Video(Video::Write(byte)));
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        if let Some(block) = self.current.take() {
            self.function.blocks[block].terminator = terminator;
            self.function.blocks[block].terminator_span = self.span;
        }
    }

    pub fn jump(&mut self, to: BlockId) {
        self.terminate(Terminator::Jump(to.into()));
    }

    /// Jumps to `block` and goes on writing there.
    pub fn fall_into(&mut self, block: BlockId) {
        self.jump(block);
        self.switch_to(block);
    }

    pub fn branch(&mut self, condition: Condition, then: BlockId, otherwise: BlockId) {
        match condition.as_constant() {
            Some(holds) => self.jump(if holds { then } else { otherwise }),
            None => self.terminate(Terminator::Branch(condition, [then.into(), otherwise.into()])),
        }
    }

    /// Leaves for `to` if the condition holds, and goes on writing the other case.
    pub fn jump_if(&mut self, condition: Condition, to: BlockId) {
        let onward = self.block();
        self.branch(condition, to, onward);
        self.switch_to(onward);
    }

    /// Writes `body` so that it runs only if the condition holds.
    pub fn when(&mut self, condition: Condition, body: impl FnOnce(&mut Self)) {
        let after = self.block();
        self.jump_if(!condition, after);
        body(self);
        self.fall_into(after);
    }

    pub fn switch(&mut self, index: Operand, cases: &[BlockId], default: BlockId) {
        let edges = cases.iter().chain([&default]).map(|&block| Edge::from(block));
        self.terminate(Terminator::Switch(index, edges.collect()));
    }

    pub fn ret(&mut self, results: &[Operand]) {
        self.terminate(Terminator::Return(results.to_vec()));
    }

    pub fn unreachable(&mut self) {
        self.terminate(Terminator::Unreachable);
    }
}
