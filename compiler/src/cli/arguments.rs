//! The commands, their options and their help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use msxc::{Mapper, Speed};
use msxc_workbench::machines;

/// Two hours.
const MAX_FRAMES: u64 = 432_000;

/// Compiles games and MSX-BASIC listings into MSX cartridges, and plays and tests them.
#[derive(Parser)]
#[command(
    name = "msxc",
    version,
    after_help = "\
Examples:
  msxc new hello                 start a game
  msxc run hello/hello.game      play it
  msxc test hello                run its play tests
  msxc build hello/hello.game    write hello/hello.rom"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How messages are printed: for people, or as one JSON object a line
    #[arg(
        long,
        global = true,
        value_name = "FORMAT",
        default_value = "human",
        display_order = 100
    )]
    pub message_format: MessageFormat,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a folder with a small working game and its play test
    #[command(
        after_help = "Examples:\n  msxc new hello\n  msxc new games/jumper --template platform"
    )]
    New(New),
    /// Compile a game or a listing into a ROM
    #[command(after_help = "\
Examples:
  msxc build maze.game
  msxc build balloon.bas -o out/balloon.rom --speed 2
  msxc build maze.game --emit asm")]
    Build(Build),
    /// Report the mistakes in a game or a listing, and write nothing
    #[command(
        after_help = "Examples:\n  msxc check maze.game\n  msxc check balloon.bas --message-format json"
    )]
    Check(Check),
    /// Play a game, a listing or a ROM
    #[command(after_help = "\
In the window:
  F6 restart    F7 SELECT    F8 STOP    F9 (held) fast forward
  F10 one frame    F11 or Pause: pause    F12 screenshot

Examples:
  msxc run maze.game --watch
  msxc run maze.game --record walk.test --gif walk.gif
  msxc run maze.game --headless --frames 60 --screenshot maze.png
  msxc run other.rom --bios cbios_main_msx1.rom")]
    Run(Run),
    /// Run play tests
    #[command(after_help = "\
Examples:
  msxc test                           every test in and under this folder
  msxc test maze.test --filter door
  msxc test --update                  accept the screens as the new snapshots
  msxc test --machines all --junit results.xml
  msxc test --on openmsx --machines 60hz,C-BIOS_MSX2+")]
    Test(Test),
    /// Show where the cycles, the ROM and the RAM go
    #[command(after_help = "\
Examples:
  msxc profile maze.game --frames 600
  msxc profile maze.test --html profile.html    while its tests are played")]
    Profile(Profile),
    /// Check a ROM's header, size and mapper, and try it on every machine
    #[command(
        after_help = "Examples:\n  msxc verify maze.rom\n  msxc verify other.rom --bios cbios_main_msx1.rom --frames 3600"
    )]
    Verify(Verify),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(msxc completions bash)\n  msxc completions fish > ~/.config/fish/completions/msxc.fish"
    )]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

#[derive(Args, Clone, Default)]
pub struct Compile {
    /// How fast a listing plays: as on the interpreter (1), faster, or unpaced
    #[arg(long, value_parser = one_of(&SPEEDS))]
    pub speed: Option<Speed>,
    /// Make a MegaROM of this kind; for a ROM file, the mapper that it uses
    #[arg(long, ignore_case = true, value_parser = one_of(&MAPPERS))]
    pub mapper: Option<Mapper>,
    /// Treat warnings as errors
    #[arg(long)]
    pub deny_warnings: bool,
    #[arg(skip)]
    pub every_check: bool,
}

const SPEEDS: [(&str, Speed); 4] =
    [("1", Speed::Interpreter), ("2", Speed::Double), ("4", Speed::Quadruple), ("max", Speed::Max)];
const MAPPERS: [(&str, Mapper); 5] = [
    ("ascii8", Mapper::Ascii8),
    ("ascii16", Mapper::Ascii16),
    ("konami", Mapper::Konami),
    ("konami-scc", Mapper::KonamiScc),
    ("konamiscc", Mapper::KonamiScc),
];

fn one_of<T: Copy + Send + Sync>(table: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|(name, _)| name)).try_map(|given| {
        let entry = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        entry.map(|&(_, value)| value).ok_or("not one of the choices")
    })
}

