//! Sums up `games.csv` and `turns.csv`, keeping only a few bytes for each game.

use std::collections::BTreeMap;

use super::ending::GameEnd;
use super::figures::{Pairing, TournamentSummary};
use super::placing::place;
use super::standing::{STYLE_GAMES, Standing, rank, style_samples};
use crate::config::StoredPlan;
use crate::error::Result;
use crate::experiment::{Contest, Rounds};
use crate::game::GameId;
use crate::player::Termination;
use crate::report::grades::GradingInfo;
use crate::report::players::{PlayerId, PlayerList};
use crate::report::replay::Samples;
use crate::results::{Evidence, Folder, GameRow, Played, Sequential, TurnRow};
use crate::stats::elo_of;

/// The iterations that have a score matrix of their own.
const SHOWN_ITERATIONS: usize = 3;

/// What a turn's row needs to know about its game.
struct GameKey {
    game_id: u64,
    game: GameId,
    /// Games that share an opening by the schedule have the same.
    group: u32,
    players: [PlayerId; 2],
    grading: GradingInfo,
}

/// A tournament while its rows are being read.
struct Tally {
    tournament: TournamentSummary,
    /// Totals against others, and totals in self-play.
    standings: [BTreeMap<PlayerId, Standing>; 2],
    /// For two players in the config's order, the losses, draws and wins of the first.
    results: BTreeMap<[PlayerId; 2], [u64; 3]>,
    evidence: Evidence,
}

/// The folder's tournament in each game. It also counts the games `without_result`, and keeps
/// `samples` for the replay.
pub fn read_tournaments(
    folder: &Folder,
    names: &mut PlayerList,
    without_result: &mut BTreeMap<(GameId, Termination), u64>,
    samples: &mut Samples,
) -> Result<Vec<TournamentSummary>> {
    let plan = &folder.manifest.plan;
    let config = plan.tournament.as_ref();
    let has_learners = plan.has_learners();
    // Only a schedule of our own pairs its games.
    let paired = config.is_some_and(|config| config.swap_colours);
    let mut test = config.and_then(Sequential::of);
    let mut rounds = config.and_then(|config| Rounds::of(config, plan.seed));
    let mut tallies = BTreeMap::new();
    let mut keys = Vec::new();
    for row in folder.games()? {
        let row = row?;
        samples.add_game(&row);
        if let Some(test) = &mut test {
            test.add(&row);
        }
        if let Some(rounds) = &mut rounds {
            rounds.add(&row).map_err(|cause| folder.refusal::<GameRow>(cause))?;
        }
        if row.half_points().is_none() {
            *without_result.entry((row.game, row.termination)).or_default() += 1;
            continue;
        }
        let players = [names.enter(&row.first), names.enter(&row.second)];
        let last = players[0].max(players[1]);
        if config.is_some_and(|config| last as usize >= config.players.len()) {
            let name = names.shown(last);
            let cause = format!("game {}: run.toml enters no player `{name}`", row.game_id);
            return Err(folder.refusal::<GameRow>(cause));
        }
        let tally = tallies.entry(row.game).or_insert_with(|| Tally::new(row.game, paired));
        tally.add_game(&row, players, plan);
        // Learning curves need every pairing in every iteration, which rounds do not give.
        if has_learners && row.round.is_none() {
            tally.tournament.iteration_scores.add(&row, players);
        }
        keys.push(GameKey {
            game_id: row.game_id,
            game: row.game,
            group: if config.is_some() { row.iteration } else { row.game_id } as u32,
            players,
            grading: GradingInfo::of(&row),
        });
    }
    samples.limit_turns();
    read_turns(folder, keys, names, &mut tallies, samples)?;

    let anchor = config.and_then(|config| config.anchor.as_deref());
    let anchor = names.ids().find(|&id| Some(names.name(id)) == anchor);
    let finish = |tally: Tally| {
        let contest = rounds.as_ref().and_then(|rounds| rounds.contest(tally.tournament.game));
        tally.finish(names, anchor, contest, folder.manifest.finished)
    };
    let mut tournaments: Vec<_> = tallies.into_values().map(finish).collect();
    if let [only] = &mut tournaments[..] {
        only.test = test;
    }
    let place = |game| config?.games.iter().position(|&listed| listed == game);
    tournaments.sort_by_key(|tournament| place(tournament.game));
    Ok(tournaments)
}

