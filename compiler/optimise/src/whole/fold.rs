//! Uses the ranges: folds values and branches, and picks the cheaper operation that does the same.

use msxc_ir::Binary::{
    And, Divide, DivideSigned, Or, Remainder, RemainderSigned, ShiftRight, ShiftRightSigned,
};
use msxc_ir::{
    BlockId, Condition, Function, Instruction, Module, Op, Operand, Place, Terminator, Test, Type,
    Unary,
};

use crate::analysis::effects::Effects;
use crate::analysis::ranges::{Facts, Known, Point, Range, transfer};
use crate::edit::{Renaming, Writer, copy, rewrite};

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let facts = Facts::of(module, &effects);
    let is_unchanging = |place: Place| {
        place.global().and_then(|global| facts.contents(global)?.as_constant()).is_some()
    };
    for &id in &effects.order {
        let (function, known) = (&mut module.functions[id], facts.function(id));
        let mut constants = Renaming::new(function);
        for (value, &ty) in function.types.iter() {
            if let Some(bits) = known.of(value.into(), ty).as_constant() {
                constants.insert(value, Operand::constant(ty, bits.into()));
            }
        }
        for block in function.blocks.ids() {
            terminator(function, block, known);
            rewrite(function, block, |writer, position, instruction| {
                if !instruction.op.place_written().is_some_and(is_unchanging) {
                    fold(writer, known, (block, position), instruction);
                }
            });
        }
        constants.apply(function);
    }
}

fn terminator(function: &mut Function, id: BlockId, known: Known) {
    let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
    let point = (id, function.blocks[id].instructions.len());
    let taken: Vec<_> =
        (0..terminator.edges().len()).filter(|&edge| known.is_taken(id, edge)).collect();
    match (&mut terminator, &taken[..]) {
        (Terminator::Return(_), _) => {}
        (_, []) => terminator = Terminator::Unreachable,
        (_, &[only]) => terminator = Terminator::Jump(terminator.edges()[only].clone()),
        (Terminator::Branch(condition, _), _) => {
            *condition = sharper(*condition, function.type_of(condition.left), known, point);
        }
        (Terminator::Switch(_, edges), &[.., last]) => {
            edges.truncate(last + 1);
            for edge in (0..last).filter(|edge| taken.binary_search(edge).is_err()) {
                edges[edge] = edges[last].clone();
            }
        }
        _ => {}
    }
    function.blocks[id].terminator = terminator;
}

fn sharper(condition: Condition, ty: Type, known: Known, point: Point) -> Condition {
    let (a, b) = (known.at(point, condition.left, ty), known.at(point, condition.right, ty));
    if let Some(holds) = transfer::compare(condition.test, a, b).as_constant() {
        return Condition { negated: (holds == 1) == condition.negated, ..Condition::ALWAYS };
    }
    let alike = a.is_natural() && b.is_natural() || a.is_negative() && b.is_negative();
    let test = if condition.test == Test::Less && alike { Test::Below } else { condition.test };
    Condition {
        test,
        left: or_constant(condition.left, a),
        right: or_constant(condition.right, b),
        ..condition
    }
}

fn or_constant(operand: Operand, range: Range) -> Operand {
    range.as_constant().map_or(operand, |bits| Operand::constant(range.ty, bits.into()))
}

fn fold(writer: &mut Writer, known: Known, point: Point, mut instruction: Instruction) {
    let range = |operand: Operand| known.at(point, operand, writer.type_of(operand));
    match &mut instruction.op {
        Op::Compare(condition) | Op::Check(condition, _) | Op::Assume(condition) => {
            *condition = sharper(*condition, writer.type_of(condition.left), known, point);
        }
        Op::Unary(operator @ Unary::SignExtend, x) if range(*x).is_natural() => {
            *operator = Unary::ZeroExtend
        }
        Op::Binary(operator, left, right) => {
            let (a, b) = (range(*left), range(*right));
            let covers = |ones: u16, other: Range| ones | other.zeros == a.ty.mask();
            match *operator {
                DivideSigned if a.is_natural() && b.is_natural() => *operator = Divide,
                RemainderSigned if a.is_natural() && b.is_natural() => *operator = Remainder,
                ShiftRightSigned if a.is_natural() => *operator = ShiftRight,
                Remainder if a.unsigned().high < b.unsigned().low => {
                    instruction.op = copy(a.ty, *left)
                }
                And if covers(b.ones, a) => instruction.op = copy(a.ty, *left),
                Or if covers(a.ones, b) => instruction.op = copy(a.ty, *left),
                _ => {}
            }
        }
        _ => {}
    }
    instruction.op.each_operand_mut(|operand| *operand = or_constant(*operand, range(*operand)));
    writer.code.push(instruction);
}
