//! The `[tuning]` table.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Origin, Value};
use super::players::Players;
use super::tournament::Tournament;
use crate::error::Result;
use crate::game::GameId;
use crate::stats::{FEW_STEPS, Parameter};

/// The keys that no other table has.
pub const OWN_KEYS: [&str; 5] =
    ["pairs", "pairs_per_step", "steps_at_once", "match_pairs", "parameters"];
/// The keys that mean what they do in `[tournament]`.
const MATCH_KEYS: [&str; 7] =
    ["opening_turns", "openings", "opening_order", "max_turns", "adjudicate", "jobs", "grade"];
/// The keys of one parameter.
const PARAMETER_KEYS: [&str; 5] = ["start", "min", "max", "step", "rate"];
const MAX_PAIRS: u64 = 10_000_000;
/// The most values in `tuning.csv`, which is held in memory.
const MAX_VALUES: u64 = 5_000_000;
/// The largest bound of a parameter. Whole numbers up to it are exact as `f64`.
const MAX_BOUND: f64 = 1e15;
const EXAMPLE: &str = "{ \"options.Aim\" = { min = 0, max = 20 } }";

/// The `[tuning]` table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The game.
    pub game: GameId,
    /// The name of the player that is tuned.
    pub player: String,
    /// How many pairs of games tune it.
    pub pairs: u64,
    /// How many pairs make one step.
    pub pairs_per_step: u64,
    /// A step is centred on the values of this many steps before it. So that many can be under way
    /// at once, and yet the result does not depend on which games end first.
    #[serde(default = "few_steps")]
    pub steps_at_once: u64,
    /// Whether the config leaves `steps_at_once` out.
    #[serde(skip)]
    has_default_steps: bool,
    /// How many more pairs the tuned player then plays against the untuned one.
    pub match_pairs: u64,
    /// How games are played, as a tournament of the player against itself.
    #[serde(flatten, serialize_with = "write_match_keys")]
    pub conditions: Tournament,
    /// The numbers to tune, each under the player's dotted key.
    #[serde(with = "parameter_keys")]
    pub parameters: Vec<(String, Parameter)>,
}

impl Tuning {
    /// The closing match's players.
    pub const NAMES: [&str; 2] = ["Tuned", "Untuned"];

    /// The number of steps.
    pub fn steps(&self) -> u64 {
        self.pairs.div_ceil(self.pairs_per_step.max(1))
    }

    /// The pairs that the first `steps` steps play.
    pub fn pairs_after(&self, steps: u64) -> u64 {
        steps.saturating_mul(self.pairs_per_step).min(self.pairs)
    }

    /// The most pairs that can be under way at once.
    pub fn pairs_at_once(&self) -> u64 {
        self.pairs_after(self.steps_at_once)
    }

    /// Takes `steps_at_once` from the `stored` run that is to be carried on, if the config leaves it open.
    pub fn keep_steps_of(&mut self, stored: &Self) {
        if self.has_default_steps {
            self.steps_at_once = stored.steps_at_once.max(1);
        }
    }

    /// A match of that many `pairs` between players with [`Tuning::NAMES`].
    pub fn tournament(&self, pairs: u64) -> Tournament {
        let players = Self::NAMES.map(String::from).into();
        Tournament { players, iterations: pairs, self_play: false, ..self.conditions.clone() }
    }

    /// What `value` gives for each parameter.
    pub fn values(&self, value: impl Fn(&Parameter) -> f64) -> Vec<f64> {
        self.parameters.iter().map(|(_, parameter)| value(parameter)).collect()
    }

    /// Each parameter's key, and its one of `values` as a player is given it.
    pub fn keys<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = (&'a str, String)> {
        // Adding zero turns -0 into 0.
        let text = |parameter: &Parameter, value| (parameter.rounded(value) + 0.0).to_string();
        let named = self.parameters.iter().zip(values);
        named.map(move |((key, parameter), &value)| (key.as_str(), text(parameter, value)))
    }

