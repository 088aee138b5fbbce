//! Plays one game, checking every turn and keeping the clocks.

use std::ops::Add;
use std::time::Duration;

use super::adjudicator::{Adjudicator, End};
use super::attempt::Attempt;
use super::percent;
use super::scheduler::ScheduledGame;
use super::seat::Seat;
use crate::config::{Adjudication, PlayerConfig};
use crate::engine::Forfeit;
use crate::error::{Error, Result};
use crate::game::{Dice, Side, State, Status, TextBoard};
use crate::os::{PauseWatch, millis};
use crate::player::{Choice, Clock, Deadline, Player, Reply, Request, Source, Termination};
use crate::results::{GameResult, GameRow, TurnRow};

/// A game's row, and those of its turns.
pub type Rows = (GameRow, Vec<TurnRow>);

/// The state, the clocks and the rows of a game under way.
pub struct Referee<'a> {
    scheduled: ScheduledGame<'a>,
    state: Box<dyn State>,
    time_controls: [TimeControl; 2],
    /// What `cpu_percent` is a share of.
    cores: usize,
    opening: String,
    opening_board: TextBoard,
    adjudicator: Adjudicator,
    clocks: [Option<Duration>; 2],
    /// The turns that each side has played on its clock.
    turns_played: [u32; 2],
    totals: [Totals; 2],
    turns: Vec<TurnRow>,
}

/// A side's limits on time.
#[derive(Debug, Clone, Copy, Default)]
pub struct TimeControl {
    /// The time for the game.
    pub clock: Option<Clock>,
    /// The time for a turn.
    pub movetime: Option<Duration>,
    /// How far the side may overrun either before it loses.
    pub margin: Duration,
}

impl TimeControl {
    /// The limits on time among the keys of `player`.
    pub fn of(player: &PlayerConfig) -> Self {
        let budget = player.budget();
        Self { clock: budget.clock, movetime: budget.movetime, margin: player.time_margin() }
    }

    /// Whether the side can lose on time.
    pub fn has_limit(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }

    fn increment(self) -> Duration {
        self.clock.map_or(Duration::ZERO, |clock| clock.increment)
    }
}

/// One side's sums, each `None` until something is measured.
#[derive(Default)]
struct Totals {
    nodes: Option<u64>,
    wall: Option<Duration>,
    cpu: Option<Duration>,
}

impl<'a> Referee<'a> {
    /// A game that is about to start from `state`.
    pub fn new(
        scheduled: ScheduledGame<'a>,
        state: Box<dyn State>,
        time_controls: [TimeControl; 2],
        cores: usize,
    ) -> Self {
        Self {
            scheduled,
            time_controls,
            cores,
            opening: state.text(),
            opening_board: state.board(),
            state,
            adjudicator: Adjudicator::new(scheduled.game, Adjudication::default()),
            clocks: time_controls.map(|control| control.clock.map(Clock::at_start)),
            turns_played: [0; 2],
            totals: Default::default(),
            turns: Vec::new(),
        }
    }

    /// Lets these rules end the game early.
    pub fn with_adjudication(self, rules: Adjudication) -> Self {
        Self { adjudicator: Adjudicator::new(self.scheduled.game, rules), ..self }
    }

    /// Plays out a game whose rules this program has, with `ask` getting each side's turns and rolls.
    pub fn play(mut self, mut ask: impl FnMut(&Request<'_>) -> Result<Reply>) -> Result<Rows> {
        loop {
            let status = Status::of(self.state.position()?);
            if let Some(end) = self.step(status, &mut ask)? {
                return Ok(self.into_rows(end));
            }
        }
    }

    /// Plays out any game between the players in `seats`.
    pub fn play_seats(
        mut self,
        seats: &mut [Seat; 2],
        mut dice: Dice,
        attempt: &mut Attempt,
    ) -> Result<Rows> {
        let is_timed = self.time_controls.iter().any(TimeControl::has_limit);
        // For each side, the length of the record after its last turn.
        let mut last_turns = [0; 2];
        let end = loop {
            let status = match self.state.status() {
                Some(status) => status,
                None => match agreed_status(seats, &*self.state, last_turns)? {
                    Ok(status) => status,
                    Err(end) => break end,
                },
            };
            let ask = |request: &Request<'_>| {
                if let Some(roll) = dice.roll(request.side, &request.state.rolls()) {
                    return Ok(rolled(roll));
                }
                attempt.next_turn()?;
                let watch = is_timed.then(PauseWatch::start);
                let reply = seats[request.side.index()].choose(request)?;
                if let Reply::Turn(_) = reply {
                    last_turns[request.side.index()] = request.state.turns().len() + 1;
                }
                Ok(match watch {
                    Some(watch) => reply.without_paused_time(watch),
                    None => reply,
                })
            };
            if let Some(end) = self.step(status, ask)? {
                break end;
            }
        };
        if self.state.turns().is_empty() && end.termination == Termination::Normal {
            let game = self.scheduled.game;
            let cause = format!("{game} is already over in the opening `{}`", self.opening);
            return Err(Error::Failure(cause));
        }
        let end = dispute_if_provoked(end, seats, &*self.state, last_turns)?;
        Ok(self.into_rows(end))
    }

