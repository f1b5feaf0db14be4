//! The SSA form that both languages lower to, with its verifier and interpreter.
