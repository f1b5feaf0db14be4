//! Hands a listing to its front end.

use msxc_basic::Listing;
pub use msxc_basic::Speed;
use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostics, Sources};

use crate::Input;

pub fn translate(
    input: &Input,
    speed: Option<Speed>,
    routines: &Routines,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let Input { name, bytes, files, .. } = *input;
    msxc_basic::compile(&Listing { name, bytes, files, speed }, routines, sources, diagnostics)
}
