//! Openings: a sequence of distinct positions that depends on the seed alone.

use std::collections::{HashSet, VecDeque};
use std::iter;
use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;

use super::runner::Console;
use crate::config::{OpeningOrder, Openings, Positions, Tournament, opening_files};
use crate::engine::{RefereeSettings, rulebook};
use crate::error::{Error, Result, excerpt};
use crate::game::{
    GameId, LargeFiles, OpeningSample, OpeningSupply, Rulebook, default_scaling_turns,
    read_openings,
};
use crate::random::{Generator, generator};
use crate::search::Stop;

/// This many random openings are drawn before the first game, to see whether they run out.
const DRAWN_AHEAD: u64 = 64;
/// This many openings of a large file are checked before the first game, however few it needs.
const ALWAYS_READ: u64 = 1000;
/// How much longer than a default opening the seeded scaling positions are. They are taken in turn,
/// so that both sides get to move.
const EXTRA_TURNS: [u32; 4] = [0, 1, 2, 3];

/// What a generator is for, so that no two purposes share a sequence.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// A tournament's openings.
    Openings = 1,
    /// A scaling experiment's positions.
    Positions = 2,
    /// The players of one game.
    Game = 3,
    /// The direction of one step of tuning.
    Perturbation = 4,
    /// The players of one game of tuning.
    TuningGame = 5,
    /// The rolls of one iteration.
    Dice = 6,
    /// The order of the players who are level in a Swiss.
    Lots = 7,
}

type Texts = Box<dyn Iterator<Item = Result<String>> + Send>;

/// The opening of each iteration, without end.
pub struct OpeningSequence {
    /// How many distinct openings there are, if they are fewer than the iterations. Random ones
    /// that take too long to count have `None`, and `texts` warns when they start to repeat.
    pub shortage: Option<usize>,
    /// Whether the iterations are known to use every opening that there is.
    pub uses_all: bool,
    /// The positions' texts. Only a referee engine that fails gives an error.
    pub texts: Texts,
    /// The iteration that [`OpeningSequence::of`] was last asked for, and its opening.
    latest: (u64, String),
}

impl OpeningSequence {
    /// The `tournament`'s openings of `game`, which may have a `referee` engine. `iterations` decides
    /// whether there is a shortage and how many are checked at once, but not which they are.
    pub fn new(
        game: GameId,
        referee: Option<&RefereeSettings>,
        tournament: &Tournament,
        seed: u64,
        iterations: u64,
    ) -> Result<Self> {
        let rulebook = rulebook(game, referee, &Stop::default(), "openings");
        // The dice keep games from one opening apart, so one opening is enough.
        let iterations = if rulebook.has_chance() { 1 } else { iterations };
        let mut generator = generator(&[seed, Purpose::Openings as u64, game.seed_part()]);
        let (path, turns) = match &tournament.openings[&game] {
            Openings::File(path, turns) => (path, *turns),
            Openings::Random(turns) => {
                return Self::random(rulebook, *turns, generator, iterations);
            }
        };
        let is_shuffled = tournament.opening_order == OpeningOrder::Random;
        let mut all = if path.is_dir() {
            read_folder(&*rulebook, path, turns)?
        } else if let Some(files) = game.large_files() {
            let shuffle_seed = is_shuffled.then_some(seed);
            return Self::sampled(files, path.clone(), turns, shuffle_seed, iterations);
        } else {
            read_openings(&*rulebook, path, turns)?
        };
        if is_shuffled {
            all.shuffle(&mut generator);
        }
        Ok(Self::cycle(all, iterations))
    }

    /// The opening of `iteration`. Iterations must not go back, and those that are left out pass
    /// their openings over.
    pub fn of(&mut self, iteration: u64) -> Result<String> {
        let (reached, opening) = &mut self.latest;
        while *reached < iteration {
            let none_left = || Error::Failure("the openings have run out".into());
            *opening = self.texts.next().ok_or_else(none_left)??;
            *reached += 1;
        }
        Ok(opening.clone())
    }

