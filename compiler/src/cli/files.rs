//! Reading with a limit, and writing without ever losing a file.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use msxc::Language;
use msxc_source::Files;

use super::terminal::{Failure, Outcome};

const MAX_FILE_MB: u64 = 64;

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_MB << 20 {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_MB} MB")));
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_limited(path).map_err(|why| Failure::new(format!("cannot read {}: {why}", path.display())))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses an output that would replace one of `inputs`, or any source or play test.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Outcome {
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    let is_source =
        Language::of(&existing.to_string_lossy()).is_some() || has_extension(&existing, "test");
    let reason = match inputs
        .iter()
        .any(|input| input.canonicalize().is_ok_and(|input| input == existing))
    {
        true => "it is an input",
        false if is_source => "it is a source file",
        false if existing.is_dir() => "it is a folder",
        false => return Ok(()),
    };
    Err(Failure::with_hint(
        format!("will not write over {}: {reason}", path.display()),
        "name another file",
    ))
}

/// Either the whole file is replaced, or the old one stays as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    replace(path, bytes)
        .map_err(|why| Failure::new(format!("cannot write {}: {why}", path.display())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_device(path) {
        return fs::write(path, bytes);
    }
    // Through a link, it is the file linked to that changes.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    fs::create_dir_all(folder_of(&path))?;
    let mut file =
        tempfile::Builder::new().make_in(folder_of(&path), |name| File::create_new(name))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|why| why.error)
}

/// Such as /dev/null or a pipe, which must be written to and not replaced.
pub fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// The folder of a main source, which notes what the compiler reads from it.
pub struct Folder<'a> {
    pub root: &'a Path,
    pub asked_for: RefCell<Vec<PathBuf>>,
}

fn cache_file(key: u64) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("msxc").join(format!("{key:016x}")))
}

impl Files for Folder<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.root.join(path);
        self.asked_for.borrow_mut().push(path.clone());
        if is_device(&path) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        read_limited(&path)
    }

    fn neighbours(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn recall(&self, key: u64) -> Option<Vec<u8>> {
        read_limited(&cache_file(key)?).ok()
    }

    fn remember(&self, key: u64, bytes: &[u8]) {
        if let Some(path) = cache_file(key) {
            _ = replace(&path, bytes);
        }
    }
}
