//! The engine that referees a game whose rules this program lacks.

use std::sync::Arc;
use std::time::Duration;

use super::client::{Fault, RulesQuery, Ruling, printable};
use super::command::{Engine, EngineSettings};
use super::pool::EnginePool;
use super::process::{Answer, EngineProcess};
use crate::console::tell;
use crate::error::{Error, Result};
use crate::game::{GameId, TextPosition};
use crate::search::Stop;

/// How often a referee is asked about one position before the run ends.
const MAX_TRIES: u32 = 3;

/// The referee of a `[[game]]`, as a config describes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RefereeSettings {
    /// How to start the referee.
    pub engine: Engine,
    /// The command that makes the referee list the legal turns.
    pub list_moves: Option<String>,
    /// The command that makes the referee list the outcomes of a roll.
    pub list_rolls: Option<String>,
    /// The command that makes the referee draw the position.
    pub show_board: Option<String>,
}

impl RefereeSettings {
    /// The stall limit of a referee that sets none. It has no search to wait for.
    pub const DEFAULT_STALL: Duration = Duration::from_secs(10);

    /// Refuses a referee that does not start, or cannot rule on the start of `game`.
    pub fn check(&self, game: GameId, stop: &Stop) -> Result<()> {
        let mut referee = RefereeEngine::new(game, self, stop, "start");
        match referee.try_ruling(&TextPosition::default(), &[])? {
            Ok(_) => Ok(()),
            Err(cause) => Err(Error::Input(format!("the referee of {game} cannot start: {cause}"))),
        }
    }
}

/// A referee engine in one game. It is started when it is first asked, and goes back to the pool
/// afterwards.
pub struct RefereeEngine {
    game: GameId,
    settings: Arc<RefereeSettings>,
    process: Option<EngineProcess>,
    pool: Arc<EnginePool>,
    stop: Stop,
    label: String,
}

impl RefereeEngine {
    /// The referee of `game`. In the log, `occasion` (such as `game 3`) marks its lines.
    pub fn new(game: GameId, settings: &RefereeSettings, stop: &Stop, occasion: &str) -> Self {
        Self {
            game,
            settings: Arc::new(settings.clone()),
            process: None,
            pool: EnginePool::shared(),
            stop: stop.clone(),
            label: format!("{occasion} (referee)"),
        }
    }

    /// A copy of the referee for another game, with no process yet.
    pub fn for_new_game(&self) -> Self {
        Self {
            game: self.game,
            settings: self.settings.clone(),
            process: None,
            pool: self.pool.clone(),
            stop: self.stop.clone(),
            label: self.label.clone(),
        }
    }

    /// How the referee is started.
    pub fn engine(&self) -> &Engine {
        &self.settings.engine
    }

    /// Whether the referee's rulings have the outcomes of rolls.
    pub fn lists_rolls(&self) -> bool {
        self.settings.list_rolls.is_some()
    }

    /// The ruling on the position that `turns` reach from `opening`. A referee that fails is
    /// restarted and asked again. The game can go on then, since each query has the whole position.
    /// A turn that the referee refuses is an [`Error::Input`].
    pub fn ruling(&mut self, opening: &TextPosition, turns: &[String]) -> Result<Ruling> {
        let game = self.game;
        let mut tries = 1;
        let cause = loop {
            match self.try_ruling(opening, turns)? {
                Ok(ruling) => return Ok(ruling),
                Err(cause) if tries == MAX_TRIES => break cause,
                Err(cause) => {
                    tell(&format!("warning: the referee of {game} is restarted: {cause}"));
                }
            }
            tries += 1;
        };
        let mut message = format!("the referee of {game} failed {MAX_TRIES} times: {cause}\n");
        if self.engine().protocol.keeps_board {
            return Err(Error::Failure(format!("{message}It was at: {}", opening.after(turns))));
        }
        message += &format!("It was sent: {}", opening.command(turns));
        if let Some(turn) = turns.last()
            && self.settings.list_moves.is_none()
        {
            let turn = printable(turn);
            message += &format!("\nIf `{turn}` is illegal, set `list_moves` to make it a forfeit.");
        }
        Err(Error::Failure(message))
    }

    /// The inner error says what went wrong. The process has then been killed.
    fn try_ruling(
        &mut self,
        opening: &TextPosition,
        turns: &[String],
    ) -> Result<std::result::Result<Ruling, String>> {
        let engine = &self.settings.engine;
        let is_new_game = self.process.is_none();
        let kept = self.process.take().or_else(|| self.pool.take(engine, &self.stop, &self.label));
        let start = || self.pool.start(engine, &self.stop, &self.label);
        let mut process = match kept.map_or_else(start, Ok) {
            Ok(process) => process,
            Err(cause) => return Ok(Err(cause)),
        };
        match self.ask(&mut process, opening, turns, is_new_game) {
            Ok(ruling) => {
                self.process = Some(process);
                Ok(Ok(ruling))
            }
            Err(Fault::Refused(cause)) => {
                self.process = Some(process);
                Err(Error::Input(cause))
            }
            Err(Fault::Interrupted) => Err(Error::Interrupted),
            Err(fault) => {
                let settings = EngineSettings::new(self.game, engine.clone());
                Ok(Err(format!("it {}", process.explain_trial(&fault, &settings))))
            }
        }
    }

    fn ask(
        &self,
        process: &mut EngineProcess,
        opening: &TextPosition,
        turns: &[String],
        is_new_game: bool,
    ) -> Answer<Ruling> {
        let RefereeSettings { engine, list_moves, list_rolls, show_board } = &*self.settings;
        if is_new_game {
            process.new_game(&EngineSettings::new(self.game, engine.clone()))?;
        }
        process.ruling(&RulesQuery {
            list_moves: list_moves.as_deref(),
            list_rolls: list_rolls.as_deref(),
            show_board: show_board.as_deref(),
            ..RulesQuery::status(opening, turns, engine.start_timeout())
        })
    }
}

impl Drop for RefereeEngine {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            self.pool.keep(process);
        }
    }
}
