//! Gamepads as the MSX's two joysticks.

use msxc_emu::Key;

/// How far a stick must lean. A diagonal of a round one reaches 0.7.
const THRESHOLD: f32 = 0.45;

#[derive(Clone, Copy, Default)]
pub struct Pad {
    /// From -1 to 1.
    pub right: f32,
    pub down: f32,
    pub a: bool,
    pub b: bool,
    /// Stands for the space bar, which starts most games.
    pub start: bool,
}

pub fn keys(pads: &[Pad]) -> Vec<Key> {
    let mut keys = Vec::new();
    for (port, pad) in (1..=2).zip(pads) {
        let lines = [
            ("up", pad.down < -THRESHOLD),
            ("down", pad.down > THRESHOLD),
            ("left", pad.right < -THRESHOLD),
            ("right", pad.right > THRESHOLD),
            ("a", pad.a),
            ("b", pad.b),
        ];
        let held = lines.into_iter().filter(|&(_, is_held)| is_held);
        keys.extend(held.filter_map(|(line, _)| Key::named(&format!("joy{port}-{line}"))));
        keys.extend(Key::named("space").filter(|_| pad.start));
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pads_are_the_two_joysticks() {
        let first = Pad { right: -0.7, down: 0.2, a: true, ..Pad::default() };
        let second = Pad { down: 1.0, start: true, ..Pad::default() };
        let names: Vec<_> = keys(&[first, second, first]).iter().map(|key| key.name()).collect();
        assert_eq!(names, ["joy1-left", "joy1-a", "joy2-down", "space"]);
    }
}
