//! Gives statements their types and turns them into the actions of a [`Graph`].

mod builtins;
mod console;
mod control;
mod cost;
mod devices;
mod entries;
mod expressions;
mod variables;

use msxc_ir::{Id, Table};
use msxc_source::{Diagnostic, Diagnostics, Files};
use rustc_hash::FxHashMap;

use crate::data::Data;
use crate::expr::{ArrayId, Expr, VariableId, call};
use crate::fault::Fault;
use crate::flow::{Flow, SiteId, Step, StepId, Task, TypesId};
use crate::graph::{Action, Graph, Node, NodeId, Subroutine};
use crate::runtime::Gives;
use crate::syntax::ast::{Kind, Name, Statement as S};

/// A statement that is sure to fail stops being translated there.
type Attempt<T = ()> = Result<T, Fault>;

#[derive(Clone)]
struct Typed {
    expr: Expr,
    kind: Kind,
}

struct Translator<'a> {
    flow: &'a Flow<'a>,
    files: &'a dyn Files,
    diagnostics: &'a mut Diagnostics,
    graph: Graph,
    site: SiteId,
    /// The empty node that the next action goes in.
    open: NodeId,
    /// The interpreter's time for the current step so far.
    cost: u32,
    variables: FxHashMap<String, VariableId>,
    /// The listing's own variables, in the order the interpreter would search them.
    search_order: Vec<Name>,
    arrays: Vec<(Name, usize, ArrayId)>,
    erasures: Vec<(NodeId, Name)>,
    /// How many temporary variables the current step has taken.
    temporaries: u32,
    /// Parts of the current step run ahead of the rest, so whatever acts must run in its turn.
    in_turn: bool,
    keeps_strings: bool,
    /// The arguments of each `FN` that is being expanded.
    scopes: Vec<Vec<(Name, Typed)>>,
    /// The size of the current step, with its `FN` calls expanded.
    size: u32,
    /// How many sites that `RESUME` can go back to have been numbered.
    resumable_sites: i32,
    resume_tables: [Option<NodeId>; 2],
}

pub fn translate(
    flow: &Flow,
    data: Data,
    files: &dyn Files,
    diagnostics: &mut Diagnostics,
) -> Graph {
    // Site `n` starts at node `n`.
    let nodes = Table::filled(Node::default(), flow.sites.len());
    let subroutines = flow.subroutines.values().map(|subroutine| {
        let step = &flow.steps.all[flow.sites[subroutine.entry].step];
        let serves_traps = matches!(step.task, Task::Dispatch);
        let name = if serves_traps { "traps".into() } else { format!("gosub_{}", step.line) };
        Subroutine { entry: NodeId(subroutine.entry.0), name, serves_traps }
    });
    let mut translator = Translator {
        flow,
        files,
        diagnostics,
        graph: Graph { nodes, subroutines: subroutines.collect(), data, ..Graph::default() },
        site: SiteId::default(),
        open: NodeId::default(),
        cost: 0,
        variables: FxHashMap::default(),
        search_order: Vec::new(),
        arrays: Vec::new(),
        erasures: Vec::new(),
        temporaries: 0,
        in_turn: false,
        keeps_strings: false,
        scopes: Vec::new(),
        size: 0,
        resumable_sites: 0,
        resume_tables: [None; 2],
    };
    flow.sites.ids().for_each(|site| translator.step(site));
    translator.recovery();
    translator.macro_fetch();
    translator.finish_erasures();
    translator.graph.bypass_skips();
    translator.graph
}

impl<'a> Translator<'a> {
    fn here(&self) -> &'a Step<'a> {
        &self.flow.steps.all[self.flow.sites[self.site].step]
    }

    fn types(&self) -> TypesId {
        self.flow.sites[self.site].types
    }

    fn begin(&mut self, site: SiteId, open: NodeId) {
        (self.site, self.open) = (site, open);
        (self.cost, self.temporaries, self.size) = (0, 0, 0);
        (self.in_turn, self.keeps_strings) = (false, false);
        self.scopes.clear();
    }

