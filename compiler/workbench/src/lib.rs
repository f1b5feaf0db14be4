//! Play tests, profiles and hardware checks of a cartridge.
