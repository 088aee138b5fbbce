//! The scaling experiment in each game: what threads gain, and how searches compare.

use std::collections::BTreeSet;

use super::simulation;
use crate::error::Result;
use crate::report::charts::{self, Chart};
use crate::report::document::{Answer, Block, Document, Section};
use crate::report::paper::Paper;
use crate::report::reference::Quantity;
use crate::report::summary::{NodeGrowth, ScalingSummary, SetUp, Summary};
use crate::report::table::{MAX_ROWS, Table};
use crate::report::words::{
    NOTHING, count, fixed, list, or_nothing, percent, ratio, rounded, short_list, si, signed, time,
    times, whole,
};

/// The most sentences of one kind. The tables have the rest.
const MAX_OF_A_KIND: usize = 8;
/// Below this, waking the threads and reading the clocks are a large part of a search's time.
const SHORTEST_SOUND_MS: f64 = 5.0;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    for scaling in &summary.scalings {
        document.cautions.extend(cautions(scaling).into_iter().flatten());
        let section = Section::of_game(scaling.game, "search")
            .answer(answer(summary, scaling))
            .block(speedup(summary, scaling))
            .block(losses(summary, scaling))
            .block(simulation::block(summary, scaling))
            .block(growth(summary, scaling));
        document.add(section);
    }
    Ok(())
}

fn answer(summary: &Summary, scaling: &ScalingSummary) -> Answer {
    let parallel = most_parallel(summary, scaling);
    let setting = scaling.setting(|id| summary.players.shown(id), true);
    let best = parallel.iter().max_by(|a, b| speedup_of(a).total_cmp(&speedup_of(b)));
    let timed = scaling.deepest().filter_map(|all| Some((all[0].typical_ms?, &all[0])));
    let is_withheld = scaling.deepest().flatten().any(SetUp::is_withheld);
    let headline = match (best, timed.min_by(|a, b| a.0.total_cmp(&b.0))) {
        (Some(best), _) => speedup_headline(summary, scaling, best),
        (None, _) if is_withheld => {
            let is_parallel = scaling.set_ups.iter().any(|set_up| !set_up.is_serial());
            format!(
                "No {} could be measured: the searches did not get their cores, because the \
                 machine was busy or paused.",
                if is_parallel { "speed-up" } else { "comparable time" }
            )
        }
        (None, Some((ms, fastest))) => {
            let name = scaling.searcher_or_search(fastest, &summary.players.shown(fastest.player));
            let least = if scaling.searchers().count() > 1 { "the least time, " } else { "" };
            format!("{name} takes {least}{} a position.", time(ms))
        }
        (None, None) => "The searches were too short to time.".into(),
    };
    let sentences = parallel.iter().map(|set_up| speedup_sentence(summary, scaling, set_up));
    let mut details: Vec<String> = sentences.take(MAX_OF_A_KIND).collect();
    details.extend(simulation::findings(summary, scaling));
    details.extend(against_first(summary, scaling));
    let only = scaling.deepest().next().filter(|_| scaling.searchers().count() == 1);
    let serial_ms =
        only.filter(|all| best.is_some() && all[0].is_serial()).and_then(|all| all[0].typical_ms);
    details.push(match serial_ms {
        Some(ms) => format!("The serial search takes {} a position ({setting}).", time(ms)),
        None => format!("Timed with {setting}."),
    });
    let charts = ["speedup", "nodes-by-depth", "time-per-turn"]
        .into_iter()
        .skip(usize::from(best.is_none()));
    let charts = charts.map(|name| format!("{}-{name}", scaling.game)).collect();
    Answer { headline, details, table: None, charts }
}

fn speedup_headline(summary: &Summary, scaling: &ScalingSummary, best: &SetUp) -> String {
    let threads = count(best.threads, "thread");
    let ratio = ratio(&best.speedup);
    let scheme = subject(summary, scaling, best, &best.scheme.to_string());
    match (best.speedup.low, best.speedup.high) {
        (Some(low), _) if low > 1.0 => {
            format!("{threads} give a speed-up of {ratio}, with {scheme}.")
        }
        (_, Some(high)) if high < 1.0 => {
            format!("{threads} are slower than one: they run at {ratio} its speed, with {scheme}.")
        }
        _ => format!("{threads} are not clearly faster than one: {ratio}, with {scheme}."),
    }
}

