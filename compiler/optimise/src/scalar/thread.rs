//! Gives an edge its own copy of a small block, where what the edge brings settles the block's test.

use msxc_ir::flow::Flow;
use msxc_ir::{Block, BlockId, Condition, Function, Op, Operand, Terminator, Test, Value};
use rustc_hash::FxHashMap;

use crate::analysis::shape::op_size;
use crate::analysis::values::Definitions;
use crate::duplicate::Duplicator;

/// The most code that may be left of a copy.
const LARGEST_COPY: usize = 3;
const LONGEST_BLOCK: usize = 12;

/// Whether anything changed. Tidying then folds the copied tests.
pub fn run(function: &mut Function) -> bool {
    let (flow, definitions) = (Flow::of(function), Definitions::of(function));
    let is_header =
        |id: BlockId| flow.predecessors[id].iter().any(|&from| flow.rank[from] >= flow.rank[id]);
    let mut chosen = Vec::new();
    for &from in &flow.order {
        for (index, edge) in function.blocks[from].terminator.edges().iter().enumerate() {
            if function.blocks[edge.to].instructions.len() <= LONGEST_BLOCK
                && (2..=64).contains(&flow.predecessors[edge.to].len())
                && !is_header(edge.to)
                && settles(function, &flow, &definitions, (from, index))
            {
                chosen.push((from, index, edge.to));
            }
        }
    }
    if chosen.is_empty() {
        return false;
    }
    let duplicator = Duplicator::new(function, chosen.iter().map(|&(.., to)| to));
    for (from, index, to) in chosen {
        let copy = duplicator.copy(function, to);
        function.blocks[copy].cold |= function.blocks[from].cold;
        function.blocks[from].terminator.edges_mut()[index].to = copy;
    }
    duplicator.finish(function);
    true
}

fn settles(
    function: &Function,
    flow: &Flow,
    definitions: &Definitions,
    (from, index): (BlockId, usize),
) -> bool {
    let edge = &function.blocks[from].terminator.edges()[index];
    let block = &function.blocks[edge.to];
    if !matches!(block.terminator, Terminator::Branch(..) | Terminator::Switch(..)) {
        return false;
    }
    let mut given = block.parameters.iter().copied().zip(edge.arguments.iter().copied()).collect();
    let size = left_over(function, block, &mut given);
    block.terminator.edges().iter().all(|onward| onward.to != edge.to)
        && size <= LARGEST_COPY
        && match block.terminator {
            Terminator::Branch(condition, _) => {
                let [left, right] = [condition.left, condition.right].map(|x| resolve(&given, x));
                let asked = Condition::new(condition.test, left, right);
                let is_flag = left != condition.left
                    && asked.test == Test::Equal
                    && right.as_constant().is_some()
                    && matches!(definitions.op(left), Some(Op::Compare(_)));
                asked.as_constant().is_some() || is_flag || was_asked(function, flow, from, asked)
            }
            Terminator::Switch(index, _) => resolve(&given, index).as_constant().is_some(),
            _ => false,
        }
}

fn resolve(given: &FxHashMap<Value, Operand>, operand: Operand) -> Operand {
    operand.as_value().and_then(|value| given.get(&value).copied()).unwrap_or(operand)
}

/// The size of the instructions that do not become numbers. Those that do are added to `given`.
fn left_over(function: &Function, block: &Block, given: &mut FxHashMap<Value, Operand>) -> usize {
    let mut size = 0;
    for instruction in &block.instructions {
        let number = |operand: Operand| resolve(given, operand).as_constant();
        let folded = || match instruction.op {
            Op::Binary(operator, a, b) => {
                Some(operator.evaluate(function.type_of(a), number(a)?, number(b)?))
            }
            Op::Unary(operator, a) => Some(operator.evaluate(number(a)?)),
            Op::Compare(test) => {
                let ty = function.type_of(test.left);
                Some(test.holds(ty, number(test.left)?, number(test.right)?).into())
            }
            _ => None,
        };
        match folded() {
            Some(bits) => {
                let result = instruction.results[0];
                given.insert(result, Operand::constant(function.types[result], bits.into()));
            }
            None => size += op_size(&instruction.op),
        }
    }
    size
}

/// Whether `block`, or the only block that leads to it, branches on the same question.
fn was_asked(function: &Function, flow: &Flow, block: BlockId, asked: Condition) -> bool {
    let before = |&id: &BlockId| <[_; 1]>::try_from(&flow.predecessors[id][..]).ok().map(|[id]| id);
    std::iter::successors(Some(block), before).take(3).any(|id| {
        matches!(function.blocks[id].terminator, Terminator::Branch(condition, _)
            if condition == asked || !condition == asked)
    })
}
