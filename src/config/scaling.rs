//! The `[scaling]` table.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entry::{Entry, KnownKeys, config_table};
use super::player::PlayerConfig;
use super::players::Players;
use super::stored_keys::StoredKeys;
use crate::error::Result;
use crate::game::{GameId, Style};
use crate::named::{Named, unknown};
use crate::os::cores;
use crate::player::{MAX_THREADS, SearchName};
use crate::search::{Algorithm, MAX_DEPTH, MAX_SIMULATED_CORES, Scheme};

const MAX_SEEDED_POSITIONS: usize = 10_000;
const MAX_OPENING_TURNS: u32 = 1000;
const MAX_REPEATS: u32 = 10_000;
const DEFAULT_POSITIONS: usize = 8;

config_table! {
    /// The `[scaling]` table.
    pub struct Scaling {
        /// The games, in order.
        games: Vec<GameId> = Vec::new(), |entry| entry.distinct(Entry::choice);
        /// The names of the players whose searches are timed.
        players as "player": Vec<String> = Vec::new();
        /// The searches to time; none means each player's own.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        searches as "search": Vec<SearchName> = Vec::new(), |entry| entry.distinct(Entry::search);
        /// The parallel schemes to compare with the serial search, which is not among them.
        #[serde(serialize_with = "write_schemes", deserialize_with = "read_schemes")]
        schemes as "parallel": Vec<OrEngine<Scheme>> =
            [Scheme::Root, Scheme::Ybw].map(OrEngine::Own).into(), |entry| entry.distinct(scheme);
        /// The thread counts for each scheme.
        threads: Vec<usize> = doubling_threads(cores()), thread_counts;
        /// The numbers of simulated cores for each scheme.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        simulate: Vec<usize> =
            Vec::new(), |entry| entry.distinct(|count| count.integer(1..=MAX_SIMULATED_CORES));
        /// How often each search is timed.
        repeats: u32 = 5, |entry| entry.integer(1..=MAX_REPEATS);
        /// Each game's depths; none if every search is timed to a number of nodes.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        depths as "depth": BTreeMap<GameId, Vec<u8>> = BTreeMap::new();
        /// Where each game's positions come from.
        positions: BTreeMap<GameId, Positions> = BTreeMap::new();
        /// For each game that sets it, the random turns that lead to its seeded positions.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        opening_turns: BTreeMap<GameId, u32> = BTreeMap::new();
    }
}

/// Where a scaling experiment's positions come from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Positions {
    /// This many seeded positions.
    Seeded(usize),
    /// The positions in a file.
    File(PathBuf),
}

impl Scaling {
    /// The searches to time for a player with these `keys`.
    pub fn searches_of(&self, keys: &StoredKeys) -> Vec<SearchName> {
        match keys.search() {
            own if own == SearchName::Engine || self.searches.is_empty() => vec![own],
            _ => self.searches.clone(),
        }
    }

    /// The depths to time `search` to in `game`, for a player with these `keys`. `None` stands for
    /// the player's `nodes`.
    pub fn depths_of(
        &self,
        keys: &StoredKeys,
        search: SearchName,
        game: GameId,
    ) -> Vec<Option<u8>> {
        if is_timed_to_nodes(keys, search) {
            return vec![None];
        }
        self.depths.get(&game).into_iter().flatten().copied().map(Some).collect()
    }

    /// The schemes and thread counts to time `search` with, the serial baseline first.
    pub fn configurations(&self, search: SearchName) -> Vec<(OrEngine<Scheme>, usize)> {
        self.configurations_on(search, &self.threads)
    }

    /// [`Scaling::configurations`] on simulated cores; none if `search` cannot be simulated, or is not to be.
    pub fn simulated_configurations(&self, search: SearchName) -> Vec<(OrEngine<Scheme>, usize)> {
        let all = self.configurations_on(search, &self.simulate);
        if all.len() > 1 && search != SearchName::Engine { all } else { Vec::new() }
    }

    fn configurations_on(
        &self,
        search: SearchName,
        counts: &[usize],
    ) -> Vec<(OrEngine<Scheme>, usize)> {
        let schemes = self.schemes.iter().filter(|&&scheme| supports(search, scheme));
        let parallel =
            schemes.flat_map(|&scheme| counts.iter().map(move |&threads| (scheme, threads)));
        [(OrEngine::Own(Scheme::Serial), 1)].into_iter().chain(parallel).collect()
    }
}

/// Whether `search` can run under the parallel `scheme`.
fn supports(search: SearchName, scheme: OrEngine<Scheme>) -> bool {
    match (search.algorithm(), scheme) {
        (Some(algorithm), OrEngine::Own(scheme)) => algorithm.supports(scheme),
        (None, OrEngine::Engine) => true,
        _ => false,
    }
}

