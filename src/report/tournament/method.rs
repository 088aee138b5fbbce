//! How a tournament was played and rated.

use toml::Value;

use crate::config::{Format, OpeningOrder, Openings, Tournament};
use crate::report::summary::Summary;
use crate::report::words::{count, list};
use crate::stats::Verdict;

const ADAPTIVE: &str = " Here results chose the opponents, which spreads such ratings too far. So \
    they are drawn toward the mean by the widest normal prior that the games leave plausible, and \
    each interval spans those with and without that prior.";

/// Who played whom, how often and from which openings.
pub fn schedule(summary: &Summary, tournament: &Tournament) -> String {
    let openings = tournament.openings.iter().map(|(&game, openings)| {
        let source = match openings {
            Openings::Random(0) => "the start position".into(),
            Openings::Random(turns) => count(*turns, "seeded random turn"),
            Openings::File(path, _) => {
                let name = summary.manifest.plan.name_of(path).into();
                let name = summary.privacy.value("openings", &name);
                let which = match tournament.opening_order {
                    OpeningOrder::File => "the next in",
                    OpeningOrder::Random => "the next, in a seeded random order, of",
                };
                format!("{which} {}", name.as_ref().and_then(Value::as_str).unwrap_or("a file"))
            }
        };
        format!("{source} in {}", game.title())
    });
    let jobs = count(summary.manifest.jobs, "game");
    let each = if summary.manifest.machines.len() > 1 { " in each process" } else { "" };
    if let Some(rules) = rules_of_rounds(tournament) {
        return format!(
            "The tournament is {rules} A match is {} of games with colours swapped, played {jobs} \
             at a time{each}. Each pair of a match has a new opening, which all the matches \
             of the round share: {}.",
            count(tournament.iterations, "pair"),
            list(openings),
        );
    }
    format!(
        "The tournament is a {} of {}{}{}, played {} at a time{each}. In an iteration every pairing \
         plays {} from one opening: {}.",
        tournament.format,
        if tournament.sprt.is_some() { "at most " } else { "" },
        count(tournament.iterations, "iteration"),
        if tournament.self_play { " with self-play, which stays out of the standings" } else { "" },
        jobs,
        if tournament.swap_colours { "both colours" } else { "once, with fixed colours," },
        list(openings),
    )
}

fn rules_of_rounds(tournament: &Tournament) -> Option<String> {
    Some(match tournament.format {
        Format::RoundRobin | Format::Gauntlet => return None,
        Format::Swiss => format!(
            "a Swiss of {}. Players meet their neighbours in the standings, with as few rematches \
             as each round allows. Lots from the seed order those who are level.",
            count(tournament.rounds?, "round")
        ),
        Format::Knockout => format!(
            "a knockout, seeded in the config's order. A level match gets one more pair at a time, \
             and after {} of those the better seed wins it.",
            Tournament::TIE_BREAKS
        ),
    })
}

/// How many games the folder should hold, unless a sequential test has ended the run early.
pub fn planned_games(summary: &Summary) -> Option<u64> {
    let mut tests = summary.tournaments.iter().flat_map(|tournament| &tournament.test);
    let stopped_early = tests.any(|test| test.verdict() != Verdict::Undecided);
    let config = summary.manifest.plan.tournament.as_ref().filter(|_| !stopped_early)?;
    let iterations = summary.manifest.shard.share(config.iterations);
    let contests = summary.tournaments.iter().flat_map(|tournament| &tournament.contest);
    let matches = contests.flat_map(|contest| contest.matches());
    let tie_breaks: u64 = matches.map(|meeting| meeting.games.saturating_sub(2 * iterations)).sum();
    Some(config.games_per_iteration().saturating_mul(iterations) + tie_breaks)
}

/// How the run's Elo figures are computed, if it has any.
pub fn method(summary: &Summary) -> Option<String> {
    let tournament = summary.tournaments.iter().find(|tournament| tournament.has_standings())?;
    Some(format!(
        "A pairing's figures come from {}. All of them count in the score, but one that repeats \
         another turn for turn adds no certainty. Below 250 distinct ones the intervals are widened \
         by Agresti and Coull's method. A player is ahead if its 95% interval lies above zero, \
         whoever won any disputed games. Ratings are the joint maximum-likelihood fit of a logistic \
         model with a first-move advantage; their intervals allow for draws, repeats and shared \
         openings.{}",
        if tournament.paired { "pairs of games with colours swapped" } else { "single games" },
        if tournament.contest.is_some() { ADAPTIVE } else { "" },
    ))
}
