//! The `[tournament]` table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::entry::{Entry, KnownKeys, config_table};
use super::players::{MAX_PLAYERS, Players};
use crate::engine::Protocol;
use crate::error::{Error, Result};
use crate::game::{DEFAULT_MAX_TURNS, DEFAULT_OPENING_TURNS, GameId};
use crate::named::named_enum;
use crate::stats::Sprt;

/// The most games at once.
pub const MAX_JOBS: usize = 1024;
/// The most games in a run.
pub const MAX_GAMES: u64 = 100_000_000;
/// The most rounds of a Swiss.
const MAX_ROUNDS: u32 = 1000;
/// The most turns in `max_turns` and `adjudicate`.
const MAX_TURNS: u32 = 1_000_000;
/// The longest random opening of a game whose rules live in engines.
const MAX_ENGINE_OPENING_TURNS: u32 = 100;

config_table! {
    /// The `[tournament]` table.
    pub struct Tournament {
        /// The games, in playing order.
        games: Vec<GameId> = Vec::new(), |entry| entry.distinct(Entry::choice);
        /// The names of those who take part.
        players: Vec<String> = Vec::new();
        /// How often every pairing plays, each time from a new opening.
        iterations: u64 = 3, |entry| entry.integer(1..=MAX_GAMES);
        /// Whether players also play themselves.
        self_play: bool = false, Entry::boolean;
        /// Whether each pairing is also played with colours swapped. If not, the player who is
        /// listed earlier always has the first side, and there are no pairs.
        swap_colours: bool = true, Entry::boolean;
        /// How many games to play at once, unless `--jobs` says otherwise.
        jobs: Option<usize> = None, |entry| entry.integer(1..=MAX_JOBS);
        /// Who plays whom.
        format: Format = Format::RoundRobin, Entry::choice::<Format>;
        /// In a gauntlet, how many of the first players meet all the rest, and not each other.
        #[serde(skip_serializing_if = "is_one")]
        challengers: usize = 1, |entry| entry.integer(1..=MAX_PLAYERS);
        /// The rounds of a Swiss.
        rounds: Option<u32> = None, |entry| entry.integer(1..=MAX_ROUNDS);
        /// Where each game's openings come from: the keys `openings` and `opening_turns`.
        #[serde(flatten, with = "opening_keys")]
        openings: BTreeMap<GameId, Openings> = BTreeMap::new();
        /// The order in which the openings of a file or a folder are taken.
        #[serde(skip_serializing_if = "is_file_order")]
        opening_order: OpeningOrder = OpeningOrder::File, Entry::choice::<OpeningOrder>;
        /// Whether a solved game's openings are only those within a point of a draw with best play.
        fair_openings: bool = false, Entry::boolean;
        /// Whether every turn of a solved game is compared with perfect play.
        grade: bool = false, Entry::boolean;
        /// The iterations after which learners forget what they have learnt.
        relearn_every: Option<u64> = None, |entry| entry.integer(1..=MAX_GAMES);
        /// The player who is rated 0.
        anchor: Option<String> = None;
        /// The test of the first player against the second that ends the run once it is decided.
        sprt: Option<Sprt> = None, sprt;
        /// For each game that sets it, the turns after which it is drawn.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        max_turns: BTreeMap<GameId, u32> = BTreeMap::new();
        /// The players' values that end a game early.
        adjudicate: Option<Adjudicate> = None, adjudicate;
    }
}

named_enum! {
    /// Who plays whom.
    pub enum Format as "format" {
        /// Everyone plays everyone.
        RoundRobin = "round-robin",
        /// The first player plays each of the others.
        Gauntlet = "gauntlet",
        /// In each round, players meet their neighbours in the standings.
        Swiss = "swiss",
        /// The loser of a match is out.
        Knockout = "knockout",
    }
}

