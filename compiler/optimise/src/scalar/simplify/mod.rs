//! Algebraic simplification and value numbering, in one walk down the dominator tree.

mod arithmetic;
mod conditions;
mod places;

use msxc_ir::flow::Flow;
use msxc_ir::{
    Binary, BlockId, Condition, Function, Instruction, Op, Operand, Table, Terminator, Type, Unary,
    Value,
};
use msxc_source::Span;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::dead::is_pure;
use super::flow::as_branch;
use crate::analysis::values::{Definitions, Uses};
use crate::edit::{Renaming, dominator_order, type_of};
use crate::scalar::Symbols;

struct Simplifier<'a> {
    symbols: &'a Symbols<'a>,
    flow: &'a Flow,
    types: Table<Value, Type>,
    definitions: Definitions,
    uses: Uses,
    renaming: Renaming,
    /// An entry counts only where its block dominates.
    computed: FxHashMap<Op, (Value, BlockId)>,
    decided: FxHashMap<Condition, (bool, BlockId)>,
    /// The block parameters that are the absolute value of something.
    magnitudes: FxHashMap<Operand, Operand>,
    block: BlockId,
    code: Vec<Instruction>,
    span: Span,
}

pub fn run(function: &mut Function, symbols: &Symbols) {
    let flow = Flow::of(function);
    let mut simplifier = Simplifier {
        symbols,
        flow: &flow,
        definitions: Definitions::none(function),
        uses: Uses::of(function),
        renaming: Renaming::new(function),
        types: Table::default(),
        computed: FxHashMap::with_capacity_and_hasher(function.types.len(), FxBuildHasher),
        decided: FxHashMap::with_capacity_and_hasher(function.blocks.len(), FxBuildHasher),
        magnitudes: FxHashMap::default(),
        block: Function::ENTRY,
        code: Vec::new(),
        span: Span::NONE,
    };
    for id in function.blocks.ids() {
        if let Some(branch) = as_branch(function, &function.blocks[id].terminator) {
            function.blocks[id].terminator = branch;
        }
    }
    simplifier.types = std::mem::take(&mut function.types);
    for id in dominator_order(&flow) {
        simplifier.block = id;
        simplifier.learn_from_entry(function);
        simplifier.find_magnitudes(function);
        let block = &mut function.blocks[id];
        simplifier.code.reserve(block.instructions.len());
        block.instructions.drain(..).for_each(|instruction| simplifier.instruction(instruction));
        simplifier.span = block.terminator_span;
        block.terminator.each_operand_mut(|operand| simplifier.renaming.rename(operand));
        match &mut block.terminator {
            Terminator::Branch(condition, _) => *condition = simplifier.condition(*condition),
            Terminator::Switch(index, _) => {
                *index = simplifier.definitions.unary(*index, Unary::ZeroExtend).unwrap_or(*index);
            }
            _ => {}
        }
        std::mem::swap(&mut block.instructions, &mut simplifier.code);
    }
    function.types = simplifier.types;
}

impl Simplifier<'_> {
    fn instruction(&mut self, mut instruction: Instruction) {
        self.span = instruction.span;
        instruction.op.each_operand_mut(|operand| self.renaming.rename(operand));
        if let [result] = instruction.results[..]
            && is_pure(&instruction.op, self.symbols)
        {
            match self.known(&mut instruction.op, self.types[result]) {
                Some(known) => self.renaming.insert(result, known),
                None => self.keep(instruction),
            }
            return;
        }
        let ty = instruction.results.first().map(|&result| self.types[result]);
        match &mut instruction.op {
            Op::Check(condition, _) => {
                *condition = self.observed(*condition);
                if condition.as_constant() == Some(false) {
                    return;
                }
            }
            Op::Assume(condition) => {
                *condition = self.observed(*condition);
                if condition.as_constant().is_some() {
                    return;
                }
            }
            Op::Load(place) => {
                *place = self.place(*place, ty);
                if let Some(constant) = self.constant_at(*place) {
                    return self.renaming.insert(instruction.results[0], constant);
                }
            }
            Op::Store(place, value) => *place = self.place(*place, Some(self.type_of(*value))),
            op => self.block_transfer(op),
        }
        self.code.push(instruction);
    }

    /// A simpler form of the condition, unless that needs instructions, which nothing would keep.
    fn observed(&mut self, condition: Condition) -> Condition {
        let written = self.code.len();
        let simpler = self.condition(condition);
        if self.code.len() == written { simpler } else { condition }
    }

    /// An operand that `op` is equal to, if there is a simpler or an earlier one.
    fn known(&mut self, op: &mut Op, ty: Type) -> Option<Operand> {
        self.reduce(op, ty).or_else(|| {
            let &(value, block) = self.computed.get(&key(op))?;
            self.flow.dominates(block, self.block).then_some(value.into())
        })
    }

    fn keep(&mut self, instruction: Instruction) {
        let result = instruction.results[0];
        self.computed.insert(key(&instruction.op), (result, self.block));
        self.definitions.insert(result, instruction.op.clone());
        self.code.push(instruction);
    }

    fn emit(&mut self, mut op: Op, ty: Type) -> Operand {
        self.known(&mut op, ty).unwrap_or_else(|| {
            let result = self.types.push(ty);
            self.keep(Instruction { op, results: vec![result], span: self.span });
            result.into()
        })
    }

    fn type_of(&self, operand: Operand) -> Type {
        type_of(&self.types, operand)
    }

    fn binary(&mut self, operator: Binary, left: Operand, right: Operand) -> Operand {
        self.emit(Op::Binary(operator, left, right), self.type_of(left))
    }

    fn binary_with(&mut self, operator: Binary, left: Operand, number: i32) -> Operand {
        let ty = if operator.is_shift() { Type::Byte } else { self.type_of(left) };
        self.binary(operator, left, Operand::constant(ty, number))
    }

    fn unary(&mut self, operator: Unary, operand: Operand) -> Operand {
        self.emit(Op::Unary(operator, operand), operator.result())
    }
}

/// The same for `a + b` and `b + a`.
fn key(op: &Op) -> Op {
    match *op {
        Op::Binary(operator, a, b) if operator.commutes() && b < a => Op::Binary(operator, b, a),
        _ => op.clone(),
    }
}
