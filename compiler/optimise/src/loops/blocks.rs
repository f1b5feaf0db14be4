//! Replaces a loop that only fills or copies, in RAM or VRAM, by block transfers.

use msxc_ir::Binary::{Add, Multiply, Subtract};
use msxc_ir::{Function, Global, GlobalId, Op, Operand, Place, Table, Terminator, Type, Video};

use super::counting::Count;
use super::evolution::{Evolution, Study};
use super::groups::LONGEST_PAGED_ARRAY;
use super::survey::{Site, Survey};
use crate::analysis::linear::Linear;
use crate::edit::{Writer, append};

/// A shorter loop is as quick as setting a transfer up.
const FEWEST_TURNS: i64 = 8;
/// VRAM is moved by way of RAM, of which this much may be taken: a screen of tiles.
const LARGEST_BUFFER: i64 = 768;
const BUFFER: &str = "vram_in_transit";

/// A run of elements or of VRAM, from where the loop's first turn finds it.
#[derive(Clone)]
struct Run {
    /// None for VRAM.
    global: Option<GlobalId>,
    first: Linear,
    is_downward: bool,
}

enum Source {
    Run(Run),
    Byte(Operand),
}

pub struct Plan {
    transfers: Vec<(Source, Run)>,
    count: Count,
}

impl Run {
    fn of(global: Option<GlobalId>, Evolution { start, step }: Evolution) -> Option<Self> {
        let step = step.as_number().filter(|step| step.abs() == 1)?;
        Some(Self { global, first: start, is_downward: step < 0 })
    }

    fn lowest(&self, writer: &mut Writer, turns: Operand) -> Operand {
        let first = self.first.write(writer);
        if !self.is_downward {
            return first;
        }
        let below = writer.binary(Subtract, first, turns);
        writer.binary_with(Add, below, 1)
    }
}

impl Plan {
    pub fn of(study: &Study, survey: &Survey, globals: &Table<GlobalId, Global>) -> Option<Self> {
        let count = survey.count.clone().filter(|_| study.found.blocks.len() == 1)?;
        let element = |place: Place| {
            let global = &globals[place.global()?];
            let is_split = global.element == Type::Word && global.length <= LONGEST_PAGED_ARRAY;
            Run::of(
                place.global(),
                study.of_element(place).filter(|_| !global.volatile && !is_split)?,
            )
        };
        let (mut read, mut transfers, mut sought) =
            (Vec::<(Operand, Run)>::new(), Vec::new(), None);
        for instruction in &study.function.blocks[study.latch].instructions {
            let mut write = |written: Operand, to: Run| {
                let source = match (read.iter().position(|&(value, _)| value == written), written) {
                    (Some(position), _) => Source::Run(read.remove(position).1),
                    (None, Operand::Word(word)) if word >> 8 == word & 0xFF => {
                        Source::Byte(Operand::Byte(word as u8))
                    }
                    _ if study.is_fixed(written)
                        && study.function.type_of(written) == Type::Byte =>
                    {
                        Source::Byte(written)
                    }
                    _ => return None,
                };
                transfers.push((source, to));
                Some(())
            };
            match instruction.op {
                Op::Store(place, value) => write(value, element(place)?)?,
                Op::Video(Video::Write(byte)) => write(byte, sought.take()?)?,
                Op::Load(place) => read.push((instruction.results[0].into(), element(place)?)),
                Op::Video(Video::Read) => {
                    read.push((instruction.results[0].into(), sought.take()?))
                }
                Op::Video(Video::SeekRead(address) | Video::SeekWrite(address))
                    if sought.is_none() =>
                {
                    sought = Some(Run::of(None, study.of(address)?)?);
                }
                Op::Assume(_) => {}
                ref op => op.is_arithmetic().then_some(())?,
            }
        }
        let plan = Self { transfers, count };
        let is_worth_it = plan.transfers.is_empty() || plan.count.most_turns >= FEWEST_TURNS;
        let ends_known = survey.results.iter().all(|(_, evolution)| evolution.is_some());
        (is_worth_it && ends_known && read.is_empty() && sought.is_none() && plan.keeps_order())
            .then_some(plan)
    }

