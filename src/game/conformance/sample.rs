//! The positions to check: those near the start, and those of seeded random games.

use std::collections::HashSet;
use std::iter;

use rand::seq::IndexedRandom;

use super::optional::{check_images, check_noise, check_roll};
use super::position::{View, check_evaluations, check_text, check_turn, check_turns};
use crate::game::api::{Game, START};
use crate::game::position::game_of;
use crate::game::rules::Rules;
use crate::game::style::Style;
use crate::game::turn::Turn;
use crate::panics::catch;
use crate::random::{Generator, generator};

/// Every line is followed this far from the start, where turns transpose most plainly.
pub const NEAR_START: usize = 4;
/// The most turns of one position that are checked, and that are followed near the start.
const WIDTH: usize = 6;
/// The most random games.
const GAMES: usize = 200;
/// No more lines or games are begun once this many turns were listed for them.
const LISTED_TURNS: usize = 60_000;
/// A random game that is this long is taken to have no end.
const MAX_LENGTH: usize = 10_000;
/// A random game that repetition would end in time is given up at this length.
const MAX_LENGTH_WITH_REPETITION: usize = 1_000;
/// A message shows no more of the turns that lead to a position.
const SHOWN_TURNS: usize = 200;

/// A position that has passed the checks of [`super::position`].
pub struct Sampled<G> {
    pub game: G,
    pub view: View,
    /// The number of turns from the start.
    pub ply: usize,
    /// The position's `position_text`, if the game has one.
    pub own_text: Option<String>,
    /// The index of the position before it, and the text of the turn from there.
    from: Option<(usize, String)>,
    /// Whether the game calls that turn irreversible.
    follows_irreversible: bool,
    repetition_key: Option<u64>,
}

pub struct Sample<G> {
    pub positions: Vec<Sampled<G>>,
}

impl<G: Game> Sample<G> {
    /// Finds the positions, and checks each on its own.
    pub fn collect(rules: &dyn Rules, styles: &[Style]) -> Result<Self, String> {
        let sample = Self { positions: Vec::new() };
        let mut collector = Collector { sample, rules, styles, generator: generator(&[]) };
        let start = catch(|| game_of::<G>(&*rules.start()).clone())
            .map_err(|panic| format!("`start` gives {panic}"))?;
        let first_turns = collector.add(start, None, false)?;
        collector.follow_all(first_turns.clone())?;
        let mut listed = 0;
        for _ in 0..GAMES {
            listed += collector.play_out(first_turns.clone())?;
            if listed > LISTED_TURNS {
                break;
            }
        }
        Ok(collector.sample)
    }

    /// Up to `count` positions whose game is not over, from all over the sample.
    pub fn spread(&self, count: usize) -> impl Iterator<Item = usize> {
        let is_open = |&index: &usize| self.positions[index].view.outcome.is_none();
        let open: Vec<usize> = (0..self.positions.len()).filter(is_open).collect();
        let step = open.len().div_ceil(count).max(1);
        open.into_iter().step_by(step)
    }

    /// The turns from the start to a position, last first, each with the position before it.
    pub fn turns_to(&self, index: usize) -> impl Iterator<Item = (&Sampled<G>, &str)> {
        let from = |index: usize| self.positions[index].from.as_ref();
        let steps = iter::successors(from(index), move |(before, _)| from(*before));
        steps.map(|(before, turn)| (&self.positions[*before], turn.as_str()))
    }

    /// Whether a position has stood often enough in its line to draw the game.
    fn is_drawn_by_repetition(&self, index: usize) -> Result<bool, String> {
        let Some(limit) = G::REPETITION_LIMIT else { return Ok(false) };
        let here = &self.positions[index];
        let key = here.repetition_key.ok_or("`repetition_key` must answer in every position")?;
        let mut times = 1;
        let mut is_cut_off = here.follows_irreversible;
        for (earlier, _) in self.turns_to(index) {
            if (earlier.repetition_key, earlier.view.side) == (Some(key), here.view.side) {
                if is_cut_off {
                    return Err("a position comes again after a turn that `is_irreversible`".into());
                } else if here.view.outcome.is_none()
                    && earlier.view.turn_count != here.view.turn_count
                {
                    return Err(
                        "an earlier position has this `repetition_key`, but other turns".into()
                    );
                }
                times += 1;
            }
            is_cut_off |= earlier.follows_irreversible;
        }
        Ok(times >= limit)
    }

    /// A position's text, as the harness writes it.
    pub fn text(&self, index: usize) -> String {
        let own = self.positions[index].own_text.clone();
        own.unwrap_or_else(|| self.line(index, usize::MAX))
    }

    fn line(&self, index: usize, most: usize) -> String {
        let mut turns: Vec<&str> = self.turns_to(index).map(|(_, turn)| turn).collect();
        turns.reverse();
        let rest = if turns.len() > most { "..." } else { "" };
        turns.truncate(most);
        if turns.is_empty() { START.into() } else { turns.join(G::TURN_SEPARATOR) + rest }
    }

    /// A position for a message: its text, and the turns to it if they are not its text.
    pub fn describe(&self, index: usize) -> String {
        let line = self.line(index, SHOWN_TURNS);
        let position = &self.positions[index];
        match position.own_text.as_ref().map(|text| text.replace(char::is_control, " ")) {
            Some(text) if position.ply > 0 => format!("`{text}`, after the turns {line}"),
            text => format!("`{}`", text.unwrap_or(line)),
        }
    }

