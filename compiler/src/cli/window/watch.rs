//! Noticing that a source or an asset was saved. A file that is missing is watched for too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(100);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let about = path.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

pub struct Watcher {
    stamps: BTreeMap<PathBuf, Stamp>,
    looked_at: Instant,
    is_changing: bool,
}

impl Watcher {
    pub fn new() -> Self {
        Self { stamps: BTreeMap::new(), looked_at: Instant::now(), is_changing: false }
    }

    /// A file keeps its stamp from before a build, so that a save during it is not missed.
    pub fn add(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// True once files have changed and come to rest.
    pub fn saw_a_save(&mut self) -> bool {
        if self.looked_at.elapsed() < INTERVAL {
            return false;
        }
        self.looked_at = Instant::now();
        let was_changing = std::mem::take(&mut self.is_changing);
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            self.is_changing |= std::mem::replace(known, now) != now;
        }
        was_changing && !self.is_changing
    }
}
