//! Whether a ROM is a sound cartridge: its shape, and then a short play.

use msxc_emu::{Cartridge, Config, Key, Mapper};
use msxc_source::{Diagnostic, Span};

use crate::{Program, Session};

const BANK: usize = 0x2000;
const LARGEST_USUAL: usize = 2 << 20;
/// Each is held for a quarter of a second in turn, to get past a title and move about.
const WANDER: [&str; 12] = [
    "",
    "space",
    "",
    "joy1-a",
    "right",
    "down",
    "space",
    "left",
    "up",
    "return",
    "joy1-right",
    "joy1-left",
];
const WANDER_FRAMES: u64 = 15;

/// The cartridge as it will be seen, and what is wrong with its header and size.
pub fn shape(program: &Program) -> Result<(Cartridge, Vec<Diagnostic>), Diagnostic> {
    let (rom, size) = (&program.rom, program.rom.len());
    let cartridge = program.cartridge()?;
    let mut findings = Vec::new();
    let mut warn = |message: String, hint: &str| {
        findings.push(Diagnostic::warning(Span::NONE, message).hint(hint))
    };
    if size % BANK != 0 || cartridge.mapper != Mapper::Plain && !size.is_power_of_two() {
        warn(
            format!("{size} bytes is not the size of a ROM chip"),
            "pad it to 8, 16, 32 or 48 KB, or a MegaROM to a power of two",
        );
    }
    if size > LARGEST_USUAL {
        warn(
            format!("{} KB is more than most flash cartridges hold", size / 1024),
            "keep it within 2 MB",
        );
    }
    let guess = Mapper::guess(rom);
    if guess != cartridge.mapper {
        warn(
            format!("emulators will take its mapper for {guess}, not {}", cartridge.mapper),
            "they count the `ld (nn),a` instructions that write to each mapper's registers",
        );
    }
    let header = [0x4000, 0x8000]
        .into_iter()
        .filter_map(|address| rom.get(cartridge.offset(address)?..)?.get(..16));
    if let Some(header) = header.into_iter().find(|header| header.starts_with(b"AB")) {
        let words = ["STATEMENT", "DEVICE", "TEXT"].into_iter().zip(header[4..].chunks(2));
        for (name, _) in words.filter(|(_, word)| *word != [0, 0]) {
            warn(
                format!("the header's {name} address is set, so BASIC will use it"),
                "a game sets only INIT",
            );
        }
        if header[10..] != [0; 6] {
            warn("the last six bytes of the header are not zero".to_owned(), "they are reserved");
        }
    }
    Ok((cartridge, findings))
}

/// Boots it, leaves it alone for half the frames, and then presses the usual keys.
pub fn trial(program: &Program, config: &Config, frames: u64) -> Vec<Diagnostic> {
    let mut session = match program.boot(config) {
        Ok(machine) => Session::new(program, machine),
        Err(refusal) => return vec![refusal],
    };
    let mut has_shown = false;
    for frame in 0..frames {
        let key = Key::named(WANDER[(frame / WANDER_FRAMES) as usize % WANDER.len()]);
        session.console.hold(key.filter(|_| frame >= frames / 2).as_slice());
        if !session.advance() {
            break;
        }
        if !has_shown && frame % WANDER_FRAMES == 0 {
            has_shown =
                session.console.video().picture().0.windows(2).any(|pair| pair[0] != pair[1]);
        }
    }
    let mut findings = session.take_diagnostics();
    if session.console.starts() > 1 {
        findings.push(
            Diagnostic::error(Span::NONE, "the machine was reset")
                .hint("a jump to address 0 is the usual end of a crash"),
        );
    }
    if !has_shown {
        findings.push(Diagnostic::warning(Span::NONE, "the screen stayed blank"));
    }
    findings
}
