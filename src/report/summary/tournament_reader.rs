//! Sums up `games.csv` and `turns.csv`, keeping only a few bytes for each game.

use std::collections::BTreeMap;

use super::ending::GameEnd;
use super::grades::{GradingInfo, ValueCurves};
use super::human_games::HumanGames;
use super::iteration_scores::IterationScores;
use super::player_list::{PlayerId, PlayerList};
use super::provisional::rank_provisionally;
use super::samples::Samples;
use super::standing::{STYLE_GAMES, Standing, rank, style_samples};
use super::tournament::{Pairing, TournamentSummary};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::player::Termination;
use crate::results::pairs::{Evidence, Played, Sequential};
use crate::results::{Folder, GameRow, Row, TurnRow};
use crate::stats::{Outcomes, Ratings, Scale};

/// The iterations that have a score matrix of their own.
const SHOWN_ITERATIONS: usize = 3;

/// What a turn's row needs to know about its game.
struct PlayedGame {
    game_id: u64,
    game: GameId,
    iteration: u32,
    players: [PlayerId; 2],
    grading: GradingInfo,
}

/// A tournament while its rows are being read.
struct TournamentReader {
    tournament: TournamentSummary,
    /// Totals against others, and totals in self-play.
    standings: [BTreeMap<PlayerId, Standing>; 2],
    pairings: BTreeMap<[PlayerId; 2], Pairing>,
    evidence: Evidence,
}

pub(super) fn read(
    folder: &Folder,
    player_list: &mut PlayerList,
    without_result: &mut BTreeMap<(GameId, Termination), u64>,
    samples: &mut Samples,
) -> Result<Vec<TournamentSummary>> {
    let plan = folder.manifest.plan.tournament.as_ref();
    let refuse = |file: &str, cause: String| {
        Err(Error::Input(format!("{}: {cause}", folder.path.join(file).display())))
    };
    let (mut readers, mut played) = (BTreeMap::new(), Vec::new());
    let mut test = plan.and_then(Sequential::of);
    let has_learners = folder.manifest.plan.has_learners();
    for row in folder.games()? {
        let row = row?;
        samples.add_game(&row);
        if let Some(test) = &mut test {
            test.add(&row);
        }
        if row.half_points().is_none() {
            *without_result.entry((row.game, row.termination)).or_default() += 1;
            continue;
        }
        let players = [player_list.enter(&row.first), player_list.enter(&row.second)];
        if plan.is_some_and(|plan| players[0].max(players[1]) as usize >= plan.players.len()) {
            let (id, name) = (row.game_id, player_list.shown(players[0].max(players[1])));
            return refuse(GameRow::FILE, format!("game {id}: run.toml enters no player `{name}`"));
        }
        // Only a schedule of our own pairs its games.
        let paired = plan.is_some_and(|plan| plan.swap_colours);
        let new = || TournamentReader::new(row.game, paired);
        let reader = readers.entry(row.game).or_insert_with(new);
        reader.add(&row, players);
        if has_learners && !row.is_disputed() {
            reader.tournament.iteration_scores.add(&row, players);
        }
        played.push(PlayedGame {
            game_id: row.game_id,
            game: row.game,
            iteration: row.iteration as u32,
            players,
            grading: GradingInfo::of(&row),
        });
    }
    played.sort_unstable_by_key(|game| game.game_id);
    if let Some(twins) = played.windows(2).find(|twins| twins[0].game_id == twins[1].game_id) {
        return refuse(GameRow::FILE, format!("game {} has two rows", twins[0].game_id));
    }

    samples.limit_turns();
    let mut current: Option<&PlayedGame> = None;
    for row in folder.turns()? {
        let row = row?;
        samples.add_turn(&row);
        current = current.filter(|game| game.game_id == row.game_id).or_else(|| {
            Some(&played[played.binary_search_by_key(&row.game_id, |game| game.game_id).ok()?])
        });
        let Some(&PlayedGame { game_id, game, iteration, players, grading }) = current else {
            continue;
        };
        let Some(player) = players.into_iter().find(|&id| player_list.name(id) == row.player)
        else {
            let name = row.player.escape_debug();
            return refuse(TurnRow::FILE, format!("`{name}` did not play in game {game_id}"));
        };
        // Simulated cores take their time on one real thread.
        let is_simulated =
            || folder.manifest.plan.settings(&row.player, game).is_some_and(|it| it.is_simulated());
        let row = if row.threads > Some(1) && is_simulated() {
            TurnRow { threads: Some(1), ..row }
        } else {
            row
        };
        readers.entry(game).and_modify(|reader| {
            let standing = reader.standing(player, players);
            standing.add_turn(&row);
            if let Some(ms) = row.wall_ms.filter(|_| !folder.manifest.plan.sweeps.is_empty()) {
                let [sum, turns] = standing.time_by_iteration.entry(iteration).or_default();
                (*sum, *turns) = (*sum + ms, *turns + 1.0);
            }
            standing.grades.add(&row, grading);
            reader.tournament.value_curves.add(&row, player, players);
            reader.tournament.human_games.add_turn(&row, player);
            reader.tournament.turns[1] += 1;
        });
    }
    drop(played);

    let anchor = plan.and_then(|plan| plan.anchor.as_deref());
    let anchor = player_list.ids().find(|&id| Some(player_list.name(id)) == anchor);
    let mut tournaments: Vec<_> =
        readers.into_values().map(|reader| reader.finish(player_list, anchor)).collect();
    if let [tournament] = &mut tournaments[..] {
        tournament.test = test;
    }
    if !folder.manifest.finished {
        tournaments.iter_mut().for_each(rank_provisionally);
    }
    tournaments
        .sort_by_key(|it| plan.and_then(|plan| plan.games.iter().position(|&g| g == it.game)));
    Ok(tournaments)
}

