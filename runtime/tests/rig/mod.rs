//! Links chosen routines, boots them in the emulator, and holds each call to its header.
#![allow(dead_code, clippy::unwrap_used, reason = "each test binary uses a part of the rig")]

use msxc_emu::{CYCLES_PER_SECOND, Config, Machine, Registers, Stop};
use msxc_link::{Cartridge, Mapper, Program};
use msxc_runtime::{ASSEMBLY, Signatures};
use msxc_source::Span;
use msxc_z80::{Carrier, Reg8, Reg16, RegSet, Section, Signature};

const PATIENCE: u64 = 60 * CYCLES_PER_SECOND;
const MAIN: &str = "routine main\n.idle: halt\n jr .idle\n";

#[derive(Clone, Default)]
pub struct Setup<'a> {
    /// The routines, data and variables to link.
    pub keep: &'a [&'a str],
    /// Further sections, all linked. A routine here replaces the runtime's of the same name.
    pub assembly: &'a str,
    pub constants: &'a [(&'a str, i32)],
    /// Stands for the compiler's output.
    pub sections: Vec<Section>,
    pub mapper: Option<Mapper>,
    pub config: Config,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// In the order of the header's `out`.
    pub results: Vec<u16>,
    /// From the first instruction to the end of the `ret`, with any interrupt.
    pub cycles: u64,
}

#[derive(Clone)]
pub struct Rig {
    pub machine: Machine,
    pub cartridge: Cartridge,
    /// Whether calls start with interrupts on. At first they do not, so that cycles are exact.
    pub interrupts: bool,
    signatures: Signatures,
    noise: fastrand::Rng,
}

impl Setup<'_> {
    pub fn link(&self) -> Cartridge {
        let own = msxc_z80::signatures("test", self.assembly).unwrap();
        let without_replaced = |text: &str| {
            let mut text = text.replace('\n', " \n");
            for Signature { name, .. } in &own {
                for header in ["routine", "entry"] {
                    let old = format!("{header} {} ", name.as_str());
                    text = text.replace(&old, &format!("{}_replaced ", old.trim_end()));
                }
            }
            text
        };
        let texts: Vec<_> = ASSEMBLY.iter().map(|(_, text)| without_replaced(text)).collect();
        let mut runtime: Vec<_> =
            ASSEMBLY.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())).collect();
        runtime.push(("test", self.assembly));
        let mut defined =
            own.iter().map(|own| &own.name).chain(self.sections.iter().map(|s| &s.name));
        let has_main = defined.any(|name| name.as_str() == "main");
        let headers = self.assembly.lines().filter_map(|line| {
            let mut words = line.split_whitespace();
            matches!(words.next()?, "routine" | "data" | "variable").then(|| words.next())?
        });
        let program = Program {
            sections: self.sections.clone(),
            keep: self.keep.iter().copied().chain(headers).map(Into::into).collect(),
            runtime: &runtime,
            assembly: &[(if has_main { "" } else { MAIN }.to_owned(), Span::NONE)],
            constants: self.constants.iter().map(|&(name, value)| (name.into(), value)).collect(),
            mapper: self.mapper,
            ..Program::default()
        };
        msxc_link::link(&program).unwrap_or_else(|why| panic!("{:?}", why.diagnostic))
    }

    /// Runs up to the first instruction of `main`.
    pub fn boot(&self) -> Rig {
        let cartridge = self.link();
        let mut machine = Machine::new(&self.config, &cartridge.rom).unwrap();
        machine.guard_stack(cartridge.map.stack.start);
        let mut signatures = msxc_runtime::signatures();
        for own in msxc_z80::signatures("test", self.assembly).unwrap() {
            signatures.insert(own.name.as_str().to_owned(), own);
        }
        let noise = fastrand::Rng::with_seed(1);
        let mut rig = Rig { machine, cartridge, interrupts: false, signatures, noise };
        rig.run_to(&["main"]);
        rig
    }
}

impl Rig {
    pub fn new(keep: &[&str]) -> Self {
        Setup { keep, ..Setup::default() }.boot()
    }

    /// Of a label, a variable or an equate.
    pub fn address(&self, name: &str) -> u16 {
        self.cartridge.value_of(name).unwrap_or_else(|| panic!("`{name}` is not linked"))
    }

    pub fn read(&self, name: &str, length: usize) -> Vec<u8> {
        self.machine.peek_bytes(self.address(name), length)
    }

