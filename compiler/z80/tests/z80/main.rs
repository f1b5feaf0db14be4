//! The instruction table against an independent Z80, and the assembler against its rules.

mod assembler;
mod cpu;
mod table;
