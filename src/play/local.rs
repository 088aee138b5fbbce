//! A side that is played on this machine, by a person or an AI.

use std::time::Duration;

use super::human::{TakeBack, ask_person};
use super::screen::Screen;
use crate::config::PlayerConfig;
use crate::error::Result;
use crate::experiment::{Seat, TimeControl};
use crate::game::Side;
use crate::os::PauseWatch;
use crate::player::{Learner, Player, Reply, Request};
use crate::random::combine;
use crate::search::Stop;

/// How often one turn is searched, if pauses keep disturbing it.
const MAX_SEARCHES: u32 = 3;

/// Whoever has one side.
#[derive(Clone)]
pub struct Participant {
    /// The participant's name in the results.
    pub name: String,
    /// An AI's keys, or `None` for a person.
    pub config: Option<PlayerConfig>,
}

impl Participant {
    /// Whether the participant is a person.
    pub fn is_person(&self) -> bool {
        self.config.is_none()
    }

    /// Whether the participant can play on from any position, as it has to once a turn is taken back.
    pub fn takes_positions(&self) -> bool {
        self.config.as_ref().is_none_or(PlayerConfig::takes_positions)
    }

    /// The participant's limits on time.
    pub fn time_control(&self) -> TimeControl {
        self.config.as_ref().map(TimeControl::of).unwrap_or_default()
    }
}

/// A participant that has taken its side.
pub struct LocalPlayer {
    pub(super) participant: Participant,
    side: Side,
    seat: Seat,
    seed: u64,
    /// How long an AI waits before each turn, so that the game can be followed.
    pub(super) delay: Duration,
}

impl LocalPlayer {
    /// Gets `participant` ready to play `side` of the game on `screen`.
    pub(super) fn new(
        participant: Participant,
        side: Side,
        seed: u64,
        screen: &Screen,
    ) -> Result<Self> {
        let seat = Seat::new(screen.stop.clone());
        let seed = combine(&[seed, side.index() as u64]);
        let mut player = Self { participant, side, seat, seed, delay: Duration::ZERO };
        player.begin(screen)?;
        Ok(player)
    }

    fn begin(&mut self, screen: &Screen) -> Result<()> {
        let Some(config) = &self.participant.config else { return Ok(()) };
        self.seat.begin(screen.game, config, self.seed)?;
        if let Some((learner, learning)) = self.seat.learner().zip(config.learning()) {
            learner.profile = learning.recall(&screen.names[self.side.other().index()])?;
        }
        Ok(())
    }

    /// The player's answer, with no pause of this process in its time.
    pub(super) fn choose(
        &mut self,
        screen: &mut Screen,
        request: &Request<'_>,
        take_back: TakeBack<'_>,
    ) -> Result<Reply> {
        if self.participant.is_person() {
            let watch = PauseWatch::start();
            let reply = ask_person(screen, request.state.position()?, take_back)?;
            return Ok(reply.without_paused_time(watch));
        }
        screen.draw_waiting(self.delay);
        // A pause changes a turn only under a limit on time.
        let is_timed = self.participant.time_control().has_limit();
        let mut searches_left =
            if is_timed && self.participant.takes_positions() { MAX_SEARCHES } else { 1 };
        loop {
            let watch = PauseWatch::start();
            let reply = self.seat.choose(request)?;
            searches_left -= 1;
            if searches_left == 0 || !watch.saw_pause() {
                return Ok(reply.without_paused_time(watch));
            }
            screen.say("plybench was paused, so that turn is searched again.");
            self.begin(screen)?;
        }
    }

    /// Lets a learner with a memory study the game on `screen`, and keep what it has learnt.
    pub(super) fn remember(&self, screen: &Screen) -> Result<()> {
        let settings = self.participant.config.as_ref().and_then(PlayerConfig::search);
        if let Some(settings) = settings.filter(|_| !screen.played.is_empty())
            && let Some(learning) = settings.learning.as_ref().filter(|learning| learning.memory.is_some())
            // The seated learner's searches may have been stopped by Ctrl-C.
            && let Some(mut learner) = Learner::of(settings, &Stop::default())?
        {
            let opponent = &screen.names[self.side.other().index()];
            let mut profile = learning.recall(opponent)?;
            let lesson = learner.study(&*screen.opening, &screen.turns(), self.side)?;
            profile.learn(&lesson, learning.difficulty);
            learning.keep(opponent, profile)?;
        }
        Ok(())
    }
}
