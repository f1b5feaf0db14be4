//! Moves, loads and stores that bring bytes to given registers. None of them changes a flag.

use msxc_z80::{Instruction, Plain, Reg8, RegSet};
use wide::u32x8;

use super::pen::Pen;
use super::state::{ByRegister, Pair, REGISTERS, State, members};
use crate::steps::{Byte, Cell};

/// Going from one page to another often ends up as `inc h`.
const PAGE_TURN_SAVING: u32 = 2;

/// A short list that needs no allocation; there are never more cells at stake than registers.
#[derive(Clone, Copy)]
pub struct Cells {
    cells: [Cell; 8],
    count: usize,
}

impl Cells {
    pub const NONE: Self = Self { cells: [Cell(u32::MAX); 8], count: 0 };

    pub fn contains(&self, cell: &Cell) -> bool {
        u32x8::from_array(self.cells.map(|cell| cell.0)).simd_eq(u32x8::splat(cell.0)).to_bitmask()
            != 0
    }

    pub fn add(&mut self, cell: Cell) {
        if !self.contains(&cell) {
            self.cells[self.count] = cell;
            self.count += 1;
        }
    }
}

impl std::ops::Deref for Cells {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells[..self.count]
    }
}

#[derive(Clone, Copy)]
pub struct Demand {
    pub wanted: ByRegister,
    /// Must be in their homes.
    pub stored: Cells,
    /// Must not be lost, and so must not be left only in a doomed register.
    pub kept: Cells,
    pub doomed: RegSet,
}

impl Demand {
    pub const NONE: Self = Self {
        wanted: ByRegister::EMPTY,
        stored: Cells::NONE,
        kept: Cells::NONE,
        doomed: RegSet::NONE,
    };

    /// What it takes to go from one state to another, in which the cells are live.
    pub fn between(from: &State, to: &State) -> Self {
        let mut demand = Self { wanted: to.holds, ..Self::NONE };
        let dirty = members(from.dirty).filter_map(|register| from.cell(register));
        dirty.filter(|&cell| !to.is_dirty(cell)).for_each(|cell| demand.stored.add(cell));
        demand
    }
}

/// `a` is the way to and from memory, so it is filled last.
pub fn arrange(pen: &mut Pen, demand: &Demand) {
    let mut arranger = Arranger { pen, demand };
    for &cell in demand.stored.iter() {
        arranger.store(cell);
    }
    loop {
        let unmet = demand.wanted.lacking_in(&arranger.pen.state.holds);
        if unmet.is_empty() {
            return;
        }
        if !arranger.exchange(unmet) {
            arranger.advance(unmet);
        }
    }
}

struct Arranger<'a, 'b> {
    pen: &'a mut Pen<'b>,
    demand: &'a Demand,
}

impl Arranger<'_, '_> {
    /// The registers in which `cell` will outlast the arranging and the instruction after it.
    fn shelters(&self, cell: Cell) -> RegSet {
        let wanted = &self.demand.wanted;
        ((RegSet::ALL - wanted.taken()) | wanted.with(Byte::Cell(cell))) - self.demand.doomed
    }

    /// Whether a kept cell has no future but the register that it is in now.
    fn depends_on_staying(&self, cell: Cell) -> bool {
        let Demand { wanted, stored, kept, doomed } = self.demand;
        doomed.contains(wanted.with(Byte::Cell(cell)))
            && kept.contains(&cell)
            && !stored.contains(&cell)
    }

    fn can_drop(&self, register: Reg8) -> bool {
        let state = &self.pen.state;
        let Some(cell) = state.cell(register) else { return true };
        let (others, dirty) = (state.holders(cell) - register, state.dirty.contains(register));
        if dirty && self.depends_on_staying(cell) {
            return others.intersects(self.shelters(cell));
        }
        let is_wanted = !self.demand.wanted.with(Byte::Cell(cell)).is_empty();
        !others.is_empty() || !(is_wanted || dirty && self.demand.stored.contains(&cell))
    }

    /// Frees a register, by way of another if one is spare, else of memory.
    fn vacate(&mut self, register: Reg8) {
        if let Some(cell) = self.pen.state.cell(register).filter(|_| !self.can_drop(register)) {
            let wanted = &self.demand.wanted;
            let mut places =
                (RegSet::ALL - wanted.taken()) | wanted.with(Byte::Cell(cell)) | Reg8::A;
            if self.depends_on_staying(cell) {
                places = self.shelters(cell);
            }
            let state = &self.pen.state;
            let spare = members(places - state.holders(cell)).filter(|&r| self.can_drop(r));
            let best = spare.min_by_key(|&r| {
                (wanted.get(r) != Some(Byte::Cell(cell)), state.cell(r).is_some(), r == Reg8::A)
            });
            match best {
                Some(spare) => self.pen.copy(spare, register),
                None => self.store(cell),
            }
        }
        self.pen.state.forget(register.into());
    }

    fn store(&mut self, cell: Cell) {
        let state = self.pen.state;
        if !state.is_dirty(cell) {
            return;
        }
        let word = cell.local().cells();
        let pair =
            Pair::ALL.into_iter().find(|&pair| state.matches(pair, word.map(Byte::Cell)) == 2);
        let in_a = state.holders(cell).contains(Reg8::A);
        if let Some(pair) = pair.filter(|_| !in_a || state.is_dirty(cell.partner())) {
            let home = self.pen.at_home(word[0]);
            self.pen.emit(Instruction::ld(home, pair.name));
            self.pen.state.dirty = state.dirty - state.holders(word[0]) - state.holders(word[1]);
            return;
        }
        if !in_a {
            self.vacate(Reg8::A);
            let Some(source) = members(self.pen.state.holders(cell)).next() else { return };
            self.pen.copy(Reg8::A, source);
        }
        let home = self.pen.at_home(cell);
        self.pen.emit(Instruction::ld(home, Reg8::A));
        self.pen.state.dirty = self.pen.state.dirty - self.pen.state.holders(cell);
    }

