//! The front end of the game language: source text to IR.

mod lower;
mod program;
mod reader;
mod value;
mod world;

use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostics, Files, Sources};
use msxc_syntax::ast::Block;

/// What a game is compiled against.
pub struct Runtime<'a> {
    pub routines: &'a Routines,
    /// The library's files, whose texts must be among the sources.
    pub library: &'a [Block],
}

/// It gives `None` only after reporting an error.
pub fn translate(
    name: &str,
    bytes: &[u8],
    files: &dyn Files,
    runtime: &Runtime,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let game = reader::game(name, bytes, files, sources, diagnostics)?;
    let program = program::declare(runtime.library, &game, diagnostics);
    let world = world::World::import(&program, files, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    let mut module = lower::lower(&program, &world, runtime.routines, diagnostics)?;
    let name = |head: msxc_source::Span| sources[head.file].text[head.range()].to_owned();
    module.notes.regions =
        program.regions.iter().map(|&(head, whole)| (name(head), whole)).collect();
    module.notes.summary.extend(program.title.map(|title| format!("Title: {title}")));
    Some(module)
}
