//! Functions that become functions of the IR: one for each shape of their arguments.

use msxc_ir::{Callee, Condition, Function, FunctionId, Operand, Type};
use rustc_hash::FxHashSet;

use super::flow::Code;
use super::types::Shape;
use super::{Lowering, Outcome};
use crate::program::{Family, FnId, Role};
use crate::value::{Declared, Key, Scalar, Slot, Ty, Value};

#[derive(Clone)]
pub struct Instance {
    function: FunctionId,
    /// The types of the parts that each scalar argument travels in. A constant has none.
    parameters: Vec<Vec<Type>>,
    /// `None` if it never returns in the ordinary way.
    result: Option<Value>,
    /// Its last result tells whether the scene or the state has ended.
    unwinds: bool,
    changes: FxHashSet<Key>,
}

/// Arguments that agree in this share an instance.
fn sort(scalar: Scalar) -> Scalar {
    match scalar.ty {
        Ty::Symbol(Family::Colour) if scalar.as_constant().is_some() => scalar,
        Ty::Int | Ty::Word | Ty::Long => Scalar::integer(0),
        ty => Scalar::constant(ty, 0),
    }
}

/// The parts that a scalar with this range travels in.
fn carriers(scalar: Scalar) -> &'static [Type] {
    if scalar.as_constant().is_some() { &[] } else { scalar.range.width().parts() }
}