/// `uct` has no depth, and neither has a user's player that sets `nodes` and no `depth`.
fn is_timed_to_nodes(keys: &StoredKeys, search: SearchName) -> bool {
    let is_users_player = search == SearchName::Engine && !keys.has("command");
    search == Algorithm::Uct || is_users_player && keys.has("nodes") && !keys.has("depth")
}

impl Scaling {
    /// Checks the table. If it names no games, it has `default_games`.
    pub(super) fn read(
        entry: &Entry,
        declared: &mut Players,
        default_games: &[GameId],
    ) -> Result<Self> {
        let table = entry.table(Self::KEYS)?;
        let mut scaling = Self::from_table(&table)?;
        if scaling.games.is_empty() {
            scaling.games = default_games.into();
        }
        let neutral = entry.origin.text("player", Style::NEUTRAL);
        scaling.players = declared.resolve_all(table.get("player").unwrap_or(&neutral))?;

        let mut searches = Vec::new();
        for game in scaling.games.clone() {
            let mut needs_depth = false;
            let mut own_depth = None;
            for name in &scaling.players {
                let subject = declared.layers(name, game, true).player()?;
                let keys = StoredKeys::of(&subject, game);
                let own_searches = scaling.searches_of(&keys);
                if let Some((key, cause)) = obstacle(&subject, &own_searches) {
                    let place = table.get(key).unwrap_or(entry);
                    return Err(place.error(format!("cannot time `{name}` in {game}: {cause}")));
                }
                needs_depth |= own_searches.iter().any(|&search| !is_timed_to_nodes(&keys, search));
                own_depth = own_depth.or(subject.budget().depth);
                searches.extend(own_searches);
            }
            if needs_depth {
                let depths = match table.for_game("depth", game)? {
                    Some(list) => list.distinct(|depth| depth.integer(1..=MAX_DEPTH))?,
                    None => vec![own_depth.unwrap_or(game.default_depth())],
                };
                scaling.depths.insert(game, depths);
            }
            let positions = positions(&table, game)?;
            if let Some(turns) = table.for_game("opening_turns", game)?
                && matches!(positions, Positions::Seeded(_))
            {
                scaling.opening_turns.insert(game, turns.integer(0..=MAX_OPENING_TURNS)?);
            }
            scaling.positions.insert(game, positions);
        }
        scaling.fit_schemes(&table, &searches)?;
        scaling.refuse_unused_keys(&table, &searches)?;
        if scaling.schemes.is_empty() {
            scaling.threads = vec![1];
        }
        Ok(scaling)
    }

    /// Leaves the schemes that `searches` can run under, and refuses any other that is listed.
    fn fit_schemes(&mut self, table: &KnownKeys<'_>, searches: &[SearchName]) -> Result<()> {
        self.schemes.retain(|&scheme| scheme != Scheme::Serial);
        let is_used =
            |scheme: &OrEngine<Scheme>| searches.iter().any(|&search| supports(search, *scheme));
        let Some(listed) = table.get("parallel") else {
            self.schemes.push(OrEngine::Engine);
            self.schemes.retain(is_used);
            return Ok(());
        };
        if let Some(scheme) = self.schemes.iter().find(|scheme| !is_used(scheme)) {
            let cause = format!("`{scheme}` does not apply to the `{}` search", searches[0]);
            return Err(listed.error(cause));
        }
        let lacks_engine = !self.schemes.is_empty() && !self.schemes.contains(&OrEngine::Engine);
        if lacks_engine && searches.contains(&SearchName::Engine) {
            let cause = "add `engine` here, for the outside engine's threads or your own player's";
            return Err(listed.error(cause));
        }
        Ok(())
    }

    fn refuse_unused_keys(&self, table: &KnownKeys<'_>, searches: &[SearchName]) -> Result<()> {
        let only_engines = searches.iter().all(|search| matches!(search, SearchName::Engine));
        let simulates =
            searches.iter().any(|&search| !self.simulated_configurations(search).is_empty());
        let only_serial = self.schemes.is_empty() && self.threads != [1];
        for (key, is_unused, cause) in [
            (
                "depth",
                self.depths.is_empty(),
                "does not apply to the `uct` search, or another that is timed to `nodes`",
            ),
            ("opening_turns", self.opening_turns.is_empty(), "applies only to seeded `positions`"),
            ("search", only_engines, "does not apply to an outside engine or your own player"),
            ("simulate", !simulates, "needs a built-in search under a parallel scheme"),
            ("threads", only_serial, "does not apply when `parallel` is only `serial`"),
        ] {
            if let Some(entry) = table.get(key).filter(|_| is_unused) {
                return Err(entry.error(format!("`{key}` {cause}")));
            }
        }
        Ok(())
    }
}

fn scheme(entry: &Entry) -> Result<OrEngine<Scheme>> {
    OrEngine::from_name(entry.word()?).map_err(|cause| entry.error(cause))
}

