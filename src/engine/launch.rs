//! Starts an engine's process: a submission in a private copy, and any engine in its sandbox.
//!
//! A copy repeats the path of its original below a scratch folder, so a relative path in the config
//! or in the submission leads to the same place as before, if that has been copied too.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use parking_lot::Mutex;

use super::command::{Engine, MAIN, has_script_extension};
use super::submission::Submission;
use crate::os::files::{create_program, folder_of, make_link, real_path};
use crate::os::{
    Confinement, Pipes, Process, Scratch, confine, is_executable, portable, private_variables,
    program_at,
};

/// What interpreters look for in the folders above a program.
const SOUGHT_ABOVE: [&str; 4] =
    [".python-version", ".tool-versions", "package.json", "node_modules"];
/// The environment variables that tell programs where to put files of their own.
const TEMPORARY_FOLDERS: [&str; 4] = ["TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME"];
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

static HIDDEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Closes `folder` to every sandboxed engine that starts from now on, even if it lies in the
/// system's folders or among an interpreter's packages.
pub fn hide_from_sandboxes(folder: &Path) {
    HIDDEN.lock().insert(folder.into());
}

/// Starts a process of `engine`, or says why it cannot be started.
pub(super) fn launch(engine: &Engine) -> Result<(Process, Pipes), String> {
    let name = &engine.command[0];
    let folder = engine.folder();
    if !folder.is_dir() {
        return Err(format!("there is no folder {}", engine.base.join(&engine.dir).display()));
    }
    let no_program = || format!("there is no program `{name}`");
    let cannot_run = |cause: String| format!("cannot run `{name}`: {cause}");
    if engine.submission.is_none() && !engine.is_sandboxed() {
        let program = engine.program().ok_or_else(no_program)?;
        return Process::spawn(&program, &engine.command[1..], &folder, engine.limits)
            .map_err(cannot_run);
    }

    let cannot_prepare = |cause: io::Error| format!("cannot fill its temporary folder: {cause}");
    let scratch = Scratch::new().map_err(cannot_prepare)?;
    let mut hidden = Vec::from_iter(HIDDEN.lock().iter().cloned());
    hidden.extend(engine.class_folder());
    let mut confinement = Confinement::new(&scratch, hidden);
    let mut command = match engine.submission_path() {
        Some(path) => {
            let submission = Submission::open(&path, engine.main.as_deref())?;
            let copy = PrivateCopy::make(engine, submission, scratch.path())?;
            copy.command(&mut confinement).map_err(cannot_prepare)?.ok_or_else(no_program)?
        }
        None => {
            let mut command = Command::new(engine.program().ok_or_else(no_program)?);
            command.args(&engine.command[1..]).current_dir(&folder);
            confinement.readable.extend(engine.command[1..].iter().map(|word| folder.join(word)));
            confinement.readable.extend(engine.options.iter().map(|(_, value)| folder.join(value)));
            confinement.readable.push(folder.clone());
            confinement.listable.push(folder);
            command
        }
    };
    let temporary = scratch.path().join("tmp");
    fs::create_dir(&temporary).map_err(cannot_prepare)?;
    if engine.is_sandboxed() {
        for variable in private_variables() {
            command.env_remove(variable);
        }
        command.envs(TEMPORARY_FOLDERS.map(|variable| (variable, &temporary)));
        // Java reads none of those.
        let options = std::env::var(JAVA_OPTIONS).unwrap_or_default();
        command
            .env(JAVA_OPTIONS, format!("{options} -Djava.io.tmpdir=\"{}\"", temporary.display()));
        let own = engine.submission_path();
        for (_, file) in engine.files().into_iter().chain(engine.modules()) {
            // A submission's own link must not widen its sandbox.
            if own.as_ref().is_some_and(|own| is_within(&file, own)) {
                continue;
            } else if is_executable(&file) {
                confinement.allow_program(&file);
            } else {
                confinement.readable.push(file);
            }
        }
        confinement.readable.extend(own);
        confine(&mut command, &confinement).map_err(|cause| cannot_run(cause.to_string()))?;
    }
    Process::start(command, engine.limits, Some(scratch)).map_err(cannot_run)
}

