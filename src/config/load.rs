//! A whole config: read, checked, and completed from the files that it names.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{self, Path, PathBuf};

use super::engine_game::{EngineGame, declare_all};
use super::entry::{Entry, KnownKeys, Origin, Value};
use super::keys::{ENTRY_KEYS, Kind, Role, key_names};
use super::layers::Layers;
use super::plan::{MAX_SEED, Plan, Player};
use super::player::PlayerConfig;
use super::players::Players;
use super::report::ReportSettings;
use super::scaling::{Positions, Scaling};
use super::stored::StoredPlan;
use super::tournament::{Openings, Tournament};
use super::tuning::Tuning;
use super::values::unquoted;
use super::{document, tournament, tuning};
use crate::engine::rulebook;
use crate::error::Result;
use crate::game::{GameId, default_opening_turns};
use crate::player::Book;
use crate::search::Stop;
use crate::text::read_text_up_to;

/// The largest config, in MiB.
const MAX_CONFIG_MB: u64 = 4;

/// The keys of a config's top table.
const TOP_KEYS: &[&str] =
    &["seed", "game", "defaults", "player", "tournament", "scaling", "tuning", "report"];

/// The books that have been read, so that players share them.
pub type Books = HashMap<(GameId, PathBuf), Book>;

/// A parsed config file, with the games and the players that it declares.
pub struct Declarations {
    config: Entry,
    pub games: Vec<EngineGame>,
    pub players: Players,
}

impl Declarations {
    /// Reads the config file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Origin::file(path, home_of), &read_text_up_to(path, MAX_CONFIG_MB)?)
    }

    fn parse(origin: &Origin, text: &str) -> Result<Self> {
        let config = document::parse(origin, text)?;
        let top = config.table(TOP_KEYS)?;
        let games = declare_all(&top)?;
        let players = Players::read(&config, &top, &games)?;
        Ok(Self { config, games, players })
    }

    /// The folder that the config's paths start from.
    pub fn folder(&self) -> &Path {
        self.config.origin.folder()
    }
}

/// Where `key` belongs, if it is a valid key of some table.
fn home_of(key: &str) -> Option<String> {
    let homes: &[(&[&str], &str)] = &[
        (&["seed"], "above the first table"),
        (&key_names(), "under `[defaults]` or `[[player]]`"),
        (&ENTRY_KEYS, "under `[[player]]`"),
        (&tournament::keys(), "under `[tournament]`"),
        (&["referee", "setup", "list_moves", "show_board"], "under `[[game]]`"),
        (Scaling::KEYS, "under `[scaling]`"),
        (ReportSettings::KEYS, "under `[report]`"),
        (&tuning::OWN_KEYS, "under `[tuning]`"),
    ];
    let homes =
        homes.iter().filter(|(keys, _)| keys.iter().any(|own| own.eq_ignore_ascii_case(key)));
    let places: Vec<&str> = homes.map(|&(_, place)| place).collect();
    (!places.is_empty()).then(|| places.join(", or "))
}

/// The table of each of [`Plan::tournaments`], with its valid keys.
fn tournament_tables<'a>(
    top: &'a KnownKeys<'_>,
) -> impl Iterator<Item = (&'a Entry, Vec<&'static str>)> {
    let tables = [("tournament", tournament::keys()), ("tuning", tuning::keys())];
    tables.into_iter().filter_map(|(name, keys)| Some((top.get(name)?, keys)))
}

impl Plan {
    /// Reads and checks a config file, and then the files that it names.
    pub fn load(path: &Path) -> Result<Self> {
        Self::of(Declarations::read(path)?)
    }

    /// [`Plan::load`] for the `text` of a config whose paths start from `folder`.
    pub fn from_text(text: &str, folder: &Path) -> Result<Self> {
        Self::of(Declarations::parse(&Origin::new("the config".into(), folder), text)?)
    }

