//! Assembly text. A quick pass outlines the sections; only those that are linked get parsed.

mod body;
mod cursor;
mod instruction;
mod outline;
mod signature;

pub use outline::{Draft, Outline};
pub use signature::{Carrier, Signature, signatures};
