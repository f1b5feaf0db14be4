//! How many times faster than a real MSX the emulator runs, with every check on, beside openMSX
//! with its renderer off. ROM files named as arguments are timed too.
#![allow(clippy::disallowed_methods, reason = "it drives another program")]

#[path = "../tests/emulator/cartridge.rs"]
mod cartridge;
#[expect(dead_code, reason = "only our own machine is timed")]
#[path = "../src/cli/openmsx/mod.rs"]
mod openmsx;

use std::error::Error;
use std::time::Instant;

use msxc_emu::{CYCLES_PER_SECOND, Config};
use msxc_workbench::{Console, Program, Session};

use openmsx::{Model, OpenMsx};

const SECONDS: u64 = 120;
const ROUNDS: usize = 7;

/// Never halts: sums and copies RAM, and feeds the VDP and the PSG, under the firmware's interrupt.
const BUSY: &str = "ld hl,4000h / ld de,0C000h / ld bc,400h / ldir
    again: ld hl,0C000h / ld b,0
    sum: ld a,(hl) / add a,c / rlca / ld (hl),a / ld c,a / inc hl / call mix / djnz sum
    ld hl,0C000h / ld de,0C200h / ld bc,100h / ldir
    di / xor a / out (0A0h),a / ld a,(de) / out (0A1h),a
    xor a / out (99h),a / ld a,58h / out (99h),a / ei
    ld hl,0C000h / ld bc,0098h / send: outi / jp nz,send / jr again
    mix: push hl / ld h,c / add hl,de / ex de,hl / pop hl / ret";

fn times_real_time(play: impl FnOnce()) -> f64 {
    let started = Instant::now();
    play();
    SECONDS as f64 / started.elapsed().as_secs_f64()
}

/// A frame at a time, as `msxc run --headless` plays.
fn ours(program: &Program) -> Result<f64, String> {
    let machine = program.boot(&Config::default()).map_err(|why| why.message)?;
    let mut session = Session::new(program, machine);
    Ok(times_real_time(|| (0..60 * SECONDS).for_each(|_| _ = session.advance())))
}

/// In one go, and not counting its start.
fn theirs(program: &Program) -> Result<f64, String> {
    let mut openmsx = OpenMsx::start(program, &Model::Ours(Config::default()))?;
    let speed =
        times_real_time(|| _ = openmsx.run_until(openmsx.cycles() + SECONDS * CYCLES_PER_SECOND));
    openmsx.trouble().map_or(Ok(speed), Err)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut roms = vec![("busy loop".to_owned(), cartridge::cartridge(BUSY))];
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        roms.push((path.clone(), std::fs::read(path)?));
    }
    println!("The best of {ROUNDS} rounds of {SECONDS} emulated seconds, in times real time");
    println!("{:>8}{:>9}{:>7}", "msxc", "openMSX", "ratio");
    for (name, rom) in roms {
        let program = Program { rom, ..Program::default() };
        let (mut our_best, mut their_best) = (0_f64, 0_f64);
        for _ in 0..ROUNDS {
            our_best = our_best.max(ours(&program)?);
            their_best = their_best.max(theirs(&program)?);
        }
        println!("{our_best:8.0}{their_best:9.0}{:7.2}  {name}", our_best / their_best);
    }
    Ok(())
}
