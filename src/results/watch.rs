//! Notices when another program removes, replaces or cuts the files of a run that is under way.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::{Error, Result};
use crate::os::files::is_at;

/// The files that hold a run, each as plybench last left it. Clones watch the same files.
///
/// Writing to a removed file succeeds, so without this a run would go on into the void.
#[derive(Debug, Clone, Default)]
pub struct Watch(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    files: BTreeMap<PathBuf, Watched>,
    /// The first loss. It stands even if the file comes back, since rows may have missed it.
    loss: Option<Error>,
}

#[derive(Debug)]
struct Watched {
    /// While this is open, no new file can take over its number and pass for it.
    file: File,
    length: u64,
}

impl Watch {
    /// Fails unless every file is still in its place and has its length.
    pub fn check(&self) -> Result<()> {
        self.0.lock().check()
    }

    /// Lets `change` create, replace, shorten or remove the file at `path`, and then watches
    /// whatever is there. After a loss, nothing is changed.
    pub(super) fn change(&self, path: &Path, change: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut state = self.0.lock();
        state.check()?;
        // On Windows, not every file system replaces a file that is open.
        state.files.remove(path);
        let changed = change();
        // Opening anything else, such as a pipe, could wait for ever.
        if path.is_file() {
            let watched = Watched::open(path).map_err(|cause| Error::io("read", path, &cause))?;
            state.files.insert(path.into(), watched);
        }
        changed
    }

    /// Lets `write` add to the file at `path`, and expects the length that it returns.
    pub(super) fn extend(&self, path: &Path, write: impl FnOnce() -> Result<u64>) -> Result<()> {
        let mut state = self.0.lock();
        let length = write()?;
        if let Some(watched) = state.files.get_mut(path) {
            watched.length = length;
        }
        Ok(())
    }
}

impl State {
    fn check(&mut self) -> Result<()> {
        if self.loss.is_none() {
            self.loss = self.files.iter().find_map(|(path, watched)| {
                let harm = watched.harm(path)?;
                Some(lost(path, harm))
            });
        }
        self.loss.clone().map_or(Ok(()), Err)
    }
}

impl Watched {
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file })
    }

    /// What has happened to the file, if it is no longer as it was left.
    fn harm(&self, path: &Path) -> Option<&'static str> {
        if !is_at(&self.file, path).unwrap_or(false) {
            return Some(if path.exists() { "was replaced" } else { "was removed or moved" });
        }
        match self.file.metadata().map(|file| file.len()) {
            Ok(length) if length == self.length => None,
            Ok(length) if length < self.length => Some("was cut short"),
            Ok(_) => Some("was written to by another program"),
            Err(_) => Some("became unreadable"),
        }
    }
}

fn lost(path: &Path, harm: &str) -> Error {
    Error::Failure(format!(
        "{} {harm} during the run, so the run has stopped, and its results may be lost. Look for \
         an engine, a script or another run that writes there, or choose another --out.",
        path.display()
    ))
}