impl Format {
    /// Whether the results of each round decide who meets in the next.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Swiss | Self::Knockout)
    }

    /// Why `what` cannot be used with this format, if it has rounds.
    pub fn refusal(self, what: &str, reason: &str) -> Option<String> {
        self.has_rounds()
            .then(|| format!("{what} cannot be used with `format = \"{self}\"`: {reason}"))
    }
}

named_enum! {
    /// The order in which the openings of a file or a folder are taken.
    pub enum OpeningOrder as "opening order" {
        /// As they are written.
        File = "file",
        /// Shuffled by the seed.
        Random = "random",
    }
}

/// The files of the `openings` at `path`: itself, or else the folder's files by name, without the
/// hidden ones.
pub fn opening_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let unreadable = |cause| Error::Input(format!("cannot read {}: {cause}", path.display()));
    let mut files = Vec::new();
    for entry in path.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    if files.is_empty() {
        return Err(Error::Input(format!(
            "the folder {} holds no file of openings",
            path.display()
        )));
    }
    files.sort();
    Ok(files)
}

/// Where a tournament's openings come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Openings {
    /// This many seeded random turns from the start.
    Random(u32),
    /// The positions in a file or in a folder's files; or of its game records, this many first turns.
    File(PathBuf, Option<u32>),
}

/// When the games of one kind end early.
#[derive(Debug, Clone, Default)]
pub struct Adjudication {
    /// The turns after which a game is drawn, if the config says.
    pub max_turns: Option<u32>,
    /// The rules that go by the players' values.
    pub by_value: Adjudicate,
}

config_table! {
    /// The `adjudicate` table.
    pub struct Adjudicate {
        /// A side loses when both players put it at least `value` behind.
        resign: Option<ValueRule> = None, |entry| value_rule(entry, false);
        /// A game is drawn when both players put it within `value` of level.
        draw: Option<ValueRule> = None, |entry| value_rule(entry, true);
    }
}

config_table! {
    /// What both players must say for a game to end.
    pub struct ValueRule {
        /// The bound, in the units of `value` in `turns.csv`.
        value: f64 = 0.0, Entry::number;
        /// How many turns in a row each player must say so.
        turns: u32 = 3, |entry| entry.integer(1..=MAX_TURNS);
        /// The fewest turns that the game must have had since its opening.
        after: u32 = 0, |entry| entry.integer(0..=MAX_TURNS);
    }
}

impl Tournament {
    /// The most pairs that a knockout adds to a level match, before the better seed wins it.
    pub const TIE_BREAKS: u64 = 10;

