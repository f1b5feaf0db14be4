//! The passes that need only one function, and leave it simpler.

pub mod dead;
mod flow;
pub mod schedule;
mod simplify;
pub mod sink;
pub mod spans;
mod thread;

use msxc_ir::{Function, Global, GlobalId, Module, Routine, RoutineId, Table};

use crate::edit::renumber;
use crate::parallel::in_parallel;

const MOST_ROUNDS: usize = 4;

/// What a function can name, other functions aside.
pub struct Symbols<'a> {
    pub globals: &'a Table<GlobalId, Global>,
    pub routines: &'a Table<RoutineId, Routine>,
}

pub fn tidy_all(module: &mut Module) {
    let symbols = Symbols { globals: &module.globals, routines: &module.routines };
    in_parallel(&mut module.functions, |_, function| tidy(function, &symbols));
}

/// Threading one edge often lets another be threaded.
pub fn thread_all(module: &mut Module) {
    let symbols = Symbols { globals: &module.globals, routines: &module.routines };
    in_parallel(&mut module.functions, |_, function| {
        for _ in 0..MOST_ROUNDS {
            if !thread::run(function) {
                break;
            }
            tidy(function, &symbols);
        }
    });
}

/// Cleans up after another pass. It goes round again while blocks keep vanishing.
pub fn tidy(function: &mut Function, symbols: &Symbols) {
    flow::run(function, symbols);
    for _ in 0..MOST_ROUNDS {
        let blocks = function.blocks.len();
        simplify::run(function, symbols);
        dead::run(function, symbols);
        flow::run(function, symbols);
        if function.blocks.len() == blocks {
            break;
        }
    }
    renumber(function);
}
