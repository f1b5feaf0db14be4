//! Time in code: `wait`, `freeze` and `go`.
//!
//! A scene waits by calling the engine's tick. An actor's script returns instead, and is entered
//! again just after the wait.

use msxc_ir::flow::Flow;
use msxc_ir::{
    Block, BlockId, Function, Global, Instruction, Mark, Op, Operand, Place, Table, Terminator,
};
use rustc_hash::FxHashMap;

use super::{Lowering, Outcome};
use crate::program::{Family, FnId, Role};
use crate::value::{Key, Scalar, Ty, Value};
use msxc_syntax::ast::{Expr, Wait};

/// Stands where a script waits, until the function is finished.
const WAIT: Op = Op::Mark(Mark::TickEnd);
const FINISHED: u8 = 255;

impl<'a> Lowering<'a> {
    /// Whether a scene, a script or a rule is running.
    pub fn context(&self) -> Role {
        self.frames
            .iter()
            .rev()
            .map(|frame| frame.role)
            .find(|&role| role != Role::Plain)
            .unwrap_or(Role::Rule)
    }

    /// What `wait` means depends on who calls, so a function that waits is compiled for each.
    pub fn waiting_context(&self, id: FnId) -> Option<Role> {
        self.facts.has(("waits", id)).then(|| self.context())
    }

    pub fn waits_in_script(&self, id: FnId) -> bool {
        self.waiting_context(id) == Some(Role::Script)
    }

    pub fn wait(&mut self, wait: &'a Wait) -> Outcome<()> {
        if self.folding {
            return Err(self.needs_running("wait"));
        }
        let Some(what) = &wait.what else { return self.pass_tick(wait.frozen) };
        let control = match wait.until {
            true => None,
            false => match self.value(what)? {
                control if self.type_name(&control) == "Control" => Some(control),
                count => {
                    let count = self.scalar(count)?;
                    if count.ty == Ty::Bool {
                        return Err(self.fail(
                            "`wait` takes a number of ticks or a button",
                            "for a condition, write `wait until ...`",
                        ));
                    }
                    return self.count_down(count, &[], &mut |this, _| this.pass_tick(wait.frozen));
                }
            },
        };
        let (head, again, done) = (self.code.loop_head(), self.code.label(), self.code.label());
        if let Some(control) = control {
            self.pass_tick(wait.frozen)?;
            let pressed = self.call_library("pressed", vec![control])?;
            self.test(pressed, [done, head], 0)?;
        } else {
            self.condition(what, done, again)?;
            self.code.enter(again);
            self.pass_tick(wait.frozen)?;
            self.code.goto(head);
        }
        self.code.enter(done);
        Ok(())
    }

    fn pass_tick(&mut self, frozen: bool) -> Outcome<()> {
        if frozen {
            return self.call_library("stand_still", Vec::new()).map(drop);
        }
        let waiting = self.frames.iter().rev().take_while(|frame| frame.role == Role::Plain);
        for id in waiting.filter_map(|frame| frame.function).collect::<Vec<_>>() {
            self.facts.raise(("waits", id));
        }
        match self.context() {
            Role::Scene => self.call_library("let_tick_pass", Vec::new()).map(drop),
            Role::Script => {
                self.code.builder.effect(WAIT);
                self.code.loop_head();
                Ok(())
            }
            Role::Rule | Role::Plain => {
                let hint = "`freeze` stops the whole game for a while; to let it go on, use `after`, a state or a scene";
                Err(self.fail("a rule cannot wait", hint))
            }
        }
    }

    pub fn go(&mut self, target: &'a Expr) -> Outcome<()> {
        let actor = self.frame().actor.map(Value::from);
        let states = actor
            .as_ref()
            .and_then(Value::kind)
            .map_or(&[][..], |kind| &self.program.kinds[kind].states);
        let is_own = |state: &Value| {
            states.iter().any(|&own| Value::symbol(Family::State, own.into()) == *state)
        };
        let named = |family| self.symbol_like(target, &Value::symbol(family, 0));
        let place = match named(Family::State).filter(is_own).or_else(|| named(Family::Scene)) {
            Some(symbol) => symbol,
            None => self.value(target)?,
        };
        match (self.type_name(&place), actor) {
            ("scene", _) => {
                self.call_library("go_to_scene", vec![place])?;
            }
            ("state", Some(actor)) if is_own(&place) || !place.is_constant() => {
                drop(self.call_library("go_to_state", vec![actor, place])?)
            }
            ("state", _) => {
                return Err(self.fail(
                    "this is the state of another actor",
                    "from outside, write `guard.state = walking`",
                ));
            }
            _ => return Err(self.mismatch("a scene or a state", &place)),
        }
        self.unwind();
        Ok(())
    }