    /// Plays one turn or roll, or says how the game has ended instead.
    fn step(
        &mut self,
        status: Status,
        ask: impl FnOnce(&Request<'_>) -> Result<Reply>,
    ) -> Result<Option<End>> {
        let side = match status {
            Status::ToMove(side) => side,
            Status::Over(outcome) => {
                let reason = self.state.end_reason().unwrap_or_default();
                return Ok(Some(End { reason, ..End::by_rules(outcome) }));
            }
        };
        if let Some(end) = self.adjudicator.end() {
            return Ok(Some(end));
        }
        let loss = |termination, reason| Ok(Some(End::loss(side, termination, reason)));
        let clock = self.time_controls[side.index()].clock;
        let request = Request {
            state: &*self.state,
            side,
            clocks: self.clocks,
            increments: self.time_controls.map(TimeControl::increment),
            turns_to_go: clock.and_then(|clock| clock.turns_to_go(self.turns_played[side.index()])),
        };
        let choice = match ask(&request)? {
            Reply::Turn(choice) => choice,
            Reply::Forfeit { termination, reason } => return loss(termination, reason),
        };
        // A roll takes no time, and has no row.
        if self.state.is_roll() {
            return self.state.play(&choice.turn)?.map(|()| None).map_err(Error::Failure);
        }
        if let Err(reason) = self.charge_time(side, choice.wall) {
            return loss(Termination::Time, reason);
        }
        if let Err(rule) = self.state.play(&choice.turn)? {
            return loss(Termination::Illegal, format!("played `{}`: {rule}", choice.turn));
        }
        self.record(side, choice);
        Ok(None)
    }

    /// Takes a turn's time off the clock of `side`, or says why that side loses on time.
    fn charge_time(&mut self, side: Side, wall: Duration) -> std::result::Result<(), String> {
        let control = self.time_controls[side.index()];
        let clock = &mut self.clocks[side.index()];
        let deadline = Deadline::new(control.movetime, *clock, control.margin);
        if let Some(reason) = deadline.and_then(|deadline| deadline.missed_by(wall)) {
            return Err(reason);
        }
        let played = &mut self.turns_played[side.index()];
        let gain = control.clock.map_or(Duration::ZERO, |clock| clock.gain(*played));
        *clock = clock.map(|left| left.saturating_sub(wall).saturating_add(gain));
        *played += 1;
        Ok(())
    }

    /// Adds the row of the turn that has just been played.
    fn record(&mut self, mover: Side, choice: Choice) {
        let state = &self.state;
        let Choice { value, depth, nodes, threads, wall, cpu, source, .. } = choice;
        let side = mover.index();
        self.adjudicator.add(mover, value);
        let totals = &mut self.totals[side];
        add(&mut totals.nodes, nodes);
        add(&mut totals.wall, Some(wall));
        add(&mut totals.cpu, cpu);
        self.turns.push(TurnRow {
            game_id: self.scheduled.game_id,
            number: state.turns().len() as u32,
            player: self.scheduled.players[side].into(),
            turn: state.turns().last().cloned().unwrap_or_default(),
            value,
            depth,
            nodes,
            threads,
            wall_ms: Some(millis(wall)),
            cpu_ms: cpu.map(millis),
            cpu_percent: percent(cpu, wall, self.cores),
            source: Some(source),
            regret: None,
            exact_value: None,
            game: Some(self.scheduled.game),
            board: state.board(),
        });
    }

    fn into_rows(self, end: End) -> Rows {
        let state = self.state;
        let End { result, termination, reason } = end;
        let scores = match state.points().filter(|_| self.scheduled.game.has_points()) {
            Some(points) => points.map(f64::from),
            None => result.half_points().map(|halves| halves as f64 / 2.0),
        };
        let ScheduledGame { game_id, iteration, game, players } = self.scheduled;
        let [first, second] = &self.totals;
        let row = GameRow {
            game_id,
            game,
            iteration,
            first: players[0].into(),
            second: players[1].into(),
            opening: self.opening,
            result,
            first_score: scores[0],
            second_score: scores[1],
            termination,
            turns: self.turns.len() as u32,
            first_nodes: first.nodes,
            second_nodes: second.nodes,
            first_wall_ms: first.wall.map(millis),
            second_wall_ms: second.wall.map(millis),
            first_cpu_ms: first.cpu.map(millis),
            second_cpu_ms: second.cpu.map(millis),
            record: state.turns().join(" "),
            reason,
            opening_board: self.opening_board,
            round: None,
        };
        (row, self.turns)
    }
}

/// What tells a referee the outcome of a roll.
pub fn rolled(outcome: String) -> Reply {
    Reply::Turn(Choice::unmeasured(outcome, Duration::ZERO, Source::Search))
}

/// The status that both players give in a game with no referee, or else how that ends the game.
/// The last mover is asked first, so that it is the one to lose if its turn crashes both.
fn agreed_status(
    seats: &mut [Seat; 2],
    state: &dyn State,
    last_turns: [usize; 2],
) -> Result<std::result::Result<Status, End>> {
    let last_mover = if last_turns[1] > last_turns[0] { Side::Second } else { Side::First };
    let mut statuses = [Status::ToMove(Side::First); 2];
    for side in [last_mover, last_mover.other()] {
        match seats[side.index()].status(state)? {
            Ok(status) => statuses[side.index()] = status,
            Err(Forfeit { termination, reason }) => {
                return Ok(Err(End::loss(side, termination, reason)));
            }
        }
    }
    let [first, second] = statuses;
    if first == second {
        return Ok(Ok(first));
    }
    let reason = format!("the first player says that {first}, and the second that {second}");
    Ok(Err(End::disputed(reason)))
}

/// Where nothing checks turns, a player may have failed only because its opponent's was illegal.
/// So a forfeit becomes a dispute if reading the opponent's turns makes the player fail again.
fn dispute_if_provoked(
    end: End,
    seats: &[Seat; 2],
    state: &dyn State,
    last_turns: [usize; 2],
) -> Result<End> {
    let loser = if end.result == GameResult::First { Side::Second } else { Side::First };
    let known = last_turns[loser.index()];
    let is_provoked = end.termination.is_forfeit()
        && state.turn_count() == 0
        && known < last_turns[loser.other().index()]
        && seats[loser.index()].fails_after(known, state)?;
    if !is_provoked {
        return Ok(end);
    }
    let reason = format!(
        "the {} player cannot read `{}`, which may be illegal: it {}",
        ["first", "second"][loser.index()],
        state.turns()[known..].join(" "),
        end.reason
    );
    Ok(End::disputed(reason))
}

fn add<T: Add<Output = T> + Copy>(total: &mut Option<T>, amount: Option<T>) {
    *total = total.iter().copied().chain(amount).reduce(T::add);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rulebook, RustRulebook};

