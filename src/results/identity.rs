//! What a player or a referee is: its keys, its files and the versions of its code, as one value.
//!
//! Rows may stand side by side only if they come from equal identities. `run.toml` has the keys in
//! `[config]`, and every other [`Part`] in `[hashes]` under its [`Part::label`].

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::hashed_file::{HashedFile, HashedFiles, HashedSubmission, hash_large_text, hash_text};
use super::versions::{self, FIRST_VERSION};
use crate::config::{Plan, PlayerConfig, StoredKeys, StoredPlan, opening_files};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::game::{Fingerprints, GameId};
use crate::player::Addition;
use crate::text::read_text;

/// How the label of a [`Part::Module`] starts.
const MODULE: &str = "the module ";

/// Who or what has an identity.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// The experiments themselves, with their openings, positions and tuning.
    Run,
    /// A game's rules, which are a referee engine or a user's code.
    Rules(GameId),
    /// A player in one game.
    Player(String, GameId),
}

impl Owner {
    /// What follows the name of each of the owner's files in `run.toml`.
    pub fn suffix(&self) -> String {
        match self {
            Self::Run => String::new(),
            Self::Rules(game) => format!(" (the referee of {game})"),
            Self::Player(name, game) => format!(" ({name} in {game})"),
        }
    }
}

/// Something besides keys that rows depend on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A kind of built-in behaviour in a game, which has a version.
    Version(GameId, &'static str),
    /// A book or a file of positions. Its text is hashed, so line ends and gzip change nothing.
    Text(String),
    /// A file of an engine, a referee or a parameter, by its name in the config.
    File(String),
    /// A module that an engine's script imports, by its path from the config's folder.
    Module(String),
    /// All that an entrant has handed in.
    Submission,
    /// A user's rules. They have a fingerprint of their answers, which no build or machine changes.
    Rules(GameId),
    /// A user's evaluation, which has a fingerprint too.
    Evaluation,
    /// A user's search, evaluation or player with no declared version, which has the program's
    /// hash. A fingerprint would miss a change that only rare positions show.
    Program,
    /// The user's search, evaluation or player of this name, with the version that it declares.
    Declared(String),
}

impl Part {
    /// The name in `run.toml` and in messages.
    pub fn label(&self, owner: &Owner) -> String {
        match self {
            Self::Version(game, kind) => format!("built-in {game} {kind}"),
            Self::Text(name) => name.clone(),
            Self::File(name) => format!("{name}{}", owner.suffix()),
            Self::Module(name) => format!("{MODULE}{name}{}", owner.suffix()),
            Self::Submission => format!("the submission{}", owner.suffix()),
            Self::Rules(game) => format!("the code of {game}"),
            Self::Evaluation => format!("the evaluation{}", owner.suffix()),
            Self::Declared(name) => format!("the version of {name}{}", owner.suffix()),
            Self::Program => format!("the program with the code of the player{}", owner.suffix()),
        }
    }
}

/// All that decides what one [`Owner`] does.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    keys: toml::Table,
    /// The hash, the fingerprint or the version of each part.
    parts: BTreeMap<Part, String>,
    /// The files that could change during a run, by their labels. A stored identity has none.
    watched: Vec<(String, Arc<HashedFile>)>,
    /// The submission, which could change during a run too, with its label.
    submission: Option<(String, Arc<HashedSubmission>)>,
}

impl Identity {
    /// Fails if a file is no longer what `run.toml` records. It reads only files that were touched.
    pub fn check(&self) -> Result<()> {
        if let Some((label, _)) = self.submission.as_ref().filter(|(_, files)| files.has_changed())
        {
            return Err(Error::Failure(format!(
                "{label} has changed during the run, and no row was stored since. Put it back, or \
                 replay its games with --amend."
            )));
        }
        let Some((label, file)) = self.watched.iter().find(|(_, file)| file.has_changed()) else {
            return Ok(());
        };
        let change = if file.path.exists() { "has changed" } else { "has gone" };
        Err(Error::Failure(format!(
            "`{label}` {change} during the run, and no row was stored since. Put it back, or replay \
             its games with --amend or --fresh. If the engine writes that file, take it out of `files`."
        )))
    }

