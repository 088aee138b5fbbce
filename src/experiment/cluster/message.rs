//! What the runner and a batch say to each other, through the launcher's standard input and output.
//!
//! A message is one line: a mark, the count of the sender's earlier messages, and JSON. The mark
//! sets it apart from whatever a login prints, and the count shows a line that was lost or doubled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::experiment::game_task::{GameTask, PlayedGame};
use crate::experiment::runner::Notes;
use crate::game::GameId;
use crate::os::Machine;
use crate::results::{GameRow, Lines, Row, Rows, TurnRow};

/// How often each end says that it is alive.
pub const HEARTBEAT: Duration = Duration::from_secs(1);

const MARK: &str = "<plybench>";

/// A message to a batch. Closing its input ends it.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Alive,
    Prepare(Brief),
    Play(GameOrder),
}

/// All that a batch needs before its first game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Brief {
    pub working_folder: PathBuf,
    /// The plan, as a config that relies on no default.
    pub config: String,
    pub config_folder: PathBuf,
    /// The hash or version of each file and piece of code that the games depend on, by its label.
    pub parts: BTreeMap<String, String>,
    /// What the sandbox cannot prevent on the runner's machine, of which the user has been told.
    pub sandbox_gaps: Vec<String>,
    /// Whether the games are those of the plan's tuning, and not of its tournament.
    pub is_tuning: bool,
    pub options: BatchOptions,
}

/// What the command line asks of every batch.
#[derive(Clone, Serialize, Deserialize)]
pub struct BatchOptions {
    /// The games at once in each batch, if the user has chosen that.
    pub jobs: Option<usize>,
    /// Whether every line to and from the engines is kept.
    pub logs_engines: bool,
    /// The results folder. A batch never opens it, but hides it from sandboxed engines.
    pub results: PathBuf,
}

/// A [`GameTask`], without what follows from the plan.
#[derive(Serialize, Deserialize)]
pub struct GameOrder {
    pub game_id: u64,
    pub iteration: u64,
    pub game: GameId,
    pub opening: String,
    /// Each player's name, and the bits of its values if it is being tuned. JSON would round them.
    pub players: [(String, Option<Vec<u64>>); 2],
    pub seeds: [u64; 2],
}

impl GameOrder {
    pub fn of(task: &GameTask) -> Self {
        let bits = |values: &Vec<f64>| values.iter().copied().map(f64::to_bits).collect();
        let players = task.players.each_ref();
        Self {
            game_id: task.game_id,
            iteration: task.iteration,
            game: task.conditions.game,
            opening: task.opening.clone(),
            players: players.map(|player| (player.name.clone(), player.tuned.as_ref().map(bits))),
            seeds: task.seeds,
        }
    }
}

/// A message from a batch. A batch that fails says why on its error output, and exits.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// The first message. Its form must never change, since it is how other builds are known.
    Hello {
        host: String,
        build: String,
    },
    Alive,
    Ready(Capacity),
    /// The error output of a game's two players, in Base64. It comes before the game's rows.
    ErrorOutput {
        game_id: u64,
        outputs: [String; 2],
    },
    Played(GameText, Notes),
}

/// What a batch has to play on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Capacity {
    pub machine: Machine,
    /// The cores of the whole host, which may run other batches too.
    pub host_cores: usize,
    /// The most games that the batch plays at once.
    pub jobs: usize,
    /// Whether the user has chosen `jobs`.
    pub is_asked: bool,
    /// The most threads that a game needs.
    pub threads: usize,
}

/// A game's rows, as the results folder has them.
#[derive(Serialize, Deserialize)]
pub struct GameText {
    row: String,
    turns: String,
}

impl GameText {
    pub fn of(game: PlayedGame) -> Self {
        Self { row: Lines::of(&[game.row]).into_text(), turns: Lines::of(&game.turns).into_text() }
    }

    pub fn read(self) -> Result<PlayedGame> {
        let row: Option<GameRow> = rows_in(self.row)?.pop();
        let row = row.ok_or_else(|| Error::Failure("sent a game with no row".into()))?;
        Ok(PlayedGame { row, turns: rows_in::<TurnRow>(self.turns)?, profiles: None })
    }
}

fn rows_in<R: Row>(text: String) -> Result<Vec<R>> {
    Rows::of_text(text, R::columns(Path::new(""))?, R::read).collect()
}

/// The messages that have gone one way.
#[derive(Default)]
pub struct Sequence {
    count: u64,
    /// What the launcher puts before each line, such as its host's name. The mark counts only right
    /// after it, so that no engine's line in the log can pass for a message.
    label: String,
}

impl Sequence {
    /// Appends the line of the next message to `bytes`.
    pub fn write(&mut self, message: &impl Serialize, bytes: &mut Vec<u8>) {
        // Other output may have left a line unfinished.
        bytes.extend(format!("\n{MARK}{} ", self.count).as_bytes());
        serde_json::to_writer(&mut *bytes, message).expect("a message's paths are Unicode");
        bytes.push(b'\n');
        self.count += 1;
    }

    /// The next message, unless `line` is other output. An error is a sentence without its subject.
    pub fn read<M: DeserializeOwned>(&mut self, line: &str) -> Result<Option<M>> {
        let Some((label, message)) = line.split_once(MARK) else { return Ok(None) };
        if self.count == 0 {
            self.label = label.into();
        } else if label != self.label {
            return Ok(None);
        }
        let (count, json) = message.split_once(' ').unwrap_or_default();
        let refuse = |cause: &str| Err(Error::Failure(cause.into()));
        match (count.parse(), serde_json::from_str(json)) {
            (Ok(count), Ok(message)) if count == self.count => {
                self.count += 1;
                Ok(Some(message))
            }
            (Ok(0), _) if self.count > 0 => {
                refuse("started the program more than once; with srun, add -n1")
            }
            _ if !self.label.is_empty() => {
                refuse("lost or cut a line; with srun, leave out --label, which cuts long ones")
            }
            _ => refuse("lost or damaged a line"),
        }
    }

    /// `line` without the launcher's label, unless that leaves nothing.
    pub fn unlabelled<'a>(&self, line: &'a str) -> Option<&'a str> {
        Some(line.strip_prefix(&self.label).unwrap_or(line).trim()).filter(|text| !text.is_empty())
    }

    pub fn has_begun(&self) -> bool {
        self.count > 0
    }
}
