//! The optimiser, the code generator and the linker together, on whole programs.

mod assembly;
#[path = "../../benches/figures/compile.rs"]
mod compile;
mod games;
mod memory;
#[path = "../../../runtime/tests/core/pasmo.rs"]
mod pasmo;
mod random;
mod shortcuts;

/// Those that the environment variable names, or else the first few.
fn seeds(variable: &str, few: u64) -> std::ops::Range<u64> {
    let Ok(asked) = std::env::var(variable) else { return 0..few };
    let (first, end) = asked.split_once("..").expect("seeds are given as FIRST..END");
    first.parse().expect("a number")..end.parse().expect("a number")
}
