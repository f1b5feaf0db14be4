//! The linker: sections in, the smallest cartridge that holds them out.

mod banks;
mod cartridge;
mod cut;
mod far;
mod listing;
mod overflow;
mod ram;
mod rom;
mod select;
mod shape;
mod space;
mod stack;
mod stubs;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use msxc_source::{Diagnostic, Span};
use msxc_z80::{Expr, Section, Symbol};

pub use cartridge::{Budget, Cartridge, Extent, Location, SourceMap};
pub use far::bank_data;
pub use shape::Mapper;

use select::Selection;
use shape::Shape;

/// Only what the runtime's `cartridge_header` leads to is linked; it calls `main`.
#[derive(Clone, Debug, Default)]
pub struct Program<'a> {
    pub sections: Vec<Section>,
    pub equates: Vec<(Symbol, Expr)>,
    /// Linked even if nothing refers to them.
    pub keep: Vec<Symbol>,
    /// Variables that must start on successive pages. They too are always linked.
    pub page_runs: Vec<Vec<Symbol>>,
    /// The runtime's assembly files, by name.
    pub runtime: &'a [(&'a str, &'a str)],
    /// The program's own assembly, in the runtime's format.
    pub assembly: &'a [(String, Span)],
    /// Names that assembly can use and test with `if`.
    pub constants: BTreeMap<String, i32>,
    /// RAM to keep clear of.
    pub reserved: &'a [(RangeInclusive<u16>, Span)],
    /// Asks for a MegaROM of this kind, however small the program.
    pub mapper: Option<Mapper>,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub diagnostic: Diagnostic,
    /// By how many bytes the ROM that is always visible overflows, if that is the fault.
    /// [`bank_data`] may be able to make that much room.
    pub excess: Option<u32>,
}

impl From<Diagnostic> for Box<Error> {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(Error { diagnostic, excess: None })
    }
}

pub fn link(program: &Program) -> Result<Cartridge, Box<Error>> {
    let mut shape = Shape::smallest(program.mapper);
    loop {
        let selection = select::select(program, shape).map_err(|why| program.explain(&why))?;
        let larger = shape.larger().filter(|&larger| banks::can_show_songs(&selection, larger));
        match (link_as(program, selection, shape), larger) {
            (Err(error), Some(larger)) if error.excess.is_some() => shape = larger,
            (outcome, _) => return outcome,
        }
    }
}

fn link_as(
    program: &Program,
    mut selection: Selection,
    shape: Shape,
) -> Result<Cartridge, Box<Error>> {
    let fault = |why| program.explain(&why);
    let Selection { rom, variables, symbols, .. } = &mut selection;
    for part in rom.iter_mut().chain(variables) {
        part.section.settle(symbols).map_err(fault)?;
    }
    let ram = ram::allocate(&mut selection, program, shape)?;
    let rom = match shape.mapper {
        None => rom::place_fixed(selection.rom, shape)?,
        Some(_) => banks::place(&mut selection, shape)?,
    };
    Cartridge::new(shape, rom, ram, selection.symbols).map_err(fault)
}
