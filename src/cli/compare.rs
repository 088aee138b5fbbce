//! `plybench compare`.

use std::path::PathBuf;

use super::report::Look;
use crate::error::Result;
use crate::plugin::Run;
use crate::report;

/// Set runs side by side, such as those of two machines, builds or seeds
///
/// Each run is measured against the first, and no figure is pooled.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench compare results/old results/new --out results/both")]
pub struct Args {
    /// Two or more results folders
    #[arg(required = true, num_args = 2.., value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// The folder for compare.csv, the charts and the report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    look: Look,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        report::compare(&self.runs, &self.out, &self.look.settings())
    }
}
