//! Whole-program optimisation of the IR.

mod analysis;
mod edit;
mod memory;
mod narrow;
mod scalar;
mod whole;

use msxc_ir::Module;

type Pass = (&'static str, fn(&mut Module));

const TIDY: Pass = ("tidy", scalar::tidy_all);
const INLINE: Pass = ("inline", whole::inline::run);
const FOLD: Pass = ("fold", whole::fold::run);
const SIGNATURES: Pass = ("signatures", whole::signatures::run);
const PRUNE: Pass = ("prune", whole::prune::run);
const FORWARD: Pass = ("forward", memory::forward::run);
const DELAY_STORES: Pass = ("delay stores", memory::delay_stores::run);
const DEAD_STORES: Pass = ("dead stores", memory::dead_stores::run);
const PROMOTE: Pass = ("promote", memory::promote::run);
const NARROW: Pass = ("narrow", narrow::run);

#[rustfmt::skip]
const PIPELINE: &[Pass] = &[
    PRUNE, TIDY, INLINE, PRUNE, FORWARD, TIDY, FOLD, DEAD_STORES, TIDY, SIGNATURES,
    INLINE, PRUNE, PROMOTE, TIDY, FORWARD, DELAY_STORES, TIDY, FOLD, DEAD_STORES, TIDY,
    SIGNATURES, NARROW, TIDY, FORWARD, TIDY, PRUNE,
];

/// Improves `module` in place. `observe` is called after each pass, with the pass's name.
pub fn optimise(module: &mut Module, observe: &mut dyn FnMut(&str, &Module)) {
    for (name, pass) in PIPELINE {
        pass(module);
        observe(name, module);
    }
}
