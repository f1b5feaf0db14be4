//! Copies blocks, and mends SSA form afterwards.

use msxc_ir::{BlockId, Function, Op, Operand, Table, Type, Value, Variable, ssa};
use rustc_hash::FxHashMap;

use crate::edit::{Writer, append, each_definition_mut};

/// While this exists, values leave the chosen blocks only through variables, so those blocks can
/// be copied and their edges moved freely.
pub struct Duplicator {
    variables: Table<Variable, Type>,
}

impl Duplicator {
    pub fn new(function: &mut Function, chosen: impl IntoIterator<Item = BlockId>) -> Self {
        let mut home = Table::<Value, Option<BlockId>>::filled(None, function.types.len());
        for id in chosen {
            each_definition_mut(&mut function.blocks[id], |value| home[*value] = Some(id));
        }
        let mut variables = Table::default();
        let mut variable_of = Table::<Value, Option<Variable>>::filled(None, home.len());
        for (id, block) in function.blocks.iter_mut() {
            let span = block.instructions.first().map_or(block.terminator_span, |first| first.span);
            let mut writer = Writer::new(&mut function.types, span);
            block.each_operand_mut(|operand| {
                if let Operand::Value(value) = *operand
                    && home[value].is_some_and(|home| home != id)
                {
                    let ty = writer.types[value];
                    let variable = *variable_of[value].get_or_insert_with(|| variables.push(ty));
                    *operand = writer.value(Op::Get(variable), ty);
                }
            });
            block.instructions.splice(..0, writer.code);
        }
        for (value, &variable) in variable_of.iter() {
            if let (Some(variable), Some(home)) = (variable, home[value]) {
                append(function, home, |writer| writer.effect(Op::Set(variable, value.into())));
            }
        }
        Self { variables }
    }

    /// A copy of one of the chosen blocks, to which no edge leads yet.
    pub fn copy(&self, function: &mut Function, block: BlockId) -> BlockId {
        let mut block = function.blocks[block].clone();
        let mut renamed = FxHashMap::default();
        each_definition_mut(&mut block, |value| {
            let new = function.types.push(function.types[*value]);
            renamed.insert(Operand::Value(std::mem::replace(value, new)), new.into());
        });
        block.each_operand_mut(|operand| *operand = *renamed.get(operand).unwrap_or(operand));
        function.blocks.push(block)
    }

    pub fn finish(self, function: &mut Function) {
        ssa::construct(function, &self.variables);
    }
}
