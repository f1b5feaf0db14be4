//! Makes a byte of each word whose high byte nothing needs.

use msxc_ir::Type::{Byte, Word};
use msxc_ir::{
    Callee, Function, FunctionId, GlobalId, Module, Narrowed, Op, Operand, Place, Storage, Table,
    Terminator, Type, Unary, Value,
};

use super::Fits;
use super::demand::{Demand, is_bytewise};
use crate::edit::{Writer, append, copy, rewrite};

pub fn run(module: &mut Module, demand: &Demand, fits: &Fits) {
    let mut shrunk = Table::filled(false, module.globals.len());
    for (id, global) in module.globals.iter_mut() {
        if let Storage::Ram(contents) | Storage::Rom(contents) = &mut global.storage
            && global.element == Word
            && !demand.keeps_global(id)
        {
            contents.bytes = contents.bytes.iter().copied().step_by(2).collect();
            (global.element, global.narrowed) = (Byte, fits[id].or(Some(Narrowed::Unsigned)));
            shrunk[id] = true;
        }
    }
    let mut declared = Table::<FunctionId, Table<Value, Type>>::default();
    let mut parameters = Table::<FunctionId, Vec<Type>>::default();
    for (id, function) in module.functions.iter_mut() {
        declared.push(function.types.clone());
        let values = function.types.iter_mut().filter(|(value, _)| !demand.keeps_value(id, *value));
        values.for_each(|(_, ty)| *ty = Byte);
        let results = function
            .results
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| !demand.keeps_result(id, *index));
        results.for_each(|(_, ty)| *ty = Byte);
        parameters.push(
            function.parameters().iter().map(|&parameter| function.types[parameter]).collect(),
        );
    }
    for (id, function) in module.functions.iter_mut() {
        Mender { declared: &declared[id], parameters: &parameters, shrunk: &shrunk }
            .function(function);
    }
}

/// Makes the operands agree with the new types.
struct Mender<'a> {
    declared: &'a Table<Value, Type>,
    parameters: &'a Table<FunctionId, Vec<Type>>,
    shrunk: &'a Table<GlobalId, bool>,
}

fn convert_all(writer: &mut Writer, operands: &mut [Operand], types: &[Type]) {
    operands
        .iter_mut()
        .zip(types)
        .for_each(|(operand, &ty)| *operand = writer.convert(*operand, ty));
}

impl Mender<'_> {
    fn function(&self, function: &mut Function) {
        for id in function.blocks.ids() {
            rewrite(function, id, |writer, _, mut instruction| {
                let gives_byte =
                    instruction.results.first().is_some_and(|&result| writer.types[result] == Byte);
                if self.mend(writer, &mut instruction.op, gives_byte) {
                    writer.code.push(instruction);
                }
            });
            let mut terminator = std::mem::take(&mut function.blocks[id].terminator);
            if let Terminator::Return(results) = &mut terminator {
                let types = function.results.clone();
                append(function, id, |writer| convert_all(writer, results, &types));
            }
            for edge in terminator.edges_mut() {
                let types: Vec<_> = function.blocks[edge.to]
                    .parameters
                    .iter()
                    .map(|&p| function.types[p])
                    .collect();
                append(function, id, |writer| convert_all(writer, &mut edge.arguments, &types));
            }
            function.blocks[id].terminator = terminator;
        }
    }

    /// Whether the operation stays.
    fn mend(&self, writer: &mut Writer, op: &mut Op, gives_byte: bool) -> bool {
        let has_shrunk = |operand: Operand| {
            operand.as_value().is_some_and(|v| self.declared[v] != writer.types[v])
        };
        match op {
            Op::Check(condition, _) | Op::Assume(condition) => {
                return !has_shrunk(condition.left) && !has_shrunk(condition.right);
            }
            Op::Unary(Unary::Low, x) if has_shrunk(*x) => *op = copy(Byte, *x),
            Op::Unary(Unary::ZeroExtend | Unary::SignExtend, x) | Op::Join(x, _) if gives_byte => {
                *op = copy(Byte, *x)
            }
            Op::Store(Place::Element { global, .. }, stored) if self.shrunk[*global] => {
                *stored = writer.convert(*stored, Byte)
            }
            Op::Fill { to: Place::Element { global, .. }, count, .. }
            | Op::Copy { to: Place::Element { global, .. }, count, .. }
                if self.shrunk[*global] =>
            {
                *count = writer.binary_with(msxc_ir::Binary::ShiftRight, *count, 1);
            }
            Op::Call(Callee::Function(callee), arguments) => {
                convert_all(writer, arguments, &self.parameters[*callee])
            }
            _ if gives_byte && is_bytewise(op) => {
                op.each_operand_mut(|operand| *operand = writer.convert(*operand, Byte))
            }
            _ => {}
        }
        true
    }
}
