//! How the compiler, which does no I/O, asks for the files that a source names.

use std::collections::BTreeMap;
use std::io;

pub trait Files {
    /// Reads `path`, which uses `/` and is relative to the main source's folder.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files beside the main source.
    fn neighbours(&self) -> Vec<String>;

    /// What an earlier build gave to `remember` under `key`. It may be lost or damaged.
    fn recall(&self, _key: u64) -> Option<Vec<u8>> {
        None
    }

    /// Keeps the result of slow work for later builds, if there is somewhere to keep it.
    fn remember(&self, _key: u64, _bytes: &[u8]) {}
}

/// Files held in memory.
impl Files for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn neighbours(&self) -> Vec<String> {
        self.keys().filter(|path| !path.contains('/')).cloned().collect()
    }
}
