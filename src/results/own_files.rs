//! Which files of a folder are plybench's. No command replaces or removes any other.
//!
//! A name is not enough. A run owns the files that the config in its `run.toml` calls for, and a
//! report owns those that its `summary.json` lists.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::manifest::Manifest;
use super::rows::{GameRow, Row, ScalingRow, SimulatedRow, TuningFault, TuningRow, TurnRow};
use crate::config::StoredPlan;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::os::files::{RemovedFiles, remove_file, replace_file};

/// The tuned player, as a config.
pub const TUNED_FILE: &str = "tuned.toml";
/// The results folder, within a run's own, of the match of tuned against untuned.
pub const CLOSING_MATCH: &str = "closing-match";
/// What `--log-engines` writes.
pub const EXCHANGE_LOG: &str = "engines.log";
/// What outside engines wrote to their error output.
pub const ERROR_LOG: &str = "engine-errors.log";
/// The report's page.
pub const PAGE: &str = "report.html";
/// The folder, within a run's, that has a page for each player.
pub const PLAYER_PAGES: &str = "players";
/// The report for programs, which lists the report's other files.
pub const SUMMARY: &str = "summary.json";
/// What marks the report in a folder with no run as a comparison.
const COMPARISON: &str = "compare.csv";
const MEMORY_COPY: &str = "memory-at-start-";

/// What a file is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A file that depends on who the players are, and that `--amend` makes anew.
    Players,
    /// A file that `--amend` leaves.
    Run,
    /// A file that follows from the others.
    Report,
}

/// A file with a fixed name.
struct NamedFile {
    name: &'static str,
    purpose: Purpose,
    /// Whether a run of this plan may write the file.
    is_planned: fn(&StoredPlan) -> bool,
    /// Whether a file that starts so is plybench's, where `run.toml` or the listing cannot tell.
    is_own: Option<fn(&str) -> bool>,
}

/// Every file with a fixed name but `run.toml`, in the order in which they are removed.
const NAMED_FILES: &[NamedFile] = &[
    derived("standings.csv", has_games, |text| text.starts_with("game,player,played,wins,")),
    derived("pairings.csv", has_games, |text| text.starts_with("game,player,opponent,wins,")),
    derived("speedup.csv", has_scaling, |text| text.starts_with("game,player,search,depth,")),
    derived("simulated.csv", simulates, |text| text.starts_with("game,player,search,depth,")),
    derived("sweeps.csv", has_sweeps, |text| text.starts_with("game,subject,key,figure,")),
    derived("players.csv", |_| true, starts_players),
    derived(PAGE, |_| true, starts_page),
    derived(SUMMARY, |_| true, |text| text.starts_with("{\n  \"format\": 1,\n  \"version\": ")),
    rows(GameRow::FILE, Purpose::Players, has_games),
    rows(TurnRow::FILE, Purpose::Players, has_games),
    rows(ScalingRow::FILE, Purpose::Players, has_scaling),
    rows(SimulatedRow::FILE, Purpose::Players, simulates),
    rows(TuningRow::FILE, Purpose::Run, has_tuning),
    rows(TuningFault::FILE, Purpose::Run, has_tuning),
    NamedFile { is_own: Some(has_no_experiment), ..rows(TUNED_FILE, Purpose::Run, has_tuning) },
    NamedFile {
        is_own: Some(|text| text.is_empty() || text.starts_with("== game ")),
        ..rows(ERROR_LOG, Purpose::Players, has_engines)
    },
    NamedFile {
        is_own: Some(starts_exchange),
        ..rows(EXCHANGE_LOG, Purpose::Players, has_engines)
    },
];

const fn rows(
    name: &'static str,
    purpose: Purpose,
    is_planned: fn(&StoredPlan) -> bool,
) -> NamedFile {
    NamedFile { name, purpose, is_planned, is_own: None }
}

const fn derived(
    name: &'static str,
    is_planned: fn(&StoredPlan) -> bool,
    is_own: fn(&str) -> bool,
) -> NamedFile {
    NamedFile { name, purpose: Purpose::Report, is_planned, is_own: Some(is_own) }
}

fn has_games(plan: &StoredPlan) -> bool {
    plan.tournament.is_some() || !plan.has_experiments()
}

fn has_scaling(plan: &StoredPlan) -> bool {
    plan.scaling.is_some()
}

fn simulates(plan: &StoredPlan) -> bool {
    plan.scaling.as_ref().is_some_and(|scaling| !scaling.simulate.is_empty())
}

fn has_sweeps(plan: &StoredPlan) -> bool {
    plan.tournament.is_some() && !plan.sweeps.is_empty()
}

fn has_tuning(plan: &StoredPlan) -> bool {
    plan.tuning.is_some()
}

fn has_engines(plan: &StoredPlan) -> bool {
    let mut keys = plan.players.iter().flat_map(|player| player.settings.values());
    keys.any(|keys| keys.has("command")) || !plan.engine_games.is_empty()
}

