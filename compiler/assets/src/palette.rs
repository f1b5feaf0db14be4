//! The sixteen colours of the TMS9918.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(u8);

/// Colours 1 to 15 as paint programs have them: two renderings of the TMS9918, then the V9938's
/// defaults. Art made with any of them must come back as the indices its author chose.
const RENDERINGS: [[u32; 15]; 3] = [
    [
        0x000000, 0x21C842, 0x5EDC78, 0x5455ED, 0x7D76FC, 0xD4524D, 0x42EBF5, 0xFC5554, 0xFF7978,
        0xD4C154, 0xE6CE80, 0x21B03B, 0xC95BBA, 0xCCCCCC, 0xFFFFFF,
    ],
    [
        0x010101, 0x3EB849, 0x74D07D, 0x5955E0, 0x8076F1, 0xB95E51, 0x65DBEF, 0xDB6559, 0xFF897D,
        0xCCC35E, 0xDED087, 0x3AA241, 0xB766B5, 0xCCCCCC, 0xFFFFFF,
    ],
    [
        0x000000, 0x24DB24, 0x6DFF6D, 0x2424FF, 0x496DFF, 0xB62424, 0x49DBFF, 0xFF2424, 0xFF6D6D,
        0xDBDB24, 0xDBDB92, 0x249224, 0xDB49B6, 0xB6B6B6, 0xFFFFFF,
    ],
];

impl Colour {
    pub const TRANSPARENT: Self = Self(0);
    pub const BLACK: Self = Self(1);
    pub const WHITE: Self = Self(15);

    /// In the order of their indices.
    pub const NAMES: [&str; 16] = [
        "transparent",
        "black",
        "green",
        "light_green",
        "dark_blue",
        "blue",
        "dark_red",
        "cyan",
        "red",
        "light_red",
        "dark_yellow",
        "yellow",
        "dark_green",
        "magenta",
        "gray",
        "white",
    ];

    /// The colour in the low four bits of `index`.
    pub const fn new(index: u8) -> Self {
        Self(index & 15)
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = match name {
            "grey" => "gray",
            "light_blue" => "blue",
            "light_yellow" => "yellow",
            "purple" => "magenta",
            other => other,
        };
        Self::NAMES.iter().position(|&known| known == name).map(|index| Self(index as u8))
    }

    pub const fn index(self) -> u8 {
        self.0
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }

    /// Transparent looks black.
    pub fn rgb(self) -> [u8; 3] {
        channels(RENDERINGS[0][usize::from(self.0.saturating_sub(1))])
    }

    /// The opaque colour that looks most like `rgb`.
    pub fn nearest(rgb: [u8; 3]) -> Self {
        let distance = |other: u32| -> u32 {
            let gaps = rgb.into_iter().zip(channels(other)).map(|(a, b)| u32::from(a.abs_diff(b)));
            gaps.zip([3, 4, 2]).map(|(gap, weight)| gap * gap * weight).sum()
        };
        let candidates = RENDERINGS.into_iter().flat_map(|rendering| (1..).zip(rendering));
        candidates.min_by_key(|&(_, rgb)| distance(rgb)).map_or(Self::BLACK, |(at, _)| Self(at))
    }
}

fn channels(rgb: u32) -> [u8; 3] {
    let [_, red, green, blue] = rgb.to_be_bytes();
    [red, green, blue]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rendering_matches_back_to_its_index() {
        for (index, rgb) in RENDERINGS.into_iter().flat_map(|rendering| (1..).zip(rendering)) {
            assert_eq!(Colour::nearest(channels(rgb)), Colour(index));
        }
    }

    #[test]
    fn pure_colours_get_their_usual_names() {
        let name = |rgb| Colour::nearest(channels(rgb)).name();
        assert_eq!(
            [0xFF0000, 0x00FF00, 0x0000FF, 0xFF00FF, 0x00FFFF, 0x101010].map(name),
            ["red", "green", "dark_blue", "magenta", "cyan", "black"]
        );
    }
}
