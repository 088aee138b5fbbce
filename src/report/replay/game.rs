//! A game's positions, and what is said about it and about each of its turns.

use super::samples::Sample;
use crate::game::{Position, Side};
use crate::named::Named;
use crate::player::{Source, Termination};
use crate::report::column::Columns;
use crate::report::table::Table;
use crate::report::words::{count, decimal, or_nothing, plain, signed_decimal, time, whole};
use crate::results::{GameResult, GameRow};
use crate::search::DECISIVE;

/// What the table of turns has in place of a side for a roll. `replay.js` knows it too.
const ROLL: &str = "(roll)";

pub struct Replay<'a> {
    sample: &'a Sample,
    /// The opening, then the position after each turn. There are none without the game's rules.
    pub positions: Vec<Box<dyn Position>>,
}

impl<'a> Replay<'a> {
    /// Plays the record if this program has the rules, or says what is wrong with it.
    pub fn of(sample: &'a Sample) -> Result<Self, String> {
        let game = &sample.game;
        let Some(rules) = game.game.known_rules() else { return Ok(Self::unplayed(sample)) };
        let mut position =
            rules.parse(&game.opening).map_err(|cause| format!("the opening: {cause}"))?;
        let mut positions = vec![position.clone()];
        for (number, turn) in (1..).zip(game.record.split_whitespace()) {
            position.try_play(turn).map_err(|cause| format!("turn {number}: {cause}"))?;
            positions.push(position.clone());
        }
        Ok(Self { sample, positions })
    }

    /// The turns alone, with no positions.
    pub fn unplayed(sample: &'a Sample) -> Self {
        Self { sample, positions: Vec::new() }
    }

    /// The number of turns and rolls.
    pub fn length(&self) -> usize {
        self.sample.length()
    }

    /// Such as `Chess, game 2: Ann (white) against Bob (black)`.
    pub fn heading(&self) -> String {
        let game = &self.sample.game;
        let [first, second] = game.game.colours();
        let players = format!("{} ({first}) against {} ({second})", game.first, game.second);
        plain(&format!("{}, game {}: {players}", game.game.title(), game.game_id))
    }

    /// Such as `Bob (black) wins 51–37 after 24 turns.`, and why if the rules did not end it.
    pub fn ending(&self) -> String {
        let game = &self.sample.game;
        let cause = cause(game).map(|cause| format!(" {cause}")).unwrap_or_default();
        plain(&format!(
            "{} after {}.{cause}",
            result(game),
            count(self.sample.turn_count(), "turn")
        ))
    }

    /// The first side's final margin with best play, at the opening and after each turn, as far as
    /// the game was graded.
    fn exact_values(&self) -> Vec<Option<f64>> {
        let mut values = vec![None; self.length() + 1];
        for (index, figures) in self.sample.turns.iter().enumerate() {
            if let Some((side, value)) = self.mover(index).zip(figures.exact_value) {
                let sign = if side == Side::First { 1.0 } else { -1.0 };
                values[index] = Some(sign * value);
                values[index + 1] = figures.regret.map(|regret| sign * (value - regret));
            }
        }
        values
    }

    /// The numbers of the turns after which best play gave another result than before.
    pub fn turning_points(&self) -> Vec<usize> {
        let values = self.exact_values();
        let result = |turn: usize| values[turn]?.partial_cmp(&0.0);
        let changes =
            |&turn: &usize| result(turn - 1).zip(result(turn)).is_some_and(|(a, b)| a != b);
        (1..values.len()).filter(changes).collect()
    }

    /// What best play gave from the opening, and the last turn that changed its result.
    pub fn course(&self) -> Option<String> {
        let values = self.exact_values();
        let opening = format!("With best play the opening is {}", self.verdict(values[0]?));
        let points = self.turning_points();
        let Some(&last) = points.last() else {
            return Some(format!("{opening}, and no turn changed the result."));
        };
        let when = match points.len() {
            1 => "once,".into(),
            times => format!("{times} times, last"),
        };
        Some(plain(&format!(
            "{opening}. The result changed {when} at turn {last}, from {} to {}.",
            self.verdict(values[last - 1]?),
            self.verdict(values[last]?),
        )))
    }

    /// Such as `red +3`, for the first side's `margin`.
    fn verdict(&self, margin: f64) -> String {
        let winner = self.sample.game.game.colours()[usize::from(margin < 0.0)];
        if margin == 0.0 {
            "a draw".into()
        } else {
            format!("{winner} {}", signed_decimal(margin.abs()))
        }
    }

    /// The side that played the turn at `index`, if it is known.
    fn mover(&self, index: usize) -> Option<Side> {
        let before = self.positions.get(index).map(|position| position.side());
        before.or_else(|| self.sample.turns.get(index)?.side)
    }

    /// Whether the record's word at `index` is known to be a roll.
    fn is_roll(&self, index: usize) -> bool {
        match self.positions.get(index) {
            Some(before) => before.is_roll(),
            None => {
                let figures = &self.sample.turns;
                figures.len() > self.sample.game.turns as usize && !figures[index].has_row
            }
        }
    }

    /// The text of the position that the game began from.
    pub fn opening(&self) -> String {
        let stored = || self.sample.game.opening.clone();
        plain(&self.positions.first().map_or_else(stored, |position| position.text()))
    }

