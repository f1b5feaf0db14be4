//! Calls of Z80 routines: the runtime's, and a game's `asm fn`.

use msxc_ir::{Callee, Effect, Routine, Type};

use super::types::Shape;
use super::{Lowering, Outcome};
use crate::program::FnId;
use crate::value::{Declared, Key, Range, Scalar, Ty, Value, Width};
use msxc_syntax::ast::{Name, TypeExpr};

const BYTE_REGISTERS: [&str; 4] = ["a", "c", "b", "e"];
const WORD_REGISTERS: [&str; 3] = ["hl", "de", "bc"];

/// The registers for these types, if there are enough.
fn registers(types: &[Type]) -> Option<String> {
    let mut taken: Vec<&str> = Vec::new();
    for ty in types {
        let choices = if *ty == Type::Byte { &BYTE_REGISTERS[..] } else { &WORD_REGISTERS };
        taken.push(choices.iter().find(|choice| {
            taken.iter().all(|taken| !taken.contains(**choice) && !choice.contains(taken))
        })?);
    }
    Some(taken.join(", "))
}

impl<'a> Lowering<'a> {
    /// Arrays and tables go as their addresses. Several results come as a list.
    pub fn call_routine(&mut self, routine: &Routine, arguments: &[Value]) -> Outcome<Value> {
        if self.folding {
            return Err(self.needs_running(&routine.name));
        }
        if arguments.len() != routine.parameters.len() {
            return Err(self.fail(
                format!("`{}` takes {} arguments", routine.name, routine.parameters.len()),
                "",
            ));
        }
        let mut operands = Vec::new();
        for (argument, &ty) in arguments.iter().zip(&routine.parameters) {
            let scalar = match argument {
                Value::Scalar(scalar) => *scalar,
                other => self.address(other)?,
            };
            operands.push(self.part(scalar, ty));
        }
        let callee = Callee::Routine(self.module.routine(routine));
        let results = self.code.builder.call(callee, &operands, &routine.results);
        self.reads += 1;
        if !routine.returns {
            self.code.builder.unreachable();
        }
        let mut values = results.into_iter().zip(&routine.results).map(|(operand, ty)| match ty {
            Type::Byte => Value::from(Scalar::new(Ty::Int, Range::BYTE, &[operand])),
            Type::Word => Scalar::new(Ty::Word, Range::WORD, &[operand]).into(),
        });
        Ok(if routine.results.len() > 1 { values.collect() } else { values.next().into() })
    }

    /// The type in the language and in the IR of a parameter or a result. An array is its address.
    fn carried(
        &mut self,
        written: Option<&'a TypeExpr>,
        name: &str,
    ) -> Outcome<((Ty, Range), Type)> {
        match written.map(|written| self.written_shape(written)).transpose()? {
            Some(Shape::Array(..)) => Ok(((Ty::Word, Range::WORD), Type::Word)),
            Some(Shape::Scalar(Declared::Exactly(ty, limits), _))
                if limits.width() != Width::Pair =>
            {
                Ok(((ty, limits), limits.width().parts()[0]))
            }
            _ => Err(self.fail(
                format!("in an `asm fn`, `{name}` needs a written type of one or two bytes"),
                "such as `byte` or `word`",
            )),
        }
    }

    pub fn call_assembly(
        &mut self,
        id: FnId,
        rows: &[Name],
        arguments: Vec<Value>,
    ) -> Outcome<Value> {
        let function = &self.program.functions[id];
        let (parameters, result) = self.at_home(function.home, None, |this| {
            this.frame_mut().span = function.span;
            let parameters = function
                .parameters
                .iter()
                .map(|each| Ok(this.carried(each.ty.as_ref(), &each.name.text)?.1));
            let parameters = parameters.collect::<Outcome<Vec<_>>>()?;
            Ok((
                parameters,
                function
                    .result
                    .map(|written| this.carried(Some(written), "the result"))
                    .transpose()?,
            ))
        })?;
        let results: Vec<_> = result.iter().map(|result| result.1).collect();
        let Some((inputs, outputs)) = registers(&parameters).zip(registers(&results)) else {
            return Err(self.fail_at(
                function.span,
                "there are too few registers for these parameters",
                "pass some in an array",
            ));
        };
        let name = format!(
            "asm_{}_{}",
            function.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"),
            id.0
        );
        self.memo(Key::of(("assembly", id)), &function.name, |this| {
            let promises = [("in", inputs), ("out", outputs)]
                .into_iter()
                .filter(|(_, registers)| !registers.is_empty());
            let promises: String =
                promises.map(|(word, registers)| format!(" {word}({registers})")).collect();
            let lines: String = rows.iter().map(|row| format!("        {}\n", row.text)).collect();
            this.module
                .assembly
                .push((format!("routine {name}{promises}\n{lines}"), function.span));
            Ok(Value::Nothing)
        })?;
        let routine = Routine { name, parameters, results, effect: Effect::Any, returns: true };
        let value =
            self.call_routine(&routine, &arguments[function.parties.len().min(arguments.len())..])?;
        Ok(match (value, result) {
            (Value::Scalar(bits), Some(((ty, limits), _))) => {
                Scalar::new(ty, limits, &[bits.low]).into()
            }
            (other, _) => other,
        })
    }
}