    fn of(Declarations { config, games, mut players }: Declarations) -> Result<Self> {
        let top = config.table(TOP_KEYS)?;
        let usual = default_games(&games);
        let mut plan = Self {
            base: config.origin.folder().into(),
            tournament: top
                .read("tournament", |table| Tournament::read(table, &mut players, &usual))?,
            scaling: top.read("scaling", |table| Scaling::read(table, &mut players, &usual))?,
            report: top.read("report", ReportSettings::read)?,
            tuning: top.read("tuning", |table| Tuning::read(table, &mut players, &usual))?,
            sweeps: players.sweeps.clone(),
            unmatched: players.unmatched.clone(),
            ..Self::unscheduled()
        };
        if let Some(seed) = top.get("seed") {
            plan.seed = seed.integer(0..=MAX_SEED)?;
        }
        for names in players.names_by_entry() {
            plan.add_players(&players, names)?;
        }
        plan.add_engine_games(games, &top)?;
        if !plan.has_experiments() {
            let cause = "nothing to run: add a `[tournament]`, `[scaling]` or `[tuning]` table";
            return Err(config.error(cause));
        }
        plan.load_files(&config, &players)?;

        if let Some((tournament, table)) = plan.tournament.as_ref().zip(top.get("tournament")) {
            plan.check_openings(tournament, table)?;
            plan.check_learners(tournament, table)?;
        }
        if let Some((tuning, table)) = plan.tuning.as_ref().zip(top.get("tuning")) {
            plan.check_openings(&tuning.conditions, table)?;
            plan.add_parameters(table)?;
        }
        plan.unset_openings = plan.openings_with_no_length(&top)?;
        Ok(plan)
    }

    fn openings_with_no_length(&self, top: &KnownKeys<'_>) -> Result<Vec<(usize, GameId)>> {
        let mut unset = Vec::new();
        for (index, (tournament, (table, keys))) in
            self.tournaments().zip(tournament_tables(top)).enumerate()
        {
            let table = table.table(&keys)?;
            for (&game, openings) in &tournament.openings {
                if matches!(openings, Openings::Random(1..))
                    && table.for_game("opening_turns", game)?.is_none()
                {
                    unset.push((index, game));
                }
            }
        }
        Ok(unset)
    }

    /// Gives a length to the random openings that have no `opening_turns`: the one in the `earlier`
    /// run that is carried on, or else the game's default, for which its referee is asked.
    pub fn choose_opening_turns(
        &mut self,
        earlier: Option<&StoredPlan>,
        stop: &Stop,
    ) -> Result<()> {
        for (index, game) in mem::take(&mut self.unset_openings) {
            let earlier =
                earlier.and_then(|plan| plan.tournaments().nth(index)?.openings.get(&game));
            let turns = match earlier {
                Some(&Openings::Random(turns)) => turns,
                _ => {
                    let referee = self.referee(game);
                    default_opening_turns(&*rulebook(game, referee.as_ref(), stop, "openings"))?
                }
            };
            if let Some(tournament) = self.tournaments_mut().nth(index) {
                tournament.openings.insert(game, Openings::Random(turns));
            }
        }
        Ok(())
    }

    /// Adds those players of one `[[player]]`, its `names`, who take part in an experiment.
    fn add_players(&mut self, declared: &Players, names: Vec<String>) -> Result<()> {
        declared.check_own_keys(&names, |name| self.times_with_table(name))?;
        let in_its_games = |name: &String| -> Vec<Layers> {
            let timed_with_table = self.times_with_table(name);
            let games = self.games_of(name).into_iter();
            games.map(|game| declared.layers(name, game, timed_with_table)).collect()
        };
        let played: Vec<Vec<Layers>> = names.iter().map(in_its_games).collect();
        if let Some(first) = played.iter().flatten().next() {
            let roles: Vec<Role> = played.iter().flatten().map(Layers::role).collect();
            first.own[1].check_weights(&roles)?;
            first.own[1].check_param_names(&roles)?;
            // Such a protocol may come from the game, so that the keys would pass in any other.
            let keeps_board =
                |role: &Role| matches!(role.kind, Kind::Engine(protocol) if protocol.keeps_board);
            if roles.iter().all(keeps_board) {
                first.own[1].check_applies(&roles)?;
            }
        }
        for (name, games) in names.into_iter().zip(played) {
            let Some(Layers { overrides: swept, .. }) = games.first() else { continue };
            let roles: Vec<Role> = games.iter().map(Layers::role).collect();
            swept.check_applies(&roles)?;
            swept.check_weights(&roles)?;
            let mut settings = BTreeMap::new();
            for layers in games {
                settings.insert(layers.game, layers.player()?);
            }
            self.players.push(Player { name, settings });
        }
        Ok(())
    }

