//! `plybench merge`.

use std::path::{Path, PathBuf};

use super::tell;
use crate::error::{Error, Result};
use crate::experiment::Shards;
use crate::report;
use crate::results::{Claim, Manifest};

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

pub fn run(args: &Args) -> Result<()> {
    let out = args.out.display();
    if let Ok(target) = args.out.canonicalize()
        && args.shards.iter().any(|shard| shard.canonicalize().is_ok_and(|it| it == target))
    {
        return Err(Error::Input(format!("{out} is one of the shards; choose another --out")));
    }
    let shards = Shards::open(&args.shards)?;
    let claim = Claim::take(&args.out, report::outputs)?;
    if claim.holds_run() && !args.fresh && !is_earlier_merge(&args.out, &shards.manifest) {
        return Err(Error::Input(format!(
            "{out} already holds a run; choose another --out, or replace that run with --fresh"
        )));
    }
    if let Some(warning) = shards.manifest.mixed_machines() {
        tell(&format!("warning: {warning}"));
    }
    shards.write(&claim)?;
    super::report::draw(&args.out)
}

/// Whether `folder` holds a merge of the same run, or of fewer iterations of it.
fn is_earlier_merge(folder: &Path, whole: &Manifest) -> bool {
    Manifest::read(folder).is_ok_and(|it| it.merged && it.conflict_with_extension(whole).is_none())
}