    /// A game on a clock of 1 s + 1 s, in which the players send these turns after these seconds.
    fn scripted(game: crate::game::GameId, script: &[(&str, f64)]) -> (GameRow, Vec<TurnRow>) {
        let second = Duration::from_secs(1);
        scripted_on(Clock { base: second, increment: second, period: None }, game, script)
    }

    fn scripted_on(clock: Clock, game: crate::game::GameId, script: &[(&str, f64)]) -> Rows {
        let control =
            TimeControl { clock: Some(clock), movetime: None, margin: Duration::from_millis(50) };
        let scheduled = ScheduledGame { game_id: 1, iteration: 1, game, players: ["A", "B"] };
        let mut replies = script.iter().map(|&(turn, seconds)| {
            let wall = Duration::from_secs_f64(seconds);
            let choice = Choice::unmeasured(turn.into(), wall, Source::Engine);
            Reply::Turn(Choice { cpu: Some(wall), ..choice })
        });
        let start = RustRulebook::of(game).unwrap().start().unwrap();
        Referee::new(scheduled, start, [control; 2], 4)
            .play(|_| Ok(replies.next().unwrap()))
            .unwrap()
    }

    #[test]
    fn an_illegal_turn_loses_and_stays_out_of_the_record() {
        let (game, turns) =
            scripted(crate::games::for_test("connect6"), &[("JJ", 0.5), ("JJKK", 0.5)]);
        assert_eq!((game.result, game.termination), (GameResult::First, Termination::Illegal));
        assert_eq!((game.first_score, game.second_score), (1.0, 0.0));
        assert_eq!((game.record.as_str(), turns.len()), ("JJ", 1));
        assert_eq!((game.first_nodes, game.second_wall_ms), (None, None));
        assert_eq!(turns[0].cpu_percent, Some(25.0));
    }

    #[test]
    fn a_period_adds_the_base_time_to_what_is_left() {
        let base = Duration::from_secs(1);
        let clock = Clock { base, increment: Duration::ZERO, period: Some(2) };
        let game = crate::games::for_test("connect6");
        // The first side has 1.2 s for its third turn, and the second 1.1 s.
        let period = [("JJ", 0.4), ("AAAC", 0.5), ("JKKJ", 0.4), ("SSSQ", 0.4)];
        let (row, _) =
            scripted_on(clock, game, &[&period[..], &[("CCCE", 1.2), ("QAQC", 1.2)]].concat());
        assert_eq!(
            (row.result, row.termination, row.turns),
            (GameResult::First, Termination::Time, 5)
        );
        // Nothing is added before the period's last turn has been played.
        let (row, _) = scripted_on(clock, game, &[("JJ", 0.6), ("AAAC", 0.1), ("JKKJ", 0.6)]);
        assert_eq!((row.result, row.termination), (GameResult::Second, Termination::Time));
    }

    #[test]
    fn the_clock_keeps_its_increments_and_forgives_only_the_margin() {
        let script = [("JJ", 0.5), ("AAAC", 1.04), ("JKKJ", 1.5), ("SSSQ", 1.06)];
        let (game, _) = scripted(crate::games::for_test("connect6"), &script);
        assert_eq!((game.result, game.termination), (GameResult::First, Termination::Time));
        assert_eq!((game.turns, game.first_wall_ms), (3, Some(2000.0)));
    }
}
