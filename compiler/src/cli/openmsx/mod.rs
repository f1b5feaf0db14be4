//! openMSX as a console: a child process that a small Tcl script keeps in step with us.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use msxc_emu::{Config, Key, Machine, Mapper, Place, Ram, Rate, Sound, Video};
use msxc_workbench::{Console, Program};
use tempfile::TempDir;

const SCRIPT: &str = include_str!("console.tcl");
const MACHINE: &str = include_str!("machine.xml");
const SETTINGS: &str = include_str!("settings.xml");
/// Marks the script's replies among whatever else openMSX prints.
const REPLY: &str = "@msxc ";
/// How much of the ROM must be seen at an address to be sure that its bank is selected.
const SIGNATURE_BYTES: usize = 16;

pub enum Model {
    /// One of our machines, described to openMSX, with the same system ROM.
    Ours(Config),
    /// A machine that openMSX has, by its name there.
    Stock(String),
}

/// openMSX with the program in its cartridge slot, from a copy kept in `folder`.
pub fn command(program: &Program, folder: &Path) -> io::Result<Command> {
    let rom = folder.join("cartridge.rom");
    fs::write(&rom, &program.rom)?;
    let mut command = Command::new("openmsx");
    command.arg("-carta").arg(rom);
    if let Some(mapper) = program.mapper.filter(|&mapper| mapper != Mapper::Plain) {
        command.args(["-romtype", &mapper.to_string().replace(' ', "")]);
    }
    Ok(command)
}

pub fn cannot_start(why: &io::Error) -> String {
    format!("cannot start `openmsx`: {why}. Install it from openmsx.org, and put it on the PATH")
}

struct Link {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStderr>,
    /// Once there is any, nothing more is asked.
    trouble: Option<String>,
}

impl Link {
    fn ask(&mut self, request: &str) -> String {
        if self.trouble.is_none() {
            // If it has gone, its last words are still to be read.
            _ = self.requests.write_all(format!("{request}\n").as_bytes());
        }
        self.reply()
    }

    fn reply(&mut self) -> String {
        let mut chatter = String::new();
        while self.trouble.is_none() {
            let mut line = String::new();
            if !matches!(self.replies.read_line(&mut line), Ok(1..)) {
                self.trouble = Some(format!("openMSX stopped: {}", chatter.trim()));
            }
            match line.trim_end().split_once(REPLY).map(|(_, reply)| reply.split_at_checked(1)) {
                Some(Some(("=", answer))) => return answer.to_owned(),
                Some(Some((_, trouble))) => self.trouble = Some(format!("in openMSX, {trouble}")),
                _ => chatter += &line,
            }
        }
        String::new()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct OpenMsx<'a> {
    link: RefCell<Link>,
    rom: &'a [u8],
    breakpoints: Vec<Place>,
    rate: Rate,
    cycles: u64,
    sound: Sound,
    video: OnceCell<Video>,
    _home: TempDir,
}

impl<'a> OpenMsx<'a> {
    /// Stopped at the cartridge's INIT.
    pub fn start(program: &'a Program, model: &Model) -> Result<Self, String> {
        let cartridge = program.cartridge().map_err(|refusal| refusal.message)?;
        let home = tempfile::tempdir().map_err(|why| why.to_string())?;
        let mut child = prepare(program, model, home.path())
            .map_err(|why| why.to_string())?
            .spawn()
            .map_err(|why| cannot_start(&why))?;
        let (requests, replies) =
            child.stdin.take().zip(child.stderr.take()).expect("both are piped");
        let mut link = Link { child, requests, replies: BufReader::new(replies), trouble: None };
        link.reply();
        let mut this = Self {
            link: link.into(),
            rom: &program.rom,
            breakpoints: Vec::new(),
            rate: Rate::Hz60,
            cycles: 0,
            sound: Sound::default(),
            video: OnceCell::new(),
            _home: home,
        };
        let init = Place { address: cartridge.init, rom_offset: cartridge.offset(cartridge.init) };
        this.resume(&format!("boot {}", this.signature(init)));
        this.rate = if this.ask("set ::lines") == "313" { Rate::Hz50 } else { Rate::Hz60 };
        this.trouble().map_or(Ok(this), Err)
    }

    /// What went wrong with openMSX, or what it saw the program do wrong.
    pub fn trouble(&self) -> Option<String> {
        self.link.borrow().trouble.clone()
    }

    /// The value of a line of Tcl.
    pub fn ask(&self, request: &str) -> String {
        self.link.borrow_mut().ask(request)
    }

