//! What a confined process may touch, and the temporary folder that is its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use tempfile::TempDir;

use super::platform::Janitor;

/// How much a process may add to its scratch folder. On a full disk others would crash too.
const MAX_GROWTH_MB: u64 = 1024;
const MEASURING_INTERVAL: Duration = Duration::from_secs(1);

/// The system's programs, libraries and settings.
const SYSTEM: &str =
    "/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /proc /sys /snap /nix/store /gnu/store";
/// Where languages keep a user's packages, from the home folder.
const USER_PACKAGES: &str = ".local/lib .local/share/uv .local/share/gem .node_modules .gem R \
                             .m2/repository .julia .rustup .dotnet .nuget/packages";
/// What an installation keeps beside its `bin`. Other things there may be private.
const BESIDE_BIN: &str =
    "lib lib64 libexec include share etc conf ssl jre release pyvenv.cfg conda-meta Cellar opt";
/// The environment variables that list where a language finds its packages.
const SEARCH_PATHS: &str = "PYTHONPATH PYTHONHOME PYTHONUSERBASE CONDA_PREFIX NODE_PATH CLASSPATH \
                            JAVA_HOME LD_LIBRARY_PATH GEM_HOME GEM_PATH PERL5LIB R_LIBS DOTNET_ROOT";

/// The other environment variables that systems, interpreters and numerical libraries read.
const HARMLESS_VARIABLES: &str = "PATH PWD HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* \
    PYTHON* VIRTUAL_ENV PYENV_* CONDA_* ASDF_* MISE_* RBENV_* NVM_* NODE_* JAVA_* JULIA_* R_* LUA_* \
    DOTNET_* RUST* CARGO_HOME CC CXX CPATH LIBRARY_PATH DYLD_* DEVELOPER_DIR SDKROOT NIX_* \
    OMP_* MKL_* OPENBLAS_* CUDA_* ROCR_* HIP_* TF_* PLYBENCH_* SYSTEMROOT SYSTEMDRIVE WINDIR \
    COMSPEC PATHEXT USERNAME USERPROFILE APPDATA LOCALAPPDATA PROGRAM* PROCESSOR_* NUMBER_OF_PROCESSORS";
/// Words that give away a secret among those, as in `NODE_AUTH_TOKEN`.
const SECRET_WORDS: [&str; 5] = ["TOKEN", "SECRET", "KEY", "PASS", "AUTH"];

/// The environment variables that a confined process does not get. One that prints its environment
/// would otherwise put the user's tokens in a page that is sent to its author.
pub fn private_variables() -> impl Iterator<Item = OsString> {
    env::vars_os().map(|(name, _)| name).filter(|name| {
        let name = name.to_string_lossy().to_uppercase();
        let mut known =
            SEARCH_PATHS.split_whitespace().chain(HARMLESS_VARIABLES.split_whitespace());
        let is_known = known.any(|known| match known.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == known,
        });
        !is_known || SECRET_WORDS.iter().any(|word| name.contains(word))
    })
}

/// The files that a process and its descendants may use. They have no network, and may signal only
/// each other.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Confinement {
    /// Files and folders to read and run.
    pub readable: Vec<PathBuf>,
    /// Folders whose names may be listed, even those of what is hidden in them.
    pub listable: Vec<PathBuf>,
    /// The one folder to write in.
    pub writable: PathBuf,
    /// Folders that stay closed although they lie in a readable one.
    pub hidden: Vec<PathBuf>,
}

impl Confinement {
    /// Allows the system, the programs on `PATH` and their packages, and `scratch`.
    pub fn new(scratch: &Scratch, mut hidden: Vec<PathBuf>) -> Self {
        let listed_in = |variable: &str| -> Vec<PathBuf> {
            let list = env::var_os(variable).unwrap_or_default();
            env::split_paths(&list).filter(|path| path.is_absolute()).collect()
        };
        let listable: Vec<PathBuf> = SEARCH_PATHS.split_whitespace().flat_map(listed_in).collect();
        let mut readable = listable.clone();
        readable.extend(SYSTEM.split_whitespace().map(PathBuf::from));
        if let Some(home) = env::home_dir() {
            readable.extend(USER_PACKAGES.split_whitespace().map(|folder| home.join(folder)));
        }
        // A script may hand over to `plybench engine`.
        readable.extend(env::current_exe());
        // The scratch folders of other processes are there.
        hidden.push(env::temp_dir());
        let mut confinement = Self { readable, listable, writable: scratch.path().into(), hidden };
        // The home folder holds far more than programs.
        let home = env::home_dir().unwrap_or_default();
        for folder in listed_in("PATH").into_iter().filter(|folder| !home.starts_with(folder)) {
            confinement.allow_installation(&folder);
            confinement.readable.push(folder);
        }
        confinement
    }

