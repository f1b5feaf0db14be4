//! The linker: sections in, the smallest cartridge that holds them out.

mod cartridge;
mod listing;
mod overflow;
mod ram;
mod rom;
mod select;
mod shape;
mod space;
mod stack;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use msxc_source::{Diagnostic, Span};
use msxc_z80::{Expr, Section, Symbol};

pub use cartridge::{Budget, Cartridge, Extent, Location, SourceMap};
pub use shape::Mapper;

use shape::Shape;

/// Only what the runtime's `cartridge_header` leads to is linked; it calls `main`.
#[derive(Clone, Debug, Default)]
pub struct Program<'a> {
    pub sections: Vec<Section>,
    pub equates: Vec<(Symbol, Expr)>,
    /// Linked even if nothing refers to them.
    pub keep: Vec<Symbol>,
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

/// Why one shape of cartridge would not do.
enum Failure {
    /// A larger shape may yet do.
    RomFull(Diagnostic),
    Other(Diagnostic),
}

pub fn link(program: &Program) -> Result<Cartridge, Diagnostic> {
    let mut shape = Shape::smallest(program.mapper);
    loop {
        match (link_as(program, shape), shape.larger()) {
            (Ok(cartridge), _) => return Ok(cartridge),
            (Err(Failure::RomFull(_)), Some(larger)) => shape = larger,
            (Err(Failure::RomFull(why) | Failure::Other(why)), _) => return Err(why),
        }
    }
}

fn link_as(program: &Program, shape: Shape) -> Result<Cartridge, Failure> {
    let fault = |error| Failure::Other(select::diagnose(program, &error));
    let mut selection = select::select(program, shape).map_err(fault)?;
    let ram = ram::allocate(&mut selection, program.reserved, shape).map_err(Failure::Other)?;
    for part in &mut selection.rom {
        part.section.settle(&selection.symbols).map_err(fault)?;
    }
    let rom = rom::place(selection.rom, shape).map_err(Failure::RomFull)?;
    Cartridge::new(shape, rom, ram, selection.symbols).map_err(fault)
}
