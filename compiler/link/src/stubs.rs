//! Calls and jumps between banks, which go through a stub in the bank that they leave.
//!
//! A function returns with the bank that it was called with. The pieces of a cut function jump to
//! each other without going back, so every call to one saves the bank, even from its own.

use std::collections::BTreeMap;

use msxc_z80::{Expr, Instruction, Kind, Line, Section, Symbol};
use rustc_hash::FxHashMap;

use crate::select::Part;
use crate::shape::{BANK_CALL, BANK_JUMP};

pub const STUB_SIZE: u32 = 6;

/// A compiled function, or part of one.
#[derive(Clone, Debug)]
pub struct Piece {
    pub section: Section,
    pub function: Symbol,
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Crossing {
    Call,
    Jump,
}

impl Crossing {
    /// How `line`, in the function `from`, leads to `label` in the function `to`.
    pub fn of(line: &Line, from: &Symbol, label: &Symbol, to: &Symbol) -> Self {
        let is_call = matches!(line, Line::Instruction(Instruction::Call(..)));
        if is_call || (label == to && from != to) { Self::Call } else { Self::Jump }
    }
}

struct Home {
    bank: u8,
    function: Symbol,
    is_cut: bool,
}

/// Where each label of banked code is.
#[derive(Default)]
pub struct Homes(FxHashMap<Symbol, Home>);

impl Homes {
    pub fn add(&mut self, piece: &Piece, bank: u8) {
        for label in piece.section.label_names() {
            let home = Home { bank, function: piece.function.clone(), is_cut: piece.is_cut };
            self.0.insert(label.clone(), home);
        }
    }

    /// Points what must change banks at stubs, and gives the stubs. Sizes stay as they are.
    pub fn reroute<'a>(
        &self,
        sections: impl Iterator<Item = (Symbol, &'a mut Section)>,
        bank: u8,
    ) -> Part {
        let mut stubs = BTreeMap::new();
        for (function, section) in sections {
            for line in &mut section.lines {
                let mut detours = FxHashMap::default();
                line.for_each_expression(|value| {
                    value.for_each_symbol(&mut |label| {
                        let Some(home) = self.0.get(label) else { return };
                        let crossing = Crossing::of(line, &function, label, &home.function);
                        if home.bank != bank || (home.is_cut && crossing == Crossing::Call) {
                            let stub = stub_name(label, crossing, bank);
                            detours.insert(label.clone(), stub.clone());
                            stubs.insert(stub, (label.clone(), crossing, home.bank));
                        }
                    });
                });
                let mut detour = |part: &Expr| Some(detours.get(part.as_symbol()?)?.clone().into());
                line.for_each_expression_mut(|value| *value = value.replace(&mut detour));
            }
        }
        let lines = stubs.into_iter().flat_map(|(stub, (label, crossing, bank))| {
            let switch = if crossing == Crossing::Call { BANK_CALL } else { BANK_JUMP };
            [
                Line::Label(stub),
                Instruction::Call(None, switch.into()).into(),
                Line::Raw(vec![bank]),
                Line::Words(vec![label.into()]),
            ]
        });
        let section = Section::new(format!("bank_{bank}_stubs"), Kind::Code, lines.collect());
        Part { section, is_compiled: false }
    }
}

fn stub_name(label: &Symbol, crossing: Crossing, bank: u8) -> Symbol {
    let verb = if crossing == Crossing::Call { "call" } else { "jump" };
    format!("{}.{verb}_from_{bank}", label.as_str()).into()
}

/// The function that each label of compiled code belongs to.
pub struct Owners(FxHashMap<Symbol, Symbol>);

impl Owners {
    pub fn new<'a>(functions: impl Iterator<Item = &'a Section>) -> Self {
        let labels = functions.flat_map(|function| {
            function.label_names().map(|label| (label.clone(), function.name.clone()))
        });
        Self(labels.collect())
    }

    pub fn add(&mut self, piece: &Piece) {
        self.0.insert(piece.section.name.clone(), piece.function.clone());
    }

    pub fn function_of(&self, label: &Symbol) -> Option<&Symbol> {
        self.0.get(label)
    }

    /// Visits each way in which `line` leads to compiled code.
    pub fn crossings<'a>(
        &self,
        line: &'a Line,
        from: &Symbol,
        mut visit: impl FnMut((&'a Symbol, Crossing)),
    ) {
        line.for_each_expression(|value| {
            value.for_each_symbol(&mut |label| {
                if let Some(to) = self.0.get(label) {
                    visit((label, Crossing::of(line, from, label, to)));
                }
            });
        });
    }

    /// The stubs that a section of `function` may need, wherever it goes.
    pub fn exits(&self, section: &Section, function: &Symbol) -> Vec<(Symbol, Crossing)> {
        let mut exits = std::collections::BTreeSet::new();
        for line in &section.lines {
            self.crossings(line, function, |exit| _ = exits.insert(exit));
        }
        for label in section.label_names() {
            exits.remove(&(label, Crossing::Jump));
        }
        exits.into_iter().map(|(label, crossing)| (label.clone(), crossing)).collect()
    }
}