    /// Checks the table, but for its parameters, which depend on the player's keys. It need not
    /// name its game if there is only one of `default_games`.
    pub(super) fn read(
        entry: &Entry,
        declared: &mut Players,
        default_games: &[GameId],
    ) -> Result<Self> {
        let table = entry.table(&keys())?;
        let needed = |key, example| {
            table
                .get(key)
                .ok_or_else(|| entry.error(format!("`[tuning]` needs `{key}`: {example}")))
        };
        let game = match default_games {
            &[only] if table.get("game").is_none() => only,
            _ => needed("game", "the name of a game")?.choice()?,
        };
        let player = match &declared.names()[..] {
            [only] if table.get("player").is_none() => only.clone(),
            _ => declared.resolve(needed("player", "the name of a `[[player]]`")?)?,
        };
        needed("parameters", EXAMPLE)?;

        let origin = &entry.origin;
        let mut conditions =
            vec![origin.text("players", &player), origin.text("self_play", "true")];
        conditions.extend(MATCH_KEYS.into_iter().filter_map(|key| table.get(key).cloned()));
        let conditions = origin.entry(&entry.key, Value::Table(conditions));
        let count =
            |key, default| table.get(key).map_or(Ok(default), |count| count.integer(1..=MAX_PAIRS));
        Ok(Self {
            game,
            player,
            pairs: count("pairs", 4000)?,
            pairs_per_step: count("pairs_per_step", 8)?,
            steps_at_once: count("steps_at_once", FEW_STEPS)?,
            has_default_steps: table.get("steps_at_once").is_none(),
            match_pairs: count("match_pairs", 500)?,
            conditions: Tournament::read(&conditions, declared, &[game])?,
            parameters: Vec::new(),
        })
    }

    /// Reads the parameters in `table`, and returns where each is written. `own_values` has the
    /// player's value of each dotted key in lower case.
    pub(super) fn read_parameters(
        &mut self,
        table: &Entry,
        own_values: &HashMap<String, String>,
    ) -> Result<Vec<Origin>> {
        let listed = table.table(&keys())?.get("parameters").unwrap_or(table);
        let mut entries = Vec::new();
        for outer in listed.members(EXAMPLE)? {
            match outer.members("{ min = 0, max = 20 }")? {
                // TOML reads `options.Aim` with no quotes as a table of tables.
                inner @ [first, ..] if first.is_table() && !outer.key.contains('.') => {
                    let dotted =
                        |entry: &Entry| entry.with_key(&format!("{}.{}", outer.key, entry.key));
                    entries.extend(inner.iter().map(dotted));
                }
                _ => entries.push(outer.with_key(outer.key.trim())),
            }
        }
        if entries.is_empty() {
            return Err(listed.error(format!("`parameters` is empty; write one such as {EXAMPLE}")));
        } else if self.steps() * entries.len() as u64 > MAX_VALUES {
            return Err(listed.error(format!(
                "steps × parameters is above the limit of {MAX_VALUES}; raise `pairs_per_step`"
            )));
        }
        let mut seen = HashSet::new();
        for entry in &entries {
            let key = entry.key.to_ascii_lowercase();
            let own = own_values.get(&key).map(|value| entry.origin.text(&entry.key, value));
            if !seen.insert(key) {
                return Err(entry.error(format!("`{}` is set twice", entry.key)));
            }
            self.parameters.push((entry.key.clone(), parameter(entry, own.as_ref(), self.pairs)?));
        }
        if self.has_default_steps {
            let most = self.parameters.iter().map(|(_, each)| each.most_pairs_at_once(self.pairs));
            self.steps_at_once = FEW_STEPS.max(most.min().unwrap_or(0) / self.pairs_per_step);
        }
        Ok(entries.into_iter().map(|entry| entry.origin).collect())
    }
}

fn few_steps() -> u64 {
    FEW_STEPS
}

/// The table's valid keys.
pub fn keys() -> Vec<&'static str> {
    [&["game", "player"][..], &OWN_KEYS, &MATCH_KEYS].concat()
}

/// Whether the dotted `key` is that of an engine's option.
pub fn is_option(key: &str) -> bool {
    key.to_ascii_lowercase().starts_with("options.")
}