    /// The lines of the board that the referee drew after that many turns, if it drew one. A roll
    /// has no board of its own.
    pub fn text_board(&self, turn: usize) -> Option<String> {
        let board = match (0..turn).rfind(|&index| !self.is_roll(index)) {
            None => &self.sample.game.opening_board,
            Some(index) => &self.sample.turns.get(index)?.board,
        };
        let lines: Vec<String> = board.lines().iter().map(|line| plain(line)).collect();
        (!board.is_empty()).then(|| lines.join("\n"))
    }

    /// Why there is no board, if neither this program nor a referee has drawn one.
    pub fn missing_rules(&self) -> Option<String> {
        let game = &self.sample.game;
        (game.game.known_rules().is_none() && game.opening_board.is_empty()).then(|| {
            format!(
                "There is no board, because this program lacks the rules of {} and no referee drew one.",
                plain(game.game.title())
            )
        })
    }

    /// A row for each turn.
    pub fn turns(&self) -> Table {
        let game = &self.sample.game;
        let colours = game.game.colours();
        let record: Vec<&str> = game.record.split_whitespace().collect();
        let exact_values = self.exact_values();
        let figures = |&index: &usize| self.sample.turns.get(index).cloned().unwrap_or_default();

        let mut columns = Columns::<usize>::default();
        columns.label("#", |index| (index + 1).to_string());
        columns.label("Side", |&index| match self.is_roll(index) {
            true => ROLL.into(),
            false => or_nothing(self.mover(index), |side| colours[side.index()].into()),
        });
        columns.label("Turn", |&index| record[index].into());
        columns.figure("Best play", |index| Some(self.verdict(exact_values[index + 1]?)));
        columns.figure("Score", |index| {
            let [first, second] = self.positions.get(index + 1)?.points()?;
            Some(format!("{first}–{second}"))
        });
        columns.figure("Value", |index| figures(index).value.map(signed_decimal));
        columns.figure("Time", |index| figures(index).wall_ms.map(time));
        columns.figure("Nodes", |index| figures(index).nodes.map(whole));
        columns.figure("Regret", |index| figures(index).regret.map(decimal));
        columns.figure("Depth", |index| figures(index).depth.map(|depth| depth.to_string()));
        columns.figure("Source", |index| figures(index).source.map(|source| source.to_string()));
        let turning_points = self.turning_points();
        let table = (columns.table("Turns", 0..record.len()))
            .marking((1..=record.len()).map(|turn| turning_points.contains(&turn)));

        let [exact, scored, valued, graded] = ["Best play", "Score", "Value", "Regret"]
            .map(|heading| table.lines[0].contains(&heading.into()));
        let has_decisive_value = self.sample.turns.iter().any(|turn| {
            turn.source != Some(Source::Engine) && turn.value.map(f64::abs) > Some(DECISIVE.into())
        });
        let [first, second] = colours;
        table
            .note_if(
                exact,
                "Best play is the exact final margin if both play perfectly after the turn.",
            )
            .note_if(!turning_points.is_empty(), "A marked turn changed its result.")
            .note_if(scored, format!("Score is {first}'s, then {second}'s, after the turn."))
            .note_if(valued, "Value is the mover's own estimate, for the mover.")
            .note_if(
                has_decisive_value,
                format!(
                    "A value beyond ±{} is a forced win or loss; the further beyond, the sooner.",
                    whole(DECISIVE as u64)
                ),
            )
            .note_if(graded, "Regret is the points that the turn gave away against best play.")
    }
}

/// Such as `Bob (black) wins 51–37`.
pub fn result(game: &GameRow) -> String {
    let [first, second] = game.game.colours();
    let (words, own, other) = match game.result {
        GameResult::First => {
            (format!("{} ({first}) wins", game.first), game.first_score, game.second_score)
        }
        GameResult::Second => {
            (format!("{} ({second}) wins", game.second), game.second_score, game.first_score)
        }
        GameResult::Draw if game.counts() => ("Drawn".into(), game.first_score, game.second_score),
        GameResult::Draw | GameResult::None => return "No result".into(),
    };
    // After a forfeit the points on the board did not decide anything.
    let by_points = game.game.has_points() && game.termination == Termination::Normal;
    if by_points { format!("{words} {own}–{other}") } else { words }
}

/// Why a game ended, if the rules did not end it: such as `Bob (black) forfeited on time: …`.
pub fn cause(game: &GameRow) -> Option<String> {
    let [first, second] = game.game.colours();
    let loser = match game.result {
        GameResult::First => Some(format!("{} ({second})", game.second)),
        GameResult::Second => Some(format!("{} ({first})", game.first)),
        GameResult::Draw | GameResult::None => None,
    };
    let what = match (game.termination, loser) {
        (Termination::Normal, _) => return None,
        (Termination::Disputed, _) => "The game is disputed".into(),
        (Termination::Resigned, Some(loser)) => format!("{loser} resigned"),
        (Termination::Time, Some(loser)) => format!("{loser} forfeited on time"),
        (Termination::Illegal, Some(loser)) => format!("{loser} forfeited by an illegal turn"),
        (Termination::Crash, Some(loser)) => format!("{loser} forfeited by crashing"),
        (Termination::Stalled, Some(loser)) => format!("{loser} forfeited by not answering"),
        (Termination::Abandoned, Some(loser)) => format!("{loser} forfeited by leaving"),
        (Termination::Adjudicated | Termination::Abandoned, _) => {
            format!("The game was {}", game.termination)
        }
        (other, _) => format!("The game ended as \"{other}\""),
    };
    let reason = game.reason.trim_end_matches('.').replace('`', "\"");
    let says_more = !reason.is_empty() && reason != game.termination.name();
    Some(if says_more { format!("{what}: {reason}.") } else { format!("{what}.") })
}