    fn step(&mut self, site: SiteId) {
        let entry = NodeId::new(site.index());
        self.begin(site, entry);
        let (id, step) = (self.flow.sites[site].step, self.here());
        self.act(Action::Skip);
        if self.flow.steps.lines.get(&step.line) == Some(&id) {
            self.cost += cost::NEW_LINE;
        }
        match step.task {
            Task::Statement(part) => {
                self.cost += cost::STATEMENT + cost::statement(&part.statement);
                self.in_turn = expressions::runs_ahead(part);
                self.note_for_resume();
                match self.statement(&part.statement) {
                    Ok(()) => self.jump(self.node_at(id.next(), self.flow.types_after(site))),
                    Err(fault) => self.stop_at_mistake(fault),
                }
            }
            Task::Pause { felt } => {
                self.graph.nodes[entry].felt = felt;
                self.pause();
            }
            Task::End => self.end_of_listing(),
            Task::Dispatch => self.dispatch(),
        }
        self.graph.nodes[entry].cost = if step.paced { self.cost } else { 0 };
    }

    fn stop_at_mistake(&mut self, fault: Fault) {
        let warning = match fault {
            Fault::TypeMismatch => Some("type mismatch: a number and a string are mixed here"),
            Fault::UndefinedFunction => Some("this calls an FN that no DEF FN has defined"),
            Fault::Overflow => Some("a number here is too large"),
            Fault::Syntax => Some("this has the wrong arguments"),
            Fault::OutOfMemory => Some("this FN calls itself, or this array is too large"),
            _ => None,
        };
        if let Some(message) = warning {
            let hint = "the program stops with an error if it gets here";
            self.report(Diagnostic::warning(self.here().span, message).hint(hint));
        }
        self.fail(fault);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.0.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn statement(&mut self, statement: &'a S) -> Attempt {
        match statement {
            S::Remark(_) | S::Data(_) | S::Turbo(_) => {}
            S::Fail(fault) => self.fail(*fault),
            S::Refused(what, why) => self.refuse(what, why),
            S::If(condition) => self.test(condition)?,
            S::Else => self.go_to(self.here().otherwise),
            S::Goto(line) => self.go_to(self.line(*line)?),
            S::Gosub(line) => self.gosub(self.line(*line)?),
            S::Return(line) => self.leave(line.map(|line| self.line(line)).transpose()?),
            S::On { selector, calls, lines } => self.on(selector, *calls, lines)?,
            S::For { counter, start, limit, step } => {
                self.open_loop(*counter, start, limit, step.as_ref())?;
            }
            S::Next(counter) => self.close_loop(*counter),
            S::Run(line) => self.run(*line)?,
            S::OnError(line) => self.on_error(*line)?,
            S::Resume(resume) => self.resume(*resume)?,
            S::OnTrap { trap, period, lines } => self.on_trap(*trap, period.as_ref(), lines)?,
            S::SwitchTrap { trap, index, switch } => {
                self.switch_trap(*trap, index.as_ref(), *switch)?;
            }
            S::Let(target, value) => {
                let (target, value) = (self.target(target)?, self.value(value)?);
                self.store(target, value)?;
            }
            S::Replace { target, start, length, value } => {
                self.replace(target, start, length.as_ref(), value)?;
            }
            S::Swap(first, second) => self.swap(first, second)?,
            S::Dim(arrays) => arrays.iter().try_for_each(|array| self.dim(array))?,
            S::Erase(names) => names.iter().for_each(|&name| self.erase(name)),
            S::DefType(..) => self.note_types(),
            S::DefFn(definition) => self.define(definition),
            S::DefUsr(index, address) => self.define_usr(*index, address)?,
            S::Read(targets) => targets.iter().try_for_each(|target| self.read(target))?,
            S::Restore(line) => self.restore(*line)?,
            S::Print { file, items } => self.print(file.as_ref(), items)?,
            S::Input { prompt, targets } => self.input(prompt.as_deref(), targets)?,
            S::LineInput { prompt, target } => self.line_input(prompt.as_deref(), target)?,
            S::Open { name, mode, file } => self.open_file(name, *mode, file)?,
            S::Bload { name, destination, offset } => {
                self.bload(name, *destination, offset.as_ref())?;
            }
            S::Command(keyword, arguments) => self.command(*keyword, arguments)?,
            S::Switch(device, switch) => self.switch(*device, *switch),
            S::Plot(keyword, at, arguments) => self.plot(*keyword, at, arguments)?,
            S::Line { from, to, colour, shape } => {
                self.draw_line(from.as_ref(), to, colour.as_ref(), *shape)?;
            }
            S::PutSprite { plane, position, looks } => {
                self.put_sprite(plane, position.as_ref(), looks)?;
            }
        }
        Ok(())
    }

    fn node(&mut self) -> NodeId {
        self.graph.nodes.push(Node::default())
    }

    /// Where a step starts, unless it can never be reached with these types.
    fn node_at(&self, step: StepId, types: TypesId) -> Option<NodeId> {
        self.flow.site(step, types).map(|site| NodeId::new(site.index()))
    }

    /// Fills the open node. What is written next is unreachable until `open` is set.
    fn close(&mut self, action: Action, next: Vec<NodeId>) {
        let step = self.here();
        self.graph.nodes[self.open] = Node {
            caught: self.flow.sites[self.site].catches_errors() && !matches!(action, Action::Skip),
            action,
            next,
            line: step.line,
            span: step.span,
            paced: step.paced,
            keeps_strings: self.keeps_strings,
            ..Node::default()
        };
        self.open = self.node();
    }

    fn act(&mut self, action: Action) {
        let (node, unused) = (self.open, NodeId::new(self.graph.nodes.len()));
        self.close(action, Vec::new());
        self.graph.nodes[node].next.push(unused);
    }

    fn jump(&mut self, to: impl Into<Option<NodeId>>) {
        self.close(Action::Skip, to.into().into_iter().collect());
    }

    fn set(&mut self, target: impl Into<Expr>, value: impl Into<Expr>) {
        self.act(Action::Assign(target.into(), value.into()));
    }

    fn run_routine<const N: usize>(&mut self, routine: &'static str, arguments: [Expr; N]) {
        self.act(Action::Do(call(routine, Gives::Nothing, arguments)));
    }

    fn halt<const N: usize>(&mut self, routine: &'static str, arguments: [Expr; N]) {
        self.close(Action::Do(call(routine, Gives::Nothing, arguments)), Vec::new());
    }

    fn fail(&mut self, fault: Fault) {
        self.halt("basic_error", [(fault as i32).into()]);
    }

    fn refuse(&mut self, what: &str, why: &'static str) {
        self.graph.refusals.insert(self.open, (what.into(), why));
        self.fail(Fault::IllegalFunctionCall);
    }

    /// Leaves for `to` if the condition holds, and goes on writing the other case.
    fn jump_if(&mut self, condition: Expr, to: NodeId) {
        let onward = self.node();
        self.close(Action::Branch(condition), vec![to, onward]);
        self.open = onward;
    }

    fn unless(&mut self, condition: Expr, body: impl FnOnce(&mut Self)) {
        let after = self.node();
        self.jump_if(condition, after);
        body(self);
        self.jump(after);
        self.open = after;
    }

    fn require(&mut self, condition: Expr, fault: Fault) {
        self.unless(condition, |translator| translator.fail(fault));
    }

    /// Writes a path of its own, and gives its first node.
    fn aside(&mut self, body: impl FnOnce(&mut Self)) -> NodeId {
        let start = self.node();
        let open = std::mem::replace(&mut self.open, start);
        body(self);
        self.open = open;
        start
    }
}
