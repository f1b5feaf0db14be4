//! The texts of a build, and places in them.

use std::collections::BTreeMap;
use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FileId(pub u32);

impl FileId {
    const FIRST_BUNDLED: u32 = 1 << 31;

    /// A file that comes with the compiler has the same id in every build, after all the others.
    pub fn bundled(number: usize) -> Self {
        Self(Self::FIRST_BUNDLED + number as u32)
    }

    pub fn is_bundled(self) -> bool {
        self.0 >= Self::FIRST_BUNDLED
    }
}

/// A range of bytes in the text of one source.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For generated code that no source line stands behind.
    pub const NONE: Self = Self { file: FileId(0), start: 0, end: 0 };

    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.start), ..self }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Counted from 1.
    pub fn line_at(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize)
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_at(offset);
        let offset = self.text.floor_char_boundary(offset as usize);
        let column = self.text[self.line_starts[line - 1]..offset].chars().count() + 1;
        Position { line, column }
    }

    /// The text of a line, counted from 1, without its ending.
    pub fn line(&self, line: usize) -> &str {
        let start = line.checked_sub(1).and_then(|index| self.line_starts.get(index));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or("")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(BTreeMap<FileId, Source>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let file = FileId(self.0.range(..FileId::bundled(0)).count() as u32);
        self.insert(file, name, text);
        file
    }

    pub fn insert(&mut self, file: FileId, name: impl Into<String>, text: impl Into<String>) {
        let text = text.into();
        let later_lines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        self.0.insert(file, Source { name: name.into(), text, line_starts });
    }

    pub fn get(&self, file: FileId) -> Option<&Source> {
        self.0.get(&file)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.0.iter().map(|(&file, source)| (file, source))
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[&file]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_lines_drop_their_endings() {
        let mut sources = Sources::default();
        let file = sources.add("a.game", "one\r\nbalão x\n");
        assert_eq!(sources[file].position(12), Position { line: 2, column: 7 });
        assert_eq!(sources[file].line(1), "one");
        assert_eq!(sources[file].line(9), "");
    }
}
