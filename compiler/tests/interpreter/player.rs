//! Runs a case's cartridge and presses its keys.

use msxc_emu::{CYCLES_PER_SECOND, Config, Key, Machine, PortWrite, Stop, Video};
use msxc_link::Cartridge;

/// A case writes 1 here to start the stopwatch, and 0 when it is over.
const MARK_PORT: u8 = 47;
const PSG_SELECT: u8 = 0xA0;
const PSG_WRITE: u8 = 0xA1;
const FRAMES_IN_A_TAP: u64 = 6;
const PATIENCE_IN_FRAMES: u64 = 20_000;

pub struct PsgWrite {
    pub frame: f64,
    pub register: usize,
    pub value: u8,
}

pub struct Player {
    machine: Machine,
    /// When anything but 0 was written to the port.
    pub marks: Vec<u64>,
    ending: Option<(u64, Video)>,
    /// Where the runtime idles after the program's end.
    rest: Option<u16>,
}

impl Player {
    pub fn new(config: &Config, cartridge: &Cartridge) -> Self {
        let mut machine = Machine::new(config, &cartridge.rom).unwrap();
        machine.guard_stack(cartridge.map.stack.start);
        machine.watch_port(MARK_PORT);
        machine.log_port(PSG_SELECT);
        machine.log_port(PSG_WRITE);
        Self {
            machine,
            marks: Vec::new(),
            ending: None,
            rest: cartridge.value_of("basic_end.rest"),
        }
    }

    pub fn play(&mut self, step: &str) -> Result<(), String> {
        let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
        let keys = || rest.split_whitespace().map(|name| Key::named(name).unwrap());
        match verb {
            "until" => self.wait_for(rest)?,
            "wait" => self.wait(rest.parse().unwrap()),
            "hold" => self.machine.hold(&keys().collect::<Vec<_>>()),
            "tap" => self.tap(&keys().collect::<Vec<_>>()),
            "type" => {
                let text: String = serde_json::from_str(rest).unwrap();
                text.chars().for_each(|letter| self.tap(&Key::typing(letter).unwrap()));
            }
            _ => panic!("`{step}` is not a step"),
        }
        Ok(())
    }

    fn tap(&mut self, keys: &[Key]) {
        for keys in [keys, &[]] {
            self.machine.hold(keys);
            self.wait(FRAMES_IN_A_TAP);
        }
    }

    fn wait(&mut self, frames: u64) {
        let end = self.machine.cycles() + frames * self.machine.rate().frame_cycles();
        while let Stop::Out(PortWrite { cycle, value, .. }) = self.machine.run_until(end) {
            match value {
                0 => _ = self.ending.get_or_insert_with(|| (cycle, self.machine.video().clone())),
                _ => self.marks.push(cycle),
            }
        }
    }

    fn wait_until(&mut self, what: &str, is_over: impl Fn(&Self) -> bool) -> Result<(), String> {
        for _ in 0..PATIENCE_IN_FRAMES {
            if let Some(fault) = self.machine.faults().first() {
                return Err(format!("{} at {:04X}h", fault.kind, fault.place.address));
            }
            if is_over(self) {
                return Ok(());
            }
            self.wait(1);
        }
        Err(format!("never came to {what}\n{}", self.machine.video().text().trim_end()))
    }

    fn wait_for(&mut self, text: &str) -> Result<(), String> {
        self.wait_until(text, |player| {
            let video = player.machine.video();
            video.is_enabled() && video.names().windows(text.len()).any(|at| at == text.as_bytes())
        })
    }

    /// The screen at the final mark, or else when `error` is shown.
    pub fn finish(&mut self, error: Option<&str>) -> Result<Video, String> {
        if let Some(message) = error {
            return self.wait_for(message).map(|()| self.machine.video().clone());
        }
        self.wait_until("OUT 47,0", |player| player.ending.is_some())?;
        Ok(self.ending.clone().unwrap().1)
    }

    /// The screen once the program has ended, by an error or otherwise.
    pub fn run_out(&mut self) -> Result<&Video, String> {
        let is_at_rest = |player: &Self| {
            player.rest.is_some_and(|rest| player.machine.registers().pc.wrapping_sub(rest) < 4)
        };
        self.wait_until("its end", is_at_rest).map(|()| self.machine.video())
    }

    fn frames(&self, cycles: u64) -> f64 {
        cycles as f64 / self.machine.rate().frame_cycles() as f64
    }

    /// The time of the final mark, in frames.
    pub fn end(&self) -> f64 {
        self.frames(self.ending.as_ref().unwrap().0)
    }

    pub fn seconds_timed(&self) -> f64 {
        (self.ending.as_ref().unwrap().0 - self.marks[0]) as f64 / CYCLES_PER_SECOND as f64
    }

    pub fn psg_writes(&self) -> Vec<PsgWrite> {
        let (mut register, mut writes) = (0, Vec::new());
        for &PortWrite { cycle, port, value } in self.machine.port_log() {
            match port {
                PSG_SELECT => register = usize::from(value & 15),
                _ => writes.push(PsgWrite { frame: self.frames(cycle), register, value }),
            }
        }
        writes.retain(|write| write.frame <= self.end());
        writes
    }
}