/// The copy of a submission that one process runs in.
struct PrivateCopy<'a> {
    engine: &'a Engine,
    /// What stands for the root of the file system.
    root: PathBuf,
    /// The copy of the submission's file or folder.
    own: PathBuf,
    /// The copy of the engine's `dir`, which the words of its command start from.
    dir: PathBuf,
    /// Where the process runs.
    working_folder: PathBuf,
    /// What `{main}` stands for.
    main: String,
}

impl<'a> PrivateCopy<'a> {
    fn make(
        engine: &'a Engine,
        mut submission: Submission,
        scratch: &Path,
    ) -> Result<Self, String> {
        let root = scratch.join(Scratch::COPY);
        let place = |path: &Path| below(&root, &engine.base, path);
        let own = place(engine.submission.as_deref().unwrap_or(Path::new("")));
        let dir = place(&engine.dir);
        let folder = if submission.is_lone_file() { folder_of(&own) } else { &own };
        submission.copy_to(folder)?;

        let mut main = String::new();
        let mut working_folder = dir.clone();
        if let Some(file) = &submission.main {
            // Of `bin/bot`, it is the folder that holds `bin`.
            let written = Path::new(engine.main.as_deref().unwrap_or_default());
            let is_name = |part: &Component| matches!(part, Component::Normal(_));
            let depth = written.components().filter(is_name).count().max(1);
            let top = file.ancestors().nth(depth).unwrap_or(Path::new(""));
            main = format!("./{}", portable(file.strip_prefix(top).unwrap_or(file)));
            working_folder = folder.join(top);
        } else if own.is_dir() && engine.may_leave_its_dir() {
            let mut named = engine.command.iter().map(|word| place(Path::new(word)));
            if let Some(path) = named.find(|path| path.starts_with(&own)) {
                working_folder = if path.is_file() { folder_of(&path).into() } else { own.clone() };
            }
        }
        Ok(Self { engine, root, own, dir, working_folder, main })
    }

    /// The copy of what `path` names from the config's folder.
    fn place(&self, path: &Path) -> PathBuf {
        below(&self.root, &self.engine.base, path)
    }

