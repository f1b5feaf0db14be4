//! Random programs must do the same in the IR's interpreter and as Z80 code.
//! `MSXC_SEEDS=1000..50000` makes a long run of it.

use msxc::{Build, Options};
use msxc_emu::{CYCLES_PER_SECOND, Config, Machine, Stop};
use msxc_ir::interpret::{Bare, Event, State, run};
use msxc_ir::random::{self, RESULT_PORT, VRAM_USED};
use msxc_ir::{Module, Op, Operand, Terminator};
use msxc_source::Sources;

use crate::seeds::seeds;

const FINISHED_PORT: u8 = 47;

fn interpreted(module: &Module) -> (Vec<u8>, Vec<u8>) {
    let mut state = State::new(module, 10_000_000);
    assert_eq!(run(module, &mut state, &mut Bare), Ok(()));
    let result = |event: &Event| match *event {
        Event::Out { port: RESULT_PORT, byte } => Some(byte),
        _ => None,
    };
    (state.events.iter().filter_map(result).collect(), state.vram[VRAM_USED].to_vec())
}

fn emulated(build: &Build) -> (Vec<u8>, Vec<u8>) {
    let mut machine = Machine::new(&Config::default(), &build.cartridge.rom).expect("it boots");
    machine.video_mut().vram[VRAM_USED].fill(0);
    machine.guard_stack(build.cartridge.map.stack.start);
    machine.log_port(RESULT_PORT);
    machine.watch_port(FINISHED_PORT);
    let stop = machine.run_until(machine.cycles() + 60 * CYCLES_PER_SECOND);
    assert!(!matches!(stop, Stop::Limit), "it never finished");
    assert_eq!(machine.faults(), []);
    let results = machine.port_log().iter().filter(|write| write.port == RESULT_PORT);
    (results.map(|write| write.value).collect(), machine.video().vram[VRAM_USED].to_vec())
}

fn announcing_its_end(mut module: Module) -> Module {
    let main = module.function_named("main").expect("there is a main");
    for block in module.functions[main].blocks.values_mut() {
        if matches!(block.terminator, Terminator::Return(_)) {
            let op = Op::Out { port: Operand::Byte(FINISHED_PORT), byte: Operand::Byte(0) };
            let span = block.terminator_span;
            block.instructions.push(msxc_ir::Instruction { op, results: Vec::new(), span });
        }
    }
    module
}

fn check(prepare: impl Fn(&mut Module)) {
    for seed in seeds("MSXC_SEEDS", 80) {
        println!("seed {seed}");
        let mut module = announcing_its_end(random::program(seed));
        let expected = interpreted(&module);
        prepare(&mut module);
        let build = msxc::assemble(module, &Options::default(), &Sources::default());
        let build = build.expect("it links");
        let found = emulated(&build);
        assert!(found == expected, "seed {seed}\n{}\n{}", build.module, build.cartridge.assembly());
    }
}

#[test]
fn unoptimised_code_agrees_with_the_interpreter() {
    check(|_| {});
}

#[test]
fn optimised_code_agrees_with_the_interpreter() {
    check(|module| msxc_optimise::optimise(module, &mut |_, _| {}));
}