    /// Each part that differs in `newer`, with its old and its new value.
    fn changes<'a>(
        &'a self,
        newer: &'a Self,
    ) -> impl Iterator<Item = (&'a Part, [Option<&'a String>; 2])> {
        let added = newer.parts.keys().filter(|part| !self.parts.contains_key(part));
        let parts = self.parts.keys().chain(added);
        let values = parts.map(|part| (part, [self.parts.get(part), newer.parts.get(part)]));
        // Which kinds of behaviour count depends on the experiments, and not on the owner alone.
        values.filter(|(part, [old, new])| match part {
            Part::Version(..) => old.is_some() && new.is_some() && old != new,
            // Release 0.1.0 stored no modules, no submissions, and no program for an evaluation.
            Part::Module(_) | Part::Submission | Part::Program => {
                old.is_some() && new.is_some() && old != new
            }
            _ => old != new,
        })
    }

    fn add_engine(&mut self, engine: &Engine, owner: &Owner, files: &mut HashedFiles) {
        for (name, path) in engine.files() {
            let file = files.get(&path);
            if engine.may_write(&path) {
                self.parts.insert(Part::File(name), file.hash.clone());
            } else {
                self.add_watched_file(Part::File(name), file, owner);
            }
        }
        for (name, path) in engine.modules() {
            self.add_watched_file(Part::Module(name), files.get(&path), owner);
        }
    }

    fn add_submission(&mut self, engine: &Engine, owner: &Owner) -> Result<()> {
        let Some(path) = engine.submission_path() else { return Ok(()) };
        let label = Part::Submission.label(owner);
        let submission = HashedSubmission::read(&path, engine.main.as_deref())
            .map_err(|cause| Error::Input(format!("{label} cannot be used: {cause}")))?;
        self.parts.insert(Part::Submission, submission.hash.clone());
        self.submission = Some((label, submission.into()));
        Ok(())
    }

    /// Whether this identity was stored before submissions were hashed whole, and agrees with that
    /// of the submission `newer` as far as it goes. The keys that an upgrade may need can differ.
    fn is_earlier_form_of(&self, newer: &Self) -> bool {
        let [old_keys, new_keys] = [self, newer].map(|identity| {
            let mut keys = identity.keys.clone();
            keys.retain(|key, _| !["submission", "sandbox", "files"].contains(&key));
            keys
        });
        !self.parts.contains_key(&Part::Submission)
            && old_keys == new_keys
            && self.changes(newer).all(|(_, [old, _])| old.is_none())
    }

    fn add_watched_file(&mut self, part: Part, file: Arc<HashedFile>, owner: &Owner) {
        self.parts.insert(part.clone(), file.hash.clone());
        self.watched.push((part.label(owner), file));
    }

    /// Adds the version that `addition` declares, or else the program's hash if it is a user's code.
    /// `detail` is whatever the player's keys leave out.
    fn add_code(&mut self, addition: &Addition, detail: &str, files: &mut HashedFiles) {
        if let Some(version) = addition.version {
            self.parts.insert(Part::Declared(addition.name.into()), format!("{version}{detail}"));
        } else if !addition.is_built_in {
            let program = std::env::current_exe().unwrap_or_default();
            self.parts.insert(Part::Program, files.get(&program).hash.clone());
        }
    }
}

/// The identity of everything in a run.
#[derive(Debug, Clone, Default)]
pub struct Identities(BTreeMap<Owner, Identity>);

