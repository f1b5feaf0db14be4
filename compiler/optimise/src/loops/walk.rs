//! Steps what a loop would work out afresh (addresses, products, the VRAM address), and gives the
//! loop the cheapest test that is left.

use msxc_ir::Binary::{Add, Multiply};
use msxc_ir::{
    BlockId, Condition, Function, Global, GlobalId, Op, Operand, Table, Terminator, Test, Type,
    Video,
};

use super::counting::{Bottom, Count};
use super::edge_to;
use super::evolution::{Evolution, Study};
use super::groups::{Group, groups};
use super::survey::{Site, Survey};
use crate::analysis::effects::Effects;
use crate::analysis::linear::Linear;
use crate::analysis::ranges::Point;
use crate::edit::{append, rewrite};

/// The cycles a turn that stepping costs if registers run out.
const STEPPING: u32 = 45;
const MOST_WALKERS: usize = 2;
/// A loop this small has a register to spare for counting.
const TINY_LOOP: usize = 12;

enum Ending {
    AsItIs,
    CountDown(Count),
    /// When the first walker has made so many steps.
    Arrive(Count),
    /// When what is tested has become this.
    Reach(Operand, Linear),
    /// As the condition says, of the first walker after its step and of an index.
    Compare(Bottom, Linear),
}

pub struct Plan {
    /// A seek that each turn makes to where the last one left off, and its first address.
    seek: Option<(Point, Linear)>,
    walkers: Vec<Group>,
    ending: Ending,
    pub frees_counters: bool,
}

impl Ending {
    /// The loop's test as one of addresses, if they are in the same order as the indices.
    fn comparison(group: &Group, study: &Study, globals: &Table<GlobalId, Global>) -> Option<Self> {
        let (bottom, (global, size)) = (Bottom::of(study)?, group.array?);
        let Evolution { start, step } = &group.evolution;
        let next = Evolution { start: start.clone().plus_times(step, 1), step: step.clone() };
        let lead = bottom.tested.lead_over(&next)?;
        let margin = i64::from(Global::MARGIN) / i64::from(size);
        let is_near = bottom.ranges(study).iter().all(|range| {
            range.is_natural()
                && range
                    .unsigned()
                    .shifted((-lead).into())
                    .within(-margin, i64::from(globals[global].length) + margin - 1)
        });
        let limit = Linear::term(Type::Word, (bottom.sides().1, None)).plus(-lead);
        (is_near && matches!(bottom.stays.test, Test::Below | Test::Less))
            .then_some(Self::Compare(bottom, limit))
    }

    /// For a loop that keeps the counter that it has.
    fn beside_counter(study: &Study, bottom: &Bottom, count: &Count, has_room: bool) -> Self {
        let ((tested, limit), Evolution { start, step }) = (bottom.sides(), &bottom.tested);
        let every_turn: Vec<_> =
            study.found.blocks.iter().copied().filter(|&id| study.runs_once(id)).collect();
        let size = |blocks: &[BlockId]| study.shape.warm_size(study.function, blocks);
        let is_tiny = size(&every_turn) <= TINY_LOOP && size(&study.found.blocks) <= 3 * TINY_LOOP;
        match step.as_number() {
            _ if count.most_turns <= 256 && has_room && (is_tiny || limit.as_value().is_some()) => {
                Self::CountDown(count.clone())
            }
            // Words seldom agree in their low bytes, so equality is the quicker test.
            Some(step @ (1 | -1)) if start.ty == Type::Word => {
                Self::Reach(tested, start.clone().plus_times(&count.repeats, step))
            }
            _ => Self::AsItIs,
        }
    }
}

impl Plan {
    pub fn of(
        study: &Study,
        survey: &Survey,
        globals: &Table<GlobalId, Global>,
        effects: &Effects,
    ) -> Self {
        let seek = running_seek(study, effects);
        let mut groups = groups(study, survey, globals, seek.as_ref().map(|&(point, _)| point));
        groups.sort_by_key(|group| std::cmp::Reverse(group.cost));
        let is_settled = survey.results.iter().all(|(_, evolution)| evolution.is_none())
            || survey.has_one_exit && survey.count.is_some();
        let is_innermost =
            study.found.blocks.iter().all(|&b| study.shape.loops.innermost[b] == Some(study.id));
        let may_walk =
            |group: &Group| !group.is_pinned && !study.shape.cold[study.latch] && is_innermost;
        let all_walk = groups.len() <= MOST_WALKERS
            && groups.iter().all(|group| may_walk(group) && group.cost > 0);
        let pointer = groups.first().filter(|group| group.array.is_some());
        let ending = match (&survey.count, pointer) {
            _ if !is_settled || !all_walk => Ending::AsItIs,
            (Some(count), _) if count.most_turns <= 256 || groups.is_empty() => {
                Ending::CountDown(count.clone())
            }
            (Some(count), Some(pointer)) if pointer.stays_apart(count) => {
                Ending::Arrive(count.clone())
            }
            (_, Some(pointer)) => {
                Ending::comparison(pointer, study, globals).unwrap_or(Ending::AsItIs)
            }
            _ => Ending::AsItIs,
        };
        if !matches!(ending, Ending::AsItIs) {
            return Self { seek, walkers: groups, ending, frees_counters: true };
        }
        groups.retain(|group| may_walk(group) && group.cost >= STEPPING);
        groups.truncate(MOST_WALKERS);
        let ending = survey.bottom.as_ref().zip(survey.count.as_ref());
        let ending = ending.map(|(bottom, count)| {
            Ending::beside_counter(study, bottom, count, is_innermost && groups.is_empty())
        });
        Self {
            seek,
            walkers: groups,
            ending: ending.unwrap_or(Ending::AsItIs),
            frees_counters: false,
        }
    }

