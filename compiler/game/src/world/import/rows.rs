//! Art that is written as rows of characters.

use msxc_assets::{Colour, Picture};
use msxc_source::{Diagnostic, Span};

use super::options::colour;
use super::{Imported, error};
use msxc_syntax::ast::{self, ItemKind, Name};

/// The frames side by side, and where each pixel is written.
pub struct Drawing {
    pub sheet: Picture,
    pub frame_width: usize,
    pub spans: Vec<Vec<Span>>,
}

pub fn rows(declared: &ast::Art) -> Vec<&Name> {
    let rows = declared.body.iter().filter_map(|item| match &item.kind {
        ItemKind::Row(row) => Some(row),
        _ => None,
    });
    rows.collect()
}

/// Where the `length` bytes at `offset` of `whole` are written.
pub fn within(whole: Span, offset: usize, length: usize) -> Span {
    let start = whole.start as usize + offset;
    Span::new(whole.file, start..start + length)
}

pub fn characters(text: &str, span: Span) -> impl Iterator<Item = (char, Span)> {
    text.char_indices()
        .map(move |(at, character)| (character, within(span, at, character.len_utf8())))
}

fn words(row: &Name) -> Vec<(&str, Span)> {
    let offset = |word: &str| word.as_ptr().addr() - row.text.as_ptr().addr();
    row.text
        .split_whitespace()
        .map(|word| (word, within(row.span, offset(word), word.len())))
        .collect()
}

/// The ink and the paper that a row ends with.
fn own_colours(
    words: &[(&str, Span)],
    (ink, paper): (Colour, Colour),
) -> Imported<(Colour, Colour)> {
    let named = |&(word, span): &(&str, Span)| colour(word, span);
    match words {
        [] => Ok((ink, paper)),
        [own] => Ok((named(own)?, paper)),
        [("on", _), own] => Ok((ink, named(own)?)),
        [own_ink, ("on", _), own_paper] => Ok((named(own_ink)?, named(own_paper)?)),
        [(_, first), .., (_, last)] => Err(error(
            first.to(*last),
            "these are not a row's colours",
            "write `white`, `white on red` or `on red`",
        )),
    }
}

pub fn uneven(row: Span, first: Span, found: String, wanted: String) -> Box<Diagnostic> {
    let fault = error(row, format!("this row has {found}"), "make all the rows alike");
    fault.label(first, format!("the first has {wanted}")).into()
}

pub fn draw(
    rows: &[&Name],
    legend: &[&(Name, Name)],
    colours: (Colour, Colour),
) -> Imported<Drawing> {
    let in_legend = |character| legend.iter().find(|(key, _)| key.text.starts_with(character));
    let is_pixels = |word: &str| {
        word.chars().any(|c| "#.".contains(c)) || word.chars().all(|c| in_legend(c).is_some())
    };
    let (mut pixels, mut spans, mut shape) = (Vec::new(), Vec::new(), None);
    for row in rows {
        let words = words(row);
        let is_frame = |(word, _): &&(&str, Span)| {
            is_pixels(word) && *word != "on" && Colour::named(word).is_none()
        };
        let (frames, rest) =
            words.split_at(words.iter().take_while(is_frame).count().max(1).min(words.len()));
        let (ink, paper) = own_colours(rest, colours)?;
        let mut line = Vec::new();
        for &(frame, span) in frames {
            let width = frame.chars().count();
            let (count, wanted, first) = *shape.get_or_insert((frames.len(), width, span));
            if width != wanted {
                return Err(uneven(span, first, format!("{width} pixels"), wanted.to_string()));
            } else if frames.len() != count {
                return Err(uneven(
                    row.span,
                    first,
                    "another number of frames".into(),
                    count.to_string(),
                ));
            }
            line.extend(characters(frame, span));
        }
        let pixel = |&(character, span): &(char, Span)| match (character, in_legend(character)) {
            (_, Some((_, name)))
                if Colour::named(&name.text).is_some() || !"#.".contains(character) =>
            {
                colour(&name.text, name.span)
            }
            ('#', _) => Ok(ink),
            ('.', _) => Ok(paper),
            _ => {
                let hint = format!(
                    "`#` is the ink and `.` the paper; give others a colour with `legend '{character}' red`"
                );
                Err(error(span, format!("`{character}` has no colour"), hint))
            }
        };
        pixels.push(line.iter().map(pixel).collect::<Imported<Vec<_>>>()?);
        spans.push(line.into_iter().map(|(_, span)| span).collect());
    }
    let (count, frame_width, _) = shape.unwrap_or_default();
    let sheet = Picture::from_fn(count * frame_width, rows.len(), |x, y| pixels[y][x]);
    Ok(Drawing { sheet, frame_width, spans })
}
