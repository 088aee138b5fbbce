//! What a learner knows of one opponent in one game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{GameId, Style};
use crate::named::named_enum;

/// A share of all turns, in millionths. Whole numbers come out alike on every machine.
const ALL_TURNS: u32 = 1_000_000;

named_enum! {
    /// How fast a player learns.
    pub enum Difficulty as "difficulty" {
        /// Over dozens of games.
        Easy = "easy",
        /// Over a few games.
        Normal = "normal",
        /// Within a game.
        Hard = "hard",
    }
}

impl Difficulty {
    /// One turn moves a share by one part in this many of the way to what that turn showed.
    fn inertia(self) -> u32 {
        match self {
            Self::Easy => 256,
            Self::Normal => 64,
            Self::Hard => 8,
        }
    }
}

/// A built-in player that the opponent might resemble.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Guess {
    pub style: &'static Style,
    pub depth: u8,
}

impl Guess {
    /// Every style that `game` declares at every depth up to `deepest`, the deepest last.
    pub fn all(game: GameId, deepest: u8) -> impl Iterator<Item = Self> {
        let styles =
            game.styles().iter().filter(|style| !style.has_own_evaluation() && !style.is_player());
        (1..=deepest).flat_map(move |depth| styles.clone().map(move |style| Self { style, depth }))
    }
}

/// The name of a game or a style in a memory, which may have been saved in any letter case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub(super) struct Name(pub String);

impl<T: AsRef<str>> From<T> for Name {
    fn from(name: T) -> Self {
        Self(name.as_ref().trim().to_lowercase())
    }
}

/// What an opponent's turns showed, in order: each guess, and whether it predicted the turn.
#[derive(Debug, Clone, Default)]
pub struct Lesson(pub(super) Vec<(Guess, bool)>);

/// By style and then by depth from 1: the share of the opponent's recent turns that it predicted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Profile(BTreeMap<Name, Vec<u32>>);

impl Profile {
    /// Takes a lesson in.
    pub fn learn(&mut self, lesson: &Lesson, difficulty: Difficulty) {
        for &(guess, predicted) in &lesson.0 {
            let shares = self.0.entry(guess.style.name().into()).or_default();
            shares.resize(shares.len().max(guess.depth.into()), 0);
            let share = &mut shares[usize::from(guess.depth) - 1];
            if predicted {
                *share += ALL_TURNS.saturating_sub(*share) / difficulty.inertia();
            } else {
                *share -= *share / difficulty.inertia();
            }
        }
    }

    pub(super) fn shares(&self) -> &BTreeMap<Name, Vec<u32>> {
        &self.0
    }

    /// The guess that predicts best, and the trust in it from 0 to 1.
    pub(super) fn best_guess(&self, game: GameId, deepest: u8) -> Option<(Guess, f64)> {
        let with_share = |guess: Guess| {
            let shares = self.0.get(&guess.style.name().into())?;
            Some((guess, *shares.get(usize::from(guess.depth) - 1)?))
        };
        let (guess, share) =
            Guess::all(game, deepest).filter_map(with_share).max_by_key(|&(_, share)| share)?;
        Some((guess, f64::from(share.min(ALL_TURNS)) / f64::from(ALL_TURNS)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_follows_an_opponent_that_changes_its_style() {
        let game = crate::games::for_test("linja");
        let [alex, kira] = ["alex", "kira"].map(|name| game.style(name).unwrap());
        let turns_of = |style, count| {
            let turn = || Guess::all(game, 1).map(|guess| (guess, guess.style == style));
            Lesson((0..count).flat_map(|_| turn()).collect())
        };
        let mut profile = Profile::default();
        profile.learn(&turns_of(kira, 2), Difficulty::Hard);
        let guess = Guess { style: kira, depth: 1 };
        assert_eq!(profile.best_guess(game, 3), Some((guess, 1.0 - 0.875 * 0.875)));

        profile.learn(&turns_of(kira, 500), Difficulty::Hard);
        profile.learn(&turns_of(alex, 5), Difficulty::Hard);
        assert_eq!(profile.best_guess(game, 1).unwrap().0, guess);
        profile.learn(&turns_of(alex, 1), Difficulty::Hard);
        assert_eq!(profile.best_guess(game, 1).unwrap().0.style, alex);
    }
}
