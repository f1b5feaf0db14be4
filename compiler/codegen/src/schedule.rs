//! Shares a program's functions among threads, so that each starts when its callees are done.

use std::sync::atomic::{AtomicUsize, Ordering};

use msxc_ir::{FunctionId, Module, Table};
use rayon::Scope;

struct Schedule<'a> {
    /// One entry for each call.
    callers: Table<FunctionId, Vec<FunctionId>>,
    /// How many of each function's calls go to one that is not done.
    awaited: Table<FunctionId, AtomicUsize>,
    work: &'a (dyn Fn(FunctionId) + Sync),
}

pub fn callees_first(
    module: &Module,
    functions: &[FunctionId],
    work: &(dyn Fn(FunctionId) + Sync),
) {
    let mut schedule = Schedule {
        callers: Table::filled(Vec::new(), module.functions.len()),
        awaited: module.functions.ids().map(|id| module.callees(id).count().into()).collect(),
        work,
    };
    for &id in functions {
        module.callees(id).for_each(|callee| schedule.callers[callee].push(id));
    }
    let leaves = functions.iter().filter(|&&id| module.callees(id).next().is_none());
    rayon::scope(|scope| leaves.for_each(|&id| schedule.start(id, scope)));
}

impl Schedule<'_> {
    fn start<'s>(&'s self, id: FunctionId, scope: &Scope<'s>) {
        scope.spawn(move |scope| {
            (self.work)(id);
            for &caller in &self.callers[id] {
                if self.awaited[caller].fetch_sub(1, Ordering::AcqRel) == 1 {
                    self.start(caller, scope);
                }
            }
        });
    }
}
