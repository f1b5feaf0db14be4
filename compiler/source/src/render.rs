//! Diagnostics as a terminal shows them.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use crate::{Diagnostic, Severity, Sources, Span};

pub fn render(diagnostics: &[Diagnostic], sources: &Sources, coloured: bool) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let mut cache =
        ariadne::sources(sources.iter().map(|(_, source)| (source.name.clone(), &source.text)));
    let config = Config::default().with_color(coloured).with_index_type(IndexType::Byte);
    let mut shown = Vec::new();
    for diagnostic in diagnostics {
        let (kind, word, colour) = match diagnostic.severity {
            Severity::Error => (ReportKind::Error, "Error", Color::Red),
            Severity::Warning => (ReportKind::Warning, "Warning", Color::Yellow),
        };
        if diagnostic.span == Span::NONE {
            shown.extend(format!("{word}: {}\n", diagnostic.message).bytes());
            shown.extend(diagnostic.hint.iter().flat_map(|h| format!("Help: {h}\n").into_bytes()));
            continue;
        }
        let place = |span: Span| (sources[span.file].name.clone(), span.range());
        let mut report = Report::build(kind, place(diagnostic.span))
            .with_config(config)
            .with_message(&diagnostic.message);
        if diagnostic.labels.iter().all(|(span, _)| *span != diagnostic.span) {
            report.add_label(
                Label::new(place(diagnostic.span)).with_message("here").with_color(colour),
            );
        }
        for (span, words) in &diagnostic.labels {
            let colour = if *span == diagnostic.span { colour } else { Color::Blue };
            report.add_label(Label::new(place(*span)).with_message(words).with_color(colour));
        }
        if let Some(hint) = &diagnostic.hint {
            report.set_help(hint);
        }
        report.finish().write(&mut cache, &mut shown).expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&shown).into_owned()
}
