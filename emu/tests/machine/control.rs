use msxc_emu::{Config, Machine, PortWrite, Registers, Stop};

use crate::{boot, cartridge, run};

#[test]
fn instructions_take_the_cycles_of_an_msx() {
    let costs =
        [("nop", 5), ("ld a,(hl)", 8), ("out (47),a", 12), ("ld a,(4000h)", 14), ("ldi", 18)];
    for (instruction, cycles) in costs.into_iter().chain([("ld a,(ix+1)", 21), ("set 1,e", 10)]) {
        let mut machine = boot(&Config::default(), instruction);
        let before = machine.cycles();
        machine.step();
        assert_eq!(machine.cycles() - before, cycles, "{instruction}");
    }
}

#[test]
fn a_call_returns_its_cycles_and_registers() {
    let mut machine = boot(&Config::default(), "add hl,de / ret / spin: jr spin");
    for n in 1..3 {
        machine.set_registers(Registers { hl: 1000, de: n, ..machine.registers() });
        assert_eq!(machine.call(0x4010, 1000), Some(12 + 11));
        assert_eq!(machine.registers().hl, 1000 + n);
    }
    assert_eq!(machine.call(0x4012, 1000), None);
}

#[test]
fn registers_come_back_as_they_were_set() {
    let mut machine = run("", 1);
    let registers = Registers {
        a: 1,
        f: 2,
        bc: 3,
        de: 4,
        hl: 5,
        ix: 6,
        iy: 7,
        sp: 8,
        pc: 9,
        shadow: [10, 11, 12, 13],
        interrupts: true,
    };
    machine.set_registers(registers);
    assert_eq!(machine.registers(), registers);
}

#[test]
fn stopping_changes_nothing() {
    let code = "again: ei / inc hl / ld (0C000h),hl / out (47),a / ld a,r / jr again";
    let free = run(code, 20);
    let mut watched = boot(&Config::default(), code);
    [0x4011, 0x4015, 0x0038].into_iter().for_each(|address| watched.break_at(address));
    watched.watch_writes(0xC000);
    watched.watch_port(47);
    watched.run_frames(20);
    assert_eq!((watched.cycles(), watched.registers()), (free.cycles(), free.registers()));
}

#[test]
fn stops_come_in_order() {
    let mut machine = boot(&Config::default(), "ld a,7 / ld (0C000h),a / out (47),a / nop");
    machine.watch_writes(0xC000);
    machine.watch_port(47);
    machine.log_port(47);
    machine.break_in_rom(0x17);
    let limit = machine.cycles() + 1000;
    assert_eq!(machine.run_until(limit), Stop::Write(0xC000));
    let write = PortWrite { cycle: machine.cycles() + 12, port: 47, value: 7 };
    assert_eq!(machine.run_until(limit), Stop::Out(write));
    assert_eq!(machine.run_until(limit), Stop::Breakpoint(machine.place(0x4017)));
    assert_eq!(machine.run_until(limit), Stop::Limit);
    assert_eq!(machine.port_log(), [write]);
}

#[test]
fn a_halt_is_idle_until_the_interrupt() {
    let mut machine = run("again: ei / halt / jr again", 1);
    let (idle, interrupts) = (machine.idle_cycles(), machine.interrupts());
    machine.run_frames(10);
    assert_eq!(machine.interrupts() - interrupts, 10);
    assert!((570_000..597_360).contains(&(machine.idle_cycles() - idle)));
}

#[test]
fn damaged_images_are_refused_or_run() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut started = 0;
    for _ in 0..60 {
        let mut rom = cartridge("");
        rom.resize(random.choice([0, 3, 17, 0x2001, 0x8000, 0xC000, 0x10000, 0x22000]).unwrap(), 0);
        let kept = random.choice([0, 2, 16, 16]).unwrap();
        rom.iter_mut().skip(kept).for_each(|byte| *byte = random.u8(..));
        let config = Config { subslots: random.bool(), ..Config::default() };
        if let Ok(mut machine) = Machine::new(&config, &rom) {
            machine.run_frames(5);
            machine.video().picture();
            started += machine.starts();
        }
    }
    assert!(started > 10);
}