    /// The first and the second player of each game in one iteration of one kind of game, in
    /// playing order, as indices into [`Tournament::players`]. The format must have no rounds.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        (0..count)
            .flat_map(|first| (0..count).map(move |second| [first, second]))
            .filter(|[first, second]| first != second || self.self_play)
            .filter(|[first, second]| first <= second || self.swap_colours)
            .filter(|&pairing| self.format == Format::RoundRobin || self.is_challenge(pairing))
            .collect()
    }

    fn is_challenge(&self, [first, second]: [usize; 2]) -> bool {
        first.min(second) < self.challengers
            && (first == second || first.max(second) >= self.challengers)
    }

    /// When the games of `game` end early.
    pub fn adjudication(&self, game: GameId) -> Adjudication {
        let by_value = self.adjudicate.clone().unwrap_or_default();
        Adjudication { max_turns: self.max_turns.get(&game).copied(), by_value }
    }

    /// The number of games for each of `iterations`, without those that break ties.
    pub fn games_per_iteration(&self) -> u64 {
        let players = self.players.len() as u64;
        let in_each_game = match self.format {
            Format::RoundRobin | Format::Gauntlet => self.pairings().len() as u64,
            Format::Swiss => 2 * (players / 2) * u64::from(self.rounds.unwrap_or(0)),
            Format::Knockout => 2 * players.saturating_sub(1),
        };
        self.games.len() as u64 * in_each_game
    }

    /// The most openings that one kind of game can need.
    pub fn openings_needed(&self) -> u64 {
        match self.format {
            Format::RoundRobin | Format::Gauntlet => self.iterations,
            Format::Swiss => self.iterations * u64::from(self.rounds.unwrap_or(0)),
            Format::Knockout => (self.iterations + Self::TIE_BREAKS) * u64::from(self.halvings()),
        }
    }

    /// How often the players must be halved to leave one.
    fn halvings(&self) -> u32 {
        self.players.len().next_power_of_two().ilog2()
    }

    /// The format and the keys that set its length, such as `gauntlet, iterations = 3`.
    pub fn outline(&self) -> String {
        let Self { format, iterations, .. } = self;
        match (format, self.rounds) {
            (_, Some(rounds)) => format!("{format}, rounds = {rounds}, iterations = {iterations}"),
            (Format::Knockout, _) => format!("{format}, iterations = {iterations}, and tie-breaks"),
            _ => format!("{format}, iterations = {iterations}"),
        }
    }

    /// Takes on the length of `newer`, if that only adds games after the last one.
    pub fn extend_to(&mut self, newer: &Self) {
        if self.format.has_rounds() {
            self.rounds = self.rounds.max(newer.rounds);
        } else {
            self.iterations = self.iterations.max(newer.iterations);
        }
    }

    /// Why the players of a run cannot be changed, if they cannot.
    pub fn refusal_to_amend(&self) -> Option<String> {
        let reason = "results decide who meets whom, so with other players every round is \
                      another. Start over with --fresh, or choose another --out";
        self.format.refusal("--amend", reason)
    }
}

/// The table's valid keys.
pub fn keys() -> Vec<&'static str> {
    [Tournament::KEYS, &["opening_turns"]].concat()
}

impl Tournament {
    /// Checks the table. If it names no games, it has `default_games`.
    pub(super) fn read(
        entry: &Entry,
        declared: &mut Players,
        default_games: &[GameId],
    ) -> Result<Self> {
        let table = entry.table(&keys())?;
        let mut tournament = Self::from_table(&table)?;
        if tournament.games.is_empty() {
            tournament.games = default_games.into();
        }
        tournament.players = match table.get("players") {
            Some(list) => declared.resolve_all(list)?,
            None => declared.names(),
        };
        for &game in &tournament.games {
            tournament.openings.insert(game, openings(&table, game)?);
            if let Some(most) = table.for_game("max_turns", game)? {
                tournament.max_turns.insert(game, most.integer(1..=MAX_TURNS)?);
            }
        }
        if let Some(entry) = table.get("anchor") {
            let anchor = declared.resolve(entry)?;
            if !tournament.players.contains(&anchor) {
                let cause = format!("the anchor `{anchor}` takes no part in the tournament");
                return Err(entry.error(cause));
            }
            tournament.anchor = Some(anchor);
        }
        tournament.refuse_keys_of_other_formats(&table)?;
        tournament.refuse_unused_keys(&table)?;
        if tournament.format == Format::Swiss && tournament.rounds.is_none() {
            let until_all_have_met = tournament.players.len().next_multiple_of(2).saturating_sub(1);
            tournament.rounds = Some((tournament.halvings() + 2).min(until_all_have_met as u32));
        }
        match tournament.games_per_iteration() * tournament.iterations {
            0 if tournament.format.has_rounds() => {
                Err(entry.error(format!("a {} needs two players", tournament.format)))
            }
            0 => Err(entry.error("a tournament needs two players, or `self_play = true`")),
            1..=MAX_GAMES => Ok(tournament),
            total => {
                let cause = format!("{total} games are more than the limit of {MAX_GAMES}");
                Err(table.get("iterations").unwrap_or(entry).error(cause))
            }
        }
    }

