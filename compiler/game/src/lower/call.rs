//! Names and calls: finding the function, matching the arguments, and evaluating it in place.

use std::rc::Rc;

use smallvec::SmallVec;

use super::flow::Label;
use super::names::{Frame, Meaning, suggestion};
use super::types::{LOOKS, Shape, families_of};
use super::{Failed, Lowering, Outcome};
use crate::program::{Body, Entity, Family, FnId, Home, RecordId, Role};
use crate::value::{Declared, Scalar, Ty, Value};
use msxc_syntax::ast::{Argument, Expr, ExprKind, Name, Parameter};

const DEEPEST_CALLS: usize = 64;
/// The engine's own calls come on top of the game's.
const DEEPEST_FRAMES: usize = 400;

type Test = Option<[Label; 2]>;

impl<'a> Lowering<'a> {
    /// With `test`, an inline function may jump to those labels, and then gives nothing.
    pub fn call_or_name(&mut self, expr: &'a Expr, test: Test) -> Outcome<Value> {
        let (callee, arguments) = match &expr.kind {
            ExprKind::Call(callee, arguments) => (&**callee, Some(&arguments[..])),
            _ => (expr, None),
        };
        let meaning = match (&callee.kind, arguments) {
            (ExprKind::Name(name), _) if name.starts_with('@') && self.frame().home.library => {
                let mut values = SmallVec::<[Value; 3]>::new();
                for argument in arguments.unwrap_or(&[]) {
                    values.push(self.value(&argument.value)?);
                }
                return self.intrinsic(&name[1..], &values, test);
            }
            (ExprKind::Name(name), Some([only]))
                if let Some((ty, limits)) = self.conversion(name)? =>
            {
                return self.convert(&only.value, ty, limits);
            }
            (ExprKind::Name(name), None) => match self.meaning(name)? {
                function @ Meaning::Entity(Entity::Function(_)) => function,
                other => return self.named_value(other),
            },
            (ExprKind::Name(name), _) => {
                self.within_expression(callee.span, |this| this.meaning(name))?
            }
            (ExprKind::Member(whole, name), Some(arguments)) => {
                return self.method(whole, name, arguments, test);
            }
            _ => Meaning::Value(self.value(callee)?),
        };
        match (meaning, arguments) {
            (Meaning::Entity(Entity::Function(id)), _) => {
                let receiver = self.implicit_actor(id)?;
                self.call_written(id, receiver, arguments.unwrap_or(&[]), test)
            }
            (Meaning::Value(Value::Function(id)), Some(arguments)) => {
                self.call_written(id, None, arguments, test)
            }
            (Meaning::Entity(Entity::Record(id)), Some(arguments)) => self.construct(id, arguments),
            (meaning, None) => self.named_value(meaning),
            (meaning, Some(_)) => {
                let name = callee.as_name().unwrap_or("this");
                // A variable called `count` or `clear` need not cost the game the function.
                if let Some(Entity::Function(id)) =
                    self.program.library.get(name).map(|found| found.entity)
                {
                    let receiver = self.implicit_actor(id)?;
                    return self.call_written(id, receiver, arguments.unwrap_or(&[]), test);
                }
                match self.named_value(meaning).and_then(|value| self.loaded(value))? {
                    Value::Poison => Err(Failed),
                    value => {
                        let message = format!(
                            "`{name}` is {}, which cannot be called",
                            self.describe(&value)
                        );
                        Err(self.fail_at(
                            callee.span,
                            message,
                            "is an operator or an `=` missing after it?",
                        ))
                    }
                }
            }
        }
    }

    pub fn named_value(&mut self, meaning: Meaning<'a>) -> Outcome<Value> {
        match meaning {
            Meaning::Value(value) => {
                // A parameter that is always given one value is still a variable to its function.
                self.reads += u32::from(
                    self.frame().function.is_some_and(|id| !self.program.functions[id].inline)
                        && matches!(value, Value::Scalar(scalar) if scalar.ty.is_number() || scalar.ty == Ty::Bool),
                );
                Ok(self.code.knowledge.refined(value))
            }
            Meaning::Local(local) => Ok(self.read_local(&local)?.into()),
            Meaning::Entity(Entity::Variable(id)) => self.variable(id, None),
            Meaning::Entity(Entity::Symbol(family, number)) => Ok(Value::symbol(family, number)),
            Meaning::Entity(Entity::Kind(kind)) if self.program.kinds[kind].pool.is_some() => {
                Ok(Value::Kind(kind))
            }
            Meaning::Entity(Entity::Kind(kind)) => Ok(Scalar::constant(Ty::Actor(kind), 0).into()),
            Meaning::Entity(Entity::Region(numbers, home)) => self.region(numbers, home, None),
            Meaning::Entity(Entity::Record(id)) => self.construct(id, &[]),
            Meaning::Entity(Entity::Function(id)) => self.call_with(id, Vec::new()),
            Meaning::Entity(Entity::Enum(id)) => {
                let members = self.program.enums[id as usize].1.iter().enumerate();
                let members = members.map(|(number, name)| {
                    (name.text.as_str().into(), Value::symbol(Family::Enum(id), number))
                });
                Ok(Value::Record(None, Rc::new(members.collect())))
            }
        }
    }

