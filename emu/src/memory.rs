//! Slots, subslots and what is in them.
//!
//! Every byte of ROM and RAM is a cell that carries flags beside its value, so that one load and
//! one test tell the processor's hot path that nothing is watching.

use crate::cartridge::{BANK, Cartridge};
use crate::{Config, Ram};

pub(crate) mod flag {
    pub const READ_ONLY: u16 = 1 << 8;
    pub const UNINITIALISED: u16 = 1 << 9;
    pub const BREAKPOINT: u16 = 1 << 10;
    /// The cartridge's INIT, or a hole in our firmware.
    pub const LANDMARK: u16 = 1 << 11;
    pub const WATCHED: u16 = 1 << 12;
    pub const STACK_GUARD: u16 = 1 << 13;
    /// The last cell of a bank, which at FFFFh a subslot register may hide.
    pub const LAST: u16 = 1 << 14;
    /// Set in every cell, so that a mask can match them all.
    pub const ANY: u16 = 1 << 15;
}

const EMPTY: usize = 0;
const SYSTEM: usize = BANK;
const RAM: usize = SYSTEM + 4 * BANK;
/// What a Konami SCC shows at 8000h while its sound chip is visible.
const SCC: usize = RAM + 8 * BANK;
const ROM: usize = SCC + BANK;

const CARTRIDGE_SLOT: u8 = 1;
const RAM_SLOT: u8 = 3;
const USED_SUBSLOT: u8 = 2;

#[derive(Clone)]
pub(crate) struct Memory {
    cells: Vec<u16>,
    /// The first cell of each 8 KB window of the address space.
    windows: [usize; 8],
    primary: u8,
    /// The subslot register of each slot that is expanded.
    secondary: [Option<u8>; 4],
    first_ram_window: usize,
    pub cartridge: Cartridge,
}

impl Memory {
    pub fn new(config: &Config, system: &[u8], rom: &[u8], cartridge: Cartridge) -> Self {
        let size = ROM + rom.len().next_multiple_of(BANK);
        let mut cells = vec![flag::ANY | flag::READ_ONLY | 0xFF; size];
        for (start, image) in [(SYSTEM, system), (ROM, rom)] {
            for (cell, &byte) in cells[start..].iter_mut().zip(image) {
                *cell = flag::ANY | flag::READ_ONLY | u16::from(byte);
            }
        }
        let mut noise = config.noise.map(|seed| fastrand::Rng::with_seed(seed.into()));
        cells[RAM..SCC].fill_with(|| {
            let byte = noise.as_mut().map_or(0xFF, |noise| noise.u8(..));
            flag::ANY | flag::UNINITIALISED | u16::from(byte)
        });
        cells.chunks_mut(BANK).for_each(|bank| bank[BANK - 1] |= flag::LAST);
        let expanded = config.subslots.then_some(0);
        let mut memory = Self {
            cells,
            windows: [EMPTY; 8],
            primary: 0,
            secondary: [None, expanded, None, expanded],
            first_ram_window: if config.ram == Ram::Kb16 { 6 } else { 0 },
            cartridge,
        };
        memory.remap();
        memory
    }

    #[inline(always)]
    fn index(&self, address: u16) -> usize {
        self.windows[usize::from(address >> 13)] + usize::from(address) % BANK
    }

    #[inline(always)]
    pub fn cell(&self, address: u16) -> u16 {
        self.cells[self.index(address)]
    }

    #[inline(always)]
    pub fn cell_mut(&mut self, address: u16) -> &mut u16 {
        let index = self.index(address);
        &mut self.cells[index]
    }

    pub fn set_rom_flags(&mut self, offset: usize, flags: u16, on: bool) {
        if let Some(cell) = self.cells.get_mut(ROM + offset) {
            *cell = if on { *cell | flags } else { *cell & !flags };
        }
    }

    /// The cell that a program means by `address`, even before it has selected its slots.
    pub fn intended_cell_mut(&mut self, address: u16) -> &mut u16 {
        let index = match (address, self.cartridge.offset(address)) {
            (0xC000.., _) => RAM + usize::from(address),
            (0x4000.., Some(offset)) if !self.is_small_rom_beside_ram(address) => ROM + offset,
            _ => self.index(address),
        };
        &mut self.cells[index]
    }

    fn is_small_rom_beside_ram(&self, address: u16) -> bool {
        self.cells.len() <= ROM + 2 * BANK && (RAM..SCC).contains(&self.index(address))
    }

    pub fn peek(&self, address: u16) -> u8 {
        match self.secondary[usize::from(self.primary >> 6)] {
            Some(register) if address == 0xFFFF => !register,
            _ => self.cell(address) as u8,
        }
    }

    pub fn write(&mut self, address: u16, value: u8) {
        let slot = usize::from(self.primary >> 6);
        if address == 0xFFFF && self.secondary[slot].is_some() {
            self.secondary[slot] = Some(value);
            self.remap();
        } else if self.cell(address) & flag::READ_ONLY == 0 {
            let cell = self.cell_mut(address);
            *cell = *cell & 0xFF00 & !flag::UNINITIALISED | u16::from(value);
        } else if self.slot(usize::from(address >> 14)) == Some(CARTRIDGE_SLOT) {
            self.cartridge.write(address, value);
            self.remap();
        }
    }

    pub fn rom_offset(&self, address: u16) -> Option<usize> {
        match self.index(address) {
            SCC..ROM => self.cartridge.offset(address),
            index => index.checked_sub(ROM),
        }
    }

    pub fn is_system(&self, address: u16) -> bool {
        (SYSTEM..RAM).contains(&self.index(address))
    }

    pub fn primary_slots(&self) -> u8 {
        self.primary
    }

    pub fn select_primary_slots(&mut self, slots: u8) {
        self.primary = slots;
        self.remap();
    }

    /// The primary slot that answers in a page, unless an empty subslot is selected.
    fn slot(&self, page: usize) -> Option<u8> {
        let slot = self.primary >> (2 * page) & 3;
        let subslot = self.secondary[usize::from(slot)].map(|register| register >> (2 * page) & 3);
        subslot.is_none_or(|subslot| subslot == USED_SUBSLOT).then_some(slot)
    }

    fn remap(&mut self) {
        for window in 0..8 {
            let start = window * BANK;
            self.windows[window] = match self.slot(window / 2) {
                Some(0) if window < 4 => SYSTEM + start,
                Some(CARTRIDGE_SLOT) => {
                    self.cartridge.offset(start as u16).map_or(EMPTY, |at| ROM + at)
                }
                Some(RAM_SLOT) if window >= self.first_ram_window => RAM + start,
                _ => EMPTY,
            };
        }
        if self.cartridge.scc_visible() && self.windows[4] >= ROM {
            self.cells.copy_within(self.windows[4]..self.windows[4] + 0x1800, SCC);
            self.windows[4] = SCC;
        }
    }
}