    /// Swaps `de` and `hl` if that does the work of two moves.
    fn exchange(&mut self, unmet: RegSet) -> bool {
        let involved = RegSet::DE | RegSet::HL;
        if (unmet & involved).0.count_ones() < 2 {
            return false;
        }
        let (before, mut after) = (self.pen.state, self.pen.state);
        let left = self.demand.wanted.lacking_in(&before.holds.exchanged());
        if left.0.count_ones() + 2 > unmet.0.count_ones() {
            return false;
        }
        for (de, hl) in Pair::DE.halves.into_iter().zip(Pair::HL.halves) {
            after.copy(de, &before, hl);
            after.copy(hl, &before, de);
        }
        let is_stranded = |&cell: &Cell| {
            let is_safe = |state: &State| state.holders(cell).intersects(self.shelters(cell));
            self.depends_on_staying(cell) && is_safe(&before) && !is_safe(&after)
        };
        if self.demand.kept.iter().any(is_stranded) {
            return false;
        }
        self.pen.emit(Plain::ExDeHl);
        self.pen.state = after;
        true
    }

    /// Fills one register, or clears the way to it.
    fn advance(&mut self, unmet: RegSet) {
        let (wanted, state) = (&self.demand.wanted, &self.pen.state);
        let (others, cells) = (unmet - Reg8::A, wanted.with_cells());
        let is_held = |&register: &Reg8| {
            wanted.cell(register).is_some_and(|cell| !state.holders(cell).is_empty())
        };
        let held = members(others & cells)
            .filter(is_held)
            .fold(RegSet::NONE, |set, register| set | register);
        let by_urgency = [held, (others & cells) - held, others - cells, unmet & Reg8::A];
        match by_urgency
            .into_iter()
            .find_map(|tier| members(tier).find(|&register| self.can_drop(register)))
        {
            Some(register) => self.fill(register, unmet),
            None => self.vacate(members(unmet).last().expect("something is unmet")),
        }
    }

    fn fill(&mut self, register: Reg8, unmet: RegSet) {
        let byte = self.demand.wanted.get(register).expect("it is wanted");
        let was_page = matches!(self.pen.state.holds.get(register), Some(Byte::High(_)));
        self.pen.state.forget(register.into());
        let source = members(self.pen.state.holds.with(byte)).next();
        if (source.is_none() || byte.as_cell().is_none()) && self.fill_pair(register, unmet) {
            return;
        }
        match (source, byte) {
            (Some(source), _) => self.pen.copy(register, source),
            (None, Byte::Cell(cell)) => self.load(register, cell),
            (None, _) => {
                let value = self.pen.immediate(byte);
                self.pen.emit(Instruction::ld(register, value));
                if was_page && matches!(byte, Byte::High(_)) {
                    self.pen.favour(PAGE_TURN_SAVING);
                }
                self.pen.state.set(register, Some(byte), false);
            }
        }
    }

    /// Loads both halves of the register's pair at once, if both want it.
    fn fill_pair(&mut self, register: Reg8, unmet: RegSet) -> bool {
        let Some((pair, lane)) = Pair::of(register) else { return false };
        let ([Some(low), Some(high)], other) =
            (pair.halves.map(|r| self.demand.wanted.get(r)), pair.halves[1 - lane])
        else {
            return false;
        };
        if !unmet.contains(other) || !self.can_drop(other) {
            return false;
        }
        let source = match (low.as_cell(), high.as_cell()) {
            (None, None) => self.pen.immediate_word([low, high]).into(),
            (Some(low), Some(high)) if [low, high] == low.local().cells() => {
                if self.pen.state.is_dirty(low) || self.pen.state.is_dirty(high) {
                    return false;
                }
                self.pen.at_home(low)
            }
            _ => return false,
        };
        self.pen.emit(Instruction::Ld(pair.name.into(), source));
        self.pen.state.set(pair.halves[0], Some(low), false);
        self.pen.state.set(pair.halves[1], Some(high), false);
        true
    }

    fn load(&mut self, register: Reg8, cell: Cell) {
        if let Some((pair, 0)) = Pair::of(register)
            && self.may_load_with_neighbour(pair, cell)
        {
            let home = self.pen.at_home(cell);
            self.pen.emit(Instruction::ld(pair.name, home));
            self.pen.state.forget(pair.set());
        } else {
            self.vacate(Reg8::A);
            let home = self.pen.at_home(cell);
            self.pen.emit(Instruction::ld(Reg8::A, home));
            self.pen.state.set(Reg8::A, Some(Byte::Cell(cell)), false);
            if register != Reg8::A {
                self.pen.emit(Instruction::ld(register, Reg8::A));
            }
        }
        self.pen.state.set(register, Some(Byte::Cell(cell)), false);
    }

    /// Loading a byte as half a word spares `a`, at the price of the pair's other half.
    fn may_load_with_neighbour(&self, pair: Pair, cell: Cell) -> bool {
        let (state, high) = (&self.pen.state, pair.halves[1]);
        let is_met = self.demand.wanted.get(high).is_some()
            && self.demand.wanted.get(high) == state.holds.get(high);
        let is_spare = |register| state.cell(register).is_none();
        let in_frame = self.pen.setting.homes[cell].is_none();
        in_frame && is_spare(high) && !is_met && (pair == Pair::HL || !is_spare(REGISTERS[0]))
    }
}
