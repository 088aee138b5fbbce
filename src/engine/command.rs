//! An outside engine as a config describes it, and where its program is.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::client::ClientSettings;
use super::imports::{files_called, imported_by};
use super::protocol::Protocol;
use crate::game::GameId;
use crate::os::files::{files_matching, folder_of, real_path};
use crate::os::{ResourceLimits, is_executable, portable, program_at};
use crate::player::{Budget, DEFAULT_TIME_MARGIN};

/// An argument that ends like this is the engine itself, and the program only runs it.
const SCRIPT_EXTENSIONS: [&str; 10] =
    ["py", "sh", "js", "mjs", "jar", "rb", "pl", "lua", "jl", "exe"];

/// What stands for a submission's main file in its command.
pub const MAIN: &str = "{main}";

/// Programs that confine an engine themselves, and that cannot start in a sandbox.
const OTHER_SANDBOXES: [&str; 3] = ["bwrap", "docker", "podman"];

/// Logs, and what Python compiles for itself.
const OUTPUT_EXTENSIONS: [&str; 2] = ["log", "pyc"];

/// A short stall limit must not fail a slow start.
const LEAST_START_TIMEOUT: Duration = Duration::from_secs(3);

/// An outside engine as one player in one game, with every default filled in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EngineSettings {
    /// The game.
    pub game: GameId,
    /// How to start the engine.
    pub engine: Engine,
    /// The engine's limits, as far as its protocol carries them.
    pub budget: Budget,
    /// How far the engine may overrun its time before it loses.
    pub time_margin: Duration,
    /// The engine's search threads.
    pub threads: usize,
    /// Whether the engine searches for forced wins, if its protocol can tell it.
    pub threats: bool,
    /// Whether its turns get a `busy` time. Measuring that costs too much to do in games.
    pub measures_busy_time: bool,
    /// The seed of the game that the engine is in.
    pub seed: u64,
}

impl EngineSettings {
    /// `engine` with no other key set.
    pub fn new(game: GameId, engine: Engine) -> Self {
        let depth = engine.protocol.carries("depth").then(|| game.default_depth());
        let budget = Budget { depth, ..Budget::default() };
        let threats = game.has_threat_search();
        Self {
            game,
            engine,
            budget,
            time_margin: DEFAULT_TIME_MARGIN,
            threads: 1,
            threats,
            measures_busy_time: false,
            seed: 0,
        }
    }

    pub(super) fn for_client(&self) -> ClientSettings<'_> {
        ClientSettings {
            options: &self.engine.options,
            setup: &self.engine.setup,
            threads: self.threads,
            threads_option: self.engine.threads_option.as_deref(),
            seed: self.seed,
            has_time_limit: self.budget.movetime.is_some() || self.budget.clock.is_some(),
            depth: self.budget.depth,
            threats: self.threats,
            timeout: self.engine.start_timeout(),
        }
    }
}

/// How to start an outside engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Engine {
    /// The program and its arguments. It is never empty.
    pub command: Vec<String>,
    /// What the engine speaks.
    pub protocol: Protocol,
    /// The folder that the engine's paths start from.
    pub base: PathBuf,
    /// The engine's working folder, from `base`.
    pub dir: PathBuf,
    /// The engine's options, by name.
    pub options: Vec<(String, String)>,
    /// The option that sets the engine's threads, unless it is `Threads`.
    pub threads_option: Option<String>,
    /// The commands that its `[[game]]` sends before each game.
    pub setup: Vec<String>,
    /// Whether each game gets a new process.
    pub restart: bool,
    /// Glob patterns for more of the engine's files.
    pub file_patterns: Vec<String>,
    /// How long the engine may take to start, and over a turn that has no time limit.
    pub stall: Duration,
    /// What the engine and its children may use.
    pub limits: ResourceLimits,
    /// The file, folder or archive that was handed in, from `base`. Each process runs in a copy of
    /// it, and only while it is asked for something.
    pub submission: Option<PathBuf>,
    /// The name of the file to seek in the submission.
    pub main: Option<String>,
    /// Whether the engine is confined, if that differs from [`Engine::is_sandboxed_by_default`].
    pub sandbox: Option<bool>,
}

impl Engine {
    /// The stall limit of an engine that sets none.
    pub const DEFAULT_STALL: Duration = Duration::from_secs(300);

    /// `command` in the current folder, with no other key set.
    pub fn new(command: Vec<String>, protocol: Protocol) -> Self {
        Self {
            command,
            protocol,
            base: PathBuf::new(),
            dir: PathBuf::new(),
            options: Vec::new(),
            threads_option: None,
            setup: Vec::new(),
            restart: false,
            file_patterns: Vec::new(),
            stall: Self::DEFAULT_STALL,
            limits: ResourceLimits::default(),
            submission: None,
            main: None,
            sandbox: None,
        }
    }

    /// Whether the engine is confined if its config does not say.
    pub fn is_sandboxed_by_default(&self) -> bool {
        let program = Path::new(&self.command[0]);
        self.submission.is_some() && !OTHER_SANDBOXES.iter().any(|name| program.ends_with(name))
    }

