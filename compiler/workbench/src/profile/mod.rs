//! Where a cartridge's cycles and bytes go.

mod html;
mod recorder;
mod terminal;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use msxc_emu::Video;
use msxc_link::Extent;
use msxc_source::{Sources, Span};

pub use html::html;
pub use recorder::{Measures, Recorder};

use crate::Program;

/// One frame of a listing or a ROM, or one tick of a game.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub busy_cycles: u64,
    /// A tick that loads a scene, and may take its time.
    pub loading: bool,
}

pub struct Row {
    pub name: String,
    /// The source line, if the row is one.
    pub text: String,
    pub amount: f64,
}

pub struct Table {
    pub title: &'static str,
    pub unit: &'static str,
    /// What a row's share is of.
    pub whole: f64,
    /// Largest first.
    pub rows: Vec<Row>,
}

pub struct Profile {
    pub name: String,
    pub frames: Vec<Frame>,
    /// The cycles that a frame has.
    pub budget: u64,
    pub tables: Vec<Table>,
    /// Screen lines with more than four sprites, and in how many pictures at most.
    pub crowded: Vec<(RangeInclusive<usize>, u64)>,
    /// As it was in a game's worst frame, or in any other program's last.
    video: Video,
}

impl Table {
    fn new(
        title: &'static str,
        unit: &'static str,
        whole: f64,
        amounts: impl Iterator<Item = ((String, String), u64)>,
        scale: f64,
    ) -> Self {
        let mut sums = BTreeMap::<_, u64>::new();
        amounts.for_each(|(key, amount)| *sums.entry(key).or_default() += amount);
        let mut sums: Vec<_> = sums.into_iter().filter(|&(_, amount)| amount > 0).collect();
        sums.sort_by_key(|&(_, amount)| Reverse(amount));
        let row = |((name, text), amount)| Row { name, text, amount: amount as f64 * scale };
        Self { title, unit, whole, rows: sums.into_iter().map(row).collect() }
    }

    pub fn percent(&self, row: &Row) -> f64 {
        100.0 * row.amount / self.whole
    }
}

impl Profile {
    pub fn new(name: &str, measures: Measures, program: &Program, sources: &Sources) -> Self {
        let mut tables = cycle_tables(&measures, program, sources);
        tables.extend(size_tables(program));
        tables.retain(|table| !table.rows.is_empty());
        let lines: Vec<_> = measures.crowded_lines.iter().copied().enumerate().collect();
        let bands = lines.chunk_by(|a, b| (a.1 > 0) == (b.1 > 0)).filter(|band| band[0].1 > 0);
        let most = |band: &[(usize, u64)]| band.iter().map(|line| line.1).max().unwrap_or(0);
        Self {
            name: name.to_owned(),
            budget: measures.budget,
            tables,
            crowded: bands.map(|band| (band[0].0..=band[band.len() - 1].0, most(band))).collect(),
            frames: measures.frames,
            video: measures.video,
        }
    }

    fn playing(&self) -> impl Iterator<Item = (usize, u64)> {
        let frames = self.frames.iter().enumerate().filter(|(_, frame)| !frame.loading);
        frames.map(|(number, frame)| (number, frame.busy_cycles))
    }

    /// The number and the cycles of the busiest frame that loads no scene.
    pub fn worst(&self) -> (usize, u64) {
        self.playing().min_by_key(|&(_, cycles)| Reverse(cycles)).unwrap_or_default()
    }

    pub fn mean(&self) -> u64 {
        self.playing().map(|(_, cycles)| cycles).sum::<u64>() / self.playing().count().max(1) as u64
    }

