//! Every pass must leave a valid program that does the same.

mod cases;
mod compare;
mod random;
