//! Hands a listing to its front end.

use msxc_basic::Listing;
pub use msxc_basic::Speed;
use msxc_ir::{Module, Routines};
use msxc_source::{Diagnostics, Sources};

use crate::{Input, Options};

pub fn translate(
    input: &Input,
    options: &Options,
    routines: &Routines,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let Input { name, bytes, files, .. } = *input;
    let listing = Listing { name, bytes, files, speed: options.speed, compact: options.compact };
    msxc_basic::compile(&listing, routines, sources, diagnostics)
}
