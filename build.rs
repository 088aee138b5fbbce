//! Hashes the sources that decide how the built-in players play.
//!
//! `run.toml` records the hash, so that games played before and after a change to the search or an
//! evaluation are never pooled. Unlike a hash of the executable, it is the same on every machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

const SOURCES: [&str; 4] = ["src/games", "src/player", "src/random.rs", "src/search"];

fn main() -> io::Result<()> {
    // FNV-1a, because the standard library's hash may change between releases.
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for file in files_under(Path::new(source))? {
            for byte in fs::read(file)?.into_iter().filter(|&byte| byte != b'\r') {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    println!("cargo::rustc-env=PLYBENCH_PLAYERS_HASH={hash:016x}");
    Ok(())
}

/// The files at or below `path` in a fixed order, without editors' hidden and backup files.
fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with(['.', '#']) && !name.ends_with('~') {
            files.extend(files_under(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}