fn starts_players(text: &str) -> bool {
    text.strip_prefix("game,player").is_some_and(|rest| {
        ["\n", ",style", ",protocol", ",command"].iter().any(|next| rest.starts_with(next))
    })
}

fn starts_page(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=")
}

fn starts_exchange(text: &str) -> bool {
    text.is_empty()
        || text.split(' ').next().is_some_and(|time| humantime::parse_rfc3339(time).is_ok())
}

/// A `tuned.toml` that has gained an experiment is somebody's next config.
fn has_no_experiment(text: &str) -> bool {
    !["[tuning", "[tournament", "[scaling"]
        .iter()
        .any(|table| text.to_ascii_lowercase().contains(table))
}

/// Whether a run of `plan` may write the file called `name`.
pub fn is_planned(name: &str, plan: &StoredPlan) -> bool {
    NAMED_FILES.iter().any(|file| file.name == name && (file.is_planned)(plan))
}

/// The names of the CSV files in which a run of `plan` keeps its rows.
pub fn files_of_rows(plan: &StoredPlan) -> impl Iterator<Item = &'static str> {
    let holds_rows = |file: &&NamedFile| file.is_own.is_none() && (file.is_planned)(plan);
    NAMED_FILES.iter().filter(holds_rows).map(|file| file.name)
}

/// Whether `name` is that of a file that some run writes.
pub fn is_run_file(name: &str) -> bool {
    name == Manifest::FILE
        || is_memory_copy(name)
        || NAMED_FILES.iter().any(|file| file.name == name)
}

/// Where the run in `folder` keeps the memory that its `player`-th player, from 1, began `game` with.
pub fn memory_copy(folder: &Path, player: usize, game: GameId) -> PathBuf {
    folder.join(format!("{MEMORY_COPY}{player}-{game}.toml"))
}

fn is_memory_copy(name: &str) -> bool {
    let middle = name.strip_prefix(MEMORY_COPY).and_then(|rest| rest.strip_suffix(".toml"));
    middle.and_then(|middle| middle.split_once('-')).is_some_and(|(player, game)| {
        player.parse::<usize>().is_ok() && GameId::check_name(game).is_ok()
    })
}

fn memory_copies(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let copies = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_memory_copy));
    copies.map(|entry| entry.path()).collect()
}

/// The files that the run in `folder` owns for these `purposes`; none if it holds no run.
pub fn own_files(folder: &Path, purposes: &[Purpose]) -> Vec<PathBuf> {
    if !Manifest::is_in(folder) {
        return Vec::new();
    }
    let mut files = Vec::new();
    if purposes.contains(&Purpose::Report) {
        files = report_files(folder);
    }
    if purposes.iter().all(|&purpose| purpose == Purpose::Report) {
        return files;
    }
    // A run that this program cannot read can still be replaced.
    let plan = Manifest::read(folder).ok().map(|manifest| manifest.plan);
    let calls_for = |is_planned: fn(&StoredPlan) -> bool| plan.as_ref().is_none_or(is_planned);
    for file in NAMED_FILES.iter().filter(|file| file.purpose != Purpose::Report) {
        let path = folder.join(file.name);
        // An amended run may keep the log of engines that have left it.
        let is_expected = calls_for(file.is_planned) || file.name == EXCHANGE_LOG;
        if purposes.contains(&file.purpose)
            && is_expected
            && file.is_own.is_none_or(|is_own| starts_as(&path, is_own))
        {
            files.push(path);
        }
    }
    if purposes.contains(&Purpose::Players) {
        files.extend(memory_copies(folder));
    }
    let closing = folder.join(CLOSING_MATCH);
    if purposes.contains(&Purpose::Run) && calls_for(has_tuning) && Manifest::is_in(&closing) {
        files.extend(own_files(&closing, purposes));
        files.push(closing.join(Manifest::FILE));
    }
    files
}

/// Refuses a `folder` in which a run of `plan` would write over a file that is not plybench's.
pub fn check_room(folder: &Path, plan: &StoredPlan) -> Result<()> {
    let is_new = !Manifest::is_in(folder);
    // Beside a new `run.toml`, any file of rows would pass for the run's.
    let is_wanted = |file: &&NamedFile| (file.is_planned)(plan) || is_new && file.is_own.is_none();
    let mut wanted: Vec<PathBuf> =
        NAMED_FILES.iter().filter(is_wanted).map(|file| folder.join(file.name)).collect();
    wanted.extend(memory_copies(folder));
    if has_tuning(plan) {
        wanted.push(folder.join(CLOSING_MATCH).join(Manifest::FILE));
    }
    if is_new {
        wanted.push(folder.join(Manifest::FILE));
    }
    let own = own_files(folder, &[Purpose::Report, Purpose::Players, Purpose::Run]);
    refuse_any(wanted.into_iter().filter(|path| path.exists() && !own.contains(path)).collect())
}

