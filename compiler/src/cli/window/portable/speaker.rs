//! Sound through cpal.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use msxc_emu::SAMPLE_RATE;

pub const ADVICE: &str = "check the system's sound settings; `--wav FILE` saves the sound instead";

/// Gathered before playing starts, and again whenever it has run dry.
const RESERVE: usize = SAMPLE_RATE as usize / 20;

/// Plays what arrives, until the result is dropped.
pub fn start(sound: Receiver<Vec<i16>>) -> Result<impl Sized, String> {
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let config = device.default_output_config().map_err(|why| why.to_string())?.config();
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let (mut queue, mut is_playing, mut phase) = (VecDeque::new(), false, 0);
    let fill = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
        while let Some(samples) =
            (queue.len() < 2 * RESERVE).then(|| sound.try_recv().ok()).flatten()
        {
            queue.extend(samples);
        }
        is_playing = queue.len() > if is_playing { 0 } else { RESERVE };
        for frame in output.chunks_mut(channels) {
            frame.fill(queue.front().map_or(0.0, |&sample| f32::from(sample) / 32_768.0));
            phase += if is_playing { SAMPLE_RATE } else { 0 };
            queue.drain(..queue.len().min((phase / rate) as usize));
            phase %= rate;
        }
    };
    let stream = device.build_output_stream(config, fill, drop, None);
    stream.and_then(|stream| stream.play().map(|()| stream)).map_err(|why| why.to_string())
}
