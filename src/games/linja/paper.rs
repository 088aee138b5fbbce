//! What the Linja paper reports, and a run's figures beside it.

use crate::game::GameId;
use crate::report::document::Block;
use crate::report::papers::{Paper, Quantity, ReferencePoint};
use crate::report::summary::Summary;
use crate::report::tournament::{Standing, TournamentSummary};
use crate::report::words::{count, list, time};
use crate::stats::Lead;

pub const PAPER: Paper = Paper {
    title: "The Linja paper",
    citation: "Suárez-Barón, Rincón-Díaz, González-Rodríguez and González-Sanabria, \"Linja: A Mobile \
               Application Based on Minimax Strategy and Game Theory\", Revista Facultad de \
               Ingeniería 31(59), 2022, doi:10.19053/01211129.v31.n59.2022.14136.",
    claim: CLAIM,
    compare,
    beside_speedup: |_, _| None,
    points: &[ReferencePoint {
        quantity: Quantity::Nodes,
        at: (3.0, 2_283_383.0),
        label: "The Linja paper's minimax",
        remark: "The paper tells pieces apart, and so counts about 140 turns at the start where 33 \
                 differ.",
    }],
};

const CLAIM: &str = "The Linja paper found Drake > Kira > Alex.";
/// The styles of the paper's players, the strongest first.
const ORDER: [&str; 3] = ["drake", "kira", "alex"];
/// The most AIs whose game times a sentence lists.
const MAX_OPPONENTS: usize = 8;

fn compare(block: Block, summary: &Summary, game: GameId) -> Block {
    let Some(tournament) = summary.tournament(game) else { return block };
    block.findings(order(summary, tournament)).findings(game_times(summary, tournament))
}

fn game_times(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let (unfinished, finished): (Vec<_>, Vec<_>) = tournament
        .human_games
        .by_opponent()
        .into_iter()
        .partition(|&((_, cut_short), _)| cut_short);
    let left_out = match unfinished.iter().map(|(_, times)| times.games).sum::<u64>() {
        0 => String::new(),
        games => format!(" That leaves out {} not played to the end.", count(games, "game")),
    };
    let ours = list(finished.into_iter().take(MAX_OPPONENTS).map(|((ai, _), times)| {
        format!("{} against {}", time(times.mean()), summary.players.shown(ai))
    }));
    (!ours.is_empty()).then(|| {
        format!(
            "In the Linja paper a person's game took about 540 s against Alex, 420 s against Drake \
             and 360 s against Kira, with an animation of 2.5 s for the AI's move. Here it took {ours}.{left_out}"
        )
    })
}

/// Tests each of the paper's three claims on the games between those two styles.
fn order(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let settings = |id| summary.keys(id, tournament.game);
    let only_player = |style: &str| {
        let has_style = |player: &&Standing| {
            settings(player.id)
                .is_some_and(|keys| keys.text("style") == Some(style) && !keys.has("weights"))
        };
        match tournament.standings.iter().filter(has_style).collect::<Vec<_>>()[..] {
            [standing] => Some(standing),
            _ => None,
        }
    };
    let [drake, kira, alex] = ORDER.map(only_player);
    let mut three = [drake?, kira?, alex?];
    let name = |standing: &Standing| summary.players.shown(standing.id);

    let mut claims: [Vec<String>; 3] = Default::default();
    for (above, below) in [(0, 1), (1, 2), (0, 2)].map(|(a, b)| (three[a], three[b])) {
        let verdict = match tournament.pairing(above.id, below.id)?.outcomes.lead() {
            Lead::Ahead => 0,
            Lead::Behind => 1,
            Lead::Level | Lead::Unclear { .. } | Lead::Disputed => 2,
        };
        claims[verdict].push(format!("{} > {}", name(above), name(below)));
    }
    let verbs = ["support", "contradict", "are too few to test"];
    let claims = verbs.into_iter().zip(claims).filter(|(_, claims)| !claims.is_empty());
    let claims: Vec<_> = claims.map(|(verb, claims)| format!("{verb} {}", list(claims))).collect();

    three.sort_by(|a, b| b.points().total_cmp(&a.points()).then(a.id.cmp(&b.id)));
    let sign = |at: usize| if three[at].points() > three[at + 1].points() { ">" } else { "=" };
    let [top, middle, bottom] =
        three.map(|player| format!("{} ({})", name(player), player.points()));
    let budgets = three.map(|player| settings(player.id).map(|keys| keys.limits()));
    let unequal = budgets.iter().any(|budget| *budget != budgets[0]);
    let forfeits = match three.iter().map(|standing| standing.forfeits).sum::<u64>() {
        0 => String::new(),
        games => format!(" These players' losses include {}.", count(games, "forfeit")),
    };
    Some(format!(
        "{CLAIM} Here the points give {top} {} {middle} {} \
         {bottom}. The games {}.{forfeits}{}",
        sign(0),
        sign(1),
        claims.join("; they "),
        if unequal { " These players' limits differ, so more than style is compared." } else { "" }
    ))
}