    /// Gives the address of the variable.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> u16 {
        let address = self.address(name);
        self.machine.poke(address, bytes);
        address
    }

    /// Lets interrupts run while the main line waits.
    pub fn run_frames(&mut self, frames: u64) {
        self.machine.set_registers(Registers { interrupts: true, ..self.machine.registers() });
        self.machine.run_frames(frames);
        self.assert_no_faults();
    }

    /// Runs until one of `labels` is reached, and gives its index.
    pub fn run_to(&mut self, labels: &[&str]) -> usize {
        let addresses: Vec<_> = labels.iter().map(|label| self.address(label)).collect();
        self.run_to_address(&addresses)
    }

    fn run_to_address(&mut self, addresses: &[u16]) -> usize {
        for &address in addresses {
            // Page 2 is not the cartridge's until it has booted.
            match address {
                0x4000..0xC000 => self.machine.break_in_rom(usize::from(address) - 0x4000),
                _ => self.machine.break_at(address),
            }
        }
        let limit = self.machine.cycles() + PATIENCE;
        loop {
            let stop = self.machine.run_until(limit);
            self.assert_no_faults();
            assert_ne!(stop, Stop::Limit, "still running at {:04X}h", self.machine.registers().pc);
            if let Stop::Breakpoint(place) = stop
                && let Some(index) = addresses.iter().position(|&at| at == place.address)
            {
                return index;
            }
        }
    }

    fn assert_no_faults(&self) {
        if let Some(fault) = self.machine.faults().first() {
            let section =
                fault.place.rom_offset.and_then(|at| self.cartridge.map.section_at(at as u32));
            panic!("{} in {:?}: {fault:X?}", fault.kind, section.map(|section| &section.name));
        }
    }

    /// Passes `arguments` in the order of the header's `in`, and noise in every other register.
    pub fn call(&mut self, routine: &str, arguments: &[u16]) -> Outcome {
        self.call_unless(routine, arguments, &[]).unwrap()
    }

    /// As `call`, but gives the registers if one of `exits`, such as an error routine, is reached.
    pub fn call_unless(
        &mut self,
        routine: &str,
        arguments: &[u16],
        exits: &[&str],
    ) -> Result<Outcome, Registers> {
        let signature = self.signatures.get(routine).cloned();
        let signature = signature.unwrap_or_else(|| panic!("`{routine}` has no header"));
        assert_eq!(arguments.len(), signature.inputs.len(), "arguments of `{routine}`");
        let mut before = self.noisy_registers();
        for (&carrier, &value) in signature.inputs.iter().zip(arguments) {
            store(&mut before, carrier, value);
        }
        let idle = self.address("cartridge_start.idle");
        let entry = Registers { sp: before.sp - 2, pc: self.address(routine), ..before };
        self.machine.poke(entry.sp, &idle.to_le_bytes());
        self.machine.set_registers(Registers { pc: idle, ..entry });
        self.machine.set_registers(entry);
        let start = self.machine.cycles();
        let stops: Vec<_> = exits.iter().map(|exit| self.address(exit)).chain([idle]).collect();
        let stop = self.run_to_address(&stops);
        let after = self.machine.registers();
        if stop < exits.len() {
            self.machine.set_registers(Registers { pc: idle, ..after });
            return Err(after);
        }
        assert_eq!(after.sp, before.sp, "`{routine}` left the stack uneven");
        assert_preserved(&signature, &before, &after);
        let results = signature.outputs.iter().map(|&carrier| load(&after, carrier)).collect();
        Ok(Outcome { results, cycles: self.machine.cycles() - start })
    }

    fn noisy_registers(&mut self) -> Registers {
        let [af, bc, de, hl, ix, iy] = [(); 6].map(|()| self.noise.u16(..));
        let [a, f] = af.to_be_bytes();
        let (sp, shadow) = (self.address("stack_top"), [(); 4].map(|()| self.noise.u16(..)));
        Registers { a, f, bc, de, hl, ix, iy, sp, pc: 0, shadow, interrupts: self.interrupts }
    }
}

fn assert_preserved(signature: &Signature, before: &Registers, after: &Registers) {
    let changing = signature.outputs.iter().fold(signature.clobbers, |all, &out| all | out);
    let bytes = Reg8::ALL[..7].iter().map(|&register| Carrier::Byte(register));
    for carrier in bytes.chain([Carrier::Carry, Carrier::Zero]) {
        assert!(
            changing.contains(RegSet::from(carrier))
                || load(before, carrier) == load(after, carrier),
            "`{}` changed {carrier:?}, which its header says it keeps",
            signature.name.as_str()
        );
    }
}

fn pair_of(registers: &mut Registers, carrier: Carrier) -> &mut u16 {
    match carrier {
        Carrier::Word(Reg16::Bc) | Carrier::Byte(Reg8::B | Reg8::C) => &mut registers.bc,
        Carrier::Word(Reg16::De) | Carrier::Byte(Reg8::D | Reg8::E) => &mut registers.de,
        Carrier::Word(Reg16::Hl) | Carrier::Byte(Reg8::H | Reg8::L) => &mut registers.hl,
        Carrier::Word(Reg16::Ix) => &mut registers.ix,
        Carrier::Word(Reg16::Iy) => &mut registers.iy,
        _ => panic!("{carrier:?} cannot carry this"),
    }
}

fn load(registers: &Registers, carrier: Carrier) -> u16 {
    let pair = || *pair_of(&mut registers.clone(), carrier);
    match carrier {
        Carrier::Carry => (registers.f & Registers::CARRY != 0).into(),
        Carrier::Zero => (registers.f & Registers::ZERO != 0).into(),
        Carrier::Byte(Reg8::A) => registers.a.into(),
        Carrier::Byte(Reg8::B | Reg8::D | Reg8::H) => pair() >> 8,
        Carrier::Byte(_) => pair() & 0xFF,
        Carrier::Word(_) => pair(),
    }
}

fn store(registers: &mut Registers, carrier: Carrier, value: u16) {
    if carrier == Carrier::Byte(Reg8::A) {
        registers.a = value as u8;
        return;
    }
    let pair = pair_of(registers, carrier);
    *pair = match carrier {
        Carrier::Byte(Reg8::B | Reg8::D | Reg8::H) => *pair & 0xFF | value << 8,
        Carrier::Byte(_) => *pair & 0xFF00 | value & 0xFF,
        _ => value,
    };
}
