//! One game as a task, for a tournament and for tuning alike.

use std::sync::Arc;

use super::attempt::Attempt;
use super::grading;
use super::learning::{Knowledge, Profiles};
use super::openings::Purpose;
use super::referee::{Referee, Rows, TimeControl};
use super::runner::{Attempted, Job, Task};
use super::scheduler::ScheduledGame;
use super::seat::Seat;
use crate::config::{Adjudication, Plan, PlayerConfig, Tournament, Tuning};
use crate::engine::{RefereeSettings, rulebook};
use crate::error::Result;
use crate::game::{Dice, GameId};
use crate::os::cores;
use crate::player::Termination;
use crate::random::{combine, hash_text};
use crate::results::{GameResult, GameRow, Identity, TurnRow};

/// A player, as a task knows it.
pub struct Entrant {
    pub name: String,
    pub config: PlayerConfig,
    pub identity: Arc<Identity>,
    /// In tuning, the values of the parameters from which `config` was made.
    pub tuned: Option<Vec<f64>>,
}

/// How the games of one kind are played in one experiment.
pub struct Conditions {
    pub game: GameId,
    referee: Option<RefereeSettings>,
    adjudication: Adjudication,
    /// Whether every turn is compared with perfect play.
    pub is_graded: bool,
    /// What comes before a game's number in messages and logs, such as `game`.
    pub label: &'static str,
    /// What `cpu_percent` is a share of.
    cores: usize,
    /// With an iteration, it decides the rolls.
    dice_seed: u64,
}

impl Conditions {
    pub fn of(plan: &Plan, tournament: &Tournament, game: GameId) -> Self {
        Self {
            game,
            referee: plan.referee(game),
            adjudication: tournament.adjudication(game),
            is_graded: tournament.grade,
            label: "game",
            cores: cores(),
            dice_seed: combine(&[plan.seed, Purpose::Dice as u64, game.seed_part()]),
        }
    }

    /// The conditions of a tuning's own games. Their turns are not kept, so `grade` is only for the
    /// closing match.
    pub fn of_tuning(plan: &Plan, tuning: &Tuning) -> Self {
        let conditions = Self::of(plan, &tuning.conditions, tuning.game);
        Self { label: "tuning game", is_graded: false, ..conditions }
    }
}

/// A game to play. Its key is `game_id`.
pub struct GameTask {
    pub game_id: u64,
    pub iteration: u64,
    pub conditions: Arc<Conditions>,
    pub opening: String,
    /// The first and the second player.
    pub players: [Arc<Entrant>; 2],
    pub seeds: [u64; 2],
    /// What the learners among the players know of each other.
    pub knowledge: Option<Knowledge>,
}

/// A finished game.
pub struct PlayedGame {
    pub row: GameRow,
    pub turns: Vec<TurnRow>,
    /// What the learners know after it.
    pub profiles: Option<Profiles>,
}

impl Task for GameTask {
    type Outcome = PlayedGame;

    fn attempt(&self, job: &mut Job<'_>, is_last_try: bool) -> Result<Attempted<PlayedGame>> {
        let mut profiles = match &self.knowledge {
            Some(knowledge) => Some(knowledge.brought_up_to_date(job.halt)?),
            None => None,
        };
        self.check_identities()?;
        self.seat_players(&mut job.seats, profiles.as_ref())?;

        // Without a time limit a pause cannot change the game, but only the times of one turn.
        let mut attempt = Attempt::start(self.has_time_limit() && !is_last_try);
        let played = self.play(job, &mut attempt);
        // An engine may have been started, or have read a file, at any time in the game.
        self.check_identities()?;
        let ending = played.as_ref().ok().map(|(row, _)| row.termination);
        if !is_last_try
            && !job.halt.is_requested()
            && let Some(cause) = attempt.reason_to_play_again(ending)
        {
            let name = self.name();
            return Ok(Attempted::Disturbed(format!(
                "{cause} during {name}, so it is played again"
            )));
        }
        let (mut row, mut turns) = played?;
        let paused_turns = attempt.into_paused_turns();
        if !paused_turns.is_empty() {
            withhold_what_a_pause_changed(&mut row, &mut turns, &paused_turns);
            job.add_warning(if self.has_time_limit() { PAUSED_UNDER_CLOCK } else { PAUSED });
        }

        for (player, seat) in self.players.iter().zip(&job.seats) {
            if let Some(used) = seat.idle_use() {
                job.add_idle_use(&player.name, used);
            }
        }
        (job.errors)(&row, job.seats.each_mut().map(Seat::take_error_output));
        if let Some(profiles) = &mut profiles {
            profiles.study(&row, job.seats.each_mut().map(Seat::learner))?;
        }
        if self.conditions.is_graded {
            grading::grade(row.game, &self.opening, &mut turns, job.halt)?;
        }
        Ok(Attempted::Done(PlayedGame { row, turns, profiles }))
    }
}

