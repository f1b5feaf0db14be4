//! z80emu with an MSX's wait states, on memory that answers with noise.

use std::cell::Cell;
use std::num::{NonZeroU8, NonZeroU16};

use msxc_z80::{Reg8, RegSet};
use z80emu::{Clock, Cpu, CpuDebugFn, Io, Memory, Prefix, StkReg16, Z80NMOS};

pub const START: u16 = 0x1000;
const PAIRS: [StkReg16; 4] = [StkReg16::AF, StkReg16::BC, StkReg16::DE, StkReg16::HL];

/// a, f, b, c, d, e, h, l, ixh, ixl, iyh, iyl, the two bytes of sp, then the shadow registers.
pub type State = [u8; 22];

/// Each member of a `RegSet` with the bits of a `State` that hold it.
pub fn members() -> Vec<(RegSet, usize, u8)> {
    use Reg8::{A, B, C, D, E, H, Ixh, Ixl, Iyh, Iyl, L};
    let bytes = [B, C, D, E, H, L, Ixh, Ixl, Iyh, Iyl].map(RegSet::from);
    let wide = [RegSet::SP; 2].into_iter().chain([RegSet::SHADOW; 8]);
    let whole = bytes.into_iter().chain(wide).zip(2..).chain([(A.into(), 0)]);
    let flags = [
        (RegSet::CARRY, 0x01),
        (RegSet::SUBTRACT, 0x02),
        (RegSet::PARITY, 0x04),
        (RegSet::HALF_CARRY, 0x10),
        (RegSet::ZERO, 0x40),
        (RegSet::SIGN, 0x80),
    ];
    let flags = flags.map(|(flag, mask)| (flag, 1, mask));
    whole.map(|(register, index)| (register, index, 0xFF)).chain(flags).collect()
}

#[derive(Default)]
pub struct Run {
    pub state: State,
    pub next: u16,
    pub cycles: u32,
    pub has_read: bool,
    pub stores: Vec<(u16, u8)>,
    pub outputs: Vec<(u8, u8)>,
}

struct Bus<'a> {
    code: &'a [u8],
    has_read: Cell<bool>,
    run: Run,
}

impl Memory for Bus<'_> {
    type Timestamp = u32;

    fn read_debug(&self, address: u16) -> u8 {
        let fetched = self.code.get(usize::from(address.wrapping_sub(START))).copied();
        self.has_read.set(self.has_read.get() || fetched.is_none());
        fetched.unwrap_or_else(|| fastrand::Rng::with_seed(address.into()).u8(..))
    }

    fn write_mem(&mut self, address: u16, value: u8, _: u32) {
        self.run.stores.push((address, value));
    }
}

impl Io for Bus<'_> {
    type Timestamp = u32;
    type WrIoBreak = ();
    type RetiBreak = ();

    fn write_io(&mut self, port: u16, value: u8, _: u32) -> (Option<()>, Option<NonZeroU16>) {
        self.run.outputs.push((port as u8, value));
        (None, None)
    }
}

struct Cycles(u32);

impl Cycles {
    fn add(&mut self, cycles: u32) -> u32 {
        self.0 += cycles;
        self.0
    }
}

impl Clock for Cycles {
    type Limit = u32;
    type Timestamp = u32;

    fn is_past_limit(&self, limit: u32) -> bool {
        self.0 >= limit
    }

    fn add_irq(&mut self, _: u16) -> u32 {
        self.add(6)
    }

    fn add_no_mreq(&mut self, _: u16, cycles: NonZeroU8) {
        self.add(cycles.get().into());
    }

    fn add_m1(&mut self, _: u16) -> u32 {
        self.add(5)
    }

    fn add_mreq(&mut self, _: u16) -> u32 {
        self.add(3)
    }

    fn add_io(&mut self, _: u16) -> u32 {
        self.add(4)
    }

    fn add_wait_states(&mut self, _: u16, cycles: NonZeroU16) {
        self.add(cycles.get().into());
    }

    fn as_timestamp(&self) -> u32 {
        self.0
    }
}

pub fn run(code: &[u8], state: State) -> Run {
    let word = |pair: usize| u16::from_be_bytes([state[2 * pair], state[2 * pair + 1]]);
    let mut cpu = Z80NMOS::new();
    for first in [7, 0] {
        cpu.exx();
        cpu.ex_af_af();
        PAIRS.into_iter().zip(first..).for_each(|(pair, index)| cpu.set_reg16(pair, word(index)));
    }
    cpu.set_index16(Prefix::Xdd, word(4));
    cpu.set_index16(Prefix::Yfd, word(5));
    cpu.set_sp(word(6));
    cpu.set_pc(START);
    let (mut bus, mut clock) =
        (Bus { code, has_read: false.into(), run: Run::default() }, Cycles(0));
    while clock.0 == 0 || cpu.is_after_prefix() {
        cpu.execute_next(&mut bus, &mut clock, None::<CpuDebugFn>).ok();
    }
    let others = [cpu.get_index16(Prefix::Xdd), cpu.get_index16(Prefix::Yfd), cpu.get_sp()];
    let (main, shadow) = (PAIRS.map(|it| cpu.get_reg16(it)), PAIRS.map(|it| cpu.get_alt_reg16(it)));
    let bytes: Vec<_> =
        [&main[..], &others, &shadow].concat().iter().flat_map(|it| it.to_be_bytes()).collect();
    let state = std::array::from_fn(|index| bytes[index]);
    Run { state, next: cpu.get_pc(), cycles: clock.0, has_read: bus.has_read.get(), ..bus.run }
}