    /// Keeps those of `games` that are played.
    fn add_engine_games(&mut self, games: Vec<EngineGame>, top: &KnownKeys<'_>) -> Result<()> {
        let played = self.players.iter().flat_map(|player| player.settings.keys().copied());
        for game in played.collect::<BTreeSet<_>>() {
            let Some(declared) = games.iter().find(|declared| declared.name == game.name()) else {
                continue;
            };
            self.engine_games.push(declared.clone());
            if !declared.may_list_moves() && declared.rules.is_none() {
                self.draw_nothing_at_random(game, top)?;
            }
        }
        Ok(())
    }

    /// In a `game` that cannot list its legal turns, games begin at the start unless a file has
    /// openings, and whatever else would need a random turn is refused.
    fn draw_nothing_at_random(&mut self, game: GameId, top: &KnownKeys<'_>) -> Result<()> {
        let refuse = |entry: &Entry, what: &str| {
            Err(entry.error(format!("{what}, unless {game} has a `referee` with `list_moves`")))
        };
        let is_random =
            |player: &&Player| player.settings.get(&game) == Some(&PlayerConfig::Random);
        if let Some((table, player)) =
            top.get("tournament").zip(self.players.iter().find(is_random))
        {
            return refuse(table, &format!("the random player `{}` cannot play", player.name));
        }
        for (tournament, (table, keys)) in self.tournaments_mut().zip(tournament_tables(top)) {
            if let Some(Openings::Random(turns @ 1..)) = tournament.openings.get_mut(&game) {
                match table.table(&keys)?.for_game("opening_turns", game)? {
                    Some(entry) => return refuse(&entry, "`opening_turns` must be 0"),
                    None => *turns = 0,
                }
            }
        }
        let positions = self.scaling.as_ref().and_then(|scaling| scaling.positions.get(&game));
        match (positions, top.get("scaling")) {
            (Some(Positions::Seeded(_)), Some(table)) => {
                refuse(table, "`positions` must name a file")
            }
            _ => Ok(()),
        }
    }

    /// Reads the books, and refuses a `config` that names a file that is not there.
    fn load_files(&mut self, config: &Entry, declared: &Players) -> Result<()> {
        let has_openings = |folder: &PathBuf| {
            let mut sources = self.tournaments().flat_map(|table| table.openings.values());
            sources.any(|source| matches!(source, Openings::File(path, _) if path == folder))
        };
        for file in self.files().into_iter().filter(|file| !file.is_file()) {
            let entry = entry_naming(config, file).unwrap_or(config);
            if !file.is_dir() {
                return Err(entry.error(format!("there is no file {}", file.display())));
            } else if !has_openings(file) {
                return Err(entry.error(format!("{} is a folder, and not a file", file.display())));
            }
        }
        for (_, referee) in self.referees() {
            if let Some((_, cause)) = referee.engine.unmatched_pattern() {
                return Err(config.table(TOP_KEYS)?.get("game").unwrap_or(config).error(cause));
            }
        }
        let mut books = Books::new();
        for player in &mut self.players {
            for (&game, settings) in &mut player.settings {
                load_player(settings, &declared.layers(&player.name, game, false), &mut books)?;
            }
        }
        Ok(())
    }