    pub fn apply(self, function: &mut Function, site: &Site) {
        let walkers: Vec<_> = self
            .walkers
            .iter()
            .map(|group| {
                let first = append(function, site.preheader, |writer| {
                    group.address(&group.evolution.start).write(writer)
                });
                let step = append(function, site.preheader, |writer| group.stride().write(writer));
                let (now, next) = add_variable(function, site, first, step);
                (now, next, first, step)
            })
            .collect();
        let stays = match &self.ending {
            Ending::AsItIs => None,
            Ending::CountDown(count) => {
                let ty = if count.most_turns <= 256 { Type::Byte } else { Type::Word };
                let turns = append(function, site.preheader, |writer| count.write(writer, ty));
                let (_, left) = add_variable(function, site, turns, Operand::constant(ty, -1));
                Some(!Condition::equal(left, Operand::constant(ty, 0)))
            }
            Ending::Arrive(count) => append(function, site.preheader, |writer| {
                let ((_, next, first, step), turns) = (walkers[0], count.write(writer, Type::Word));
                let distance = writer.binary(Multiply, turns, step);
                Some(!Condition::equal(next, writer.binary(Add, first, distance)))
            }),
            Ending::Reach(tested, last) => Some(!Condition::equal(
                *tested,
                append(function, site.preheader, |writer| last.write(writer)),
            )),
            Ending::Compare(bottom, limit) => {
                let limit = append(function, site.preheader, |writer| {
                    self.walkers[0].address(limit).write(writer)
                });
                let (left, right) =
                    if bottom.is_on_left { (walkers[0].1, limit) } else { (limit, walkers[0].1) };
                Some(Condition { test: Test::Below, left, right, ..bottom.stays })
            }
        };
        if let (Some(stays), Terminator::Branch(condition, edges)) =
            (stays, &mut function.blocks[site.latch].terminator)
        {
            *condition = if edges[0].to == site.header { stays } else { !stays };
        }
        let seek = self.seek.as_ref().map(|&(point, _)| point);
        let points = self.walkers.iter().flat_map(|group| &group.uses).map(|&(point, ..)| point);
        let mut blocks: Vec<_> = points.chain(seek).map(|(block, _)| block).collect();
        blocks.sort();
        blocks.dedup();
        let mut moved = None;
        for block in blocks {
            rewrite(function, block, |writer, position, mut instruction| {
                for (group, &(now, ..)) in self.walkers.iter().zip(&walkers) {
                    group.serve(writer, now, (block, position), &mut instruction.op);
                }
                if seek == Some((block, position)) {
                    moved = Some(instruction.op);
                } else {
                    writer.code.push(instruction);
                }
            });
        }
        if let Some((mut op, (_, first))) = moved.zip(self.seek) {
            append(function, site.preheader, |writer| {
                let first = first.write(writer);
                op.each_operand_mut(|address| *address = first);
                writer.effect(op);
            });
        }
    }
}

/// A new parameter of the loop, as it is on a turn and as it will be on the next.
fn add_variable(
    function: &mut Function,
    site: &Site,
    first: Operand,
    step: Operand,
) -> (Operand, Operand) {
    let now = function.types.push(function.type_of(first));
    function.blocks[site.header].parameters.push(now);
    let next = append(function, site.latch, |writer| writer.binary(Add, now.into(), step));
    edge_to(function, site.preheader, site.header).arguments.push(first);
    edge_to(function, site.latch, site.header).arguments.push(next);
    (now.into(), next)
}

/// The loop's only seek, if each turn then moves as many bytes as the address steps by.
fn running_seek(study: &Study, effects: &Effects) -> Option<(Point, Linear)> {
    let (mut seek, mut bytes) = (None, 0);
    for &id in &study.found.blocks {
        for (position, instruction) in study.function.blocks[id].instructions.iter().enumerate() {
            match instruction.op {
                ref op if !effects.moves_video_address(op) && *op != Op::Halt => {}
                _ if !study.runs_once(id) => return None,
                Op::Video(Video::SeekRead(address) | Video::SeekWrite(address))
                    if seek.is_none() && bytes == 0 =>
                {
                    seek = Some(((id, position), study.of(address)?));
                }
                Op::Video(Video::Read | Video::Write(_) | Video::Rush(_)) => bytes += 1,
                Op::Video(Video::ReadBlock { count, .. } | Video::WriteBlock { count, .. }) => {
                    bytes += i32::from(count.as_constant()?);
                }
                _ => return None,
            }
        }
    }
    let (point, Evolution { start, step }) = seek?;
    let is_in_vram =
        study.reader.range_of_sum(&start).unsigned().high < msxc_ir::interpret::VRAM_SIZE as i64;
    (step.as_number() == Some(bytes) && (is_in_vram || point.0 == study.found.header))
        .then_some((point, start))
}
