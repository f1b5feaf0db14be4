//! The optimiser, the code generator and the linker together, on whole programs.

mod assembly;
#[path = "../../benches/figures/compile.rs"]
mod compile;
mod games;
mod memory;
#[path = "../../../runtime/tests/core/pasmo.rs"]
mod pasmo;
mod random;
mod seeds;
mod shortcuts;
