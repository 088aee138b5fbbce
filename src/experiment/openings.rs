//! Openings: a sequence of distinct positions that depends on the seed alone.

use std::collections::HashSet;
use std::path::Path;
use std::{iter, vec};

use rand::seq::{IndexedRandom, SliceRandom};

use crate::config::{Openings, Positions};
use crate::error::{Error, Result};
use crate::games::{Game, GameKind, with_game};
use crate::random::{Generator, generator};
use crate::records::read_positions;

/// After this many repeats in a row few openings are left, and listing them is quicker.
const MAX_REPEATS: u32 = 32;
/// After this many decided positions in a row, there are taken to be no others.
const MAX_DECIDED: u32 = 10_000;
/// The lengths of seeded scaling positions, taken in turn so that both sides get to move.
const SCALING_TURNS: [u32; 4] = [4, 5, 6, 7];

/// What a generator is for, so that no two purposes share a sequence.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// A tournament's openings.
    Openings = 1,
    /// A scaling experiment's positions.
    Positions = 2,
    /// The players of one game.
    Game = 3,
}

/// The opening of each iteration, without end.
pub struct Supply {
    /// How many distinct openings there are, if they are fewer than the iterations.
    pub shortage: Option<usize>,
    /// The positions' texts.
    pub texts: Box<dyn Iterator<Item = String> + Send>,
}

impl Supply {
    /// The openings of `game`. `iterations` decides only whether there is a shortage.
    pub fn new(game: GameKind, source: &Openings, seed: u64, iterations: u64) -> Result<Self> {
        let turns = match source {
            Openings::File(path, turns) => {
                return Ok(Self::cycle(from_file(game, path, *turns)?, iterations));
            }
            Openings::Random(turns) => *turns,
        };
        let parts = [seed, Purpose::Openings as u64, game as u64];
        with_game!(game, G => {
            let draw = move || Draw::<G>::new(turns, generator(&parts));
            if draw().lasts(iterations) {
                let texts = iter::repeat_with(draw).flatten().map(|position| position.text());
                return Ok(Self { shortage: None, texts: Box::new(texts) });
            }
            let all: Vec<String> = draw().map(|position| position.text()).collect();
            if all.is_empty() {
                return Err(Error::Input(format!(
                    "{game} is always decided after {turns} random turns; lower `opening_turns`"
                )));
            }
            Ok(Self::cycle(all, iterations))
        })
    }

    /// These openings, over and over.
    pub fn cycle(all: Vec<String>, iterations: u64) -> Self {
        Self {
            shortage: Some(all.len()).filter(|&count| (count as u64) < iterations),
            texts: Box::new((0..all.len()).cycle().map(move |index| all[index].clone())),
        }
    }
}

/// The distinct positions to time in `game`.
pub fn scaling_positions(game: GameKind, source: &Positions, seed: u64) -> Result<Vec<String>> {
    let count = match source {
        Positions::File(path) => return from_file(game, path, None),
        Positions::Seeded(count) => *count,
    };
    with_game!(game, G => {
        let mut draws = SCALING_TURNS.map(|turns| {
            let parts = [seed, Purpose::Positions as u64, game as u64, turns.into()];
            Draw::<G>::new(turns, generator(&parts))
        });
        // Openings of different lengths can still meet in one position.
        let mut seen = HashSet::new();
        let positions = (0..draws.len()).cycle().map_while(|index| draws[index].next());
        let distinct = positions.filter(|position| seen.insert(position.identity()));
        Ok(distinct.take(count).map(|position| position.text()).collect())
    })
}

/// A file's positions in order, without those that repeat or mirror an earlier one.
fn from_file(game: GameKind, path: &Path, turns: Option<u32>) -> Result<Vec<String>> {
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    with_game!(game, G => read_positions(path, turns, |position: G| {
        if seen.insert(position.identity()) {
            texts.push(position.text());
        }
    }))?;
    Ok(texts)
}

/// Every undecided opening of one length, each once, in a seeded order.
///
/// It plays random turns for as long as they lead somewhere new, which in a large supply is for
/// ever. Then it lists and shuffles the rest, so that no opening repeats while another is unused.
struct Draw<G> {
    turns: u32,
    generator: Generator,
    seen: HashSet<u64>,
    repeats: u64,
    rest: Option<vec::IntoIter<G>>,
}

impl<G: Game> Draw<G> {
    fn new(turns: u32, generator: Generator) -> Self {
        Self { turns, generator, seen: HashSet::new(), repeats: 0, rest: None }
    }

    /// Whether there are at least `needed` openings.
    fn lasts(mut self, needed: u64) -> bool {
        for drawn in 1..=needed {
            if self.next().is_none() {
                return false;
            }
            // n draws from s openings repeat at least about n² / 2s times, so few repeats show an
            // ample supply long before `needed` are drawn. The margins make an error negligible.
            if self.rest.is_none() && drawn * drawn / (2 * (self.repeats + 16)) > 2 * needed {
                break;
            }
        }
        true
    }

    fn walk(&mut self) -> Option<G> {
        let mut position = G::start();
        for _ in 0..self.turns {
            position.play(*position.opening_branches(self.turns).choose(&mut self.generator)?);
        }
        Some(position)
    }

    /// Collects the unseen openings below `position`, which is `played` turns from the start.
    fn list(
        &mut self,
        position: G,
        played: u32,
        visited: &mut HashSet<(u32, u64)>,
        rest: &mut Vec<G>,
    ) {
        if played == self.turns {
            if self.seen.insert(position.identity()) && position.is_undecided() {
                rest.push(position);
            }
        } else if visited.insert((played, position.identity())) {
            for turn in position.opening_branches(self.turns) {
                let mut next = position.clone();
                next.play(turn);
                self.list(next, played + 1, visited, rest);
            }
        }
    }
}

impl<G: Game> Iterator for Draw<G> {
    type Item = G;

    fn next(&mut self) -> Option<G> {
        let (mut repeats, mut decided) = (0, 0);
        while self.rest.is_none() {
            match self.walk().filter(G::is_undecided) {
                Some(position) if self.seen.insert(position.identity()) => return Some(position),
                Some(_) => (repeats, self.repeats) = (repeats + 1, self.repeats + 1),
                None => decided += 1,
            }
            if repeats == MAX_REPEATS {
                let mut rest = Vec::new();
                self.list(G::start(), 0, &mut HashSet::new(), &mut rest);
                rest.shuffle(&mut self.generator);
                self.rest = Some(rest.into_iter());
            } else if decided == MAX_DECIDED {
                self.rest = Some(vec::IntoIter::default());
            }
        }
        self.rest.as_mut()?.next()
    }
}
