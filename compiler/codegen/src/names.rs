//! Gives each function and global a label of its own.

use std::fmt::Display;

use msxc_z80::Symbol;
use rustc_hash::FxHashMap;

/// How often each name has been asked for.
#[derive(Default)]
pub struct Names(FxHashMap<String, u32>);

impl Names {
    /// A label for one of the program's own things. The prefix keeps it apart from the runtime's.
    pub fn fresh(&mut self, name: &str) -> Symbol {
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let label = format!("_{}", words.collect::<Vec<_>>().join("_"));
        let uses = self.0.entry(label.clone()).or_default();
        *uses += 1;
        if *uses == 1 { label.into() } else { inner(&label, format_args!("n{uses}")) }
    }
}

/// A label that belongs to `owner`. No name of the program's can equal it, as none keeps a dot.
pub fn inner(owner: &str, part: impl Display) -> Symbol {
    format!("{owner}.{part}").into()
}