    fn summary(&self) -> Vec<String> {
        let share = |cycles: u64| {
            format!(
                "{cycles} cycles, {}% of the {} that it has",
                cycles * 100 / self.budget,
                self.budget
            )
        };
        let (worst, cycles) = self.worst();
        let mut lines = vec![
            match (self.frames.len(), self.frames.len() - self.playing().count()) {
                (all, 0) => format!("{all} frames were played."),
                (all, loading) => {
                    format!("{all} frames were played, and {loading} of them loaded a scene.")
                }
            },
            format!("The mean frame takes {}.", share(self.mean())),
            format!("The worst, frame {worst}, takes {}.", share(cycles)),
        ];
        lines.extend(self.crowded.iter().map(|(lines, pictures)| {
            format!(
                "Screen lines {} to {} had more than four sprites, in {pictures} of the frames.",
                lines.start(),
                lines.end()
            )
        }));
        if self.crowded.is_empty() {
            lines.push("No screen line had more than four sprites.".to_owned());
        }
        lines
    }
}

fn section_name(section: &Extent, program: &Program) -> String {
    let function = program.debug.functions.iter().find(|(symbol, ..)| *symbol == section.name);
    match function {
        Some((_, name, _)) => name.clone(),
        None if section.is_compiled => section.name.to_string(),
        None => format!("{} (runtime)", section.name),
    }
}

fn cycle_tables(measures: &Measures, program: &Program, sources: &Sources) -> Vec<Table> {
    let playing = measures.frames.iter().filter(|frame| !frame.loading).count();
    let table = |title, amounts: Vec<((String, String), u64)>| {
        Table::new(
            title,
            "cycles a frame",
            measures.budget as f64,
            amounts.into_iter(),
            1.0 / playing.max(1) as f64,
        )
    };
    let plain = |name: String| (name, String::new());
    let line = |span: Span| {
        let source = &sources[span.file];
        let line = source.position(span.start).line;
        match span.file.is_bundled() {
            true => plain(source.name.clone()),
            false => (format!("{}:{line}", source.name), source.line(line).trim().to_owned()),
        }
    };
    let regions = &program.debug.program.regions;
    let region = |span: Span| {
        let holds = |region: &&(String, Span)| {
            region.1.file == span.file && region.1.range().contains(&(span.start as usize))
        };
        let (name, whole) = regions.iter().filter(holds).min_by_key(|(_, it)| it.range().len())?;
        Some((line(*whole).0, name.clone()))
    };
    let routine = |offset: Option<usize>| match offset {
        None => "the system ROM, and code in RAM".to_owned(),
        Some(offset) => match program.map.section_at(offset as u32) {
            Some(section) => section_name(section, program),
            None => format!("bytes {:04X}h to {:04X}h of the file", offset & !0x3F, offset | 0x3F),
        },
    };
    let spent = || {
        measures.cycles.iter().map(|(site, &cycles)| {
            (site.offset, site.owner.and_then(|at| program.span_at(at)), cycles)
        })
    };
    vec![
        table(
            "Rules and functions",
            spent().filter_map(|(_, span, cycles)| Some((region(span?)?, cycles))).collect(),
        ),
        table(
            "Source lines, with the runtime that they call",
            spent().filter_map(|(_, span, cycles)| Some((line(span?), cycles))).collect(),
        ),
        table(
            "Machine code",
            spent().map(|(offset, _, cycles)| (plain(routine(offset)), cycles)).collect(),
        ),
    ]
}

fn size_tables(program: &Program) -> Vec<Table> {
    let Some(budget) = program.budget else { return Vec::new() };
    let sizes = |in_rom: bool| {
        let sections =
            program.map.sections.iter().filter(move |section| section.offset.is_some() == in_rom);
        sections
            .map(|section| ((section_name(section, program), String::new()), section.size.into()))
    };
    let shared = [("the stack", budget.stack), ("the heap", budget.heap)];
    let shared = shared.map(|(name, size)| ((name.to_owned(), String::new()), size.into()));
    vec![
        Table::new("ROM", "bytes", budget.rom_size.into(), sizes(true), 1.0),
        Table::new("RAM", "bytes", budget.ram_size.into(), sizes(false).chain(shared), 1.0),
    ]
}