    /// Evaluates in the scope of a declaration, as part of the current code.
    pub fn at_home<T>(
        &mut self,
        home: Home,
        actor: Option<Scalar>,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.frames.len() > DEEPEST_FRAMES {
            return Err(self.fail("this is worked out from itself", ""));
        }
        let (key, span) = (self.frame().key, self.frame().span);
        self.push_frame(Frame { actor, ..Frame::new(home, key.with(span), span) });
        let outcome = work(self);
        self.frames.pop();
        outcome
    }

    pub fn takes_actor(&self, id: FnId) -> bool {
        let function = &self.program.functions[id];
        function.home.kind.is_some()
            || function.parameters.first().is_some_and(|first| first.name.text == "self")
    }

    fn implicit_actor(&mut self, id: FnId) -> Outcome<Option<Value>> {
        Ok(self.frame().actor.filter(|_| self.takes_actor(id)).map(Value::from))
    }

    /// The function that `actor.name` means.
    pub fn method_of(&self, receiver: &Value, name: &str) -> Option<FnId> {
        let (program, library) = (self.program, self.frame().home.library);
        let own = receiver
            .kind()
            .filter(|_| !library)
            .and_then(|kind| program.kinds[kind].scope.get(name).copied());
        let shared = || program.library.get(name).copied().filter(|found| found.public);
        [own, self.declaration(name), shared()].into_iter().flatten().find_map(|found| match found
            .entity
        {
            Entity::Function(id) => Some(id),
            _ => None,
        })
    }

    fn method(
        &mut self,
        whole: &'a Expr,
        name: &'a Name,
        arguments: &'a [Argument],
        test: Test,
    ) -> Outcome<Value> {
        let receiver = self.value(whole)?;
        match (receiver.member(&name.text), self.method_of(&receiver, &name.text)) {
            (Some(&Value::Function(id)), _) => self.call_written(id, None, arguments, test),
            (_, Some(id)) => self.call_written(id, Some(receiver), arguments, test),
            _ => self.within_expression(name.span, |this| Err(this.unknown(&name.text))),
        }
    }

    fn call_written(
        &mut self,
        id: FnId,
        receiver: Option<Value>,
        arguments: &'a [Argument],
        test: Test,
    ) -> Outcome<Value> {
        let function = &self.program.functions[id];
        let mut values = Vec::with_capacity(function.parties.len() + function.parameters.len());
        values.extend(receiver);
        let mut arguments = arguments;
        while let Some((first, rest)) =
            arguments.split_first().filter(|_| values.len() < function.parties.len())
        {
            values.push(self.value(&first.value)?);
            arguments = rest;
        }
        let given = values.len().saturating_sub(function.parties.len());
        let Some(parameters) = function.parameters.get(given..) else {
            return Err(self.fail(format!("`{}` takes no arguments", function.name), ""));
        };
        if self.takes_actor(id) && values.is_empty() && !self.starts_with_actor(arguments)? {
            return Err(self.fail(
                format!("`{}` needs an actor", function.name),
                &format!("outside one, write `hero.{}(...)`", function.name),
            ));
        }
        let matched = self.matched(&function.name, parameters, arguments)?;
        self.call_with_defaults(id, values, parameters, matched, test)
    }

    /// `values` are the arguments that come before `parameters`.
    fn call_with_defaults(
        &mut self,
        id: FnId,
        mut values: Vec<Value>,
        parameters: &'a [Parameter],
        matched: Vec<Option<Value>>,
        test: Test,
    ) -> Outcome<Value> {
        let function = &self.program.functions[id];
        for (parameter, value) in parameters.iter().zip(matched) {
            values.push(match (value, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => {
                    let earlier = function
                        .parameters
                        .iter()
                        .zip(&values[function.parties.len().min(values.len())..]);
                    let actor =
                        values.first().filter(|_| self.takes_actor(id)).and_then(Value::actor);
                    self.at_home(function.home, actor, |this| {
                        earlier.for_each(|(parameter, value)| {
                            this.bind(&parameter.name.text, value.clone())
                        });
                        this.value(default)
                    })?
                }
                (None, None) => {
                    let message =
                        format!("`{}` needs its `{}`", function.name, parameter.name.text);
                    return Err(self.fail(message, &usage(&function.name, parameters)));
                }
            });
        }
        self.call(id, values, test)
    }