    /// Whether the engine is confined.
    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.unwrap_or_else(|| self.is_sandboxed_by_default())
    }

    /// Where the engine's submission is, if it has one.
    pub fn submission_path(&self) -> Option<PathBuf> {
        Some(self.base.join(self.submission.as_ref()?))
    }

    /// The folder that holds the engine's submission and its classmates'.
    pub fn class_folder(&self) -> Option<PathBuf> {
        Some(folder_of(&self.submission_path()?).into())
    }

    /// Whether the engine can run in its submission's folder instead of the config's: it has no
    /// `dir`, and no option names its files from there.
    pub(super) fn may_leave_its_dir(&self) -> bool {
        let own = self.submission.as_deref().map(portable).unwrap_or_default();
        self.dir == Path::new(".") && !self.options.iter().any(|(_, value)| value.contains(&own))
    }

    /// How long the engine has to start, to get ready for a game, and to answer a query.
    pub(super) fn start_timeout(&self) -> Duration {
        self.stall.max(LEAST_START_TIMEOUT)
    }

    /// The folder that the engine runs in.
    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(&self.base).join(&self.dir)
    }

    /// The program's file. A bare name is sought on `PATH` first, as a shell would.
    pub fn program(&self) -> Option<PathBuf> {
        let name = &self.command[0];
        let is_bare = Path::new(name).components().count() == 1;
        let installed = is_bare.then(|| which::which_global(name).ok()).flatten();
        let local = || [self.base.join(name), self.folder().join(name)].into_iter();
        std::path::absolute(installed.or_else(|| local().find_map(|file| program_at(&file)))?).ok()
    }

    /// Every file that decides how the engine plays, as far as is known, with its name in the config.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let of_command = self.command_files().into_iter().map(|(name, file)| (name.into(), file));
        of_command.chain(self.listed_files()).collect()
    }

    /// The modules that the command's scripts import, each with its path from the config's folder.
    /// A submission's own scripts are passed over, since it counts as a whole.
    pub fn modules(&self) -> Vec<(String, PathBuf)> {
        let own = self.submission_path().and_then(|path| real_path(&path).ok());
        let is_own = |script: &PathBuf| own.as_ref().is_some_and(|own| script.starts_with(own));
        let mut scripts: Vec<PathBuf> =
            self.command_files().into_iter().map(|(_, file)| file).collect();
        // `python3 -m bot` names a module, and not its file.
        let run_as_module = self.command.windows(2).filter(|words| words[0] == "-m");
        let named = run_as_module.flat_map(|words| files_called(&words[1], "py", &self.folder()));
        let mut modules = BTreeSet::from_iter(named.filter_map(|file| real_path(&file).ok()));
        scripts.extend(modules.iter().cloned());
        let scripts = scripts.iter().filter_map(|script| real_path(script).ok());
        modules.extend(
            scripts.filter(|script| !is_own(script)).flat_map(|script| imported_by(&script)),
        );
        modules.retain(|module| !is_own(module));
        let base = real_path(&Path::new(".").join(&self.base)).unwrap_or_default();
        modules.into_iter().map(|module| (path_from(&base, &module), module)).collect()
    }

    /// The files that the engine's patterns match, each with its name in the config.
    pub(super) fn listed_files(&self) -> Vec<(String, PathBuf)> {
        self.file_patterns.iter().flat_map(|pattern| self.matches(pattern)).collect()
    }

    /// Whether the engine itself may write `file`, one of [`Engine::files`], while it plays.
    pub fn may_write(&self, file: &Path) -> bool {
        // On some file systems every file is executable, also the output that an argument names.
        let is_argument = self.command[1..].iter().any(|word| self.folder().join(word) == file);
        has_extension(file, &OUTPUT_EXTENSIONS)
            || is_argument && is_executable(file) && !holds_code(file)
    }

    /// The first of the engine's patterns that matches no file, and a message that says so.
    /// What one submission lacks must not stop a whole class.
    pub fn unmatched_pattern(&self) -> Option<(&str, String)> {
        let mut patterns = self.file_patterns.iter().filter(|_| self.submission.is_none());
        let pattern = patterns.find(|pattern| self.matches(pattern).is_empty())?;
        let hint = self.base.join(pattern).is_dir().then(|| {
            format!("; for those in that folder, write `{}/**/*`", pattern.trim_end_matches('/'))
        });
        Some((
            pattern,
            format!("`{pattern}` in `files` matches no file{}", hint.unwrap_or_default()),
        ))
    }

    /// Like the program, they are sought from the config's folder and then from the working one.
    fn matches(&self, pattern: &str) -> Vec<(String, PathBuf)> {
        let found = files_matching(&self.base, pattern);
        if found.is_empty() { files_matching(&self.folder(), pattern) } else { found }
    }

    /// The program and the scripts among its arguments, each with its name in the command. Other
    /// files are left out, because the engine may write to them.
    pub(super) fn command_files(&self) -> Vec<(&str, PathBuf)> {
        let is_script =
            |file: &Path| is_executable(file) || file.is_file() && has_script_extension(file);
        let arguments =
            self.command[1..].iter().map(|word| (word.as_str(), self.folder().join(word)));
        let program = self.program().map(|file| (self.command[0].as_str(), file));
        program.into_iter().chain(arguments.filter(|(_, file)| is_script(file))).collect()
    }

    /// What to call the engine when nobody has named it: its script's or its program's file stem.
    pub fn short_name(&self) -> String {
        let word = self.command_files().last().map_or(self.command[0].as_str(), |(word, _)| word);
        Path::new(word).file_stem().map_or(word.into(), |stem| stem.to_string_lossy().into())
    }
}

/// The way from `folder` to `file`, which both start at the root.
fn path_from(folder: &Path, file: &Path) -> String {
    let way = folder.ancestors().enumerate().find_map(|(steps_up, shared)| {
        Some("../".repeat(steps_up) + &portable(file.strip_prefix(shared).ok()?))
    });
    way.unwrap_or_else(|| portable(file))
}

pub(super) fn has_script_extension(file: &Path) -> bool {
    has_extension(file, &SCRIPT_EXTENSIONS)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
}

/// Whether `file` is a script or a program, and not a text with some other extension.
fn holds_code(file: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = File::open(file).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    let is_program = !is_read || start.starts_with(b"#!") || start.contains(&0);
    is_program || file.extension().is_none() || has_script_extension(file)
}