    /// Whether each transfer, made whole, sees what it would have seen turn by turn.
    fn keeps_order(&self) -> bool {
        self.transfers.iter().enumerate().all(|(index, (source, to))| {
            let mut others = self.transfers.iter().enumerate().filter(|&(other, _)| other != index);
            let from = if let Source::Run(from) = source { Some(from) } else { None };
            let is_apart = others.all(|(_, (_, written))| {
                written.global != to.global && from.is_none_or(|from| from.global != written.global)
            });
            is_apart
                && match (from, to.global) {
                    (None, global) => global.is_some(),
                    (Some(from), _) if from.is_downward != to.is_downward => false,
                    (Some(from), None) if from.global.is_none() => {
                        let lead = from
                            .first
                            .distance_from(&to.first)
                            .map(|lead| if to.is_downward { -lead } else { lead });
                        let turns = self.count.most_turns;
                        turns <= LARGEST_BUFFER
                            && lead.is_some_and(|lead| lead >= 0 || i64::from(-lead) >= turns)
                    }
                    (Some(from), _) => !to.is_downward || from.global != to.global,
                }
        })
    }

    pub fn apply(
        self,
        function: &mut Function,
        site: &Site,
        globals: &mut Table<GlobalId, Global>,
    ) {
        append(function, site.preheader, |writer| {
            let turns = self.count.write(writer, Type::Word);
            for (source, to) in &self.transfers {
                self.transfer(writer, globals, source, to, turns);
            }
        });
        let block = &mut function.blocks[site.latch];
        block.instructions.retain(|instruction| instruction.op.is_arithmetic());
        let exit = block.terminator.edges().iter().find(|edge| edge.to != site.header);
        block.terminator = Terminator::Jump(exit.expect("a counted loop ends").clone());
    }

    fn transfer(
        &self,
        writer: &mut Writer,
        globals: &mut Table<GlobalId, Global>,
        source: &Source,
        to: &Run,
        turns: Operand,
    ) {
        let size = to.global.map_or(1, |global| globals[global].element.size());
        let (count, target) =
            (writer.binary_with(Multiply, turns, size.into()), to.lowest(writer, turns));
        let to = to.global.map(|global| Place::element(global, target));
        let from = match source {
            &Source::Byte(byte) => {
                return to.into_iter().for_each(|to| writer.effect(Op::Fill { to, byte, count }));
            }
            Source::Run(from) => from,
        };
        let origin = from.lowest(writer, turns);
        let from = match (from.global, to) {
            (Some(from), Some(to)) => {
                return writer.effect(Op::Copy { to, from: Place::element(from, origin), count });
            }
            (Some(from), None) => Place::element(from, origin),
            (None, _) => {
                let to = to.unwrap_or_else(|| {
                    Place::scalar(buffer(globals, self.count.most_turns as u32))
                });
                writer.effect(Op::Video(Video::SeekRead(origin)));
                writer.effect(Op::Video(Video::ReadBlock { to, count }));
                to
            }
        };
        if to.is_none() {
            writer.effect(Op::Video(Video::SeekWrite(target)));
            writer.effect(Op::Video(Video::WriteBlock { from, count }));
        }
    }
}

/// The one buffer of the program, grown to `length` if need be.
fn buffer(globals: &mut Table<GlobalId, Global>, length: u32) -> GlobalId {
    let last = globals
        .iter()
        .next_back()
        .filter(|(_, global)| global.name == BUFFER && global.span == msxc_source::Span::NONE);
    let id =
        last.map(|(id, _)| id).unwrap_or_else(|| globals.push(Global::ram(BUFFER, Type::Byte, 0)));
    globals[id].length = globals[id].length.max(length);
    id
}