    fn refuse_keys_of_other_formats(&self, table: &KnownKeys<'_>) -> Result<()> {
        if let Some(rounds) = table.get("rounds").filter(|_| self.format != Format::Swiss) {
            return Err(rounds.error("`rounds` applies only to `format = \"swiss\"`"));
        }
        let conflicts = [
            ("sprt", true, "a sequential test is a match of its own; leave `format` out"),
            ("self_play", self.self_play, "a player has one opponent in each round"),
            ("swap_colours", !self.swap_colours, "a match is fair only in pairs of games"),
            ("relearn_every", true, "two players meet for only one match"),
        ];
        for (key, conflicts, reason) in conflicts {
            if let Some(entry) = table.get(key).filter(|_| conflicts)
                && let Some(refusal) = self.format.refusal(&format!("this `{key}`"), reason)
            {
                return Err(entry.error(refusal));
            }
        }
        Ok(())
    }

    /// Refuses a key that means nothing beside the others.
    fn refuse_unused_keys(&self, table: &KnownKeys<'_>) -> Result<()> {
        let is_solved = |game: &GameId| game.solution().is_some();
        for entry in ["fair_openings", "grade"].into_iter().filter_map(|key| table.get(key)) {
            if entry.boolean()? && !self.games.iter().any(is_solved) {
                let solved: Vec<_> =
                    GameId::all().into_iter().filter(is_solved).map(GameId::name).collect();
                return Err(entry.error(format!(
                    "`{}` applies only to {}, which is not among `games`",
                    entry.key,
                    solved.join(" or ")
                )));
            }
        }
        let is_positions_file =
            |openings: &Openings| matches!(openings, Openings::File(path, None) if path.exists());
        if let Some(turns) = table.get("opening_turns")
            && self.openings.values().all(is_positions_file)
        {
            let cause = "`opening_turns` does not apply when `openings` names a file of positions";
            return Err(turns.error(cause));
        }
        if let Some(order) =
            table.get("opening_order").filter(|_| !is_file_order(&self.opening_order))
            && self.openings.values().all(|openings| matches!(openings, Openings::Random(_)))
        {
            return Err(order
                .error("`opening_order` applies only when `openings` names a file or a folder"));
        }
        let players = self.players.len();
        if let Some(challengers) = table.get("challengers") {
            if self.format != Format::Gauntlet {
                return Err(
                    challengers.error("`challengers` applies only to `format = \"gauntlet\"`")
                );
            } else if self.challengers >= players {
                return Err(challengers.must_be("fewer than the players"));
            }
        }
        if let Some(sprt) = table.get("sprt") {
            let games = self.games.len();
            if (players, games) != (2, 1) {
                return Err(sprt.error(format!(
                    "`sprt` tests the first of two players in one game; this tournament has \
                     {players} `players` and {games} `games`"
                )));
            } else if !self.swap_colours {
                let cause = "`sprt` tests pairs of games, so it needs `swap_colours = true`";
                return Err(sprt.error(cause));
            }
        }
        Ok(())
    }
}

fn openings(table: &KnownKeys<'_>, game: GameId) -> Result<Openings> {
    let rules = game.known_rules();
    let turns = table.for_game("opening_turns", game)?;
    let Some(file) = table.for_game("openings", game)? else {
        let most = rules.map_or(MAX_ENGINE_OPENING_TURNS, |rules| rules.max_opening_turns());
        let turns = turns.map(|turns| turns.integer(0..=most)).transpose()?;
        return Ok(Openings::Random(turns.unwrap_or(DEFAULT_OPENING_TURNS)));
    };
    let path = file.path()?;
    let files = opening_files(&path).map_err(|cause| file.error(cause))?;
    let is_by_game = table.get("opening_turns").is_some_and(Entry::is_table);
    // An `opening_turns` for all games is not for a file of positions, but only for one of records.
    let turns = match (turns, rules.and_then(|rules| rules.records())) {
        (Some(turns), Some(records)) if is_by_game || records.are_in(&files[0]) => {
            Some(turns.integer(0..=records.max_turns())?)
        }
        (Some(turns), None) if rules.is_none() && holds_records_for_engines(&files[0]) => {
            Some(turns.integer(0..=DEFAULT_MAX_TURNS)?)
        }
        (Some(turns), None) if is_by_game => {
            let cause = format!("`{}` does not apply when `openings` names a file", turns.key);
            return Err(turns.error(cause));
        }
        _ => None,
    };
    Ok(Openings::File(path, turns))
}

