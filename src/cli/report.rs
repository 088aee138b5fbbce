//! `plybench report`.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::report;

/// Redraw a results folder's tables, charts and report, playing nothing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench report results/quick")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    draw(&args.folder)
}

/// Writes the folder's report, and prints its tables and its path.
pub fn draw(folder: &Path) -> Result<()> {
    let tables = report::write(folder)?;
    super::print(&format!("{tables}\nReport: {}\n", folder.join(report::PAGE).display()))
}
