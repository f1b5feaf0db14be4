//! Shares a pass over separate functions among threads.

use msxc_ir::{Function, FunctionId, Table};
use rayon::prelude::*;

pub fn in_parallel(
    functions: &mut Table<FunctionId, Function>,
    pass: impl Fn(FunctionId, &mut Function) + Sync,
) {
    // A program has a few large functions and many small ones, so the large must not queue together.
    let mut by_size: Vec<_> = functions.iter_mut().collect();
    by_size.sort_by_key(|(_, function)| std::cmp::Reverse(function.types.len()));
    by_size.into_iter().par_bridge().for_each(|(id, function)| pass(id, function));
}