/// The parameter in `entry`. `own` is the player's value of its key, if it has one.
fn parameter(entry: &Entry, own: Option<&Entry>, pairs: u64) -> Result<Parameter> {
    let key = &entry.key;
    let table = entry.table(&PARAMETER_KEYS)?;
    let needs = |what: &str| entry.error(format!("the parameter `{key}` needs {what}"));
    let (min, max) =
        table.get("min").zip(table.get("max")).ok_or_else(|| needs("`min` and `max`"))?;
    let start = table.get("start").or(own);
    let start = start.ok_or_else(|| needs("`start`, since the player has no such value"))?;
    let positive = |entry: &Entry| match entry.number()? {
        number if (1.0 / MAX_BOUND..=MAX_BOUND).contains(&number) => Ok(number),
        _ => Err(entry.must_be("a positive number")),
    };
    let step = table.read("step", positive)?;
    let rate = table.read("rate", positive)?;

    let has_point =
        |entry: &&Entry| entry.word().is_ok_and(|word| word.trim().parse::<i64>().is_err());
    let is_real = [start, min, max].iter().any(has_point) || step.is_some_and(|step| step < 0.5);
    // A player's own keys that take a fraction are written with a point, even for a whole value.
    let is_whole = !if is_option(key) { is_real } else { own.iter().any(has_point) };
    let number = |entry: &Entry| match entry.number()? {
        number if number.abs() > MAX_BOUND => Err(entry.must_be(format!("within ±{MAX_BOUND:e}"))),
        number if is_whole && number.fract() != 0.0 => Err(entry.must_be("a whole number")),
        number => Ok(number),
    };
    let start = number(start)?;
    let min = number(min)?;
    let max = number(max)?;
    if max - min < 1.0 / MAX_BOUND {
        return Err(needs("a `max` above its `min`"));
    } else if !(min..=max).contains(&start) {
        return Err(
            entry.error(format!("`{key}` starts at {start}, which is not from {min} to {max}"))
        );
    }
    let step = step.unwrap_or_else(|| Parameter::default_step(max - min, is_whole));
    let rate = rate.unwrap_or_else(|| Parameter::default_rate(max - min, step, pairs));
    Ok(Parameter { start, min, max, step, rate, is_whole })
}

fn write_match_keys<S: serde::Serializer>(
    conditions: &Tournament,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    let mut keys = toml::Table::try_from(conditions).map_err(serde::ser::Error::custom)?;
    keys.retain(|key, _| MATCH_KEYS.contains(&key));
    keys.serialize(to)
}

/// [`Tuning::parameters`] as a config writes them: the bounds of a whole number have no point.
mod parameter_keys {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use toml::{Table, Value};

    use super::{PARAMETER_KEYS, Parameter};

    pub fn serialize<S: Serializer>(all: &[(String, Parameter)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(all.iter().map(|(key, parameter)| {
            let &Parameter { start, min, max, step, rate, is_whole } = parameter;
            let bound =
                |value: f64| if is_whole { Value::from(value as i64) } else { value.into() };
            let values = [bound(start), bound(min), bound(max), step.into(), rate.into()];
            (key, PARAMETER_KEYS.map(String::from).into_iter().zip(values).collect::<Table>())
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<(String, Parameter)>, D::Error> {
        let parameter = |(key, keys): (String, Value)| {
            let number = |name| {
                let value = keys.get(name).and_then(|value| value.clone().try_into().ok());
                value.ok_or_else(|| D::Error::missing_field(name))
            };
            let parameter = Parameter {
                start: number("start")?,
                min: number("min")?,
                max: number("max")?,
                step: number("step")?,
                rate: number("rate")?,
                is_whole: keys.get("min").is_some_and(Value::is_integer),
            };
            if !(parameter.min..=parameter.max).contains(&parameter.start) {
                return Err(D::Error::custom(format!("`{key}` starts outside its range")));
            }
            Ok((key, parameter))
        };
        Table::deserialize(from)?.into_iter().map(parameter).collect()
    }
}
