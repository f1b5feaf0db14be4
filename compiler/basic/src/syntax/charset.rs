//! The international MSX character set.

use unicode_normalization::UnicodeNormalization;

/// Comes before a letter from `@` on, which then stands for one of [`GRAPHIC`].
const GRAPHIC_PREFIX: u8 = 1;
const GRAPHIC: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼⟊┴┬┤├┼│─┌┐└┘╳╱╲🮯";
const UPPER_HALF: &str = concat!(
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ",
    "áíóúñÑªº¿⌐¬½¼¡«»ÃãĨĩÕõŨũĲĳ¾∽◇‰¶§",
    "▂▚▆🮂▬🮅▎▞▊🮇🮊🮙🮘🭭🭯🭬🭮🮚🮛▘▗▝▖🮖Δ‡ω█▄▌▐▀",
    "αßΓπΣσµτΦΘΩδ∞∅∈∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■",
);

/// One character that shows `byte` in a message.
pub fn show(byte: u8) -> char {
    match byte {
        b'\t' | b' '..=b'~' => byte.into(),
        128.. => UPPER_HALF.chars().nth(usize::from(byte) - 128).unwrap_or('▯'),
        _ => '▯',
    }
}

/// The bytes of a character, reading typographer's spaces, quotes and dashes as the plain ones.
pub fn encode(character: char) -> Option<Vec<u8>> {
    let index = |table: &str| table.chars().position(|known| known == character).map(|i| i as u8);
    match character {
        '\0'..='\x7f' => Some(vec![character as u8]),
        '“' | '”' | '„' | '″' => Some(vec![b'"']),
        '‘' | '’' | '′' => Some(vec![b'\'']),
        '–' | '—' | '−' | '‑' => Some(vec![b'-']),
        '…' => Some(b"...".to_vec()),
        '\u{feff}' | '\u{200b}' | '\u{ad}' => Some(Vec::new()),
        _ if character.is_whitespace() => Some(vec![b' ']),
        _ => index(UPPER_HALF)
            .map(|index| vec![128 + index])
            .or_else(|| index(GRAPHIC).map(|index| vec![GRAPHIC_PREFIX, b'@' + index])),
    }
}

/// What is printed in place of a character that the MSX lacks.
pub fn substitute(character: char) -> u8 {
    character.nfd().next().filter(char::is_ascii_alphabetic).map_or(b'?', |letter| letter as u8)
}