fn read_turns(
    folder: &Folder,
    mut keys: Vec<GameKey>,
    names: &PlayerList,
    tallies: &mut BTreeMap<GameId, Tally>,
    samples: &mut Samples,
) -> Result<()> {
    keys.sort_unstable_by_key(|key| key.game_id);
    if let Some(twins) = keys.windows(2).find(|twins| twins[0].game_id == twins[1].game_id) {
        let cause = format!("game {} has two rows", twins[0].game_id);
        return Err(folder.refusal::<GameRow>(cause));
    }
    let mut current: Option<&GameKey> = None;
    for row in folder.turns()? {
        let row = row?;
        samples.add_turn(&row);
        if current.is_none_or(|key| key.game_id != row.game_id) {
            let place = keys.binary_search_by_key(&row.game_id, |key| key.game_id);
            current = place.ok().map(|place| &keys[place]);
        }
        let Some(key) = current else { continue };
        let Some(player) = key.players.into_iter().find(|&id| names.name(id) == row.player) else {
            let name = row.player.escape_debug();
            let cause = format!("`{name}` did not play in game {}", key.game_id);
            return Err(folder.refusal::<TurnRow>(cause));
        };
        if let Some(tally) = tallies.get_mut(&key.game) {
            tally.add_turn(&row, player, key);
        }
    }
    Ok(())
}

impl Tally {
    fn new(game: GameId, paired: bool) -> Self {
        Self {
            tournament: TournamentSummary::new(game, paired),
            standings: Default::default(),
            results: BTreeMap::new(),
            evidence: Evidence::new(paired),
        }
    }

    fn add_game(
        &mut self,
        row: &GameRow,
        players @ [first, second]: [PlayerId; 2],
        plan: &StoredPlan,
    ) {
        let tournament = &mut self.tournament;
        let in_order = [first.min(second), first.max(second)];
        tournament.games += 1;
        tournament.turns_played += u64::from(row.turns);
        tournament.human_games.add_game(row, players);
        if row.is_disputed() {
            *tournament.disputes.entry(in_order).or_default() += 1;
        } else {
            add_scores(tournament, row, players);
        }
        if let Some(loser) = row.loser().filter(|_| GameEnd::of(row) == GameEnd::Forfeit) {
            let causes = tournament.forfeits.entry(players[loser]).or_default();
            *causes.entry(row.termination).or_default() += 1;
        }
        if let Some(played) = Played::of(row, players) {
            self.evidence.add(played);
            let half_points = row.result.half_points()[usize::from(first > second)];
            self.results.entry(in_order).or_default()[half_points] += u64::from(!row.is_disputed());
        }

        let standings = &mut self.standings[usize::from(first == second)];
        for (side, name) in [&row.first, &row.second].into_iter().enumerate() {
            let new = || Standing::new(players[side], plan.settings(name, row.game));
            standings.entry(players[side]).or_insert_with(new).add_game(row, side);
        }
        if players.iter().all(|player| standings[player].played() > STYLE_GAMES) {
            return;
        }
        match style_samples(row) {
            Ok(samples) => {
                for (player, sample) in players.into_iter().zip(samples) {
                    standings.entry(player).and_modify(|standing| standing.add_style(sample));
                }
            }
            Err(cause) => {
                let first = || (0, format!("game {}: {cause}", row.game_id));
                tournament.unplayable.get_or_insert_with(first).0 += 1;
            }
        }
    }