/// No scheme at all is written as `serial`.
fn write_schemes<S: Serializer>(
    schemes: &[OrEngine<Scheme>],
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    let serial = schemes.is_empty().then_some(&OrEngine::Own(Scheme::Serial));
    to.collect_seq(schemes.iter().chain(serial).map(|scheme| scheme.name()))
}

fn read_schemes<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<Vec<OrEngine<Scheme>>, D::Error> {
    let names = Vec::<String>::deserialize(from)?;
    let parallel = names.iter().filter(|name| *name != "serial");
    parallel.map(|name| OrEngine::from_name(name).map_err(serde::de::Error::custom)).collect()
}

/// Why `subject` cannot be timed with `searches`, and the key to blame.
fn obstacle(subject: &PlayerConfig, searches: &[SearchName]) -> Option<(&'static str, String)> {
    let protocol = subject.engine().map(|settings| settings.engine.protocol);
    if let Some(protocol) = protocol.filter(|protocol| !protocol.carries("threads")) {
        Some(("player", format!("the `{protocol}` protocol cannot carry `threads`")))
    } else if subject.settings().is_none() && subject.engine().is_none() {
        Some(("player", format!("a `{}` player has no search to time", subject.default_name())))
    } else if searches.contains(&SearchName::BuiltIn(Algorithm::Uct))
        && subject.budget().nodes.is_none()
    {
        // Under a time limit every configuration would take equally long.
        Some(("search", "`uct` is timed to a number of nodes, so give the player `nodes`".into()))
    } else {
        let settings = subject.search()?;
        let refusal = searches.iter().find_map(|&search| settings.with_search(search).err());
        refusal.map(|cause| ("search", cause))
    }
}

fn positions(table: &KnownKeys<'_>, game: GameId) -> Result<Positions> {
    match table.for_game("positions", game)? {
        None => Ok(Positions::Seeded(DEFAULT_POSITIONS)),
        Some(count) if count.number().is_ok() => {
            count.integer(1..=MAX_SEEDED_POSITIONS).map(Positions::Seeded)
        }
        Some(file) => file.path().map(Positions::File),
    }
}

/// A list of counts, or the word `few`.
fn thread_counts(entry: &Entry) -> Result<Vec<usize>> {
    if entry.text().is_ok_and(|word| word.trim().eq_ignore_ascii_case("few")) {
        return Ok(few_threads(cores()));
    }
    let wanted = format!("\"few\", or whole numbers from 1 to {MAX_THREADS}");
    entry.distinct(|count| count.integer(1..=MAX_THREADS).map_err(|_| count.must_be(&wanted)))
}

/// Two, four if there are so many `cores`, and all of them.
fn few_threads(cores: usize) -> Vec<usize> {
    let all = cores.clamp(2, MAX_THREADS);
    [2, 4].into_iter().filter(|&count| count < all).chain([all]).collect()
}

/// The powers of two below `cores`, and `cores` itself.
fn doubling_threads(cores: usize) -> Vec<usize> {
    let all = cores.min(MAX_THREADS);
    (0..).map(|power| 1 << power).take_while(|&count| count < all).chain([all]).collect()
}

/// One of plybench's own schemes, or whatever an engine or a user's player has in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OrEngine<T> {
    /// plybench's own.
    Own(T),
    /// An outside engine's.
    Engine,
}

impl<T: Named> OrEngine<T> {
    /// The word in configs and rows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Own(own) => own.name(),
            Self::Engine => "engine",
        }
    }

    /// The place among all the values, from 0.
    pub fn index(self) -> usize {
        T::ALL.iter().take_while(|own| own.name() != self.name()).count()
    }

    /// The value called `text` in any letter case, or a message with the valid words.
    pub fn from_name(text: &str) -> std::result::Result<Self, String> {
        let all = || T::ALL.iter().copied().map(Self::Own).chain([Self::Engine]);
        let found = all().find(|value| value.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| unknown(T::KIND, text, &all().map(Self::name).collect::<Vec<_>>()))
    }
}

impl<T: PartialEq> PartialEq<T> for OrEngine<T> {
    fn eq(&self, other: &T) -> bool {
        matches!(self, Self::Own(own) if own == other)
    }
}

impl<T: Named> Display for OrEngine<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::{doubling_threads, few_threads};

    #[test]
    fn default_thread_counts_double_and_end_at_the_core_count() {
        assert_eq!(doubling_threads(1), [1]);
        assert_eq!(doubling_threads(6), [1, 2, 4, 6]);
        assert_eq!(doubling_threads(8), [1, 2, 4, 8]);
    }

    #[test]
    fn few_threads_are_two_four_and_all() {
        let expected: [&[usize]; 6] = [&[2], &[2], &[2, 3], &[2, 4], &[2, 4, 6], &[2, 4, 64]];
        assert_eq!([1, 2, 3, 4, 6, 64].map(few_threads), expected);
    }
}
