//! The `[scaling]` table.

use std::collections::BTreeMap;
use std::path::Path;

use super::entry::{Entry, Table};
use super::plan::{Positions, Scaling};
use super::players::Roster;
use crate::clock::cores;
use crate::error::Result;
use crate::games::{GameKind, Style};
use crate::named::Named;
use crate::player::{MAX_THREADS, Settings};
use crate::search::{Algorithm, MAX_DEPTH, Scheme};

const MAX_SEEDED_POSITIONS: usize = 100_000;
const MAX_REPEATS: u32 = 10_000;
const DEFAULT_POSITIONS: usize = 8;
const DEFAULT_REPEATS: u32 = 5;
const KEYS: [&str; 8] =
    ["games", "player", "search", "threads", "parallel", "depth", "positions", "repeats"];

/// Checks the table.
pub fn read(entry: &Entry, roster: &mut Roster<'_>, base: &Path) -> Result<Scaling> {
    let table = entry.table(&KEYS)?;
    let players = match table.get("player") {
        Some(players) => roster.enlist_all(players)?,
        None => vec![roster.enlist(Style::Neutral.name()).map_err(|cause| entry.error(cause))?],
    };
    let threads = |list: &Entry| list.distinct(|count| count.integer(1..=MAX_THREADS));
    let mut scaling = Scaling {
        games: table.games()?,
        players,
        searches: table.read("search", |list| list.distinct(Entry::named))?.unwrap_or_default(),
        schemes: (table.read("parallel", |list| list.distinct(Entry::named))?)
            .unwrap_or(vec![Scheme::Root, Scheme::Ybw]),
        threads: table.read("threads", threads)?.unwrap_or_else(|| default_threads(cores())),
        depths: BTreeMap::new(),
        positions: BTreeMap::new(),
        repeats: (table.read("repeats", |entry| entry.integer(1..=MAX_REPEATS))?)
            .unwrap_or(DEFAULT_REPEATS),
    };
    scaling.schemes.retain(|&scheme| scheme != Scheme::Serial);

    for game in scaling.games.clone() {
        let subjects = scaling.players.iter().map(|name| roster.settings(name, game, true));
        let subjects: Vec<Settings> = subjects.collect::<Result<_>>()?;
        check_subjects(&scaling, &subjects, |key| table.get(key).unwrap_or(entry))?;
        let depths = match table.for_game("depth", game)? {
            Some(list) => list.distinct(|depth| depth.integer(1..=MAX_DEPTH))?,
            None => vec![subjects[0].budget.depth.unwrap_or(game.default_depth())],
        };
        scaling.depths.insert(game, depths);
        scaling.positions.insert(game, positions(&table, game, base)?);
    }
    Ok(scaling)
}

/// Refuses what cannot be timed to a depth. `place` gives the line to blame for a key.
fn check_subjects<'a>(
    scaling: &Scaling,
    subjects: &[Settings],
    place: impl Fn(&str) -> &'a Entry,
) -> Result<()> {
    if let Some(style) = subjects.iter().map(|it| it.style).find(|style| !style.searches()) {
        return Err(place("player").error(format!("a `{style}` player has no search to time")));
    }
    let searches: Vec<_> = subjects.iter().flat_map(|it| scaling.searches_of(it)).collect();
    if searches.contains(&Algorithm::Uct) {
        return Err(place("search").error("scaling times searches to a depth, and `uct` has none"));
    }
    let unused = |scheme: &&Scheme| !searches.iter().any(|search| search.supports(**scheme));
    match scaling.schemes.iter().find(unused) {
        Some(scheme) => Err(place("parallel")
            .error(format!("`{scheme}` does not apply to the `{}` search", searches[0]))),
        None => Ok(()),
    }
}

fn positions(table: &Table<'_>, game: GameKind, base: &Path) -> Result<Positions> {
    match table.for_game("positions", game)? {
        None => Ok(Positions::Seeded(DEFAULT_POSITIONS)),
        Some(count) if count.number().is_ok() => {
            count.integer(1..=MAX_SEEDED_POSITIONS).map(Positions::Seeded)
        }
        Some(file) => file.path(base).map(Positions::File),
    }
}

/// The powers of two below `cores`, and `cores` itself.
fn default_threads(cores: usize) -> Vec<usize> {
    let cores = cores.min(MAX_THREADS);
    (0..).map(|power| 1 << power).take_while(|&count| count < cores).chain([cores]).collect()
}

#[cfg(test)]
mod tests {
    use super::default_threads;

    #[test]
    fn default_thread_counts_double_and_end_at_the_core_count() {
        assert_eq!(default_threads(1), [1]);
        assert_eq!(default_threads(6), [1, 2, 4, 6]);
        assert_eq!(default_threads(8), [1, 2, 4, 8]);
    }
}
