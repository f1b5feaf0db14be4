//! The words, numbers and texts after a declaration's name, taken in any order.

use std::ops::RangeInclusive;

use msxc_assets::Colour;
use msxc_source::Span;

use super::{Imported, error, guess};
use msxc_syntax::ast::{Expr, ExprKind};

pub struct Options<'o> {
    /// `None` once taken.
    left: Vec<Option<&'o Expr>>,
    /// The words that could have stood here.
    asked: Vec<&'static str>,
}

pub fn colour(word: &str, span: Span) -> Imported<Colour> {
    Colour::named(word).ok_or_else(|| {
        let all = format!("the colours are {}", Colour::NAMES.join(", "));
        error(span, format!("`{word}` is not a colour"), guess(word, Colour::NAMES, &all))
    })
}

impl<'o> Options<'o> {
    pub fn new(options: &'o [Expr]) -> Self {
        Self { left: options.iter().map(Some).collect(), asked: Vec::new() }
    }

    /// Takes `word`, and tells where it stood.
    fn take(&mut self, word: &'static str) -> Option<(usize, Span)> {
        self.asked.push(word);
        let at =
            self.left.iter().position(|option| option.and_then(Expr::as_name) == Some(word))?;
        Some((at, self.left[at].take()?.span))
    }

    pub fn flag(&mut self, word: &'static str) -> bool {
        self.take(word).is_some()
    }

    /// All the whole numbers that follow `word`.
    pub fn list(&mut self, word: &'static str) -> Option<(Vec<usize>, Span)> {
        let (at, mut span) = self.take(word)?;
        let mut numbers = Vec::new();
        for option in &mut self.left[at + 1..] {
            let Some(Expr { kind: ExprKind::Integer(number), span: last }) = *option else { break };
            numbers.push(*number as usize);
            (*option, span) = (None, span.to(*last));
        }
        Some((numbers, span))
    }

    pub fn numbers<const COUNT: usize>(
        &mut self,
        word: &'static str,
        limits: RangeInclusive<usize>,
    ) -> Imported<Option<([usize; COUNT], Span)>> {
        let Some((numbers, span)) = self.list(word) else { return Ok(None) };
        match <[usize; COUNT]>::try_from(numbers) {
            Ok(numbers) if numbers.iter().all(|number| limits.contains(number)) => {
                Ok(Some((numbers, span)))
            }
            _ => {
                let wanted = if COUNT == 1 { "a whole number" } else { "two whole numbers" };
                let message =
                    format!("`{word}` needs {wanted} from {} to {}", limits.start(), limits.end());
                Err(error(
                    span,
                    message,
                    "write the digits themselves: a constant's name will not do here",
                ))
            }
        }
    }

    pub fn number(
        &mut self,
        word: &'static str,
        limits: RangeInclusive<usize>,
    ) -> Imported<Option<usize>> {
        Ok(self.numbers(word, limits)?.map(|([number], _)| number))
    }

    fn after(
        &mut self,
        word: &'static str,
        wanted: &str,
        example: &str,
        read: fn(&Expr) -> Option<&str>,
    ) -> Imported<Option<(&'o str, Span)>> {
        let Some((at, span)) = self.take(word) else { return Ok(None) };
        let next = self.left.get_mut(at + 1).and_then(Option::take);
        match next.and_then(|next| Some((read(next)?, next.span))) {
            None => Err(error(
                span,
                format!("`{word}` needs {wanted} after it"),
                format!("such as `{word} {example}`"),
            )),
            found => Ok(found),
        }
    }

    pub fn text(&mut self, word: &'static str, example: &str) -> Imported<Option<(&'o str, Span)>> {
        self.after(word, "a text in quotes", &format!("{example:?}"), Expr::as_text)
    }

    pub fn name(&mut self, word: &'static str, example: &str) -> Imported<Option<(&'o str, Span)>> {
        self.after(word, "a name", example, Expr::as_name)
    }

    /// The first that `read` makes something of.
    pub fn first<T>(&mut self, read: impl Fn(&'o Expr) -> Option<T>) -> Option<T> {
        self.left.iter_mut().find_map(|option| read((*option)?).inspect(|_| *option = None))
    }

    /// The ink and the paper.
    pub fn colours(&mut self) -> Imported<(Option<Colour>, Option<Colour>)> {
        let paper =
            self.name("on", "dark_blue")?.map(|(word, span)| colour(word, span)).transpose()?;
        self.asked.extend(Colour::NAMES);
        Ok((self.first(|option| Colour::named(option.as_name()?)), paper))
    }

    /// The words that mean nothing else.
    pub fn words(&mut self) -> Vec<String> {
        let asked = self.asked.clone();
        let word =
            |option: &Expr| option.as_name().filter(|word| !asked.contains(word)).map(String::from);
        std::iter::from_fn(|| self.first(word)).collect()
    }

    pub fn finish(self) -> Imported<()> {
        let Some(stray) = self.left.into_iter().flatten().next() else { return Ok(()) };
        let words: Vec<_> =
            self.asked.iter().copied().filter(|word| Colour::named(word).is_none()).collect();
        let hint = format!("this declaration takes `{}`", words.join("`, `"));
        Err(match stray.as_name() {
            Some(word) if self.asked.contains(&word) => error(
                stray.span,
                format!("`{word}` is one too many"),
                "say each thing once; the paper's colour comes after `on`",
            ),
            Some(word) => error(
                stray.span,
                format!("`{word}` means nothing here"),
                guess(word, self.asked, &hint),
            ),
            None => error(stray.span, "this means nothing here", hint),
        })
    }
}
