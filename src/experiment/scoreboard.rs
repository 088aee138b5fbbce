//! The standings so far, for the progress display.

use std::collections::{BTreeMap, HashMap};

use crate::game::GameId;
use crate::results::GameRow;

/// The most players shown for one game.
const SHOWN_PLAYERS: usize = 4;
/// The most characters shown of a name.
const SHOWN_LETTERS: usize = 16;

/// Each player's share of the points against other players, in each game.
#[derive(Debug, Default)]
pub struct Scoreboard(BTreeMap<GameId, Board>);

#[derive(Debug, Default)]
struct Board {
    /// Each player's half points and games.
    players: HashMap<String, [usize; 2]>,
    disputed: u64,
}

impl Scoreboard {
    /// Takes a finished game.
    pub fn add(&mut self, row: &GameRow) {
        let Some(earned) = row.half_points().filter(|_| row.first != row.second) else { return };
        let board = self.0.entry(row.game).or_default();
        board.disputed += u64::from(row.is_disputed());
        for (name, earned) in [&row.first, &row.second].into_iter().zip(earned) {
            let [half_points, games] = board.players.entry(name.clone()).or_default();
            *half_points += earned;
            *games += 1;
        }
    }

    /// A line for each game, such as `chess: Ann 80%, Bob 35%, Cy 35%`.
    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(|(game, board)| format!("{game}: {}", board.line())).collect()
    }
}

impl Board {
    fn line(&self) -> String {
        let shares = self
            .players
            .iter()
            .map(|(name, &[half_points, games])| (50.0 * half_points as f64 / games as f64, name));
        let mut shares: Vec<(f64, &String)> = shares.collect();
        shares.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let shown = shares.iter().take(SHOWN_PLAYERS);
        let mut parts: Vec<String> =
            shown.map(|(share, name)| format!("{name:.SHOWN_LETTERS$} {share:.0}%")).collect();
        if shares.len() > SHOWN_PLAYERS {
            parts.push("…".into());
        }
        if self.disputed > 0 {
            parts.push(format!("{} disputed", self.disputed));
        }
        parts.join(", ")
    }
}
