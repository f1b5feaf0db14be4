//! Hands a game to its front end.

use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostic, Diagnostics, Sources, Span};

use crate::Input;

pub fn translate(
    _: &Input,
    _: &Routines,
    _: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    diagnostics.push(Diagnostic::error(Span::NONE, "this build has no front end for games"));
    None
}
