//! How a loop's values change from turn to turn.

use msxc_ir::flow::{Loop, LoopId};
use msxc_ir::{BlockId, Function, Operand, Place, Table, Type, Unary, Value};

use super::preheader;
use crate::analysis::linear::{Linear, Reader, Term};
use crate::analysis::shape::Shape;

/// `start` on the first turn, and `step` more on each one after.
#[derive(Clone, Debug)]
pub struct Evolution {
    pub start: Linear,
    pub step: Linear,
}

impl Evolution {
    pub fn is_fixed(&self) -> bool {
        self.step.as_number() == Some(0)
    }

    /// How far this is ahead of `other`, if that is always the same number.
    pub fn lead_over(&self, other: &Self) -> Option<i32> {
        self.start.distance_from(&other.start).filter(|_| self.step == other.step)
    }
}

/// A loop with a preheader and one way back to its header.
pub struct Study<'a> {
    pub function: &'a Function,
    pub shape: &'a Shape,
    pub reader: Reader<'a>,
    pub homes: &'a Table<Value, BlockId>,
    pub id: LoopId,
    pub found: &'a Loop,
    pub latch: BlockId,
    /// Where the latch ended when the ranges were found.
    pub tested_at: usize,
}

impl Study<'_> {
    pub fn is_inside(&self, block: BlockId) -> bool {
        self.shape.loops.contains(self.id, block)
    }

    /// Whether `block` runs once on every turn that goes round again.
    pub fn runs_once(&self, block: BlockId) -> bool {
        self.shape.loops.innermost[block] == Some(self.id)
            && self.shape.runs_every_turn(self.id, block)
    }

    /// Values that were made after the loops were studied count as varying.
    pub fn is_fixed(&self, operand: Operand) -> bool {
        operand
            .as_value()
            .is_none_or(|value| self.homes.get(value).is_some_and(|&home| !self.is_inside(home)))
    }

    pub fn of(&self, operand: Operand) -> Option<Evolution> {
        self.of_sum(&self.reader.read(operand))
    }

    /// Of the number of the element, as a word.
    pub fn of_element(&self, place: Place) -> Option<Evolution> {
        let Place::Element { index, offset, .. } = place else { return None };
        let widening = (self.function.type_of(index) == Type::Byte).then_some(Unary::ZeroExtend);
        self.of_sum(&self.reader.converted(index, widening).plus(offset.into()))
    }

    fn of_sum(&self, sum: &Linear) -> Option<Evolution> {
        let (mut start, mut step) =
            (Linear::number(sum.ty, sum.constant), Linear::number(sum.ty, 0));
        for &(term, factor) in &sum.terms {
            if self.is_fixed(term.0) {
                start = start.plus_times(&Linear::term(sum.ty, term), factor);
            } else {
                let counter = self.of_counter(term)?;
                start = start.plus_times(&counter.start, factor);
                step = step.plus_times(&counter.step, factor);
            }
        }
        Some(Evolution { start, step })
    }

    pub fn argument(&self, from: BlockId, position: usize) -> Operand {
        let mut edges = self.function.blocks[from].terminator.edges().iter();
        edges.find(|edge| edge.to == self.found.header).expect("it leads there").arguments[position]
    }

    fn of_counter(&self, (counter, conversion): Term) -> Option<Evolution> {
        let parameters = &self.function.blocks[self.found.header].parameters;
        let position = parameters.iter().position(|&parameter| counter == parameter.into())?;
        let own = Linear::term(self.function.type_of(counter), (counter, None));
        let step = self.reader.read(self.argument(self.latch, position)).plus_times(&own, -1);
        if !step.terms.iter().all(|&((operand, _), _)| self.is_fixed(operand)) {
            return None;
        }
        let first = self.argument(preheader(self.shape, self.found), position);
        let step = match conversion {
            None => step,
            Some(Unary::Low) => step.low(),
            Some(extension) => {
                let (by, range) = (step.as_number()?, self.reader.range(counter));
                let reach =
                    if extension == Unary::ZeroExtend { range.unsigned() } else { range.signed() };
                // A step that wrapped would land farther away than the range is wide.
                (reach.span() < 256 - i64::from(by.abs()))
                    .then(|| Linear::number(Type::Word, by))?
            }
        };
        Some(Evolution { start: self.reader.converted(first, conversion), step })
    }
}
