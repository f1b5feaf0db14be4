//! The ways of saving the live cells that an instruction is about to overwrite.

use msxc_z80::{Reg8, RegSet};

use super::arrange::{Cells, Demand};
use super::outlook::Outlook;
use super::state::{Pair, State, members};
use crate::steps::{Byte, Cell};

/// The order in which spare registers are tried; `hl` and `a` are the most in demand.
const BY_PREFERENCE: [Reg8; 7] = [Reg8::C, Reg8::E, Reg8::B, Reg8::D, Reg8::L, Reg8::H, Reg8::A];

pub struct Refuges<'a> {
    pub state: &'a State,
    pub outlook: &'a Outlook,
    /// How many registers to try for one cell.
    pub breadth: usize,
}

impl Refuges<'_> {
    /// The registers of `among` that would suit `cell`, best first.
    pub fn ranked(&self, cell: Option<Cell>, among: RegSet) -> impl Iterator<Item = Reg8> + use<> {
        let goal = cell.map_or(RegSet::NONE, |cell| self.outlook.goal.holders(cell));
        let beside_partner = cell.map_or(RegSet::NONE, |cell| {
            let fits =
                |pair: &Pair| self.state.cell(pair.halves[1 - cell.lane()]) == Some(cell.partner());
            Pair::ALL
                .iter()
                .find(|pair| fits(pair))
                .map_or(RegSet::NONE, |pair| pair.halves[cell.lane()].into())
        });
        let first = (goal | beside_partner) & among;
        let later = (among - first) & self.outlook.goal.holds.taken();
        let tiers = [first, among - first - later, later];
        tiers
            .into_iter()
            .flat_map(|tier| BY_PREFERENCE.into_iter().filter(move |&r| tier.contains(r)))
    }

    /// The registers outside `demand`'s reach.
    fn safe(demand: &Demand) -> RegSet {
        RegSet::ALL - demand.doomed - demand.wanted.taken()
    }

    /// The kept cells that `demand` gives no place.
    pub fn endangered(&self, demand: &Demand) -> Cells {
        let mut found = Cells::NONE;
        demand
            .kept
            .iter()
            .filter(|&&cell| self.is_endangered(demand, cell))
            .for_each(|&cell| found.add(cell));
        found
    }

    fn is_endangered(&self, demand: &Demand, cell: Cell) -> bool {
        demand.doomed.contains(demand.wanted.with(Byte::Cell(cell)))
            && !self.state.holders(cell).intersects(Self::safe(demand))
    }

    /// The safe registers that can be taken without losing a kept cell.
    fn spare(&self, demand: &Demand) -> RegSet {
        let safe = Self::safe(demand);
        let mut spare = safe;
        for &cell in demand.kept.iter() {
            if (demand.wanted.with(Byte::Cell(cell)) - demand.doomed).is_empty() {
                let last_copy = members(self.state.holders(cell) & safe).last();
                spare = last_copy.map_or(spare, |register| spare - register);
            }
        }
        spare
    }

    /// Visits `demand` completed in each promising way.
    pub fn each(&self, demand: &Demand, endangered: &[Cell], visit: &mut dyn FnMut(&Demand)) {
        let Some((&cell, rest)) = endangered.split_first() else { return visit(demand) };
        if !demand.wanted.with(Byte::Cell(cell)).is_empty() && !self.is_endangered(demand, cell)
            || demand.stored.contains(&cell)
        {
            return self.each(demand, rest, visit);
        }
        let spare = self.spare(demand);
        let breadth = if rest.len() > 1 { 1 } else { self.breadth };
        let word = cell.local().cells();
        let is_word = rest.contains(&cell.partner());
        let pairs =
            Pair::ALL.into_iter().rev().filter(|pair| is_word && spare.contains(pair.set()));
        let mut found = false;
        for pair in pairs {
            self.each(&self.moving(demand, &word, &pair.halves), rest, visit);
            found = true;
        }
        for register in self.ranked(Some(cell), spare).take(if found { 0 } else { breadth }) {
            self.each(&self.moving(demand, &[cell], &[register]), rest, visit);
            found = true;
        }
        if !found && let Some(register) = self.victim(demand, cell) {
            self.each(&self.moving(demand, &[cell], &[register]), rest, visit);
        }
        let is_needed_soon = self.outlook.distance(cell) < 8 && self.state.is_dirty(cell);
        if !(found && is_needed_soon) {
            let mut in_memory = *demand;
            in_memory.stored.add(cell);
            if is_word {
                in_memory.stored.add(cell.partner());
            }
            self.each(&in_memory, rest, visit);
        }
    }

    /// The safe register whose cell is wanted last, if that is later than `cell`.
    fn victim(&self, demand: &Demand, cell: Cell) -> Option<Reg8> {
        let held =
            members(Self::safe(demand) - Reg8::A).filter_map(|r| Some((r, self.state.cell(r)?)));
        let (register, other) = held.max_by_key(|&(_, other)| self.outlook.distance(other))?;
        let is_later = self.outlook.distance(other) > self.outlook.distance(cell);
        (is_later || !self.state.is_dirty(other) && self.state.is_dirty(cell)).then_some(register)
    }

    /// Sends to memory whatever the cells turn out of its last register.
    fn moving(&self, demand: &Demand, cells: &[Cell], registers: &[Reg8]) -> Demand {
        let mut moved = *demand;
        for (&cell, &register) in cells.iter().zip(registers) {
            moved.wanted.set(register, Some(Byte::Cell(cell)));
        }
        for cell in registers.iter().filter_map(|&register| self.state.cell(register)) {
            if moved.kept.contains(&cell) && self.is_endangered(&moved, cell) {
                moved.stored.add(cell);
            }
        }
        moved
    }
}
