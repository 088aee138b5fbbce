//! A learner during one game: it studies the opponent's turns, and second-guesses its own.

use super::lookahead::{Belief, Lookahead, share};
use super::profile::{Difficulty, Guess, Lesson, Profile};
use super::scout::Scout;
use crate::clock::Stopwatch;
use crate::error::{Error, Result};
use crate::games::{Playable, Side};
use crate::player::built_in::BuiltIn;
use crate::player::reply::{Choice, Request, Source};
use crate::player::settings::Settings;
use crate::search::{DECISIVE, Limits, Stop};

/// What learning adds to a built-in player.
pub struct Learner {
    /// How fast it learns.
    pub difficulty: Difficulty,
    scout: Scout,
    /// What it knew of the opponent before this game.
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
            scout: Scout::new(settings, learning.game, stop.clone())?,
            profile: Profile::default(),
            game: None,
            studied: Vec::new(),
        }))
    }

    /// What a game teaches the learner that has `side` in it. It depends on the record alone, and
    /// only those turns take time that the last call did not have.
    pub fn study<G: Playable>(
        &mut self,
        opening: &G,
        turns: &[String],
        side: Side,
    ) -> Result<Lesson> {
        let game = Some((opening.text(), side));
        let known = self.studied.iter().zip(turns).take_while(|((old, _), new)| old == *new);
        self.studied.truncate(if self.game == game { known.count() } else { 0 });
        self.game = game;

        let mut position = opening.clone();
        for (number, text) in turns.iter().enumerate() {
            let next = position.after(position.parse_turn(text).map_err(Error::Failure)?);
            if number == self.studied.len() {
                let mut lesson = Lesson::default();
                for guess in Guess::all(self.scout.deepest).filter(|_| position.side() != side) {
                    let predicted = position.after(self.scout.predict(guess, &position)?);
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
    pub(in crate::player) fn choose<G: Playable>(
        &mut self,
        player: &mut BuiltIn,
        request: &Request<G>,
        limits: Limits,
    ) -> Result<Choice> {
        let (position, stopwatch) = (request.position, Stopwatch::start());
        self.scout.nodes = 0;
        let mut profile = self.profile.clone();
        profile
            .learn(&self.study(request.opening, request.turns, position.side())?, self.difficulty);
        let belief = profile.best_guess(self.scout.deepest).and_then(|it| Belief::of(it, limits));

        let (studying, studying_cpu) = stopwatch.read();
        let (left, parts) = (limits.after(studying), if belief.is_some() { 2 } else { 1 });
        let mut choice = player.choose(position, share(left, self.scout.nodes, parts))?;
        self.scout.nodes += choice.nodes.unwrap_or(0);

        let stopwatch = Stopwatch::start();
        let is_won = choice.value.is_some_and(|value| value * G::VALUE_SCALE >= DECISIVE.into());
        if let Some(belief) = belief.filter(|_| choice.source == Source::Search && !is_won) {
            let usual = position.parse_turn(&choice.turn).map_err(Error::Failure)?;
            let limits = Limits { time: left.soft_time, ..left }.after(choice.wall);
            let (scout, keys) = (&mut self.scout, player.settings().tree_keys());
            let mut lookahead =
                Lookahead { position, keys, belief, limits, scout, stopwatch: &stopwatch };
            if let Some(better) = lookahead.improve_on(usual)? {
                choice.turn = position.styled_text(G::turn_of(better.branch), keys.style);
                choice.value = Some(f64::from(better.score.value) / G::VALUE_SCALE);
                choice.depth = Some(better.depth);
            }
        }
        let (looking, looking_cpu) = stopwatch.read();
        Ok(Choice {
            nodes: Some(self.scout.nodes),
            critical_nodes: None,
            wall: studying + choice.wall + looking,
            cpu: choice.cpu.map(|cpu| studying_cpu + cpu + looking_cpu),
            busy: choice.busy.map(|busy| studying + busy + looking),
            ..choice
        })
    }
}
