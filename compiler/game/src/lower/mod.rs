//! A staged evaluator. It works out all that it can while compiling, and writes IR for the rest.
//!
//! The engine is library code that it specialises to the game's kinds, rules and ranges.

mod actors;
mod aggregate;
mod answers;
mod assembly;
mod call;
mod condition;
mod describe;
mod expression;
mod facts;
mod flow;
mod instance;
mod intrinsics;
mod knowledge;
mod loops;
mod memory;
mod names;
mod notes;
mod number;
mod reflection;
mod script;
mod statement;
mod tables;
mod types;
mod variables;
mod world;

use msxc_ir::{FunctionId, GlobalId, Module, Routines};
use msxc_source::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::program::{Home, Program, Role};
use crate::value::{Key, Range, Scalar, Ty, Value};
use crate::world::World;
use answers::Answer;
use facts::Facts;
use flow::Code;
use instance::Instance;
use msxc_syntax::ast::Item;
use names::Frame;

/// Statements and operations that one round may evaluate.
const MOST_STEPS: u32 = 5_000_000;
const MOST_ROUNDS: u32 = 200;
const MOST_ERRORS: usize = 100;
const NARROWINGS: u32 = 3;

/// Something has been reported.
#[derive(Clone, Copy, Debug)]
pub struct Failed;
pub type Outcome<T> = Result<T, Failed>;

/// One round over the whole program.
pub struct Lowering<'a> {
    pub program: &'a Program<'a>,
    pub world: &'a World<'a>,
    routines: &'a Routines,
    pub facts: Facts,
    pub module: Module,
    pub diagnostics: Diagnostics,
    code: Code,
    written: Vec<(FunctionId, Code)>,
    frames: Vec<Frame<'a>>,
    globals: FxHashMap<Key, GlobalId>,
    /// `None` while one is being worked out.
    instances: FxHashMap<Key, Option<Instance>>,
    memos: FxHashMap<Key, Option<Outcome<Value>>>,
    answers: FxHashMap<Key, Answer>,
    /// Counts whatever keeps the work of a call from being remembered as an answer.
    dealings: u32,
    /// The first value of each variable, which stands in until it is given one.
    seeds: FxHashMap<Key, (Ty, Range)>,
    /// Whether the compiler is running the code itself.
    folding: bool,
    folded: FxHashMap<Key, Vec<Scalar>>,
    ram_is_clear: bool,
    /// The picture whose body is being run.
    canvas: Option<msxc_assets::Picture>,
    /// The variable that the current assignment works out from itself.
    counting: Option<Key>,
    reads: u32,
    reads_before_statement: u32,
    steps: u32,
}

pub fn lower<'a>(
    program: &'a Program<'a>,
    world: &'a World<'a>,
    routines: &'a Routines,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let (mut facts, mut narrowings) = (Facts::default(), 0);
    loop {
        facts.changed = facts.round == 0;
        facts.locals.clear();
        let mut round = Lowering::new(program, world, routines, facts);
        round.whole_program();
        let settled = !round.facts.changed && (narrowings == NARROWINGS || !round.facts.narrow());
        narrowings += u32::from(!round.facts.changed);
        if round.facts.round == MOST_ROUNDS {
            round.diagnostics.push(
                Diagnostic::error(Span::NONE, "the types of this game's variables do not settle")
                    .hint("write some of them: `var n: int`"),
            );
        }
        if settled || round.steps > MOST_STEPS || round.facts.round == MOST_ROUNDS {
            return round.finish(diagnostics);
        }
        facts = round.facts;
        if facts.changed {
            facts.narrow_early();
        }
        facts.round += 1;
    }
}

impl<'a> Lowering<'a> {
    fn new(
        program: &'a Program<'a>,
        world: &'a World<'a>,
        routines: &'a Routines,
        facts: Facts,
    ) -> Self {
        Self {
            program,
            world,
            routines,
            facts,
            module: Module::default(),
            diagnostics: Diagnostics::default(),
            code: Code::new("main", &[], 0),
            written: Vec::new(),
            frames: vec![Frame::new(
                Home { library: true, ..Home::default() },
                Key::default(),
                Span::NONE,
            )],
            globals: FxHashMap::default(),
            instances: FxHashMap::default(),
            memos: FxHashMap::default(),
            answers: FxHashMap::default(),
            dealings: 0,
            seeds: FxHashMap::default(),
            folding: false,
            folded: FxHashMap::default(),
            ram_is_clear: false,
            canvas: None,
            counting: None,
            reads: 0,
            reads_before_statement: 0,
            steps: 0,
        }
    }

