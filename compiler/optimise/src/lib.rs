//! Whole-program optimisation of the IR.
