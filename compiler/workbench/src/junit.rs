//! Test results in the XML that CI services read.

use std::fmt::Write;

use htmlize::escape_attribute;

pub struct Case {
    pub file: String,
    pub name: String,
    pub seconds: f64,
    pub verdict: Verdict,
}

pub enum Verdict {
    Passed,
    Skipped(String),
    Failed { message: String, details: String },
}

/// XML cannot hold most control characters, even escaped.
fn escaped(text: &str) -> String {
    let is_legal = |letter: &char| {
        *letter >= ' ' && !matches!(letter, '\u{fffe}' | '\u{ffff}') || "\n\t".contains(*letter)
    };
    escape_attribute(text.chars().filter(is_legal).collect::<String>()).into_owned()
}

pub fn report(cases: &[Case]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for suite in cases.chunk_by(|a, b| a.file == b.file) {
        let (file, tests) = (escaped(&suite[0].file), suite.len());
        let failures =
            suite.iter().filter(|case| matches!(case.verdict, Verdict::Failed { .. })).count();
        let skipped =
            suite.iter().filter(|case| matches!(case.verdict, Verdict::Skipped(_))).count();
        _ = writeln!(
            xml,
            r#"  <testsuite name="{file}" tests="{tests}" failures="{failures}" skipped="{skipped}">"#
        );
        for Case { name, seconds, verdict, .. } in suite {
            let verdict = match verdict {
                Verdict::Passed => String::new(),
                Verdict::Skipped(why) => format!(r#"<skipped message="{}"/>"#, escaped(why)),
                Verdict::Failed { message, details } => {
                    format!(
                        r#"<failure message="{}">{}</failure>"#,
                        escaped(message),
                        escaped(details)
                    )
                }
            };
            let name = escaped(name);
            _ = writeln!(
                xml,
                r#"    <testcase classname="{file}" name="{name}" time="{seconds:.3}">{verdict}</testcase>"#
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
