//! How each function takes its arguments and gives its results.

use msxc_ir::Type;
use msxc_z80::{Carrier, Reg8, Reg16, RegSet};

/// The RAM through which values travel when the registers are all taken.
pub const OVERFLOW_AREA: &str = "compiled_arguments";

const PAIRS: [Reg16; 3] = [Reg16::Hl, Reg16::De, Reg16::Bc];
const BYTES: [Reg8; 7] = [Reg8::A, Reg8::C, Reg8::B, Reg8::E, Reg8::D, Reg8::L, Reg8::H];

#[derive(Clone, Copy)]
pub enum Passing {
    In(Carrier),
    /// At this offset in the overflow area.
    Memory(u16),
}

pub fn passing(types: &[Type]) -> Vec<Passing> {
    let mut taken = RegSet::NONE;
    let mut overflow = 0;
    let mut pass = |ty: Type| {
        let free = |carrier: &Carrier| !taken.intersects(*carrier);
        let carrier = match ty {
            Type::Byte => BYTES.into_iter().map(Carrier::Byte).find(free),
            Type::Word => PAIRS.into_iter().map(Carrier::Word).find(free),
        };
        carrier.inspect(|&carrier| taken |= carrier).map(Passing::In).unwrap_or_else(|| {
            overflow += ty.size();
            Passing::Memory(overflow - ty.size())
        })
    };
    types.iter().map(|&ty| pass(ty)).collect()
}

/// The bytes of the overflow area that values of these types can need.
pub fn overflow_size(types: &[Type]) -> u16 {
    let in_memory = passing(types).into_iter().zip(types);
    in_memory.filter(|(how, _)| matches!(how, Passing::Memory(_))).map(|(_, ty)| ty.size()).sum()
}

/// The registers of a carrier, low byte first. A flag has none.
pub fn registers(carrier: Carrier) -> Vec<Reg8> {
    match carrier {
        Carrier::Byte(register) => vec![register],
        Carrier::Word(pair) => pair.halves().map_or(vec![], |(high, low)| vec![low, high]),
        Carrier::Carry | Carrier::Zero => vec![],
    }
}