impl TournamentReader {
    fn new(game: GameId, paired: bool) -> Self {
        let tournament = TournamentSummary {
            game,
            games: 0,
            standings: Vec::new(),
            pairings: Vec::new(),
            iterations: BTreeMap::new(),
            total: BTreeMap::new(),
            paired,
            advantage: None,
            scale: Scale::Common,
            ratings: Ratings::default(),
            anchor: None,
            test: None,
            disputed_self_play: BTreeMap::new(),
            unpaired: 0,
            forfeits: BTreeMap::new(),
            unplayable: None,
            turns: [0; 2],
            value_curves: ValueCurves::default(),
            iteration_scores: IterationScores::default(),
            human_games: HumanGames::default(),
        };
        Self {
            tournament,
            standings: Default::default(),
            pairings: BTreeMap::new(),
            evidence: Evidence::new(paired),
        }
    }

    fn standing(&mut self, id: PlayerId, [first, second]: [PlayerId; 2]) -> &mut Standing {
        let new = || Standing { id, ..Standing::default() };
        self.standings[usize::from(first == second)].entry(id).or_insert_with(new)
    }

    fn add(&mut self, row: &GameRow, players: [PlayerId; 2]) {
        let tournament = &mut self.tournament;
        tournament.games += 1;
        tournament.human_games.add_game(row, players);
        tournament.turns[0] += u64::from(row.turns);
        tournament.total.entry(players).or_default().add(row);
        if tournament.paired {
            tournament
                .iterations
                .entry(row.iteration)
                .or_default()
                .entry(players)
                .or_default()
                .add(row);
            if tournament.iterations.len() > SHOWN_ITERATIONS {
                tournament.iterations.pop_last();
            }
        }
        if GameEnd::of(row) == GameEnd::Forfeit {
            let loser = players[usize::from(row.result.half_points()[1] == 0)];
            *tournament.forfeits.entry(loser).or_default().entry(row.termination).or_default() += 1;
        }
        for (side, player) in players.into_iter().enumerate() {
            self.standing(player, players).add_game(row, side);
        }
        if players.iter().any(|&player| self.standing(player, players).played() <= STYLE_GAMES) {
            self.add_styles(row, players);
        }
        if let Some(played) = Played::of(row, players) {
            self.evidence.add(played);
            self.add_to_pairing(row, players);
        } else if row.is_disputed() {
            *self.tournament.disputed_self_play.entry(players[0]).or_default() += 1;
        }
    }

    fn add_styles(&mut self, row: &GameRow, players: [PlayerId; 2]) {
        match style_samples(row) {
            Ok(samples) => {
                for (player, sample) in players.into_iter().zip(samples) {
                    self.standing(player, players).add_style(sample);
                }
            }
            Err(cause) => {
                let first = || (0, format!("game {}: {cause}", row.game_id));
                self.tournament.unplayable.get_or_insert_with(first).0 += 1;
            }
        }
    }

    fn add_to_pairing(&mut self, row: &GameRow, [first, second]: [PlayerId; 2]) {
        let players = [first.min(second), first.max(second)];
        let outcomes = Outcomes::games([0; 3]);
        let new = Pairing { players, results: [0; 3], disputed: 0, outcomes };
        let pairing = self.pairings.entry(players).or_insert(new);
        if row.is_disputed() {
            pairing.disputed += 1;
        } else {
            pairing.results[row.result.half_points()[usize::from(first > second)]] += 1;
        }
    }

    fn finish(self, players: &PlayerList, anchor: Option<PlayerId>) -> TournamentSummary {
        let Self { mut tournament, standings: [against_others, self_play], evidence, .. } = self;
        tournament.unpaired = evidence.unpaired() as u64;
        let with_outcomes = |pairing: Pairing| {
            let [player, opponent] = pairing.players;
            Pairing { outcomes: evidence.outcomes(player, opponent), ..pairing }
        };
        tournament.pairings = self.pairings.into_values().map(with_outcomes).collect();
        let ratings = evidence.into_ratings(players.ids().count(), anchor);
        let anchor = anchor.filter(|&id| ratings.players[id as usize].value.is_some());
        tournament.anchor = anchor.map(|id| players.shown(id));
        let standings = if against_others.is_empty() { self_play } else { against_others };
        let rate = |it: Standing| Standing { rating: ratings.players[it.id as usize], ..it };
        tournament.standings = standings.into_values().map(rate).collect();
        rank(&mut tournament.standings);
        TournamentSummary {
            advantage: ratings.advantage,
            scale: ratings.scale,
            ratings,
            ..tournament
        }
    }
}
