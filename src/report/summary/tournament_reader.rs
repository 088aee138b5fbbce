//! Sums up `games.csv` and `turns.csv`, keeping only a few bytes for each game.

use std::collections::{BTreeMap, HashSet};

use super::ending::GameEnd;
use super::grades::{GradingInfo, ValueCurves};
use super::human_games::HumanGames;
use super::iteration_scores::IterationScores;
use super::player_list::{PlayerId, PlayerList};
use super::provisional::rank_provisionally;
use super::samples::Samples;
use super::standing::{STYLE_GAMES, Standing, rank, style_samples};
use super::tournament::{Pairing, SequentialTest, TournamentSummary};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::player::Termination;
use crate::results::pairs::{Pairer, fingerprint};
use crate::results::{Folder, GameRow, Row, TurnRow};
use crate::stats::{Outcomes, RatedGame, Ratings, Scale, Sprt};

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
    pairer: Pairer,
    /// The fingerprints of the games that are judged singly.
    seen: HashSet<u128>,
    rated: Vec<RatedGame>,
    sprt: Option<Sprt>,
    tested: BTreeMap<u64, Option<usize>>,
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
    let mut without_pair = HashSet::new();
    let has_learners = folder.manifest.plan.has_learners();
    for row in folder.games()? {
        let row = row?;
        samples.add_game(&row);
        if !row.counts() {
            *without_result.entry((row.game, row.termination)).or_default() += 1;
            without_pair.insert(row.iteration);
            continue;
        }
        let players = [player_list.enter(&row.first), player_list.enter(&row.second)];
        if plan.is_some_and(|plan| players[0].max(players[1]) as usize >= plan.players.len()) {
            let (id, name) = (row.game_id, player_list.shown(players[0].max(players[1])));
            return refuse(GameRow::FILE, format!("game {id}: run.toml enters no player `{name}`"));
        }
        // Only a schedule of our own pairs its games.
        let paired = plan.is_some_and(|plan| plan.swap_colours);
        let new = || TournamentReader::new(row.game, paired, plan.and_then(|plan| plan.sprt));
        let reader = readers.entry(row.game).or_insert_with(new);
        reader.add(&row, players);
        if has_learners {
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
    // A sequential test passes over these iterations, and does not wait for them.
    for reader in readers.values_mut() {
        reader.tested.extend(without_pair.iter().map(|&iteration| (iteration, None)));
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
    if !folder.manifest.finished {
        tournaments.iter_mut().for_each(rank_provisionally);
    }
    tournaments
        .sort_by_key(|it| plan.and_then(|plan| plan.games.iter().position(|&g| g == it.game)));
    Ok(tournaments)
}

impl TournamentReader {
    fn new(game: GameId, paired: bool, sprt: Option<Sprt>) -> Self {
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
            repeated_self_play: 0,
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
            pairer: Pairer::default(),
            seen: HashSet::new(),
            rated: Vec::new(),
            sprt,
            tested: BTreeMap::new(),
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
        if players[0] != players[1] {
            self.add_evidence(row, players);
        } else if !self.seen.insert(fingerprint(row)) {
            self.tournament.repeated_self_play += 1;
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

    fn add_evidence(&mut self, row: &GameRow, [first, second]: [PlayerId; 2]) {
        let (players, paired) = ([first.min(second), first.max(second)], self.tournament.paired);
        let pairing = self.pairings.entry(players).or_insert_with(|| {
            let outcomes = if paired { Outcomes::Pairs([0; 5]) } else { Outcomes::Games([0; 3]) };
            Pairing { players, results: [0; 3], outcomes, duplicates: 0, test: None }
        });
        let here = row.result.half_points();
        let own = here[usize::from(first > second)];
        pairing.results[own] += 1;
        let game = |group: u64, first, second, half_points: usize| RatedGame {
            group: group as u32,
            first,
            second,
            half_points: half_points as u8,
        };

        match &mut pairing.outcomes {
            Outcomes::Games(_) if !self.seen.insert(fingerprint(row)) => pairing.duplicates += 1,
            Outcomes::Games(counts) => {
                counts[own] += 1;
                self.rated.push(game(self.rated.len() as u64, first, second, here[0]));
            }
            Outcomes::Pairs(counts) => {
                let Some(pair) = self.pairer.add(row) else { return };
                let flipped = pair.players[0] != row.second;
                let of_second = if flipped { 4 - pair.half_points } else { pair.half_points };
                let own = if second < first { of_second } else { 4 - of_second };
                if self.sprt.is_some() {
                    self.tested.insert(row.iteration, (!pair.duplicate).then_some(own));
                }
                if pair.duplicate {
                    return pairing.duplicates += 1;
                }
                counts[own] += 1;
                self.rated.push(game(row.iteration, first, second, here[0]));
                self.rated.push(game(row.iteration, second, first, of_second - here[1]));
            }
        }
    }

    fn finish(self, players: &PlayerList, anchor: Option<PlayerId>) -> TournamentSummary {
        let Self { mut tournament, standings: [against_others, self_play], pairer, .. } = self;
        tournament.unpaired = pairer.unpaired() as u64;
        drop((pairer, self.seen));
        let games_each = if tournament.paired { 2 } else { 1 };
        let ratings = Ratings::new(players.ids().count(), self.rated, games_each, anchor);
        let anchor = anchor.filter(|&id| ratings.players[id as usize].value.is_some());
        tournament.anchor = anchor.map(|id| players.shown(id));
        let standings = if against_others.is_empty() { self_play } else { against_others };
        let rate = |it: Standing| Standing { rating: ratings.players[it.id as usize], ..it };
        tournament.standings = standings.into_values().map(rate).collect();
        rank(&mut tournament.standings);
        tournament.pairings = self.pairings.into_values().collect();
        if let (Some(sprt), [pairing]) = (self.sprt, &mut tournament.pairings[..]) {
            pairing.test = Some(SequentialTest::new(sprt, &self.tested));
        }
        TournamentSummary {
            advantage: ratings.advantage,
            scale: ratings.scale,
            ratings,
            ..tournament
        }
    }
}
