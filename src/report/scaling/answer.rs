//! What the scaling experiment shows, and reasons to doubt it.

use std::collections::BTreeSet;

use super::configuration::Configuration;
use super::figures::ScalingSummary;
use crate::report::document::Answer;
use crate::report::summary::Summary;
use crate::report::words::{count, glossary, ratio, short_list, time, whole};

/// The most sentences of one kind. The tables have the rest.
pub const MAX_OF_A_KIND: usize = 8;
/// Below this, waking the threads and reading the clocks are a large part of a search's time.
const SHORTEST_SOUND_MS: f64 = 5.0;

pub fn answer(summary: &Summary, scaling: &ScalingSummary) -> Answer {
    let parallel =
        scaling.parallel_schemes().filter_map(|(_, scheme)| summary.most_threads(scheme));
    let parallel: Vec<_> = parallel.filter(|each| each.speedup().value.is_some()).collect();
    let speedup = |each: &Configuration| each.speedup().value.unwrap_or(0.0);
    let best = parallel.iter().copied().max_by(|a, b| speedup(a).total_cmp(&speedup(b)));

    let sentences = parallel.iter().map(|each| speedup_sentence(summary, each));
    let mut details: Vec<String> = sentences.take(MAX_OF_A_KIND).collect();
    let simulated = summary.simulation(scaling.game);
    let most_cores = simulated.into_iter().flat_map(ScalingSummary::parallel_schemes);
    let most_cores = most_cores.filter_map(|(_, scheme)| scheme.last());
    details.extend(most_cores.map(simulation_sentence).take(MAX_OF_A_KIND));
    details.extend(against_first(scaling).take(MAX_OF_A_KIND));
    details.push(setting_sentence(scaling, best.is_some()));
    let keys = scaling.configurations.iter().map(|each| each.key);
    details.extend(glossary(keys.flat_map(|key| [key.search.name(), key.scheme.name()])));

    let charts = best.map(|_| "speedup").into_iter().chain(["nodes-by-depth", "time-per-turn"]);
    Answer {
        headline: best
            .map_or_else(|| time_headline(scaling), |best| speedup_headline(summary, best)),
        details,
        table: None,
        charts: charts.map(|name| format!("{}-{name}", scaling.game)).collect(),
    }
}

fn speedup_headline(summary: &Summary, best: &Configuration) -> String {
    let mut threads = count(best.key.threads, "thread");
    if let Some(cores) = summary.cores().filter(|&cores| best.key.threads > cores) {
        threads += &format!(" on {}", count(cores, "core"));
    }
    // An engine's threads have no scheme that a reader could choose.
    let scheme = match best.scheme_label().as_str() {
        "engine" => String::new(),
        label => format!(", with {label}"),
    };
    let ratio = ratio(&best.speedup());
    match (best.speedup().low, best.speedup().high) {
        (Some(low), _) if low > 1.0 => {
            format!("{threads} give a speed-up of {ratio}{scheme}.")
        }
        (_, Some(high)) if high < 1.0 => {
            format!("{threads} are slower than one: they run at {ratio} its speed{scheme}.")
        }
        _ => format!("{threads} are not clearly faster than one: {ratio}{scheme}."),
    }
}

/// The headline of an experiment that measured no speed-up.
fn time_headline(scaling: &ScalingSummary) -> String {
    if scaling.deepest().flatten().any(Configuration::is_withheld) {
        let is_parallel = scaling.parallel_schemes().next().is_some();
        return format!(
            "No {} could be measured: the searches did not get their cores, because the machine \
             was busy or paused.",
            if is_parallel { "speed-up" } else { "comparable time" }
        );
    }
    let timed = scaling.deepest().filter_map(|all| Some((all[0].typical_ms?, &all[0])));
    let Some((ms, fastest)) = timed.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return "The searches were too short to time.".into();
    };
    let least = if scaling.searchers().count() > 1 { ", the least of those timed" } else { "" };
    format!("{} typically takes {} a position{least}.", fastest.searcher_label(), time(ms))
}

