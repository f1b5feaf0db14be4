//! From the bytes of a file to statements.

mod advice;
pub mod ast;
pub mod charset;
mod expression;
pub mod keyword;
mod lexer;
mod line;
mod reader;
mod statement;
mod tokenised;

pub use lexer::Token;
pub use line::{Line, NEEDS_FILES, NEEDS_MSX2, Part, parse, parse_reference};
pub use reader::read;
