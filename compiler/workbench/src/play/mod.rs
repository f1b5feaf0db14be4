//! Plays one test of a script.

mod observe;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use msxc_emu::{Key, Picture};
use msxc_source::{Diagnostic, Span};

use crate::ear::Ear;
use crate::script::{Action, Allowance, Duration, Expr, Script, Step, Test, Wait};
use crate::{Console, Session, picture};
use observe::Observer;
use value::Value;

const TAP_FRAMES: u64 = 4;
const DEFAULT_PATIENCE: u64 = 60 * 60;
const MAX_FRAMES: u64 = 2 * 60 * 60 * 60;
const MAX_STEPS: u64 = 10_000_000;

/// Where the pictures that `snapshot` compares are kept.
pub trait Album {
    /// What the screen ought to be. `None` passes the step; an error says why there is no picture.
    fn expected(&mut self, name: &str, actual: &Picture) -> Result<Option<Picture>, String>;
}

/// For plays whose pictures are not being judged.
pub struct NoSnapshots;

impl Album for NoSnapshots {
    fn expected(&mut self, _name: &str, _actual: &Picture) -> Result<Option<Picture>, String> {
        Ok(None)
    }
}

pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    /// A PNG of the screen, or of a snapshot beside the screen and their difference.
    pub picture: Vec<u8>,
}

type Played<T = ()> = Result<T, Vec<Diagnostic>>;

pub fn play<C: Console>(
    script: &Script,
    test: &Test,
    session: &mut Session<C>,
    album: &mut dyn Album,
) -> Result<(), Failure> {
    let mut player = Player {
        session,
        album,
        held: BTreeSet::new(),
        remembered: BTreeMap::new(),
        allowed: Vec::new(),
        steps: 0,
        mismatched: None,
    };
    player.session.advance();
    // What went wrong at the start waits for the `allow` lines that open the test.
    let played = (player.steps(&script.opening))
        .and_then(|()| player.steps(&test.steps))
        .and_then(|()| player.check(test.span));
    played.map_err(|diagnostics| {
        let actual = player.session.console.video().picture();
        let picture = match &player.mismatched {
            Some(expected) => picture::comparison(expected, &actual),
            None => picture::png(&actual.0, msxc_emu::WIDTH, 2),
        };
        Failure { diagnostics, picture }
    })
}

struct Player<'a, 'p, C> {
    session: &'a mut Session<'p, C>,
    album: &'a mut dyn Album,
    held: BTreeSet<Key>,
    remembered: BTreeMap<String, Value>,
    allowed: Vec<Allowance>,
    steps: u64,
    /// The snapshot that the screen failed to match.
    mismatched: Option<Picture>,
}

fn fail<T>(diagnostic: Diagnostic) -> Played<T> {
    Err(vec![diagnostic])
}

impl<C: Console> Player<'_, '_, C> {
    fn steps(&mut self, steps: &[Step]) -> Played {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, &Step { ref action, span }: &Step) -> Played {
        if !matches!(action, Action::Allow(_)) {
            self.check(span)?;
        }
        match action {
            Action::Hold(keys, None) => self.press(keys, true),
            Action::Hold(keys, Some(wait)) => {
                self.press(keys, true);
                self.wait(wait, span)?;
                self.press(keys, false);
            }
            Action::Release(keys) if keys.is_empty() => {
                self.press(&Vec::from_iter(self.held.clone()), false)
            }
            Action::Release(keys) => self.press(keys, false),
            Action::Tap(taps) => {
                for (keys, down) in taps.iter().flat_map(|keys| [(keys, true), (keys, false)]) {
                    self.press(keys, down);
                    (0..TAP_FRAMES).try_for_each(|_| self.advance(span))?;
                }
            }
            Action::Wait(wait) => self.wait(wait, span)?,
            Action::Expect(condition, time) => self.expect(condition, time.as_ref(), span)?,
            Action::Snapshot(name) => self.snapshot(name, span)?,
            Action::Listen => self.session.ear = Ear::default(),
            Action::Let(name, value) => {
                let value = self.observer().value(value).or_else(fail)?;
                self.remembered.insert(name.clone(), value);
            }
            Action::Repeat(count, body) => {
                for _ in 0..self.count(count, 1.0)? {
                    self.check(span)?;
                    self.steps(body)?;
                }
            }
            Action::RepeatUntil(condition, limit, body) => {
                self.until(condition, limit.as_ref(), span, |player| {
                    let before = player.session.frames();
                    player.steps(body)?;
                    // Nothing could change if a round took no time.
                    if player.session.frames() == before { player.advance(span) } else { Ok(()) }
                })?;
            }
            Action::If(condition, then, otherwise) => {
                let holds = self.observer().truth(condition).or_else(fail)?;
                self.steps(if holds { then } else { otherwise })?;
            }
            Action::Allow(allowance) => self.allowed.push(*allowance),
        }
        Ok(())
    }

