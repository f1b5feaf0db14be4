//! The 14-digit decimal numbers of MSX-BASIC.