    fn add_turn(&mut self, row: &TurnRow, player: PlayerId, key: &GameKey) {
        self.tournament.turns_found += 1;
        self.tournament.value_curves.add(row, player, key.players);
        self.tournament.human_games.add_turn(row, player);
        let standings = &mut self.standings[usize::from(key.players[0] == key.players[1])];
        let Some(standing) = standings.get_mut(&player) else { return };
        standing.add_turn(row, key.group);
        standing.grades.add(row, key.grading);
    }

    fn finish(
        self,
        names: &PlayerList,
        anchor: Option<PlayerId>,
        contest: Option<&Contest>,
        is_finished: bool,
    ) -> TournamentSummary {
        let Self { mut tournament, standings: [against_others, self_play], results, evidence } =
            self;
        for (players, results) in results {
            let disputed = tournament.disputes.get(&players).copied().unwrap_or(0);
            let outcomes = evidence.outcomes(players[0], players[1]);
            tournament.pairings.push(Pairing { players, results, disputed, outcomes });
        }
        tournament.unpaired = evidence.unpaired() as u64;
        tournament.ratings = evidence.into_ratings(names.ids().count(), anchor);

        let rating = |id: PlayerId| tournament.ratings.players[id as usize];
        let anchor = anchor.filter(|&id| rating(id).value.is_some());
        let mut standings = if against_others.is_empty() { self_play } else { against_others };
        // A player may have had only a bye.
        for id in 0..contest.map_or(0, |contest| contest.players as PlayerId) {
            standings.entry(id).or_insert_with(|| Standing::new(id, None));
        }
        let rate = |standing: Standing| Standing { rating: rating(standing.id), ..standing };
        tournament.standings = standings.into_values().map(rate).collect();
        tournament.anchor = anchor.map(|id| names.shown(id));
        if !is_finished {
            add_performances(&mut tournament);
        }
        rank(&mut tournament.standings);
        if let Some(contest) = contest {
            place(&mut tournament, contest);
        }
        tournament.contest = contest.cloned();
        tournament
    }
}

fn add_scores(tournament: &mut TournamentSummary, row: &GameRow, players: [PlayerId; 2]) {
    tournament.total.entry(players).or_default().add(row);
    if tournament.paired && row.round.is_none() {
        let matrix = tournament.iterations.entry(row.iteration).or_default();
        matrix.entry(players).or_default().add(row);
        if tournament.iterations.len() > SHOWN_ITERATIONS {
            tournament.iterations.pop_last();
        }
    }
}

/// In an unfinished run players have met different opponents, and two losses to the leader should
/// not put one last. So each gets a performance: its opponents' mean rating plus the Elo of its score.
fn add_performances(tournament: &mut TournamentSummary) {
    // One draw is added, which keeps a perfect or zero score finite.
    let elo_of_score =
        |standing: &Standing| elo_of((standing.points() + 0.5) / (standing.played() + 1) as f64);
    let values = || tournament.standings.iter().filter_map(|standing| standing.rating.value);
    let mean = values().sum::<f64>() / values().count().max(1) as f64;
    let rating = |standing: &Standing| {
        (standing.id, standing.rating.value.unwrap_or(mean + elo_of_score(standing)))
    };
    let ratings: BTreeMap<PlayerId, f64> = tournament.standings.iter().map(rating).collect();
    let mut opponents = BTreeMap::<PlayerId, f64>::new();
    for Pairing { players: [one, other], results, .. } in &tournament.pairings {
        let games = results.iter().sum::<u64>() as f64;
        *opponents.entry(*one).or_default() += games * ratings[other];
        *opponents.entry(*other).or_default() += games * ratings[one];
    }
    for standing in &mut tournament.standings {
        standing.performance = opponents.get(&standing.id).map(|sum| {
            let performance = sum / standing.played().max(1) as f64 + elo_of_score(standing);
            let at_least = performance.max(standing.rating.low.unwrap_or(f64::MIN));
            at_least.min(standing.rating.high.unwrap_or(f64::MAX))
        });
    }
}