impl Identities {
    /// The identities that a run of `plan` by this program would have now. `stored` is that plan
    /// as `run.toml` keeps it.
    pub(super) fn current(plan: &Plan, stored: &StoredPlan) -> Result<Self> {
        let mut identities = Self::outline(stored);
        let mut texts = HashMap::new();
        for path in BTreeSet::from_iter(plan.files()) {
            let hash_of = |file: &PathBuf| match plan.reads_in_part(path) {
                true => hash_large_text(file),
                false => Ok(hash_text(&read_text(file)?)),
            };
            let hashes: String = opening_files(path)?.iter().map(hash_of).collect::<Result<_>>()?;
            let hash = if path.is_dir() { hash_text(&hashes) } else { hashes };
            texts.insert(plan.name_of(path), hash);
        }
        for (part, value) in identities.0.values_mut().flat_map(|identity| &mut identity.parts) {
            match part {
                Part::Version(game, kind) => *value = versions::current(*game, kind),
                Part::Text(name) => *value = texts.get(name).cloned().unwrap_or_default(),
                _ => {}
            }
        }
        let mut files = HashedFiles::default();
        for (game, referee) in plan.referees() {
            let owner = Owner::Rules(game);
            identities.0.entry(owner.clone()).or_default().add_engine(
                &referee.engine,
                &owner,
                &mut files,
            );
        }
        identities.add_players(plan, &mut files)?;
        Ok(identities)
    }

    /// Adds the players' files, and what stands for a user's code.
    fn add_players(&mut self, plan: &Plan, files: &mut HashedFiles) -> Result<()> {
        let text = |fingerprint: u64| format!("fingerprint:{fingerprint:016x}");
        let mut by_game = HashMap::new();
        let mut evaluations = HashMap::new();
        for player in &plan.players {
            for (&game, config) in &player.settings {
                let owner = Owner::Player(player.name.clone(), game);
                let identity = self.0.entry(owner.clone()).or_default();
                if let Some(settings) = config.engine() {
                    identity.add_engine(&settings.engine, &owner, files);
                    identity.add_submission(&settings.engine, &owner)?;
                }
                let additions = config.settings().map_or(&[][..], |settings| &settings.additions);
                for addition in additions {
                    identity.add_code(addition, "", files);
                    for path in addition.params.files() {
                        let part = Part::File(plan.name_of(path));
                        identity.add_watched_file(part, files.get(path), &owner);
                    }
                }
                for addition in timed_additions(plan, &player.name, config) {
                    let defaults = toml::Value::from(addition.params.written(&plan.base));
                    identity.add_code(&addition, &format!(" {defaults}"), files);
                }
                let Some(rules) = game.known_rules() else { continue };
                // A whole player may use its game's evaluation, which its version does not cover.
                let has_version = additions.iter().any(|addition| addition.version.is_some());
                let settings = if has_version { config.settings() } else { config.search() };
                let style = settings.map(|settings| &settings.style);
                let own_style =
                    style.filter(|style| style.has_own_evaluation() || !game.is_built_in());
                if own_style.is_none() && game.is_built_in() {
                    continue;
                }
                let fingerprints = by_game.entry(game).or_insert_with(|| Fingerprints::new(rules));
                if let Some(style) = own_style {
                    let params = additions.iter().find(|addition| addition.name == style.name());
                    let params =
                        params.map(|addition| addition.params.written(&plan.base).to_string());
                    let known = evaluations.entry((game, style.name(), style.weights(), params));
                    let fingerprint = known.or_insert_with(|| fingerprints.of_evaluation(style));
                    identity.parts.insert(Part::Evaluation, text(*fingerprint));
                }
            }
        }
        for (game, fingerprints) in by_game.into_iter().filter(|(game, _)| !game.is_built_in()) {
            let rules = self.0.entry(Owner::Rules(game)).or_default();
            rules.parts.insert(Part::Rules(game), text(fingerprints.of_rules()));
        }
        Ok(())
    }