    /// What `check` gives. A rule that it names, or its panic, is put down to a position.
    pub fn at<T>(
        &self,
        index: usize,
        check: impl FnOnce(&G) -> Result<T, String>,
    ) -> Result<T, String> {
        let result = catch(|| check(&self.positions[index].game)).flatten();
        result.map_err(|rule| format!("{rule}\n  in the position {}", self.describe(index)))
    }
}

struct Collector<'a, G> {
    sample: Sample<G>,
    rules: &'a dyn Rules,
    styles: &'a [Style],
    generator: Generator,
}

impl<G: Game> Collector<'_, G> {
    /// Adds the lines of up to [`NEAR_START`] turns from the start, shortest first.
    fn follow_all(&mut self, first_turns: Vec<G::Turn>) -> Result<(), String> {
        let mut level = vec![(0, first_turns)];
        let mut listed = 0;
        for _ in 0..NEAR_START {
            for (index, mut turns) in std::mem::take(&mut level) {
                // Taking the same turns everywhere makes lines transpose.
                turns.sort_by_key(|turn| turn.to_bits());
                for turn in turns.into_iter().take(WIDTH) {
                    let next = self.add_after(index, turn)?;
                    listed += next.1.len();
                    if listed > LISTED_TURNS {
                        return Ok(());
                    }
                    level.push(next);
                }
            }
        }
        Ok(())
    }

    /// Adds the positions of one random game, and returns the number of turns that they list.
    fn play_out(&mut self, first_turns: Vec<G::Turn>) -> Result<usize, String> {
        let mut index = 0;
        let mut turns = first_turns;
        let mut listed = 0;
        let mut seen: HashSet<_> = self.sample.positions[0].own_text.iter().cloned().collect();
        while let Some(&turn) = turns.choose(&mut self.generator) {
            listed += turns.len();
            (index, turns) = self.add_after(index, turn)?;
            let Sampled { ply, own_text, .. } = &self.sample.positions[index];
            if G::REPETITION_LIMIT.is_some() && *ply >= MAX_LENGTH_WITH_REPETITION {
                break;
            }
            let may_come_again = G::REPETITION_LIMIT.is_some() || G::HAS_CHANCE;
            let cause = if *ply >= MAX_LENGTH {
                format!("a random game is not over after {MAX_LENGTH} turns")
            } else if !may_come_again && own_text.clone().is_some_and(|text| !seen.insert(text)) {
                "a position comes again, so it can go on for ever (for a draw by repetition, set \
                 `REPETITION_LIMIT`)"
                    .into()
            } else {
                continue;
            };
            return self.sample.at(index, |_| Err(format!("the game does not end: {cause}")));
        }
        Ok(listed)
    }

    /// Adds the position that a legal turn leads to, and returns its index and its turns.
    fn add_after(&mut self, index: usize, turn: G::Turn) -> Result<(usize, Vec<G::Turn>), String> {
        let (next, text, is_irreversible) = self.sample.at(index, |game| {
            check_turn(game, turn)?;
            let mut next = game.clone();
            let text = game.turn_text(turn);
            catch(|| next.play(turn)).map_err(|panic| format!("playing `{text}` gives {panic}"))?;
            Ok((next, text, game.is_irreversible(turn)))
        })?;
        let turns = self.add(next, Some((index, text)), is_irreversible)?;
        Ok((self.sample.positions.len() - 1, turns))
    }

    /// Adds and checks a position, and returns its turns.
    fn add(
        &mut self,
        game: G,
        from: Option<(usize, String)>,
        follows_irreversible: bool,
    ) -> Result<Vec<G::Turn>, String> {
        let positions = &mut self.sample.positions;
        let index = positions.len();
        let ply = from.as_ref().map_or(0, |(before, _)| positions[*before].ply + 1);
        positions.push(Sampled {
            game,
            view: View::UNSEEN,
            ply,
            own_text: None,
            from,
            follows_irreversible,
            repetition_key: None,
        });
        self.sample.positions[index].own_text =
            self.sample.at(index, |game| Ok(game.position_text()))?;
        let (view, turns) = self.sample.at(index, |game| Ok(View::with_turns(game)))?;
        self.sample.positions[index].view = view;
        self.sample.positions[index].repetition_key =
            self.sample.at(index, |game| Ok(game.repetition_key()))?;

        let sample = &self.sample;
        sample.at(index, |game| {
            let has = |position: &Sampled<G>| {
                let [key, diagram] =
                    [position.game.key().is_some(), position.game.diagram().is_some()];
                [position.view.points.is_some(), position.own_text.is_some(), key, diagram]
            };
            let here = has(&sample.positions[index]);
            let at_start = has(&sample.positions[0]);
            if let Some(method) = (0..here.len()).find(|&method| here[method] != at_start[method]) {
                let method = ["points", "position_text", "key", "diagram"][method];
                return Err(format!("`{method}` must answer in every position, or in none"));
            }
            if view.outcome.is_none() {
                check_turns(game, &turns)?;
                let mut some_turns = turns.sample(&mut self.generator, WIDTH);
                some_turns.try_for_each(|&turn| check_turn(game, turn))?;
                check_evaluations(game, self.styles)?;
                if view.roll_weight.is_some() {
                    check_roll(game)
                } else {
                    check_noise(game, &turns)
                }?;
            }
            check_images(game)?;
            // Reading a list of turns takes as long as the game so far.
            let has_own_text = sample.positions[index].own_text.is_some();
            if has_own_text || ply <= NEAR_START || ply.is_power_of_two() || turns.is_empty() {
                check_text(game, &sample.text(index), self.rules)?;
            }
            Ok(())
        })?;
        let is_drawn = sample.at(index, |_| sample.is_drawn_by_repetition(index))?;
        Ok(if is_drawn { Vec::new() } else { turns })
    }
}
