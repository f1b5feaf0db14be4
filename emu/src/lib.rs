//! An MSX1 emulator that is stricter than the hardware.
