//! `plybench import`.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::config::Plan;
use crate::console::tell;
use crate::error::{Error, Result};
use crate::game::{GameId, Position, Side};
use crate::games::connect6::position::{COLOURS, Connect6};
use crate::games::connect6::records::{Ending, EndingKind, RecordedGame, read_games};
use crate::player::Termination;
use crate::plugin::Run;
use crate::report;
use crate::results::{GameResult, GameRow, LockedFolder, Manifest, Shard, TurnRow};

/// Referee Connect6 game records, and write them as a results folder with a report
///
/// A bad record is named with its file, game and turn, and the good ones are kept.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench import records/*.sgf --out results/imported")]
pub struct Args {
    /// Files of C6, SGF or CSV records; `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The results folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the run in that folder; only files that plybench wrote are removed
    #[arg(long)]
    fresh: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        self.files.iter().try_for_each(|file| check_opens(file))?;
        let (mut games, left_out) = read(&self.files);
        if games.is_empty() {
            return Err(Error::Input("there is no good game to import".into()));
        }
        let manifest = Manifest::new(&Plan::unscheduled(), Shard::WHOLE, 1)?;
        let locked = LockedFolder::take(&self.out, &manifest.plan)?;
        if locked.holds_run() && !self.fresh {
            return Err(Error::Input(format!(
                "{} already holds a run; choose another --out, or replace that run with --fresh",
                self.out.display()
            )));
        }
        unify_names(&mut games);
        let connect6 = Connect6::id()?;
        locked.clear()?;
        locked.write_manifest(&manifest)?;
        let numbered = || (1..).zip(&games);
        locked.write_rows(
            numbered().flat_map(|(id, (game, _))| turn_rows(connect6, id, game)).map(Ok),
        )?;
        locked.write_rows(
            numbered().map(|(id, (game, ending))| Ok(game_row(connect6, id, game, *ending))),
        )?;
        locked.write_manifest(&Manifest { finished: true, ..manifest })?;
        tell(&format!("Games imported: {}. Left out: {left_out}.", games.len()));
        tell_inferred(
            games.iter().filter(|(_, ending)| ending.kind == EndingKind::Inferred).count(),
        );
        report::draw(&self.out)
    }
}

/// Says how many results were inferred, if any were.
pub(super) fn tell_inferred(count: usize) {
    if count > 0 {
        tell(&format!(
            "Results inferred: {count}. Little Golem records none, so the side that moved last \
             is taken to have won by resignation, and a game of 150 turns to be drawn."
        ));
    }
}

/// A mistyped name is refused, where a file with bad contents is only left out.
fn check_opens(file: &Path) -> Result<()> {
    let refuse = |cause| Err(Error::Input(format!("cannot read {}: {cause}", file.display())));
    match file.metadata() {
        _ if file == Path::new("-") => Ok(()),
        Ok(found) if found.is_dir() => refuse("it is a folder; name the files in it".into()),
        // Opening a pipe only to close it would end its writer.
        Ok(found) if found.is_file() => {
            File::open(file).map(drop).or_else(|cause| refuse(cause.to_string()))
        }
        found => found.map(drop).or_else(|cause| refuse(cause.to_string())),
    }
}

/// The good games of all the files, and how many games and files were warned of.
fn read(files: &[PathBuf]) -> (Vec<(RecordedGame, Ending)>, usize) {
    let mut games = Vec::new();
    let mut left_out = 0;
    let mut leave_out = |cause: String| {
        tell(&format!("warning: {cause}"));
        left_out += 1;
    };
    for file in files {
        let entries = read_games(file).unwrap_or_else(|error| {
            leave_out(error.to_string());
            Vec::new()
        });
        for entry in entries {
            match entry.game.and_then(finished) {
                Ok(game) => games.push(game),
                Err(cause) => leave_out(format!("{}: {cause}", entry.place)),
            }
        }
    }
    (games, left_out)
}

/// The game with its ending, and with colours for the names that it lacks.
fn finished(mut game: RecordedGame) -> std::result::Result<(RecordedGame, Ending), String> {
    let ending = game.ending.ok_or_else(|| {
        format!("turn {}: it stops here undecided, and states no result", game.turns.len())
    })?;
    for (name, colour) in game.players.iter_mut().zip(COLOURS) {
        if name.is_empty() {
            *name = colour.into();
        }
    }
    Ok((game, ending))
}

/// Gives names that differ only in letter case or spacing the spelling that comes first.
fn unify_names(games: &mut [(RecordedGame, Ending)]) {
    let mut spellings = HashMap::new();
    let mut seen = HashSet::new();
    for name in games.iter_mut().flat_map(|(game, _)| &mut game.players) {
        let key = name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let first: &String = spellings.entry(key).or_insert_with(|| name.clone());
        if seen.insert(name.clone()) {
            if name != first {
                tell(&format!("`{name}` is taken to be `{first}`."));
            } else if name.contains(char::REPLACEMENT_CHARACTER) {
                tell(&format!("warning: the name `{name}` is not valid in its file's encoding"));
            }
        }
        name.clone_from(first);
    }
}

fn game_row(
    connect6: GameId,
    game_id: u64,
    game: &RecordedGame,
    Ending { winner, kind }: Ending,
) -> GameRow {
    let result = match winner {
        Some(Side::First) => GameResult::First,
        Some(Side::Second) => GameResult::Second,
        None => GameResult::Draw,
    };
    let (termination, reason) = match (kind, winner) {
        (EndingKind::Board, _) => (Termination::Normal, ""),
        (EndingKind::Inferred, None) => {
            (Termination::Normal, "inferred: Little Golem draws a game after 150 turns")
        }
        (EndingKind::Inferred, _) => {
            (Termination::Resigned, "inferred: the record has no result, and the winner moved last")
        }
        (_, None) => (Termination::Normal, "drawn before the board was full"),
        (EndingKind::Stated, _) => (Termination::Resigned, "lost before six were in a row"),
        (EndingKind::Time, _) => (Termination::Time, "lost on time"),
        (EndingKind::Forfeit, _) => (Termination::Illegal, "forfeited"),
    };
    let [first_score, second_score] = result.half_points().map(|halves| halves as f64 / 2.0);
    let [first, second] = game.players.clone();
    GameRow {
        game_id,
        game: connect6,
        iteration: 1,
        first,
        second,
        opening: Connect6::empty().text(),
        result,
        first_score,
        second_score,
        termination,
        turns: game.turns.len() as u32,
        first_nodes: None,
        second_nodes: None,
        first_wall_ms: None,
        second_wall_ms: None,
        first_cpu_ms: None,
        second_cpu_ms: None,
        record: game.turns.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        reason: match &game.lone_stone {
            Some(stone) => format!("{reason}, after one stone of a turn ({stone})"),
            None => reason.into(),
        },
        opening_board: Default::default(),
        round: None,
    }
}

fn turn_rows(connect6: GameId, game_id: u64, game: &RecordedGame) -> impl Iterator<Item = TurnRow> {
    let turns = game.turns.iter().zip(game.players.iter().cycle());
    (1..).zip(turns).map(move |(number, (turn, player))| TurnRow {
        game_id,
        number,
        player: player.clone(),
        turn: turn.to_string(),
        value: None,
        depth: None,
        nodes: None,
        threads: None,
        wall_ms: None,
        cpu_ms: None,
        cpu_percent: None,
        source: None,
        regret: None,
        exact_value: None,
        game: Some(connect6),
        board: Default::default(),
    })
}