    /// The identities that a `run.toml` with this `plan` and these `hashes` records.
    pub(super) fn stored(plan: &StoredPlan, mut hashes: BTreeMap<String, String>) -> Self {
        versions::upgrade(&mut hashes);
        let mut identities = Self::outline(plan);
        let mut unclaimed = hashes.clone();
        for (owner, identity) in &mut identities.0 {
            let own_code = match *owner {
                Owner::Run => vec![],
                Owner::Rules(game) => vec![Part::Rules(game)],
                Owner::Player(..) => {
                    let own = ["style", "search"].map(|key| identity.keys.get(key)?.as_str());
                    let timed = plan.scaling.iter().flat_map(|scaling| &scaling.searches);
                    let names = own.into_iter().flatten().chain(timed.map(|search| search.name()));
                    let versions = names.map(|name| Part::Declared(name.into()));
                    versions.chain([Part::Evaluation, Part::Program, Part::Submission]).collect()
                }
            };
            for part in identity.parts.keys().cloned().chain(own_code).collect::<Vec<_>>() {
                let label = part.label(owner);
                if let Some(value) = hashes.get(&label) {
                    identity.parts.insert(part, value.clone());
                    unclaimed.remove(&label);
                }
            }
        }
        let owners: HashMap<String, Owner> =
            identities.0.keys().map(|owner| (owner.suffix(), owner.clone())).collect();
        for (label, hash) in unclaimed {
            // A file's name and a player's may both hold brackets.
            let mut splits = label.match_indices(" (").map(|(at, _)| label.split_at(at));
            let (owner, part) = match splits.find(|(_, suffix)| owners.contains_key(*suffix)) {
                Some((name, suffix)) => match name.strip_prefix(MODULE) {
                    Some(name) => (owners[suffix].clone(), Part::Module(name.into())),
                    None => (owners[suffix].clone(), Part::File(name.into())),
                },
                None => (Owner::Run, Part::Text(label.clone())),
            };
            identities.0.entry(owner).or_default().parts.insert(part, hash);
        }
        identities
    }

    /// Every owner in `plan`, with its keys and the parts that follow from them. Those have no
    /// hashes yet, and are at their first version.
    fn outline(plan: &StoredPlan) -> Self {
        let identity = |keys, texts: Vec<String>, kinds: Vec<(GameId, &'static str)>| {
            let texts = texts.into_iter().map(|name| (Part::Text(name), String::new()));
            let versions = kinds
                .into_iter()
                .map(|(game, kind)| (Part::Version(game, kind), FIRST_VERSION.into()));
            Identity { keys, parts: texts.chain(versions).collect(), ..Identity::default() }
        };
        let positions = plan.position_files().into_iter().map(|path| plan.name_of(path));
        let run = identity(toml::Table::new(), positions.collect(), versions::kinds_of_run(plan));
        let mut identities = BTreeMap::from([(Owner::Run, run)]);
        for player in &plan.players {
            for (&game, keys @ StoredKeys(table)) in &player.settings {
                let book = keys.text("book").map(String::from).into_iter().collect();
                let kinds = versions::kinds_of_player(plan, &player.name, game, keys);
                let kinds = kinds.into_iter().map(|kind| (game, kind)).collect();
                identities.insert(
                    Owner::Player(player.name.clone(), game),
                    identity(table.clone(), book, kinds),
                );
                identities.entry(Owner::Rules(game)).or_default();
            }
        }
        Self(identities)
    }

    /// The identity of the player called `name` in `game`, whose check covers the referee too.
    pub fn of_player(&self, name: &str, game: GameId) -> Arc<Identity> {
        let player = self.0.get(&Owner::Player(name.into(), game)).cloned();
        let mut identity = player.unwrap_or_default();
        if let Some(rules) = self.0.get(&Owner::Rules(game)) {
            identity.watched.extend(rules.watched.iter().cloned());
        }
        Arc::new(identity)
    }

    /// Every part of every owner, with its hash, fingerprint or version.
    pub fn parts(&self) -> impl Iterator<Item = (&Owner, &Part, &String)> {
        self.0.iter().flat_map(|(owner, identity)| {
            identity.parts.iter().map(move |(part, value)| (owner, part, value))
        })
    }

    /// Adds the modules and programs that only the `current` identities have, so that later edits
    /// are noticed.
    pub fn adopt_code(&mut self, current: &Self) {
        for (owner, part, hash) in current.parts() {
            if let (Part::Module(_) | Part::Program, Some(identity)) = (part, self.0.get_mut(owner))
            {
                identity.parts.entry(part.clone()).or_insert_with(|| hash.clone());
            }
        }
    }

