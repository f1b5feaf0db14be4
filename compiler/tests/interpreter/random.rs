//! Random listings must show the same in the IR's interpreter and as Z80 code, optimised or not.
//! `MSXC_LISTINGS=1000..5000` makes a long run of it.

use std::collections::BTreeMap;
use std::fmt::Write;

use msxc::{Input, Language, Options};
use msxc_emu::Config;
use msxc_ir::interpret::{Host, State, Stop, run};
use msxc_ir::{Id, Module, Routine, Storage};
use msxc_source::{Diagnostics, Sources};

use crate::at_full_speed;
use crate::generator::{addresses_taken, listing};
use crate::player::Player;
use crate::rig::{Rig, Setup};

const RAM: u16 = 0xC000;
const ROM: u16 = 0x4000;

fn seeds() -> std::ops::Range<u64> {
    crate::seeds::seeds("MSXC_LISTINGS", 8)
}

fn translate(listing: &str, compact: bool) -> Module {
    let (bytes, files) = (listing.as_bytes(), &BTreeMap::new());
    let input = Input { name: "random.bas", language: Language::Basic, bytes, files };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let options = Options { compact, ..at_full_speed() };
    msxc::translate(&input, &options, &mut sources, &mut diagnostics).unwrap()
}

fn emulated(module: Module, listing: &str) -> String {
    let build = msxc::assemble(module, &at_full_speed(), &Sources::default()).unwrap();
    let mut player = Player::new(&Config::default(), &build.cartridge);
    player.run_out().unwrap_or_else(|why| panic!("{why}\n{listing}")).text()
}

/// Runs the runtime's routines for the IR's interpreter, on an emulator that shares its memory.
struct Runtime(Rig);

impl Host for Runtime {
    fn routine(
        &mut self,
        routine: &Routine,
        arguments: &[u16],
        state: &mut State,
    ) -> Result<Vec<u16>, Stop> {
        let (Self(rig), ram) = (self, &mut state.memory[RAM.into()..0xFFFF]);
        rig.machine.poke(RAM, ram);
        rig.machine.video_mut().vram.copy_from_slice(&state.vram);
        let outcome = rig.call_unless(&routine.name, arguments, &["basic_end.rest"]);
        ram.copy_from_slice(&rig.machine.peek_bytes(RAM, ram.len()));
        state.vram.copy_from_slice(&rig.machine.video().vram[..]);
        outcome.map(|outcome| outcome.results).map_err(|_| Stop::Exited(routine.name.clone()))
    }
}

/// Links the module's routines, with its globals as `contents` has them.
fn link(module: &Module, contents: &State) -> (Rig, State) {
    let mut assembly: String = module.assembly.iter().map(|(text, _)| &text[..]).collect();
    let mut keep: Vec<_> = module.routines.values().map(|routine| &routine.name[..]).collect();
    let mut names = Vec::new();
    for (id, global) in module.globals.iter() {
        let is_named = global.exported || global.storage == Storage::Runtime;
        let name = if is_named { global.name.clone() } else { format!("global_{}", id.index()) };
        let bytes = &contents.memory[contents.addresses[id].into()..][..global.size() as usize];
        let lines: String = bytes.iter().map(|byte| format!(" db {byte}\n")).collect();
        match global.storage {
            Storage::Runtime => keep.push(&global.name),
            Storage::Rom(_) => _ = writeln!(assembly, "data {name}\n{lines} db 0"),
            Storage::Ram(_) => _ = writeln!(assembly, "variable {name}\n{lines} db 0"),
        }
        names.push(name);
    }
    let constants: Vec<_> =
        module.constants.iter().map(|(name, &value)| (&name[..], value)).collect();
    let rig = Setup { keep: &keep, assembly: &assembly, constants: &constants, ..Setup::default() }
        .boot();
    let state = State::with_addresses(
        module,
        names.iter().map(|name| rig.address(name)).collect(),
        50_000_000,
    );
    (rig, state)
}

fn interpreted(module: &Module) -> String {
    // The first link finds the addresses that the globals' contents hold in the second.
    let (_, placed) = link(module, &State::new(module, 0));
    let (rig, mut state) = link(module, &placed);
    state.memory[ROM.into()..]
        .copy_from_slice(&rig.machine.peek_bytes(ROM, 0x10000 - usize::from(ROM)));
    let mut runtime = Runtime(rig);
    let outcome = run(module, &mut state, &mut runtime);
    assert!(matches!(outcome, Err(Stop::Exited(_))), "{outcome:?}");
    runtime.0.machine.video().text()
}

#[test]
fn z80_code_agrees_with_the_ir_interpreter() {
    for seed in seeds() {
        let listing = listing(seed, false);
        let module = translate(&listing, false);
        assert_eq!(interpreted(&module), emulated(module, &listing), "seed {seed}\n{listing}");
    }
}

/// Inference learns nothing about a variable whose address is taken, and a compact build neither
/// guesses nor estimates.
#[test]
fn inference_changes_no_result() {
    for seed in seeds().map(|seed| seed << 32) {
        let listing = listing(seed, true);
        let blind = listing.replacen(":C=0:", &format!(":{}:C=0:", addresses_taken()), 1);
        assert_ne!(blind, listing);
        let plain = emulated(translate(&listing, false), &listing);
        let blind = emulated(translate(&blind, true), &blind);
        assert_eq!(plain, blind, "seed {seed}\n{listing}");
    }
}

#[test]
fn optimised_code_agrees_with_unoptimised() {
    for seed in seeds().map(|seed| !seed) {
        let listing = listing(seed, true);
        let mut module = translate(&listing, false);
        let plain = emulated(module.clone(), &listing);
        msxc_optimise::optimise(&mut module, &mut |_, _| {});
        assert_eq!(emulated(module, &listing), plain, "seed {seed}\n{listing}");
    }
}