/// Reasons to doubt the figures, and the figures that are missing.
fn cautions(scaling: &ScalingSummary) -> [Option<String>; 6] {
    let game = scaling.game.title();
    let set_ups = || scaling.set_ups.iter();
    let starved: usize = set_ups().map(|set_up| set_up.starved).sum();
    let mut withheld: Vec<String> =
        set_ups().filter(|set_up| set_up.is_withheld()).map(SetUp::method).collect();
    withheld.sort();
    withheld.dedup();
    let long_enough = set_ups().filter(|set_up| set_up.typical_ms >= Some(SHORTEST_SOUND_MS));
    let outliers: usize = long_enough.map(|set_up| set_up.outliers).sum();
    let exact = set_ups().filter(|set_up| set_up.is_exact());
    let differing: u64 = exact.map(|set_up| set_up.compared[1]).sum();
    let parallel = scaling.deepest().filter(|all| all.iter().any(|set_up| !set_up.is_serial()));
    let shortest = parallel.filter_map(|all| all[0].wall_ms.get()).reduce(f64::min);
    [
        (starved > 0).then(|| {
            format!(
                "{} of {} of {game} did not get their cores, and are left out.",
                whole(starved as u64),
                count(scaling.searches(), "timed search")
            )
        }),
        (!withheld.is_empty()).then(|| {
            format!(
                "{game} has no figures for {}. Run it again with --fresh on an idle machine.",
                short_list(withheld, MAX_OF_A_KIND)
            )
        }),
        (outliers > 0).then(|| {
            format!(
                "Outliers: {} of {game} took a very different time from the other repeats. The \
                 medians limit the effect; time it again on an idle machine, or raise `repeats`.",
                count(outliers, "timed search")
            )
        }),
        (differing > 0).then(|| {
            format!(
                "{} of {game} returned another value or turn than the serial search, so the times \
                 are not of equal work.",
                count(differing, "timed search")
            )
        }),
        shortest.filter(|&ms| ms < SHORTEST_SOUND_MS).map(|ms| {
            format!(
                "The serial {game} search took only {} a position, too short to show what threads \
                 can do. Raise the depth.",
                time(ms)
            )
        }),
        (scaling.positions == 1).then(|| {
            format!("One {game} position was timed; its intervals say nothing about others.")
        }),
    ]
}

/// For each player, search and scheme at its greatest depth, the set-up with the most threads.
fn most_parallel<'a>(summary: &Summary, scaling: &'a ScalingSummary) -> Vec<&'a SetUp> {
    let schemes = scaling.deepest().flat_map(|all| all.chunk_by(|a, b| a.scheme == b.scheme));
    let set_ups = schemes.filter_map(|set_ups| summary.most_threads(set_ups));
    set_ups.filter(|set_up| set_up.speedup.value.is_some()).collect()
}

fn speedup_of(set_up: &SetUp) -> f64 {
    set_up.speedup.value.unwrap_or(0.0)
}

/// `what`, after the player and search if the experiment has several.
fn subject(summary: &Summary, scaling: &ScalingSummary, set_up: &SetUp, what: &str) -> String {
    let searcher = scaling.searcher(set_up, &summary.players.shown(set_up.player));
    format!("{searcher} {what}").trim().to_owned()
}

fn speedup_sentence(summary: &Summary, scaling: &ScalingSummary, set_up: &SetUp) -> String {
    let judgement = match (set_up.speedup.low, set_up.speedup.high) {
        (Some(low), _) if low > 1.0 => "is faster than",
        (_, Some(high)) if high < 1.0 => "is slower than",
        _ => "cannot be told from",
    };
    let crowded =
        summary.oversubscribes(set_up.threads).then_some(", with more threads than cores");
    let limit = if set_up.depth.is_none() { " at its node limit" } else { "" };
    format!(
        "{} {judgement} the serial search{limit}: {}{}.",
        subject(summary, scaling, set_up, &set_up.method()),
        ratio(&set_up.speedup),
        crowded.unwrap_or_default(),
    )
}

/// How each player and search compares with the first.
fn against_first(summary: &Summary, scaling: &ScalingSummary) -> Vec<String> {
    let first = subject(summary, scaling, &scaling.set_ups[0], "");
    let others =
        scaling.deepest().skip(1).map(|all| &all[0]).filter(|it| it.versus_first.value.is_some());
    let sentence = |it: &SetUp| {
        let (subject, ratio) =
            (subject(summary, scaling, it, &it.method()), ratio(&it.versus_first));
        format!("{}, {subject} runs at {ratio} the speed of {first}.", it.at_limit())
    };
    others.take(MAX_OF_A_KIND).map(sentence).collect()
}

