//! The positions that a game has passed through, for draws by repetition.

use super::api::Game;
use crate::random::mix;

/// The positions of one line of play. It stays empty in a game with no [`Game::REPETITION_LIMIT`].
#[derive(Clone)]
pub struct History {
    visits: Vec<Visit>,
}

/// A position's place in a history.
#[derive(Clone, Copy)]
pub struct Visit {
    key: u64,
    /// How many positions can still come again, up to and including this one.
    live_count: usize,
    /// A hash of the positions that can still come again, in any order.
    pub live_hash: u64,
    /// How often the position has stood, including this time.
    times: u8,
}

impl Visit {
    fn first<G: Game>(position: &G) -> Self {
        let own_key = position.repetition_key().unwrap_or_default();
        let key = mix(mix(own_key) ^ position.to_move().index() as u64);
        Self { key, live_count: 1, live_hash: key, times: 1 }
    }
}

impl History {
    /// The history of a game that begins at `position`.
    pub fn new<G: Game>(position: &G) -> Self {
        let is_kept = G::REPETITION_LIMIT.is_some();
        Self { visits: if is_kept { vec![Visit::first(position)] } else { Vec::new() } }
    }

    /// What it would add to the history if `turn` led from its last position, `before`, to `after`.
    #[inline]
    pub fn visit<G: Game>(&self, before: &G, turn: G::Turn, after: &G) -> Option<Visit> {
        G::REPETITION_LIMIT?;
        let visit = Visit::first(after);
        if before.is_irreversible(turn) {
            return Some(visit);
        }
        let last = self.visits.last()?;
        let live = &self.visits[self.visits.len() - last.live_count..];
        let earlier = live.iter().rfind(|earlier| earlier.key == visit.key);
        Some(Visit {
            key: visit.key,
            live_count: last.live_count + 1,
            live_hash: last.live_hash.wrapping_add(visit.key),
            times: earlier.map_or(1, |earlier| earlier.times.saturating_add(1)),
        })
    }

    /// Notes that `turn` has led from the last position, `before`, to `after`.
    #[inline]
    pub fn push<G: Game>(&mut self, before: &G, turn: G::Turn, after: &G) {
        if let Some(visit) = self.visit(before, turn, after) {
            self.visits.push(visit);
        }
    }

    /// Forgets the last position.
    #[inline]
    pub fn pop<G: Game>(&mut self) {
        if G::REPETITION_LIMIT.is_some() {
            self.visits.pop();
        }
    }

    /// Whether the last position has stood often enough to draw the game.
    #[inline]
    pub fn is_drawn<G: Game>(&self) -> bool {
        G::REPETITION_LIMIT
            .is_some_and(|limit| self.visits.last().is_some_and(|last| last.times >= limit))
    }

    /// A hash of all in the history that can change the rest of the game.
    #[inline]
    pub fn hash<G: Game>(&self) -> u64 {
        G::REPETITION_LIMIT.and_then(|_| self.visits.last()).map_or(0, |last| last.live_hash)
    }
}
