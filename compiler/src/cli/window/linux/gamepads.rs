//! Gamepads through the kernel's event devices, which may come and go during a play.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, KeyCode};

use crate::cli::window::pad::Pad;

const SEARCH_INTERVAL: Duration = Duration::from_secs(2);

pub struct Gamepads(Arc<Mutex<Vec<Device>>>);

impl Gamepads {
    pub fn new() -> Self {
        let devices = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::downgrade(&devices);
        // Opening and closing devices takes longer than a frame.
        std::thread::spawn(move || {
            while let Some(devices) = shared.upgrade() {
                let mut found = search();
                if let Ok(mut devices) = devices.lock() {
                    std::mem::swap(&mut *devices, &mut found);
                }
                drop(found);
                std::thread::sleep(SEARCH_INTERVAL);
            }
        });
        Self(devices)
    }

    pub fn read(&mut self) -> Vec<Pad> {
        self.0.lock().iter().flat_map(|devices| devices.iter().filter_map(read)).collect()
    }
}

fn search() -> Vec<Device> {
    let is_pad = |device: &Device| {
        let has = |button| device.supported_keys().is_some_and(|keys| keys.contains(button));
        has(KeyCode::BTN_SOUTH) || has(KeyCode::BTN_TRIGGER)
    };
    let mut pads: Vec<_> = evdev::enumerate().filter(|(_, device)| is_pad(device)).collect();
    pads.sort_by(|(first, _), (second, _)| first.cmp(second));
    pads.into_iter().map(|(_, device)| device).collect()
}

fn read(device: &Device) -> Option<Pad> {
    let buttons = device.get_key_state().ok()?;
    let any = |wanted: &[KeyCode]| wanted.iter().any(|&button| buttons.contains(button));
    let axes: Vec<_> = device.get_absinfo().into_iter().flatten().collect();
    let lean = |wanted: [Axis; 2], less: KeyCode, more: KeyCode| {
        let moved = axes.iter().filter(|(axis, _)| wanted.contains(axis)).map(|(_, axis)| {
            let (least, most) = (axis.minimum() as f32, axis.maximum() as f32);
            (2.0 * axis.value() as f32 - least - most) / (most - least).max(1.0)
        });
        moved.sum::<f32>() + f32::from(any(&[more])) - f32::from(any(&[less]))
    };
    Some(Pad {
        right: lean(
            [Axis::ABS_X, Axis::ABS_HAT0X],
            KeyCode::BTN_DPAD_LEFT,
            KeyCode::BTN_DPAD_RIGHT,
        ),
        down: lean([Axis::ABS_Y, Axis::ABS_HAT0Y], KeyCode::BTN_DPAD_UP, KeyCode::BTN_DPAD_DOWN),
        a: any(&[
            KeyCode::BTN_SOUTH,
            KeyCode::BTN_NORTH,
            KeyCode::BTN_TRIGGER,
            KeyCode::BTN_THUMB2,
        ]),
        b: any(&[KeyCode::BTN_EAST, KeyCode::BTN_WEST, KeyCode::BTN_THUMB, KeyCode::BTN_TOP]),
        start: any(&[KeyCode::BTN_START, KeyCode::BTN_BASE4]),
    })
}
