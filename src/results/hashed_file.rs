//! The hash of a file or of a submission, and a cheap way to tell that it still holds.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::engine::Submission;
use crate::error::Result;
use crate::os::files::FileStamp;
use crate::os::portable;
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

/// The metadata of every file that a submission is read from.
type Stamps = Vec<(PathBuf, Option<FileStamp>)>;

/// A submission, with the hash that it had when a run began.
#[derive(Debug)]
pub struct HashedSubmission {
    path: PathBuf,
    main: Option<String>,
    /// The hash covers the names and the contents of the files, but not their times or packing.
    pub hash: String,
    /// The metadata when it last had that hash.
    stamps: Mutex<Stamps>,
}

impl HashedSubmission {
    /// Reads all of the submission at `path`, or says why it cannot be used.
    pub fn read(path: &Path, main: Option<&str>) -> std::result::Result<Self, String> {
        let mut submission = Submission::open(path, main)?;
        // The stamps come first, so that a change during the hashing is noticed later.
        let stamps = Mutex::new(stamps_of(&submission));
        let hash = hash_of(&mut submission)?;
        Ok(Self { path: path.into(), main: main.map(String::from), hash, stamps })
    }

    /// Whether the contents have changed. They are read only if the metadata has.
    pub fn has_changed(&self) -> bool {
        let Ok(mut submission) = Submission::open(&self.path, self.main.as_deref()) else {
            return true;
        };
        let stamps = stamps_of(&submission);
        let mut known = self.stamps.lock();
        if *known != stamps && hash_of(&mut submission).as_ref() == Ok(&self.hash) {
            known.clone_from(&stamps);
        }
        *known != stamps
    }

    /// Whether every file but the `exceptions` was made and last written before `time`.
    pub fn is_older_than(&self, time: SystemTime, exceptions: &[&Path]) -> bool {
        let exceptions: Vec<PathBuf> = exceptions.iter().flat_map(path::absolute).collect();
        self.stamps.lock().iter().flat_map(|(file, _)| path::absolute(file)).all(|file| {
            let latest =
                file.metadata().map(|found| found.modified().ok().max(found.created().ok()));
            exceptions.contains(&file) || latest.is_ok_and(|latest| latest < Some(time))
        })
    }
}

fn stamps_of(submission: &Submission) -> Stamps {
    submission.files_on_disk().map(|file| (file.clone(), FileStamp::of(file))).collect()
}

fn hash_of(submission: &mut Submission) -> std::result::Result<String, String> {
    let mut listing = String::new();
    submission.read_files(&mut |name, contents| {
        listing += &format!("{}\0{}\0", portable(name), hash_reader(contents)?);
        Ok(())
    })?;
    for (name, target) in submission.links() {
        listing += &format!("{}\0link to {}\0", portable(name), portable(target));
    }
    Ok(hash_text(&listing))
}

fn hash_file(path: &Path) -> String {
    // A program may be runnable without being readable.
    File::open(path).and_then(|mut file| hash_reader(&mut file)).unwrap_or("unreadable".into())
}

/// Reads a block at a time, since a network may not fit in memory.
fn hash_reader(contents: &mut dyn Read) -> io::Result<String> {
    let mut contents = BufReader::with_capacity(1 << 16, contents);
    let mut hasher = Sha256::new();
    while let block @ [_, ..] = contents.fill_buf()? {
        hasher.update(block);
        let length = block.len();
        contents.consume(length);
    }
    Ok(spelt(&hasher.finalize()))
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
