//! Cleans up the flow graph: decided branches, empty blocks, needless parameters, straight lines.

use msxc_ir::flow::reverse_postorder;
use msxc_ir::{
    Block, BlockId, Callee, Condition, Edge, Function, Op, Operand, Table, Terminator, Value,
};

use crate::analysis::values::Uses;
use crate::edit::{Renaming, retain_parameters};
use crate::scalar::Symbols;

pub fn run(function: &mut Function, symbols: &Symbols) {
    function.blocks.values_mut().for_each(|block| end_at_dead_end(block, symbols));
    skip_empty_blocks(function);
    function.remove_unreachable_blocks();
    remove_copied_parameters(function);
    join_straight_lines(function);
}

fn end_at_dead_end(block: &mut Block, symbols: &Symbols) {
    let last = block.instructions.iter().position(|instruction| {
        matches!(instruction.op, Op::Call(Callee::Routine(id), _) if !symbols.routines[id].returns)
    });
    if let Some(last) = last {
        block.instructions.truncate(last + 1);
        block.terminator = Terminator::Unreachable;
    }
}

/// Successors come first, so a whole nest of branches that decide nothing goes at once.
fn skip_empty_blocks(function: &mut Function) {
    let uses = Uses::with_observers(function);
    let mut passable = Table::<BlockId, bool>::filled(false, function.blocks.len());
    let is_passable = |block: &Block| match &block.terminator {
        Terminator::Jump(edge) if block.instructions.is_empty() => {
            let passed =
                |value: Value| edge.arguments.iter().filter(|&&a| a == value.into()).count();
            block.parameters.iter().all(|&p| uses.count(p.into()) as usize == passed(p))
        }
        _ => false,
    };
    for (id, block) in function.blocks.iter() {
        passable[id] = is_passable(block);
    }
    for id in reverse_postorder(function).into_iter().rev() {
        let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
        for edge in terminator.edges_mut() {
            let block = &function.blocks[edge.to];
            if let Terminator::Jump(onward) = &block.terminator
                && passable[edge.to]
                && (!block.cold || function.blocks[onward.to].cold || function.blocks[id].cold)
            {
                *edge = continued(edge, &block.parameters, onward);
            }
        }
        let is_impossible = |edge: &Edge| {
            let block = &function.blocks[edge.to];
            edge.to != id
                && block.instructions.is_empty()
                && block.terminator == Terminator::Unreachable
        };
        let terminator = decided(terminator, is_impossible);
        let block = &mut function.blocks[id];
        block.terminator = terminator;
        passable[id] |= block.parameters.is_empty() && is_passable(block);
    }
}

fn continued(edge: &Edge, parameters: &[Value], onward: &Edge) -> Edge {
    let argument = |&operand: &Operand| {
        let position = parameters.iter().position(|&parameter| operand == parameter.into());
        position.map_or(operand, |position| edge.arguments[position])
    };
    Edge { to: onward.to, arguments: onward.arguments.iter().map(argument).collect() }
}

fn decided(terminator: Terminator, is_impossible: impl Fn(&Edge) -> bool) -> Terminator {
    match terminator {
        Terminator::Branch(condition, [then, otherwise]) => match condition.as_constant() {
            Some(holds) => Terminator::Jump(if holds { then } else { otherwise }),
            None if then == otherwise || is_impossible(&otherwise) => Terminator::Jump(then),
            None if is_impossible(&then) => Terminator::Jump(otherwise),
            None => Terminator::Branch(condition, [then, otherwise]),
        },
        Terminator::Switch(index, mut edges) => {
            while edges.len() > 1 && edges[edges.len() - 2] == edges[edges.len() - 1] {
                edges.pop();
            }
            match index.as_constant().or((edges.len() == 1).then_some(0)) {
                Some(index) => {
                    Terminator::Jump(edges.swap_remove(usize::from(index).min(edges.len() - 1)))
                }
                None => Terminator::Switch(index, edges),
            }
        }
        other => other,
    }
}

/// A switch of two edges as the branch that it is.
pub fn as_branch(function: &Function, terminator: &Terminator) -> Option<Terminator> {
    let Terminator::Switch(index, edges) = terminator else { return None };
    let zero = Operand::constant(function.type_of(*index), 0);
    let edges = <&[Edge; 2]>::try_from(&edges[..]).ok()?;
    Some(Terminator::Branch(Condition::equal(*index, zero), edges.clone()))
}

/// Removes the parameters that only ever receive one operand, also round cycles of parameters.
fn remove_copied_parameters(function: &mut Function) {
    let mut incoming = Table::<BlockId, Vec<&Edge>>::filled(Vec::new(), function.blocks.len());
    for edge in function.blocks.values().flat_map(|block| block.terminator.edges()) {
        if !edge.arguments.is_empty() {
            incoming[edge.to].push(edge);
        }
    }
    if incoming.values().all(Vec::is_empty) {
        return;
    }
    let mut joins = reverse_postorder(function);
    joins.retain(|&block| !incoming[block].is_empty());
    let parameters = || joins.iter().flat_map(|&block| &function.blocks[block].parameters);
    let mut source: Table<Value, Option<Operand>> =
        function.types.ids().map(|value| Some(value.into())).collect();
    parameters().for_each(|&parameter| source[parameter] = None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &joins {
            for (position, &parameter) in function.blocks[block].parameters.iter().enumerate() {
                if source[parameter] == Some(parameter.into()) {
                    continue;
                }
                let arguments = incoming[block].iter().map(|edge| edge.arguments[position]);
                let mut sources =
                    arguments.filter(|&argument| argument != parameter.into()).filter_map(
                        |argument| argument.as_value().map_or(Some(argument), |v| source[v]),
                    );
                let first = sources.next();
                let found = if sources.all(|other| Some(other) == first) {
                    first
                } else {
                    Some(parameter.into())
                };
                changed |= std::mem::replace(&mut source[parameter], found) != found;
            }
        }
    }
    let is_kept = |value: Value| source[value].is_none_or(|source| source == value.into());
    if parameters().all(|&parameter| is_kept(parameter)) {
        return;
    }
    let mut renaming = Renaming::new(function);
    for &parameter in parameters().filter(|&&parameter| !is_kept(parameter)) {
        source[parameter].into_iter().for_each(|source| renaming.insert(parameter, source));
    }
    retain_parameters(function, is_kept);
    renaming.apply(function);
}

/// A block with one way in has lost its parameters by now.
fn join_straight_lines(function: &mut Function) {
    let mut entries = Table::<BlockId, u32>::filled(0, function.blocks.len());
    for next in function.blocks.values().flat_map(|block| block.terminator.successors()) {
        entries[next] += 1;
    }
    let is_joinable = |block: &Block| matches!(&block.terminator, Terminator::Jump(edge) if entries[edge.to] == 1);
    if !function.blocks.values().any(is_joinable) {
        return;
    }
    for id in reverse_postorder(function) {
        while let Terminator::Jump(Edge { to, .. }) = function.blocks[id].terminator
            && entries[to] == 1
        {
            let mut next = std::mem::take(&mut function.blocks[to]);
            let block = &mut function.blocks[id];
            block.instructions.append(&mut next.instructions);
            block.cold |=
                next.cold && next.terminator == Terminator::Unreachable && id != Function::ENTRY;
            block.seldom |= next.seldom;
            block.terminator = next.terminator;
            block.terminator_span = next.terminator_span;
        }
    }
    function.remove_unreachable_blocks();
}