    /// The address, and the bytes that must be there.
    fn signature(&self, place: Place) -> String {
        let in_bank = SIGNATURE_BYTES.min(0x2000 - usize::from(place.address) % 0x2000);
        let bytes = place.rom_offset.and_then(|offset| self.rom.get(offset..)).unwrap_or_default();
        format!(
            "{} {{{}}}",
            place.address,
            BASE64_STANDARD.encode(&bytes[..in_bank.min(bytes.len())])
        )
    }

    /// Lets it run, and returns the breakpoint that it stopped at.
    fn resume(&mut self, request: &str) -> Option<Place> {
        self.video.take();
        let reply = self.ask(request);
        let mut fields = reply.split(' ');
        self.cycles = fields.next()?.parse().ok()?;
        self.sound = Sound(BASE64_STANDARD.decode(fields.next()?).ok()?.try_into().ok()?);
        self.breakpoints.get(fields.next()?.parse::<usize>().ok()?).copied()
    }
}

fn prepare(program: &Program, model: &Model, home: &Path) -> io::Result<Command> {
    let mut command = command(program, home)?;
    fs::write(home.join("console.tcl"), SCRIPT)?;
    fs::write(home.join("settings.xml"), SETTINGS)?;
    let name = match model {
        Model::Stock(name) => name,
        Model::Ours(config) => {
            let machines = home.join("machines");
            fs::create_dir(&machines)?;
            fs::write(
                machines.join("system.rom"),
                msxc_emu::system_rom(config).map_err(io::Error::other)?,
            )?;
            fs::write(machines.join("msxc.xml"), machine_xml(config))?;
            command.env("OPENMSX_HOME", home).env("OPENMSX_USER_DATA", home);
            "msxc"
        }
    };
    command.args(["-machine", name]).arg("-setting").arg(home.join("settings.xml"));
    command.arg("-script").arg(home.join("console.tcl"));
    command.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    Ok(command)
}

fn machine_xml(config: &Config) -> String {
    let slot = |number: u8, attributes: &str, device: &str| match config.subslots {
        true => format!(
            r#"<primary slot="{number}"><secondary slot="0"/><secondary slot="1"/><secondary slot="2"{attributes}>{device}</secondary><secondary slot="3"/></primary>"#
        ),
        false => format!(r#"<primary slot="{number}"{attributes}>{device}</primary>"#),
    };
    let base = if config.ram == Ram::Kb16 { 0xC000 } else { 0 };
    let mut random = fastrand::Rng::with_seed(config.noise.unwrap_or(0).into());
    let content: Vec<u8> = (0..251).map(|_| config.noise.map_or(0xFF, |_| random.u8(..))).collect();
    let ram = format!(
        r#"<RAM id="RAM"><mem base="{base}" size="{}"/><initialContent encoding="base64">{}</initialContent></RAM>"#,
        0x10000 - base,
        BASE64_STANDARD.encode(content)
    );
    MACHINE
        .replace("@SLOTS@", &(slot(1, r#" external="true""#, "") + &slot(3, "", &ram)))
        .replace("@VDP@", if config.rate == Rate::Hz50 { "TMS9929A" } else { "TMS99X8A" })
}

impl Console for OpenMsx<'_> {
    fn run_until(&mut self, cycle: u64) -> Option<Place> {
        let breakpoint =
            if self.cycles < cycle { self.resume(&format!("run {cycle}")) } else { None };
        if breakpoint.is_none() {
            self.cycles = self.cycles.max(cycle);
        }
        breakpoint
    }

    fn break_at(&mut self, place: Place) {
        if !self.breakpoints.contains(&place) {
            self.ask(&format!("break_at {} {}", self.signature(place), self.breakpoints.len()));
            self.breakpoints.push(place);
        }
    }

    fn hold(&mut self, keys: &[Key]) {
        let mut rows = [0; Key::ROWS];
        keys.iter().for_each(|key| rows[key.row()] |= key.mask());
        self.ask(&format!("hold {}", rows.map(|row| row.to_string()).join(" ")));
    }

    fn rate(&self) -> Rate {
        self.rate
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }

    fn peek(&self, address: u16) -> u8 {
        self.ask(&format!("debug read memory {address}")).parse().unwrap_or(0)
    }

    fn video(&self) -> &Video {
        self.video.get_or_init(|| {
            let mut video = Video::default();
            let bytes = BASE64_STANDARD.decode(self.ask("video")).unwrap_or_default();
            video
                .registers
                .iter_mut()
                .chain(video.vram.iter_mut())
                .zip(bytes)
                .for_each(|(to, byte)| *to = byte);
            video
        })
    }

    fn sound(&self) -> Sound {
        self.sound
    }

    fn machine(&self) -> Option<&Machine> {
        None
    }
}
