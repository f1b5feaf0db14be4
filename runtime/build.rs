//! Embeds every file of `asm` and `library`, and parses what every build needs of them.
#![expect(clippy::disallowed_methods, reason = "a build script reads its package")]

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use msxc_source::{Diagnostics, FileId, Sources, render};

fn find(folder: &Path, extension: &str, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find(&path, extension, found)?;
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    Ok(())
}

/// Writes the list of a folder's files as Rust, and gives each one's name and path.
fn embed(
    folder: &str,
    extension: &str,
    out: &Path,
) -> Result<Vec<(String, PathBuf)>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut paths = Vec::new();
    find(&package.join(folder), extension, &mut paths)?;
    paths.sort();
    let (mut list, mut files) = (String::from("&["), Vec::new());
    for path in paths {
        let name = path.strip_prefix(&package)?.to_string_lossy().replace('\\', "/");
        write!(list, "({name:?}, include_str!({path:?})),")?;
        files.push((name, path));
    }
    fs::write(out.join(format!("{folder}.rs")), list + "]")?;
    Ok(files)
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut signatures = Vec::new();
    for (name, path) in embed("asm", "asm", &out)? {
        let found = msxc_z80::signatures(&name, &fs::read_to_string(path)?);
        signatures.extend(found.map_err(|why| why.to_string())?);
    }
    fs::write(out.join("signatures"), postcard::to_allocvec(&signatures)?)?;

    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let mut trees = Vec::new();
    for (number, (name, path)) in embed("library", "game", &out)?.into_iter().enumerate() {
        let file = FileId::bundled(number);
        sources.insert(file, name, fs::read_to_string(path)?);
        let tree = msxc_syntax::parse(file, &sources[file].text, &mut diagnostics);
        trees.push(postcard::to_allocvec(&tree.unwrap_or_default())?);
    }
    if diagnostics.has_errors() {
        eprint!("{}", render(&diagnostics.0, &sources, false));
        return Err("the library does not parse".into());
    }
    Ok(fs::write(out.join("library.trees"), postcard::to_allocvec(&trees)?)?)
}