    /// Refuses a player that cannot be given the openings of the `tournament` in `table`.
    fn check_openings(&self, tournament: &Tournament, table: &Entry) -> Result<()> {
        for (&game, openings) in &tournament.openings {
            for name in tournament.players.iter().filter(|_| *openings != Openings::Random(0)) {
                if let Some(PlayerConfig::Engine(settings)) = self.settings(name, game)
                    && !settings.engine.protocol.sets_up_positions
                {
                    return Err(table.error(format!(
                        "`{name}` speaks `{}`, which cannot carry an opening; set \
                         `opening_turns = 0` and no `openings`",
                        settings.engine.protocol
                    )));
                }
            }
        }
        Ok(())
    }

    /// Refuses `relearn_every` with no learner or beside a memory, and two learners with one memory
    /// by whichever paths they name it.
    fn check_learners(&self, tournament: &Tournament, table: &Entry) -> Result<()> {
        let relearns = tournament.relearn_every.is_some();
        if relearns && self.learners().next().is_none() {
            return Err(table.error("`relearn_every` applies only to players with a `difficulty`"));
        }
        let mut owners = HashMap::new();
        for (name, learning) in self.learners() {
            let Some(file) = &learning.memory else { continue };
            if relearns {
                return Err(table.error(format!(
                    "`{name}` has a `memory`, but `relearn_every` makes learners forget; drop one \
                     of the two"
                )));
            }
            let place = file.canonicalize().or_else(|_| path::absolute(file));
            let owner = *owners.entry(place.unwrap_or_else(|_| file.clone())).or_insert(name);
            if owner != name {
                return Err(table.error(format!(
                    "`{owner}` and `{name}` have the same `memory`, {}; give each learner its own",
                    file.display()
                )));
            }
        }
        Ok(())
    }
}

/// The games of a table that names none: those that the config declares, or else those that the
/// program has added, or else the built-in ones.
fn default_games(declared: &[EngineGame]) -> Vec<GameId> {
    let own: Vec<GameId> = if declared.is_empty() {
        let is_added = |game: &GameId| !game.is_built_in() && game.known_rules().is_some();
        GameId::all().into_iter().filter(is_added).collect()
    } else {
        declared.iter().filter_map(|game| game.name.parse().ok()).collect()
    };
    if own.is_empty() { GameId::built_in() } else { own }
}

/// Reads the book and makes the added code of the `player` that `layers` describe, or looks for its
/// engine's files.
pub fn load_player(
    player: &mut PlayerConfig,
    layers: &Layers<'_>,
    books: &mut Books,
) -> Result<()> {
    player.make_additions().map_err(|cause| layers.error("params", cause))?;
    if let PlayerConfig::Search(settings) = player
        && let Book::File(file, _) = &settings.book
    {
        let key = (layers.game, file.clone());
        if !books.contains_key(&key) {
            settings.book.load(layers.game).map_err(|cause| layers.error("book", cause))?;
        }
        settings.book = books.entry(key).or_insert_with(|| settings.book.clone()).clone();
    }
    if let PlayerConfig::Engine(settings) = player {
        let engine = &mut settings.engine;
        // A command that is one text is not split at its spaces if all of it is a file's path.
        if let Some(Entry { value: Value::Text(text), .. }) = layers.get("command") {
            let whole = unquoted(text.trim());
            if engine.base.join(&whole).is_file() || engine.folder().join(&whole).is_file() {
                engine.command = vec![whole];
            }
        }
        if let Some((_, cause)) = engine.unmatched_pattern() {
            return Err(layers.error("files", cause));
        }
    }
    Ok(())
}

/// The entry, at or below `entry`, that names `file`.
fn entry_naming<'a>(entry: &'a Entry, file: &Path) -> Option<&'a Entry> {
    match &entry.value {
        Value::List(entries) | Value::Table(entries) => {
            entries.iter().find_map(|entry| entry_naming(entry, file))
        }
        _ => entry.path().is_ok_and(|path| path == file).then_some(entry),
    }
}
