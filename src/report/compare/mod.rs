//! Runs side by side. Each figure comes from one run alone: nothing is pooled.

mod figures;
mod findings;
mod ratings;
mod settings;

use std::path::{Path, PathBuf};

use super::document::Document;
use super::output::{self, PAGE};
use super::privacy::Privacy;
use super::summary::Summary;
use super::words::{list, plain};
use crate::config::ReportSettings;
use crate::console::print;
use crate::error::{Error, Result};
use crate::results::{Folder, Manifest};

/// The runs, in the order given. The first is the one that the others are measured against.
struct Runs {
    names: Vec<String>,
    summaries: Vec<Summary>,
    privacy: Privacy,
    settings: ReportSettings,
}

/// Writes the comparison of the runs at `paths` into `out`, and prints its answers.
pub fn compare(paths: &[PathBuf], out: &Path, settings: &ReportSettings) -> Result<()> {
    check_out(out)?;
    let read = |path: &PathBuf| Summary::read(Folder::open(path)?, settings);
    let summaries: Vec<Summary> = paths.iter().map(read).collect::<Result<_>>()?;
    let is_private = summaries.iter().any(|run| run.settings.private);
    let runs = Runs {
        privacy: Privacy::new(summaries.iter().map(|run| &run.manifest), is_private),
        summaries,
        names: names(paths)?,
        settings: settings.clone(),
    };
    let lines = figures::lines(&runs.summaries);
    let mut document = Document {
        title: settings.title.clone().unwrap_or_else(|| "plybench comparison".into()),
        subtitle: format!("Of the runs {}.", list(runs.names.clone())),
        ..Document::default()
    };
    findings::add(&mut document, &runs, &lines);
    settings::add(&mut document, &runs);
    output::write(out, &mut document, &runs.privacy)?;
    let page = out.join(PAGE);
    print(&format!("{}\nReport: {}\n", output::terminal::brief(&document), page.display()))
}

/// Refuses a folder that cannot take a comparison. Writing it refuses any file that is in the way.
fn check_out(out: &Path) -> Result<()> {
    let cause = if out.is_file() {
        "is a file, not a folder"
    } else if Manifest::is_in(out) {
        "holds a run, whose report would be lost"
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("{} {cause}; choose another --out", out.display())))
}

/// The folders' own names. If two are alike, their paths, or their numbers if a path would show
/// where on the machine they are.
fn names(paths: &[PathBuf]) -> Result<Vec<String>> {
    let places: Vec<_> =
        paths.iter().map(|path| path.canonicalize().unwrap_or(path.clone())).collect();
    if let Some(twice) = (1..paths.len()).find(|&run| places[..run].contains(&places[run])) {
        return Err(Error::Input(format!("{} is named twice", paths[twice].display())));
    }
    let own: Vec<&Path> =
        places.iter().map(|path| path.file_name().map_or(&**path, Path::new)).collect();
    let are_distinct = (1..own.len()).all(|run| !own[..run].contains(&own[run]));
    let is_below = |path: &PathBuf| path.is_relative() && !path.starts_with("..");
    let are_below = paths.iter().all(is_below);
    let name = |run: usize| match (are_distinct, are_below) {
        (true, _) => own[run].display().to_string(),
        (false, true) => paths[run].display().to_string(),
        (false, false) => format!("{} {}", own[run].display(), run + 1),
    };
    Ok((0..paths.len()).map(|run| plain(&name(run))).collect())
}
