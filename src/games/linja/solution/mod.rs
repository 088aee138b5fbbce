//! The solution of Linja: the final margin of every position when both sides play their best.

mod arrangements;
mod best_turn;
mod cache;
mod induction;
mod lanes;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use self::arrangements::{Arrangements, Scope};
use self::cache::{Cache, Check};
use self::table::{Damaged, Table};
use super::position::Linja;
use crate::error::{Error, Result};
use crate::game::{Position, Solution};
use crate::search::Stop;

/// The table that this process has open, which all its players and graders share.
static OPEN: Mutex<Option<Arc<Table>>> = Mutex::new(None);

/// Linja's solution, which is kept in the cache folder.
pub struct LinjaSolution;

impl Solution for LinjaSolution {
    fn value(&self, position: &dyn Position, stop: &Stop) -> Result<i32> {
        let position = Linja::of(position);
        if position.is_over() {
            return Ok(position.rows.margin());
        }
        let scope = scope(&position).map_err(Error::Input)?;
        let table = shared_table(scope, Check::Quick, |_| true, stop)?;
        if let Ok(value) = table.value(position.rows) {
            return Ok(value);
        }
        // The table is damaged. Another thread may have rebuilt it already.
        let is_new = |open: &Arc<Table>| !Arc::ptr_eq(open, &table);
        let rebuilt = shared_table(table.scope(), Check::Thorough, is_new, stop)?;
        match rebuilt.value(position.rows) {
            Ok(value) => Ok(value),
            Err(Damaged) => Err(Cache::locate()?.unreliable(table.scope())),
        }
    }

    fn check_holds(&self, position: &dyn Position) -> std::result::Result<(), String> {
        if position.is_over() { Ok(()) } else { scope(&Linja::of(position)).map(drop) }
    }

    fn is_cached(&self) -> bool {
        Cache::locate().is_ok_and(|cache| cache.path(Scope::Whole).exists())
    }

    fn cost_ahead(&self, positions: &[Box<dyn Position>]) -> Option<String> {
        let scope = widest_scope(positions).filter(|&scope| scope == Scope::Whole)?;
        let cache = Cache::locate().ok().filter(|cache| !cache.path(scope).exists())?;
        Some(cache.cost(&Arrangements::new(scope)))
    }

    fn prepare(&self, positions: &[Box<dyn Position>], stop: &Stop) -> Result<()> {
        let scope = widest_scope(positions).unwrap_or(Scope::Endgames);
        shared_table(scope, Check::Thorough, |_| false, stop).map(drop)
    }
}

/// Checks every byte of the whole game's table, or solves it. Returns its file and its positions.
pub fn solve(stop: &Stop) -> Result<(PathBuf, u64)> {
    let table = shared_table(Scope::Whole, Check::Thorough, |_| false, stop)?;
    Ok((Cache::locate()?.path(Scope::Whole), table.position_count()))
}

fn widest_scope(positions: &[Box<dyn Position>]) -> Option<Scope> {
    positions.iter().filter_map(|position| Scope::of(Linja::of(&**position).rows)).max()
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
    let mut open = OPEN.lock();
    if let Some(table) = open.as_ref().filter(|table| table.scope() >= scope && will_do(table)) {
        return Ok(table.clone());
    }
    let cache = Cache::locate()?;
    // The whole table holds the endgames too, so beside it nothing more is written.
    let scope = if cache.path(Scope::Whole).exists() { Scope::Whole } else { scope };
    Ok(open.insert(Arc::new(cache.load(scope, check, stop)?)).clone())
}
