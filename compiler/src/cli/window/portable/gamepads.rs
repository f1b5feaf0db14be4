//! Gamepads through gilrs.

use gilrs::{Axis, Button, Gamepad, Gilrs};

use crate::cli::window::pad::Pad;

pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn new() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn read(&mut self) -> Vec<Pad> {
        let Some(gilrs) = &mut self.0 else { return Vec::new() };
        while gilrs.next_event().is_some() {}
        gilrs.gamepads().map(|(_, gamepad)| read(&gamepad)).collect()
    }
}

fn read(gamepad: &Gamepad) -> Pad {
    let is_held = |button| gamepad.is_pressed(button);
    let lean = |less, more| f32::from(is_held(more)) - f32::from(is_held(less));
    Pad {
        right: lean(Button::DPadLeft, Button::DPadRight) + gamepad.value(Axis::LeftStickX),
        down: lean(Button::DPadUp, Button::DPadDown) - gamepad.value(Axis::LeftStickY),
        a: is_held(Button::South) || is_held(Button::North),
        b: is_held(Button::East) || is_held(Button::West),
        start: is_held(Button::Start),
    }
}