fn speedup(summary: &Summary, scaling: &ScalingSummary) -> Block {
    let several = scaling.searchers().count() > 1;
    let row = |set_up: &SetUp| {
        let mut row = labels(summary, scaling, set_up);
        row.extend([
            or_nothing(set_up.typical_ms, time),
            ratio(&set_up.speedup),
            or_nothing(set_up.efficiency(), |share| format!("{}%", fixed(100.0 * share, 0))),
            or_nothing(set_up.node_overhead, |share| format!("{}%", signed(100.0 * share, 1))),
            or_nothing(set_up.cpu_percent.get(), percent),
            or_nothing(set_up.busy_percent.get(), percent),
            or_nothing(set_up.versus_first.value.filter(|_| several), times),
        ]);
        row
    };
    let figures = ["Time", "Speed-up", "Efficiency", "Node overhead", "CPU", "Busy", "vs first"];
    let any = |holds: &dyn Fn(&SetUp) -> bool| scaling.set_ups.iter().any(holds);
    let game = scaling.game;
    let table = table(summary, scaling, "speed-up", &figures, scaling.set_ups.iter().map(row))
        .named(format!("{game}-speedup"))
        .note_if(any(&|it| summary.oversubscribes(it.threads)), "* More threads than cores.");
    let published = Paper::points(summary, game, Quantity::Speedup);
    Block::new("Speed-up")
        .findings(agreement(scaling))
        .table(table)
        .chart(Chart::of(summary, game, "speedup", |it| charts::trends::speedup(it, scaling, &published)))
        .chart(Chart::of(summary, game, "time-per-turn", |it| charts::scaling::time_per_turn(it, scaling)))
        .chart(Chart::of(summary, game, "cpu", |it| charts::scaling::cpu(it, scaling)))
        .note(
            "Time is the geometric mean over positions of the median of the repeats. Speed-up is the \
             serial time over it; its 95% interval is a seeded bootstrap over positions and repeats. \
             Efficiency is speed-up over threads. Busy time leaves out waiting and spinning, which \
             CPU time includes.",
        )
        .note_if(several, "\"vs first\" is the speed-up over the first player and search.")
}

fn losses(summary: &Summary, scaling: &ScalingSummary) -> Option<Block> {
    let row = |set_up: &SetUp| {
        let (losses, efficiency) = (set_up.losses?, 100.0 * set_up.efficiency()?);
        let shares = [efficiency, losses.extra_nodes, losses.idle, losses.slower_nodes];
        Some([labels(summary, scaling, set_up), shares.map(percent).to_vec()].concat())
    };
    let rows: Vec<_> = scaling.set_ups.iter().filter_map(row).collect();
    let figures = ["Efficiency", "Extra nodes", "Idle", "Slower nodes"];
    rows.first()?;
    let sentence = |set_up: &SetUp| {
        let losses = set_up.losses?;
        let parts = [
            (losses.extra_nodes, "extra nodes", "fewer nodes"),
            (losses.idle, "idling", "less idling"),
            (losses.slower_nodes, "slower nodes", "faster nodes"),
        ];
        let listed = |verb: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{verb} {}", list(items)))
        };
        let lost = parts
            .iter()
            .filter(|it| it.0 > 0.5)
            .map(|it| format!("{}% to {}", fixed(it.0, 0), it.1));
        let gained = parts
            .iter()
            .filter(|it| it.0 < -0.5)
            .map(|it| format!("{}% from {}", fixed(-it.0, 0), it.2));
        let parts = [listed("loses", lost.collect()), listed("gains", gained.collect())];
        let parts = parts.into_iter().flatten().reduce(|a, b| format!("{a}, and {b}"))?;
        Some(format!("{} {parts}.", subject(summary, scaling, set_up, &set_up.method())))
    };
    let game = scaling.game;
    let block = Block::new("Lost speed-up")
        .findings(
            most_parallel(summary, scaling).into_iter().filter_map(sentence).take(MAX_OF_A_KIND),
        )
        .table(
            table(summary, scaling, "lost speed-up", &figures, rows)
                .named(format!("{game}-lost-speedup")),
        )
        .chart(Chart::of(summary, game, "lost-speedup", |it| charts::scaling::losses(it, scaling)))
        .note(
            "Losses are shares of all the threads' time, which add up to 100% with the efficiency. \
             Idle time includes spinning. A negative share is a gain. Each is averaged over \
             positions as the speed-up is.",
        );
    Some(block)
}

