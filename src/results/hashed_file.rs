//! A file's hash, and a cheap way to tell that it still holds.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::os::files::FileStamp;
use crate::text::{open_text, unreadable};

/// A file, with the hash that it had when a run began.
#[derive(Debug)]
pub struct HashedFile {
    pub path: PathBuf,
    pub hash: String,
    /// The file's metadata when it last had that hash.
    stamp: Mutex<Option<FileStamp>>,
}

impl HashedFile {
    /// Whether the contents have changed. They are read only if the metadata has.
    pub fn has_changed(&self) -> bool {
        let stamp = FileStamp::of(&self.path);
        let mut known = self.stamp.lock();
        if *known != stamp && stamp.is_some() && hash_file(&self.path) == self.hash {
            *known = stamp;
        }
        *known != stamp
    }
}

/// The files of a run. One that many players share is read once, by whichever paths they name it.
#[derive(Default)]
pub struct HashedFiles {
    by_path: HashMap<PathBuf, Arc<HashedFile>>,
    by_target: HashMap<PathBuf, (Option<FileStamp>, String)>,
}

impl HashedFiles {
    /// The file at `path`. If that is a link, pointing it elsewhere is a change too.
    pub fn get(&mut self, path: &Path) -> Arc<HashedFile> {
        let file = self.by_path.entry(path.into()).or_insert_with(|| {
            let target = path.canonicalize().unwrap_or_else(|_| path.into());
            // The stamp comes first, so that a change during the hashing is noticed later.
            let read = || (FileStamp::of(path), hash_file(path));
            let (stamp, hash) = self.by_target.entry(target).or_insert_with(read).clone();
            Arc::new(HashedFile { path: path.into(), hash, stamp: Mutex::new(stamp) })
        });
        file.clone()
    }
}

/// Reads a block at a time, since a network may not fit in memory.
fn hash_file(path: &Path) -> String {
    let digest = || -> io::Result<String> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = Sha256::new();
        while let block @ [_, ..] = file.fill_buf()? {
            hasher.update(block);
            let length = block.len();
            file.consume(length);
        }
        Ok(spelt(&hasher.finalize()))
    };
    // A program may be runnable without being readable.
    digest().unwrap_or_else(|_| "unreadable".into())
}

/// The hash of a text, as `run.toml` has it.
pub fn hash_text(text: &str) -> String {
    spelt(&Sha256::digest(text))
}

/// The hash of a text file that may not fit in memory, without its carriage returns.
pub fn hash_large_text(path: &Path) -> Result<String> {
    let mut text = open_text(path)?;
    let mut hasher = Sha256::new();
    while let block @ [_, ..] = text.fill_buf().map_err(|cause| unreadable(path, cause))? {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', block).chain([block.len()]) {
            hasher.update(&block[start..end]);
            start = end + 1;
        }
        let length = block.len();
        text.consume(length);
    }
    Ok(spelt(&hasher.finalize()))
}

fn spelt(digest: &[u8]) -> String {
    digest.iter().fold("sha256:".into(), |text, byte| text + &format!("{byte:02x}"))
}
