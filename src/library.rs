//! Searching positions and reading results from a user's own code.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::path::Path;

use crate::config::{PlayerConfig, parse_spec};
use crate::error;
use crate::game::{Fingerprints, Game, GameId, Outcome, Position, Rules, Side, Turn};
use crate::player::{Analyst, Termination};
use crate::results::{Folder, GameResult, GameRow, Manifest, Part};
use crate::search::Stop;

/// Why a search or the reading of a results folder failed, in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// One of plybench's searching players for the game `G`, from [`App::searcher`](crate::App::searcher).
pub struct Searcher<G> {
    rules: &'static dyn Rules,
    analyst: Analyst,
    positions: PhantomData<fn(&G)>,
}

/// What a [`Searcher`] has found in a position.
#[derive(Clone)]
#[non_exhaustive]
pub struct Analysis<G: Game> {
    /// The chosen turn.
    pub turn: G::Turn,
    /// What the position is worth to the side to move, in the units that `analyse` prints.
    pub value: f64,
    /// The turns that are expected from the position, the chosen one first.
    pub line: Vec<G::Turn>,
    /// How many turns the search looked ahead.
    pub depth: u8,
    /// How many positions the search visited.
    pub nodes: u64,
}

impl<G: Game> Searcher<G> {
    pub(crate) fn new(spec: &str) -> Result<Self, Error> {
        let (game, rules) = registered::<G>()?;
        let (name, player) = parse_spec(game, spec).map_err(Error::new)?;
        let PlayerConfig::Search(settings) = player else {
            return Err(Error(format!("`{name}` is not one of plybench's searches")));
        };
        let analyst = Analyst::new(&settings, 1, Stop::default()).map_err(Error::new)?;
        Ok(Self { rules, analyst, positions: PhantomData })
    }

    /// Searches a position in which a player is to move. Each search starts with an empty table,
    /// uses no opening book, and knows none of the positions that came before.
    pub fn search(&mut self, position: &G) -> Result<Analysis<G>, Error> {
        let mut position = self.rules.position_of(position).ok_or_else(not_added::<G>)?;
        if position.is_over() {
            return Err(Error::new("the game is over in this position"));
        } else if position.is_roll() {
            return Err(Error::new("a roll comes next in this position; play its outcome first"));
        }
        let found = self.analyst.best(&*position).map_err(Error::new)?;
        let line = found.line.iter().map(|turn| play::<G>(&mut *position, turn));
        let line = line.collect::<Result<Vec<_>, _>>().map_err(Error)?;
        Ok(Analysis {
            turn: line[0],
            value: found.choice.value.unwrap_or_default(),
            line,
            depth: found.choice.depth.unwrap_or_default(),
            nodes: found.choice.nodes.unwrap_or_default(),
        })
    }
}

/// One game of a results folder, from [`App::read_games`](crate::App::read_games).
#[derive(Clone)]
#[non_exhaustive]
pub struct PlayedGame<G: Game> {
    /// The game's `game_id` in `games.csv` and `turns.csv`.
    pub id: u64,
    /// The names of the first and the second side's players.
    pub players: [String; 2],
    /// Each position from the opening on in which a player chose a turn, with that turn. Rolls are
    /// played, but not listed.
    pub turns: Vec<(G, G::Turn)>,
    /// The position in which the game ended.
    pub end: G,
    /// How the game ended: by its rules, by resignation or by adjudication.
    pub outcome: Outcome,
}

