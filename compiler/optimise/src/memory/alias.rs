//! Whether two accesses may meet.

use msxc_ir::{Op, Place};

use crate::analysis::effects::Effects;

/// For loads and stores of single elements, in the simplifier's form.
fn are_apart(a: Place, b: Place) -> bool {
    let (Place::Element { index: i, offset: x, .. }, Place::Element { index: j, offset: y, .. }) =
        (a, b)
    else {
        return false;
    };
    match (i.as_constant(), j.as_constant()) {
        (Some(i), Some(j)) => i.wrapping_add_signed(x) != j.wrapping_add_signed(y),
        _ => i == j && x != y,
    }
}

/// Whether `op` may change what a load from `place` gives.
pub fn overwrites(effects: &Effects, op: &Op, place: Place) -> bool {
    place.global().is_none_or(|global| effects.may_write(op, global))
        && !matches!(*op, Op::Store(other, _) if are_apart(place, other))
}

/// Whether `op` may see what is stored at `place`.
pub fn observes(effects: &Effects, op: &Op, place: Place) -> bool {
    place.global().is_none_or(|global| effects.may_read(op, global))
        && !matches!(*op, Op::Load(other) if are_apart(place, other))
}
