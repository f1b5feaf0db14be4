//! Turns a file, in any form that listings come in, into numbered lines of MSX characters.

use std::collections::BTreeMap;
use std::ops::Range;

use msxc_source::{Diagnostic, Diagnostics, FileId, Sources, Span};
use unicode_normalization::UnicodeNormalization;

use super::keyword::Keyword;
use super::{charset, tokenised};

const LARGEST_FILE: usize = 1 << 20;
const LAST_LINE_NUMBER: u32 = 65529;
const END_OF_TEXT: u8 = 0x1A;
const MOST_STRAY_LINES: usize = 10;

#[derive(Clone, Default)]
pub struct SourceLine {
    pub bytes: Vec<u8>,
    /// Where each byte is shown in the source's text, and then where the line ends.
    pub offsets: Vec<usize>,
    pub file: FileId,
    /// The characters that the MSX lacks, by the index of the byte that stands in for each.
    pub foreign: Vec<(usize, char)>,
    /// It follows a line with a higher number.
    pub out_of_order: bool,
}

impl SourceLine {
    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.file, self.offsets[bytes.start]..self.offsets[bytes.end])
    }

    fn of_msx_bytes(bytes: &[u8], shown: &mut String) -> Self {
        let mut offsets = vec![shown.len()];
        for &byte in bytes {
            shown.push(charset::show(byte));
            offsets.push(shown.len());
        }
        shown.push('\n');
        Self { bytes: bytes.to_vec(), offsets, ..Self::default() }
    }

    fn of_unicode(text: &str, shown: &mut String) -> Self {
        let mut line = Self::default();
        for character in text.nfc() {
            let bytes = charset::encode(character).unwrap_or_else(|| {
                line.foreign.push((line.bytes.len(), character));
                vec![charset::substitute(character)]
            });
            line.bytes.extend(bytes);
            line.offsets.resize(line.bytes.len(), shown.len());
            shown.push(if character.is_control() {
                charset::show(character as u8)
            } else {
                character
            });
        }
        line.offsets.push(shown.len());
        shown.push('\n');
        line
    }

    fn without_trailing_blanks(mut self) -> Self {
        let blanks = self.bytes.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        self.bytes.truncate(self.bytes.len() - blanks);
        self
    }

    /// Takes off the line number, if there is one.
    fn take_number(&mut self) -> Option<(u32, Span)> {
        let start = self.bytes.iter().take_while(|byte| b" \t\xA0".contains(byte)).count();
        let end = start + self.bytes[start..].iter().take_while(|b| b.is_ascii_digit()).count();
        let digits = self.bytes[start..end].iter().map(|digit| u32::from(digit - b'0'));
        let number =
            digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))?;
        let span = self.span(start..end);
        self.bytes.drain(..end);
        self.offsets.drain(..end);
        self.foreign.retain(|&(index, _)| index >= end);
        self.foreign.iter_mut().for_each(|(index, _)| *index -= end);
        Some((number, span))
    }

    /// Whether a line with no number can be left out without changing the program.
    fn is_harmless(&self) -> bool {
        let text = self.bytes.trim_ascii();
        matches!(text.first(), None | Some(b'\''))
            || matches!(Keyword::starting(text), Some((Keyword::Rem, _)))
            || text.eq_ignore_ascii_case(b"RUN")
    }
}

/// The program's lines by number. As when typing them in, a later line replaces an earlier one
/// of the same number, and a number alone deletes it.
pub fn read(
    name: &str,
    file: &[u8],
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<BTreeMap<u16, SourceLine>> {
    let mut shown = String::new();
    let lines = split(name, file, &mut shown).map_err(|error| diagnostics.push(error)).ok()?;
    let file = sources.add(name, shown);
    let mut numbered = BTreeMap::new();
    let mut strays = Vec::new();
    let mut previous = 0;
    for mut line in lines {
        line.file = file;
        match line.take_number() {
            Some((number @ ..=LAST_LINE_NUMBER, _)) => {
                line.out_of_order = number < std::mem::replace(&mut previous, number);
                match line.bytes.trim_ascii() {
                    [] => numbered.remove(&(number as u16)),
                    _ => numbered.insert(number as u16, line),
                };
            }
            Some((_, span)) => strays.push(
                Diagnostic::error(span, "this line number is too large")
                    .hint(format!("line numbers run from 0 to {LAST_LINE_NUMBER}")),
            ),
            None if line.is_harmless() => {}
            None => strays.push(
                Diagnostic::error(line.span(0..line.bytes.len()), "this line has no number").hint(
                    "if a web page or an editor wrapped a long line, join this to the one above",
                ),
            ),
        }
    }
    if numbered.is_empty() {
        let error = Diagnostic::error(Span::NONE, format!("{name} has no numbered BASIC line"));
        diagnostics.push(error.hint("each line starts with a number, as in: 10 PRINT \"HELLO\""));
        return None;
    }
    strays.into_iter().take(MOST_STRAY_LINES).for_each(|error| diagnostics.push(error));
    Some(numbered)
}

fn split(name: &str, file: &[u8], shown: &mut String) -> Result<Vec<SourceLine>, Diagnostic> {
    let refuse = |why: String| Diagnostic::error(Span::NONE, format!("{name} {why}"));
    if file.len() > LARGEST_FILE {
        return Err(refuse(format!("is larger than the {LARGEST_FILE} bytes a listing may have")));
    }
    if file.first() == Some(&tokenised::MARK) {
        let lines = tokenised::list(file).map_err(|offset| {
            refuse(format!(
                "starts as tokenised BASIC but is damaged or cut short at byte {offset}"
            ))
            .hint("if it is text saved as UTF-16, save it as UTF-8")
        })?;
        return Ok(lines.iter().map(|line| SourceLine::of_msx_bytes(line, shown)).collect());
    }
    let text = file.split(|&byte| byte == END_OF_TEXT).next().unwrap_or(file);
    let is_unicode = str::from_utf8(text).is_ok();
    let rows = text.split(|&byte| byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
    let lines =
        rows.flat_map(|row| row.split(|&byte| byte == b'\r')).map(|row| {
            match str::from_utf8(row) {
                Ok(row) if is_unicode => SourceLine::of_unicode(row, shown),
                _ => SourceLine::of_msx_bytes(row, shown),
            }
        });
    Ok(lines.map(SourceLine::without_trailing_blanks).collect())
}