    fn observer(&self) -> Observer<'_> {
        Observer::new(self.session, &self.remembered)
    }

    fn press(&mut self, keys: &[Key], down: bool) {
        self.held.retain(|key| !keys.contains(key));
        self.held.extend(keys.iter().filter(|_| down));
        self.session.console.hold(&Vec::from_iter(self.held.iter().copied()));
    }

    fn advance(&mut self, span: Span) -> Played {
        self.session.advance();
        self.check(span)
    }

    /// Fails on the session's problems, and past the limits.
    fn check(&mut self, span: Span) -> Played {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.session.frames() > MAX_FRAMES {
            return fail(too_long(span));
        }
        let mut problems = self.session.take_problems();
        problems
            .retain(|problem| problem.allowance.is_none_or(|kind| !self.allowed.contains(&kind)));
        let Some(problem) = problems.into_iter().next() else { return Ok(()) };
        let when =
            format!("while playing this, in frame {}", self.session.frames().saturating_sub(1));
        let mut diagnostic = problem.diagnostic.label(span, when);
        if diagnostic.span == Span::NONE {
            diagnostic.span = span;
        }
        fail(diagnostic)
    }

    fn count(&self, amount: &Expr, unit: f64) -> Played<u64> {
        let count = (self.observer().number(amount).or_else(fail)? * unit).round();
        if count < 0.0 {
            return fail(Diagnostic::error(
                amount.span,
                format!("this is {count}, and cannot be negative"),
            ));
        }
        Ok(count as u64)
    }

    fn frames(&self, duration: &Duration) -> Played<u64> {
        let frames = self.count(&duration.amount, if duration.in_seconds { 60.0 } else { 1.0 })?;
        if frames > MAX_FRAMES { fail(too_long(duration.amount.span)) } else { Ok(frames) }
    }

    fn wait(&mut self, wait: &Wait, span: Span) -> Played {
        match wait {
            Wait::For(duration) => (0..self.frames(duration)?).try_for_each(|_| self.advance(span)),
            Wait::Until(condition, limit) => {
                self.until(condition, limit.as_ref(), span, |player| player.advance(span))
            }
        }
    }

    fn until(
        &mut self,
        condition: &Expr,
        limit: Option<&Duration>,
        span: Span,
        mut meanwhile: impl FnMut(&mut Self) -> Played,
    ) -> Played {
        let patience = limit.map_or(Ok(DEFAULT_PATIENCE), |limit| self.frames(limit))?;
        let deadline = self.session.frames() + patience;
        while !self.observer().truth(condition).or_else(fail)? {
            if self.session.frames() >= deadline {
                return fail(
                    self.explain(
                        condition,
                        format!("this did not happen within {patience} frames"),
                    ),
                );
            }
            self.check(span)?;
            meanwhile(self)?;
        }
        Ok(())
    }

    fn expect(&mut self, condition: &Expr, time: Option<&Duration>, span: Span) -> Played {
        for frame in 0..=time.map_or(Ok(0), |time| self.frames(time))? {
            if frame > 0 {
                self.advance(span)?;
            }
            let mut observer = self.observer();
            let holds = observer.truth(condition).or_else(fail)?;
            let is_excused = observer.looked_at_screen && self.session.screen_is_stale();
            if !holds && !is_excused {
                let now = self.session.frames() - 1;
                return fail(self.explain(condition, format!("this is not so in frame {now}")));
            }
        }
        Ok(())
    }

    fn explain(&self, condition: &Expr, message: String) -> Diagnostic {
        let labels = self.observer().evidence(condition);
        Diagnostic { labels, ..Diagnostic::error(condition.span, message) }
    }

    fn snapshot(&mut self, name: &str, span: Span) -> Played {
        if self.session.screen_is_stale() {
            return Ok(());
        }
        let hint = "if the screen is as it should be, run `msxc test --update`";
        let actual = self.session.console.video().picture();
        let expected = self.album.expected(name, &actual);
        let expected = expected.or_else(|why| fail(Diagnostic::error(span, why).hint(hint)))?;
        let Some(expected) = expected.filter(|expected| *expected != actual) else { return Ok(()) };
        let count = expected.0.iter().zip(&actual.0).filter(|(a, b)| a != b).count();
        self.mismatched = Some(expected);
        fail(
            Diagnostic::error(
                span,
                format!("the screen differs from its snapshot in {count} pixels"),
            )
            .hint(hint),
        )
    }
}

fn too_long(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this test is too long")
        .hint("a test plays up to two hours and ten million steps")
}
