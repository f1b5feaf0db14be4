//! The Z80 instruction table and assembler.
