//! Tries a run's outside engines before its first game.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::words::list;
use crate::config::Plan;
use crate::engine::{
    Engine, StartTrial, Submission, check_starts, hide_from_sandboxes, is_archive, rulebook,
};
use crate::error::{Error, Result};
use crate::os::files::real_path;
use crate::os::sandbox_gaps;
use crate::results::{ErrorOutput, Manifest};
use crate::search::Stop;

/// How the warning about a skipped engine or an unusable submission starts.
const LEFT_OUT: &str = "left out";

const OWN_FILES_ONLY: &str = "\nA submission runs in a copy, which has only its own files and those \
                              that the key `files` lists.";

/// What trying the engines has shown.
pub struct Checked {
    pub warnings: Vec<String>,
    /// The error output of the engines that are skipped.
    pub start_errors: Vec<ErrorOutput>,
}

/// Tries every referee and engine. Engines that do not start, or do not take their options or
/// threads, are all named: in a refusal, or with `skip_broken` in the warnings that it returns.
/// A tuned option that its engine lists as a whole number becomes one in `plan`.
pub fn check_engines(plan: &mut Plan, skip_broken: bool, stop: &Stop) -> Result<Checked> {
    for (game, referee) in plan.referees() {
        referee.check(game, stop)?;
    }
    for folder in engines(plan).filter_map(|(_, engine)| engine.class_folder()) {
        hide_from_sandboxes(&folder);
    }
    let mut warnings = leave_out_unusable(plan)?;
    // Nobody must vanish behind a refusal either.
    let unusable: String = warnings.iter().map(|warning| format!("{warning}\n")).collect();
    warnings.extend(twin_warnings(plan));
    warnings.extend(sandbox_notice(plan, sandbox_gaps()));
    let trials = trials(plan, stop);
    let mut names = Vec::new();
    let mut causes = Vec::new();
    let mut start_errors = Vec::new();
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
            Err(failed) => {
                names.push(trial.name.to_owned());
                causes.push(failed.cause);
                start_errors.extend(ErrorOutput::of_start(trial.name, failed.error_output));
            }
        }
    }
    if let Some(tuning) = &mut plan.tuning {
        for (key, parameter) in &mut tuning.parameters {
            parameter.is_whole |= whole_keys.contains(&(tuning.player.clone(), key.to_lowercase()));
        }
    }
    if names.is_empty() {
        return Ok(Checked { warnings, start_errors });
    }
    let is_submission =
        |(name, engine): (&String, &Engine)| engine.submission.is_some() && names.contains(name);
    let hint = if engines(plan).any(is_submission) { OWN_FILES_ONLY } else { "" };
    let refuse =
        |advice: &str| Error::Input(format!("{unusable}{}{hint}{advice}", causes.join("\n")));
    match plan.leave_out(&names) {
        Ok(()) if skip_broken => {}
        Ok(()) => return Err(refuse("\nTo play on without broken engines, add --skip-broken.")),
        Err(cause) if skip_broken => return Err(refuse(&format!("\n--skip-broken {cause}."))),
        Err(_) => return Err(refuse("")),
    }
    warnings.extend(causes.iter().map(|cause| format!("{LEFT_OUT} by --skip-broken: {cause}")));
    Ok(Checked { warnings, start_errors })
}

/// Brings a `stored` manifest up to date with the `current` one, in what is no change of the run.
/// Returns a warning, if it cannot tell whether some submissions have changed.
pub(super) fn refresh_manifest(
    stored: &mut Manifest,
    current: &Manifest,
    is_amended: bool,
) -> Option<String> {
    // This start has named all who are left out, perhaps with other causes.
    let is_left_out = |warning: &String| warning.starts_with(LEFT_OUT);
    stored.warnings.retain(|warning| !is_left_out(warning));
    stored.warnings.extend(current.warnings.iter().filter(|warning| is_left_out(warning)).cloned());

    stored.identities.adopt_code(&current.identities);
    let date = stored.date.as_deref().and_then(|date| humantime::parse_rfc3339(date).ok());
    // The date is rounded down to a second.
    let began = date.unwrap_or(UNIX_EPOCH) + Duration::from_secs(1);
    let doubtful = stored.identities.adopt_submissions(
        &mut stored.plan,
        &current.identities,
        began,
        is_amended,
    );
    (!doubtful.is_empty()).then(|| {
        format!(
            "the run began before submissions were hashed whole, and files of {} are newer than \
             it; --amend replays their games",
            list(Vec::from_iter(doubtful))
        )
    })
}

/// Each engine in each of its games, with its player's name.
fn engines(plan: &Plan) -> impl Iterator<Item = (&String, &Engine)> {
    plan.players.iter().flat_map(|player| {
        player.settings.values().filter_map(|config| Some((&player.name, &config.engine()?.engine)))
    })
}

/// Takes out the players whose submissions cannot be used, which is no fault of the config's.
/// Returns a warning for each of them, and for each hand-in that no player was made of.
fn leave_out_unusable(plan: &mut Plan) -> Result<Vec<String>> {
    let mut causes = BTreeMap::new();
    for (name, engine) in engines(plan) {
        if let Some(path) = engine.submission_path()
            && let Err(cause) = Submission::check(&path, engine.main.as_deref())
        {
            causes.insert(name.clone(), cause);
        }
    }
    // The teacher's own files may lie among the submissions.
    let shared =
        engines(plan).flat_map(|(_, engine)| engine.files().into_iter().chain(engine.modules()));
    let shared: HashSet<PathBuf> = shared.filter_map(|(_, file)| real_path(&file).ok()).collect();
    let is_shared = |path: &Path| {
        real_path(path).is_ok_and(|path| shared.iter().any(|file| file.starts_with(&path)))
    };
    let unmatched = plan.unmatched.iter().filter(|unmatched| !is_shared(&unmatched.path));
    let unmatched = unmatched.map(|unmatched| (&unmatched.name, &unmatched.cause));
    let warning =
        |(name, cause)| format!("{LEFT_OUT}: the submission `{name}` cannot start: {cause}");
    let warnings: Vec<String> = causes.iter().chain(unmatched).map(warning).collect();
    if !causes.is_empty() {
        plan.leave_out(&Vec::from_iter(causes.into_keys()))
            .map_err(|cause| Error::Input(format!("{}\nThat {cause}.", warnings.join("\n"))))?;
    }
    Ok(warnings)
}

/// A warning for each submission that plays both as an archive and as a folder of the same name.
fn twin_warnings(plan: &Plan) -> Vec<String> {
    let submissions =
        engines(plan).filter_map(|(name, engine)| Some((engine.submission_path()?, name)));
    let names: BTreeMap<PathBuf, &String> = submissions.collect();
    let archives = names.iter().filter(|(path, _)| is_archive(path));
    let twins =
        archives.filter_map(|(path, name)| Some((names.get(&path.with_extension(""))?, name)));
    let warning = |(folder, archive)| {
        format!("both `{folder}` and `{archive}` play; if they are one entrant's, remove the older")
    };
    twins.map(warning).collect()
}

pub(super) fn uses_sandbox(plan: &Plan) -> bool {
    engines(plan).any(|(_, engine)| engine.is_sandboxed())
}

/// A warning about the `gaps` in this system's sandbox, if it has any and an engine relies on it.
fn sandbox_notice(plan: &Plan, gaps: Vec<&str>) -> Option<String> {
    let is_needed = !gaps.is_empty() && uses_sandbox(plan);
    let gaps = list(gaps.into_iter().map(String::from).collect());
    is_needed.then(|| format!("on this system the sandbox cannot keep an engine from {gaps}"))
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