    /// Migrates these stored identities and their `plan`, of a run that `began` before submissions
    /// were hashed whole. One with unhashed files that are newer than the run may have changed. It
    /// counts as changed if the run `is_amended`, and otherwise its name is returned.
    pub fn adopt_submissions(
        &mut self,
        plan: &mut StoredPlan,
        current: &Self,
        began: SystemTime,
        is_amended: bool,
    ) -> BTreeSet<String> {
        let mut doubtful = BTreeSet::new();
        for player in &mut plan.players {
            for (&game, keys) in &mut player.settings {
                let owner = Owner::Player(player.name.clone(), game);
                if let Some((old, new)) = self.0.get_mut(&owner).zip(current.0.get(&owner))
                    && let Some((_, submission)) = &new.submission
                    && old.is_earlier_form_of(new)
                {
                    let is_hashed =
                        |label: &String| old.parts.keys().any(|part| part.label(&owner) == *label);
                    let hashed = new.watched.iter().filter(|(label, _)| is_hashed(label));
                    let hashed: Vec<_> = hashed.map(|(_, file)| file.path.as_path()).collect();
                    let is_untouched = submission.is_older_than(began, &hashed);
                    *old = new.clone();
                    keys.0 = new.keys.clone();
                    if !is_untouched && is_amended {
                        old.parts.insert(Part::Submission, "unknown".into());
                    } else if !is_untouched {
                        old.parts.remove(&Part::Submission);
                        doubtful.insert(player.name.clone());
                    }
                }
            }
        }
        doubtful
    }

    /// The label and the value of every part, but for the files that an engine may write as it plays.
    pub fn fixed_parts(&self) -> BTreeMap<String, String> {
        let is_fixed = |&(owner, part, _): &(&Owner, &Part, &String)| {
            let mut watched = self.0[owner].watched.iter();
            !matches!(part, Part::File(_)) || watched.any(|(label, _)| *label == part.label(owner))
        };
        let fixed = self.parts().filter(is_fixed);
        fixed.map(|(owner, part, value)| (part.label(owner), value.clone())).collect()
    }

    /// Whether `name` takes part in `game` in both runs, with the same keys, files and versions.
    pub fn has_same_player(&self, other: &Self, name: &str, game: GameId) -> bool {
        let owner = Owner::Player(name.into(), game);
        let both = self.0.get(&owner).zip(other.0.get(&owner));
        both.is_some_and(|(old, new)| old.keys == new.keys && old.changes(new).next().is_none())
    }

    /// How the parts that `matter` differ in `newer`, in words: first those that have changed, and
    /// then those that only one of the two has.
    pub(super) fn differences(
        &self,
        newer: &Self,
        matter: impl Fn(&Owner, &Part) -> bool,
    ) -> [Vec<String>; 2] {
        let mut changed = Vec::new();
        let mut one_sided = Vec::new();
        for (owner, identity) in &self.0 {
            // An owner that comes or goes shows in the keys.
            let Some(new_identity) = newer.0.get(owner) else { continue };
            for (part, values) in
                identity.changes(new_identity).filter(|(part, _)| matter(owner, part))
            {
                let label = part.label(owner);
                match (part, values) {
                    (Part::Version(..), [Some(old), Some(new)]) => changed.push(format!(
                        "the behaviour of the {label} has changed ({old} then, {new} now)"
                    )),
                    (Part::Program, [Some(_), Some(_)]) => changed.push(format!(
                        "`{label}` has changed; with `App::version`, a rebuild would keep its games"
                    )),
                    (_, [Some(_), Some(_)]) => changed.push(format!("`{label}` has changed")),
                    (_, [Some(_), None]) => one_sided.push(format!("`{label}` is gone")),
                    (_, [None, _]) => one_sided.push(format!("`{label}` is new")),
                }
            }
        }
        // Players share versions and books.
        [changed, one_sided].map(|mut causes| {
            causes.sort();
            causes.dedup();
            causes
        })
    }
}

/// The added searches that `[scaling]` times the player called `name` with, besides its own.
fn timed_additions(plan: &Plan, name: &String, player: &PlayerConfig) -> Vec<Addition> {
    let Some((scaling, settings)) = plan.scaling.as_ref().zip(player.search()) else {
        return Vec::new();
    };
    if !scaling.players.contains(name) || !scaling.games.contains(&settings.game) {
        return Vec::new();
    }
    let others = scaling.searches.iter().filter(|&&search| search != settings.search_name());
    others.filter_map(|search| search.addition(settings.game)).collect()
}