    /// A warning, if these are too few for `game` in `tournament`.
    pub fn shortage_warning(&self, tournament: &Tournament, game: GameId) -> Option<String> {
        // An opening that comes again in another round meets other players.
        let count = self.shortage.filter(|&count| (count as u64) < tournament.iterations)?;
        let remedy = match tournament.openings[&game] {
            Openings::Random(0) if game.known_rules().is_none() => {
                "name a file in `openings`, or use `opening_turns` and a `referee` with `list_moves`"
            }
            Openings::Random(_) => "raise `opening_turns`",
            Openings::File(..) => "add positions to the file",
        };
        Some(format!(
            "the supply of distinct {game} openings ({count}) is smaller than `iterations` ({}), so \
             openings will repeat, and players that are deterministic will play duplicate games; \
             {remedy}",
            tournament.iterations
        ))
    }

    /// These openings, over and over.
    pub fn cycle(all: Vec<String>, iterations: u64) -> Self {
        Self {
            shortage: Some(all.len()).filter(|&count| (count as u64) < iterations),
            uses_all: all.len() as u64 <= iterations,
            texts: Box::new((0..).map(move |index| Ok(all[index % all.len()].clone()))),
            latest: Default::default(),
        }
    }

    /// The openings of a file of which only a part is read. More are read if more than
    /// `iterations` are taken.
    fn sampled(
        files: &'static dyn LargeFiles,
        path: PathBuf,
        turns: Option<u32>,
        shuffle_seed: Option<u64>,
        iterations: u64,
    ) -> Result<Self> {
        let read = move |count| files.sample(&path, turns, OpeningSample { count, shuffle_seed });
        let mut count = iterations.max(ALWAYS_READ) as usize;
        let mut sample = read(count)?;
        if sample.len() < count {
            return Ok(Self::cycle(sample, iterations));
        }
        let texts = (0..).map(move |index| {
            if index == count && sample.len() == count {
                count *= 4;
                sample = read(count)?;
            }
            Ok(sample[index % sample.len()].clone())
        });
        Ok(Self {
            shortage: None,
            uses_all: false,
            texts: Box::new(texts),
            latest: Default::default(),
        })
    }

    fn random(
        rulebook: Box<dyn Rulebook>,
        turns: u32,
        generator: Generator,
        iterations: u64,
    ) -> Result<Self> {
        let game = rulebook.game();
        let mut rest = texts_of(rulebook.random_openings(turns, generator.clone())?).fuse();
        let wanted = iterations.clamp(1, DRAWN_AHEAD) as usize;
        let first: Vec<String> = rest.by_ref().take(wanted).collect::<Result<_>>()?;
        if first.is_empty() {
            return Err(Error::Input(format!(
                "{game} is always decided after {turns} random turns; lower `opening_turns`"
            )));
        } else if first.len() < wanted {
            return Ok(Self::cycle(first, iterations));
        }

        let shortage = rulebook.count_openings(turns, iterations);
        let first_round = first.into_iter().map(Ok).chain(rest);
        let is_warned = shortage.is_some();
        let first_round = warn_if_short(first_round, game, iterations, move |warning| {
            if !is_warned {
                Console { quiet: false }.warn(warning);
            }
        });
        // The first round is not kept, since it may be millions long and seldom ends.
        let later_rounds = iter::once_with(move || {
            let supply = rulebook.random_openings(turns, generator)?;
            texts_of(supply).collect::<Result<Vec<_>>>()
        });
        let later_rounds = later_rounds.flat_map(|all| match all {
            Ok(all) if !all.is_empty() => Self::cycle(all, 0).texts,
            Ok(_) => {
                Box::new(iter::repeat(Err(Error::Failure("the openings have changed".into()))))
            }
            Err(error) => Box::new(iter::repeat(Err(error))),
        });
        Ok(Self {
            shortage,
            uses_all: shortage.is_some(),
            texts: Box::new(first_round.chain(later_rounds)),
            latest: Default::default(),
        })
    }
}

