//! Messages, for people or as JSON. Results go to standard output and diagnostics to standard
//! error; as JSON, both go to standard output.

use std::io::Write;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use msxc_source::{Diagnostic, Severity, Sources, Span, render};
use serde_json::{Value, json};

use super::arguments::MessageFormat;

/// A file that is no source at all must not flood the terminal. Colour takes many characters.
const MOST_SHOWN: usize = 100;
const LONGEST_LINE: usize = 8000;

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ends with status 1. It is empty if that has been said already.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(Span::NONE, message).into()
    }

    pub fn with_hint(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Diagnostic::error(Span::NONE, message).hint(hint).into()
    }

    /// The first error, on one line, with its place.
    pub fn headline(&self) -> String {
        let error = self.diagnostics.iter().find(|each| each.severity == Severity::Error);
        error.map_or_else(String::new, |Diagnostic { span, message, .. }| {
            match self.sources.get(span.file).filter(|_| *span != Span::NONE) {
                Some(source) => {
                    format!("{}:{}: {message}", source.name, source.position(span.start).line)
                }
                None => message.clone(),
            }
        })
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], sources: Sources::default() }
    }
}

pub struct Terminal {
    json: bool,
}

impl Terminal {
    pub fn new(format: MessageFormat) -> Self {
        Self { json: format == MessageFormat::Json }
    }

    /// A reader that has gone away, such as `head`, is no reason to stop.
    pub fn print(&self, text: &str) {
        _ = anstream::stdout().write_all(text.as_bytes());
    }

    /// One result, in both of its forms.
    pub fn say(&self, text: &str, data: Value) {
        self.print(&if self.json { format!("{data}\n") } else { format!("{}\n", text.trim_end()) });
    }

    pub fn wrote(&self, path: &std::path::Path) {
        let path = path.display().to_string();
        self.say(&format!("Wrote {path}"), json!({ "type": "wrote", "file": path }));
    }

    pub fn warn(&self, message: &str, hint: &str) {
        self.diagnostics(
            &[Diagnostic::warning(Span::NONE, message).hint(hint)],
            &Sources::default(),
        );
    }

    /// For what went wrong in a play that carries on regardless.
    pub fn as_warnings(&self, mut diagnostics: Vec<Diagnostic>, sources: &Sources) {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        self.diagnostics(&diagnostics, sources);
    }

    pub fn failure(&self, failure: &Failure) {
        self.diagnostics(&failure.diagnostics, &failure.sources);
    }

    pub fn diagnostics(&self, diagnostics: &[Diagnostic], sources: &Sources) {
        if self.json {
            return diagnostics
                .iter()
                .for_each(|each| self.say("", diagnostic_json(each, sources)));
        }
        let coloured = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
        let mut shown = diagnostics.to_vec();
        if shown.len() > MOST_SHOWN {
            shown.sort_by_key(|each| each.severity != Severity::Error);
        }
        let rest = shown.split_off(shown.len().min(MOST_SHOWN));
        let mut text = String::new();
        for line in render(&shown, sources, coloured).lines() {
            text.extend(line.chars().take(LONGEST_LINE).chain(['\n']));
        }
        if !rest.is_empty() {
            text += &format!("... and {} more\n", rest.len());
        }
        _ = anstream::stderr().write_all(text.as_bytes());
    }

    /// A bar of so many parts, or else a spinner. It shows only on a terminal, until it is dropped.
    pub fn progress(&self, doing: &str, parts: Option<usize>) -> ProgressBar {
        if self.json {
            return ProgressBar::hidden();
        }
        let template =
            if parts.is_some() { "{msg} [{bar:30}] {pos}/{len}" } else { "{msg} {spinner}" };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::new(parts.unwrap_or(0) as u64)
            .with_style(style.progress_chars("=> "))
            .with_message(doing.to_owned())
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }
}

#[derive(Clone, Copy)]
pub enum Verdict {
    Passed,
    Skipped,
    Failed,
}

impl Terminal {
    /// A line of a list of results. Its colour is dropped on the way out where it is not wanted.
    pub fn verdict(&self, verdict: Verdict, title: &str, mut data: Value) {
        let (result, word, colour) = match verdict {
            Verdict::Passed => ("passed", "ok  ", AnsiColor::Green),
            Verdict::Skipped => ("skipped", "skip", AnsiColor::Yellow),
            Verdict::Failed => ("failed", "FAIL", AnsiColor::Red),
        };
        data["result"] = result.into();
        let style = colour.on_default();
        self.say(&format!("{style}{word}{style:#}  {title}"), data);
    }
}

fn diagnostic_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let place = |span: Span| {
        let source = sources.get(span.file).filter(|_| span != Span::NONE)?;
        let (start, end) = (source.position(span.start), source.position(span.end));
        Some(json!({
            "file": source.name,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
        }))
    };
    let labels = diagnostic
        .labels
        .iter()
        .map(|(span, words)| json!({ "place": place(*span), "message": words }));
    json!({
        "type": "diagnostic",
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "message": diagnostic.message,
        "place": place(diagnostic.span),
        "labels": labels.collect::<Vec<_>>(),
        "hint": diagnostic.hint,
        "rendered": render(std::slice::from_ref(diagnostic), sources, false),
    })
}
