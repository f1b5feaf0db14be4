//! Builds each program of `figures.tsv` and counts its cycles on the bundled emulator.
//!
//! A program writes 1 and then 0 to port 47 around its work, then a checksum to port 46.
#![allow(clippy::disallowed_methods, reason = "the programs and their figures are files")]

use std::path::{Path, PathBuf};

use msxc::{Options, Speed};
use msxc_emu::{CYCLES_PER_SECOND, Config, Machine, Stop};

use crate::compile::compile_file;

const CLOCK_PORT: u8 = 47;
const CHECKSUM_PORT: u8 = 46;
/// A workload's figure is the mean busy cycles of this many frames.
const FRAMES: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub cycles: u64,
    pub bytes: u32,
}

pub struct Row {
    pub program: String,
    /// How much of a feature the program uses, if it times one. It follows the name in the table.
    pub amount: Option<u32>,
    /// `kernel`, `frames`, or `size` for a program that is only weighed.
    pub kind: String,
    pub checksum: Option<u16>,
    /// The fewest cycles of the BASIC compilers, and of SDCC and CVBasic.
    pub peers: [Option<u64>; 2],
    pub recorded: Figures,
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches")
}

pub fn rows() -> Vec<Row> {
    let table = std::fs::read_to_string(folder().join("figures.tsv")).expect("the table is there");
    let row = |line: &str| {
        let [program, kind, checksum, basic, native, cycles, bytes] =
            line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        let (program, amount) = program.split_once(' ').unwrap_or((program, ""));
        Some(Row {
            program: program.into(),
            amount: amount.parse().ok(),
            kind: kind.into(),
            checksum: u16::from_str_radix(checksum, 16).ok(),
            peers: [basic, native].map(|cycles| cycles.parse().ok()),
            recorded: Figures { cycles: cycles.parse().ok()?, bytes: bytes.parse().ok()? },
        })
    };
    table.lines().skip(1).map(|line| row(line).expect("a row has seven fields")).collect()
}

impl Row {
    pub fn measure(&self) -> Result<Figures, String> {
        self.figures().map_err(|why| format!("{}: {why}", self.program))
    }

    fn figures(&self) -> Result<Figures, String> {
        let options = Options { speed: Some(Speed::Max), ..Options::default() };
        let cartridge = compile_file(&folder().join(&self.program), self.amount, &options)?;
        let cycles = if self.kind == "size" { 0 } else { self.time(&cartridge.rom)? };
        Ok(Figures { cycles, bytes: cartridge.budget.rom_used })
    }

    fn time(&self, rom: &[u8]) -> Result<u64, String> {
        let mut machine = Machine::new(&Config::default(), rom).map_err(|why| why.to_string())?;
        machine.watch_port(CLOCK_PORT);
        machine.watch_port(CHECKSUM_PORT);
        let mut next_write = || match machine.run_until(600 * CYCLES_PER_SECOND) {
            Stop::Out(write) => Ok((write.value, machine.cycles(), machine.idle_cycles())),
            _ => Err("it never wrote its checksum"),
        };
        let [start, end, low, high] = [next_write()?, next_write()?, next_write()?, next_write()?];
        let checksum = u16::from_le_bytes([low.0, high.0]);
        if Some(checksum) != self.checksum {
            return Err(format!("its checksum is {checksum:04x}"));
        } else if let Some(fault) = machine.faults().first() {
            return Err(format!("{fault:?}"));
        }
        let (elapsed, idle) = (end.1 - start.1, end.2 - start.2);
        if self.kind != "frames" {
            return Ok(elapsed);
        }
        match elapsed / machine.rate().frame_cycles() {
            frames if frames.abs_diff(FRAMES) > 1 => Err(format!("it took {frames} frames")),
            _ => Ok((elapsed - idle) / FRAMES),
        }
    }
}
