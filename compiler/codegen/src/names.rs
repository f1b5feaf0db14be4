//! Gives each function and global a label of its own.

use std::collections::BTreeSet;

use msxc_z80::Symbol;

#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// A label for one of the program's own things. The prefix keeps it apart from the runtime's.
    pub fn fresh(&mut self, name: &str) -> Symbol {
        let mut label = format!("_{name}");
        while !self.0.insert(label.clone()) {
            label = format!("_{name}_{}", self.0.len());
            self.0.insert(format!("{}", self.0.len()));
        }
        label.into()
    }
}