    fn starts_with_actor(&mut self, arguments: &'a [Argument]) -> Outcome<bool> {
        let literal = |argument: &Argument| {
            matches!(
                argument.value.kind,
                ExprKind::Integer(_) | ExprKind::Fraction(_) | ExprKind::Unary(..)
            )
        };
        Ok(arguments.first().is_some_and(|first| first.label.is_none() && !literal(first)))
    }

    /// The value that the arguments give each parameter.
    fn matched(
        &mut self,
        name: &str,
        parameters: &'a [Parameter],
        arguments: &'a [Argument],
    ) -> Outcome<Vec<Option<Value>>> {
        let mut values = vec![None; parameters.len()];
        let mut next = 0;
        for argument in arguments {
            if let Some(label) = &argument.label {
                let is_it = |parameter: &Parameter| {
                    parameter
                        .label
                        .iter()
                        .chain([&parameter.name])
                        .any(|known| known.text == label.text)
                };
                next = parameters.iter().position(is_it).ok_or_else(|| {
                    let near = suggestion(
                        &label.text,
                        parameters.iter().map(|parameter| {
                            parameter.label.as_ref().unwrap_or(&parameter.name).text.as_str()
                        }),
                    );
                    let hint = if near.is_empty() { usage(name, parameters) } else { near };
                    self.fail_at(label.span, format!("`{name}` has no `{}`", label.text), &hint)
                })?;
            }
            if values.get(next).is_none_or(Option::is_some) {
                return Err(self.fail_at(
                    argument.value.span,
                    format!("this is one argument too many for `{name}`"),
                    &usage(name, parameters),
                ));
            }
            let families = parameters[next].ty.as_ref().map_or(&[][..], families_of);
            values[next] = Some(self.argument(&argument.value, families)?);
            next += 1;
        }
        Ok(values)
    }

    /// A name means a member of one of `families`, even where an actor has the same name.
    fn argument(&mut self, expr: &'a Expr, families: &[Family]) -> Outcome<Value> {
        let value = self.value(expr)?;
        if matches!(value, Value::Scalar(Scalar { ty: Ty::Symbol(family), .. }) if families.first() == Some(&family))
        {
            return Ok(value);
        }
        let like = |&family| self.symbol_like(expr, &Value::symbol(family, 0));
        Ok(families.iter().find_map(like).unwrap_or(value))
    }

    fn construct(&mut self, id: RecordId, arguments: &'a [Argument]) -> Outcome<Value> {
        let record = &self.program.records[id];
        let mut members = Vec::new();
        for (field, value) in
            record.fields.iter().zip(self.matched(&record.name.text, record.fields, arguments)?)
        {
            let value = match value {
                Some(value) => value,
                None => {
                    self.at_home(record.home, None, |this| match (&field.default, &field.ty) {
                        (Some(default), _) => this.value(default),
                        (None, Some(written)) => Ok(this.written_shape(written)?.zero()),
                        (None, None) => Ok(0_i64.into()),
                    })?
                }
            };
            members.push((field.name.text.as_str().into(), value));
        }
        Ok(Value::Record(Some(id), Rc::new(members)))
    }

    pub fn call_library(&mut self, name: &str, arguments: Vec<Value>) -> Outcome<Value> {
        match self.program.library.get(name).map(|found| found.entity) {
            Some(Entity::Function(id)) => self.call_with(id, arguments),
            _ => Err(self.fail(format!("the library has no `{name}`"), "")),
        }
    }

    /// Any further arguments take their defaults.
    pub fn call_with(&mut self, id: FnId, arguments: Vec<Value>) -> Outcome<Value> {
        let function = &self.program.functions[id];
        let given = arguments.len().saturating_sub(function.parties.len());
        let rest = function.parameters.get(given..).unwrap_or(&[]);
        self.call_with_defaults(id, arguments, rest, vec![None; rest.len()], None)
    }

    pub fn call(&mut self, id: FnId, arguments: Vec<Value>, test: Test) -> Outcome<Value> {
        let function = &self.program.functions[id];
        if arguments.contains(&Value::Poison) || !self.code.reachable() {
            return Ok(Value::Poison);
        }
        if let Some(first) = arguments.first().filter(|first| {
            first.actor().is_none() && self.takes_actor(id) && function.role == Role::Plain
        }) {
            return Err(self.mismatch("an actor", first));
        }
        self.note_call(id, &arguments);
        let own =
            self.frames.iter().filter(|frame| !frame.home.library && frame.function.is_some());
        if self.frames.len() > DEEPEST_CALLS && own.count() > DEEPEST_CALLS
            || self.frames.len() > DEEPEST_FRAMES
        {
            return Err(self
                .fail(format!("more than {DEEPEST_CALLS} calls are inside one another here"), ""));
        }
        if let Body::Assembly(rows) = function.body {
            return self.call_assembly(id, rows, arguments);
        }
        if !(function.inline || self.folding || self.waits_in_script(id)) {
            return self.call_instance(id, arguments);
        }
        if !function.home.library && self.frames.iter().any(|frame| frame.function == Some(id)) {
            return Err(self.calls_itself(id));
        }
        let key = self.frame().key.with((self.frame().span, id));
        if function.home.library && !self.folding {
            return self.ask(id, key, arguments, test);
        }
        self.dealings += 1;
        self.run_body(id, key, arguments, test)
    }

