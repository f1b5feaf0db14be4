//! Embeds every file of `asm` and `library`.
#![expect(clippy::disallowed_methods, reason = "a build script reads its package")]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    for (folder, extension) in [("asm", "asm"), ("library", "game")] {
        println!("cargo::rerun-if-changed={folder}");
        let mut paths = Vec::new();
        find(&package.join(folder), extension, &mut paths)?;
        paths.sort();
        let mut list = String::from("&[");
        for path in paths {
            let name = path.strip_prefix(&package)?.to_string_lossy().replace('\\', "/");
            write!(list, "({name:?}, include_str!({path:?})),")?;
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{folder}.rs")), list + "]")?;
    }
    Ok(())
}
