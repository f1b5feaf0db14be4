//! Replaces variables by values and block parameters.

use crate::flow::Flow;
use crate::{BlockId, Function, Op, Operand, Table, Type, Value, Variable};

/// Removes every `Get` and `Set`, and the unreachable blocks. A block gets a parameter only for
/// a variable that is live there, and a variable that was never set reads as 0.
pub fn construct(function: &mut Function, variables: &Table<Variable, Type>) {
    function.remove_unreachable_blocks();
    if variables.is_empty() {
        return;
    }
    let flow = Flow::of(function);
    let merged = merge_points(function, &flow, variables.len());
    let mut current: Table<Variable, Operand> =
        variables.values().map(|&ty| Operand::constant(ty, 0)).collect();
    let mut replaced = Table::<Value, Option<Operand>>::filled(None, function.types.len());
    let mut shadowed: Vec<(Variable, Operand)> = Vec::new();
    let mut pending = vec![(Function::ENTRY, 0)];
    while let Some((id, depth)) = pending.pop() {
        for (variable, operand) in shadowed.drain(depth..).rev() {
            current[variable] = operand;
        }
        let block = &mut function.blocks[id];
        for &variable in &merged[id] {
            let parameter = function.types.push(variables[variable]);
            block.parameters.push(parameter);
            shadowed.push((variable, std::mem::replace(&mut current[variable], parameter.into())));
        }
        block.instructions.retain_mut(|instruction| {
            instruction.op.each_operand_mut(|operand| rename(operand, &replaced));
            match instruction.op {
                Op::Get(variable) => replaced[instruction.results[0]] = Some(current[variable]),
                Op::Set(variable, to) => {
                    shadowed.push((variable, std::mem::replace(&mut current[variable], to)));
                }
                _ => return true,
            }
            false
        });
        block.terminator.each_operand_mut(|operand| rename(operand, &replaced));
        for edge in block.terminator.edges_mut() {
            edge.arguments.extend(merged[edge.to].iter().map(|&variable| current[variable]));
        }
        pending.extend(flow.dominated[id].iter().map(|&child| (child, shadowed.len())));
    }
}

fn rename(operand: &mut Operand, replaced: &Table<Value, Option<Operand>>) {
    if let Some(&Some(new)) = operand.as_value().and_then(|value| replaced.get(value)) {
        *operand = new;
    }
}

/// The variables that need a parameter at each block.
fn merge_points(function: &Function, flow: &Flow, count: usize) -> Table<BlockId, Vec<Variable>> {
    let mut set_in = Table::<Variable, Vec<BlockId>>::filled(Vec::new(), count);
    let mut read_first_in = set_in.clone();
    for (id, block) in function.blocks.iter() {
        for instruction in &block.instructions {
            match instruction.op {
                Op::Set(variable, _) => set_in[variable].push(id),
                Op::Get(variable) if set_in[variable].last() != Some(&id) => {
                    read_first_in[variable].push(id);
                }
                _ => {}
            }
        }
    }
    let frontiers = dominance_frontiers(flow);
    let mut merged = Table::<BlockId, Vec<Variable>>::filled(Vec::new(), function.blocks.len());
    // Each holds the last variable for which the fact was true, so none needs clearing.
    let mut sets = Table::<BlockId, Option<Variable>>::filled(None, function.blocks.len());
    let (mut live, mut visited) = (sets.clone(), sets.clone());
    for variable in set_in.ids().filter(|&v| !read_first_in[v].is_empty()).collect::<Vec<_>>() {
        let stamp = Some(variable);
        set_in[variable].iter().for_each(|&block| sets[block] = stamp);
        let mut pending = std::mem::take(&mut read_first_in[variable]);
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut live[block], stamp) != stamp {
                pending.extend(flow.predecessors[block].iter().filter(|&&p| sets[p] != stamp));
            }
        }
        pending.extend(&set_in[variable]);
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                if std::mem::replace(&mut visited[join], stamp) != stamp && live[join] == stamp {
                    merged[join].push(variable);
                    pending.push(join);
                }
            }
        }
    }
    merged
}

fn dominance_frontiers(flow: &Flow) -> Table<BlockId, Vec<BlockId>> {
    let mut frontiers = Table::<BlockId, Vec<BlockId>>::filled(Vec::new(), flow.rank.len());
    for &join in &flow.order {
        for &predecessor in &flow.predecessors[join] {
            let mut block = predecessor;
            while block != flow.dominator[join] && frontiers[block].last() != Some(&join) {
                frontiers[block].push(join);
                block = flow.dominator[block];
            }
        }
    }
    frontiers
}
