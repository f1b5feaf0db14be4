//! Turns the graph into IR.

mod conditions;
mod control;
mod devices;
mod estimates;
mod integers;
mod numbers;
mod places;
mod quotients;
mod reserve;
mod storage;
mod strings;

use std::collections::BTreeMap;

use msxc_ir::{
    BlockId, Builder, Callee, Contents, FunctionId, Global, GlobalId, Inlining, Module, Operand,
    Place, Routines, Storage, Table, Type,
};
use msxc_source::Diagnostic;

use crate::calls::{self, Changes};
use crate::data::Packed;
use crate::expr::{Expr, Op};
use crate::fault::Fault;
use crate::flow::SubroutineId;
use crate::graph::{Action, Graph, Node, NodeId};
use crate::runtime::{self, System};
use crate::speed::Speed;
use control::Body;
use storage::Homes;

/// Entries in the run-time stack of loops and calls, without and with recursion.
const SHALLOW_STACK: i32 = 64;
const DEEP_STACK: i32 = 700;

struct Lowerer<'a> {
    graph: &'a Graph,
    routines: &'a Routines,
    module: Module,
    homes: Homes,
    changes: Changes,
    /// How many ways lead to each node.
    entrances: Table<NodeId, usize>,
    functions: BTreeMap<SubroutineId, (FunctionId, calls::Function)>,
    clear: Option<FunctionId>,
    data: Option<(GlobalId, Packed)>,
    constants: BTreeMap<(Vec<u8>, bool), GlobalId>,
    named: BTreeMap<String, GlobalId>,

    code: Builder,
    body: Body,
    node: &'a Node,
    /// What `basic_line` is known to hold.
    line_noted: Option<u16>,
    /// The current node has made way for its temporary strings.
    strings_begun: bool,
    /// How many numbers are being kept aside.
    numbers_held: usize,
}

pub fn lower(graph: &Graph, speed: Speed, routines: &Routines) -> Result<Module, Diagnostic> {
    let order = graph.order();
    let actions = || order.iter().map(|&id| &graph.nodes[id].action);
    let mut module = Module { reserved: reserve::reserved(graph, &order), ..Module::default() };
    let mut entrances: Table<NodeId, _> =
        graph.predecessors(&order).values().map(Vec::len).collect();
    let entries = graph.subroutines.values().map(|subroutine| subroutine.entry);
    entries.chain(graph.recovery).for_each(|entry| entrances[entry] += 1);
    let mut lowerer = Lowerer {
        graph,
        routines,
        homes: Homes::allot(graph, &order, &mut module),
        module,
        changes: Changes::of(graph),
        entrances,
        functions: BTreeMap::new(),
        clear: None,
        data: None,
        constants: BTreeMap::new(),
        named: BTreeMap::new(),
        code: Builder::new("", &[], &[]),
        body: Body::default(),
        node: &graph.nodes[graph.start()],
        line_noted: None,
        strings_begun: false,
        numbers_held: 0,
    };
    let uses =
        |wanted: fn(&Op) -> bool| actions().flat_map(Action::parts).any(|part| wanted(&part.op));
    let reads_text = uses(|op| matches!(op, Op::Call("data_text", _)));
    lowerer.pack_data(uses(|op| *op == Op::Datum), reads_text);
    if actions().any(|action| matches!(action, Action::Clear)) {
        lowerer.clear = Some(lowerer.module.functions.push(Builder::new("", &[], &[]).finish()));
    }
    for (id, function) in calls::functions(graph) {
        lowerer.subroutine(id, function);
    }
    let recovery = graph.recovery.filter(|_| order.iter().any(|&id| graph.nodes[id].caught));
    lowerer.program(recovery)?;
    if let Some(fetch) = order.iter().find_map(|&id| graph.fetch_from(id)) {
        lowerer.macro_fetch(fetch);
    }
    lowerer.clear_function();

    let peeks = uses(|op| match op {
        Op::Call(routine, _) => routine.starts_with("usr_"),
        _ => matches!(op, Op::Peek | Op::Poke),
    });
    let settings = [
        ("basic_speed", speed as i32),
        ("basic_peeks", peeks.into()),
        ("basic_handles_errors", recovery.is_some().into()),
        ("data_has_text", reads_text.into()),
    ];
    Ok(lowerer.finish(&settings, speed))
}

