//! Source files, spans and diagnostics.

mod diagnostic;
mod files;
mod render;
mod sources;

pub use diagnostic::{Diagnostic, Diagnostics, Severity, closest};
pub use files::Files;
pub use render::render;
pub use sources::{FileId, Position, Source, Sources, Span};
