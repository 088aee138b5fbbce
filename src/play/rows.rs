//! Referees a game in the terminal, which gives its rows.

use super::screen::Screen;
use crate::error::Result;
use crate::experiment::{Referee, ScheduledGame, TimeControl, grade};
use crate::game::{Outcome, Rulebook, RustRulebook, Side};
use crate::os::cores;
use crate::player::{Reply, Request};
use crate::results::{GameResult, GameRow, TurnRow};
use crate::search::Stop;

/// A game's rows.
pub type Rows = (GameRow, Vec<TurnRow>);

/// Referees the turns on `screen`, and then those that `ask` gives.
pub fn referee(
    screen: &mut Screen,
    time_controls: [TimeControl; 2],
    mut ask: impl FnMut(&mut Screen, &Request<'_>) -> Result<Reply>,
) -> Result<Rows> {
    let names = screen.names.clone();
    let players = names.each_ref().map(String::as_str);
    let scheduled = ScheduledGame { game_id: 1, iteration: 1, game: screen.game, players };
    let state = RustRulebook::of(screen.game)?.state_at(&screen.opening.text())?;
    let referee = Referee::new(scheduled, state, time_controls, cores());
    referee.play(|request| match screen.played.get(request.state.turns().len()) {
        Some(played) => Ok(Reply::Turn(played.choice.clone())),
        None => ask(screen, request),
    })
}

/// Adds each turn's regret if the game's solution is at hand, and shows the result.
pub fn conclude(screen: &mut Screen, (game, mut turns): Rows) -> Result<Rows> {
    if screen.coach.solution.is_some() {
        grade(screen.game, &game.opening, &mut turns, &Stop::default())?;
    }
    screen.announce(&game);
    Ok((game, turns))
}

/// Names the `loser` of a game that was given up, who need not have been to move. With none, the
/// game does not count.
pub fn set_loser(game: &mut GameRow, loser: Option<Side>) {
    let outcome = loser.map(|loser| Outcome::Win(loser.other()));
    game.result = outcome.map_or(GameResult::None, GameResult::from);
    if !game.game.has_points() {
        [game.first_score, game.second_score] = outcome.map_or([0.0; 2], Outcome::scores);
    }
}
