//! What is wrong with an asset, as plain data.

use msxc_source::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub hint: Option<String>,
    /// Column and row of the pixel at fault, so that text art can point at its character.
    pub pixel: Option<(usize, usize)>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, pixel: None }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Names the file that the fault is in.
    #[must_use]
    pub fn in_file(self, path: &str) -> Self {
        Self { message: format!("{path}: {}", self.message), ..self }
    }

    pub fn at(self, span: Span) -> Diagnostic {
        Diagnostic { hint: self.hint, ..Diagnostic::error(span, self.message) }
    }
}