/// Whether a file holds the records of a game whose rules live in engines.
fn holds_records_for_engines(path: &Path) -> bool {
    Protocol::all()
        .iter()
        .filter_map(|protocol| protocol.records)
        .any(|records| records.are_in(path))
}

fn adjudicate(entry: &Entry) -> Result<Adjudicate> {
    let rules = Adjudicate::from_table(&entry.table(Adjudicate::KEYS)?)?;
    match (&rules.resign, &rules.draw) {
        (None, None) => Err(entry.error("`adjudicate` needs `resign` or `draw`")),
        (Some(resign), Some(draw)) if resign.value <= draw.value => {
            Err(entry.error("the `value` of `resign` must be above that of `draw`"))
        }
        _ => Ok(rules),
    }
}

fn value_rule(entry: &Entry, may_be_zero: bool) -> Result<ValueRule> {
    let table = entry.table(ValueRule::KEYS)?;
    let value = table.get("value");
    let value = value.ok_or_else(|| entry.error(format!("`{}` needs a `value`", entry.key)))?;
    let rule = ValueRule::from_table(&table)?;
    if rule.value < 0.0 || rule.value == 0.0 && !may_be_zero {
        return Err(value.must_be(if may_be_zero { "0 or more" } else { "above 0" }));
    }
    Ok(rule)
}

fn sprt(entry: &Entry) -> Result<Sprt> {
    let table = entry.table(&["elo0", "elo1", "alpha", "beta", "model"])?;
    let number = |key, default| Ok(table.read(key, Entry::number)?.unwrap_or(default));
    let default = Sprt::default();
    let sprt = Sprt {
        elo0: number("elo0", default.elo0)?,
        elo1: number("elo1", default.elo1)?,
        alpha: number("alpha", default.alpha)?,
        beta: number("beta", default.beta)?,
        model: table.read("model", Entry::choice)?.unwrap_or(default.model),
    };
    sprt.check().map_err(|cause| entry.error(format!("`sprt`: {cause}")))?;
    Ok(sprt)
}

fn is_file_order(order: &OpeningOrder) -> bool {
    *order == OpeningOrder::File
}

fn is_one(count: &usize) -> bool {
    *count == 1
}

/// [`Tournament::openings`] as its two keys.
mod opening_keys {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{BTreeMap, GameId, Openings, PathBuf};

    #[derive(Default, Serialize, Deserialize)]
    struct Keys {
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        opening_turns: BTreeMap<GameId, u32>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        openings: BTreeMap<GameId, PathBuf>,
    }

    type ByGame = BTreeMap<GameId, Openings>;

    pub fn serialize<S: Serializer>(by_game: &ByGame, to: S) -> Result<S::Ok, S::Error> {
        let mut keys = Keys::default();
        for (&game, openings) in by_game {
            let (file, turns) = match openings {
                Openings::Random(turns) => (None, Some(*turns)),
                Openings::File(path, turns) => (Some(path.clone()), *turns),
            };
            keys.openings.extend(file.map(|file| (game, file)));
            keys.opening_turns.extend(turns.map(|turns| (game, turns)));
        }
        keys.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<ByGame, D::Error> {
        let Keys { opening_turns, openings } = Keys::deserialize(from)?;
        let mut by_game: ByGame =
            opening_turns.iter().map(|(&game, &turns)| (game, Openings::Random(turns))).collect();
        for (game, path) in openings {
            by_game.insert(game, Openings::File(path, opening_turns.get(&game).copied()));
        }
        Ok(by_game)
    }
}
