//! Compiles games and MSX-BASIC listings into MSX cartridges.
