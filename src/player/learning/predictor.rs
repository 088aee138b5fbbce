//! The side searches of a learner: what would another player do here, and what is a turn worth?

use super::profile::Guess;
use crate::error::{Error, Result};
use crate::game::{Position, Style, ThreatResult};
use crate::os::Stopwatch;
use crate::player::book::Book;
use crate::player::budget::{Budget, threat_budget};
use crate::player::searching::SearchingPlayer;
use crate::player::settings::Settings;
use crate::search::{Branch, Limits, Method, Root, SearchResult, Stop};

/// Guesses this shallow take too little time to matter, and gain nothing from a table.
pub const SHALLOW: u8 = 2;

/// A serial player that starts every search cold, so that no answer depends on earlier ones.
pub struct Predictor {
    /// The learner's keys, as far as they suit such a player.
    settings: Settings,
    player: SearchingPlayer,
    /// Whether the learner itself looks for forced wins.
    threats: bool,
    stop: Stop,
    /// The depth of the deepest guess.
    pub deepest: u8,
    /// The positions visited since this was last set to zero.
    pub nodes: u64,
}

impl Predictor {
    pub fn new(learner: &Settings, stop: Stop) -> Result<Self> {
        let Budget { depth, .. } = learner.budget;
        // No limit may cut a guess short, or what is learnt would depend on the machine.
        let has_other_limit = learner.budget != Budget { depth, ..Budget::default() };
        let most = if has_other_limit { SHALLOW } else { learner.game.default_depth() };
        let hash_mb = usize::from(depth.is_none_or(|depth| depth > SHALLOW));
        let method = Method { hash_mb, ..Method::DEFAULT };
        let threats = learner.threats && !has_other_limit;
        let settings =
            Settings { method, additions: Vec::new(), threats, book: Book::Off, ..learner.clone() };
        let player = SearchingPlayer::new(&settings, 0, stop.clone())?;
        let deepest = depth.map_or(most, |depth| depth.min(most));
        Ok(Self { settings, player, threats: learner.threats, stop, deepest, nodes: 0 })
    }

    /// Every guess that the predictor can try.
    pub fn guesses(&self) -> impl Iterator<Item = Guess> + use<> {
        Guess::all(self.settings.game, self.deepest)
    }

    /// The turn that `style` would play at `depth`, in a game that is not over.
    pub fn predict(&mut self, style: &Style, depth: u8, position: &dyn Position) -> Result<Branch> {
        self.player.reset(&Settings { style: style.clone(), ..self.settings.clone() }, 0)?;
        let choice = self.player.choose_within(position, Limits::depth(depth))?;
        self.count(choice.nodes)?;
        position.parse_turn(&choice.turn).map_err(Error::Failure)
    }

    /// A search in the learner's own style.
    pub fn search(
        &mut self,
        position: &dyn Position,
        root: Root,
        limits: Limits,
    ) -> Result<SearchResult> {
        self.player.reset(&self.settings, 0)?;
        let (choice, result) = self.player.search(position, root, limits, &Stopwatch::start())?;
        self.count(choice.nodes)?;
        Ok(result)
    }

    /// The turns that stop a forced win, if the learner's threat search finds that others do not.
    pub fn defences(&mut self, position: &dyn Position, limits: Limits) -> Option<Vec<Branch>> {
        let mut budget = self.threats.then(|| threat_budget(limits, self.stop.clone()))?;
        let found =
            position.search_threats(&self.settings.style, self.settings.tree_keys(), &mut budget);
        self.nodes += budget.spent();
        if let ThreatResult::Defences(branches) = found { Some(branches) } else { None }
    }

    /// Fails once a stop is requested, since the search may then have been cut short.
    fn count(&mut self, nodes: Option<u64>) -> Result<()> {
        self.nodes += nodes.unwrap_or(0);
        if self.stop.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
