//! The MSX-BASIC front end: a listing's bytes in, IR out.

mod calls;
mod data;
mod expr;
mod fault;
mod flow;
mod graph;
mod infer;
mod loops;
mod lower;
mod pace;
mod range;
mod runtime;
mod speculate;
mod speed;
mod sprites;
mod syntax;
mod translate;

use std::collections::BTreeSet;

use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostic, Diagnostics, Files, Sources};

pub use speed::Speed;

use data::Data;
use flow::{Flow, Steps};
use graph::Graph;
use syntax::ast::Statement;
use syntax::{Line, NEEDS_MSX2};

pub struct Listing<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// What lies beside it, for `BLOAD`.
    pub files: &'a dyn Files,
    /// Overrides the listing's own choice.
    pub speed: Option<Speed>,
    /// Makes no quicker copies of hot code.
    pub compact: bool,
}

/// Gives `None` only after reporting an error.
pub fn compile(
    listing: &Listing,
    routines: &Routines,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let lines = syntax::read(listing.name, listing.bytes, sources, diagnostics)?;
    let lines = syntax::parse(&lines, diagnostics);
    let asked = Speed::in_remarks(&lines, diagnostics);
    let speed = listing.speed.or(asked).unwrap_or(Speed::Interpreter);

    let steps = Steps::of(&lines, speed != Speed::Max);
    let flow = Flow::explore(&steps).map_err(|why| diagnostics.push(why)).ok()?;
    let mut graph = translate::translate(&flow, Data::of(&lines), listing.files, diagnostics);
    infer::round(&mut graph);
    infer::round(&mut graph);
    sprites::specialise(&mut graph);
    infer::round(&mut graph);
    report_refusals(&graph, &lines, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    if speed != Speed::Max {
        pace::keep_time(&mut graph);
    }
    if !listing.compact && speculate::run(&mut graph) {
        infer::round(&mut graph);
    }
    lower::lower(&graph, speed, routines).map_err(|why| diagnostics.push(why)).ok()
}

/// What a cartridge cannot do is an error, unless the program never gets there, or is only trying
/// whether it has an MSX2.
fn report_refusals(graph: &Graph, lines: &[Line], diagnostics: &mut Diagnostics) {
    let message = |what, why| format!("{what} is not supported: {why}");
    let mut reported = BTreeSet::new();
    for id in graph.order() {
        let span = graph.nodes[id].span;
        if let Some((what, why)) = graph.refusals.get(&id)
            && reported.insert(span.start)
        {
            let hint = "it raises \"Illegal function call\", which ON ERROR catches here";
            diagnostics.push(match graph.nodes[id].caught && *why == NEEDS_MSX2 {
                true => Diagnostic::warning(span, message(what, why)).hint(hint),
                false => Diagnostic::error(span, message(what, why)),
            });
        }
    }
    for part in lines.iter().flat_map(|line| &line.parts) {
        if let Statement::Refused(what, why) = &part.statement
            && reported.insert(part.span.start)
        {
            let hint = "it is left out, since the program never gets here";
            diagnostics.push(Diagnostic::warning(part.span, message(what, why)).hint(hint));
        }
    }
}
