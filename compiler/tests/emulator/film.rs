//! A play as it is seen from outside a machine: its screens, and when it wrote to which port.

use msxc_emu::{Config, Key, Machine, Place, PortWrite, Rate, Sound, Video};
use msxc_source::{Diagnostics, Sources};
use msxc_workbench::play::{self, NoSnapshots};
use msxc_workbench::script::{self, Script, Test};
use msxc_workbench::{Console, Program, Session};

use crate::openmsx::{Model, OpenMsx};

/// The benchmark's checksum and clock, the VDP's addresses and the PSG's data.
const PORTS: [u8; 4] = [46, 47, 0x99, 0xA1];

pub struct Film {
    pub rate: Rate,
    /// At the ends of a game's ticks or of another program's pictures.
    screens: Vec<Video>,
    pub writes: Vec<PortWrite>,
}

pub struct Play<'a> {
    pub program: &'a Program,
    pub script: &'a Script,
    pub test: &'a Test,
    /// One screen is kept of so many.
    pub stride: usize,
}

pub fn script(text: &[u8]) -> Script {
    let parsed = script::parse("test", text, &mut Sources::default(), &mut Diagnostics::default());
    parsed.expect("a good play test")
}

impl Play<'_> {
    pub fn on_ours(&self, config: &Config) -> Result<Film, String> {
        let mut machine = self.program.boot(config).map_err(|why| why.message)?;
        PORTS.into_iter().for_each(|port| machine.log_port(port));
        let (machine, film) = self.shoot(machine);
        Ok(Film { writes: machine.port_log().to_vec(), ..film? })
    }

    pub fn on_openmsx(&self, model: &Model) -> Result<Film, String> {
        let openmsx = OpenMsx::start(self.program, model)?;
        openmsx.ask("set ::writes {}");
        for port in PORTS {
            let log = format!("lappend ::writes [msxc::cycles],{port},$::wp_last_value");
            openmsx.ask(&format!("debug set_watchpoint write_io {port} {{}} {{{log}}}"));
        }
        let (openmsx, film) = self.shoot(openmsx);
        let write = |text: &str| {
            let numbers: Vec<u64> = text.split(',').map(|number| number.parse().unwrap()).collect();
            PortWrite { cycle: numbers[0], port: numbers[1] as u8, value: numbers[2] as u8 }
        };
        let writes = openmsx.ask("set ::writes").split_whitespace().map(write).collect();
        openmsx.trouble().map_or(Ok(Film { writes, ..film? }), Err)
    }

    fn shoot<C: Console>(&self, console: C) -> (C, Result<Film, String>) {
        let at_ticks = self.program.counts_ticks();
        let camera = Camera { console, at_ticks, stride: self.stride, stops: 0, screens: vec![] };
        let mut session = Session::new(self.program, camera);
        let played = play::play(self.script, self.test, &mut session, &mut NoSnapshots);
        let Camera { console, screens, .. } = session.console;
        let film = Film { rate: console.rate(), screens, writes: Vec::new() };
        (console, played.map(|()| film).map_err(|failure| failure.diagnostics[0].message.clone()))
    }

    /// On the same machine in both emulators. Returns both films, ours first.
    pub fn compare(&self, config: &Config) -> Result<[Film; 2], String> {
        let (ours, theirs) =
            (self.on_ours(config)?, self.on_openmsx(&Model::Ours(config.clone()))?);
        ours.same_screens(&theirs)?;
        ours.same_timing(&theirs)?;
        Ok([ours, theirs])
    }
}

/// In openMSX a write waits for the VDP to be free, so one byte may still be on its way.
fn look_alike(ours: &Video, theirs: &Video) -> bool {
    let differences = || ours.vram.iter().zip(theirs.vram.iter()).filter(|(a, b)| a != b).count();
    ours == theirs
        || ours.registers == theirs.registers && differences() == 1
        || ours.picture() == theirs.picture()
}

impl Film {
    pub fn same_screens(&self, other: &Self) -> Result<(), String> {
        let count = self.screens.len().max(other.screens.len());
        let pair = |n: usize| self.screens.get(n).zip(other.screens.get(n));
        match (0..count).find(|&n| !pair(n).is_some_and(|(ours, theirs)| look_alike(ours, theirs)))
        {
            Some(n) => Err(format!("screen {n} of {count} differs")),
            None if count == 0 => Err("there is no screen to compare".into()),
            None => Ok(()),
        }
    }

    /// The same writes, none further from its twin than a thousandth of one frame.
    fn same_timing(&self, other: &Self) -> Result<(), String> {
        let tolerance = self.rate.frame_cycles() / 1000;
        let frames_apart = |ours: &PortWrite, theirs: &PortWrite| {
            let frame = self.rate.frame_cycles() as i64;
            (ours.cycle as i64 - theirs.cycle as i64 + frame / 2).div_euclid(frame) * frame
        };
        let mut pairs = self.writes.iter().zip(&other.writes).peekable();
        let boot = pairs.peek().map_or(0, |(ours, theirs)| frames_apart(ours, theirs));
        for (n, (ours, theirs)) in pairs.enumerate() {
            let lag = ours.cycle.abs_diff(theirs.cycle.wrapping_add_signed(boot));
            if (ours.port, ours.value) != (theirs.port, theirs.value) || lag > tolerance {
                return Err(format!("write {n} differs, {lag} cycles apart: {ours:?}, {theirs:?}"));
            }
        }
        // The last may fall on either side of the play's end.
        match (self.writes.len(), other.writes.len()) {
            (ours, theirs) if ours.abs_diff(theirs) <= 1 => Ok(()),
            (ours, theirs) => Err(format!("{ours} writes against {theirs} in openMSX")),
        }
    }
}

struct Camera<C> {
    console: C,
    at_ticks: bool,
    stride: usize,
    stops: usize,
    screens: Vec<Video>,
}

impl<C: Console> Console for Camera<C> {
    fn run_until(&mut self, cycle: u64) -> Option<Place> {
        let breakpoint = self.console.run_until(cycle);
        if breakpoint.is_some() == self.at_ticks {
            self.stops += 1;
            if self.stops.is_multiple_of(self.stride) {
                self.screens.push(self.console.video().clone());
            }
        }
        breakpoint
    }

    fn break_at(&mut self, place: Place) {
        self.console.break_at(place);
    }

    fn hold(&mut self, keys: &[Key]) {
        self.console.hold(keys);
    }

    fn rate(&self) -> Rate {
        self.console.rate()
    }

    fn cycles(&self) -> u64 {
        self.console.cycles()
    }

    fn peek(&self, address: u16) -> u8 {
        self.console.peek(address)
    }

    fn video(&self) -> &Video {
        self.console.video()
    }

    fn sound(&self) -> Sound {
        self.console.sound()
    }

    /// Hidden, so that both emulators stop at the same breakpoints.
    fn machine(&self) -> Option<&Machine> {
        None
    }
}
