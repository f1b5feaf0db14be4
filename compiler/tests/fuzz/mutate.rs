//! Small random changes to a text, most of which leave it nearly right.

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 7 8 9 31 32 64 127 128 129 255 256 257 32767 32768 65535 65536 -1 -128 \
    0.5 0.001 2147483647 2147483648 99999999999999999999999 0x 0xFFFF 1.";
const ODDITIES: [&str; 20] = [
    "\n", "\r", "\t", "\"", "'", "\\", "{", "}", "(", ")", "[", "]", ";", ",", "é", "♥", "\0",
    "\u{FEFF}", "\u{2028}", "//",
];

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words, and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
        let (piece, later) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = later;
    }
    pieces
}

/// Digits, letters or signs: a piece is swapped for another of its kind.
fn kind(piece: &str) -> Option<u8> {
    match piece.chars().next()? {
        '0'..='9' => Some(0),
        letter if is_word(letter) => Some(1),
        '+' | '-' | '*' | '/' | '%' | '<' | '>' | '=' | '&' | '|' | '^' => Some(2),
        _ => None,
    }
}

fn swap_a_piece(text: &str, donor: &str, random: &mut Rng) -> Option<String> {
    let mut own = pieces(text);
    let places: Vec<_> = (0..own.len()).filter(|&at| kind(own[at]).is_some()).collect();
    let at = random.choice(places)?;
    let mut others = pieces(if kind(own[at]) == Some(0) { NUMBERS } else { donor });
    others.retain(|other| kind(other) == kind(own[at]));
    own[at] = random.choice(others)?;
    Some(own.concat())
}

fn change(text: &str, donor: &str, random: &mut Rng) -> Option<String> {
    let (mut parts, spare) = match random.u8(..10) {
        0..4 => return swap_a_piece(text, text, random),
        4 => return swap_a_piece(text, donor, random),
        5..8 => (text.split_inclusive('\n').collect(), donor.split_inclusive('\n').collect()),
        8 => (pieces(text), pieces(donor)),
        _ => (pieces(text), [&ODDITIES[..], &Vec::from_iter(NUMBERS.split(' '))].concat()),
    };
    let (at, other) = (random.choice(0..parts.len())?, random.choice(0..parts.len())?);
    match random.u8(..9) {
        0 | 1 => _ = parts.remove(at),
        2 | 3 => parts.swap(at, other),
        4 | 5 => parts.insert(at, parts[other]),
        6 | 7 => parts.insert(at, random.choice(spare)?),
        _ => parts.truncate(at),
    }
    Some(parts.concat())
}

/// One of `texts`, changed in a few places with parts of itself and of another.
pub fn mutant(texts: &[impl AsRef<str>], random: &mut Rng) -> String {
    let [text, donor] = [(); 2].map(|()| texts[random.usize(..texts.len())].as_ref());
    let changes = 1 + random.u8(1..).trailing_zeros();
    (0..changes).fold(text.to_owned(), |text, _| change(&text, donor, random).unwrap_or(text))
}
