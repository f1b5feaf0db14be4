//! Sound through ALSA, whose library is looked for only when a window opens.

#![expect(unsafe_code, reason = "ALSA is a C library")]

use std::error::Error;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::{Receiver, channel};

use libloading::Library;
use msxc_emu::SAMPLE_RATE;

pub const ADVICE: &str = "sound needs libasound.so.2 (the package libasound2 or alsa-lib) and a \
                          device that `aplay` can use; `--wav FILE` saves it instead";

const PLAYBACK: c_int = 0;
const SIGNED_16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 70_000;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type SetErrorHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;

/// Plays what arrives, until its sender is dropped.
pub fn start(sound: Receiver<Vec<i16>>) -> Result<impl Sized, String> {
    let (report, opened) = channel();
    std::thread::spawn(move || match Device::open() {
        Ok(device) => {
            _ = report.send(Ok(()));
            sound.iter().for_each(|samples| device.play(&samples));
        }
        Err(why) => _ = report.send(Err(why.to_string())),
    });
    opened.recv().map_err(|why| why.to_string())?
}

struct Device {
    pcm: Pcm,
    write: Write,
    recover: Recover,
}

/// Stands in for ALSA's own handler, which prints a screenful where there is no sound card.
extern "C" fn ignore_message() {}

impl Device {
    fn open() -> Result<Self, Box<dyn Error>> {
        // SAFETY: the types are those of ALSA's headers, and the library is never unloaded.
        unsafe {
            let alsa = Box::leak(Box::new(Library::new("libasound.so.2")?));
            alsa.get::<SetErrorHandler>(c"snd_lib_error_set_handler")?(ignore_message);
            let mut pcm = std::ptr::null_mut();
            if alsa.get::<Open>(c"snd_pcm_open")?(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return Err("ALSA has no device to play on".into());
            }
            let set = alsa.get::<SetParams>(c"snd_pcm_set_params")?;
            if set(pcm, SIGNED_16, INTERLEAVED, 1, SAMPLE_RATE, 1, LATENCY_MICROSECONDS) < 0 {
                return Err("ALSA's default device refuses 16-bit sound".into());
            }
            let (write, recover) = (*alsa.get(c"snd_pcm_writei")?, *alsa.get(c"snd_pcm_recover")?);
            Ok(Self { pcm, write, recover })
        }
    }

    fn play(&self, samples: &[i16]) {
        // SAFETY: the device is open, and takes one sample for each of its frames.
        unsafe {
            let write = || (self.write)(self.pcm, samples.as_ptr(), samples.len() as c_ulong);
            let written = write();
            // It runs dry whenever the play is paused.
            if written < 0 && (self.recover)(self.pcm, written as c_int, 1) == 0 {
                write();
            }
        }
    }
}