impl Lowerer<'_> {
    fn finish(mut self, settings: &[(&str, i32)], speed: Speed) -> Module {
        let mut settings = settings.to_vec();
        if self.has_called(|name| name.starts_with("control_") || name.starts_with("loop_")) {
            let depth = if self.changes.recurses { DEEP_STACK } else { SHALLOW_STACK };
            settings.push(("control_depth", depth));
        }
        if self.uses_heap() || self.has_called(|name| name == "basic_paint") {
            settings.push(("heap_needed", self.homes.heap_needed));
        }
        self.module
            .constants
            .extend(settings.into_iter().map(|(name, value)| (name.into(), value)));
        self.module.notes.summary.push(speed.summary().into());
        self.module
    }

    fn has_called(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.module.routines.values().any(|routine| is_wanted(&routine.name))
    }

    fn uses_heap(&self) -> bool {
        self.has_called(|name| matches!(name, "string_begin" | "string_store" | "array_create"))
    }

    fn pack_data(&mut self, reads_numbers: bool, reads_text: bool) {
        if reads_numbers || reads_text {
            let packed = self.graph.data.pack(reads_numbers, reads_text);
            let global =
                Global { far: true, ..Global::rom("DATA", Type::Byte, packed.bytes.clone()) };
            self.data = Some((self.module.globals.push(global), packed));
        }
    }

    fn restore(&mut self, line: u16) {
        if let Some((global, packed)) = &self.data {
            let offset = Operand::Word(packed.offset_of(line) as u16);
            self.run("data_restore", &[Operand::Address(*global, 0), offset]);
        }
    }

    fn macro_fetch(&mut self, entry: NodeId) {
        let names = self.graph.macro_names.iter();
        let counted = names.flat_map(|name| [name.len() as u8].into_iter().chain(name.clone()));
        let names = Global::rom("macro_names", Type::Byte, counted.chain([0]).collect());
        self.module.globals.push(Global { exported: true, ..names });
        self.start_function("macro_fetch", &[], &[]);
        self.code.function.exported = true;
        self.body.keeps_line = true;
        self.go_to(entry);
        self.lower_pending();
        self.finish_function();
    }

    /// What `CLEAR` and `RUN` call. It comes last, when it is known what the program uses.
    fn clear_function(&mut self) {
        let Some(id) = self.clear else { return };
        self.start_function("clear", &[], &[]);
        self.code.function.inlining = Inlining::Never;
        for global in self.homes.cleared.clone() {
            self.zero(global);
        }
        if self.uses_heap() {
            self.run("heap_reset", &[]);
        }
        if self.has_called(|name| {
            name.starts_with("random_") || matches!(name, "number_rnd" | "number_random")
        }) {
            self.run("random_reset", &[]);
        }
        self.restore(0);
        self.run("basic_reset", &[]);
        self.code.ret(&[]);
        self.module.functions[id] = self.take_code().finish();
    }

    fn start_function(&mut self, name: &str, parameters: &[Type], results: &[Type]) {
        self.code = Builder::new(name, parameters, results);
        self.body = Body::default();
        self.line_noted = None;
    }

    fn take_code(&mut self) -> Builder {
        std::mem::replace(&mut self.code, Builder::new("", &[], &[]))
    }

    fn finish_function(&mut self) -> FunctionId {
        let function = self.take_code().finish();
        self.module.functions.push(function)
    }

    /// Calls one of the runtime's routines.
    fn run(&mut self, name: &str, arguments: &[Operand]) -> Vec<Operand> {
        let routine = &self.routines[name];
        let id = self.module.routine(routine);
        let results = self.code.call(Callee::Routine(id), arguments, &routine.results);
        if !routine.returns {
            self.code.unreachable();
        }
        results
    }

    fn ask(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        self.run(name, arguments)[0]
    }

    /// Lets the runtime know which line to blame for an error.
    fn note_line(&mut self) {
        if !self.body.keeps_line && self.line_noted.replace(self.node.line) != Some(self.node.line)
        {
            let line = self.system(runtime::LINE);
            self.code.store(line, Operand::Word(self.node.line));
        }
    }

    fn note_line_for(&mut self, expr: &Expr) {
        if expr.may_fail() {
            self.note_line();
        }
    }

    /// Writes a block that is seldom entered, and goes back to the current one.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> BlockId {
        let (current, line_noted) = (self.code.current(), self.line_noted);
        let block = self.code.cold_block();
        self.code.switch_to(block);
        write(self);
        let back = current.unwrap_or_else(|| self.code.block());
        self.code.switch_to(back);
        self.line_noted = line_noted;
        block
    }

    /// The block that raises an error in the current line.
    fn failure(&mut self, fault: Fault) -> BlockId {
        let key = (fault, self.node.line);
        if let Some(&block) = self.body.failures.get(&key) {
            return block;
        }
        let block = self.aside(|lowerer| lowerer.fail(Operand::Byte(fault as u8)));
        self.body.failures.insert(key, block);
        block
    }

    fn line_to_blame(&mut self) -> Operand {
        if !self.body.keeps_line {
            return Operand::Word(self.node.line);
        }
        let noted = self.system(runtime::LINE);
        self.code.load(Type::Word, noted)
    }

    fn fail(&mut self, code: Operand) {
        let line = self.line_to_blame();
        let is = |fault: Fault| code == Operand::Byte(fault as u8);
        match () {
            () if is(Fault::Overflow) => self.run("overflow_at", &[line]),
            () if is(Fault::Subscript) => self.run("subscript_at", &[line]),
            () if is(Fault::IllegalFunctionCall) => self.run("illegal_call_at", &[line]),
            () => self.run("error_at", &[line, code]),
        };
    }

    /// The global of this name, which is made on first use.
    fn global(&mut self, name: &str, make: impl FnOnce(&str) -> Global) -> GlobalId {
        *self.named.entry(name.into()).or_insert_with(|| self.module.globals.push(make(name)))
    }

    fn system(&mut self, system: &System) -> Place {
        Place::scalar(self.global(system.name, |name| Global {
            volatile: system.volatile,
            ..Global::new(name, system.ty, 1, Storage::Runtime)
        }))
    }

    /// Bytes in ROM. If `points_at_itself`, the word at offset 1 is counted from their start.
    fn constant(&mut self, what: &str, bytes: Vec<u8>, points_at_itself: bool) -> GlobalId {
        let name = format!("{what}_{}", self.constants.len());
        let globals = &mut self.module.globals;
        *self.constants.entry((bytes, points_at_itself)).or_insert_with_key(|(bytes, _)| {
            let id = globals.push(Global::rom(name, Type::Byte, bytes.clone()));
            let addresses = points_at_itself.then_some((1, id)).into_iter().collect();
            globals[id].storage = Storage::Rom(Contents { bytes: bytes.clone(), addresses });
            id
        })
    }
}
