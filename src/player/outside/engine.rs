//! An outside engine as a config describes it, and where its program is.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::games::GameKind;
use crate::named::named_enum;

/// An argument that ends like this is the engine itself, and the program only runs it.
const SCRIPT_EXTENSIONS: [&str; 10] =
    ["py", "sh", "js", "mjs", "jar", "rb", "pl", "lua", "jl", "exe"];

named_enum! {
    /// The language that an engine speaks on its standard input and output.
    pub enum Protocol as "protocol" {
        /// The Universal Game Interface.
        Ugi = "ugi",
        /// The SAU Game Platform's.
        Sau = "sau",
        /// Cloudict's.
        Cloudict = "cloudict",
    }
}

impl Protocol {
    /// Says why this protocol cannot carry `game`, if it cannot.
    pub fn check_game(self, game: GameKind) -> Result<(), String> {
        if self == Self::Ugi || game == GameKind::Connect6 {
            return Ok(());
        }
        Err(format!("the `{self}` protocol is for connect6 only, and cannot carry {game}"))
    }
}

/// How to start an outside engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Engine {
    /// The program and its arguments. It is never empty.
    pub command: Vec<String>,
    /// What it speaks.
    pub protocol: Protocol,
    /// The folder that its paths start from.
    pub base: PathBuf,
    /// Its working folder, from `base`.
    pub dir: PathBuf,
    /// UGI options, by name.
    pub options: Vec<(String, String)>,
    /// How long a turn may take when there is no time limit.
    pub stall: Duration,
}

impl Engine {
    /// The stall limit of an engine that sets none.
    pub const DEFAULT_STALL: Duration = Duration::from_secs(300);

    /// The folder that it runs in.
    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(&self.base).join(&self.dir)
    }

    /// The program's file. A bare name is sought on `PATH` first, as a shell would.
    pub fn program(&self) -> Option<PathBuf> {
        let name = &self.command[0];
        let path = env::var_os("PATH").filter(|_| !name.contains('/')).unwrap_or_default();
        let installed = env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .map(|folder| folder.join(name))
            .find(|file| is_executable(file));
        let local = || [self.base.join(name), self.folder().join(name)].into_iter();
        std::path::absolute(installed.or_else(|| local().find(|file| file.is_file()))?).ok()
    }

    /// The program and the scripts among its arguments, each with its name in the command. Other
    /// files are left out, because the engine may write to them.
    pub fn files(&self) -> Vec<(&str, PathBuf)> {
        let is_script = |file: &Path| {
            let extension = file.extension().and_then(|it| it.to_str()).unwrap_or_default();
            is_executable(file) || file.is_file() && SCRIPT_EXTENSIONS.contains(&extension)
        };
        let arguments = self.command[1..].iter().map(|it| (it.as_str(), self.folder().join(it)));
        let program = self.program().map(|file| (self.command[0].as_str(), file));
        program.into_iter().chain(arguments.filter(|(_, file)| is_script(file))).collect()
    }

    /// What to call it when nobody has named it: its script's or its program's file stem.
    pub fn short_name(&self) -> String {
        let word = self.files().last().map_or(self.command[0].as_str(), |(word, _)| word);
        Path::new(word).file_stem().map_or(word.into(), |stem| stem.to_string_lossy().into())
    }
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}
