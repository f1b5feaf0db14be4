//! Checks the rules that every pass must keep.

use crate::flow::Flow;
use crate::{
    Block, BlockId, Callee, Condition, Function, FunctionId, Module, Op, Operand, Place, Storage,
    Table, Terminator, Type, Value, Video,
};
use Type::{Byte, Word};

type Verdict<T = ()> = Result<T, String>;

/// Looks only at the functions and blocks that can be reached.
pub fn verify(module: &Module) -> Verdict {
    let mut finished = Table::<FunctionId, bool>::filled(false, module.functions.len());
    for id in module.callees_first() {
        let function = &module.functions[id];
        require(module.callees(id).all(|callee| finished[callee]), "it is recursive")
            .and_then(|()| Verifier { module, function }.function())
            .map_err(|fault| format!("in {}: {fault}", function.name))?;
        finished[id] = true;
    }
    Ok(())
}

fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Verifier<'_> {
    fn function(&self) -> Verdict {
        let flow = Flow::of(self.function);
        require(flow.predecessors[Function::ENTRY].is_empty(), "an edge leads to the entry")?;
        let mut defined_in = Table::<Value, _>::filled(None, self.function.types.len());
        for &id in &flow.order {
            self.definitions(&flow, id, &mut defined_in)
                .and_then(|()| self.types(&self.function.blocks[id]))
                .map_err(|fault| format!("b{}: {fault}", id.0))?;
        }
        Ok(())
    }

    fn definitions(
        &self,
        flow: &Flow,
        id: BlockId,
        defined_in: &mut Table<Value, Option<BlockId>>,
    ) -> Verdict {
        let block = &self.function.blocks[id];
        let mut step = |used: &[Operand], defined: &[Value]| {
            for value in used.iter().filter_map(|operand| operand.as_value()) {
                if !defined_in[value].is_some_and(|home| flow.dominates(home, id)) {
                    return Err(format!("v{} is used where it may not be defined", value.0));
                }
            }
            match defined.iter().find(|&&value| defined_in[value].replace(id).is_some()) {
                Some(value) => Err(format!("v{} is defined twice", value.0)),
                None => Ok(()),
            }
        };
        step(&[], &block.parameters)?;
        let mut used = Vec::new();
        for instruction in &block.instructions {
            instruction.op.each_operand(|operand| used.push(operand));
            step(&used, &instruction.results)?;
            used.clear();
        }
        block.terminator.each_operand(|operand| used.push(operand));
        step(&used, &[])
    }

    fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.types[value]).collect()
    }

    fn operands(&self, operands: &[Operand], wanted: &[Type]) -> Verdict {
        let found = operands.iter().map(|&operand| self.function.type_of(operand));
        if found.eq(wanted.iter().copied()) {
            return Ok(());
        }
        Err(format!("{operands:?} should be {wanted:?}"))
    }

    fn types(&self, block: &Block) -> Verdict {
        for instruction in &block.instructions {
            let results = self.types_of(&instruction.results);
            self.op(&instruction.op, &results)
                .and_then(|wanted| require(wanted == results, "the results have the wrong types"))
                .map_err(|fault| format!("{:?}: {fault}", instruction.op))?;
        }
        for edge in block.terminator.edges() {
            let parameters = self.types_of(&self.function.blocks[edge.to].parameters);
            self.operands(&edge.arguments, &parameters)?;
        }
        match &block.terminator {
            Terminator::Branch(condition, _) => self.condition(*condition),
            Terminator::Switch(_, edges) => require(!edges.is_empty(), "a switch has no edge"),
            Terminator::Return(results) => self.operands(results, &self.function.results),
            Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
        }
    }

    fn condition(&self, condition: Condition) -> Verdict {
        self.operands(&[condition.right], &[self.function.type_of(condition.left)])
    }

    /// The type that the place holds; `accessed` where any will do.
    fn place(&self, place: Place, accessed: Type) -> Verdict<Type> {
        match place {
            Place::Element { global, .. } => Ok(self.module.globals[global].element),
            Place::Pointer { address, .. } => self.operands(&[address], &[Word]).map(|()| accessed),
        }
    }

    /// The types of the results, if the operands are right.
    fn op(&self, op: &Op, results: &[Type]) -> Verdict<Vec<Type>> {
        let typed = |operands: &[Operand], wanted: &[Type], results: &[Type]| {
            self.operands(operands, wanted).map(|()| results.to_vec())
        };
        for place in op.place_read().into_iter().chain(op.place_written()) {
            self.place(place, Byte)?;
        }
        if let Some(global) = op.place_written().and_then(Place::global) {
            let storage = &self.module.globals[global].storage;
            require(!matches!(storage, Storage::Rom(_)), "it writes to ROM")?;
        }
        match *op {
            Op::Binary(operator, a, b) => {
                let ty = self.function.type_of(a);
                typed(&[b], &[if operator.is_shift() { Byte } else { ty }], &[ty])
            }
            Op::Unary(operator, a) if operator.result() == Byte => typed(&[a], &[Word], &[Byte]),
            Op::Unary(_, a) => typed(&[a], &[Byte], &[Word]),
            Op::Join(low, high) => typed(&[low, high], &[Byte, Byte], &[Word]),
            Op::Compare(condition) => self.condition(condition).map(|()| vec![Byte]),
            Op::Check(condition, _) | Op::Assume(condition) => {
                self.condition(condition).map(|()| vec![])
            }
            Op::Load(place) => Ok(vec![self.place(place, *results.first().unwrap_or(&Byte))?]),
            Op::Store(place, a) => {
                typed(&[a], &[self.place(place, self.function.type_of(a))?], &[])
            }
            Op::Fill { byte, count, .. } => typed(&[byte, count], &[Byte, Word], &[]),
            Op::Call(callee, ref arguments) => {
                let parameters = match callee {
                    Callee::Routine(id) => self.module.routines[id].parameters.clone(),
                    Callee::Function(id) => {
                        let callee = &self.module.functions[id];
                        callee.parameters().iter().map(|&value| callee.types[value]).collect()
                    }
                };
                typed(arguments, &parameters, self.module.results_of(callee))
            }
            Op::In { port } => typed(&[port], &[Byte], &[Byte]),
            Op::Out { port, byte } => typed(&[port, byte], &[Byte, Byte], &[]),
            Op::Copy { count: word, .. }
            | Op::Video(
                Video::SeekRead(word)
                | Video::SeekWrite(word)
                | Video::ReadBlock { count: word, .. }
                | Video::WriteBlock { count: word, .. },
            ) => typed(&[word], &[Word], &[]),
            Op::Video(Video::Read) => Ok(vec![Byte]),
            Op::Video(Video::Write(byte) | Video::Rush(byte)) => typed(&[byte], &[Byte], &[]),
            Op::Halt | Op::Mark(_) => Ok(vec![]),
            Op::Get(_) | Op::Set(..) => Err("a variable outlived SSA construction".into()),
        }
    }
}
