//! The Z80's registers as plain data.

use z80emu::{Cpu, Prefix, StkReg16, Z80NMOS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub a: u8,
    pub f: u8,
    pub bc: u16,
    pub de: u16,
    pub hl: u16,
    pub ix: u16,
    pub iy: u16,
    pub sp: u16,
    pub pc: u16,
    /// AF', BC', DE' and HL'.
    pub shadow: [u16; 4],
    pub interrupts: bool,
}

const PAIRS: [StkReg16; 4] = [StkReg16::AF, StkReg16::BC, StkReg16::DE, StkReg16::HL];

impl Registers {
    pub const CARRY: u8 = 0x01;
    pub const OVERFLOW: u8 = 0x04;
    pub const ZERO: u8 = 0x40;
    pub const SIGN: u8 = 0x80;

    pub(crate) fn of(cpu: &Z80NMOS) -> Self {
        let [af, bc, de, hl] = PAIRS.map(|pair| cpu.get_reg16(pair));
        let [a, f] = af.to_be_bytes();
        Self {
            a,
            f,
            bc,
            de,
            hl,
            ix: cpu.get_index16(Prefix::Xdd),
            iy: cpu.get_index16(Prefix::Yfd),
            sp: cpu.get_sp(),
            pc: cpu.get_pc(),
            shadow: PAIRS.map(|pair| cpu.get_alt_reg16(pair)),
            interrupts: cpu.get_iffs().0,
        }
    }

    pub(crate) fn store(self, cpu: &mut Z80NMOS) {
        for values in
            [self.shadow, [u16::from_be_bytes([self.a, self.f]), self.bc, self.de, self.hl]]
        {
            cpu.exx();
            cpu.ex_af_af();
            PAIRS.into_iter().zip(values).for_each(|(pair, value)| cpu.set_reg16(pair, value));
        }
        cpu.set_index16(Prefix::Xdd, self.ix);
        cpu.set_index16(Prefix::Yfd, self.iy);
        cpu.set_sp(self.sp);
        cpu.set_pc(self.pc);
        cpu.set_iffs(self.interrupts, self.interrupts);
    }
}
