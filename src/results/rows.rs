//! The rows of a run's CSV files. A field is a column, in order.

use std::io::{self, Write};
use std::path::Path;

use super::csv_file::{Cells, Columns, RowWriter};
use super::manifest::Manifest;
use crate::config::OrEngine;
use crate::error::Result;
use crate::game::{GameId, Outcome, Side, TextBoard};
use crate::named::named_enum;
use crate::player::{SearchName, Source, Termination};
use crate::search::Scheme;

/// A row of one of the files that hold measurements.
pub trait Row: Sized {
    /// The file's name.
    const FILE: &'static str;

    /// The file's columns in the results `folder`, whose `run.toml` may decide them.
    fn columns(folder: &Path) -> Result<Columns>;

    /// Writes the row as one line.
    fn write(&self, writer: &mut RowWriter<impl Write>) -> io::Result<()>;

    /// Reads the row from its cells.
    fn read(cells: &mut Cells<'_>) -> Result<Self>;
}

/// Declares a [`Row`] whose columns are its fields. A file needs the first `requiring` of them.
macro_rules! row {
    ($(#[$meta:meta])* pub struct $type:ident in $file:literal requiring $required:literal {
        $($(#[$field_meta:meta])* $field:ident: $field_type:ty,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $type {
            $($(#[$field_meta])* pub $field: $field_type,)+
        }

        impl Row for $type {
            const FILE: &'static str = $file;

            fn columns(_: &Path) -> Result<Columns> {
                Ok(Columns::new(&[$(stringify!($field)),+], $required))
            }

            fn write(&self, writer: &mut RowWriter<impl Write>) -> io::Result<()> {
                $(writer.cell(&self.$field)?;)+
                writer.end_row()
            }

            fn read(cells: &mut Cells<'_>) -> Result<Self> {
                Ok(Self { $($field: cells.take()?,)+ })
            }
        }
    };
}

named_enum! {
    /// Who won a game.
    pub enum GameResult as "result" {
        /// The first side.
        First = "first",
        /// The second side.
        Second = "second",
        /// Neither.
        Draw = "draw",
        /// The game was disputed, or stopped with no loser.
        None = "none",
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Side::First) => Self::First,
            Outcome::Win(Side::Second) => Self::Second,
            Outcome::Draw => Self::Draw,
        }
    }
}

impl GameResult {
    /// The first and the second player's points, doubled so that a draw is whole.
    pub fn half_points(self) -> [usize; 2] {
        match self {
            Self::First => [2, 0],
            Self::Second => [0, 2],
            Self::Draw => [1, 1],
            Self::None => [0, 0],
        }
    }
}

row! {
    /// A game.
    pub struct GameRow in "games.csv" requiring 18 {
        /// The game's place in the schedule, from 1.
        game_id: u64,
        /// Which game it is.
        game: GameId,
        /// The iteration, from 1.
        iteration: u64,
        /// Who had the first side.
        first: String,
        /// Who had the second side.
        second: String,
        /// The position that it began from.
        opening: String,
        /// Who won. After a forfeit it need not follow from the scores.
        result: GameResult,
        /// The first player's score.
        first_score: f64,
        /// The second player's score.
        second_score: f64,
        /// How it ended.
        termination: Termination,
        /// The turns in `record`, each of which has a row in `turns.csv`.
        turns: u32,
        /// The first player's nodes, summed.
        first_nodes: Option<u64>,
        /// The second player's nodes, summed.
        second_nodes: Option<u64>,
        /// The first player's wall time, summed.
        first_wall_ms: Option<f64>,
        /// The second player's wall time, summed.
        second_wall_ms: Option<f64>,
        /// The first player's CPU time, summed.
        first_cpu_ms: Option<f64>,
        /// The second player's CPU time, summed.
        second_cpu_ms: Option<f64>,
        /// The turns played from the opening, separated by spaces.
        record: String,
        /// What ended the game, if it did not end normally.
        reason: String,
        /// The opening as the game's referee engine drew it, if the config asks for that.
        opening_board: TextBoard,
        /// The round, from 1, in a format that has rounds.
        round: Option<u32>,
    }
}

row! {
    /// A turn that a player chose.
    pub struct TurnRow in "turns.csv" requiring 12 {
        /// The game that the turn is part of.
        game_id: u64,
        /// The turn's place in the game's record, from 1.
        number: u32,
        /// Who chose it.
        player: String,
        /// The turn's text.
        turn: String,
        /// The position's value for that player.
        value: Option<f64>,
        /// The depth searched.
        depth: Option<u8>,
        /// Positions visited.
        nodes: Option<u64>,
        /// Search threads.
        threads: Option<usize>,
        /// Wall time.
        wall_ms: Option<f64>,
        /// The CPU time of all the search's threads.
        cpu_ms: Option<f64>,
        /// CPU time as a share of what all the cores could have given.
        cpu_percent: Option<f64>,
        /// Where it came from.
        source: Option<Source>,
        /// How much worse it is than the best turn, where that is known.
        regret: Option<f64>,
        /// The player's final margin with best play from before the turn, where that is known.
        exact_value: Option<f64>,
        /// Which game it is. Rows in early folders do not say.
        game: Option<GameId>,
        /// The position after the turn as the game's referee engine drew it, if it did.
        board: TextBoard,
    }
}

row! {
    /// One timed search.
    pub struct ScalingRow in "scaling.csv" requiring 15 {
        /// The game.
        game: GameId,
        /// Whose search it is.
        player: String,
        /// The algorithm.
        search: SearchName,
        /// The depth; none for `uct`, which is timed to a number of nodes.
        depth: Option<u8>,
        /// The scheme; `serial` is the baseline.
        parallel: OrEngine<Scheme>,
        /// Search threads.
        threads: usize,
        /// The position's text.
        position: String,
        /// Which timing of this search it is, from 1.
        repeat: u32,
        /// The turn chosen.
        turn: String,
        /// The position's value for the side to move.
        value: Option<f64>,
        /// Positions visited, unless it is an outside engine that does not say.
        nodes: Option<u64>,
        /// Wall time.
        wall_ms: f64,
        /// The CPU time of all the search's threads.
        cpu_ms: Option<f64>,
        /// CPU time as a share of what all the cores could have given.
        cpu_percent: Option<f64>,
        /// The share of the threads' time that went into searching and not waiting.
        busy_percent: Option<f64>,
        /// The longest chain of nodes that a scheme must search one after another. It is measured
        /// on one thread, and `nodes` over it bounds the speed-up on any number.
        critical_nodes: Option<u64>,
        /// The time for which its threads had work but no core, summed, where that is known.
        lost_ms: Option<f64>,
    }
}

impl ScalingRow {
    /// Whether other work, or a pause, took no more than a trifle of the search's time.
    pub fn had_its_cores(&self) -> bool {
        const MOST_LOST_SHARE: f64 = 0.05;
        const TRIFLE_MS: f64 = 2.0;
        let lost_ms = self.lost_ms.or_else(|| self.busy_less_cpu_ms()).unwrap_or(0.0);
        let wanted_ms = self.wall_ms.max(self.cpu_ms.unwrap_or(0.0) + lost_ms);
        lost_ms <= TRIFLE_MS.max(MOST_LOST_SHARE * wanted_ms)
    }

    /// What `lost_ms` would be, in a folder that lacks that column.
    fn busy_less_cpu_ms(&self) -> Option<f64> {
        let cpu_ms = self.cpu_ms?;
        let busy_ms = self.busy_percent? / 100.0 * self.wall_ms * self.threads as f64;
        let all_cores_ms = 100.0 * cpu_ms / self.cpu_percent?;
        Some(busy_ms.min(all_cores_ms) - cpu_ms)
    }
}

row! {
    /// One search on simulated cores.
    pub struct SimulatedRow in "scaling-simulated.csv" requiring 12 {
        /// The game.
        game: GameId,
        /// Whose search it is.
        player: String,
        /// The algorithm.
        search: SearchName,
        /// The depth; none for `uct`, which runs to a number of nodes.
        depth: Option<u8>,
        /// The scheme; `serial` is the baseline.
        parallel: OrEngine<Scheme>,
        /// Simulated cores.
        cores: usize,
        /// The position's text.
        position: String,
        /// The turn chosen.
        turn: String,
        /// The position's value for the side to move.
        value: Option<f64>,
        /// Positions visited.
        nodes: Option<u64>,
        /// The time on the simulated cores' clocks.
        simulated_ms: f64,
        /// The share of the cores' time that went into searching and not waiting.
        busy_percent: Option<f64>,
    }
}

impl SimulatedRow {
    /// The row as the only timing of its search.
    pub fn as_timing(&self) -> ScalingRow {
        let Self { game, player, search, depth, parallel, position, turn, value, nodes, .. } =
            self.clone();
        ScalingRow {
            game,
            player,
            search,
            depth,
            parallel,
            threads: self.cores,
            position,
            repeat: 1,
            turn,
            value,
            nodes,
            wall_ms: self.simulated_ms,
            cpu_ms: None,
            cpu_percent: None,
            busy_percent: self.busy_percent,
            critical_nodes: None,
            lost_ms: None,
        }
    }
}

impl GameRow {
    /// Whether the game has a result. Folders of version 0.1.0 give a stopped game as a draw.
    pub fn counts(&self) -> bool {
        self.result != GameResult::None
            && (self.termination, self.result) != (Termination::Abandoned, GameResult::Draw)
    }
}

/// One step of tuning.
#[derive(Debug, Clone, PartialEq)]
pub struct TuningRow {
    /// The pairs played, up to and with this step.
    pub pairs: u64,
    /// The parameters after the step, not rounded. Each has a column under its key.
    pub values: Vec<f64>,
    /// The wins, draws and losses of the side that had the perturbation added.
    pub results: [u64; 3],
    /// How many of the step's games either side forfeited.
    pub forfeits: u64,
}

impl TuningRow {
    /// The columns after the parameters'.
    const COUNTS: [&str; 4] = ["wins", "draws", "losses", "forfeits"];
}

impl Row for TuningRow {
    const FILE: &'static str = "tuning.csv";

    fn columns(folder: &Path) -> Result<Columns> {
        let tuning = Manifest::read(folder)?.plan.tuning;
        let parameters = tuning.map(|tuning| tuning.parameters).unwrap_or_default();
        let mut names = vec!["pairs".to_owned()];
        names.extend(parameters.into_iter().map(|(key, _)| key));
        let decimals = (1..names.len()).collect();
        names.extend(Self::COUNTS.map(String::from));
        Ok(Columns { required: names.len(), names, decimals })
    }

    fn write(&self, writer: &mut RowWriter<impl Write>) -> io::Result<()> {
        writer.cell(&self.pairs)?;
        for value in &self.values {
            writer.cell(value)?;
        }
        for count in &self.results {
            writer.cell(count)?;
        }
        writer.cell(&self.forfeits)?;
        writer.end_row()
    }

    fn read(cells: &mut Cells<'_>) -> Result<Self> {
        let pairs = cells.take()?;
        let parameters = cells.remaining() - Self::COUNTS.len();
        Ok(Self {
            pairs,
            values: (0..parameters).map(|_| cells.take()).collect::<Result<_>>()?,
            results: [cells.take()?, cells.take()?, cells.take()?],
            forfeits: cells.take()?,
        })
    }
}

/// A game of tuning that ended in a forfeit or a dispute.
#[derive(Debug, Clone, PartialEq)]
pub struct TuningFault(pub GameRow);

impl Row for TuningFault {
    const FILE: &'static str = "tuning-faults.csv";

    fn columns(folder: &Path) -> Result<Columns> {
        GameRow::columns(folder)
    }

    fn write(&self, writer: &mut RowWriter<impl Write>) -> io::Result<()> {
        self.0.write(writer)
    }

    fn read(cells: &mut Cells<'_>) -> Result<Self> {
        GameRow::read(cells).map(Self)
    }
}
