//! Last touches to how loops step, which tidying would undo.

use msxc_ir::Binary::Add;
use msxc_ir::Unary::{High, Low};
use msxc_ir::flow::Loop;
use msxc_ir::{
    Block, BlockId, Condition, Function, Module, Op, Operand, Table, Terminator, Type, Value,
};

use super::{edge_to, entrances};
use crate::analysis::shape::Shape;
use crate::analysis::values::{Definitions, Uses, homes};
use crate::edit::{Writer, append};

pub fn run(module: &mut Module) {
    for function in module.functions.values_mut() {
        let (shape, definitions) = (Shape::of(function), Definitions::of(function));
        let (uses, homes) = (Uses::with_observers(function), homes(function));
        for found in shape.loops.loops.values().filter(|found| !shape.cold[found.header]) {
            let &[latch] = &found.latches[..] else { continue };
            step_late(function, found, latch, &definitions, &homes);
            if let [entrance] = entrances(&shape.flow, found)[..] {
                split_counter(function, found, [entrance, latch], &definitions, &uses);
            }
        }
    }
}

/// Steps a variable afresh at the bottom, if the sum was made earlier for another use and the
/// variable is still needed after that.
fn step_late(
    function: &mut Function,
    found: &Loop,
    latch: BlockId,
    definitions: &Definitions,
    homes: &Table<Value, BlockId>,
) {
    for (position, parameter) in
        function.blocks[found.header].parameters.clone().into_iter().enumerate()
    {
        let next = edge_to(function, latch, found.header).arguments[position];
        let Some((old, step)) = definitions.with_constant(next, Add) else { continue };
        let Some(home) = next.as_value().map(|next| homes[next]).filter(|&home| home != latch)
        else {
            continue;
        };
        let mut is_needed = false;
        for &block in found.blocks.iter().skip_while(|&&block| block != home).skip(1) {
            function.blocks[block].each_operand(|operand| is_needed |= operand == old);
        }
        let after = function.blocks[home]
            .instructions
            .iter()
            .skip_while(|it| !it.results.iter().any(|&v| next == v.into()))
            .skip(1);
        after.for_each(|it| it.op.each_operand(|operand| is_needed |= operand == old));
        if old == parameter.into() && is_needed {
            let fresh = append(function, latch, |writer| writer.binary_with(Add, old, step));
            function.blocks[latch].terminator.each_operand_mut(|operand| {
                *operand = if *operand == next { fresh } else { *operand };
            });
        }
    }
}

/// Turns a word that only counts down into two bytes, of which the high one is seldom touched.
fn split_counter(
    function: &mut Function,
    found: &Loop,
    [entrance, latch]: [BlockId; 2],
    definitions: &Definitions,
    uses: &Uses,
) -> Option<()> {
    let header = found.header;
    let Terminator::Branch(condition, edges) = function.blocks[latch].terminator.clone() else {
        return None;
    };
    let (left, 0xFFFF) = definitions.with_constant(condition.left, Add)? else { return None };
    let position = function.blocks[header].parameters.iter().position(|&p| left == p.into())?;
    let [exit, mut again] =
        if condition.negated { [&edges[1], &edges[0]] } else { [&edges[0], &edges[1]] }
            .map(Clone::clone);
    let counts_down = Condition { negated: false, ..condition }
        == Condition::equal(condition.left, Operand::Word(0))
        && again.to == header
        && again.arguments[position] == condition.left;
    if !counts_down || uses.count(left) != 1 || uses.count(condition.left) != 2 {
        return None;
    }
    let turns = edge_to(function, entrance, header).arguments[position];
    let first = append(function, entrance, |writer| halves(writer, turns));
    let [low, high] = [(); 2].map(|()| function.types.push(Type::Byte));
    put(&mut edge_to(function, entrance, header).arguments, position, first);
    put(&mut function.blocks[header].parameters, position, [low, high]);
    let is_step = |op: &Op| matches!(*op, Op::Binary(Add, x, _) if x == left);
    found
        .blocks
        .iter()
        .for_each(|&id| function.blocks[id].instructions.retain(|it| !is_step(&it.op)));
    let terminator_span = function.blocks[latch].terminator_span;
    let seldom = function.blocks.push(Block { terminator_span, ..Block::default() });
    let [next_low, next_high] = [(latch, low), (seldom, high)].map(|(block, half)| {
        append(function, block, |writer| writer.binary_with(Add, half.into(), -1))
    });
    let mut after_low = again.clone();
    put(&mut after_low.arguments, position, [next_low, high.into()]);
    put(&mut again.arguments, position, [next_low, next_high]);
    let is_left = |half: Operand| !Condition::equal(half, Operand::Byte(0));
    function.blocks[latch].terminator =
        Terminator::Branch(is_left(next_low), [after_low, seldom.into()]);
    function.blocks[seldom].terminator = Terminator::Branch(is_left(next_high), [again, exit]);
    Some(())
}

/// The low byte, and how often it will come down to zero.
fn halves(writer: &mut Writer, turns: Operand) -> [Operand; 2] {
    if let Some(turns) = turns.as_constant() {
        return [turns as u8, (turns.wrapping_add(255) >> 8) as u8].map(Operand::Byte);
    }
    let rounded_up = writer.binary_with(Add, turns, 255);
    [writer.unary(Low, turns), writer.unary(High, rounded_up)]
}

fn put<T>(list: &mut Vec<T>, position: usize, [low, high]: [T; 2]) {
    list[position] = low;
    list.push(high);
}
