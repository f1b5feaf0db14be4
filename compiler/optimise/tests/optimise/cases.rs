//! The files in `cases`: IR, with comments that say what the optimised text must hold.
//!
//! `; has: TEXT`, `; lacks: TEXT` and `; N times: TEXT` look at the text with the numbers of its
//! values and blocks taken out, on one line. `; watch: GLOBAL` lets play tests read a global.
#![expect(clippy::disallowed_methods, reason = "the cases are files")]

use std::path::Path;

use msxc_ir::Module;
use msxc_ir::notes::{Meaning, Stored, Watch};

use crate::compare::optimised;

fn without_numbering(text: &str) -> String {
    let bare = |word: &str| {
        let rest = word.strip_prefix(['v', 'b']).filter(|rest| rest.starts_with(char::is_numeric));
        rest.map_or(word.into(), |rest| {
            format!("{}{}", &word[..1], rest.trim_start_matches(char::is_numeric))
        })
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric()).map(bare).collect()
}

fn watch(module: &mut Module, name: &str) {
    let (id, _) = module.globals.iter().find(|(_, global)| global.name == name).expect("a global");
    let (name, stored) = (name.into(), Stored::Globals(vec![id]));
    module.notes.watches.push(Watch {
        name,
        stored,
        meaning: Meaning::Boolean,
        lengths: Vec::new(),
    });
}

fn unmet(path: &Path) -> Option<String> {
    let source = std::fs::read_to_string(path).expect("the case is text");
    let name = path.display().to_string();
    let comments = source.lines().filter_map(|line| line.strip_prefix("; ")?.split_once(": "));
    let mut module = msxc_ir::parse(&source).unwrap_or_else(|why| panic!("{name}: {why}"));
    comments
        .clone()
        .filter(|(kind, _)| *kind == "watch")
        .for_each(|(_, name)| watch(&mut module, name));
    let result = optimised(&name, module, &[1, 2, 3, 4, 5, 6]).0.to_string();
    let text = without_numbering(&result).split_whitespace().collect::<Vec<_>>().join(" ");
    let verdicts = comments.filter_map(|(kind, wanted)| {
        let found = text.matches(wanted).count();
        let is_met = match kind {
            "has" => found > 0,
            "lacks" => found == 0,
            _ => kind.strip_suffix(" times")?.parse() == Ok(found),
        };
        Some((!is_met).then(|| format!("{kind}: {wanted}")))
    });
    let verdicts: Vec<_> = verdicts.collect();
    assert!(!verdicts.is_empty(), "{name} expects nothing");
    let unmet: Vec<_> = verdicts.into_iter().flatten().collect();
    (!unmet.is_empty()).then(|| format!("{name}: {unmet:?}\n{result}"))
}

#[test]
fn each_case_is_optimised_as_it_says() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/optimise/cases");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let failures: Vec<_> = files.filter_map(|path| unmet(&path)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