/// How a parallel search stands to the serial one, as far as its interval shows.
fn judgement(parallel: &Configuration) -> String {
    let verb = match (parallel.speedup().low, parallel.speedup().high) {
        (Some(low), _) if low > 1.0 => "is faster than",
        (_, Some(high)) if high < 1.0 => "is slower than",
        _ => "cannot be told from",
    };
    let limit = if parallel.key.depth.is_none() { " at its node limit" } else { "" };
    format!("{verb} the serial search{limit}: {}", ratio(&parallel.speedup()))
}

fn speedup_sentence(summary: &Summary, parallel: &Configuration) -> String {
    let is_crowded = summary.oversubscribes(parallel.key.threads);
    let remark = if is_crowded { ", with more threads than cores" } else { "" };
    format!("{} {}{remark}.", parallel.label(), judgement(parallel))
}

fn simulation_sentence(simulated: &Configuration) -> String {
    let cores = count(simulated.key.threads, "simulated core");
    format!("On {cores}, {} {}.", simulated.scheme_label(), judgement(simulated))
}

/// How each player and search compares with the first.
fn against_first(scaling: &ScalingSummary) -> impl Iterator<Item = String> {
    let others = scaling.deepest().skip(1).map(|all| &all[0]);
    others.filter(|other| other.versus_first.value.is_some()).map(|other| {
        format!(
            "At {}, {} runs at {} the speed of {}.",
            other.key.depth.map_or("its node limit".into(), |depth| format!("depth {depth}")),
            other.label(),
            ratio(&other.versus_first),
            scaling.configurations[0].searcher
        )
    })
}

fn setting_sentence(scaling: &ScalingSummary, has_speedup: bool) -> String {
    let setting = scaling.setting(true);
    let only = scaling.deepest().next().filter(|_| has_speedup && scaling.searchers().count() == 1);
    match only.filter(|all| all[0].is_serial()).and_then(|all| all[0].typical_ms) {
        Some(ms) => {
            format!("The serial search typically takes {} a position ({setting}).", time(ms))
        }
        None => format!("Timed with {setting}."),
    }
}

/// Reasons to doubt the figures, and the figures that are missing.
pub fn cautions(scaling: &ScalingSummary) -> Vec<String> {
    let game = scaling.game.title();
    let all = || scaling.configurations.iter();
    let mut cautions = Vec::new();

    let starved: usize = all().map(|each| each.starved).sum();
    if starved > 0 {
        cautions.push(format!(
            "{} of {} of {game} did not get their cores, and are left out.",
            whole(starved as u64),
            count(scaling.searches(), "timed search")
        ));
    }
    let withheld: BTreeSet<_> =
        all().filter(|each| each.is_withheld()).map(Configuration::label).collect();
    if !withheld.is_empty() {
        cautions.push(format!(
            "{game} has no figures for {}. Run it again with --fresh on an idle machine.",
            short_list(withheld, MAX_OF_A_KIND)
        ));
    }
    let long_enough = all().filter(|each| each.typical_ms >= Some(SHORTEST_SOUND_MS));
    let outliers: usize = long_enough.map(|each| each.outliers).sum();
    if outliers > 0 {
        cautions.push(format!(
            "Outliers: {} of {game} took a very different time from the other repeats. The medians \
             limit the effect; time it again on an idle machine, or with more repeats.",
            count(outliers, "timed search")
        ));
    }
    let exact = all().filter(|each| each.is_exact());
    let differing: u64 = exact.map(|each| each.versus_serial.differing).sum();
    if differing > 0 {
        cautions.push(format!(
            "{} of {game} returned another value or turn than the serial search, so the times are \
             not of equal work.",
            count(differing, "timed search")
        ));
    }
    let parallel = scaling.deepest().filter(|all| all.iter().any(|each| !each.is_serial()));
    let shortest = parallel.filter_map(|all| all[0].typical_ms).reduce(f64::min);
    if let Some(ms) = shortest.filter(|&ms| ms < SHORTEST_SOUND_MS) {
        cautions.push(format!(
            "The serial {game} search typically took only {} a position, too short to show what \
             threads can do. Raise the depth.",
            time(ms)
        ));
    }
    if scaling.positions.len() == 1 {
        cautions.push(format!(
            "One {game} position was timed; its intervals say nothing about others."
        ));
    }
    cautions
}
