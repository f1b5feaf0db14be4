//! The Z80 routines and game-language library that are linked into a cartridge.
