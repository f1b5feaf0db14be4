//! The game font, drawn in `font.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::tiles::bits;

/// Each accent with the letters that take it, and what they become.
const ACCENTED: [(char, &str, &str); 6] = [
    ('´', "AEIOUYaeiouy", "ÁÉÍÓÚÝáéíóúý"),
    ('ˋ', "AEIOUaeiou", "ÀÈÌÒÙàèìòù"),
    ('ˆ', "AEIOUaeiou", "ÂÊÎÔÛâêîôû"),
    ('˜', "ANOano", "ÃÑÕãñõ"),
    ('¨', "AEIOUYaeiouy", "ÄËÏÖÜŸäëïöüÿ"),
    ('˚', "Aa", "Åå"),
];

/// Letters and the shorter forms that leave two rows free for an accent.
const SHORT_FORMS: (&str, &str) = ("AEINOUYi", "ᴀᴇɪɴᴏᴜʏı");

const LOOKALIKES: (&str, &str) = ("‘’“”–—\u{a0}", "''\"\"-- ");

static GLYPHS: LazyLock<HashMap<char, [u8; 8]>> = LazyLock::new(|| {
    let mut glyphs = HashMap::from([(' ', [0; 8])]);
    let lines: Vec<&str> = include_str!("font.txt").lines().filter(|l| !l.is_empty()).collect();
    for strip in lines.chunks(9) {
        for (column, character) in strip[0].chars().step_by(9).enumerate() {
            let row = |y: usize| bits(|x| strip[y + 1].as_bytes()[column * 9 + x] == b'#');
            glyphs.insert(character, std::array::from_fn(row));
        }
    }
    let short: HashMap<char, char> = SHORT_FORMS.0.chars().zip(SHORT_FORMS.1.chars()).collect();
    for (accent, letters, accented) in ACCENTED {
        for (letter, accented) in letters.chars().zip(accented.chars()) {
            let (body, accent) = (glyphs[short.get(&letter).unwrap_or(&letter)], glyphs[&accent]);
            glyphs.insert(accented, std::array::from_fn(|y| body[y] | accent[y]));
        }
    }
    for (character, like) in LOOKALIKES.0.chars().zip(LOOKALIKES.1.chars()) {
        glyphs.insert(character, glyphs[&like]);
    }
    glyphs
});

/// The pattern of `character`, top row first, if the font has it.
pub fn glyph(character: char) -> Option<[u8; 8]> {
    GLYPHS.get(&character).copied()
}
