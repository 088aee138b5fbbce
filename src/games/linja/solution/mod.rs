//! The solution of Linja: the final margin of every position when both sides play their best.

mod arrangements;
mod best_turn;
mod cache;
mod induction;
mod lanes;
mod room;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use self::arrangements::{Arrangements, Scope};
use self::cache::{Cache, Check};
use self::table::Table;
use super::Linja;
use crate::error::{Error, Result};
use crate::games::Game;
use crate::search::Stop;

/// The table that this process has open, which all its players and graders share.
static OPEN: Mutex<Option<Arc<Table>>> = Mutex::new(None);

/// A table that is in the cache, and of which every byte has been checked.
pub struct Solution {
    /// Its file.
    pub path: PathBuf,
    /// The positions that it holds.
    pub positions: u64,
}

impl Solution {
    /// Refuses a position that the solution does not hold. It neither reads nor solves anything.
    pub fn check_holds(position: &Linja) -> std::result::Result<(), String> {
        if position.is_over() { Ok(()) } else { scope(position).map(drop) }
    }

    /// Whether the cache has the whole game's table. It neither reads nor solves anything.
    pub fn is_cached() -> bool {
        Cache::locate().is_ok_and(|cache| cache.path(Scope::Whole).exists())
    }

    /// What [`Solution::prepare`] will cost, in words, if it has to solve the whole game.
    pub fn cost_ahead(positions: &[Linja]) -> Option<String> {
        let scope = widest_scope(positions).filter(|&scope| scope == Scope::Whole)?;
        let cache = Cache::locate().ok().filter(|cache| !cache.path(scope).exists())?;
        Some(cache.cost(&Arrangements::new(scope)))
    }

    /// Checks the table for games from these positions, or solves it, so that no turn waits later.
    pub fn prepare(positions: &[Linja], stop: &Stop) -> Result<Self> {
        let scope = widest_scope(positions).unwrap_or(Scope::Endgames);
        let table = shared_table(scope, Check::Thorough, |_| false, stop)?;
        Ok(Self { path: Cache::locate()?.path(table.scope()), positions: table.position_count() })
    }
}

/// The final margin of the side to move, with best play by both.
pub fn value(position: &Linja, stop: &Stop) -> Result<i32> {
    if position.is_over() {
        return Ok(position.rows.margin());
    }
    let scope = scope(position).map_err(Error::Input)?;
    let table = shared_table(scope, Check::Quick, |_| true, stop)?;
    table.value(position.rows).or_else(|_| {
        let is_new = |open: &Arc<Table>| !Arc::ptr_eq(open, &table);
        let rebuilt = shared_table(table.scope(), Check::Thorough, is_new, stop)?;
        rebuilt.value(position.rows).or_else(|_| Err(Cache::locate()?.unreliable(table.scope())))
    })
}

fn widest_scope(positions: &[Linja]) -> Option<Scope> {
    positions.iter().filter_map(|position| Scope::of(position.rows)).max()
}

fn scope(position: &Linja) -> std::result::Result<Scope, String> {
    Scope::of(position.rows).ok_or_else(|| {
        format!(
            "{} is not in Linja's solution: no game reaches it, since a side has pieces behind \
             where they start",
            position.text()
        )
    })
}

/// The open table if it holds `scope` and `will_do`, or else one from the cache.
fn shared_table(
    scope: Scope,
    check: Check,
    will_do: impl Fn(&Arc<Table>) -> bool,
    stop: &Stop,
) -> Result<Arc<Table>> {
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(table) = open.as_ref().filter(|table| table.scope() >= scope && will_do(table)) {
        return Ok(table.clone());
    }
    let cache = Cache::locate()?;
    // The whole table holds the endgames too, so beside it nothing more is written.
    let scope = if cache.path(Scope::Whole).exists() { Scope::Whole } else { scope };
    Ok(open.insert(Arc::new(cache.load(scope, check, stop)?)).clone())
}