fn growth(summary: &Summary, scaling: &ScalingSummary) -> Option<Block> {
    let growths = scaling.growths();
    growths.first()?;
    let depths: BTreeSet<u8> =
        growths.iter().flat_map(|it| &it.nodes).map(|&(depth, _)| depth as u8).collect();
    let row = |growth: &NodeGrowth| {
        let name = summary.players.shown(growth.set_up.player);
        let nodes = depths.iter().map(|&depth| {
            or_nothing(growth.nodes.iter().find(|it| it.0 == f64::from(depth)), |it| si(it.1))
        });
        let front =
            [scaling.searcher_or_search(growth.set_up, &name), rounded(growth.branching_factor())];
        front.into_iter().chain(nodes).collect()
    };
    let columns: Vec<String> = depths.iter().map(|depth| format!("Depth {depth}")).collect();
    let headings: Vec<&str> =
        ["Search", "Branching"].into_iter().chain(columns.iter().map(String::as_str)).collect();
    let setting = scaling.setting(|id| summary.players.shown(id), false);
    let title = format!("{} nodes by depth ({setting})", scaling.game.title());
    let factors = list(growths.iter().take(MAX_OF_A_KIND).map(|growth| {
        let name =
            scaling.searcher_or_search(growth.set_up, &summary.players.shown(growth.set_up.player));
        format!("{} for {name}", rounded(growth.branching_factor()))
    }));
    let game = scaling.game;
    let table = Table::new(title, 1, &headings, growths.iter().map(row));
    let published = Paper::points(summary, game, Quantity::Nodes);
    let block = Block::new("Nodes by depth")
        .findings([format!("The effective branching factor is {factors}.")])
        .table(table.named(format!("{game}-nodes-by-depth")).limit(MAX_ROWS, "speedup.csv"))
        .chart(Chart::of(summary, game, "nodes-by-depth", |it| charts::trends::growth(it, scaling, &published)))
        .note(
            "Nodes are geometric means of the serial search. The effective branching factor is what \
             one more turn of depth multiplies them by.",
        );
    Some(block)
}

/// Whether the parallel searches gave the serial search's answers.
fn agreement(scaling: &ScalingSummary) -> Vec<String> {
    let totals = |exact: bool| {
        let set_ups = scaling.set_ups.iter().filter(|it| !it.is_serial() && it.is_exact() == exact);
        set_ups.fold([0, 0], |sum, it| [sum[0] + it.compared[0], sum[1] + it.compared[1]])
    };
    let ([exact, wrong], [free, differing]) = (totals(true), totals(false));
    let sentences = [
        (exact > 0 && wrong == 0).then(|| {
            let searches = count(exact, "timed search");
            format!(
                "Wherever it must, parallel search returned the serial value and turn ({searches})."
            )
        }),
        (free > 0).then(|| {
            format!(
                "lazy, uct and engines need not return minimax's value and turn, so their times need not be \
                 of equal work; their answer differed from the serial one in {differing} of {}.",
                count(free, "search")
            )
        }),
    ];
    sentences.into_iter().flatten().collect()
}

fn table(
    summary: &Summary,
    scaling: &ScalingSummary,
    subject: &str,
    figures: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Table {
    let setting = scaling.setting(|id| summary.players.shown(id), !scaling.has_several_depths());
    let title = format!("{} {subject} ({setting})", scaling.game.title());
    Table::new(title, 1, &[&["Search", "Threads", "Depth"], figures].concat(), rows)
        .limit(MAX_ROWS, "speedup.csv")
}

fn labels(summary: &Summary, scaling: &ScalingSummary, set_up: &SetUp) -> Vec<String> {
    let searcher = scaling.searcher(set_up, &summary.players.shown(set_up.player));
    let mark = if summary.oversubscribes(set_up.threads) { "*" } else { "" };
    vec![
        format!("{searcher} {}", set_up.scheme).trim_start().into(),
        format!("{mark}{}", set_up.threads),
        set_up
            .depth
            .filter(|_| scaling.has_several_depths())
            .map_or(NOTHING.into(), |it| it.to_string()),
    ]
}
