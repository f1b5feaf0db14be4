//! Noise as a cartridge, with and without a header.

use fastrand::Rng;
use msxc_emu::Mapper;
use msxc_source::Sources;
use msxc_workbench::profile::{Measures, Profile, Recorder, html};
use msxc_workbench::{Program, Session, machines, verify};

use crate::for_each_seed;

const SIZES: [usize; 11] = [0, 3, 4, 17, 0x2000, 0x4000, 0x4003, 0x8000, 0xC000, 0x10000, 0x22001];
const MAPPERS: [Mapper; 5] =
    [Mapper::Plain, Mapper::Ascii8, Mapper::Ascii16, Mapper::Konami, Mapper::KonamiScc];
const PORTS: [u8; 12] = [0x98, 0x99, 0x99, 0x99, 0x99, 0x99, 0xA0, 0xA1, 0xA1, 0xA2, 0xAA, 0xAB];

/// Random code soon stops, so most of this loads A and gives it to a chip or a bank register.
fn noise(random: &mut Rng) -> Vec<u8> {
    let (size, chaos) = (SIZES[random.usize(..SIZES.len())], random.u8(..) >> random.u8(..8));
    let mut rom = Vec::new();
    while rom.len() < size {
        let (value, port) = (random.u8(..), PORTS[random.usize(..PORTS.len())]);
        match random.u8(..) {
            dice if dice < chaos => rom.push(value),
            254.. => rom.extend([0x3E, value, 0x32, random.u8(..), random.u8(..)]),
            230.. => rom.extend([0xDB, port]),
            _ => rom.extend([0x3E, value, 0xD3, port]),
        }
    }
    let init = if random.u8(..4) > 0 { 0x4010 } else { random.u16(..) };
    let header = [*b"AB", init.to_le_bytes()].concat();
    let at = [0, 0, 0, 0x4000, 1][random.usize(..5)];
    rom.truncate(size);
    rom.iter_mut().skip(at).zip(header).for_each(|(byte, new)| *byte = new);
    rom
}

#[test]
fn any_file_is_refused_or_played_seen_heard_and_profiled() {
    for_each_seed(40, |random| {
        let mapper = random.choice(MAPPERS).filter(|_| random.bool());
        let program = Program { rom: noise(random), mapper, ..Program::default() };
        let config = random.choice(machines::NAMES).and_then(machines::named).unwrap();
        let shape = verify::shape(&program);
        let Ok(mut machine) = program.boot(&config) else { return };
        assert!(shape.is_ok(), "it boots, yet it is refused");
        machine.take_samples();
        let mut measures = Measures::new(&program, config.rate);
        let mut session =
            Session::new(&program, Recorder::new(machine.clone(), &program, &mut measures));
        assert!((0..3).all(|_| session.advance()));
        assert!(
            html(&Profile::new("a.rom", measures, &program, &Sources::default())).contains("a.rom")
        );
        machine.run_frames(6);
        assert!(!machine.take_samples().is_empty());
        assert!(machine.video().picture().0.iter().all(|&colour| colour < 16));
    });
}
