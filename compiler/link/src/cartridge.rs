//! The finished cartridge, and what tools need to know of it.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Range;

use msxc_z80::{Error, Kind, Line, Section, Symbol, Symbols};

use crate::Mapper;
use crate::ram::{Ram, START_OF_16_KB};
use crate::select::Part;
use crate::shape::{HANDLE_UNIT, LARGEST_ROM, RAM_END, Shape};

/// What an erased flash chip holds.
pub const PADDING: u8 = 0xFF;

/// A byte of ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// Where the Z80 sees it, once its bank is selected.
    pub address: u16,
    /// Where the file has it.
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub name: Symbol,
    pub kind: Kind,
    /// Made by the compiler rather than written in assembly.
    pub is_compiled: bool,
    pub address: u16,
    /// In the file; `None` for a variable.
    pub offset: Option<u32>,
    pub size: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The address of every label and variable.
    pub symbols: BTreeMap<Symbol, u16>,
    /// ROM in the order of the file, then RAM.
    pub sections: Vec<Extent>,
    /// Each `Line::Note`, in the order of the file.
    pub notes: Vec<(u32, Location)>,
    /// All the RAM that the stack may use.
    pub stack: Range<u16>,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub mapper: Option<Mapper>,
    pub rom_used: u32,
    pub rom_size: u32,
    pub variables: u32,
    pub stack: u32,
    pub heap: u32,
    /// Below the BIOS's work area, on the least machine that runs the cartridge.
    pub ram_size: u32,
}

#[derive(Clone, Debug)]
pub struct Cartridge {
    pub rom: Vec<u8>,
    pub map: SourceMap,
    pub budget: Budget,
    pub(crate) shape: Shape,
    pub(crate) placed: Vec<(Location, Part)>,
    pub(crate) symbols: Symbols,
}

impl Cartridge {
    pub(crate) fn new(
        shape: Shape,
        mut placed: Vec<(Location, Part)>,
        ram: Ram,
        mut symbols: Symbols,
    ) -> Result<Self, Error> {
        placed.sort_by_cached_key(|(at, part)| (at.offset, part.section.size()));
        for (at, part) in &placed {
            let is_handle = part.section.far && shape.mapper.is_some();
            let handle = (at.offset / HANDLE_UNIT) as u16;
            symbols.define_labels(&part.section, if is_handle { handle } else { at.address });
        }
        let mut rom = Vec::new();
        for (at, part) in &placed {
            let bytes = part.section.encode(at.address, &symbols)?;
            if !bytes.is_empty() {
                rom.resize(at.offset as usize, PADDING);
                rom.extend(bytes);
            }
        }
        let votes = shape.mapper.map_or(Vec::new(), |mapper| mapper.missing_votes(&rom));
        if !votes.is_empty() && rom.len() + votes.len() <= LARGEST_ROM as usize {
            let at = shape.location(rom.len() as u32);
            rom.extend(&votes);
            let section = Section::new("mapper_votes", Kind::Data, vec![Line::Raw(votes)]);
            placed
                .push((at, Part { section: Section { far: true, ..section }, is_compiled: false }));
        }
        let rom_size = shape.padded(rom.len() as u32);
        rom.resize(rom_size as usize, PADDING);
        let ours = ram.variables.iter().filter(|&&(address, _)| u32::from(address) < RAM_END);
        let budget = Budget {
            mapper: shape.mapper,
            rom_used: placed.iter().map(|(_, part)| part.section.size()).sum(),
            rom_size,
            variables: ours.map(|(_, part)| part.section.size()).sum(),
            stack: ram.stack_bound,
            heap: ram.heap.len() as u32,
            ram_size: RAM_END - ram.start,
        };
        Ok(Self { rom, map: SourceMap::new(&placed, &ram), budget, shape, placed, symbols })
    }

    /// Of a label, a variable or an equate.
    pub fn value_of(&self, name: &str) -> Option<u16> {
        self.symbols.evaluate(&name.into(), 0).ok().map(|value| value as u16)
    }

    /// The symbol file, as openMSX's debugger reads it.
    pub fn symbol_file(&self) -> String {
        let mut text = String::new();
        for (name, address) in &self.map.symbols {
            _ = writeln!(text, "{name} equ 0{address:04X}h");
        }
        text
    }

    /// How many banks `assembly` holds, the one that is always visible among them.
    pub fn banks(&self) -> usize {
        self.shape.banks(self.budget.rom_size).count()
    }
}

impl SourceMap {
    fn new(rom: &[(Location, Part)], ram: &Ram) -> Self {
        let mut map =
            Self { stack: ram.stack.start as u16..ram.stack.end as u16, ..Self::default() };
        let in_rom = rom.iter().map(|(at, part)| (at.address, Some(at.offset), part));
        let in_ram = ram.variables.iter().map(|(address, part)| (*address, None, part));
        for (address, offset, &Part { ref section, is_compiled }) in in_rom.chain(in_ram) {
            let (name, kind, size) = (section.name.clone(), section.kind.clone(), section.size());
            map.symbols.insert(name.clone(), address);
            map.sections.push(Extent { name, kind, is_compiled, address, offset, size });
            for (within, line) in section.lines_with_offsets() {
                let address = address.wrapping_add(within as u16);
                match (line, offset) {
                    (Line::Label(name), _) => _ = map.symbols.insert(name.clone(), address),
                    (&Line::Note(note), Some(offset)) => {
                        map.notes.push((note, Location { address, offset: offset + within }));
                    }
                    _ => {}
                }
            }
        }
        map
    }

    /// The section that holds this byte of the file.
    pub fn section_at(&self, offset: u32) -> Option<&Extent> {
        let after = self.sections.partition_point(|s| s.offset.is_some_and(|at| at <= offset));
        let section = &self.sections[after.checked_sub(1)?];
        (offset < section.offset? + section.size).then_some(section)
    }
}

/// Two lines, for a build's summary.
impl Budget {
    pub fn needs_32_kb(&self) -> bool {
        self.ram_size > RAM_END - START_OF_16_KB
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { rom_used, rom_size, variables, stack, heap, ram_size, .. } = *self;
        let mapper = self.mapper.map_or(String::new(), |mapper| format!(", {mapper} mapper"));
        writeln!(f, "ROM  {rom_used} of {rom_size} bytes ({} KB{mapper})", rom_size / 1024)?;
        write!(f, "RAM  {} of {ram_size} bytes ({stack} of them stack)", variables + stack)?;
        if heap > 0 {
            write!(f, ", and a heap of {heap}")?;
        }
        if self.needs_32_kb() {
            write!(f, "; needs an MSX with 32 KB")?;
        }
        Ok(())
    }
}
