//! Instruction selection and register allocation: IR in, Z80 sections out.

mod coalesce;
mod code;
mod convention;
mod cost;
mod data;
mod debug;
mod finish;
mod frames;
mod frequency;
mod homes;
mod liveness;
mod lower;
mod names;
mod observations;
mod prune;
mod ranges;
mod schedule;
mod search;
mod share;
mod steps;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use msxc_ir::{Function, FunctionId, GlobalId, Module, Table, Type};
use msxc_source::Sources;
use msxc_z80::{Kind, RegSet, Section, Signature, Symbol};
use rayon::prelude::*;

pub use debug::{Check, DebugInfo, GlobalLayout, Machine, Note};

use code::Blocks;
use data::Placement;
use finish::{Finished, Listing, Pages};
use frames::Frame;
use frequency::{Frequencies, Ranking};
use names::Names;
use ranges::Ranges;
use search::Rationing;
use steps::Action;

/// The runtime's routines, by name.
pub type Signatures = BTreeMap<String, Signature>;

pub struct Generated {
    pub sections: Vec<Section>,
    /// Variables that must start on successive pages.
    pub page_runs: Vec<Vec<Symbol>>,
    pub debug: DebugInfo,
}

/// What every function is compiled against.
struct Program<'a> {
    module: &'a Module,
    signatures: &'a Signatures,
    placements: Table<GlobalId, Placement>,
    labels: Table<FunctionId, Symbol>,
    /// Known for the functions compiled so far, which include every callee.
    clobbers: Table<FunctionId, OnceLock<RegSet>>,
}

impl Program<'_> {
    fn compiled(&self, function: FunctionId) -> (Symbol, RegSet) {
        (self.labels[function].clone(), *self.clobbers[function].get().expect("callees come first"))
    }
}

/// `spare_ram` is how many bytes may be left empty so that busy arrays start on a page.
pub fn generate(
    module: &Module,
    signatures: &Signatures,
    sources: &Sources,
    spare_ram: u32,
) -> Generated {
    let order = module.callees_first();
    let frequencies = frequency::estimate(module, &order);
    let rationing = Rationing::of(&Ranking::of(module, &frequencies));
    let mut names = Names::default();
    let placements = data::place(module, &frequencies, &mut names, spare_ram);
    let label =
        |f: &Function| if f.exported { f.name.as_str().into() } else { names.fresh(&f.name) };
    let labels = module.functions.values().map(label).collect();
    let clobbers = Table::filled(OnceLock::new(), module.functions.len());
    let program = Program { module, signatures, placements, labels, clobbers };
    let mut listing = Listing::new(sources);
    let mut compiled = Table::<FunctionId, _>::filled(OnceLock::new(), module.functions.len());
    schedule::callees_first(module, &order, &|id| {
        let (blocks, _) =
            compiled[id].get_or_init(|| compile(&program, id, &frequencies[id], &rationing));
        program.clobbers[id].get_or_init(|| finish::clobbers(blocks));
    });
    let mut frames = Table::filled(Frame::default(), module.functions.len());
    let mut functions = Vec::new();
    for &id in &order {
        let (blocks, frame) = compiled[id].take().expect("each is compiled");
        frames[id] = frame;
        functions.push(blocks);
    }
    let pages = Pages::choose(&mut functions, &data::whole_pages(module, &program.placements));
    let mut finished: Vec<_> =
        functions.into_par_iter().map(|blocks| finish::finish(blocks, &pages)).collect();
    let blocks = finished.iter_mut().flat_map(|function| function.blocks.values_mut());
    let shared = share::share(&mut blocks.collect::<Vec<_>>());
    let write = |(&id, function): (&FunctionId, &Finished)| {
        let label = &program.labels[id];
        Section::new(label.clone(), Kind::Code, listing.function(function, label))
    };
    let mut sections: Vec<_> = order.iter().zip(&finished).map(write).chain(shared).collect();
    sections.extend(data::sections(module, &program.placements));
    sections.extend(frames::section(module, &order, frames));
    sections.extend(overflow_area(module));
    let describe = |&id: &FunctionId| {
        (program.labels[id].clone(), module.functions[id].name.clone(), module.functions[id].span)
    };
    let debug = DebugInfo {
        notes: listing.notes,
        globals: program.placements.values().map(Placement::layout_if_used).collect(),
        functions: order.iter().map(describe).collect(),
        program: module.notes.clone(),
    };
    Generated { sections, page_runs: pages.runs, debug }
}

fn compile(
    program: &Program,
    id: FunctionId,
    frequencies: &Frequencies,
    rationing: &Rationing,
) -> (Blocks, Frame) {
    let label = &program.labels[id];
    let mut graph = lower::lower(program, &program.module.functions[id], frequencies, label);
    observations::hoist(&mut graph);
    prune::prune(&mut graph);
    let order = graph.reverse_postorder();
    let mut ranges = Ranges::of(&mut graph, &order);
    coalesce::coalesce(&mut graph, &mut ranges);
    let homes = homes::find(program.module, &mut graph, &ranges);
    for node in graph.nodes.values_mut() {
        node.steps.retain(|step| !matches!(step.action, Action::Copy) || !step.outputs.is_empty());
    }
    let (blocks, spilt) = search::search(&graph, &order, &homes, label.as_str(), rationing);
    (finish::tidy(blocks), Frame::pack(label.as_str(), &spilt, &ranges))
}

fn overflow_area(module: &Module) -> Option<Section> {
    let needs = module.functions.values().flat_map(|function| {
        let parameters: Vec<Type> =
            function.parameters().iter().map(|&value| function.types[value]).collect();
        [convention::overflow_size(&parameters), convention::overflow_size(&function.results)]
    });
    needs
        .max()
        .filter(|&size| size > 0)
        .map(|size| Section::variable(convention::OVERFLOW_AREA, size))
}
