//! Calls, parameters and results.

use msxc_ir::{Callee, Condition, Operand, Test, Type, Value};
use msxc_z80::{Carrier, Condition as Flag, Expr, Instruction, RegSet, Signature, Symbol};

use super::{Lowering, lines};
use crate::convention::{OVERFLOW_AREA, Passing, passing, registers};
use crate::steps::{Action, Byte, Cell, Exact, Exit, Spot, Touch, VideoUse, Word};

fn flag_of(carrier: Carrier) -> Option<Flag> {
    match carrier {
        Carrier::Carry => Some(Flag::C),
        Carrier::Zero => Some(Flag::Z),
        Carrier::Byte(_) | Carrier::Word(_) => None,
    }
}

fn carriers(passing: &[Passing]) -> Vec<Carrier> {
    let carrier =
        |how: &Passing| if let Passing::In(carrier) = *how { Some(carrier) } else { None };
    passing.iter().filter_map(carrier).collect()
}

impl<'a> Lowering<'a> {
    fn signature(&self, routine: &str) -> &'a Signature {
        let found = self.program.signatures.get(routine);
        found.unwrap_or_else(|| panic!("the runtime has no routine `{routine}`"))
    }

    fn types(&self, operands: impl Iterator<Item = Operand>) -> Vec<Type> {
        operands.map(|operand| self.function.type_of(operand)).collect()
    }

    fn overflow_spot(&mut self, offset: u16) -> Spot {
        self.graph.spots.spot(Expr::symbol(OVERFLOW_AREA) + offset)
    }

    /// Calls a routine that stands in for an operation. Flags among its results are left as flags.
    pub(super) fn call_helper(&mut self, routine: &str, inputs: &[Byte]) -> Vec<Word> {
        self.call_signature(self.signature(routine), inputs)
    }

    fn call_signature(&mut self, signature: &Signature, inputs: &[Byte]) -> Vec<Word> {
        let mut exact = Exact {
            inputs: signature.inputs.iter().copied().flat_map(registers).collect(),
            lines: lines![Instruction::Call(None, signature.name.clone().into())],
            writes: signature.clobbers,
            has_effect: !signature.pure,
            video: if signature.pure || signature.novideo {
                VideoUse::None
            } else {
                VideoUse::Unknown
            },
            ..Exact::default()
        };
        let (mut outputs, mut results) = (Vec::new(), Vec::new());
        for &carrier in &signature.outputs {
            let (registers, cells) = (registers(carrier), self.fresh());
            let high = if registers.len() == 2 { Byte::Cell(cells[1]) } else { Byte::ZERO };
            results.push([Byte::Cell(cells[0]), high]);
            outputs.extend(&cells[..registers.len()]);
            exact.outputs.extend(registers);
            exact.writes |= carrier;
        }
        let touch = if signature.pure { Touch::Nothing } else { Touch::Writes(None) };
        self.push_touching(touch, Action::Exact(Box::new(exact)), inputs, &outputs);
        results
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: &[Operand], results: &[Value]) {
        let id = match callee {
            Callee::Function(id) => id,
            Callee::Routine(id) => {
                let signature = self.signature(&self.program.module.routines[id].name);
                return self.call_routine(signature, arguments, results);
            }
        };
        let (name, clobbers): (Symbol, RegSet) = self.program.compiled(id);
        let (inputs, bytes) = self.send(arguments);
        let returned = passing(&self.types(results.iter().map(|&result| result.into())));
        let outputs = carriers(&returned);
        let signature = Signature {
            name,
            inputs,
            outputs,
            clobbers,
            pure: false,
            noreturn: false,
            novideo: false,
        };
        let in_registers = self.call_signature(&signature, &bytes);
        let mut in_registers = in_registers.into_iter();
        for (&result, how) in results.iter().zip(returned) {
            let word = match how {
                Passing::In(_) => in_registers.next().expect("a result for each carrier"),
                Passing::Memory(offset) => {
                    let cells = self.fresh();
                    self.collect(offset, &cells[..self.function.types[result].size().into()]);
                    cells.map(Byte::Cell)
                }
            };
            self.define(result, &word);
        }
    }

    fn call_routine(&mut self, signature: &Signature, arguments: &[Operand], results: &[Value]) {
        let inputs: Vec<Byte> =
            arguments.iter().flat_map(|&argument| self.bytes(argument)).collect();
        let words = self.call_signature(signature, &inputs);
        let flags = signature.outputs.iter().filter_map(|&carrier| flag_of(carrier)).count();
        for ((&result, mut word), &carrier) in results.iter().zip(words).zip(&signature.outputs) {
            if let Some(flag) = flag_of(carrier) {
                if flags == 1 && self.only_steers_branch(result) {
                    continue;
                }
                word[0] = self.flag_as_byte(flag, flags > 1);
            }
            self.define(result, &word);
        }
    }

    fn only_steers_branch(&self, result: Value) -> bool {
        let block = &self.function.blocks[self.block];
        let is_last = block.instructions.last().is_some_and(|last| last.results.contains(&result));
        let is_tested = matches!(block.terminator, msxc_ir::Terminator::Branch(condition, _)
            if Self::tested_truth(condition).is_some_and(|(tested, _)| tested == result));
        is_last && is_tested && self.uses.is_used_once(result.into())
    }

    /// The value that a condition compares with 0 or 1, and with which.
    fn tested_truth(condition: Condition) -> Option<(Value, bool)> {
        match (condition.test, condition.left, condition.right) {
            (Test::Equal, Operand::Value(value), Operand::Byte(truth @ (0 | 1))) => {
                Some((value, truth == 1))
            }
            _ => None,
        }
    }

    /// The flag that answers `condition`, where it tests a result that was left in the flags.
    pub(super) fn flag_from_call(&self, condition: Condition) -> Option<Flag> {
        let (result, truth) =
            Self::tested_truth(condition).filter(|&(value, _)| self.values[value].is_none())?;
        let last = self.function.blocks[self.block].instructions.last()?;
        let msxc_ir::Op::Call(Callee::Routine(id), _) = last.op else { return None };
        let at = last.results.iter().position(|&each| each == result)?;
        flag_of(self.signature(&self.program.module.routines[id].name).outputs[at])
            .map(|flag| if truth { flag } else { flag.inverse() })
    }

    /// Stores the values that travel in memory, and gives the carriers and bytes of the rest.
    fn send(&mut self, operands: &[Operand]) -> (Vec<Carrier>, Vec<Byte>) {
        let passing = passing(&self.types(operands.iter().copied()));
        let mut in_registers = Vec::new();
        for (&operand, &how) in operands.iter().zip(&passing) {
            let bytes = self.bytes(operand);
            match how {
                Passing::In(_) => in_registers.extend(bytes),
                Passing::Memory(offset) => {
                    let spot = self.overflow_spot(offset);
                    self.push_touching(Touch::Writes(None), Action::Store(spot), &bytes, &[]);
                }
            }
        }
        (carriers(&passing), in_registers)
    }

    fn collect(&mut self, offset: u16, cells: &[Cell]) {
        let spot = self.overflow_spot(offset);
        self.push_touching(Touch::Reads(None), Action::Load(spot), &[], cells);
    }

    pub(super) fn receive_parameters(&mut self) {
        let parameters = self.function.parameters();
        let passing = passing(&self.types(parameters.iter().map(|&value| value.into())));
        for (&parameter, how) in parameters.iter().zip(passing) {
            let bytes = self.bytes(parameter.into());
            let cells: Vec<Cell> = bytes.iter().filter_map(|byte| byte.as_cell()).collect();
            match how {
                Passing::In(carrier) => {
                    self.graph.parameters.extend(registers(carrier).into_iter().zip(cells))
                }
                Passing::Memory(offset) => self.collect(offset, &cells),
            }
        }
    }

    pub(super) fn return_results(&mut self, results: &[Operand]) -> Exit {
        let (carriers, bytes) = self.send(results);
        let inputs = carriers.iter().copied().flat_map(registers).collect();
        let exact = Exact { inputs, has_effect: true, ..Exact::default() };
        self.push(Action::Exact(Box::new(exact)), &bytes, &[]);
        Exit::Return(carriers.into_iter().fold(RegSet::NONE, |all, carrier| all | carrier))
    }
}