    /// Adds what the engine's keys name outside the submission, and returns its command, unless
    /// there is no such program.
    fn command(&self, confinement: &mut Confinement) -> io::Result<Option<Command>> {
        let engine = self.engine;
        fs::create_dir_all(&self.dir)?;
        let mut words = Vec::new();
        for word in &engine.command[1..] {
            words.push(self.argument(word, confinement)?);
        }
        for (name, file) in engine.listed_files() {
            let from_base = file.strip_prefix(&engine.base).unwrap_or(&file);
            self.share(&file, &self.place(from_base))?;
            if stays_below(Path::new(&name)) {
                self.share(&file, &self.working_folder.join(name))?;
            }
        }
        for (name, module) in engine.modules() {
            self.share(&module, &self.place(Path::new(&name)))?;
        }
        for (_, value) in &engine.options {
            self.link_option(value, confinement)?;
        }
        self.link_what_interpreters_seek(confinement);

        let name = engine.command[0].replace(MAIN, &self.main);
        let is_bare = Path::new(&name).components().count() == 1;
        let local = [self.place(Path::new(&name)), self.working_folder.join(&name)];
        let mut local = local.iter().filter_map(|file| program_at(file));
        let own = local.find(|file| file.starts_with(&self.own));
        let installed = is_bare.then(|| which::which_global(&name).ok()).flatten();
        let Some(program) = installed.or(own).or_else(|| engine.program()) else { return Ok(None) };
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.working_folder).env("PWD", &self.working_folder);
        Ok(Some(command))
    }

    /// A `word` of the command as the process gets it. A file or a folder that it names, also as in
    /// `--book=book.txt`, is put within the process's reach.
    fn argument(&self, word: &str, confinement: &mut Confinement) -> io::Result<OsString> {
        let path = Path::new(word);
        let original = self.engine.folder().join(path);
        let copy = self.place(&self.engine.dir.join(path));
        let is_own = self.engine.main.is_some() && self.working_folder.join(path).exists();
        let is_above = self.own.starts_with(&copy) && self.own != copy;
        if let Some((flag, value)) = word.split_once('=').filter(|_| !original.exists()) {
            let flag = flag.replace(MAIN, &self.main);
            let mut whole = OsString::from(flag + "=");
            whole.push(self.argument(value, confinement)?);
            return Ok(whole);
        }
        if is_own && path.is_relative() || is_above || word.is_empty() || !original.exists() {
            return Ok(word.replace(MAIN, &self.main).into());
        }
        if copy.starts_with(&self.own) {
            // It is there already.
        } else if path.is_absolute() {
            confinement.readable.push(original);
            return Ok(word.into());
        } else if !word.contains(['/', '\\', '.']) {
            // A word such as `kalah` may name a file only by chance, so it stays as it is.
            let original = std::path::absolute(original)?;
            self.link(&original, &self.working_folder.join(path));
            confinement.readable.push(original);
            return Ok(word.into());
        } else if original.is_file() && !is_executable(&original) || is_script(&original) {
            self.share(&original, &copy)?;
        } else {
            // A folder may be large, and a program finds its libraries by its own path.
            let original = std::path::absolute(original)?;
            confinement.readable.push(original.clone());
            if original.is_file() {
                return Ok(original.into());
            }
            self.link(&original, &copy);
            if stays_below(path) {
                self.link(&original, &self.working_folder.join(path));
                return Ok(word.into());
            }
        }
        let is_as_written = path.is_relative() && self.working_folder == self.dir;
        Ok(if is_as_written { word.into() } else { copy.into() })
    }

    /// Puts the file or folder that an option's `value` may name within the process's reach. An
    /// engine that misses its network may play on without it, and say nothing.
    fn link_option(&self, value: &str, confinement: &mut Confinement) -> io::Result<()> {
        let original = std::path::absolute(self.engine.folder().join(value))?;
        let copy = self.place(&self.engine.dir.join(value));
        // An empty value would stand for the config's whole folder.
        let names_a_file = !value.is_empty() && original.exists();
        if names_a_file && !self.own.starts_with(&copy) && !copy.starts_with(&self.own) {
            self.link(&original, &copy);
            if stays_below(Path::new(value)) {
                self.link(&original, &self.working_folder.join(value));
            }
            confinement.readable.push(original);
        }
        Ok(())
    }

    /// Copies a file from outside the submission to `place`, if that is free.
    fn share(&self, original: &Path, place: &Path) -> io::Result<()> {
        if !self.is_free(place) {
            return Ok(());
        }
        fs::create_dir_all(folder_of(place))?;
        io::copy(&mut File::open(original)?, &mut create_program(place)?).map(drop)
    }

    /// Makes a link at `place`, if that is free. Windows may not allow it.
    fn link(&self, target: &Path, place: &Path) {
        if self.is_free(place) {
            let _ = fs::create_dir_all(folder_of(place)).and_then(|()| make_link(target, place));
        }
    }

    /// Whether the submission has nothing at `place`, and no link or file on the way there.
    fn is_free(&self, place: &Path) -> bool {
        let mut way = place.ancestors().take_while(|folder| *folder != self.root);
        !place.exists() && !way.any(|step| step.is_symlink() || step.is_file())
    }

    /// Lets the copy choose the same interpreter and packages as its original would.
    fn link_what_interpreters_seek(&self, confinement: &mut Confinement) {
        let class = self.engine.class_folder().and_then(|folder| real_path(&folder).ok());
        for folder in class.iter().flat_map(|class| class.ancestors()) {
            for original in SOUGHT_ABOVE.map(|name| folder.join(name)) {
                if original.exists() {
                    self.link(&original, &self.place(&original));
                    confinement.readable.push(original);
                }
            }
        }
    }
}

/// Whether `file` is run by an interpreter, which looks for its modules beside it.
fn is_script(file: &Path) -> bool {
    file.is_file() && has_script_extension(file)
}

fn stays_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Whether `path` is written as lying in `folder`, whatever links it passes.
fn is_within(path: &Path, folder: &Path) -> bool {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_default();
    whole(path).starts_with(whole(folder))
}

/// What `path` from the folder `base` would be, if `root` were the root of the file system.
fn below(root: &Path, base: &Path, path: &Path) -> PathBuf {
    let base = real_path(&Path::new(".").join(base)).unwrap_or_default();
    let mut inner = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::Normal(name) => inner.push(name),
            Component::ParentDir => _ = inner.pop(),
            _ => {}
        }
    }
    root.join(inner)
}
