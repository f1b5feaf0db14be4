//! A ROM, with whatever its compiler knew about it.

use msxc_codegen::{DebugInfo, Note};
use msxc_emu::{Cartridge, Config, LoadError, Machine, Mapper, Place, Ram, Registers};
use msxc_ir::Mark;
use msxc_link::{Budget, SourceMap};
use msxc_source::{Diagnostic, Span};
use msxc_z80::Reg8;

use crate::Console;

const MAX_CALLERS_SHOWN: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub rom: Vec<u8>,
    /// For a ROM whose mapper would be guessed wrong.
    pub mapper: Option<Mapper>,
    /// These are empty for a ROM that came without its source.
    pub debug: DebugInfo,
    pub map: SourceMap,
    pub budget: Option<Budget>,
}

impl Program {
    pub fn compiled(cartridge: msxc_link::Cartridge, debug: DebugInfo) -> Self {
        let msxc_link::Cartridge { rom, map, budget, .. } = cartridge;
        Self { rom, mapper: None, debug, map, budget: Some(budget) }
    }

    pub fn cartridge(&self) -> Result<Cartridge, Diagnostic> {
        Cartridge::new(&self.rom, self.mapper).map_err(refusal)
    }

    /// Stopped at the cartridge's INIT.
    pub fn boot(&self, config: &Config) -> Result<Machine, Diagnostic> {
        let mut machine =
            Machine::new(&Config { mapper: self.mapper, ..config.clone() }, &self.rom)
                .map_err(refusal)?;
        if machine.starts() == 0 {
            return Err(Diagnostic::error(
                Span::NONE,
                "the system ROM never started the cartridge",
            ));
        }
        if !self.map.stack.is_empty() {
            machine.guard_stack(self.map.stack.start);
        }
        Ok(machine)
    }

    /// False where its build said that the machine's RAM is too small.
    pub fn fits(&self, config: &Config) -> bool {
        config.ram != Ram::Kb16 || self.budget.is_none_or(|budget| budget.ram_size <= 0x4000)
    }

    pub fn counts_ticks(&self) -> bool {
        self.notes().any(|(_, note)| *note == Note::Mark(Mark::TickEnd))
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = (Place, &Note)> {
        self.map.notes.iter().map(|&(note, at)| {
            let place = Place { address: at.address, rom_offset: Some(at.offset as usize) };
            (place, &self.debug.notes[note as usize])
        })
    }

    pub(crate) fn notes_at(&self, place: Place) -> impl Iterator<Item = &Note> {
        let offset = place.rom_offset.map_or(u32::MAX, |offset| offset as u32);
        let later = &self.map.notes[self.map.notes.partition_point(|(_, at)| at.offset < offset)..];
        let here = later.iter().take_while(move |(_, at)| at.offset == offset);
        here.map(|&(note, _)| &self.debug.notes[note as usize])
    }

    /// The source that a byte of the ROM was compiled from.
    pub(crate) fn span_at(&self, offset: usize) -> Option<Span> {
        let section = self.map.section_at(offset as u32)?;
        if !section.is_compiled {
            // The author's own assembly.
            return self.debug.functions.iter().find(|it| it.0 == section.name).map(|it| it.2);
        }
        let start = section.offset?;
        let end = self.map.notes.partition_point(|(_, at)| at.offset as usize <= offset);
        let earlier = self.map.notes[..end].iter().rev().take_while(|(_, at)| at.offset >= start);
        earlier.into_iter().find_map(|&(note, _)| match self.debug.notes[note as usize] {
            Note::Source(span) if span != Span::NONE => Some(span),
            _ => None,
        })
    }

    /// An error at the author's innermost line in `backtrace`, with its address if it is not there.
    pub(crate) fn blame(&self, message: &str, backtrace: &[Place]) -> Diagnostic {
        let message = match backtrace.first().filter(|&&place| self.span_of(place).is_none()) {
            Some(_) => format!("{message}, {}", self.whereabouts(backtrace)),
            None => message.to_owned(),
        };
        self.blame_at(Span::NONE, &message, backtrace)
    }

    /// An error at `span`, or at its innermost caller if that is not the author's.
    pub(crate) fn blame_at(&self, span: Span, message: &str, backtrace: &[Place]) -> Diagnostic {
        let is_authors = |span: &Span| *span != Span::NONE && !span.file.is_bundled();
        let callers = backtrace.iter().skip(usize::from(is_authors(&span)));
        let spans = [span].into_iter().chain(callers.filter_map(|&place| self.span_of(place)));
        let mut spans: Vec<_> = spans.filter(is_authors).collect();
        spans.dedup();
        let error = Diagnostic::error(spans.first().copied().unwrap_or(span), message);
        let callers = spans.iter().skip(1).take(MAX_CALLERS_SHOWN);
        callers.fold(error, |error, &span| error.label(span, "called from here"))
    }

    fn span_of(&self, place: Place) -> Option<Span> {
        self.span_at(place.rom_offset?)
    }

    fn whereabouts(&self, backtrace: &[Place]) -> String {
        let Some((depth, place)) =
            backtrace.iter().enumerate().find(|(_, place)| place.rom_offset.is_some())
        else {
            return format!("at {:04X}h", backtrace[0].address);
        };
        let section = place.rom_offset.and_then(|offset| self.map.section_at(offset as u32));
        let how = if depth == 0 { "" } else { "called " };
        match section {
            Some(section) => format!("{how}in `{}` at {:04X}h", section.name, place.address),
            None => format!("{how}at {:04X}h", place.address),
        }
    }
}

fn refusal(why: LoadError) -> Diagnostic {
    let message = match why {
        LoadError::BiosSize(_) => why.to_string(),
        _ => format!("this file is not a cartridge that can be run: {why}"),
    };
    Diagnostic::error(Span::NONE, message)
}

/// A console as the compiler's debug notes read it.
pub(crate) struct Inspector<'a> {
    program: &'a Program,
    console: &'a dyn Console,
    registers: Registers,
}

impl<'a> Inspector<'a> {
    pub fn new(program: &'a Program, console: &'a dyn Console) -> Self {
        Self {
            program,
            console,
            registers: console.machine().map(Machine::registers).unwrap_or_default(),
        }
    }
}

impl msxc_codegen::Machine for Inspector<'_> {
    fn register(&self, register: Reg8) -> u8 {
        let Registers { a, bc, de, hl, ix, iy, .. } = self.registers;
        match register {
            Reg8::A => a,
            Reg8::B => (bc >> 8) as u8,
            Reg8::C => bc as u8,
            Reg8::D => (de >> 8) as u8,
            Reg8::E => de as u8,
            Reg8::H => (hl >> 8) as u8,
            Reg8::L => hl as u8,
            Reg8::Ixh => (ix >> 8) as u8,
            Reg8::Ixl => ix as u8,
            Reg8::Iyh => (iy >> 8) as u8,
            Reg8::Iyl => iy as u8,
            Reg8::I | Reg8::R => unreachable!("no value is kept in I or R"),
        }
    }

    fn peek(&self, address: u16) -> u8 {
        self.console.peek(address)
    }

    fn symbol(&self, name: &str) -> Option<u16> {
        self.program.map.symbols.get(name).copied()
    }
}
