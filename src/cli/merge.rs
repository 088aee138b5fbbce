//! `plybench merge`.

use std::path::{Path, PathBuf};

use crate::console::tell;
use crate::error::{Error, Result};
use crate::experiment::Shards;
use crate::plugin::Run;
use crate::report;
use crate::results::{LockedFolder, Manifest};

/// Join the shards of one run into one results folder, and report on it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench merge shard-1 shard-2 --out results/whole")]
pub struct Args {
    /// The shards' folders, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the run in that folder; only files that plybench wrote are removed
    #[arg(long)]
    fresh: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let out = self.out.display();
        if let Ok(target) = self.out.canonicalize()
            && self.shards.iter().any(|shard| shard.canonicalize().is_ok_and(|path| path == target))
        {
            return Err(Error::Input(format!("{out} is one of the shards; choose another --out")));
        }
        let shards = Shards::open(&self.shards)?;
        let locked = LockedFolder::take(&self.out, &shards.manifest.plan)?;
        if locked.holds_run() && !self.fresh && !is_earlier_merge(&self.out, &shards.manifest) {
            return Err(Error::Input(format!(
                "{out} already holds a run; choose another --out, or replace that run with --fresh"
            )));
        }
        if let Some(warning) = shards.manifest.mixed_machines() {
            tell(&format!("warning: {warning}"));
        }
        shards.write(&locked)?;
        report::draw(&self.out)
    }
}

/// Whether `folder` holds a merge of the same run, or of fewer iterations of it.
fn is_earlier_merge(folder: &Path, whole: &Manifest) -> bool {
    Manifest::read(folder)
        .is_ok_and(|earlier| earlier.merged && earlier.conflict_with_extension(whole).is_none())
}
