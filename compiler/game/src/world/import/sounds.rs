//! Music and effects.

use msxc_source::{Diagnostic, Span};

use super::options::Options;
use super::{Imported, Importer, error, rows};
use crate::program::Family;
use crate::value::Value;
use msxc_syntax::ast::{Expr, SoundDeclaration};

/// Where some bytes of a voice are written, among the texts that make it up.
fn locate(texts: &[Expr], mut bytes: std::ops::Range<usize>) -> Option<Span> {
    for text in texts {
        let length = text.as_text()?.len();
        if bytes.start < length {
            return Some(rows::within(
                text.span,
                1 + bytes.start,
                bytes.end.min(length) - bytes.start,
            ));
        }
        bytes = bytes.start - length..bytes.end - length;
    }
    texts.last().map(|text| text.span)
}

impl Importer<'_, '_> {
    pub(super) fn sound(&mut self, declared: &SoundDeclaration) -> Imported<Value> {
        let name = &declared.name;
        let mut options = Options::new(&declared.options);
        let file = options.text("from", "theme.pt3")?;
        let effect = options.number("effect", 0..=255)?.unwrap_or(0);
        let once = declared.music && options.flag("once");
        let priority = if declared.music { None } else { options.number("priority", 0..=255)? };
        options.finish()?;
        let sound = match (file, declared.voices.as_slice()) {
            (Some((path, _)), []) => msxc_music::load(self.world.files, path, effect),
            (None, voices @ [_, ..]) => {
                let plain = |text: &Expr| {
                    let hint = "a voice is MML between quotes, without `{...}`";
                    text.as_text()
                        .map(String::from)
                        .ok_or_else(|| error(text.span, "this is not a plain text", hint))
                };
                let voices = voices.iter().map(|texts| texts.iter().map(plain).collect());
                msxc_music::mml(&voices.collect::<Imported<Vec<String>>>()?)
            }
            _ => {
                let hint = "give it either MML, as in `{ \"L8 CEG\" }`, or `from \"FILE\"`";
                return Err(error(
                    name.span,
                    format!("`{}` needs one source of sound", name.text),
                    hint,
                ));
            }
        };
        let encoded = sound.and_then(|sound| match declared.music {
            true => sound.music(!once),
            false => sound.effect(priority.unwrap_or(1) as u8),
        });
        let bytes = encoded.map_err(|fault| {
            let place =
                fault.place.and_then(|(voice, bytes)| locate(declared.voices.get(voice)?, bytes));
            let span = place.or(file.map(|(_, span)| span)).unwrap_or(name.span);
            Diagnostic { hint: fault.hint, ..Diagnostic::error(span, fault.message) }
        })?;
        self.world.sounds.push((name.text.clone(), bytes.into()));
        Ok(Value::symbol(Family::Sound, self.world.sounds.len() - 1))
    }
}