#[derive(Args)]
pub struct Bios {
    /// Boot this MSX1 system ROM instead of the built-in firmware
    #[arg(long = "bios", id = "bios", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct OneMachine {
    /// The machine to play on
    #[arg(long = "machine", id = "machine", value_name = "NAME", default_value = machines::NAMES[0], value_parser = machines::NAMES)]
    pub name: String,
    #[command(flatten)]
    pub bios: Bios,
}

#[derive(Args)]
pub struct New {
    /// The folder, after which the game is named
    #[arg(value_name = "NAME")]
    pub folder: PathBuf,
    /// What to start from
    #[arg(short, long, default_value = "collect")]
    pub template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    /// A walker who gathers gems in a walled garden
    Collect,
    /// A jumper, ledges and a flag
    Platform,
    /// A ship, shots and falling rocks
    Shooter,
    /// An MSX-BASIC listing with a bat and a ball
    Basic,
}

#[derive(Args)]
pub struct Build {
    /// A .game or a .bas
    pub file: PathBuf,
    /// The ROM to write [default: FILE, ending in .rom]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Also write this, beside the ROM; or only this, if OUT ends in .asm or .ir
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub emit: Vec<Emit>,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    /// Z80 assembly, which pasmo turns into the same ROM
    Asm,
    /// The optimised intermediate code
    Ir,
}

#[derive(Args)]
pub struct Check {
    /// A .game or a .bas
    pub file: PathBuf,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Args)]
pub struct Run {
    /// A .game, a .bas or a ROM
    pub file: PathBuf,
    /// Rebuild and restart whenever a source file is saved
    #[arg(long, conflicts_with_all = ["headless", "record"])]
    pub watch: bool,
    /// Play without a window, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames [default when headless: 300]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_FRAMES))]
    pub frames: Option<u64>,
    /// Save the last picture as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Save the pictures as a GIF
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Save the sound as a WAV
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// Save the keys that you press as a new play test
    #[arg(long, value_name = "FILE", conflicts_with = "headless")]
    pub record: Option<PathBuf>,
    /// Pixels for each of the MSX's [default: 3 in the window, 1 in files]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    pub scale: Option<u8>,
    /// Start the ROM in openMSX instead
    #[arg(long, conflicts_with_all = ["watch", "headless", "frames", "screenshot", "gif", "wav", "record", "scale", "machine", "bios"])]
    pub openmsx: bool,
    #[command(flatten)]
    pub machine: OneMachine,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Args)]
pub struct Test {
    /// Test files, the games beside them, or folders to search
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Run only the tests with this in their name or their file's
    #[arg(short, long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Write the snapshots instead of comparing them
    #[arg(long)]
    pub update: bool,
    /// `all`, or some of 60hz, 50hz, 16k, subslots, noise and harshest; on openMSX, its own machines too
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = machines::NAMES[0])]
    pub machines: Vec<String>,
    /// The emulator that plays
    #[arg(long, value_name = "EMULATOR", default_value = "built-in")]
    pub on: Emulator,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// How many tests play at once [default: one for each processor]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub jobs: Option<u8>,
    #[command(flatten)]
    pub bios: Bios,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emulator {
    BuiltIn,
    Openmsx,
}

#[derive(Args)]
pub struct Profile {
    /// A .test to play; or a .game, a .bas or a ROM, which runs with no key pressed
    pub file: PathBuf,
    /// How long to run, unless a test is played
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u64).range(1..=MAX_FRAMES))]
    pub frames: u64,
    /// Play only the tests with this in their name
    #[arg(short, long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// How many rows of each table to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub rows: usize,
    /// Also write the whole profile as a web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub machine: OneMachine,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Args)]
pub struct Verify {
    /// A ROM; or a .game or a .bas, whose faults are then shown at their lines
    pub file: PathBuf,
    /// How long to play on each machine; keys are pressed in the second half
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u64).range(1..=MAX_FRAMES))]
    pub frames: u64,
    #[command(flatten)]
    pub bios: Bios,
    #[command(flatten)]
    pub compile: Compile,
}
