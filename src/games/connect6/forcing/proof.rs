//! What a proof may use, what it gives, and what is remembered from one proof to the next.

use crate::games::connect6::geometry::{POINTS, Point};
use crate::games::connect6::turn::Turn;
use crate::random::mix;

/// The sizes of the two tables in [`Notes`].
const FOLLOW_UPS: usize = 1 << 10;
const FAILURES: usize = 1 << 14;

/// How far a search may go.
#[derive(Debug, Clone, Copy)]
pub struct Scope {
    /// The most turns that make threats.
    pub reach: u8,
    /// How many of those turns need not build on the turn before.
    pub jumps: u8,
    /// How many of those turns may make only a single threat. They come first.
    pub singles: u8,
    /// The defender's stones that are still to be placed.
    pub unplayed: u8,
}

/// A forced win.
#[derive(Debug, Clone, Copy)]
pub struct Win {
    /// The turn to play.
    pub turn: Turn,
    /// The most turns that the attacker needs, this one and the last included.
    pub turns: u8,
    /// Where the defender's unplayed stones might spoil the win. It is empty if there are none.
    pub zone: Zone,
}

/// A set of points. A proof's zone holds every point at which one more stone might spoil it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Zone([u64; POINTS.div_ceil(64)]);

impl Zone {
    #[inline]
    pub fn add(&mut self, points: impl IntoIterator<Item = Point>) {
        for point in points {
            self.0[point.index() / 64] |= 1 << (point.index() % 64);
        }
    }

    #[inline]
    pub fn unite(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..).step_by(64).zip(self.0).flat_map(|(start, mut word)| {
            std::iter::from_fn(move || {
                let bit = word.trailing_zeros() as usize;
                word &= word.checked_sub(1)?;
                Some(Point::from_index(start + bit))
            })
        })
    }
}

/// Turns that have won, and positions that have not. They only ever save work.
pub struct Notes {
    /// Winning turns, by the attacker's turn before. Most replies to a turn lose to one follow-up.
    follow_ups: Vec<Option<Turn>>,
    failures: Vec<u64>,
}

impl Notes {
    pub fn new() -> Self {
        Self { follow_ups: vec![None; FOLLOW_UPS], failures: vec![0; FAILURES] }
    }

    /// The turn that last won after the attacker's `last`.
    #[inline]
    pub fn follow_up(&mut self, last: Option<Turn>) -> &mut Option<Turn> {
        let hash = last.map_or(0, |turn| mix(turn.branch().into()));
        &mut self.follow_ups[hash as usize % FOLLOW_UPS]
    }

    /// Whether the board with this `hash` was searched within `scope`, in vain.
    #[inline]
    pub fn has_failed(&self, hash: u64, scope: Scope) -> bool {
        let key = Self::key(hash, scope);
        self.failures[key as usize % FAILURES] == key
    }

    #[inline]
    pub fn note_failure(&mut self, hash: u64, scope: Scope) {
        let key = Self::key(hash, scope);
        self.failures[key as usize % FAILURES] = key;
    }

    #[inline]
    fn key(hash: u64, scope: Scope) -> u64 {
        hash ^ mix(u32::from_le_bytes([scope.reach, scope.jumps, scope.singles, 1]).into())
    }
}
