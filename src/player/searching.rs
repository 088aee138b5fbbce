//! The player that searches: a book, a search for forced wins, and then the main search.

use rand::RngExt;

use super::budget::threat_budget;
use super::interface::{Player, Request};
use super::reply::{Choice, Reply, Source};
use super::settings::Settings;
use crate::error::Result;
use crate::game::{Position, ThreatResult};
use crate::os::Stopwatch;
use crate::random::{Generator, generator};
use crate::search::{
    Algorithm, Limits, Root, SearchCost, SearchResult, Searcher, Stop, Task, UCT_WIN,
};

/// A searching player in one game.
pub struct SearchingPlayer {
    settings: Settings,
    searcher: Searcher,
    generator: Generator,
    stop: Stop,
}

impl Player for SearchingPlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let limits = self.settings.budget.limits_for(request);
        self.choose_within(request.state.position()?, limits).map(Reply::Turn)
    }
}

impl SearchingPlayer {
    /// A player with an empty table, whose searches `stop` can end.
    pub fn new(settings: &Settings, seed: u64, stop: Stop) -> Result<Self> {
        let mut searcher = Searcher::new(settings.method, stop.clone())?;
        searcher.set_hooks(settings.hooks());
        Ok(Self { settings: settings.clone(), searcher, generator: generator(&[seed]), stop })
    }

    /// Makes the player as good as new, reusing the memory and threads that fit.
    pub fn reset(&mut self, settings: &Settings, seed: u64) -> Result<()> {
        self.settings = settings.clone();
        self.generator = generator(&[seed]);
        self.searcher.set_hooks(settings.hooks());
        self.searcher.reset(settings.method)
    }

    /// The player's keys.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Chooses a turn in a game that is not over, and measures what that takes.
    pub fn choose_within(&mut self, position: &dyn Position, limits: Limits) -> Result<Choice> {
        let stopwatch = Stopwatch::start();
        let book = self.settings.book.contents(self.settings.game);
        if let Some(turn) = book.and_then(|book| book.turn_for(position)) {
            return Ok(Choice::unsearched(position.turn_text(turn), &stopwatch, Source::Book));
        }
        Ok(self.think(position, limits, &stopwatch)?.0)
    }

    /// Looks for forced wins if the player does that, and then searches the turns that are left.
    pub(super) fn think(
        &mut self,
        position: &dyn Position,
        limits: Limits,
        stopwatch: &Stopwatch,
    ) -> Result<(Choice, SearchResult)> {
        if !self.settings.threats {
            return self.search(position, Root::Styled, limits, stopwatch);
        }
        let mut budget =
            self.searcher.lend_threads(threat_budget(limits, self.stop.clone()), limits);
        let found =
            position.search_threats(&self.settings.style, self.settings.tree_keys(), &mut budget);
        let spent = budget.spent();
        let threads = budget.threads();
        let cost = budget.cost();
        let root = match &found {
            ThreatResult::Win(result) => {
                let choice = self.choice(position, *result, cost, Source::Threats, stopwatch);
                return Ok((Choice { threads: Some(threads), ..choice }, *result));
            }
            ThreatResult::Defences(branches) => Root::Among(branches),
            ThreatResult::Nothing => Root::Styled,
        };
        let limits = Limits { nodes: limits.nodes.map(|all| all.saturating_sub(spent)), ..limits };
        self.search_after(cost, position, root, limits, stopwatch)
    }

    /// Searches among the branches of `root`. The time on `stopwatch` counts as spent.
    pub(super) fn search(
        &mut self,
        position: &dyn Position,
        root: Root,
        limits: Limits,
        stopwatch: &Stopwatch,
    ) -> Result<(Choice, SearchResult)> {
        self.search_after(SearchCost::default(), position, root, limits, stopwatch)
    }

    fn search_after(
        &mut self,
        earlier: SearchCost,
        position: &dyn Position,
        root: Root,
        limits: Limits,
        stopwatch: &Stopwatch,
    ) -> Result<(Choice, SearchResult)> {
        let tree = self.settings.tree(position);
        let limits = limits.after(stopwatch.read().0);
        let task = Task { limits, root, seed: self.generator.random() };
        let (result, cost) = tree.search(&mut self.searcher, task)?;
        Ok((self.choice(position, result, cost.after(earlier), Source::Search, stopwatch), result))
    }

    fn choice(
        &self,
        position: &dyn Position,
        result: SearchResult,
        cost: SearchCost,
        source: Source,
        stopwatch: &Stopwatch,
    ) -> Choice {
        let (wall, cpu) = stopwatch.read();
        let Settings { style, method, .. } = &self.settings;
        let is_uct = source == Source::Search && method.algorithm == Algorithm::Uct;
        let scale = if is_uct { f64::from(UCT_WIN) } else { self.settings.value_scale() };
        Choice {
            turn: position.styled_text(result.branch, style),
            value: Some(f64::from(result.score.value) / scale),
            depth: Some(result.depth),
            nodes: Some(cost.nodes),
            critical_nodes: cost.critical_nodes,
            threads: Some(method.threads),
            wall,
            cpu: Some(cpu + cost.helper_cpu),
            busy: Some(wall.saturating_sub(cost.waited) + cost.helper_busy),
            simulated: cost.simulated,
            source,
        }
    }
}