    /// Writes a script as if waiting took no time. Its first instruction loads where it has got to.
    pub fn run_script(&mut self, id: FnId, key: Key, arguments: Vec<Value>) -> Outcome<Value> {
        let in_state = self.program.functions[id].home.state.is_some();
        let actor = self.scalar(arguments[0].clone())?;
        let points = self.call_library("script_points", vec![actor.into(), in_state.into()])?;
        let Value::Place(store, _) = points else { return Ok(Value::Poison) };
        let global = self.expose(store.leaves()[0]);
        let place = self.element(global, actor);
        self.code.builder.load(msxc_ir::Type::Byte, place);
        self.code.script = Some(actor);
        self.code.loop_head();
        self.run_body(id, key, arguments, None)?;
        self.code.builder.store(place, Operand::Byte(FINISHED));
        // Even one that loops for ever returns, at each wait.
        if !self.code.reachable() {
            let unused = self.code.builder.block();
            self.code.builder.switch_to(unused);
        }
        Ok(Value::Nothing)
    }

    /// Turns each wait into a return, and the entry into a jump to just after the last one.
    pub fn make_resumable(&mut self, function: &mut Function) {
        let entry = &function.blocks[Function::ENTRY];
        let Some(Instruction { op: Op::Load(point), results, .. }) =
            entry.instructions.last().cloned()
        else {
            return;
        };
        let mut cases = entry.terminator.edges().to_vec();
        for block in function.blocks.values_mut() {
            if let Some(wait) = block.instructions.last_mut().filter(|last| last.op == WAIT) {
                wait.op = Op::Store(point, Operand::Byte(cases.len() as u8));
                cases.extend_from_slice(block.terminator.edges());
                block.terminator = Terminator::Return(Vec::new());
            }
        }
        if cases.len() > FINISHED.into() {
            self.fail_at(
                function.span,
                "this script waits in more than 254 places",
                "use loops, or split it into states",
            );
        }
        cases.push(
            function
                .blocks
                .push(Block { terminator: Terminator::Return(Vec::new()), ..Block::default() })
                .into(),
        );
        function.blocks[Function::ENTRY].terminator = Terminator::Switch(results[0].into(), cases);
        self.keep_across_waits(function, point);
    }

    /// Gives each actor its own copy of the values that a wait now parts from their uses.
    fn keep_across_waits(&mut self, function: &mut Function, point: Place) {
        let flow = Flow::of(function);
        let mut homes =
            Table::<msxc_ir::Value, BlockId>::filled(Function::ENTRY, function.types.len());
        for (id, block) in function.blocks.iter() {
            let results = block.instructions.iter().flat_map(|instruction| &instruction.results);
            block.parameters.iter().chain(results).for_each(|&value| homes[value] = id);
        }
        let actors = point.global().map_or(1, |global| self.module.globals[global].length);
        let mut kept: FxHashMap<msxc_ir::Value, Place> = FxHashMap::default();
        let Function { blocks, types, name, span, .. } = function;
        for (id, block) in blocks.iter_mut() {
            let mut loads = Vec::new();
            block.each_operand_mut(|operand| {
                let Some(value) =
                    operand.as_value().filter(|&value| !flow.dominates(homes[value], id))
                else {
                    return;
                };
                let place = *kept.entry(value).or_insert_with(|| {
                    let global = Global {
                        span: *span,
                        ..Global::ram(format!("{name}_local"), types[value], actors)
                    };
                    Place::element(self.module.globals.push(global), point.operand())
                });
                let copy = types.push(types[value]);
                loads.push(Instruction { op: Op::Load(place), results: vec![copy], span: *span });
                *operand = copy.into();
            });
            block.instructions.splice(0..0, loads);
        }
        for block in blocks.values_mut() {
            let results = block.instructions.iter().flat_map(|instruction| &instruction.results);
            let defined = block
                .parameters
                .iter()
                .chain(results)
                .filter_map(|value| Some((*value, *kept.get(value)?)));
            let stores: Vec<_> = defined
                .map(|(value, place)| Instruction {
                    op: Op::Store(place, value.into()),
                    results: Vec::new(),
                    span: *span,
                })
                .collect();
            block.instructions.extend(stores);
        }
    }
}

impl Value {
    pub fn actor(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(actor @ Scalar { ty: Ty::Actor(_), .. }) => Some(actor),
            _ => None,
        }
    }
}
