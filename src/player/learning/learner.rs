//! A learner during one game: it studies the opponent's turns, and reconsiders its own.

use super::lookahead::{Belief, Lookahead, share};
use super::predictor::Predictor;
use super::profile::{Difficulty, Lesson, Profile};
use crate::error::{Error, Result};
use crate::game::{Position, Side};
use crate::os::Stopwatch;
use crate::player::interface::{Player, Request};
use crate::player::reply::{Choice, Reply, Source};
use crate::player::searching::SearchingPlayer;
use crate::player::settings::Settings;
use crate::search::{DECISIVE, Limits, Stop};

/// A searching player that learns.
pub struct LearningPlayer {
    /// The search that the player starts from.
    pub player: SearchingPlayer,
    /// What the player knows of its opponent.
    pub learner: Learner,
}

impl Player for LearningPlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let limits = self.player.settings().budget.limits_for(request);
        self.learner.choose(&mut self.player, request, limits).map(Reply::Turn)
    }
}

/// What learning adds to a searching player.
pub struct Learner {
    /// How fast the player learns.
    pub difficulty: Difficulty,
    predictor: Predictor,
    /// What the player knew of the opponent before this game.
    pub profile: Profile,
    /// The opening and the learner's side in the game that `studied` is about.
    game: Option<(String, Side)>,
    /// Each turn so far, with what it showed. The learner's own show nothing.
    studied: Vec<(String, Lesson)>,
}

impl Learner {
    /// A learner that knows nothing yet, if `settings` have a difficulty.
    pub fn of(settings: &Settings, stop: &Stop) -> Result<Option<Self>> {
        let Some(learning) = &settings.learning else { return Ok(None) };
        Ok(Some(Self {
            difficulty: learning.difficulty,
            predictor: Predictor::new(settings, stop.clone())?,
            profile: Profile::default(),
            game: None,
            studied: Vec::new(),
        }))
    }

    /// What a game teaches the learner that has `side` in it. It depends on the record alone, and
    /// only those turns take time that the last call did not have.
    pub fn study(
        &mut self,
        opening: &dyn Position,
        turns: &[String],
        side: Side,
    ) -> Result<Lesson> {
        let game = Some((opening.text(), side));
        let known = self.studied.iter().zip(turns).take_while(|((old, _), new)| old == *new);
        self.studied.truncate(if self.game == game { known.count() } else { 0 });
        self.game = game;

        let mut position = opening.boxed();
        for (number, text) in turns.iter().enumerate() {
            let next = position.after(position.parse_turn(text).map_err(Error::Failure)?);
            if number == self.studied.len() {
                let mut lesson = Lesson::default();
                for guess in self.predictor.guesses().filter(|_| position.side() != side) {
                    let turn = self.predictor.predict(guess.style, guess.depth, &*position)?;
                    let predicted = position.after(turn);
                    lesson.0.push((guess, predicted.identity() == next.identity()));
                }
                self.studied.push((text.clone(), lesson));
            }
            position = next;
        }
        Ok(Lesson(self.studied.iter().flat_map(|(_, lesson)| lesson.0.clone()).collect()))
    }

    /// The turn of `player`, or one that should do better against this opponent. Studying and
    /// lookahead count toward the limits and the turn's cost.
    fn choose(
        &mut self,
        player: &mut SearchingPlayer,
        request: &Request<'_>,
        limits: Limits,
    ) -> Result<Choice> {
        let state = request.state;
        let position = state.position()?;
        let stopwatch = Stopwatch::start();
        self.predictor.nodes = 0;
        let mut profile = self.profile.clone();
        let lesson = self.study(state.opening_position()?, state.turns(), request.side)?;
        profile.learn(&lesson, self.difficulty);
        let game = player.settings().game;
        let scale = player.settings().value_scale();
        let belief = profile
            .best_guess(game, self.predictor.deepest)
            .and_then(|guess| Belief::of(guess, limits));

        let (studying, studying_cpu) = stopwatch.read();
        let left = limits.after(studying);
        let parts = if belief.is_some() { 2 } else { 1 };
        let mut choice =
            player.choose_within(position, share(left, self.predictor.nodes, parts))?;
        self.predictor.nodes += choice.nodes.unwrap_or(0);

        let stopwatch = Stopwatch::start();
        let is_won = choice.value.is_some_and(|value| value * scale >= DECISIVE.into());
        if let Some(belief) = belief.filter(|_| choice.source == Source::Search && !is_won) {
            let usual = position.parse_turn(&choice.turn).map_err(Error::Failure)?;
            let limits = Limits { time: left.soft_time, ..left }.after(choice.wall);
            let predictor = &mut self.predictor;
            let settings = player.settings();
            let mut lookahead =
                Lookahead { position, settings, belief, limits, predictor, stopwatch: &stopwatch };
            if let Some(better) = lookahead.improve_on(usual)? {
                choice.turn = position.styled_text(better.branch, &settings.style);
                choice.value = Some(f64::from(better.score.value) / scale);
                choice.depth = Some(better.depth);
            }
        }
        let (looking, looking_cpu) = stopwatch.read();
        Ok(Choice {
            nodes: Some(self.predictor.nodes),
            critical_nodes: None,
            wall: studying + choice.wall + looking,
            cpu: choice.cpu.map(|cpu| studying_cpu + cpu + looking_cpu),
            busy: choice.busy.map(|busy| studying + busy + looking),
            ..choice
        })
    }
}
