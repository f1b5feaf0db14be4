//! MML and tracker music, compiled for the sound engine.
//!
//! Every reader gives a [`Sound`]: what each channel does on each tick. One encoder then turns
//! that into the engine's commands, so the cartridge needs no player for any format.

mod ayfx;
mod commands;
mod encode;
mod error;
mod instruments;
mod mml;
mod phrases;
mod pt3;
mod reader;
mod sound;
mod vgm;

use msxc_source::Files;

pub use error::{Error, Result};
pub use mml::mml;
pub use sound::{Level, Rate, Sound, Tick};

/// Reads a PT3, VGM, VGZ or ayFX file. `effect` picks from an ayFX bank, counting from 0.
pub fn load(files: &dyn Files, path: &str, effect: usize) -> Result<Sound> {
    let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let read = || files.read(path).map_err(|error| Error::new(format!("cannot be read: {error}")));
    let sound = match extension.as_str() {
        "afb" => read().and_then(|bytes| ayfx::read_bank(&bytes, effect)),
        _ if effect > 0 => Err(Error::new("only an ayFX bank (.afb) has numbered effects")),
        "afx" => read().and_then(|bytes| ayfx::read(&bytes)),
        "pt3" => read().and_then(|bytes| pt3::read(&bytes)),
        "vgm" | "vgz" => read().and_then(|bytes| vgm::read(&bytes)),
        _ => Err(Error::new("this kind of sound file is not supported")
            .hint("use .pt3, .vgm, .vgz, .afx or .afb; most trackers can export VGM")),
    };
    sound.map_err(|error| Error { message: format!("{path}: {}", error.message), ..error })
}
