//! The Elo that N threads gain, beside the Elo that N times the time gains on one thread.

use crate::config::StoredKeys;
use crate::report::column::Columns;
use crate::report::document::Block;
use crate::report::players::PlayerId;
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::tournament::{Standing, TournamentSummary};
use crate::report::words::{brief_elo, config_value, fixed};
use crate::stats::Estimate;

pub struct ThreadGain {
    /// The player with several threads.
    pub player: PlayerId,
    pub threads: usize,
    pub by_threads: Estimate,
    pub by_time: Estimate,
    /// `by_threads` over `by_time`.
    pub ratio: Estimate,
}

/// A player whose only limit is its time, or its nodes, which stand for time on simulated cores.
struct Timed {
    id: PlayerId,
    threads: usize,
    time: [f64; 2],
    /// Whether the threads share one node limit, so that more of them search no more.
    shares_nodes: bool,
    /// The limit's key, and all else that could make this another player.
    rest: (&'static str, String),
}

/// A gain for each rated player who also plays on one thread, both at its time and at N times that.
pub fn gains(summary: &Summary, tournament: &TournamentSummary) -> Vec<ThreadGain> {
    let is_usable =
        |player: &&Standing| player.rating.value.is_some() && player.ignored_limit().is_none();
    let usable = tournament.standings.iter().filter(is_usable);
    let mut timed: Vec<Timed> = usable
        .filter_map(|player| Timed::of(player.id, summary.keys(player.id, tournament.game)?))
        .collect();
    timed.sort_by_key(|player| player.id);
    let gain = |player: &Timed| {
        // Two sweeps may each have the same player.
        let serial = |factor: usize| -> Vec<PlayerId> {
            let time = player.time.map(|part| part * factor as f64);
            let alike = timed.iter().filter(|other| other.threads == 1 && other.time == time);
            alike.filter(|other| other.rest == player.rest).map(|other| other.id).collect()
        };
        let [base, longer] = [1, player.threads].map(serial);
        let ratings = &tournament.ratings;
        let by_threads = ratings.lead(&[player.id], &base)?;
        let by_time = ratings.lead(&longer, &base)?;
        let ratio = by_threads.ratio(&by_time, ratings.lead(&[player.id], &longer)?.error()?);
        Some(ThreadGain { player: player.id, threads: player.threads, by_threads, by_time, ratio })
    };
    let parallel = timed.iter().filter(|player| player.threads > 1 && !player.shares_nodes);
    parallel.filter_map(gain).collect()
}

pub fn block(
    summary: &Summary,
    tournament: &TournamentSummary,
    gains: &[ThreadGain],
) -> Option<Block> {
    let most = gains.iter().rev().max_by_key(|gain| gain.threads)?;
    let finding = format!(
        "{threads} threads are worth {} Elo, and {threads} times the time {}: {}.",
        brief_elo(&most.by_threads),
        brief_elo(&most.by_time),
        percentage(most)
            .map_or("too few games for their ratio".into(), |ratio| format!("a ratio of {ratio}")),
        threads = most.threads,
    );
    let mut columns = Columns::<ThreadGain>::default();
    columns.label("Player", |gain| summary.players.shown(gain.player));
    columns.figure("N", |gain| gain.threads.to_string());
    columns.figure("Elo of N threads", |gain| brief_elo(&gain.by_threads));
    columns.figure("Elo of N times the time", |gain| brief_elo(&gain.by_time));
    columns.figure("Ratio", percentage);
    let table = columns
        .table(format!("{}: threads against time", tournament.game.title()), gains)
        .named(format!("{}-threads-against-time", tournament.game))
        .limit(MAX_ROWS, "sweeps.csv");
    Some(Block::new("Threads against time").findings([finding]).table(table).note(
        "Both gains are over the same player on one thread. Their ratio has Fieller's 95% \
         interval, and is left out until the gain from time is clearly above zero.",
    ))
}

fn percentage(gain: &ThreadGain) -> Option<String> {
    let Estimate { value, low, high } = gain.ratio;
    let [value, low, high] = [value?, low?, high?].map(|share| fixed(100.0 * share, 0));
    Some(format!("{value}% ({low} to {high})"))
}

impl Timed {
    fn of(id: PlayerId, keys: &StoredKeys) -> Option<Self> {
        let limits: Vec<_> = StoredKeys::LIMITS.into_iter().filter(|key| keys.has(key)).collect();
        let &[limit @ ("nodes" | "movetime" | "clock")] = &limits[..] else { return None };
        let text = config_value(&keys.0[limit]);
        Some(Self {
            id,
            threads: keys.0.get("threads")?.as_integer()?.try_into().ok()?,
            time: StoredKeys::amount(&text)?,
            shares_nodes: limit == "nodes" && !keys.is_simulated(),
            rest: (limit, keys.without(&[limit, "threads", "parallel", "simulate"]).0.to_string()),
        })
    }
}
