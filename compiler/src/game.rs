//! Hands a game to its front end.

use msxc_game::Runtime;
use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostics, Sources};

use crate::Input;

pub fn translate(
    input: &Input,
    routines: &Routines,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let runtime = Runtime { routines, library: msxc_runtime::library(sources) };
    msxc_game::translate(input.name, input.bytes, input.files, &runtime, sources, diagnostics)
}
