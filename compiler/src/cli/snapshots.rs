//! The pictures in the `snapshots` folder beside a test file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use msxc_emu::{Picture, WIDTH};
use msxc_workbench::picture::{png, read_png};
use msxc_workbench::play::Album;

use super::files;

/// `snapshots/maze.NAME.png` for `maze.test`.
pub fn path(test_file: &Path, name: &str) -> PathBuf {
    let stem = test_file.file_stem().unwrap_or_default().to_string_lossy();
    test_file.with_file_name("snapshots").join(format!("{stem}.{name}.png"))
}

/// What `--update` has taken in this run. A snapshot is taken once, and compared after that.
#[derive(Default)]
pub struct Updates(Mutex<BTreeMap<PathBuf, Picture>>);

pub struct Snapshots<'a> {
    pub test_file: &'a Path,
    pub updates: Option<&'a Updates>,
    pub written: Vec<PathBuf>,
}

impl Album for Snapshots<'_> {
    fn expected(&mut self, name: &str, actual: &Picture) -> Result<Option<Picture>, String> {
        let path = path(self.test_file, name);
        let saved = || match path.exists() {
            true => read_png(&files::read(&path).map_err(|failure| failure.headline())?)
                .map_err(|why| format!("cannot use {}: {why}", path.display())),
            false => Err(format!("there is no snapshot {} yet", path.display())),
        };
        let Some(Updates(updates)) = self.updates else { return saved().map(Some) };
        let mut updates = updates.lock().map_err(|why| why.to_string())?;
        if !updates.contains_key(&path) && saved().ok().as_ref() != Some(actual) {
            files::write(&path, &png(&actual.0, WIDTH, 1)).map_err(|failure| failure.headline())?;
            self.written.push(path.clone());
        }
        Ok(Some(updates.entry(path).or_insert_with(|| actual.clone()).clone()))
    }
}
