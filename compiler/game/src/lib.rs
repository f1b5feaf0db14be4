//! The front end of the game language.
