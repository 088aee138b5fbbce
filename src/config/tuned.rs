//! The player that is being tuned, at given values of its parameters.

use std::collections::HashMap;

use super::entry::{Entry, Origin, Value};
use super::keys::Role;
use super::layers::Layer;
use super::plan::{Plan, Player};
use super::player::PlayerConfig;
use super::stored_keys::StoredKeys;
use super::tuning::{Tuning, is_option};
use crate::error::Result;

impl Plan {
    /// The player of `tuning` with these values, unless its game refuses them. The time that it
    /// takes is in proportion to the number of parameters.
    pub fn tuned(&self, tuning: &Tuning, values: &[f64]) -> Result<PlayerConfig> {
        let origin = Origin::new(format!("player `{}`", tuning.player), &self.base);
        changed(self.player_in(&tuning.player, tuning.game)?, &origin, tuning.keys(values))
    }

    /// The text of `tuned.toml`, which declares the player of `tuning` with these values.
    pub fn tuned_config(&self, tuning: &Tuning, values: &[f64]) -> Result<String> {
        let player = self.tuned(tuning, values)?;
        Ok(player.config(&tuning.player, tuning.game, self.referee(tuning.game)))
    }

    /// The plan in which the player with these values meets the one that tuning starts from.
    pub fn closing_match(&self, tuning: &Tuning, values: &[f64]) -> Result<Self> {
        let start = tuning.values(|parameter| parameter.start);
        let mut plan = Self {
            players: Vec::new(),
            tournament: Some(tuning.tournament(tuning.match_pairs)),
            scaling: None,
            sweeps: Vec::new(),
            tuning: None,
            ..self.clone()
        };
        for (name, values) in Tuning::NAMES.into_iter().zip([values, &start]) {
            let settings = [(tuning.game, self.tuned(tuning, values)?)].into();
            plan.players.push(Player { name: name.into(), settings });
        }
        plan.engine_games.retain(|game| game.name == tuning.game.name());
        Ok(plan)
    }

    /// Reads the parameters in the `[tuning]` table, once the players are complete. Each must be
    /// valid at both its bounds while the others are at their start.
    pub(super) fn add_parameters(&mut self, table: &Entry) -> Result<()> {
        let Some(mut tuning) = self.tuning.take() else { return Ok(()) };
        let player = self.player_in(&tuning.player, tuning.game)?;
        if player.learning().is_some() {
            let cause = format!("`{}` learns as it plays, so it cannot be tuned", tuning.player);
            return Err(table.error(cause));
        }
        let role = Role::of(player, tuning.game);
        let own = StoredKeys::of(player, tuning.game).with_defaults(tuning.game);
        let mut own_values = HashMap::new();
        for (key, value) in own.dotted() {
            let word = value.as_str().map_or_else(|| value.to_string(), String::from);
            own_values.insert(key.to_ascii_lowercase(), word);
        }
        let places = tuning.read_parameters(table, &own_values)?;

        let start = tuning.values(|parameter| parameter.start);
        let at_start = tuning.keys(&start).zip(&places);
        let entries = at_start.map(|((key, value), place)| place.entry(key, Value::Literal(value)));
        Layer::of(&table.origin.table(entries)?)?.check_role(&role)?;
        let untuned = self.tuned(&tuning, &start).map_err(|cause| table.error(cause))?;
        let origin = Origin::new(format!("player `{}`", tuning.player), &self.base);
        for ((key, parameter), place) in tuning.parameters.iter().zip(&places) {
            // Only the engine itself can refuse a number for an option, other than for its threads.
            if is_option(key) && !key.eq_ignore_ascii_case("options.threads") {
                continue;
            }
            // An engine's threads must not already be set by the option's start.
            let from = if is_option(key) { player } else { &untuned };
            for bound in [parameter.min, parameter.max] {
                changed(from, &origin, [(key.as_str(), bound.to_string())]).map_err(|cause| {
                    place.error(format!("`{key}` = {bound} is refused: {cause}"))
                })?;
            }
        }
        self.tuning = Some(tuning);
        Ok(())
    }
}

/// `player` with other numbers for some dotted keys that apply to it.
fn changed<'a>(
    player: &PlayerConfig,
    origin: &Origin,
    numbers: impl IntoIterator<Item = (&'a str, String)>,
) -> Result<PlayerConfig> {
    let entries =
        numbers.into_iter().map(|(key, number)| origin.entry(key, Value::Literal(number)));
    let mut player = player.clone();
    Layer::of(&origin.table(entries)?)?.apply_to(&mut player)?;
    player.reconcile().map_err(|(_, cause)| origin.error(cause))?;
    player.make_additions().map_err(|cause| origin.error(cause))?;
    Ok(player)
}
