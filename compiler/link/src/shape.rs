//! The kinds of cartridge, from the smallest up.

pub const ROM_START: u32 = 0x4000;
pub const PAGE: u32 = 0x4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapper {
    Ascii8,
    Ascii16,
    Konami,
    KonamiScc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub mapper: Option<Mapper>,
    /// How much ROM is always visible, from `ROM_START` on.
    pub fixed: u32,
}

impl Shape {
    pub fn smallest(mapper: Option<Mapper>) -> Self {
        Self { mapper, fixed: PAGE }
    }

    pub fn larger(self) -> Option<Self> {
        (self.fixed == PAGE).then_some(Self { fixed: 2 * PAGE, ..self })
    }

    pub fn uses_page_2(self) -> bool {
        self.fixed > PAGE
    }

    /// What the runtime's assembly is told.
    pub fn constants(self) -> Vec<(&'static str, i32)> {
        vec![("rom_in_page_2", self.uses_page_2().into())]
    }
}
