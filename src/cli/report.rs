//! `plybench report`.

use std::path::PathBuf;

use crate::error::Result;
use crate::report;

/// Redraw a results folder's tables, charts and report, playing nothing.
#[derive(clap::Args)]
pub struct Args {
    /// The folder that `run` or `merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let tables = report::write(&args.folder)?;
    super::print(&format!("{tables}\nReport: {}\n", args.folder.join(report::PAGE).display()))
}
