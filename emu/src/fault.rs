//! What would go wrong on some real MSX.

use std::fmt;

use crate::firmware;

/// An address, with the byte of the cartridge's image that was seen there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub address: u16,
    pub rom_offset: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    VramTooFast {
        gap: u64,
        needed: u64,
    },
    AddressTooSoon {
        gap: u64,
        needed: u64,
    },
    AddressSplit,
    UnsafePsgDirections(u8),
    UninitialisedRead(u16),
    StackInData(u16),
    EndlessHalt,
    /// A call to an address of the system ROM where our firmware has nothing.
    MissingBios(u16),
}

impl FaultKind {
    pub fn advice(self) -> &'static str {
        match self {
            Self::VramTooFast { .. } => {
                "space the accesses out: `outi` with `jp nz` is always safe"
            }
            Self::AddressTooSoon { .. } => "wait for the write to land before using port 99h",
            Self::AddressSplit => "write both bytes between `di` and `ei`",
            Self::UnsafePsgDirections(_) => {
                "keep bit 7 set and bit 6 clear, or the chip may be harmed"
            }
            Self::UninitialisedRead(_) => "RAM holds noise at power-on: store a value there first",
            Self::StackInData(_) => "use less RAM, or nest calls less deeply",
            Self::EndlessHalt => {
                "enable interrupts, in the Z80 and in VDP register 1, before `halt`"
            }
            Self::MissingBios(_) => "boot a whole system ROM with `--bios FILE`",
        }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::VramTooFast { gap, needed } => {
                write!(f, "VRAM accessed too fast: after {gap} cycles, where {needed} are needed")
            }
            Self::AddressTooSoon { gap, needed } => write!(
                f,
                "VDP address set too soon after a write: after {gap} cycles, where {needed} are needed"
            ),
            Self::AddressSplit => f.write_str("an interrupt split the two bytes of a VDP address"),
            Self::UnsafePsgDirections(value) => {
                write!(f, "unsafe bits written to PSG register 7: {value:08b}")
            }
            Self::UninitialisedRead(address) => {
                write!(f, "read of uninitialised RAM at {address:04X}h")
            }
            Self::StackInData(address) => write!(f, "the stack ran into data at {address:04X}h"),
            Self::EndlessHalt => f.write_str("halt with interrupts off"),
            Self::MissingBios(address) => {
                let name = firmware::entry_name(address);
                write!(f, "the built-in firmware does not have {name} ({address:04X}h)")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub cycle: u64,
    /// A byte of the instruction at fault.
    pub place: Place,
    /// The calls that seem, from the stack, to have led there, innermost first.
    pub callers: Vec<Place>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at {:04X}h)", self.kind, self.place.address)
    }
}