/// The openings in all of a folder's files, without those that repeat or mirror an earlier one.
fn read_folder(rulebook: &dyn Rulebook, folder: &Path, turns: Option<u32>) -> Result<Vec<String>> {
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    for file in opening_files(folder)? {
        for opening in read_openings(rulebook, &file, turns)? {
            if seen.insert(rulebook.state_at(&opening)?.identity()) {
                openings.push(opening);
            }
        }
    }
    Ok(openings)
}

fn texts_of(supply: OpeningSupply) -> impl Iterator<Item = Result<String>> {
    supply.map(|opening| Ok(opening?.text()))
}

/// Passes `texts` on, and calls `warn` if they end before the iterations do.
fn warn_if_short<T>(
    mut texts: impl Iterator<Item = T>,
    game: GameId,
    iterations: u64,
    mut warn: impl FnMut(&str),
) -> impl Iterator<Item = T> {
    (0..).map_while(move |count| {
        let text = texts.next();
        if text.is_none() && count < iterations {
            warn(&format!(
                "all the distinct {game} openings ({count}) have been used, so openings now repeat, \
                 and players that are deterministic play duplicate games; raise `opening_turns`"
            ));
        }
        text
    })
}

/// The distinct positions to time in `game`, which may have a `referee` engine.
pub fn scaling_positions(
    game: GameId,
    referee: Option<&RefereeSettings>,
    source: &Positions,
    seed: u64,
) -> Result<Vec<String>> {
    let rulebook = rulebook(game, referee, &Stop::default(), "openings");
    let count = match source {
        Positions::File(path) => return positions_in(&*rulebook, path),
        Positions::Seeded(count) => *count,
    };
    let mut supplies = VecDeque::new();
    let fewest_turns = default_scaling_turns(&*rulebook)?;
    for turns in EXTRA_TURNS.map(|extra| fewest_turns + extra) {
        let parts = [seed, Purpose::Positions as u64, game.seed_part(), turns.into()];
        supplies.push_back(rulebook.random_openings(turns, generator(&parts))?);
    }
    let mut dice = generator(&[seed, Purpose::Dice as u64, game.seed_part()]);
    let mut positions = Vec::new();
    // Openings of different lengths can still meet in one position.
    let mut seen = HashSet::new();
    while positions.len() < count
        && let Some(mut supply) = supplies.pop_front()
    {
        // A short game runs out of the longer ones first.
        let Some(mut position) = supply.next().transpose()? else { continue };
        supplies.push_back(supply);
        if rulebook.has_chance() {
            position = rulebook.state_at(&position.text())?;
            position.roll_on(&mut dice)?;
        }
        if !position.is_over() && seen.insert(position.identity()) {
            positions.push(position.text());
        }
    }
    if positions.is_empty() {
        let cause = format!("{game} is too short for seeded `positions`; name a file");
        return Err(Error::Input(cause));
    }
    Ok(positions)
}

/// The positions of a file, in each of which a player must be to move.
fn positions_in(rulebook: &dyn Rulebook, path: &Path) -> Result<Vec<String>> {
    let positions = read_openings(rulebook, path, None)?;
    for position in positions.iter().filter(|_| rulebook.has_chance()) {
        if rulebook.state_at(position)?.is_roll() {
            return Err(Error::Input(format!(
                "{}: `{}` ends before a roll, so there is no turn to search for; add the roll",
                path.display(),
                excerpt(position)
            )));
        }
    }
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_uncounted_supply_warns_only_if_it_ends_too_soon() {
        let warnings = |iterations| {
            let texts = ["a", "b"].map(String::from).into_iter();
            let mut warnings = Vec::new();
            let warn = |warning: &str| warnings.push(warning.to_owned());
            assert_eq!(
                warn_if_short(texts, crate::games::for_test("linja"), iterations, warn).count(),
                2
            );
            warnings
        };
        assert!(warnings(2).is_empty());
        assert!(matches!(&warnings(3)[..], [warning] if warning.contains("linja openings (2)")));
    }
}