fn refuse_any(in_the_way: Vec<PathBuf>) -> Result<()> {
    let Some((first, others)) = in_the_way.split_first() else { return Ok(()) };
    let more =
        if others.is_empty() { String::new() } else { format!(", with {} more", others.len()) };
    Err(Error::Input(format!(
        "{} is in the way{more}, and nothing shows that plybench wrote it for this folder; move it, \
         or choose another --out",
        first.display()
    )))
}

/// Whether the file at `path` starts as `is_own` expects.
fn starts_as(path: &Path, is_own: fn(&str) -> bool) -> bool {
    /// Enough for the whole of any config.
    const MAX_BYTES: u64 = 4 << 20;
    let mut start = Vec::new();
    let read = |file: File| file.take(MAX_BYTES).read_to_end(&mut start);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && is_own(&String::from_utf8_lossy(&start))
}

/// The files of the report in `folder`, which is a run's or a comparison. `summary.json` is last.
fn report_files(folder: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Listing {
        files: Vec<String>,
    }
    let json = fs::read(folder.join(SUMMARY)).unwrap_or_default();
    let listed = serde_json::from_slice(&json).ok().map(|Listing { files }| files);
    let holds_run = Manifest::is_in(folder);
    let mut names = match listed {
        Some(mut names) if holds_run || names.iter().any(|name| name == COMPARISON) => {
            names.retain(|name| may_be_in_report(name));
            names.push(SUMMARY.into());
            names
        }
        _ if holds_run => charts_on_page(folder),
        _ => return Vec::new(),
    };
    for file in NAMED_FILES.iter().filter(|file| file.purpose == Purpose::Report) {
        let is_listed = names.iter().any(|name| name == file.name);
        if !is_listed
            && file.is_own.is_some_and(|is_own| starts_as(&folder.join(file.name), is_own))
        {
            names.push(file.name.into());
        }
    }
    names.sort_by_key(|name| name == SUMMARY);
    names.into_iter().map(|name| folder.join(name)).collect()
}

/// Whether the report in `folder` has a page for any player.
pub fn has_player_pages(folder: &Path) -> bool {
    let pages = folder.join(PLAYER_PAGES);
    pages.is_dir()
        && report_files(folder).iter().any(|file| file.starts_with(&pages) && file.exists())
}

/// The charts that the page names in a caption or a link, for a report that has no `summary.json`.
fn charts_on_page(folder: &Path) -> Vec<String> {
    const EXTENSIONS: [&str; 3] = [".svg", ".png", ".pdf"];
    let page = fs::read_to_string(folder.join(PAGE)).ok().filter(|page| starts_page(page));
    let page = page.unwrap_or_default();
    let mut names = Vec::new();
    for mention in page.split(">charts/").skip(1).chain(page.split("\"charts/").skip(1)) {
        let name = mention.split(['<', ' ', '"']).next().unwrap_or_default();
        let stem =
            EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
        names.extend(EXTENSIONS.map(|extension| format!("charts/{stem}{extension}")));
    }
    names.retain(|name| may_be_in_report(name));
    names
}

/// An edited list must not get files removed that no report writes.
fn may_be_in_report(name: &str) -> bool {
    let (directory, file) = name.split_once('/').unwrap_or(("", name));
    let is_plain = !file.contains(['/', '\\', ':']);
    let holds_rows =
        NAMED_FILES.iter().any(|named| named.name == name && named.purpose != Purpose::Report);
    is_plain
        && match (directory, file.rsplit_once('.')) {
            ("charts", Some((_, "svg" | "png" | "pdf"))) | ("tables", Some((_, "tex"))) => true,
            (PLAYER_PAGES, Some((_, "html"))) => true,
            ("", Some((_, "csv"))) => name == file && !holds_rows,
            _ => name == PAGE,
        }
}

/// Whether the file at `path` has the `new` contents already, or is a table with the same title.
fn is_earlier_form(path: &Path, new: &[u8]) -> bool {
    let title =
        new.split_inclusive(|&byte| byte == b'\n').next().filter(|line| line.starts_with(b"% "));
    fs::read(path).is_ok_and(|old| old == new || title.is_some_and(|title| old.starts_with(title)))
}

/// Puts a report's `files`, with `summary.json` first, in place of the report in `folder`. If a
/// file that is not plybench's is in the way, nothing is changed.
pub fn replace_report(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let old_files = report_files(folder);
    let mut in_the_way = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.exists() && !old_files.contains(&path) && !is_earlier_form(&path, bytes) {
            in_the_way.push(path);
        }
    }
    refuse_any(in_the_way)?;

    // The old files go first, so that none outlives the rows that it was made from.
    let mut removed = RemovedFiles::default();
    for path in old_files {
        removed.remove(&path).map_err(|cause| Error::io("replace", &path, &cause))?;
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|cause| Error::io("create", parent, &cause))?;
        // The listing must be whole and on disk before any file that it lists.
        let written =
            if name == SUMMARY { replace_file(&path, bytes) } else { fs::write(&path, bytes) };
        if let Err(cause) = written {
            // Half a file could pass for a whole one.
            let _ = remove_file(&path);
            return Err(Error::io("write", &path, &cause));
        }
    }
    Ok(())
}
