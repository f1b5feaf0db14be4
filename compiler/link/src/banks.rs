//! Shares a program out among the banks of a MegaROM.
//!
//! Assembly and ordinary data stay in the fixed part, with the compiled functions that there is
//! room for. The other functions fill banks in calling order, and far data takes what is left.

use msxc_source::{Diagnostic, Span};
use msxc_z80::{Kind, Symbol, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cut::{cut, padding};
use crate::select::{Part, Selection};
use crate::shape::{HANDLE_UNIT, LARGEST_ROM, Shape};
use crate::space::{Demand, Space};
use crate::stubs::{Crossing, Homes, Owners, Piece, STUB_SIZE};
use crate::{Error, Location, overflow, rom};

type Placed = Vec<(Location, Part)>;

/// The most far data that a routine may read straight from the window.
const LARGEST_SONG: u32 = 0x4000;

fn reads_from_window(selection: &Selection) -> bool {
    selection.referenced.contains("far_locate")
}

/// Whether the window is wide enough for all that may be read straight from it.
pub fn can_show_songs(selection: &Selection, shape: Shape) -> bool {
    let is_too_long = |part: &Part| {
        part.section.far && (shape.window() + 1..=LARGEST_SONG).contains(&part.section.size())
    };
    shape.mapper.is_none()
        || !reads_from_window(selection)
        || !selection.rom.iter().any(is_too_long)
}

#[derive(Default)]
struct Bank {
    pieces: Vec<Piece>,
    /// At most, with the stubs.
    used: u32,
    exits: FxHashSet<(Symbol, Crossing)>,
}

impl Bank {
    fn cost(&self, candidate: &Candidate) -> u32 {
        let stubs = candidate.exits.iter().filter(|&exit| !self.exits.contains(exit)).count();
        candidate.size + stubs as u32 * STUB_SIZE
    }

    fn add(&mut self, candidate: Candidate) {
        self.used += self.cost(&candidate);
        self.exits.extend(candidate.exits);
        self.pieces.push(candidate.piece);
    }
}

struct Candidate {
    piece: Piece,
    size: u32,
    exits: Vec<(Symbol, Crossing)>,
}

pub fn place(selection: &mut Selection, shape: Shape) -> Result<Placed, Box<Error>> {
    let keeps_whole = reads_from_window(selection);
    let (far, near): (Vec<_>, Vec<_>) = selection.rom.drain(..).partition(|part| part.section.far);
    let (code, mut fixed): (Vec<_>, Vec<_>) = near.into_iter().partition(|part| {
        part.is_compiled && part.section.kind == Kind::Code && part.section.address.is_none()
    });
    let (pieces, owners) = pieces(code, &selection.symbols, shape)?;
    let candidates = pieces.into_iter().map(|piece| Candidate {
        size: piece.section.size() + padding(&piece.section),
        exits: owners.exits(&piece.section, &piece.function),
        piece,
    });
    let (resident, banked) = choose_resident(candidates.collect(), &fixed, &owners, shape);
    fixed.extend(resident.into_iter().map(part_of));
    let banks = fill_banks(in_calling_order(banked, &owners), shape);

    let slots = shape.banks(LARGEST_ROM).skip(1);
    if banks.len() > shape.banks(LARGEST_ROM).skip(1).count() {
        let code: Vec<_> = banks.into_iter().flat_map(|bank| bank.pieces).map(part_of).collect();
        return Err(overflow::whole_rom(&code).into());
    }
    let banks: Vec<_> = slots.map(|slot| slot.start).zip(banks).collect();
    let number = |offset: u32| (offset / shape.window()) as u8;
    let mut homes = Homes::default();
    for (offset, bank) in &banks {
        bank.pieces.iter().for_each(|piece| homes.add(piece, number(*offset)));
    }
    let sections = fixed.iter_mut().map(|part| (part.section.name.clone(), &mut part.section));
    let stubs = homes.reroute(sections, 0);
    fixed.push(stubs);
    let mut placed = rom::place_fixed(fixed, shape)?;
    for (offset, Bank { mut pieces, .. }) in banks {
        let sections = pieces.iter_mut().map(|piece| (piece.function.clone(), &mut piece.section));
        let stubs = homes.reroute(sections, number(offset));
        let parts: Vec<_> = pieces.into_iter().map(part_of).chain([stubs]).collect();
        let locations = rom::locate(&parts, shape.location(offset), shape.window())
            .ok_or_else(|| uncuttable(&parts[0].section.name))?;
        placed.extend(locations.into_iter().zip(parts));
    }
    Ok(place_far(placed, far, keeps_whole, shape)?)
}

fn part_of(piece: Piece) -> Part {
    Part { section: piece.section, is_compiled: true }
}

fn uncuttable(function: &Symbol) -> Diagnostic {
    let message = format!("`{}` has a table of jumps that no bank can hold", function.as_str());
    Diagnostic::error(Span::NONE, message)
}

fn pieces(
    functions: Vec<Part>,
    equates: &Symbols,
    shape: Shape,
) -> Result<(Vec<Piece>, Owners), Diagnostic> {
    let mut owners = Owners::new(functions.iter().map(|part| &part.section));
    let mut pieces = Vec::new();
    for Part { section, .. } in functions {
        let name = section.name.clone();
        pieces.extend(cut(section, shape.window(), &owners).ok_or_else(|| uncuttable(&name))?);
    }
    for piece in pieces.iter_mut().filter(|piece| piece.is_cut) {
        owners.add(piece);
        let settled = piece.section.settle(equates);
        settled.map_err(|why| Diagnostic::error(Span::NONE, why.to_string()))?;
    }
    Ok((pieces, owners))
}

/// Gives the fixed part's spare room to the functions with the most callers for their size.
fn choose_resident(
    mut candidates: Vec<Candidate>,
    fixed: &[Part],
    owners: &Owners,
    shape: Shape,
) -> (Vec<Piece>, Vec<Candidate>) {
    let mut bank = Bank::default();
    for Part { section, .. } in fixed {
        bank.used += section.size() + padding(section);
        bank.exits.extend(owners.exits(section, &section.name));
    }
    bank.used += bank.exits.len() as u32 * STUB_SIZE;
    let mut callers: FxHashMap<Symbol, u32> = FxHashMap::default();
    for (label, _) in candidates.iter().flat_map(|candidate| &candidate.exits) {
        *callers.entry(label.clone()).or_default() += 1;
    }
    candidates.sort_by_cached_key(|candidate| {
        candidate.size / (callers.get(&candidate.piece.function).unwrap_or(&0) + 1)
    });
    let mut banked = Vec::new();
    for candidate in candidates {
        if !candidate.piece.is_cut && bank.used + bank.cost(&candidate) <= shape.fixed {
            bank.add(candidate);
        } else {
            banked.push(candidate);
        }
    }
    (bank.pieces, banked)
}

/// The largest first, each followed by what it calls, so that most calls stay within a bank.
fn in_calling_order(candidates: Vec<Candidate>, owners: &Owners) -> Vec<Candidate> {
    let mut pending: Vec<_> = candidates.iter().map(|it| it.piece.section.name.clone()).collect();
    let mut waiting: FxHashMap<_, _> = pending.iter().cloned().zip(candidates).collect();
    let mut ordered = Vec::new();
    while let Some(name) = pending.pop() {
        if let Some(candidate) = waiting.remove(&name) {
            let callees = candidate.exits.iter().filter_map(|(label, _)| owners.function_of(label));
            pending.extend(callees.cloned());
            ordered.push(candidate);
        }
    }
    ordered
}

fn fill_banks(candidates: Vec<Candidate>, shape: Shape) -> Vec<Bank> {
    let mut banks: Vec<Bank> = Vec::new();
    for candidate in candidates {
        let fits = |bank: &&mut Bank| bank.used + bank.cost(&candidate) <= shape.window();
        match banks.iter_mut().rev().find(fits) {
            Some(bank) => bank.add(candidate),
            None => banks.push_mut(Bank::default()).add(candidate),
        }
    }
    banks
}

fn place_far(
    mut placed: Placed,
    mut far: Vec<Part>,
    keeps_whole: bool,
    shape: Shape,
) -> Result<Placed, Diagnostic> {
    let mut space = Space::new(shape.fixed..LARGEST_ROM);
    for (at, part) in &placed {
        space.remove(at.offset..at.offset + part.section.size());
    }
    far.sort_by_cached_key(|part| std::cmp::Reverse(part.section.size()));
    let offsets = far.iter().map(|part| {
        let size = part.section.size().next_multiple_of(HANDLE_UNIT);
        let mut demand = Demand::anywhere(size);
        demand.align = HANDLE_UNIT;
        demand.boundary = Some(shape.window()).filter(|&window| keeps_whole && size <= window);
        space.take_lowest(demand).map(|offset| shape.location(offset))
    });
    let Some(locations) = offsets.collect::<Option<Vec<_>>>() else {
        far.extend(placed.into_iter().map(|(_, part)| part));
        return Err(overflow::whole_rom(&far));
    };
    placed.extend(locations.into_iter().zip(far));
    Ok(placed)
}
