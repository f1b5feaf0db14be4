//! Runs a program before optimisation and after each pass.

use std::collections::BTreeMap;

use fastrand::Rng;
use msxc_ir::interpret::{Event, Host, State, Stop, run};
use msxc_ir::{Effect, GlobalId, Module, Narrowed, Routine, verify};

const STEPS: u64 = 20_000_000;

/// Ports give noise, and routines a mixture of their arguments.
struct Noise(Rng);

impl Host for Noise {
    fn input(&mut self, _port: u8) -> u8 {
        self.0.u8(..)
    }

    fn routine(
        &mut self,
        routine: &Routine,
        arguments: &[u16],
        state: &mut State,
    ) -> Result<Vec<u16>, Stop> {
        let mixture = arguments.iter().fold(7u16, |sum, &argument| sum.wrapping_mul(31) ^ argument);
        if routine.effect != Effect::Pure {
            state.events.extend(mixture.to_le_bytes().map(|byte| Event::Out { port: 0, byte }));
        }
        if routine.effect == Effect::Any {
            state.video_address = None;
        }
        let results = vec![mixture; routine.results.len()];
        if routine.returns { Ok(results) } else { Err(Stop::Exited(routine.name.clone())) }
    }
}

#[derive(PartialEq)]
struct Outcome {
    end: Result<(), Stop>,
    events: Vec<Event>,
    vram: Vec<u8>,
    watched: Vec<Vec<u16>>,
}

/// A global's elements as a play test reads them.
fn elements(module: &Module, state: &State, id: GlobalId) -> Vec<u16> {
    let global = &module.globals[id];
    let element = |index: u16| {
        let bits = state.read(state.addresses[id] + index * global.element.size(), global.element);
        if global.narrowed == Some(Narrowed::Signed) { bits as i8 as u16 } else { bits }
    };
    (0..global.length as u16).map(element).collect()
}

/// The faults come apart, because a check may be dropped.
fn outcome(module: &Module, input: u64) -> (Outcome, Vec<Event>) {
    let mut state = State::new(module, STEPS);
    let end = run(module, &mut state, &mut Noise(Rng::with_seed(input)));
    let watched = module.notes.watched_globals().filter(|_| end.is_ok());
    let watched = watched.map(|id| elements(module, &state, id)).collect();
    let (faults, events) = state.events.into_iter().partition(|e| matches!(e, Event::Fault(_)));
    (Outcome { end, events, vram: state.vram, watched }, faults)
}

/// The optimised program, and whether each pass changed it. It panics if a pass broke it.
pub fn optimised(
    name: &str,
    mut module: Module,
    inputs: &[u64],
) -> (Module, BTreeMap<String, bool>) {
    assert_eq!(verify(&module), Ok(()), "{name}");
    let expected: Vec<_> = inputs.iter().map(|&input| outcome(&module, input)).collect();
    for (Outcome { end, .. }, _) in &expected {
        assert!(matches!(end, Ok(()) | Err(Stop::Exited(_))), "{name}: {end:?}");
    }
    let (mut before, mut passes) = (module.clone(), BTreeMap::new());
    msxc_optimise::optimise(&mut module, &mut |pass, after| {
        *passes.entry(pass.to_owned()).or_default() |= *after != before;
        if *after == before {
            return;
        }
        let fail = |why: String| panic!("{name}, after {pass}: {why}\n{before}\n=======\n{after}");
        verify(after).unwrap_or_else(fail);
        for (&input, (expected, faults)) in inputs.iter().zip(&expected) {
            let (found, reported) = outcome(after, input);
            if found != *expected || !reported.iter().all(|fault| faults.contains(fault)) {
                fail(format!("input {input} gives another outcome, ending {:?}", found.end));
            }
        }
        before = after.clone();
    });
    (module, passes)
}
