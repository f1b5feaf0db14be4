//! A console that counts every instruction.

use std::collections::HashMap;
use std::ops::Range;

use msxc_codegen::Note;
use msxc_emu::{HEIGHT, Key, Machine, Place, Rate, Registers, Sound, Stop, Video};
use msxc_ir::Mark;

use super::Frame;
use crate::{Console, Program};

/// The runtime's routine in which a listing waits for the interpreter's pace. That is no work.
const PACING: &str = "pace_wait";

/// Both are offsets in the ROM.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub offset: Option<usize>,
    /// The compiled instruction that this one works for: itself, or the last to run before it.
    pub owner: Option<usize>,
}

/// What one or more plays added up to. Ticks that load a scene count only in `frames`.
pub struct Measures {
    pub(super) cycles: HashMap<Site, u64>,
    pub(super) frames: Vec<Frame>,
    pub(super) budget: u64,
    pub(super) crowded_lines: [u64; HEIGHT],
    pub(super) video: Video,
    worst_cycles: u64,
}

impl Measures {
    pub fn new(program: &Program, rate: Rate) -> Self {
        Self {
            cycles: HashMap::new(),
            frames: Vec::new(),
            budget: if program.counts_ticks() { Rate::Hz60 } else { rate }.frame_cycles(),
            crowded_lines: [0; HEIGHT],
            video: Video::default(),
            worst_cycles: 0,
        }
    }
}

pub struct Recorder<'a> {
    machine: Machine,
    program: &'a Program,
    measures: &'a mut Measures,
    counts_ticks: bool,
    /// For each byte of the ROM.
    has_source: Vec<bool>,
    pacing: Range<usize>,
    owner: Option<usize>,
    /// The stack pointer inside the interrupt handler, while that runs.
    handler_stack: Option<u16>,
    this_frame: Vec<(Site, u64)>,
    loading: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(machine: Machine, program: &'a Program, measures: &'a mut Measures) -> Self {
        let counts_ticks = program.counts_ticks();
        let pacing = program.map.sections.iter().find(|section| section.name.as_str() == PACING);
        let pacing = pacing.and_then(|it| it.offset.map(|at| at as usize..(at + it.size) as usize));
        Self {
            machine,
            program,
            measures,
            counts_ticks,
            has_source: (0..program.rom.len())
                .map(|offset| program.span_at(offset).is_some())
                .collect(),
            pacing: pacing.unwrap_or_default(),
            owner: None,
            handler_stack: None,
            this_frame: Vec::new(),
            loading: counts_ticks,
        }
    }

    fn step(&mut self) -> Stop {
        let machine = &mut self.machine;
        let busy = |machine: &Machine| machine.cycles() - machine.idle_cycles();
        let (before, interrupts, picture) = (busy(machine), machine.interrupts(), machine.frame());
        let mut offset = machine.place(machine.registers().pc).rom_offset;
        let stop = machine.step();
        let Registers { sp, pc, .. } = machine.registers();
        if machine.interrupts() > interrupts {
            self.handler_stack.get_or_insert(sp);
            offset = machine.place(pc).rom_offset;
        }
        if self.handler_stack.is_none()
            && offset.is_some_and(|at| self.has_source.get(at) == Some(&true))
        {
            self.owner = offset;
        }
        let owner = self.owner.filter(|_| self.handler_stack.is_none());
        if offset.is_none_or(|at| !self.pacing.contains(&at)) {
            self.this_frame.push((Site { offset, owner }, busy(machine) - before));
        }
        self.handler_stack.take_if(|inside| sp > *inside);
        if machine.frame() > picture {
            let counts = machine.video().sprites_per_line();
            for (pictures, count) in self.measures.crowded_lines.iter_mut().zip(counts) {
                *pictures += u64::from(count > 4 && !self.loading);
            }
            if !self.counts_ticks {
                self.end_frame();
            }
        }
        stop
    }

    fn end_frame(&mut self) {
        let busy_cycles = self.this_frame.iter().map(|(_, cycles)| cycles).sum();
        let (measures, loading) = (&mut *self.measures, std::mem::take(&mut self.loading));
        measures.frames.push(Frame { busy_cycles, loading });
        for (site, cycles) in self.this_frame.drain(..).filter(|_| !loading) {
            *measures.cycles.entry(site).or_default() += cycles;
        }
        // Without marks, the worst frame is one that sets up the screen, and the last shows more.
        if !loading && (busy_cycles >= measures.worst_cycles || !self.counts_ticks) {
            (measures.worst_cycles, measures.video) = (busy_cycles, self.machine.video().clone());
        }
    }
}

impl Console for Recorder<'_> {
    fn run_until(&mut self, cycle: u64) -> Option<Place> {
        while self.machine.cycles() < cycle {
            let Stop::Breakpoint(place) = self.step() else { continue };
            for note in self.program.notes_at(place) {
                match note {
                    Note::Mark(Mark::Loading) => self.loading = true,
                    Note::Mark(Mark::TickEnd) => self.end_frame(),
                    _ => {}
                }
            }
            return Some(place);
        }
        None
    }

    fn break_at(&mut self, place: Place) {
        Console::break_at(&mut self.machine, place);
    }

    fn hold(&mut self, keys: &[Key]) {
        self.machine.hold(keys);
    }

    fn rate(&self) -> Rate {
        self.machine.rate()
    }

    fn cycles(&self) -> u64 {
        self.machine.cycles()
    }

    fn peek(&self, address: u16) -> u8 {
        self.machine.peek(address)
    }

    fn video(&self) -> &Video {
        self.machine.video()
    }

    fn sound(&self) -> Sound {
        self.machine.sound()
    }

    fn machine(&self) -> Option<&Machine> {
        Some(&self.machine)
    }
}