impl<G: Game> PlayedGame<G> {
    /// The games of `G` in the folder at `path` whose results were decided on the board.
    pub(crate) fn read_all(
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<Self, Error>> + use<G>, Error> {
        let folder = Folder::open(path).map_err(Error::new)?;
        let (game, rules) = registered::<G>()?;
        let mut rules_by_game = HashMap::from([(game, rules)]);
        for &variant in &folder.manifest.games {
            if variant.info().rules.as_deref() == Some(G::NAME) {
                let own = rules_of_variant(rules, variant, &folder.manifest).map_err(|cause| {
                    Error(format!("{}: in the variant `{variant}`, {cause}", path.display()))
                })?;
                rules_by_game.insert(variant, own);
            }
        }
        let games: Vec<GameId> = rules_by_game.keys().copied().collect();
        let rows = folder.games().map_err(Error::new)?;
        let is_wanted = move |row: &error::Result<GameRow>| {
            row.as_ref().map_or(true, |row| games.contains(&row.game))
        };
        let mut rows = rows.filter(is_wanted).peekable();
        if rows.peek().is_none() {
            return Err(Error(format!("{} holds no game of {}", path.display(), G::NAME)));
        }
        Ok(rows.filter_map(move |row| {
            let row = match row {
                Ok(row) => row,
                Err(cause) => return Some(Err(Error::new(cause))),
            };
            if row.termination.is_forfeit() {
                return None;
            }
            let outcome = match row.result {
                GameResult::First => Outcome::Win(Side::First),
                GameResult::Second => Outcome::Win(Side::Second),
                GameResult::Draw => Outcome::Draw,
                GameResult::None => return None,
            };
            let place = |cause| format!("{}: game {}: {cause}", folder.path.display(), row.game_id);
            Some(
                Self::replay(rules_by_game[&row.game], &row, outcome)
                    .map_err(|cause| Error(place(cause))),
            )
        }))
    }

    fn replay(rules: &dyn Rules, row: &GameRow, outcome: Outcome) -> Result<Self, String> {
        let mut position = rules.parse(&row.opening)?;
        let mut turns = Vec::new();
        for text in row.record.split_whitespace() {
            let before = (!position.is_roll()).then(|| typed::<G>(&*position));
            let turn = play::<G>(&mut *position, text)?;
            turns.extend(before.map(|before| (before, turn)));
        }
        if row.termination == Termination::Normal && position.outcome() != Some(outcome) {
            return Err("this program's rules do not give the stored result".into());
        }
        let players = [row.first.clone(), row.second.clone()];
        Ok(Self { id: row.game_id, players, turns, end: typed(&*position), outcome })
    }
}

/// The `rules` with the parameters that a run gave its `variant`. They are not taken from the
/// registry, where another folder's variant may have that name.
fn rules_of_variant(
    rules: &'static dyn Rules,
    variant: GameId,
    manifest: &Manifest,
) -> Result<&'static dyn Rules, String> {
    let declared = manifest.plan.engine_games.iter().find(|game| game.name == variant.name());
    let values = declared.map_or(&variant.info().params, |declared| &declared.params);
    if values.is_empty() {
        return Ok(rules);
    }
    let mut params = rules.params();
    for (name, value) in values {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        params.set(name, &text, Path::new(""))?;
    }
    let rules = rules.with_params(&params)?;
    if let Some(file) = params.files().next() {
        let fingerprint = format!("{:016x}", Fingerprints::new(rules).of_rules());
        let mut parts = manifest.identities.parts();
        if parts.any(|(_, part, old)| *part == Part::Rules(variant) && !old.ends_with(&fingerprint))
        {
            return Err(format!("{} or the rules have changed since the run", file.display()));
        }
    }
    Ok(rules)
}

/// The game `G` in the registry, with its rules.
fn registered<G: Game>() -> Result<(GameId, &'static dyn Rules), Error> {
    let game: GameId = G::NAME.parse().map_err(|_| not_added::<G>())?;
    let rules = game.known_rules().filter(|rules| rules.start().as_game().is::<G>());
    Ok((game, rules.ok_or_else(not_added::<G>)?))
}

fn not_added<G: Game>() -> Error {
    let name = std::any::type_name::<G>();
    Error(format!("`{name}` is not this program's `{}`: call `.game::<{name}>()` first", G::NAME))
}

fn typed<G: Game>(position: &dyn Position) -> G {
    position.as_game().downcast_ref::<G>().expect("the game was chosen by its type").clone()
}

/// Plays the turn with this `text`, and returns it.
fn play<G: Game>(position: &mut dyn Position, text: &str) -> Result<G::Turn, String> {
    let branch = position.parse_turn(text).map_err(|rule| format!("`{text}`: {rule}"))?;
    position.play(branch);
    Ok(G::Turn::from_bits(branch))
}
