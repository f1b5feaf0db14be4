//! A fault in assembly, and where it stands.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// `None` in generated code.
    pub origin: Option<Origin>,
    pub message: String,
}

impl Origin {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { origin: Some(self.clone()), message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Origin { file, line }) = &self.origin {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
