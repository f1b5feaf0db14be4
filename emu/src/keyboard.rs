//! The international keyboard and the two joysticks.

const JOYSTICK_ROW: usize = 9;

/// The keyboard's matrix from bit 0, then a row for each joystick.
const NAMES: [&[&str]; 11] = [
    &["0", "1", "2", "3", "4", "5", "6", "7"],
    &["8", "9", "minus", "equals", "backslash", "leftbracket", "rightbracket", "semicolon"],
    &["quote", "backquote", "comma", "period", "slash", "accent", "a", "b"],
    &["c", "d", "e", "f", "g", "h", "i", "j"],
    &["k", "l", "m", "n", "o", "p", "q", "r"],
    &["s", "t", "u", "v", "w", "x", "y", "z"],
    &["shift", "ctrl", "graph", "caps", "code", "f1", "f2", "f3"],
    &["f4", "f5", "esc", "tab", "stop", "bs", "select", "return"],
    &["space", "home", "ins", "del", "left", "up", "down", "right"],
    &["joy1-up", "joy1-down", "joy1-left", "joy1-right", "joy1-a", "joy1-b"],
    &["joy2-up", "joy2-down", "joy2-left", "joy2-right", "joy2-a", "joy2-b"],
];
const PLAIN: &str = "0123456789-=\\[];'`,./\0abcdefghijklmnopqrstuvwxyz";
const SHIFTED: &str = ")!@#$%^&*(_+|{}:\"~<>?\0ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A key, or a direction or button of a joystick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u8);

impl Key {
    pub const ROWS: usize = NAMES.len();
    const SHIFT: Self = Self(48);
    const RETURN: Self = Self(63);
    const SPACE: Self = Self(64);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..)
            .zip(NAMES)
            .flat_map(|(row, names)| (0..names.len() as u8).map(move |n| Self(row * 8 + n)))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        NAMES[self.row()][usize::from(self.0 % 8)]
    }

    /// The keys to hold together to type `letter`.
    pub fn typing(letter: char) -> Option<Vec<Self>> {
        match letter {
            ' ' => Some(vec![Self::SPACE]),
            '\n' => Some(vec![Self::RETURN]),
            '\0' => None,
            _ => (PLAIN.find(letter).map(|at| vec![Self(at as u8)]))
                .or_else(|| SHIFTED.find(letter).map(|at| vec![Self::SHIFT, Self(at as u8)])),
        }
    }

    /// 0 to 8 for the keyboard's rows; 9 and 10 stand for the joysticks.
    pub fn row(self) -> usize {
        usize::from(self.0 / 8)
    }

    pub fn mask(self) -> u8 {
        1 << (self.0 % 8)
    }
}

/// What is held down.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keyboard([u8; NAMES.len()]);

impl Keyboard {
    pub fn holding(keys: &[Key]) -> Self {
        let mut held = Self::default();
        keys.iter().for_each(|key| held.0[key.row()] |= key.mask());
        held
    }

    pub fn row(&self, row: u8) -> u8 {
        !self.0[..JOYSTICK_ROW].get(usize::from(row)).unwrap_or(&0)
    }

    pub fn joysticks(&self) -> [u8; 2] {
        [self.0[JOYSTICK_ROW], self.0[JOYSTICK_ROW + 1]]
    }
}
