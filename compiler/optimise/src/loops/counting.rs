//! How many turns a loop makes, going by the test at its bottom.

use msxc_ir::Binary::Add;
use msxc_ir::{Condition, Operand, Terminator, Test, Type};

use super::evolution::{Evolution, Study};
use super::preheader;
use crate::analysis::linear::Linear;
use crate::analysis::ranges::{Interval, Range};
use crate::edit::Writer;

/// The most turns that are guessed for a counter of a byte, and of a word.
const GUESSED_TURNS: [i64; 2] = [16, 48];

/// The test that keeps a loop going, of something that steps against something that does not.
pub struct Bottom {
    pub stays: Condition,
    pub tested: Evolution,
    pub is_on_left: bool,
}

/// Other exits may end the loop sooner.
#[derive(Clone)]
pub struct Count {
    /// The turns after the first, unsigned.
    pub repeats: Linear,
    pub most_turns: i64,
}

impl Count {
    /// The number of turns, which wraps if `ty` cannot hold it.
    pub fn write(&self, writer: &mut Writer, ty: Type) -> Operand {
        if ty == Type::Byte {
            return self.repeats.low().plus(1).write(writer);
        }
        let is_small = self.repeats.ty == Type::Byte && self.most_turns < 256;
        let part = self.repeats.clone().plus(is_small.into()).write(writer);
        let part = writer.convert(part, ty);
        writer.binary_with(Add, part, (!is_small).into())
    }
}

impl Bottom {
    pub fn of(study: &Study) -> Option<Self> {
        let Terminator::Branch(condition, edges) = &study.function.blocks[study.latch].terminator
        else {
            return None;
        };
        let stays = if edges[0].to == study.found.header { *condition } else { !*condition };
        let is_on_left = study.is_fixed(stays.right);
        let (moving, limit) =
            if is_on_left { (stays.left, stays.right) } else { (stays.right, stays.left) };
        let leaves = edges.iter().any(|edge| !study.is_inside(edge.to));
        let tested = study.of(moving).filter(|tested| !tested.is_fixed())?;
        (leaves && study.is_fixed(limit)).then_some(Self { stays, tested, is_on_left })
    }

    /// What steps, and its limit.
    pub fn sides(&self) -> (Operand, Operand) {
        let Condition { left, right, .. } = self.stays;
        if self.is_on_left { (left, right) } else { (right, left) }
    }

    /// The ranges of the sides at the test.
    pub fn ranges(&self, study: &Study) -> [Range; 2] {
        let point = (study.latch, study.tested_at);
        <[_; 2]>::from(self.sides())
            .map(|side| study.reader.known.at(point, side, self.tested.start.ty))
    }

    pub fn likely_turns(&self, study: &Study, count: Option<&Count>) -> i64 {
        match count {
            Some(count) if count.repeats.as_number().is_some() => count.most_turns,
            _ => (self.ranges(study)[0].tightest().span() / 2)
                .clamp(1, GUESSED_TURNS[usize::from(self.tested.start.ty == Type::Word)]),
        }
    }

    pub fn count(&self, study: &Study) -> Option<Count> {
        let (ty, step) = (self.tested.start.ty, self.tested.step.as_number()?);
        let limit = study.reader.read(self.sides().1);
        let distance = limit.plus_times(&self.tested.start, -1).times(step.signum());
        let [moving, limits] = self.ranges(study);
        let repeats = match self.stays.test {
            Test::Equal if self.stays.negated && step.abs() == 1 => distance,
            Test::Equal if self.stays.negated => {
                let distance = distance.as_number()? & i32::from(ty.mask());
                (distance % step == 0).then(|| Linear::number(ty, distance / step.abs()))?
            }
            Test::Below | Test::Less => self.ordered(study, distance, limits)?,
            _ => return None,
        };
        let by_distance = study.reader.range_of_sum(&repeats).unsigned().high;
        // What is tested is another number on each turn.
        let most_turns = by_distance.min(moving.tightest().span()) + 1;
        (most_turns <= u16::MAX.into()).then_some(Count { repeats, most_turns })
    }

    /// The repeats of a loop that goes on while short of its limit, or while not past it.
    fn ordered(&self, study: &Study, distance: Linear, limits: Range) -> Option<Linear> {
        let (ty, step) = (distance.ty, self.tested.step.as_number()?);
        let includes_limit = i64::from(self.stays.negated);
        if (self.is_on_left != self.stays.negated) != (step > 0) {
            return None;
        }
        // Mirrored, so that the loop counts up.
        let read = |range: Range| {
            let reach =
                if self.stays.test == Test::Less { range.signed() } else { range.unsigned() };
            if step > 0 { reach } else { Interval::new(-reach.high, -reach.low) }
        };
        let (first, end) = (
            read(study.reader.range_of_sum(&self.tested.start)),
            read(limits).shifted(includes_limit),
        );
        let size = i64::from(step.abs());
        let never_wraps = end.high + size - 1 <= read(Range::full(ty)).high;
        let distance = distance.plus(includes_limit as i32);
        let farthest = study.reader.range_of_sum(&distance).unsigned().high;
        let starts_in_time = first.high <= end.low
            || end.low - farthest >= read(Range::full(ty)).low
            || size == 1 && self.is_guarded(study);
        if !never_wraps || !starts_in_time {
            return None;
        }
        if size == 1 {
            return Some(distance);
        }
        let distance = distance.as_number()? & i32::from(ty.mask());
        Some(Linear::number(ty, (distance + step.abs() - 1) / step.abs()))
    }

    /// Whether the loop is entered only if its test holds one step before the first.
    fn is_guarded(&self, study: &Study) -> bool {
        let before = preheader(study.shape, study.found);
        let [fork] = study.shape.flow.predecessors[before][..] else { return false };
        let Terminator::Branch(guard, edges) = &study.function.blocks[fork].terminator else {
            return false;
        };
        let guard = if edges[0].to == before { *guard } else { !*guard };
        let (first, limit) =
            if self.is_on_left { (guard.left, guard.right) } else { (guard.right, guard.left) };
        (guard.test, guard.negated, limit) == (self.stays.test, self.stays.negated, self.sides().1)
            && study.reader.read(first).plus_times(&self.tested.step, 1) == self.tested.start
    }
}
