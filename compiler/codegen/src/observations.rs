//! Moves each check to where its operands can still be seen.
//!
//! A check keeps no byte alive, so it is lost if one of its bytes has had its last use, or is
//! never loaded at all.

use crate::steps::{Action, Byte, Graph, Spots, Step, Touch};

/// No check moves further than this, which keeps the pass linear.
const FURTHEST_MOVE: usize = 64;

pub fn hoist(graph: &mut Graph) {
    for node in graph.nodes.values_mut() {
        for at in 0..node.steps.len() {
            let steps = &mut node.steps[at.saturating_sub(FURTHEST_MOVE)..=at];
            if let [earlier @ .., check] = steps
                && let Action::Observe(observation) = &check.action
            {
                let place = earliest_place(earlier, check, observation.pointed.contains(&true));
                look_in_memory(check, &earlier[..place], &mut graph.spots);
                steps[place..].rotate_right(1);
            }
        }
    }
}

fn writes(step: &Step) -> bool {
    matches!(step.touch, Touch::Writes(_))
}

/// After its inputs are made, and not between steps that belong together.
fn earliest_place(earlier: &[Step], check: &Step, reads_memory: bool) -> usize {
    let must_follow = |step: &Step| {
        step.outputs.iter().any(|&cell| check.inputs.contains(&Byte::Cell(cell)))
            || matches!(step.action, Action::Mark(_))
            || reads_memory && writes(step)
    };
    let is_gap = |&place: &usize| {
        let is_replaced = (0..place).any(|at| at + earlier[at].replaces >= place);
        !is_replaced && !earlier[place].reads_flags()
    };
    // A full window may start in the middle of such steps.
    let limit = earlier.len().saturating_sub(FURTHEST_MOVE / 2);
    let first = earlier.iter().rposition(must_follow).map_or(0, |at| at + 1).max(limit);
    (first..earlier.len()).find(is_gap).unwrap_or(earlier.len())
}

/// Gives the check, in place of a byte that was just loaded, the address that still holds it.
fn look_in_memory(check: &mut Step, earlier: &[Step], spots: &mut Spots) {
    let Action::Observe(observation) = &mut check.action else { return };
    let mut source_of = |byte: Byte| {
        let lane = |step: &Step| step.outputs.iter().position(|&cell| Byte::Cell(cell) == byte);
        let mut unwritten = earlier.iter().rev().take_while(|step| !writes(step));
        match unwritten.find_map(|step| Some((&step.action, lane(step)?)))? {
            (&Action::Load(spot), lane) => Some(spots.plus(spot, lane as i32).word()),
            _ => None,
        }
    };
    let mut inputs = std::mem::take(&mut check.inputs).into_iter();
    for pointed in &mut observation.pointed {
        let given: Vec<_> = inputs.by_ref().take(1 + usize::from(*pointed)).collect();
        let address = if *pointed { None } else { source_of(given[0]) };
        *pointed |= address.is_some();
        check.inputs.extend(address.map_or(given, Vec::from));
    }
}
