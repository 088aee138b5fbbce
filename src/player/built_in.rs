//! The players that plybench has itself: a style, a search and a generator.

use rand::RngExt;

use super::perfect;
use super::reply::{Choice, Source};
use super::settings::Settings;
use crate::clock::Stopwatch;
use crate::error::Result;
use crate::games::{Playable, Style};
use crate::random::{Generator, generator};
use crate::search::{Algorithm, Limits, Root, Searcher, Stop, Task, UCT_WIN, Verdict};

/// A built-in player in one game.
pub struct BuiltIn {
    settings: Settings,
    searcher: Searcher,
    generator: Generator,
    stop: Stop,
}

impl BuiltIn {
    /// A player with an empty table, whose searches `stop` can end.
    pub fn new(settings: &Settings, seed: u64, stop: Stop) -> Result<Self> {
        let searcher = Searcher::new(settings.method, stop.clone())?;
        Ok(Self { settings: settings.clone(), searcher, generator: generator(&[seed]), stop })
    }

    /// Makes it as good as new, reusing the memory and threads that fit.
    pub fn reset(&mut self, settings: &Settings, seed: u64) -> Result<()> {
        (self.settings, self.generator) = (settings.clone(), generator(&[seed]));
        self.searcher.reset(settings.method)
    }

    /// Its keys.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Chooses a turn in a game that is not over, and measures what that takes.
    pub fn choose<G: Playable>(&mut self, position: &G, limits: Limits) -> Result<Choice> {
        if self.settings.style == Style::Perfect {
            return perfect::choose(position, &self.stop);
        }
        let stopwatch = Stopwatch::start();
        if self.settings.style == Style::Random {
            let turn = position.turn_text(position.random_branch(&mut self.generator));
            let (wall, cpu) = stopwatch.read();
            return Ok(Choice {
                nodes: Some(0),
                threads: Some(1),
                cpu: Some(cpu),
                ..Choice::unmeasured(turn, wall, Source::Search)
            });
        }
        Ok(self.search(position, Root::Styled, limits, &stopwatch)?.0)
    }

    /// Searches among the branches of `root`. The time on `stopwatch` counts as spent.
    pub(super) fn search<G: Playable>(
        &mut self,
        position: &G,
        root: Root,
        limits: Limits,
        stopwatch: &Stopwatch,
    ) -> Result<(Choice, Verdict)> {
        let tree = position.tree(self.settings.tree_keys());
        let limits = limits.after(stopwatch.read().0);
        let task = Task { limits, root, seed: self.generator.random() };
        let (verdict, effort) = self.searcher.search(&tree, task)?;
        let (wall, cpu) = stopwatch.read();
        let Settings { style, method, .. } = self.settings;
        let is_uct = method.algorithm == Algorithm::Uct;
        let scale = if is_uct { f64::from(UCT_WIN) } else { G::VALUE_SCALE };
        let choice = Choice {
            turn: position.styled_text(G::turn_of(verdict.branch), style),
            value: Some(f64::from(verdict.score.value) / scale),
            depth: Some(verdict.depth),
            nodes: Some(effort.nodes),
            critical_nodes: effort.critical_nodes,
            threads: Some(method.threads),
            wall,
            cpu: Some(cpu + effort.helper_cpu),
            busy: Some(wall.saturating_sub(effort.waited) + effort.helper_busy),
            source: Source::Search,
        };
        Ok((choice, verdict))
    }
}
