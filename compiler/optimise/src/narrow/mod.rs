//! Turns words into bytes: values, parameters, results, globals and whole arrays.
//!
//! First the ranges let uses ask for a low byte alone. Then each word whose high byte nobody asks
//! for becomes a byte.

mod demand;
mod shrink;
mod uses;

use msxc_ir::{GlobalId, Module, Narrowed, Table};

use crate::analysis::effects::Effects;
use crate::analysis::ranges::Facts;
use crate::scalar::tidy_all;

/// How the low bytes of each global would give its words back, if they would.
type Fits = Table<GlobalId, Option<Narrowed>>;

pub fn run(module: &mut Module) {
    let effects = Effects::of(module);
    let facts = Facts::of(module, &effects);
    let fit = |global| match facts.contents(global)? {
        range if range.fits_byte() => Some(Narrowed::Unsigned),
        range => range.fits_signed_byte().then_some(Narrowed::Signed),
    };
    let fits: Fits = module.globals.ids().map(fit).collect();
    for &id in &effects.order {
        uses::ask_for_bytes(&mut module.functions[id], facts.function(id), &module.globals, &fits);
    }
    tidy_all(module);
    let demand = demand::Demand::of(module, &effects, &fits);
    shrink::run(module, &demand, &fits);
}
