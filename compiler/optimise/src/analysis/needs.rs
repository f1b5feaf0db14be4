//! A graph of things that need other things.

use msxc_ir::{Id, Table};

/// What each thing needs, as linked lists in one vector.
pub struct Needs<I> {
    first: Table<I, Option<u32>>,
    links: Vec<(I, Option<u32>)>,
}

impl<I: Id> Needs<I> {
    pub fn new(things: usize) -> Self {
        Self { first: Table::filled(None, things), links: Vec::new() }
    }

    pub fn link(&mut self, needer: I, needed: I) {
        self.links.push((needed, self.first[needer].replace(self.links.len() as u32)));
    }

    /// Marks `pending` and all that they need.
    pub fn spread(mut self, mut pending: Vec<I>) -> Table<I, bool> {
        let mut needed = Table::filled(false, self.first.len());
        while let Some(thing) = pending.pop() {
            needed[thing] = true;
            let mut next = self.first[thing].take();
            while let Some((input, rest)) = next.map(|index| self.links[index as usize]) {
                pending.push(input);
                next = rest;
            }
        }
        needed
    }
}
