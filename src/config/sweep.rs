//! The key `sweep`: one `[[player]]` as a player for each value of some keys.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Value};
use super::layers::Layer;
use crate::error::Result;

/// What a report needs to know of a sweep.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    /// The name of the sweep's `[[player]]`.
    pub name: String,
    /// The swept keys, in the config's order.
    pub keys: Vec<String>,
    /// For each of the sweep's players, the value of each key.
    pub values: Vec<Vec<String>>,
}

impl Sweep {
    /// The name of the sweep's player with these `values`.
    pub fn player_name(&self, values: &[String]) -> String {
        let keys = self.keys.iter().zip(values).map(|(key, value)| format!(" {key}={value}"));
        keys.fold(self.name.clone(), |name, key| name + &key)
    }

    /// Reads the `sweep` of the player called `name`, if it makes no more than `most` players.
    /// With it come the keys that each of them sets.
    pub(super) fn read(name: &str, entry: &Entry, most: usize) -> Result<(Self, Vec<Layer>)> {
        let lists = lists(entry)?;
        let count =
            lists.iter().map(|list| list.items().len().max(1)).fold(1, usize::saturating_mul);
        if count > most {
            return Err(entry.error(format!(
                "this sweep makes {count} players, and the limit on a config leaves room for {most}"
            )));
        }
        let mut combinations: Vec<Vec<Entry>> = vec![Vec::new()];
        for list in &lists {
            list.distinct(|item| Ok(shown(item).to_lowercase()))?;
            let mut longer = Vec::new();
            for before in &combinations {
                longer.extend(list.items().chunks(1).map(|item| [before, item].concat()));
            }
            combinations = longer;
        }
        let sweep = Self {
            name: name.into(),
            keys: lists.iter().map(|list| list.key.clone()).collect(),
            values: combinations.iter().map(|values| values.iter().map(shown).collect()).collect(),
        };
        let layer = |values| Layer::of(&entry.origin.table(values)?);
        Ok((sweep, combinations.into_iter().map(layer).collect::<Result<_>>()?))
    }
}

/// Each swept key with its values.
fn lists(sweep: &Entry) -> Result<Vec<Entry>> {
    let mut lists = Vec::new();
    for entry in sweep.members("{ depth = [1, 2, 3] }")? {
        // The name of an option keeps its letter case.
        let (outer, name) = entry.key.split_at(entry.key.find('.').unwrap_or(entry.key.len()));
        let key = outer.trim().to_ascii_lowercase() + name;
        match &entry.value {
            // TOML reads `options.Hash` with no quotes as a table.
            Value::Table(inner)
                if ["options", "params", "weights"].contains(&&*key) && !inner.is_empty() =>
            {
                lists
                    .extend(inner.iter().map(|list| list.with_key(&format!("{key}.{}", list.key))));
            }
            _ => lists.push(entry.with_key(&key)),
        }
    }
    if let Some(table) = lists.iter().find(|list| list.is_table()) {
        return Err(table.must_be("a list of the values to sweep, such as [1, 2, 3]"));
    }
    if lists.is_empty() {
        return Err(sweep.error("`sweep` names no key; write { depth = [1, 2, 3] }"));
    }
    Ok(lists)
}

/// A value as a player's name has it.
fn shown(entry: &Entry) -> String {
    match &entry.value {
        Value::Text(word) | Value::Literal(word) => word.trim().into(),
        Value::List(items) => items.iter().map(shown).collect::<Vec<_>>().join(" "),
        Value::Table(entries) => {
            let pairs = entries.iter().map(|member| format!("{}={}", member.key, shown(member)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(" "))
        }
    }
}
