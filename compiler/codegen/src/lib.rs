//! Instruction selection and register allocation: IR in, Z80 sections out.
