//! How fast a listing plays.

use msxc_source::{Diagnostic, Diagnostics};

use crate::syntax::Line;
use crate::syntax::ast::Statement;

/// Against the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    Interpreter = 1,
    Double = 2,
    Quadruple = 4,
    /// No clock is kept.
    Max = 0,
}

impl Speed {
    pub const NAMES: [(&str, Self); 4] =
        [("1", Self::Interpreter), ("2", Self::Double), ("4", Self::Quadruple), ("max", Self::Max)];

    /// What the last remark of the form `'msxc: speed 2` asks for.
    pub(crate) fn in_remarks(lines: &[Line], diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut asked = None;
        for part in lines.iter().flat_map(|line| &line.parts) {
            let Statement::Remark(text) = &part.statement else { continue };
            let text = text.escape_ascii().to_string().to_ascii_lowercase().replace(' ', "");
            let Some(setting) = text.strip_prefix("msxc:") else { continue };
            match Self::NAMES.iter().find(|(name, _)| setting.strip_prefix("speed") == Some(name)) {
                Some(&(_, speed)) => asked = Some(speed),
                None => diagnostics.push(
                    Diagnostic::warning(part.span, "this remark sets nothing")
                        .hint("write `msxc: speed` and then 1, 2, 4 or max"),
                ),
            }
        }
        asked
    }

    pub(crate) fn summary(self) -> &'static str {
        match self {
            Self::Interpreter => "speed 1: plays at the interpreter's pace (see --speed)",
            Self::Double => "speed 2: plays at twice the interpreter's pace",
            Self::Quadruple => "speed 4: plays at four times the interpreter's pace",
            Self::Max => "speed max: not paced",
        }
    }
}
