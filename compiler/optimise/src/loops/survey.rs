//! What the rewrites of a loop's stepping values all start from.

use msxc_ir::{BlockId, Value};

use super::counting::{Bottom, Count};
use super::evolution::Evolution;

/// A loop that is about to be changed.
pub struct Site {
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
}

/// What is known of a loop as a whole.
pub struct Survey {
    pub bottom: Option<Bottom>,
    pub count: Option<Count>,
    /// Whether only its bottom test leaves it.
    pub has_one_exit: bool,
    /// Its values that are used after it, with how they step if they do.
    pub results: Vec<(Value, Option<Evolution>)>,
}
