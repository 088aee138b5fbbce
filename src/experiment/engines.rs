//! Tries a run's outside engines before its first game.

use std::collections::HashSet;

use crate::config::Plan;
use crate::engine::{StartTrial, check_starts, rulebook};
use crate::error::{Error, Result};
use crate::search::Stop;

/// How the warning about a skipped engine starts.
pub(super) const LEFT_OUT: &str = "left out by --skip-broken";

/// Tries every referee and engine. Engines that do not start, or do not take their options or
/// threads, are all named: in a refusal, or with `skip_broken` in the warnings that it returns.
/// A tuned option that its engine lists as a whole number becomes one in `plan`.
pub fn check_engines(plan: &mut Plan, skip_broken: bool, stop: &Stop) -> Result<Vec<String>> {
    for (game, referee) in plan.referees() {
        referee.check(game, stop)?;
    }
    let trials = trials(plan, stop);
    let mut warnings = Vec::new();
    let mut names = Vec::new();
    let mut causes = Vec::new();
    let mut whole_keys = HashSet::new();
    for (trial, result) in trials.iter().zip(check_starts(&trials, stop)?) {
        match result {
            Ok(started) => {
                warnings.extend(started.warnings);
                for option in started.whole_options {
                    let key = format!("options.{option}").to_lowercase();
                    whole_keys.insert((trial.name.to_owned(), key));
                }
            }
            Err(_) if names.iter().any(|name| name == trial.name) => {}
            Err(cause) => {
                names.push(trial.name.to_owned());
                causes.push(cause);
            }
        }
    }
    if let Some(tuning) = &mut plan.tuning {
        for (key, parameter) in &mut tuning.parameters {
            parameter.is_whole |= whole_keys.contains(&(tuning.player.clone(), key.to_lowercase()));
        }
    }
    if names.is_empty() {
        return Ok(warnings);
    }
    let refuse = |advice: &str| Error::Input(format!("{}{advice}", causes.join("\n")));
    match plan.leave_out(&names) {
        Ok(()) if skip_broken => {}
        Ok(()) => return Err(refuse("\nTo play on without broken engines, add --skip-broken.")),
        Err(cause) if skip_broken => return Err(refuse(&format!("\n--skip-broken {cause}."))),
        Err(_) => return Err(refuse("")),
    }
    warnings.extend(causes.iter().map(|cause| format!("{LEFT_OUT}: {cause}")));
    Ok(warnings)
}

/// Each engine in each of its games, with the most threads that it will be given. One that is tuned
/// is also tried at its start, and at both ends of its ranges.
fn trials<'a>(plan: &'a Plan, stop: &Stop) -> Vec<StartTrial<'a>> {
    let mut trials = Vec::new();
    for player in &plan.players {
        let timed = plan.scaling.iter().filter(|scaling| scaling.players.contains(&player.name));
        let most_threads = timed.flat_map(|scaling| &scaling.threads).max().unwrap_or(&1);
        let tunings = plan.tuning.iter().filter(|tuning| tuning.player == player.name);
        let at_bounds = tunings.flat_map(|tuning| {
            let bounds = [
                tuning.values(|parameter| parameter.start),
                tuning.values(|parameter| parameter.min),
                tuning.values(|parameter| parameter.max),
            ];
            bounds.map(|values| plan.tuned(tuning, &values))
        });
        let at_bounds: Vec<_> = at_bounds.flatten().collect();
        let configs = player.settings.values().chain(&at_bounds);
        for settings in configs.filter_map(|config| config.engine()) {
            let mut settings = settings.clone();
            settings.threads = settings.threads.max(*most_threads);
            let game = settings.game;
            let plays = plan.tournaments().any(|tournament| tournament.games.contains(&game));
            let rules = rulebook(game, plan.referee(game).as_ref(), stop, "start");
            let needs_queries = plays && rules.relies_on_players();
            trials.push(StartTrial { name: &player.name, settings, needs_queries });
        }
    }
    trials
}
