//! Joins two tests of one value against numbers into a test of whether it lies between them.

use msxc_ir::Binary::Subtract;
use msxc_ir::flow::Flow;
use msxc_ir::{BlockId, Condition, Edge, Function, Module, Operand, Terminator, Test, Type, Unary};

use crate::edit::append;

/// A branch read as a bound on the value, for going one way.
struct Bound {
    value: Operand,
    test: Test,
    is_upper: bool,
    /// The least number that passes a lower bound, or that fails an upper one.
    limit: i32,
    passed: Edge,
    failed: Edge,
}

pub fn run(module: &mut Module) {
    for function in module.functions.values_mut() {
        let flow = Flow::of(function);
        for &first in &flow.order {
            _ = (0..2).find_map(|way| join(function, &flow, first, way));
        }
    }
}

fn bound(function: &Function, block: BlockId, way: usize) -> Option<Bound> {
    let Terminator::Branch(condition, edges) = &function.blocks[block].terminator else {
        return None;
    };
    let limit = match condition.test {
        Test::Below => condition.right.as_constant()?.into(),
        Test::Less => function.type_of(condition.left).signed(condition.right.as_constant()?),
        _ => return None,
    };
    let (passed, failed) = (edges[way].clone(), edges[1 - way].clone());
    let is_upper = (way == 0) != condition.negated;
    Some(Bound { value: condition.left, test: condition.test, is_upper, limit, passed, failed })
}

fn join(function: &mut Function, flow: &Flow, first: BlockId, way: usize) -> Option<()> {
    let a = bound(function, first, way)?;
    let second = a.passed.to;
    let block = &function.blocks[second];
    if flow.predecessors[second].len() != 1
        || !block.instructions.is_empty()
        || !block.parameters.is_empty()
    {
        return None;
    }
    let mut candidates = (0..2).filter_map(|way| bound(function, second, way));
    let b = candidates
        .find(|b| b.failed == a.failed && b.value == a.value && b.is_upper != a.is_upper)?;
    let (lower, upper) = if a.is_upper { (&b, &a) } else { (&a, &b) };
    let ty = function.type_of(a.value);
    // What is below the middle of its type has the same lower bounds, signed or not.
    let is_natural = upper.test == Test::Below && upper.limit <= i32::from(ty.mask() / 2) + 1;
    let agree = a.test == b.test || is_natural && lower.limit >= 0;
    let width = Some(upper.limit - lower.limit).filter(|&width| width > 0 && agree)?;
    let within = |function: &mut Function, block: BlockId, ty: Type| {
        let moved = append(function, block, |writer| {
            let value = writer.convert(a.value, ty);
            writer.binary_with(Subtract, value, lower.limit)
        });
        Terminator::Branch(
            Condition::below(moved, Operand::constant(ty, width)),
            [b.passed.clone(), b.failed.clone()],
        )
    };
    if ty == Type::Word && lower.limit >= 0 && upper.limit <= 256 && width < 256 {
        let high = append(function, first, |writer| writer.unary(Unary::High, a.value));
        function.blocks[second].terminator = within(function, second, Type::Byte);
        let is_byte = Condition::equal(high, Operand::Byte(0));
        function.blocks[first].terminator = Terminator::Branch(is_byte, [a.passed, a.failed]);
    } else {
        function.blocks[first].terminator = within(function, first, ty);
        function.blocks[second].terminator = Terminator::Unreachable;
    }
    Some(())
}
