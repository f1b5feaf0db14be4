//! The linker: Z80 sections in, cartridge and source map out.