const PAUSED: &str = "plybench was paused during some turns, so their wall times are left empty";
const PAUSED_UNDER_CLOCK: &str = "plybench was paused during every try at some games under a time \
     limit, which took thinking time from their players; the wall times of those turns are left \
     empty, and a loss on time in such a game counts as disputed";

impl GameTask {
    pub fn scheduled(&self) -> ScheduledGame<'_> {
        ScheduledGame {
            game_id: self.game_id,
            iteration: self.iteration,
            game: self.conditions.game,
            players: self.players.each_ref().map(|player| player.name.as_str()),
        }
    }

    /// What messages and logs call the game.
    pub fn name(&self) -> String {
        format!("{} {}", self.conditions.label, self.game_id)
    }

    fn check_identities(&self) -> Result<()> {
        self.players.iter().try_for_each(|player| player.identity.check())
    }

    fn has_time_limit(&self) -> bool {
        let mut budgets = self.players.iter().map(|player| player.config.budget());
        budgets.any(|budget| budget.movetime.is_some() || budget.clock.is_some())
    }

    fn seat_players(&self, seats: &mut [Seat; 2], profiles: Option<&Profiles>) -> Result<()> {
        // An engine that changes sides would otherwise be started a second time.
        for seat in &mut *seats {
            seat.vacate();
        }
        for ((seat, player), seed) in seats.iter_mut().zip(&self.players).zip(self.seeds) {
            seat.set_label(format!("{} {}", self.name(), player.name));
            seat.begin(self.conditions.game, &player.config, seed)?;
            let profile = profiles.and_then(|profiles| profiles.of(&player.name));
            if let Some((learner, profile)) = seat.learner().zip(profile) {
                learner.profile = profile.clone();
            }
        }
        Ok(())
    }

    fn play(&self, job: &mut Job<'_>, attempt: &mut Attempt) -> Result<Rows> {
        let Conditions { game, referee, adjudication, cores, label, dice_seed, .. } =
            &*self.conditions;
        let time_controls = self.players.each_ref().map(|player| TimeControl::of(&player.config));
        let rulebook = rulebook(*game, referee.as_ref(), job.halt, &self.name());
        // All games of an iteration get the same dice, as they get the same opening. The label
        // keeps the dice of tuning from coming again in its closing match.
        let dice = Dice::new(combine(&[*dice_seed, hash_text(label), self.iteration]));
        Referee::new(self.scheduled(), rulebook.state_at(&self.opening)?, time_controls, *cores)
            .with_adjudication(adjudication.clone())
            .play_seats(&mut job.seats, dice, attempt)
    }
}

/// Empties the wall times that include a pause, and takes back a loss on time that it may have caused.
fn withhold_what_a_pause_changed(game: &mut GameRow, turns: &mut [TurnRow], paused: &[u32]) {
    for (_, turn) in (1..).zip(turns).filter(|(number, _)| paused.binary_search(number).is_ok()) {
        turn.wall_ms = None;
        turn.cpu_percent = None;
    }
    game.first_wall_ms = None;
    game.second_wall_ms = None;
    if game.termination == Termination::Time {
        // The player may have hung all the same, so leaving the game out would favour it.
        game.termination = Termination::Disputed;
        game.result = GameResult::None;
        game.first_score = 0.0;
        game.second_score = 0.0;
        game.reason = "a player ran out of time, but plybench was paused in every try".into();
    }
}
