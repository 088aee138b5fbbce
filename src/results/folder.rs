//! Reading a results folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::csv_file::Rows;
use super::manifest::Manifest;
use super::own_files::{CLOSING_MATCH, is_planned};
use super::rows::{GameRow, Row, ScalingRow, SimulatedRow, TuningRow, TurnRow};
use crate::error::{Error, Result};

/// A results folder, open for reading. Its run may be finished, interrupted or still going.
#[derive(Debug)]
pub struct Folder {
    /// Where the folder is.
    pub path: PathBuf,
    /// The contents of `run.toml`.
    pub manifest: Manifest,
}

impl Folder {
    /// Opens the folder at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), manifest: Manifest::read(path)? })
    }

    /// The rows of `games.csv`, in the file's order, which is the schedule's only if the run is
    /// finished and nobody has sorted it.
    pub fn games(&self) -> Result<Rows<GameRow>> {
        self.open_rows(self.manifest.plan.tournament.is_some())
    }

    /// The rows of `turns.csv`. In an unfinished run, the last may belong to a game with no row
    /// in `games.csv`; those do not count.
    pub fn turns(&self) -> Result<Rows<TurnRow>> {
        self.open_rows(self.manifest.plan.tournament.is_some())
    }

    /// The rows of `scaling.csv`.
    pub fn scaling(&self) -> Result<Rows<ScalingRow>> {
        self.open_rows(self.manifest.plan.scaling.is_some())
    }

    /// The rows of `scaling-simulated.csv`. A shard with no position has no such file.
    pub fn simulated(&self) -> Result<Rows<SimulatedRow>> {
        self.open_rows(
            self.manifest.shard.count == 1
                && self.manifest.plan.scaling.iter().any(|scaling| !scaling.simulate.is_empty()),
        )
    }

    /// The steps in `tuning.csv`, in order. Each rests on those before it, so they end where a
    /// crash has lost one.
    pub fn tuning(&self) -> Result<Vec<TuningRow>> {
        let Some(tuning) = &self.manifest.plan.tuning else { return Ok(Vec::new()) };
        let refuse = |pairs: u64, cause: &str| {
            Err(self.refusal::<TuningRow>(format!("the step with `pairs` = {pairs} {cause}")))
        };
        let mut rows: Vec<TuningRow> = self.rows()?.collect::<Result<_>>()?;
        rows.sort_by_key(|row| row.pairs);
        let mut steps: Vec<TuningRow> = Vec::new();
        for row in rows {
            let expected = tuning.pairs_after(steps.len() as u64 + 1);
            let step = row.pairs.div_ceil(tuning.pairs_per_step.max(1));
            if step == 0 || row.pairs != tuning.pairs_after(step) {
                return refuse(row.pairs, "is no step of the run in run.toml");
            } else if step <= steps.len() as u64 {
                return refuse(row.pairs, "has two rows");
            } else if row.pairs > expected && self.manifest.finished {
                return refuse(expected, "is missing");
            } else if row.pairs > expected {
                break;
            }
            for ((key, parameter), value) in tuning.parameters.iter().zip(&row.values) {
                if !(parameter.min..=parameter.max).contains(value) {
                    return refuse(row.pairs, &format!("has `{key}` outside its range"));
                }
            }
            steps.push(row);
        }
        Ok(steps)
    }

    /// The folder of the match of tuned against untuned, once tuning has ended and that has begun.
    pub fn closing_match(&self) -> Result<Option<Self>> {
        let path = self.path.join(CLOSING_MATCH);
        let exists = self.manifest.plan.tuning.is_some() && path.join(Manifest::FILE).exists();
        exists.then(|| Self::open(&path)).transpose()
    }

    /// The error for rows of one of the CSV files that no run can have written.
    pub fn refusal<R: Row>(&self, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.path.join(R::FILE).display()))
    }

    /// The rows of one of the CSV files, in the file's order; none if there is no such file.
    pub fn rows<R: Row>(&self) -> Result<Rows<R>> {
        self.open_rows(false)
    }

    /// A finished run must have a file that `is_needed`. One that its plan does not call for is
    /// somebody else's.
    fn open_rows<R: Row>(&self, is_needed: bool) -> Result<Rows<R>> {
        let path = self.path.join(R::FILE);
        let finished = self.manifest.finished;
        let is_there = path.exists() && is_planned(R::FILE, &self.manifest.plan);
        if !(is_there || is_needed && finished) {
            return Ok(Rows::none());
        }
        Rows::open(&path, R::columns(&self.path)?, R::read, !finished)
    }
}
