//! Sorts what a loop does with its stepping values into groups that could each share one variable.

use msxc_ir::Binary::{Add, Multiply, ShiftLeft, Subtract};
use msxc_ir::{
    BlockId, Global, GlobalId, Op, Operand, Place, Table, Terminator, Type, Unary, Value,
};
use rustc_hash::FxHashSet;

use super::counting::Count;
use super::evolution::{Evolution, Study};
use super::survey::Survey;
use crate::analysis::linear::Linear;
use crate::analysis::ranges::Point;
use crate::edit::Writer;

/// The code generator reaches an element of an array up to this long by loading one register,
/// and keeps the halves of its words apart.
pub const LONGEST_PAGED_ARRAY: u32 = 256;
/// The cycles that adding an array's address takes.
const ADDRESSING: u32 = 25;

/// Uses of stepping values that are a fixed number apart, and could share one variable.
pub struct Group {
    /// The array, if they are elements of a long one, with the size of its elements.
    pub array: Option<(GlobalId, i32)>,
    pub evolution: Evolution,
    /// Each with how far it is ahead of `evolution`.
    pub uses: Vec<(Point, Operand, i32)>,
    /// The cycles of a turn that go on working them out.
    pub cost: u32,
    costed: FxHashSet<Value>,
    /// Something needs the very values that it has now.
    pub is_pinned: bool,
}

impl Group {
    /// What the group's variable holds where its uses would have `index`.
    pub fn address(&self, index: &Linear) -> Linear {
        let Some((global, size)) = self.array else { return index.clone() };
        Linear::term(Type::Word, (Operand::Address(global, 0), None)).plus_times(index, size)
    }

    pub fn stride(&self) -> Linear {
        self.evolution.step.times(self.array.map_or(1, |(_, size)| size))
    }

    pub fn stays_apart(&self, count: &Count) -> bool {
        self.stride().as_number().is_some_and(|by| i64::from(by.abs()) * count.most_turns < 1 << 16)
    }

    /// Makes `op` take from `variable` whatever of the group it uses.
    pub fn serve(&self, writer: &mut Writer, variable: Operand, point: Point, op: &mut Op) {
        for &(_, used, lead) in self.uses.iter().filter(|&&(at, ..)| at == point) {
            let value =
                writer.binary_with(Add, variable, lead * self.array.map_or(1, |(_, size)| size));
            match (self.array, &mut *op) {
                (Some((global, _)), Op::Load(place) | Op::Store(place, _)) => {
                    *place = Place::Pointer { address: value, within: Some(global) };
                }
                _ => op.each_operand_mut(|operand| {
                    *operand = if *operand == used { value } else { *operand }
                }),
            }
        }
    }
}

/// Sorts the uses of stepping values, other than stepping and the bottom test themselves.
pub fn groups(
    study: &Study,
    survey: &Survey,
    globals: &Table<GlobalId, Global>,
    skipped: Option<Point>,
) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let steps = |operand: Operand| study.of(operand).filter(|evolution| !evolution.is_fixed());
    let mut add =
        |point: Point, operand, array: Option<(GlobalId, i32)>, evolution: Evolution, is_pinned| {
            let alike = |group: &Group| {
                group.array == array && evolution.lead_over(&group.evolution).is_some()
            };
            let index = groups.iter().position(alike).unwrap_or(groups.len());
            if index == groups.len() {
                let (evolution, costed) = (evolution.clone(), FxHashSet::default());
                groups.push(Group {
                    array,
                    evolution,
                    uses: Vec::new(),
                    cost: 0,
                    costed,
                    is_pinned: false,
                });
            }
            let group = &mut groups[index];
            let is_new_block = group.uses.last().is_none_or(|&((block, _), ..)| block != point.0);
            let addressing = array
                .filter(|_| is_new_block)
                .map_or(0, |(_, size)| ADDRESSING + 12 * (size as u32 - 1));
            let cost = addressing + cost(study, operand, &mut group.costed);
            group.cost += if study.shape.cold[point.0] {
                0
            } else if study.runs_once(point.0) {
                cost
            } else {
                cost / 2
            };
            group.uses.push((point, operand, evolution.lead_over(&group.evolution).unwrap_or(0)));
            group.is_pinned |= is_pinned;
        };
    for &id in &study.found.blocks {
        let block = &study.function.blocks[id];
        for (position, instruction) in block.instructions.iter().enumerate() {
            let (point, mut op) = ((id, position), instruction.op.clone());
            let is_stepping =
                op.is_arithmetic() && study.of(instruction.results[0].into()).is_some();
            if is_stepping || skipped == Some(point) || matches!(op, Op::Assume(_)) {
                continue;
            }
            if let Op::Load(place) | Op::Store(place, _) = &mut op
                && let Some(global) =
                    place.global().filter(|&global| globals[global].length > LONGEST_PAGED_ARRAY)
                && let Some(evolution) =
                    study.of_element(*place).filter(|evolution| !evolution.is_fixed())
            {
                let index = std::mem::replace(place.operand_mut(), Operand::Byte(0));
                add(
                    point,
                    index,
                    Some((global, globals[global].element.size().into())),
                    evolution,
                    false,
                );
            }
            op.each_operand(|operand| {
                steps(operand)
                    .into_iter()
                    .for_each(|evolution| add(point, operand, None, evolution, op.is_observer()));
            });
        }
        for operand in ending_operands(study, survey, id) {
            steps(operand)
                .into_iter()
                .for_each(|evolution| add((id, usize::MAX), operand, None, evolution, true));
        }
    }
    groups
}

/// What a block's terminator uses within the loop, other than to step and to end it.
fn ending_operands(study: &Study, survey: &Survey, id: BlockId) -> Vec<Operand> {
    let terminator = &study.function.blocks[id].terminator;
    let mut operands = match *terminator {
        Terminator::Branch(..) if id == study.latch && survey.bottom.is_some() => Vec::new(),
        Terminator::Branch(condition, _) => vec![condition.left, condition.right],
        Terminator::Switch(index, _) => vec![index],
        _ => Vec::new(),
    };
    for edge in terminator.edges().iter().filter(|edge| study.is_inside(edge.to)) {
        let pairs = edge.arguments.iter().zip(&study.function.blocks[edge.to].parameters);
        operands.extend(
            pairs.filter(|&(_, &to)| study.of(to.into()).is_none()).map(|(&argument, _)| argument),
        );
    }
    operands
}

/// The cycles that the loop spends on a stepping value, bar those of the values in `costed`.
fn cost(study: &Study, operand: Operand, costed: &mut FxHashSet<Value>) -> u32 {
    let is_new = |&value: &Value| !study.is_fixed(operand) && costed.insert(value);
    let Some(op) = operand.as_value().filter(is_new).and(study.reader.definitions.op(operand))
    else {
        return 0;
    };
    let addition = if study.function.type_of(operand) == Type::Word { 15 } else { 6 };
    let mut total = match *op {
        Op::Binary(Add, _, by) if by.as_constant().is_some() && addition == 6 => 0,
        Op::Binary(Add | Subtract, ..) | Op::Unary(Unary::SignExtend, _) => addition + 6,
        Op::Binary(ShiftLeft, _, Operand::Byte(by)) => addition * u32::from(by % 8).max(1),
        Op::Binary(Multiply, _, by) => {
            addition * by.as_constant().map_or(0, |by| by.max(1).ilog2() + by.count_ones())
        }
        _ => 0,
    };
    op.each_operand(|inner| total += cost(study, inner, costed));
    total
}
