//! Hands a listing to its front end.

use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostic, Diagnostics, Sources, Span};

use crate::Input;

/// How fast a listing plays, against the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    Interpreter,
    Double,
    Quadruple,
    Max,
}

pub fn translate(
    _: &Input,
    _: Option<Speed>,
    _: &Routines,
    _: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    diagnostics.push(Diagnostic::error(Span::NONE, "this build has no front end for listings"));
    None
}