    /// Allows `program`, and the installations that it and any link's target belong to.
    pub fn allow_program(&mut self, program: &Path) {
        self.readable.push(program.into());
        for file in [Ok(program.into()), program.canonicalize()].iter().flatten() {
            self.allow_installation(file.parent().unwrap_or(file));
        }
    }

    /// Allows what the programs in `folder` need, if that is the `bin` of an installation.
    fn allow_installation(&mut self, folder: &Path) {
        let Some(prefix) = folder.parent() else { return };
        let is_personal = prefix.ends_with(".local") || env::home_dir().as_deref() == Some(prefix);
        if is_personal {
            self.readable.push(prefix.join("lib"));
        } else if folder.ends_with("shims") {
            // A version manager, such as pyenv, keeps every version beside its shims.
            self.readable.push(prefix.into());
        } else if folder.ends_with("bin") && !self.readable.contains(&prefix.join("lib")) {
            self.readable.push(folder.into());
            self.readable.extend(BESIDE_BIN.split_whitespace().map(|name| prefix.join(name)));
            // A virtual environment of Python names the `bin` that it was made from.
            let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
            if let Some(base) = settings.lines().find_map(|line| line.strip_prefix("home = ")) {
                self.allow_installation(Path::new(base));
            }
        }
    }

    /// Makes a home folder that the process may write in, with links to what it may read in the
    /// user's. Libraries fail on settings that they find there but cannot open.
    #[cfg(target_os = "linux")]
    pub(super) fn make_home(&self) -> io::Result<PathBuf> {
        use std::path::Component;

        let own = self.writable.join("home");
        fs::create_dir(&own)?;
        let Some(home) = env::home_dir() else { return Ok(own) };
        let mut readable = Vec::from_iter(self.readable.iter().filter(|path| path.exists()));
        // A folder then comes before its contents, which its link makes exist.
        readable.sort();
        for path in readable {
            let Ok(inner) = path.strip_prefix(&home) else { continue };
            let place = own.join(inner);
            if !place.exists() && inner.components().all(|part| part != Component::ParentDir) {
                fs::create_dir_all(super::files::folder_of(&place))?;
                super::files::make_link(path, &place)?;
            }
        }
        Ok(own)
    }

    /// The paths that cover `allowed` and nothing that is hidden. A right extends to all that lies
    /// below its folder, so a folder with something hidden gives way to its other entries.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) fn without_hidden(&self, allowed: &[PathBuf]) -> Vec<PathBuf> {
        let hidden: Vec<PathBuf> = self.hidden.iter().filter_map(|path| resolved(path)).collect();
        let mut waiting: Vec<PathBuf> = allowed.iter().flat_map(fs::canonicalize).collect();
        let mut kept = Vec::new();
        while let Some(path) = waiting.pop() {
            if !hidden.iter().any(|folder| folder.starts_with(&path)) {
                kept.push(path);
            } else if !hidden.contains(&path) {
                let entries = fs::read_dir(path).into_iter().flatten().flatten();
                waiting.extend(entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()));
            }
        }
        kept
    }
}

/// `path` from the root and without links. Its end need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

/// A temporary folder, which is removed when this is dropped. On Unix it is removed even if
/// plybench is killed.
pub struct Scratch {
    // The folder comes first, so that the janitor has only what its removal leaves.
    _folder: TempDir,
    _janitor: Janitor,
    path: PathBuf,
    /// When the folder was last measured.
    measured: Option<Instant>,
    /// The bytes that the folder held when its process started.
    first_size: u64,
}

impl Scratch {
    /// The inner folder below which a copy repeats its original's path.
    pub const COPY: &str = "copy";

    /// Makes an empty folder.
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("plybench-").tempdir()?;
        let path = super::files::real_path(folder.path())?;
        Ok(Self {
            _janitor: Janitor::start(&path)?,
            _folder: folder,
            path,
            measured: None,
            first_size: 0,
        })
    }

    /// The folder, as a process that runs in it sees it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes how much the folder holds before its process starts.
    pub(super) fn note_size(&mut self) {
        self.first_size = bytes_below(&self.path);
    }

    /// Says so if the process has written more than it may. It measures at most once a second.
    pub(super) fn check_growth(&mut self) -> Option<String> {
        if self.measured.is_some_and(|then| then.elapsed() < MEASURING_INTERVAL) {
            return None;
        }
        self.measured = Some(Instant::now());
        (bytes_below(&self.path) > self.first_size + (MAX_GROWTH_MB << 20))
            .then(|| format!("wrote more than the limit of {MAX_GROWTH_MB} MiB to its folder"))
    }
}

/// The bytes of all files below `folder`. Links are not followed.
fn bytes_below(folder: &Path) -> u64 {
    let mut bytes: u64 = 0;
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            match entry.metadata() {
                Ok(found) if found.is_dir() => waiting.push(entry.path()),
                Ok(found) => bytes = bytes.saturating_add(found.len()),
                Err(_) => {}
            }
        }
    }
    bytes
}
