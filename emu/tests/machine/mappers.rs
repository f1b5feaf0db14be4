use msxc_emu::{Config, LoadError, Machine, Mapper};

use crate::cartridge;

/// 512 KB, with each 8 KB bank's number in its byte 1900h.
fn megarom(votes: &[u16]) -> Vec<u8> {
    let mut rom = cartridge("ld a,1 / ld h,80h / call 24h");
    rom.resize(0x80000, 0);
    rom.chunks_mut(0x2000).zip(0..).for_each(|(bank, number)| bank[0x1900] = number);
    for (vote, &target) in rom[0x100..].chunks_mut(3).zip(votes) {
        vote.copy_from_slice(&[0x32, target as u8, (target >> 8) as u8]);
    }
    rom
}

#[test]
fn each_mapper_is_guessed_and_switches() {
    let cases: [(Mapper, &[u16], _, _); 4] = [
        (Mapper::Ascii8, &[0x6800, 0x7000, 0x7800], [0, 0, 0, 0], [0, 5, 6, 7]),
        (Mapper::Ascii16, &[0x77FF], [0, 1, 0, 1], [0, 1, 10, 11]),
        (Mapper::Konami, &[0x6000, 0x8000, 0xA000], [0, 1, 2, 3], [0, 5, 6, 7]),
        (Mapper::KonamiScc, &[0x7000, 0x9000, 0xB000], [0, 1, 2, 3], [0, 5, 6, 7]),
    ];
    for (mapper, registers, at_reset, switched) in cases {
        let mut machine = Machine::new(&Config::default(), &megarom(registers)).unwrap();
        machine.run_frames(2);
        let banks = |machine: &Machine| [0x5900, 0x7900, 0x9900, 0xB900].map(|at| machine.peek(at));
        assert_eq!((machine.cartridge().mapper, banks(&machine)), (mapper, at_reset));
        registers.iter().zip(5..).for_each(|(&register, bank)| machine.poke(register, &[bank]));
        assert_eq!(banks(&machine), switched, "{mapper}");
    }
}

#[test]
fn a_tie_goes_to_the_later_mapper() {
    assert_eq!(Mapper::guess(&megarom(&[0x7000, 0x7800])), Mapper::KonamiScc);
}

#[test]
fn the_scc_hides_the_end_of_bank_63() {
    let mut machine = Machine::new(&Config::default(), &megarom(&[0x9000])).unwrap();
    machine.run_frames(2);
    machine.poke(0x9000, &[63]);
    machine.poke(0xB000, &[63]);
    assert_eq!([0x9000, 0x9900, 0xB900].map(|at| machine.peek(at)), [0, 255, 63]);
}

#[test]
fn plain_images_are_placed_by_their_header() {
    let mut in_page_2 = cartridge("");
    in_page_2[3] = 0x80;
    let from_zero = [vec![0; 0x4000], cartridge(""), vec![0; 0x4000]].concat();
    for (rom, pc) in
        [(in_page_2, 0x8010), (from_zero, 0x4010), (cartridge("")[..0x2000].to_vec(), 0x4010)]
    {
        assert_eq!(Machine::new(&Config::default(), &rom).unwrap().registers().pc, pc);
    }
    assert_eq!(Machine::new(&Config::default(), &[0; 0x4000]).err(), Some(LoadError::NoHeader));
}
