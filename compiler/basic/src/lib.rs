//! The MSX-BASIC front end.