    fn whole_program(&mut self) {
        // Failures are in the diagnostics.
        self.call_library("main", Vec::new()).ok();
        self.visit_declarations();
        self.finish_world();
    }

    fn finish(mut self, diagnostics: &mut Diagnostics) -> Option<Module> {
        if !self.diagnostics.has_errors() {
            self.write_notes();
            self.warn_of_unused();
            self.finish_functions();
        }
        let failed = self.diagnostics.has_errors();
        self.diagnostics.0.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics.0.append(&mut self.diagnostics.0);
        (!failed).then_some(self.module)
    }

    /// The game's line that is being compiled, or else the library's.
    pub fn place(&self) -> Span {
        self.frames.iter().rev().find_map(Frame::blamed).unwrap_or(self.frame().span)
    }

    /// Reports a mistake at the game's line. An empty hint is left out.
    pub fn fail(&mut self, message: impl Into<String>, hint: &str) -> Failed {
        self.fail_at(self.place(), message, hint)
    }

    pub fn fail_at(&mut self, span: Span, message: impl Into<String>, hint: &str) -> Failed {
        self.dealings += 1;
        if self.diagnostics.0.iter().all(|known| known.span != span) {
            let error = Diagnostic::error(span, message);
            self.diagnostics.push(if hint.is_empty() { error } else { error.hint(hint) });
        }
        if self.diagnostics.0.len() >= MOST_ERRORS {
            // With no steps left, nothing more is looked at.
            self.steps = self.steps.max(MOST_STEPS + 1);
        }
        Failed
    }

    fn needs_running(&mut self, name: &str) -> Failed {
        let message =
            format!("this must be a constant, but `{name}` is known only as the game runs");
        self.fail(message, "")
    }

    /// Whether overflows and bad indices are the game's to answer for.
    fn checks(&self) -> bool {
        !self.frame().home.library && !self.frame().wrapping
    }

    /// Evaluates something written at `span`.
    fn within_expression<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(self.out_of_steps());
        }
        let frame = self.frame_mut();
        let outer = std::mem::replace(&mut frame.span, span);
        let line = frame.line().unwrap_or(span);
        let outer_line = std::mem::replace(&mut self.code.builder.span, line);
        let outcome = stacker::maybe_grow(128 << 10, 4 << 20, || work(self));
        (self.frame_mut().span, self.code.builder.span) = (outer, outer_line);
        outcome
    }

    #[cold]
    fn out_of_steps(&mut self) -> Failed {
        if self.steps == MOST_STEPS + 1 {
            self.diagnostics.0.clear();
            self.fail(
                "the compiler has run five million steps and is still not done",
                "does a loop in a constant never end?",
            );
        }
        Failed
    }

    /// Evaluates in a frame of its own, and throws away any code that this writes.
    fn aside<T>(
        &mut self,
        frame: Frame<'a>,
        folding: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let code = std::mem::replace(&mut self.code, Code::new("", &[], self.frames.len()));
        let outer =
            (std::mem::replace(&mut self.folding, folding), self.counting.take(), self.reads);
        self.frames.push(frame);
        let result = work(self);
        self.frames.pop();
        (self.code, (self.folding, self.counting, self.reads)) = (code, outer);
        result
    }

    /// Runs a game's statements in the compiler.
    pub fn fold_block(&mut self, items: &'a [Item]) {
        let frame =
            Frame::new(Home::default(), Key::of(items.first().map(|item| item.span)), Span::NONE);
        self.aside(Frame { role: Role::Rule, ..frame }, true, |this| this.block(items, false));
    }

    /// Works something out once in a round. `name` is for the report if it needs itself.
    fn memo(
        &mut self,
        key: Key,
        name: &str,
        work: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        match self.memos.get(&key) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return Err(self.fail(format!("`{name}` is worked out from itself"), "")),
            None => self.memos.insert(key, None),
        };
        let outcome = work(self);
        self.memos.insert(key, Some(outcome.clone()));
        outcome
    }
}