    pub fn calls_itself(&mut self, id: FnId) -> Failed {
        let function = &self.program.functions[id];
        let what = if function.role == Role::Plain && !function.home.library {
            format!("`{}`", function.name)
        } else {
            "this".into()
        };
        self.fail(
            format!("{what} ends up calling itself, which nothing may"),
            "use a loop, or note the work in a variable and do it in a later tick",
        )
    }

    pub fn run_body(
        &mut self,
        id: FnId,
        key: crate::value::Key,
        arguments: Vec<Value>,
        test: Test,
    ) -> Outcome<Value> {
        let function = &self.program.functions[id];
        let is_own =
            |value: &&Value| value.kind() == function.home.kind || function.home.kind.is_none();
        let actor =
            arguments.iter().filter(is_own).find_map(Value::actor).filter(|_| self.takes_actor(id));
        let frame = Frame::new(function.home, key, function.span);
        self.push_frame(Frame { function: Some(id), role: function.role, actor, test, ..frame });
        let outcome = self.scoped(|this| this.bind_and_run(id, arguments));
        if outcome.is_err() {
            self.leave(Value::Poison);
        }
        self.leave(Value::Nothing);
        let returns = self.frames.pop().map(|frame| frame.returns).unwrap_or_default();
        let result = self.join(returns);
        outcome.map(|()| result)
    }

    fn bind_and_run(&mut self, id: FnId, arguments: Vec<Value>) -> Outcome<()> {
        let function = &self.program.functions[id];
        let mut arguments = arguments.into_iter();
        for (number, (&party, value)) in function.parties.iter().zip(&mut arguments).enumerate() {
            if number == 1 {
                self.bind("other", value.clone());
            }
            self.bind(party, value);
        }
        for (parameter, value) in function.parameters.iter().zip(arguments) {
            let written =
                parameter.ty.as_ref().map(|written| self.written_shape(written)).transpose()?;
            let changes = function.changed.contains(&parameter.name.text.as_str());
            match written {
                _ if changes && matches!(value, Value::Scalar(_)) => {
                    self.declare_local(&parameter.name, written, Some(value))?
                }
                Some(Shape::Scalar(Declared::Exactly(ty, limits), _)) => {
                    let fitted = self.as_caller(|this| {
                        this.scalar(value).and_then(|scalar| {
                            this.fitted(scalar, ty, limits, &parameter.name.text)
                        })
                    })?;
                    self.bind(&parameter.name.text, fitted.into());
                }
                _ => self.bind(&parameter.name.text, value),
            }
        }
        if let Some(Shape::Scalar(declared, _)) =
            function.result.map(|written| self.written_shape(written)).transpose()?
        {
            self.frame_mut().result = Some(declared);
        }
        match &function.body {
            Body::Statements(items) => {
                self.block(items.iter().copied(), function.role == Role::Plain)
            }
            Body::Value(expr) => self.give_back(Some(expr))?,
            Body::Arguments(arguments) => {
                let families = if function.name == "look" { LOOKS } else { &[] };
                let values: Outcome<_> = arguments
                    .iter()
                    .map(|argument| self.argument(&argument.value, families))
                    .collect();
                self.leave(values?);
            }
            Body::Assembly(_) => {}
        }
        Ok(())
    }

    /// Blames the call, rather than the function, for what goes wrong in `work`.
    fn as_caller<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let callee = self.frames.pop();
        let result = work(self);
        self.frames.extend(callee);
        result
    }
}

impl Shape {
    pub fn zero(&self) -> Value {
        match self {
            Self::Scalar(Declared::Exactly(ty, _), _) => Scalar::constant(*ty, 0).into(),
            Self::Scalar(_, first) => first.unwrap_or(Scalar::integer(0)).into(),
            Self::Array(length, element) => std::iter::repeat_n(element.zero(), *length).collect(),
            Self::Record(id, fields) => Value::Record(
                *id,
                Rc::new(fields.iter().map(|(name, shape)| (name.clone(), shape.zero())).collect()),
            ),
        }
    }
}

fn usage(name: &str, parameters: &[Parameter]) -> String {
    let words = parameters.iter().map(|parameter| match &parameter.label {
        Some(label) => format!("{} {}", label.text, parameter.name.text),
        None => parameter.name.text.clone(),
    });
    format!("it is `{name}({})`", words.collect::<Vec<_>>().join(", "))
}
