//! The optimiser, the code generator and the linker together, on whole programs.

mod assembly;
#[path = "../../../runtime/tests/core/pasmo.rs"]
mod pasmo;
mod random;
