//! Whole-program optimisation of the IR.

mod analysis;
mod duplicate;
mod edit;
mod loops;
mod memory;
mod narrow;
mod parallel;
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
const THREAD: Pass = ("thread", scalar::thread_all);
const SINK: Pass = ("sink", scalar::sink::run);
const SPANS: Pass = ("spans", scalar::spans::run);
const CHEAPEN: Pass = ("cheapen", whole::cheapen::run);
const STEPS: Pass = ("steps", loops::steps::run);
const SCHEDULE: Pass = ("schedule", scalar::schedule::run);
const ROTATE: Pass = ("rotate", loops::rotate::run);
const UNROLL: Pass = ("unroll", loops::unroll::run);
const HOIST: Pass = ("hoist", loops::hoist::run);
const INDUCTION: Pass = ("induction", loops::induction::run);

#[rustfmt::skip]
const PIPELINE: &[Pass] = &[
    PRUNE, TIDY, INLINE, PRUNE, FORWARD, TIDY, THREAD, FOLD, DEAD_STORES, TIDY, SIGNATURES,
    INLINE, PRUNE, PROMOTE, TIDY, THREAD, ROTATE, TIDY, UNROLL, FORWARD, DELAY_STORES, TIDY,
    FOLD, DEAD_STORES, TIDY, SIGNATURES, NARROW, TIDY, FORWARD, TIDY, THREAD,
    HOIST, INDUCTION, TIDY, SINK, SPANS, PRUNE, CHEAPEN, TIDY, STEPS, SCHEDULE,
];

/// Improves `module` in place. `observe` is called after each pass, with the pass's name.
pub fn optimise(module: &mut Module, observe: &mut dyn FnMut(&str, &Module)) {
    for (name, pass) in PIPELINE {
        pass(module);
        observe(name, module);
    }
}
