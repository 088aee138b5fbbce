//! `engine-errors.log`: what outside engines wrote to their error output, game by game.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::own_files::ERROR_LOG;
use super::rows::GameRow;
use crate::error::{Error, Result};
use crate::named::Named;
use crate::player::Termination;

/// The most that the log takes from one player, so that a talkative engine can neither fill the
/// disk nor crowd out the others.
const MAX_BYTES_EACH: usize = 512 << 10;
const TITLE_START: &str = "== game ";

/// What one player wrote during one game.
#[derive(Debug, Clone)]
pub struct ErrorOutput {
    /// The game, or [`ErrorOutput::START`].
    pub game_id: u64,
    /// How the game ended, in the words of `games.csv`.
    pub termination: String,
    /// Whose output it is.
    pub player: String,
    /// The output, in whole lines.
    pub bytes: Vec<u8>,
}

/// The log of a results folder, to which a run adds.
pub struct ErrorLog {
    folder: PathBuf,
    /// The bytes that each player has in the file. They are counted when first needed.
    used: Mutex<Option<HashMap<String, usize>>>,
}

impl ErrorOutput {
    /// The `game_id` of a failed start before the run.
    pub const START: u64 = 0;

    /// What `player` wrote when it failed to start before the run, if anything.
    pub fn of_start(player: &str, bytes: Vec<u8>) -> Option<Self> {
        (!bytes.is_empty())
            .then(|| Self { bytes, ..Self::empty(Self::START, "cannot start", player) })
    }

    /// Everything in the log of the run in `folder`, in the order in which it was written.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let path = folder.join(ERROR_LOG);
        let failed = |cause| Error::io("read", &path, &cause);
        let file = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            opened => opened.map_err(failed)?,
        };
        let mut outputs: Vec<Self> = Vec::new();
        for line in BufReader::new(file).split(b'\n') {
            let line = line.map_err(failed)?;
            if let Some(output) = Self::from_title(&line) {
                outputs.push(output);
            } else if line.starts_with(TITLE_START.as_bytes()) {
                // A damaged title must not give what follows it to the player before.
                outputs.push(Self::empty(0, "", ""));
            } else if let Some(output) = outputs.last_mut() {
                output.bytes.extend(line);
                output.bytes.push(b'\n');
            }
        }
        outputs.retain(|output| !output.player.is_empty());
        Ok(outputs)
    }

    /// The title and the output, as the log has them.
    pub(super) fn entry(&self) -> Vec<u8> {
        let Self { game_id, termination, player, bytes } = self;
        let title = format!("{TITLE_START}{game_id} ({termination}), {player} ==\n");
        let mut entry = title.into_bytes();
        for line in bytes.trim_ascii_end().split(|&byte| byte == b'\n') {
            // No line of a player's may pass for the title of another's output.
            if line.starts_with(TITLE_START.as_bytes()) {
                entry.push(b' ');
            }
            entry.extend(line);
            entry.push(b'\n');
        }
        entry
    }

    fn empty(game_id: u64, termination: &str, player: &str) -> Self {
        Self { game_id, termination: termination.into(), player: player.into(), bytes: Vec::new() }
    }

    fn from_title(line: &[u8]) -> Option<Self> {
        let title = str::from_utf8(line).ok()?.trim_end().strip_prefix(TITLE_START)?;
        let (game_id, rest) = title.strip_suffix(" ==")?.split_once(" (")?;
        let (termination, player) = rest.split_once("), ")?;
        Some(Self::empty(game_id.parse().ok()?, termination, player))
    }
}

impl ErrorLog {
    /// The log in `folder`. The file is created with its first entry.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), used: Mutex::new(None) }
    }

    /// Adds the error output of the first and the second player of `game`.
    pub fn add(&self, game: &GameRow, outputs: [Vec<u8>; 2]) {
        // Half is kept for the games that went wrong, which are those that somebody will look up.
        let is_normal = matches!(game.termination, Termination::Normal | Termination::Adjudicated);
        let room = if is_normal { MAX_BYTES_EACH / 2 } else { MAX_BYTES_EACH };
        for (player, bytes) in [&game.first, &game.second].into_iter().zip(outputs) {
            if !bytes.is_empty() {
                let empty = ErrorOutput::empty(game.game_id, game.termination.name(), player);
                // The log is only an aid, and no reason to end a run.
                let _ = self.append(&ErrorOutput { bytes, ..empty }, room);
            }
        }
    }

    fn append(&self, output: &ErrorOutput, room: usize) -> io::Result<()> {
        let entry = output.entry();
        let mut used = self.used.lock();
        let used = used.get_or_insert_with(|| self.count_bytes());
        let used = used.entry(output.player.clone()).or_default();
        if *used + entry.len() > room {
            return Ok(());
        }
        *used += entry.len();
        let path = self.folder.join(ERROR_LOG);
        File::options().append(true).create(true).open(path)?.write_all(&entry)
    }

    fn count_bytes(&self) -> HashMap<String, usize> {
        let mut used = HashMap::new();
        for output in ErrorOutput::read_all(&self.folder).unwrap_or_default() {
            *used.entry(output.player.clone()).or_default() += output.entry().len();
        }
        used
    }
}
