//! Which split point a worker takes its next branch from: the one with the least risk.

use std::sync::Arc;
use std::time::Duration;

use super::risk::{MARGIN, Risk};
use super::split_point::SplitPoint;
use super::split_queue::Offer;
use crate::search::tree::Tree;
use crate::search::worker::Worker;

/// Under so many split points of its own, a worker helps only below the last. That bounds its stack.
const MAX_NESTING: u32 = 48;
/// Between small branches, a worker looks for work with less risk this often.
const LOOK_INTERVAL: Duration = Duration::from_micros(20);
/// In a tree that the search adapts to, depth says little of size, and this is the time between looks.
const ADAPTING_LOOK_INTERVAL: Duration = Duration::from_micros(200);
/// A worker that has work locks at most so many other queues in one look.
const QUEUES_PER_LOOK: usize = 2;

impl<T: Tree> Worker<'_, T> {
    /// The split point to take a branch from, or `None` once `own` is done or the work is cancelled.
    /// The position of `current` is on the board.
    pub fn next_split(
        &mut self,
        own: Option<&Arc<SplitPoint<T>>>,
        current: Option<&Arc<SplitPoint<T>>>,
    ) -> Option<Arc<SplitPoint<T>>> {
        let own = own.map(|own| &**own);
        if self.is_finished(own) {
            return None;
        }
        // Even working out the risk of staying reads cache lines that other threads keep changing.
        if T::ADAPTS
            && self.core.now() < self.next_look
            && current.is_some_and(|split| split.has_branch(&self.core))
        {
            return current.cloned();
        }
        if T::ADAPTS {
            self.next_look = self.core.now() + ADAPTING_LOOK_INTERVAL;
        }
        let staying = current.and_then(|split| Some((split.next_risk(&self.core)?, split)));
        let Some((risk, split)) = staying else {
            return self.steal(own, Risk::MAX).or_else(|| self.wait_for_work(own));
        };
        let bound = risk - MARGIN;
        let better =
            if bound > 0 && self.is_look_due(split) { self.steal(own, bound) } else { None };
        better.or_else(|| Some(Arc::clone(split)))
    }

    fn is_finished(&self, own: Option<&SplitPoint<T>>) -> bool {
        own.is_some_and(SplitPoint::is_done) || self.is_cancelled()
    }

    /// Whether to look for better work before the next branch of `split`.
    fn is_look_due(&mut self, split: &SplitPoint<T>) -> bool {
        if self.shared.queues.len() == 1 {
            return false;
        }
        if T::ADAPTS {
            return true;
        }
        let now = self.core.now();
        let is_due = split.depth.saturating_sub(self.split_depth) >= 2 || now >= self.next_look;
        if is_due {
            self.next_look = now + LOOK_INTERVAL;
        }
        is_due
    }

    /// The split point with the least risk below `bound`.
    fn steal(&self, own: Option<&SplitPoint<T>>, bound: Risk) -> Option<Arc<SplitPoint<T>>> {
        // An owner takes only work that is due before its own node, which has to wait meanwhile.
        let is_allowed = |split: &SplitPoint<T>| match own {
            None => true,
            Some(own) if self.nesting < MAX_NESTING => split.precedes(own),
            Some(own) => std::ptr::eq(split, own) || split.is_below(own),
        };
        let core = &self.core;
        let queues = &self.shared.queues;
        let mut best: Option<Offer<T>> =
            queues[core.id].0.best(core, is_allowed).filter(|&(risk, _)| risk < bound);
        // Queues are tried in order of their advertised risk and then of their distance from this
        // one. So ties go to the nearest neighbour, which spreads the workers.
        let mut last = (Risk::MIN, 0);
        let tries = if bound == Risk::MAX { queues.len() } else { QUEUES_PER_LOOK };
        for _ in 0..tries {
            let bound = best.as_ref().map_or(bound, |(risk, _)| risk - MARGIN);
            let queue = |step: usize| &queues[(core.id + step) % queues.len()].0;
            let advertised =
                (1..queues.len()).filter_map(|step| Some((queue(step).advertised(core)?, step)));
            let Some(next) = advertised.filter(|&offer| offer > last && offer.0 < bound).min()
            else {
                break;
            };
            last = next;
            best = queue(next.1).best(core, is_allowed).filter(|&(risk, _)| risk < bound).or(best);
        }
        best.map(|(_, split)| split)
    }

    /// Asks for work until there is some.
    fn wait_for_work(&mut self, own: Option<&SplitPoint<T>>) -> Option<Arc<SplitPoint<T>>> {
        let core = self.core;
        let queues = &self.shared.queues;
        let since = core.now();
        let mut seen = None;
        let mut found = None;
        while found.is_none() && !self.is_finished(own) {
            for queue in queues {
                queue.0.ask(&core);
            }
            core.pause(core.now() - since);
            let version: u64 = queues.iter().map(|queue| u64::from(queue.0.version(&core))).sum();
            if seen.replace(version) != Some(version) {
                found = self.steal(own, Risk::MAX);
            }
        }
        self.idle += core.now() - since;
        found
    }
}