impl Lowering<'_> {
    pub fn call_instance(&mut self, id: FnId, mut arguments: Vec<Value>) -> Outcome<Value> {
        self.fit_arguments(id, &mut arguments)?;
        let shapes: Vec<_> =
            arguments.iter().map(|argument| argument.map_scalars(&mut sort)).collect();
        let key = Key::of((id, &shapes, self.waiting_context(id)));
        let (mut given, changed) = (Vec::new(), self.facts.changed);
        for (number, scalar) in arguments.iter().flat_map(Value::scalars).enumerate() {
            let slot =
                Slot { key: key.with(number), name: "an argument".into(), declared: Declared::Any };
            let scalar = self.admit(&slot, self.code.knowledge.scalar(scalar))?;
            let (ty, range) = self.held(&slot);
            given.push((scalar, Scalar::new(ty, range, &[Operand::Byte(0)])));
        }
        let instance = match self.instances.get(&key) {
            Some(Some(instance)) => instance.clone(),
            Some(None) => return Err(self.calls_itself(id)),
            None => {
                // What the first call teaches about the arguments comes in time for the body.
                self.facts.changed = changed;
                self.instances.insert(key, None);
                let held: Vec<_> = given.iter().map(|&(_, held)| held).collect();
                let instance = self.write_instance(id, key, &arguments, &held);
                self.instances.insert(key, Some(instance.clone()));
                instance
            }
        };
        let mut operands = Vec::new();
        for ((scalar, _), types) in given.into_iter().zip(&instance.parameters) {
            match types[..] {
                [] => {}
                [only] => operands.push(self.part(scalar, only)),
                _ => operands.extend(self.parts(scalar, crate::value::Width::Pair)),
            }
        }
        self.make_call(&instance, &operands)
    }

    /// Converts arguments to their written types, so that a bad one is the caller's fault.
    fn fit_arguments(&mut self, id: FnId, arguments: &mut [Value]) -> Outcome<()> {
        let function = &self.program.functions[id];
        for (parameter, value) in
            function.parameters.iter().zip(arguments.iter_mut().skip(function.parties.len()))
        {
            let Some(written) = &parameter.ty else { continue };
            if let Shape::Scalar(Declared::Exactly(ty, limits), _) =
                self.at_home(function.home, None, |this| this.written_shape(written))?
            {
                let scalar = self.scalar(value.clone())?;
                *value = self.fitted(scalar, ty, limits, &parameter.name.text)?.into();
            }
        }
        Ok(())
    }

    fn make_call(&mut self, instance: &Instance, operands: &[Operand]) -> Outcome<Value> {
        let types = self.module.functions[instance.function].results.clone();
        let mut results =
            self.code.builder.call(Callee::Function(instance.function), operands, &types);
        self.code.knowledge.forget_memory();
        self.code.changes.extend(&instance.changes);
        self.reads += 1;
        if let Some(ended) = results.pop_if(|_| instance.unwinds) {
            let ways = [self.code.label(), self.code.label()];
            self.code.fork(Condition::equal(ended, Operand::Byte(0)), ways, [&[], &[]]);
            self.code.enter(ways[1]);
            self.unwind();
            self.code.enter(ways[0]);
        }
        let Some(result) = &instance.result else {
            self.code.builder.unreachable();
            return Ok(Value::Poison);
        };
        let mut results = results.into_iter();
        Ok(result.map_scalars(&mut |scalar| {
            let parts: Vec<_> = results.by_ref().take(carriers(scalar).len()).collect();
            Scalar::new(scalar.ty, scalar.range, &parts)
        }))
    }

    fn write_instance(
        &mut self,
        id: FnId,
        key: Key,
        arguments: &[Value],
        held: &[Scalar],
    ) -> Instance {
        let declared = &self.program.functions[id];
        let parameters: Vec<_> = held.iter().map(|&scalar| carriers(scalar).to_vec()).collect();
        let name = self.instance_name(id, arguments);
        let outer = std::mem::replace(
            &mut self.code,
            Code::new(&name, &parameters.concat(), self.frames.len()),
        );
        let outer_counting = self.counting.take();
        (self.code.builder.function.span, self.code.builder.span) = (declared.span, declared.span);
        let mut operands = (0..).map(|number| self.code.builder.parameter(number));
        let received: Vec<_> = held
            .iter()
            .map(|&scalar| {
                Scalar::new(
                    scalar.ty,
                    scalar.range,
                    &operands.by_ref().take(carriers(scalar).len()).collect::<Vec<_>>(),
                )
            })
            .collect();
        let mut received = received.into_iter();
        let arguments: Vec<_> =
            arguments.iter().map(|argument| argument.with_scalars(&mut received)).collect();
        let result = match declared.role {
            Role::Script => self.run_script(id, key, arguments),
            _ => self.run_body(id, key, arguments, None),
        };
        let (result, unwinds) = self.write_returns(result.unwrap_or(Value::Poison));
        let function = self.module.functions.push(Function::new(
            name,
            &[],
            &self.code.builder.function.results,
        ));
        let changes = std::mem::take(&mut self.code.changes);
        self.written.push((function, std::mem::replace(&mut self.code, outer)));
        self.counting = outer_counting;
        Instance { function, parameters, result, unwinds, changes }
    }

    /// The library's functions are told apart by the kinds and words that they are for.
    fn instance_name(&self, id: FnId, arguments: &[Value]) -> String {
        let declared = &self.program.functions[id];
        if !declared.home.library {
            return if declared.name == "main" { "own_main".into() } else { declared.name.clone() };
        }
        let words = arguments.iter().filter_map(|argument| match (argument, argument.kind()) {
            (_, Some(kind)) => Some(self.program.kinds[kind].name.text.as_str()),
            (Value::Text(word), _) if word.bytes().all(|byte| byte.is_ascii_lowercase()) => {
                Some(word)
            }
            _ => None,
        });
        [declared.name.as_str()].into_iter().chain(words).collect::<Vec<_>>().join("_")
    }

    fn write_returns(&mut self, result: Value) -> (Option<Value>, bool) {
        let returns = self.code.reachable() || self.diagnostics.has_errors();
        let result = if matches!(result, Value::Text(_)) { result } else { self.settled(result) };
        let mut operands = Vec::new();
        for scalar in result.scalars().into_iter().filter(|scalar| scalar.as_constant().is_none()) {
            operands.extend(self.parts(scalar, scalar.range.width()));
        }
        let unwinding = std::mem::take(&mut self.code.unwinding);
        let unwinds = !unwinding.is_empty();
        operands.extend(unwinds.then_some(Operand::Byte(0)));
        let types: Vec<_> =
            operands.iter().map(|&operand| self.code.builder.type_of(operand)).collect();
        self.code.builder.ret(&operands);
        for open in unwinding {
            self.code.resume(open);
            self.code
                .builder
                .ret(&types.iter().map(|&ty| Operand::constant(ty, 1)).collect::<Vec<_>>());
        }
        self.code.builder.function.results = types;
        (returns.then_some(result), unwinds)
    }

    /// Leaves every function up to the rule, scene or script that is running.
    pub fn unwind(&mut self) {
        let root = self.code.root;
        let Some(open) = self.code.suspend() else { return };
        match self.frames[root..].iter_mut().rev().find(|frame| frame.role != Role::Plain) {
            Some(frame) => frame.returns.push((open, Value::Nothing)),
            None => self.code.unwinding.push(open),
        }
    }

    pub fn finish_functions(&mut self) {
        for (id, code) in std::mem::take(&mut self.written) {
            let is_script = code.script.is_some();
            let mut function = code.builder.finish();
            function.exported = function.name == "main";
            if is_script {
                self.make_resumable(&mut function);
            }
            self.module.functions[id] = function;
        }
    }
}
